import pytest

from adasampling._io.site_hints import site_table_hint, substrates_hint


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Proteins|Amino acid|Localization prob", "P1|S|1"], "site table of MaxQuant"),
        (["Protein,Gene,Residue.Both,FC", "P1,RPS2,S10,1.5"], "separate columns"),
        (["site|a", "G;S1;|0", "G;S2;|250000"], "raw intensities"),
    ],
)
def test_site_tables_point_to_kinases(write, lines, words):
    hint = site_table_hint(write(*lines))
    assert words in hint
    assert "adasampling kinases" in hint


@pytest.mark.parametrize(
    "lines", [["site|a", "G;S1;|0", "G;S2;|-1.5"], ["gene|position|count", "TP53|7|0", "MYC|9|5000"], [""]]
)
def test_other_tables_do_not(write, lines):
    assert site_table_hint(write(*lines)) == ""


def test_pairs_and_windows_point_to_kinases_and_ids_do_not(write):
    assert "kinases" in substrates_hint(write("kinase|site", "A|G_S1", "B|G_S2"))
    assert "kinases" in substrates_hint(write("FRARSTsLNERPK"))
    assert substrates_hint(write("G_S1", "G_S2")) == substrates_hint(write("TP53", "MYC")) == ""
