"""Find classifiers by name, among entry points and those registered at run time."""

import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import entry_points
from typing import Any

from adasampling.errors import AdaSamplingError, AdaSamplingWarning, PluginError

GROUP = "adasampling.classifiers"
BUNDLED = "adasampling"
REGISTERED = "registered"

Factory = Callable[..., Any]


@dataclass(frozen=True)
class Offer:
    """A classifier that can be chosen, and has not been imported yet."""

    name: str
    distribution: str
    version: str
    target: str
    load: Callable[[], Factory]

    @property
    def full_name(self) -> str:
        return f"{self.distribution}:{self.name}"


_registered: dict[str, Offer] = {}


def register_classifier(name: str, factory: Factory) -> None:
    """Make ``classifier=name`` call ``factory`` for an unfitted classifier, until Python exits.

    Registering a name again replaces the earlier factory, so a notebook cell can be run twice.
    """
    if not isinstance(name, str) or not name.strip() or ":" in name:
        raise AdaSamplingError(f"A classifier's name must be text without a colon, not {name!r}.")
    if not callable(factory):
        raise PluginError(
            f"The factory for {name!r} must be a class or a function that returns a classifier. "
            "An instance needs no registering: pass it as classifier=."
        )
    target = getattr(factory, "__qualname__", type(factory).__name__)
    _registered[name.casefold()] = Offer(name, REGISTERED, "", target, lambda: factory)


def available_classifiers() -> list[str]:
    """Return the names that ``classifier=`` accepts, without importing any plugin."""
    return list(dict.fromkeys(offer.name for offer in offers()))


def offers(refresh: bool = True) -> list[Offer]:
    if refresh:
        _installed.cache_clear()
    found = [*_installed(tuple(sys.path)), *_registered.values()]
    return sorted(found, key=lambda offer: (offer.name.casefold(), offer.distribution))


def find_factory(name: str) -> Factory:
    # A name that is not known yet may have been installed since the last look.
    matches = _matching(name, offers(refresh=False)) or _matching(name, offers())
    if not matches:
        raise PluginError(f"Unknown classifier {name!r}. Available: {', '.join(available_classifiers())}.")
    chosen = next((offer for offer in matches if offer.distribution == BUNDLED), None)
    rivals = " or ".join(repr(offer.full_name) for offer in matches if offer is not chosen)
    if chosen is None and len(matches) > 1:
        raise PluginError(f"More than one distribution provides the classifier {name!r}. Choose {rivals}.")
    if chosen is not None and rivals:
        message = (
            f"Using the bundled classifier {chosen.name!r}. For the other of that name, choose {rivals}."
        )
        warnings.warn(message, AdaSamplingWarning, stacklevel=2)
    chosen = chosen or matches[0]
    try:
        return chosen.load()
    except Exception as error:
        raise PluginError(
            f"The classifier {chosen.name!r} of {chosen.distribution} failed to import from "
            f"{chosen.target}: {type(error).__name__}: {error}"
        ) from error


def _matching(name: str, candidates: list[Offer]) -> list[Offer]:
    distribution, _, bare_name = name.rpartition(":")
    return [
        offer
        for offer in candidates
        if offer.name.casefold() == bare_name.casefold()
        and _normalised(distribution) in ("", _normalised(offer.distribution))
    ]


def _normalised(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).casefold()


@lru_cache(maxsize=1)
def _installed(search_path: tuple[str, ...]) -> tuple[Offer, ...]:
    return tuple(
        Offer(point.name, point.dist.name, point.dist.version, point.value, point.load)
        for point in entry_points(group=GROUP)
        if point.dist is not None
    )
