"""Scoring every phosphosite for every kinase: a recipe on the driver of ``screen``."""

from adasampling._kinases.api import assign_kinases

__all__ = ["assign_kinases"]
