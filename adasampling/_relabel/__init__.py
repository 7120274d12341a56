"""Find and correct wrong labels, and carry them over to other tables. ``fit_labels`` joins four parts."""

from adasampling._relabel.api import fit_labels, relabel
from adasampling._relabel.model import LabelModel, transferred
from adasampling._relabel.options import LabelOptions, QueryOptions
from adasampling._relabel.query_map.novelty import NOVEL

__all__ = ["NOVEL", "LabelModel", "LabelOptions", "QueryOptions", "fit_labels", "relabel", "transferred"]
