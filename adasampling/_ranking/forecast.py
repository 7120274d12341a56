"""Where the positives that are still to be found will rank, going by those that were held out."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import gammaln, softmax

from adasampling._messages import counted, positive_number, quote, warn
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.validation import FEWEST_TO_FORECAST, HeldOut
from adasampling._spelling import advice, argument
from adasampling.errors import AdaSamplingError

_SURENESS, _FEWEST_NEW = 0.9, 20
_LEAST_USEFUL_ENRICHMENT = 1.2
_LONGEST_SHORT_LIST = 100


@dataclass(frozen=True)
class Forecast:
    ranks: np.ndarray
    """Of the held-out positives, among the candidates that the ranking lists."""
    n_candidates: int
    least_studied: np.ndarray | None = None
    """Positions among those positives. Empty if they are too few, and None if no source counts fame."""

    @classmethod
    def of(cls, own: PositiveSet, held_out: HeldOut, scores: np.ndarray) -> Self:
        ranks, compared, listed = held_out.ranks[0], own.compared(), own.unlabeled(own.shown())
        if not np.array_equal(compared, listed):
            # A rank among the compared rows stands for a score, which has a rank among the listed ones.
            steps = np.append(np.sort(-scores[compared]), np.inf)
            ranks = 1.0 + np.searchsorted(np.sort(-scores[listed]), steps[np.ceil(ranks).astype(int) - 1])
        return cls(ranks, int(listed.sum()), held_out.least_studied)

    @property
    def goes_by_least_studied(self) -> bool:
        return self.least_studied is not None and len(self.least_studied) > 0

    @property
    def is_optimistic(self) -> bool:
        """Whether new positives will be less studied, and the known ones are too few to allow for that."""
        return self.least_studied is not None and not self.goes_by_least_studied

    @property
    def speaks_for(self) -> str:
        return "held-out" if self.is_optimistic else "new"

    def cut(self, recall: float, sure: bool, least_studied: bool) -> int:
        if isinstance(recall, bool) or not isinstance(recall, Real) or not 0 < recall < 1:
            raise AdaSamplingError(
                f"{argument('recall')} must be a share between 0 and 1, such as 0.8, not {quote(recall)}."
            )
        ranks = self._chosen(least_studied)
        if (place := _place(len(ranks), recall, sure)) > len(ranks):
            of_a_third = len(ranks) < len(self.ranks)
            raise AdaSamplingError(
                f"A {'sure ' * sure}cut for {100 * recall:g}% needs more than the {len(ranks):,} held-out "
                f"positives{' of the least-studied third' * of_a_third}. "
                f"Lower {argument('recall')}"
                + advice(", or set least_studied=False, which is optimistic." if of_a_third else ".", ".")
            )
        return min(math.ceil(ranks[place - 1]), self.n_candidates)

    def depths(self, n_hidden: float | None, least_studied: bool) -> pd.DataFrame:
        ranks = self._chosen(least_studied)
        lengths = np.outer(10 ** np.arange(10), [1, 5]).ravel()
        least = 50 if self.n_candidates > _LONGEST_SHORT_LIST else 1
        lengths = lengths[(lengths >= least) & (lengths <= self.n_candidates)]
        recall = np.searchsorted(ranks, lengths, side="right") / len(ranks)
        columns = {"recall": recall, "enrichment": recall * self.n_candidates / lengths}
        if n_hidden is not None:
            columns["expected_hits"] = np.minimum(positive_number("n_hidden", n_hidden) * recall, lengths)
        return pd.DataFrame(columns, pd.Index(lengths, name="top"))

    def cuts(self) -> dict[float, int]:
        """Return the cuts for a half and for four fifths, as far as there are positives enough."""
        count = len(self._chosen(self.goes_by_least_studied))
        shares = [share for share in (0.5, 0.8) if _place(count, share, False) <= count and self.n_candidates]
        return {share: self.cut(share, False, self.goes_by_least_studied) for share in shares}

    def in_words(self) -> str:
        cuts = self.cuts()
        if not cuts:
            return ""
        enrichment = 0.5 * self.n_candidates / cuts[0.5]
        if enrichment < _LEAST_USEFUL_ENRICHMENT:
            return "No short list can be expected to hold half of the positives still to be found."
        best = f"The best {cuts[0.5]:,} of {counted(self.n_candidates, 'candidate')}"
        if self.is_optimistic:
            return f"{best} held about half of the held-out positives. New ones will lie deeper."
        text = f"{best} {'holds' if cuts[0.5] == 1 else 'hold'} about half of the positives still to be found"
        text += f", {enrichment:,.{0 if enrichment >= 9.95 else 1}f} times as many as chance"
        return text + (f", and the best {cuts[0.8]:,} about 80%." if cuts.get(0.8, 0) > cuts[0.5] else ".")

    def _chosen(self, least_studied: bool) -> np.ndarray:
        if not len(self.ranks):
            raise AdaSamplingError("This ranking was not validated, so nothing says where to cut its list.")
        if least_studied and self.goes_by_least_studied:
            return np.sort(self.ranks[self.least_studied])
        if least_studied and self.is_optimistic:
            warn(
                f"With fewer than {FEWEST_TO_FORECAST} held-out positives, this goes by all of them and not "
                "by the least-studied third. That is optimistic."
            )
        return np.sort(self.ranks)


def _place(count: int, recall: float, sure: bool) -> int:
    """Return the place, from 1, of the held-out rank to cut at. A new positive is as likely at any place."""
    if not sure:
        return max(1, math.ceil(round(recall * (count + 1), 9)))
    # The new positives are a sample too, and the fewer they are, the more their share scatters. So this is
    # the beta-binomial number of held-out ones that come before the last new one that is needed.
    needed, before = math.ceil(round(recall * _FEWEST_NEW, 9)), np.arange(count + 1)
    ways = gammaln(needed + before) - gammaln(before + 1)
    ways += gammaln(_FEWEST_NEW - needed + count - before + 1) - gammaln(count - before + 1)
    place = int(np.searchsorted(np.cumsum(softmax(ways)), _SURENESS)) + 1
    return max(place, _place(count, recall, False))
