"""Rankings of the cells or genes of an AnnData."""

from typing import TYPE_CHECKING, Any

from adasampling import _ranking
from adasampling._annotations.ranking import store_ranking
from adasampling._annotations.store import check_target, copied
from adasampling._runtime import one_call

if TYPE_CHECKING:
    from anndata import AnnData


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
    target = copied(adata) if copy else adata
    store_ranking(target, key_added, ranking)
    return target if copy else None
