"""The biologist's face: from a table and a few known positives to a validated ranking."""

from adasampling._ranking.api import prioritize, prioritize_sets
from adasampling._ranking.result import Ranking

__all__ = ["Ranking", "prioritize", "prioritize_sets"]
