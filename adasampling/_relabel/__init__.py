"""Find and correct wrong labels."""

from adasampling._relabel.api import relabel

__all__ = ["relabel"]
