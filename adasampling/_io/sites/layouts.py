"""What each search engine calls the columns of its site table, and which of them are measurements."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from adasampling._io.tables.options import locate
from adasampling._io.tables.values import is_mostly_numbers

# Headings are compared without case, spaces or punctuation, which R and spreadsheets change. Best first.
HEADINGS = {
    "gene": "genenames genename pggenes gene genes genesymbol symbol",
    "accession": "ptmproteinid proteinid protein leadingproteins proteins pgproteingroups proteingroup "
    "accession uniprot uniprotid proteinaccession",
    "residue": "aminoacid ptmsiteaa residue aa residuetype",
    "position": "position ptmsitelocation positions positionswithinproteins siteposition "
    "positioninprotein pos residueboth modrsd site phosphosite residue",
    "window": "sequencewindow window seqwindow ptmflankingregion flankingsequence flankingregion site7aa "
    "sequence peptide",
    "multiplicity": "ptmmultiplicity multiplicity",
    "modification": "ptmmodificationtitle",
    "run": "rfilename rlabel",
}
PROBABILITY = re.compile(r".*(?:locali[sz]ationprob(?:ability)?|siteprobability)|locprob")
_BOOKKEEPING = re.compile(
    r"|id|index|start|end|score|scorediff|deltascore|scoreforlocalization|pep|maxpepprob|charge|masserrorppm"
    r"|positioninpeptide|intensity\d?|referenceintensity|spectrumnumber|numberpsm|ratiomodbase.*|occupancy.*"
    r"|(?:scorediff|pep|score|numberofphospho|bestlocalization|bestscore|bestpep).+|.*(?:ids|scannumber)"
    r"|rreplicate|ptmgroup|geneid|entrez.*"
)
_PERSEUS_KIND = re.compile(r"[CNTM]: ")
_PERSEUS_TYPES = re.compile(rb"[\r\n]#!\{Type\}([^\r\n]*)")
_LONGEST_HEADER = 1 << 20
MULTIPLICITY = re.compile(r"___\d$")


@dataclass(frozen=True)
class Layout:
    name: str
    signature: frozenset[str]
    """The headings that give it away."""
    measurements: tuple[str, ...] = ()
    """Patterns for the samples' columns. The first that any column fits is used."""


_LAYOUTS = (
    Layout(
        "MaxQuant",
        frozenset({"aminoacid", "localizationprob"}),
        (
            r"Reporter.intensity.corrected.\d+[ .].+",
            r"Reporter.intensity.corrected.\d+",
            r"Reporter.intensity.\d+.*",
            r"Ratio.[HM].[ML].normalized.(?!by.protein).+",
            r"Ratio.[HM].[ML].normalized",
            r"Intensity[ .].+",
        ),
    ),
    Layout("Spectronaut", frozenset({"ptmcollapsekey"}), (r".*PTM.Quantity.*",)),
    Layout("Spectronaut", frozenset({"ptmsiteaa", "ptmsitelocation"}), (r".*PTM.Quantity.*",)),
    Layout("DIA-NN", frozenset({"genenames", "residue", "site"})),
    Layout(
        "FragPipe",
        frozenset({"index", "bestlocalizationprobability"}),
        (r".+(?<!MaxLFQ)[ .]Intensity", r".+[ .]Intensity"),
    ),
    Layout("FragPipe", frozenset({"index", "referenceintensity"})),
)
PLAIN = Layout("plain", frozenset())


def heading(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", _PERSEUS_KIND.sub("", name, count=1).lower())


def columns_headed(cells: pd.DataFrame, headings: str) -> list[str]:
    names = {heading(name): name for name in reversed(cells.columns)}
    return [names[wanted] for wanted in headings.split() if wanted in names]


def chosen_column(cells: pd.DataFrame, wanted: str | int) -> str:
    return str(cells.columns[locate(wanted, list(cells.columns), "column")])


def layout_of(names: Iterable[str]) -> Layout:
    headings = set(map(heading, names))
    return next((layout for layout in _LAYOUTS if layout.signature <= headings), PLAIN)


def perseus_types(content: bytes) -> list[bytes]:
    """Return each column's type from the row in which Perseus gives them, which table readers skip."""
    row = _PERSEUS_TYPES.search(content, endpos=_LONGEST_HEADER)
    return row[1].split(b"\t") if row else []


def perseus_main_columns(names: pd.Index, types: list[bytes]) -> list[str]:
    if types:
        return [name for name, kind in zip(names, types, strict=False) if kind == b"E"]
    # Older versions put the type before the heading of every other column.
    others = [name for name in names if _PERSEUS_KIND.match(name)]
    return [name for name in names if others and name not in others]


def sample_columns(cells: pd.DataFrame, layout: Layout) -> list[str]:
    """Return the columns that hold a sample's measurements, and none of the search engine's bookkeeping."""
    for pattern in layout.measurements:
        if names := [name for name in cells if re.fullmatch(pattern, MULTIPLICITY.sub("", name))]:
            # MaxQuant gives a column for each multiplicity and, except for reporter ions, their sum.
            return [name for name in names if not MULTIPLICITY.search(name)] or names
    known = {name for headings in HEADINGS.values() for name in headings.split()}
    numeric = [
        name
        for name in cells
        if heading(name) not in known
        and not PROBABILITY.fullmatch(heading(name))
        and is_mostly_numbers(cells[name].tolist())
    ]
    samples = [name for name in numeric if not _is_bookkeeping(name, layout)]
    return samples or [name for name in numeric if heading(name) == "intensity"]


def _is_bookkeeping(name: str, layout: Layout) -> bool:
    if layout.name in ("MaxQuant", "FragPipe"):
        return bool(_BOOKKEEPING.fullmatch(heading(name)))
    # Elsewhere a sample may have any name, such as "Intensity 1" or "Pepstatin".
    return heading(name) in ("id", "index", "start", "end", "charge", "pep", "score", "geneid") or not name
