"""Assess rows that were not learnt from: fit a map on a sample of them, then score them block by block."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from scipy.special import softmax

from adasampling._features import Preparation, Survey
from adasampling._features.cleaning import ABSENT
from adasampling._inputs import LabelledMatrix, RowSource
from adasampling._notes import Note
from adasampling._relabel.class_model.model import ClassModel, HeldOut
from adasampling._relabel.class_model.profiles import Profiles
from adasampling._relabel.options import LabelOptions
from adasampling._relabel.query_map.batches import unlabelled_shift
from adasampling._relabel.query_map.columns import of_present_columns
from adasampling._relabel.query_map.novelty import Peers, damped, held_out_novelty, novelty_notes
from adasampling._relabel.query_map.scale import CountsOfReference, Rescaling
from adasampling._relabel.reference.checks import unmeasured
from adasampling._relabel.reference.rows import Reference, part_of, sample_of_each
from adasampling._runtime import run_tasks

# What a correlation of 1 with a class's mean adds to its log-evidence, and the power that tempers both.
_WEIGHT_OF_PROFILES, _TEMPER = 45, 0.6
_FEW_ROWS = 5
_ROWS_SURVEYED = 2000
_SURVEYED_OF_A_BATCH = 200


@dataclass(frozen=True)
class Assessment:
    """One entry a row. A row without measurements has NaN for novelty, and favours no class."""

    evidence: np.ndarray
    """The probability of each class, or no columns if only the likeliest was asked for."""
    likeliest: np.ndarray
    confidence: np.ndarray
    novelty: np.ndarray
    support: np.ndarray
    """The share of the neighbours that were given the row's own label."""
    n_filled: np.ndarray

    @classmethod
    def of(cls, evidence: np.ndarray, novelty: np.ndarray, support: np.ndarray, n_filled: np.ndarray) -> Self:
        return cls(evidence, evidence.argmax(axis=1), evidence.max(axis=1), novelty, support, n_filled)

    @classmethod
    def joined(cls, parts: list[Self], order: np.ndarray | slice = slice(None)) -> Self:
        return cls(*(np.concatenate([getattr(part, at.name) for part in parts])[order] for at in fields(cls)))

    @property
    def is_blank(self) -> np.ndarray:
        return np.isnan(self.novelty)


