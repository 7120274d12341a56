"""The tables of ANNOVAR, VEP and Exomiser, in which a row may have one gene, several or none."""

import re
from collections.abc import Iterator
from itertools import islice

from adasampling._io.layouts import heading
from adasampling._io.source import Source
from adasampling._io.tables.delimited import Row, split_rows
from adasampling._io.tables.options import Options, locate
from adasampling._io.tables.workbook import sheet_rows
from adasampling._patient_files.vcf import NO_GENE, Verdict
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_TITLE_ROWS = 10
# ANNOVAR has a column of genes, and one of regions, for each gene model.
_ANNOVAR_GENES = re.compile(r"gene((?:refgene|ensgene|knowngene|wgencode|ncbirefseq)\w*)")
_SYMBOL_IN_EXTRA = re.compile(r"(?:^|;)SYMBOL=([^;]+)")
_NO_NAME = ("", ".", "-", "NONE", "NA", "N/A", "#N/A", "NULL")


def annotated_rows(source: Source, column: str | int | None) -> Iterator[Verdict] | None:
    """Return each row's genes, or None if the file is not one of these tables."""
    if source.format == "workbook":
        readings = [sheet_rows(source.take_bytes(), Options())]
    elif source.format == "text":
        lines = ["" if line.startswith("##") else line for line in source.take_lines(None)]
        top = list(islice(filter(str.strip, lines), _TITLE_ROWS))
        seps = [sep for sep in "\t,;" if any(_is_header(line.split(sep)) for line in top)]
        readings = [split_rows(lines, sep) for sep in seps]
    else:
        return None
    for reading in readings:
        rows = (row for row in reading if not row.is_blank() and not row.cells[0].startswith("##"))
        if header := next((row for row in islice(rows, _TITLE_ROWS) if _is_header(row.cells)), None):
            return _verdicts([name.strip() for name in header.cells], rows, column)
    return None


def _is_header(cells: list[str]) -> bool:
    keys = set(map(heading, cells))
    is_vep = "consequence" in keys and keys & {"uploadedvariation", "featuretype"}
    is_exomiser = keys >= {"genesymbol", "exomisergenecombinedscore"}
    return bool(is_vep) or is_exomiser or any(map(_ANNOVAR_GENES.fullmatch, keys))


def _verdicts(names: list[str], rows: Iterator[Row], column: str | int | None) -> Iterator[Verdict]:
    keys = list(map(heading, names))
    models = sorted(filter(_ANNOVAR_GENES.fullmatch, keys), key=lambda key: "refgene" not in key)
    wanted = models[:1] or [key for key in ("genesymbol", "symbol", "extra", "gene") if key in keys]
    if column is not None:
        wanted = [keys[locate(column, names, "column")]]
    if not wanted:
        raise AdaSamplingError(f"it has no column SYMBOL or Gene. Choose one with {argument('column')}.")
    region = "func" + wanted[0].removeprefix("gene") if wanted[0] in models else "consequence"
    for row in rows:
        # ANNOVAR's rows may be longer than its header.
        cells = dict(zip(keys, row.cells, strict=False))
        if row.is_comment() or list(map(heading, row.cells[:3])) == keys[:3]:  # Tables get joined.
            continue
        genes = next(filter(None, (_genes(key, cells.get(key, "")) for key in wanted)), [])
        yield genes if genes and "intergenic" not in cells.get(region, "").lower() else NO_GENE


def _genes(key: str, cell: str) -> list[str]:
    if key == "extra":
        return _SYMBOL_IN_EXTRA.findall(cell.strip())
    names = re.split(r"[;,]|\\x3b", re.sub(r"\(.*?\)", "", cell))  # Brackets hold distances and changes.
    return [name for name in map(str.strip, names) if name not in _NO_NAME]
