"""Carrying labels from a reference to a query: accuracy, new classes, speed and memory.

    python benchmarks/transfer.py accuracy [--bio FOLDER] [--seeds 3] [--first-seed 10]
    python benchmarks/transfer.py scale [--cells 1000000] [--part 50000]

``accuracy`` splits each data set in half and disturbs the query. ``scale`` writes a sparse .h5ad of simulated
cells × 2,000 genes to a temporary folder (2.4 GB for a million), and labels it from disk in a new process.
FOLDER holds cells/fetal_liver.tsv.gz, which is not distributed with this package. CellTypist is left out if
it is not installed. Its release 1.7.1 trains only with scikit-learn below 1.8.
"""

import argparse
import logging
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
from label_noise import labelled_sets
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

import adasampling as ada

HAS_CELLTYPIST = find_spec("celltypist") is not None
N_GENES, N_TYPES, CHUNK = 2000, 15, 10_000
# The high-water mark of getrusage is inherited from the parent, and this one is not.
APPLY_FROM_DISK = """
import re, sys, time, anndata, adasampling as ada
model, query = ada.load_model(sys.argv[1]), anndata.read_h5ad(sys.argv[2], backed="r")
start = time.perf_counter()
result = model.predict(query)
seconds = time.perf_counter() - start
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1e6
right = (result["suggested"].to_numpy() == query.obs["type"].to_numpy()).mean()
print(f"{len(result):,} backed cells: {seconds:.1f} s, peak {peak:.2f} GB (target 2), accuracy {right:.3f}")
"""

Labeller = Callable[[pd.DataFrame], tuple[np.ndarray, np.ndarray]]
"""From a query to labels and a score that is high for a new class."""


