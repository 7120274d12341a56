"""What the pages of rankings and of screens share: the rows, each set's part, and the table of sets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from adasampling._display import telling_decimals
from adasampling._ranking.columns import Columns
from adasampling._ranking.explanation import Explainer
from adasampling._ranking.methods import Account
from adasampling._report.evidence import Networks, explain, explanation_cuts
from adasampling._report.glossary import GLOSSARY, LIST_HEADINGS
from adasampling._report.listing import MOST_SETS, Listing
from adasampling._report.names import other_names
from adasampling._report.page import Page, Verdict, templates
from adasampling._report.tables import Table, numbers, skipped_table
from adasampling._types import Aliases

_POINTS_OF_A_CURVE = 100
_N_CANDIDATES_NAMED = 3
_N_IN_SUMMARY = 25
_SHOWN_OF_A_ROW = {"rank", "score", "status", "why", "overall_rank", "locus", "locus_rank"}
_SHOWN_IN_A_LIST = ("rank", "score", "locus", "similar_genes", "why")
_N_IN_A_LIST = 10
_LEAST_DECIMALS = 4
_SHOWN_OF_A_SET = {"set", "n_positives", "n_measured", "auroc", "auroc_low", "median_rank", "signal"}
_SHOWN_OF_A_SET |= {"least_studied_auroc", "fame_auroc", "auroc_among_known", "resembles", "top_candidates"}


@dataclass(frozen=True)
class Trust:
    """How far to trust one set."""

    name: str
    verdict: Verdict
    validation: Table
    held_out: Mapping[str, np.ndarray]
    """Each method's ranks of the held-out positives."""
    n_compared: int
    motif: pd.DataFrame | None
    sources: list[Table] = field(default_factory=list)
    depths: Table | None = None
    cuts: Mapping[float, int] = field(default_factory=dict)
    has_record: bool = False

    def packed(self) -> dict[str, Any]:
        parts: Any = templates().get_template("set.html").module
        return {
            "name": self.name,
            "verdict": str(parts.set_verdict(self)),
            "trust": str(parts.set_trust(self)),
            "curves": [[name, numbers(_thinned(ranks), 1)] for name, ranks in self.held_out.items()],
            "cuts": list(self.cuts.items()),
            "compared": self.n_compared,
            "motif": None if self.motif is None else _stacks(self.motif),
        }


