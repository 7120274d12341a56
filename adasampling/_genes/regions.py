"""The genes of a stretch of a chromosome."""

import re

import pandas as pd

from adasampling._ids.hgnc import gene_table
from adasampling._messages import quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_POSITION = r"(\d+(?:\.\d+)?)(?:([km])(?:bp?)?|bp)?"
_REGION = re.compile(rf"(?:chr)?(\d\d?|x|y|mt?)(?::{_POSITION}(?:-|–|\.\.){_POSITION})?")
_UNITS = {None: 1, "k": 1_000, "m": 1_000_000}


def genes_in(region: str) -> list[str]:
    """Return the genes that overlap a region of GRCh38, such as ``chr2:179M-181M``, with both its ends."""
    # Thousands are marked by commas, as in a genome browser. Any other comma may be a decimal mark.
    found = _REGION.fullmatch(re.sub(r"\s|,(?=\d{3}(?![\d]))", "", str(region).lower()))
    if not found:
        raise AdaSamplingError(
            f"{argument('region')} must be like chr2:179M-181M or 2:179,000,000-181,000,000, "
            f"not {quote(region)}."
        )
    chromosome, start, start_unit, end, end_unit = found.groups()
    genes = gene_table()
    genes = genes[genes["chrom"] == {"m": "MT"}.get(chromosome, chromosome.upper())]
    if start is not None:
        last = round(float(end) * _UNITS[end_unit])
        # In 179-181M, the unit serves both numbers.
        shares_unit = start_unit is None and float(start) <= float(end)
        first = round(float(start) * _UNITS[end_unit if shares_unit else start_unit])
        if first > last:
            raise AdaSamplingError(f"The region {quote(region)} ends before it starts.")
        genes = genes[(pd.to_numeric(genes["end"]) >= first) & (pd.to_numeric(genes["start"]) <= last)]
    if genes.empty:
        raise AdaSamplingError(f"No protein-coding gene lies in {quote(region)} on GRCh38.")
    return genes["symbol"].tolist()


def positions() -> pd.Series:
    """Return where each gene lies, as a genome browser takes it, for the genes with a position."""
    genes = gene_table().set_index("symbol")
    genes = genes[genes["chrom"] != ""]
    return "chr" + genes["chrom"].replace("MT", "M") + ":" + genes["start"] + "-" + genes["end"]
