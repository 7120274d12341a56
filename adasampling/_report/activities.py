"""The page of kinase activities."""

import numpy as np
import pandas as pd

from adasampling import __version__
from adasampling._kinases.activity import COLUMNS, PRIOR_SITES, SIGNIFICANT, strongest
from adasampling._kinases.network import LEAST_AUROC, WEIGHT_OF_A_PREDICTION
from adasampling._messages import counted, listed
from adasampling._report.page import Page, Verdict
from adasampling._report.tables import Matrix, Table, skipped_table

CAUTION = (
    "A p-value compares a kinase's sites with random sites. It knows nothing of replicates, of changes in a "
    "protein's amount, or of phosphatases."
)
_MOST_ROWS, _KINASES_IN_THE_MATRIX = 30_000, 25
_LABELS = {"resembles": "Cannot be told from", "status": "Change"}


def verdict_of(table: pd.DataFrame) -> Verdict:
    changed = table[table["q_value"] < SIGNIFICANT]
    n_changed, n_contrasts = changed["kinase"].nunique(), table["contrast"].nunique()
    where = f" in at least one of {n_contrasts:,} contrasts" * (n_contrasts > 1)
    text = (
        f"Of {counted(table['kinase'].nunique(), 'kinase')} with a site, {n_changed:,} changed{where}, at a "
        f"false discovery rate of {SIGNIFICANT:.0%}{' in each' * (n_contrasts > 1)}."
    )
    if len(changed):
        n_alike = (changed["resembles"].fillna("") != "").sum()
        n_predicted, n_single = (changed["evidence"] == "predicted").sum(), (changed["n_sites"] == 1).sum()
        doubts = {
            "cannot be told from another kinase's": n_alike,
            "came from predicted sites": n_predicted,
            "came from a single site": n_single,
        }
        if parts := [f"{count:,} {doubt}" for doubt, count in doubts.items() if count]:
            text += f" Of {counted(len(changed), 'such finding')}, {listed(parts)}."
    headline = (
        f"The substrates of {counted(n_changed, 'kinase')} changed"
        if n_changed
        else "No kinase clearly changed"
    )
    figures = [
        (f"{n_contrasts:,}", "contrasts"),
        (f"{table['kinase'].nunique():,}", "kinases"),
        (f"{n_changed:,}", "changed"),
    ]
    return Verdict(
        headline, f"{text} {CAUTION}", bool(n_changed), [CAUTION], list(table.attrs.get("notes", ())), figures
    )


def activities_page(table: pd.DataFrame) -> Page:
    rows = table.sort_values("activity", key=abs, ascending=False, kind="stable")[:_MOST_ROWS]
    rows = rows[["kinase", *(name for name in COLUMNS if name != "kinase")]]
    direction = np.where(rows["activity"] > 0, "up", "down")
    rows.insert(3, "status", np.where(rows["q_value"] < SIGNIFICANT, direction, "unclear"))
    values = strongest(table, _KINASES_IN_THE_MATRIX).rename_axis(index="Kinase", columns="Contrast")
    is_significant = strongest(table, _KINASES_IN_THE_MATRIX, "q_value").to_numpy() < SIGNIFICANT
    shades = values.to_numpy() / (values.abs().max(axis=None) or 1)
    reason = "None of its sites was measured."
    shown = {
        "rows": Table.of(rows, set(rows) - {"p_value", "sites"}, _LABELS),
        "overview": Matrix(values, "{:z,.1f}", shades, is_significant),
        "skipped": skipped_table(dict.fromkeys(table.attrs.get("skipped", ()), reason), "kinase"),
    }
    return Page(
        kind="activities",
        noun="kinase",
        verdict=verdict_of(table),
        cuts=[f"It lists the {len(rows):,} largest of {len(table):,} activities."] * (len(rows) < len(table)),
        methods=_methods(table),
        releases={},
        settings={str(name): value for name, value in table.attrs.items() if not isinstance(value, list)},
        shown=shown,
        data=shown,
    )


def _methods(table: pd.DataFrame) -> str:
    sentences = [
        f"We estimated kinase activities with adasampling {__version__}.",
        "A contrast was the difference between two groups' mean logarithms."
        * table.attrs.get("compared", False),
        "Each contrast's log fold changes were standardised, and summed over a kinase's measured curated "
        f"substrates. The sum was divided by the root of their number plus {PRIOR_SITES}.",
        (
            f"A kinase without one was judged by predicted sites, of weight {WEIGHT_OF_A_PREDICTION}, if its "
            f"motif had an AUROC of {LEAST_AUROC} on held-out proteins."
        )
        * bool((table["evidence"] == "predicted").any()),
        "Two-sided p-values came from the sums of as many random sites, and were corrected within each "
        "contrast after Benjamini and Hochberg.",
    ]
    return " ".join(filter(None, sentences))
