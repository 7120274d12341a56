"""The bundled evidence about human genes. Credits and terms are in the README beside the files."""

import pandas as pd

from adasampling._bundled import DATA
from adasampling._ids.hgnc import gene_table
from adasampling._io.databases.bundled import CodedSets, bundled_edges, bundled_sets
from adasampling._io.databases.gene_sets import under_names
from adasampling.evidence._annotations import Annotations
from adasampling.evidence._mouse import mouse_systems
from adasampling.evidence._network import Network
from adasampling.evidence._position import Position
from adasampling.evidence._protocol import Evidence

_NETWORKS = (
    ("STRING", "string_v12.tsv.gz", "12.0, scores of 800 or more", "linked to"),
    ("IntAct", "intact.tsv.gz", "2022-12", "binds"),
)
_FOLDER = DATA / "human"


def human() -> list[Evidence]:
    """Load the bundled sources on human protein-coding genes, which go by HGNC's current symbols.

    Returns
    -------
    list
        The networks STRING and IntAct, the annotations GO, Reactome and Pfam, the organ systems that are
        abnormal in mutant mice, and position on the genome. With a table that has other ids or older
        symbols, pass ``aliases="hgnc"`` too.
    """
    networks = [
        Network(bundled_edges(_FOLDER / file), name=name, release=release, verb=verb)
        for name, file, release, verb in _NETWORKS
    ]
    genes = gene_table().set_index("symbol")
    return [
        *networks,
        Annotations(_named(*bundled_sets(_FOLDER / "go.gmt.gz")), name="GO", release="2024-09"),
        Annotations(_named(*bundled_sets(_FOLDER / "reactome.gmt.gz")), name="Reactome", release="2025-01"),
        Annotations(_protein_families(), name="Pfam", release="Bioconductor 3.20"),
        mouse_systems(bundled_sets(_FOLDER / "mouse_systems.gmt.gz")[0]),
        Position(genes[genes["chrom"] != ""], name="position", release="GRCh38, Ensembl 100"),
    ]


def _protein_families() -> CodedSets:
    sets, _ = bundled_sets(_FOLDER / "pfam.gmt.gz")
    table = pd.read_csv(_FOLDER / "pfam_names.tsv.gz", sep="\t")
    names = dict(zip(table["pfam"].tolist(), table["name"].tolist(), strict=True))
    return _named(sets, [f"protein family {names.get(family, family)}" for family in sets.terms])


def _named(sets: CodedSets, names: list[str]) -> CodedSets:
    labels = under_names({term: [] for term in sets.terms}, dict(zip(sets.terms, names, strict=True)))
    return sets._replace(terms=list(labels))
