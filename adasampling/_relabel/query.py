"""Assess rows that were not learnt from: survey a sample of them, then score them block by block."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from adasampling._engine import Member
from adasampling._features import Preparation, Projection, Survey
from adasampling._features.cleaning import ABSENT
from adasampling._inputs import LabelledMatrix, RowSource
from adasampling._messages import counted
from adasampling._relabel.batches import Shift, unlabelled_shift
from adasampling._relabel.features import loadings_of, part_of
from adasampling._relabel.judge import Judge
from adasampling._relabel.novelty import Outlook, damped
from adasampling._relabel.sampling import sample_of_each
from adasampling._relabel.screening import looks_like_counts, unmeasured
from adasampling._relabel.space import Neighbours
from adasampling._relabel.unseen import batch_origins, excess, projected, unseen_directions
from adasampling._runtime import run_tasks
from adasampling._spelling import advice, argument

_ROWS_SURVEYED = 2000
_SURVEYED_OF_A_BATCH = 200
_MOST_PEERS = 1000
_N_PEERS = 10
_SHARE_WORTH_A_WARNING = 0.05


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


@dataclass(frozen=True)
class Query:
    """What a sample showed of a query. Arrays of shifts have a row for each batch."""

    preparation: Preparation
    members: list[Member]
    judge: Judge
    shifts: np.ndarray
    certain_shifts: np.ndarray
    """Novelty is measured after these alone."""
    unseen: Projection | None
    """Onto the directions in which the query varies most beyond the reference's components."""
    unseen_shifts: np.ndarray
    peers: np.ndarray
    remoteness: np.ndarray
    """Of the peers."""
    is_counts: bool

    @classmethod
    def surveyed(
        cls,
        preparation: Preparation,
        members: list[Member],
        judge: Judge,
        matrix: LabelledMatrix,
        rows: np.ndarray,
        batches: np.ndarray,
        known: dict[int, Shift],
    ) -> Self:
        """``batches`` has a code for each row of the matrix. Those not in ``known`` are new."""
        preparation = _making_up_for_absent(preparation)
        rows = rows[sample_of_each(batches[rows], _ROWS_SURVEYED, _SURVEYED_OF_A_BATCH)]
        values = part_of(matrix, rows).require_finite(allow_missing=True).values
        if len(measured := np.flatnonzero(~unmeasured(values))):
            values, rows = values[measured], rows[measured]
        points, groups = judge.space.points(preparation.transform(values)), batches[rows]
        shifts = np.zeros((batches.max() + 1, points.shape[1]))
        certain = np.ones((len(shifts), 1), dtype=bool)
        for batch in np.unique(groups):
            shift = known.get(batch) or unlabelled_shift(points[groups == batch], judge)
            shifts[batch], certain[batch] = shift.step, shift.is_certain

        points = points - (shifts * certain)[groups]
        outlook = Outlook.of(Neighbours.among(judge.points, points), judge.reach, judge.claims(points))
        # More peers than reference rows would lie closer together by their number alone.
        peers = sample_of_each(groups, min(_MOST_PEERS, len(judge.points)), 0)
        unseen = unseen_directions(preparation, values[peers], groups[peers])
        beyond = projected(unseen, preparation.cleaning.apply(values))
        unseen_shifts = batch_origins(beyond, groups, outlook.strangeness, len(shifts))
        beyond = excess(beyond - unseen_shifts[groups], judge)
        placed = np.hstack([points, beyond])
        remoteness = outlook.remoteness(beyond, _peers_of(placed, placed[peers]))
        return cls(
            preparation=preparation,
            members=members,
            judge=judge,
            shifts=shifts,
            certain_shifts=shifts * certain,
            unseen=unseen,
            unseen_shifts=unseen_shifts,
            peers=placed[peers],
            remoteness=remoteness[peers],
            is_counts=looks_like_counts(values),
        )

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

    def notes(self, found: Assessment, noun: str, reference_is_counts: bool) -> list[str]:
        notes, novel = [], found.novelty > 0.5
        if self.is_counts and not reference_is_counts:
            notes.append(
                f"The {noun}s look like raw counts, and the reference did not. Normalise them as it was."
            )
        if novel.mean() > _SHARE_WORTH_A_WARNING:
            unsure = (
                " A batch of one class cannot be told from a new class, and looks like this too. So does one "
                "on another scale, such as ln for log2: normalise it as the reference was"
                f"{advice(', or try batch=False', '')}."
            )
            notes.append(
                f"{int(novel.sum()):,} of {counted(len(novel), noun)} are unlike every class, with a novelty "
                f"above 0.5, so their suggestions mean little. {argument('max_novelty', 0.5)} leaves them "
                f"unassigned.{unsure * bool((self.shifts != self.certain_shifts).any())}"
            )
        return notes

    def of_block(self, values: Any, batches: np.ndarray, codes: np.ndarray) -> Assessment:
        judge, clean = self.judge, self.preparation.cleaning.apply(values)
        features = self.preparation.scaled(clean)
        unshifted, features = judge.space.points(features), judge.space.moved(features, self.shifts[batches])
        points = unshifted - self.shifts[batches]
        neighbours, claims = Neighbours.among(judge.points, points), judge.claims(points)
        prepared = self.members[0].fitted.prepared(features)
        votes = np.mean([member.fitted.probabilities(prepared) for member in self.members], axis=0)
        evidence = judge.evidence(points, neighbours, votes, claims)
        support = neighbours.support(judge.codes, codes)

        if (self.shifts != self.certain_shifts)[batches].any():
            points = unshifted - self.certain_shifts[batches]
            neighbours, claims = Neighbours.among(judge.points, points), judge.claims(points)
        beyond = excess(projected(self.unseen, clean) - self.unseen_shifts[batches], judge)
        peers = _peers_of(np.hstack([points, beyond]), self.peers)
        novelties = Outlook.of(neighbours, judge.reach, claims).novelty(beyond, peers, self.remoteness)
        evidence = damped(evidence, novelties)

        gaps = self.preparation.cleaning.gaps(values)
        blank = unmeasured(values) | (gaps == np.count_nonzero(self.preparation.cleaning.places != ABSENT))
        evidence[blank], novelties[blank] = 1 / evidence.shape[1], np.nan
        return Assessment.of(evidence, novelties, support, gaps)


