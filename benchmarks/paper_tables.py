"""Are Tables 2 and 3 of Yang, Liu and Yang (2017) reproduced?

    python benchmarks/paper_tables.py [--seed S] [--splits N] [--jobs N]

Runs the paper's protocol with contiguous and with random labelling. Prints Markdown tables of F1, and exits
with status 1 if the contiguous run is further from the paper than the tolerances.
"""

import argparse
import sys

import pandas as pd
from tables import show

import adasampling as ada

CONTROLS = ["Original", "Baseline", "BiasModel", "BagModel"]
ADAPTIVE = ["AdaSingle", "AdaEnsemble"]
METHODS = [*CONTROLS, *ADAPTIVE, "BalancedBagging"]
# The largest mean and the largest single difference in F1 points, over a classifier's ten cells.
TOLERANCES = dict.fromkeys(CONTROLS, (2, 7)) | dict.fromkeys(ADAPTIVE, (1.5, 4))
# Scores from three votes vary more from split to split, and cost less.
SPLITS = {"SVM": 3, "kNN": 10}
CELL = ["classifier", "dataset", "scenario"]


def wide(results: pd.DataFrame, metric: str = "F1") -> pd.DataFrame:
    chosen = results[results["metric"] == metric]
    return chosen.pivot_table("mean", CELL, "method", sort=False)


def one_decimal(table: pd.DataFrame) -> pd.DataFrame:
    return table.map("{:.1f}".format)


def distances(ours: pd.DataFrame, metric: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the mean and the largest distance from the paper, by method and classifier."""
    paper = wide(ada.datasets.paper_tables(), metric)
    gaps = (wide(ours, metric)[list(TOLERANCES)] - paper).abs().groupby("classifier")
    return gaps.mean().T.loc[list(TOLERANCES)], gaps.max().T.loc[list(TOLERANCES)]


def show_distances(runs: dict[str, pd.DataFrame], metric: str) -> None:
    columns = []
    for labelling, results in runs.items():
        mean, largest = map(one_decimal, distances(results, metric))
        columns.append((mean + " / " + largest).add_suffix(f", {labelling}"))
    show(f"Distance from the paper in {metric}: mean / largest", pd.concat(columns, axis=1))


def show_gain_from_rounds(runs: dict[str, pd.DataFrame]) -> None:
    rows = {}
    for labelling, results in runs.items():
        for classifier, cells in results.groupby("classifier"):
            row = rows[classifier, labelling] = {}
            for metric in ("F1", "Se", "Sp"):
                table = wide(cells, metric)
                # A set's two scenarios share their rows, so the sets are the independent units.
                gain = (table["AdaEnsemble"] - table["BalancedBagging"]).groupby("dataset").mean()
                row[metric] = f"{gain.mean():+.1f} ± {gain.sem():.1f}"
    table = pd.DataFrame(rows).T.rename_axis(["classifier", "labelling"])
    show("AdaEnsemble minus BalancedBagging: mean ± standard error over the five sets", table)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2017)
    parser.add_argument("--splits", type=int)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    runs = {
        labelling: pd.concat(
            ada.run_benchmark(
                classifiers=classifier,
                methods=METHODS,
                labelling=labelling,
                n_splits=options.splits or splits,
                random_state=options.seed,
                n_jobs=options.jobs,
            )
            for classifier, splits in SPLITS.items()
        )
        for labelling in ("contiguous", "random")
    }
    ours, paper = one_decimal(wide(runs["contiguous"])), one_decimal(wide(ada.datasets.paper_tables()))
    ours[paper.columns] += " (" + paper.reindex(ours.index) + ")"
    show("F1 with contiguous labelling: ours (the paper's)", ours)
    show("F1 with random labelling", one_decimal(wide(runs["random"])))
    show_distances(runs, "F1")
    for metric in ("Se", "Sp", "GM"):
        show_distances({"contiguous": runs["contiguous"]}, metric)
    show_gain_from_rounds(runs)

    mean, largest = distances(runs["contiguous"], "F1")
    missed = [
        method
        for method, (most_on_average, most) in TOLERANCES.items()
        if mean.loc[method].max() > most_on_average or largest.loc[method].max() > most
    ]
    print(f"\nMissed: {', '.join(missed)}." if missed else "\nEvery method is within its tolerances.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
