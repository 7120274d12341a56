"""The bundled evidence about human genes. Credits and terms are in the README beside the files."""

from adasampling._bundled import DATA
from adasampling._io.gene_sets import read_gene_sets
from adasampling._io.networks import read_network
from adasampling.evidence._annotations import Annotations
from adasampling.evidence._network import Network
from adasampling.evidence._protocol import Evidence

_NETWORKS = (
    ("STRING", "string_v12.tsv.gz", "12.0, scores of 800 or more", "linked to"),
    ("IntAct", "intact.tsv.gz", "2022-12", "binds"),
)
_ANNOTATIONS = (
    ("GO", "go.gmt.gz", "2024-09"),
    ("Reactome", "reactome.gmt.gz", "2025-01"),
    ("Pfam", "pfam.gmt.gz", "Bioconductor 3.20"),
)


def human() -> list[Evidence]:
    """Load the bundled sources on human protein-coding genes, which go by HGNC's current symbols.

    Returns
    -------
    list
        The networks STRING and IntAct, and the annotations GO, Reactome and Pfam. With a table that has
        other ids or older symbols, pass ``aliases="hgnc"`` too.
    """
    folder = DATA / "human"
    sources: list[Evidence] = [
        Network(read_network(folder / file), name=name, release=release, verb=verb)
        for name, file, release, verb in _NETWORKS
    ]
    for name, file, release in _ANNOTATIONS:
        sets = read_gene_sets(folder / file, names=True, descriptions=True)
        if name == "Pfam":  # Its families come without names.
            sets = {f"protein family {accession}": genes for accession, genes in sets.items()}
        sources.append(Annotations(sets, name=name, release=release))
    return sources
