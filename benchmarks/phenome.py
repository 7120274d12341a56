"""How well do we find tomorrow's disease genes, how honest is the validation, and how quick a screen?

    python benchmarks/phenome.py --bio FOLDER [--terms tasks|others] [--previous CHECKOUT] [SECTION ...]

FOLDER holds evidence-2019/ and phenotypes/, which are not distributed with this package. Each phenotype is
learnt from its genes of 2019 and the evidence of 2019, and judged by the genes that it had gained by 2025.
Settings were chosen on the terms of tasks.txt. "others" are 100 further terms, drawn by the same rules.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import rankdata, zscore
from sklearn.linear_model import LogisticRegression
from sklearn.utils.extmath import randomized_svd
from tables import report

import adasampling as ada

NETWORKS, ANNOTATIONS = ("string_v11", "string_v10.5", "biogrid"), ("go", "reactome", "mouse", "interpro")
KINDS_THAT_WE_SHIP = ("string_v11", "biogrid", "go", "reactome", "interpro")
_SCREEN = """
import time, adasampling as ada
from adasampling import _genes
start = time.perf_counter()
sets, sizes = ada.datasets.phenotypes(), dict(min_positives=10, max_positives=500)
found = {call}
print(time.perf_counter() - start, len(found), found.validation["auroc"].median())
"""
_SCREEN_NOW = "_genes.screen_genes(sets, **sizes)"
_SCREEN_EARLIER = "ada.screen(sets=sets, **sizes, **_genes.human_defaults())"
_CHECKOUT = Path(ada.__file__).parents[1]


@dataclass
class Data:
    table: pd.DataFrame
    edges: dict[str, pd.DataFrame]
    terms: dict[str, dict]
    known: dict[str, list[str]]
    added: dict[str, list[str]]
    in_any_phenotype: np.ndarray
    options: argparse.Namespace

    def evidence(self, names: tuple[str, ...] = NETWORKS + ANNOTATIONS) -> list:
        return [
            ada.evidence.Network(self.edges[name], name=name)
            if name in NETWORKS
            else ada.evidence.Annotations(self.terms[name], name=name)
            for name in names
        ]

    def adjacency(self, name: str) -> sparse.csr_array:
        edges, n = self.edges[name], len(self.table)
        a, b = (self.table.index.get_indexer(edges[end]) for end in "ab")
        inside = (a >= 0) & (b >= 0)
        upper = sparse.csr_array((edges["weight"].to_numpy(float)[inside], (a[inside], b[inside])), (n, n))
        return upper + upper.T

    def judged(self, scores: dict | pd.DataFrame) -> dict[str, str]:
        """Mean AUROC / share of the added genes in the top 100. Known genes are left out of the ranking."""
        genes, cells = self.table.index, {}
        for label, among in (("all added genes", True), ("first-time genes", ~self.in_any_phenotype)):
            figures = []
            for term, known in self.known.items():
                ranked = among & ~genes.isin(known)
                ranks, added = (
                    rankdata(-np.asarray(scores[term])[ranked]),
                    genes[ranked].isin(self.added[term]),
                )
                if n := added.sum():
                    above = ranks[added].mean() - (n + 1) / 2
                    figures.append([1 - above / (len(ranks) - n), np.mean(ranks[added] <= 100)])
            cells[label] = "{:.3f} / {:.3f}".format(*np.mean(figures, axis=0))
        return cells


def phenotypes(bio: Path, symbols: set[str]) -> tuple[dict[str, set], ...]:
    """Return each term's genes in 2019, and in 2025."""
    files = (bio / "phenotypes" / f"hpo_{year}.gmt.gz" for year in (2019, 2025))
    return tuple(
        {term: symbols & set(ids) for term, ids in ada.read_gene_sets(file).items()} for file in files
    )


def load(options: argparse.Namespace) -> Data:
    folder, evidence = options.bio / "phenotypes", options.bio / "evidence-2019"
    genes = pd.read_csv(folder / "genes.tsv", sep="\t", index_col=0)
    table, symbols = ada.datasets.genes().loc[genes["table_symbol"]].set_axis(genes.index), set(genes.index)
    old, new = phenotypes(options.bio, symbols)
    terms = tuned = (folder / "tasks.txt").read_text().split()
    if options.terms == "others":
        terms = []
        for term in np.random.default_rng(0).permutation(sorted(set(old) - set(tuned))).tolist():
            own = old[term]
            fits = 15 <= len(own) <= 200 and len(new.get(term, own) - own) >= 10 and len(terms) < 100
            if fits and all(2 * len(own & old[other]) < min(len(own), len(old[other])) for other in terms):
                terms.append(term)
    return Data(
        table,
        {name: pd.read_csv(evidence / f"{name}.tsv.gz", sep="\t") for name in NETWORKS},
        {name: ada.read_gene_sets(evidence / f"{name}.gmt.gz") for name in ANNOTATIONS},
        {term: sorted(old[term]) for term in terms},
        {term: sorted(new[term] - old[term]) for term in terms},
        table.index.isin(set().union(*old.values())),
        options,
    )


