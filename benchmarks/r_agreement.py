"""Compare with an installed R on fresh random problems, beyond the recorded cases of the test suite."""

import argparse
import warnings

import numpy as np
import pandas as pd
from r_peer import Call, require_r, run_in_r, vector

import adasampling as ada

KINDS = {
    "continuous": lambda X: X,
    "whole numbers": lambda X: np.round(2 * X),
    "one decimal": lambda X: np.round(X, 1),
    "mixed scales": lambda X: X * np.logspace(-2, 3, X.shape[1]) + 1e4,
    "collinear": lambda X: np.column_stack([X, X[:, 0] - X[:, 1]]),
}


def problem(rng, kind):
    n_rows, n_columns = rng.integers(60, 700), rng.integers(3, 25)
    truth = rng.random(n_rows) < rng.uniform(0.2, 0.6)
    X = (
        rng.normal(size=(n_rows, n_columns))
        + np.outer(truth, rng.normal(size=n_columns)) * 2 / n_columns**0.5
    )
    return KINDS[kind](X), truth & (rng.random(n_rows) < 0.7), truth


def ada_sample_case(rng, kind, classifier):
    X, labelled, _ = problem(rng, kind)
    s, C, factor = int(rng.integers(1000)), int(rng.integers(1, 4)), rng.choice([0.7, 1, 2.5])
    weights = rng.uniform(0.5, 2, X.shape[1]) if classifier == "wKNN" else None
    in_r = "NULL" if weights is None else vector(weights)
    code = f'adaSample(Ps, Ns, X, X, "{classifier}", {s}, {C}, {factor}, {in_r})'
    ours = ada.adaSample(labelled, ~labelled, X, X, classifier, s, C, factor, weights)["P"]
    return Call(f'{code}[, "P"]', X, labelled), ours


def benchmark_case(rng, kind):
    X, labelled, truth = problem(rng, kind)
    seed = int(rng.integers(1000))
    code = f"t(adaSvmBenchmark(X, as.numeric(rownames(X) %in% Ps), {vector(truth)}, {seed}, C = 2))"
    return Call(code, X, labelled), ada.adaSvmBenchmark(X, labelled, truth, seed, C=2).to_numpy().ravel()


def sample_case(rng):
    seed, replace, weighted = int(rng.integers(1000)), bool(rng.integers(2)), bool(rng.integers(2))
    n = int(rng.choice([5, 150, 600] if weighted else [5, 600, 70_000, 20_000_000]))
    size = int(rng.choice([1, 2, min(n, 100)]))
    prob = rng.integers(1, 6, n) / 5 if weighted else None
    arguments = f"{n}, {size}, {str(replace).upper()}, {vector(prob) if weighted else 'NULL'}"
    stream = ada.RRandom(seed)
    ours = np.concatenate([stream.sample(n, size, replace, prob), stream.runif(1)])
    return Call(f"set.seed({seed}); c(sample({arguments}), runif(1))"), ours


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=10, help="for each kind of data and classifier")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(require_r())
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    rng = np.random.default_rng(options.seed)
    cases = []
    for _ in range(options.problems):
        for kind in KINDS:
            for name in ("svm", "knn", "logit", "lda", "wKNN"):
                cases.append((name, kind, *ada_sample_case(rng, kind, name)))
            cases.append(("adaSvmBenchmark", kind, *benchmark_case(rng, kind)))
        cases += [("sample", "whole numbers", *sample_case(rng)) for _ in range(10)]
    rows = [
        (name, kind, np.abs(theirs - ours).max() <= 1e-6)
        for (name, kind, _, ours), (_, theirs) in zip(
            cases, run_in_r([case[2] for case in cases]), strict=True
        )
        if len(theirs)
    ]
    agreed = (
        pd.DataFrame(rows, columns=["call", "data", "agrees"]).groupby(["call", "data"], sort=False).agrees
    )
    print(f"Problems that agree to 1e-6. R stopped with an error on {len(cases) - len(rows)} others.")
    print(agreed.agg(lambda flags: f"{flags.sum()}/{len(flags)}").unstack(fill_value="").to_string())


if __name__ == "__main__":
    main()
