"""How much do privileged features raise SPUPIL's test AUROC, and through which of its two steps?

    python benchmarks/spupil_gain.py [--seeds 20] [--first-seed 0] [--loop | --partial]

Prints Markdown tables, and exits with status 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from spupil_data import DATA_SETS, Split, split
from threadpoolctl import threadpool_limits

from adasampling import AdaSamplingClassifier
from adasampling_spupil import SPUPIL

LEAST_GAIN = {"syn-slack": 2.0, "wdbc-SE": 1.5, "digits": 0.7, "syn-junk": -1.5}


def stand_alone(data: Split, seed: int) -> dict[str, float]:
    def spupil(privileged: object, **parameters: object) -> SPUPIL:
        return SPUPIL(random_state=seed, **parameters).fit(data.X, data.labeled, privileged)

    def svm(y: object, **parameters: object) -> SVC:
        return make_pipeline(StandardScaler(), SVC(gamma="auto", **parameters)).fit(data.X, y)

    default = SPUPIL()
    models = {
        "SPUPIL": spupil(data.X_privileged),
        "no privileged": spupil(None),
        # At theta = 1 the correcting function is zero. C makes up for it, to leave the price of slack alone.
        "step 1 only": spupil(data.X_privileged, theta=1.0, C=default.C * default.theta),
        "QP only": spupil(data.X_privileged, neighbor_space="regular"),
        "balanced SVM": svm(data.labeled, C=0.3, class_weight="balanced"),
        "plain SVM": svm(data.labeled),
        "true labels": svm(data.truth),
    }
    return {name: auroc(data, model.decision_function(data.X_test)) for name, model in models.items()}


def in_the_loop(data: Split, seed: int) -> dict[str, float]:
    def loop(classifier: str, privileged: object) -> float:
        model = AdaSamplingClassifier(classifier, n_estimators=1, random_state=seed)
        model.fit(data.X, data.labeled, X_privileged=privileged)
        return auroc(data, model.predict_proba(data.X_test)[:, 1])

    return {
        "spupil": loop("spupil", data.X_privileged),
        "no privileged": loop("spupil", None),
        "rbf-svm": loop("rbf-svm", None),
    }


def partly_measured(data: Split, seed: int) -> dict[str, float]:
    def spupil(measured: np.ndarray | None, trained: np.ndarray | slice = slice(None)) -> float:
        privileged = (
            None if measured is None else np.where(measured[:, None], data.X_privileged, np.nan)[trained]
        )
        model = SPUPIL(random_state=seed).fit(data.X[trained], data.labeled[trained], privileged)
        return auroc(data, model.decision_function(data.X_test))

    lot = np.random.default_rng(seed).random(len(data.X))
    return {
        "no privileged": spupil(None),
        "Half": spupil(lot < 0.5),
        "A fifth": spupil(lot < 0.2),
        "Only the labeled": spupil(data.labeled == 1),
        "Half, other rows dropped": spupil(lot < 0.5, lot < 0.5),
    }


def auroc(data: Split, scores: object) -> float:
    return 100 * roc_auc_score(data.truth_test, scores)


def run(experiment: Callable[[Split, int], dict[str, float]], seeds: range) -> pd.DataFrame:
    """Return AUROC in points: a row for each data set and seed, and a column for each method."""
    runs = {(name, seed): experiment(split(name, seed), seed) for name in DATA_SETS for seed in seeds}
    return pd.DataFrame(runs).T


def mean(values: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    return values.groupby(level=0, sort=False).mean()


def paired(scores: pd.DataFrame, method: str, baseline: str) -> pd.Series:
    gains = scores[method] - scores[baseline]
    return mean(gains).map("{:+.2f}".format) + gains.groupby(level=0, sort=False).sem().map(
        " ± {:.2f}".format
    )


def show(title: str, table: pd.DataFrame) -> None:
    lines = [["Data", *table.columns], ["---"] * (table.shape[1] + 1), *table.itertuples()]
    print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n")


def report_stand_alone(scores: pd.DataFrame) -> bool:
    show("Mean test AUROC", mean(scores.drop(columns=["step 1 only", "QP only"])).map("{:.1f}".format))
    gains = {
        "Both steps": paired(scores, "SPUPIL", "no privileged"),
        "Step 1 only": paired(scores, "step 1 only", "no privileged"),
        "QP only": paired(scores, "QP only", "no privileged"),
        "Over the balanced SVM": paired(scores, "SPUPIL", "balanced SVM"),
    }
    show("Gain from privileged features, ± the paired standard error", pd.DataFrame(gains))
    gain = mean(scores["SPUPIL"] - scores["no privileged"])
    met = {name: gain[name] >= least for name, least in LEAST_GAIN.items()}
    print()
    for name, least in LEAST_GAIN.items():
        print(f"{name}: {gain[name]:+.2f}, target at least {least:+.1f}: {'met' if met[name] else 'MISSED'}")
    return all(met.values())


def report_loop(scores: pd.DataFrame) -> None:
    table = mean(scores).map("{:.1f}".format)
    table["Gain from privileged"] = paired(scores, "spupil", "no privileged")
    show("Mean test AUROC of one AdaSampling loop", table)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--loop", action="store_true", help="measure classifier='spupil' instead")
    parser.add_argument("--partial", action="store_true", help="give privileged features to some rows only")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    with threadpool_limits(1):
        if arguments.partial:
            scores = run(partly_measured, seeds)
            gains = {name: paired(scores, name, "no privileged") for name in scores.columns[1:]}
            show("Gain by which rows have privileged features", pd.DataFrame(gains))
            return 0
        if arguments.loop:
            report_loop(run(in_the_loop, seeds))
            return 0
        return 0 if report_stand_alone(run(stand_alone, seeds)) else 1


if __name__ == "__main__":
    sys.exit(main())
