"""Given the true prior, are the estimators' probabilities as good as those of pulearn's nnPU?

    python benchmarks/calibration.py [--draws 4] [--seed S]

Prints Brier scores on new rows as Markdown tables. Exits with status 1 if, averaged over the priors, nnPU
is ahead on any data set.
"""

import argparse
import sys
import warnings

import numpy as np
import pandas as pd
from estimators import BUNDLED, Problem, Rng, bundled, gaussians, label
from pulearn import NNPUClassifier
from sklearn.datasets import load_digits
from sklearn.preprocessing import StandardScaler
from tables import show

import adasampling as ada

PRIORS = (0.1, 0.25, 0.5)
GAUSSIAN_COLUMNS = {"Gaussians, 5 columns": 5, "Gaussians, 30 columns": 30}
DATA_SETS = (*BUNDLED, "Even digits", *GAUSSIAN_COLUMNS)
MOST_ROWS = 1600
OURS, PEER = "True prior", "nnPU"


def population(name: str, rng: Rng) -> Problem:
    if name in BUNDLED:
        return bundled(name)
    if name in GAUSSIAN_COLUMNS:
        return gaussians(rng, 2 * MOST_ROWS, 0.5, apart=2.24, n_columns=GAUSSIAN_COLUMNS[name])
    X, digit = load_digits(return_X_y=True)
    return X, digit % 2 == 0


def split(name: str, prior: float, rng: Rng) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Thin a class until ``prior`` of the rows are positive. Train on 60%, and label half the positives."""
    X, truth = population(name, rng)
    n_rows = min(MOST_ROWS, truth.sum() / prior, (~truth).sum() / (1 - prior))
    train, test = [], []
    for rows, share in ((np.flatnonzero(truth), prior), (np.flatnonzero(~truth), 1 - prior)):
        kept = rng.permutation(rows)[: int(share * n_rows)]
        train += kept[: round(0.6 * len(kept))].tolist()
        test += kept[round(0.6 * len(kept)) :].tolist()
    # nnPU does not scale columns itself.
    scaler = StandardScaler().fit(X[train])
    return scaler.transform(X[train]), label(rng, truth[train]), scaler.transform(X[test]), truth[test]


def one_draw(name: str, prior: float, rng: Rng) -> dict[str, float]:
    X, y, new, truth = split(name, prior, rng)
    seed = int(rng.integers(2**31))

    def brier(model: ada.AdaSamplingClassifier | NNPUClassifier) -> float:
        return 100 * np.mean((model.fit(X, y.astype(int)).predict_proba(new)[:, 1] - truth) ** 2)

    automatic = ada.AdaSamplingClassifier(prior="auto", random_state=seed)
    # nnPU's prior is documented as the share of positives among the unlabeled rows.
    hidden = (prior - y.mean()) / (1 - y.mean())
    return {
        OURS: brier(ada.AdaSamplingClassifier(prior=prior, random_state=seed)),
        PEER: brier(NNPUClassifier(hidden, random_state=seed)),
        "nnPU, share of all rows": brier(NNPUClassifier(prior, random_state=seed)),
        "ridge-logit": brier(ada.AdaSamplingClassifier("ridge-logit", prior=prior, random_state=seed)),
        "auto": brier(automatic),
        "No prior": brier(ada.AdaSamplingClassifier(random_state=seed)),
        "Constant": 100 * np.mean((prior - truth) ** 2),
        "Error of auto": 100 * abs(automatic.prior_ - prior),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=4)
    parser.add_argument("--seed", type=int, default=2017)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    rng = np.random.default_rng(options.seed)
    cases = pd.MultiIndex.from_product(
        [DATA_SETS, PRIORS, range(options.draws)], names=["Data", "Prior", "Draw"]
    )
    runs = pd.DataFrame([one_draw(name, prior, rng) for name, prior, _ in cases], cases)
    by_case, by_data = (runs.groupby(keys, sort=False).mean() for keys in (["Data", "Prior"], "Data"))
    show(f"100 × Brier score, {options.draws} draws each", by_case.round(1))
    show(
        "Averaged over the priors",
        pd.concat([by_data, by_data.mean().to_frame("Mean").T]).rename_axis("Data").round(1),
    )
    behind = by_data.index[by_data[OURS] > by_data[PEER]]
    print(f"\nAhead of nnPU in {(by_case[OURS] <= by_case[PEER]).sum()} of {len(by_case)} cases.")
    print(f"Missed: {', '.join(behind)}." if len(behind) else "No target was missed.")
    return bool(len(behind))


if __name__ == "__main__":
    sys.exit(main())
