"""The path of every ranking: one set or thousands, on their own or as a screen."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from adasampling._engine import spawn_seeds
from adasampling._messages import counted, first_few, quote, warn
from adasampling._notes import Note, texts_of
from adasampling._ranking.columns import Columns
from adasampling._ranking.copies import with_copies
from adasampling._ranking.fixed import FixedWeights, notes_on_pretraining
from adasampling._ranking.folds import with_folds
from adasampling._ranking.learner import Learner
from adasampling._ranking.options import Options, Screening, asks_for_a_fit
from adasampling._ranking.outcomes import in_brief, in_full
from adasampling._ranking.positives import PositiveSet, matched_set, with_giveaways
from adasampling._ranking.rows import Rows, read_rows
from adasampling._ranking.run import Run
from adasampling._ranking.selection import find_eligible, find_roles
from adasampling._ranking.sharing import taught_by_all
from adasampling._ranking.weights import row_weights
from adasampling._types import Data
from adasampling.errors import AdaSamplingError

Item = TypeVar("Item")
Result = TypeVar("Result")


def run_sets(
    data: Data | None,
    given: Mapping[Any, Any],
    options: Options,
    screening: Screening | None = None,
    *,
    prepared: tuple[Rows, Columns] | None = None,
    as_examples: bool = False,
) -> Run:
    """Rank the rows for each set. A lone ranking is the one set named None.

    Sets are learnt apart and kept in full. Those of a screen are learnt together, and kept in brief.
    A recipe that keeps its rows and columns between calls gives them as ``prepared``.
    """
    skipped: dict[Any, str] = {}

    def each(step: Callable[[Any, Item], Result], items: Mapping[Any, Item]) -> dict[Any, Result]:
        """Take a step for each set. One that fails is skipped, unless it was the last."""
        results = {}
        for name, item in items.items():
            try:
                results[name] = step(name, item)
            except AdaSamplingError as error:
                if list(given) == [None] and not screening:
                    raise
                skipped[name] = str(error)
        if not results:
            name, reason = next(iter(skipped.items()))
            raise AdaSamplingError(f"No set can be ranked. Set {quote(name)} was left out: {reason}")
        return results

    fit_seed, fold_seed = spawn_seeds(options["random_state"], 2)
    model = options["pretrained"]
    has_sources = screening or options["evidence"] or (model and model.sources)
    learner = Learner.of(options, "stack" if has_sources else "blend", fit_seed)

    rows = prepared[0].under(options) if prepared else read_rows(data, given.values(), options, not screening)
    roles, eligible = find_roles(rows), find_eligible(rows, given, screening.eligible if screening else {})
    sets = each(lambda name, ids: matched_set(rows, roles, ids, eligible.get(name)), given)
    if screening:
        sets = each(partial(_within, screening), sets)
        screening.require_room(len(rows.ids), len(sets))

    known = np.concatenate([own.rows for own in sets.values()])
    columns = prepared[1] if prepared else Columns.of(rows, known, roles.negatives, learner.weighs_sources)
    if options["weights"] is not None:
        columns = columns.weighed(row_weights(rows, options["weights"], known))
    if columns.any_set and not asks_for_a_fit(options):
        learner = replace(learner, fixed=FixedWeights.of(columns, known, len(roles.negatives)))
    if as_examples:
        sets = {name: replace(own, are_examples=True) for name, own in sets.items()}
    else:
        rows = with_copies(rows, columns, known)
        sets = each(lambda _, own: with_giveaways(own, columns), sets)
    notes = [*columns.notes, *rows.notes, *roles.notes]

    if screening and isinstance(options["cv"], int):
        sets = dict(zip(sets, with_folds(rows, list(sets.values()), fold_seed), strict=True))
    else:
        sets = each(lambda _, own: with_folds(rows, [own], fold_seed)[0], sets)

    if screening:
        learner = taught_by_all(learner, columns, list(sets.values()))
        brief, matrix = in_brief(columns, sets, learner, screening.log_priors, options["progress"])
        outcomes, ids = each(_raised, brief), rows.ids[roles.mask(roles.candidates)]
        names = pd.Index(list(outcomes), name="set", tupleize_cols=False)
        scores = pd.DataFrame(matrix.T, ids, names, copy=False)
        screening = replace(screening, eligible=eligible)
        notes = [*_of_all_sets({name: sets[name] for name in outcomes}, skipped), *notes]
        notes += notes_on_pretraining(columns)
    else:
        outcomes = each(lambda _, own: in_full(rows, columns, [own], 0, learner), sets)
        scores = pd.DataFrame()

    run = Run(options, screening, rows, roles, columns, learner, sets, outcomes, scores, skipped, notes)
    _warn_of(run)
    return run


def prepared_for_any_set(data: Data, options: Options) -> tuple[Rows, Columns]:
    """Return what a recipe may keep between calls."""
    rows = read_rows(data, [], options, True)
    weighs_sources = Learner.of(options, "stack", 0).weighs_sources
    return rows, Columns.of(rows, np.empty(0, np.intp), find_roles(rows).negatives, weighs_sources)


def _within(screening: Screening, _: Any, own: PositiveSet) -> PositiveSet:
    screening.require_size(len(own.rows))
    return own


def _raised(_: Any, outcome: Result | AdaSamplingError) -> Result:
    if isinstance(outcome, AdaSamplingError):
        raise outcome
    return outcome


def _of_all_sets(sets: Mapping[Any, PositiveSet], skipped: dict[Any, str]) -> list[Note]:
    """One note for each kind of trouble, however many sets have it."""
    notes = []
    if skipped:
        name, reason = next(iter(skipped.items()))
        text = f"Skipped {counted(len(skipped), 'set')}: {first_few(skipped)}. Of {quote(name)}: {reason}"
        notes.append(Note("skipped", "warning", text))
    if lost := dict.fromkeys(given for own in sets.values() for given in own.matches.unmatched):
        text = f"Did not find {counted(len(lost), 'id')} of the sets among the rows: {first_few(lost)}."
        notes.append(Note("ids", "warning", text))
    if marked := {name: found[0] for name, own in sets.items() if (found := texts_of(own.notes, "caution"))}:
        text = (
            f"A column or a source all but marks the positives of {counted(len(marked), 'set')}: "
            f"{first_few(marked)}. For the first: {next(iter(marked.values()))}"
        )
        notes.append(Note("giveaway", "warning", text))
    if n_copied := sum(own.has_copies for own in sets.values()):
        text = f"Copies, which have equal measurements, were held out together in {counted(n_copied, 'set')}."
        notes.append(Note("copies", "remark", text))
    return notes


def _warn_of(run: Run) -> None:
    for text in texts_of(run.notes, "warning"):
        warn(text)
    if run.screening:
        return
    for name in run.outcomes:
        for note in run.notes_of(name):
            if note.level == "warning" or note.kind == "giveaway":
                warn(note.text if name is None else f"Set {quote(name)}: {note.text}")
    for name, reason in run.skipped.items():
        warn(f"Set {quote(name)} was left out: {reason}")
