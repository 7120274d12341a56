import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import floats
from sklearn.metrics import roc_auc_score

import adasampling as ada
from adasampling import AdaSamplingError, AdaSamplingWarning
from adasampling._cli import main
from adasampling._pretrained.model import as_saved
from adasampling._pretrained.own_sets import RIDGE, OwnSets, set_vectors
from adasampling._pretrained.sources import Predicted
from adasampling._pretraining import embedding


def auroc(world, ranking):
    """Of the first module's genes among those that are in no set."""
    return roc_auc_score(
        world.module[~world.is_ill] == 0, ranking.table["score"][world.table.index[~world.is_ill]]
    )


def test_a_short_list_gains_from_the_collection(world, rank):
    assert (
        auroc(world, rank(world.known[:2], cv=0))
        > auroc(world, rank(world.known[:2], cv=0, pretrained=None)) + 0.1
    )


def test_a_members_embedding_holds_nothing_of_its_own_sets(monkeypatch):
    rng = np.random.default_rng(0)
    view, axes = rng.normal(size=(20, 5)).astype(np.float32), rng.normal(size=(20, 2)).astype(np.float32)
    monkeypatch.setattr(embedding, "_weights_of", lambda *_: np.ones(1, np.float32))
    found = embedding.embedding_of([view], np.arange(20), axes)
    kernel, expected = view @ view.T + 0.1, []
    for at in range(20):
        rest = np.arange(20) != at
        expected.append(kernel[at, rest] @ np.linalg.solve(kernel[rest][:, rest] + np.eye(19), axes[rest]))
    np.testing.assert_allclose(found, expected - np.mean(expected, axis=0), atol=1e-4)


def test_own_sets_are_a_ridge_regression_that_leaves_each_member_out(world, model):
    predicted = Predicted(model)
    predicted.prepare(world.table.index)
    own_sets, vectors = OwnSets(predicted), set_vectors(model._members).toarray()
    vectors -= vectors.mean(axis=0)
    kernel, y = vectors @ vectors.T, (own_sets.rows < 30) - np.mean(own_sets.rows < 30)
    left_out = []
    for at in range(len(y)):
        rest = np.arange(len(y)) != at
        left_out.append(
            kernel[at, rest] @ np.linalg.solve(kernel[rest][:, rest] + RIDGE * np.eye(len(y) - 1), y[rest])
        )
    expected = 2 * np.arcsinh((left_out - np.mean(left_out)) / np.std(left_out) / 2)
    np.testing.assert_allclose(
        own_sets.terms(np.arange(30), np.zeros(900))[1, own_sets.rows], expected, atol=5e-3
    )


def test_no_positive_sees_its_own_label(world, model):
    predicted, positives = Predicted(model), np.arange(0, 30, 3)
    predicted.prepare(world.table.index)
    np.testing.assert_allclose(predicted.learn(positives)[0], predicted.learn(positives[1:])[0], atol=1e-6)


def test_own_sets_move_neither_the_validation_nor_the_rows_without_any(world, rank):
    without, with_own = (rank(world.known[:15], other_sets=choice) for choice in (False, True))
    assert with_own.validation.equals(without.validation)
    assert with_own.cut(0.5) == without.cut(0.5)
    healthy = world.table.index[~world.is_ill]
    assert with_own.table["score"][healthy].equals(without.table["score"][healthy])
    assert with_own.table["rank"][world.known[15:]].mean() < without.table["rank"][world.known[15:]].mean()
    assert "also uses each row's own signs" in with_own.verdict
    assert "own signs" not in without.verdict
    assert "its own signs include sign" in with_own.explain(world.known[-1]).loc["signs", "reason"]


def test_a_reason_names_real_partners_that_are_in_the_set(world, rank):
    ranking, n_checked = rank(world.known), 0
    for gene in ranking.table.query("not known").index[:10]:
        reason = ranking.explain(gene).loc["predicted signs", "reason"]
        if found := re.fullmatch(r"its partners \((.*)\) cause (.*) \((\d+) known\)", reason):
            partners, name, n_known = found.groups()
            assert int(n_known) == len(set(world.known) & set(world.sets[name]))
            linked = world.edges[(world.edges == gene).any(axis=1)].to_numpy().ravel()
            assert set(pd.Series(partners).str.findall(r"G\d+")[0]) <= set(world.sets[name]) & set(linked)
            n_checked += 1
    assert n_checked > 4


