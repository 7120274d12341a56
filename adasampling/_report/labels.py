"""The page of checked labels."""

from typing import Any

import numpy as np
import pandas as pd

from adasampling._messages import counted
from adasampling._notes import texts_of
from adasampling._relabel import NOVEL, LabelModel
from adasampling._report.label_methods import label_methods
from adasampling._report.page import Page, Verdict
from adasampling._report.tables import Matrix, Table, numbers, texts

MOST_DOUBTFUL, MOST_SAMPLED = 30_000, 25_000
MOST_CLASSES_IN_A_MATRIX = 40
_COLUMNS = ["label", "suggested", "confidence", "flagged", "label_quality", "novelty"]
_N_LIKELIEST = 3


def is_label_table(table: pd.DataFrame) -> bool:
    return len(table) > 0 and set(_COLUMNS) <= set(table.columns)


def labels_page(table: pd.DataFrame, model: LabelModel | None) -> Page:
    """Without the ``model`` there is no embedding, and there are no probabilities."""
    given, suggested = _words(table["label"]), _words(table["suggested"])
    # A label may mean none, as "Unknown" can. A row without measurements keeps its label, unjudged.
    labelled = table["label_quality"].notna().to_numpy() | ((given == suggested) & (given != ""))
    flagged, novel = table["flagged"].to_numpy(bool), (table["novelty"] > NOVEL).to_numpy()
    status = np.select([flagged, ~labelled, novel], ["flagged", "unlabelled", "novel"], "kept")
    classes = pd.Series(given[labelled]).value_counts().index.union(pd.unique(suggested), sort=False)
    classes = [name for name in classes if name] if model is None else [*map(str, model.classes)]

    order = np.lexsort((-table["novelty"].fillna(0), table["label_quality"].fillna(2), ~novel, ~flagged))
    sampled = np.ones(len(table), dtype=bool)
    cuts = []
    if len(table) > MOST_DOUBTFUL + MOST_SAMPLED:
        sampled[np.random.default_rng(0).permutation(len(table))[MOST_SAMPLED:]] = False
        order = order[(np.arange(len(order)) < MOST_DOUBTFUL) | sampled[order]]
        cuts.append(
            f"It lists {len(order):,} of the {len(table):,} rows: the {MOST_DOUBTFUL:,} most doubtful, and a "
            f"random {MOST_SAMPLED:,} for the map. The verdict, the matrix and the classes count all."
        )
    columns = {"id": table.index.to_flat_index().to_numpy()[order], "label": given[order]}
    columns |= {"suggested": suggested[order], "status": status[order]}
    columns |= {
        name: table[name].to_numpy(float)[order] for name in ("confidence", "label_quality", "novelty")
    }
    rows = Table.of(columns, labels={"id": "Row"})

    judged = (
        table[labelled].assign(label=given[labelled], suggested=suggested[labelled]).reset_index(drop=True)
    )
    counts = judged.value_counts(["label", "suggested"])
    confusions = _confusions(counts)
    named = _most_confused(confusions, classes)
    if len(named) < len(classes):
        cuts.append(f"The matrices show the {len(named)} most confused of the {len(classes):,} labels.")
    shown = {
        "rows": rows,
        "summary": Table.of(_summary(judged)),
        "confusions": Table.of(confusions),
        "counts": _counts(counts, named),
    }
    data = shown | {"classes": classes, "novel": numbers(novel[order])}
    if model is not None:
        data |= _of_model(model, order, sampled[order])
    shown = shown | {"estimate": model and _estimate(model, named), "has_map": "map" in data}
    return Page(
        kind="labels",
        noun="row",
        verdict=_verdict(table, model, int(labelled.sum()), len(classes)),
        cuts=cuts,
        methods=label_methods(table, int(labelled.sum()), len(classes)),
        releases={},
        settings={str(name): value for name, value in table.attrs.items()},
        shown=shown,
        data=data,
    )


def _words(labels: pd.Series) -> np.ndarray:
    codes, names = pd.factorize(labels)
    return np.array([*map(str, names), ""], dtype=object)[codes]


