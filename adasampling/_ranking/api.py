"""``prioritize`` and ``prioritize_sets``."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from inspect import signature
from numbers import Real
from types import SimpleNamespace
from typing import Any

import pandas as pd

from adasampling._engine import DEFAULT_MAX_SAMPLES, spawn_seeds
from adasampling._messages import counted, positive_number, quote, warn, whole_number
from adasampling._ranking.method import Method
from adasampling._ranking.plan import Plan, plan_set
from adasampling._ranking.result import Ranking
from adasampling._ranking.run import Run
from adasampling._ranking.selection import find_rows
from adasampling._ranking.table import read_rows
from adasampling._registry.contract import Plugin
from adasampling._runtime import one_call
from adasampling.errors import AdaSamplingError

BASELINE = "bagging baseline"
N_ESTIMATORS = 120
_RECORDED = (
    *("sample_factor", "max_samples", "cv", "random_state", "axis", "layer", "use_rep"),
    *("sequences", "groups", "background", "privileged", "aliases", "duplicates"),
)


@one_call
def prioritize(
    data: Any,
    positives: Any,
    *,
    axis: str = "obs",
    layer: str | None = None,
    use_rep: str | None = None,
    sequences: Any = None,
    groups: Any = None,
    background: Any = None,
    privileged: Any = None,
    aliases: Any = None,
    duplicates: str = "error",
    classifier: Any = None,
    classifier_params: Mapping[str, Any] | None = None,
    n_estimators: int = N_ESTIMATORS,
    n_rounds: int | str = "auto",
    sample_factor: float | None = None,
    max_samples: int | None = DEFAULT_MAX_SAMPLES,
    cv: Any = 5,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Ranking:
    """Rank every row by its likeness to the known positives, and measure how far to trust the ranking.

    Parameters
    ----------
    data
        A DataFrame, array, sparse matrix or AnnData. Missing values get the column's median, and text,
        empty and constant columns are left out.
    positives
        Ids, a boolean mask, or the name of a boolean column. Positions from 0 where rows have no names.
    axis, layer, use_rep
        ``axis="var"`` ranks the columns. For an AnnData, ``layer`` or ``use_rep`` (a key of ``obsm`` or
        ``varm``) replaces ``X``.
    sequences
        A column's name, or one window a row, from which a motif score is learnt.
    groups
        A column's name, or one value a row. Positives of one group are held out together.
    background
        The rows against which held-out positives are compared, given like ``positives``. All are ranked.
    privileged
        Features for training only. They select ``spupil`` unless ``classifier`` is given.
    aliases
        A mapping from alias to id, or a table with those two columns.
    duplicates
        For repeated ids: ``"error"``, ``"keep"``, or merge by ``"first"``, ``"mean"``, ``"median"``,
        ``"max"`` or ``"sum"``.
    classifier, classifier_params
        A name from ``available_classifiers()`` or an unfitted classifier; ``"blend"`` by default.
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
    [outcome] = _rank_sets([positives], SimpleNamespace(**locals()))
    if isinstance(outcome, AdaSamplingError):
        raise outcome
    return outcome


@one_call
def prioritize_sets(data: Any, sets: Mapping[Any, Any], **options: Any) -> dict[Any, Ranking]:
    """Rank one table for many sets of positives, preparing it once. The options are those of ``prioritize``.

    Each ranking equals what ``prioritize`` gives for that set, except that a column named by any set is a
    feature for none. A set that cannot be used is left out with a warning, unless all are, which is
    an error.
    """
    if not isinstance(sets, Mapping) or not sets:
        raise AdaSamplingError("sets must map at least one name to its positives, as read_gene_sets gives.")
    call = signature(prioritize).bind(data, None, **options)
    call.apply_defaults()
    outcomes = _rank_sets(
        list(sets.values()), SimpleNamespace(**call.arguments), [f"Set {quote(name)}: " for name in sets]
    )
    rankings, failures = {}, []
    for name, outcome in zip(sets, outcomes, strict=True):
        if isinstance(outcome, Ranking):
            rankings[name] = outcome
        else:
            failures.append(f"Set {quote(name)} was left out: {outcome}")
            warn(failures[-1])
    if not rankings:
        raise AdaSamplingError(f"No set can be ranked. {failures[0]}")
    return rankings


def _rank_sets(
    sets: list[Any], options: SimpleNamespace, prefixes: Sequence[str] = ("",)
) -> list[Ranking | AdaSamplingError]:
    methods = _methods(options)
    cv = options.cv
    if cv is not None and not isinstance(cv, Mapping | pd.Series):
        cv = whole_number("cv", cv, minimum=2) if cv else None
    fit_seed, fold_seed = spawn_seeds(options.random_state, 2)
    table = read_rows(options, sets)
    background = None
    if options.background is not None:
        background, matches = find_rows(table, options.background, "background")
        table.remarks.append(
            f"Held-out positives are compared with a background of {counted(len(background), 'row')}; "
            f"{len(matches.unmatched):,} of its ids were not found."
        )
    for caution in table.cautions:
        warn(caution)

    plans: dict[int, Plan] = {}
    outcomes: dict[int, Ranking | AdaSamplingError] = {}
    for place, positives in enumerate(sets):
        try:
            plans[place] = plan_set(table, positives, background, cv, fold_seed)
        except AdaSamplingError as error:
            outcomes[place] = error
    run = Run(methods, background, fit_seed, options.n_jobs)
    ranked = run.rank(table, list(plans.values()), _settings(options, methods[0]), options.progress)
    outcomes.update(zip(plans, ranked, strict=True))
    for place, ranking in outcomes.items():
        for note in ranking.notes if isinstance(ranking, Ranking) else []:
            if note not in table.cautions + table.remarks:
                warn(prefixes[place] + note)
    return [outcomes[place] for place in range(len(sets))]


def _methods(options: SimpleNamespace) -> tuple[Method, Method]:
    privileged = options.privileged is not None
    default = "spupil" if privileged else "blend"
    plugin = Plugin(default if options.classifier is None else options.classifier, options.classifier_params)
    plugin.require_usable(2, privileged=privileged, feature_weights="feature_weights" in plugin.extras)
    used = Method(
        plugin.name,
        plugin,
        whole_number("n_estimators", options.n_estimators),
        None if options.n_rounds == "auto" else whole_number("n_rounds", options.n_rounds, minimum=0),
        None if options.sample_factor is None else positive_number("sample_factor", options.sample_factor),
        None if options.max_samples is None else whole_number("max_samples", options.max_samples, minimum=2),
        options.n_jobs,
    )
    baseline = Plugin("adasampling:ridge-logit")
    return used, replace(used, name=BASELINE, plugin=baseline, n_rounds=0, sample_factor=1)


def _settings(options: SimpleNamespace, method: Method) -> dict[str, Any]:
    """Record what was asked for in a form that a report or an .h5ad file can hold."""
    settings: dict[str, Any] = {"classifier": method.name, "n_estimators": method.n_estimators}
    if options.classifier_params:
        settings["classifier_params"] = repr(dict(options.classifier_params))
    for name in _RECORDED:
        if (value := getattr(options, name)) is not None:
            settings[name] = value if isinstance(value, str | Real) else "given"
    return settings
