"""Read labels of any type as class codes, and write codes back in that type."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from adasampling._messages import counted, first_few, quote
from adasampling._notes import Note
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_MOST_CLASSES = 500
NO_LABEL = -1
_WORDS_FOR_NONE = {
    *("unknown", "unassigned", "unlabeled", "unlabelled", "unclassified", "unannotated", "undetermined"),
    *("unidentified", "undefined", "not assigned", "missing", "na", "n/a", "nan", "?"),
}


@dataclass(frozen=True)
class Labels:
    """Classes are numbered as they first appear, so their names cannot affect a result."""

    codes: np.ndarray
    """The class that each row was given, or ``NO_LABEL``."""
    names: pd.Series

    def named(self, codes: np.ndarray) -> ExtensionArray:
        """``NO_LABEL`` becomes a missing value, and whole numbers stay whole beside it."""
        has_gaps = bool((codes == NO_LABEL).any())
        names = self.names.convert_dtypes() if has_gaps and self.names.dtype.kind in "biu" else self.names
        return names.array.take(codes, allow_fill=has_gaps)

    @property
    def classes(self) -> pd.Index:
        return pd.Index(self.names.iloc[class_order(self.names)].tolist(), tupleize_cols=False)

    @property
    def placeholders(self) -> np.ndarray:
        """The classes with names such as "Unknown"."""
        spelt = [_spelling(name).lower() for name in self.names]
        # Beside a single other class, these are the opposite of that class. Beside −2, a −1 is a level.
        doubtful = {"none", "null"} | ({"-1"} if sum(text.startswith("-") for text in spelt) == 1 else set())
        return np.flatnonzero(
            [text in _WORDS_FOR_NONE or (text in doubtful and len(spelt) > 2) for text in spelt]
        )

    def table(self, by_code: np.ndarray, rows: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(by_code[:, class_order(self.names)], index=rows.copy(), columns=self.classes)


def class_order(names: pd.Series) -> np.ndarray:
    """Return the codes in the order in which classes are shown: that of the categories, or else sorted."""
    try:
        return np.asarray(names.array.argsort())
    except TypeError:
        return np.asarray(names.astype(str).array.argsort())


def read_labels(values: pd.Series, words_for_none: Any) -> tuple[Labels, list[Note]]:
    codes, found = pd.factorize(values)
    meaning_none = {_spelling(word): word for word in words_for_none}
    spelt = [_spelling(label) for label in found]
    blank = [code for code, text in enumerate(spelt) if not text or text in meaning_none]
    labelled = (codes >= 0) & ~np.isin(codes, blank)
    _, first, inverse = np.unique(codes[labelled], return_index=True, return_inverse=True)
    codes = np.full(len(values), NO_LABEL)
    codes[labelled] = inverse
    names = values.iloc[np.flatnonzero(labelled)[first]]
    _require_classes(names, int(labelled.sum()))
    labels = Labels(codes, names.reset_index(drop=True))
    texts = [
        f"The label {quote(name)} counts as a class, though no label is changed to it. If it means that a "
        f"row has no label, set {argument('unlabeled', name)}."
        for name in names.iloc[labels.placeholders].tolist()
    ]
    folded = [_spelling(name).casefold() for name in names]
    if len(
        alike := names.set_axis(folded)[pd.Index(folded).duplicated(keep=False)].sort_index(kind="stable")
    ):
        texts.append(
            f"Labels that differ only in case or spaces count as different classes: {first_few(alike, 6)}."
        )
    if unused := [word for text, word in meaning_none.items() if text and text not in spelt]:
        texts.append(f"No row has the label {first_few(unused)}, which {argument('unlabeled')} names.")
    return labels, [Note("classes", "warning", text) for text in texts]


def _spelling(label: object) -> str:
    """A command gives −1 as text, and a column with gaps holds it as −1.0."""
    return str(int(label) if isinstance(label, float) and label.is_integer() else label).strip()


def _require_classes(classes: pd.Series, n_labelled: int) -> None:
    labels = argument("labels")
    if len(classes) < 2:
        found = f"only one class, {first_few(classes)}" if len(classes) else "no label at all"
        raise AdaSamplingError(f"{labels} has {found}, and at least two classes are needed.")
    if (twins := classes[classes.astype(str).duplicated(keep=False).to_numpy()]).size:
        raise AdaSamplingError(f"{labels} has classes that differ only in type: {first_few(twins)}.")
    row, label = next(iter(classes.items()))
    many = (
        f"{labels} has {len(classes):,} different values among {counted(n_labelled, 'labelled row')} "
        f"(row {quote(row)} has {quote(label)})"
    )
    if len(classes) == n_labelled or len(classes) > max(20, n_labelled / 2):
        raise AdaSamplingError(f"{many}, so they look like ids or measurements, not classes.")
    if len(classes) > _MOST_CLASSES:
        raise AdaSamplingError(
            f"{many}, and the limit is {_MOST_CLASSES} classes. If they are ids, name another column. "
            "If they are classes, check one group of them at a time."
        )
