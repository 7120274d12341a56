"""Run the vignettes, and write each as Markdown with its output and figures.

python tools/render_vignettes.py [--to FOLDER] [NAME ...]
"""

import argparse
import io
import os
import sys
import tempfile
import warnings
from contextlib import chdir, redirect_stdout
from pathlib import Path

import jupytext

os.environ["MPLBACKEND"] = "agg"
VIGNETTES = Path(__file__).resolve().parents[1] / "vignettes"


def render(source: Path, folder: Path) -> None:
    from matplotlib import pyplot

    parts = [f"<!-- Made from ../{source.name} by tools/render_vignettes.py. -->"]
    pictures: list[str] = []

    def show() -> None:
        for number in pyplot.get_fignums():
            pictures.append(f"{source.stem}_{len(pictures) + 1}.png")
            pyplot.figure(number).savefig(folder / pictures[-1], dpi=100)
        pyplot.close("all")

    pyplot.show = show
    names = {"__name__": "__main__"}
    for cell in jupytext.read(source).cells:
        if cell.cell_type == "markdown":
            parts.append(cell.source)
            continue
        drawn = len(pictures)
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(cell.source, source.name, "exec"), names)
        parts.append(f"```python\n{cell.source}\n```")
        if printed.getvalue():
            parts.append(f"```text\n{printed.getvalue().rstrip()}\n```")
        parts += [f"![Figure {at + 1}]({pictures[at]})" for at in range(drawn, len(pictures))]
    (folder / f"{source.stem}.md").write_text("\n\n".join(parts) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=sorted(path.stem for path in VIGNETTES.glob("*.py")))
    parser.add_argument("--to", type=Path, default=VIGNETTES / "rendered")
    options = parser.parse_args()
    folder = options.to.resolve()
    folder.mkdir(exist_ok=True)
    warnings.simplefilter("error", DeprecationWarning)
    for name in options.names:
        print(f"Running {name}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            render(VIGNETTES / f"{name}.py", folder)


if __name__ == "__main__":
    main()
