"""Find and correct wrong labels, and carry them over to other tables."""

from adasampling._relabel.api import fit_labels, relabel
from adasampling._relabel.judge import Judge
from adasampling._relabel.labels import Classes
from adasampling._relabel.model import Labeller, LabelModel, transferred
from adasampling._relabel.options import Doubt, LabelArguments
from adasampling._relabel.posterior import Pooling
from adasampling._relabel.space import Space

# The names of these classes and of their fields are part of the format of a saved model.
SAVED_CLASSES = (LabelModel, Labeller, Classes, Doubt, Judge, Pooling, Space)

__all__ = ["SAVED_CLASSES", "LabelArguments", "LabelModel", "fit_labels", "relabel", "transferred"]
