"""How steady each rank is across the members, and which features drove the top candidates."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from adasampling._engine import Member, map_blocks, mean_probabilities
from adasampling._ranking.features import Features
from adasampling._ranking.method import Ensemble

N_EXPLAINED = 100
_FEATURES_NAMED = 3
# Each member that is ranked on its own takes 16 bytes a row.
_MOST_MEMBERS_RANKED = 20


def scores_with_stability(ensemble: Ensemble, n_jobs: int | None) -> pd.DataFrame:
    """Return each row's score, and the 10th and 90th percentiles of the ranks that single members give it."""
    table = map_blocks(_mean_and_member_scores, ensemble.members, ensemble.X, n_jobs=n_jobs)
    scores, by_member = table[:, 0].copy(), table[:, 1:]
    for member_scores in by_member.T:
        _, level, counts = np.unique(-member_scores, return_inverse=True, return_counts=True)
        member_scores[:] = (np.cumsum(counts) - counts // 2)[level]
    by_member.sort(axis=1)
    margin = by_member.shape[1] // 10
    low, high = by_member[:, [margin, -1 - margin]].astype(np.int64).T
    return pd.DataFrame({"score": scores, "rank_low": low, "rank_high": high})


def explain(
    features: Features, ensemble: Ensemble, positives: np.ndarray, rows: np.ndarray, n_jobs: int | None
) -> tuple[list[str], pd.Series]:
    """Name the features that lift each of ``rows`` most, and give each feature's share of all lifts."""
    names = pd.Index([*features.columns.names, *(["motif"] if features.motif else [])], tupleize_cols=False)
    total, texts = np.zeros(len(names)), []
    for lifts, values in _by_original_column(
        features, ensemble.X[rows], _lifts(ensemble, rows, n_jobs), positives, rows
    ):
        total += lifts.clip(0)
        strongest = [at for at in np.argsort(-lifts, kind="stable")[:_FEATURES_NAMED] if lifts[at] > 1e-9]
        texts.append("; ".join(f"{names[at]} ({'high' if values[at] > 0 else 'low'})" for at in strongest))
    importance = pd.Series(total / (total.sum() or 1), names, name="importance")
    return texts, importance.sort_values(ascending=False, kind="stable")


def _mean_and_member_scores(members: list[Member], block: Any, _: slice) -> np.ndarray:
    scores = [member.fitted.probabilities(block)[:, 1] for member in members]
    return np.column_stack([np.mean(scores, axis=0), *scores[:_MOST_MEMBERS_RANKED]])


def _lifts(ensemble: Ensemble, rows: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """Return how far each row's log-odds fall when one feature is set to its mean, which is 0."""
    n_features = ensemble.X.shape[1]
    variants = ensemble.X[rows][:, None, :] * (1 - np.eye(n_features + 1, n_features, dtype=np.float32))
    scores = mean_probabilities(ensemble.members, variants.reshape(-1, n_features), n_jobs=n_jobs)[:, 1]
    log_odds = logit(scores.clip(1e-12, 1 - 1e-12)).reshape(len(rows), -1)
    return log_odds[:, -1:] - log_odds[:, :-1]


def _by_original_column(
    features: Features, X: np.ndarray, lifts: np.ndarray, positives: np.ndarray, rows: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Components and the signature are sums over columns, so their lifts are shared out term by term."""
    signature, loadings = features.columns.signature, features.columns.loadings
    if signature is None or loadings is None:
        yield from zip(lifts, X, strict=True)
        return
    maps = np.column_stack([loadings, signature.direction(positives)])
    n_maps = maps.shape[1]
    sums = np.array([signature.standardised(row[None])[0] @ maps for row in rows])
    # One slope for all rows: a row's own would explode where its sum happens to be near 0.
    slopes = (lifts[:, :n_maps] * sums).sum(axis=0) / (np.square(sums).sum(axis=0) + 1e-12)
    weights = maps @ slopes
    for row, row_lifts, row_values in zip(rows, lifts, X, strict=True):
        standard = signature.standardised(row[None])[0]
        yield np.r_[standard * weights, row_lifts[n_maps:]], np.r_[standard, row_values[n_maps:]]
