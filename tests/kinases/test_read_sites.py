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


def test_a_role_that_only_one_column_can_have_is_taken(write):
    with pytest.warns(ada.AdaSamplingWarning, match="took the proteins from 'who'"):
        assert list(ada.read_sites(write("who|site|a", "TP53|S15|1.5")).index) == ["TP53;S15;"]
    with pytest.warns(ada.AdaSamplingWarning, match="took the positions from 'at'"):
        assert list(ada.read_sites(write("gene|at|a", "TP53|S15|1.5")).index) == ["TP53;S15;"]
    assert list(ada.read_sites(write("gene|position|code|a", "TP53|15|S|1.5")).index) == ["TP53;S15;"]


def test_windows_count_under_any_heading_but_a_word_is_none(write, recwarn):
    sites = ada.read_sites(write("site|arm|context|a", "TSC2_S939|CONTROL|SFRARSTSLNERPKS|1.5"))
    assert sites["window"].tolist() == ["SFRARSTSLNERPKS"]
    assert ada.read_sites(write("site|arm|a", "TSC2_T1462|CONTROL|1.5"))["window"].isna().all()


def test_references_are_no_samples_but_b_may_be_one(write):
    with pytest.warns(ada.AdaSamplingWarning, match="and not 'PubMed ID', 'Year'"):
        sites = ada.read_sites(write("site|PubMed ID|Year|A|B", "TSC2_S939|12150915|2002|1.5|2.5"))
    assert list(sites) == ["window", "A", "B"]


def test_a_row_without_a_site_is_reported(write):
    with pytest.warns(ada.AdaSamplingWarning, match=r"1 row without a protein or position \(line 4\)"):
        ada.read_sites(write("Gene|Site|a", "G|S9|1.5", "G|S10|1.5", "G||2.5"))


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["Index|Peptide|a", "P1_S9|LLSYRYCRG|1.5"], {}, "'LLSYRYCRG' on line 2.*lower case"),
        (["gene|a", "TP53|1.5"], {}, r"none of its columns \('gene', 'a'\) holds sites"),
        (["who|by|site|a", "TP53|MK|S15|1.5"], {}, r"'who' \(TP53.*protein_column='who'"),
        (["who|by|at|a", "TP53|MK|15|1.5"], {}, "position_column='at' and protein_column='who'"),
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


@pytest.mark.parametrize("suffix", ["_M{}", "_{}", "_[Phospho]_{}", "_M{}_1"])
def test_the_suffix_of_spectronaut_s_key_is_the_multiplicity(write, suffix):
    quantities = [("S10", 1, 1024), ("S10", 2, 3072), ("T25", 1, 2048), ("K30", 1, 512)]
    lines = [f"run1|Q90001_{site}{suffix.format(form)}|{value}" for site, form, value in quantities]
    sites = ada.read_sites(write("R.Label|PTM.CollapseKey|PTM.Quantity", *lines))
    assert sites["run1"].to_dict() == {"Q90001;S10;": 12, "Q90001;T25;": 11}


def test_spectronaut_s_quantity_per_protein_is_no_sample(write):
    path = write(
        "PG.Genes|PTM.SiteAA|PTM.SiteLocation|a.PTM.Quantity|a.PTM.QuantityPerProtein", "A|S|9|1024|0.5"
    )
    assert ada.read_sites(path).iloc[0, 1:].to_dict() == {"a.PTM.Quantity": 10}


def test_a_site_takes_the_gene_of_its_own_protein(write):
    header = "PG.Genes|PG.ProteinGroups|PTM.ProteinId|PTM.SiteAA|PTM.SiteLocation|a.PTM.Quantity"
    sites = ada.read_sites(write(header, "A;B|P1;P2|P1|S|21|1024", "A;B|P1;P2|P2|S|9|1024"))
    assert (list(sites.index), sites.attrs["shared"]) == (["A;S21;", "B;S9;"], {})


def test_of_fragpipe_s_peptides_those_with_one_mark_must_agree(write):
    path = write("Index|Peptide|a", "C_T45|GLsEPtPK;GLSEPtPK|1.5", "B_S107|LTsPEVSDR;LTSPEVsDR|2.5")
    assert ada.read_sites(path)["window"].fillna("").to_dict() == {"C;T45;": "GLSEPTPK___", "B;S107;": ""}


def test_fragpipe_s_unlocalised_rows_are_counted(write):
    lines = ["P1_7_13_1_1_S9|A|15|1.5", "P1_50_60_1_0|A|15|2.5", "P2_10_20_2_2_S12T14|B|15|3.5"]
    with pytest.warns(ada.AdaSamplingWarning, match=r"1 row without a protein or position \(line 3\)"):
        sites = ada.read_sites(write("Index|Gene|ReferenceIntensity|a", *lines))
    assert sites["a"].to_dict() == {"A;S9;": 1.5, "B;S12;": 3.5, "B;T14;": 3.5}


