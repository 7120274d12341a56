"""Rankings of the cells or genes of an AnnData."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from adasampling import _ranking
from adasampling._annotations.ranking import check_screen_options, set_keys, store_ranking, store_screen
from adasampling._annotations.store import annotated, check_target
from adasampling._ranking import Options
from adasampling._runtime import one_call
from adasampling._types import Rows

if TYPE_CHECKING:
    from anndata import AnnData


@one_call
def prioritize(
    adata: "AnnData",
    positives: Rows,
    *,
    key_added: str = "adasampling",
    copy: bool = False,
    **options: Unpack[Options],
) -> "AnnData | None":
    """Rank cells, or with ``axis="var"`` genes. The options are those of ``adasampling.prioritize``.

    ``obs`` or ``var`` gets ``{key_added}_score``, ``_rank``, ``_known`` and the ranking's other columns.
    ``uns[key_added]["prioritize_obs"]`` or ``["prioritize_var"]`` gets the settings and the validation.
    With ``copy=True`` an annotated copy is returned, and ``adata`` stays as it is.
    """
    check_target(adata, key_added, copy)
    ranking = _ranking.prioritize(adata, positives, **options)
    return annotated(adata, copy, lambda target: store_ranking(target, key_added, ranking))


@one_call
def screen(
    adata: "AnnData",
    sets: Mapping[Any, Rows],
    *,
    key_added: str = "adasampling",
    copy: bool = False,
    min_positives: int = 5,
    max_positives: int | None = None,
    **options: Unpack[Options],
) -> "AnnData | None":
    """Score cells, or with ``axis="var"`` genes, for many sets. The options are those of ``screen``.

    ``obsm`` or ``varm`` gets ``{key_added}_scores``, and ``obs`` or ``var`` each row's ``_best`` set and its
    ``_runner_up``. ``uns[key_added]["screen_obs"]`` or ``["screen_var"]`` gets the validation.
    """
    check_target(adata, key_added, copy)
    check_screen_options(options)
    set_keys(key_added, map(str, sets) if isinstance(sets, Mapping) else ())
    result = _ranking.screen(adata, sets, min_positives=min_positives, max_positives=max_positives, **options)
    return annotated(adata, copy, lambda target: store_screen(target, key_added, result))