@dataclass(frozen=True)
class QueryMap:
    """What lays a query over the class model's rows. Arrays of shifts have a row for each batch."""

    model: ClassModel
    preparation: Preparation
    shifts: np.ndarray
    certain_shifts: np.ndarray
    """Novelty is measured after these alone."""
    peers: Peers
    rescaling: Rescaling
    profiles: Profiles | None

    @classmethod
    def fit(
        cls,
        model: ClassModel,
        preparation: Preparation,
        matrix: LabelledMatrix,
        rows: np.ndarray,
        batches: np.ndarray,
        known_shifts: dict[int, np.ndarray],
        counts: CountsOfReference = None,
    ) -> Self:
        """``preparation`` is matched to the matrix's columns, and ``batches`` has a code for all its rows."""
        preparation, present = of_present_columns(preparation, model)
        profiles = None if len(preparation.absent) else model.profiles and model.profiles.of_columns(present)
        rows = rows[sample_of_each(batches[rows], _ROWS_SURVEYED, _SURVEYED_OF_A_BATCH)]
        values = part_of(matrix, rows).require_finite(allow_missing=True).values
        if len(measured := np.flatnonzero(~unmeasured(values))):
            values, rows = values[measured], rows[measured]
        clean = preparation.cleaning.apply(values)
        rescaling = Rescaling.fit(clean, profiles, counts)
        clean = rescaling.apply(clean)
        points, groups = model.space.points(preparation.scaled(clean)), batches[rows]
        shifts = np.zeros((batches.max() + 1, points.shape[1]))
        certain = np.ones((len(shifts), 1), dtype=bool)
        for batch in np.unique(groups):
            if batch in known_shifts:
                shifts[batch] = known_shifts[batch]
            else:
                shifts[batch], certain[batch] = unlabelled_shift(points[groups == batch], model)
        certain_shifts = shifts * certain
        placed = points - certain_shifts[groups]
        correlations = profiles.correlations(clean) if profiles else None
        peers = Peers.fit(model, preparation, clean, placed, groups, certain_shifts, correlations)
        return cls(model, preparation, shifts, certain_shifts, peers, rescaling, profiles)

    def assess(
        self,
        matrix: LabelledMatrix,
        rows: np.ndarray,
        batches: np.ndarray,
        codes: np.ndarray,
        *,
        every_class: bool,
        n_jobs: int | None,
    ) -> Assessment:
        """``batches`` and ``codes`` have an entry for each row of the matrix, and ``rows`` is sorted."""
        parts = np.split(rows, np.searchsorted(rows, [block.start for block in matrix.source.blocks()[1:]]))
        tasks = [(part, matrix.rows[part], batches[part], codes[part]) for part in parts if len(part)]
        names = LabelledMatrix(None, None, matrix.column_ids, matrix.name)
        job = (self, names, every_class)
        return Assessment.joined(run_tasks(_assessed, tasks, matrix.source, job, n_jobs=n_jobs))

    def notes(self, found: Assessment, noun: str) -> list[Note]:
        notes = novelty_notes(found.novelty, noun, (self.shifts != self.certain_shifts).any())
        warning = self.rescaling.warning
        return [Note("scale", "warning", f"The {noun}s {warning}"), *notes] if warning else notes

    def of_block(self, values: Any, batches: np.ndarray, codes: np.ndarray) -> Assessment:
        model, cleaning = self.model, self.preparation.cleaning
        shifts, certain_shifts = self.shifts[batches], self.certain_shifts[batches]
        clean = self.rescaling.apply(cleaning.apply(values))
        features = self.preparation.scaled(clean)
        points = model.space.points(features)
        neighbours, claims = model.surroundings(points - shifts)
        evidence = model.evidence(model.space.moved(features, shifts), points - shifts, neighbours, claims)
        support, correlations = neighbours.support(model.codes, codes), None
        if self.profiles:
            correlations, sizes = self.profiles.correlations(clean), np.bincount(model.codes)
            # The views cannot rule out a class of which they saw so few rows.
            evidence += (_FEW_ROWS / sizes).clip(max=1) ** 3
            evidence = softmax(_TEMPER * (np.log(evidence) + _WEIGHT_OF_PROFILES * correlations), axis=1)

        placed = points - certain_shifts
        if (shifts != certain_shifts).any():
            neighbours, claims = model.surroundings(placed)
        novelties = self.peers.novelty(clean, placed, batches, neighbours, claims, correlations)
        evidence = damped(evidence, novelties)

        gaps = cleaning.gaps(values)
        blank = unmeasured(values) | (gaps == np.count_nonzero(cleaning.places != ABSENT))
        evidence[blank], novelties[blank] = 1 / evidence.shape[1], np.nan
        return Assessment.of(evidence, novelties, support, gaps)


def assess_table(
    reference: Reference, model: ClassModel, held_out: HeldOut, options: LabelOptions
) -> tuple[Assessment, list[Note]]:
    """Rows that were learnt from, and their copies, have held-out evidence. The others are a query."""
    matrix, batches, codes = reference.matrix, reference.batches, reference.labels.codes
    novelties = np.where(reference.is_blank, np.nan, held_out_novelty(held_out))
    left, notes = ~np.isin(reference.stand_ins, reference.rows), []
    rows = [np.flatnonzero(~left)]
    at = np.searchsorted(reference.rows, reference.stand_ins[~left])
    support = held_out.neighbours.of(at).support(reference.codes, codes[~left])
    parts = [Assessment.of(held_out.evidence[at], novelties[at], support, reference.n_filled[at])]
    for labelled in (True, False):
        if len(chosen := np.flatnonzero(left & ((codes >= 0) == labelled))):
            known_shifts = {} if options["batch"] is None and not labelled else reference.shifts
            # Labels are weighed against evidence like that of the learnt rows, which has no profiles.
            judge = replace(model, profiles=None) if labelled else model
            query = QueryMap.fit(judge, reference.preparation, matrix, chosen, batches, known_shifts)
            rows.append(chosen)
            parts.append(
                query.assess(matrix, chosen, batches, codes, every_class=True, n_jobs=options["n_jobs"])
            )
            notes += [] if labelled else query.notes(parts[-1], "unlabelled row")
    return Assessment.joined(parts, np.argsort(np.concatenate(rows))), notes


def filled_notes(found: Assessment) -> list[Note]:
    return [Note("columns", "warning", text) for text in Survey(np.empty(0), None, {}, found.n_filled).notes]


def _assessed(source: RowSource, job: tuple[QueryMap, LabelledMatrix, bool], task: Any) -> Assessment:
    (query, names, every_class), (rows, ids, batches, codes) = job, task
    values = source[slice(rows[0], rows[-1] + 1)]
    values = values if values.shape[0] == len(rows) else values[rows - rows[0]]
    replace(names, values=values, row_ids=ids).require_finite(allow_missing=True)
    assessment = query.of_block(values, batches, codes)
    return assessment if every_class else replace(assessment, evidence=np.empty((len(rows), 0)))
