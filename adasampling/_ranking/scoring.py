"""Score every row with all the fits of a set, in one pass over the table."""

from collections.abc import Sequence

import numpy as np

from adasampling._engine import block_scores, mean_probabilities, member_scores
from adasampling._inputs import row_slices
from adasampling._ranking.columns import Columns, Matrix
from adasampling._ranking.fitting import Fit
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.sources import TABLE
from adasampling._ranking.validation import ranks_among
from adasampling._runtime import run_tasks

_MOST_ROWS_PREDICTED = 2000
# A few columns of evidence are scored so quickly that smaller blocks would spend their time in Python.
_ROWS_OF_EVIDENCE = 25_000


class _MemberRanks:
    """Turns single members' scores into ranks, by their scores for a uniform sample of the rows."""

    def __init__(self, singles: np.ndarray, n_rows: int) -> None:
        self._ordered = np.sort(-singles.T, axis=1)
        ties_end = np.array([np.searchsorted(own, own, side="right") for own in self._ordered])
        middle = np.column_stack([(np.arange(len(singles)) + ties_end - 1) // 2, ties_end[:, -1] - 1])
        self._ranks = (1 + middle * (n_rows / len(singles))).astype(np.int32)

    def spread(self, singles: np.ndarray) -> np.ndarray:
        ranks = np.empty(singles.shape, dtype=np.int32)
        for member, scores in enumerate(np.ascontiguousarray(-singles.T)):
            order = np.argsort(scores)  # sorted scores are looked up three times as fast
            ranks[order, member] = self._ranks[member, np.searchsorted(self._ordered[member], scores[order])]
        ranks.sort(axis=1)
        margin = singles.shape[1] // 10
        return ranks[:, [margin, -1 - margin]]


def score(
    columns: Columns, own: PositiveSet, fits: Sequence[Fit], n_jobs: int | None, with_spread: bool = False
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Return the final fit's scores and their spread, and each fold's ranks as ensembles × its positives.

    ``with_spread`` needs the final fit to be the first.
    """
    table, member_ranks = columns.table, None
    if with_spread and table.is_sampled:
        sample = Matrix(columns, fits[0].learnt)[table.survey.sample]
        member_ranks = _MemberRanks(member_scores(fits[0].ensembles[0].members, sample)[1], columns.n_rows)
    cuts = table.prepared.blocks() if columns.n_direct else row_slices(columns.n_rows, 1, _ROWS_OF_EVIDENCE)
    job = fits, own.compared(), with_spread, member_ranks
    blocks, spreads, above = zip(*run_tasks(_score_block, cuts, columns, job, n_jobs=n_jobs), strict=True)
    scores, spread = np.concatenate(blocks), np.concatenate(spreads)
    if with_spread and member_ranks is None:
        spread = _MemberRanks(spread, len(spread)).spread(spread)
    return scores, spread, [1 + np.sum(by_block, axis=0) for by_block in zip(*above, strict=True)]


def sources_alone(columns: Columns, own: PositiveSet, folds: Sequence[Fit]) -> dict[str, float]:
    """Return each source's held-out AUROC."""
    compared, placements = np.flatnonzero(own.compared()), dict[str, list[np.ndarray]]()
    for fit in folds:
        held_out, alone = own.held_out_in(fit.fold), {}
        if columns.n_direct and columns.sources:
            alone[TABLE] = _table_alone(columns, fit, held_out, compared)
        for source, learnt in zip(columns.sources, fit.learnt, strict=False):
            scores = (source.weights * learnt.values.T).sum(axis=1)
            alone[source.name] = scores[held_out], scores[compared]
        for name, (hidden, others) in alone.items():
            placements.setdefault(name, []).append(1 - (ranks_among(hidden, others) - 1) / len(others))
    return {name: np.concatenate(found).mean() for name, found in placements.items()}


def _score_block(
    columns: Columns, job: tuple[Sequence[Fit], np.ndarray, bool, _MemberRanks | None], rows: slice
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Return the final scores, their spread or the members' scores, and the rows above each held-out one."""
    fits, compared, with_spread, member_ranks = job
    direct = columns.table.prepared[rows] if columns.n_direct else None
    scores, spread, above = np.empty(0), np.empty(0), []
    for fit in fits:
        block = Matrix(columns, fit.learnt).joined(direct, rows)
        if fit.fold is not None:
            found = (block_scores(ensemble.members, block)[compared[rows]] for ensemble in fit.ensembles)
            above.append(np.array([*map(ranks_among, fit.held_out_scores, found)]) - 1)
        elif with_spread:
            scores, spread = member_scores(fit.ensembles[0].members, block)
            spread = spread if member_ranks is None else member_ranks.spread(spread)
        else:
            scores = block_scores(fit.ensembles[0].members, block).copy()
    return scores, spread, above


def _table_alone(
    columns: Columns, fit: Fit, held_out: np.ndarray, compared: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Score rows with every source set to its mean."""
    at_hand = np.intersect1d(compared, columns.table.survey.sample, assume_unique=True)
    others = np.random.default_rng(0).permutation(at_hand if len(at_hand) else compared)
    X = Matrix(columns, fit.learnt)[np.r_[held_out, others[:_MOST_ROWS_PREDICTED]]]
    X[:, columns.n_direct :] = 0
    scores = mean_probabilities(fit.ensembles[0].members, X, n_jobs=1)[:, 1]
    return scores[: len(held_out)], scores[len(held_out) :]
