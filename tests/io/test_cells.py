import pytest

from adasampling import AdaSamplingWarning
from adasampling._io.cells import missing_ids, several_ids


def test_spellings_of_missing_are_no_ids():
    missing = {"", "NA", "#N/A", "nan", "-", ".", "#REF!", "NULL"}
    assert missing_ids({"TP53", "NAT2", "ND", *missing}) == missing


def test_the_fly_keeps_its_genes():
    with pytest.warns(AdaSamplingWarning, match="'na', 'nan' for a name"):
        assert missing_ids(["wg", "nan", "na", "NA"]) == {"NA"}


@pytest.mark.parametrize("joint", [";", "; ", ",", "|", " /// "])
@pytest.mark.parametrize("ids", [["MYH11", "NDE1"], ["7157", "672"], ["GO:1", "GO:2", "GO:3"]])
def test_cells_that_list_ids(joint, ids):
    assert several_ids([joint.join(ids), "TTN"]) == {joint.join(ids): ids}


def test_sites_and_phrases_are_one_name():
    cells = ["TSC2;S939;", "7249;939;", "Q7;MYB;S13;PQSAL", "sp|P04637|P53_HUMAN", "Ataxia, type 2"]
    assert several_ids(cells) == {}
