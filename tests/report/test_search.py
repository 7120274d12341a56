"""The search box, in a browser."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import adasampling as ada
from adasampling._ids import IdMatcher
from adasampling._ids.orthologues import match_orthologues

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
NAMED = ["SEPTIN2", "SEPTIN6", "CCN3", "RPL10", "PLXNA1", "ACTN2", "ACTN1", "A2M", "TTN", "QARS1", "EPRS1"]
NAMED += ["TNNT2", "TNNI3", "SGCG", "SLC25A5", "MAPK1", "EPHB2", "IL6", "COL1A1", "COL7A1"]
NAMED += ["NAT1", "NAT2", "C5", "CLTC"]


@pytest.fixture(scope="module")
def human():
    ids = [*(f"X{number}" for number in range(60)), *NAMED]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(len(ids), 2)), ids, ["a", "b"])
    return ada.prioritize(table, ids[:10], aliases="hgnc", n_estimators=3, n_rounds=0, cv=0, n_jobs=1)


def test_searching_by_part_of_an_id_by_alias_and_by_word(page, ranking):
    page.open(ranking)
    page.search("set-table", "g15")
    assert page.ids("set-table")[0] == "G15"  # although it is known, and the page began with candidates
    assert set(page.ids("set-table")[1:11]) == {f"G15{digit}" for digit in range(10)}
    page.search("set-table", "old-name")
    assert page.column("set-table") == ["G150for old-name"]
    assert f"Rank {ranking.table['rank']['G150']} of 200" in page.find("#set-detail").text
    page.search("set-table", "linked to")
    assert page.ids("set-table")
    assert all("linked to" in why for why in page.column("set-table", 5))
    page.search("set-table", "zzz")
    assert "Nothing matches" in page.find("#set-table").text
    page.click("#ids-table", "Not matched")
    assert page.column("ids-table") == ["<b>lost"]


def test_a_pasted_list_is_matched_as_the_command_matches_it(page, human):
    given = ["SEPT2", "nil", "NOV", "QARS", "ENSG00000155657.12", "88"]
    matches = IdMatcher(human.table.index, "hgnc").match(given)
    expected = [gene for gene in human.table.index if gene in matches.found.values()]
    assert set(expected) == {"SEPTIN2", "CCN3", "TTN", "ACTN2"}
    page.open(human)
    for text in (
        "\r\n".join(given) + "\r\n",
        ", ".join(given) + ",",
        "\t".join(f'"{name}"' for name in given),
        " ".join(given),
        "; ".join(given),
        str(given),
        f"c({str(given)[1:-1]})",
    ):
        page.paste("set-table", text)
        assert page.ids("set-table") == expected, text
        assert page.texts("#set-table .notice p") == [
            "Found 4 of 6. Left out 1 as ambiguous.",
            "Not found: nil",
            f"Ambiguous: QARS could be {' or '.join(matches.ambiguous['QARS'])}",
        ]
    assert page.is_in_view("#set-table .notice p:last-child")
    assert page.exported("set-table", "ranking")["given"]["CCN3"] == "NOV"
    page.click("#set-table .notice", "QARS1")
    assert set(page.ids("set-table")) == {*expected, "QARS1"}
    page.search("set-table", "SEPT2,")
    assert page.ids("set-table") == ["SEPTIN2"]


def test_a_short_list_does_not_take_over_the_names_of_other_rows(page, genes):
    options = genes.options | {"aliases": {"TWO": ["G20", "G21"], "FAR": ["G90", "G91"]}}
    page.open(ada.prioritize(genes.table, genes.known, candidates=["G20", "G199"], **options))
    page.search("set-table", "two, far, G199")
    assert page.ids("set-table") == ["G199"]
    assert page.texts("#set-table .notice p")[1:] == [
        "Ambiguous: two could be G20 or G21",
        "Ambiguous: far could be G90 or G91",
    ]


def test_the_words_of_a_name_find_its_gene_in_any_order(page, human):
    page.open(human)
    for text in ("alpha actinin 2", "Alpha-actinin-2", "actinin, alpha 2"):
        page.search("set-table", text)
        assert page.ids("set-table") == ["ACTN2"]
    page.search("set-table", "actinnin 2")
    assert page.ids("set-table") == []
    firsts = {"ERK 2": "MAPK1", "IL 6": "IL6", "troponin T2, cardiac type": "TNNT2"}
    for text, gene in (firsts | {"collagen type I alpha 1 chain": "COL1A1"}).items():
        page.search("set-table", text)
        assert page.ids("set-table")[0] == gene
        assert "A2M" not in page.ids("set-table")


def test_the_list_of_a_mouse_study_is_matched_by_orthologues(page, human):
    given = ["Hc", "Nat1", "Ttn"]
    expected = match_orthologues(given, "mouse").found
    assert expected == {"Hc": "C5", "Nat1": "NAT2", "Ttn": "TTN"}
    page.open(replace(human, settings=human.settings | {"species": "mouse"}))
    page.paste("set-table", "\n".join(given))
    assert set(page.ids("set-table")) == set(expected.values())
    page.search("set-table", "NAT1")
    assert page.ids("set-table")[0] == "NAT1"


def test_a_site_is_found_however_it_is_written(page, kinome):
    page.open(kinome)
    given = ["p25_s20", "P26 S20", "P27(Ser20)", "P28;20;", "P29-pS20", "AKT1S1_S246", "P30_T20"]
    expected = IdMatcher(kinome.scores.index).match(given).found.values()
    for joint in ("\n", " "):
        page.paste("rows-table", joint.join(given))
        assert set(page.ids("rows-table")) == {*expected, "P22;S20;"}  # which the run matched by its window
        assert page.texts("#rows-table .notice p") == ["Found 6 of 7.", "Not found: P30_T20"]
    page.search("rows-table", "P7, p8")
    assert set(page.ids("rows-table")) == {"P7;S20;", "P8;S20;"}
