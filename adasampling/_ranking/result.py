"""What ``prioritize`` returns."""

import pickle
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from adasampling._display import as_html
from adasampling._messages import counted
from adasampling._ranking.explanation import Explainer
from adasampling._ranking.model import RankingModel
from adasampling._ranking.validation import FAME
from adasampling._runtime import one_call
from adasampling.errors import AdaSamplingError


@dataclass(frozen=True, repr=False, eq=False)
class Ranking:
    """A ranked table, with the evidence for it. ``print`` shows a summary."""

    table: pd.DataFrame
    """Every row by id, best first. Scores order the rows, and are not probabilities."""
    validation: pd.DataFrame
    """How well held-out positives were found again: the method used, then its controls. Empty if not run."""
    unmatched: list[Any]
    """The positives that were not found, ambiguous ones included."""
    ambiguous: dict[Any, list[Any]]
    """For each positive that fits several ids, those ids."""
    matched: dict[Any, Any]
    """For each positive that was found under another spelling or an alias, the table's id."""
    held_out: pd.DataFrame
    """The held-out rank of each positive, one column a method."""
    importance: pd.Series
    """Each feature's share of what lifts the top candidates."""
    motif: pd.DataFrame | None
    """With ``sequences``, what each residue adds to the positives' mean motif score, by position."""
    left_out: dict[str, list[Any]]
    """The text, empty and constant columns that were not used."""
    notes: list[str]
    """What was filled in, left out, merged or not found, in words."""
    settings: dict[str, Any]
    """What was run, as plain text and numbers."""
    table_rows: np.ndarray
    """For each input row, its position in ``table``, or −1 if it is not among the ``candidates``."""
    sources: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For each source of evidence: its held-out AUROC alone, the share of rows it covers, and its weight."""
    model: RankingModel = None  # type: ignore[assignment]
    """Scores new rows, and can be saved."""
    cautions: list[str] = field(default_factory=list)
    """Reasons to doubt the validation, such as a column that gives the positives away."""
    held_out_scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The score of each positive while it was held out, one column a method."""
    matching: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For each id that was given: its ``role``, the row's ``id``, and ``how`` it was or was not matched."""
    _explainer: Explainer | None = None

    @property
    def has_signal(self) -> bool:
        """Whether validation ran, and the interval of the AUROC lies above 0.5."""
        return bool(len(self.validation) and self.validation["auroc_low"].iloc[0] > 0.5)

    @property
    def verdict(self) -> str:
        """In plain words, whether the ranking can be trusted."""
        return " ".join(filter(None, [self._signal_verdict(), self._fame_verdict(), *self.cautions]))

    @one_call
    def explain(self, id: Hashable) -> pd.DataFrame:
        """Return a row for each source: its ``share`` of what lifts this row, and the ``reason``.

        ``lift`` is what the row's log-odds lose when the source says nothing, and is negative where the
        source speaks against it. The reason names the known positives, terms or columns behind it.
        """
        if self._explainer is None:
            raise AdaSamplingError(
                "This copy of the ranking has lost its evidence. Explain rows of the original."
            )
        found = self._explainer.explain(self._explainer.row_of(id))
        parts = {"share": found.shares.iloc[0], "lift": found.lifts.iloc[0], "reason": found.reasons.iloc[0]}
        return pd.DataFrame(parts).rename_axis("source").sort_values("lift", ascending=False, kind="stable")

    def __getstate__(self) -> dict[str, Any]:
        """A pickle keeps the model and the explanations only if they are small, and can be pickled."""
        state = vars(self) | {"table": self.table, "table_rows": self.table_rows}
        if self._explainer is not None and not self._explainer.design.columns.is_small:
            state["_explainer"] = None
        for name in ("model", "_explainer"):
            try:
                pickle.dumps(state[name])
            except (pickle.PicklingError, AttributeError, TypeError):
                state[name] = None
        return state

    def _columns(self) -> Iterator[tuple[str, pd.Series]]:
        """Yield the table's columns. If it was never read, each is let go in turn, to save memory."""
        table = vars(self)["table"]
        columns = dict((table() if callable(table) else table).items())
        for name in list(columns):
            yield name, columns.pop(name)

    def _fame_verdict(self) -> str:
        if FAME not in self.validation.index or not self.has_signal:
            return ""
        control = f"ranking by how much is known of each row (AUROC {self.validation.loc[FAME, 'auroc']:.3f})"
        if self.settings["beats_fame"]:
            return f"That beats {control}."
        return f"That does not clearly beat {control}, so the ranking may only reflect what is well studied."

    def _signal_verdict(self) -> str:
        if self.validation.empty:
            return "Not validated: nothing here shows that this ranking is better than chance."
        used = self.validation.iloc[0]
        auroc = f"AUROC {used.auroc:.3f} (95% interval {used.auroc_low:.3f} to {used.auroc_high:.3f})"
        if not self.has_signal:
            tested = counted(len(self.held_out), "held-out positive")
            return f"There is no evidence of signal: with {tested}, {auroc} is not clearly above chance."
        among = f"{self.settings['n_compared']:,} candidates"
        return (
            f"Held-out positives rank better than chance: {auroc}. "
            f"Half of them come within the top {used.median_rank:,.0f} of {among}."
        )

    def summary(self) -> str:
        """Return the counts, the validation table and the verdict as text."""
        settings = self.settings
        rows, known = counted(settings["n_rows"], "row"), counted(settings["n_positives"], "known positive")
        rounds = counted(settings["n_rounds"], "adaptive round")
        lines = [
            f"Ranked {rows} from {known}, on {settings['inputs']}.",
            f"Used {settings['classifier']} with {rounds}. Scores are not probabilities.",
        ]
        if not self.validation.empty:
            shown = self.validation.rename_axis(None)
            lines.append(
                shown.to_string(float_format="{:.3f}".format, formatters={"median_rank": "{:.0f}".format})
            )
        if len(self.sources) > 1:
            shown = self.sources[["auroc", "coverage", "weight"]].rename(columns={"auroc": "auroc_alone"})
            lines.append(shown.rename_axis(None).to_string(float_format="{:.3f}".format, na_rep=""))
        return "\n".join([*lines, self.verdict])

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *self.notes])

    def _repr_html_(self) -> str:
        best = self.table[~self.table["known"]].head(10)
        columns = ["score", "rank", "why" if "why" in best else "top_features"]
        tables = {"The best candidates": best[columns], "Held-out positives": self.validation}
        tables["Sources"] = self.sources if len(self.sources) > 1 else self.sources[:0]
        return as_html([*self.summary().splitlines()[:2], self.verdict], tables, self.notes)


class _OnDemand:
    """A field that may be given as a function, which is called when it is first read.

    A ranking's table takes several times the memory of its scores, and many are never looked at.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, ranking: Ranking | None, _: type) -> Any:
        if ranking is None:
            return self
        if callable(value := vars(ranking)[self._name]):
            value = vars(ranking)[self._name] = value()
        return value

    def __set__(self, ranking: Ranking, value: object) -> None:
        vars(ranking)[self._name] = value


for _name in ("table", "table_rows"):
    setattr(Ranking, _name, _OnDemand(_name))
