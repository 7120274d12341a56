"""What the pages of rankings and of screens share: the rows, one set's part, and the table of sets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import IdMatcher
from adasampling._report.listing import MOST_SETS, Listing
from adasampling._report.page import Verdict, templates
from adasampling._report.tables import Table, numbers, texts
from adasampling._types import Aliases

KNOWN, CANDIDATE = "known", "candidate"
_POINTS_OF_A_CURVE = 100
_N_CANDIDATES_NAMED = 3
_SHOWN_OF_A_SET = {"set", "n_positives", "n_measured", "auroc", "auroc_low", "median_rank", "signal"}
_SHOWN_OF_A_SET |= {"fame_auroc", "auroc_among_known", "resembles", "top_candidates"}


@dataclass(frozen=True)
class SetPart:
    """One set's share of a page."""

    name: str
    verdict: Verdict
    rows: np.ndarray
    """Positions among the page's rows, best first."""
    n_ranked: int
    columns: Table
    """For the listed rows."""
    validation: Table
    held_out: Mapping[str, np.ndarray]
    """Each method's ranks of the hidden positives."""
    n_compared: int
    motif: pd.DataFrame | None
    sources: list[Table] = field(default_factory=list)
    evidence: dict[str, Any] = field(default_factory=dict)
    """What explains single rows."""

    def packed(self) -> dict[str, Any]:
        parts: Any = templates().get_template("set.html").module
        return {
            "name": self.name,
            "verdict": str(parts.set_verdict(self)),
            "trust": str(parts.set_trust(self)),
            "rows": numbers(self.rows),
            "ranked": self.n_ranked,
            "columns": self.columns,
            "curves": [[name, numbers(_thinned(ranks), 1)] for name, ranks in self.held_out.items()],
            "compared": self.n_compared,
            "motif": None if self.motif is None else _stacks(self.motif),
            **self.evidence,
        }


def _thinned(ranks: np.ndarray) -> np.ndarray:
    """Each rank that is kept ends an equal share of the positives."""
    count = min(len(ranks), _POINTS_OF_A_CURVE)
    return np.sort(ranks)[np.arange(1, count + 1) * len(ranks) // max(count, 1) - 1]


def _stacks(motif: pd.DataFrame) -> list[Any]:
    """Return each position with its visible letters and their heights, the smallest first."""
    letters, heights = motif.columns.to_numpy(), motif.to_numpy(float)
    least = max(0.01 * heights.clip(0).sum(axis=1).max(), 1e-4)
    return [
        [position, [[letters[at], round(own[at], 4)] for at in np.argsort(own) if own[at] > least]]
        for position, own in zip(motif.index.tolist(), heights, strict=True)
    ]


def noun_of(settings: Mapping[str, Any]) -> str:
    return "site" if "sequences" in settings else "gene" if settings.get("aliases") == "hgnc" else "row"


def judged(is_tested: bool, has_signal: bool, beats_fame: bool, noun: str) -> tuple[str, bool]:
    """Return the headline of one set, and whether it is good news."""
    if not is_tested:
        return "This ranking was not tested", False
    if not has_signal:
        return "This ranking may be no better than chance", False
    if not beats_fame:
        return f"This ranking may only reflect which {noun}s are well studied", False
    return f"This ranking finds known {noun}s that were hidden from it", True


def other_names(ids: pd.Index, aliases: Aliases | None, matching: pd.DataFrame) -> dict[str, Any]:
    """Return, for searching, each row's aliases and the spellings under which the user gave it."""
    flat, given = ids.to_flat_index(), dict[Any, set[str]]()
    if len(matching):
        for spelling, found in zip(matching["given"], matching["id"], strict=True):
            if spelling != found:
                given.setdefault(found, set()).add(str(spelling).lower())
    known = IdMatcher(flat, aliases).other_ids(flat)
    return texts(
        "\t".join(dict.fromkeys([*own, *sorted(given.get(row, ()))]))
        for row, own in zip(flat, known, strict=True)
    )


def clearest(validation: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """Return the positions of the sets that the page has room for, clearest signal first, and any cut."""
    order = np.argsort(-validation["auroc_low"].to_numpy(float), kind="stable")
    cut = f"It holds the {MOST_SETS:,} sets with the clearest signal, of {len(order):,}."
    return order[:MOST_SETS], [cut] * (len(order) > MOST_SETS)


def sets_table(validation: pd.DataFrame, parts: list[SetPart], ids: pd.Index, set_noun: str) -> Table:
    signal = np.where(validation["auroc"].isna(), "not validated", "none")
    signal = np.where(validation["has_signal"], "yes", signal).astype(object)
    if "beats_fame" in validation:
        signal[(signal == "yes") & validation["beats_fame"].eq(False).to_numpy()] = "may be fame"
    signal[(validation["caution"] != "").to_numpy()] = "see caution"
    names = ids.to_flat_index().to_numpy()
    tops = [" · ".join(map(str, names[_candidates(part)[:_N_CANDIDATES_NAMED]])) for part in parts]
    columns = {"set": [part.name for part in parts], "signal": signal}
    columns |= {str(name): values for name, values in validation.drop(columns="has_signal").items()}
    return Table.of(columns | {"top_candidates": tops}, _SHOWN_OF_A_SET, {"set": set_noun.capitalize()})


def _candidates(part: SetPart) -> np.ndarray:
    status = next(column.values for column in part.columns.columns if column.key == "status")
    return part.rows[[not word.startswith(KNOWN) for word in status]]


def best_names(listing: Listing, parts: list[SetPart], turn: int) -> np.ndarray:
    return np.array([*(part.name for part in parts), ""], dtype=object)[listing.best_sets[:, turn]]