class SetsPage:
    """Gathers the sets one by one. ``merit`` is rows × sets, and ``known`` has each set's positives."""

    def __init__(
        self, ids: pd.Index, merit: np.ndarray, known: list[np.ndarray], account: Account, n_explained: int
    ) -> None:
        self.listing = Listing.of(merit, known)
        self.ids, self.sets = ids[self.listing.kept], list[dict[str, Any]]()
        self._merit, self._known, self._account, self._n_explained = merit, known, account, n_explained
        self._networks, self._counts = Networks(len(self.ids), len(known)), list[tuple[int, int]]()
        self._best: list[dict[str, np.ndarray]] = []
        self._why_best = np.full(len(self.ids), "", dtype=object)
        self._lists: dict[str, Table] = {}
        self._decimals: dict[str, int] = {}

    def add(
        self,
        trust: Trust,
        lines: Mapping[str, np.ndarray],
        explainer: Explainer | None,
        data_rows: np.ndarray,
        linked: tuple[Columns, np.ndarray] | None,
    ) -> None:
        """Add the next set. ``lines`` are the columns of its listed rows, as a ranking's table has them.

        ``data_rows`` are the explainer's rows behind those. ``linked`` are the columns that hold the
        networks, and their rows behind the page's.
        """
        at, lines = len(self.sets), dict(lines)
        is_known, is_negative = lines.pop("known"), lines.pop("negative", False)
        rows, known = self.listing.on_page(self.listing.rows[at]), self.listing.on_page(self._known[at])
        best_here = np.flatnonzero((self.listing.best_sets[rows, 0] == at) & (len(self._known) > 1))
        why, explained = explain(explainer, data_rows, is_known, best_here, self._n_explained, len(self.ids))
        if (own := lines.pop("why", None)) is not None:
            why = np.where(own == "", why, own)
        self._why_best[rows[best_here]] = why[best_here]
        status = np.full(len(why), "candidate", dtype=object)
        if (division := self._account.division) and division[0] in lines:
            status[:] = np.where(lines.pop(division[0]), *division[1:])
        status[is_negative], status[is_known] = "known negative", "known"
        lines = {"rank": lines["rank"], "score": lines["score"], "status": status, "why": why} | lines
        shown = _SHOWN_OF_A_ROW if own is not None or why.any() else _SHOWN_OF_A_ROW - {"why"}
        shown = shown | (lines.keys() - GLOSSARY.keys())
        if len(self._known) == 1:
            self._note_lists(lines, rows, ~(is_known | is_negative))
        columns = Table.of(lines, shown, decimals=self._decimals)
        part = {"rows": numbers(rows), "columns": columns, "explained": explained}
        part |= {"known": numbers(known), "ranked": int(np.count_nonzero(~np.isnan(self._merit[:, at])))}
        if linked is not None:
            part["networks"] = self._networks.add(*linked, known)
        self.sets.append(trust.packed() | part)
        self._counts.append((explained.n_leading, len(rows)))
        best = np.flatnonzero(~(is_known | is_negative))[:_N_IN_SUMMARY]
        self._best.append({"id": self.ids.to_numpy()[rows[best]]})
        self._best[-1] |= {name: values[best] for name, values in lines.items() if name in shown}

    def _note_lists(
        self, lines: Mapping[str, np.ndarray], rows: np.ndarray, is_candidate: np.ndarray
    ) -> None:
        """Of a single ranking: the best candidates on each side of its division, and their decimals."""
        sides = self._account.division[1:] if self._account.division else ()
        # A patient's gene is most often a known one, whereas a list is ranked to find new ones.
        sides = sides if self._account.record else sides[::-1]
        best = {side: np.flatnonzero(lines["status"] == side)[:_N_IN_A_LIST] for side in sides}
        groups = (lines["score"][places] for places in (is_candidate, *best.values()))
        self._decimals = {"score": max(telling_decimals(scores, _LEAST_DECIMALS) for scores in groups)}
        labels = {"id": self._account.noun.capitalize()}
        for side, places in best.items():
            if len(places):
                columns = {"id": self.ids.to_numpy()[rows[places]]}
                columns |= {name: lines[name][places] for name in _SHOWN_IN_A_LIST if name in lines}
                columns = {name: own for name, own in columns.items() if (own != "").any()}
                self._lists[LIST_HEADINGS.get(side, side)] = Table.of(columns, None, labels, self._decimals)

    def best_sets(self, validation: pd.DataFrame, n_turns: int) -> dict[str, np.ndarray]:
        """Return columns of each row's best set and its runner-up. The merit there is called a score."""
        names = np.array([*(part["name"] for part in self.sets), ""], dtype=object)
        signals, columns = np.append(_signals(validation), ""), {}
        turns = [("best", "score"), ("runner_up", "runner_up_score")][:n_turns]
        for (name, score), sets in zip(turns, self.listing.best_sets.T, strict=False):
            columns[name], columns[f"{name}_signal"] = names[sets], signals[sets]
            columns[score] = np.where(sets >= 0, self._merit[self.listing.kept, sets], np.nan)
        return columns | ({"why": self._why_best} if len(self.sets) > 1 else {})

    def of_one(self, trust: Trust) -> dict[str, Any]:
        """Return what the page of a single ranking shows without scripts."""
        top = Table.of(self._best[0], None, {"id": self._account.noun.capitalize()}, self._decimals)
        return {"part": trust, "top": top, "lists": self._lists}

    def of_many(
        self, validation: pd.DataFrame, best: Mapping[str, np.ndarray], skipped: Mapping[Any, str]
    ) -> dict[str, Any]:
        """Return the tables of a page of several sets."""
        columns = {"set": [part["name"] for part in self.sets], "signal": _signals(validation)}
        columns |= {str(name): values for name, values in validation.drop(columns="has_signal").items()}
        columns["top_candidates"] = [
            " · ".join(map(str, top["id"][:_N_CANDIDATES_NAMED])) for top in self._best
        ]
        labels = {"set": self._account.set_noun.capitalize(), "best": f"Best {self._account.set_noun}"}
        return {
            "best": Table.of(best, [key for key in best if not key.endswith("_signal")], labels),
            "overview": Table.of(columns, _SHOWN_OF_A_SET, labels),
            "skipped": skipped_table(skipped, self._account.set_noun),
            "setNoun": self._account.set_noun,
        }

    def page(
        self,
        shown: dict[str, Any],
        about: Mapping[str, Any],
        hidden: Collection[str],
        all_ids: pd.Index,
        aliases: Aliases | None,
        cuts: list[str],
        **fields: Any,
    ) -> Page:
        """``about`` describes the page's rows whatever the set, and ``hidden`` ones only in their details.

        ``all_ids`` are those of the data, listed or not.
        """
        noun, set_noun, is_single = self._account.noun, self._account.set_noun, "part" in shown
        labels = {"id": noun.capitalize()}
        data = {
            "sets": self.sets,
            "rows": Table.of({"id": self.ids.to_numpy(), **about}, {"id", *about} - {*hidden}, labels),
            "names": other_names(
                self.ids, all_ids, aliases, fields["settings"].get("species"), fields["matching"]
            ),
            "isPatient": bool(self._account.record),
            "networks": self._networks,
        }
        cuts = [*cuts, *self.listing.cuts(len(self._merit), noun, set_noun)]
        cuts += explanation_cuts(self._counts, noun, set_noun)
        if not is_single and any(n_leading < n_listed for n_leading, n_listed in self._counts):
            n_told = np.count_nonzero(self._why_best != "")
            told = (
                f"every {noun}" if n_told == len(self.ids) else f"{n_told:,} of the {len(self.ids):,} {noun}s"
            )
            cuts += [f"It says why the best {set_noun} fits for {told}."] * bool(n_told)
        cuts += self._networks.cuts()
        data |= {} if is_single else shown
        return Page("ranking" if is_single else "sets", noun, cuts=cuts, shown=shown, data=data, **fields)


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


