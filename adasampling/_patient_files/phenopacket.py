"""Reading the HPO terms of a GA4GH phenopacket. No message quotes the file, which describes a person."""

import json
import re
from dataclasses import dataclass
from typing import Any

from adasampling._io.source import opened
from adasampling._messages import counted, warn
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

HPO_ID = re.compile(r"(?<![a-z])HPO?[:_] ?(\d{7})(?!\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Phenopacket:
    """A patient's terms, each once and in the file's order.

    Attributes
    ----------
    observed
        What the patient has.
    excluded
        What was looked for and not found.
    """

    observed: list[str]
    excluded: list[str]

    @classmethod
    def _of(cls, terms: list[tuple[str, bool]]) -> "Phenopacket":
        """Sort pairs of a term and whether it is excluded."""
        once = dict.fromkeys(terms)
        return cls([term for term, out in once if not out], [term for term, out in once if out])


def read_phenopacket(path: FilePath) -> Phenopacket:
    """Read the ids of a patient's HPO terms, and nothing else, from a phenopacket of version 1 or 2.

    Parameters
    ----------
    path
        A JSON file: a phenopacket, a family, whose proband is read, or a cohort of one.
    """
    with opened(path) as source:
        return phenopacket_in(source.take_text(None))


def phenopacket_in(text: str) -> Phenopacket:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise AdaSamplingError(f"it is not valid JSON{place}. A phenopacket is read only as JSON.") from None
    patient = _patient(document)
    features = patient.get("phenotypicFeatures") or patient.get("phenotypic_features")
    if not features or not isinstance(features, list):
        raise AdaSamplingError("it lists no phenotypicFeatures of a patient, as a phenopacket would.")
    read = [_feature(feature, number) for number, feature in enumerate(features, 1)]
    terms = [(f"HP:{found[1]}", out) for name, out in read if (found := HPO_ID.search(name))]
    if not terms:
        raise AdaSamplingError(f"it has {counted(len(read), 'phenotypic feature')}, but none with an HPO id.")
    if others := len(read) - len(terms):
        warn(f"Left out {others:,} of the phenopacket's {len(read):,} features, for lack of an HPO id.")
    return Phenopacket._of(terms)


def _patient(document: Any) -> dict[str, Any]:
    members = document.get("members", [document]) if isinstance(document, dict) else document
    if not isinstance(members, list) or not members or not all(isinstance(one, dict) for one in members):
        raise AdaSamplingError("it is JSON, but not a phenopacket.")
    if len(members) > 1:
        raise AdaSamplingError(
            f"it is a cohort of {len(members):,} members, but one patient is needed. "
            "Save that member's phenopacket as a file of its own."
        )
    proband = members[0].get("proband")
    return proband if isinstance(proband, dict) else members[0]


def _feature(feature: Any, number: int) -> tuple[str, bool]:
    """Return a feature's id, and whether it is excluded. Version 1 says "negated"."""
    if not isinstance(feature, dict) or not isinstance(feature.get("type"), dict):
        raise AdaSamplingError(f"phenotypic feature {number} has no type with an id.")
    flags = [feature.get("excluded"), feature.get("negated")]
    if not all(isinstance(flag, bool | None) for flag in flags):
        raise AdaSamplingError(
            f"in phenotypic feature {number}, excluded or negated must be true or false, without quotes."
        )
    return str(feature["type"].get("id")), any(flags)
