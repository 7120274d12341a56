"""The biologist's face: from rows, evidence and a few known positives to validated rankings."""

from adasampling._ranking.api import prioritize, prioritize_sets
from adasampling._ranking.model import RankingModel
from adasampling._ranking.options import RankingArguments
from adasampling._ranking.result import Ranking
from adasampling._ranking.screen_result import Screen
from adasampling._ranking.screening import screen

__all__ = [
    "Ranking",
    "RankingArguments",
    "RankingModel",
    "Screen",
    "prioritize",
    "prioritize_sets",
    "screen",
]
