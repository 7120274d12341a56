"""How well are sites assigned to kinases, and at what cost?

    python benchmarks/kinases.py --bio FOLDER [--previous CHECKOUT] [SECTION ...]

FOLDER holds kinase/, with PhosR's and KSP-PUEL's phosphoproteomes and PhosphoSitePlus's human substrates,
which are not distributed with this package. CHECKOUT is commit 3493f20, unpacked, to run beside this one.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import logit
from tables import report

import adasampling as ada

TEN = ["AKT1", "CSNK2A1", "MAPK1", "MAPK3", "MAPK8", "MAPK14", "MTOR", "PRKAA1", "PRKACA", "PRKCA"]
STUDIES = {
    "Akt": ("insulin", "AKT1|AKT2|AKT3"),
    "mTOR": ("insulin", "MTOR"),
    "Erk": ("inhibitor", "MAPK1|MAPK3"),
}
RESIDUES = np.array(list("ACDEFGHIKLMNPQRSTVWY"))


def one_hot(windows: pd.Series) -> np.ndarray:
    letters = np.array([list(window.center(101, "_")[43:58].upper()) for window in windows])
    return (letters[:, :, None] == RESIDUES).reshape(len(letters), -1).astype(np.float32)


@cache
def human(folder: Path) -> pd.DataFrame:
    return ada.read_substrates(folder / "human_substrates.tsv.gz")


def without(pairs: pd.DataFrame, tested: pd.Series) -> pd.DataFrame:
    """Drop every pair on a tested site's gene, and every window that shares 11 of 15 residues with one."""
    alike = (one_hot(pairs["window"]) @ one_hot(tested).T >= 11).any(axis=1)
    return pairs[~alike & ~np.isin(ada.site_proteins(pairs["site"]), ada.site_proteins(tested.index))]


def log_odds(windows: pd.Series, pairs: pd.DataFrame, background: pd.Series, prior: int = 10) -> pd.DataFrame:
    """The baseline: each kinase's own residue counts, with pseudocounts, against the measured sites."""
    usual = one_hot(background).sum(axis=0).reshape(15, 20) + 1
    usual /= usual.sum(axis=1, keepdims=True)
    counts = pd.DataFrame(one_hot(pairs["window"])).groupby(pairs["kinase"].to_numpy()).sum()
    seen = counts.to_numpy().reshape(-1, 15, 20)
    tables = np.log((seen + prior * usual) / (seen.sum(axis=2, keepdims=True) + prior) / usual)
    return pd.DataFrame(one_hot(windows) @ tables.reshape(len(seen), -1).T, windows.index, counts.index)


def placements(scores: pd.Series, others: pd.Series) -> np.ndarray:
    """Return the share of ``others`` below each score. A site without a score comes last."""
    own, ordered = scores.fillna(-np.inf), np.sort(others.fillna(-np.inf))
    return (np.searchsorted(ordered, own) + np.searchsorted(ordered, own, side="right")) / 2 / len(ordered)


def first(scores: pd.DataFrame, truth: pd.DataFrame) -> np.ndarray:
    truth = truth[truth.any(axis=1)]
    best = scores.reindex(index=truth.index, columns=truth.columns).fillna(-np.inf).to_numpy().argmax(axis=1)
    return truth.to_numpy()[np.arange(len(truth)), best]


def other_species(folder: Path, study: str, kinases: list[str] | None) -> None:
    sites = ada.read_sites(folder / f"{study}_sites.tsv.gz").dropna(subset="window")
    sets = ada.read_gene_sets(folder / f"{study}_substrates.gmt")
    sizes = human(folder)["kinase"].value_counts()
    kinases = kinases or [
        kinase for kinase, own in sets.items() if len(own) >= 3 and sizes.get(kinase, 0) >= 20
    ]
    truth = pd.DataFrame({kinase: sites.index.isin(sets[kinase]) for kinase in kinases}, sites.index)
    pairs = without(human(folder), sites["window"][truth.any(axis=1)])
    methods = {
        "log-odds motif": log_odds(sites["window"], pairs, sites["window"]),
        "assign_kinases": ada.assign_kinases(sites, pairs, cv=0).scores,
        "… without the measurements": ada.assign_kinases(sites, pairs, profiles=False, cv=0).scores,
        "… with equal priors": ada.assign_kinases(sites, pairs, equal_priors=True, cv=0).scores,
        "… learning from these kinases alone": ada.assign_kinases(
            sites, pairs[pairs["kinase"].isin(kinases)], cv=0
        ).scores,
    }
    rows = {}
    for name, scores in methods.items():
        aurocs = [placements(scores[k][truth[k]], scores[k][~truth[k]]).mean() for k in kinases]
        rows[name] = {"mean AUROC": f"{np.mean(aurocs):.3f}", "first": f"{first(scores, truth).mean():.2f}"}
    report(f"{study}: {len(kinases)} kinases, {truth.any(axis=1).sum()} tested sites", "method", rows)


