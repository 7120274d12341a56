"""Ensemble prediction, a block of rows at a time, so that memory never grows as rows × sample size."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from tqdm import tqdm

from adasampling._inputs import row_slices
from adasampling._registry.contract import Fitted
from adasampling._runtime import run_tasks

# Each member that is ranked on its own takes 16 bytes a row.
MOST_SINGLE_MEMBERS = 20


@dataclass(frozen=True)
class Member:
    """A fitted classifier, and the matrix rows that it was trained on."""

    fitted: Fitted
    rows: np.ndarray


# Summarises what the members make of a prepared block; the slice says which rows the block holds.
Summary = Callable[[list[Member], Any, slice], np.ndarray]


def map_blocks(
    summary: Summary,
    members: list[Member],
    X: Any,
    rows: np.ndarray | None = None,
    *,
    n_jobs: int | None,
    bar: tqdm | None = None,
) -> np.ndarray:
    """Stack ``summary`` over blocks of ``X``, or of its ``rows``."""
    blocks = row_slices(X.shape[0] if rows is None else len(rows), X.shape[1])
    if bar is not None:
        bar.unit = "block"
        bar.reset(len(blocks))
    job = (summary, members, rows)
    return np.concatenate(run_tasks(_summarise, blocks, X, job, n_jobs=n_jobs, bar=bar))


def mean_probabilities(
    members: list[Member],
    X: Any,
    rows: np.ndarray | None = None,
    *,
    n_jobs: int | None,
    bar: tqdm | None = None,
) -> np.ndarray:
    return map_blocks(_mean, members, X, rows, n_jobs=n_jobs, bar=bar)


def block_scores(members: list[Member], block: Any) -> np.ndarray:
    """Return the ensemble's probability of class 1 for rows that are already one block."""
    return _mean(members, members[0].fitted.prepared(block), slice(None))[:, 1]


def member_scores(members: list[Member], block: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the ensemble's probability of class 1, and that of a few single members as rows × members."""
    first = members[0].fitted
    block = first.prepared(block)
    if first.has_members:
        return first.probabilities(block)[:, 1], first.member_probabilities(block)[:, :MOST_SINGLE_MEMBERS]
    singles = [member.fitted.probabilities(block)[:, 1] for member in members[:MOST_SINGLE_MEMBERS]]
    others = (member.fitted.probabilities(block)[:, 1] for member in members[MOST_SINGLE_MEMBERS:])
    return sum(chain(singles, others), np.zeros(1)) / len(members), np.column_stack(singles)


def out_of_bag_probabilities(members: list[Member], X: Any, *, n_jobs: int | None) -> np.ndarray:
    """Average, for each training row, the members that did not see it. NaN where all did."""
    return map_blocks(_out_of_bag_mean, members, X, n_jobs=n_jobs)


def _summarise(X: Any, job: tuple[Summary, list[Member], np.ndarray | None], block: slice) -> np.ndarray:
    summary, members, rows = job
    values = X[block if rows is None else rows[block]]
    return summary(members, members[0].fitted.prepared(values), block)


def _mean(members: list[Member], block: Any, _: slice) -> np.ndarray:
    # Added in the members' order, as R adds them.
    total = members[0].fitted.probabilities(block).copy()
    for member in members[1:]:
        total += member.fitted.probabilities(block)
    return total / len(members)


def _out_of_bag_mean(members: list[Member], block: Any, rows: slice) -> np.ndarray:
    total = np.zeros((block.shape[0], members[0].fitted.n_classes))
    votes = np.zeros((block.shape[0], 1))
    for member in members:
        unseen = np.ones_like(votes)
        unseen[member.rows[(member.rows >= rows.start) & (member.rows < rows.stop)] - rows.start] = 0
        total += unseen * member.fitted.probabilities(block)
        votes += unseen
    return total / np.where(votes > 0, votes, np.nan)
