"""The tables of a result."""

import numpy as np
import pandas as pd

from adasampling._relabel.noise_model.correction import Correction
from adasampling._relabel.options import LabelOptions
from adasampling._relabel.query_map.assessment import Assessment
from adasampling._relabel.reference.labels import NO_LABEL, Labels, class_order


def suggestions(
    labels: Labels,
    codes: np.ndarray,
    confidence: np.ndarray,
    novelty: np.ndarray,
    min_confidence: float | None,
    max_novelty: float | None,
) -> dict[str, object]:
    """Return the first two columns of a result. A doubtful row's suggestion is missing."""
    doubtful = confidence < (min_confidence or 0)
    if max_novelty is not None:
        doubtful |= novelty > max_novelty
    return {
        "suggested": labels.named(np.where(doubtful, NO_LABEL, codes)),
        "confidence": np.where(codes == NO_LABEL, np.nan, confidence),
    }


def result_table(
    given: pd.Series, labels: Labels, correction: Correction, found: Assessment, options: LabelOptions
) -> pd.DataFrame:
    suggested = correction.suggested
    confidence = correction.probabilities[np.arange(len(given)), suggested]
    columns = {
        "label": given.array.copy(),
        **suggestions(
            labels, suggested, confidence, found.novelty, options["min_confidence"], options["max_novelty"]
        ),
        "flagged": (labels.codes >= 0) & (suggested != labels.codes),
        # The neighbours' own labels show a class that the labels lack, whose rows bear a mix of names.
        "label_quality": np.sqrt(correction.for_label * (0.02 + 0.98 * found.support)),
        "novelty": found.novelty,
    }
    return pd.DataFrame(columns, index=given.index.copy())


def confusion_table(labels: Labels, probabilities: np.ndarray) -> pd.DataFrame:
    labelled, order = labels.codes >= 0, class_order(labels.names)
    counts = np.zeros((len(order), len(order)))
    np.add.at(counts, labels.codes[labelled], probabilities[labelled])
    shares = (counts / counts.sum(axis=0).clip(1e-300)).T[order]
    return labels.table(shares, labels.classes).rename_axis(index="class", columns="label")
