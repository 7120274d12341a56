"""The genes of stretches of chromosomes."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids.hgnc import gene_table
from adasampling._io.databases.bed import Interval, read_bed
from adasampling._messages import counted, first_few, listed, quote
from adasampling._notes import Note
from adasampling._ranking.run import Run
from adasampling._ranking.selection import several
from adasampling._ranking.validation import best_first
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

LOCI_NAMED = 5
_POSITION = r"(\d+(?:\.\d+)?)(?:([km])(?:bp?)?|bp)?"
_REGION = re.compile(rf"(?:chr)?(\d\d?|x|y|mt?)(?::{_POSITION}(?:-|–|\.\.){_POSITION})?")
_UNITS = {None: 1, "k": 1_000, "m": 1_000_000}
_BED_NAME = re.compile(r".*\.bed(?:\.gz)?", re.IGNORECASE)


def loci_of(regions: Iterable[Any]) -> dict[str, list[str]]:
    """Return the genes of each locus, from regions as text and BED files. Lines of one name are one locus."""
    loci: dict[str, dict[str, None]] = {}
    for region in regions:
        is_file = isinstance(region, os.PathLike) or _BED_NAME.fullmatch(str(region))
        for interval in read_bed(region) if is_file else [_parsed(region)]:
            name = interval.name or f"{interval.chromosome}:{interval.first}-{interval.last}"
            loci.setdefault(name, {}).update(dict.fromkeys(_overlapping(interval)))
    if not any(loci.values()):
        raise AdaSamplingError(f"No protein-coding gene lies in {first_few(loci)} on GRCh38.")
    return {name: list(genes) for name, genes in loci.items()}


def within_regions(
    region: Any, arguments: dict[str, Any], notes: list[Note], methods: dict[str, str]
) -> dict[str, list[str]]:
    """Make the genes of any regions the candidates, note that, and return the genes of each locus."""
    if not (regions := several(region)):
        return {}
    if arguments.get("candidates") is not None:
        raise AdaSamplingError(f"Give either {argument('candidates')} or {argument('region')}.")
    loci, table = loci_of(regions), gene_table()
    arguments["candidates"] = list(dict.fromkeys(gene for genes in loci.values() for gene in genes))
    n_unplaced = (table["coding"] & (table["chrom"] == "")).sum()
    text = (
        f"{listed(list(loci))} on GRCh38 hold{'s' * (len(loci) == 1)} "
        f"{counted(len(arguments['candidates']), 'protein-coding gene')}. "
        f"No region finds the {n_unplaced:,} genes that have no position in the bundled table."
    )
    notes.append(Note("recipe", "remark", text))
    if empty := [name for name, genes in loci.items() if not genes]:
        text = f"No protein-coding gene lies in {first_few(empty)} on GRCh38."
        notes.append(Note("recipe", "warning", text))
    methods["region"] = f"Only genes in {listed(list(loci), LOCI_NAMED)} (GRCh38) were listed."
    return loci


def with_loci(about: pd.DataFrame, loci: Mapping[str, list[str]], run: Run) -> pd.DataFrame:
    """Add each listed gene's loci, first the one in which it ranks best, and its rank in that one."""
    if not loci:
        return about
    genes, detail = run.rows.ids, run.outcomes[None].detail
    assert detail is not None
    ranked = genes[best_first(detail.scores, run.sets[None].shown())]
    place = {gene: at for at, gene in enumerate(ranked.tolist())}
    standings: dict[str, list[tuple[int, str]]] = {}
    for name, members in loci.items():
        for rank, gene in enumerate(sorted(place.keys() & members, key=place.__getitem__), 1):
            standings.setdefault(gene, []).append((rank, name))
    rows = [sorted(standings.get(gene, [(0, "")])) for gene in genes.tolist()]
    names = ["; ".join(name for _, name in own) for own in rows]
    return about.assign(locus=names, locus_rank=[own[0][0] for own in rows])


def _parsed(region: Any) -> Interval:
    """Read a region such as ``chr2:179M-181M``, which holds both its ends."""
    # Thousands are marked by commas, as in a genome browser. Any other comma may be a decimal mark.
    found = _REGION.fullmatch(re.sub(r"\s|,(?=\d{3}(?![\d]))", "", str(region).lower()))
    if not found:
        raise AdaSamplingError(
            f"{argument('region')} must be like chr2:179M-181M or 2:179,000,000-181,000,000, "
            f"not {quote(region)}."
        )
    chromosome, start, start_unit, end, end_unit = found.groups()
    if start is None:
        return Interval(chromosome, 1, np.iinfo(np.int64).max, str(region).strip())
    last = round(float(end) * _UNITS[end_unit])
    # In 179-181M, the unit serves both numbers.
    shares_unit = start_unit is None and float(start) <= float(end)
    first = round(float(start) * _UNITS[end_unit if shares_unit else start_unit])
    if first > last:
        raise AdaSamplingError(f"The region {quote(region)} ends before it starts.")
    return Interval(chromosome, first, last, str(region).strip())


def _overlapping(interval: Interval) -> list[str]:
    chromosome = interval.chromosome.upper().removeprefix("CHR")
    if (genes := _by_chromosome().get("MT" if chromosome == "M" else chromosome)) is None:
        return []
    symbols, starts, ends = genes
    return symbols[(ends >= interval.first) & (starts <= interval.last)].tolist()


@cache
def _by_chromosome() -> dict[Any, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    return {
        chromosome: (own["symbol"].to_numpy(), own["start"].to_numpy(np.int64), own["end"].to_numpy(np.int64))
        for chromosome, own in gene_table().groupby("chrom")
        if chromosome
    }


def positions() -> pd.Series:
    """Return where each gene lies, as a genome browser takes it, for the genes with a position."""
    genes = gene_table().set_index("symbol")
    genes = genes[genes["chrom"] != ""]
    return "chr" + genes["chrom"].replace("MT", "M") + ":" + genes["start"] + "-" + genes["end"]
