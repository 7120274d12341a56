"""Phosphosites' kinases, as a recipe on the driver of ``screen``, and kinases' activities."""

from adasampling._kinases.activity import kinase_activity
from adasampling._kinases.api import assign_kinases
from adasampling._kinases.network import kinase_network

__all__ = ["assign_kinases", "kinase_activity", "kinase_network"]