def screened(data: Data, evidence: list, **options: object) -> dict[str, str]:
    return data.judged(ada.screen(data.table, data.known, evidence=evidence, cv=None, **options).scores)


def one_by_one(data: Data, evidence: list, **options: object) -> dict[str, str]:
    rankings = ada.prioritize_sets(data.table, data.known, evidence=evidence, cv=None, **options)
    return data.judged({term: found.table["score"][data.table.index] for term, found in rankings.items()})


def by_time(data: Data) -> None:
    shipped = data.evidence(KINDS_THAT_WE_SHIP)
    rows = {
        "screen": screened(data, data.evidence()),
        "prioritize": one_by_one(data, data.evidence()),
        "screen, the kinds of source that we ship": screened(data, shipped),
        "prioritize, the kinds of source that we ship": one_by_one(data, shipped),
    }
    report(f"Trained on 2019, {len(data.known)} terms: AUROC / share in the top 100", "method", rows)


def classifiers(data: Data) -> None:
    rows = {
        "stack with two adaptive rounds": screened(data, data.evidence(), n_rounds=2),
        "blend": screened(data, data.evidence(), classifier="blend"),
        "ridge-logit": screened(data, data.evidence(), classifier="ridge-logit"),
        "stack, table alone": screened(data, []),
        "blend, table alone": screened(data, [], classifier="blend"),
    }
    report("Other choices for screen: AUROC / share in the top 100", "classifier", rows)


def both_strings(data: Data) -> sparse.csr_array:
    """The baselines do better on the union of the two releases of STRING than on either."""
    return data.adjacency("string_v11").sign() + data.adjacency("string_v10.5").sign()


def random_walks(data: Data) -> pd.DataFrame:
    string, known = (
        both_strings(data),
        np.column_stack([data.table.index.isin(ids) for ids in data.known.values()]),
    )
    walk = seeds = known / known.sum(axis=0)
    for _ in range(20):
        walk = 0.5 * (string @ (walk / string.sum(axis=1).clip(1)[:, None])) + 0.5 * seeds
    return pd.DataFrame(walk, columns=list(data.known))


def baselines(data: Data) -> None:
    genes, string = data.table.index, both_strings(data)
    known, degree = (
        np.column_stack([genes.isin(ids) for ids in data.known.values()]),
        string.sum(axis=1).clip(1),
    )
    damping = sparse.diags_array((degree + np.median(degree)) ** -0.5)
    embedding = randomized_svd(
        (damping @ string @ damping).astype(np.float32), 512, n_iter=4, random_state=0
    )[0]
    embedding *= np.sqrt(len(genes))
    fitted = {}
    for term, y in zip(data.known, known.T, strict=True):
        # PyGenePlexus takes other diseases' genes as the negatives, which does worse here than any genes.
        taught = y | (np.arange(len(genes)) % 4 == 0)
        model = LogisticRegression(C=1e-4, class_weight="balanced").fit(embedding[taught], y[taught])
        fitted[term] = model.decision_function(embedding)
    counts = [np.diff(data.adjacency(name).indptr) for name in NETWORKS]
    counts += [
        pd.Series(np.concatenate([*sets.values()])).value_counts().reindex(genes, fill_value=0)
        for sets in data.terms.values()
    ]
    fame = zscore(np.log1p(counts), axis=1).sum(axis=0)
    rows = {
        "random walk with restart on STRING": data.judged(random_walks(data)),
        "logistic regression on a spectral embedding of STRING": data.judged(fitted),
        "fame alone": data.judged(dict.fromkeys(data.known, fame)),
    }
    report("Baselines: AUROC / share in the top 100", "method", rows)


def useless_sources(data: Data) -> None:
    rng, edges = np.random.default_rng(0), data.edges["string_v11"]
    useless = [
        ada.evidence.Network(edges.assign(b=rng.permutation(edges["b"].to_numpy())), name="rewired"),
        ada.evidence.Features(
            pd.DataFrame(rng.normal(size=(len(data.table), 235)), data.table.index), name="noise"
        ),
    ]
    sources = data.evidence() + useless
    rows = {"screen": screened(data, sources), "prioritize": one_by_one(data, sources)}
    report("With a rewired network and 235 columns of noise: AUROC / share in the top 100", "method", rows)


