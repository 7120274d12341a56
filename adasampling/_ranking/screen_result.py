"""What ``screen`` returns."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from adasampling._display import as_html
from adasampling._inputs import row_slices
from adasampling._messages import counted, first_few, quote, whole_number
from adasampling._notes import texts_of
from adasampling._ranking.listing import matching_table
from adasampling._ranking.methods import account_of
from adasampling._ranking.ranking_result import Ranking, ranking_of
from adasampling._ranking.run import Run
from adasampling._ranking.validation import COLUMNS, FEWEST_TO_FORECAST, best_first
from adasampling._runtime import one_call
from adasampling.errors import AdaSamplingError

_VALIDATION = ["n_positives", *COLUMNS[:3], "recall_at_100", "has_signal", "median_rank", "recall_at_500"]


class _UnknownSetError(AdaSamplingError, KeyError):
    __str__ = AdaSamplingError.__str__


@dataclass(frozen=True, repr=False, eq=False)
class Screen:
    """The scores of many sets, with the evidence for each. ``screen[name]`` is a set's whole ``Ranking``."""

    scores: pd.DataFrame
    """Rows × sets, comparable between sets. They are not probabilities. NaN where a row is not eligible."""
    validation: pd.DataFrame
    """A row for each set: how well its held-out positives were found again."""
    skipped: dict[Any, str]
    """For each set that was left out, the reason."""
    positives: pd.DataFrame
    """A row for each positive of each set: ``set``, ``id``, ``held_out_rank`` and ``held_out_score``."""
    unmatched: dict[Any, list[Any]]
    """For each set with ids that were not found, those ids."""
    notes: list[str]
    settings: dict[str, Any]
    releases: dict[str, str]
    """The version of each source that states one."""
    matching: pd.DataFrame
    """For each distinct id that was given: its ``role``, the row's ``id``, and ``how`` it was matched."""
    _run: Run
    cautions: list[str] = field(default_factory=list)
    """Reasons to doubt the validation of all sets. The verdict has them."""

    @one_call
    def __getitem__(self, name: Hashable) -> Ranking:
        self._require(name)
        return ranking_of(self._run.in_full(name))

    @one_call
    def motif(self, name: Hashable) -> pd.DataFrame | None:
        """Return ``screen[name].motif``, without making the whole ranking."""
        self._require(name)
        return self._run.motif(name)

    def _require(self, name: Hashable) -> None:
        if name in self.skipped:
            raise _UnknownSetError(f"The set {quote(name)} was skipped: {self.skipped[name]}")
        if name not in self:
            raise _UnknownSetError(f"There is no set {quote(name)}. The sets begin {first_few(self)}.")

    def __iter__(self) -> Iterator[Any]:
        return iter(self.scores.columns)

    def __len__(self) -> int:
        return self.scores.shape[1]

    def __contains__(self, name: object) -> bool:
        return name in self.scores.columns

    @cached_property
    def best(self) -> pd.DataFrame:
        """For each row: the ``best`` set and its ``score``, the ``runner_up`` and its score."""
        values, names = self.scores.to_numpy(), np.fromiter([*self, None], dtype=object)
        places, scores = np.empty((2, len(values)), dtype=np.intp), np.empty((2, len(values)), np.float32)
        for rows in row_slices(*values.shape):
            block = np.nan_to_num(values[rows], nan=-np.inf)
            for turn in range(2):
                at = np.arange(len(block)), block.argmax(axis=1)
                places[turn, rows], scores[turn, rows], block[at] = at[1], block[at], -np.inf
        if (without := self._run.recipe.without_best) is not None:
            scores[:, without] = -np.inf
        places[scores == -np.inf], scores[scores == -np.inf] = -1, np.nan
        columns = {"best": names[places[0]], "score": scores[0], "runner_up": names[places[1]]}
        return pd.DataFrame(columns | {"runner_up_score": scores[1]}, self.scores.index)

    def top(self, n: int = 10) -> pd.DataFrame:
        """Return each set's ``n`` best candidates, without its known positives: set, id, score and rank."""
        return self._top(n, with_known=False)

    def to_network(self, n: int = 50) -> pd.DataFrame:
        """Return each set's ``n`` best rows, known or not, as ``source``, ``target`` and ``weight``.

        This is the form in which decoupler takes a network.
        """
        top = self._top(n, with_known=True)
        columns = {"source": top["set"].astype(str), "target": top["id"].astype(str), "weight": top["score"]}
        return pd.DataFrame(columns).drop_duplicates(["source", "target"], ignore_index=True)

    def _top(self, n: int, with_known: bool) -> pd.DataFrame:
        n, ids, values = whole_number("n", n), self.scores.index.to_flat_index(), self.scores.to_numpy()
        known, chosen = self.positives.groupby("set", sort=False).indices, []
        known_ids = self.positives["id"].to_numpy()
        for name, scores in zip(self, values.T, strict=True):
            usable = ~np.isnan(scores)
            if not with_known and name in known:
                places = ids.get_indexer_for(known_ids[known[name]])
                usable[places[places >= 0]] = False
            chosen.append(best_first(scores, np.flatnonzero(usable), n))
        sets, rows = np.repeat(np.arange(len(self)), [*map(len, chosen)]), np.concatenate(chosen)
        ranks = np.concatenate([np.arange(1, len(own) + 1) for own in chosen])
        return pd.DataFrame(
            {"set": self.scores.columns[sets], "id": ids[rows], "score": values[rows, sets], "rank": ranks}
        )

    @property
    def verdict(self) -> str:
        """In plain words, how many of the sets' rankings can be trusted."""
        tested = self.validation[self.validation["auroc"].notna()]
        if tested.empty:
            return " ".join(
                ["Not validated: nothing here shows that the scores beat chance.", *self.cautions]
            )
        sentences = [
            f"Held-out positives rank better than chance for {tested['has_signal'].sum():,} of "
            f"{counted(len(tested), 'validated set')}, with a median AUROC of "
            f"{tested['auroc'].median():.3f}. Up to one set in forty may pass by luck."
        ]
        if self._run.columns.any_set:
            sentences.append(f"To pass, a set had to beat looking like any {account_of(self._run).member}.")
        if self._run.columns.studied is not None:
            sentences.insert(0, _forecast(tested["least_studied_auroc"].dropna()))
            sentences.append(
                f"For {tested['beats_fame'].sum():,}, that clearly beats ranking by how much is known "
                f"of each row (median AUROC {tested['fame_auroc'].median():.3f})."
            )
        if len(marked := tested.index[tested["caution"] != ""]):
            sentences.append(f"For {first_few(marked)}: {tested.loc[marked[0], 'caution']}")
        return " ".join([*sentences, *self.cautions])

    def summary(self) -> str:
        """Return the counts and the verdict as text."""
        skipped = f", and skipped {len(self.skipped):,}" if self.skipped else ""
        return (
            f"Scored {counted(len(self.scores), 'row')} for {counted(len(self), 'set')}{skipped}, on "
            f"{self.settings['inputs']}. Scores are not probabilities.\n{self.verdict}"
        )

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *self.notes])

    def _repr_html_(self) -> str:
        best = self.validation.sort_values("auroc_low", ascending=False).drop(columns="caution").head(10)
        return as_html(self.summary().splitlines(), {"The sets with the clearest signal": best}, self.notes)


