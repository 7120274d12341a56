"""Scoring every phosphosite for every kinase: a recipe over ``screen``."""

from adasampling._kinases.api import assign_kinases

__all__ = ["assign_kinases"]
