import pandas as pd
import pytest

from adasampling import AdaSamplingError, AdaSamplingWarning, read_aliases, read_gene_sets, read_ids
from adasampling._ids import IdMatcher

pytestmark = pytest.mark.filterwarnings("error::adasampling.AdaSamplingWarning")

OBO = """format-version: 1.2

[Term]
id: GO:1
name: root

[Term]
id: GO:2
name: child
alt_id: GO:9
is_a: GO:1 ! root
relationship: regulates GO:4 ! regulated

[Term]
id: GO:3
name: part
relationship: part_of GO:2 ! child

[Term]
id: GO:4
name: regulated

[Typedef]
id: part_of
name: part of
is_a: overlaps
"""
PANEL = "Entity Name\tEntity type\tGene Symbol\tLevel4\tGEL_Status\n" + "".join(
    f"{gene}\t{kind}\t{gene}\tAtaxia\t{status}\n"
    for gene, kind, status in [("ATM", "gene", 3), ("FXN", "gene", 2), ("TBP", "str", 3), ("SACS", "gene", 4)]
)


def gaf(*records):
    rest = "\t".join(["ref", "IEA", "", "F", "name", "", "protein", "taxon:9606", "20200101", "db", "", ""])
    return "!gaf-version: 2.2\n" + "".join(f"db\tP1\t{g}\t{q}\t{term}\t{rest}\n" for g, q, term in records)


@pytest.mark.parametrize(
    "text",
    [
        "als\tSOD1\nals\tFUS\npd\tSNCA\nals\tFUS\n",
        "als,SOD1,1\nals,FUS,0.5\npd,SNCA,1\n",
        "als\tSOD1\t1\nals\tFUS\t0.5\npd\tSNCA\t1\n",
        "My sets,\nExported,2024\n,\nset,gene\nals,SOD1\nals,FUS\npd,SNCA\n",
        "gene;disease\nSOD1;als\nFUS;als\nSNCA;pd\n",
        "source\ttarget\tweight\nals\tSOD1\t1\nals\tFUS\t1\npd\tSNCA\t1\n",
        "gs_cat,gs_name,entrez_gene,gene_symbol\nC2,als,1,SOD1\nC2,als,2,FUS\nC2,pd,3,SNCA\n",
        "als\tna\tSOD1\tFUS\npd\tKEGG\tSNCA\n",
        "als\tR-HSA-1\tSOD1\tFUS\npd\tR-HSA-2\tSNCA\n",
        "als\t2\tSOD1\tFUS\npd\t1\tSNCA\n",
    ],
)
def test_layouts_of_the_same_sets(write, text):
    assert read_gene_sets(write(text)) == {"als": ["SOD1", "FUS"], "pd": ["SNCA"]}


def test_columns_of_pairs_can_be_stated(write):
    assert read_gene_sets(write("x,y,z\nA,1,s\n"), columns=("z", 1), header_row=1) == {"s": ["A"]}
    with pytest.warns(AdaSamplingWarning, match="from line 3: left out 1 row with a missing value"):
        assert read_gene_sets(write("set,gene\ns,A\ns,\n")) == {"s": ["A"]}


def test_gmt_without_descriptions_keeps_its_first_genes(write):
    path = write("als\tSOD1\tFUS\tTARDBP\npd\tSNCA\tLRRK2\n", "sets.gmt")
    expected = {"als": ["SOD1", "FUS", "TARDBP"], "pd": ["SNCA", "LRRK2"]}
    with pytest.warns(AdaSamplingWarning, match="count as ids: 'SOD1', 'SNCA'"):
        assert read_gene_sets(path) == expected
    assert read_gene_sets(path, descriptions=False) == expected
    assert read_gene_sets(path, descriptions=True)["pd"] == ["LRRK2"]


def test_accessions_give_way_to_names_that_stay_distinct(write):
    path = write("GO:1\taxon\tA\nGO:2\ttwo words\tB\nGO:3\ttwo words\tC\nmine\tmy set\tD\n", "sets.gmt")
    assert list(read_gene_sets(path, names=True)) == ["axon", "two words (GO:2)", "two words (GO:3)", "mine"]


