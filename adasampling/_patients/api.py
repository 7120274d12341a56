"""``prioritize_patient``."""

import os
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, TypedDict, Unpack

import numpy as np
import pandas as pd

from adasampling._genes.defaults import GAPS, RELEASES, add_bundled, described, filled, human_rows
from adasampling._genes.regions import with_loci, within_regions
from adasampling._ids import hpo
from adasampling._messages import counted
from adasampling._notes import Note
from adasampling._patient_files import Phenopacket, read_candidates
from adasampling._patients.fit import PatientFit
from adasampling._patients.records import Records, bundled_records
from adasampling._patients.terms import Terms, named
from adasampling._patients.verdict import CAUTION, METHODS, NOT_THE_DEFAULTS, RECORD
from adasampling._pretrained import Pretrained
from adasampling._ranking import Ranking
from adasampling._ranking.api import completed
from adasampling._ranking.columns import Columns
from adasampling._ranking.driver import prepared_for_any_set, run_sets
from adasampling._ranking.listing import matching_lines
from adasampling._ranking.options import Sources
from adasampling._ranking.ranking_result import ranking_of
from adasampling._ranking.rows import Rows
from adasampling._ranking.run import Recipe, Run
from adasampling._ranking.selection import find_roles
from adasampling._ranking.validation import best_first
from adasampling._runtime import one_call
from adasampling._spelling import argument
from adasampling._types import Aliases, FilePath, Seed
from adasampling.errors import AdaSamplingError

_WITHOUT_BEARING = {"random_state", "n_jobs", "progress"}
_N_RESEMBLED = 3
# Every gene has nearest positives, but those of a low one say nothing.
_SHARE_THAT_RESEMBLES = 0.25


class PatientOptions(TypedDict, total=False):
    evidence: Sources
    pretrained: Pretrained | None
    negatives: Iterable[Hashable] | None
    aliases: Aliases | None
    random_state: Seed
    n_jobs: int | None
    progress: bool | None


class Genome(NamedTuple):
    """All that is the same for every patient."""

    rows: Rows
    columns: Columns
    about: pd.DataFrame
    remarks: list[str]


@one_call
def prioritize_patient(
    terms: str | Iterable[str] | Phenopacket | os.PathLike[str],
    *,
    excluded: str | Iterable[str] = (),
    candidates: Iterable[Hashable] | FilePath | None = None,
    region: FilePath | Iterable[FilePath] | None = None,
    sample: str | int | None = None,
    **options: Unpack[PatientOptions],
) -> Ranking:
    """Rank all human protein-coding genes for one patient, whether or not they have a disease yet.

    It is for research, not diagnosis, and judges no variant.

    Parameters
    ----------
    terms
        What was observed, as HPO ids, names or synonyms. Or what ``read_phenopacket`` gives, or the path of
        a phenopacket or of a list of terms.
    excluded
        Terms that were looked for and not found. They are shown where they conflict, and are not scored.
    candidates
        List only these genes. Or the path of a list, of a table of ANNOVAR, VEP or Exomiser, or of a VCF
        annotated by VEP or SnpEff.
    region
        As in `prioritize_genes`.
    sample
        Whose genes to take from a VCF of several samples, by name or by number from 1.
    **options
        ``evidence``, ``pretrained``, ``negatives``, ``aliases``, ``random_state``, ``n_jobs`` and
        ``progress``, as in `prioritize_genes`.

    Returns
    -------
    Ranking
        No gene is ``known``. Beside the columns of `prioritize_genes`, a ``disease_gene`` has its
        ``best_disease``, ``best_disease_id``, ``matching_terms``, ``conflicting_terms`` and
        ``next_disease``, and any other the known ``similar_genes``.
        ``matching`` shows how each term was understood.
    """
    arguments: dict[str, Any] = {**options, "candidates": candidates}
    for name in ("weights", "cv", "other_sets"):
        if (value := arguments.pop(name, None)) is not None and (name != "cv" or value):
            raise AdaSamplingError(f"A patient takes no {argument(name)}: the terms choose the positives.")
    understood = Terms.of(terms, excluded, records := bundled_records())
    notes, methods = list(understood.notes), GAPS | METHODS
    if isinstance(candidates, str | os.PathLike):
        found = read_candidates(candidates, sample=sample)
        arguments["candidates"] = found.genes
        notes += [Note("recipe", "remark", text) for text in found.notes]
    elif sample is not None:
        raise AdaSamplingError(f"{argument('sample')} needs a VCF as {argument('candidates')}.")
    if isinstance(arguments.get("negatives"), Iterator):  # They are matched more than once.
        arguments["negatives"] = list(arguments["negatives"])
    loci = within_regions(region, arguments, notes, methods)

    if arguments.keys() <= {*_WITHOUT_BEARING, "candidates"}:
        genome = _bundled_genome(bool(loci))
    else:
        genome = genome_of(arguments, bool(loci))
        notes.append(NOT_THE_DEFAULTS)
    run, fit = patient_run(genome, records, understood, arguments)
    about = pd.concat([genome.about, fit.table, _explained(run, fit)], axis=1)
    settings = {"terms": named(understood.observed), "releases": RELEASES}
    if understood.excluded:
        settings["excluded"] = named(understood.excluded)
    recipe = Recipe(
        noun="gene",
        known=f"the genes of diseases like a patient's {counted(len(understood.observed), 'term')}",
        methods=methods,
        settings=settings,
        notes=[*notes, *(Note("recipe", "remark", text) for text in genome.remarks), CAUTION],
        row_columns=with_loci(about, loci, run),
        division=("disease_gene", "disease gene", "first-time"),
        matching=[*understood.matching, *matching_lines(run.roles.matches)],
        record=RECORD,
    )
    return ranking_of(run.adding(recipe))


