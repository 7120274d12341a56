"""R's wall time over ours, with default arguments, and the largest difference between the two outputs."""

import argparse
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from r_peer import Call, require_r, run_in_r, vector
from tables import report
from timing import median_seconds

import adasampling as ada

CLASSIFIERS = ("svm", "knn", "logit", "lda")


def genome_sized():
    """20,000 × 200: 2,000 positives, half of them labelled, three standard deviations from the rest."""
    X = np.random.default_rng(0).normal(size=(20_000, 200))
    X[:2000] += 3 / np.sqrt(200)
    return X, np.arange(len(X)) < 1000


def insulin(folder):
    sites = ada.read_table(folder / "insulin_sites.tsv.gz").select_dtypes("number")
    return sites.to_numpy(), sites.index.isin(ada.read_ids(folder / "insulin_Akt.txt"))


def brca():
    table, rng = ada.datasets.brca(), ada.RRandom(1)
    malignant = (table.pop("cla") == "malignant").to_numpy()
    flipped = [rng.sample(np.flatnonzero(malignant), 95), rng.sample(np.flatnonzero(~malignant), 133)]
    return table.to_numpy(float), malignant ^ np.isin(np.arange(len(table)), np.concatenate(flipped))


def work(options):
    """Yield a name, the data, the classifier, C, the target ratio and how often R repeats it."""
    if "genome" in options.only:
        for classifier, target in zip(CLASSIFIERS, (30, 20, 8, 8), strict=True):
            yield "20,000 × 200", genome_sized(), classifier, 5, target, 1
    if "insulin" in options.only and options.kinase:
        for classifier in CLASSIFIERS:
            yield "insulin", insulin(options.kinase), classifier, 50, 4, 3
        yield "insulin", insulin(options.kinase), "wKNN", 5, 50, 1
    if "brca" in options.only:
        for classifier in (*CLASSIFIERS, "wKNN"):
            yield "brca", brca(), classifier, 50, 1, 3


def ranking():
    """A default ``prioritize``, validation included, beside one ensemble of R's on the same genes."""
    genes, rows = ada.datasets.genes(), {}
    X = genes.fillna(genes.median()).to_numpy()
    for name, known in ada.datasets.disease_sets().items():
        [(r_seconds, _)] = run_in_r([Call("adaSample(Ps, Ns, X, X, C = 50)", X, genes.index.isin(known))])
        seconds, _ = median_seconds(partial(ada.prioritize, genes, known, progress=False), 3)
        rows[name] = {"R, s": f"{r_seconds:.1f}", "prioritize, s": f"{seconds:.1f}"}
    report("A validated ranking beside one adaSample(C = 50)", "disease", rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinase", type=Path, help="folder with insulin_sites.tsv.gz and insulin_Akt.txt")
    parser.add_argument("--only", nargs="+", default=["genome", "insulin", "brca", "ranking"])
    options = parser.parse_args()
    print(require_r())
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    print(
        "| Data | Classifier | C | R, s | Ours, s | Ratio | Target | Largest difference |\n"
        + "|---" * 8
        + "|"
    )
    for name, (X, positive), classifier, C, target, repeats in work(options):
        weights = np.ones(X.shape[1]) if classifier == "wKNN" else None
        extra = "" if weights is None else f", weights = {vector(weights)}"
        code = f'adaSample(Ps, Ns, X, X, "{classifier}", C = {C}{extra})[, "P"]'
        [(r_seconds, theirs)] = run_in_r([Call(code, X, positive, repeats)])
        arguments = (positive, ~positive, X, X, classifier, 1, C, 1, weights)
        seconds, ours = median_seconds(partial(ada.adaSample, *arguments), 5)
        difference = f"{np.abs(ours['P'] - theirs).max():.0e}" if len(theirs) else "R failed"
        print(
            f"| {name} | {classifier} | {C} | {r_seconds:.3g} | {seconds:.3g} | {r_seconds / seconds:.1f}× "
            f"| {target}× | {difference} |",
            flush=True,
        )
    if "ranking" in options.only:
        ranking()


if __name__ == "__main__":
    main()
