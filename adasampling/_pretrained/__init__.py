"""What was learnt from a whole collection of sets, and the evidence that it gives about one more."""

from adasampling._pretrained.model import Pretrained

__all__ = ["Pretrained"]
