"""Learning once from a whole collection of sets."""

from adasampling._pretraining.api import pretrain

__all__ = ["pretrain"]