def test_looking_like_any_member_is_no_signal(world, model, rank):
    rng, ill = np.random.default_rng(1), world.table.index[world.is_ill]
    drawn = {draw: rng.choice(ill, 40, replace=False) for draw in range(20)}
    found = ada.screen(world.table, drawn, evidence=world.evidence, pretrained=model, cv=2).validation
    assert (found["prior_auroc"].mean() > 0.7, found["has_signal"].sum()) == (True, 0)
    assert rank(world.known, cv=5).has_signal
    base = rank(drawn[0], classifier="ridge-logit")
    assert "does not clearly beat looking like any disease gene" in base.verdict


def test_a_list_of_another_kind_is_weighed_on_its_own(world, rank):
    odd = world.table["d"][~world.is_ill].nlargest(30).index
    ranking = rank(odd, other_sets=True)
    assert ranking.validation["auroc"].iloc[0] > 0.9
    assert not ranking.settings["pretrained_weights"]
    assert "signs" not in ranking.sources.index
    assert any("weights were learnt for this list" in note for note in ranking.notes)


def test_negatives_push_their_lookalikes_down(world, rank):
    both = [*world.known, *world.table.index[world.is_ill & (world.module == 1)][:4]]
    second = world.table.index[~world.is_ill & (world.module == 1)]
    plain, told = (
        rank(both, negatives=given).table["rank"][second[20:]].median() for given in (None, second[:20])
    )
    assert told > 1.3 * plain


def test_rounds_that_are_asked_for_are_run(world, rank):
    assert rank(world.known, n_rounds=1).settings["n_rounds"] == 1


def test_an_added_source_is_weighed_for_the_list(world, rank):
    chosen = world.table.index[world.is_ill][::9]
    marks = pd.DataFrame(np.random.default_rng(0).normal(size=(900, 2)), world.table.index)
    marks.loc[chosen, 0] += 2.5
    ranking = rank(chosen, evidence=[*world.evidence, ada.evidence.Features(marks, name="mine")])
    assert ranking.sources["weight"].idxmax() == "mine"
    assert ranking.validation["auroc"].iloc[0] > rank(chosen).validation["auroc"].iloc[0] + 0.1


@pytest.mark.parametrize("other_sets", [False, True])
def test_a_screen_agrees_with_single_rankings(world, model, rank, other_sets, tmp_path):
    sets = {"ill": world.known, "healthy": world.table.index[~world.is_ill][40:70]}
    options = {"evidence": world.evidence, "pretrained": model, "other_sets": other_sets}
    folds = {gene: at % 2 for at, gene in enumerate(world.table.index)}
    screen, alone = ada.screen(world.table, sets, cv=folds, **options), rank(world.known, cv=folds, **options)
    np.testing.assert_allclose(screen.scores["ill"], alone.table["score"][world.table.index], atol=1e-4)
    assert screen.validation.loc["ill", "auroc"] == pytest.approx(alone.validation["auroc"].iloc[0], abs=1e-3)
    assert screen.validation.loc["healthy", "auroc"] > 0.7
    ada.write_report(screen, tmp_path / "screen.html")
    assert "for 1 set of its own kind" in (tmp_path / "screen.html").read_text("utf-8")


