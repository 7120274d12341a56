"""A query from another study: its effects, scale, ids and panel."""

import dataclasses
import warnings
from types import SimpleNamespace

import anndata
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import sparse
from scipy.special import logit
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score

import adasampling as ada
from adasampling._cli import main

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
GENES = [f"G{number}" for number in range(400)]


def logged(counts):
    return np.log1p(1e4 * counts.div(counts.sum(axis=1), axis=0))


@pytest.fixture(scope="module")
def studies():
    """Counts of five types. The second study is deeper, and moves each type's genes in its own way."""
    rng = np.random.default_rng(0)
    rates = rng.normal(-0.7, 1, 400) + 2 * (rng.random((5, 400)) < 0.1)
    moved = rates + 0.7 + rng.normal(0, 0.4, 400) + rng.normal(0, 0.3, (5, 400))

    def cells(log_rates, types):
        depths = rng.normal(0, 0.3, (len(types), 1))
        return pd.DataFrame(rng.poisson(np.exp(log_rates[types] + depths)), columns=GENES).astype(float)

    labels, truth = np.arange(400) % 4, np.arange(300) % 5
    counts, query = cells(rates, labels), cells(moved, truth)
    return SimpleNamespace(
        counts=counts,
        labels=labels,
        model=ada.fit_labels(logged(counts), labels, n_estimators=4),
        with_new=logged(query),
        is_new=truth == 4,
        query=query[truth < 4],
        truth=truth[truth < 4],
    )


