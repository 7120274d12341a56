"""From the evidence on each row, and its label, to a suggestion."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from adasampling._messages import counted, first_few
from adasampling._relabel.features import Reference
from adasampling._relabel.labels import NO_LABEL, Classes, GivenLabels
from adasampling._relabel.learning import Learnt
from adasampling._relabel.options import Doubt
from adasampling._relabel.posterior import as_view, pooled, posterior
from adasampling._relabel.query import Assessment
from adasampling._relabel.rare import swallowed_classes
from adasampling._relabel.signal import predicts
from adasampling._relabel.strictness import Strictness, batch_factors

NO_SIGNAL = "The features do not tell the classes apart any better than chance"


@dataclass(frozen=True)
class Decision:
    probabilities: np.ndarray
    suggested: np.ndarray
    quality: np.ndarray
    noise_rate: float
    """NaN without signal."""
    notes: list[str]


def decide(
    given: GivenLabels,
    reference: Reference,
    learnt: Learnt,
    assessment: Assessment,
    batches: np.ndarray,
    predictions: np.ndarray | None,
    noise_rate: float | None,
) -> Decision:
    """``predictions`` of another model stand in for our own evidence."""
    codes, evidence, held_out, signal = (
        given.codes,
        assessment.evidence,
        learnt.held_out,
        learnt.judge.has_signal,
    )
    blank = np.isnan(assessment.novelty)
    judged = (codes >= 0) & ~blank
    judged[reference.wild_rows] = False
    if predictions is not None:
        views = as_view(predictions)[None]
        pooling, noise = pooled(views[:, reference.rows], reference.codes)
        evidence, signal = pooling.evidence(views), predicts(views[0, reference.rows], reference.codes)
        held_out = replace(held_out, evidence=evidence[reference.rows], noise=noise)

    strictness = Strictness.estimated(held_out, reference.codes)
    if noise_rate is not None:
        strictness = Strictness.given(noise_rate)
    probabilities = evidence.copy()
    probabilities[codes >= 0] = np.eye(len(given.classes))[codes[codes >= 0]]
    if signal and judged.any():
        own, seen = codes[judged], evidence[judged]
        factors = batch_factors(seen, own, batches[judged])
        chances = strictness.label_chances(seen, own, held_out.noise.transitions.T[own], factors)
        chances[:, given.placeholders] *= own[:, None] == given.placeholders
        probabilities[judged] = posterior(seen, chances)
    elif not signal:
        probabilities = evidence

    suggested = np.where(judged & signal | (codes < 0), probabilities.argmax(axis=1), codes)
    kept = swallowed_classes(codes, suggested)
    suggested = np.where(np.isin(codes, kept), codes, suggested)
    suggested[blank & (codes < 0)] = NO_LABEL
    # The neighbours' own labels show a class that the labels lack, whose rows bear a mix of names.
    quality = np.sqrt(evidence[np.arange(len(codes)), codes] * (0.02 + 0.98 * assessment.support))
    notes = _notes(signal, given.values.index[blank], given.classes.named(kept))
    rate = strictness.rate if signal else np.nan
    return Decision(probabilities, suggested, np.where(judged, quality, np.nan), rate, notes)


def suggestions(
    classes: Classes, codes: np.ndarray, confidence: np.ndarray, novelty: np.ndarray, doubt: Doubt
) -> dict[str, object]:
    """Return the first two columns of a result. A doubtful row's suggestion is missing."""
    doubtful = confidence < (doubt.min_confidence or 0)
    if doubt.max_novelty is not None:
        doubtful |= novelty > doubt.max_novelty
    return {
        "suggested": classes.named(np.where(doubtful, NO_LABEL, codes)),
        "confidence": np.where(codes == NO_LABEL, np.nan, confidence),
    }


def result_table(given: GivenLabels, decision: Decision, novelty: np.ndarray, doubt: Doubt) -> pd.DataFrame:
    confidence = decision.probabilities[np.arange(len(novelty)), decision.suggested]
    columns = {
        "label": given.values.array.copy(),
        **suggestions(given.classes, decision.suggested, confidence, novelty, doubt),
        "flagged": (given.codes >= 0) & (decision.suggested != given.codes),
        "label_quality": decision.quality,
        "novelty": novelty,
    }
    return pd.DataFrame(columns, index=given.values.index.copy())


def confusion_table(given: GivenLabels, decision: Decision) -> pd.DataFrame:
    labelled, order = given.codes >= 0, given.classes.order
    counts = np.zeros((len(order), len(order)))
    np.add.at(counts, given.codes[labelled], decision.probabilities[labelled])
    shares = (counts / counts.sum(axis=0).clip(1e-300)).T[order]
    return given.classes.table(shares, given.classes.index).rename_axis(index="class", columns="label")


def blank_note(rows: pd.Index, outcome: str) -> list[str]:
    return [f"No measurements in {counted(len(rows), 'row')}, {outcome}: {first_few(rows)}."] * bool(
        len(rows)
    )


def _notes(signal: bool, blank: pd.Index, kept: pd.api.extensions.ExtensionArray) -> list[str]:
    notes = blank_note(blank, "whose labels stay as they are")
    if not signal:
        notes.append(f"{NO_SIGNAL}, so no label was changed. There may be too few rows to tell.")
    if len(kept):
        notes.append(
            f"Kept the labels of {first_few(kept)}, since the class would all but vanish. "
            "It is too small to judge, or the features do not set it apart: see the confidence."
        )
    return notes
