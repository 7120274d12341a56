import gzip

import pytest

from adasampling._io import read_aliases, read_gene_sets, read_ids
from adasampling.errors import AdaSamplingError, AdaSamplingWarning

GMT = "first\t\tTP53\t007\t\t\r\n\r\nsecond\tabout it\tAKT1S1;318;\tNA,1.0\r\n"


@pytest.mark.parametrize(
    "text",
    [
        "TP53\n007\nND\n",
        "\ufeffGene Symbol\r\nTP53 \r\n\r\n007\r\nND",
        "My favourite genes\n\ngene\nTP53\n007\nND\n",
        "# known genes\nTP53 # p53\n\"007\" # code\n'ND'\n",
        "TP53;\n007;\nND;\n",
        "TP53,\n007,\nND\n",
        "TP53, 007, ND",
        "TP53, 007,\nND",
        "TP53 007 ND",
        "- TP53\n- 007\n- ND\n",
        "Genes:\n1. TP53\n2. 007\n3. ND\n",
        "TP53; 007; ND",
        "TP53\t007\tND",
        'known <- c("TP53", "007",\n  "ND")',
        "['TP53', '007', 'ND']",
        '"x"\n"TP53"\n"007"\n"ND"\n',
        '"x"\n"1" "TP53"\n"2" "007"\n"3" "ND"\n',
        '"","x"\n"1","TP53"\n"2","007"\n"3","ND"\n',
        ",0\n0,TP53\n1,007\n2,ND\n",
        "TP53\t1.5\n007\t2\nND\t3\n",
        "TP53,1.5\n007,2\nND,3\n",
        "strain,score\nTP53,1.5\n007,2\nND,3\n",
        "Exported on\ttoday\nSamples\t3\n\ta\tb\nTP53\t1\t2\n007\t3\t4\nND\t5\t6\n",
        "Our study\n\ngene\n1\tTP53\n2\t007\n3\tND\n",
        "Table S1\nrank,gene,note\n1,TP53,a\n2,007,b\n3,ND,c\n",
        "gene;score\nTP53;1,5\n007;2\nND;3\n",
        "gene score\nTP53 1.5\n007 2\nND 3\n",
        "#gene\tnote\nTP53\ta\n007\tb\nND\tc\n",
        "#1.2\n3\t1\nName\tDescription\ts\nTP53\ta\t1\n007\tb\t2\nND\tc\t3\n",
    ],
)
def test_every_form_gives_the_same_list(saved, text):
    assert read_ids(saved(text)) == ["TP53", "007", "ND"]


@pytest.mark.parametrize(
    "ids",
    [
        ["AKT1S1;318;"],
        ["Q7TPV4;MYBBP1A;S1321;PQSALPKK"],
        ["AKT1S1;318;", "TSC2;939;", "AKT1S1;318;"],
        ["100043914;88;"],
        ["IDS", "SET"],
        ["x", "y"],
        ["gene1", "gene2"],
        ["cell 1", "cell 2"],
        ["Mouse #3", "Mouse #4"],
        ["Trp53", "7157", "672"],
    ],
)
def test_real_ids_are_never_split_or_taken_for_a_header(saved, ids):
    assert read_ids(saved("\n".join(ids))) == ids


def test_pasted_sites_and_entrez_ids(saved):
    assert read_ids(saved("A;1; B;2;")) == read_ids(saved("A;1;, B;2;")) == ["A;1;", "B;2;"]
    assert read_ids(saved("7157;672")) == ["7157", "672"]


def test_header_and_column_options(saved):
    assert read_ids(saved("hits\nA\n"), header=True) == ["A"]
    assert read_ids(saved("gene\nA\n"), header=False) == ["gene", "A"]
    assert read_ids(saved("Title\nAkt,mTOR\nA;1;,B;2;\n,C;3;\n"), column="mTOR") == ["B;2;", "C;3;"]
    assert read_ids(saved("TP53\tup\nMYC\tdown\n"), column=1) == ["TP53", "MYC"]


def test_column_of_a_sheet(workbook):
    path = workbook(Notes=[["Read me"]], Genes=[["Known genes, 2020"], ["note", "Entrez ID"], ["p53", 7157]])
    with pytest.warns(AdaSamplingWarning, match="not from 'note'"):
        assert read_ids(path, sheet="Genes") == ["7157"]
    assert read_ids(path, sheet=2, column="note") == ["p53"]


def test_gene_sets(saved):
    path = saved(gzip.compress(GMT.encode()), "sets.GMT.gz")
    assert read_gene_sets(path) == {"first": ["TP53", "007"], "second": ["AKT1S1;318;", "NA"]}
    assert read_ids(path, column="first") == read_ids(saved("a\tb\tTP53\t007", "one.gmt")) == ["TP53", "007"]
    with pytest.raises(AdaSamplingError, match="several sets: 'first', 'second'"):
        read_ids(path)
    with pytest.warns(AdaSamplingWarning, match="'third'"):
        assert read_gene_sets(saved(GMT + "third\tnothing"))["third"] == []


@pytest.mark.parametrize(
    "text",
    [
        "p53\tTP53\nLFS1\tTP53\nNA\t007\n",
        "gene,note,synonyms\nTP53,a,p53|LFS1\n007,b,NA\n",
        "alias,id\np53,TP53\nLFS1,TP53\nNA,007\n",
        "Approved symbol\tPrevious symbols\nTP53\tp53, LFS1\nMYC\t\n007\tNA\n",
    ],
)
def test_aliases(saved, text):
    assert read_aliases(saved(text)).to_dict("list") == {
        "alias": ["p53", "LFS1", "NA"],
        "id": ["TP53", "TP53", "007"],
    }


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_ids, "# nothing\n", "no ids"),
        (read_ids, "gene\n", "no ids"),
        (read_ids, "A,B\nC,D\n", "2 columns.*Choose the column"),
        (read_gene_sets, "TP53\nMYC\n", "line 1 is not GMT"),
        (read_gene_sets, GMT + "first\t\tMYC", "line 4 repeats the name 'first'"),
        (read_aliases, "A\nB\n", "two columns"),
        (read_aliases, "A\tB\nC\t\n", "line 2 gives no id for 'C'"),
    ],
)
def test_bad_input_names_its_cause(saved, read, text, message):
    with pytest.raises(AdaSamplingError, match=message):
        read(saved(text))
