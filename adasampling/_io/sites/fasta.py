"""Windows from the sequences of proteins."""

import re
from collections import defaultdict

import pandas as pd

from adasampling._io.sites.names import window_at
from adasampling._io.source import opened
from adasampling._messages import counted, first_few
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

_GENE = re.compile(r"\b(?:GN=|gene_symbol:)(\S+)")
_DATABASES = {"SP", "TR", "REF", "GI", "-", ""}


def read_proteins(path: FilePath) -> dict[str, list[str]]:
    """Return the sequences under each id and gene of a header, in capitals. Reviewed ones replace others."""
    by_id, reviewed = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    with opened(path) as source:
        before, *records = re.split(r"^>", source.take_text(None), flags=re.MULTILINE)
        if not records or any(line.strip()[:1] not in "#;" for line in before.splitlines()):
            raise AdaSamplingError("it is no FASTA file, in which a line with > comes before each sequence.")
    for record in records:
        header, _, letters = record.partition("\n")
        sequence, ids = (
            "".join(letters.split()).upper().rstrip("*"),
            (header.upper().split() or [""])[0].split("|"),
        )
        for name in {*ids, *map(str.upper, _GENE.findall(header))} - _DATABASES:
            by_id[name].append(sequence)
            if ids[0] == "SP" and len(ids) > 1 and "-" not in ids[1]:
                reviewed[name].append(sequence)
    return dict(by_id | reviewed)


def with_windows(sites: pd.DataFrame, proteins: dict[str, list[str]], steps: list[str]) -> pd.Series:
    """Return the column of windows with its gaps filled, by accession or else by gene. Note what was done."""
    windows, lost = sites["window"].copy(), defaultdict[str, list[str]](list)
    lacking = sites[~sites["id"].isin(sites.loc[windows != "", "id"])]
    found = []
    for id, accession, protein, residue, position in lacking[
        ["id", "accession", "protein", "residue", "position"]
    ].to_numpy():
        sequences, at = proteins.get(accession) or proteins.get(protein, []), int(position) - 1
        fits = {
            window_at(own, at + 1)
            for own in sequences
            if 0 <= at < len(own) and own[at] in (residue or "STY")
        }
        if len(fits) != 1:
            why = "isoforms disagree" if fits else "residue is another" if sequences else "protein is missing"
            lost[why].append(id)
        found.append(fits.pop() if len(fits) == 1 else "")
    windows[lacking.index] = found
    if len(lacking) and len(lost["protein is missing"]) == len(lacking) == len(sites):
        raise AdaSamplingError(
            f"the FASTA file has none of its proteins, such as {first_few(lacking['protein'].unique(), 3)}. "
            f"Its own begin {first_few(sorted(proteins), 3)}."
        )
    n_found = lacking["id"][windows[lacking.index] != ""].nunique()
    steps.append(f"took {counted(n_found, 'window')} from the FASTA file")
    for why, ids in lost.items():
        if own := dict.fromkeys(ids):
            steps.append(f"found none for {counted(len(own), 'site')} whose {why} there: {first_few(own, 3)}")
    return windows
