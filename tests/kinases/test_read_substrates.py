import numpy as np
import pytest
import rdata

import adasampling as ada

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")

FIRST, SECOND = "FRARSTSLNERPK", "PGPTPLTPLEPAA"
BOTH = [["AKT1", "TSC2;S939;", FIRST], ["MAPK1", "ELK1;T368;", SECOND]]
SITES = [[kinase, site, ""] for kinase, site, _ in BOTH]
WINDOWS = [[kinase, "", window] for kinase, _, window in BOTH]
PHOSPHOSITEPLUS = [
    "010126",
    "A made-up notice about the terms of this file.",
    "",
    "GENE|KINASE|SUBSTRATE|SUB_ACC_ID|SUB_GENE|SUB_ORGANISM|SUB_MOD_RSD|SITE_+/-7_AA",
    "Akt1|Akt1|tuberin|Q1|Tsc2|mouse|S939|FRARstsLNERPK",
    "MAPK1|ERK2|Elk-1|Q2|ELK1|human|T368|PGPTPLtPLEPAA",
]
SIGNOR = [
    "ENTITYA|TYPEA|IDA|DATABASEA|ENTITYB|TYPEB|IDB|DATABASEB|EFFECT|MECHANISM|RESIDUE|SEQUENCE|TAX_ID|PMID",
    "AKT1|protein|P1|UNIPROT|TSC2|protein|Q1|UNIPROT|down|phosphorylation|Ser939|FRARSTsLNERPK|9606|1",
    "PPP2CA|protein|P3|UNIPROT|TSC2|protein|Q1|UNIPROT|up|dephosphorylation|Ser939|FRARSTsLNERPK|9606|2",
    "MAPK1|protein|P2|UNIPROT|ELK1|protein|Q2|UNIPROT|up|phosphorylation|Thr368|PGPTPLtPLEPAA|9606|3",
    "MAPK1|protein|P2|UNIPROT|ELK1|protein|Q2|UNIPROT|up|phosphorylation|||9606|4",
]
FILES = {
    "phosphositeplus": (PHOSPHOSITEPLUS, BOTH),
    "signor.tsv": (SIGNOR, BOTH),
    "signor_without_header.tsv": (SIGNOR[1:], BOTH),
    "omnipath.tsv": (
        [
            "enzyme|substrate|enzyme_genesymbol|substrate_genesymbol|residue_type|residue_offset|modification",
            "P1|Q1|AKT1|TSC2|S|939|phosphorylation",
            "P2|Q2|MAPK1|ELK1|T|368|phosphorylation",
            "P4|Q2|EP300|ELK1|K|35|acetylation",
        ],
        SITES,
    ),
    "ptmsigdb.gmt": (
        [
            "KINASE-PSP_Akt1/AKT1|x|TSC2;S939-p;u",
            "KINASE-iKiP_MAPK1.ERK2|x|ELK1;T368-p;u",
            "PERT-PSP_INSULIN|x|TSC2;S939-p;u",
        ],
        SITES,
    ),
    "flanking.gmt": ([f"KINASE-PSP_AKT1|x|{FIRST}-p;u", f"KINASE-PSP_ERK2/MAPK1|x|{SECOND}-p;u"], WINDOWS),
    "pairs.csv": (["Kinase,Substrate", "AKT1,TSC2_S939", "MAPK1,ELK1_T368", "MAPK1,Elk1;T368;"], SITES),
    "bare_pairs.txt": (["AKT1|TSC2;S939;", "MAPK1|ELK1;T368;"], SITES),
    "spaced_pairs.txt": (["AKT1 TSC2_S939", "MAPK1 ELK1_T368"], SITES),
    "bare_windows.txt": ([f"AKT1|{FIRST}", f"MAPK1|{SECOND}"], WINDOWS),
    "columns.tsv": (["kinase|gene|residue|position", "AKT1|TSC2|S|939", "MAPK1|ELK1|T|368"], SITES),
    "AKT1.txt": (["site", "TSC2;S939;"], SITES[:1]),
    "MAPK1.txt": (["PGPTPLtPLEPAA"], WINDOWS[1:]),
}


def rows(substrates):
    assert list(substrates.columns) == ["kinase", "site", "window"]
    return substrates.replace({np.nan: ""}).to_numpy().tolist()


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_pairs(write, name):
    lines, expected = FILES[name]
    assert rows(ada.read_substrates(write(*lines, name=name))) == expected


def test_named_lists_of_r(tmp_path):
    lists = {kinase: np.array([site]) for kinase, site, _ in BOTH}
    rdata.write_rds(tmp_path / "one.rds", lists)
    rdata.write_rda(tmp_path / "two.rda", {"mouse": lists, "rat": {"SRC": np.array(["A;Y1;"])}})
    assert rows(ada.read_substrates(tmp_path / "one.rds")) == SITES
    assert rows(ada.read_substrates(tmp_path / "two.rda", object_name="mouse")) == SITES
    with pytest.raises(ada.AdaSamplingError, match="'mouse', 'rat'"):
        ada.read_substrates(tmp_path / "two.rda")


def test_one_organism(write):
    assert rows(ada.read_substrates(write(*PHOSPHOSITEPLUS), organism="Mouse")) == BOTH[:1]
    assert rows(ada.read_substrates(write(*SIGNOR), organism="human")) == BOTH
    with pytest.raises(ada.AdaSamplingError, match="'mouse', 'human'"):
        ada.read_substrates(write(*PHOSPHOSITEPLUS), organism="rat")


def test_several_residues_in_a_row(write):
    path = write(SIGNOR[0], f"K||||G||||up|phosphorylation|Ser9;Thr30|{FIRST};{SECOND}|9606|1")
    assert rows(ada.read_substrates(path)) == [["K", "G;S9;", FIRST], ["K", "G;T30;", SECOND]]


@pytest.mark.parametrize(
    ("lines", "name", "message"),
    [
        (["K|x|A;S1-p;u|A;S2-p;d"], "a.gmt", "up .* and down .* 'K'"),
        (["K|x|A;S1;|TP53"], "a.gmt", "Left out 1 pair.*'K TP53'"),
        (SIGNOR, "a.tsv", "Left out 1 row.*'dephosphorylation'"),
        (["kinase|site|window", f"K|A_S1|{FIRST}", f"K|A_S2|{SECOND}"], "a.tsv", f"1 window.*{SECOND}"),
    ],
)
def test_what_is_reported(write, lines, name, message):
    with pytest.warns(ada.AdaSamplingWarning, match=message):
        ada.read_substrates(write(*lines, name=name))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["a|b", "AKT1|TSC2"], "needs a column 'kinase'"),
        (["kinase|substrate", "AKT1|TSC2"], "no kinase has a site.*'AKT1 TSC2'"),
        (["kinase|window", "AKT1|RSTSLNERPKA"], "in the middle"),
    ],
)
def test_what_is_refused(write, lines, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.read_substrates(write(*lines))
