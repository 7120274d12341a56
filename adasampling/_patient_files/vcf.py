"""The genes of an annotated VCF, a line at a time. No message quotes the file, which describes a person."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from adasampling._messages import counted
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

NO_GENE = "in no gene"
Verdict = list[str] | str
"""A record's genes, or the reason why it gives none."""

_DECLARATION = re.compile(r'##INFO=<ID=(CSQ|ANN|vep),.*?Description="[^"]*?:([^":]*\|[^"]*)"')
_GENE_FIELDS = ("SYMBOL", "Gene", "Gene_Name", "Gene_ID")
_FIXED_COLUMNS = 9
# A deletion that has a record of its own, a gVCF's "any other allele", and no allele
_NO_VARIANT = ("*", "<*>", "<NON_REF>", ".")


def vcf_verdicts(lines: Iterable[str], sample: str | int | None) -> tuple[Iterator[Verdict], str]:
    """Read the header at once, and the records as they are asked for. The text is a note on the samples."""
    numbered = enumerate(lines, 1)
    key, fields, columns = "", dict[str, int](), list[str]()
    for _, line in numbered:
        if found := _DECLARATION.match(line):
            declared = {name.strip(" '"): place for place, name in enumerate(found[2].split("|"))}
            if declared.keys() & _GENE_FIELDS:
                key, fields = found[1], declared
        elif line.strip() and not line.startswith("##"):
            columns = line.rstrip().split("\t")
            break
    if columns[:1] != ["#CHROM"] or len(columns) < _FIXED_COLUMNS - 1:
        raise AdaSamplingError("it starts as a VCF, but lacks the #CHROM line with tabs between columns.")
    if not key:
        raise AdaSamplingError(
            "its header declares no genes in CSQ or ANN. Annotate it with VEP (vep --vcf --symbol) or "
            "SnpEff, or give ANNOVAR's multianno table or a list of genes."
        )
    samples, note = _chosen(columns[_FIXED_COLUMNS:], sample)

    def judged(number: int, cells: list[str]) -> Verdict:
        if len(cells) != len(columns):
            raise AdaSamplingError(
                f"line {number} has {counted(len(cells), 'column')}, but the header has {len(columns):,}."
            )
        try:
            return _verdict(cells, samples, key, fields)
        except (ValueError, IndexError):
            raise AdaSamplingError(
                f"line {number} has a genotype or annotation that does not fit ALT or the header."
            ) from None

    return (judged(number, text.split("\t")) for number, line in numbered if (text := line.rstrip())), note


def _verdict(cells: list[str], samples: range, key: str, fields: dict[str, int]) -> Verdict:
    """``key`` is the annotation's in INFO, and ``fields`` are the places in each of its entries."""
    if cells[6] not in ("PASS", "."):
        return "with a failed filter"
    alleles = [cells[3], *cells[4].split(",")]
    called: set[int | None] = set(range(len(alleles)))
    if samples:
        if cells[8].partition(":")[0] != "GT":  # It comes first, if it is there.
            return "without a genotype"
        called = {n for at in samples for n in _called(cells[at].partition(":")[0])}
    if not (carried := {n for n in called if n and alleles[n] not in _NO_VARIANT}):
        return "without a genotype" if None in called else "not carried"
    value = f";{cells[7]}".partition(f";{key}=")[2].partition(";")[0]
    if value in ("", "."):
        return "without annotation"
    if not (
        entries := _of_alleles([entry.split("|") for entry in value.split(",")], fields, alleles, carried)
    ):
        return "annotated only for another allele"
    effect = fields.get("Consequence", fields.get("Annotation"))
    places, genes = [fields[name] for name in _GENE_FIELDS if name in fields], list[str]()
    for entry in entries:
        if effect is None or "intergenic" not in entry[effect]:
            names = next((entry[at] for at in places if entry[at]), "")
            genes += filter(None, names.split("&"))  # SnpEff joins the genes of a fusion.
    return genes or NO_GENE


def _chosen(names: list[str], sample: str | int | None) -> tuple[range, str]:
    """Return the columns of the samples that count, and what the user should know of that."""
    columns = range(_FIXED_COLUMNS, _FIXED_COLUMNS + len(names))
    if sample is None:
        several = (
            f"The VCF has {len(names):,} samples, and what any of them carries was taken. Choose the patient "
            f"by name or number, as in {argument('sample', 1)}."
        )
        notes = {0: "The VCF has no samples, so every allele counts as carried.", 1: ""}
        return columns, notes.get(len(names), several)
    number = names.index(sample) + 1 if sample in names else int(sample) if str(sample).isdecimal() else 0
    if not 1 <= number <= len(names):
        way_out = "Give a name from its #CHROM line, or a number from 1." if names else "Leave that out."
        raise AdaSamplingError(
            f"it has {counted(len(names), 'sample')}, and {argument('sample')} matches none. {way_out}"
        )
    return columns[number - 1 : number], f"Took sample {number} of {len(names):,}." if names[1:] else ""


@lru_cache(maxsize=1024)
def _called(genotype: str) -> list[int | None]:
    """Return the alleles' numbers, with None for a missing one. VCF 4.4 may mark the first one's phase."""
    parts = re.split("[/|]", genotype.lstrip("/|"))
    if not all(part == "." or part.isdecimal() for part in parts):
        raise ValueError
    return [None if part == "." else int(part) for part in parts]


def _of_alleles(
    entries: list[list[str]], fields: dict[str, int], alleles: list[str], carried: set[int]
) -> list[list[str]]:
    """Keep the entries of the carried alleles."""
    # A record that was split after annotation keeps its old numbers, so they count only among several.
    if (at := fields.get("ALLELE_NUM")) is not None and alleles[2:] and all(entry[at] for entry in entries):
        return [entry for entry in entries if int(entry[at]) in carried]
    if (at := fields.get("Allele")) is None:
        return entries
    bases = [allele for allele in alleles if allele != "*"]
    is_vep = "Annotation" not in fields  # VEP writes indels without the base that they share.
    if is_vep and len({allele[0] for allele in bases}) == 1 < len(set(map(len, bases))):
        alleles = [allele if allele == "*" else allele[1:] or "-" for allele in alleles]
    wanted = {alleles[number] for number in carried}
    if wanted <= {entry[at] for entry in entries}:
        return [entry for entry in entries if entry[at] in wanted]
    # Other spellings, such as "deletion", cannot be traced. Drop only what is surely another allele's.
    others = set(alleles[1:]) - wanted
    return [entry for entry in entries if entry[at] not in others]
