"""The page, in a browser: its tables, details and plots."""

from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from selenium.webdriver import Keys

import adasampling as ada
from adasampling._report import evidence, listing

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")


def test_filtering_sorting_and_turning_pages(page, ranking):
    page.open(ranking)
    candidates, known = ranking.table.query("not known"), ranking.table.query("known")
    assert page.column("set-table") == candidates.index[:15].tolist()
    page.click("#set-table", "Next")
    assert page.column("set-table") == candidates.index[15:30].tolist()
    page.click("#set-table", "Known")
    assert page.column("set-table") == known.index[:15].tolist()
    page.click("#set-table thead", "Row")
    assert page.column("set-table") == [f"G{number}" for number in range(15)]
    page.click("#set-table thead", "Row")
    assert page.column("set-table")[0] == "G19"
    assert page.texts('#set-table [aria-sort="descending"]') == ["Row"]


def test_a_chosen_gene_shows_its_sources_and_its_neighbours(page, ranking):
    page.open(ranking)
    page.search("set-table", "G20")
    expected = ranking.explain("G20")
    assert page.texts("#set-detail .lifts strong") == expected.index.tolist()
    assert page.texts("#set-detail .lifts .aside") == [reason for reason in expected["reason"] if reason]
    partners = page.texts("#set-detail [role=button] text")
    assert (set(partners[:2]), set(partners[2:])) == ({"G19", "G7"}, {"G21", "G33"})
    page.click("#set-detail", "G7")
    assert page.texts("#set-detail h3") == ["G7known"]
    assert page.texts('#set-table [aria-current="true"] button') == ["G7"]


def test_a_short_list_still_shows_known_neighbours(page, genes):
    page.open(ada.prioritize(genes.table, genes.known, candidates=["G20", "G199"], **genes.options))
    assert page.column("set-table") == ["G20", "G199"]
    assert set(page.texts("#set-detail .node text")) == {"G20", "G19", "G7"}


