"""Finding the few smallest distances of each row."""

import numpy as np

# Rows up to this long are sorted in registers. For longer ones, a few passes for the minimum are quicker.
_LONGEST_SORTED_ROW = 128


def take_smallest(distances: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the places and values of each row's smallest distances, the earlier of equals first."""
    each_row = np.arange(len(distances))
    places, values = np.empty((count, len(distances)), dtype=np.intp), np.empty((count, len(distances)))
    for taken in range(count):
        places[taken] = distances.argmin(axis=1)
        values[taken] = distances[each_row, places[taken]]
        distances[each_row, places[taken]] = np.inf
    for taken in reversed(range(count)):
        distances[each_row, places[taken]] = values[taken]
    return places.T, values.T


def kth_smallest(distances: np.ndarray, k: int) -> np.ndarray:
    if distances.shape[1] <= _LONGEST_SORTED_ROW:
        return np.sort(distances, axis=1)[:, k - 1]
    return take_smallest(distances, k)[1][:, -1]
