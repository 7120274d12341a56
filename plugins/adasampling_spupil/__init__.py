"""SPUPIL: positive-unlabeled learning with features that only the training rows have."""

from adasampling_spupil._estimator import SPUPIL, in_loop

__all__ = ["SPUPIL", "in_loop"]
