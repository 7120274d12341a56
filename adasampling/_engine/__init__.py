"""The resampling engine. It works on arrays and CSR matrices, and knows nothing of names."""

from adasampling._engine.loop import Engine
from adasampling._engine.prediction import (
    Member,
    block_scores,
    map_blocks,
    mean_probabilities,
    member_scores,
    out_of_bag_probabilities,
)
from adasampling._engine.schemes import (
    DEFAULT_MAX_SAMPLES,
    NoiseScheme,
    Pool,
    PUScheme,
    RScheme,
    Scheme,
    levelled_sizes,
    subsample,
)
from adasampling._engine.seeds import spawn_seeds, stratified_folds

__all__ = [
    "DEFAULT_MAX_SAMPLES",
    "Engine",
    "Member",
    "NoiseScheme",
    "PUScheme",
    "Pool",
    "RScheme",
    "Scheme",
    "block_scores",
    "levelled_sizes",
    "map_blocks",
    "mean_probabilities",
    "member_scores",
    "out_of_bag_probabilities",
    "spawn_seeds",
    "stratified_folds",
    "subsample",
]
