"""What has been released keeps working. ``python tests/test_public_api.py`` pins what is new."""

import inspect
import json
import re
from pathlib import Path
from typing import Any

import pytest

import adasampling as ada
import adasampling_spupil
from adasampling._cli import main

# Users are handed these, or implement them, and never call their constructors.
NOT_CONSTRUCTED = (Exception, ada.Screen, ada.RankingModel, ada.LabelModel)
PROTOCOLS = (ada.Classifier, ada.evidence.Evidence)
PINNED = Path(__file__).with_name("public_api.json")


def public_objects():
    for module in (
        ada,
        ada.datasets,
        ada.evidence,
        ada.metrics,
        ada.numerics,
        ada.pl,
        ada.testing,
        ada.tl,
        adasampling_spupil,
    ):
        for name in module.__all__:
            if not inspect.ismodule(value := getattr(module, name)):
                yield f"{module.__name__}.{name}", value


def parameters(function):
    listed = [p for p in inspect.signature(function).parameters.values() if not p.name.startswith("_")]
    described = [(p.kind is p.KEYWORD_ONLY, str(p.replace(annotation=p.empty))) for p in listed]
    return ["*" * by_name + text for by_name, text in described]


def surface():
    """Map each name to its parameters, fields or flags. A star marks a keyword-only parameter."""
    found = {}
    for name, value in public_objects():
        is_made_for_us = value in PROTOCOLS or (inspect.isclass(value) and issubclass(value, NOT_CONSTRUCTED))
        found[name] = [] if is_made_for_us else parameters(value)
        for method, function in (
            inspect.getmembers(value, inspect.isfunction) if inspect.isclass(value) else ()
        ):
            if not method.startswith("_") and function.__module__.startswith("adasampling"):
                found[f"{name}.{method}"] = parameters(function)
    for name, command in main.commands.items():
        found[f"adasampling {name}"] = [f"*{flag}" for option in command.params for flag in option.opts]
    found["classifiers"] = [f"*{name}" for name in ada.available_classifiers()]
    return found


@pytest.mark.parametrize(("name", "pinned"), json.loads(PINNED.read_text()).items())
def test_a_released_call_still_works(name, pinned):
    current = surface()[name]
    by_position = [parameter for parameter in pinned if not parameter.startswith("*")]
    assert current[: len(by_position)] == by_position
    assert set(pinned) <= set(current)


def test_everything_public_is_pinned():
    assert surface() == json.loads(PINNED.read_text())


def test_every_public_name_is_in_the_manual_exactly():
    manual = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    documented = set(re.findall(r"`([\w.]+)[`(]", manual))
    assert {name.removeprefix("adasampling.") for name, _ in public_objects()} <= documented


def test_no_public_function_takes_anything_untyped():
    """``in_loop`` passes its keywords on to SPUPIL, whose own are typed."""
    untyped = [
        f"{name}({parameter.name})"
        for name, value in public_objects()
        if inspect.isfunction(value)
        for parameter in inspect.signature(value).parameters.values()
        if parameter.annotation in (parameter.empty, Any, "Any") and name != "adasampling_spupil.in_loop"
    ]
    assert not untyped


if __name__ == "__main__":
    lines = [f"{json.dumps(name)}: {json.dumps(listed)}" for name, listed in surface().items()]
    PINNED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
