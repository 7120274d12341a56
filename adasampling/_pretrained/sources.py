"""A pretrained model as evidence about the rows of one call."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._messages import listed
from adasampling._pretrained.model import Pretrained
from adasampling.evidence import Network
from adasampling.evidence._annotations import enrichment
from adasampling.evidence._protocol import Batched, left_out
from adasampling.evidence._similarity import strongest_first

_SETS_CONSIDERED = 12
# A reason should be narrow enough to check.
_LARGEST_SET_NAMED = 0.06
# One disease gives a rare side symptom to all its genes, so a reason should be what most of a list shares.
_POWER_OF_SHARE = 4


class Predicted(Batched):
    """How well the sets that the evidence predicts for a row agree with those of the positives.

    One column goes by the positives' real sets, and the other by their predicted ones. No row's own
    memberships count for it.
    """

    weights = (0.3, 0.1)

    def __init__(self, model: Pretrained, networks: Sequence[Network] = ()) -> None:
        self.model, self.ids, self.release, self._networks = model, model.ids, model.release, networks
        self.name = f"predicted {model._words[0]}s"

    def prepare(self, ids: pd.Index) -> None:
        first = np.flatnonzero(~self.ids.duplicated())
        found = self.ids[first].to_flat_index().get_indexer(ids.to_flat_index())
        self._rows, self._n_rows, self._place = ids, len(ids), np.where(found < 0, -1, first[found])
        in_any = np.diff(self.model._members.indptr) > 0
        self.member = np.where(self.placed(in_any), self.placed(np.cumsum(in_any) - 1), -1)
        """Each row's position among the members of any set, or −1."""
        self._embedding = self.placed(self.model._embedding)

    def placed(self, values: np.ndarray) -> np.ndarray:
        """Lay values for the model's ids over the rows, with 0 where it lacks one."""
        return (values[self._place].T * self.covered()).T

    def covered(self) -> np.ndarray:
        return self._place >= 0

    def _points(self, rows: np.ndarray) -> np.ndarray:
        """Return 2 × rows × axes: where their own sets put them, and where the evidence does."""
        member = self.member[rows]
        return np.array([self.model._axes[member] * (member >= 0)[:, None], self._embedding[rows]])

    def _learn_batch(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        points = [self._points(rows) for rows in sets]
        shares = [*map(self._shares, sets)]
        means = np.concatenate([*map(np.matmul, shares, points)])
        columns = (means @ self._embedding.T).reshape(len(sets), 2, -1)
        for column, rows, own, share in zip(columns, sets, points, shares, strict=True):
            column[:, rows] = left_out(column[:, rows], np.vecdot(own, own[1]), share)
        return columns

    def nearest(self, positives: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
        """Return rows × ``count``: the positives whose predicted sets are most like a row's."""
        points = self._embedding[positives]
        # Their weights only settle near ties, or every row would name the same few.
        scale = self._shares(positives) ** 0.05 / np.linalg.norm(points, axis=1).clip(1e-12)
        agreement = self._embedding[rows] @ (points.T * scale)
        best = np.argpartition(-agreement, np.arange(min(count, len(positives))), axis=1)
        return positives[best[:, :count]]

    def memberships(self, rows: np.ndarray) -> sparse.csr_array:
        known = sparse.diags_array(self.covered()[rows] * np.float32(1))
        return known @ self.model._members[self._place[rows]]

    @cached_property
    def _sizes(self) -> np.ndarray:
        return np.bincount(self.model._members.indices, minlength=len(self.model.sets))

    def telling_sets(self, positives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return how many positives each set holds, and how well it would serve as a reason."""
        n_members, counts = len(self.model._axes), self.memberships(positives).sum(axis=0)
        merit = enrichment(counts, self._sizes * np.count_nonzero(self.member[positives] >= 0) / n_members)
        # Weighted positives, as a patient's, are of many diseases, which share only vague sets.
        if self._row_weights is None:
            merit *= (counts / len(positives)) ** _POWER_OF_SHARE
        return counts, merit * (self._sizes <= max(_LARGEST_SET_NAMED * n_members, 2 * len(positives)))

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        """Name a set that is telling for the positives, and the row's partners that are in it."""
        (counts, merit), (_, _, verb) = self.telling_sets(positives), self.model._words
        sets = np.argsort(-merit, kind="stable")[: min(_SETS_CONSIDERED, np.count_nonzero(merit > 0))]
        if not len(sets):
            return [""] * len(rows)
        members = np.flatnonzero(self.member >= 0)
        inside = self.memberships(members)[:, sets].toarray()
        members, inside = members[inside.any(axis=1)], inside[inside.any(axis=1)]
        centres = inside.T @ self.model._axes[self.member[members]]
        fit = self._embedding[rows] @ (centres.T / np.linalg.norm(centres, axis=1).clip(1e-12))
        links = sum(
            (network.neighbours(rows, members) for network in self._networks),
            sparse.csr_array((len(rows), len(members))),
        )
        support = (links @ inside) * fit.clip(0) * merit[sets] / np.sqrt(self._sizes[sets])
        best = np.where(support.any(axis=1), support.argmax(axis=1), fit.argmax(axis=1))
        names, set_names, texts = self._rows[members].to_numpy(), self.model.sets[sets].tolist(), []
        for at, (chosen, partners) in enumerate(zip(best.tolist(), strongest_first(links), strict=True)):
            partners = partners[inside[partners, chosen] > 0]
            known = f"{counts[sets[chosen]]:,.0f} known"
            if fit[at, chosen] <= 0:
                texts.append("")
            elif len(partners):
                named = listed(names[partners], limit=2)
                texts.append(f"its partners ({named}) {verb} {set_names[chosen]} ({known})")
            else:
                texts.append(f"resembles those that {verb} {set_names[chosen]} ({known})")
        return texts


class AnySet:
    """How much a row looks like a new member of any set, whatever the list."""

    is_log_odds = True
    weights = (0.3,)

    def __init__(self, predicted: Predicted) -> None:
        noun, self._member, _ = predicted.model._words
        self.name, self._base = f"any {noun}", predicted.placed(predicted.model._base)
        self.prior = predicted.placed(predicted.model._prior)

    def prepare(self, ids: pd.Index) -> None:
        pass

    def weigh(self, weights: np.ndarray) -> None:
        pass

    def learn(self, positives: np.ndarray) -> np.ndarray:
        return self._base

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        return [f"looks like a {self._member}" if base > 0 else "" for base in self._base[rows]]
