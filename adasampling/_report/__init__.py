"""A ranking and its evidence as one self-contained HTML page."""

import base64
import io
import platform
import warnings
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from os import PathLike
from typing import Any

import jinja2
from matplotlib.figure import Figure

from adasampling import pl
from adasampling._io import atomic_output, check_output
from adasampling._ranking import Ranking
from adasampling.errors import AdaSamplingError

_LIBRARIES = ("adasampling", "numpy", "scipy", "scikit-learn", "pandas")


def write_report(
    rankings: Ranking | Mapping[Any, Ranking],
    path: str | PathLike[str],
    *,
    title: str = "Ranking report",
    notes: Iterable[str] = (),
) -> None:
    """Write the result of ``prioritize`` or ``prioritize_sets`` to a self-contained ``.html`` file.

    ``notes`` are shown under the title.
    """
    check_output(path, (".html", ".htm"))
    named = rankings if isinstance(rankings, Mapping) else {None: rankings}
    if not named or not all(isinstance(ranking, Ranking) for ranking in named.values()):
        raise AdaSamplingError("write_report takes what prioritize or prioritize_sets returned.")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = environment.get_template("report.html").render(
        title=title,
        notes=list(notes),
        rankings=named,
        picture=_picture,
        pl=pl,
        versions={"Python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
    )
    with atomic_output(path) as draft:
        draft.write_text(page, encoding="utf-8")


def _picture(plot: Callable[..., Any], ranking: Ranking) -> str:
    figure, image = Figure(figsize=(5.2, 4), layout="constrained"), io.BytesIO()
    plot(ranking, ax=figure.subplots())
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables show such ids in full
        figure.savefig(image, format="png", dpi=160)
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