def _summary(judged: pd.DataFrame) -> pd.DataFrame:
    summary = judged.groupby("label", sort=False).agg(
        n_rows=("flagged", "size"),
        n_flagged=("flagged", "sum"),
        share_flagged=("flagged", "mean"),
        label_quality=("label_quality", "mean"),
    )
    changed = judged[judged["flagged"] & (judged["suggested"] != "")]
    summary["changed_to"] = changed.groupby("label")["suggested"].agg(lambda to: to.mode()[0])
    return summary.sort_values("share_flagged", ascending=False, kind="stable").reset_index()


def _confusions(counts: pd.Series) -> pd.DataFrame:
    """Return each change of one label to another, the commonest first."""
    pairs = counts.reset_index(name="n_rows")
    pairs["share_of_label"] = pairs["n_rows"] / pairs.groupby("label")["n_rows"].transform("sum")
    return pairs[(pairs["label"] != pairs["suggested"]) & (pairs["suggested"] != "")]


def _most_confused(confusions: pd.DataFrame, classes: list[str]) -> list[str]:
    """A confusion is only seen if both of its labels are, so they are taken in pairs."""
    chosen: set[str] = set()
    for names in [*confusions[["label", "suggested"]].to_numpy(), *zip(classes)]:
        if len(chosen.union(names)) <= MOST_CLASSES_IN_A_MATRIX:
            chosen.update(names)
    return [name for name in classes if name in chosen]


def _counts(counts: pd.Series, names: list[str]) -> Matrix:
    wide = counts.unstack()
    values = wide.reindex(index=names, columns=names + [""] * ("" in wide.columns))
    shares = values.div(wide.sum(axis=1).reindex(names), axis=0)
    return Matrix(values.rename_axis(index="Given", columns="Suggested"), "{:,.0f}", _shades(shares))


def _estimate(model: LabelModel, names: list[str]) -> Matrix:
    shares = model.confusion.rename(index=str, columns=str).T.reindex(index=names, columns=names)
    shares = shares.rename_axis(index="Given", columns="True class")
    return Matrix(shares.where(shares > 0.005), "{:.0%}", _shades(shares))


def _shades(shares: pd.DataFrame) -> np.ndarray:
    return np.sqrt(shares.to_numpy()) * (1 - 2 * np.eye(*shares.shape))


def _of_model(model: LabelModel, rows: np.ndarray, sampled: np.ndarray) -> dict[str, Any]:
    probabilities = model.probabilities.to_numpy()[rows]
    names = np.array([*map(str, model.classes)], dtype=object)
    likeliest = np.argsort(-probabilities, axis=1, kind="stable")[:, :_N_LIKELIEST]
    chances = np.take_along_axis(probabilities, likeliest, axis=1)
    data: dict[str, Any] = {
        "likeliest": [
            Table.of({"class": names[at], "chance": own})
            for at, own in zip(likeliest.T, chances.T, strict=True)
        ]
    }
    if model.embedding is not None:
        points = model.embedding.to_numpy(float)
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        x, y = ((points[rows] - low) / np.maximum(high - low, 1e-12)).T
        data["map"] = {
            "axes": [*map(str, model.embedding.columns)],
            "x": numbers(x, 3),
            "y": numbers(y, 3),
            "sampled": numbers(sampled),
            "colours": texts(model.colours.get(str(name)) for name in model.classes),
        }
    return data


def _verdict(table: pd.DataFrame, model: LabelModel | None, n_labelled: int, n_classes: int) -> Verdict:
    n_flagged, rate = int(table["flagged"].sum()), table.attrs.get("noise_rate", 0.0)
    figures = [(f"{len(table):,}", "rows"), (f"{n_classes:,}", "classes"), (f"{n_flagged:,}", "flagged")]
    if np.isnan(rate):
        headline = "These labels could not be checked"
        text = "The features do not tell the classes apart, so no label was changed."
    else:
        verb = "looks" if n_flagged == 1 else "look"
        headline = (
            f"{n_flagged:,} of {n_labelled:,} labels {verb} wrong" if n_flagged else "No label looks wrong"
        )
        text = f"Flagged {n_flagged:,} of {counted(n_labelled, 'labelled row')}."
    if model is None:
        return Verdict(headline, text, not np.isnan(rate), [], [], figures)
    # Without signal the verdict says nothing else, so there is nothing to doubt in it.
    cautions = texts_of(model.remarks, "caution") if model.has_signal else []
    notes = texts_of(model.remarks, "warning", "remark") if model.has_signal else model.notes
    return Verdict(headline, model.verdict, model.has_signal, cautions, notes, figures)
