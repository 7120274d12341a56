"""Matching ids, whatever they name and however they are spelt."""

from adasampling._ids.matching import IdMatcher, Matches, dates_among
from adasampling._ids.sites import site_proteins

__all__ = ["IdMatcher", "Matches", "dates_among", "site_proteins"]