def test_hostile_ids_stay_text_in_the_page_and_its_exports(page, genes, ranking):
    page.open(ranking)
    page.search("set-table", "</script>")
    assert page.texts("#set-detail h3") == [f"{genes.hostile[0]}candidate"]
    assert page.texts("main :is(img, b, u, s)") == []
    page.search("set-table", Keys.BACKSPACE)
    page.click("#set-table thead", "Score")
    page.click("#set-table thead", "Score")
    expected = ranking.table.query("not known")[::-1]

    path = page.export("set-table", "Excel", "ranking.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}
    book = pd.read_excel(path, dtype={"id": str}, engine="calamine").set_index("id")
    assert set(book.index) == set(expected.index)
    assert book["score"].is_monotonic_increasing
    np.testing.assert_allclose(book["score"][expected.index], expected["score"], atol=1e-5)

    text = pd.read_csv(page.export("set-table", "TSV", "ranking.tsv"), sep="\t", dtype={"id": str})
    assert text["id"].tolist() == [name.replace("=1+1", "'=1+1") for name in book.index]


def test_genes_can_be_narrowed_to_first_time_ones(page, ranking):
    table = ranking.table.assign(disease_gene=np.arange(200) % 2 == 0, name="a protein")
    account = replace(ranking._account, division=("disease_gene", "has a disease", "first-time"))
    page.open(replace(ranking, table=table, _account=account))
    page.click("#set-table", "No disease yet")
    assert page.column("set-table") == table.query("not known and not disease_gene").index[:15].tolist()
    assert "a protein" in page.find("#set-detail").text
    other = table.query("not known and disease_gene").index[:10].tolist()
    assert page.texts("#lists > div:last-child td:first-child") == other
    plain = next(name for name in other if name.isalnum())
    page.click("#lists", plain)
    assert page.find("#set-detail h3").text.startswith(plain)


def test_a_screen_opens_into_sets_and_rows(page, screen):
    page.open(screen)
    names = screen.validation.sort_values("auroc_low", ascending=False).index.tolist()
    assert page.column("sets-table") == [text.split()[0] for text in page.texts(".heat tbody th")] == names
    assert page.texts("#skipped-table tbody td")[0] == "tiny"
    page.click("#sets-table tbody", "noise")
    assert page.browser.switch_to.active_element.text == "noise"
    assert "no better than chance" in page.find("#set-verdict").text
    assert page.column("set-table") == screen.top(15).query("set == 'noise'")["id"].tolist()

    page.search("rows-table", "G45")
    assert page.texts("#rows-detail table button") == screen.scores.loc["G45"].nlargest().index.tolist()
    page.click("#rows-detail", "second")
    assert page.texts("#set-name, #set-detail h3") == ["second", "G45known"]

    page.search("sets-table", "first")
    assert page.texts(".heat tbody th") == ["<u>first see caution"]
    page.click(".heat tbody td:nth-child(3)")
    assert page.texts("#set-detail h3") == [page.texts(".heat thead th")[1] + "candidate"]
    assert page.texts("main :is(img, b, u, s)") == []


def test_every_site_says_why_its_best_kinase_fits(page, kinome, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_EXPLAINED_OF_SETS", 6)
    page.open(kinome)
    page.search("rows-table", "P55;S20;")
    assert "Why ERK fits it best" in page.texts("#rows-detail h4")
    reason = kinome["ERK"].explain("P55;S20;")["reason"]["motif"]
    assert page.texts("#rows-detail .lifts .aside") == [reason]
    assert reason.startswith("has P at +1")
    script = "return [...document.querySelectorAll('#rows-detail .logo [transform]')]"
    assert max(page.run(f"{script}.map(n => [n.getCTM().d, n.textContent])"))[1] == "P"
    page.search("rows-table", "P149;S20;")
    assert "Too little is known of it" in page.find("#rows-detail").text
    page.search("rows-table", Keys.BACKSPACE)
    table = page.exported("rows-table", "sites")
    assert table["why"].notna().sum() == 150
    of_akt = table["why"][[f"P{number};S20;" for number in range(30)]]
    assert set(of_akt[~of_akt.str.contains("R at −3")]) <= {"little speaks for it"}
    assert of_akt.str.contains("R at −3").sum() > 20


def test_a_best_kinase_without_signal_is_marked_and_a_skipped_one_named(page, kinome):
    page.open(kinome)
    page.search("rows-table", kinome.best.query("best == 'NOISE'").index[0])
    assert page.texts("#rows-table tbody tr:first-child .of-best") == ["NOISE no signal"]
    assert page.texts("#rows-detail tbody td")[0].endswith("no signal")
    assert set(page.texts(".heat tbody th")) == {"AKT", "ERK", "NOISE no signal"}
    page.search("rows-table", "P3;S20;")
    assert page.texts("#rows-table tbody tr:first-child .of-best") == ["AKT"]
    assert "Skipped 1 kinase: RARE" in page.find("#skipped").text
    page.search("sets-table", "rare")
    assert page.find("#sets-table .notice").text == f"RARE: skipped. {kinome.skipped['RARE']}"


def test_a_heatmap_cell_that_is_not_listed_opens_its_own_row(page, kinome, monkeypatch):
    monkeypatch.setattr(listing, "MOST_ENTRIES", 30)
    monkeypatch.setattr(listing, "N_BEST_SETS", 1)
    page.open(kinome)
    words = page.find('.heat [aria-label$="not listed"]').get_attribute("aria-label")
    page.click(".heat", words)
    assert page.heading("rows-detail") == words.split()[0]
    assert page.is_in_view("#rows-detail h3")


def test_a_patient_has_terms_diseases_and_no_known_genes(page):
    terms = ["Aortic root aneurysm", "Ectopia lentis", "Arachnodactyly"]
    result = ada.prioritize_patient(terms, excluded=["Seizure"], candidates=["FBN1", "TTN", "OR4F5"])
    page.open(result)
    assert page.browser.title == "Candidate genes for a patient"
    assert page.texts("#terms dd") == [result.settings["terms"], result.settings["excluded"]]
    assert page.texts("#lists h3") == ["Known disease genes", "Genes with no disease yet"]
    assert page.heading("set-detail") == "FBN1"
    assert result.table["matching_terms"]["FBN1"] in page.texts("#set-detail dd")
    assert "of a similar disease" in page.texts("#set-detail .legend li")


def test_activities_link_the_matrix_the_table_and_the_details(page, activities):
    page.open(activities)
    assert page.texts("#overview thead th") == ["<b>EGF</b>", "drug"]
    assert sorted(page.ids("activities-table")) == ["TWIN", "TWIN", "UP", "UP"]
    expected = activities.set_index(["kinase", "contrast"]).loc[("UP", "drug")]
    page.click("#overview", f"{expected['activity']:.1f}")
    assert page.texts("#activities-detail h3") == ["UPdown"]
    assert page.texts("#activities-detail .sites") == [expected["sites"]]
    assert float(page.texts("#activities-detail dd")[3]) == pytest.approx(
        expected["q_value"], rel=0.05, abs=0
    )
    page.click("#activities-detail", "TWIN")
    page.click("#activities-detail", "<b>EGF")
    assert page.texts("#activities-detail h3") == ["TWINup"]
    page.travel(-2)
    assert page.texts("#activities-detail h3") == ["UPdown"]
    page.search("activities-table", "G55")
    assert page.ids("activities-table") == ["FLAT", "FLAT"]
    assert "Skipped 1 kinase: UNSEEN" in page.find("#skipped").text
