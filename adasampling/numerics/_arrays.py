"""The save hook, for classifiers whose fitted state is arrays and numbers."""

from collections.abc import Mapping
from inspect import signature
from typing import Any, Self


class SavedAsArrays:
    """Mixin that gives a classifier ``to_arrays`` and ``from_arrays``.

    It saves the constructor's arguments and the attributes that end in an underscore, so each must be a
    NumPy array, a number or text. An argument may also be None, if that is its default. Those names become
    part of the file: keep them, so that saved models keep opening.
    """

    def to_arrays(self) -> dict[str, Any]:
        """Return the parameters and what ``fit`` learnt, by name."""
        parameters = signature(type(self)).parameters
        return {
            name: value
            for name, value in vars(self).items()
            if _is_learnt(name) or (name in parameters and value is not None)
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        """Return the fitted classifier that ``to_arrays`` described."""
        model = cls(**{name: value for name, value in arrays.items() if not _is_learnt(name)})
        vars(model).update({name: value for name, value in arrays.items() if _is_learnt(name)})
        return model


def _is_learnt(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")
