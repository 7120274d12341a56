"""Which rows of a search engine's table are real, well-localised phosphosites, and which site each is."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from adasampling._io.sites import names
from adasampling._io.sites.names import PHOSPHORYLATED, Site, leading, middle, one_letter, parse_places
from adasampling._io.sites.roles import Chosen, Roles
from adasampling._io.tables.summaries import SUMMARY
from adasampling._messages import counted, first_few, quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

# The lookahead spares HIV's Rev, as in REV_S8.
_UNWANTED = {"decoy": r"(?i)(?:rev|decoy)_(?![sty]?\d+$)", "contaminant": r"(?i)con__|cont(?:am)?_|crap-"}
_UNIPROT_HEADER = re.compile(r"(?:sp|tr)\|([^|]+)\|.*")
_MULTIPLICITY = re.compile(r"[_;][STY]\d+[_;](?:\[.*\]_|M|__)?(\d)|(\d)xPhospho")


class SiteRows(Roles):
    """A table of sites, and a record of what was done to it."""

    def __init__(self, cells: pd.DataFrame, file: str, chosen: Chosen) -> None:
        super().__init__("sites", cells, file, chosen)
        self.steps: list[str] = []

    def leave_out(self, unwanted: pd.Series | np.ndarray, noun: str, reason: str = "") -> None:
        if unwanted.all():
            raise AdaSamplingError(
                f"no site is left after leaving out {counted(len(unwanted), noun)}{reason}."
            )
        if unwanted.any():
            self.steps.append(f"left out {counted(int(unwanted.sum()), noun)}{reason}")
            self.cells = self.cells[~np.asarray(unwanted)]

    def leave_out_decoys(self) -> None:
        for noun, prefix in _UNWANTED.items():
            unwanted = np.zeros(len(self.cells), dtype=bool)
            for name in chain(*self.headed(noun)):
                self.used.add(name)
                unwanted |= self.cells[name].str.lower().isin(["+", "true"]).to_numpy()
            for name in chain(self.cells.columns[:1], *self.headed("accession")):
                unwanted |= self.cells[name].str.match(prefix).to_numpy(dtype=bool)
            self.leave_out(unwanted, noun)

    def locate(self) -> pd.DataFrame:
        """Return a row for each site, indexed like the cells. A row of the cells may name several."""
        title = self.column("modification")
        is_other = (title != "") & ~title.str.contains("phos", case=False)
        self.leave_out(is_other, "row", " of other modifications")
        columns = {
            role: self.column(role) for role in ("peptide", "group", "positions", "start", "multiplicity")
        }
        columns["window"] = self.column("window", unheaded=_is_long_window)
        columns |= self.site_columns(columns["window"]) | self.settled()
        is_peptide = str(columns["window"].name).lower().endswith("peptide")
        rows = pd.DataFrame(columns).itertuples()
        found = [site for row in rows for site in _sites_in(row, is_peptide, "window" not in self.chosen)]
        fields = "line protein residue position window probability accession multiplicity others"
        sites = pd.DataFrame(found, columns=fields.split()).set_index("line")
        unnamed = ~self.cells.index.isin(sites.index)
        self.leave_out(
            unnamed, "row", f" without a protein or position ({self._where(self.cells.index[unnamed])})"
        )
        other = ~sites["residue"].isin(["", *PHOSPHORYLATED])
        self.leave_out(~self.cells.index.isin(sites.index[~other]), "row", " not on S, T or Y")
        return self._checked_windows(sites[~other], columns["window"].name)

    def _checked_windows(self, sites: pd.DataFrame, column: object) -> pd.DataFrame:
        middles = sites["window"].map(middle)
        agrees = middles.isin(PHOSPHORYLATED) & ((sites["residue"] == "") | (sites["residue"] == middles))
        is_off = ~agrees & (sites["window"] != "")
        if is_off.sum() > agrees.sum():
            raise AdaSamplingError(
                f"most sequences in {quote(column or 'the ids')} do not have the site in the middle, such as "
                f"{quote(sites['window'][is_off].iloc[0][:40])} on {self._where(sites.index[is_off][:1])}. "
                f"Write the site's residue in lower case, or set {argument('window_column')} to another "
                "column or 'none'."
            )
        if is_off.any():
            self.steps.append(
                f"ignored {counted(int(is_off.sum()), 'window')} without the site's residue in the middle "
                f"({self._where(sites.index[is_off])})"
            )
        return sites.assign(
            residue=sites["residue"].mask(agrees, middles), window=sites["window"].where(agrees, "")
        )

    def _where(self, lines: pd.Index) -> str:
        return f"{self.cells.index.name} {first_few(lines, 3)}"


def _is_long_window(cell: str) -> bool:
    """A shorter one could be a word, such as CONTROL."""
    return len(names.parse_window(leading(cell))) > 10


def _sites_in(row: Any, is_peptide: bool, may_use_id_window: bool) -> Iterator[tuple[object, ...]]:
    """Yield the sites on a row's leading protein, each with the ids that it has on the others."""
    written = names.parse_sites(row.id, row.start)
    first = written[0] if written else Site("", "", 0)
    accession = _UNIPROT_HEADER.sub(r"\1", leading(row.accession))
    accession = first.protein if row.start or not accession else accession
    genes, group = ([name.strip() for name in cell.split(";")] for cell in (row.protein, row.group))
    gene = genes[group.index(accession) if len(genes) == len(group) and accession in group else 0]
    places = [Site("", *place) for place in parse_places(row.position)]
    # S10;S12 are two sites of one peptide. Bare numbers, or one residue for each gene, are a shared site.
    is_shared = len(places) == len(genes) and len({place.residue for place in places}) == 1
    own = places if places and places[0].residue and not is_shared else places[:1]
    own = own or [site for site in written if site.protein == first.protein]
    sharing = genes if gene else row.accession.split(";")
    numbers = [at for _, at in parse_places(row.positions or row.position)] if len(own) == 1 else []
    # MaxQuant lists each gene once, so its positions pair with the genes only if they are as many.
    numbers = (
        numbers[:1] * len(sharing) if len(set(numbers)) == 1 and (row.positions or not row.group) else numbers
    )
    shared = list(zip(sharing, numbers, strict=True)) if len(sharing) == len(numbers) else []
    multiplicity = re.search(r"(\d)", row.multiplicity) or _MULTIPLICITY.search(row.id)
    form = f"M{multiplicity[multiplicity.lastindex or 0]}" if multiplicity else ""
    start = int(dict(names.PEPTIDE_START.findall(row.start)).get(first.protein, 0))
    protein = (gene or first.protein or accession).upper()
    # A row of totals sums up the positions too.
    is_total = (summary := SUMMARY.fullmatch(protein)) and summary.lastgroup != "doubtful"
    for at, site in enumerate(own if protein and not is_total else ()):
        residue = site.residue or one_letter(leading(row.residue)) or first.residue
        window = _window(row.window or first.window * may_use_id_window, is_peptide) if len(own) == 1 else ""
        if start and not window:
            window = names.window_at(row.peptide, site.position - start + 1)
        elsewhere = [(other.protein, other.position) for other in written[len(own) + at :: len(own)]]
        others = [Site(name.strip(), residue, position).id for name, position in shared + elsewhere if name]
        named = site._replace(protein=protein, residue=residue, window=window)
        yield row.Index, *named, accession.upper(), form, others


def _window(cell: str, is_peptide: bool) -> str:
    """Of several peptides, those with one mark must agree on the site."""
    if not is_peptide:
        return names.centred(cell)
    windows = [window for peptide in cell.split(";") if (window := names.centred(peptide, is_peptide=True))]
    return windows[0] if windows and all(names.overlap_agrees(windows[0], other) for other in windows) else ""
