"""From a published patient's terms alone, how high does the causal gene rank?

    python benchmarks/patients.py --bio FOLDER [SECTION ...]

FOLDER is that of phenome.py, with patients/cases.tsv.gz from the Monarch Initiative's phenopacket-store.
Figures are means over each gene's cases, then over genes. An interval is that of a paired difference, from
2,000 resamples of the genes. The baselines imitate the tools that they name, and none uses variants.
"""

import argparse
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pretraining
from scipy import sparse
from scipy.stats import rankdata
from tables import report

import adasampling as ada
from adasampling._ids import hpo
from adasampling._patients import api
from adasampling._patients.records import Records, bundled_records
from adasampling._patients.terms import FEW_TERMS, VAGUE_SHARE, Terms
from adasampling._ranking.api import completed
from adasampling._ranking.driver import prepared_for_any_set
from adasampling._runtime import one_call

OURS = "adasampling"


class Task:
    def __init__(self, genome: api.Genome, records: Records, rank: Callable[[list[str]], np.ndarray]) -> None:
        self.genome, self.records, self.rank, self.ids = genome, records, rank, genome.rows.ids
        self.has_record = self.ids.isin(records.genes)
        rows = self.ids.get_indexer(records.genes)[records.links[0]]
        ends = rows[rows >= 0], records.links[1][rows >= 0]
        self.links = sparse.csr_array((np.ones(len(ends[0])), ends), (len(self.ids), len(records.diseases)))

    def by_gene(self, of_diseases: np.ndarray) -> np.ndarray:
        best = pd.Series(self.records.by_gene(of_diseases)[0], self.records.genes)
        return best.reindex(self.ids, fill_value=0).to_numpy()

    def known_baselines(self, terms: np.ndarray) -> dict[str, np.ndarray]:
        records, implied = self.records, self.records.with_ancestors(terms)
        frequencies, above = records.frequencies(implied), records.above[terms][:, implied].toarray()
        shared = np.sign(frequencies) * records.information[implied, None]
        of_genes = np.sign(self.links @ shared.T) @ records.information[implied]
        background = frequencies.mean(axis=1, keepdims=True) + 1e-5
        # A match through a broader term is worth that term's ratio, and no match a tenth.
        ratios = np.log((frequencies / background).clip(0.1))
        return {
            "Resnik's best-match average (as in Phenomizer)": self.by_gene(
                np.mean([shared[own > 0].max(axis=0) for own in above], axis=0)
            ),
            "the shared terms' information (as in Phen2Gene)": of_genes,
            "a likelihood ratio (as in LIRICAL)": self.by_gene(
                np.sum([ratios[own > 0].max(axis=0) for own in above], axis=0)
            ),
        }

    @cached_property
    def steps(self) -> sparse.csr_array:
        network = next(own.evidence for own in self.genome.columns.sources if own.name == "STRING")
        links = network.neighbours(*[np.arange(len(self.ids))] * 2)
        return (links @ sparse.diags_array(1 / links.sum(axis=0).clip(1e-9))).tocsr()

    def new_baselines(self, terms: np.ndarray) -> dict[str, np.ndarray]:
        implied = self.records.with_ancestors(terms)
        likeness = self.by_gene(self.records.likeness(implied, self.records.frequencies(implied)))
        walk = start = self.has_record / (rankdata(-likeness) + 50) ** 2
        for _ in range(8):
            walk = 0.7 * start + 0.3 * (self.steps @ walk)
        return {
            "a walk on STRING from similar genes (as in Exomiser)": walk,
            "likeness to any disease gene, without the terms": self.genome.columns.any_set.prior,
        }

    def places(self, cases: pd.DataFrame, is_known: bool) -> Iterator[dict]:
        among, baselines = (
            self.has_record == is_known,
            self.known_baselines if is_known else self.new_baselines,
        )
        for case in cases[cases["gene"].isin(self.ids[among])].itertuples():
            try:
                terms = Terms.of(str(case.observed).split("|"), (), self.records).observed
            except ada.AdaSamplingError:
                continue
            is_doubted = len(terms) <= FEW_TERMS or min(map(self.records.share_with, terms)) > VAGUE_SHARE
            found = {OURS: self.rank(terms), **baselines(self.records.terms.get_indexer(terms))}
            for method, scores in found.items():
                own, others = scores[self.ids.get_loc(case.gene)], scores[among]
                place = (others > own).sum() + ((others == own).sum() + 1) / 2
                row = {"method": method, "gene": case.gene, "warned": is_doubted}
                row |= {"AUROC": 1 - (place - 1) / (len(others) - 1), "first": place <= 1}
                yield row | {"top 10": place <= 10, "top 100": place <= 100}


