"""HGNC's table of human genes, as bundled."""

from functools import cache
from pathlib import Path

import pandas as pd

from adasampling._bundled import DATA

RELEASE = "HGNC 2026-06-25"


@cache
def gene_table() -> pd.DataFrame:
    """One row a gene, with "" where a cell is empty. Callers share it, so none may change it.

    ``coding`` is false for the few genes that are listed only because their symbol is another's alias.
    """
    coding, others = (_read(DATA / "human" / name) for name in ("gene_ids.tsv.gz", "other_genes.tsv"))
    others["coding"] = others.pop("locus_type") == "complex locus constituent"
    others = others.reindex(columns=[*coding.columns, "coding"], fill_value="")
    return pd.concat([coding.assign(coding=True), others], ignore_index=True)


def _read(path: Path) -> pd.DataFrame:
    from pyarrow import csv, string, system_memory_pool

    # Only these would be taken for numbers.
    types = dict.fromkeys(("entrez", "chrom", "start", "end"), string())
    options = csv.ParseOptions(delimiter="\t"), csv.ConvertOptions(column_types=types)
    table = csv.read_csv(path, csv.ReadOptions(use_threads=False), *options, system_memory_pool())
    return table.to_pandas(system_memory_pool(), deduplicate_objects=False, use_threads=False).astype(object)
