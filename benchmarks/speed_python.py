"""Wall time beside pulearn's bagging, and the SVM's prediction beside this machine's own rates."""

import warnings
from functools import partial

import numpy as np
from pulearn import BaggingPuClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from speed_r import genome_sized
from tables import report
from threadpoolctl import threadpool_limits
from timing import machine_rates, median_seconds

import adasampling as ada
from adasampling_classic.svm import SVM


def beside_pulearn():
    """Every gene is scored from the known ones. pulearn gets both cores, and no out-of-bag pass."""
    genes, known = ada.datasets.genes(), ada.datasets.disease_sets()["epileptic_encephalopathy"]
    X, y = scale(genes.fillna(genes.median())), genes.index.isin(known).astype(int)

    def bagging(size):
        model = BaggingPuClassifier(SVC(), size, max_samples=int(y.sum()), oob_score=False, n_jobs=-1)
        return model.fit(X, y).decision_function(X)

    def estimator(size):
        return ada.AdaSamplingClassifier(n_estimators=size, random_state=0).fit(X, y).predict_proba(X)

    rows = {}
    for size in (20, 120):
        theirs, ours = (median_seconds(partial(call, size), 3)[0] for call in (bagging, estimator))
        rows[size] = {
            "pulearn": f"{theirs:.1f} s",
            "AdaSamplingClassifier": f"{ours:.1f} s ({theirs / ours:.1f}×)",
        }
    report("Scoring 19,324 genes", "members", rows)


def beside_the_machine():
    """The least that prediction can cost is one matrix product and one exponential for each kernel value."""
    X, positive = genome_sized()
    model = SVM().fit(X[500:2500], positive[500:2500].astype(int))
    n_values = len(X) * len(model.support_vectors_)
    with threadpool_limits(1):
        flops, powers = machine_rates(np.float64)
        seconds, _ = median_seconds(partial(model.decision_function, X), 7)
    least = n_values * (2 * X.shape[1] / flops + 1 / powers)
    print(
        f"\nOne core multiplies at {flops / 1e9:.0f} GFLOP/s and takes {powers / 1e6:.0f} million "
        f"exponentials a second. That allows {least:.2f} s for {n_values / 1e6:.0f} million kernel values, "
        f"and svm takes {seconds:.2f} s: {least / seconds:.0%} of the machine's rate."
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    beside_pulearn()
    beside_the_machine()