def test_types_that_a_study_moves_apart_are_not_new():
    rng, types = np.random.default_rng(0), np.repeat([0, 1, 2], 200)
    markers, moves = 2.0 * (np.arange(300) // 30 == np.arange(3)[:, None]), rng.normal(0, 0.8, (3, 300))
    moves[:, :90] = 0
    model = ada.fit_labels(markers[types] + rng.normal(size=(600, 300)), types, n_estimators=4)
    query = (markers + moves)[types] + rng.normal(size=(600, 300))
    found = model.predict(query)
    assert (found["suggested"] == types).all()
    assert (found["novelty"] > 0.5).mean() < 0.05
    assert found["confidence"].mean() > 0.9
    old = dataclasses.replace(model.class_model, allows_for_studies=False)
    assert (dataclasses.replace(model, class_model=old).predict(query)["novelty"] > 0.5).mean() > 0.5


def test_a_new_type_stands_out_in_a_second_study(studies):
    novelty = studies.model.predict(studies.with_new)["novelty"]
    assert roc_auc_score(studies.is_new, novelty) > 0.99
    assert (novelty[studies.is_new] > 0.5).mean() > 0.9
    assert (novelty[~studies.is_new] > 0.5).mean() < 0.2


@pytest.mark.parametrize("form", [pd.DataFrame, lambda table: sparse.csr_array(table.to_numpy("float32"))])
@pytest.mark.parametrize(
    ("scale", "words"),
    [
        (lambda counts: counts, "raw counts"),
        (lambda counts: logged(counts) / np.log(10), r"values 0\.4\d? times"),
        (lambda counts: np.log2(1 + 100 * np.expm1(logged(counts))), "times the reference's"),
    ],
)
def test_any_scale_gives_the_same_labels_and_is_named(studies, scale, words, form):
    with pytest.warns(ada.AdaSamplingWarning, match=words):
        found = studies.model.predict(form(scale(studies.query)))
    assert (found["suggested"] == studies.truth).mean() > 0.99
    assert (found["novelty"] > 0.5).mean() < 0.2


def test_a_reference_of_counts_is_normalised_and_left_unchanged(studies):
    counts = studies.counts.copy()
    model = ada.fit_labels(counts, studies.labels, n_estimators=4)
    pd.testing.assert_frame_equal(counts, studies.counts)
    pd.testing.assert_frame_equal(model.table, studies.model.table, atol=1e-4)


@pytest.mark.parametrize("added", [0, 1])
def test_a_model_of_counts_takes_a_few_rows_of_counts_with_or_without_zeros(studies, added):
    counts = studies.counts + added
    model = ada.fit_labels(counts, studies.labels, n_estimators=2)
    for rows in (slice(1), slice(40)):
        found = model.predict(counts[rows])
        assert found["suggested"].tolist() == studies.labels[rows].tolist()
        assert found["novelty"].median() < 0.5


def test_pixels_are_neither_counts_nor_expression():
    images, digits = load_digits(return_X_y=True)
    model = ada.fit_labels(np.repeat(images[:300], 2, axis=1), digits[:300], n_estimators=2)
    assert "log_normalised" not in model.settings
    assert model.class_model.profiles is None


def test_what_cannot_be_mended_is_warned_of(studies):
    query = logged(studies.query)
    with pytest.warns(ada.AdaSamplingWarning, match=r"negative values.*\.raw"):
        studies.model.predict((query - query.mean()) / query.std())
    both = PCA(10).fit_transform(pd.concat([logged(studies.counts), query]))
    model = ada.fit_labels(both[:400], studies.labels, n_estimators=2)
    with pytest.warns(ada.AdaSamplingWarning, match="components of the query alone"):
        model.predict(PCA(10).fit_transform(query))
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*query alone")
        model.predict(both[400:])


def test_a_panel_is_labelled_by_a_model_of_all_genes(studies):
    query = logged(studies.query)
    assert (studies.model.predict(query.iloc[:, :100])["suggested"] == studies.truth).mean() > 0.95
    with pytest.raises(ada.AdaSamplingError, match=r"at least 50 are needed.*aliases='hgnc'"):
        studies.model.predict(query.iloc[:, :40])


def without_profiles(model):
    return dataclasses.replace(model, class_model=dataclasses.replace(model.class_model, profiles=None))


def test_a_poor_correlation_with_every_type_adds_to_novelty(studies):
    def gap(model):
        odds = logit(model.predict(studies.with_new)["novelty"].to_numpy())
        return odds[studies.is_new].mean() - odds[~studies.is_new].mean()

    assert gap(studies.model) > gap(without_profiles(studies.model)) + 0.2


def test_five_cells_teach_a_type_beside_its_large_sibling():
    rng = np.random.default_rng(0)
    rates = rng.normal(-0.5, 1, 400) + 2 * (rng.random((3, 400)) < 0.1)
    rates[2] = rates[1] + 2 * (rng.random(400) < 0.05)
    labels, truth = np.repeat([0, 1, 2], [200, 400, 5]), np.arange(150) % 3
    reference = logged(pd.DataFrame(rng.poisson(np.exp(rates[labels]))))
    query = logged(pd.DataFrame(rng.poisson(np.exp(rates[truth]))))
    model = ada.fit_labels(reference, labels, n_estimators=4)
    found, without = (
        (own.predict(query)["suggested"] == truth).mean() for own in (model, without_profiles(model))
    )
    assert found > 0.93 > without + 0.05


def test_a_saved_model_keeps_its_profiles(studies, tmp_path):
    studies.model.save(tmp_path / "m.h5")
    found = ada.load_model(tmp_path / "m.h5").predict(studies.query)
    pd.testing.assert_frame_equal(found, studies.model.predict(studies.query), check_exact=True)


def test_flags_and_signed_values_are_no_expression(studies):
    for table in ((studies.counts > 0) * 1.0, logged(studies.counts) - 1):
        assert ada.fit_labels(table, studies.labels, n_estimators=2).class_model.profiles is None


SYMBOLS = ["CD3D", "CD19", "CD14", "NKG7"]
ENSEMBL = ["ENSG00000167286", "ENSG00000177455", "ENSG00000170458", "ENSG00000105374"]
TYPES = np.repeat(["T", "B"], 30)


def blood(names, seed=0, **var):
    values = np.random.default_rng(seed).normal(np.where(TYPES[:, None] == "B", [0, 5, 0, 0], [5, 0, 0, 1]))
    obs = pd.DataFrame({"type": TYPES}, [f"c{seed}-{row}" for row in range(60)])
    return anndata.AnnData(values, obs, pd.DataFrame(var, names))


@pytest.mark.parametrize(
    ("reference", "query", "options"),
    [
        (blood(ENSEMBL), blood(SYMBOLS, 1, gene_ids=ENSEMBL), {}),
        (blood(ENSEMBL, feature_name=SYMBOLS), blood(SYMBOLS, 1), {}),
        (blood(ENSEMBL), blood(SYMBOLS, 1), {"aliases": "hgnc"}),
        (blood(SYMBOLS), blood([f"{id}.7" for id in ENSEMBL], 1).to_df(), {"aliases": "hgnc"}),
        (blood(SYMBOLS), blood([*map(str.title, SYMBOLS)], 1).to_df(), {}),
    ],
)
def test_columns_are_found_under_other_ids(reference, query, options):
    model = ada.fit_labels(reference, "type", n_estimators=2)
    with pytest.warns(ada.AdaSamplingWarning, match="Matched 4 columns"):
        found = model.predict(getattr(query, "iloc", query)[:, ::-1], **options)
    pd.testing.assert_frame_equal(found, model.predict(blood(reference.var_names, 1)))


def test_unmatched_columns_are_shown_with_the_way_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = ada.fit_labels(blood(ENSEMBL), "type", n_estimators=2)
    with pytest.raises(ada.AdaSamplingError, match=r"begin 'CD19'.*aliases"):
        model.predict(blood([ENSEMBL[0], *SYMBOLS[1:]], 1).to_df())
    model.save("m.h5")
    blood(SYMBOLS, 1).write_h5ad("q.h5ad")
    assert "--aliases hgnc" in CliRunner().invoke(main, ["apply", "m.h5", "q.h5ad"]).stderr
    assert (
        CliRunner().invoke(main, ["apply", "m.h5", "q.h5ad", "--aliases", "hgnc"]).stdout.count("\tB\t") == 30
    )


def test_raw_is_read_from_a_lazy_file(tmp_path):
    pytest.importorskip("xarray")
    cells = blood(SYMBOLS)
    cells.raw = cells
    cells.write_h5ad(tmp_path / "c.h5ad")
    found = ada.relabel(anndata.experimental.read_lazy(tmp_path / "c.h5ad"), "type", use_raw=True)
    assert found["suggested"].tolist() == TYPES.tolist()
