"""The plugin contract: how a classifier is built, what it is given, and what it must return."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import get_tags

from adasampling._messages import warn
from adasampling._random import LARGEST_SEED, RRandom, Stream
from adasampling._registry.decisions import DecisionProbabilities
from adasampling._registry.discovery import find_factory
from adasampling.errors import AdaSamplingError, PluginError

EXTRAS = ("X_privileged", "feature_weights", "feature_groups", "rng")
# Room for classifiers that compute in single precision.
_TOLERANCE = 1e-5


class Plugin:
    """A chosen classifier, inspected once so that no fit has to look at it again."""

    def __init__(self, classifier: Any, params: Mapping[str, Any] | None = None) -> None:
        if isinstance(classifier, str):
            self.name, factory = classifier, find_factory(classifier)
        elif hasattr(classifier, "fit") and not isinstance(classifier, type):
            self.name, factory = type(classifier).__name__, partial(clone, classifier, safe=False)
        elif callable(classifier):
            self.name, factory = getattr(classifier, "__name__", repr(classifier)), classifier
        else:
            raise PluginError(f"classifier must be a name or an unfitted classifier, not {classifier!r}.")
        if params is not None and not isinstance(params, Mapping):
            raise AdaSamplingError(f"classifier_params must be a dictionary, not {params!r}.")
        with blamed(self.name, "could not be created"):
            self._build = _builder(factory, dict(params or {}))
            self._inspect(self._build())

    def _inspect(self, model: Any) -> None:
        self._has_probabilities = hasattr(model, "predict_proba")
        if not hasattr(model, "fit") or not (self._has_probabilities or hasattr(model, "decision_function")):
            raise PluginError(f"The classifier {self.name!r} needs the methods fit and predict_proba.")
        arguments = inspect.signature(model.fit).parameters
        self.extras = [extra for extra in EXTRAS if extra in arguments]
        self._required = [e for e in self.extras if arguments[e].default is inspect.Parameter.empty]
        tags = get_tags(model) if hasattr(model, "__sklearn_tags__") else None
        self.accepts_sparse = bool(tags and tags.input_tags.sparse)
        self.multi_class = not (tags and tags.classifier_tags) or tags.classifier_tags.multi_class
        self.min_unlabeled = int(getattr(model, "min_unlabeled", 0))
        self.partial_privileged = bool(getattr(model, "partial_privileged", False))
        self.fits_ensembles = _fits_ensembles(model)
        self.shares_strength = hasattr(model, "shared_params")
        settings = model.get_params() if hasattr(model, "get_params") else getattr(model, "__dict__", {})
        self._unset_seeds = [
            key for key, value in settings.items() if key.split("__")[-1] == "random_state" and value is None
        ]

    def require_usable(
        self, n_classes: int, *, privileged: bool, feature_weights: bool, feature_groups: bool = False
    ) -> None:
        """Refuse, before any fit, a job that this classifier cannot do."""
        if n_classes > 2 and not self.multi_class:
            raise PluginError(f"The classifier {self.name!r} handles two classes, but there are {n_classes}.")
        if privileged and "X_privileged" not in self.extras:
            raise PluginError(
                f"The classifier {self.name!r} cannot use privileged features. "
                "Choose 'spupil', or leave them out."
            )
        for extra, given in zip(EXTRAS, (privileged, feature_weights, feature_groups), strict=False):
            if extra in self._required and not given:
                raise PluginError(f"The classifier {self.name!r} requires {extra}, which was not given.")
        if feature_weights and "feature_weights" not in self.extras:
            warn(f"The classifier {self.name!r} takes no feature weights, so they are ignored.")

    def fit(
        self,
        X: Any,
        y: np.ndarray,
        stream: Stream,
        samples: Sequence[np.ndarray] | None = None,
        **extras: Any,
    ) -> "Fitted":
        """Fit a new classifier on a sample in which every class 0…k−1 occurs.

        With ``samples``, positions in ``X``, it stands for an ensemble with a member on each.
        """
        asked_for = self._asked_for(extras, stream)
        privileged = asked_for.get("X_privileged")
        if not self.partial_privileged and privileged is not None and np.isnan(privileged).any():
            raise PluginError(
                f"The classifier {self.name!r} needs privileged features for every row. "
                "Choose 'spupil', or leave out the rows that lack them."
            )
        with blamed(self.name, "failed to fit"):
            model = self._build()
            if "rng" not in self.extras:
                for key in self._unset_seeds:
                    _configure(model, {key: int(stream.indices(LARGEST_SEED, 1)[0])})
            data = _prepared(X, self.accepts_sparse), _read_only(y)
            if samples is None:
                model.fit(*data, **asked_for)
            else:
                model.fit_ensemble(*data, [_read_only(rows) for rows in samples], **asked_for)
        classes = list(range(y.max() + 1))
        columns = np.asarray(getattr(model, "classes_", classes)).tolist()
        if not isinstance(columns, list) or len(columns) != len(classes) or set(columns) != set(classes):
            raise PluginError(
                f"The classifier {self.name!r} was fitted on the classes {classes}, "
                f"but its classes_ are {columns}."
            )
        order = None if columns == classes else np.argsort(columns)
        model = model if self._has_probabilities else DecisionProbabilities(model)
        return Fitted(self.name, self.accepts_sparse, model, len(classes), order, samples is not None)

    def shared_params(
        self, X: Any, y: np.ndarray, samples: Sequence[np.ndarray], **extras: Any
    ) -> dict[str, Any]:
        """Return the parameters that the classifier learns from many sets, a sample of ``X`` each."""
        data = _prepared(X, self.accepts_sparse), _read_only(y), [_read_only(rows) for rows in samples]
        with blamed(self.name, "failed in shared_params"):
            return dict(self._build().shared_params(*data, **self._asked_for(extras, Stream(1))))

    def informed(self, params: dict[str, Any]) -> "Plugin":
        informed = copy(self)
        informed._build = partial(_build, self._build, {}, params)
        with blamed(self.name, "failed in shared_params"):
            informed._inspect(informed._build())
        return informed

    def _asked_for(self, extras: dict[str, Any], stream: Stream) -> dict[str, Any]:
        given: dict[str, Any] = {
            extra: _read_only(value) for extra, value in extras.items() if value is not None
        }
        given["rng"] = RRandom._continuing(stream)
        return {extra: given[extra] for extra in self.extras if extra in given}


@dataclass(frozen=True)
class Fitted:
    """A fitted classifier, whose output is checked and laid out by class."""

    name: str
    accepts_sparse: bool
    model: Any
    n_classes: int
    column_order: np.ndarray | None
    has_members: bool = False
    """Whether it stands for an ensemble, and can tell what single members would say."""

    @property
    def own_model(self) -> Any:
        """The plugin's own object, without the wrapper that turns decisions into probabilities."""
        return self.model.model if isinstance(self.model, DecisionProbabilities) else self.model

    def prepared(self, block: Any) -> Any:
        return _prepared(block, self.accepts_sparse)

    def probabilities(self, block: Any) -> np.ndarray:
        """Return one column a class for a block from ``prepared``."""
        with blamed(self.name, "failed to predict"):
            returned = np.asarray(self.model.predict_proba(block), dtype=np.float64)
        expected = (block.shape[0], self.n_classes)
        if returned.shape != expected:
            raise self._broken(f"shape {returned.shape} instead of {expected}")
        lowest, highest = returned.min(), returned.max()
        if not np.isfinite(lowest + highest):
            raise self._broken("NaN or infinite values")
        if lowest < -_TOLERANCE or highest > 1 + _TOLERANCE:
            raise self._broken(f"values from {lowest:.3g} to {highest:.3g}, outside 0 to 1")
        if np.abs(returned @ np.ones(expected[1]) - 1).max() > 100 * _TOLERANCE:
            raise self._broken("rows that do not sum to 1")
        if lowest < 0 or highest > 1:
            returned = returned.clip(0, 1)
        return returned if self.column_order is None else returned[:, self.column_order]

    def member_probabilities(self, block: Any) -> np.ndarray:
        """Return the probability of class 1 from single members of an ensemble, a column each."""
        with blamed(self.name, "failed to predict"):
            returned = np.asarray(self.own_model.member_probabilities(block), dtype=np.float64)
        if returned.ndim != 2 or len(returned) != block.shape[0] or not returned.size:
            raise self._broken(f"shape {returned.shape} for {block.shape[0]} rows", "member_probabilities")
        if not -_TOLERANCE <= returned.min() <= returned.max() <= 1 + _TOLERANCE:
            raise self._broken("values that are not within 0 and 1", "member_probabilities")
        return returned

    def _broken(self, what: str, method: str = "predict_proba") -> PluginError:
        return PluginError(f"{method} of the classifier {self.name!r} returned {what}.")


