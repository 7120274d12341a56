"""Checks that the author of a classifier plugin can run in their own tests."""

import pickle
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import cloudpickle
import numpy as np
from scipy import sparse

from adasampling._engine import Engine, Member, Pool, mean_probabilities, member_scores, subsample
from adasampling._registry.contract import Plugin
from adasampling._registry.saving import arrays_of, rebuilt
from adasampling._runtime import one_call
from adasampling._types import ClassifierChoice, Parameters
from adasampling.errors import AdaSamplingError, PluginError

__all__ = ["check_classifier"]

_ROWS = 90


@one_call
def check_classifier(classifier: ClassifierChoice, classifier_params: Parameters | None = None) -> None:
    """Raise a ``PluginError`` that lists every way in which a classifier breaks the plugin contract.

    ``classifier`` is a name, a factory or an unfitted instance. It is fitted as the engine fits it: on
    read-only arrays, with the extras that its ``fit`` names. Its optional hooks are checked too.
    """
    plugin = Plugin(classifier, classifier_params)
    failures: dict[str, str] = {}
    for check in _CHECKS:
        try:
            check(plugin)
        except AdaSamplingError as error:
            failures.setdefault(str(error), check.__name__.strip("_").replace("_", " "))
    if failures:
        listed = "".join(f"\n- {name}: {message}" for message, name in failures.items())
        raise PluginError(f"The classifier {plugin.name!r} breaks the plugin contract:{listed}")


