"""Find the model's columns in a query, whatever ids it goes by, and make up for those that it lacks."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._features import Cleaning, Preparation, Projection
from adasampling._features.cleaning import ABSENT
from adasampling._ids import IdMatcher
from adasampling._inputs import LabelledMatrix
from adasampling._inputs.conversion import in_memory
from adasampling._messages import counted, quote, warn
from adasampling._relabel.class_model.model import ClassModel
from adasampling._relabel.reference.rows import loadings_of
from adasampling._types import Aliases

_LEAST_SHARE_DISTINCT = 0.9
_LEAST_SHARE_FILLED = 0.25
# The variance of a standardised gene that the components leave unexplained.
_RESIDUAL_VARIANCE = 0.4


def other_ids(matrix: LabelledMatrix) -> pd.DataFrame:
    """Return those of an AnnData's annotations of the columns that hold ids, such as ``gene_ids``."""
    found, adata = pd.DataFrame(index=matrix.columns), matrix.anndata
    for owner in () if adata is None else (adata, getattr(adata, "raw", None)):
        table = None if owner is None else getattr(owner, "var" if matrix.axis == "obs" else "obs", None)
        if table is not None and (table := in_memory(table)).index.equals(matrix.columns):
            for name, ids in table.select_dtypes(exclude=["number", "bool"]).items():
                if ids.nunique() >= _LEAST_SHARE_DISTINCT * len(ids):
                    found[str(name)] = ids.astype(object).fillna("").astype(str).to_numpy(object)
    return found


def renamed(theirs: pd.DataFrame, ours: pd.DataFrame, aliases: Aliases | None) -> pd.Index:
    """Return the query's names, spelt as the model's. Both come as an index, with any other ids beside it.

    Of all pairs of an id of theirs and one of ours, the one that matches most columns is taken.
    """
    names = theirs.index
    is_exact = names.map(str).isin(ours.index.map(str))
    if is_exact.sum() == len(ours) or (aliases is None and 2 * is_exact.sum() >= len(ours)):
        return names
    best, how = pd.Series(names[is_exact].tolist(), np.flatnonzero(is_exact), dtype=object), ""
    for our_kind, our_ids in _kinds(ours).items():
        column_of = pd.Series(ours.index, our_ids, dtype=object)[~our_ids.duplicated(keep=False)]
        matcher = IdMatcher(column_of.index, aliases)
        for their_kind, their_ids in _kinds(theirs).items():
            found = pd.Series(their_ids).map(matcher.match(their_ids).found).dropna()
            # Where two columns would be one gene, an exact match wins, and otherwise neither does.
            found = found[~found.duplicated(keep=False) | (found == their_ids[found.index])].map(column_of)
            if found.nunique() > best.nunique():
                best, how = found, f"by the query's {their_kind} and the reference's {our_kind}"
    if not how:
        return names
    spelt = np.where(is_exact, names.map("{} (unmatched)".format), names.to_numpy(object))
    spelt[best.index] = best
    rule = ", through the aliases" if aliases is not None else ", whatever their letter case or version"
    warn(f"Matched {counted(len(best), 'column')} {how}{rule}.")
    return pd.Index(spelt, tupleize_cols=False)


def _kinds(ids: pd.DataFrame) -> dict[str, pd.Index]:
    others = {quote(name): pd.Index(own, dtype=object) for name, own in ids.items()}
    return {"names": ids.index.map(str), **others}


def of_present_columns(preparation: Preparation, model: ClassModel) -> tuple[Preparation, np.ndarray]:
    """Return a preparation that needs only the columns that the query has, and their places in the old one.

    Columns that are filled with their averages would pull every component towards 0.
    """
    loadings, present = loadings_of(preparation), np.flatnonzero(preparation.cleaning.places != ABSENT)
    if loadings is None or len(present) == len(loadings):
        return preparation, np.arange(len(preparation.columns))
    scaling: Any = preparation.scaling
    own = loadings[present]
    if 2 * len(present) >= len(loadings):
        loadings = loadings / np.square(own).sum(axis=0).clip(_LEAST_SHARE_FILLED)
        if not model.allows_for_studies:
            return replace(preparation, scaling=replace(scaling, loadings=loadings)), np.arange(len(loadings))
        own = loadings[present]
    else:
        # Among few columns the components are no longer at right angles, and a regression parts them.
        variances = np.ones(own.shape[1])
        variances[model.space.columns] = model.points.var(axis=0) * model.space.scale**2
        own = own @ np.linalg.inv(own.T @ own + np.diag(_RESIDUAL_VARIANCE / variances))
    cleaning = Cleaning(**{name: values[present] for name, values in vars(preparation.cleaning).items()})
    narrowed = replace(preparation, columns=preparation.columns[present], cleaning=cleaning)
    return replace(narrowed, scaling=Projection(scaling.mean[present], scaling.scale[present], own)), present