def judged(is_tested: bool, has_signal: bool, beats_fame: bool, noun: str) -> tuple[str, bool]:
    """Return the headline of one set, and whether it is good news."""
    if not is_tested:
        return "This ranking was not tested", False
    if not has_signal:
        return "This ranking may be no better than chance", False
    if not beats_fame:
        return f"This ranking may only reflect which {noun}s are well studied", False
    return f"This ranking finds known {noun}s that were held out", True


def _signals(validation: pd.DataFrame) -> np.ndarray:
    signal = np.where(validation["auroc"].isna(), "not validated", "no signal")
    signal = np.where(validation["has_signal"], "yes", signal).astype(object)
    if "beats_fame" in validation:
        signal[(signal == "yes") & validation["beats_fame"].eq(False).to_numpy()] = "may be fame"
    signal[(signal != "no signal") & (validation["caution"] != "").to_numpy()] = "see caution"
    return signal


def clearest(validation: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """Return the positions of the sets that the page has room for, clearest signal first, and any cut."""
    order = np.argsort(-validation["auroc_low"].to_numpy(float), kind="stable")
    cut = f"It holds the {MOST_SETS:,} sets with the clearest signal, of {len(order):,}."
    return order[:MOST_SETS], [cut] * (len(order) > MOST_SETS)
