"""Time and peak memory on large data. Each case runs in a process of its own, whose whole peak counts.

    python benchmarks/scale.py [--previous CHECKOUT] [WORD ...]

Only cases whose name holds one of the words are run. CHECKOUT is release 0.1.0, which then ranks the million
backed rows too. Linux only, since the peak comes from /proc.
"""

import argparse
import multiprocessing
import re
import sys
import tempfile
import tracemalloc
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import anndata
import numpy as np
from scipy import sparse
from sklearn.metrics import roc_auc_score
from tables import report
from timing import median_seconds

import adasampling as ada


def shifted(n_rows, n_positives):
    """The first rows are labelled positives, and as many again are hidden."""
    X = np.random.default_rng(0).normal(size=(n_rows, 50))
    X[: 2 * n_positives] += 0.4
    return X, np.arange(n_rows) < n_positives


def hidden_auroc(scores, labelled):
    hidden = np.arange(len(labelled)) < 2 * labelled.sum()
    return f"AUROC {roc_auc_score(hidden[~labelled], np.asarray(scores)[~labelled]):.3f}"


def sparse_cells(n_rows: int, n_columns: int, n_classes: int) -> tuple[sparse.csr_array, np.ndarray]:
    """Each row has one value in every stretch of 50 columns. Its class favours one column in each."""
    rng, per_row = np.random.default_rng(0), n_columns // 50
    truth = rng.integers(n_classes, size=n_rows)
    favoured = rng.integers(50, size=(n_classes, per_row), dtype=np.int32)
    columns = rng.integers(50, size=(n_rows, per_row), dtype=np.int32)
    np.copyto(columns, favoured[truth], where=rng.random(columns.shape, dtype=np.float32) < 0.05)
    columns += 50 * np.arange(per_row, dtype=np.int32)
    starts = per_row * np.arange(n_rows + 1, dtype=np.int32)
    values = rng.standard_exponential(columns.size)
    return sparse.csr_array((values, columns.ravel(), starts), shape=(n_rows, n_columns)), truth


def write_cells(n_rows, path):
    X, labelled = shifted(n_rows, 1000)
    anndata.AnnData(X, obs={"known": labelled}).write_h5ad(path)


def backed(n_rows):
    with tempfile.TemporaryDirectory() as folder:
        in_own_process(partial(write_cells, n_rows, Path(folder) / "cells.h5ad"))
        adata = anndata.read_h5ad(Path(folder) / "cells.h5ad", backed="r")
        seconds, _ = median_seconds(partial(ada.tl.prioritize, adata, "known"), 1)
    # Few rows are judged, lest the judging set the peak.
    obs = adata.obs[:100_000]
    return seconds, hidden_auroc(obs["adasampling_score"], obs["known"].to_numpy())


def sparse_ranking():
    X, truth = sparse_cells(100_000, 20_000, 12)
    seconds, ranking = median_seconds(partial(ada.prioritize, X, np.flatnonzero(truth == 0)[:1000]), 1)
    candidates = ranking.table[~ranking.table["known"]]
    return seconds, f"AUROC {roc_auc_score(truth[candidates.index] == 0, candidates['score']):.3f}"


def sparse_relabelling():
    X, truth = sparse_cells(100_000, 20_000, 12)
    rng = np.random.default_rng(1)
    given = np.where(rng.random(len(truth)) < 0.2, (truth + rng.integers(1, 12, len(truth))) % 12, truth)
    seconds, result = median_seconds(partial(ada.relabel, X, given), 1)
    return seconds, f"accuracy {np.mean(result['suggested'] == truth):.3f} from 0.8"


def held_by_a_set():
    X = np.random.default_rng(0).normal(size=(20_000, 50))
    held = []
    for n_sets in (1, 2, 7):
        tracemalloc.start()
        sets = {at: range(50 * at, 50 * at + 50) for at in range(n_sets)}
        seconds, rankings = median_seconds(partial(ada.prioritize_sets, X, sets, cv=None), 1)
        held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        del rankings
    return seconds, f"{(held[2] - held[1]) / 5e6:.2f} MB a further set"


def by_estimator(X, labelled):
    return ada.AdaSamplingClassifier(random_state=0).fit(X, labelled).predict_proba(X)[:, 1]


def by_ranking(X, labelled):
    return ada.prioritize(X, labelled).table["score"].sort_index()


def by_single_iter(X, labelled):
    negative = np.arange(len(X)) >= 2 * labelled.sum()
    return ada.singleIter(labelled, negative, X)["P"]


def many_positives(score, n_positives):
    X, labelled = shifted(200_000, n_positives)
    seconds, scores = median_seconds(partial(score, X, labelled), 1)
    return seconds, hidden_auroc(scores, labelled)


CASES = {
    "backed 100,000 × 50, prioritize": partial(backed, 100_000),
    "backed 1,000,000 × 50, prioritize": partial(backed, 1_000_000),
    "backed 10,000,000 × 50, prioritize": partial(backed, 10_000_000),
    "7 sets on 20,000 × 50, prioritize_sets": held_by_a_set,
    "sparse 100,000 × 20,000, prioritize": sparse_ranking,
    "sparse 100,000 × 20,000, relabel": sparse_relabelling,
    **{
        f"{count:,} positives in 200,000 × 50, {name}": partial(many_positives, score, count)
        for name, score, counts in [
            ("AdaSamplingClassifier", by_estimator, (5000, 50_000)),
            ("prioritize", by_ranking, (5000, 50_000)),
            ("singleIter with svm", by_single_iter, (50_000,)),
        ]
        for count in counts
    },
}


def in_own_process(call):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(call).result()


def measured(name):
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    seconds, outcome = CASES[name]()
    kilobytes = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return {"seconds": f"{seconds:.0f}", "peak, GB": f"{kilobytes * 1024 / 1e9:.2f}", "result": outcome}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--previous", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    chosen = [name for name in CASES if any(word in name for word in options.words)]
    rows = {name: in_own_process(partial(measured, name)) for name in chosen}
    if options.previous:
        # A spawned process inherits this path, and imports the package afresh.
        sys.path[:0] = [str(options.previous), str(options.previous / "plugins")]
        name = "backed 1,000,000 × 50, prioritize"
        rows[f"{name}, release 0.1.0"] = in_own_process(partial(measured, name))
    report("Large data", "case", rows)


if __name__ == "__main__":
    main()