def genome_of(given: dict[str, Any], is_locus: bool) -> Genome:
    arguments = {"aliases": "hgnc", **given, "other_sets": True, "cv": 0, "candidates": None}
    remarks, table = add_bundled(arguments, is_locus), human_rows()
    rows, columns = prepared_for_any_set(filled(table), completed(arguments))
    return Genome(rows, columns, described(table, hpo.diseases()), remarks)


@cache
def _bundled_genome(is_locus: bool) -> Genome:
    return genome_of({}, is_locus)


def patient_run(
    genome: Genome, records: Records, terms: Terms, arguments: dict[str, Any]
) -> tuple[Run, PatientFit]:
    fit = PatientFit(records, genome.rows.ids, terms.observed, terms.excluded)
    examples = fit.examples.drop(genome.rows.ids[find_roles(genome.rows).negatives], errors="ignore")
    own = {name: arguments[name] for name in arguments.keys() & {*_WITHOUT_BEARING, "candidates"}}
    options = completed({**genome.rows.options, **own, "weights": examples})
    prepared = genome.rows, replace(genome.columns, own_sets=fit)
    return run_sets(None, {None: examples.index}, options, prepared=prepared, as_examples=True), fit


def _explained(run: Run, fit: PatientFit) -> pd.DataFrame:
    """A disease that matches is a gene's best reason. Without one, a gene may resemble others."""
    ids, predicted, detail = run.rows.ids, run.columns.predicted, run.outcomes[None].detail
    assert detail is not None
    why, similar = np.full((2, len(ids)), "", dtype=object)
    why[detail.reasons.index] = detail.reasons["why"]
    matches = np.array(fit.reasons(run.sets[None].rows, fit.rows), dtype=object)
    why[fit.rows] = np.where(matches == "", why[fit.rows], matches)
    if predicted is not None and predicted.model.sources:
        new = np.setdiff1d(np.arange(len(ids)), fit.rows, assume_unique=True)
        best = best_first(detail.scores, new)[: round(_SHARE_THAT_RESEMBLES * len(new))]
        nearest = ids.to_numpy(object)[predicted.nearest(run.sets[None].rows, best, _N_RESEMBLED)]
        similar[best] = [*map(", ".join, zip(*nearest.T, strict=True))]
    return pd.DataFrame({"why": why, "similar_genes": similar}, ids)
