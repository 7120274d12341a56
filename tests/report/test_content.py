"""What the file holds, without a browser."""

import re
from dataclasses import replace
from html import escape, unescape

import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import adasampling as ada
from adasampling._ranking import Options
from adasampling._report import evidence, listing, screens, sets
from adasampling._report import labels as label_pages
from adasampling._report.tables import numbers, texts

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")


def unpacked(packed):
    if "steps" in packed:
        return (np.cumsum(packed["steps"]) / packed["scale"]).tolist()
    if "multiples" in packed:
        return [None if value is None else value / packed["scale"] for value in packed["multiples"]]
    return [packed["words"][code] for code in packed["codes"]] if "codes" in packed else packed["words"]


def frame(table):
    return pd.DataFrame({column["key"]: unpacked(column["values"]) for column in table})


def listed(data, at=0):
    rows = np.array(unpacked(data["sets"][at]["rows"]), dtype=int)
    return frame(data["sets"][at]["columns"]).set_axis(frame(data["rows"])["id"].to_numpy()[rows])


@given(st.lists(st.none() | st.integers(-(10**6), 10**6)), st.booleans())
def test_numbers_survive_packing(thousandths, in_order):
    if in_order:
        thousandths = sorted(value for value in thousandths if value is not None)
    values = [None if value is None else value / 1000 for value in thousandths]
    assert unpacked(numbers(values, 3)) == values


@given(st.lists(st.text(max_size=2) | st.sampled_from(["a", "NA", None, 7, ("a", 1)])))
def test_texts_survive_packing(values):
    assert unpacked(texts(values)) == ["" if value is None else str(value) for value in values]


