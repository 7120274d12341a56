"""``adaSample`` and ``singleIter``."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from adasampling._engine import Engine, Member, RScheme, mean_probabilities
from adasampling._inputs import (
    LabelledMatrix,
    aligned_columns,
    as_matrix,
    as_privileged,
    feature_weights_for,
    select_rows,
)
from adasampling._messages import checked_weights, counted, first_few, positive_number, warn, whole_number
from adasampling._random import check_seed
from adasampling._registry.contract import Plugin
from adasampling._runtime import one_call, progress_bar
from adasampling._spelling import argument
from adasampling._types import ClassifierChoice, Data, FeatureWeights, Rows

ROUND_SEEDS = range(1, 6)


@one_call
def adaSample(
    Ps: Rows,
    Ns: Rows,
    train_mat: Data,
    test_mat: Data,
    classifier: ClassifierChoice = "svm",
    s: int = 1,
    C: int = 1,
    sampleFactor: float = 1,
    weights: FeatureWeights | None = None,
    *,
    privileged: Data | str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = False,
) -> pd.DataFrame:
    """Learn from noisy labels by adaptive sampling, and return R's probabilities for the same seed.

    Parameters
    ----------
    Ps, Ns
        The rows of ``train_mat`` labelled positive and negative (or unlabeled): names or a boolean
        mask, or positions from 0 where rows have no names. Their order affects the draws.
    train_mat, test_mat
        A DataFrame, array, sparse matrix or AnnData, with one row a sample.
    classifier
        A name from ``available_classifiers()``, or an unfitted classifier.
    s
        The seed of the first ensemble member. The others use 2…C and the five rounds 1…5, as in R.
    C
        The number of classifiers that are averaged.
    sampleFactor
        Draws from each class, as a multiple of the smaller class.
    weights
        One weight a feature, for ``wKNN``.
    privileged
        Features known for the training rows only, for a classifier such as ``spupil``.
    n_jobs
        The number of cores; all by default. It never changes the result.
    progress
        Whether to show a progress bar; None shows one on a terminal.

    Returns
    -------
    A DataFrame with the columns ``P`` and ``N``, and the row names of ``test_mat``.
    """
    seeds = member_seeds(check_seed(argument("s"), s), whole_number("C", C))
    train = as_matrix(train_mat, name=argument("train_mat")).require_finite()
    test = train if test_mat is train_mat else _test_matrix(test_mat, argument("test_mat"), train)
    scheme = RScheme(*_labelled_rows(train, Ps, Ns), positive_number(argument("sampleFactor"), sampleFactor))
    engine = _engine(classifier, train, weights, privileged)
    with progress_bar(progress, len(ROUND_SEEDS) + len(seeds), "fit") as bar:
        _, members = replace(engine, n_jobs=n_jobs, bar=bar).run(scheme, ROUND_SEEDS, seeds)
        return _predictions(members, test, n_jobs=n_jobs, bar=bar)


@one_call
def singleIter(
    Ps: Rows,
    Ns: Rows,
    dat: Data,
    test: Data | None = None,
    pos_probs: ArrayLike | None = None,
    una_probs: ArrayLike | None = None,
    classifier: ClassifierChoice = "svm",
    sampleFactor: float = 1,
    seed: int = 1,
    weights: FeatureWeights | None = None,
    *,
    privileged: Data | str | None = None,
) -> pd.DataFrame:
    """Fit one classifier on one draw from ``Ps`` and ``Ns``, and predict ``test``, or else all of ``dat``.

    ``pos_probs`` and ``una_probs`` are sampling weights, in the order of ``Ps`` and ``Ns``; without them
    the draws are uniform. The other arguments and the result are those of ``adaSample``.
    """
    train = as_matrix(dat, name="dat").require_finite()
    tested = train if test is None else _test_matrix(test, "test", train)
    positives, negatives = _labelled_rows(train, Ps, Ns)
    pools = RScheme(positives, negatives, positive_number("sampleFactor", sampleFactor)).pools_for(
        None if pos_probs is None else checked_weights("pos_probs", pos_probs, len(positives), "positive"),
        None if una_probs is None else checked_weights("una_probs", una_probs, len(negatives), "negative"),
    )
    members = _engine(classifier, train, weights, privileged).fit(pools, [check_seed("seed", seed)])
    return _predictions(members, tested, n_jobs=None)


def member_seeds(first: int, count: int) -> list[int]:
    return [first, *range(2, count + 1)]


def _test_matrix(data: Any, name: str, train: LabelledMatrix) -> LabelledMatrix:
    test = as_matrix(data, name=name).require_finite()
    return replace(test, values=aligned_columns(test, train))


def _labelled_rows(train: LabelledMatrix, Ps: Rows, Ns: Rows) -> tuple[np.ndarray, np.ndarray]:
    first, second = argument("Ps"), argument("Ns")
    positives, negatives = select_rows(train, Ps, first), select_rows(train, Ns, second)
    counts = [np.bincount(rows, minlength=train.n_rows) for rows in (positives, negatives)]
    for where, odd in (
        (f"more than once in {first}", counts[0] > 1),
        (f"more than once in {second}", counts[1] > 1),
        (f"in both {first} and {second}", counts[0] * counts[1] > 0),
    ):
        if odd.any():
            rows = counted(int(odd.sum()), "row")
            warn(f"Found {rows} {where}, and used every mention, as R does: {first_few(train.rows[odd])}.")
    return positives, negatives


def _engine(
    classifier: ClassifierChoice,
    train: LabelledMatrix,
    weights: FeatureWeights | None,
    privileged: Data | str | None,
) -> Engine:
    return Engine(
        Plugin(classifier),
        train.values,
        None if privileged is None else as_privileged(privileged, train),
        feature_weights_for(weights, train, "weights"),
    )


def _predictions(members: list[Member], test: LabelledMatrix, **running: Any) -> pd.DataFrame:
    probabilities = mean_probabilities(members, test.values, **running)
    return pd.DataFrame({"P": probabilities[:, 1], "N": probabilities[:, 0]}, index=test.rows.copy())
