"""Wall time of a default ``prioritize`` beside an earlier release, pulearn and this machine's own rates.

    python benchmarks/speed_ranking.py [--previous FOLDER] [SECTION ...]

FOLDER is a checkout of the release to compare with, such as ``git worktree add FOLDER 3493f20``.
"""

import argparse
import os
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tables import report
from threadpoolctl import threadpool_limits
from timing import machine_rates, median_seconds

import adasampling as ada

# Each is timed in a process of its own, which finds the release through its path.
FIRST_CALL = """
import time
import numpy as np
X, known = np.random.default_rng(0).normal(size=(600, 9)), np.arange(600) < 200
marks = [time.perf_counter()]
{before}
for _ in range(2):
    marks.append(time.perf_counter())
    {call}
print(2 * marks[2] - marks[0] - time.perf_counter())
"""
RANKING = """
from speed_ranking import TABLES, seconds_to_rank
print(seconds_to_rank(*TABLES[{name!r}]()))
"""


def gene_table():
    return ada.datasets.genes(), ada.datasets.disease_sets()["epileptic_encephalopathy"]


def small_table():
    """A tenth of the rows are raised in five columns, and a quarter of those are known."""
    values = np.random.default_rng(0).normal(size=(2000, 20))
    values[:200, :5] += 1
    return pd.DataFrame(values), np.arange(2000) < 50


TABLES = {"19,324 genes × 65": gene_table, "2,000 × 20": small_table}


def seconds_to_rank(table, known, **options):
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    ada.prioritize(table.iloc[:100], np.arange(100) < 10, n_estimators=1, cv=None)  # loads the modules
    return median_seconds(partial(ada.prioritize, table, known, progress=False, **options), 3)[0]


def printed_by(code, release):
    path = os.pathsep.join(map(str, [release, release / "plugins", Path(__file__).parent]))
    command = [sys.executable, "-P", "-W", "ignore", "-c", code]
    return float(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))


def beside_previous(releases):
    rows = {}
    for name in TABLES:
        seconds = {label: printed_by(RANKING.format(name=name), at) for label, at in releases.items()}
        rows[name] = {label: f"{value:.2f} s" for label, value in seconds.items()}
        if "previous" in seconds:
            rows[name]["ratio"] = f"{seconds['previous'] / seconds['this']:.1f}×"
    report("A default prioritize, validation included", "table", rows)


def beside_pulearn(_):
    """pulearn gets every core, and no out-of-bag pass."""
    from pulearn import BaggingPuClassifier
    from sklearn.preprocessing import scale
    from sklearn.svm import SVC

    genes, known = gene_table()
    X, y = scale(genes.fillna(genes.median())), genes.index.isin(known).astype(int)
    model = BaggingPuClassifier(SVC(), 20, max_samples=int(y.sum()), oob_score=False, n_jobs=-1)
    theirs, _ = median_seconds(lambda: model.fit(X, y).decision_function(X), 3)
    rows = {"pulearn, 20 members, no validation": {"seconds": f"{theirs:.2f}"}}
    for name, cv in (("prioritize", 5), ("prioritize(cv=None)", None)):
        ours = seconds_to_rank(genes, known, cv=cv)
        rows[name] = {"seconds": f"{ours:.2f}", "ratio": f"{theirs / ours:.1f}×"}
    report("Scoring 19,324 genes", "call", rows)


def beside_the_machine(_):
    """Count only the blend's kernel: a product and an exponential a value, and the normal equations."""
    from adasampling_robust.blend import Blend

    work = {"operations": 0, "exponentials": 0}

    class Counting(Blend):
        def fit_ensemble(self, X, y, samples, feature_weights=None, rng=None):
            super().fit_ensemble(X, y, samples, feature_weights, rng)
            work["operations"] += len(X) * len(self.kernel_) ** 2
            return self

        def _kernel(self, view):
            values = super()._kernel(view)
            work["operations"] += 2 * values.size * view.shape[1]
            work["exponentials"] += values.size
            return values

    genes, known = gene_table()
    ada.prioritize(genes, known, classifier=Counting, n_jobs=1, progress=False)
    with threadpool_limits(1):
        flops, powers = machine_rates(np.float32)
        seconds = seconds_to_rank(genes, known, n_jobs=1)
    least = work["operations"] / flops + work["exponentials"] / powers
    print(
        f"\nIn single precision, one core multiplies at {flops / 1e9:.0f} GFLOP/s and takes "
        f"{powers / 1e6:.0f} million exponentials a second. That allows {least:.2f} s for the kernels of a "
        f"default ranking of the genes, and the whole call takes {seconds:.2f} s on one core: "
        f"{least / seconds:.0%} of the machine's rate."
    )


def start_up(releases):
    svm = FIRST_CALL.format(before="import adasampling as ada", call="ada.adaSample(known, ~known, X, X)")
    needed = FIRST_CALL.format(before="import pandas, sklearn.svm", call="pass")
    cases = {"adaSample with svm": svm, "importing pandas and sklearn.svm alone": needed}
    rows = {
        name: {
            label: f"{np.median([printed_by(code, at) for _ in range(3)]):.2f} s"
            for label, at in releases.items()
        }
        for name, code in cases.items()
    }
    report("What the first call in a process takes beyond the second", "call", rows)


def main():
    sections = {
        part.__name__: part for part in (beside_previous, beside_pulearn, beside_the_machine, start_up)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--previous", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    releases = {"this": Path(__file__).resolve().parents[1]}
    if options.previous:
        if not (options.previous / "adasampling").is_dir():
            parser.error(f"{options.previous} is not a checkout of adasampling.")
        releases["previous"] = options.previous.resolve()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    for name in options.sections or sections:
        sections[name](releases)


if __name__ == "__main__":
    main()
