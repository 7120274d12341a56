import gzip

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adasampling import AdaSamplingError, AdaSamplingWarning, read_network

pytestmark = pytest.mark.filterwarnings("error::adasampling.AdaSamplingWarning")

LINKS = "protein1 protein2 combined_score\n9606.P1 9606.P2 900\n9606.P2 9606.P1 900\n9606.P2 9606.P3 150\n"
INFO = "#string_protein_id\tpreferred_name\tsize\n9606.P1\tTP53\t1\n9606.P2\tMDM2\t1\n9606.P3\tNA\t1\n"


def edges(path, **options):
    return list(read_network(path, **options).itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "text",
    [
        "TP53\tMDM2\nATM\tCHEK2\n",
        "TP53 MDM2\r\nATM CHEK2",
        "a,b\nTP53,MDM2\nATM,CHEK2\n",
        "Gene A;Gene B;type\nTP53;MDM2;binding\nATM;CHEK2;binding\n",
        "# a comment\nTP53\tMDM2\nATM\tCHEK2\n",
        "My network\n\nsource,target\nTP53,MDM2\nATM,CHEK2\n",
        '"","from","to"\n"1","TP53","MDM2"\n"2","ATM","CHEK2"\n',
        "Nodes,,Notes\nsource,target,type\nTP53,MDM2,x\nATM,CHEK2,x\n",
        "My network,\n,\nTP53,MDM2\nATM,CHEK2\n",
        "kinase\tpartner\nTP53\tMDM2\nATM\tCHEK2\n",
        "TP53\tpp\tMDM2\nATM\tpp\tCHEK2\n",
        "TP53\tMDM2\tbinding\nATM\tCHEK2\tbinding\n",
    ],
)
def test_layouts_of_one_list_of_edges(write, text):
    assert edges(write(text)) == [("TP53", "MDM2", 1), ("ATM", "CHEK2", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "7157\t4193\t0.5\n472\t11200\t2\n",
        "x;y;weight\n7157;4193;0,5\n472;11200;2\n",
        "#node1\tnode2\tcoexpression\tcombined_score\n7157\t4193\t9\t0.5\n472\t11200\t9\t2\n",
    ],
)
def test_weights_and_numeric_ids(write, text):
    assert edges(write(text)) == [("7157", "4193", 0.5), ("472", "11200", 2)]


def test_header_and_columns_can_be_stated(write):
    assert edges(write("a\tb\nc\td\n"), header_row=0) == [("a", "b", 1), ("c", "d", 1)]
    assert edges(write("p,x,y,q\n1,A,B,2\n"), header_row=1, columns=["x", "y", 4]) == [("A", "B", 2)]


def test_repeats_keep_their_largest_weight_and_loops_are_reported(write):
    with pytest.warns(AdaSamplingWarning, match="itself, at 'C'"):
        assert edges(write("A B 1\nC C 9\nB A 3\nA B 2\n")) == [("A", "B", 3)]


def test_string_links_are_named_by_the_info_file(write):
    links = write(gzip.compress(LINKS.encode()), "9606.protein.links.v12.0.txt.gz")
    with pytest.warns(AdaSamplingWarning, match="9606.protein.info"):
        assert edges(links)[0] == ("9606.P1", "9606.P2", 900)
    assert edges(links, info=write(INFO)) == [("TP53", "MDM2", 900), ("MDM2", "NA", 150)]
    write(INFO, "9606.protein.info.v12.0.txt")
    assert edges(links, min_weight=700) == [("TP53", "MDM2", 900)]
    with pytest.raises(AdaSamplingError, match="names none of the proteins"):
        read_network(links, info=write("10090.P1\tTrp53\n"))


@pytest.mark.parametrize("sep", ["\t", ","])
def test_biogrid_keeps_one_organism(write, sep):
    names = [f"{name} Interactor {end}" for name in ("Official Symbol", "Organism ID") for end in "AB"]
    rows = [["#BioGRID Interaction ID", *names, "Score"], ["1", "SFN", "NR3C1", "9606", "9606", "-"]]
    rows += [["2", "Ar", "NR3C1", "10090", "9606", "-3"]]
    with pytest.warns(AdaSamplingWarning, match="1 line not between two genes of taxon 9606"):
        assert edges(write("\n".join(map(sep.join, rows)))) == [("SFN", "NR3C1", 1)]


def test_sif_has_several_partners_and_lone_nodes(write):
    assert edges(write("A pp B C\nD\n", "net.sif")) == [("A", "B", 1), ("A", "C", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A B 1\nB C -1\n", "line 2 has the weight '-1'"),
        ("A B 1\nB C inf\n", "line 2 has the weight 'inf'"),
        ("a,b,weight\nA,B,1\nB,C,\n", "line 3 has the weight ''"),
        ("A B 1\nB C 2\nC D high\n", "line 3 has 'high'"),
        ("A B high\nB C 2\nC D 1\n", "line 1 has 'high'"),
        (LINKS + "9606.P1 9606.P3 x\n", "line 5 has 'x'"),
        (LINKS + "9606.P1 96", "line 5 has 2 cells"),
        ("a,b\nA,\n,C\n", "each row lacks a value"),
        ("a,b,x,y\nA,B,3,2\n", "any of the columns 'x' .*, 'y'"),
        ("source,weight\nA,1\n", "'weight' holds weights"),
        ("A 0.5\nB 2\n", "'2' holds weights"),
        ("A\nB\n", "one column"),
        ("source,target\n", "no edges"),
        ("A,A\n", "to itself"),
    ],
)
def test_bad_input_names_its_cause(write, text, message):
    with pytest.raises(AdaSamplingError, match=message):
        read_network(write(text))


@settings(max_examples=40, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.permutations(["G1", "G2", "G3", "G4"]), st.integers(0, 9)), min_size=1))
def test_each_edge_comes_once_with_its_largest_weight(write, lines):
    expected = {}
    for (a, b, *_), weight in lines:
        expected[frozenset((a, b))] = max(weight, expected.get(frozenset((a, b)), 0))
    found = edges(write("".join(f"{a}\t{b}\t{weight}\n" for (a, b, *_), weight in lines)))
    assert len(found) == len(expected)
    assert {frozenset((a, b)): weight for a, b, weight in found} == expected


@pytest.mark.parametrize(("weak", "decimal"), [("0,25", None), ("1,250", ",")])
def test_a_condition_reads_decimal_commas(tmp_path, weak, decimal):
    (path := tmp_path / "edges.csv").write_text(f"from;to;weight\nA;B;{weak}\nB;C;2,75\n")
    edges = read_network(path, where="weight>2", decimal=decimal)
    assert edges.to_numpy().tolist() == [["B", "C", 2.75]]
