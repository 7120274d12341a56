"""From a patient's phenotypes to genes: a recipe in which the genes of similar diseases are the positives."""

from adasampling._patients.api import prioritize_patient

__all__ = ["prioritize_patient"]
