"""Do repeated rows make noise look like signal?

    python benchmarks/copies.py [--runs N] [SECTION ...]

Every table is noise, whose labels are drawn at random and shared by a row's copies.
"""

import argparse
import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse
from tables import report

import adasampling as ada

N_ORIGINALS, N_KNOWN = 300, 20
TABLES: dict[str, Callable] = {
    "3 columns": lambda rng, n: rng.normal(size=(n, 3)),
    "20 columns": lambda rng, n: rng.normal(size=(n, 20)),
    "400 columns": lambda rng, n: rng.normal(size=(n, 400)),
    "sparse": lambda rng, n: sparse.csr_array(rng.normal(size=(n, 400)) * (rng.random((n, 400)) < 0.05)),
    "gaps": lambda rng, n: np.where(rng.random((n, 20)) < 0.3, np.nan, rng.normal(size=(n, 20))),
    "20 flags": lambda rng, n: rng.integers(0, 2, (n, 20)),
    "4 coarse columns": lambda rng, n: (3 * rng.normal(size=(n, 4))).round(),
}


def originals(rng: np.random.Generator, run: int) -> np.ndarray:
    """Return the original of each row. Runs take turns at 2, 3, and from 1 to 5 copies."""
    return np.repeat(range(N_ORIGINALS), (2, 3, rng.integers(1, 6, N_ORIGINALS))[run % 3])


def claims(kind: str, way: str, run: int) -> list[bool]:
    rng = np.random.default_rng(run)
    table, rows = TABLES[kind](rng, N_ORIGINALS), originals(rng, run)
    table, known = table[rows], np.flatnonzero(rows < N_KNOWN)
    if way == "screen":
        sets = {at: np.flatnonzero(rows // N_KNOWN == at) for at in range(10)}
        return list(ada.screen(table, sets, random_state=run).validation["auroc_low"] > 0.5)
    options = {"classifier": way, "n_estimators": 10, "n_rounds": 0} if way in ("knn", "rbf-svm") else {}
    if way == "Features":
        table, options = rng.normal(size=(len(rows), 3)), {"evidence": [ada.evidence.Features(table)]}
    return [ada.prioritize(table, known, random_state=run, **options).has_signal]


def rankings(n_runs: int) -> None:
    def cell(kind: str, way: str, first: int) -> str:
        found = [claim for run in range(first, first + n_runs) for claim in claims(kind, way, run)]
        return f"{sum(found)} of {len(found)}"

    ways = ("default", "knn", "rbf-svm", "Features", "screen")
    rows = {kind: {way: cell(kind, way, at * n_runs) for way in ways} for at, kind in enumerate(TABLES)}
    report("Rankings that claim signal", "table", rows)


def labels(n_runs: int) -> None:
    results = {}
    for at, (kind, make) in enumerate(TABLES.items()):
        found = []
        for run in range(at * n_runs, (at + 1) * n_runs):
            rng = np.random.default_rng(run)
            table, fresh, given = make(rng, N_ORIGINALS), make(rng, 300), rng.integers(0, 3, N_ORIGINALS)
            rows = originals(rng, run)
            models = ada.fit_labels(table[rows], given[rows]), ada.fit_labels(table, given)
            changed = [model.table["flagged"].sum() for model in models]
            found.append([*changed, *(model.predict(fresh)["confidence"].mean() for model in models)])
        changed, confidence = np.sum(found, axis=0)[:2], np.mean(found, axis=0)[2:]
        results[kind] = {
            "labels changed": "{:.0f} / {:.0f}".format(*changed),
            "confidence on fresh noise": "{:.3f} / {:.3f}".format(*confidence),
        }
    report("relabel, with copies / without", "table", results)


def main() -> None:
    sections = {part.__name__: part for part in (rankings, labels)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--runs", type=int, default=6, help="for each cell")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    for name in options.sections or sections:
        sections[name](options.runs)


if __name__ == "__main__":
    main()
