"""Write the table of known layouts in docs/files.md from their entries."""

import re
from pathlib import Path

from adasampling._io.layouts import Layout, known

ROOT = Path(__file__).parents[1]
MANUAL = ROOT / "docs" / "files.md"
_TABLE = re.compile(r"(?m)^\| Kind \| Layout \|.*\n(?:\|.*\n)*")


def _row(kind: str, layout: Layout) -> str:
    sign = ", ".join(f"`{name}`" for name in layout.signature) or "The form of its lines"
    taken = "; ".join(f"{role}: `{names[0]}`" for role, names in layout.roles.items() if names)
    left_out = dict.fromkeys(rule["what"] for rule in layout.filters if "what" in rule)
    parts = [
        taken,
        left_out and f"Left out: {', '.join(left_out)}",
        "hits" in layout.details and f"Suggests `{layout.details['hits']}`",
        layout.instead and f"Not read. Get {layout.instead} instead",
    ]
    return f"| {kind} | {layout.maker}: {layout.name} | {sign} | {'. '.join(filter(None, parts))} |\n"


def updated(manual: str) -> str:
    kinds = sorted(path.stem for path in (ROOT / "adasampling" / "_io" / "known").glob("*.toml"))
    rows = "".join(_row(kind, layout) for kind in kinds for layout in known(kind))
    before, after = _TABLE.split(manual)
    return f"{before}| Kind | Layout | Known by | What is taken |\n|---|---|---|---|\n{rows}{after}"


if __name__ == "__main__":
    MANUAL.write_text(updated(MANUAL.read_text("utf-8")), "utf-8")