def filled_note(n_filled: np.ndarray) -> list[str]:
    return Survey(np.empty(0), None, {}, n_filled).notes


def _assessed(
    source: RowSource, job: tuple[Query, LabelledMatrix, bool], task: tuple[Any, ...]
) -> Assessment:
    (query, names, every_class), (rows, ids, batches, codes) = job, task
    values = source[slice(rows[0], rows[-1] + 1)]
    values = values if values.shape[0] == len(rows) else values[rows - rows[0]]
    replace(names, values=values, row_ids=ids).require_finite(allow_missing=True)
    assessment = query.of_block(values, batches, codes)
    return assessment if every_class else replace(assessment, evidence=np.empty((len(rows), 0)))


def _peers_of(placed: np.ndarray, peers: np.ndarray) -> Neighbours:
    """The nearest peer is left out, since it may be the row itself."""
    found = Neighbours.among(peers, placed, _N_PEERS + 1)
    return Neighbours(found.rows[:, 1:], found.distances[:, 1:])


def _making_up_for_absent(preparation: Preparation) -> Preparation:
    """Columns that are filled with their averages would pull every component towards 0."""
    loadings, present = loadings_of(preparation), preparation.cleaning.places != ABSENT
    if loadings is None or present.all():
        return preparation
    share = np.square(loadings[present]).sum(axis=0).clip(0.25)
    return replace(preparation, scaling=replace(preparation.scaling, loadings=loadings / share))  # type: ignore[type-var]
