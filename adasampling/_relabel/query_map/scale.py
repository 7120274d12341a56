"""Put a query on the reference's scale, or say that it is not."""

from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from adasampling._inputs import LabelledMatrix, densified
from adasampling._messages import warn
from adasampling._relabel.class_model.profiles import Profiles
from adasampling._relabel.reference.expression import (
    LARGEST_LOGARITHM,
    log_normalised,
    looks_like_counts,
    stored,
    with_stored,
)

CountsOfReference: TypeAlias = Literal["raw", "logged"] | None

_MOST_VALUES_SORTED = 200_000
_POINTS_OF_THE_CURVE = 4096
# Within this factor, a query may differ by its classes alone. It is less than log2 is from ln.
_SAME_SCALE = 1.25
_FEWEST_COMPONENTS, _MOST_COMPONENTS = 3, 200
_ROUNDING = 1e-3


@dataclass(frozen=True)
class Rescaling:
    """A rising curve that gives a query of expression the reference's share of values above each level."""

    is_linear: bool = False
    top: float = 0
    curve: np.ndarray | None = None
    """Its heights, at equal steps from 0 to ``top``. None if the scales agree."""
    warning: str = ""

    @classmethod
    def fit(cls, values: Any, profiles: Profiles | None, counts: CountsOfReference) -> Self:
        """``values`` are some rows of the columns that both sides have."""
        is_linear = bool((stored(values) > LARGEST_LOGARITHM).any() or not (stored(values) % 1).any())
        if profiles is None and counts == "logged" and is_linear:
            return cls(True, warning="look like raw counts, and were normalised as the reference's were.")
        if profiles is None:
            text = "look like raw counts, and the reference did not. Normalise them as it was."
            return cls(warning=text * (looks_like_counts(values) and counts is None))
        if (stored(values) < 0).any():
            text = "have negative values, as after scaling each gene, and the reference had none. "
            return cls(warning=text + "Give counts or their logarithms, as from .raw or a layer.")
        data = stored(log_normalised(values) if is_linear else values)
        if not len(positive := data[data > 0]):
            return cls()
        # A level that fewer of the reference's values reach than the query has above 0 has a match there.
        reached = profiles.shares.mean(axis=0) / (len(positive) / np.prod(values.shape))
        has_match = (reached > 0) & (reached < 1)
        positive = positive[:: 1 + len(positive) // _MOST_VALUES_SORTED]
        knots, levels = np.quantile(positive, 1 - reached[has_match]), profiles.levels[has_match]
        ratio = np.median(knots / levels) if len(knots) else 1
        if not is_linear and 1 / _SAME_SCALE < ratio < _SAME_SCALE:
            return cls()
        top = 2 * float(positive.max())
        end = levels[-1] * top / knots[-1] if len(knots) else top
        curve = np.interp(np.linspace(0, top, _POINTS_OF_THE_CURVE), [0, *knots, top], [0, *levels, end])
        found = "look like raw counts" if is_linear else f"have values {ratio:.2g} times the reference's"
        return cls(is_linear, top, curve, f"{found}, and were brought to the reference's scale.")

    def apply(self, values: Any) -> Any:
        values = log_normalised(values) if self.is_linear else values
        if self.curve is None:
            return values
        data, last = stored(values), len(self.curve) - 1
        # Looking values up is several times as fast as interpolating them.
        steps = np.rint(np.nan_to_num(data).clip(0, self.top) * (last / self.top)).astype(np.int16)
        return with_stored(values, np.where(data > 0, self.curve.astype(data.dtype)[steps], data))


def warn_of_own_components(query: LabelledMatrix) -> None:
    """Only a PCA of these very rows leaves their columns centred and uncorrelated to the last digits."""
    if not _FEWEST_COMPONENTS <= query.n_columns <= min(_MOST_COMPONENTS, query.n_rows / 2):
        return
    sums, products = np.zeros(query.n_columns), np.zeros((query.n_columns,) * 2)
    for rows in query.source.blocks():
        block = np.nan_to_num(densified(query.source[rows]).astype(float)).clip(-1e30, 1e30)
        sums, products = sums + block.sum(axis=0), products + block.T @ block
    lengths = np.sqrt(products.diagonal())
    is_centred = (np.abs(sums) < _ROUNDING * np.sqrt(query.n_rows) * lengths).all()
    if is_centred and (np.abs(np.triu(products, 1)) < 10 * _ROUNDING * np.outer(lengths, lengths)).all():
        warn(
            "The query's columns look like principal components of the query alone, which do not mean what "
            "the reference's do. Fit and predict on the genes themselves, or embed both together."
        )
