"""Keep classes from being swallowed by larger ones."""

import numpy as np

_FEWEST_SURVIVORS = 3
_LEAST_SURVIVING_SHARE = 0.25
_SMALL_CLASS = 20


def swallowed_classes(codes: np.ndarray, suggested: np.ndarray) -> np.ndarray:
    """Return the classes that would all but vanish, unless ordinary errors explain their rows."""
    labelled = codes >= 0
    sizes = np.bincount(codes[labelled])
    survivors = np.bincount(codes[codes == suggested], minlength=len(sizes))
    lost = sizes - survivors
    errors_per_row = lost / (sizes.sum() - sizes)
    usual = np.array([np.median(np.delete(errors_per_row, label)) for label in range(len(sizes))])
    # A small class beside a large one can be mostly that one's errors, and still be plain to see.
    enough = np.minimum(_LEAST_SURVIVING_SHARE * sizes, 5 + sizes / 20)
    vanishing = survivors < np.maximum(np.minimum(sizes, _FEWEST_SURVIVORS), enough)
    return np.flatnonzero(vanishing & ((sizes <= _SMALL_CLASS) | (errors_per_row > 2 * usual)))
