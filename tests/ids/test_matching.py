import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adasampling as ada
from adasampling._ids import IdMatcher, dates_among

names = st.text("aAbST_;.-19 ", max_size=7) | st.text(max_size=5) | st.integers(0, 20)


def match(ids, wanted, aliases=None):
    return IdMatcher(pd.Index(ids), aliases).match(wanted)


@pytest.mark.parametrize(
    ("given", "known"),
    [
        (" tp53\u00a0", "TP53"),
        ("ENSG00000141510.17", "ENSG00000141510"),
        ("ENSG00000141510", "ENSG00000141510.3"),
        ("AKT1S1;T318", "AKT1S1;318;"),
        ("akt1s1_T318", "AKT1S1;318;"),
        ("AKT1S1;318;", "AKT1S1_T318"),
        ("TSC2_S939-p", "TSC2;939;"),
        ("TSC2.S939s", "TSC2;939;"),
        (7157, "7157"),
        ("7157", 7157),
    ],
)
def test_spellings_of_one_id(given, known):
    assert match([known, "OTHER"], [given]).found == {given: known}


@pytest.mark.parametrize(
    ("given", "known"),
    [("AKT1S1;S318", "AKT1S1;T318"), ("AKT1S1;31;", "AKT1S1;318;"), ("AC0012.1", "AC0012.2"), ("7", "007")],
)
def test_different_ids_never_match(given, known):
    assert match([known], [given]).unmatched == [given]


def test_an_exact_match_settles_what_is_otherwise_ambiguous():
    matches = match(["Cat", "CAT"], ["CAT", "cat"])
    assert (matches.found, matches.ambiguous) == ({"CAT": "CAT"}, {"cat": ["Cat", "CAT"]})


def test_aliases_are_a_last_resort():
    aliases = pd.DataFrame([("p53", "TP53"), ("FUS", "TP53"), ("both", "TP53"), ("both", "FUS")])
    matches = match(["TP53", "FUS"], ["P53", "FUS", "both"], aliases)
    assert (matches.found, matches.unmatched) == ({"P53": "TP53", "FUS": "FUS"}, ["both"])


def test_dates_are_told_from_symbols():
    assert dates_among(["01-Mar", "MARCH1", "2021-09-02", "SEPT2", "DEC1"]) == ["01-Mar", "2021-09-02"]


def test_site_proteins():
    assert ada.site_proteins(["TSC2;939;", "Tsc2_T1462"]) == ["TSC2", "TSC2"]
    with pytest.raises(ada.AdaSamplingError, match="'TP53'"):
        ada.site_proteins(["TP53"])


@given(st.lists(names, min_size=1, max_size=8), st.lists(names | st.none() | st.floats(), max_size=8))
def test_every_id_is_found_or_reported_whatever_the_table_order(ids, wanted):
    matches = match(ids, wanted + ids)
    assert len(matches.found) + len(matches.unmatched) == len(set(wanted + ids))
    assert all(matches.found[known] == known for known in ids)
    assert set(matches.found.values()) == set(ids)
    assert match(ids[::-1], wanted + ids).found == matches.found