@given(st.lists(st.booleans()), st.integers(0, 30))
def test_a_cut_fills_its_room_with_the_best_of_both_kinds(is_known, count):
    is_known = np.array(is_known, dtype=bool)
    wanted = listing.most_wanted(is_known, count)
    assert wanted.sum() == min(count, len(is_known))
    for kind in (is_known, ~is_known):
        assert wanted[kind].tolist() == sorted(wanted[kind], reverse=True)
        assert wanted[kind].sum() >= min(kind.sum(), count // 2)


@pytest.mark.parametrize("kind", ["ranking", "screen", "labels"])
def test_the_summary_is_plain_html_that_needs_no_network(kind, request, written):
    result = request.getfixturevalue(kind)
    page = written(result, title="</title><b>", notes=["<b>note"])
    assert escape(result.verdict[:40], quote=False) in page.summary
    assert "&lt;b&gt;note" in page.summary
    assert not re.search("<(b|i|u|s|img)[ >]", page.summary)
    assert page.text.count("</script>") == 2
    assert set(re.findall(r'(?:src|href)="(data:|.)', page.summary)) == {"data:", "#"}
    assert "default-src 'none'" in page.summary
    assert written(result, title="</title><b>", notes="<b>note").text == page.text


def test_every_row_has_its_rank_and_its_sources(ranking, written):
    page = written(ranking)
    rows, explained = listed(page.data), page.data["sets"][0]["explained"]
    assert rows.index.tolist() == ranking.table.index.tolist()
    np.testing.assert_allclose(rows["score"], ranking.table["score"], atol=1e-5)
    assert unpacked(explained["places"]) == list(range(200))
    for place in (0, 30, 199):
        expected = ranking.explain(rows.index[place])
        for source in explained["sources"]:
            assert unpacked(source["lifts"])[place] == pytest.approx(
                expected["lift"][source["name"]], abs=0.006
            )
            assert unpacked(source["reasons"])[place] == expected["reason"][source["name"]]
    assert "This page is cut" not in page.summary


def test_the_methods_state_what_was_run(ranking, written):
    methods = re.search('id="methods-text"[^>]*>([^<]*)', written(ranking).summary)[1]
    auroc = f"AUROC of {ranking.validation['auroc'].iloc[0]:.3f}"
    for fact in ("200 rows", "20 known", "net v7", "3 members", "2-fold", auroc, ada.__version__):
        assert fact in methods


def paragraph(page):
    return unescape(re.search('id="methods-text"[^>]*>([^<]*)', page.summary)[1])


@pytest.mark.parametrize(
    "option", sorted(Options.__annotations__.keys() - {"n_jobs", "progress", "pretrained", "other_sets"})
)
def test_no_option_is_left_out_of_the_methods(option, study, quick, written):
    ids, windows = study.table.index, ["ARASP", "KKDTE"] * 100
    value, words = {
        "axis": ("var", "columns of the data"),
        "layer": ("scaled", "layer “scaled”"),
        "use_rep": ("X_pca", "“X_pca”"),
        "evidence": (ada.evidence.Features(study.table, name="extra", release="v2"), "extra v2"),
        "weights": (dict.fromkeys(study.known, 2), "by given weights"),
        "negatives": (ids[100:103], "3 known negatives"),
        "candidates": (ids[50:54], "only 4 candidates"),
        "sequences": (windows, "sequence windows"),
        "substrates": (["FRARSTSLNERPK"], "outside the table"),
        "groups": (np.arange(200) // 2, "held out together"),
        "background": (ids[20:90], "background was 70 rows"),
        "privileged": (study.table, "Privileged features"),
        "aliases": ({"old": "G1"}, "table of aliases"),
        "duplicates": ("max", "merged by “max”"),
        "classifier": ("lda", "“lda”"),
        "classifier_params": ({"C": 2}, "'C': 2"),
        "n_estimators": (4, "4 members"),
        "n_rounds": (1, "1 adaptive sampling round"),
        "sample_factor": (3, "up to 3 unlabeled"),
        "max_samples": (30, "at most 30 rows"),
        "cv": (3, "3-fold"),
        "random_state": (7, "seed 7"),
    }[option]
    data = anndata.AnnData(study.table, layers={"scaled": study.table}, obsm={"X_pca": study.table})
    data = {"axis": data.T, "duplicates": study.table.rename({"G199": "G198"})}.get(option, data)
    needed = {"substrates": {"sequences": windows}, "classifier_params": {"classifier": "ridge-logit"}}
    ranking = ada.prioritize(data, study.known, **quick | needed.get(option, {}) | {option: value})
    assert words in paragraph(written(ranking))


def test_rankings_that_were_made_differently_are_described_apart(study, quick, written):
    plain, told = (ada.prioritize(study.table, study.known, negatives=n, **quick) for n in (None, ["G99"]))
    parts = {part[:5]: part for part in paragraph(written({"plain": plain, "told": told})).split("For '")}
    assert "known negative" in parts["told'"]
    assert "known negative" not in parts["plain"]


def test_doubt_comes_first(study, quick, ranking, written):
    noise = ada.prioritize(study.table, study.table.index[7::17], **quick)
    assert re.search("verdict doubtful.*no better than chance", written(noise).summary, re.DOTALL)
    famous = replace(ranking, settings=ranking.settings | {"beats_fame": False}, cautions=["Beware."])
    summary = written(famous).summary
    assert re.search("verdict doubtful.*well studied.*Caution.</strong> Beware", summary, re.DOTALL)
    assert summary.count("Beware") == 1


def test_rankings_of_different_tables_share_a_page(study, quick, written):
    options = quick | {"cv": None}
    one = ada.prioritize(study.table[:150], study.known, **options)
    two = ada.prioritize(study.table[10:], study.hidden, **options)
    page = written({"one": one, ("two", 2): two})
    assert "Not validated" in page.summary
    assert "not cross-validated" in page.summary
    assert len(frame(page.data["rows"])) == 200
    for at, each in enumerate((one, two)):
        assert listed(page.data, at).index.tolist() == each.table.index.tolist()


@pytest.mark.parametrize(
    "ids",
    [
        pd.RangeIndex(200),
        pd.Index([f"G{number % 150}" for number in range(200)]),
        pd.MultiIndex.from_product([range(100), ["a", "b"]]),
    ],
    ids=["numbers", "repeated", "pairs"],
)
def test_any_index_is_listed(ids, study, quick, written):
    table, known = study.table.set_axis(ids), np.arange(200) < 20
    ranking = ada.prioritize(table, known, duplicates="keep", **quick)
    rows = listed(written(ranking).data)
    assert rows.index.tolist() == [*map(str, ranking.table.index)]
    assert (rows["status"] == "known").tolist() == ranking.table["known"].tolist()
    screen = ada.screen(table, {"a": known, "b": known[::-1]}, duplicates="keep", **quick)
    assert (listed(written(screen).data)["status"] == "known").sum() == screen.validation["n_positives"]["a"]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_a_ranking_of_a_file_that_is_closed_is_still_reported(
    form, study, quick, written, tmp_path, monkeypatch
):
    monkeypatch.setattr("adasampling._features.preparation.MOST_ROWS_SAMPLED", 100)
    anndata.AnnData(form(study.table.to_numpy()), study.table[[]]).write_h5ad(tmp_path / "genes.h5ad")
    backed = anndata.read_h5ad(tmp_path / "genes.h5ad", backed="r")
    ranking = ada.prioritize(backed, study.known, **quick)
    backed.file.close()
    rows = listed(written(ranking).data)
    assert (
        rows.query("status != 'known'")["why"].iloc[0]
        == ranking.table.query("not known")["top_features"].iloc[0]
    )


def test_a_screen_agrees_with_its_sets_and_fits_no_fold(screen, written, monkeypatch):
    expected = screen["second"]
    monkeypatch.delattr(type(screen), "__getitem__")
    data = written(screen).data
    at = [each["name"] for each in data["sets"]].index("second")
    rows = listed(data, at)
    assert rows.index.tolist() == expected.table.index.tolist()
    np.testing.assert_array_equal(rows["held_out_rank"], expected.table["held_out_rank"])
    lifts = {
        source["name"]: unpacked(source["lifts"])[0] for source in data["sets"][at]["explained"]["sources"]
    }
    assert lifts == pytest.approx(expected.explain(rows.index[0])["lift"].to_dict(), abs=0.006)
    assert (
        frame(data["best"]).set_axis(frame(data["rows"])["id"])["best"].to_dict()
        == screen.best["best"].to_dict()
    )
    assert frame(data["matching"]).iloc[0][["given", "how"]].tolist() == ["lost", "not found"]


def test_a_long_ranking_is_cut_and_says_so(ranking, written, monkeypatch):
    monkeypatch.setattr(listing, "MOST_ROWS", 60)
    monkeypatch.setattr(evidence, "MOST_EXPLAINED", 30)
    monkeypatch.setattr(evidence, "MOST_EDGES", 10)
    page = written(ranking)
    assert re.search("cut to stay small.* 60 of the 200 rows.* best 30 rows.* 10 of .. links", page.summary)
    rows = listed(page.data)
    assert rows["rank"].tolist() == ranking.table["rank"][rows.index].tolist()
    assert (len(rows), (rows["status"] == "known").sum()) == (60, 20)
    assert len(page.data["networks"][0]["gaps"]) == 10


def test_a_wide_screen_is_cut_but_keeps_each_row_under_its_best_set(screen, written, monkeypatch):
    monkeypatch.setattr(listing, "MOST_ENTRIES", 40)
    monkeypatch.setattr(listing, "N_BEST_SETS", 2)
    monkeypatch.setattr(sets, "MOST_SETS", 2)
    monkeypatch.setattr(screens, "MOST_SETS_EXPLAINED", 1)
    assert re.search("2 sets with the clearest signal, of 3.*of the first 1 set", written(screen).summary)
    monkeypatch.setattr(sets, "MOST_SETS", 3)
    page = written(screen)
    assert "Each set lists 13 rows" in page.summary
    for at, each in enumerate(page.data["sets"]):
        rows = listed(page.data, at)
        assert set(screen.best.index[screen.best["best"] == each["name"]]) <= set(rows.index)
        assert rows["rank"].tolist() == screen.scores[each["name"]].rank(ascending=False)[rows.index].tolist()


def test_many_labels_are_cut_to_the_doubtful_and_a_sample(labels, written, monkeypatch):
    monkeypatch.setattr(label_pages, "MOST_DOUBTFUL", 25)
    monkeypatch.setattr(label_pages, "MOST_SAMPLED", 40)
    page = written(labels)
    rows = frame(page.data["rows"])
    assert f"It lists {len(rows)} of the 180 rows" in page.summary
    assert set(rows.query("status == 'flagged'")["id"]) == set(labels.table.query("flagged").index)
    assert sum(unpacked(page.data["map"]["sampled"])) == 40
    assert frame(page.data["summary"])["n_rows"].sum() == 175


def test_the_table_of_relabel_is_enough(labels, written):
    page = written(labels.table)
    assert "<h1>Label report</h1>" in page.summary
    assert "18 of 175 labels look wrong" in page.summary
    assert page.data["rows"] == written(labels).data["rows"]


def test_labels_without_signal_are_not_called_sound(written):
    values = np.random.default_rng(0).normal(size=(60, 3))
    model = ada.fit_labels(values, np.arange(60) % 2, n_estimators=3, n_jobs=1)
    for result in (model, model.table):
        assert re.search("verdict doubtful.*could not be checked", written(result).summary, re.DOTALL)


@pytest.mark.parametrize("result", [{}, {"a": 1}, pd.DataFrame({"score": [1]}), None])
def test_anything_else_is_refused(result, tmp_path):
    with pytest.raises(ada.AdaSamplingError, match="write_report takes"):
        ada.write_report(result, tmp_path / "report.html")
    assert not list(tmp_path.iterdir())
