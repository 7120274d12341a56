"""``pretrain``."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._messages import counted, first_few, warn
from adasampling._notes import texts_of
from adasampling._pretrained.model import INTERCEPT, Pretrained, as_saved
from adasampling._pretrained.own_sets import OwnSets
from adasampling._pretrained.sources import Predicted
from adasampling._pretraining import weights as weighing
from adasampling._pretraining.embedding import axes_of, embedding_of, prior_of
from adasampling._pretraining.views import views_of
from adasampling._random import Stream
from adasampling._ranking.api import completed
from adasampling._ranking.columns import Columns
from adasampling._ranking.options import Duplicates, Sources
from adasampling._ranking.rows import Rows as MatchedRows
from adasampling._ranking.rows import read_rows
from adasampling._ranking.selection import find_rows
from adasampling._ranking.sharing import FEWEST_SETS_THAT_SHARE, lessons_of
from adasampling._ranking.sources import prepared_source
from adasampling._ranking.validation import shuffled
from adasampling._runtime import one_call
from adasampling._spelling import argument
from adasampling._types import Aliases, Axis, Data, Rows
from adasampling.errors import AdaSamplingError

MOST_ROWS, MOST_MEMBERS = 200_000, 20_000
_MOST_SETS_THAT_TEACH = 500
# Lists that users bring are of about this size, and a set that gained a row or two teaches mostly noise.
_USUAL_SIZES, _USUAL_GAIN = (10, 300), 5


@one_call
def pretrain(
    data: Data | None,
    sets: Mapping[Any, Rows],
    *,
    evidence: Sources = (),
    later: Mapping[Any, Rows] | None = None,
    aliases: Aliases | None = None,
    weights: pd.Series | None = None,
    words: tuple[str, str, str] = ("set", "member of some set", "are in"),
    release: str = "",
    axis: Axis = "obs",
    layer: str | None = None,
    use_rep: str | None = None,
    duplicates: Duplicates = "error",
    n_jobs: int | None = None,
) -> Pretrained:
    """Learn once from a whole collection of sets, so that a new list need not be learnt from nothing.

    Parameters
    ----------
    data, evidence
        As in ``prioritize``. A ranking with the model needs a table and sources of the same names.
    sets
        The collection, such as the genes of every phenotype. Ten or more sets must have two rows or more.
    later
        The same sets at a later date, or some of them. The weights are then learnt from the rows that were
        added, which suits discovery better than learning them from the sets' own members.
    weights
        Instead, the ``weights`` of an earlier model with sources of the same names.
    words
        For explanations: what a set is, what a member of any is, and what members do to a set, such as
        ``("phenotype", "disease gene", "cause")``.
    release
        The version of the collection, which reports state.
    aliases, axis, layer, use_rep, duplicates, n_jobs
        As in ``prioritize``.
    """
    if later is not None and weights is not None:
        raise AdaSamplingError(f"Give either {argument('later')} or {argument('weights')}.")
    if not pd.api.types.is_list_like(words) or len(words) != 3:
        raise AdaSamplingError(
            f"words must be three, such as ('pathway', 'pathway gene', 'are in'): {words!r}."
        )
    given = {"evidence": evidence, "aliases": aliases, "duplicates": duplicates, "n_jobs": n_jobs}
    options = completed(given | {"axis": axis, "layer": layer, "use_rep": use_rep})
    rows = read_rows(data, _checked(sets, "sets").values(), options, hints=False)
    known = _matched(rows, sets, "sets")
    members = np.unique(np.concatenate([np.empty(0, np.intp), *known.values()]))
    _require_size(known, len(members), len(rows.ids))
    added = None if later is None else _added(rows, known, sets, _checked(later, "later"))
    columns = Columns.of(rows, members, members[:0], table_as_source=True)
    for text in texts_of([*columns.notes, *rows.notes], "warning"):
        warn(text)

    if not (views := views_of(columns, members)):
        raise AdaSamplingError(
            "Pretraining needs a table, a network or annotations that know the sets' rows."
        )
    ends = np.cumsum([0, *map(len, known.values())], dtype=np.int32)
    entries = np.ones(ends[-1], np.float32), np.concatenate(list(known.values())).astype(np.int32), ends
    membership = sparse.csc_array(entries, (len(rows.ids), len(known))).tocsr()
    axes, leverage = axes_of(membership)
    table = columns.table.prepared[np.arange(columns.n_rows)]
    measured = table if columns.counts is None else np.hstack([table, columns.counts])
    prior = prior_of(views, measured, members, n_jobs)
    points = as_saved(axes), as_saved(embedding_of(views, members, axes))
    names = pd.Index(list(known), dtype=object, tupleize_cols=False)
    model = Pretrained(
        rows.ids, names, pd.Series(), str(release), tuple(words), membership, *points, leverage, prior, prior
    )
    return _weighed(model, rows, columns, known, added, weights)


def _weighed(
    model: Pretrained,
    rows: MatchedRows,
    columns: Columns,
    known: dict[Any, np.ndarray],
    added: dict[Any, np.ndarray] | None,
    given: pd.Series | None,
) -> Pretrained:
    predicted = prepared_source(rows, Predicted(model), "predicted")
    columns, own_sets = replace(columns, sources=[*columns.sources, predicted]), OwnSets(predicted.evidence)
    context, of_rows = weighing.labelled_context(columns, own_sets.rows, model._prior)
    of_lists = weighing.list_labels(columns, own_sets.rows)
    if given is None:
        stream = Stream(1)
        teachers = _teachers(known, added, columns.n_rows, stream)
        sets, targets = [known[name] for name in teachers], [(added or known)[name] for name in teachers]
        lessons = lessons_of(columns, context, sets, dict(enumerate(targets)), stream)
        n_in_table = 0 if columns.table.projection else len(columns.table.names)
        weights = weighing.learnt_weights(lessons, [*of_lists, *of_rows], n_in_table)
        log_odds = lessons.X @ weights.reindex([*of_lists, *of_rows], fill_value=0).to_numpy()
        own = weighing.own_weights(own_sets, lessons if added else None, sets, log_odds + weights[INTERCEPT])
        weights = pd.concat([weights, own])
    else:
        weights = weighing.checked_weights(given, of_lists, of_rows)
    by_row = weights.reindex(of_rows, fill_value=0).to_numpy(np.float32)
    return replace(model, weights=weights, _base=by_row @ np.vstack([each.values for each in context]))


def _checked(sets: object, name: str) -> Mapping[Any, Rows]:
    if not isinstance(sets, Mapping):
        raise AdaSamplingError(f"{argument(name)} must map each name to its ids, as read_gene_sets gives.")
    return sets


def _matched(rows: MatchedRows, sets: Mapping[Any, Rows], role: str) -> dict[Any, np.ndarray]:
    found, lost, failures = {}, dict[Any, None](), {}
    for name, ids in sets.items():
        try:
            found[name], matches = find_rows(rows, ids, argument(role))
            lost |= dict.fromkeys(matches.unmatched)
        except AdaSamplingError as error:
            failures[name] = error
    if failures:
        report = f"{counted(len(failures), 'set')} of {argument(role)}: {first_few(failures)}. Of the first:"
        if not found:
            raise AdaSamplingError(f"Cannot use any of the {report} {next(iter(failures.values()))}")
        warn(f"Left out {report} {next(iter(failures.values()))}")
    if lost:
        warn(
            f"Did not find {counted(len(lost), 'id')} of {argument(role)} among the rows: {first_few(lost)}."
        )
    return found


def _added(
    rows: MatchedRows, known: dict[Any, np.ndarray], sets: Mapping[Any, Rows], later: Mapping[Any, Rows]
) -> dict[Any, np.ndarray]:
    if new := [name for name in later if name not in sets]:
        warn(f"Ignored {counted(len(new), 'set')} of {argument('later')} that are new: {first_few(new)}.")
    grown = _matched(rows, {name: ids for name, ids in later.items() if name in known}, "later")
    added = {name: np.setdiff1d(own, known[name]) for name, own in grown.items() if len(known[name]) > 1}
    added = {name: own for name, own in added.items() if len(own)}
    if len(added) < FEWEST_SETS_THAT_SHARE:
        raise AdaSamplingError(
            f"In {argument('later')}, {counted(len(added), 'set')} of two rows or more gained any, and "
            f"{FEWEST_SETS_THAT_SHARE} are needed. It must have the names of {argument('sets')}."
        )
    return added


def _require_size(known: dict[Any, np.ndarray], n_members: int, n_rows: int) -> None:
    if (n_usable := sum(1 < len(own) < n_rows for own in known.values())) < FEWEST_SETS_THAT_SHARE:
        raise AdaSamplingError(
            f"Pretraining needs {FEWEST_SETS_THAT_SHARE} sets of two rows or more, and there are {n_usable}."
        )
    if n_rows > MOST_ROWS or n_members > MOST_MEMBERS:
        raise AdaSamplingError(
            f"Pretraining takes up to {MOST_ROWS:,} rows, of which {MOST_MEMBERS:,} may be in a set. "
            f"There are {n_rows:,} and {n_members:,}."
        )


def _teachers(
    known: dict[Any, np.ndarray], added: dict[Any, np.ndarray] | None, n_rows: int, stream: Stream
) -> list[Any]:
    gains = {name: len(own) for name, own in (added or known).items() if len(known[name]) > 1}
    # A set of every row, such as an ontology's root, has nothing to be told from.
    gains = {name: gain for name, gain in gains.items() if len(known[name]) + gain * bool(added) < n_rows}
    if not gains:
        raise AdaSamplingError(f"Every set of {argument('later')} holds all rows, so none can teach.")
    low, high = _USUAL_SIZES
    usual = [name for name, gain in gains.items() if low <= len(known[name]) <= high and gain >= _USUAL_GAIN]
    names = usual if len(usual) >= 5 * FEWEST_SETS_THAT_SHARE else list(gains)
    # Collections repeat themselves, as a term does its parent, and one theme must not outvote the rest.
    names, teachers = [names[at] for at in shuffled(stream, len(names))], list[Any]()
    taken = np.zeros((1 + max(own.max() for own in known.values()), _MOST_SETS_THAT_TEACH), dtype=bool)
    sizes = np.zeros(_MOST_SETS_THAT_TEACH, dtype=int)
    for name in names:
        shared = taken[known[name]].sum(axis=0)
        if len(teachers) < _MOST_SETS_THAT_TEACH and (5 * shared < sizes + len(known[name])).all():
            taken[known[name], len(teachers)], sizes[len(teachers)] = True, len(known[name])
            teachers.append(name)
    return teachers if len(teachers) >= FEWEST_SETS_THAT_SHARE else names[:_MOST_SETS_THAT_TEACH]