def test_gaf_is_passed_up_the_ontology_without_negations(write):
    path = write(gaf(("A", "enables", "GO:3"), ("B", "NOT|enables", "GO:3"), ("C", "", "GO:9")))
    with pytest.warns(AdaSamplingWarning, match="go-basic.obo in the same folder"):
        assert read_gene_sets(path) == {"GO:3": ["A"], "GO:9": ["C"]}
    assert read_gene_sets(path, ontology=write(OBO, "x")) == {
        "GO:1": ["A", "C"],
        "GO:2": ["A", "C"],
        "GO:3": ["A"],
    }
    write(OBO, "go-basic.obo")
    assert list(read_gene_sets(path, names=True)) == ["root", "child", "part"]
    with pytest.warns(AdaSamplingWarning, match="lacks 1 of 1 term"):
        assert read_gene_sets(write(gaf(("A", "", "GO:7")))) == {"GO:7": ["A"]}
    with pytest.raises(AdaSamplingError, match="line 3 is not like the lines of GO's GAF"):
        read_gene_sets(write(gaf(("A", "", "GO:1")) + "db\tP1"))
    with pytest.raises(AdaSamplingError, match="not an ontology"):
        read_gene_sets(write(gaf(("A", "", "GO:1"))), ontology=write("text", "x"))


@pytest.mark.parametrize("sep", ["\t", ";"])
def test_hpo_leaves_out_what_was_never_seen(write, sep):
    rows = ["ncbi_gene_id gene_symbol hpo_id hpo_name frequency disease_id"]
    frequencies = {"A": "-", "B": "0/4", "C": "HP:0040285", "D": "10/20", "-": "1/2"}
    rows += [f"77 {gene} HP:2 child {frequency} OMIM:1" for gene, frequency in frequencies.items()]
    rows += ["5 E HP:2 child - ORPHA:1", "6 F HP:2 child HP:0040281 ORPHA:1"]
    write(OBO.replace("GO:", "HP:"), "hp.obo")
    genes = ["77", "A", "D", "F"]
    assert read_gene_sets(write("\n".join(rows).replace(" ", sep))) == {"HP:1": genes, "HP:2": genes}


def test_hpo_by_phenotype_and_by_disease(write):
    text = "hpo_id\thpo_name\tncbi_gene_id\tgene_symbol\tdisease_id\nHP:2\tAtaxia\t472\tATM\tOMIM:1\n"
    assert read_gene_sets(write(text), names=True) == {"Ataxia": ["ATM"]}
    text = "#version: 1\ndatabase_id\tqualifier\thpo_id\tfrequency\nOMIM:1\t\tHP:1\t\nOMIM:2\tNOT\tHP:1\t\n"
    with pytest.warns(AdaSamplingWarning, match="ids of diseases"):
        assert read_gene_sets(write(text), ontology=write(OBO.replace("GO:", "HP:"), "x")) == {
            "HP:1": ["OMIM:1"]
        }


@pytest.mark.parametrize(
    "text",
    [
        "A1BG\t  1\t11167\tyes\tA1bg\t  MGI:21\t\t\n"
        "A1CF\t  29974\t16363\tyes\tA1cf\t  MGI:19\t  MP:01 MP:02\t\n",
        "A1BG\t1\tA1bg\tMGI:21\t\t\nA1CF\t29974\tA1cf\tMGI:19\tMP:01, MP:02\t\n",
    ],
)
def test_mouse_phenotypes_go_to_the_human_gene(write, text):
    assert read_gene_sets(write(text)) == {"MP:01": ["A1CF"], "MP:02": ["A1CF"]}


def test_a_panel_gives_its_green_genes(write):
    for read, expected in ((read_gene_sets, {"Ataxia": ["ATM", "SACS"]}), (read_ids, ["ATM", "SACS"])):
        with pytest.warns(
            AdaSamplingWarning, match="1 of 4 rows as regions|1 of 3 rows as not green"
        ) as said:
            assert read(write(PANEL)) == expected
        assert len(said) == 2
    assert read_ids(write(PANEL), where=["GEL_Status=2", "Entity type=gene"]) == ["FXN"]


def test_hgnc_table_keeps_the_precedence(write):
    text = (
        "hgnc_id\tsymbol\tstatus\talias_symbol\talias_name\tprev_symbol\tentrez_id\n"
        'HGNC:1\tONE\tApproved\t"OLD|TWO|BOTH"\tTHREE\t\t11\n'
        "HGNC:2\tTWO\tApproved\tBOTH\t\tOLD\t22\n"
        "HGNC:3\tOLD\tEntry Withdrawn\t\t\t\t\n"
    )
    matches = IdMatcher(pd.Index(["11", "hgnc:2"]), read_aliases(write(text))).match(
        ["ONE", "TWO", "OLD", "BOTH", "THREE"]
    )
    assert matches.found == {"ONE": "11", "TWO": "hgnc:2", "OLD": "hgnc:2"}
    assert list(matches.ambiguous) == ["BOTH"]
