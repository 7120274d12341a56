"""R's weighted draws. The order of every addition and comparison decides which rows come out."""

import numpy as np

from adasampling._random.stream import Stream

# R switches to Walker's alias method when more items than this carry real weight.
_MOST_ITEMS_WITHOUT_ALIASES = 200


class WeightedDraws:
    """Draws with replacement from one table of weights, built once for any number of streams."""

    def __init__(self, weights: np.ndarray) -> None:
        shares = _shares(weights)
        self._aliased = np.count_nonzero(len(shares) * shares > 0.1) > _MOST_ITEMS_WITHOUT_ALIASES
        if self._aliased:
            self._cutoffs, self._items = _alias_table(shares)
        else:
            self._items = _descending_order(shares)
            self._cutoffs = np.cumsum(shares[self._items])[:-1]

    def draw(self, stream: Stream, size: int) -> np.ndarray:
        if self._aliased:
            slots, uniforms = stream.indices_with_uniforms(len(self._items), size)
            return np.where(uniforms < self._cutoffs[slots], slots, self._items[slots])
        return self._items[np.searchsorted(self._cutoffs, stream.uniforms(size))]


def draw_without_replacement(weights: np.ndarray, stream: Stream, size: int) -> np.ndarray:
    shares = _shares(weights)
    live = _descending_order(shares)
    remaining = 1.0
    chosen = np.empty(size, dtype=np.int64)
    for draw, uniform in enumerate(stream.uniforms(size)):
        slot = np.searchsorted(np.cumsum(shares[live[:-1]]), remaining * uniform)
        chosen[draw] = live[slot]
        remaining -= shares[live[slot]]
        live = np.delete(live, slot)
    return chosen


def _shares(weights: np.ndarray) -> np.ndarray:
    # cumsum adds from left to right, as R does; sum adds pairwise.
    return weights / np.cumsum(weights)[-1]


def _alias_table(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    n = len(shares)
    scaled = shares * n
    light, heavy = np.flatnonzero(scaled < 1), np.flatnonzero(scaled >= 1)
    if not len(light) or not len(heavy):
        return scaled, np.arange(n)
    order = np.concatenate([light, heavy[::-1]])
    # Everything below is by place in `order`.
    mass = scaled[order].tolist()
    donor, last_served = len(light), []
    left = mass[donor]
    for place, own in enumerate(mass):
        if place == donor:  # those that remain are full, and need no alias
            break
        left += own - 1
        if left < 1:
            mass[donor] = left
            last_served.append(place)
            donor += 1
            if donor == n:
                break
            left = mass[donor]
    donors = len(light) + np.searchsorted(np.array(last_served, dtype=np.intp), np.arange(n))
    cutoffs, aliases = np.empty(n), np.empty(n, dtype=np.intp)
    cutoffs[order], aliases[order] = mass, order[np.where(donors < n, donors, np.arange(n))]
    return cutoffs, aliases


def _descending_order(values: np.ndarray) -> np.ndarray:
    order = np.argsort(-values)
    if np.diff(values[order]).all():
        return order
    # Ties fall where R's unstable heapsort puts them.
    keys = values.tolist()
    heap = list(range(len(keys)))
    for root in reversed(range(len(heap) // 2)):
        _sift_down(heap, keys, root, len(heap))
    for end in range(len(heap) - 1, 0, -1):
        heap[0], heap[end] = heap[end], heap[0]
        _sift_down(heap, keys, 0, end)
    return np.array(heap)


def _sift_down(heap: list[int], keys: list[float], slot: int, end: int) -> None:
    held = heap[slot]
    while (child := 2 * slot + 1) < end:
        if child + 1 < end and keys[heap[child]] > keys[heap[child + 1]]:
            child += 1
        if keys[held] <= keys[heap[child]]:
            break
        heap[slot], slot = heap[child], child
    heap[slot] = held
