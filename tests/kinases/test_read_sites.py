import numpy as np
import pandas as pd
import pytest

import adasampling as ada

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")

FIRST, SECOND = "FRARSTSLNERPK", "LRPRGYTISDSAP"
MAXQUANT = [
    "Proteins|Protein|Gene names|Localization prob|Score diff|Score a|Amino acid|Sequence window|Intensity"
    "|Intensity a|Intensity a___1|Intensity b|Intensity b___1|Reverse|Potential contaminant|id|Position",
    f"P1;P1-2|P1|Tsc2;Tsc3|0.99|30|80|S|{FIRST};{FIRST}|3072|1024|1024|2048|2048|||0|939",
    f"P2|P2||0.8|9|70|T|{SECOND}|4096|0|0|4096|4096|||1|1462",
    f"P3|P3|Weak|0.5|0|60|S|{FIRST}|512|256|256|256|256|||2|7",
    f"|REV__P4||1|50|50|S|{FIRST}|512|256|256|256|256|+||3|8",
    f"CON__P5|CON__P5|Krt1|1|50|40|S|{FIRST}|512|256|256|256|256||+|4|9",
]
LAYOUTS = {
    "MaxQuant": MAXQUANT,
    "DIA-NN": [
        "Protein|Protein.Names|Gene.Names|Residue|Site|Sequence|D:\\a.raw|D:\\b.raw",
        f"P1|TSC2_MOUSE|Tsc2|S|939|{FIRST}|1024|2048",
        f"P2|X_MOUSE||T|1462|{SECOND}|0|4096",
        f"cRAP-P5|K_HUMAN|KRT1|S|9|{FIRST}|256|256",
    ],
    "Spectronaut": [
        "PG.Genes|PTM.CollapseKey|PTM.Multiplicity|PTM.ModificationTitle|PTM.FlankingRegion"
        "|[1] a.PTM.SiteProbability|[1] a.PTM.Quantity|[2] b.PTM.Quantity",
        f"Tsc2|P1_S939_M1|1|Phospho (STY)|{FIRST}|1|1000|2048",
        f"Tsc2|P1_S939_M2|2|Phospho (STY)|{FIRST}|0.9|24|Filtered",
        f"|P2_T1462_M1|1|Phospho (STY)|{SECOND}|Filtered|Filtered|4096",
        "Tsc2|P1_M1_M1|1|Oxidation (M)|______MAKPTSK|1|256|256",
    ],
    "Spectronaut, long": [
        "R.FileName|PG.Genes|PTM.ProteinId|PTM.SiteAA|PTM.SiteLocation|PTM.FlankingRegion|PTM.SiteProbability"
        "|PTM.Quantity",
        f"a|Tsc2|P1|S|939|{FIRST}|0.3|1024",
        f"a|Weak|P3|S|7|{FIRST}|0.5|256",
        f"b|Tsc2|P1|S|939|{FIRST}|1|2048",
        f"b||P2|T|1462|{SECOND}|1|4096",
    ],
    "FragPipe": [
        "Index|Gene|Protein|Protein ID|Peptide|Best Localization Probability|a Localization Probability"
        "|a Intensity|a MaxLFQ Intensity|b Intensity",
        "P1_S939|Tsc2|sp_P1|P1|FRARSTsLNERPK|0.99|0.99|1024|7|2048",
        "P2_T1462||sp_P2|P2|LRPRGYtISDSAP|0.8|0|0|0|4096",
        "P5_S9|KRT1|contam_sp_P5|P5|AAsK|1|1|256|256|256",
    ],
    "FragPipe, TMT": [
        "Index|Gene|ProteinID|Peptide|SequenceWindow|Start|End|MaxPepProb|ReferenceIntensity|a|b",
        "P1_S939|Tsc2|P1|STsLNER|FRARSTsLNERPK|937|943|1|15.2|10|11",
        "P2_T1462||P2|GYtISDSAPSR|LRPRGYtISDSAP|1460|1470|1|14.1|NA|12",
    ],
    "Perseus": [
        "a|b|Amino acid|Reverse|Localization prob|Other number|Position|Protein|Gene names|Sequence window",
        "#!{Type}E|E|C|C|N|N|N|T|T|T",
        "#!{C:Group}ctl|ins||||||||",
        f"10|11|S||0.99|3|939|P1|Tsc2|{FIRST}",
        f"NaN|12|T||0.8|4|1462|P2||{SECOND}",
    ],
    "Perseus, older": [
        "a|b|C: Amino acid|N: Other number|N: Position|T: Protein|T: Gene names|T: Sequence window",
        f"10|11|S|3|939|P1|Tsc2|{FIRST}",
        f"NaN|12|T|4|1462|P2||{SECOND}",
    ],
    "plain": [
        "Gene|Residue|Position|Window|a|b",
        f"Tsc2|Ser|939|{FIRST}|10|11",
        f"P2|Thr|1462|{SECOND}|0|12",
    ],
    "plain, PhosR": ["a|b", f"P1;TSC2;S939;{FIRST};{FIRST}|10|11", f"P2;P2;T1462;{SECOND}|NA|12"],
    "plain, no residue": ["Identifier|Seq Window|a|b", f"TSC2;939;|{FIRST}|10|11", f"P2;1462;|{SECOND}||12"],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_sites(write, layout):
    sites = ada.read_sites(write(*LAYOUTS[layout]))
    assert sites.attrs["layout"] == layout.partition(",")[0]
    assert sites["window"].to_dict() == {"TSC2;S939;": FIRST, "P2;T1462;": SECOND}
    np.testing.assert_array_equal(sites.iloc[:, 1:], [[10, 11], [np.nan, 12]])


def test_each_step_is_reported(write):
    with pytest.warns(ada.AdaSamplingWarning) as caught:
        sites = ada.read_sites(write(*MAXQUANT))
    (message,) = [str(warning.message) for warning in caught]
    for step in ("1 decoy", "1 contaminant", "1 site with a localisation", "2 columns as", "1 zero", "log2"):
        assert step in message
    assert sites.attrs["genes"] == {"P1": "TSC2"}


def test_each_step_can_be_switched_off(write):
    sites = ada.read_sites(
        write(*MAXQUANT),
        drop_decoys=False,
        min_probability=0,
        measurements=["Intensity a", "Score diff"],
        zeros_missing=False,
        log=False,
        protein_column="Protein",
    )
    assert list(sites.index) == ["P1;S939;", "P2;T1462;", "P3;S7;", "REV__P4;S8;", "CON__P5;S9;"]
    assert sites.iloc[:2, 1:].to_numpy().tolist() == [[1024, 30], [0, 9]]


def test_kept_zeros_stay_finite(write):
    assert ada.read_sites(write(*MAXQUANT), zeros_missing=False).loc["P2;T1462;", "Intensity a"] == 0


def test_multiplicities_can_stay_apart(write):
    sites = ada.read_sites(write(*LAYOUTS["Spectronaut"]), merge_multiplicities=False, log=False)
    assert sites.iloc[:2, 1].to_dict() == {"TSC2;S939;M1": 1000, "TSC2;S939;M2": 24}


@pytest.mark.parametrize(
    ("names", "cells", "expected"),
    [
        (
            "Reporter intensity corrected 1___1|Reporter intensity corrected 1___2|Reporter intensity 1___1",
            "1000|24|999",
            {"Reporter intensity corrected 1": 10},
        ),
        ("Ratio H/L a|Ratio H/L normalized a|Intensity a", "3|0.5|999", {"Ratio H/L normalized a": -1}),
    ],
)
def test_maxquant_with_labels(write, names, cells, expected):
    path = write(f"Protein|Position|Amino acid|Localization prob|{names}", f"P1|9|S|1|{cells}")
    assert ada.read_sites(path).iloc[0, 1:].to_dict() == expected


def test_log_ratios_are_left_alone(write):
    sites = ada.read_sites(write("site|a|b", "A_S1|0|0.5", "A_S2|-1.5|0"))
    assert sites.iloc[:, 1:].to_numpy().tolist() == [[0, 0.5], [-1.5, 0]]
    assert sites.attrs["steps"] == []


def test_an_unused_column_is_named(write):
    with pytest.warns(ada.AdaSamplingWarning, match="1 column as measurements, and not 'note'"):
        ada.read_sites(write("site|a|note", "A_S1|0.5|odd"))


def test_one_column_s_decimal_comma_settles_another_s_points(write):
    sites = ada.read_sites(write("site|Localization prob|a", "A_S1|99,5|1.024", "A_S2|50,5|2.048"))
    assert sites["a"].to_dict() == {"A;S1;": 10}


def test_gene_and_site_in_two_columns(write):
    sites = ada.read_sites(write("Protein,Gene,Residue.Both,FC", "P1,RPS2,S10,1.5", "P1,RPS2,S11;T14,2.5"))
    assert sites["FC"].to_dict() == {"RPS2;S10;": 1.5, "RPS2;S11;": 2.5, "RPS2;T14;": 2.5}


def test_an_accession_is_no_position(write):
    assert list(ada.read_sites(write("site|a", "P10000;S10-p|1.5")).index) == ["P10000;S10;"]


def test_isoforms_with_other_sequences_stay_apart(write):
    other = "AAAAAASPAAAAA"
    sites = ada.read_sites(write("Gene|Site|Window|a", f"G|S9|{FIRST}|1.5", f"G|S9|{other}|2.5"))
    assert sites["a"].to_dict() == {"G;S9;": 1.5, f"G;S9;{other};": 2.5}


def test_peptides_are_centred_on_their_mark(write):
    sites = ada.read_sites(write("Index|Peptide|a", "P1_S9|LLsYRYCR|1.5", "P1_S20|AsAsK|2.5"))
    assert sites["window"].iloc[0] == "___LLSYRYCR"
    assert pd.isna(sites["window"].iloc[1])


def test_columns_can_be_named(write):
    path = write("who|what|where|a", "G|S|9|1.5")
    sites = ada.read_sites(path, protein_column="who", residue_column=2, position_column="where")
    assert sites.drop(columns="window").to_dict() == {"a": {"G;S9;": 1.5}}


def test_a_row_without_a_site_is_reported(write):
    with pytest.warns(ada.AdaSamplingWarning, match=r"1 row without a protein or position \(line 4\)"):
        ada.read_sites(write("Gene|Site|a", "G|S9|1.5", "G|S10|1.5", "G||2.5"))


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["Index|Peptide|a", "P1_S9|LLSYRYCRG|1.5"], {}, "'LLSYRYCRG' on line 2.*lower case"),
        (["gene|a", "TP53|1.5"], {}, "protein_column"),
        (["site|a", "G_S1|1.5", "G_S2|2.5", "G_S3|high"], {}, "line 4 has 'high'"),
        (["site|a", "G_S1|-1.5"], {"log": True}, "'a' has negative"),
        (["site|Localization prob", "G_S1|0.5"], {}, "Lower min_probability"),
        (["site|a", "G_S1|1.5"], {"min_probability": 75}, "from 0 to 1"),
        (["Run|Precursor.Id|Protein|Site", "a|AAK2|P1|9"], {}, "phosphosites_90"),
    ],
)
def test_what_is_refused(write, lines, options, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.read_sites(write(*lines), **options)
