"""A fitted classifier as a record of plain arrays, and back.

A record names its classifier as ``classifier=`` would, so only an installed or registered plugin can be
built from it. No name in a record is ever imported.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from adasampling._registry.contract import Fitted, blamed
from adasampling._registry.decisions import DecisionProbabilities
from adasampling._registry.discovery import REGISTERED, Factory, find_factory, offers
from adasampling.errors import PluginError


def saved(fitted: Fitted) -> dict[str, Any]:
    """Return what ``restored`` needs, as text, numbers and arrays."""
    arrays = arrays_of(fitted)
    return {
        "classifier": _name_offering(type(fitted.own_model), fitted.name),
        "accepts_sparse": fitted.accepts_sparse,
        "columns": np.arange(fitted.n_classes) if fitted.column_order is None else fitted.column_order,
        "arrays": arrays,
    }


def restored(record: Mapping[str, Any]) -> Fitted:
    """Return the fitted classifier that ``saved`` described."""
    full_name = str(record["classifier"])
    distribution, _, name = full_name.rpartition(":")
    if not any(offer.full_name == full_name for offer in offers(refresh=False)):
        # A classifier that was registered in a notebook may have become a distribution since.
        full_name = name
        if not any(offer.name == name for offer in offers()):
            remedy = "Call register_classifier" if distribution == REGISTERED else f"Install {distribution}"
            raise PluginError(f"This model needs the classifier {name!r}, which is missing. {remedy} first.")
    with blamed(name, "could not be created"):
        kind = _class_from(find_factory(full_name))
    model = rebuilt(name, kind, record["arrays"])
    columns = np.asarray(record["columns"])
    order = None if np.array_equal(columns, np.arange(len(columns))) else columns
    return Fitted(name, bool(record["accepts_sparse"]), model, len(columns), order)


def arrays_of(fitted: Fitted) -> dict[str, Any]:
    """Call the classifier's ``to_arrays``, and refuse whatever a file could not hold."""
    model = fitted.own_model
    if not (hasattr(model, "to_arrays") and hasattr(model, "from_arrays")):
        raise PluginError(
            f"The classifier {fitted.name!r} cannot be saved, since it lacks the methods to_arrays and "
            "from_arrays. Add them, or choose a bundled classifier."
        )
    with blamed(fitted.name, "failed in to_arrays"):
        return _plain(model.to_arrays(), fitted.name)


def rebuilt(name: str, kind: Any, arrays: Mapping[str, Any]) -> Any:
    """Call the class's ``from_arrays``, and return a model that gives probabilities."""
    with blamed(name, "could not be restored"):
        model = kind.from_arrays(_plain(arrays, name))
    return model if hasattr(model, "predict_proba") else DecisionProbabilities(model)


def _plain(arrays: Mapping[str, Any], name: str) -> dict[str, Any]:
    """A file gives NumPy's scalars back for Python's, so both directions settle on Python's."""
    plain: dict[str, Any] = {}
    for key, value in arrays.items():
        if not isinstance(key, str) or "/" in key or key in ("", "."):
            raise PluginError(f"The classifier {name!r} saves under {key!r}. Use text without a slash.")
        if isinstance(value, Mapping):
            plain[key] = _plain(value, name)
        elif isinstance(value, np.generic | bool | int | float | str):
            plain[key] = value.item() if isinstance(value, np.generic) else value
        elif isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            plain[key] = value if value.ndim else value.item()
        else:
            raise PluginError(
                f"The classifier {name!r} cannot be saved: its {key!r} is of type {type(value).__name__}, "
                "not an array of numbers, a number, text or a dictionary of those."
            )
    return plain


def _name_offering(kind: type, chosen_as: str) -> str:
    """Trying an offer imports it, so the likely ones go first."""
    package = kind.__module__.partition(".")[0]
    for offer in sorted(
        offers(refresh=False),
        key=lambda offer: (
            chosen_as.casefold() not in (offer.name.casefold(), offer.full_name.casefold()),
            not offer.target.startswith(package),
        ),
    ):
        with suppress(Exception):  # another plugin's fault is no reason to fail
            if _class_from(offer.load()) is kind:
                return offer.full_name
    raise PluginError(
        f"The classifier {chosen_as!r} cannot be saved, since no name would find its class on loading. "
        f"Call register_classifier('a-name', {kind.__name__}) before saving and before loading."
    )


def _class_from(factory: Factory) -> type:
    return factory if isinstance(factory, type) else type(factory())
