import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB

import adasampling as ada
from adasampling._registry import discovery

QUICK = {"classifiers": "kNN", "scenarios": "easy", "methods": "AdaSingle", "n_labellings": 2, "n_jobs": 1}


@pytest.fixture
def table():
    kind = np.repeat(["case", "control"], [30, 50])
    values = np.random.default_rng(0).normal(size=(80, 3)) + 2 * (kind == "case")[:, None]
    return pd.DataFrame(values, [f"s{row}" for row in range(80)], list("abc")).assign(kind=kind)


def run(data, labels="kind", **settings):
    return ada.run_benchmark(data, labels, **{"pos_label": "case"} | QUICK | settings)


@pytest.mark.parametrize(
    ("classifier", "methods"),
    [
        ("kNN", ["Original", "Baseline", "BiasModel", "BagModel", "AdaSingle", "AdaEnsemble"]),
        ("SVM", ["Original", "Baseline", "AdaSingle"]),
    ],
)
def test_a_part_of_the_papers_tables_is_reproduced(classifier, methods):
    ours = ada.run_benchmark(
        datasets="Sonar",
        classifiers=classifier,
        scenarios="easy",
        methods=methods,
        labelling="contiguous",
        n_jobs=1,
    )
    paper = ada.datasets.paper_tables()
    assert list(ours.columns) == list(paper.columns)
    both = ours.merge(paper, on=list(paper.columns[:5]), suffixes=("", "_paper"))
    assert len(both) == len(ours) == 4 * len(methods)
    for row in both[both["metric"] == "F1"].itertuples():
        assert row.mean == pytest.approx(row.mean_paper, abs=4 if row.method.startswith("Ada") else 7)


def test_every_container_gives_the_same_result(table):
    expected, values = run(table), table[list("abc")].to_numpy()
    for result in (
        run(table, table["kind"][::-1]),
        run(values, (table["kind"] == "case").to_numpy(), pos_label=None),
        run(sparse.csr_array(values), list(table["kind"])),
        run(anndata.AnnData(obs=table[["kind"]], obsm={"pcs": values}), use_rep="pcs"),
        run(table.assign(kind=["case"] * 30 + ["control", "other"] * 25)),
    ):
        pd.testing.assert_frame_equal(result, expected)


def test_a_row_depends_on_the_seed_and_not_on_its_company(table):
    together = run(table, scenarios=["hard", "easy"], methods=["BalancedBagging", "Original", "AdaSingle"])
    alone = run(table, methods=["Original", "AdaSingle"])
    assert len(together.merge(alone)) == len(alone)
    assert not run(table, random_state=1).equals(run(table))


def test_a_registered_classifier_gives_the_same_result_in_other_processes(table, monkeypatch):
    monkeypatch.setattr(discovery, "_registered", {})
    ada.register_classifier("two-trees", lambda: RandomForestClassifier(2))
    one, two = (run(table, classifiers="two-trees", n_rounds=1, n_jobs=n_jobs) for n_jobs in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)


def test_classifiers_are_shown_by_name(table):
    for classifiers, shown in [
        (RandomForestClassifier(1), ["RandomForestClassifier"]),
        (["ridge-logit", GaussianNB(), "ridge-logit"], ["ridge-logit", "GaussianNB"]),
        ({"bayes": GaussianNB(), "paper": "kNN"}, ["bayes", "paper"]),
    ]:
        result = run(table, classifiers=classifiers, methods="baseline", name="mine")
        assert list(result["classifier"].unique()) == shown
        assert set(result["dataset"]) == {"mine"}


def test_what_is_undefined_is_nan(table):
    result = run(table, classifiers=DummyClassifier(), methods="Baseline", n_labellings=1)
    np.testing.assert_array_equal(result["mean"], [0, 100, 0, np.nan])
    assert result["se"].isna().all()


def test_progress_goes_to_standard_error(table, capsys):
    run(table, progress=True)
    shown = capsys.readouterr()
    assert "0/2" in shown.err
    assert not shown.out


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"labels": None}, "data needs labels"),
        ({"labels": "sort"}, "no column 'sort'"),
        ({"pos_label": None}, "pos_label which of 'case', 'control'"),
        ({"pos_label": "ill"}, "pos_label is 'ill'"),
        ({"methods": ["Magic"]}, "methods must be one of .* not 'Magic'"),
        ({"scenarios": []}, "scenarios is empty"),
        ({"datasets": "Iris"}, "not 'Iris'"),
        ({"datasets": "Sonar", "name": "Sonar"}, "also among datasets"),
        ({"classifiers": []}, "classifiers is empty"),
        ({"classifiers": [GaussianNB(), GaussianNB()]}, "both be called 'GaussianNB'"),
        ({"labelling": "first"}, "labelling must be"),
        ({"n_splits": 0}, "n_splits must be"),
        ({"n_folds": 31}, "class 'case' has 30 rows"),
    ],
)
def test_bad_settings_are_named(table, settings, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        run(table, **settings)


def test_bad_tables_are_named(table):
    for data, message in [
        (None, "data, which was not given"),
        (table.iloc[25:], "'case' has 5 rows, too few for the hard scenario"),
        (table.iloc[:30], "only one class"),
        (table.assign(kind=table["kind"].mask(table.index == "s3")), "none for 's3'"),
        (table.assign(b=table["b"].mask(table.index == "s3")), "row 's3', column 'b'"),
    ]:
        with pytest.raises(ada.AdaSamplingError, match=message):
            run(data, scenarios="hard")
