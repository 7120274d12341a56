"""Whether a kinase's scores are its own: against all other kinases' substrates, and against each kinase's."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import logit

from adasampling._kinases.residues import Kinases
from adasampling._messages import counted
from adasampling._notes import Note
from adasampling._ranking.run import Run
from adasampling._ranking.validation import figures, ranks_among
from adasampling.evidence._motif import Motif

FEWEST_OTHERS = 20
SIMILAR_SCORES, _USEFUL_AUROC = 0.8, 0.7
_MOST_NAMED = 5


def distinctness(
    run: Run, windows: pd.Series, kinases: Kinases, groups: np.ndarray
) -> tuple[pd.DataFrame, list[Note], dict[str, list[Note]]]:
    """Return columns for the validation, cautions for the whole kinome, and notes on each kinase."""
    names = list(run.outcomes)
    known, notes = _KnownSites(windows, kinases, names), {kinase: list[Note]() for kinase in names}
    aurocs, n_good = pd.Series(np.nan, names), 0
    for kinase in (kinase for kinase in names if run.sets[kinase].validated) if any(windows) else ():
        own, others = known.members[kinase], kinases.eligible[kinase][known.rows] & ~known.members[kinase]
        if others.sum() >= FEWEST_OTHERS:
            ranks = ranks_among(known.scores[kinase][own], known.scores[kinase][others])
            aurocs[kinase], low, *_ = figures(ranks, groups[known.rows][own], others.sum())
            n_good += low > 0.5
            text = f"Against other kinases' substrates, its motif reaches {aurocs[kinase]:.3f}."
            notes[kinase].append(Note("recipe", "remark", text))
    similar, resembles = _similar(run.scores, pd.Series(kinases.residues)[names]), {}
    for kinase in names:
        alike = (other for other in similar[kinase] if not known.tells_apart(kinase, other))
        if found := list(islice(alike, _MOST_NAMED)):
            resembles[kinase] = found
            text = f"Its scores cannot be told apart from those of {', '.join(found)}."
            notes[kinase].append(Note("recipe", "caution", text))
    cautions = []
    if aurocs.count():
        cautions.append(
            "Known substrates differ from measured sites whatever their kinase. Among other kinases' "
            f"substrates, the motif beats chance for {n_good:,} of {aurocs.count():,}, "
            f"with a median AUROC of {aurocs.median():.3f}."
        )
    if resembles:
        largest = max(resembles, key=lambda kinase: len(run.sets[kinase].rows))
        cautions.append(
            f"{counted(len(resembles), 'kinase')} cannot be told apart from another, such as {largest} from "
            f"{resembles[largest][0]}: see the column 'resembles'."
        )
    columns = {
        "auroc_among_known": aurocs,
        "resembles": [", ".join(resembles.get(name, ())) for name in names],
    }
    return pd.DataFrame(columns), [Note("recipe", "caution", text) for text in cautions], notes


def auroc_among(scores: np.ndarray, rivals: np.ndarray) -> float:
    return float(1 - (ranks_among(scores, rivals).mean() - 1) / len(rivals))


def motif_scores(windows: pd.Series, kinases: Kinases, wanted: list[str]) -> Iterator[tuple[str, np.ndarray]]:
    """The motif scores every known site without its protein and look-alikes, so one pass holds all out."""
    if wanted and any(windows):
        motif = Motif(windows)
        motif.prepare(windows.index)
        places = pd.Index(list(kinases.sets)).get_indexer(wanted).tolist()
        learnt = motif.learn_many([np.flatnonzero(members) for members in kinases.sets.values()], places)
        yield from zip(wanted, (scores[:, 0] for scores in learnt), strict=True)


class _KnownSites:
    def __init__(self, windows: pd.Series, kinases: Kinases, wanted: list[str]) -> None:
        self.rows = kinases.known
        self.members = {kinase: kinases.sets[kinase][self.rows] for kinase in wanted}
        self.scores = dict.fromkeys(wanted, np.zeros(len(self.rows)))
        self.scores |= {
            kinase: scores[self.rows] for kinase, scores in motif_scores(windows, kinases, wanted)
        }

    def tells_apart(self, one: str, other: str) -> bool:
        """Whether the sites that only one of the two is known to take score clearly higher for it."""
        lead = self.scores[one] - self.scores[other]
        ones, others = (lead[self.members[a] & ~self.members[b]] for a, b in ((one, other), (other, one)))
        if not len(ones) or not len(others):
            return False
        by_chance = np.sqrt((1 / len(ones) + 1 / len(others)) / 12)
        return bool(auroc_among(ones, others) >= max(_USEFUL_AUROC, 0.5 + 2 * by_chance))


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
            closest = np.argsort(-own, kind="stable")[: (own >= SIMILAR_SCORES).sum()]
            similar[kinase] = kinases.index[closest].tolist()
    return similar