def judge(title: str, places: Iterator[dict], figures: list[str]) -> None:
    table, rows = pd.DataFrame(places), {}

    def by_gene(part: pd.DataFrame) -> pd.DataFrame:
        return part.groupby("gene")[figures].mean()

    ours = by_gene(of_ours := table[table["method"] == OURS])
    draws = np.random.default_rng(0).integers(len(ours), size=(2000, len(ours)))
    for method, part in table.groupby("method", sort=False):
        rows[method] = by_gene(part).mean().map("{:.3f}".format).to_dict()
        for figure in figures * (method != OURS):
            low, high = np.quantile(
                (ours - by_gene(part))[figure].to_numpy()[draws].mean(axis=1), [0.025, 0.975]
            )
            rows[method][figure] += f" (ours {low:+.3f} to {high:+.3f})"
    parts = {"warned of": of_ours["warned"], "not warned of": ~of_ours["warned"]}
    if "top 10" in figures:
        parts["of the genes not used in tuning"] = of_ours["gene"].isin(ours.index[1::2])
    for label, mask in parts.items():
        rows[f"ours, {mask.sum()} cases {label}"] = (
            by_gene(of_ours[mask]).mean().map("{:.3f}".format).to_dict()
        )
    report(f"{title}: {len(of_ours)} cases of {len(ours)} genes", "method", rows)


def bundled() -> Task:
    genome = api.genome_of({}, is_locus=False)
    return Task(
        genome,
        bundled_records(),
        lambda terms: ada.prioritize_patient(terms).table["score"][genome.rows.ids].to_numpy(),
    )


def known(_: Path, cases: pd.DataFrame) -> None:
    places = bundled().places(cases.query("in_hpo_2025 == 1 and pmid_cited == 0"), is_known=True)
    judge("Known disease genes", places, ["AUROC", "first", "top 10"])


def new_2025(_: Path, cases: pd.DataFrame) -> None:
    places = bundled().places(cases.query("in_hpo_2025 == 0"), is_known=False)
    judge("Genes with no disease in 2025", places, ["AUROC", "top 100"])


def new_2019(bio: Path, cases: pd.DataFrame) -> None:
    """With the phenotypes and evidence of 2019, and weights that saw none of the answers."""
    study, cases = pretraining.load(bio), cases.query("in_hpo_2019 == 0")
    answers, table = set(cases["gene"]), study.data.table
    later = {term: (own - answers) | study.old[term] for term, own in study.later.items()}
    model = ada.pretrain(table, study.old, evidence=study.evidence, later=later)
    options = completed({"evidence": study.evidence, "pretrained": model, "other_sets": True, "cv": 0})
    genome = api.Genome(*prepared_for_any_set(table, options), pd.DataFrame(), [])
    lines = [
        (gene, gene, hpo.ontology().current(term), "-")
        for term, own in study.old.items()
        for gene in sorted(own)
    ]
    records = Records(
        pd.DataFrame(lines, columns=["disease_id", "gene_symbol", "hpo_id", "frequency"]).dropna(),
        hpo.ontology(),
    )

    @one_call
    def rank(terms: list[str]) -> np.ndarray:
        return api.patient_run(genome, records, Terms(terms), {})[0].outcomes[None].detail.scores

    places = Task(genome, records, rank).places(cases, is_known=False)
    judge("Genes with no disease in 2019", places, ["AUROC", "top 100"])


def speed(_: Path, cases: pd.DataFrame) -> None:
    patients, seconds = cases["observed"].dropna().sample(21, random_state=0).str.split("|"), []
    for terms in patients:
        start = time.perf_counter()
        len(ada.prioritize_patient(terms).table)
        seconds.append(time.perf_counter() - start)
    rows = {
        "a patient after the first": {
            "seconds": f"{np.median(seconds[1:]):.2f} (at most {max(seconds[1:]):.2f})"
        }
    }
    commands = {
        "patient": [f"--term={term}" for term in patients.iloc[0]],
        "genes": ["--phenotype", "HP:0001638"],
    }
    times = {name: [] for name in commands}
    for name in [*commands] * 3:
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "adasampling", name, *commands[name]], capture_output=True, check=True
        )
        times[name].append(time.perf_counter() - start)
    rows |= {f"adasampling {name}": {"seconds": f"{min(own):.2f}"} for name, own in times.items()}
    report("Time", "call", rows)


def main() -> None:
    sections = {part.__name__: part for part in (known, new_2025, new_2019, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--bio", type=Path, metavar="FOLDER", required=True)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    cases = pd.read_table(options.bio / "patients" / "cases.tsv.gz")
    for name in options.sections or sections:
        sections[name](options.bio, cases)


if __name__ == "__main__":
    main()
