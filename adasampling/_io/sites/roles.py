"""Which column of a table of sites or substrates plays which role: as chosen, as known, or as headed."""

from collections.abc import Callable, Mapping
from itertools import chain

import pandas as pd

from adasampling._io.cells import missing_ids
from adasampling._io.layouts import Layout, doubt, fitting, guessed, layout_of
from adasampling._io.sites.names import (
    is_place,
    names_residue,
    one_letter,
    parse_site,
    parse_sites,
    parse_window,
)
from adasampling._io.tables.options import locate
from adasampling._io.vocabulary import MISSING_TEXT, is_word
from adasampling._messages import first_few, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

Chosen = Mapping[str, str | int | None]
"""The column that the user names for each role that has an argument."""

PLAIN = Layout("plain", "table", "")
_SAMPLED_ROWS = 200


class Roles:
    """A table's cells as text. Each column that is asked for is no longer free for another role."""

    def __init__(self, kind: str, cells: pd.DataFrame, file: str, chosen: Chosen) -> None:
        self.kind, self.cells, self.file, self._has_arguments = kind, cells, file, bool(chosen)
        self.chosen = {
            role: [] if wanted == "none" else [self.named(wanted)]
            for role, wanted in chosen.items()
            if wanted is not None
        }
        self.used = {name for names in self.chosen.values() for name in names}
        self.layout = layout_of(kind, cells.columns) or PLAIN
        self.layout.refuse_if_unread()

    def named(self, wanted: str | int) -> str:
        return str(self.cells.columns[locate(wanted, list(self.cells.columns), "column")])

    def headed(self, role: str) -> list[list[str]]:
        """Return the columns whose headings suit a role in an unknown layout, from the best to the worst."""
        names = list(self.cells.columns)
        return [[names[at] for at in places] for places in fitting(self.kind, role, names)]

    def column(self, role: str, fits: Callable[[str], object] = bool, settled_by: str = "") -> pd.Series:
        """Return the cells of a role, with "" for a missing one. Without a column they have no name."""
        names = self.chosen.get(role)
        if names is None:
            names = [name for name in self.layout.columns(role, self.cells) if self.mostly(name, fits)]
            if not names and self.layout.roles.get(role) != []:
                tiers = (self.free(fits, tier) for tier in self.headed(role))
                names = next(filter(None, tiers), [])
                if settled_by and any(not self.cells[name].equals(self.cells[names[0]]) for name in names):
                    raise self.doubt(settled_by, names)
        names = names if self.kind == "substrates" else names[:1]
        self.used.update(names)
        filled = pd.Series("", self.cells.index, dtype=object)
        for cells in (self.cells[name] for name in reversed(names)):
            filled = filled.where(cells.isin(missing_ids(cells.unique())), cells)
        return filled.rename(names[0] if names else None)

    def site_columns(self, is_needed: bool = True) -> dict[str, pd.Series]:
        """Return the columns that say where each site is: an id, or a protein and a position."""
        if any(not self.mostly(name, is_place) for name in self.chosen.get("position", ())):
            self.chosen |= {"id": self.chosen["position"], "position": []}
        columns = {
            "residue": self.column(
                "residue", lambda cell: len(one_letter(cell.split(";")[0])) == 1, "residue"
            ),
            "position": self.column("position", is_place, "position"),
            "id": self.column("id", _may_be_id),
            "protein": self.column("protein", settled_by="protein"),
            "accession": self.column("accession", settled_by="protein"),
        }
        has = {role for role, cells in columns.items() if cells.name is not None}
        is_located = "position" in has and bool(has & {"protein", "accession"})
        if "id" not in has:
            first = self.free(names_residue if is_located else parse_site, [self.cells.columns[0]])
            if first or is_located:
                self.chosen["unheaded"] = first if self.kind == "sites" or not is_located else []
            columns["id"] = self.column("unheaded", names_residue, "position")
        if is_located:
            self._check_position(columns["position"], columns["id"])
        elif columns["id"].name is None:
            self._ask_for("protein" if "position" in has else "position", is_needed, "protein" in has)
        return columns

    def _check_position(self, positions: pd.Series, ids: pd.Series) -> None:
        """A column headed "position" may count within the peptide, which another column then contradicts."""
        numbers = positions.str.extract(r"(\d+)", expand=False).fillna("")
        rivals = [self.cells[name] for name in self.free(is_place, [*chain(*self.headed("position"))])]
        if "position" not in {*self.chosen, *self.layout.roles} and any(
            2 * sum(map(str.__contains__, rival, numbers)) <= len(rival)
            for rival in [*rivals, ids]
            if rival.any()
        ):
            self.guessed("position", str(positions.name))

    def _ask_for(self, role: str, is_needed: bool, has_protein: bool) -> None:
        fit = self.free(is_word if role == "protein" else is_place)
        if is_needed and fit and not self.layout.note:
            raise self.doubt(role, fit)
        if is_needed:
            raise AdaSamplingError(
                f"none of its columns ({first_few(self.cells.columns, 8)}) holds sites such as TSC2;S939; or "
                f"positions such as S939. {self.layout.note or 'Whole proteins are not enough.'}"
            )
        if fit and role not in self.chosen and (has_protein or role == "protein"):
            warn(f"{self.file} gives only windows, since {self.doubt(role, fit)}")

    def free(self, fits: Callable[[str], object], among: list[str] | None = None) -> list[str]:
        names = self.cells.columns if among is None else among
        return [name for name in names if name not in self.used and self.mostly(name, fits)]

    def mostly(self, name: str, fits: Callable[[str], object]) -> bool:
        filled = self.cells[name][~self.cells[name].isin(MISSING_TEXT)].head(_SAMPLED_ROWS)
        return 2 * sum(bool(fits(cell)) for cell in filled) > len(filled)

    def setting(self, role: str, name: str) -> str:
        if self._has_arguments:
            return argument(f"{role}_column", name or self.cells.columns.get_loc(name) + 1)
        return f"rename(columns={{{name!r}: {role!r}}})"

    def doubt(self, role: str, names: list[str]) -> AdaSamplingError:
        places = self.cells.columns.get_indexer(names)
        return doubt(f"the {role}s", self.cells, places, self.setting(role, names[0]))

    def guessed(self, role: str, name: str) -> None:
        places = self.cells.columns.get_indexer([name])
        guessed(self.file, f"the {role}s", self.cells, places, self.setting(role, name))


def _may_be_id(cell: str) -> object:
    """Proteome Discoverer's cells have brackets, whether or not they name a phosphosite."""
    return parse_site(cell) or parse_sites(cell) or parse_window(cell) or cell.endswith("]")
