"""``run_benchmark``."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from adasampling import metrics
from adasampling._benchmark.methods import (
    GIVEN_TRUE_LABELS,
    METHODS,
    PAPER_CLASSIFIERS,
    PAPER_METHODS,
    Method,
    methods_by_name,
)
from adasampling._benchmark.protocol import LABELLINGS, SCENARIOS, Protocol, Repeat
from adasampling._benchmark.tables import DATASETS, LabelledRows, bundled_table, labelled_table
from adasampling._engine import Engine, spawn_seeds
from adasampling._messages import first_few, one_of, whole_number
from adasampling._registry.contract import Plugin
from adasampling._runtime import one_call, progress_bar, run_tasks
from adasampling._types import ClassifierChoice, Data, PerRow, Seed
from adasampling.errors import AdaSamplingError


class Cell(NamedTuple):
    classifier: str
    dataset: str
    scenario: str
    method: str


class Comparison(NamedTuple):
    """All that the tasks share. A cell's names look its parts up."""

    plugins: dict[str, Plugin]
    tables: dict[str, LabelledRows]
    repeats: dict[tuple[str, str], list[Repeat]]
    methods: dict[str, Method]


@one_call
def run_benchmark(
    data: Data | None = None,
    labels: PerRow | None = None,
    *,
    pos_label: Hashable = None,
    name: str = "data",
    layer: str | None = None,
    use_rep: str | None = None,
    datasets: str | Iterable[str] | None = None,
    classifiers: ClassifierChoice | Iterable[ClassifierChoice] | Mapping[str, ClassifierChoice] = tuple(
        PAPER_CLASSIFIERS
    ),
    scenarios: str | Iterable[str] = SCENARIOS,
    methods: str | Iterable[str] = PAPER_METHODS,
    labelling: Literal["random", "contiguous"] = "random",
    n_labellings: int = 5,
    n_splits: int = 1,
    n_folds: int = 5,
    n_estimators: int = 20,
    n_rounds: int = 5,
    random_state: Seed = 0,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Hide some positives' labels, cross-validate each method, and score it against the true classes.

    Parameters
    ----------
    data, labels, pos_label, name, layer, use_rep
        A fully labelled table in any container, and its classes as a column's name or one value a row.
        Every class but ``pos_label`` is negative. ``name`` is what the result calls the table, and
        ``layer`` or ``use_rep`` picks a matrix of an AnnData.
    datasets
        Any of Breast, Ionosphere, Sonar, WDBC and Pima. By default all five, or none if ``data`` is given.
    classifiers
        Plugin names or unfitted classifiers, or a mapping to them from the names to show. ``"SVM"`` and
        ``"kNN"``, in just that spelling, are the paper's two: ``rbf-svm`` and ``wKNN``.
    scenarios
        ``"easy"`` hides half of the positives, and ``"hard"`` two thirds.
    methods
        Any of Original, Baseline, BiasModel, BagModel, AdaSingle, AdaEnsemble and BalancedBagging.
    labelling : {"random", "contiguous"}
        ``"contiguous"`` labels a run of consecutive positives, which is what the published tables fit.
    n_labellings, n_splits, n_folds
        Each labelling is cross-validated ``n_splits`` times, in ``n_folds`` stratified folds.
    n_estimators, n_rounds
        The members of AdaEnsemble and BalancedBagging, and the rounds of AdaSingle and AdaEnsemble.
    random_state, n_jobs, progress
        A row of the result depends neither on ``n_jobs`` nor on what else was asked for.

    Returns
    -------
    DataFrame
        classifier, dataset, scenario, method, metric (Se, Sp, F1, GM), mean and se, in percentage points.
        Folds are averaged first, and ``se`` is the standard error over the cross-validations. GM leaves
        out folds in which no row is called positive.
    """
    one_of("labelling", labelling, LABELLINGS)
    protocol = Protocol(
        labelling,
        whole_number("n_labellings", n_labellings),
        whole_number("n_splits", n_splits),
        whole_number("n_folds", n_folds, minimum=2),
        spawn_seeds(random_state, 1)[0],
    )
    scenarios, methods = _chosen("scenarios", scenarios, SCENARIOS), _chosen("methods", methods, METHODS)
    tables = {}
    if data is not None:
        tables[name] = labelled_table(data, labels, pos_label, layer, use_rep)
    elif any(argument is not None for argument in (labels, pos_label, layer, use_rep)):
        raise AdaSamplingError("labels, pos_label, layer and use_rep describe data, which was not given.")
    if data is None or datasets is not None:
        for dataset in _chosen("datasets", DATASETS if datasets is None else datasets, DATASETS):
            if dataset in tables:
                raise AdaSamplingError(f"name is {name!r}, which is also among datasets. Choose another.")
            tables[dataset] = bundled_table(dataset)
    comparison = Comparison(
        _plugins(classifiers),
        tables,
        {
            (key, scenario): protocol.repeats(tables[key], scenario)
            for key in tables
            for scenario in scenarios
        },
        methods_by_name(whole_number("n_estimators", n_estimators), whole_number("n_rounds", n_rounds, 0)),
    )

    cells = [Cell(*names) for names in product(comparison.plugins, tables, scenarios, methods)]
    # With the true labels nothing is hidden, so one scenario's work serves both.
    source = {
        cell: cell._replace(scenario=scenarios[0]) if cell.method == GIVEN_TRUE_LABELS else cell
        for cell in cells
    }
    numbers = range(protocol.n_labellings * protocol.n_splits)
    tasks = list(product(dict.fromkeys(source.values()), numbers))
    with progress_bar(progress, len(tasks), "cross-validation") as bar:
        results = run_tasks(_cross_validate, tasks, comparison, n_jobs=n_jobs, prefer="processes", bar=bar)
    outcome = dict(zip(tasks, results, strict=True))
    scores = pd.DataFrame(
        [(*cell, *score) for cell in cells for n in numbers for score in outcome[source[cell], n].items()],
        columns=[*Cell._fields, "metric", "points"],
    )
    by_row = scores.groupby([*Cell._fields, "metric"], sort=False)["points"]
    return by_row.agg(mean="mean", se="sem").reset_index()


def _cross_validate(comparison: Comparison, task: tuple[Cell, int]) -> dict[str, float]:
    cell, number = task
    table, repeat = comparison.tables[cell.dataset], comparison.repeats[cell.dataset, cell.scenario][number]
    codes = (table.truth if cell.method == GIVEN_TRUE_LABELS else repeat.labelled).astype(np.intp)
    by_fold = []
    for tested, seed in zip(repeat.folds, repeat.seeds, strict=True):
        trained = np.delete(np.arange(len(codes)), tested)
        engine = Engine(comparison.plugins[cell.classifier], table.values[trained])
        called = comparison.methods[cell.method](engine, codes[trained], seed, table.values[tested])
        by_fold.append(metrics.scores(table.truth[tested], called))
    return (100 * pd.DataFrame(by_fold).mean()).to_dict()


def _chosen(argument: str, given: Any, choices: tuple[str, ...]) -> list[str]:
    """Return the choices named, once each, in any letter case."""
    spelling = {choice.casefold(): choice for choice in choices}
    names = [spelling.get(str(item).casefold(), item) for item in _listed(given)]
    if not names:
        raise AdaSamplingError(f"{argument} is empty. Choose from {first_few(choices, 20)}.")
    for item in names:
        one_of(f"Each of {argument}", item, choices)
    return list(dict.fromkeys(names))


def _plugins(classifiers: Any) -> dict[str, Plugin]:
    if isinstance(classifiers, Mapping):
        named = {str(shown): _plugin(classifier) for shown, classifier in classifiers.items()}
    else:
        named = {}
        for classifier in _listed(classifiers):
            plugin = _plugin(classifier)
            if not isinstance(classifier, str) and plugin.name in named:
                raise AdaSamplingError(
                    f"Two classifiers would both be called {plugin.name!r}. Name them in a dictionary."
                )
            named[classifier if isinstance(classifier, str) else plugin.name] = plugin
    if not named:
        raise AdaSamplingError("classifiers is empty. Name at least one.")
    return named


def _plugin(classifier: Any) -> Plugin:
    return Plugin(
        PAPER_CLASSIFIERS.get(classifier, classifier) if isinstance(classifier, str) else classifier
    )


def _listed(given: Any) -> list[Any]:
    # scikit-learn's ensembles are iterable too.
    several = isinstance(given, Iterable) and not isinstance(given, str) and not hasattr(given, "fit")
    return list(given) if several else [given]