def screen_of(run: Run) -> Screen:
    """Return the view of a run that reports its sets in brief."""
    sets = {name: run.sets[name] for name in run.outcomes}
    rows = [_validation_row(run, name) for name in sets]
    validation = pd.DataFrame(rows, run.scores.columns, list(dict.fromkeys([*_VALIDATION, *rows[0]])))
    added = run.recipe.set_columns
    return Screen(
        scores=run.scores,
        validation=validation if added is None else validation.join(added),
        skipped=run.skipped,
        positives=_positives(run),
        unmatched={name: own.matches.unmatched for name, own in sets.items() if own.matches.unmatched},
        notes=run.listed_notes(),
        settings=run.settings
        | {"n_sets": len(sets), "shared": bool(run.learner.shared), **run.recipe.settings},
        releases={source.name: source.release for source in run.columns.sources if source.release},
        matching=matching_table(run),
        _run=run,
        cautions=texts_of([*run.notes, *run.recipe.notes], "caution"),
    )


def _forecast(aurocs: pd.Series) -> str:
    if aurocs.empty:
        return f"No set has the {FEWEST_TO_FORECAST} positives that a forecast for new ones needs."
    return (
        "On average, new positives rank like the least-studied third of the known ones, whose median AUROC "
        f"is {aurocs.median():.3f} in the {counted(len(aurocs), 'set')} with {FEWEST_TO_FORECAST} or more."
    )


def _validation_row(run: Run, name: Any) -> dict[str, Any]:
    own, held_out = run.sets[name], run.outcomes[name].held_out
    row: dict[str, Any] = {"n_positives": len(own.rows), **held_out.figures()}
    row["has_signal"] = row["auroc_low"] > 0.5 and held_out.beats_prior
    if held_out.fame_ranks is not None:
        row["fame_auroc"] = held_out.auroc(held_out.fame_ranks)
        row["beats_fame"] = row["has_signal"] and held_out.beats_fame
    row["caution"] = " ".join(texts_of(own.notes, "caution"))
    if (third := held_out.least_studied) is not None:
        row["least_studied_auroc"] = held_out.auroc(held_out.ranks[0, third])
    if held_out.prior_ranks is not None:
        row["prior_auroc"] = held_out.auroc(held_out.prior_ranks)
    return row


def _positives(run: Run) -> pd.DataFrame:
    sets = [run.sets[name] for name in run.outcomes]
    held_out = [outcome.held_out for outcome in run.outcomes.values()]
    rows, tested = np.concatenate([own.rows for own in sets]), np.concatenate([own.tested for own in sets])
    ranks, scores = np.full((2, len(rows)), np.nan)
    ranks[tested], scores[tested] = np.hstack([(each.ranks[0], each.scores[0]) for each in held_out])
    names = run.scores.columns.repeat([len(own.rows) for own in sets])
    columns = {"set": names, "id": run.rows.ids.to_flat_index()[rows]}
    return pd.DataFrame(columns | {"held_out_rank": ranks, "held_out_score": scores})
