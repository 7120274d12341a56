"""Which rows of a search engine's table are real, well-localised phosphosites, and which site each is."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from adasampling._io.sites.layouts import HEADINGS, chosen_column, columns_headed, heading
from adasampling._io.sites.names import (
    PHOSPHORYLATED,
    centred,
    leading,
    middle,
    one_letter,
    parse_places,
    parse_site,
)
from adasampling._io.vocabulary import MISSING_TEXT
from adasampling._messages import counted, first_few, quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

# The lookahead spares HIV's Rev, as in REV_S8.
_UNWANTED = {
    "decoy": ("reverse decoy", r"(?i)(?:rev|decoy)_(?![sty]?\d+$)"),
    "contaminant": ("potentialcontaminant contaminant", r"(?i)con__|cont(?:am)?_|crap-"),
}
_UNIPROT_HEADER = re.compile(r"(?:sp|tr)\|([^|]+)\|.*")
_SAMPLED_ROWS = 200


@dataclass
class SiteRows:
    """A table's cells as text, and a record of what was done to them."""

    cells: pd.DataFrame
    steps: list[str] = field(default_factory=list)
    used: set[str] = field(default_factory=set)
    """The columns that were read for something else than measurements."""

    def leave_out(self, unwanted: pd.Series | np.ndarray, noun: str, reason: str = "") -> None:
        if unwanted.all():
            raise AdaSamplingError(
                f"no site is left after leaving out {counted(len(unwanted), noun)}{reason}."
            )
        if unwanted.any():
            self.steps.append(f"left out {counted(int(unwanted.sum()), noun)}{reason}")
            self.cells = self.cells[~np.asarray(unwanted)]

    def leave_out_decoys(self) -> None:
        for noun, (flags, prefix) in _UNWANTED.items():
            unwanted = np.zeros(len(self.cells), dtype=bool)
            for name in columns_headed(self.cells, flags):
                self.used.add(name)
                unwanted |= self.cells[name].str.lower().isin(["+", "true"]).to_numpy()
            for name in [self.cells.columns[0], *columns_headed(self.cells, HEADINGS["accession"])]:
                unwanted |= self.cells[name].str.match(prefix).to_numpy(dtype=bool)
            self.leave_out(unwanted, noun)

    def column(
        self, role: str, chosen: str | int | None = None, fits: Callable[[str], object] = bool
    ) -> pd.Series:
        """Return the column that plays a role, or empty cells if none does."""
        if chosen is None:
            names = [name for name in columns_headed(self.cells, HEADINGS[role]) if self._mostly(name, fits)]
        else:
            names = [] if chosen == "none" else [chosen_column(self.cells, chosen)]
        if not names:
            return pd.Series("", self.cells.index, dtype=object)
        self.used.add(names[0])
        return self.cells[names[0]].mask(self.cells[names[0]].isin(MISSING_TEXT), "")

    def locate(self, chosen: dict[str, str | int | None]) -> pd.DataFrame:
        """Return a row for each site, indexed like the cells. A row of the cells may name several."""
        genes = self.column("gene", chosen["protein"])
        accessions = self.column("accession")
        residues = self.column("residue", chosen["residue"], lambda cell: len(one_letter(leading(cell))) == 1)
        positions = self.column("position", chosen["position"], parse_places)
        windows = self.column("window", chosen["window"])
        ids = self._ids()
        if not ((positions.name and (genes.name or accessions.name)) or ids.any()):
            raise AdaSamplingError(
                f"none of its columns ({first_few(self.cells.columns, 8)}) names sites such as AKT1S1;T246;. "
                f"Set {argument('protein_column')}, {argument('residue_column')} "
                f"and {argument('position_column')}."
            )
        is_peptide = heading(str(windows.name)) == "peptide"
        found = []
        for line, gene, accession, residue, position, window, given in zip(
            self.cells.index, genes, accessions, residues, positions, windows, ids, strict=True
        ):
            site = parse_site(given)
            places = parse_places(position) or ([(site.residue, site.position)] if site else [])
            # Bare numbers are one site in several proteins. S10;S12 are two sites of one peptide.
            places = places if places and places[0][0] else places[:1]
            accession = _UNIPROT_HEADER.sub(r"\1", leading(accession)) or (site.protein if site else "")
            if site and chosen["window"] is None:
                window = window or site.window
            window = centred(window, is_peptide=is_peptide) if len(places) == 1 else ""
            protein = leading(gene) or (site.protein if site else accession)
            for letter, number in places if protein else ():
                letter = letter or one_letter(leading(residue)) or (site.residue if site else "")
                found.append((line, protein.upper(), accession.upper(), letter, number, window))
        names = ["line", "protein", "accession", "residue", "position", "window"]
        sites = pd.DataFrame(found, columns=names).set_index("line")
        unnamed = ~self.cells.index.isin(sites.index)
        self.leave_out(
            unnamed, "row", f" without a protein or position ({self._where(self.cells.index[unnamed])})"
        )
        other = ~sites["residue"].isin(["", *PHOSPHORYLATED])
        self.leave_out(~self.cells.index.isin(sites.index[~other]), "row", " not on S, T or Y")
        return self._checked_windows(sites[~other], windows.name)

    def _ids(self) -> pd.Series:
        preferred = columns_headed(self.cells, "ptmcollapsekey index site phosphosite siteid identifier id")
        names = [name for name in [*preferred, self.cells.columns[0]] if self._mostly(name, parse_site)]
        self.used.update(names[:1])
        return self.cells[names[0]] if names else pd.Series("", self.cells.index, dtype=object)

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

    def _mostly(self, name: str, fits: Callable[[str], object]) -> bool:
        filled = self.cells[name][~self.cells[name].isin(MISSING_TEXT)].head(_SAMPLED_ROWS)
        return 2 * sum(bool(fits(cell)) for cell in filled) > len(filled)

    def _where(self, lines: pd.Index) -> str:
        return f"{self.cells.index.name} {first_few(lines, 3)}"
