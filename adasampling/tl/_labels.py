"""The labels of the cells of an AnnData."""

from typing import TYPE_CHECKING, Any

from adasampling import _relabel
from adasampling._annotations.labels import check_label_key, store_relabelling
from adasampling._annotations.store import check_target, copied
from adasampling._runtime import one_call

if TYPE_CHECKING:
    from anndata import AnnData


@one_call
def relabel(
    adata: "AnnData", label_key: str, *, key_added: str = "adasampling", copy: bool = False, **options: Any
) -> "AnnData | None":
    """Check the labels in ``obs[label_key]``. The options are those of ``adasampling.relabel``.

    ``obs`` gets ``{key_added}_suggested``, ``_confidence`` and ``_flagged``, and the given labels are kept.
    ``uns[key_added]["relabel"]`` gets the settings. With ``copy=True`` an annotated copy is returned.
    """
    check_target(adata, key_added, copy)
    check_label_key(label_key, key_added)
    result = _relabel.relabel(adata, label_key, **options)
    target = copied(adata) if copy else adata
    store_relabelling(target, key_added, result, label_key, options.get("axis", "obs"))
    return target if copy else None
