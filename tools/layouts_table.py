"""Write the table of known layouts in docs/files.md from their entries."""

import re
from pathlib import Path

from adasampling._io.layouts import known

ROOT = Path(__file__).parents[1]
MANUAL = ROOT / "docs" / "files.md"
_HEADER = "| File of | Known layouts |\n|---|---|\n"
_TABLE = re.compile(rf"{re.escape(_HEADER)}(?:\|.*\n)*")


def _row(kind: str) -> str:
    """A layout that is known only so that it can be refused with advice is not listed."""
    by_maker: dict[str, list[str]] = {}
    for layout in known(kind):
        if not layout.instead and (layout.roles or not layout.note):
            by_maker.setdefault(layout.maker, []).append(layout.name)
    # Variants of one file repeat its name.
    cells = (
        f"**{maker}** {', '.join(name for name in names if not _is_variant(name, names))}"
        for maker, names in by_maker.items()
    )
    return f"| {kind.capitalize()} | {'; '.join(cells)} |\n"


def _is_variant(name: str, names: list[str]) -> bool:
    return any(name.startswith(f"{other} with") for other in names)


def updated(manual: str) -> str:
    kinds = sorted(path.stem for path in (ROOT / "adasampling" / "_io" / "known").glob("*.toml"))
    before, after = _TABLE.split(manual)
    return f"{before}{_HEADER}{''.join(map(_row, kinds))}{after}"


if __name__ == "__main__":
    MANUAL.write_text(updated(MANUAL.read_text("utf-8")), "utf-8")
