"""Accuracy, stability and wall time of ``relabel``, beside cleanlab and a vote of ten neighbours.

    python benchmarks/relabel.py kinds|uniform|seeds [--bio FOLDER] [--seeds 5] [--first-seed 10]

``kinds`` gives 30 principal components of three data sets each kind of noise in label_noise.py. ``uniform``
moves a share of the labels at random, on 20 components of five data sets, and times the methods. ``seeds``
compares the cells that five seeds flag in pbmc68k_reduced. FOLDER holds cells/fetal_liver.tsv.gz, which is
not distributed with this package.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from label_noise import KINDS, corrupt, labelled_sets
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import adasampling as ada

Corrected = tuple[np.ndarray, np.ndarray]
"""The labels after correction, and the quality of the given ones."""


def with_wrong_labels(truth: np.ndarray, share: float, seed: int) -> np.ndarray:
    rng, n_classes = np.random.default_rng(seed), truth.max() + 1
    moved = rng.choice(len(truth), round(share * len(truth)), replace=False)
    given = truth.copy()
    given[moved] = (truth[moved] + rng.integers(1, n_classes, len(moved))) % n_classes
    return given


def by_relabel(X: np.ndarray, given: np.ndarray, seed: int) -> Corrected:
    result = ada.relabel(X, given, random_state=seed, progress=False)
    return result["suggested"].to_numpy(), result["label_quality"].fillna(0).to_numpy()


def by_cleanlab(X: np.ndarray, given: np.ndarray, seed: int) -> Corrected:
    """Each label that cleanlab finds wrong gives way to the SVM's five-fold held-out prediction."""
    from cleanlab.filter import find_label_issues
    from cleanlab.rank import get_label_quality_scores

    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    svm = SVC(probability=True, random_state=seed)
    probabilities = cross_val_predict(svm, X, given, cv=folds, method="predict_proba")
    # At these sizes, cleanlab's default of starting processes only slows it down.
    corrected = np.where(find_label_issues(given, probabilities, n_jobs=1), probabilities.argmax(1), given)
    return corrected, get_label_quality_scores(given, probabilities)


def by_neighbours(X: np.ndarray, given: np.ndarray, _: int) -> Corrected:
    nearest = KNeighborsClassifier(10).fit(X, given).kneighbors(return_distance=False)
    votes = np.eye(given.max() + 1)[given[nearest]].mean(axis=1)
    return votes.argmax(axis=1), votes[np.arange(len(given)), given]


def as_given(_: np.ndarray, given: np.ndarray, __: int) -> Corrected:
    return given, np.zeros(len(given))


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.to_string(float_format='{:.3f}'.format, na_rep='')}")


def kinds(bio: Path | None, seeds: range) -> None:
    methods = {"as given": as_given, "relabel": by_relabel, "cleanlab": by_cleanlab, "vote": by_neighbours}
    records = []
    for name, values, classes in labelled_sets(bio):
        components = PCA(30, svd_solver="full").fit_transform(values)
        for kind in KINDS:
            for seed in seeds:
                X, truth, given = corrupt(kind, components, classes, np.random.default_rng(seed))
                for method, correct in methods.items():
                    corrected, quality = correct(X, given, seed)
                    auroc = roc_auc_score(given != truth, -quality) if kind != "clean" else np.nan
                    records.append((name, kind, method, np.mean((corrected == truth)[truth >= 0]), auroc))
    runs = pd.DataFrame(records, columns=["data", "noise", "method", "accuracy", "auroc"])
    show("Accuracy after correction", runs.pivot_table("accuracy", "noise", "method", sort=False))
    runs = runs[runs["method"] != "as given"]
    show("AUROC of finding the wrong labels", runs.pivot_table("auroc", "noise", "method", sort=False))
    ours = runs[runs["method"] == "relabel"]
    show("Accuracy of relabel", ours.pivot_table("accuracy", "noise", "data", sort=False))


def uniform(bio: Path | None, seeds: range) -> None:
    sets = [*labelled_sets(bio)]
    for name, load in (("wine", datasets.load_wine), ("wdbc", datasets.load_breast_cancer)):
        X, y = load(return_X_y=True)
        sets.append((name, scale(X), y))
    records = []
    for name, X, truth in sets:
        components = PCA(min(20, X.shape[1]), svd_solver="full").fit_transform(X)
        for method, correct in (("relabel", by_relabel), ("cleanlab", by_cleanlab)):
            correct(components, truth, 0)  # imports are not timed
            for share in (0.03, 0.2, 0.4):
                for seed in seeds:
                    given = with_wrong_labels(truth, share, seed)
                    start = time.perf_counter()
                    right = np.mean(correct(components, given, seed)[0] == truth)
                    records.append((name, share, method, right, time.perf_counter() - start))
    runs = pd.DataFrame(records, columns=["data", "wrong", "method", "accuracy", "seconds"])
    show("Accuracy after correction", runs.pivot_table("accuracy", "data", ["wrong", "method"], sort=False))
    show("Median seconds", runs.pivot_table("seconds", "data", "method", "median", sort=False))


def agreement(_: Path | None, seeds: range) -> None:
    import scanpy

    blood = scanpy.datasets.pbmc68k_reduced()
    for options in ({}, {"use_rep": "X_pca"}, {"use_raw": True}, {"noise_rate": 0.05}):
        flagged = np.array(
            [ada.relabel(blood, "bulk_labels", random_state=seed, **options)["flagged"] for seed in seeds]
        )
        print(
            f"{options}: all seeds flag {flagged.all(0).sum()} of the {flagged.any(0).sum()} that any flags"
        )


def main() -> None:
    cases = {"kinds": kinds, "uniform": uniform, "seeds": agreement}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("case", choices=cases)
    parser.add_argument("--bio", type=Path, metavar="FOLDER")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=10)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    warnings.filterwarnings("ignore", ".*`probability`", FutureWarning)
    cases[options.case](options.bio, range(options.first_seed, options.first_seed + options.seeds))


if __name__ == "__main__":
    main()
