"""The types of public arguments, for editors and type checkers."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, Union

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

if TYPE_CHECKING:
    from anndata import AnnData


class Classifier(Protocol):
    """What a plugin returns. ``docs/plugins.md`` has the whole contract."""

    def fit(self, X: Any, y: Any, /) -> object: ...

    def predict_proba(self, X: Any, /) -> Any: ...


class DecisionClassifier(Protocol):
    def fit(self, X: Any, y: Any, /) -> object: ...

    def decision_function(self, X: Any, /) -> Any: ...


AnyClassifier: TypeAlias = Classifier | DecisionClassifier
ClassifierChoice: TypeAlias = str | AnyClassifier | Callable[..., AnyClassifier]
"""A name from ``available_classifiers()``, an unfitted classifier, or a function that makes one."""
Parameters: TypeAlias = Mapping[str, object]
Data: TypeAlias = Union[pd.DataFrame, np.ndarray, sparse.sparray, sparse.spmatrix, "AnnData"]
Axis: TypeAlias = Literal["obs", "var"]
Rows: TypeAlias = str | Iterable[Hashable]
"""Ids, a boolean mask, or the name of a boolean column."""
PerRow: TypeAlias = str | Iterable[object] | Mapping[Any, object]
"""A column's name, one value a row, or a mapping from id to value."""
Aliases: TypeAlias = Literal["hgnc"] | Mapping[Any, object] | pd.Series | pd.DataFrame
FeatureWeights: TypeAlias = ArrayLike | pd.Series | dict[Any, float]
"""One weight a column, in their order or by name."""
Seed: TypeAlias = int | np.random.RandomState | np.random.Generator | None
FilePath: TypeAlias = str | PathLike[str]
Record: TypeAlias = dict[str, Any]
"""What a model is saved as: text, numbers, arrays and tables, in lists and dictionaries."""
Substrates: TypeAlias = pd.DataFrame | Mapping[Any, Iterable[str]] | Iterable[str]
"""A table as ``read_substrates`` gives, each kinase's sites or windows, or those of one kinase."""
