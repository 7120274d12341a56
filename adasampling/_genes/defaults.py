"""What the recipe brings, so that the user need not."""

import pandas as pd

from adasampling import datasets
from adasampling._ids import IdMatcher
from adasampling._ids.hgnc import gene_table
from adasampling._notes import Note

OPTIMISM = Note(
    "recipe",
    "caution",
    "Figures over all known genes are optimistic, since some of their terms and links were written after the "
    "disease was found. Genes with no disease yet rank lower than even the forecast says.",
)


def human_rows() -> pd.DataFrame:
    """Return every protein-coding gene by its current symbol, with what the bundled table has of it."""
    genes, table = gene_table(), datasets.genes()
    symbols = sorted(genes.loc[genes["coding"], "symbol"])
    found = IdMatcher(table.index, "hgnc").match(symbols).found
    return table.reindex([found.get(symbol) for symbol in symbols]).set_axis(pd.Index(symbols, name="gene"))


def filled(rows: pd.DataFrame) -> pd.DataFrame:
    """Fill the gaps as a ranking would, but without its warning: the user can do nothing about these."""
    return rows.fillna(rows.median())
