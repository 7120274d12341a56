"""The recipe for human disease genes: the bundled rows, evidence and ids, and a geneticist's questions."""

from adasampling._genes.api import prioritize_genes, screen_genes

__all__ = ["prioritize_genes", "screen_genes"]
