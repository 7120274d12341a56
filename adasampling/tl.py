"""Tools that annotate an AnnData, in the manner of scanpy."""

from typing import TYPE_CHECKING, Any

from adasampling import _ranking, _relabel
from adasampling._annotations import check_label_key, check_target, store_ranking, store_relabelling
from adasampling._runtime import one_call

if TYPE_CHECKING:
    from anndata import AnnData

__all__ = ["prioritize", "relabel"]


@one_call
def prioritize(
    adata: "AnnData", positives: Any, *, key_added: str = "adasampling", copy: bool = False, **options: Any
) -> "AnnData | None":
    """Rank cells, or with ``axis="var"`` genes. The options are those of ``adasampling.prioritize``.

    ``obs`` or ``var`` gets ``{key_added}_score``, ``_rank``, ``_known`` and the ranking's other columns.
    ``uns[key_added]["prioritize_obs"]`` or ``["prioritize_var"]`` gets the settings and the validation.
    With ``copy=True`` an annotated copy is returned, and ``adata`` stays as it is.
    """
    check_target(adata, key_added, copy)
    ranking = _ranking.prioritize(adata, positives, **options)
    target = _copied(adata) if copy else adata
    store_ranking(target, key_added, ranking)
    return target if copy else None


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
    target = _copied(adata) if copy else adata
    store_relabelling(target, key_added, result, label_key, options.get("axis", "obs"))
    return target if copy else None


def _copied(adata: "AnnData") -> "AnnData":
    return adata.to_memory(copy=True) if adata.isbacked else adata.copy()
