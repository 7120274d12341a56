"""The sites that stand for each kinase: curated ones, and predicted ones where its motif can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._io.sites.substrates import as_pairs
from adasampling._kinases.distinctness import FEWEST_OTHERS, SIMILAR_SCORES, auroc_among, motif_scores
from adasampling._kinases.matching import Matched, match_substrates
from adasampling._kinases.residues import by_residue
from adasampling._kinases.sites import Sites, measured_sites
from adasampling._messages import first_few, warn
from adasampling._runtime import one_call
from adasampling._types import Substrates
from adasampling.errors import AdaSamplingError

WEIGHT_OF_A_PREDICTION = 0.3
LEAST_AUROC = 0.85
_FEWEST_FOR_A_MOTIF = 10
_SHARE_PREDICTED, _FEWEST_PREDICTED = 0.005, 10


@dataclass(frozen=True)
class KinaseSites:
    kinases: pd.Index
    curated: sparse.csr_array
    predicted: sparse.csr_array
    """Both are kinases × sites, with 1 for a substrate. No measurement has a part in them."""
    share_a_motif: np.ndarray
    """Kinases × kinases, among those with predictions."""
    notes: list[str]

    @classmethod
    def of(cls, sites: Sites, substrates: Substrates, with_predicted: bool) -> Self:
        matched = match_substrates(sites.ids, sites.windows, as_pairs(substrates), sites.genes)
        n_sites = len(sites.ids)
        kinases = pd.Index(sorted(matched.sets), name="kinase", dtype=object)
        curated = {kinase: [row for row in rows if row < n_sites] for kinase, rows in matched.sets.items()}
        has_motifs = with_predicted and any(sites.windows) and any(matched.sets.values())
        predicted, share_a_motif = {}, np.zeros((len(kinases),) * 2, dtype=bool)
        if found := list(_predicted(matched, n_sites)) if has_motifs else []:
            predicted = {kinase: rows for kinase, rows, _ in found}
            places, scores = kinases.get_indexer(list(predicted)), [own for _, _, own in found]
            share_a_motif[np.ix_(places, places)] = np.corrcoef(scores) >= SIMILAR_SCORES
        if not any(curated.values()) and not any(predicted.values()):
            raise AdaSamplingError(
                f"No known substrate is among the sites, whose ids begin {first_few(sites.ids, 3)}. "
                f"The substrates begin {first_few((given for given, _, _ in matched.ways), 3)}."
            )

        def matrix(rows_of: dict[str, list[int]]) -> sparse.csr_array:
            rows = [rows_of.get(kinase, []) for kinase in kinases]
            starts, places = np.cumsum([0, *map(len, rows)]), np.concatenate(rows).astype(np.intp)
            return sparse.csr_array((np.ones(len(places)), places, starts), (len(kinases), n_sites))

        return cls(kinases, matrix(curated), matrix(predicted), share_a_motif, matched.notes_on_disagreement)

    def among(self, rows: np.ndarray) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Return both for some sites. Predictions only stand in for curated sites that are lacking."""
        curated = self.curated[:, rows]
        is_thin = sparse.diags_array((curated.sum(axis=1) == 0) * 1.0)
        return curated, (is_thin @ self.predicted[:, rows]).tocsr()


@one_call
def kinase_network(
    sites: pd.DataFrame, substrates: Substrates, *, sequences: str | None = "window", predicted: bool = True
) -> pd.DataFrame:
    """Return the sites behind `kinase_activity` as ``source``, ``target`` and ``weight``, for decoupler.

    The arguments are those of `kinase_activity`. No measurement is used, so give only the rows that one
    contrast has measured, and let decoupler keep small sets with ``tmin=1``.
    """
    found = sites_of(sites, sequences)
    network = KinaseSites.of(found, substrates, predicted)
    for text in network.notes:
        warn(text)
    curated, guessed = network.among(np.arange(len(found.ids)))
    edges = (curated + WEIGHT_OF_A_PREDICTION * guessed).tocoo()
    ends = {"source": network.kinases[edges.row], "target": found.ids[edges.col].astype(str)}
    return pd.DataFrame(ends | {"weight": edges.data})


def sites_of(table: pd.DataFrame, sequences: str | None) -> Sites:
    """Here windows are a help and no need, so a table may lack the usual column."""
    if not isinstance(table, pd.DataFrame):
        raise AdaSamplingError(
            f"The sites must be a DataFrame, as read_sites gives, not {type(table).__name__}."
        )
    return measured_sites(table, None if sequences == "window" and sequences not in table else sequences)


def _predicted(matched: Matched, n_sites: int) -> Iterator[tuple[str, list[int], np.ndarray]]:
    """Yield each trusted kinase with its predicted sites, and its scores for all that have a window."""
    is_measured = np.arange(len(matched.ids)) < n_sites
    windows, found = matched.cores(), by_residue(matched, is_measured)
    has_window, is_known = (windows != "").to_numpy(), np.isin(np.arange(len(windows)), found.known)
    wanted = [kinase for kinase, own in found.sets.items() if has_window[own].sum() >= _FEWEST_FOR_A_MOTIF]
    for kinase, scores in motif_scores(windows, found, wanted):
        own = found.sets[kinase] & has_window
        others = found.eligible[kinase] & has_window & ~own
        # Curated sites differ from measured ones whatever their kinase, so a motif must beat both kinds.
        rivals = [mask for mask in (others & is_known, others & ~is_known) if mask.sum() >= FEWEST_OTHERS]
        if min((auroc_among(scores[own], scores[mask]) for mask in rivals), default=0) >= LEAST_AUROC:
            rows = np.flatnonzero(others & is_measured)
            count = max(_FEWEST_PREDICTED, int(_SHARE_PREDICTED * len(rows)))
            best = rows[np.argsort(-scores[rows], kind="stable")[:count]]
            best = best[scores[best] >= np.quantile(scores[own], 0.25)]
            yield kinase, np.sort(best).tolist(), scores[has_window]