def _fits_ensembles(model: Any) -> bool:
    """A subclass with a ``fit`` of its own would be passed over by the shortcut that it inherits."""
    for kind in type(model).__mro__:
        if "fit_ensemble" in vars(kind) or "fit" in vars(kind):
            return vars(kind).get("fit_ensemble") is not None
    return False


def _prepared(X: Any, accepts_sparse: bool) -> Any:
    """Return a sample or a block in the form that the contract promises."""
    if sparse.issparse(X):
        if accepts_sparse:
            return X.astype(np.float64, copy=False)
        X = X.toarray()
    return _read_only(np.ascontiguousarray(X, dtype=np.float64))


@contextmanager
def blamed(name: str, failure: str) -> Iterator[None]:
    try:
        yield
    except (AdaSamplingError, MemoryError):
        raise
    except Exception as error:
        raise PluginError(f"The classifier {name!r} {failure}: {type(error).__name__}: {error}") from error


def _builder(factory: Any, params: dict[str, Any]) -> Any:
    """Parameters that the factory names go to it, and the others to the classifier that it returns."""
    accepted = inspect.signature(factory).parameters if params else {}
    takes_any = any(argument.kind is argument.VAR_KEYWORD for argument in accepted.values())
    direct = {key: value for key, value in params.items() if takes_any or key in accepted}
    return partial(_build, factory, direct, {key: params[key] for key in params.keys() - direct.keys()})


def _build(factory: Any, direct: dict[str, Any], later: dict[str, Any]) -> Any:
    model = factory(**clone(direct, safe=False)) if direct else factory()
    if later:
        _configure(model, clone(later, safe=False))
    return model


def _configure(model: Any, params: dict[str, Any]) -> None:
    if hasattr(model, "set_params"):
        model.set_params(**params)
        return
    for key, value in params.items():
        getattr(model, key)  # an unknown parameter must fail, not be set and ignored
        setattr(model, key, value)


def _read_only(array: np.ndarray) -> np.ndarray:
    view = array.view()
    view.flags.writeable = False
    return view
