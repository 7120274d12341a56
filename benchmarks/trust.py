"""Does the verdict come true? Cuts against the truth, forecasts against later genes, and the test of fame.

    python benchmarks/trust.py cuts
    python benchmarks/trust.py --bio FOLDER [--terms tasks|others] forecast
    python benchmarks/trust.py fame

FOLDER is that of phenome.py.
"""

import argparse
import warnings
from copy import copy
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import phenome
from scipy.stats import rankdata
from tables import report, show

import adasampling as ada

SHARES = (0.5, 0.8)


def cuts(options: argparse.Namespace) -> None:
    """Labels are given at random, and 1, 5 or 15% of the unlabeled rows are positive."""
    from labelled import DATA_SETS

    runs = []
    for name, load in DATA_SETS.items():
        X, truth = load()
        for seed, (n_known, hidden, _) in enumerate(
            product((30, 100), (0.01, 0.05, 0.15), range(options.draws))
        ):
            positives, others = (
                np.random.default_rng(seed).permutation(np.flatnonzero(truth)),
                np.flatnonzero(~truth),
            )
            rows = np.r_[positives[: n_known + max(10, round(hidden * len(others) / (1 - hidden)))], others]
            ranking = ada.prioritize(X[rows], range(n_known), random_state=seed)
            order = ranking.table.index[~ranking.table["known"]]
            found = np.cumsum(truth[rows][order]) / truth[rows][order].sum()
            run = {"data": name} | {f"cut for {q:.0%} holds": found[ranking.cut(q) - 1] for q in SHARES}
            run |= {f"sure cut reaches {q:.0%}": found[ranking.cut(q, sure=True) - 1] >= q for q in SHARES}
            # What a user without the cut might do: go as deep as the known rows that were trained on.
            depth = np.cumsum(~ranking.table["known"])[ranking.table["known"]].quantile(0.8)
            runs.append(run | {"80% of the trained-on rows": found[max(int(depth), 1) - 1]})
    table = pd.DataFrame(runs).groupby("data", sort=False).mean()
    table.loc["mean"] = table.mean()
    show(f"Cuts against the truth, {len(runs)} runs", table.map("{:.3f}".format))


def forecast(options: argparse.Namespace) -> None:
    data = phenome.load(options)
    rankings = ada.prioritize_sets(data.table, data.known, evidence=data.evidence(phenome.KINDS_THAT_WE_SHIP))
    judge_forecasts(data, rankings)


def judge_forecasts(data: phenome.Data, rankings: dict) -> None:
    rows, unseen = {}, data.table.index[~data.in_any_phenotype]
    for term, ranking in rankings.items():
        scores = ranking.table.loc[~ranking.table["known"], "score"]
        ranks = pd.Series(rankdata(-scores), scores.index)[data.added[term]]
        aurocs, first_time = ranking.validation["auroc"], ranks[ranks.index.isin(unseen)]
        rows[term] = {
            "real": 1 - (ranks.mean() - (len(ranks) + 1) / 2) / (len(scores) - len(ranks)),
            "all": aurocs.iloc[0],
            "third": aurocs["least studied"],
        }
        for share in SHARES:
            rows[term][f"third {share}"] = (ranks <= ranking.cut(share)).mean()
            rows[term][f"all {share}"] = (ranks <= ranking.cut(share, least_studied=False)).mean()
            rows[term][f"first {share}"] = (first_time <= ranking.cut(share)).mean()
    terms = pd.DataFrame(rows).T
    mean = terms.mean()
    lines = {
        label: {"AUROC said": f"{mean[key]:.3f}", "AUROC real": f"{mean['real']:.3f}"}
        | {f"cut for {q:.0%} holds": f"{mean[f'{key} {q}']:.2f}" for q in SHARES}
        for label, key in (("the least-studied third", "third"), ("all known genes", "all"))
    }
    lines["the third, for first-time genes"] = {
        f"cut for {q:.0%} holds": f"{mean[f'first {q}']:.2f}" for q in SHARES
    }
    report(f"Forecasts of 2019 against the genes added by 2025, {len(terms)} terms", "going by", lines)

    # Each term is predicted from the others alone.
    def left_out(columns: list[str]) -> np.ndarray:
        X, y = np.column_stack([np.ones(len(terms)), terms[columns]]), terms["real"].to_numpy()
        hat = X @ np.linalg.pinv(X)
        return y - (y - hat @ y) / (1 - hat.diagonal())

    predictions = {
        "the term's own third": terms["third"],
        "one figure for all terms": left_out([]),
        "the third, shrunk towards that figure": left_out(["third"]),
        "all known genes, shrunk": left_out(["all"]),
    }
    errors = {
        name: {"root mean squared error": f"{np.sqrt(np.mean((said - terms['real']) ** 2)):.3f}"}
        for name, said in predictions.items()
    }
    report("Predicting a single term's real AUROC", "from", errors)
    low, high = terms["third 0.5"].quantile([0.1, 0.9])
    print(f"\nIn four terms of five, the cut for 50% holds {low:.2f} to {high:.2f}.")


def fame(options: argparse.Namespace) -> None:
    """Sets are drawn in proportion to one source's counts, and to their squares."""
    genes, sources, rng = ada.datasets.genes(), ada.evidence.human(), np.random.default_rng(21)
    drawn = {}
    for source in map(copy, sources):
        source.prepare(genes.index)
        for draw in range(6 * options.draws) if getattr(source, "fame", None) else ():
            weights = source.fame().astype(float) ** (1 + draw % 2)
            size = (20, 60, 150)[draw % 3]
            drawn[source.name, draw] = rng.choice(genes.index, size, False, weights / weights.sum())
    terms = [item for item in ada.datasets.phenotypes().items() if 15 <= len(item[1]) <= 200]
    real = {("real phenotypes", name): own for name, own in terms[7 :: len(terms) // (25 * options.draws)]}
    passed = {"screen": {}, "prioritize": {}}
    for sets in (drawn, real):
        passed["screen"] |= ada.screen(genes, sets, evidence=sources).validation["beats_fame"].to_dict()
        for name, ranking in ada.prioritize_sets(genes, sets, evidence=sources).items():
            passed["prioritize"][name] = ranking.has_signal and ranking.settings["beats_fame"]
    counts = pd.DataFrame(passed).rename_axis(["sets", "draw"]).groupby("sets", sort=False)
    show("Sets that beat fame", counts.agg(lambda found: f"{found.sum()} of {len(found)}"))


def main() -> None:
    sections = {part.__name__: part for part in (cuts, forecast, fame)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="+", choices=list(sections))
    parser.add_argument("--bio", type=Path, metavar="FOLDER")
    parser.add_argument("--terms", choices=["tasks", "others"], default="others")
    parser.add_argument("--draws", type=int, default=4)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    for name in options.sections:
        sections[name](options)


if __name__ == "__main__":
    main()
