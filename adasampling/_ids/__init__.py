"""Matching ids, whatever they name and however they are spelt."""

from adasampling._ids.matching import IdMatcher, Matches, dates_among, gain_from_hgnc
from adasampling._ids.sites import site_proteins
from adasampling._ids.synonyms import current_names

__all__ = ["IdMatcher", "Matches", "current_names", "dates_among", "gain_from_hgnc", "site_proteins"]
