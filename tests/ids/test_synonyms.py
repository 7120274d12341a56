import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import adasampling as ada
from adasampling._ids import IdMatcher, current_names, gain_from_hgnc
from adasampling._ids.hgnc import gene_table

AARS1 = {
    "AARS1": "current symbol",
    "AARS": "previous symbol",
    "AlaRS": "alias",
    "16": "Entrez id",
    "ENSG00000090861.15": "Ensembl id",
    "P49588": "UniProt id",
    "hgnc:20": "HGNC id",
}


def match(ids, wanted, aliases="hgnc"):
    return IdMatcher(pd.Index(ids), aliases).match(wanted)


@pytest.mark.parametrize("row", [*AARS1, 16])
def test_every_kind_of_id_matches_every_other(row):
    wanted = [*AARS1, 16.0]
    assert match([row, "TP53"], wanted).found == dict.fromkeys(wanted, row)


def test_the_rule_behind_each_match_is_kept():
    assert match(["AARS1"], [*AARS1, "aars1"]).how == AARS1 | {"AARS1": "exact", "aars1": "spelling"}
    assert match(["AARS"], ["16"]).how == {"16": "Entrez id to previous symbol"}


def test_the_row_with_the_strongest_claim_wins():
    assert match(["AlaRS", "AARS", "AARS1"], ["16"]).found == {"16": "AARS1"}
    assert match(["AlaRS", "AARS"], ["16"]).found == {"16": "AARS"}
    assert match(["CXorf22", "CXorf30"], ["CFAP47"]).ambiguous == {"CFAP47": ["CXorf22", "CXorf30"]}


@pytest.mark.parametrize(("symbol", "other"), [("VARS2", "VARS1"), ("HLA-H", "HFE")])
def test_a_current_symbol_never_stands_for_another_gene(symbol, other):
    assert match([other], [symbol]).unmatched == [symbol]
    assert match([symbol], [other]).unmatched == [other]


def test_a_shared_name_is_ambiguous_even_if_the_table_has_one_of_its_genes():
    assert match(["QARS1"], ["QARS"]).ambiguous == {"QARS": ["EPRS1", "QARS1"]}
    assert match(["QARS"], ["QARS1"]).ambiguous == {"QARS1": ["QARS"]}


def test_a_row_is_not_a_gene_that_has_a_row_of_its_own():
    assert match(["QARS", "EPRS"], ["QARS1", "EPRS1"]).found == {"QARS1": "QARS", "EPRS1": "EPRS"}


@settings(max_examples=20, deadline=None)
@given(st.integers(0, 2**31))
def test_two_current_symbols_never_match(seed):
    symbols = gene_table()["symbol"].sample(3000, random_state=seed).tolist()
    assert not match(symbols[:1500], symbols[1500:]).found


def test_a_table_with_kinds_keeps_the_precedence():
    rows = [("X", "A", "alias"), ("X", "B", "previous symbol"), ("A", "B", "previous symbol")]
    aliases = pd.DataFrame(rows, columns=["alias", "id", "kind"])
    assert match(["A", "B"], ["X"], aliases).found == {"X": "B"}
    assert not match(["B"], ["A"], aliases).found
    with pytest.raises(ada.AdaSamplingError, match="not 'old'"):
        match(["A"], ["X"], aliases.assign(kind="old"))


def test_a_path_is_no_table_of_aliases():
    with pytest.raises(ada.AdaSamplingError, match="read_aliases"):
        match(["A"], ["A"], "aliases.tsv")


def test_current_names():
    names = current_names(["AARS", "nothing", "QARS", 7157])
    assert names["symbol"].tolist() == ["AARS1", None, None, "TP53"]
    assert names.loc[7157, "name"] == "tumor protein p53"


def test_the_gain_from_hgnc_is_counted():
    assert gain_from_hgnc(pd.Index(["AARS", "TP53"]), ["AARS1", "7157", "nothing"]) == 2


def test_all_aliases_lead_where_a_list_of_them_would():
    matcher = IdMatcher(pd.Index(["AARS", "QARS", "SEPTIN6", "RPL10", "TP53", "x1"]), "hgnc")
    outcomes = {name: rest for names, *rest in matcher.by_all_aliases() for name in names}
    assert outcomes["p49588"] == [["AARS"], True]
    assert outcomes["sept2"] == [[], False]  # SEPTIN6 has it as an alias, but it was the symbol of SEPTIN2
    names = [name for name, (rows, _) in outcomes.items() if rows and name not in ("aars", "qars")]
    matches = matcher.match([*names, "nov", "sept2"])
    assert matches.found == {name: outcomes[name][0][0] for name in names if outcomes[name][1]}
    assert matches.ambiguous == {name: outcomes[name][0] for name in names if not outcomes[name][1]} != {}


def test_the_gain_equals_what_matching_would_find():
    rows = ada.datasets.genes().index
    lost = match(rows, gene_table()["symbol"], None).unmatched
    for wanted in (lost, ["QARS1"], ["C11orf98"]):
        assert gain_from_hgnc(rows, wanted) == len(match(rows, wanted).found)
