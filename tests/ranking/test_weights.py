"""Weights for the positives."""

import numpy as np
import pandas as pd
import pytest

import adasampling as ada
from adasampling import evidence


def scores(ranking):
    return ranking.table["score"].sort_index()


@pytest.fixture
def two_kinds():
    """Rows 0 to 39 are high in ``a``, and rows 40 to 79 in ``b``. Half of each kind are known."""
    values = np.random.default_rng(0).normal(size=(400, 3))
    values[:40, 0] += 3
    values[40:80, 1] += 3
    return pd.DataFrame(values, [f"G{at}" for at in range(400)], list("abc"))


@pytest.mark.parametrize("classifier", ["blend", "stack", "lda"])
def test_the_heavier_kind_of_positives_is_found_first(two_kinds, quick, classifier):
    ids, places = two_kinds.index, []
    for heavy in (ids[:20], ids[40:60]):
        weights = {id: 1 if id in heavy else 0.02 for id in ids[:20].union(ids[40:60])}
        ranks = ada.prioritize(two_kinds, [*weights], weights=weights, classifier=classifier, **quick).table
        places.append([ranks.loc[hidden, "rank"].median() for hidden in (ids[20:40], ids[60:80])])
    assert 2 * places[0][0] < places[0][1]
    assert 2 * places[1][1] < places[1][0]


def test_only_proportions_matter_and_the_callers_sources_stay_unweighed(module, quick):
    def ranked(**options):
        return scores(
            ada.prioritize(module.table, module.known, evidence=module.evidence, **quick, **options)
        )

    plain, weights = ranked(), pd.Series(np.arange(1.0, 26), module.known)
    weighed = ranked(weights=weights)
    np.testing.assert_allclose(ranked(weights=8 * weights), weighed, atol=1e-5)
    assert (weighed - plain).abs().max() > 0.01
    pd.testing.assert_series_equal(ranked(), plain)


@pytest.mark.parametrize("kind", ["network", "annotations", "features"])
def test_a_weightless_positive_teaches_a_source_nothing(module, kind):
    source = {"network": module.evidence[0], "annotations": module.evidence[1]}.get(kind)
    source = source or evidence.Features(module.table, name="extra")
    source.prepare(module.table.index)
    without = source.learn(np.arange(10))
    source.weigh(np.where(np.arange(400) < 300, 1, 1e-9).astype(np.float32))
    for plain, weighed in zip(without.T, source.learn(np.r_[:10, 300:330]).T, strict=True):
        assert np.corrcoef(plain[10:300], weighed[10:300])[0, 1] > 0.999


def test_a_source_that_takes_no_weights_is_named(study, quick):
    class Own:
        name = "own"

        def prepare(self, ids):
            pass

        def learn(self, positives):
            return study.table["noise"].to_numpy()

    with pytest.warns(ada.AdaSamplingWarning, match="'own' takes no weights"):
        ada.prioritize(
            study.table, study.known, evidence=[Own()], weights=dict.fromkeys(study.known, 1), **quick
        )


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2], "must map each positive's id"),
        ({"G0": 1}, "lacks 1 positive: 'G1'"),
        ({"G0": 1, "G1": -1}, "that of 'G1' is -1"),
        ({"G0": 1, "G1": np.nan}, "that of 'G1'"),
        ({"G0": 1, "G1": "high"}, "that of 'G1' is 'high'"),
        ({"G0": 0, "G1": 0}, "all 0"),
        ({"G0": 1, "G1": 1, "g1": 2}, "two different weights"),
    ],
)
def test_bad_weights_are_refused(study, quick, weights, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.prioritize(study.table, ["G0", "G1"], weights=weights, **quick)
