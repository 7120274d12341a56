"""Run the Python and shell examples of the README and the docs, each page in a folder of its own.

    python tools/run_examples.py [PAGE ...]

A page's Python blocks share their variables. The README's set-up commands are left to .ci/run.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_page(page: Path) -> None:
    names = {"__name__": "__main__"}
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(ROOT / "data", "data")
        for language, code in BLOCK.findall(page.read_text("utf-8")):
            if language == "python":
                exec(compile(code, page.name, "exec"), names)
            elif not code.startswith("python3 -m venv"):
                subprocess.run(["bash", "-ec", code], check=True)


def main() -> None:
    os.environ["MPLBACKEND"] = "agg"
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if len(sys.argv) == 2:
        run_page(Path(sys.argv[1]).resolve())
        return
    # A process for each page, so that none depends on what another has imported or registered.
    for page in sys.argv[1:] or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        print(f"Running the examples of {Path(page).name}", file=sys.stderr)
        subprocess.run([sys.executable, __file__, page], check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
