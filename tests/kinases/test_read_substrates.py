import os
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rdata
from click.testing import CliRunner

import adasampling as ada
from adasampling._cli.kinases import kinases
from adasampling._io.sites.substrates import as_pairs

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
    "semicolons.csv": (["kinase;gene;site", "AKT1;TSC2;S939", "MAPK1;ELK1;T368"], SITES),
    "bare_pairs.txt": (["AKT1|TSC2;S939;", "MAPK1|ELK1;T368;"], SITES),
    "spaced_pairs.txt": (["AKT1 TSC2_S939", "MAPK1 ELK1_T368"], SITES),
    "bare_windows.txt": ([f"AKT1|{FIRST}", f"MAPK1|{SECOND}"], WINDOWS),
    "columns.tsv": (["kinase|gene|residue|position", "AKT1|TSC2|S|939", "MAPK1|ELK1|T|368"], SITES),
    "provenance.csv": (
        ["Kinase name,Gene,Site,Source", "AKT1,TSC2,S939,PSP", "MAPK1,ELK1,T368,SIGNOR"],
        SITES,
    ),
    "decoupler.csv": (["source,target,weight", "AKT1,TSC2_S939,1", "MAPK1,ELK1_T368,1"], SITES),
    "targets.csv": (["Kinase,Target,Residue,Position", "AKT1,TSC2,S,939", "MAPK1,ELK1,T,368"], SITES),
    "bare_triples.txt": ([f"AKT1|TSC2_S939|{FIRST}", f"MAPK1|ELK1_T368|{SECOND}"], BOTH),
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
        (["kinase|gene|site|window", f"K|A|S1|{FIRST}", f"K|B||{FIRST}"], "a.tsv", "only the window.*'B'"),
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
        (["a|b", "AKT1|TSC2"], r"none of its columns \('a', 'b'\) holds sites"),
        (["gene|site|source", "TSC2|S939|PSP"], "names kinases. If one does, set kinase_column"),
        (
            ["source|target|source_genesymbol|is_stimulation|is_inhibition", "P31749|P49815|AKT1|0|1"],
            "OmniPath's table of interactions.*Get its enzsub table",
        ),
        (["kinase|substrate", "AKT1|TSC2"], "Whole proteins are not enough"),
        (["kinase|window", "AKT1|RSTSLNERPKA"], "in the middle"),
    ],
)
def test_what_is_refused(write, lines, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.read_substrates(write(*lines))


def test_provenance_does_not_fill_a_gap_among_the_kinases(write):
    path = write("kinase,gene,site,source", "AKT1,TSC2,S939,PSP", ",GSK3B,S9,PSP", "-,FOXO1,S256,PSP")
    with pytest.warns(ada.AdaSamplingWarning, match="Left out 2 pairs.*GSK3B"):
        assert rows(ada.read_substrates(path)) == SITES[:1]


def test_a_source_is_a_guess_if_another_column_could_be_the_kinase(write):
    path = write("source|gene|site|who", "our lab|TSC2|S939|AKT1")
    with pytest.warns(ada.AdaSamplingWarning, match="kinases from 'source'.*kinase_column="):
        ada.read_substrates(path)
    assert rows(ada.read_substrates(path, kinase_column="who")) == SITES[:1]
    with pytest.warns(ada.AdaSamplingWarning, match=r"rename\(columns=\{'source': 'kinase'\}\)"):
        as_pairs(pd.read_csv(path, sep="\t"))


def test_signor_s_organisms_describe_its_experiments(write):
    taxa = ["9606", "-1", "10090", "9606;10090", ""]
    path = write(
        SIGNOR[0], *(f"K||||G{at}||||up|phosphorylation|Ser9||{taxon}|1" for at, taxon in enumerate(taxa))
    )
    assert len(ada.read_substrates(path, organism="human")) == 5
    with pytest.warns(ada.AdaSamplingWarning, match="2 of 5 rows seen in mouse"):
        assert list(ada.read_substrates(path, organism="mouse")["site"]) == ["G2;S9;", "G3;S9;"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["kinase|sites", "K|A_S1, B_T2"], ["K A;S1;", "K B;T2;"]),
        (["kinase|site", "K;L|A_S1"], ["K A;S1;", "L A;S1;"]),
        (["kinase|gene|site", "K|A;B|S9"], ["K A;S9;", "K B;S9;"]),
    ],
)
def test_a_cell_that_lists_several_gives_a_pair_for_each(write, lines, expected):
    assert [f"{kinase} {site}" for kinase, site, _ in rows(ada.read_substrates(write(*lines)))] == expected


