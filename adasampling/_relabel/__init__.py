"""Find and correct wrong labels, and carry them over to other tables."""

from adasampling._relabel.api import fit_labels, relabel
from adasampling._relabel.model import LabelModel, transferred
from adasampling._relabel.options import LabelArguments

__all__ = ["LabelArguments", "LabelModel", "fit_labels", "relabel", "transferred"]