def random_sets(data: Data) -> None:
    rng, genes, rows = np.random.default_rng(0), data.table.index, {}
    ill = genes[data.in_any_phenotype]
    for label, among, options in (
        ("any genes", genes, {}),
        ("disease genes, against those", ill, {"background": ill}),
    ):
        sets = {draw: rng.choice(among, (10, 20, 50, 100)[draw % 4], replace=False) for draw in range(200)}
        few = ada.prioritize_sets(
            data.table, dict(list(sets.items())[:60]), evidence=data.evidence(), **options
        )
        single = pd.DataFrame(
            [{"auroc": r.validation["auroc"].iloc[0], "has_signal": r.has_signal} for r in few.values()]
        )
        together = ada.screen(data.table, sets, evidence=data.evidence(), **options).validation
        for method, found in (("screen", together), ("prioritize", single)):
            rows[f"{method}: {label}"] = {
                "mean AUROC": f"{found['auroc'].mean():.3f} ± {found['auroc'].sem():.3f}",
                "signal claimed": f"{found['has_signal'].sum()} of {len(found)}",
            }
    report("Sets of 10 to 100 drawn at random", "sets", rows)


def whole_phenome(previous: Path | None) -> None:
    runs = {"earlier": (previous, _SCREEN_EARLIER)} if previous else {}
    rows, times = {}, {}
    for name, (checkout, call) in (runs | {"now": (_CHECKOUT, _SCREEN_NOW)}).items():
        printed, cpu, peak = _python(checkout, "-c", _SCREEN.format(call=call))
        times[name], n_sets, auroc = map(float, printed.split())
        rows[name] = {"sets": f"{n_sets:.0f}", "seconds": f"{times[name]:.0f}", "CPU seconds": f"{cpu:.0f}"}
        rows[name] |= {"peak, GB": f"{peak:.2f}", "median AUROC": f"{auroc:.3f}"}
        rows[name]["load of the machine"] = f"{os.getloadavg()[0]:.1f}"
    for name, row in rows.items():
        row["ratio"] = f"{times[name] / times['now']:.1f}"
    report("Every HPO term of 10 to 500 genes, with the bundled evidence and validation", "checkout", rows)


def command(previous: Path | None) -> None:
    known = ada.datasets.path("epileptic_encephalopathy.2025.txt")
    runs = ({"earlier": previous} if previous else {}) | {"now": _CHECKOUT}
    measured: dict[str, list[tuple[float, float]]] = {name: [] for name in runs}
    for name, checkout in [*runs.items()] * 3:
        start = time.perf_counter()
        *_, peak = _python(checkout, "-m", "adasampling", "genes", known, "--top", "10")
        measured[name].append((time.perf_counter() - start, peak))
    medians = {name: np.median(found, axis=0) for name, found in measured.items()}
    rows = {
        name: {
            "seconds": f"{seconds:.1f}",
            "peak, GB": f"{peak:.2f}",
            "ratio": f"{seconds / medians['now'][0]:.1f}",
        }
        for name, (seconds, peak) in medians.items()
    }
    report("adasampling genes, with start-up and validation: the median of three", "checkout", rows)


def _python(checkout: Path, *words: object) -> tuple[str, float, float]:
    """Return what a new process prints, its CPU seconds, and its peak memory in GB."""
    environment = {"PYTHONPATH": f"{checkout.resolve()}:{checkout.resolve() / 'plugins'}"}
    command = [sys.executable, *map(str, words)]
    with (
        tempfile.TemporaryDirectory() as elsewhere,
        tempfile.TemporaryFile("w+") as printed,
        tempfile.TemporaryFile("w+") as errors,
    ):
        process = subprocess.Popen(command, cwd=elsewhere, env=environment, stdout=printed, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read())
        return printed.read(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def main() -> None:
    parts: list[Callable[[Data], None]] = [
        by_time,
        baselines,
        classifiers,
        useless_sources,
        random_sets,
    ]
    sections: dict[str, Callable] = {part.__name__: part for part in (*parts, command, whole_phenome)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections", nargs="*", help=f"any of {', '.join(sections)}; all but the last by default"
    )
    parser.add_argument("--bio", type=Path, metavar="FOLDER", required=True)
    parser.add_argument("--terms", choices=["tasks", "others"], default="tasks")
    parser.add_argument("--previous", type=Path, metavar="CHECKOUT", help="commit a99800c, for the times")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    # A new process starts with the peak memory of this one, so the timed sections go before any data.
    chosen = options.sections or [*(part.__name__ for part in parts), "command"]
    for timed in (command, whole_phenome):
        if timed.__name__ in chosen:
            timed(options.previous)
    if others := [sections[name] for name in chosen if name not in ("command", "whole_phenome")]:
        data = load(options)
        for section in others:
            section(data)


if __name__ == "__main__":
    main()
