import gc
import inspect
import pickle
import weakref

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import adasampling as ada
from adasampling import AdaSamplingError, AdaSamplingWarning
from adasampling._ranking.options import Options
from adasampling.evidence import Annotations, Features, Network


def auroc(ranking, hidden):
    candidates = ranking.table[~ranking.table["known"]]
    return roc_auc_score(candidates.index.isin(hidden), candidates["score"])


def test_the_typed_options_are_those_of_prioritize(study):
    keywords = [p for p in inspect.signature(ada.prioritize).parameters.values() if p.kind is p.KEYWORD_ONLY]
    assert {p.name: p.annotation for p in keywords} == Options.__annotations__
    with pytest.raises(TypeError, match="unexpected keyword argument 'folds'"):
        ada.screen(study.table, {"a": study.known}, folds=3)


@pytest.mark.parametrize("classifier", [None, "blend", "ridge-logit", "lda"])
def test_any_classifier_gains_from_evidence(module, quick, classifier):
    alone = ada.prioritize(module.table, module.known, **quick)
    ranking = ada.prioritize(
        module.table, module.known, evidence=module.evidence, classifier=classifier, **quick
    )
    assert auroc(ranking, module.hidden) > max(0.88, auroc(alone, module.hidden) + 0.1)
    methods = [classifier or "stack", "bagging baseline", "fame alone", "least studied"]
    assert ranking.validation.index.tolist() == methods
    assert ranking.sources.index.tolist() == ["table", "net", "terms"]
    assert ranking.sources["weight"].sum() == pytest.approx(1)


def test_useless_sources_get_little_weight_and_cost_little(module, quick):
    rng = np.random.default_rng(1)
    useless = [
        Network(pd.DataFrame(rng.choice(module.table.index, (1400, 2))), name="random"),
        Features(pd.DataFrame(rng.normal(size=(400, 235)), module.table.index), name="noise"),
    ]
    plain, noisy = (
        ada.prioritize(module.table, module.known, evidence=module.evidence + more, **quick)
        for more in ([], useless)
    )
    assert auroc(noisy, module.hidden) > auroc(plain, module.hidden) - 0.01
    assert noisy.sources.loc[["random", "noise"], "weight"].sum() < 0.1
    assert noisy.sources.loc["noise", "auroc"] < 0.7 < noisy.sources.loc["net", "auroc"]


def test_explanations_name_real_neighbours_and_terms(module, quick):
    ranking = ada.prioritize(module.table, module.known, evidence=module.evidence, **quick)
    best = ranking.table[~ranking.table["known"]].head(10)
    assert best["why"].nunique() == 10
    gene, edges = best.index[0], module.edges
    found = ranking.explain(gene.lower())
    assert found["share"].sum() == pytest.approx(1)
    partners = {*edges["b"][edges["a"] == gene], *edges["a"][edges["b"] == gene]} & set(module.known)
    named = pd.Series(found.loc["net", "reason"]).str.findall(r"G\d+")[0]
    assert len(named) == min(3, len(partners))
    assert set(named) <= partners
    term, count = found.loc["terms", "reason"].split(" known)")[0].split(" (")
    assert gene in module.terms[term]
    assert int(count) == len(set(module.terms[term]) & set(module.known))
    assert "G0" not in ranking.explain("G0").loc["net", "reason"].replace(",", "").split()
    assert pickle.loads(pickle.dumps(ranking)).explain(gene).equals(found)
    with pytest.raises(AdaSamplingError, match="No row has the id 'nope'"):
        ranking.explain("nope")


def test_without_data_the_rows_are_the_ids_of_the_evidence(module, quick):
    terms = Annotations({**module.terms, "more": ["g1", "NEW"]})
    ranking = ada.prioritize(None, module.known, evidence=[module.evidence[0], terms], **quick)
    expected = {*module.edges.to_numpy().ravel(), *np.concatenate(list(module.terms.values())), "NEW"}
    assert sorted(ranking.table.index) == sorted(expected)
    assert auroc(ranking, module.hidden) > 0.85


