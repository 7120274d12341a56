"""Reading GMT files."""

import re

from adasampling._io.list_layout import unquoted
from adasampling._io.source import FilePath, Source, opened
from adasampling._messages import counted, first_few, quote, warn
from adasampling.errors import AdaSamplingError


def read_gene_sets(path: FilePath, *, encoding: str | None = None) -> dict[str, list[str]]:
    """Read a GMT file: on each line a set's name, a description and its ids, separated by tabs."""
    with opened(path) as source:
        return gene_sets_in(source, encoding)


def gene_sets_in(source: Source, encoding: str | None) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = {}
    for number, line in enumerate(source.take_lines(encoding), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, *cells = map(unquoted, line.split("\t"))
        if not name or not cells:
            raise AdaSamplingError(
                f"line {number} is not GMT: a name, a description and ids, separated by tabs."
            )
        if name in sets:
            raise AdaSamplingError(f"line {number} repeats the name {quote(name)}. Rename one of the sets.")
        # Enrichr follows each id with a weight.
        sets[name] = [re.sub(r",\d\.\d+$", "", cell) for cell in cells[1:] if cell]
    if not any(sets.values()):
        raise AdaSamplingError("it holds no sets. GMT has a name, a description and ids on each line.")
    if empty := [name for name, ids in sets.items() if not ids]:
        warn(f"{source.path.name} gives no ids for {counted(len(empty), 'set')}: {first_few(empty)}.")
    return sets
