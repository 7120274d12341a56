"""Open a saved model of any kind."""

from adasampling import _ranking, _relabel
from adasampling._features import Cleaning, Evening, Preparation, Projection
from adasampling._model import read_model
from adasampling._types import FilePath


def load_model(path: FilePath) -> _ranking.RankingModel | _relabel.LabelModel:
    """Open a file that ``save`` wrote, in this release or an earlier one. No code in the file is run."""
    shared = (Preparation, Cleaning, Evening, Projection)
    return read_model(path, (*shared, *_ranking.SAVED_CLASSES, *_relabel.SAVED_CLASSES))
