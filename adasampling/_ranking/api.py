"""``prioritize``, ``prioritize_sets`` and ``screen``."""

from collections.abc import Mapping
from inspect import signature
from typing import Any, Literal, Unpack

from adasampling._engine import DEFAULT_MAX_SAMPLES
from adasampling._pretrained import Pretrained
from adasampling._ranking.driver import run_sets
from adasampling._ranking.options import Duplicates, Folds, Options, Screening, Sources, Weights, checked
from adasampling._ranking.ranking_result import Ranking, ranking_of
from adasampling._ranking.run import Run
from adasampling._ranking.screen_result import Screen, screen_of
from adasampling._runtime import one_call
from adasampling._types import (
    Aliases,
    Axis,
    ClassifierChoice,
    Data,
    Parameters,
    PerRow,
    Rows,
    Seed,
    Substrates,
)
from adasampling.errors import AdaSamplingError

MOST_SETS = 2000, "Use screen, which is made for thousands."
MOST_SETS_SCREENED = 50_000, "Screen them in parts."
_MEMBERS_IN_A_SCREEN, _MEMBERS_OF_A_CHOSEN_CLASSIFIER = 2, 15


@one_call
def prioritize(
    data: Data | None,
    positives: Rows,
    *,
    axis: Axis = "obs",
    layer: str | None = None,
    use_rep: str | None = None,
    evidence: Sources = (),
    pretrained: Pretrained | None = None,
    other_sets: bool = False,
    weights: Weights | None = None,
    negatives: Rows | None = None,
    candidates: Rows | None = None,
    sequences: PerRow | None = None,
    substrates: Substrates | None = None,
    groups: PerRow | None = None,
    background: Rows | None = None,
    privileged: Data | str | None = None,
    aliases: Aliases | None = None,
    duplicates: Duplicates = "error",
    classifier: ClassifierChoice | None = None,
    classifier_params: Parameters | None = None,
    n_estimators: int = 120,
    n_rounds: int | Literal["auto"] = "auto",
    sample_factor: float | None = None,
    max_samples: int | None = DEFAULT_MAX_SAMPLES,
    cv: Folds = 5,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Ranking:
    """Rank every row by its likeness to the known positives, and measure how far to trust the ranking.

    Parameters
    ----------
    data
        A DataFrame, array, sparse matrix or AnnData. Missing values get the column's median, and text,
        empty and constant columns are left out. With None, the rows are every id in the evidence.
    positives
        Ids, a boolean mask, or the name of a boolean column. Positions from 0 where rows have no names.
    axis, layer, use_rep
        ``axis="var"`` ranks the columns. For an AnnData, ``layer`` or ``use_rep`` (a key of ``obsm`` or
        ``varm``) replaces ``X``.
    evidence
        Networks, annotations, further tables or sources of your own: see ``adasampling.evidence``. For an
        AnnData, a string names a graph in ``obsp`` or ``varp``.
    pretrained
        What ``pretrain`` learnt from a collection of sets. It adds evidence, and a list of the collection's
        own kind takes its weights.
    other_sets
        Whether a row's own memberships in that collection count for it. The validation leaves them out.
    weights
        For each positive's id, how much it counts in learning. The validation counts all alike.
    negatives
        Rows that are known not to belong, given like ``positives``.
    candidates
        A short list, given like ``positives``. All rows are trained on, and the table lists these alone.
    sequences, substrates
        A column's name, or one window a row, from which a motif score is learnt; and the windows of known
        substrates that were not measured, which teach the motif too.
    groups
        A column's name, or one value a row. Positives of one group are held out together, as copies are.
    background
        The rows against which held-out positives are compared, given like ``positives``. All are ranked.
    privileged
        Features for training only. They select ``spupil`` unless ``classifier`` is given.
    aliases
        A mapping from alias to id, a table with those two columns, or ``"hgnc"`` for human genes.
    duplicates
        For repeated ids: ``"error"``, ``"keep"``, or merge by ``"first"``, ``"mean"``, ``"median"``,
        ``"max"`` or ``"sum"``.
    classifier, classifier_params
        A name from ``available_classifiers()`` or an unfitted classifier. The default is ``"blend"``, or
        with ``evidence`` ``"stack"``.
    n_estimators, n_rounds
        Members of the ensemble (at most 15 in a fold of the validation), and adaptive rounds. ``"auto"``
        lets held-out positives decide.
    sample_factor, max_samples
        Unlabeled rows drawn for each positive (by default one, or what the classifier asks for), and the
        most rows in one sample.
    cv
        A number of folds, None or 0 for no validation, or a mapping from positive id to fold.
    random_state, n_jobs, progress
        The seed; the number of cores (all by default); whether to show a bar (by default, on a terminal).
    """
    given = locals()
    return ranking_of(run_sets(data, {None: positives}, checked({name: given[name] for name in _DEFAULTS})))


_DEFAULTS = {
    name: parameter.default
    for name, parameter in signature(prioritize).parameters.items()
    if parameter.kind is parameter.KEYWORD_ONLY
}


@one_call
def prioritize_sets(
    data: Data | None, sets: Mapping[Any, Rows], **options: Unpack[Options]
) -> dict[Any, Ranking]:
    """Rank one table for many sets of positives, preparing it once. The options are those of ``prioritize``.

    Each ranking equals what ``prioritize`` gives for that set, except that a column named by any set is a
    feature for none. A set that cannot be used is left out with a warning, unless all are, which is
    an error. For hundreds of sets, ``screen`` is far quicker.
    """
    _check_sets(sets, *MOST_SETS)
    run = run_sets(data, sets, completed(options))
    return {name: ranking_of(run.reporting([name])) for name in run.outcomes}


@one_call
def screen(
    data: Data | None,
    sets: Mapping[Any, Rows],
    *,
    min_positives: int = 5,
    max_positives: int | None = None,
    eligible: Mapping[Any, Rows] | None = None,
    **options: Unpack[Options],
) -> Screen:
    """Score every row for each of many sets, and validate each set.

    By default the sets learn together what each source of evidence is worth, and which rows resemble the
    positives of any set. That a row is itself in another set never counts for it.

    Parameters
    ----------
    data
        As in ``prioritize``.
    sets
        The positives of each set, as ``read_gene_sets`` gives.
    min_positives, max_positives
        A set with fewer or more positives among the rows is skipped.
    eligible
        For some sets, the only rows that could belong, such as tyrosines. The others get no score.
    **options
        Those of ``prioritize``, such as ``evidence``, ``aliases``, ``cv`` and ``classifier``. Here the
        default classifier is ``"stack"`` with 2 members (15 for any other), and ``n_rounds`` is 0.
    """
    screening = Screening(min_positives, max_positives, {} if eligible is None else eligible)
    return screen_of(screen_run(data, sets, screening, options))


def screen_run(data: Data | None, sets: Mapping[Any, Rows], screening: Screening, options: Options) -> Run:
    _check_sets(sets, *MOST_SETS_SCREENED)
    is_default = options.get("classifier") in (None, "stack")
    members = _MEMBERS_IN_A_SCREEN if is_default else _MEMBERS_OF_A_CHOSEN_CLASSIFIER
    return run_sets(data, sets, completed({"n_estimators": members, "n_rounds": 0, **options}), screening)


def completed(options: Mapping[str, Any]) -> Options:
    """Return some of the options of ``prioritize``, checked and with its defaults for the others."""
    for name in options.keys() - _DEFAULTS.keys():
        raise TypeError(f"Got an unexpected keyword argument {name!r}.")
    return checked({**_DEFAULTS, **options})


def _check_sets(sets: object, limit: int, way_out: str) -> None:
    if not isinstance(sets, Mapping) or not sets:
        raise AdaSamplingError("sets must map at least one name to its positives, as read_gene_sets gives.")
    if len(sets) > limit:
        raise AdaSamplingError(f"There are {len(sets):,} sets, and the limit is {limit:,}. {way_out}")
