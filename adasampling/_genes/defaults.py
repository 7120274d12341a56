"""What the recipes for genes and for patients bring, so that the user need not."""

from typing import Any

import pandas as pd

from adasampling import datasets, evidence
from adasampling._genes.regions import positions
from adasampling._ids import IdMatcher, hgnc, hpo
from adasampling._ids.diseases import name_of
from adasampling._messages import listed
from adasampling._notes import Note
from adasampling._pretrained import Pretrained
from adasampling._ranking.options import listed_sources
from adasampling._ranking.sources import TABLE
from adasampling.evidence._position import Position

RELEASES = f"gnomAD 2.1, GTEx v7, {hgnc.RELEASE}, {hpo.RELEASE}"
GAPS = {"gaps": "Values that gnomAD or GTEx lack were filled with the column's median."}
OPTIMISM = Note(
    "recipe",
    "caution",
    "Figures over all known genes are optimistic, since some of their terms and links were written after the "
    "disease was found. Genes with no disease yet rank lower still.",
)


def human_rows() -> pd.DataFrame:
    """Return every protein-coding gene by its current symbol, with what the bundled table has of it."""
    genes, table = hgnc.gene_table(), datasets.genes()
    symbols = sorted(genes.loc[genes["coding"], "symbol"])
    found = IdMatcher(table.index, "hgnc").match(symbols).found
    return table.reindex([found.get(symbol) for symbol in symbols]).set_axis(pd.Index(symbols, name="gene"))


def filled(rows: pd.DataFrame) -> pd.DataFrame:
    """Fill the gaps as a ranking would, but without its warning: the user can do nothing about these."""
    return rows.fillna(rows.median())


def add_bundled(arguments: dict[str, Any], is_locus: bool) -> list[str]:
    """Fill in the evidence and the pretrained model, and return remarks on what is left out of them."""
    sources = listed_sources(arguments["evidence"]) if "evidence" in arguments else evidence.human()
    model, remarks = arguments.get("pretrained"), []
    if model is None:
        model, names = datasets.pretrained(), {TABLE, *(getattr(source, "name", "") for source in sources)}
        if lacking := [name for name in model.sources if name not in names]:
            remarks.append(f"The bundled model was not used, since the evidence lacks {listed(lacking, 8)}.")
        if lacking or "pretrained" in arguments:
            model = model._without(model.sources) if arguments["other_sets"] else None
    if is_locus and (places := [source.name for source in sources if isinstance(source, Position)]):
        sources = [source for source in sources if not isinstance(source, Position)]
        model = model._without(places) if isinstance(model, Pretrained) else model
        remarks.append("Position is left out of the evidence, since it must not decide within a locus.")
    arguments |= {"evidence": sources, "pretrained": model}
    return remarks


def described(rows: pd.DataFrame, diseases: dict[str, list[str]]) -> pd.DataFrame:
    genes = rows.index
    own = [diseases.get(gene, ()) for gene in genes.tolist()]
    columns = {
        "n_missing": rows.isna().sum(axis=1),
        "name": hgnc.gene_table().set_index("symbol")["name"].reindex(genes),
        "position": positions().reindex(genes, fill_value=""),
        "disease_gene": genes.isin(list(diseases)),
        "diseases": list(map(" ".join, own)),
        "disease_names": ["; ".join(dict.fromkeys(map(name_of, ids))) for ids in own],
    }
    return pd.DataFrame(columns, genes)
