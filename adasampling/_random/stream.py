"""R's default Mersenne Twister, and the unweighted draws that R makes from it."""

from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

from adasampling._messages import whole_number
from adasampling.errors import AdaSamplingError

LARGEST_SEED = 2**31 - 1

_UNIT = 2.3283064365386963e-10
_SMALLEST_UNIFORM = 0.5 / (2**32 - 1)
_STATE_WORDS = 624
_DISCARDED = 51
# After k steps of x ← 69069x + 1, x is multiplier[k]·seed + offset[k], so seeding is one array operation.
_POWERS = np.array([pow(69069, k, 2**32) for k in range(_DISCARDED + _STATE_WORDS + 1)], dtype=np.uint32)
_MULTIPLIERS = _POWERS[_DISCARDED + 1 :]
_OFFSETS = np.cumsum(_POWERS, dtype=np.uint32)[_DISCARDED:-1]


def check_seed(name: str, seed: object) -> int:
    number = whole_number(name, seed, minimum=None)
    if abs(number) > LARGEST_SEED:
        raise AdaSamplingError(f"{name} must lie within ±{LARGEST_SEED}, as in R, not {number}.")
    return number


class _Unseeded(ISeedSequence):
    """NumPy's own seeding would take most of a stream's time, only for its state to be replaced."""

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Any:
        return [0] * n_words


# NumPy's annotations leave out this interface, which it documents.
_UNSEEDED: Any = _Unseeded()


class Stream:
    """Raw output is buffered, so that draws with rejection can look ahead and use only what R would."""

    def __init__(self, seed: int) -> None:
        key: Any = (_MULTIPLIERS * np.uint32(seed % 2**32) + _OFFSETS).tolist()
        self._generator = np.random.MT19937(_UNSEEDED)
        self._generator.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _STATE_WORDS}}
        self._buffer = np.empty(0, dtype=np.int64)

    def uniforms(self, size: int) -> np.ndarray:
        raw = self._peek(size)
        self._skip(size)
        return _to_uniforms(raw)

    def indices(self, n: int, size: int) -> np.ndarray:
        """Draw ``size`` positions below ``n``, with replacement."""
        bits, pieces = _index_width(n)
        found = [np.empty(0, dtype=np.int64)]
        while size:
            candidates = _candidates(self._peek((2 * size + 16) * pieces), bits, pieces)[::pieces]
            accepted = np.flatnonzero(candidates < n)[:size]
            self._skip(pieces * (accepted[-1] + 1 if len(accepted) == size else len(candidates)))
            found.append(candidates[accepted])
            size -= len(accepted)
        return np.concatenate(found)

    def indices_with_uniforms(self, n: int, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Draw ``size`` positions below ``n``, each followed in the stream by one uniform."""
        bits, pieces = _index_width(n)
        ahead = (2 * pieces + 1) * size + 64
        while True:
            raw = self._peek(ahead)
            candidates = _candidates(raw, bits, pieces)
            usable = (candidates < n).tolist()
            starts: list[int] = []
            cursor, end = 0, ahead - pieces
            while len(starts) < size and cursor < end:
                if usable[cursor]:
                    starts.append(cursor)
                    cursor += 1
                cursor += pieces
            if len(starts) == size:
                self._skip(cursor)
                at = np.array(starts, dtype=np.intp)
                return candidates[at], _to_uniforms(raw[at + pieces])
            ahead *= 2

    def distinct_indices(self, n: int, size: int) -> np.ndarray:
        """Draw ``size`` positions below ``n``, without replacement."""
        moved: dict[int, int] = {}
        chosen = np.empty(size, dtype=np.int64)
        for draw in range(size):
            live = n - draw
            slot = self._index(live)
            chosen[draw] = moved.get(slot, slot)
            moved[slot] = moved.get(live - 1, live - 1)
        return chosen

    def rarely_repeated_indices(self, n: int, size: int) -> np.ndarray:
        """Draw without replacement by discarding repeats, as R does from more than ten million items."""
        chosen: dict[int, None] = {}
        while len(chosen) < size:
            chosen.update(dict.fromkeys(self.indices(n, size - len(chosen)).tolist()))
        return np.array(list(chosen), dtype=np.int64)

    def _index(self, n: int) -> int:
        bits, pieces = _index_width(n)
        while True:
            value = 0
            for word in self._peek(pieces).tolist():
                value = value << 16 | word >> 16
            self._skip(pieces)
            value &= (1 << bits) - 1
            if value < n:
                return value

    def _peek(self, size: int) -> np.ndarray:
        if len(self._buffer) < size:
            fresh = self._generator.random_raw(max(size - len(self._buffer), _STATE_WORDS))
            self._buffer = np.concatenate([self._buffer, fresh.view(np.int64)])
        return self._buffer[:size]

    def _skip(self, size: int) -> None:
        self._buffer = self._buffer[size:]


def _to_uniforms(raw: np.ndarray) -> np.ndarray:
    return np.maximum(raw * _UNIT, _SMALLEST_UNIFORM)


def _index_width(n: int) -> tuple[int, int]:
    bits = (n - 1).bit_length()
    return bits, bits // 16 + 1


def _candidates(raw: np.ndarray, bits: int, pieces: int) -> np.ndarray:
    """Return the index that R would assemble from each starting position of the raw output."""
    top = raw >> 16
    count = len(raw) - pieces + 1
    value = top[:count]
    for piece in range(1, pieces):
        value = value << 16 | top[piece : piece + count]
    return value & ((1 << bits) - 1)
