"""When does Dask pay? Time a large screen and the use of a model on threads and on worker processes.

    python benchmarks/cluster.py [--workers N] [--sets N] [--rows N]

The workers run on this machine, and read their own blocks of the backed file. Starting them is not timed.
"""

import argparse
import tempfile
import warnings
from functools import partial
from pathlib import Path

import anndata
import joblib
import numpy as np
from distributed import Client
from scale import shifted
from tables import report
from timing import median_seconds

import adasampling as ada
from adasampling._genes import screen_genes


def phenome(n_sets):
    sets = [item for item in ada.datasets.phenotypes().items() if 10 <= len(item[1]) <= 500]
    chosen = dict(sets[:: max(1, len(sets) // n_sets)][:n_sets])
    return lambda **options: screen_genes(chosen, **options).scores


def applying(n_rows, folder):
    X, labelled = shifted(n_rows, 1000)
    anndata.AnnData(X).write_h5ad(folder / "query.h5ad")
    model = ada.prioritize(X[:20_000], labelled[:20_000], cv=None).model
    return partial(model.predict, anndata.read_h5ad(folder / "query.h5ad", backed="r"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=joblib.cpu_count())
    parser.add_argument("--sets", type=int, default=800)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options, rows = parser.parse_args(), {}
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    cluster = {"n_workers": options.workers, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with tempfile.TemporaryDirectory() as folder, Client(host="127.0.0.1", **cluster) as client:
        client.run(exec, "import adasampling._ranking, anndata")
        calls = {
            f"screen, {options.sets:,} sets": phenome(options.sets),
            f"predict, {options.rows:,} backed rows": applying(options.rows, Path(folder)),
        }
        for name, call in calls.items():
            on_threads, expected = median_seconds(partial(call, n_jobs=options.workers), 1)
            with joblib.parallel_config(backend="dask"):
                on_workers, found = median_seconds(call, 1)
            same = "equal" if np.array_equal(found, expected) else "DIFFERENT"
            rows[name] = {
                "threads, s": f"{on_threads:.1f}",
                "workers, s": f"{on_workers:.1f}",
                "results": same,
            }
    report(f"{options.workers} threads against {options.workers} Dask worker processes", "call", rows)


if __name__ == "__main__":
    main()
