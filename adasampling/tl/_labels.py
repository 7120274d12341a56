"""The labels of the cells of an AnnData."""

from typing import TYPE_CHECKING, Literal, Unpack

from adasampling._annotations.labels import (
    check_label_key,
    check_transfer_key,
    store_relabelling,
    store_transfer,
)
from adasampling._annotations.store import annotated, check_target
from adasampling._inputs import stored_under
from adasampling._messages import one_of
from adasampling._relabel import LabelModel, LabelOptions, QueryOptions, fit_labels, transferred
from adasampling._runtime import one_call
from adasampling._types import Aliases, PerRow
from adasampling.errors import AdaSamplingError

if TYPE_CHECKING:
    from anndata import AnnData


@one_call
def relabel(
    adata: "AnnData",
    label_key: str,
    *,
    key_added: str = "adasampling",
    copy: bool = False,
    groupby: str | None = None,
    **options: Unpack[LabelOptions],
) -> "AnnData | None":
    """Check the labels in ``obs[label_key]``, which are kept as they are.

    ``obs`` gets ``{key_added}_suggested``, ``_confidence``, ``_flagged``, ``_label_quality`` and
    ``_novelty``, and ``obsm`` gets ``{key_added}_probabilities``. ``uns[key_added]["relabel"]`` gets the
    settings, the verdict, the confusion and a summary.

    Parameters
    ----------
    adata, label_key
        The cells, and the name of their column of labels.
    key_added, copy
        The prefix of the results; whether to return an annotated copy.
    groupby
        A column, such as ``"leiden"``, by which to sum up in place of the labels.
    options
        Those of ``adasampling.relabel``.
    """
    check_target(adata, key_added, copy)
    check_label_key(label_key, key_added)
    one_of("axis", axis := options.get("axis", "obs"), ("obs", "var"))
    columns = getattr(adata, axis)
    groups = None if groupby is None else stored_under(columns, groupby, f"adata.{axis}", "column ")
    model = fit_labels(adata, label_key, **options)
    return annotated(
        adata, copy, lambda target: store_relabelling(target, key_added, model, label_key, groups)
    )


@one_call
def transfer(
    query: "AnnData",
    model: LabelModel,
    *,
    batch: PerRow | Literal[False] | None = None,
    min_confidence: float | None = None,
    max_novelty: float | None = None,
    layer: str | None = None,
    use_rep: str | None = None,
    use_raw: bool | None = None,
    aliases: Aliases | None = None,
    n_jobs: int | None = None,
    key_added: str = "adasampling",
    copy: bool = False,
) -> "AnnData | None":
    """Label the cells of ``query`` as those of a reference are labelled.

    ``obs`` gets ``{key_added}_suggested``, in the reference's colours, ``_confidence`` and ``_novelty``, and
    ``obsm`` gets ``{key_added}_probabilities``.

    Parameters
    ----------
    query, model
        The cells, and what ``fit_labels`` or ``load_model`` returned.
    batch, min_confidence, max_novelty, layer, use_rep, use_raw, aliases, n_jobs
        As in ``LabelModel.predict``.
    key_added, copy
        The prefix of the results; whether to return an annotated copy.
    """
    check_target(query, key_added, copy)
    check_transfer_key(query, key_added)
    if not isinstance(model, LabelModel):
        raise AdaSamplingError(
            f"model must be a LabelModel, from fit_labels or load_model, not a {type(model).__name__}."
        )
    tables = transferred(model, query, QueryOptions.among(locals()))
    return annotated(query, copy, lambda target: store_transfer(target, key_added, model, *tables))
