"""The recipe for human disease genes: the bundled rows, evidence and ids, and a geneticist's questions."""

from adasampling._genes.api import prioritize_genes
from adasampling._genes.defaults import OPTIMISM, human_defaults

__all__ = ["OPTIMISM", "human_defaults", "prioritize_genes"]
