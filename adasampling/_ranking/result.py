"""What ``prioritize`` returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adasampling._messages import counted


@dataclass(frozen=True, repr=False, eq=False)
class Ranking:
    """A ranked table, with the evidence for it. ``print`` shows a summary."""

    table: pd.DataFrame
    """Every row by id, best first. Scores order the rows, and are not probabilities."""
    validation: pd.DataFrame
    """How well held-out positives were found again: the method used, then the baseline. Empty if not run."""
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
    """For each input row, its position in ``table``."""

    @property
    def has_signal(self) -> bool:
        """Whether validation ran, and the interval of the AUROC lies above 0.5."""
        return bool(len(self.validation) and self.validation["auroc_low"].iloc[0] > 0.5)

    @property
    def verdict(self) -> str:
        """In plain words, whether the ranking can be trusted."""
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
        known = counted(int(self.table["known"].sum()), "known positive")
        features = counted(self.settings["n_features"], "column")
        features += f" as {count} components" if (count := self.settings["n_components"]) else ""
        features += "" if self.motif is None else " and a motif"
        rounds = counted(self.settings["n_rounds"], "adaptive round")
        lines = [
            f"Ranked {counted(len(self.table), 'row')} from {known}, on {features}.",
            f"Used {self.settings['classifier']} with {rounds}. Scores are not probabilities.",
        ]
        if not self.validation.empty:
            shown = self.validation.rename_axis(None)
            lines.append(
                shown.to_string(float_format="{:.3f}".format, formatters={"median_rank": "{:.0f}".format})
            )
        return "\n".join([*lines, self.verdict])

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *self.notes])
