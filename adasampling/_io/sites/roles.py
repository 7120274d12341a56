"""Which column of a table of sites or substrates plays which role: as chosen, as known, or as headed."""

import re
from collections.abc import Callable, Mapping
from itertools import chain

import pandas as pd

from adasampling._io.cells import missing_ids
from adasampling._io.layouts import Layout, fitting, guessed, layout_of, shown
from adasampling._io.sites.names import (
    PHOSPHORYLATED,
    is_place,
    names_residue,
    one_letter,
    parse_site,
    parse_sites,
    parse_window,
)
from adasampling._io.tables.options import key_of, locate
from adasampling._io.vocabulary import MISSING_TEXT, are_flags, is_word
from adasampling._messages import first_few, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

Chosen = Mapping[str, str | int | None]
"""The column that the user names for each role that has an argument."""
Test = Callable[[str], object]

PLAIN = Layout("plain", "table", "")
RESIDUE_OR_PLACE = re.compile(r"p?(?:[STY]|Ser|Thr|Tyr)\d*")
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
        self.open: dict[str, list[str]] = {}
        """The roles in doubt, with their columns. `settled` asks about them."""
        self._offered: dict[str, list[str]] = {}
        """The roles that no heading gives, with the columns whose cells suit them."""

    def named(self, wanted: str | int) -> str:
        return str(self.cells.columns[locate(wanted, list(self.cells.columns), "column")])

    def headed(self, role: str) -> list[list[str]]:
        """Return the columns whose headings suit a role in an unknown layout, from the best to the worst."""
        names = list(self.cells.columns)
        return [[names[at] for at in places] for places in fitting(self.kind, role, names)]

    def column(
        self, role: str, fits: Test = bool, settled_by: str = "", unheaded: Test | None = None
    ) -> pd.Series:
        """Return the cells of a role, with "" for a missing one. Without a column they have no name.

        Cells that pass ``unheaded`` can be nothing else, so they count under any heading.
        """
        names = self.chosen.get(role)
        if names is None:
            names = [name for name in self.layout.columns(role, self.cells) if self.mostly(name, fits)]
            if not names and self.layout.roles.get(role) != []:
                names = next(filter(None, (self.free(fits, tier) for tier in self.headed(role))), [])
                names = names or (self.free(unheaded) if unheaded else [])
                if settled_by and any(not self.cells[name].equals(self.cells[names[0]]) for name in names):
                    self.open[settled_by] = names
        return self._taken(names)

    def _taken(self, names: list[str]) -> pd.Series:
        names = names if self.kind == "substrates" else names[:1]
        self.used.update(names)
        filled = pd.Series("", self.cells.index, dtype=object)
        for cells in (self.cells[name] for name in reversed(names)):
            filled = filled.where(cells.isin(missing_ids(cells.unique())), cells)
        return filled.rename(names[0] if names else None)

    def site_columns(self, windows: pd.Series) -> dict[str, pd.Series]:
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
            self._look_for_place(has, is_needed=self.kind == "sites" or windows.name is None)
        is_bare = not any(map(is_word, columns["position"][:_SAMPLED_ROWS])) and not any(
            map(names_residue, columns["id"][:_SAMPLED_ROWS])
        )
        if is_bare and "residue" not in {*has, *self.chosen} and windows.name is None:
            self._offered["residue"] = self.free(lambda cell: one_letter(cell) in PHOSPHORYLATED)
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

    def _look_for_place(self, has: set[str], is_needed: bool) -> None:
        """No heading says where the sites are, so go by the cells."""
        lacking = {} if "position" in has else {"position": self.free(is_place)}
        if not has & {"protein", "accession"}:
            lacking["protein"] = self.free(
                lambda cell: is_word(cell) and not RESIDUE_OR_PLACE.fullmatch(cell)
            )
        if is_needed and self.layout.note:
            raise self._no_sites()
        if is_needed:
            self._offered |= lacking
        elif len(lacking) == 1 and all(lacking.values()) and lacking.keys().isdisjoint(self.chosen):
            warn(f"{self.file} gives only windows, since {self.question(lacking)}")

    def _no_sites(self) -> AdaSamplingError:
        return AdaSamplingError(
            f"none of its columns ({first_few(self.cells.columns, 8)}) holds sites such as TSC2;S939; or "
            f"positions such as S939. {self.layout.note or 'Whole proteins are not enough.'}"
        )

    def settled(self) -> dict[str, pd.Series]:
        """Take each role that only one free column can have, and ask at once about all that stay open."""
        taken = {}
        for role, offered in self._offered.items():
            names = [name for name in offered if name not in self.used]
            # Bare numbers may as well be scores or years.
            if len(names) == 1 and self.mostly(names[0], is_word):
                taken[role] = self._taken(names)
            elif names:
                self.open[role] = names
            elif role != "residue":
                raise self._no_sites()
        if self.open:
            raise AdaSamplingError(self.question(self.open))
        for role, cells in taken.items():
            # S1 may be a sample, and T and Y flags. Only a mixture of residues is nothing else.
            if role != "residue" or are_flags(cells):
                self.guessed(role, str(cells.name))
        return taken

    def free(self, fits: Test, among: list[str] | None = None) -> list[str]:
        names = self.cells.columns if among is None else among
        return [name for name in names if name not in self.used and self.mostly(name, fits)]

    def mostly(self, name: str, fits: Test) -> bool:
        filled = self.cells[name][~self.cells[name].isin(MISSING_TEXT)].head(_SAMPLED_ROWS)
        return 2 * sum(bool(fits(cell)) for cell in filled) > len(filled)

    def setting(self, role: str, name: str) -> str:
        if self._has_arguments:
            return argument(f"{role}_column", key_of(list(self.cells), self.cells.columns.get_loc(name)))
        return f"rename(columns={{{name!r}: {role!r}}})"

    def question(self, roles: Mapping[str, list[str]]) -> str:
        doubts, examples = [], dict[str, str]()
        # The example follows the usual order of the columns.
        for role, names in sorted(roles.items(), key=lambda item: item[0] != "kinase"):
            where = "any of the columns" if names[1:] else "the column"
            places = self.cells.columns.get_indexer(names)
            doubts.append(f"the {role}s may be in {where} {shown(self.cells, places)}")
            examples[next((name for name in names if name not in examples), names[0])] = role
        settings = " and ".join(self.setting(role, name) for name, role in examples.items())
        return f"{', and '.join(doubts)}. Choose, as in {settings}."

    def guessed(self, role: str, name: str) -> None:
        places = self.cells.columns.get_indexer([name])
        guessed(self.file, f"the {role}s", self.cells, places, self.setting(role, name))


def _may_be_id(cell: str) -> object:
    """Proteome Discoverer's cells have brackets, whether or not they name a phosphosite."""
    return parse_site(cell) or parse_sites(cell) or parse_window(cell) or cell.endswith("]")
