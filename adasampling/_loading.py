"""Open a saved model of any kind."""

from collections.abc import Callable

from adasampling._model import read_model
from adasampling._pretrained import Pretrained
from adasampling._ranking import RankingModel
from adasampling._relabel import LabelModel
from adasampling._types import FilePath, Record

_BUILDERS: dict[str, Callable[[Record], RankingModel | LabelModel | Pretrained]] = {
    "ranking": RankingModel._from_record,
    "pretrained": Pretrained._from_record,
    "labels": LabelModel._from_record,
}


def load_model(path: FilePath) -> RankingModel | LabelModel | Pretrained:
    """Open a file that ``save`` wrote, in this release or an earlier one. No code in the file is run."""
    return read_model(path, _BUILDERS)
