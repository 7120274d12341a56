import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import adasampling as ada
from adasampling import AdaSamplingError, AdaSamplingWarning

KEPT = Path(__file__).with_name("kept")


def reloaded(model, folder):
    model.save(folder / "model.h5")
    return ada.load_model(folder / "model.h5")


def assert_own_scores(model, ranking, query):
    expected = ranking.table.loc[~(ranking.table["known"] | ranking.table.get("negative", False)), "score"]
    np.testing.assert_allclose(model.predict(query)[expected.index], expected, atol=1e-5)


def with_windows(table):
    letters = np.random.default_rng(0).choice(list("ACDEFGHIKLMNPQRSTVWY"), (len(table), 9))
    letters[:, 4], letters[:40, 1] = "S", "R"
    return table.assign(window=[*map("".join, letters)])


def widened(table):
    return table.join(
        pd.DataFrame(np.random.default_rng(0).normal(size=(len(table), 300)), table.index).add_prefix("x")
    )


@pytest.mark.parametrize("classifier", ada.available_classifiers())
def test_every_bundled_classifier_is_saved(study, quick, tmp_path, classifier):
    ranking = ada.prioritize(study.table, study.known, classifier=classifier, **quick | {"cv": 0})
    assert_own_scores(reloaded(ranking.model, tmp_path), ranking, study.table)


@pytest.mark.parametrize("classifier", ["blend", "stack"])
@pytest.mark.parametrize("wide", [False, True])
def test_all_kinds_of_evidence_are_saved(module, quick, tmp_path, classifier, wide):
    table = with_windows(widened(module.table) if wide else module.table)
    evidence = [*module.evidence, ada.evidence.Features(module.table[::2])]
    options = {"evidence": evidence, "sequences": "window", "negatives": table.index[-9:], "cv": 0}
    ranking = ada.prioritize(table, module.known, classifier=classifier, **quick | options)
    assert_own_scores(reloaded(ranking.model, tmp_path), ranking, table.iloc[::-1, ::-1])


@pytest.fixture
def ranking(study, quick):
    return ada.prioritize(study.table, study.known, **quick | {"cv": 0})


def test_a_model_works_in_a_new_process(study, ranking, tmp_path):
    ranking.model.save(tmp_path / "m")
    study.table.to_csv(tmp_path / "query.csv")
    command = [sys.executable, "-m", "adasampling", "apply", "m", "query.csv", "-o", "scores.tsv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    scores = pd.read_table(tmp_path / "scores.tsv", index_col=0)["score"]
    np.testing.assert_allclose(scores, ranking.table["score"][study.table.index], atol=1e-6)


def test_columns_go_by_name_and_missing_ones_are_filled_and_counted(study, ranking):
    model, table = ranking.model, study.table
    assert model.predict(table.iloc[:, ::-1].assign(extra=["oops", *"1" * 199])).equals(model.predict(table))
    assert model.predict(table.to_numpy()).tolist() == model.predict(table).tolist()
    with pytest.warns(AdaSamplingWarning, match="lacks 1 of the model's 4 columns.*'noise'"):
        lacking = model.predict(table.drop(columns="noise"))
    np.testing.assert_allclose(lacking, model.predict(table.assign(noise=table["noise"].mean())), atol=1e-6)
    with pytest.warns(AdaSamplingWarning, match="Filled 200 missing values"):
        gapped = model.predict(table.assign(up=np.nan))
    np.testing.assert_allclose(gapped, model.predict(table.assign(up=table["up"].median())), atol=1e-6)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[["up"]], "lacks 3 of the model's 4 columns, such as 'down'"),
        (lambda table: table.add_prefix("my_"), "such as 'up'.* begin 'my_up'"),
        (lambda table: table.to_numpy()[:, :3], "3 columns, but the model was fitted on 4"),
        (lambda table: pd.concat([table, table["up"]], axis=1), "more than one column named 'up'"),
        (lambda table: table.assign(up=np.inf), "infinite value .* row 'G0', column 'up'"),
    ],
)
def test_an_unusable_query_is_refused(study, ranking, change, message):
    with pytest.raises(AdaSamplingError, match=message):
        ranking.model.predict(change(study.table))


def test_evidence_that_is_tied_to_ids_follows_them(module, quick):
    ranking = ada.prioritize(None, module.known, evidence=module.evidence, **quick)
    with pytest.warns(AdaSamplingWarning, match="no evidence for 1 id.*'new'"):
        scores = ranking.model.predict(["g30", "new"])
    assert scores["g30"] == pytest.approx(ranking.table.loc["G30", "score"], abs=1e-6)
    assert scores["new"] < ranking.table["score"].median()
    with_table = ada.prioritize(module.table, module.known, evidence=module.evidence, **quick).model
    with pytest.raises(AdaSamplingError, match="rows need names"):
        with_table.predict(module.table.to_numpy())


def test_a_classifier_without_the_hook_is_refused_before_anything_is_written(study, quick, tmp_path):
    model = ada.prioritize(study.table, study.known, classifier=GaussianNB(), **quick).model
    with pytest.raises(AdaSamplingError, match="GaussianNB"):
        model.save(tmp_path / "m.h5")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["blend", "stack"])
def test_models_of_format_1_keep_their_scores(name):
    """These files are never remade. Between them they hold every kind of evidence and of preparation."""
    query = pd.read_table(KEPT / "query.tsv.gz", index_col=0)
    np.testing.assert_allclose(
        ada.load_model(KEPT / f"{name}.format_1.h5").predict(query), query[name], atol=1e-5
    )


def test_evidence_that_is_tied_to_row_numbers_brings_a_warning(study, quick):
    graph = ada.evidence.Network(np.eye(200, k=1))
    model = ada.prioritize(study.table.to_numpy(), range(20), evidence=[graph], **quick).model
    with pytest.warns(AdaSamplingWarning, match="tied to row numbers"):
        model.predict(np.zeros((200, 4)))


def test_dates_as_ids_and_columns_on_two_levels_survive_saving(study, quick, tmp_path):
    table = study.table.set_axis(pd.date_range("2020-01-01", periods=200))
    table.columns = pd.MultiIndex.from_product([["a", "b"], [1, 2]])
    ranking = ada.prioritize(
        table, np.arange(200) < 20, evidence=ada.evidence.Network(np.eye(200, k=1)), **quick
    )
    assert_own_scores(reloaded(ranking.model, tmp_path), ranking, table[::-1])
