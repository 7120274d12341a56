from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import adasampling as ada
from adasampling import AdaSamplingError, AdaSamplingWarning
from adasampling._ranking.forecast import Forecast
from adasampling.evidence import Annotations, Network


class FirstColumn:
    def fit(self, X, y):
        return self

    def decision_function(self, X):
        return X[:, 0]


@pytest.fixture
def ladder(quick):
    """Row n is the nth best, and every tenth of the first 190 is known, so nine candidates lie between."""
    table = pd.DataFrame({"x": -np.arange(1019.0)})
    return lambda **more: ada.prioritize(table, range(9, 190, 10), classifier=FirstColumn(), **quick | more)


def test_the_cut_is_the_held_out_rank_at_the_shares_place(ladder):
    ranking = ladder()
    assert (ranking.cut(0.5), ranking.cut()) == (10 * 9 + 1, 16 * 9 + 1)
    assert ranking.cut(0.5, sure=True) == (stats.betabinom.ppf(0.9, 19, 10, 11) + 1) * 9 + 1
    assert "best 91 of 1,000 candidates hold about half" in ranking.verdict
    assert "5.5 times as many as chance, and the best 145 about 80%" in ranking.verdict


def test_depths_count_the_held_out_positives_in_each_list(ladder):
    depths = ladder().depths(n_hidden=38)
    assert depths.index.tolist() == [50, 100, 500, 1000]
    assert depths.loc[100].tolist() == pytest.approx([11 / 19, 110 / 19, 22])
    assert "expected_hits" not in ladder().depths()


def test_a_cut_counts_the_listed_candidates_whatever_was_compared(ladder):
    assert ladder(candidates=range(0, 1019, 2)).cut(0.5) == 51
    assert ladder(background=range(0, 1019, 2)).cut(0.5) == 91


@given(st.lists(st.integers(1, 500), min_size=25, max_size=60), st.floats(0.01, 0.8))
def test_a_cut_holds_its_share_of_the_held_out_and_a_sure_one_is_no_shorter(ranks, recall):
    forecast = Forecast(np.array(ranks), 500)
    cut = forecast.cut(recall, False, True)
    assert np.mean(np.array(ranks) <= cut) >= recall - 1e-9
    assert forecast.cut(recall, True, True) >= cut


def test_a_cut_that_cannot_be_made_says_why(ladder):
    with pytest.raises(AdaSamplingError, match="99% needs more than the 19 held-out positives"):
        ladder().cut(0.99)
    with pytest.raises(AdaSamplingError, match="sure cut for 90% needs more"):
        ladder().cut(0.9, sure=True)
    with pytest.raises(AdaSamplingError, match=r"such as 0\.8, not 80"):
        ladder().cut(80)
    with pytest.raises(AdaSamplingError, match="not validated"):
        ladder(cv=None).depths()


def test_a_ranking_that_was_put_together_by_hand_has_a_cut_too(ladder):
    ranking = ladder()
    public = {field.name: getattr(ranking, field.name) for field in fields(ranking) if field.name[0] != "_"}
    assert ada.Ranking(**public).cut() == ranking.cut()


def test_the_forecast_goes_by_the_third_with_the_fewest_terms(module, quick):
    terms = Annotations({at: module.table.index[:at] for at in range(2, 400, 3)})
    ranking = ada.prioritize(module.table, module.known[:24], evidence=[terms], **quick)
    ranks = ranking.held_out["stack"]
    third = np.sort(ranks.iloc[[14, *range(17, 24)]])
    auroc = ranking.validation.loc["least studied", "auroc"]
    assert auroc == pytest.approx(1 - (third.mean() - 1) / 376)
    assert ranking.verdict.startswith("New positives should rank like the least-studied third")
    assert f"AUROC {auroc:.3f}" in ranking.verdict.split("on average")[0]
    assert ranking.cut(0.5) == np.ceil(third[4])
    assert ranking.cut(0.5, least_studied=False) == np.ceil(np.sort(ranks)[12])
    screen = ada.screen(module.table, {"a": module.known[:24]}, evidence=[terms], **quick)
    assert screen.validation.columns[-1] == "least_studied_auroc"
    assert screen.validation.iloc[0, -1] == pytest.approx(auroc, abs=0.002)


def test_too_few_for_a_forecast_are_said_to_be(module, quick):
    ranking = ada.prioritize(module.table, module.known[:14], evidence=module.evidence, **quick)
    assert "least studied" not in ranking.validation.index
    assert "needs 15 known ones" in ranking.verdict
    assert "half of the held-out positives. New ones will lie deeper." in ranking.verdict
    assert "still to be found" not in ranking.summary()
    assert "share of held-out positives" in ranking.summary()
    with pytest.warns(AdaSamplingWarning, match="goes by all of them"):
        assert ranking.cut(0.5) == ranking.cut(0.5, least_studied=False)


@pytest.mark.parametrize("call", [ada.screen, ada.prioritize_sets])
def test_sets_that_one_sources_counts_explain_do_not_beat_fame(call, quick):
    rng = np.random.default_rng(0)
    appeal = rng.lognormal(size=(3, 1500))
    networks = [pd.DataFrame(rng.choice(1500, (6000, 2), p=own / own.sum())) for own in appeal]
    degree = np.bincount(networks[0].to_numpy().ravel(), minlength=1500)
    sets = {draw: rng.choice(1500, 60, False, degree / degree.sum()) for draw in range(10)}
    found = call(None, sets, evidence=[*map(Network, networks)], **quick)
    if call is ada.screen:
        assert found.validation["has_signal"].all()
        assert found.validation["beats_fame"].sum() <= 1
    else:
        assert sum(ranking.settings["beats_fame"] for ranking in found.values()) <= 1


def test_a_classifier_that_needs_the_tables_columns_still_has_a_rival(module, quick):
    class SeventhColumn(FirstColumn):
        def fit(self, X, y):
            self.mean_ = X[:, 6].mean()
            return self

    ranking = ada.prioritize(
        module.table, module.known, evidence=module.evidence, classifier=SeventhColumn(), **quick
    )
    assert ranking.validation.loc["fame alone", "auroc"] > 0.7
