"""How one patient fits the known disease genes."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import logsumexp, softmax

from adasampling._ids import hpo
from adasampling._ids.diseases import name_of
from adasampling._messages import listed
from adasampling._patients.records import Records

N_EXAMPLES = 300
_FLAT_HEAD = 50
# Of a known gene's chance: that the patient has one of its recorded diseases, and not a new one.
_SHARE_RECORDED = 0.8
_ODDS_OF_A_KNOWN_GENE = 0.7 / 0.3
_USUAL_IN_A_DISEASE = 0.5
# A broader term that over a seventh of all diseases have is no match worth naming.
_LEAST_INFORMATION_NAMED = 2.0


class PatientFit:
    """Takes the place of a pretrained model's own sets: it shifts the genes that have a record."""

    name, release = "disease records", hpo.RELEASE

    def __init__(
        self, records: Records, ids: pd.Index, observed: Sequence[str], excluded: Sequence[str]
    ) -> None:
        self._records, self._ids = records, ids
        self._observed = records.terms.get_indexer(list(observed))
        self._excluded = records.terms.get_indexer(list(excluded))
        places = ids.get_indexer(records.genes)
        self._genes, self.rows = np.flatnonzero(places >= 0), places[places >= 0]
        frequencies = records.frequencies(implied := records.with_ancestors(self._observed))
        support, self._through = records.support(self._observed, implied, frequencies)
        by_gene = records.by_gene(support.sum(axis=0))
        self._support, self._best, self._next = (own[self._genes] for own in by_gene)
        self._likeness = records.by_gene(records.likeness(implied, frequencies))[0][self._genes]

    @cached_property
    def examples(self) -> pd.Series:
        """The genes of the most similar diseases, with weights that fall with their places."""
        best = pd.Series(self._likeness).rank(ascending=False).sort_values(kind="stable")[:N_EXAMPLES]
        return pd.Series((best.to_numpy() + _FLAT_HEAD) ** -2.0, self._ids[self.rows[best.index]])

    def shifts(self, sets: Sequence[np.ndarray], log_odds: np.ndarray) -> np.ndarray:
        """A mixture of a recorded disease and a new one. Adding their two scores would do far worse."""
        (evidence,), shifts = log_odds, np.zeros_like(log_odds)
        tamed = 2 * np.arcsinh((evidence[self.rows] - evidence.mean()) / (2 * evidence.std()))
        likeness = (self._likeness - self._likeness.mean()) / self._likeness.std()
        recorded = 2 * self._support / np.sqrt(len(self._observed)) + 0.9 * tamed + 0.3 * likeness
        chances = _SHARE_RECORDED * softmax(recorded) + (1 - _SHARE_RECORDED) * softmax(2 * tamed)
        of_the_others = logsumexp(np.delete(evidence, self.rows))
        shifts[0, self.rows] = np.log(_ODDS_OF_A_KNOWN_GENE * chances) + of_the_others - evidence[self.rows]
        return shifts

    @cached_property
    def table(self) -> pd.DataFrame:
        """For every row: its best disease, and the patient's terms that match it or conflict with it."""
        records, names = self._records, hpo.ontology().names
        diseases, of_gene = np.unique(self._best, return_inverse=True)

        def words(term: int, through: int) -> str:
            if through != term and (through < 0 or records.information[through] < _LEAST_INFORMATION_NAMED):
                return ""
            return names[records.terms[term]] + f" (as {names[records.terms[through]]})" * (through != term)

        matches = []
        for term, through in zip(self._observed.tolist(), self._through[:, diseases], strict=True):
            distinct, places = np.unique(through, return_inverse=True)
            matches.append(np.array([words(term, own) for own in distinct.tolist()], dtype=object)[places])
        is_usual = records.frequencies(self._excluded)[:, diseases] >= _USUAL_IN_A_DISEASE
        excluded = np.array([names[term] for term in records.terms[self._excluded]], object)
        conflicts = np.where(is_usual, excluded[:, None], "")
        columns = {
            "best_disease": [*map(name_of, ids := records.diseases[diseases].tolist())],
            "best_disease_id": ids,
            "matching_terms": ["; ".join(filter(None, own)) for own in zip(*matches, strict=True)],
            "conflicting_terms": ["; ".join(filter(None, own)) for own in conflicts.T.tolist()],
        }
        table = pd.DataFrame(columns, dtype=object).iloc[of_gene].set_axis(self.rows)
        # A gene's diseases are often alike, and its best one may lead by a hair.
        seconds = np.array([*map(name_of, records.diseases[self._next].tolist())], dtype=object)
        is_another = (seconds != table["best_disease"]) & (self._through[:, self._next] >= 0).any(axis=0)
        table["next_disease"] = np.where(is_another, seconds, "")
        return table.reindex(np.arange(len(self._ids)), fill_value="").set_axis(self._ids)

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        texts = []
        for disease, _, matching, conflicting, _ in zip(*self.table.to_numpy()[rows].T, strict=True):
            text = f"{disease} matches {listed(matching.split('; '))}" if matching else ""
            but = f", but usually has the excluded {listed(conflicting.split('; '))}" if conflicting else ""
            texts.append(text and text + but)
        return texts
