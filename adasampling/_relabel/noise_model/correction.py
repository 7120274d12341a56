"""From the evidence on each row, and its label, to a suggestion."""

from dataclasses import dataclass

import numpy as np

from adasampling._messages import first_few
from adasampling._notes import Note
from adasampling._relabel.geometry import Neighbours
from adasampling._relabel.noise_model.strictness import boundary_errors, flagging_chances
from adasampling._relabel.noise_model.transitions import Noise, posterior
from adasampling._relabel.options import LabelOptions
from adasampling._relabel.reference.checks import unmeasured_notes
from adasampling._relabel.reference.rows import Reference

_FEWEST_SURVIVORS = 3
_LEAST_SURVIVING_SHARE = 0.25
_SMALL_CLASS = 20


@dataclass(frozen=True)
class Correction:
    probabilities: np.ndarray
    suggested: np.ndarray
    for_label: np.ndarray
    """The evidence for each row's given label, or NaN if that was not judged."""
    noise_rate: float
    """NaN without signal."""
    notes: list[Note]


def no_signal(is_supplied: bool = False) -> str:
    source = "given probabilities" if is_supplied else "features"
    return f"The {source} do not tell the classes apart any better than chance"


def corrected(
    reference: Reference,
    neighbours: Neighbours,
    evidence: np.ndarray,
    is_blank: np.ndarray,
    noise: Noise | None,
    options: LabelOptions,
) -> Correction:
    """``evidence`` is on every row of the table. Evidence without signal comes without ``noise``."""
    labels, codes = reference.labels, reference.labels.codes
    labelled = codes >= 0
    judged = labelled & ~is_blank
    judged[reference.wild_rows] = False
    for_label = np.where(judged, evidence[np.arange(len(codes)), codes], np.nan)
    suggested = np.where(labelled | is_blank, codes, evidence.argmax(axis=1))
    notes = unmeasured_notes(reference.matrix.rows[is_blank], "whose labels stay as they are")
    if noise is None:
        is_supplied = options["probabilities"] is not None
        hint = (
            "Check the order of their rows and columns."
            if is_supplied
            else "There may be too few rows to tell."
        )
        notes.append(
            Note("no signal", "warning", f"{no_signal(is_supplied)}, so no label was changed. {hint}")
        )
        return Correction(evidence, suggested, for_label, np.nan, notes)

    given_rate = options["noise_rate"]
    is_given = given_rate is not None
    share = boundary_errors(reference, neighbours, evidence, noise) if given_rate is None else given_rate
    probabilities = evidence.copy()
    probabilities[labelled] = np.eye(len(labels.names))[codes[labelled]]
    if judged.any():
        own, seen = codes[judged], evidence[judged]
        chances = flagging_chances(seen, own, reference.batches[judged], noise, share, no_more=is_given)
        chances[:, labels.placeholders] *= own[:, None] == labels.placeholders
        probabilities[judged] = posterior(seen, chances)
        suggested[judged] = probabilities[judged].argmax(axis=1)
    if len(kept := _swallowed_classes(codes, suggested, for_label)):
        suggested = np.where(np.isin(codes, kept), codes, suggested)
        text = (
            f"Kept the labels of {first_few(labels.named(kept))}, since the class would all but vanish. "
            "It is too small to judge, or the features do not set it apart: see the confidence."
        )
        notes.append(Note("classes", "warning", text))
    return Correction(
        probabilities, suggested, for_label, share if is_given else max(share, noise.rate), notes
    )


def _swallowed_classes(codes: np.ndarray, suggested: np.ndarray, for_label: np.ndarray) -> np.ndarray:
    """Return the classes that would all but vanish, unless ordinary errors explain their rows."""
    labelled = codes >= 0
    sizes = np.bincount(codes[labelled])
    survivors = np.bincount(codes[labelled & (codes == suggested)], minlength=len(sizes))
    lost = sizes - survivors
    errors_per_row = lost / (sizes.sum() - sizes)
    usual = np.array([np.median(np.delete(errors_per_row, label)) for label in range(len(sizes))])
    # A small class beside a large one can be mostly that one's errors, and still be plain to see.
    enough = np.minimum(_LEAST_SURVIVING_SHARE * sizes, 5 + sizes / 20)
    vanishing = survivors < np.maximum(np.minimum(sizes, _FEWEST_SURVIVORS), enough)
    # Two rows that the features alone bear out are a class, however many errors took its name.
    is_borne_out = np.bincount(codes[for_label > 0.5], minlength=len(sizes)) >= 2
    is_doubtful = np.where(sizes <= _SMALL_CLASS, ~is_borne_out, errors_per_row > 2 * usual)
    return np.flatnonzero(vanishing & is_doubtful)
