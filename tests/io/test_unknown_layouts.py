"""A file of no known layout is read if one reading fits. Otherwise the message's advice works."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adasampling import (
    AdaSamplingError,
    AdaSamplingWarning,
    read_gene_sets,
    read_ids,
    read_network,
    read_substrates,
)

pytestmark = pytest.mark.filterwarnings("error")
EDGES = [["MYH7", "MYL3", 1], ["TP53", "MDM2", 1]]
SETS = {"heart": ["MYH7", "MYL3"], "tumour": ["TP53"]}


def edges(path, **options):
    return read_network(path, **options).to_numpy().tolist()


def advised(message):
    name, value = re.search(r"(columns?|where)='(.*?)'", str(message)).groups()
    return {name: value}


@pytest.mark.parametrize(
    "text",
    [
        "No.,Protein name A,Protein name B\n1,MYH7,MYL3\n2,TP53,MDM2\n",
        "TF,GENE\nMYH7,MYL3\nTP53,MDM2\n",
        "id,gene,partner\nE1,MYH7,MYL3\nE2,TP53,MDM2\n",
        "source,gene1,gene2\nBioGRID,MYH7,MYL3\nIntAct,TP53,MDM2\n",
        "method,first,second\nY2H,MYH7,MYL3\nMS,TP53,MDM2\n",
        "type_a,gene_a,type_b,gene_b\nRNA,MYH7,DNA,MYL3\nDNA,TP53,RNA,MDM2\n",
    ],
)
def test_one_pair_of_columns_fits(saved, text):
    assert edges(saved(text)) == EDGES


@settings(max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.permutations(["source,KEGG,GO,KEGG", "pathway,heart,heart,tumour", "gene,MYH7,MYL3,TP53", "n,1,5,2"])
)
def test_the_order_of_named_columns_does_not_matter(saved, columns):
    rows = zip(*(column.split(",") for column in columns), strict=True)
    assert read_gene_sets(saved("\n".join(map(",".join, rows)))) == SETS


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (edges, "Protein A,Gene A,Protein B,Gene B\nP1,MYH7,P2,MYL3\nP3,TP53,P4,MDM2\n", EDGES),
        (edges, "1\tMYH7\tMYL3\n2\tTP53\tMDM2\n", EDGES),
        (edges, "gene1,gene2,weight\nMYH7,MYL3,-0.5\nTP53,MDM2,0.5\n", EDGES),
        (edges, "gene1,gene2,confidence\nMYH7,MYL3,high\nTP53,MDM2,low\n", EDGES),
        (read_gene_sets, "organ\tpart\tseen\nheart\tMYH7\ta\nheart\tMYL3\tb\ntumour\tTP53\tc\n", SETS),
    ],
)
def test_an_error_shows_the_setting_that_settles_it(saved, read, text, expected):
    with pytest.raises(AdaSamplingError) as error:
        read(path := saved(text))
    assert read(path, **advised(error.value)) == expected


@pytest.mark.parametrize(
    ("read", "text", "expected"),
    [
        (edges, "gene1,gene2,PubMed\nMYH7,MYL3,31234567\nTP53,MDM2,1535557\n", EDGES),
        (edges, "gene1,gene2,ref\nMYH7,MYL3,31234567\nTP53,MDM2,1535557\n", EDGES),
        (edges, "source,target,is_directed\nMYH7,MYL3,1\nTP53,MDM2,0\n", EDGES),
        (edges, "gene1,gene2,rank\nMYH7,MYL3,1\nTP53,MDM2,2\n", EDGES),
        (edges, "gene1,gene2,seen\nMYH7,MYL3,1999\nTP53,MDM2,2021\n", EDGES),
        (edges, "source,target,weight\nMYH7,MYL3,1\nTP53,MDM2,-1\n", EDGES),
        (edges, "gene1,gene2,r\nMYH7,MYL3,0.5\n", [["MYH7", "MYL3", 0.5]]),
        (edges, "gene1,gene2,uniprot1,uniprot2\nMYH7,MYL3,P1,P2\nTP53,MDM2,P3,P4\n", EDGES),
        (read_gene_sets, "module,disease,gene\nheart,a,MYH7\nheart,b,MYL3\ntumour,a,TP53\n", SETS),
        (read_gene_sets, "MYH7,a b\nMYL3,a b\n", {"a b": ["MYH7", "MYL3"]}),
        (read_gene_sets, "MYH7\tHCM\nMYL3\tHCM\nTTN\tDCM\n", {"HCM": ["MYH7", "MYL3"], "DCM": ["TTN"]}),
        (read_ids, "negatives,positives\nACTB,SOD1\nGAPDH,FUS\n", ["ACTB", "GAPDH"]),
        (read_ids, "positives,background\nSOD1,ACTB\n,HK1\n,TP53\n", ["SOD1"]),
        (read_ids, "Protein name,Gene\nSuperoxide dismutase,SOD1\nHexokinase type I,HK1\n", ["SOD1", "HK1"]),
        (read_ids, "n,alias,symbol\n7,-,SOD1\n3,-,FUS\n9,NAK,TBK1\n", ["SOD1", "FUS", "TBK1"]),
        (read_ids, "ID,target\nR1,SOD1\nR2,FUS\n", ["R1", "R2"]),
    ],
)
def test_a_guess_is_told_with_the_setting_that_confirms_it(saved, read, text, expected):
    with pytest.warns(AdaSamplingWarning) as said:
        assert read(path := saved(text)) == expected
    assert read(path, **advised(said[0].message)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "gene,p,q-value\nSOD1,0.0001,0.001\nACTB,0.01,0.3\n",
        "gene,change\nSOD1,UP\nACTB,NO\n",
        "gene,z\nSOD1,5.5\nACTB,0.1\n",
        "gene,logFC\nSOD1,2.5\nACTB,0.1\n",
        "gene,verdict\nSOD1,Definitive\nACTB,Refuted\n",
    ],
)
def test_a_table_of_results_shows_its_filter(saved, text):
    with pytest.warns(AdaSamplingWarning) as said:
        assert read_ids(path := saved(text)) == ["SOD1", "ACTB"]
    assert read_ids(path, **advised(said[0].message)) == ["SOD1"]


@pytest.mark.parametrize("missing", ["NA", "#N/A", "nan", "-", "NULL"])
def test_a_missing_value_is_never_an_id(saved, missing):
    for read, text, expected in (
        (edges, "gene1,gene2\nMYH7,MYL3\nFUS,{0}\nTP53,MDM2\nATM,{0}\n", EDGES),
        (read_gene_sets, "gene,pathway\nMYH7,A\nFUS,{0}\n{0},A\n", {"A": ["MYH7"]}),
        (read_ids, "n,gene\n7.5,MYH7\n2.5,{0}\n", ["MYH7"]),
    ):
        with pytest.warns(AdaSamplingWarning, match=f"a missing value: '{missing}'"):
            assert read(saved(text.format(missing))) == expected


def test_cells_that_list_several_are_split_or_named(saved):
    with pytest.warns(AdaSamplingWarning, match="were split"):
        sets = read_gene_sets(saved("gene\tGO\nMYH7\tGO:1;GO:2\nMYL3, TTN\tGO:1\n"))
    assert sets == {"GO:1": ["MYH7", "MYL3", "TTN"], "GO:2": ["MYH7"]}
    with pytest.warns(AdaSamplingWarning, match="'A;B'.* one node"):
        assert edges(saved("gene1,gene2\nA;B,C\n")) == [["A;B", "C", 1]]
    path = saved("gene\tn\nTTN\t5\nMYH11;NDE1\t7\n")
    with pytest.warns(AdaSamplingWarning, match="'MYH11;NDE1'.* split=True"):
        assert read_ids(path) == read_ids(path, split=False) == ["TTN", "MYH11;NDE1"]
    assert read_ids(path, split=True) == ["TTN", "MYH11", "NDE1"]


def test_a_matrix_is_not_read_as_pairs(saved):
    with pytest.raises(AdaSamplingError, match="A matrix is not read"):
        read_network(saved(",A1,B1,C1\nA1,0,1,0\nB1,1,0,1\nC1,0,1,0\n"))
    assert read_gene_sets(saved("gene,hypoxia\nHK1,0\nVEGFA,1\nLDHA,1\n")) == {"hypoxia": ["VEGFA", "LDHA"]}
    assert read_gene_sets(saved("gene,cluster\nHK1,0\nVEGFA,1\n")) == {"0": ["HK1"], "1": ["VEGFA"]}


@pytest.mark.parametrize("wide", [False, True])
@pytest.mark.parametrize("sep", [",", "\t"])
@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("TRUE", "FALSE"), ("x", ""), ("1.0", "0.0")])
@pytest.mark.parametrize(
    "text",
    [
        "gene,heart,tumour\nMYH7,{0},{1}\nACTB,{1},{1}\nMYL3,{0},{1}\nTP53,{1},{0}\n",
        "pathway,MYH7,MYL3,TP53\nheart,{0},{0},{1}\ntumour,{1},{1},{0}\n",
    ],
)
def test_a_matrix_of_members(saved, text, yes, no, sep, wide):
    assert read_gene_sets(saved(text.format(yes, no).replace(",", sep)), wide=wide) == SETS


def test_a_matrix_whose_rows_have_no_heading_is_told(saved):
    with pytest.warns(AdaSamplingWarning, match=r"matrix of members.* If each row is a set"):
        assert read_gene_sets(saved(",heart,tumour\nMYH7,1,0\nMYL3,1,0\nTP53,0,1\n")) == SETS


def test_wide_is_neither_advised_nor_silent_for_a_table_of_pairs(saved):
    path = saved("organ\tpart\tseen\nheart\tMYH7\ta\nheart\tMYL3\tb\ntumour\tTP53\tc\n")
    with pytest.raises(AdaSamplingError, match=r"columns='organ,part'\.$"):
        read_gene_sets(path)
    with pytest.warns(AdaSamplingWarning, match="repeats or measurements in 'organ'"):
        read_gene_sets(path, wide=True)


def test_a_table_with_semicolons_is_no_list_of_joined_ids(saved):
    for header in ("who;ref;target", "Who;Ref;Target"):
        path = saved(header + "\nAB;12150915;SOD1\nAB;8386592;FUS\n")
        with pytest.raises(AdaSamplingError, match="3 columns"):
            read_ids(path, split=True)
        assert read_ids(path, column=3) == ["SOD1", "FUS"]
    with pytest.warns(AdaSamplingWarning, match=r"were split\. If they are a table's columns, set sep"):
        read_ids(saved("SOD1;ALS\nFUS;ALS\nHTT;HD\n"), split=True)


@pytest.mark.parametrize("text", ["gene,source,score", "Gene\tSource\tScore\n", "rank;gene;log2FC"])
def test_a_header_alone_holds_no_ids(saved, text):
    with pytest.raises(AdaSamplingError, match="no ids"):
        read_ids(saved(text))


@pytest.mark.parametrize("text", ["gene,Actb,Trp53", "Genes, Actb, Trp53"])
def test_a_heading_before_pasted_ids_is_no_header(saved, text):
    assert read_ids(saved(text)) == ["Actb", "Trp53"]


def test_a_column_of_prose_or_gaps_is_not_taken_for_want_of_a_heading(saved):
    for text in (
        "n,hit,alias\n7,SOD1,.\n3,FUS,.\n9,TBK1,NAK\n",
        "hit,name\nSOD1,a dismutase\nTBK1,a kinase\n",
    ):
        with pytest.raises(AdaSamplingError, match=r"'hit' .*Choose the column"):
            read_ids(saved(text))


def test_the_filter_for_weak_evidence_keeps_the_refuted_out(saved):
    verdicts = {"SOD1": "Definitive", "DAO": "Refuted Evidence", "NEFH": "Limited"}
    lines = [f"{gene},ALS,{verdict}" for gene, verdict in verdicts.items()]
    path = saved("\n".join(["gene_symbol,disease_title,classification_title", *lines]))
    with pytest.warns(AdaSamplingWarning) as said:
        assert read_ids(path) == ["SOD1", "NEFH"]
    assert read_ids(path, **advised(said[1].message)) == ["SOD1"]


def test_measurements_are_no_members(saved):
    with pytest.raises(AdaSamplingError, match=r"'weight' .* holds measurements"):
        read_gene_sets(saved("pathway,weight\nglycolysis,0.5\nglycolysis,1.5\n"))


def test_the_title_of_a_set_from_msigdb_is_no_id(saved):
    assert read_ids(saved("HALLMARK_APOPTOSIS\n> Genes of cell death\nCASP3\nBAX\n")) == ["CASP3", "BAX"]


def test_a_set_in_each_column(saved):
    path = saved("heart,tumour\nMYH7,TP53\nMYL3,\n")
    assert read_gene_sets(path, wide=True) == SETS


def test_spaces_that_pad_a_header_are_no_separator(saved):
    path = saved("gene ,source \nSOD1,paper 1\nFUS,paper 2\nTARDBP,screen 1\n")
    assert read_ids(path) == ["SOD1", "FUS", "TARDBP"]


@pytest.mark.parametrize(
    ("read", "text", "right"),
    [
        (edges, "bait,prey,Binds?\nMYH7,MYL3,yes\nEGFR,ALB,no\nTP53,MDM2,yes\n", EDGES),
        (edges, "x,y,score,padj\nMYH7,MYL3,1,0.01\nEGFR,ALB,1,0.9\nTP53,MDM2,1,0.001\n", EDGES),
        (read_gene_sets, "set,gene,kept\nheart,MYH7,Y\nheart,MYL3,Y\nheart,ALB,N\ntumour,TP53,Y\n", SETS),
    ],
)
def test_rows_that_the_table_itself_denies_get_a_filter(saved, read, text, right):
    path = saved(text)
    with pytest.warns(AdaSamplingWarning, match="rows.* were taken") as warned:
        read(path)
    assert read(path, **advised(warned[-1].message)) == right


def test_a_flag_of_direction_denies_no_edge(saved):
    assert edges(saved("from,to,directed\nMYH7,MYL3,yes\nTP53,MDM2,no\n")) == EDGES


def test_confirming_the_ends_keeps_the_weights(saved):
    path = saved("geneA,geneB,weight,nameA,nameB\nMYH7,MYL3,0.5,m7,m3\nTP53,MDM2,0.25,p53,m2\n")
    with pytest.warns(AdaSamplingWarning, match="took the ends") as warned:
        guess = edges(path)
    assert edges(path, **advised(warned[0].message)) == guess
    assert [weight for *_, weight in guess] == [0.5, 0.25]


def test_a_name_on_only_its_groups_first_row_is_not_filled_in_silence(saved):
    with pytest.warns(AdaSamplingWarning, match="in column 'set'.*fill that down"):
        assert read_gene_sets(saved("set,gene\nheart,MYH7\n,MYL3\ntumour,TP53\n"))["heart"] == ["MYH7"]
    with pytest.warns(AdaSamplingWarning, match="fill that down"):
        assert len(read_substrates(saved("kinase,gene,site\nAKT1,TSC2,S939\n,GSK3B,S9\n"))) == 1


def test_a_table_whose_headings_have_spaces_is_not_gmt(saved):
    rows = ["Entry\tGene Names (primary)\tGene Ontology IDs", "P12883\tMYH7\tGO:1", "P04637\tTP53\tGO:2"]
    with pytest.raises(AdaSamplingError, match=r"not GMT.*Gene Ontology IDs"):
        read_gene_sets(saved("\n".join(rows)))
