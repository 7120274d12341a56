"""The public face of R's random stream."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from adasampling._messages import checked_weights, whole_number
from adasampling._random.stream import Stream, check_seed
from adasampling._random.weighted import WeightedDraws, draw_without_replacement
from adasampling.errors import AdaSamplingError

_MOST_ITEMS_TO_SHUFFLE = 10**7


class RRandom:
    """R's random stream (R 3.6 and later) after ``set.seed(seed)``. No global state is touched."""

    def __init__(self, seed: int) -> None:
        self._stream = Stream(check_seed("seed", seed))

    @classmethod
    def _continuing(cls, stream: Stream) -> Self:
        generator = cls.__new__(cls)
        generator._stream = stream
        return generator

    def runif(self, n: int, min: float = 0.0, max: float = 1.0) -> np.ndarray:
        """Return ``n`` uniform numbers between ``min`` and ``max``, as R's ``runif``."""
        if not -np.inf < min < max < np.inf:
            raise AdaSamplingError(f"min must be below max, and both finite, not {min} and {max}.")
        return min + (max - min) * self._stream.uniforms(whole_number("n", n, minimum=0))

    def sample(
        self,
        x: int | ArrayLike,
        size: int | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> np.ndarray:
        """Draw ``size`` items of ``x``, as R's ``sample``. A number ``x`` stands for 1…x.

        Without ``size``, as many items are drawn as there are. ``prob`` gives one weight an item.
        """
        items = None if isinstance(x, Real) else np.asarray(x)
        if items is not None and items.ndim != 1:
            raise AdaSamplingError("x must be a number or a one-dimensional, ordered collection.")
        n = whole_number("x", x) if items is None else len(items)
        if isinstance(size, float) and 0 <= size < np.inf:
            size = int(size)  # R truncates, and scripts rely on it: sample(x, length(x) * 0.4)
        size = n if size is None else whole_number("size", size, minimum=0)
        if size > n and (not replace or n == 0):
            raise AdaSamplingError(f"Cannot draw {size:,} of {n:,} items without replacement.")
        drawn = self._positions(n, size, replace, prob)
        return drawn + 1 if items is None else items[drawn]

    def _positions(self, n: int, size: int, replace: bool, prob: ArrayLike | None) -> np.ndarray:
        if prob is None:
            if replace:
                return self._stream.indices(n, size)
            if n > _MOST_ITEMS_TO_SHUFFLE and size <= n / 2:
                return self._stream.rarely_repeated_indices(n, size)
            return self._stream.distinct_indices(n, size)
        weights = checked_weights("prob", prob, n, "item")
        if replace:
            return WeightedDraws(weights).draw(self._stream, size)
        if size > (usable := np.count_nonzero(weights)):
            raise AdaSamplingError(f"Cannot draw {size:,} items when only {usable:,} have a prob above 0.")
        return draw_without_replacement(weights, self._stream, size)
