import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adasampling as ada
from adasampling._ids import IdMatcher
from adasampling._io.sites.names import centred, middle, parse_site, parse_sites, parse_window, window_at

flanks = st.text("ACDEFGHIKLMNPQRSTVWY", max_size=12)


@pytest.mark.parametrize(
    "spelling",
    [
        "TSC2_S939_M1",
        "TSC2;S939;M2",
        "TSC2_S939___3",
        "TSC2;S939-p;u",
        "TSC2;S939-p;d",
        "Q61037;TSC2;S939;RARSTSLNERP;RARSTSLNEKP",
        "Q61037~Tsc2~S939~RARSTSLNERP",
        "TSC2;S939;RARSTSLNERP;",
        "Tsc2-Ser939",
    ],
)
def test_suffixes_are_understood_wherever_an_id_is_parsed(spelling):
    assert ada.site_proteins([spelling]) == ["TSC2"]
    assert IdMatcher(pd.Index([spelling, "TSC2;S93;"])).match(["TSC2;S939;"]).found == {
        "TSC2;S939;": spelling
    }
    assert IdMatcher(pd.Index(["TSC2_S939", "TSC2_S93"])).match([spelling]).found == {spelling: "TSC2_S939"}


@given(
    st.from_regex(r"[A-Z][A-Z0-9]{0,6}(-\d)?", fullmatch=True), st.sampled_from("STY"), st.integers(1, 40000)
)
def test_an_id_reads_back(protein, residue, position):
    site = parse_site(f"{protein}_{residue}{position}_M1")
    assert site[:3] == parse_site(site.id)[:3] == (protein, residue, position)


@given(flanks.filter(bool), st.sampled_from(["s", "t", "y", "S#", "T#"]), flanks)
def test_a_marked_residue_comes_to_the_middle(before, mark, after):
    window = centred(before + mark + after)
    assert middle(window) == mark[0].upper()
    assert window[: len(window) // 2].lstrip("_") == before
    assert window[len(window) // 2 + 1 :].rstrip("_") == after


def test_other_lower_case_residues_do_not_move_a_window():
    assert centred("___MARGsVsDEEMM") == "___MARGSVSDEEMM"
    assert centred("MARGsVsDE", is_peptide=True) == ""


@pytest.mark.parametrize("text", ["Protein", "TP53", "RARSTALNERP", "RARSTSLNER"])
def test_what_is_no_window(text):
    assert parse_window(text) == ""


@given(
    st.from_regex(r"[A-Z][A-Z0-9]{0,6}(-\d)?", fullmatch=True),
    st.lists(st.tuples(st.sampled_from("STY"), st.integers(1, 40000)), min_size=1, max_size=3),
    st.sampled_from(["", "_1", "_M2", "_M1_1", "___3", "_[Phospho]_1"]),
    st.sampled_from(["", "_"]),
)
def test_a_key_gives_its_sites_whatever_its_suffix(protein, places, suffix, joint):
    key = f"{protein}_{joint.join(f'{residue}{position}' for residue, position in places)}{suffix}"
    assert [site[:3] for site in parse_sites(key)] == [(protein, *place) for place in places]


@given(flanks, flanks)
def test_a_window_is_cut_around_its_residue(before, after):
    window = window_at(f"[K].{before}S{after}.[R]", len(before) + 1)
    assert window == before[-7:].rjust(7, "_") + "S" + after[:7].ljust(7, "_")