def test_sources_are_matched_through_aliases_and_left_unchanged(module, quick):
    renamed = Network(module.edges.map("old_{}".format), name="net")
    before, aliases = dict(vars(renamed)), {f"old_{gene}": gene for gene in module.table.index}
    direct = ada.prioritize(module.table, module.known, evidence=module.evidence[:1], **quick)
    assert ada.prioritize(
        module.table, module.known, evidence=renamed, aliases=aliases, **quick
    ).table.equals(direct.table)
    assert vars(renamed).keys() == before.keys()
    assert renamed.ids is before["ids"]
    with pytest.raises(AdaSamplingError, match=r"shares 0 of its .* begin 'old_G.*rows' 'G0'"):
        ada.prioritize(module.table, module.known, evidence=[renamed])


def test_rows_that_a_source_lacks_are_kept(module, quick):
    ranking = ada.prioritize(
        module.table[["b"]], module.known, evidence=[Features(module.table[::2])], **quick
    )
    assert (len(ranking.table), ranking.sources.loc["features", "coverage"]) == (400, 0.5)


def test_a_string_names_a_graph_of_an_anndata(module, quick):
    ends = [module.table.index.get_indexer(module.edges[end]) for end in "ab"]
    graph = sparse.csr_array((np.ones(len(module.edges)), ends), (400, 400)).sign()
    adata = anndata.AnnData(module.table.T, varp={"net": graph})
    ada.tl.prioritize(adata, module.known, axis="var", evidence=["net"], **quick)
    expected = ada.prioritize(module.table, module.known, evidence=module.evidence[:1], **quick).table[
        "score"
    ]
    np.testing.assert_allclose(adata.var["adasampling_score"], expected[adata.var_names], atol=1e-5)


