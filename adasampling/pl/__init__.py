"""Plots. Each takes ``ax=`` and returns the Axes."""

from adasampling.pl._labels import label_changes
from adasampling.pl._ranking import feature_importance, motif, recovery, score_distribution, top_candidates
from adasampling.pl._study import decision_boundary, round_scores

__all__ = [
    "decision_boundary",
    "feature_importance",
    "label_changes",
    "motif",
    "recovery",
    "round_scores",
    "score_distribution",
    "top_candidates",
]
