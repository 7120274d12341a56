"""Whether a kinase's scores are its own: against all other kinases' substrates, and against each kinase's."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import logit

from adasampling._kinases.residues import Kinases
from adasampling._messages import counted
from adasampling._ranking import Screen
from adasampling._ranking.validation import figures, ranks_among
from adasampling.evidence._motif import Motif

_FEWEST_OTHERS = 20
_SIMILAR_SCORES, _USEFUL_AUROC = 0.8, 0.7
_MOST_NAMED = 5


def with_distinctness(result: Screen, windows: pd.Series, kinases: Kinases, groups: np.ndarray) -> Screen:
    known = _KnownSites(windows, kinases, list(result))
    tested = {}
    for kinase in result.validation.index[result.validation["auroc"].notna()] if any(windows) else ():
        own, others = known.members[kinase], kinases.eligible[kinase][known.rows] & ~known.members[kinase]
        if others.sum() >= _FEWEST_OTHERS:
            ranks = ranks_among(known.scores[kinase][own], known.scores[kinase][others])
            tested[kinase] = figures(ranks, groups[known.rows][own], others.sum())
    aurocs, lows = (pd.Series({k: found[at] for k, found in tested.items()}, dtype=float) for at in (0, 1))
    resembles = {
        kinase: list(
            islice((other for other in similar if not known.tells_apart(kinase, other)), _MOST_NAMED)
        )
        for kinase, similar in _similar(result.scores, result.validation["residues"]).items()
    }
    cautions = list(result.cautions)
    if tested:
        cautions.append(
            "Known substrates differ from measured sites whatever their kinase. Among other kinases' "
            f"substrates, the motif beats chance for {(lows > 0.5).sum():,} of {len(tested):,}, "
            f"with a median AUROC of {aurocs.median():.3f}."
        )
    if alike := [kinase for kinase in result if resembles[kinase]]:
        largest = result.validation["n_positives"][alike].idxmax()
        cautions.append(
            f"{counted(len(alike), 'kinase')} cannot be told apart from another, such as {largest} from "
            f"{resembles[largest][0]}: see the column 'resembles'."
        )
    validation = result.validation.assign(
        auroc_among_known=aurocs, resembles=[", ".join(resembles[kinase]) for kinase in result]
    )
    return replace(result, validation=validation, cautions=cautions)


class _KnownSites:
    """The motif scores every known site without its protein and look-alikes, so one pass holds all out."""

    def __init__(self, windows: pd.Series, kinases: Kinases, wanted: list[str]) -> None:
        self.rows, sets = kinases.known, kinases.sets
        self.members = {kinase: sets[kinase][self.rows] for kinase in wanted}
        self.scores = dict.fromkeys(wanted, np.zeros(len(self.rows)))
        if any(windows):
            motif = Motif(windows)
            motif.prepare(windows.index)
            places = pd.Index(list(sets)).get_indexer(wanted).tolist()
            learnt = motif.learn_many([np.flatnonzero(members) for members in sets.values()], places)
            self.scores = {
                kinase: scores[self.rows, 0] for kinase, scores in zip(wanted, learnt, strict=True)
            }

    def tells_apart(self, one: str, other: str) -> bool:
        """Whether the sites that only one of the two is known to take score clearly higher for it."""
        lead = self.scores[one] - self.scores[other]
        ones, others = (lead[self.members[a] & ~self.members[b]] for a, b in ((one, other), (other, one)))
        if not len(ones) or not len(others):
            return False
        auroc = 1 - (ranks_among(ones, others).mean() - 1) / len(others)
        by_chance = np.sqrt((1 / len(ones) + 1 / len(others)) / 12)
        return bool(auroc >= max(_USEFUL_AUROC, 0.5 + 2 * by_chance))


def _similar(scores: pd.DataFrame, residues: pd.Series) -> dict[str, list[str]]:
    """Return, for each kinase, those that order the sites much as it does, the closest first."""
    similar: dict[str, list[str]] = {}
    for _, kinases in residues.groupby(residues):
        values = logit(scores[kinases.index].dropna().to_numpy())
        values -= values.mean(axis=0)
        values /= np.linalg.norm(values, axis=0).clip(1e-9)
        correlations = values.T @ values
        np.fill_diagonal(correlations, 0)
        for kinase, own in zip(kinases.index, correlations, strict=True):
            closest = np.argsort(-own, kind="stable")[: (own >= _SIMILAR_SCORES).sum()]
            similar[kinase] = kinases.index[closest].tolist()
    return similar
