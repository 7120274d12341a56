"""``kinase_activity``."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import fft, sparse
from scipy.stats import false_discovery_control

from adasampling._kinases.contrasts import Comparisons, contrasts_of
from adasampling._kinases.network import WEIGHT_OF_A_PREDICTION, KinaseSites, sites_of
from adasampling._messages import warn
from adasampling._runtime import one_call
from adasampling._types import Substrates
from adasampling.errors import AdaSamplingError

COLUMNS = [
    "contrast",
    "kinase",
    "activity",
    "p_value",
    "q_value",
    "n_sites",
    "sites",
    "evidence",
    "resembles",
]
SIGNIFICANT = 0.05
PRIOR_SITES = 2
"""Every kinase counts as if it had this many more sites without change, so one site cannot carry it far."""
_ALIKE = 0.7
_GRID = 1 << 14
# Beyond this, the Fourier transform's rounding shows.
_LEAST_P_VALUE = 1e-12


@one_call
def kinase_activity(
    changes: pd.DataFrame,
    substrates: Substrates,
    *,
    sequences: str | None = "window",
    compare: Comparisons | None = None,
    predicted: bool = True,
) -> pd.DataFrame:
    """Find the kinases whose substrates rise or fall together.

    Parameters
    ----------
    changes
        Sites × contrasts of log fold changes, as `read_sites` gives. Values may be missing.
    substrates
        As in `assign_kinases`.
    sequences
        The column of windows, if there is one.
    compare
        For a table of logged samples: each contrast's name, with its treated and its control samples. A
        group is a list of columns or a pattern, as in ``{"insulin": ("Ins*", ["Basal 1", "Basal 2"])}``.
    predicted
        Whether predicted sites stand in for a kinase with a sharp motif and no curated site in a contrast.

    Returns
    -------
    pandas.DataFrame
        A row for each ``contrast`` and ``kinase`` with a site, the largest change first: ``activity``,
        ``p_value``, ``q_value``, ``n_sites``, the ``sites``, whether the ``evidence`` is curated or
        predicted, and the kinases that it ``resembles`` by nearly the same sites or motif. The kinases
        without a site are in ``attrs["skipped"]``.
    """
    sites = sites_of(changes, sequences)
    contrasts, notes = contrasts_of(sites.measurements, compare)
    network = KinaseSites.of(sites, substrates, predicted)
    names = np.array([*map(str, sites.ids)], dtype=object)
    parts = {contrast: _activities(network, names, own.to_numpy()) for contrast, own in contrasts.items()}
    if empty := [str(contrast) for contrast, part in parts.items() if part.empty]:
        text = f"No kinase has a measured substrate in {', '.join(empty)}."
        if len(empty) == len(parts):
            raise AdaSamplingError(text)
        notes.append(text)
    for text in (notes := notes + network.notes):
        warn(text)
    found = [part.assign(contrast=[contrast] * len(part)) for contrast, part in parts.items() if len(part)]
    result = pd.concat(found, ignore_index=True)[COLUMNS]
    skipped = network.kinases.difference(result["kinase"].unique()).tolist()
    result.attrs = {
        "n_sites": len(names),
        "compared": compare is not None,
        "notes": notes,
        "skipped": skipped,
    }
    return result


def is_activity_table(table: Any) -> bool:
    return isinstance(table, pd.DataFrame) and len(table) > 0 and set(COLUMNS) <= set(table.columns)


def strongest(table: pd.DataFrame, n_kinases: int, column: str = "activity") -> pd.DataFrame:
    """Return kinases × contrasts, for those with the largest activity in any. Rising ones come first."""
    peaks = table.iloc[np.argsort(-table["activity"].abs().to_numpy(), kind="stable")].drop_duplicates(
        "kinase"
    )
    kinases = peaks.head(n_kinases).sort_values("activity", ascending=False, kind="stable")["kinase"]
    wide = table.pivot_table(column, "kinase", "contrast", sort=False)
    return wide.reindex(index=kinases, columns=table["contrast"].unique())


def _activities(network: KinaseSites, names: np.ndarray, changes: np.ndarray) -> pd.DataFrame:
    rows = np.flatnonzero(~np.isnan(changes))
    standard = (changes[rows] - changes[rows].mean()) / changes[rows].std()
    curated, predicted = network.among(rows)
    kinases = np.flatnonzero((curated + predicted).sum(axis=1))
    if not len(kinases):
        return pd.DataFrame()
    members, is_curated = (curated + predicted)[kinases], curated.sum(axis=1)[kinases] > 0
    n_sites, weights = np.diff(members.indptr), np.where(is_curated, 1, WEIGHT_OF_A_PREDICTION)
    activity = weights * (members @ standard) / np.sqrt(n_sites * weights**2 + PRIOR_SITES)
    p_values, texts = _p_values(members, standard), []
    for sign, own in zip(np.sign(activity), np.split(members.indices, members.indptr[1:-1]), strict=True):
        texts.append(" ".join(names[rows[own[np.argsort(-sign * standard[own], kind="stable")]]]))
    share_a_motif = network.share_a_motif[np.ix_(kinases, kinases)] & ~is_curated[:, None]
    columns = {
        "kinase": network.kinases[kinases],
        "activity": activity,
        "p_value": p_values,
        "q_value": false_discovery_control(p_values),
        "n_sites": n_sites.astype(np.int64),
        "sites": texts,
        "evidence": np.where(is_curated, "curated", "predicted").astype(object),
        "resembles": _alike(members, share_a_motif, network.kinases[kinases].to_numpy()),
    }
    return pd.DataFrame(columns).iloc[np.argsort(-np.abs(activity), kind="stable")]


def _p_values(members: sparse.csr_array, standard: np.ndarray) -> np.ndarray:
    """How often as many random sites would sum to as much, in either direction.

    Changes have long tails, for which a normal curve would promise far too much. On a grid, the exact
    distribution of a sum is a power of the Fourier transform.
    """
    n_sites, p_values = np.diff(members.indptr), np.empty(members.shape[0])
    reach = max(10 * np.sqrt(n_sites.max()) + 3 * np.abs(standard).max(), np.abs(members @ standard).max())
    steps = np.rint(standard * (_GRID / 4) / reach).astype(np.intp)
    transform = fft.rfft(np.bincount(steps % _GRID, minlength=_GRID) / len(steps))
    sums, positions = members @ steps, fft.fftfreq(_GRID, 1 / _GRID)
    for count in np.unique(n_sites).tolist():
        chances, centre = fft.irfft(transform**count, _GRID), count * steps.mean()
        own = np.flatnonzero(n_sites == count)
        p_values[own] = (np.abs(positions - centre) >= np.abs(sums[own, None] - centre)) @ chances
    return p_values.clip(_LEAST_P_VALUE, 1)


def _alike(members: sparse.csr_array, share_a_motif: np.ndarray, kinases: np.ndarray) -> list[str]:
    """The cosine of two sets of sites is the correlation that their activities have by chance."""
    shared = (members @ members.T).toarray()
    are_alike = share_a_motif | (shared >= _ALIKE * np.sqrt(np.outer(shared.diagonal(), shared.diagonal())))
    np.fill_diagonal(are_alike, False)
    return [", ".join(kinases[own]) for own in are_alike]