def l6(folder: Path, _: Path | None) -> None:
    other_species(folder, "l6", TEN)


def liver(folder: Path, _: Path | None) -> None:
    other_species(folder, "liver_cells", None)


def held_out_human(folder: Path, _: Path | None) -> None:
    """Five folds of proteins. The held-out sites join the L6 table, whose sites they are ranked among."""
    pairs, background = human(folder), ada.read_sites(folder / "l6_sites.tsv.gz")["window"].dropna()
    truth = pd.crosstab(pairs["site"], pairs["kinase"]) > 0
    windows = pairs.groupby("site")["window"].first()
    kinases = truth.columns[truth.sum() >= 20]
    proteins = pd.factorize(np.array(ada.site_proteins(truth.index)))[0]
    folds = np.random.default_rng(1).integers(5, size=proteins.max() + 1)[proteins]
    background.index, found, rows = [f"rat {number}" for number in range(len(background))], {}, {}
    for fold in range(5):
        tested, known = truth.loc[folds == fold, kinases], without(pairs, windows[folds == fold])
        table = pd.concat([windows[folds == fold], background])
        screen = ada.assign_kinases(table, known, min_positives=1, cv=0)
        baseline = log_odds(table, known, background, 50)
        methods = {
            "log-odds motif": baseline,
            "… plus log(substrates)": baseline + np.log(known["kinase"].value_counts()),
            "assign_kinases": logit(screen.scores),
        }
        for name, scores in methods.items():
            scores = scores.reindex(columns=kinases).where(screen.scores.reindex(columns=kinases).notna())
            found.setdefault(name, []).append(
                (scores.loc[tested.index], scores.loc[background.index], tested)
            )
    for name, parts in found.items():
        among_measured, among_known = (
            [np.concatenate([*_placed(parts, kinase, known)]).mean() for kinase in kinases]
            for known in (0, 1)
        )
        rows[name] = {
            "AUROC among measured sites": f"{np.mean(among_measured):.3f}",
            "among other kinases' sites": f"{np.mean(among_known):.3f}",
            "first": f"{np.concatenate([first(own, tested) for own, _, tested in parts]).mean():.2f}",
        }
    report(f"Held-out human proteins: {len(kinases)} kinases with 20 sites or more", "method", rows)


def _placed(parts: list, kinase: str, among_known: int) -> Iterator[np.ndarray]:
    """Only sites on a residue that the kinase takes count."""
    for own, measured, tested in parts:
        others = own[kinase][~tested[kinase]] if among_known else measured[kinase]
        yield placements(own[kinase][tested[kinase]].dropna(), others.dropna())


def _tasks(folder: Path) -> Iterator[tuple[str, pd.DataFrame, list[pd.Series]]]:
    """Three ways of dealing each kinase's proteins into five folds."""
    for name, (study, _) in STUDIES.items():
        sites = ada.read_table(folder / f"{study}_sites.tsv.gz")
        known = sites.index[sites.index.isin(ada.read_ids(folder / f"{study}_{name}.txt"))]
        proteins = pd.factorize(np.array(ada.site_proteins(known)))[0]
        orders = [np.random.default_rng(seed).permutation(proteins.max() + 1) for seed in range(3)]
        yield name, sites, [pd.Series(order[proteins] % 5, known) for order in orders]


