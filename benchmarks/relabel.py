"""Accuracy and wall time of ``relabel`` beside cleanlab.

    python benchmarks/relabel.py [--liver FOLDER] [--seeds 10] [--first-seed 0] [--others]

A share of the labels is moved at random to another class, and both methods get the same labels and the
same 20 principal components. FOLDER holds fetal_liver.tsv.gz (GEO GSE87795 as packaged in scReClassify:
a cell a row, with a column cell_type), which is not distributed with this package.
"""

import argparse
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import adasampling as ada

WRONG_SHARES = (0.0, 0.2, 0.4)
TARGETS = {"liver": (0.97, 0.92, 0.85), "digits": (0.97, 0.98, 0.97)}


def labelled_sets(liver: Path | None, others: bool) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    if liver is None:
        print("The liver cells are left out: name their folder with --liver.", file=sys.stderr)
    else:
        cells = pd.read_csv(liver / "fetal_liver.tsv.gz", sep="\t", index_col=0)
        types = pd.factorize(cells.pop("cell_type"))[0]
        yield "liver", cells.to_numpy(), types
    yield "digits", *datasets.load_digits(return_X_y=True)
    if others:
        import scanpy

        blood = scanpy.datasets.pbmc68k_reduced()
        yield "pbmc", blood.X.astype(float), pd.factorize(blood.obs["bulk_labels"])[0]
        for name, load in (("wine", datasets.load_wine), ("wdbc", datasets.load_breast_cancer)):
            X, y = load(return_X_y=True)
            yield name, scale(X), y


def with_wrong_labels(truth: np.ndarray, share: float, seed: int) -> np.ndarray:
    rng, n_classes = np.random.default_rng(seed), truth.max() + 1
    moved = rng.choice(len(truth), round(share * len(truth)), replace=False)
    given = truth.copy()
    given[moved] = (truth[moved] + rng.integers(1, n_classes, len(moved))) % n_classes
    return given


def by_relabel(X: np.ndarray, given: np.ndarray, seed: int) -> np.ndarray:
    return ada.relabel(X, given, random_state=seed, progress=False)["suggested"].to_numpy()


def by_cleanlab(X: np.ndarray, given: np.ndarray, seed: int) -> np.ndarray:
    """Each label that cleanlab finds wrong gives way to the SVM's five-fold held-out prediction."""
    from cleanlab.filter import find_label_issues

    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    svm = SVC(probability=True, random_state=seed)
    probabilities = cross_val_predict(svm, X, given, cv=folds, method="predict_proba")
    # At these sizes, cleanlab's default of starting processes only slows it down.
    return np.where(find_label_issues(given, probabilities, n_jobs=1), probabilities.argmax(axis=1), given)


def accuracy(liver: Path | None, seeds: range, others: bool) -> None:
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    warnings.filterwarnings("ignore", ".*`probability`", FutureWarning)
    records = []
    for name, X, truth in labelled_sets(liver, others):
        components = PCA(min(20, X.shape[1]), svd_solver="full").fit_transform(X)
        methods = {
            "relabel": (by_relabel, components),
            "cleanlab": (by_cleanlab, components),
            "relabel, all columns": (by_relabel, X),
        }
        for method, (correct, features) in methods.items():
            correct(features, truth, 0)  # imports are not timed
            for share in WRONG_SHARES:
                for seed in seeds:
                    given = with_wrong_labels(truth, share, seed)
                    start = time.perf_counter()
                    right = np.mean(correct(features, given, seed) == truth)
                    records.append((name, share, method, right, time.perf_counter() - start))
    runs = pd.DataFrame(records, columns=["data", "wrong", "method", "accuracy", "seconds"])
    groups = runs.groupby(["data", "wrong", "method"])
    means = groups["accuracy"].mean().unstack()
    targets = {name: dict(zip(WRONG_SHARES, row, strict=True)) for name, row in TARGETS.items()}
    means["target"] = [targets.get(name, {}).get(share, np.nan) for name, share in means.index]
    print(f"Mean accuracy after correction, seeds {seeds[0]} to {seeds[-1]}")
    print(means.to_string(float_format="{:.3f}".format, na_rep=""))
    print("\nMedian seconds")
    print(groups["seconds"].median().unstack().to_string(float_format="{:.3f}".format))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--liver", type=Path, metavar="FOLDER")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--others", action="store_true", help="add pbmc68k_reduced, wine and WDBC")
    options = parser.parse_args()
    accuracy(options.liver, range(options.first_seed, options.first_seed + options.seeds), options.others)


if __name__ == "__main__":
    main()
