r"""The known layouts of files, and the one matcher that gives each column its role.

Each kind of file (lists, sets, networks, substrates, sites) has its entries in ``known/<kind>.toml``::

    [[layout]]                               # The keys are the fields of `Layout`. The first to fit is taken.
    maker = "NCBI"
    name = "gene2go"
    checked = "NCBI's README"
    signature = ["tax_id", "GeneID", "GO_ID"]
    roles = { set = ["GO_ID"], id = ["GeneID"] }
    filters = [{ column = "Qualifier", drop = 'NOT\b.*' }]

    [unknown]                                # For other files: patterns for each role's heading, best first
    set = ["pathway|term", "source"]

A reader asks `layout_of` (or `layout_of_line`, for a file without a header), and then the layout's `columns`
and `kept`. With no layout it asks `fitting`. If several columns fit, it raises `doubt` or calls `guessed`.
Every entry has a sample in ``tests/io/samples``.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError


@dataclass(frozen=True)
class Layout:
    maker: str
    name: str
    checked: str
    """The documentation or the real file that the entry was compared with."""
    signature: Sequence[str] = ()
    """The headings that give it away, which must all be there."""
    line: str = ""
    """For a file without a header: a pattern for the start of a row, whose groups name the columns."""
    roles: dict[str, list[str]] = field(default_factory=dict)
    """The headings that each role may have, best first."""
    filters: Sequence[dict[str, str]] = ()
    """A ``column`` and a pattern to ``keep`` or ``drop``. A warning names the rows as ``what``, if given.

    Rows that fit ``weak`` stay, and a warning shows the condition that leaves them out too.
    """
    note: str = ""
    """A warning for whoever reads such a file."""
    instead: str = ""
    """The file to get instead, if this one is not read."""
    details: dict[str, Any] = field(default_factory=dict)
    """What only one kind's reader needs. The top of its file of entries explains the keys."""

    @property
    def title(self) -> str:
        return f"{self.maker}'s {self.name}"

    def columns(self, role: str, names: Iterable[str]) -> list[str]:
        """Return the columns that have a role, best first."""
        return headed(self.roles.get(role, ()), names)

    def refuse_if_unread(self) -> None:
        if self.instead:
            raise AdaSamplingError(f"it is {self.title}, which is not read here. Get {self.instead} instead.")

    def kept(self, table: pd.DataFrame, file: str, tested: Iterable[str] = ()) -> pd.DataFrame:
        """Apply the filters. One that warns is a judgement, and yields if the user ``tested`` its column."""
        for rule in self.filters:
            is_overruled = "what" in rule and headed([rule["column"]], tested)
            for name in () if is_overruled else headed([rule["column"]], table):
                pattern = re.compile(rule.get("keep") or rule["drop"], re.IGNORECASE)
                cells = table[name].unique()
                unwanted = [cell for cell in cells if bool(pattern.fullmatch(cell)) == ("drop" in rule)]
                is_out = table[name].isin(unwanted)
                if unwanted and "what" in rule:
                    warn(
                        f"{file}: left out {is_out.sum():,} of {counted(len(table), 'row')} as "
                        f"{rule['what']}, with {first_few(unwanted)} in column {quote(name)}."
                    )
                table = table[~is_out]
                if "weak" in rule:
                    _warn_of_weak(file, name, rule["weak"], list(table[name].unique()))
        return table


def _warn_of_weak(file: str, column: str, pattern: str, verdicts: list[str]) -> None:
    weak = [verdict for verdict in verdicts if re.fullmatch(pattern, verdict, re.IGNORECASE)]
    # A condition on this column overrules the filter, so it has to name the verdicts to keep.
    if weak and (firm := [verdict for verdict in verdicts if verdict and verdict not in weak]):
        warn(
            f"{file}: rows with {first_few(weak)} in column {quote(column)} were taken too. To leave them "
            f"out, set {argument('where', column + '=' + ','.join(firm))}."
        )


@cache
def _entries(kind: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads((Path(__file__).parent / "known" / f"{kind}.toml").read_text("utf-8"))


@cache
def known(kind: str) -> list[Layout]:
    return [Layout(**entry) for entry in _entries(kind)["layout"]]


def heading(name: str) -> str:
    """Drop case, spaces and punctuation, which R and spreadsheets change, and Perseus's mark of a type."""
    return re.sub(r"^[cntm]: |[\W_]", "", name.lower())


def headed(wanted: Iterable[str], names: Iterable[str]) -> list[str]:
    """Return the columns that have these headings, in the headings' order."""
    found = {heading(name): name for name in reversed(list(names))}
    return [found[key] for key in map(heading, wanted) if key in found]


def layout_of(kind: str, names: Iterable[str]) -> Layout | None:
    headings = set(map(heading, names))
    signed = (layout for layout in known(kind) if layout.signature)
    return next((layout for layout in signed if headings.issuperset(map(heading, layout.signature))), None)


def list_layout(names: Sequence[str]) -> Layout | None:
    return (layout_of("lists", names) or layout_of("sets", names)) if len(names) > 1 else None


def layout_of_line(kind: str, line: str) -> Layout | None:
    return next((layout for layout in known(kind) if layout.line and re.match(layout.line, line)), None)


def fitting(kind: str, role: str, names: Sequence[str]) -> list[list[int]]:
    """In an unknown layout, return the places of the headings that fit each of a role's patterns."""
    headings = list(map(heading, names))
    return [
        [place for place, name in enumerate(headings) if re.fullmatch(pattern, name)]
        for pattern in patterns(kind, role)
    ]


def patterns(kind: str, role: str) -> list[str]:
    return _entries(kind)["unknown"][role]


def places_of(kind: str, role: str, names: Sequence[str]) -> list[int]:
    """Return the places of all headings that fit a role, best first."""
    return list(dict.fromkeys(place for places in fitting(kind, role, names) for place in places))


def shown(table: pd.DataFrame, places: Iterable[int]) -> str:
    """Name columns for a message, each with its first cell."""
    return ", ".join(f"{quote(table.columns[at])} ({table.iloc[0, at]!s:.30}…)" for at in list(places)[:12])


def doubt(what: str, table: pd.DataFrame, places: Iterable[int], setting: str) -> AdaSamplingError:
    """``setting`` is an `argument` with a value that would settle it."""
    return AdaSamplingError(
        f"{what} may be in any of the columns {shown(table, places)}. Choose, as in {setting}."
    )


def guessed(
    file: str, what: str, table: pd.DataFrame, places: Sequence[int], setting: str, rivals: Iterable[int] = ()
) -> None:
    """``setting`` is an `argument` with the value that confirms the guess."""
    others = shown(table, [place for place in rivals if place not in places])
    way_out = f"choose among {others}" if others else "change it"
    warn(f"{file}: took {what} from {shown(table, places)}. Set {setting} to confirm that, or {way_out}.")