def _ranks(sites: pd.DataFrame, known: pd.Index, folds: pd.Series, **options: object) -> np.ndarray:
    ranking = ada.prioritize(sites, known, sequences="Seq Window", cv=folds, n_estimators=15, **options)
    return ranking.held_out.iloc[:, 0].to_numpy()


def _cell(ranks: list[np.ndarray], n_rows: int) -> str:
    pooled = np.concatenate(ranks)
    return f"{1 - (pooled.mean() - 1) / n_rows:.3f} / {np.mean(pooled <= 100):.2f}"


def _measured_only(folder: Path) -> dict[str, str]:
    return {
        name: _cell([_ranks(sites, folds.index, folds) for folds in repeats], len(sites) - len(repeats[0]))
        for name, sites, repeats in _tasks(folder)
    }


def by_protein(folder: Path, old: Path | None) -> None:
    rows = {"commit 3493f20": _in_process_of_its_own("_measured_only", folder, old)} if old else {}
    rows["prioritize"] = _measured_only(folder)
    for name, sites, repeats in _tasks(folder):
        outside = human(folder)[human(folder)["kinase"].str.fullmatch(STUDIES[name][1])].assign(kinase=name)
        ranks: dict[str, list[np.ndarray]] = {"prioritize with outside windows": [], "assign_kinases": []}
        for folds in repeats:
            for _, held_out in folds.groupby(folds):
                pairs = without(outside, sites["Seq Window"][held_out.index])
                ranks["prioritize with outside windows"].append(
                    _ranks(sites, folds.index, held_out, substrates=pairs)
                )
                known = pd.DataFrame({"kinase": name, "site": folds.index.difference(held_out.index)})
                screen = ada.assign_kinases(sites, pd.concat([pairs, known]), sequences="Seq Window", cv=0)
                scores = screen.scores[name]
                others = scores.drop(folds.index)
                ranks["assign_kinases"].append(
                    1 + (1 - placements(scores[held_out.index], others)) * len(others)
                )
        for method, found in ranks.items():
            rows.setdefault(method, {})[name] = _cell(found, len(sites) - len(repeats[0]))
    report("Folds by protein: AUROC / recall in the top 100", "method", rows)


def _usage(what: str) -> dict[str, str]:
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return {"work": what, "CPU seconds": f"{time.process_time():.0f}", "peak GB": f"{memory:.2f}"}


def _all_kinases(folder: Path) -> dict[str, str]:
    sites = ada.read_sites(folder / "l6_sites.tsv.gz")
    screen = ada.assign_kinases(sites, human(folder), min_positives=1)
    return _usage(f"{len(screen)} kinases, {screen.validation['auroc'].count()} validated")


def _measured_sets(folder: Path) -> dict[str, str]:
    sites, sets = ada.read_table(folder / "l6_sites.tsv.gz"), ada.read_gene_sets(folder / "l6_substrates.gmt")
    return _usage(f"{len(ada.prioritize_sets(sites, sets, sequences='window'))} sets")


def cost(folder: Path, old: Path | None) -> None:
    rows = {"assign_kinases": _in_process_of_its_own("_all_kinases", folder)}
    if old:
        rows["prioritize_sets at commit 3493f20"] = _in_process_of_its_own("_measured_sets", folder, old)
    report("L6, from the files, with validation", "method", rows)


def _in_process_of_its_own(function: str, folder: Path, checkout: Path | None = None) -> dict[str, str]:
    paths = {"PYTHONPATH": f"{checkout}{os.pathsep}{checkout / 'plugins'}"} if checkout else {}
    command = [sys.executable, __file__, "--bio", str(folder.parent), "--call", function]
    return json.loads(
        subprocess.run(command, env=os.environ | paths, check=True, stdout=subprocess.PIPE).stdout
    )


def main() -> None:
    sections = {part.__name__: part for part in (l6, liver, held_out_human, by_protein, cost)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--bio", type=Path, metavar="FOLDER", required=True)
    parser.add_argument("--previous", type=Path, metavar="CHECKOUT")
    parser.add_argument("--call", help=argparse.SUPPRESS)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    if options.call:
        print(json.dumps(globals()[options.call](options.bio / "kinase")))
        return
    for name in options.sections or sections:
        sections[name](options.bio / "kinase", options.previous)


if __name__ == "__main__":
    main()
