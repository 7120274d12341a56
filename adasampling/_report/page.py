"""What every kind of report holds, and how it becomes one file."""

import base64
import gzip
import hashlib
import json
import platform
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any, Literal

import jinja2
import pandas as pd

from adasampling import __version__
from adasampling._io.sites.names import SITE_SPELLINGS
from adasampling._report.tables import Table

# They share one scope, as one module.
_SCRIPTS = (
    *("dom", "data", "address", "matcher", "search", "export", "explorer", "matrix", "charts", "network"),
    *("evidence", "heatmap", "sets", "map", "labels", "activities", "main"),
)
_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pandas")
_MOST_IDS_MATCHED = 30_000


@dataclass(frozen=True)
class Verdict:
    headline: str
    text: str
    is_good: bool
    cautions: list[str]
    notes: list[str]
    figures: list[tuple[str, str]] = field(default_factory=list)
    """A few numbers, each with its meaning."""

    @property
    def findings(self) -> str:
        """A result's verdict ends with its cautions, which the page sets apart."""
        return self.text.removesuffix(" ".join(self.cautions)).strip()


@dataclass(frozen=True)
class Page:
    kind: Literal["ranking", "sets", "labels", "activities"]
    """The name of the template."""
    noun: str
    """What a row is, such as "gene"."""
    verdict: Verdict
    cuts: list[str]
    """What the page leaves out to stay small."""
    methods: str
    releases: Mapping[str, str]
    settings: Mapping[str, Any]
    shown: dict[str, Any]
    """For the template."""
    data: dict[str, Any]
    """For the scripts."""
    matching: pd.DataFrame = field(default_factory=pd.DataFrame)

    def html(self, title: str, notes: list[str]) -> str:
        script = "\n".join(_text(f"scripts/{name}.js") for name in _SCRIPTS)
        matching, cuts = _troubled_first(self.matching), list(self.cuts)
        if len(matching) > _MOST_IDS_MATCHED:
            cuts.append(f"It lists {_MOST_IDS_MATCHED:,} of the {len(matching):,} input ids.")
        ids = Table.of(matching[:_MOST_IDS_MATCHED])
        shared = {"kind": self.kind, "noun": self.noun, "matching": ids}
        shared["siteSpellings"] = [each.pattern.replace("(?P<", "(?<") for each in SITE_SPELLINGS]
        return (
            templates()
            .get_template(f"{self.kind}.html")
            .render(
                **self.shown,
                page=self,
                title=title,
                notes=notes,
                cuts=cuts,
                ids=ids,
                ways_matched=matching["how"].value_counts().to_dict() if len(matching) else {},
                versions={"adasampling": __version__, "Python": platform.python_version()}
                | {name: version(name) for name in _LIBRARIES},
                style=_text("style.css"),
                script=script,
                script_hash=_base64(hashlib.sha256(script.encode()).digest()),
                data=_packed(self.data | shared),
            )
        )


@cache
def templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _troubled_first(matching: pd.DataFrame) -> pd.DataFrame:
    if matching.empty:
        return matching
    ease = matching["id"].notna().astype(int) + (matching["how"] == "exact")
    ordered = matching.iloc[ease.argsort(kind="stable")].rename(columns={"id": "matched_to"})
    return ordered[["given", *ordered.columns.drop(["given", "role"]), "role"]]


def _packed(data: dict[str, Any]) -> str:
    """Base64 also keeps users' text, whatever it holds, away from the HTML parser."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False, default=lambda part: part.packed())
    return _base64(gzip.compress(text.encode(), 6, mtime=0))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _text(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
