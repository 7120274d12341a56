"""Checks that the author of a classifier plugin can run in their own tests."""

import pickle
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

import cloudpickle
import numpy as np
from scipy import sparse

from adasampling._engine import Engine, Member, Pool, mean_probabilities
from adasampling._registry.contract import Plugin
from adasampling._registry.saving import arrays_of, rebuilt
from adasampling._runtime import one_call
from adasampling.errors import AdaSamplingError, PluginError

__all__ = ["check_classifier"]

_ROWS = 90


@one_call
def check_classifier(classifier: Any, classifier_params: Mapping[str, Any] | None = None) -> None:
    """Raise a ``PluginError`` that lists every way in which a classifier breaks the plugin contract.

    ``classifier`` is a name, a factory or an unfitted instance. It is fitted as the engine fits it: on
    read-only arrays, with the extras that its ``fit`` names.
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


def _learning(plugin: Plugin) -> None:
    for n_classes in (2, 3) if plugin.multi_class else (2,):
        engine, y = _problem(plugin, n_classes)
        try:
            accuracy = np.mean(_predicted(_fitted(engine, y), engine.X).argmax(axis=1) == y)
            _require(
                accuracy > 0.8, f"It gets {accuracy:.0%} of easy rows right. Do its columns follow classes_?"
            )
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
]