def by_adasampling(reference: pd.DataFrame, labels: np.ndarray) -> Labeller:
    model = ada.fit_labels(reference, labels)

    def label(query: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        result = model.predict(query)
        return result["suggested"].to_numpy(), result["novelty"].to_numpy()

    return label


def by_logistic_regression(reference: pd.DataFrame, labels: np.ndarray) -> Labeller:
    scaler = StandardScaler().fit(reference)
    model = LogisticRegression(max_iter=1000).fit(scaler.transform(reference), labels)

    def label(query: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        scaled = np.nan_to_num(scaler.transform(query.reindex(columns=reference.columns)))
        return model.predict(scaled), -model.predict_proba(scaled).max(axis=1)

    return label


def trained_celltypist(X: Any, genes: pd.Index, labels: np.ndarray) -> Any:
    import celltypist

    logging.disable(logging.WARNING)
    return celltypist.train(X, labels.astype(str), np.asarray(genes), check_expression=False)


def by_celltypist(reference: pd.DataFrame, labels: np.ndarray) -> Labeller:
    """Its model gets the values that the others get, since ``annotate`` accepts only one normalisation."""
    model = trained_celltypist(reference.to_numpy(), reference.columns, labels)
    genes = pd.Index(model.features)

    def label(query: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        scaled = (query.reindex(columns=genes).to_numpy() - model.scaler.mean_) / model.scaler.scale_
        _, probabilities, found = model.predict_labels_and_prob(np.nan_to_num(scaled).clip(max=10))
        return found.astype(labels.dtype), -probabilities.max(axis=1)

    return label


def disturbed(
    query: pd.DataFrame, truth: np.ndarray, spread: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[str, pd.DataFrame, np.ndarray]]:
    """Each shift is of one standard deviation a gene, and comes with a fifth of the genes missing."""
    kept = query.columns[rng.permutation(query.shape[1])[: query.shape[1] * 4 // 5]]
    shifted = (query + spread * rng.choice([-1, 1], len(spread)))[kept]
    yield "as it is", query, truth
    yield "shift up or down", shifted, truth
    yield "shift up", (query + spread)[kept], truth
    common = np.argsort(-np.bincount(truth))[:6]
    for label in common:
        for name, types in (
            ("one type", [label]),
            ("two types", [label, rng.choice(common[common != label])]),
        ):
            rows = np.isin(truth, types)
            yield name, query[rows], truth[rows]
            yield f"{name}, shift", shifted[rows], truth[rows]


def accuracy(bio: Path | None, seeds: range) -> None:
    methods = {"adasampling": by_adasampling, "logistic": by_logistic_regression}
    records = []
    for name, X, truth in labelled_sets(bio):
        table = pd.DataFrame(X).rename(columns=str)
        peers = {"CellTypist": by_celltypist} if HAS_CELLTYPIST and name != "digits" else {}
        for seed in seeds:
            known = np.random.default_rng(seed).random(len(truth)) < 0.5
            for method, fit in (methods | peers).items():
                label, rng = fit(table[known], truth[known]), np.random.default_rng(seed)
                for case, query, right in disturbed(table[~known], truth[~known], X.std(axis=0), rng):
                    records.append((name, case, method, np.mean(label(query)[0] == right)))
                for absent in np.argsort(-np.bincount(truth))[:6]:
                    rows = known & (truth != absent)
                    novelty = fit(table[rows], truth[rows])(table[~known])[1]
                    auroc = roc_auc_score(truth[~known] == absent, novelty)
                    records.append((name, "absent type, AUROC", method, auroc))
    runs = pd.DataFrame(records, columns=["data", "case", "method", "value"])
    print(f"Mean accuracy on the query, seeds {seeds[0]} to {seeds[-1]}")
    means = runs.pivot_table("value", ["data", "case"], "method", sort=False)
    print(means.to_string(float_format="{:.3f}".format, na_rep=""))


def simulated_cells(n_cells: int, seed: int) -> anndata.AnnData:
    """Counts of which about 15% are above 0, scaled to 10,000 a cell and logged, as CellTypist asks."""
    fixed, rng = np.random.default_rng(0), np.random.default_rng(seed)
    rates = np.exp(fixed.normal(-2.3, 1, N_GENES) + 1.5 * (fixed.random((N_TYPES, N_GENES)) < 0.03))
    types = rng.integers(N_TYPES, size=n_cells)
    counts = sparse.csr_matrix(rng.poisson(rates[types]).astype(np.float32))
    X = counts.multiply(1e4 / counts.sum(axis=1)).tocsr().log1p().astype(np.float32)
    cells = anndata.AnnData(X)
    cells.obs["type"] = types
    return cells


def write_query(path: Path, n_cells: int) -> None:
    """One simulated chunk is written again and again, which costs a reader what different ones would."""
    chunk = simulated_cells(min(CHUNK, n_cells), 2)
    repeats = n_cells // chunk.n_obs
    obs = pd.DataFrame({"type": np.tile(chunk.obs["type"], repeats)}).rename(index=str)
    anndata.AnnData(obs=obs, var=chunk.var).write_h5ad(path)
    with h5py.File(path, "r+") as file:
        anndata.io.write_elem(file, "X", chunk.X, dataset_kwargs={"indptr_dtype": np.int64})
        for _ in range(repeats - 1):
            anndata.io.sparse_dataset(file["X"]).append(chunk.X)


def scale(n_cells: int, n_part: int) -> None:
    reference = simulated_cells(5000, 1)
    model = ada.fit_labels(reference, "type")
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "model.h5"), Path(folder, "query.h5ad")
        model.save(paths[0])
        write_query(paths[1], n_cells)
        subprocess.run([sys.executable, "-c", APPLY_FROM_DISK, *paths], check=True)
        part = anndata.read_h5ad(paths[1], backed="r")[:n_part].to_memory()
    methods = {"adasampling": lambda: model.predict(part)["suggested"]}
    if HAS_CELLTYPIST:
        import celltypist

        peer = trained_celltypist(reference.X, reference.var_names, reference.obs["type"].to_numpy())
        methods["CellTypist"] = lambda: celltypist.annotate(part, peer).predicted_labels["predicted_labels"]
    for name, label in methods.items():
        times = []
        for _ in range(2):
            wall, cpu = time.perf_counter(), time.process_time()
            found = label()
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        right = np.mean(found.astype(int).to_numpy() == part.obs["type"].to_numpy())
        wall, cpu = min(times)
        print(
            f"{part.n_obs:,} cells in memory, {name}: {wall:.2f} s ({cpu:.2f} s of CPU), accuracy {right:.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("case", choices=["accuracy", "scale"])
    parser.add_argument("--bio", type=Path, metavar="FOLDER")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=10)
    parser.add_argument("--cells", type=int, default=1_000_000)
    parser.add_argument("--part", type=int, default=50_000)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    if not HAS_CELLTYPIST:
        print("CellTypist is left out: pip install celltypist.", file=sys.stderr)
    if options.case == "accuracy":
        accuracy(options.bio, range(options.first_seed, options.first_seed + options.seeds))
    else:
        scale(options.cells, options.part)


if __name__ == "__main__":
    main()
