"""Run the Python and shell examples of the README and the docs, and check the output shown under them.

    python tools/run_examples.py [--rewrite] [PAGE ...]

A ``text`` block straight after an example is what it writes to standard output, in a terminal. To add one,
leave it empty and give --rewrite. Each page runs in an empty folder, and its Python blocks share their
variables. The README's set-up commands are left to .ci/run.
"""

import argparse
import io
import os
import pty
import re
import subprocess
import sys
import tempfile
import textwrap
from contextlib import chdir, redirect_stdout, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 88  # what a block of the built manual shows without scrolling
EXAMPLE = re.compile(
    r"^```(?P<language>python|sh)\n(?P<code>.*?)^```\n(?:\n```text\n(?P<shown>.*?)^```\n)?",
    re.MULTILINE | re.DOTALL,
)
# The digits of a name such as MYH7 are no number, and must not change.
_NUMBER = re.compile(r"(?<![\w.:])(-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?)(?!\w)")
_STYLE = re.compile(r"\x1b\[[\d;]*m")
_TOLERANCE = Decimal("0.02")


def agree(shown: str, printed: str) -> bool:
    """Whether two outputs differ only as those of two machines may: in last digits, or in order of rows."""
    if _alike(shown, printed):
        return True
    left = printed.splitlines()
    for line in shown.splitlines():
        if (twin := next((other for other in left if _alike(line, other)), None)) is None:
            return False
        left.remove(twin)
    return not left


def _alike(one: str, other: str) -> bool:
    ours, theirs = _NUMBER.split(one), _NUMBER.split(other)
    same_words = [part.split() for part in ours[::2]] == [part.split() for part in theirs[::2]]
    return same_words and all(map(_close, ours[1::2], theirs[1::2]))


def _close(one: str, other: str) -> bool:
    a, b = (Decimal(number.replace(",", "")) for number in (one, other))
    last_digit = Decimal(10) ** min(a.as_tuple().exponent, b.as_tuple().exponent)
    return abs(a - b) <= max(last_digit, _TOLERANCE * abs(a))


def _python_output(code: str, page: Path, names: dict[str, Any]) -> str:
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(code, page.name, "exec"), names)
    return printed.getvalue()


def _shell_output(code: str) -> str:
    """The commands print for a reader only to a terminal."""
    screen, terminal = pty.openpty()
    printed = b""
    with subprocess.Popen(["bash", "-ec", code], stdout=terminal) as shell:
        os.close(terminal)
        with suppress(OSError):  # how Linux says that the other end has closed
            while chunk := os.read(screen, 1 << 16):
                printed += chunk
    os.close(screen)
    if shell.returncode:
        raise subprocess.CalledProcessError(shell.returncode, code)
    return _STYLE.sub("", printed.decode())


def _wrapped(printed: str) -> str:
    lines = printed.strip("\r\n").splitlines()
    return "".join(f"{textwrap.fill(line, WIDTH, break_on_hyphens=False)}\n" for line in lines)


def run_page(page: Path, rewrite: bool = False) -> list[str]:
    """Return a complaint for each output that is no longer true, or else put it right."""
    names, complaints = {"__name__": "__main__"}, []

    def checked(example: re.Match[str]) -> str:
        language, code, shown = example.groups()
        if code.startswith("python3 -m venv"):
            return example[0]
        printed = _wrapped(_python_output(code, page, names) if language == "python" else _shell_output(code))
        if shown is None or agree(shown, printed):
            return example[0]
        line = example.string.count("\n", 0, example.start("shown"))
        complaints.append(f"{page.name}:{line} shows\n{shown}but the example prints\n{printed}")
        return f"```{language}\n{code}```\n\n```text\n{printed}```\n"

    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        text = EXAMPLE.sub(checked, page.read_text("utf-8"))
    if rewrite and complaints:
        page.write_text(text, "utf-8")
    return [] if rewrite else complaints


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, metavar="PAGE")
    parser.add_argument("--rewrite", action="store_true", help="Replace the outputs that no longer agree.")
    options = parser.parse_args()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    os.environ.update(MPLBACKEND="agg", COLUMNS=str(WIDTH), PATH=path)
    if len(options.pages) == 1:
        sys.exit("\n".join(run_page(options.pages[0].resolve(), options.rewrite)) or None)
    failed = []
    # A process for each page, so that none depends on what another has imported or registered.
    for page in options.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        if EXAMPLE.search(page.read_text("utf-8")):
            print(f"Running the examples of {page.name}", file=sys.stderr)
            if subprocess.run([sys.executable, __file__, page, *["--rewrite"] * options.rewrite]).returncode:
                failed.append(page.name)
    if failed:
        sys.exit(f"Examples failed in {', '.join(failed)}. If only their output has changed, give --rewrite.")


if __name__ == "__main__":
    main()
