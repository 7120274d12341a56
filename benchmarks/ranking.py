"""How well does ``prioritize`` rank with its defaults, and how honest is its validation?

    python benchmarks/ranking.py [--bio FOLDER] [--seed S] [SECTION ...]

FOLDER holds cv_folds.tsv (task, rep, fold, id) and kinase/ with the phosphoproteomes of KSP-PUEL, which are
not distributed with this package. Without it, the three bundled diseases run on folds of their own.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from tables import report

import adasampling as ada

KINASES = {"Akt": "insulin", "mTOR": "insulin", "Erk": "inhibitor"}


class Task(NamedTuple):
    name: str
    table: pd.DataFrame
    positives: list[str]
    options: dict
    folds: list


def tasks(bio: Path | None) -> Iterator[Task]:
    given = None if bio is None else pd.read_csv(bio / "cv_folds.tsv", sep="\t")

    def folds(name: str) -> list:
        if given is None:
            return [5]
        return [repeat.set_index("id")["fold"] for _, repeat in given[given["task"] == name].groupby("rep")]

    for name, study in KINASES.items() if bio else ():
        sites = ada.read_table(bio / "kinase" / f"{study}_sites.tsv.gz")
        known = ada.read_ids(bio / "kinase" / f"{study}_{name}.txt")
        yield Task(name, sites, known, {"sequences": "Seq Window"}, folds(name))
    genes = ada.datasets.genes()
    for name, known in ada.datasets.disease_sets().items():
        yield Task(name, genes, known, {}, folds(name))


def cell(scores: pd.Series) -> str:
    return f"{scores['auroc']:.3f} / {scores['recall_at_100']:.3f}"


def held_out(bio: Path | None, seed: int) -> None:
    results, rounds = {}, {}
    for task in tasks(bio):
        rankings = [
            ada.prioritize(task.table, task.positives, cv=cv, random_state=seed, **task.options)
            for cv in task.folds
        ]
        results[task.name] = sum(ranking.validation for ranking in rankings) / len(rankings)
        rounds[task.name] = str(rankings[0].settings["n_rounds"])
    results["mean"] = sum(results.values()) / len(results)
    rows = {
        name: {method: cell(scores) for method, scores in table.iterrows()} | {"rounds": rounds.get(name)}
        for name, table in results.items()
    }
    report("Held-out AUROC / recall at 100", "task", rows)


def by_protein(bio: Path | None, seed: int) -> None:
    rows = {}
    for task in (task for task in tasks(bio) if task.name in KINASES):
        options = task.options | {"groups": ada.site_proteins(task.table.index)}
        found = [
            ada.prioritize(task.table, task.positives, random_state=seed + at, **options) for at in range(3)
        ]
        mean = sum(ranking.validation for ranking in found) / len(found)
        rows[task.name] = {method: cell(scores) for method, scores in mean.iterrows()}
    report("Folds by protein, dealt three times: AUROC / recall at 100", "kinase", rows)


def background(_: Path | None, seed: int) -> None:
    others = ada.datasets.disease_genes()
    sets = ada.datasets.disease_sets()
    rankings = ada.prioritize_sets(ada.datasets.genes(), sets, background=others, random_state=seed)
    rows = {name: ranking.validation["auroc"].round(3).to_dict() for name, ranking in rankings.items()}
    report("AUROC against other disease genes only", "disease", rows)


def stability(bio: Path | None, seed: int) -> None:
    rows = {}
    for task in tasks(bio):
        tables = [
            ada.prioritize(task.table, task.positives, cv=None, random_state=state, **task.options).table
            for state in range(seed, seed + 4)
        ]
        tops = [set(table.index[~table["known"]][:100]) for table in tables]
        shared = [len(top & other) for at, top in enumerate(tops) for other in tops[:at]]
        rows[task.name] = {"mean": f"{np.mean(shared):.1f}", "fewest": min(shared)}
    report("Top 100 candidates that two seeds share, over six pairs of seeds", "task", rows)


def random_positives(bio: Path | None, seed: int) -> None:
    rng, rows = np.random.default_rng(seed), {}
    tables = {"genes": (ada.datasets.genes().sample(4000, random_state=seed), {})}
    if bio:
        sites = ada.read_table(bio / "kinase" / "inhibitor_sites.tsv.gz")
        tables["sites"] = (sites.drop(columns="Seq Window"), {})
        tables["sites with sequences"] = (sites, {"sequences": "Seq Window"})
    for name, (table, options) in tables.items():
        sets = {draw: rng.choice(table.index, (10, 20, 50)[draw % 3], replace=False) for draw in range(30)}
        rankings = ada.prioritize_sets(table, sets, random_state=seed, **options).values()
        aurocs = pd.Series([ranking.validation["auroc"].iloc[0] for ranking in rankings])
        rows[name] = {
            "mean AUROC": f"{aurocs.mean():.3f} ± {aurocs.sem():.3f}",
            "signal claimed": f"{sum(ranking.has_signal for ranking in rankings)} of {len(sets)}",
        }
    report("10, 20 or 50 positives drawn at random", "table", rows)


def main() -> None:
    sections = {
        part.__name__: part for part in (held_out, by_protein, background, stability, random_positives)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--bio", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    for name in options.sections or sections:
        sections[name](options.bio, options.seed)


if __name__ == "__main__":
    main()
