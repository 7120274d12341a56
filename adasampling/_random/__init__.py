"""R's random stream, which every fit on every face draws from."""

from adasampling._random.generator import RRandom
from adasampling._random.stream import LARGEST_SEED, Stream, check_seed
from adasampling._random.weighted import WeightedDraws

__all__ = ["LARGEST_SEED", "RRandom", "Stream", "WeightedDraws", "check_seed"]
