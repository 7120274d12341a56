"""How much faster is SPUPIL's primal solver than the dense dual, and how does a fit grow with the rows?

    python benchmarks/spupil_speed.py

Times are CPU seconds of a whole fit on one thread. Memory is the peak of a fresh process, imports
included. Prints Markdown tables, and exits with status 1 if a target is missed.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score
from spupil_data import split
from threadpoolctl import threadpool_limits

from adasampling_spupil import SPUPIL

LEAST_SPEED_UP = 50
MOST_MEGABYTES = 1000


class Fit(NamedTuple):
    seconds: float
    megabytes: float
    n_pairs: int
    status: str
    scores: np.ndarray
    auroc: float


def measure(n_rows: int, repeats: int, **parameters: object) -> Fit:
    data = split("syn-slack", seed=0, n_train=n_rows)
    model = SPUPIL(random_state=0, **parameters)
    seconds = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.process_time()
            model.fit(data.X, data.labeled, data.X_privileged)
            seconds.append(time.process_time() - start)
        scores = model.decision_function(data.X_test)
    peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    auroc = 100 * roc_auc_score(data.truth_test, scores)
    return Fit(median(seconds), peak_bytes / 1e6, model.n_pairs_, model.solver_status_, scores, auroc)


def main() -> int:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh_process:

        def fit(n_rows: int, repeats: int = 1, **parameters: object) -> Fit:
            return fresh_process.submit(measure, n_rows, repeats, **parameters).result()

        print("| Rows | Pairs | Dense dual | Primal | Speed-up | Largest score difference |")
        print("| --- " * 6 + "|")
        for n_rows in (40, 60, 80):
            dual, primal = fit(n_rows, solver="dual"), fit(n_rows, repeats=5)
            speed_up = dual.seconds / primal.seconds
            print(
                f"| {n_rows} | {primal.n_pairs:,} | {dual.seconds:.2f} s, {dual.megabytes:.0f} MB "
                f"| {primal.seconds:.3f} s, {primal.megabytes:.0f} MB | {speed_up:.0f}× "
                f"| {np.abs(dual.scores - primal.scores).max():.0e} |"
            )

        print("\n| Rows | Pairs | Time | Memory | Status | Test AUROC |")
        print("| --- " * 6 + "|")
        for n_rows in (500, 2000, 12000):
            large = fit(n_rows)
            print(
                f"| {n_rows:,} | {large.n_pairs:,} | {large.seconds:.1f} s | {large.megabytes:.0f} MB "
                f"| {large.status} | {large.auroc:.1f} |"
            )

    targets = {
        f"At least {LEAST_SPEED_UP}× faster at {primal.n_pairs:,} pairs": speed_up >= LEAST_SPEED_UP,
        f"{n_rows:,} rows in under {MOST_MEGABYTES:,} MB": large.megabytes < MOST_MEGABYTES,
    }
    print("", *(f"{target}: {'met' if met else 'MISSED'}" for target, met in targets.items()), sep="\n")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
