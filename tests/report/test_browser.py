"""The page, driven in Chromium. The fixture fails a test whose page logs any error."""

from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import adasampling as ada

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
# The codes of WebDriver.
ENTER, UP, DOWN, PAGE_DOWN = "\ue007", "\ue013", "\ue015", "\ue00f"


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


def test_searching_by_id_alias_word_and_list(page, ranking):
    page.open(ranking)
    page.search("set-table", "g15")
    assert page.column("set-table")[0] == "G15"  # although it is known, and the page began with candidates
    assert set(page.column("set-table")[1:11]) == {f"G15{digit}" for digit in range(10)}
    page.search("set-table", "old-name")
    assert page.texts("#set-table tbody button") == ["G150"]
    assert f"Rank {ranking.table['rank']['G150']} of 200" in page.find("#set-detail").text
    page.search("set-table", "G199; G15X, nil")
    assert page.column("set-table") == ["G199", "G151"]
    assert page.find("#set-table [role=status]").text.endswith("Not found: nil")
    page.search("set-table", "linked to")
    assert page.column("set-table")
    assert all("linked to" in why for why in page.column("set-table", 5))
    page.search("set-table", "zzz")
    assert "Nothing matches" in page.find("#set-table").text
    page.click("#ids-table", "Not matched")
    assert page.column("ids-table") == ["<b>lost"]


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


def test_the_keyboard_reaches_and_chooses_rows(page, ranking):
    page.open(ranking)
    ids = ranking.table.query("not known").index
    page.press("/", ENTER, DOWN, DOWN, UP, PAGE_DOWN)
    assert page.browser.switch_to.active_element.get_property("textContent") == ids[16]
    assert page.texts("#set-detail h3") == [f"{ids[16]}candidate"]
    page.press("/", "G20", ENTER)
    page.find("#set-detail [role=button]").send_keys(ENTER)
    assert page.texts("#set-detail h3 .tag") == ["known"]


def test_hostile_ids_stay_text_in_the_page_and_its_exports(page, genes, ranking):
    page.open(ranking)
    page.search("set-table", "</script>")
    assert page.texts("#set-detail h3") == [f"{genes.hostile[0]}candidate"]
    assert page.texts("main :is(img, b, u, s)") == []
    page.search("set-table", "\ue003")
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
    assert page.column("sets-table") == page.texts(".heat tbody th") == names
    assert page.texts("#skipped-table tbody td")[0] == "tiny"
    page.click("#sets-table tbody", "noise")
    assert page.browser.switch_to.active_element.text == "noise"
    assert "no better than chance" in page.find("#set-verdict").text
    assert page.column("set-table") == screen.top(15).query("set == 'noise'")["id"].tolist()

    page.search("rows-table", "G45")
    assert page.texts("#rows-detail button") == screen.scores.loc["G45"].nlargest().index.tolist()
    page.click("#rows-detail", "second")
    assert page.texts("#set-name, #set-detail h3") == ["second", "G45known"]

    page.search("sets-table", "first")
    assert page.texts(".heat tbody th") == ["<u>first"]
    page.find(".heat tbody td:nth-child(3)").click()
    assert page.texts("#set-detail h3") == [page.texts(".heat thead th")[1] + "candidate"]
    assert page.texts("main :is(img, b, u, s)") == []


def test_a_kinome_has_logos_and_finds_a_site_however_it_is_written(page):
    letters = np.random.default_rng(0).choice(list("ACDEFGHILMNQVW"), (150, 15))
    letters[:, 7], letters[:30, 4], letters[30:60, 8] = "S", "R", "P"
    sites = pd.DataFrame({"window": [*map("".join, letters)]}, [f"P{number};S20;" for number in range(150)])
    substrates = {"AKT": list(sites.index[:20]), "ERK": list(sites.index[30:50])}
    page.open(ada.assign_kinases(sites, substrates, cv=2, n_jobs=1))
    page.click("#sets-table tbody", "ERK")
    heights = page.browser.execute_script(
        "return [...document.querySelectorAll('.logo [transform]')].map(n => [n.getCTM().d, n.textContent])"
    )
    assert max(heights)[1] == "P"
    page.search("rows-table", "p25_s20")
    assert page.texts("#rows-table tbody td")[:3] == ["P25;S20;", sites["window"].iloc[25], "AKT"]


def test_labels_link_the_matrix_the_rows_and_the_map(page, labels):
    page.open(labels)
    flagged = labels.table.query("flagged")
    assert (
        page.column("rows-table") == flagged.sort_values("label_quality", kind="stable").index[:15].tolist()
    )
    page.click("#rows-table", "Unlabelled")
    assert set(page.column("rows-table")) == set(labels.table.index[-5:])
    page.click("#counts tbody tr:has(th [title='=mono'])", "6")
    expected = flagged[flagged["label"] == "=mono"]
    assert set(page.column("rows-table")) == set(expected.index)
    assert page.texts("#rows-detail .lifts strong")[0] == expected["suggested"].iloc[0] == "<b>T"

    points = labels.embedding.to_numpy()
    rightmost = points[:, 0].argmax()
    up = (points[rightmost, 1] - points[:, 1].min()) / np.ptp(points[:, 1])
    page.browser.execute_script(
        """const canvas = document.querySelector('#map canvas'), box = canvas.getBoundingClientRect();
        const [clientX, clientY] = [box.left + 0.975 * box.width, box.bottom - arguments[0] * box.height];
        canvas.dispatchEvent(new MouseEvent('click', {clientX, clientY}))""",
        float(30 + 840 * up) / 900,
    )
    assert page.texts('#rows-table [aria-current="true"] button') == [labels.table.index[rightmost]]
    page.find("#map select").send_keys("Novelty")
    assert "unlike every class" in page.find("#map").text


@pytest.mark.parametrize("kind", ["ranking", "screen", "labels"])
def test_a_phone_scrolls_only_down_and_the_summary_needs_no_scripts(page, kind, request):
    result = request.getfixturevalue(kind)
    page.tool.resize(page.browser, 360, 700)
    page.open(result, title="w" * 100)
    assert page.browser.execute_script("return document.documentElement.scrollWidth") == 360
    assert not page.find("#static-notice").is_displayed()
    page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        page.browser.refresh()
        shown = page.find("main").text
    finally:
        page.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    first = {"ranking": "G2", "screen": "<u>first", "labels": "c10"}[kind]
    assert all(text in shown for text in (result.verdict[:40], "with scripts on", first, "Methods"))
