"""The readers' options: their checks, and how they find a column."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral

from adasampling._io.tables.filters import Where, conditions
from adasampling._messages import first_few, one_of, quote, whole_number
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " ", "\\s+": " "}


@dataclass
class Options:
    sep: str | None = None
    decimal: str | None = None
    id_column: str | int | None = None
    transpose: bool = False
    sheet: str | int | None = None
    object_name: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    text_columns: Iterable[str] = ()
    where: Where = None
    is_list: bool = False
    """Only the ids are wanted, so the header is optional and rows may be of any length."""
    has_header: bool = False

    def __post_init__(self) -> None:
        if self.sep is not None:
            self.sep = _SEPARATOR_NAMES.get(str(self.sep), str(self.sep))
            if len(self.sep) != 1 or self.sep in '"\r\n\0':
                raise AdaSamplingError(
                    f"{argument('sep')} must be one character, or tab, comma, semicolon or space, "
                    f"not {quote(self.sep)}."
                )
        one_of(argument("decimal"), self.decimal, (None, ".", ","))
        if self.header_row is not None:
            self.header_row = whole_number(argument("header_row"), self.header_row, minimum=0)
        names = () if self.text_columns is None else self.text_columns
        self.text_columns = [str(names)] if isinstance(names, str | int) else [str(name) for name in names]
        if isinstance(self.where, Iterator):
            self.where = list(self.where)

    def columns_named(self) -> set[str]:
        """Return the columns that the caller asked for, which are never left out."""
        return {*self.text_columns, *(condition.column for condition in conditions(self.where))}


def locate(wanted: str | int, names: Sequence[str], noun: str) -> int:
    """Find a column or sheet by its name, or else by its number from 1."""
    if not isinstance(wanted, Integral) and (found := named(str(wanted), names)):
        if len(found) > 1:
            numbers = first_few(position + 1 for position in found)
            raise AdaSamplingError(f"{noun}s {numbers} are all named {quote(wanted)}. Give a number instead.")
        return found[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise AdaSamplingError(
        f"there is no {noun} {quote(wanted)}. Give a number from 1, or one of {first_few(names, 12)}."
    )


def key_of(names: Sequence[str], position: int) -> str | int:
    """Return what `locate` needs to find a column: its name if that is enough, or else its number."""
    name = names[position]
    return name if name and "," not in name and names.count(name) == 1 else position + 1


def named(wanted: str, names: Sequence[str]) -> list[int]:
    return [position for position, name in enumerate(names) if name == wanted.strip()]