IN_DOUBT = [
    ["PK|Gene|Site|Source", "AKT1|TSC2|S939|PSP", "MAPK1|ELK1|T368|SIGNOR"],
    ["by|on|at", "AKT1|TSC2|S939", "MAPK1|ELK1|T368"],
    ["by|on|at|ref", "AKT1|TSC2|S939|12150915", "MAPK1|ELK1|T368|8386592"],
    ["TSC2_S939|AKT1", "ELK1_T368|MAPK1"],
]


@pytest.mark.parametrize("lines", IN_DOUBT)
def test_the_advice_works_in_python(write, lines):
    with pytest.raises(ada.AdaSamplingError) as error:
        ada.read_substrates(path := write(*lines))
    chosen = dict(re.findall(r"(\w+_column)='(\w+)'", str(error.value)))
    assert rows(ada.read_substrates(path, **chosen)) == SITES


def test_three_columns_without_a_header_are_read_and_the_guess_is_told(write):
    with pytest.warns(ada.AdaSamplingWarning) as said:
        assert rows(ada.read_substrates(write("AKT1|TSC2|S939", "MAPK1|ELK1|T368"))) == SITES
    assert re.search("kinases from 'V1'.*proteins from 'V2'", " ".join(str(each.message) for each in said))


@pytest.mark.parametrize("header", ["acc|position|code|kinases", "gene|position|letter|kinase"])
def test_residues_count_under_any_heading(write, header):
    assert rows(ada.read_substrates(write(header, "TSC2|939|S|AKT1", "ELK1|368|T|MAPK1"))) == SITES


def test_residues_that_may_be_flags_are_told(write):
    with pytest.warns(ada.AdaSamplingWarning, match="took the residues from 'seen'"):
        ada.read_substrates(write("kinase|gene|position|seen", "SRC|STAT3|705|Y"))


def test_the_advice_works_as_a_flag_and_reaches_only_its_file(write):
    sites = write("site|a", "TSC2_S939|1.5", "ELK1_T368|0.5", "A_S1|0.1", "B_S2|0.2", name="sites.tsv")
    own, other = write(*IN_DOUBT[0], name="my pairs.tsv"), write("kinase|site", "SGK1|A_S1", name="other.tsv")
    command = [*map(str, [sites, "--substrates", other, "--substrates", own]), "--min-positives=1", "--cv=0"]
    refused = CliRunner().invoke(kinases, command)
    advice = re.search(r"as in (--.*)\.", f"{refused.exception}\n{refused.stderr}")[1]
    result = CliRunner().invoke(kinases, command + shlex.split(advice))
    known = [line.split("\t")[-2] for line in result.stdout.splitlines()[1:]]
    assert known == ["AKT1", "MAPK1", "SGK1", ""]


def test_an_r_file_is_read_as_for_any_table():
    folder = Path(__file__).parents[1] / "io" / "r"
    with pytest.raises(ada.AdaSamplingError, match="values in a range"):
        ada.read_substrates(folder / "range.rds")
    with pytest.raises(ada.AdaSamplingError, match=r"several objects\. Set object_name"):
        ada.read_substrates(folder / "workspace.RData")


@pytest.mark.skipif(sys.platform != "linux", reason="pipes with a path")
@pytest.mark.parametrize("text", ["AKT1\tTSC2_S939\n", "TSC2_S939\n"])
def test_a_pipe_is_read_once(text):
    reading, writing = os.pipe()
    with os.fdopen(writing, "w") as pipe:
        pipe.write(text * 2)
    with os.fdopen(reading):
        assert list(ada.read_substrates(f"/dev/fd/{reading}")["site"]) == ["TSC2;S939;"]