def test_the_methods_name_the_model_and_own_sets(world, rank, tmp_path):
    ada.write_report(rank(world.known, other_sets=True), tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text("utf-8")
    assert "pretrained on 60 signs, and its weights were used." in text
    assert "own signs counted in the ranking, but not in the validation" in text


def test_both_models_rank_alike_after_saving(world, model, rank, tmp_path):
    model.save(tmp_path / "pretrained.h5")
    back = ada.load_model(tmp_path / "pretrained.h5")
    ranking = rank(world.known, other_sets=True)
    assert rank(world.known, other_sets=True, pretrained=back).table.equals(ranking.table)
    ranking.model.save(tmp_path / "ranking.h5")
    unlabeled = ranking.table.query("not known")["score"]
    np.testing.assert_allclose(
        ada.load_model(tmp_path / "ranking.h5").predict(world.table)[unlabeled.index], unlabeled, atol=1e-5
    )


@given(arrays(np.float32, (3, 4), elements=floats(-8, 8, width=32)))
def test_rounding_for_a_file_is_slight_and_final(points):
    once = as_saved(points)
    assert (np.abs(once - points).max(axis=1) <= np.abs(points).max(axis=1) / 127 + 1e-29).all()
    np.testing.assert_array_equal(as_saved(once), once)


def test_a_model_of_format_2_keeps_its_scores(world, quick):
    kept = Path(__file__).with_name("kept")
    ranking = ada.prioritize(
        world.table,
        world.known,
        evidence=world.evidence,
        pretrained=ada.load_model(kept / "model.h5"),
        other_sets=True,
        **quick,
    )
    expected = pd.read_table(kept / "scores.tsv", index_col=0)["score"]
    np.testing.assert_allclose(ranking.table["score"][expected.index], expected, atol=2e-3)


def test_the_weights_of_one_model_serve_another(world, model):
    again = ada.pretrain(world.table, world.sets, evidence=world.evidence, weights=model.weights[::-1])
    np.testing.assert_allclose(again._base, model._base, atol=1e-4)
    assert again.weights.equals(model.weights)
    with pytest.raises(AdaSamplingError, match="No column here fits the weights"):
        ada.pretrain(world.table, world.sets, evidence=world.evidence[:1], weights=model.weights)


@pytest.mark.parametrize("with_table", [True, False])
def test_any_one_kind_of_input_is_enough_and_later_is_optional(world, quick, with_table):
    values = np.eye(15)[world.module] + np.random.default_rng(0).random((900, 15))
    data = pd.DataFrame(values, world.table.index) if with_table else None
    evidence = () if with_table else world.evidence[:1]
    model = ada.pretrain(data, world.sets | {"root": world.table.index}, evidence=evidence)
    assert ada.prioritize(data, world.known, evidence=evidence, pretrained=model, **quick).has_signal


def test_rows_may_come_in_another_order_and_spelling(world, model, rank, quick):
    table = world.table[::-1].rename(str.lower)
    ranking = ada.prioritize(table, world.known, evidence=world.evidence, pretrained=model, **quick)
    assert ranking.table["score"].rename(str.upper).corr(rank(world.known).table["score"]) > 0.99


def test_what_cannot_be_used_is_named(world, model, rank):
    with pytest.raises(AdaSamplingError, match="source 'terms', which this ranking lacks"):
        rank(world.known, evidence=world.evidence[:1])
    with pytest.raises(AdaSamplingError, match=r"not a str\. load_model opens"):
        rank(world.known, pretrained="model.h5")
    with pytest.raises(AdaSamplingError, match="so give pretrained"):
        rank(world.known, pretrained=None, other_sets=True)
    with pytest.raises(AdaSamplingError, match="needs 10 sets of two rows or more, and there are 1"):
        ada.pretrain(world.table, {"one": world.known})
    with pytest.raises(AdaSamplingError, match="0 sets of two rows or more gained any"):
        ada.pretrain(world.table, world.sets, later=world.sets)
    with pytest.warns(AdaSamplingWarning) as raised:
        ada.pretrain(world.table, world.sets | {"lost": ["x"], "part": ["y", "G0"]})
    assert [str(each.message)[:22] for each in raised] == ["Left out 1 set of sets", "Did not find 1 id of s"]


def test_the_commands_pretrain_and_rank(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world.table.to_csv("genes.csv")
    world.edges.set_axis(["a", "b"], axis=1).to_csv("net.csv", index=False)
    Path("known.txt").write_text("\n".join(world.known))
    Path("sets.gmt").write_text(
        "".join("\t".join([name, "na", *ids]) + "\n" for name, ids in world.sets.items())
    )
    commands = (
        "pretrain genes.csv --sets sets.gmt --network net.csv -o model.h5",
        "rank genes.csv --positives known.txt --network net.csv --pretrained model.h5 --other-sets --top 3",
        "apply model.h5 genes.csv",
    )
    made, ranked, applied = (CliRunner().invoke(main, command.split()) for command in commands)
    assert "60 sets" in made.stderr
    assert ("Used pretrained weights" in ranked.stderr, len(ranked.stdout.splitlines())) == (True, 4)
    assert (applied.exit_code, "give it to --pretrained" in applied.stderr) == (1, True)
