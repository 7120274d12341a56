"""Reading the genes in which a patient has variants. No variant is judged."""

import gzip
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from adasampling._io import read_ids
from adasampling._io.output import protect_input
from adasampling._io.source import naming, opened, parsing
from adasampling._messages import counted, listed
from adasampling._patient_files.annotators import annotated_rows
from adasampling._patient_files.vcf import Verdict, vcf_verdicts
from adasampling._spelling import argument
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

_VCF = re.compile(
    rb"(\xef\xbb\xbf)?\s*(##fileformat=VCF|##(INFO|FILTER|FORMAT|contig)=<|#CHROM\tPOS\tID\tREF)"
)
_OPENING_BYTES = 100


@dataclass(frozen=True)
class Candidates:
    genes: list[str]
    """Each once, as the file spells it and in its order."""
    notes: list[str]
    """What was taken and left out. They hold counts, and no text of the file."""


def read_candidates(
    path: FilePath, *, sample: str | int | None = None, column: str | int | None = None
) -> Candidates:
    """Read a list of genes, a table of ANNOVAR, VEP or Exomiser, or a VCF annotated by VEP or SnpEff.

    ``sample`` chooses among a VCF's samples and ``column`` among a table's columns, by name or number from 1.
    """
    file = Path(os.path.expanduser(path))  # noqa: PTH111 (as in `opened`)
    with naming(path):
        protect_input(file)
        if file.exists() and not file.is_file():
            raise AdaSamplingError("it is a folder or a pipe. Save the candidates in a file.")
        with file.open("rb") as raw:
            opener = gzip.open if raw.read(2) == b"\x1f\x8b" else open
        # A whole genome is too large for `opened`, which holds a file in memory.
        with parsing("file"), opener(file, "rb") as stream:
            start = stream.read(_OPENING_BYTES)
        if start.startswith(b"BCF\x02"):
            raise AdaSamplingError("it is a BCF file. Make it a VCF with bcftools view.")
        if _VCF.match(start):
            if column is not None:
                raise AdaSamplingError(
                    f"it is a VCF, which has no column of genes. Leave out {argument('column')}."
                )
            with parsing("VCF"), opener(file, "rt", encoding="utf-8-sig", errors="replace") as lines:
                verdicts, note = vcf_verdicts(lines, sample)
                return _tally(verdicts, "VCF record", note)
    with opened(path) as source:
        if _VCF.match(source.data[:_OPENING_BYTES].translate(None, b"\0\xff\xfe")):
            raise AdaSamplingError("a VCF must be UTF-8 text that is plain, or packed by gzip or bgzip.")
        if sample is not None:
            raise AdaSamplingError(f"it is not a VCF, so it has no samples. Leave out {argument('sample')}.")
        if rows := annotated_rows(source, column):
            return _tally(rows, "row")
    return Candidates(list(dict.fromkeys(read_ids(path, column=column))), [])


def _tally(verdicts: Iterable[Verdict], unit: str, note: str = "") -> Candidates:
    genes: dict[str, None] = {}
    reasons, total = Counter[str](), 0
    for verdict in verdicts:
        total += 1
        if isinstance(verdict, str):
            reasons[verdict] += 1
        else:
            genes.update(dict.fromkeys(verdict))
    counts = [f"{count:,} {reason}" for reason, count in reasons.most_common()]
    left_out = f" Left out {listed(counts, len(counts))}." if counts else ""
    if not genes:
        raise AdaSamplingError(f"it gives no gene, in {counted(total, unit)}.{left_out}")
    taken = f"Took {counted(len(genes), 'gene')} from {total - reasons.total():,} of {counted(total, unit)}."
    return Candidates(list(genes), [taken + left_out, *filter(None, [note])])
