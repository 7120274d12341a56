"""From rows, evidence and known positives to validated rankings. ``driver.py`` has the whole path."""

from adasampling._ranking.api import prioritize, prioritize_sets, screen
from adasampling._ranking.model import RankingModel
from adasampling._ranking.options import Options
from adasampling._ranking.ranking_result import Ranking
from adasampling._ranking.screen_result import Screen

__all__ = ["Options", "Ranking", "RankingModel", "Screen", "prioritize", "prioritize_sets", "screen"]
