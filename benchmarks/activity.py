"""Is the kinase that was perturbed among the first ten?

    python benchmarks/activity.py --bio FOLDER [SECTION ...]

FOLDER holds kinase/hernandez_sites.tsv.gz and hernandez_truth.tsv (Hernandez-Armenta et al. 2017, from
benchmarKIN), and human_substrates.tsv.gz, which we may not ship. All kinases that a method reports are ranked
together, in the direction of the perturbation. The scaled rank runs from 0 for last to 1 for first.
"""

import argparse
import time
import warnings
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from tables import report

import adasampling as ada
from adasampling._kinases import activity, network


def places(found: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    by_contrast = {
        name: own.set_index("kinase")["activity"].dropna() for name, own in found.groupby("contrast")
    }
    rows = {}
    for case in truth.itertuples():
        if case.target in (own := by_contrast.get(case.id, pd.Series())).index:
            place = (-case.sign * own).rank()[case.target]
            rows[case.Index] = case.PMID, place <= 10, 1 - (place - 1) / max(len(own) - 1, 1)
    return pd.DataFrame(rows.values(), list(rows), ["paper", "top", "scaled"])


def by_z_score(changes: pd.DataFrame, pairs: pd.DataFrame, fewest: int) -> pd.DataFrame:
    standard = (
        ((changes - changes.mean()) / changes.std())
        .reindex(pairs["site"])
        .groupby(pairs["kinase"].to_numpy())
    )
    scores = (standard.sum() / np.sqrt(standard.count())).where(standard.count() >= fewest)
    return (
        scores.rename_axis("kinase").reset_index().melt("kinase", var_name="contrast", value_name="activity")
    )


def by_decoupler(changes: pd.DataFrame, edges: pd.DataFrame, method: str, fewest: int) -> pd.DataFrame:
    import decoupler

    parts = []
    for contrast in changes:
        scores = getattr(decoupler.mt, method)(
            changes[[contrast]].dropna().T, edges, tmin=fewest, empty=False
        )[0].iloc[0]
        parts.append(
            pd.DataFrame({"contrast": contrast, "kinase": scores.index, "activity": scores.to_numpy()})
        )
    return pd.concat(parts)


def accuracy(sites: pd.DataFrame, pairs: pd.DataFrame, truth: pd.DataFrame) -> None:
    changes, distinct = sites.drop(columns="window"), pairs.drop_duplicates(["kinase", "site"])
    found = {
        "curated z-score, three sites or more": by_z_score(changes, distinct, 3),
        "curated z-score, one site or more": by_z_score(changes, distinct, 1),
        "kinase_activity": ada.kinase_activity(sites, pairs),
        "the same without predictions": ada.kinase_activity(sites, pairs, predicted=False),
    }
    if find_spec("decoupler"):
        edges = distinct[["kinase", "site"]].set_axis(["source", "target"], axis=1)
        for method in ("ulm", "zscore"):
            found[f"decoupler's {method}, curated, three sites or more"] = by_decoupler(
                changes, edges, method, 3
            )
        found["decoupler's ulm on kinase_network"] = by_decoupler(
            changes, ada.kinase_network(sites, pairs), "ulm", 1
        )
    # With no curated site ever enough, and none counted, what is left are the predictions.
    among = network.KinaseSites.among
    with mock.patch.object(
        network.KinaseSites, "among", lambda own, rows: (0 * among(own, rows)[0], own.predicted[:, rows])
    ):
        found["predictions alone, for the motifs that pass"] = ada.kinase_activity(sites, pairs)
    old, rows = places(next(iter(found.values())), truth).index, {}
    for method, table in found.items():
        new = (own := places(table, truth)).drop(old, errors="ignore")
        rows[method] = {
            "covered": len(own),
            "in the top ten": own["top"].sum(),
            "scaled rank": f"{own['scaled'].mean():.3f}",
        }
        rows[method]["of the newly covered"] = f"{new['scaled'].mean():.3f} ({len(new)})" if len(new) else ""
    report(f"{len(truth)} perturbed kinases", "method", rows)


def constants(sites: pd.DataFrame, pairs: pd.DataFrame, truth: pd.DataFrame) -> None:
    """Each paper is judged with the number of prior sites that the other papers prefer."""
    tops = {}
    for prior in (0, 1, 2, 4, 8):
        with mock.patch.object(activity, "PRIOR_SITES", prior):
            tops[prior] = places(ada.kinase_activity(sites, pairs), truth).groupby("paper")["top"].sum()
    table = pd.DataFrame(tops)
    chosen = (table.sum() - table).idxmax(axis=1)
    rows = {f"{prior} prior sites": {"in the top ten": count} for prior, count in table.sum().items()}
    rows["chosen without the paper"] = {"in the top ten": sum(table.at[at] for at in chosen.items())}
    report("Leaving out whole papers", "choice", rows)


def shuffled(sites: pd.DataFrame, pairs: pd.DataFrame, _: pd.DataFrame) -> None:
    rng, mixed = np.random.default_rng(0), sites.copy()
    for contrast in sites.columns.drop("window"):
        mixed.loc[sites[contrast].notna(), contrast] = rng.permutation(sites[contrast].dropna())
    found = ada.kinase_activity(mixed, pairs)
    rows = {
        f"p < {limit}": {"share": f"{(found['p_value'] < limit).mean():.4f}"} for limit in (0.05, 0.01, 0.001)
    }
    rows["contrasts with any q < 0.05"] = {
        "share": f"{(found.groupby('contrast')['q_value'].min() < 0.05).mean():.4f}"
    }
    report("With the sites shuffled", "of all", rows)


def speed(sites: pd.DataFrame, pairs: pd.DataFrame, _: pd.DataFrame) -> None:
    rows = {}
    for call in (ada.kinase_activity, ada.assign_kinases):
        start = time.perf_counter()
        call(sites, pairs)
        rows[call.__name__] = {"seconds": f"{time.perf_counter() - start:.1f}"}
    report("Time", "call", rows)


def main() -> None:
    sections = {part.__name__: part for part in (accuracy, constants, shuffled, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--bio", type=Path, metavar="FOLDER", required=True)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    folder = options.bio / "kinase"
    sites = pd.read_table(folder / "hernandez_sites.tsv.gz", index_col=0)
    pairs, truth = (
        pd.read_table(folder / name) for name in ("human_substrates.tsv.gz", "hernandez_truth.tsv")
    )
    for name in options.sections or sections:
        sections[name](sites, pairs, truth)


if __name__ == "__main__":
    main()