def _problem(plugin: Plugin, n_classes: int = 2) -> tuple[Engine, np.ndarray]:
    """Classes that lie far apart, each high in two columns of its own."""
    generator = np.random.default_rng(0)
    y = np.arange(_ROWS) % n_classes
    X = generator.uniform(0, 2, (_ROWS, 6)) + 3 * (np.arange(6) // 2 == y[:, None])
    privileged = generator.normal(y[:, None], size=(_ROWS, 2)) if "X_privileged" in plugin.extras else None
    weights = np.ones(6) if "feature_weights" in plugin.extras else None
    return Engine(plugin, X, privileged, weights, feature_groups=np.array([-1, 0, 0, 1, 1, 2])), y


def _fitted(engine: Engine, y: np.ndarray, rows: np.ndarray | None = None) -> list[Member]:
    rows = np.arange(_ROWS) if rows is None else rows
    return engine.fit([Pool(rows, y[rows])], [1])


def _predicted(members: list[Member], X: Any) -> np.ndarray:
    return mean_probabilities(members, X, n_jobs=1)


def _require(condition: Any, message: str) -> None:
    if not condition:
        raise PluginError(message)


def _require_learning(plugin: Plugin, n_classes: int) -> None:
    engine, y = _problem(plugin, n_classes)
    accuracy = np.mean(_predicted(_fitted(engine, y), engine.X).argmax(axis=1) == y)
    _require(accuracy > 0.8, f"It gets {accuracy:.0%} of easy rows right. Do its columns follow classes_?")


def _learning(plugin: Plugin) -> None:
    for n_classes in (2, 3) if plugin.multi_class else (2,):
        try:
            _require_learning(plugin, n_classes)
        except AdaSamplingError as error:
            if n_classes == 2:
                raise
            raise PluginError(f"With 3 classes: {error} If it takes only two, say so in its tags.") from error


def _repeatability(plugin: Plugin) -> None:
    engine, y = _problem(plugin)
    y = np.random.default_rng(1).permutation(y)  # noise brings out randomness that easy classes hide
    first, second = (_predicted(_fitted(engine, y), engine.X + 0.3) for _ in range(2))
    _require(np.allclose(first, second), "One seed gave two results. Draw from rng or random_state only.")


def _independent_fits(plugin: Plugin) -> None:
    engine, y = _problem(plugin)
    first, second = _fitted(engine, y), _fitted(engine, 1 - y)
    _require(
        first[0].fitted.model is not second[0].fitted.model, "The factory must return a new object each time."
    )


def _prediction_in_blocks(plugin: Plugin) -> None:
    engine, y = _problem(plugin)
    members = _fitted(engine, y)
    in_blocks = np.concatenate([_predicted(members, block) for block in np.split(engine.X, [1, 30])])
    same = np.allclose(in_blocks, _predicted(members, engine.X), atol=1e-6)
    _require(same, "A row's probabilities depend on the other rows of its block.")


def _awkward_samples(plugin: Plugin) -> None:
    engine, y = _problem(plugin)
    engine.X[:, -1] = 1.0
    _predicted(_fitted(engine, y, np.tile(np.arange(12), 2)), engine.X)


def _sparse_input(plugin: Plugin) -> None:
    engine, y = _problem(plugin)
    engine = replace(engine, X=sparse.csr_array(engine.X))
    _predicted(_fitted(engine, y), engine.X)


def _pickling(plugin: Plugin) -> None:
    engine, y = _problem(plugin)
    members = _fitted(engine, y)
    try:
        copies = pickle.loads(cloudpickle.dumps(members))
    except Exception as error:
        raise PluginError(f"A fitted model cannot be sent to another process: {error}") from error
    _require(np.allclose(_predicted(copies, engine.X), _predicted(members, engine.X)), "Pickling changes it.")


def _saving(plugin: Plugin) -> None:
    for n_classes in (2, 3) if plugin.multi_class else (2,):
        engine, y = _problem(plugin, n_classes)
        _require_same_after_saving(_fitted(engine, y)[0], engine.X + 0.3)


def _whole_ensembles(plugin: Plugin) -> None:
    if not plugin.fits_ensembles:
        return
    engine, y = _problem(plugin)
    engine.X[:, -1] = 1.0
    pools = [subsample(np.flatnonzero(y == label), label, _ROWS // 3) for label in (0, 1)]
    shortcut, X = replace(engine, shortcuts=True), engine.X + 0.3
    for seeds in ([1], [1, 2, 3, 4, 5]):
        members = shortcut.fit(pools, seeds)
        scores, singles = member_scores(members, X)
        agreement = np.mean((scores > 0.5) == (_predicted(engine.fit(pools, seeds), X)[:, 1] > 0.5))
        _require(agreement > 0.8, f"fit_ensemble agrees with separate fits on {agreement:.0%} of easy rows.")
        _require(
            singles.shape[1] <= len(seeds) and np.mean((singles > 0.5) == y[:, None]) > 0.8,
            "member_probabilities must give the probability of class 1, with one column a member.",
        )
        again = member_scores(shortcut.fit(pools, seeds), X)[0]
        _require(np.allclose(again, scores), "One seed gave two results from fit_ensemble.")
        in_blocks = np.concatenate([member_scores(members, block)[1] for block in np.split(X, [1, 30])])
        _require(
            np.allclose(in_blocks, singles, atol=1e-4), "A row's member_probabilities depend on its block."
        )
        _require_same_after_saving(members[0], X)


def _sharing_between_sets(plugin: Plugin) -> None:
    if not plugin.shares_strength:
        return
    engine, y = _problem(plugin)
    informed = plugin.informed(
        plugin.shared_params(engine.X, y, np.split(np.arange(_ROWS), 3), **engine.extras)
    )
    _require_learning(informed, 2)
    _require_same_after_saving(_fitted(replace(engine, plugin=informed), y)[0], engine.X)


def _require_same_after_saving(member: Member, X: np.ndarray) -> None:
    fitted = member.fitted
    if hasattr(fitted.own_model, "to_arrays") or hasattr(fitted.own_model, "from_arrays"):
        model = rebuilt(fitted.name, type(fitted.own_model), deepcopy(arrays_of(fitted)))
        copy = replace(member, fitted=replace(fitted, model=model))
        same = np.allclose(_predicted([copy], X), _predicted([member], X), rtol=0, atol=1e-9)
        _require(same, "from_arrays(to_arrays()) predicts differently from the model itself.")


_CHECKS: list[Callable[[Plugin], None]] = [
    _learning,
    _repeatability,
    _independent_fits,
    _prediction_in_blocks,
    _awkward_samples,
    _sparse_input,
    _pickling,
    _saving,
    _whole_ensembles,
    _sharing_between_sets,
]
