"""The bundled data. Sources, credits and terms are in the README beside the files."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from adasampling._bundled import DATA
from adasampling._messages import one_of

if TYPE_CHECKING:
    from adasampling._pretrained import Pretrained

__all__ = [
    "brca",
    "disease_genes",
    "disease_sets",
    "files",
    "genes",
    "ionosphere",
    "paper_tables",
    "path",
    "phenotypes",
    "pima",
    "pretrained",
    "sonar",
    "wdbc",
]

_DISEASES = ("epileptic_encephalopathy", "dilated_cardiomyopathy", "als")


def files() -> list[str]:
    """Return the names of the bundled files."""
    return sorted(file.name for file in DATA.rglob("*.*"))


def path(name: str) -> Path:
    """Return where a bundled file is, such as ``"brca.csv"`` or ``"als.2025.txt"``."""
    one_of("name", name, tuple(files()))
    return next(DATA.rglob(name))


def brca() -> pd.DataFrame:
    """The R package's 683 breast biopsies: nine features, and ``cla`` (malignant or benign).

    Rows are named ``p_1`` to ``p_683``, as R's vignette names them.
    """
    return _uci("brca", "malignant", "benign")


def ionosphere() -> pd.DataFrame:
    """351 radar returns: 34 features, and ``cla`` (bad or good)."""
    return _uci("ionosphere", "bad", "good")


def pima() -> pd.DataFrame:
    """768 patients: eight features, and ``cla`` (diabetic or not diabetic)."""
    return _uci("pima", "diabetic", "not diabetic")


def sonar() -> pd.DataFrame:
    """208 sonar returns: 60 features, and ``cla`` (rock or mine)."""
    return _uci("sonar", "rock", "mine")


def wdbc() -> pd.DataFrame:
    """569 breast masses: 30 features, and ``cla`` (malignant or benign)."""
    return _uci("wdbc", "malignant", "benign")


def paper_tables() -> pd.DataFrame:
    """Tables 2 and 3 of Yang, Liu and Yang (2017), in the layout of ``run_benchmark``."""
    return pd.read_csv(path("paper_tables.csv"))


def genes() -> pd.DataFrame:
    """19,324 human genes by symbol: 12 gnomAD constraint columns and 53 GTEx tissues, with gaps."""
    return pd.read_csv(path("genes_gnomad_gtex.tsv.gz"), sep="\t", index_col=0)


def disease_sets(release: int = 2025) -> dict[str, list[str]]:
    """The genes of three diseases in the Human Phenotype Ontology's release of 2025 or 2019."""
    one_of("release", str(release), ("2019", "2025"))
    return {name: path(f"{name}.{release}.txt").read_text("utf-8").split() for name in _DISEASES}


def disease_genes() -> list[str]:
    """Every gene with any annotation in the ontology's release of 2025, for use as ``background``."""
    return path("any_hpo_gene.2025.txt").read_text("utf-8").split()


def phenotypes(*, names: bool = True) -> dict[str, list[str]]:
    """The genes of every term of the Human Phenotype Ontology (2025-01-16), with those of the terms below it.

    Parameters
    ----------
    names
        Whether the keys are names, such as "Dilated cardiomyopathy", or ids, such as "HP:0001644".

    Returns
    -------
    dict
        HGNC's current symbols for each term that has any genes, as `screen` takes them.
    """
    from adasampling._ids import hpo
    from adasampling._io.databases.gene_sets import under_names

    return under_names(hpo.genes_by_term(), hpo.ontology().names if names else {})


def pretrained() -> "Pretrained":
    """What `pretrain` learnt from all phenotypes, the gene table and ``evidence.human()``.

    Its weights were learnt from the genes that phenotypes gained between 2019 and 2025.
    """
    from adasampling._model import read_model
    from adasampling._pretrained import Pretrained

    return read_model(DATA / "human" / "pretrained.h5", {"pretrained": Pretrained._from_record})


def _uci(name: str, positive: str, negative: str) -> pd.DataFrame:
    # Converted from text, because older pandas may parse the last bit differently from R.
    table = pd.read_csv(path(f"{name}.csv"), index_col=0, dtype=str).astype(float).rename_axis(None)
    table["cla"] = np.where(table.pop("truth") == 1, positive, negative)
    return table
