"""A result and its evidence as one HTML file that works offline.

``rankings``, ``screens``, ``labels`` and ``activities`` each turn a result into a ``Page``. The templates
write its summary as plain HTML, and the scripts build the tables and plots from its packed data.
"""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

import pandas as pd

from adasampling._io import atomic_output, check_output
from adasampling._kinases.activity import is_activity_table
from adasampling._ranking import Ranking, Screen
from adasampling._relabel import LabelModel
from adasampling._report.activities import activities_page
from adasampling._report.labels import is_label_table, labels_page
from adasampling._report.page import Page
from adasampling._report.rankings import rankings_page
from adasampling._report.screens import screen_page
from adasampling._runtime import one_call
from adasampling.errors import AdaSamplingError

_DEFAULT_TITLE = "Ranking report"
_TITLES = {"labels": "Label report", "activities": "Kinase activities"}


@one_call
def write_report(
    rankings: Ranking | Mapping[Any, Ranking] | Screen | LabelModel | pd.DataFrame,
    path: str | PathLike[str],
    *,
    title: str = _DEFAULT_TITLE,
    notes: Iterable[str] = (),
) -> None:
    """Write a result as one interactive ``.html`` file that needs no network.

    A result too large for a page of a few megabytes is cut, and the page says how.

    Parameters
    ----------
    rankings
        A `Ranking`, a dictionary of them, a `Screen`, a `LabelModel`, or the table that `relabel` or
        `kinase_activity` returns. A column that you added to a ranking's ``table`` is shown and exported.
    path
        The file to write.
    title
        The heading of the page.
    notes
        Remarks of your own, which are shown beside the verdict.
    """
    check_output(path, (".html", ".htm"))
    page = _page_of(rankings)
    if title == _DEFAULT_TITLE:
        title = (
            "Candidate genes for a patient" if page.data.get("isPatient") else _TITLES.get(page.kind, title)
        )
    text = page.html(title, [notes] if isinstance(notes, str) else list(notes))
    with atomic_output(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def _page_of(result: object) -> Page:
    if isinstance(result, Screen):
        return screen_page(result)
    if isinstance(result, LabelModel):
        return labels_page(result.table, result)
    if isinstance(result, pd.DataFrame) and is_label_table(result):
        return labels_page(result, None)
    if isinstance(result, pd.DataFrame) and is_activity_table(result):
        return activities_page(result)
    named: Mapping[Any, Any] = result if isinstance(result, Mapping) else {None: result}
    if not named or not all(isinstance(ranking, Ranking) for ranking in named.values()):
        raise AdaSamplingError(
            "write_report takes what prioritize, prioritize_sets, screen, assign_kinases, fit_labels, "
            f"relabel or kinase_activity returned, not this {type(result).__name__}."
        )
    return rankings_page(named)
