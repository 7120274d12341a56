"""Say when adaptive rounds are likely to have made the ranking worse.

Rounds keep whatever looks positive out of the sample. Where little of that is truly positive, they remove
the very negatives from which the boundary is learnt.
"""

import numpy as np

from adasampling._engine import Engine, PUScheme, mean_probabilities, spawn_seeds, stratified_folds
from adasampling._estimators.target import Target
from adasampling._messages import warn
from adasampling.errors import PluginError
from adasampling.metrics import _Tails

_RARE = 0.1
# Half of fewer labelled rows cannot tell a share.
_FEWEST_LABELLED = 20
# Classes of like size are ordinary classification, or the paper's setting, and no search for rare rows.
_LEAST_UNLABELED_FOR_EACH_LABELLED = 3
# The check has its own seed, so it takes nothing from the caller's random state.
_SEED = 0


def warn_of_harmful_rounds(
    engine: Engine, target: Target, round_scores: np.ndarray, max_samples: int | None
) -> None:
    """Judge rounds that had no prior to limit them, given each round's positive probabilities."""
    n_unlabeled, n_labelled = target.counts
    if n_labelled < _FEWEST_LABELLED or n_unlabeled < _LEAST_UNLABELED_FOR_EACH_LABELLED * n_labelled:
        return
    unlabeled = round_scores[:, (target.codes == 0) & (target.weights > 0)]
    if unlabeled.any() and np.isin(unlabeled, (0, 1)).all():
        warn(
            f"The adaptive rounds probably made the ranking worse: {engine.plugin.name} gives only the "
            "probabilities 0 and 1, so each negative that a round gets wrong is barred from the next sample. "
            "Set n_rounds=0, or use a classifier with graded probabilities, such as a random forest."
        )
        return
    try:
        scores = _scores_by_halves(engine, target, max_samples)
    except PluginError:
        # A classifier may need more rows than half. Advice must not cost the caller a finished fit.
        return
    share = _Tails(target.codes == 1, scores, target.weights).hidden_share()
    if share < _RARE:
        warn(
            "The adaptive rounds may have made the ranking worse: hidden positives look rare (at most about "
            f"{max(share, 0.01):.0%} of the unlabeled rows), so the rounds mostly discard hard negatives. "
            "Set n_rounds=0, or give prior, which limits how many rows they discard."
        )


def _scores_by_halves(engine: Engine, target: Target, max_samples: int | None) -> np.ndarray:
    """Score each half of the rows by one fit on the other, which together cost about as much as a round."""
    scores, used = np.zeros(len(target.codes)), target.used
    halves = stratified_folds(target.codes[used], 2, _SEED)
    for half, seed in zip(halves, spawn_seeds(_SEED, 2), strict=True):
        tested, weights = used[half], target.weights.copy()
        weights[tested] = 0
        _, members = engine.run(PUScheme(target.codes == 1, 1, max_samples, row_weights=weights), [], [seed])
        scores[tested] = mean_probabilities(members, engine.X, tested, n_jobs=engine.n_jobs)[:, 1]
    return scores
