"""The record of a call. Results, verdicts, annotations and reports are views of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from adasampling._messages import counted, listed, warn
from adasampling._notes import Note, texts_of
from adasampling._ranking.columns import Columns
from adasampling._ranking.explanation import Explainer
from adasampling._ranking.fitting import fits
from adasampling._ranking.fixed import own_shifts
from adasampling._ranking.learner import Learner
from adasampling._ranking.options import Options, Screening
from adasampling._ranking.outcomes import Outcome, in_full
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.rows import Rows
from adasampling._ranking.scoring import score
from adasampling._ranking.selection import Roles

# The sources and the learner are recorded as they were settled, and the others change no result.
_NOT_RECORDED_AS_GIVEN = ("evidence", "classifier", "classifier_params", "n_rounds", "n_jobs", "progress")


class Record(NamedTuple):
    """What a method achieved on other cases, for a ranking that cannot be validated."""

    text: str
    figures: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """All that a recipe, such as the one for human genes, may add to a run."""

    noun: str = ""
    set_noun: str = "set"
    known: str = ""
    """Where the positives came from, for the methods."""
    methods: Mapping[str, str] = field(default_factory=dict)
    """Sentences by topic. One under an option's name replaces the usual sentence for that option."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[Note] = ()
    row_columns: pd.DataFrame | None = None
    """A row for each that is ranked, in their order. They replace a ranking's columns of the same name."""
    division: tuple[str, str, str] | None = None
    """A boolean one of those columns that parts the candidates, and the words for true and for false."""
    without_best: np.ndarray | None = None
    """A mask of a screen's rows, of which nothing is known that could choose a set."""
    set_columns: pd.DataFrame | None = None
    set_notes: Mapping[Any, Sequence[Note]] = field(default_factory=dict)
    skipped: Mapping[Any, str] = field(default_factory=dict)
    matching: Sequence[tuple[str, Any, Any, str]] | None = None
    """For a recipe that matches ids itself: the role, the given id, the row's id, and how."""
    record: Record | None = None


@dataclass(frozen=True)
class Run:
    options: Options
    screening: Screening | None
    rows: Rows
    roles: Roles
    columns: Columns
    learner: Learner
    sets: dict[Any, PositiveSet]
    """All that took part in the learning."""
    outcomes: dict[Any, Outcome]
    """Of the sets that are reported."""
    scores: pd.DataFrame
    """Of a screen: candidates × the sets that are reported, with NaN where a row is not eligible."""
    skipped: dict[Any, str]
    notes: list[Note]
    """Those that hold whatever the set."""
    recipe: Recipe = field(default_factory=Recipe)

    def adding(self, recipe: Recipe) -> Self:
        for text in texts_of(recipe.notes, "warning"):
            warn(text)
        return replace(self, recipe=recipe, skipped={**self.skipped, **recipe.skipped})

    def reporting(self, names: list[Any]) -> Self:
        scores = self.scores[names] if self.screening else self.scores
        return replace(self, outcomes={name: self.outcomes[name] for name in names}, scores=scores)

    def notes_of(self, name: Any) -> list[Note]:
        detail = self.outcomes[name].detail
        return [*self.sets[name].notes, *(detail.notes if detail else ())]

    def listed_notes(self, own: Iterable[Note] = ()) -> list[str]:
        """Return a result's ``notes``, with those that need a look before the remarks."""
        notes = [*self.recipe.notes, *own, *sorted(self.notes, key=lambda note: note.level == "remark")]
        return texts_of(notes, "warning", "remark")

    @property
    def inputs(self) -> str:
        table = self.columns.table
        words = counted(len(table.names), "column")
        words += "" if table.projection is None else f" as {table.prepared.shape[1]} components"
        others = [source.name for source in self.columns.sources if not source.sums_the_table]
        return listed([words] * bool(len(table.names)) + others, limit=12)

    @property
    def settings(self) -> dict[str, Any]:
        """What was run, in a form that a report or an .h5ad file can hold."""
        settings: dict[str, Any] = {"classifier": self.learner.name}
        if parameters := self.options["classifier_params"]:
            settings["classifier_params"] = repr(dict(parameters))
        for name, value in self.options.items():
            if value is not None and value is not False and name not in _NOT_RECORDED_AS_GIVEN:
                settings[name] = value if isinstance(value, str | Real) else "given"
        table = self.columns.table
        return settings | {
            "n_features": len(table.names),
            "n_components": 0 if table.projection is None else table.prepared.shape[1],
            "n_rows": len(self.rows.ids),
            "inputs": self.inputs,
        }

    def in_full(self, name: Any) -> Self:
        """Of a screen, fit one set again and return its run, without the notes on other sets."""
        sets, at = list(self.sets.values()), list(self.sets).index(name)
        screened = self.scores.iloc[:, list(self.outcomes).index(name)].to_numpy()
        outcome = in_full(self.rows, self.columns, sets, at, self.learner, screened)
        cautions = [note for note in self.recipe.notes if note.level == "caution"]
        notes = [*self.columns.notes, *self.rows.notes, *self.roles.notes]
        recipe = replace(self.recipe, notes=cautions, matching=None)
        return replace(self, outcomes={name: outcome}, notes=notes, recipe=recipe)

    def explainers(self, names: Sequence[Any]) -> Iterator[Explainer]:
        """Of a screen, repeat the final fit of these sets, and no fold."""
        sets, place = list(self.sets.values()), {name: at for at, name in enumerate(self.sets)}
        wanted = [place[name] for name in names]
        for at, fit in zip(wanted, fits(self.columns, sets, [self.learner], None, wanted), strict=True):
            members, own, shifts = fit.ensembles[0].members, sets[at], None
            if self.columns.own_sets:
                shifts = own_shifts(self.columns, own.rows, score(self.columns, own, [fit], 1)[0])
            columns = self.columns.beside(each.rows for each in sets if each is not own)
            yield Explainer(
                columns, fit.learnt, members, own.rows, self.rows.ids, self.options["aliases"], shifts
            )

    def motif(self, name: Any) -> pd.DataFrame | None:
        others = (own.rows for own in self.sets.values() if own is not self.sets[name])
        return self.columns.beside(others).motif(self.sets[name].rows)
