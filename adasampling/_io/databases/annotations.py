"""Reading the databases' own files of annotations: GO's GAF, HPO's tables, MGI's report and PanelApp."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from adasampling._io.databases.records import require_cells
from adasampling._io.source import Source
from adasampling._messages import counted, first_few, quote, warn
from adasampling.errors import AdaSamplingError

HPO_COLUMNS = ["hpo_id", "hpo_name", "gene_symbol", "ncbi_gene_id", "disease_id"]
PANEL_COLUMNS = ["Entity type", "Gene Symbol", "Level4", "GEL_Status"]
MGI_LINE = re.compile(r"[^\t]+\t *\d*\t(?:[^\t]*\t){1,3} *MGI:\d+(?:\t.*)?")
_GAF_CELLS = 15
_GREEN = 3
_NEVER = re.compile(r"0+/\d+|0+(?:\.0+)?%|HP:0040285|Excluded")


@dataclass
class NamedSets:
    sets: dict[str, list[str]]
    names: dict[str, str] = field(default_factory=dict)
    """What people call the sets whose keys are accessions."""
    ontologies: tuple[str, ...] = ()
    """The usual file names of the ontology, if the sets still have to be passed up its hierarchy."""


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Collect the distinct ids of each set, in the order given."""
    sets: dict[str, dict[str, None]] = {}
    for name, member in pairs:
        sets.setdefault(name, {})[member] = None
    return {name: list(members) for name, members in sets.items()}


def is_gaf(lines: list[str]) -> bool:
    return any(line.startswith("!gaf-version") or _is_gaf_row(line) for line in lines[:100])


def _is_gaf_row(line: str) -> bool:
    cells = line.split("\t")
    return len(cells) >= _GAF_CELLS and cells[4].startswith("GO:") and cells[12].startswith("taxon:")


def gaf_sets(source: Source, encoding: str | None) -> NamedSets:
    pairs = []
    for number, line in enumerate(source.take_lines(encoding), 1):
        if not line.strip() or line.startswith("!"):
            continue
        cells = line.split("\t")
        if len(cells) < _GAF_CELLS or not cells[4]:
            raise AdaSamplingError(
                f"line {number} is not GAF, which has 15 or 17 cells and a term in the fifth."
            )
        if "NOT" not in cells[3].split("|"):
            pairs.append((cells[4], cells[2] or cells[1]))
    return NamedSets(grouped(pairs), ontologies=("go-basic.obo*", "go.obo*"))


def mgi_sets(source: Source, encoding: str | None) -> NamedSets:
    """Read HMD_HumanPhenotype.rpt: the phenotypes of mutant mice, under the human orthologue's symbol."""
    pairs = []
    for number, line in enumerate(source.take_lines(encoding), 1):
        if line.strip() and not MGI_LINE.fullmatch(line):
            raise AdaSamplingError(
                f"line {number} lacks the human symbol, Entrez id or MGI id of MGI's report."
            )
        pairs += [(term, line.split("\t")[0].strip()) for term in re.findall(r"MP:\d+", line)]
    return NamedSets(grouped(pairs))


def observed(table: pd.DataFrame) -> pd.DataFrame:
    """Leave out HPO's records that a phenotype was sought and never seen."""
    if "qualifier" in table:
        table = table[table["qualifier"] != "NOT"]
    if "frequency" in table:
        table = table[~table["frequency"].isin(list(filter(_NEVER.fullmatch, table["frequency"].unique())))]
    if "frequency" in table and "disease_id" in table:
        # genes_to_phenotype.txt has lost the NOT of Orphanet's exclusions. They alone lack a frequency.
        is_orphanet = table["disease_id"].str.startswith("ORPHA:")
        is_blank = table["frequency"] == "-"
        if (is_orphanet & ~is_blank).any():
            table = table[~(is_orphanet & is_blank)]
    return table


def hpo_sets(table: pd.DataFrame) -> NamedSets:
    """Read genes_to_phenotype.txt, or phenotype_to_genes.txt, which is already passed up the hierarchy."""
    for column in ("hpo_id", "gene_symbol"):
        require_cells(table[column], "id")
    pairs = observed(table).drop_duplicates(["hpo_id", "ncbi_gene_id", "gene_symbol"])
    terms, names, symbols, numbers = (pairs[column].tolist() for column in HPO_COLUMNS[:4])
    genes = [number if symbol == "-" else symbol for symbol, number in zip(symbols, numbers, strict=True)]
    ontologies = ("hp.obo*",) if "frequency" in table else ()
    return NamedSets(
        grouped(zip(terms, genes, strict=True)), dict(zip(terms, names, strict=True)), ontologies
    )


def hpoa_sets(table: pd.DataFrame, file: str) -> NamedSets:
    warn(
        f"{file} annotates diseases, so its sets hold ids of diseases. genes_to_phenotype.txt has the genes."
    )
    pairs = observed(table)
    return NamedSets(
        grouped(zip(pairs["hpo_id"], pairs["database_id"], strict=True)), ontologies=("hp.obo*",)
    )


def panel_sets(table: pd.DataFrame, file: str) -> NamedSets:
    """Take the green genes of a PanelApp panel: those with evidence enough for a diagnosis."""
    status = pd.to_numeric(table["GEL_Status"], errors="coerce")
    if (odd := status.isna()).any():
        cell = quote(table["GEL_Status"][odd].iloc[0])
        raise AdaSamplingError(f"{table.index.name} {odd.idxmax()} has {cell} as GEL_Status, not a number.")
    is_kept = (status >= _GREEN) & (table["Entity type"].str.lower() == "gene")
    if not is_kept.any():
        raise AdaSamplingError("the panel has no green genes.")
    if len(others := table.iloc[:, 0][~is_kept]):
        warn(
            f"{file}: took {counted(is_kept.sum(), 'green gene')}, and left out {len(others):,} amber or red "
            f"genes, regions and repeats: {first_few(others)}."
        )
    green = table[is_kept]
    require_cells(green["Gene Symbol"], "id")
    return NamedSets(grouped(zip(green["Level4"], green["Gene Symbol"], strict=True)))
