"""What the ranking is held against: fame alone, and each source alone."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from adasampling._engine import mean_probabilities
from adasampling._ranking.design import Design
from adasampling._ranking.plan import Plan
from adasampling._ranking.sources import TABLE
from adasampling._ranking.study import Fit, Study
from adasampling._ranking.validation import ranks_among

_MOST_ROWS_PREDICTED = 2000


def fame_ranks(design: Design, plan: Plan) -> np.ndarray | None:
    if design.fame is None:
        return None
    return ranks_among(design.fame[plan.positives], design.fame[plan.compared()])


def sources_alone(study: Study, plan: Plan, fits: Sequence[Fit]) -> pd.DataFrame:
    """Return each source's held-out AUROC, its coverage and its release."""
    design, compared = study.design, np.flatnonzero(plan.compared())
    placements: dict[str, list[np.ndarray]] = {}
    for fit in (fit for fit in fits if fit.fold is not None):
        held_out = plan.positives[plan.folds == fit.fold]
        alone = {}
        if design.n_direct and design.sources:
            alone[TABLE] = _table_alone(study, fit, held_out, compared)
        for source, part in zip(design.sources, fit.parts, strict=True):
            scores = (source.weights * part.values.T).sum(axis=1)
            alone[source.name] = scores[held_out], scores[compared]
        for name, (own, others) in alone.items():
            placements.setdefault(name, []).append(1 - (ranks_among(own, others) - 1) / len(others))
    facts = {TABLE: (1.0, "")} if design.n_direct else {}
    facts |= {
        s.name: (float(s.covered.mean()), str(getattr(s.evidence, "release", ""))) for s in design.sources
    }
    table = pd.DataFrame(facts.values(), pd.Index(list(facts), name="source"), ["coverage", "release"])
    aurocs = {name: np.concatenate(found).mean() for name, found in placements.items()}
    return table.assign(auroc=pd.Series(aurocs, dtype=float))


def _table_alone(
    study: Study, fit: Fit, held_out: np.ndarray, compared: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Score rows with every source set to its mean."""
    at_hand = np.intersect1d(compared, study.design.columns.survey.sample, assume_unique=True)
    others = np.random.default_rng(0).permutation(at_hand if len(at_hand) else compared)[
        :_MOST_ROWS_PREDICTED
    ]
    X = study.matrix(fit)[np.r_[held_out, others]]
    X[:, study.design.n_direct :] = 0
    scores = mean_probabilities(fit.ensembles[0].members, X, n_jobs=1)[:, 1]
    return scores[: len(held_out)], scores[len(held_out) :]
