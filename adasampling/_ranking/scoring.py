"""Score every row with all the fits of a set, in one pass over the table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from adasampling._engine import block_scores, member_scores
from adasampling._inputs import row_slices
from adasampling._ranking.plan import Plan
from adasampling._ranking.study import Fit, Study
from adasampling._ranking.validation import ranks_among
from adasampling._runtime import run_tasks

# A few columns of evidence are scored so quickly that smaller blocks would spend their time in Python.
_ROWS_OF_EVIDENCE = 25_000


@dataclass(frozen=True)
class Scored:
    scores: np.ndarray
    """From the final fit, if that was among the fits."""
    spread: np.ndarray
    """Rows × 2, if asked for: the 10th and 90th percentiles of the ranks that single members give."""
    ranks: np.ndarray
    """Methods × positives: the held-out rank, or NaN."""
    held_out_scores: np.ndarray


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


@dataclass(frozen=True)
class _Job:
    fits: Sequence[Fit]
    compared: np.ndarray
    with_spread: bool
    member_ranks: _MemberRanks | None


def score(study: Study, plan: Plan, fits: Sequence[Fit], with_spread: bool = False) -> Scored:
    """``with_spread`` needs the final fit to be the first."""
    columns, member_ranks = study.design.columns, None
    if with_spread and len(columns.sample) < study.design.n_rows:
        sample = study.matrix(fits[0])[columns.survey.sample]
        member_ranks = _MemberRanks(
            member_scores(fits[0].ensembles[0].members, sample)[1], study.design.n_rows
        )
    job = _Job(fits, plan.compared(), with_spread, member_ranks)
    cuts = (
        columns.prepared.blocks()
        if study.design.n_direct
        else row_slices(study.design.n_rows, 1, _ROWS_OF_EVIDENCE)
    )
    blocks = run_tasks(_score_block, cuts, study, job, n_jobs=study.methods[0].n_jobs)
    scores, spread = (np.concatenate([block[place] for block in blocks]) for place in (0, 1))
    if with_spread and member_ranks is None:
        spread = _MemberRanks(spread, len(spread)).spread(spread)
    ranks, held_out_scores = np.full((2, len(study.methods), len(plan.positives)), np.nan)
    for place, fit in enumerate(fit for fit in fits if fit.fold is not None):
        ranks[:, plan.folds == fit.fold] = 1 + sum(block[2][place] for block in blocks)
        held_out_scores[:, plan.folds == fit.fold] = fit.held_out_scores
    return Scored(scores, spread, ranks, held_out_scores)


def _score_block(study: Study, job: _Job, rows: slice) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Return the final scores, their spread or the members' scores, and the rows above each held-out one."""
    direct = study.design.columns.prepared[rows] if study.design.n_direct else None
    scores, spread, above, compared = np.empty(0), np.empty(0), [], job.compared[rows]
    for fit in job.fits:
        block = study.matrix(fit).joined(direct, rows)
        if fit.fold is None and job.with_spread:
            scores, spread = member_scores(fit.ensembles[0].members, block)
            spread = spread if job.member_ranks is None else job.member_ranks.spread(spread)
            continue
        found = [block_scores(ensemble.members, block) for ensemble in fit.ensembles]
        if fit.fold is None:
            scores = found[0].copy()
        else:
            pairs = zip(fit.held_out_scores, found, strict=True)
            above.append(
                np.array([ranks_among(held_out, others[compared]) - 1 for held_out, others in pairs])
            )
    return scores, spread, above