DISCOVERER = [
    "Annotated Sequence|Modifications|# PSMs|Master Protein Accessions|Positions in Master Proteins"
    "|Abundance: F1: Sample|Abundances (Grouped) CV [%]: Sample|Modifications in Master Proteins",
    "[R].AAGSPLEDK.[L]|1xTMT6plex [K9]; 1xPhospho [S4]|3|Q1; Q4|Q1 [17-25]; Q4 [7-15]|1024|5.5"
    "|Q1 1xPhospho [S20]; Q4 1xPhospho [S10]",
    "[K].LTSPEVSDR.[A]|2xPhospho [S3(99.5); S7(60)]|2|Q2|Q2 [101-109]|2048|7.5"
    "|Q2 2xPhospho [S103(99.5); S107(60)]",
    "[R].GMTSELPK.[E]|1xOxidation [M2]; 1xPhospho [T/S]|1|Q3|Q3 [40-47]|512|9.5|Q3 1xPhospho [T/S]",
]


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (DISCOVERER, {}),
        ([line.rpartition("|")[0] for line in DISCOVERER], {}),
        (DISCOVERER, {"protein_column": 4, "position_column": "Modifications in Master Proteins"}),
    ],
)
def test_proteome_discoverer_s_peptide_groups(write, lines, options):
    with pytest.warns(ada.AdaSamplingWarning, match=r"\(line 4\); left out 1 site with a localisation"):
        sites = ada.read_sites(write(*lines), **options)
    assert sites.reset_index().to_numpy().tolist() == [
        ["Q1;S20;", "____AAGSPLEDK__", 10],
        ["Q2;S103;", "_____LTSPEVSDR_", 11],
    ]
    assert sites.attrs["shared"] == {"Q4;S10;": "Q1;S20;"}
    assert "Q2;S107;" in ada.read_sites(write(*lines), min_probability=0.5).index


@pytest.mark.parametrize(
    "lines",
    [
        ["site|a", "A;B_S21|1.5", "C_S7|0.5"],
        ["site|a", "A_S21;B_S9|1.5", "C_S7|0.5"],
        ["Gene|Site|a", "A;B|S21;S9|1.5", "C|S7|0.5"],
        [
            "Proteins|Positions within proteins|Protein|Gene names|Localization prob|Amino acid"
            "|Position|Intensity a",
            "Q1;Q2|21;9|Q1|A;B|1|S|21|5000",
            "Q3|7|Q3|C|1|S|7|3000",
        ],
    ],
)
def test_a_shared_site_is_one_row_that_either_gene_matches(write, lines):
    sites, other = ada.read_sites(write(*lines)), "B;S21;" if "A;B_" in lines[1] else "B;S9;"
    assert list(sites.index) == ["A;S21;", "C;S7;"]
    screen = ada.assign_kinases(sites, {"K": [other]}, min_positives=1, cv=0, n_jobs=1)
    assert list(screen.positives["id"]) == ["A;S21;"]


@pytest.mark.parametrize("position", ["1,697", "1.697", "1 697", "1697.0", "1.697E+03"])
def test_a_position_may_have_a_thousands_mark(write, position):
    path = write("Protein|Amino acid|Localization prob|Position|Intensity a", f"P1|S|1|{position}|1024")
    assert list(ada.read_sites(path).index) == ["P1;S1697;"]


def test_a_row_of_totals_is_no_site(write):
    with pytest.warns(ada.AdaSamplingWarning, match=r"1 row without a protein or position \(line 4\)"):
        sites = ada.read_sites(write("Gene|Position|a", "MAX|2|1.5", "B|9|2.5", "Total|11|4"))
    assert list(sites.index) == ["MAX;2;", "B;9;"]


def test_an_id_may_be_two_numbers(write):
    assert list(ada.read_sites(write("site|a", "7249;939;|1.5")).index) == ["7249;939;"]


@pytest.mark.parametrize(
    "name", ["Charge", "p-value", "adj.P.Val", "Ascore", "m/z", "# PSMs", "Position in peptide"]
)
def test_bookkeeping_is_left_out_and_named(write, name):
    with pytest.warns(ada.AdaSamplingWarning, match=f"and not '{name}'"):
        sites = ada.read_sites(write(f"site|{name}|Pepstatin|Exp value", "A_S1|2|1.5|0.5"))
    assert list(sites) == ["window", "Pepstatin", "Exp value"]


@pytest.mark.parametrize(
    ("name", "cell"), [("Fitted Score", "0.5"), ("Spectral count", "120"), ("seen", "3")]
)
def test_what_may_be_no_sample_is_named(write, name, cell):
    with pytest.warns(ada.AdaSamplingWarning, match=f"took '{name}' for samples .if not, set measurements"):
        assert name in ada.read_sites(write(f"site|{name}|a", f"A_S1|{cell}|1.5"))


def test_a_position_that_another_column_contradicts_is_a_guess(write):
    path = write("Gene|Position|Site|a", "A|4|S939|1.5")
    with pytest.warns(ada.AdaSamplingWarning, match="positions from 'Position'.*position_column="):
        ada.read_sites(path)
    assert list(ada.read_sites(path, position_column="Site").index) == ["A;S939;"]


def test_two_columns_of_ids_are_shown_with_the_argument_that_chooses(write):
    path = write("a|mouse|human", "1.5|A_S9|A_S11")
    with pytest.raises(ada.AdaSamplingError, match=r"'mouse' .*'human' .*position_column='mouse'"):
        ada.read_sites(path)
    assert list(ada.read_sites(path, position_column="human").index) == ["A;S11;"]


def test_a_plain_long_table_gets_a_column_for_each_sample(write):
    sites = ada.read_sites(write("site|sample|intensity", "A_S1|x|1024", "A_S1|y|2048"))
    assert sites.iloc[0, 1:].to_dict() == {"x": 10, "y": 11}