def test_a_ranking_that_only_reflects_fame_says_so(module, quick):
    rng, ids = np.random.default_rng(0), module.table.index
    hubs = np.column_stack([rng.choice(ids[:60], 400), rng.choice(ids, 400)])
    famous = Network(pd.DataFrame(np.vstack([hubs, rng.choice(ids, (1200, 2))])))
    assert "does not clearly beat" in ada.prioritize(None, module.known, evidence=[famous], **quick).verdict
    rings = pd.DataFrame(
        [(ids[at], ids[at // 40 * 40 + (at + step) % 40]) for at in range(400) for step in (1, 3, 7)]
    )
    assert (
        "That beats ranking by"
        in ada.prioritize(None, module.known, evidence=[Network(rings)], **quick).verdict
    )


def test_a_term_that_is_nearly_the_positives_brings_a_caution(module, quick):
    terms = Annotations({**module.terms, "copied": [*module.known[2:], "G300"]}, name="GO")
    with pytest.warns(
        AdaSamplingWarning, match="'copied' of GO is nearly the positives themselves: 23 of its 24"
    ):
        assert "'copied'" in ada.prioritize(None, module.known, evidence=[terms], **quick).verdict


def test_candidates_are_ranked_among_themselves_with_unchanged_scores(module, quick):
    options = {"evidence": module.evidence, **quick}
    whole = ada.prioritize(module.table, module.known, **options)
    with pytest.warns(AdaSamplingWarning, match="Did not find 1 of 5 candidates: 'nope'"):
        short = ada.prioritize(
            module.table, module.known, candidates=["G399", "G30", "G1", "G200", "nope"], **options
        )
    expected = whole.table[whole.table.index.isin(["G399", "G30", "G1", "G200"])]
    assert short.table["score"].equals(expected["score"])
    assert short.table["overall_rank"].tolist() == expected["rank"].tolist()
    assert short.table["rank"].tolist() == [1, 2, 3, 4]
    assert short.table["rank_high"].max() <= 4
    assert short.validation.equals(whole.validation)


@pytest.mark.parametrize("classifier", ["stack", "blend"])
def test_negatives_push_their_lookalikes_down(study, quick, classifier):
    study.table.iloc[40:80] += [2.5, -2.5, 3, 0]
    lookalikes, negatives = study.table.index[60:80], study.table.index[40:60]
    plain, told = (
        ada.prioritize(study.table, study.known, negatives=given, classifier=classifier, **quick)
        for given in (None, negatives)
    )
    gaps = [
        r.table.loc[study.hidden, "score"].mean() - r.table.loc[lookalikes, "score"].mean()
        for r in (plain, told)
    ]
    assert gaps[1] > gaps[0] + 0.05
    assert (told.table["negative"].sum(), told.settings["n_compared"]) == (20, 160)
    with pytest.raises(AdaSamplingError, match="Both positives and negatives hold 'G3'"):
        ada.prioritize(study.table, study.known, negatives=["G3", "G100"])


class Spy:
    name = "spy"

    def __init__(self, answer=None):
        self.taught, self.answer = [], answer

    def prepare(self, ids):
        self.count = len(ids)

    def learn(self, positives):
        self.taught.append(set(positives))
        return np.arange(self.count) % 7 if self.answer is None else self.answer


def test_a_source_of_ones_own_is_never_shown_a_held_out_positive(study, quick):
    spy, folds = Spy(), {gene: at % 2 for at, gene in enumerate(study.known)}
    ada.prioritize(study.table, study.known, evidence=[spy], **quick | {"cv": folds, "n_rounds": "auto"})
    assert spy.taught == [set(range(20)), set(range(1, 20, 2)), set(range(0, 20, 2))]


@pytest.mark.parametrize("name", ["motif", "table", "signature"])
def test_a_source_of_ones_own_may_have_any_name_and_attributes(study, quick, name):
    spy = Spy()
    vars(spy).update(name=name, table=study.table, freeze=True, column_direction=1, beside="")
    ranking = ada.prioritize(study.table, study.known, evidence=[spy], **quick)
    assert (ranking.motif, len(ranking.sources)) == (None, 2)


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ([Spy(np.ones(3))], r"'spy' returned shape \(3,\)"),
        ([Spy(np.full(200, np.nan))], "'spy' returned NaN"),
        (pd.DataFrame({"a": ["G1"], "b": ["G2"]}), "holds a DataFrame. Wrap it"),
        (["string.tsv"], "only in the obsp of an AnnData"),
    ],
)
def test_what_is_no_source_is_refused(study, quick, evidence, message):
    with pytest.raises(AdaSamplingError, match=message):
        ada.prioritize(study.table, study.known, evidence=evidence, **quick)


@pytest.mark.parametrize("kind", ["features", "network", "annotations", "sequences"])
def test_a_source_that_knows_little_but_the_positives_brings_a_caution(study, quick, kind):
    rng, known = np.random.default_rng(0), [*study.known, "G150"]
    options = {
        "features": {"evidence": Features(pd.DataFrame(rng.normal(size=(21, 5)), known))},
        "network": {"evidence": Network(pd.DataFrame({"a": known[:-1], "b": known[1:]}))},
        "annotations": {"evidence": Annotations({gene: [gene] for gene in known})},
        "sequences": {"sequences": ["RRASV"] * 20 + [None] * 180},
    }[kind]
    with pytest.warns(AdaSamplingWarning):
        ranking = ada.prioritize(study.table, study.known, **options, **quick)
    assert "knows 100% of the positives, but " in ranking.verdict


def test_a_source_that_knows_no_positive_is_named(study, quick):
    terms = Annotations({"far": study.table.index[100:150]}, name="GO")
    with pytest.warns(AdaSamplingWarning, match="No positive is known to the source 'GO'"):
        ada.prioritize(study.table, study.known, evidence=[terms], **quick)


def test_a_ranking_is_pickled_without_a_wide_table_or_a_lambda(quick):
    wide = np.random.default_rng(0).normal(size=(100, 4000))
    classifier = make_pipeline(FunctionTransformer(lambda X: X), GaussianNB())
    ranking = ada.prioritize(wide, range(10), classifier=classifier, **quick)
    assert len(packed := pickle.dumps(ranking)) < wide.nbytes / 10
    assert pickle.loads(packed).table.equals(ranking.table)


def test_a_ranking_does_not_keep_the_callers_data_alive(study, quick):
    adata = anndata.AnnData(study.table)
    ranking, alive = ada.prioritize(adata, study.known, **quick), weakref.ref(adata)
    del adata
    gc.collect()
    assert alive() is None
    assert len(ranking.table) == 200
