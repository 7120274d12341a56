"""Files with two plausible readings, or with rows and columns that are not data."""

import logging
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from adasampling._io import read_ids, read_table
from adasampling._io.tables import bulk
from adasampling.errors import AdaSamplingError, AdaSamplingWarning

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))


def table_ids(path, **options):
    return read_table(path, **options).index.tolist()


both_readers = pytest.mark.parametrize("read", [read_ids, table_ids])


@both_readers
@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ('"","entrez_id","logFC"\n"2","7157",1.5\n"9","672",2.5\n"12","1956",1.1\n', "7157 672 1956"),
        ('"entrez_id" "logFC"\n"2" "7157" 1.5\n"9" "672" 2.5\n', "7157 672"),
        (",logFC,gene\n9,1.5,RPS2\n0,2.5,RPL3\n", "RPS2 RPL3"),
        ("Unnamed: 0,gene,a\n4,RPS2,1.5\n8,RPL3,2.5\n", "RPS2 RPL3"),
        (",ENTREZID,a\n7157,7157,1.5\n672,672,2\n", "7157 672"),
        (",a,gene\nRPS2,0.1,RPS2\nRPS21,0.2,RPS2\nVIM,0.1,VIM\nVIM.1,0.3,VIM\n", "RPS2 RPS2 VIM VIM"),
        ("s1\ts2\tName\n#!{Type}E\tE\tT\n#!{C:Group}a\tb\t\n0.1\t1.2\tRPS2\n0.5\t2.4\tVIM\n", "RPS2 VIM"),
        ("#gene,note\n# checked\nA,x\nB,y\n", "A B"),
        ("gene,a\nA,1.5\n# checked,\nB,2\n", "A B"),
        ("gene,a\nA,1\nB,5\nMAX,9\n", "A B MAX"),
        ("gene,a,b\nMAX,2,5\nA,1,4\nB,3,6\n", "MAX A B"),
        ('"","row","padj"\n"3","TP53",0.01\n"24","MYC",0.02\n', "TP53 MYC"),
        ('"","X","a"\n"3","TP53",0.1\n"17","MYC",0.2\n', "TP53 MYC"),
        (",lfc,external_gene_name\n3,1.5,TP53\n17,2,MYC\n", "TP53 MYC"),
        ("s1\ts2\tT: Gene names\n1.5\t2\tTP53\n2.5\t3\tMYC\n", "TP53 MYC"),
        ("Panel\tALS\nVersion\t2.1\n\nGene\tStatus\nSOD1\tsure\nFUS\tsure\nNEFH\tweak\n", "SOD1 FUS NEFH"),
        ("Name,ALS\nSamples,12\n\nGene,a\nSOD1,1.5\nFUS,2\nNEFH,3\n", "SOD1 FUS NEFH"),
        ("Exported by,Anna\nSamples,12\nGene,a,b\nSOD1,1.5,1\nFUS,2,1\nNEFH,3,1\n", "SOD1 FUS NEFH"),
        ('"Table S2. Genes, by score",,\n,,\nGene,a,b\nSOD1,1.5,1\nFUS,2,1\n', "SOD1 FUS"),
        ("Results\n\nGene\nSOD1\nFUS\n", "SOD1 FUS"),
        ("gene,a,b\nA,1,2\nB,5,3\nSD,9,1\n", "A B SD"),
    ],
)
def test_lists_and_tables_agree_on_the_ids(saved, read, text, ids):
    assert read(saved(text)) == ids.split()


def test_only_a_list_names_a_second_column_of_ids_since_a_table_keeps_it(saved):
    path = saved(",ENTREZID,symbol,a\n7157,7157,TP53,1.5\n672,672,BRCA1,2\n")
    with pytest.warns(AdaSamplingWarning, match="not from 'symbol'"):
        assert read_ids(path) == ["7157", "672"]
    assert table_ids(path) == ["7157", "672"]


@both_readers
@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (",gene,a\n7157,TP53,1.5\n672,BRCA1,2\n", "TP53 BRCA1"),
        (",symbol,a\nENSG1,TP53,1.5\nENSG2,MYC,2\n", "ENSG1 ENSG2"),
        ("cell,gene\nT,CD3E\nT,CD4\n", "T T"),
        (",strain,a\n4,K12,1.5\n9,B6,2\n", "4 9"),
    ],
)
def test_rival_columns_of_ids_are_named_with_the_option(saved, read, text, ids):
    option = "column" if read is read_ids else "id_column"
    with pytest.warns(AdaSamplingWarning, match=f"Took the ids from .* Set {option}="):
        assert read(saved(text)) == ids.split()
    assert read(saved(text), **{option: 1})[0] == text.split("\n")[1].split(",")[0]


@both_readers
@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("N_unmapped,9000,9500\nN_noFeature,8000,8800\n", ""),
        ("", "__no_feature,7,7\n__alignment_not_unique,0,0\n"),
        ("", ",,\nMean,2,3\nSD,1,1\n"),
        ("", "Max,3,4\nMin,1,2\n"),
        ("", "Total,6,3\n"),
        ("", "Total (4 genes),6,9\n"),
        ("", "Column mean,1.5,2.25\n"),
        ("", "All,6,9\n"),
        ("", "colSums,6,9\n"),
        ("", "Summe,6,9\nMittelwert,1.5,2.25\n"),
        ("", "no_feature,7,7\nambiguous,1,0\nnot_aligned,0,0\n"),
        ("Grand total:,60,90\n", ""),
    ],
)
def test_summary_rows_are_left_out_with_a_warning(saved, read, above, below):
    path = saved(f"gene,a,b\n{above}A,1,2\nB,3,4\nMAX,2,3\nC,0,0\n{below}")
    with pytest.warns(AdaSamplingWarning, match="Left out . summary row"):
        assert read(path) == ["A", "B", "MAX", "C"]


def test_a_list_loses_its_total_but_not_the_gene_above_it(saved):
    with pytest.warns(AdaSamplingWarning, match="'Total: 2'"):
        assert read_ids(saved("TP53\nMAX\nTotal: 2\n")) == ["TP53", "MAX"]


def test_a_transposed_table_keeps_statistics_as_features_and_loses_a_column_of_totals(saved):
    with pytest.warns(AdaSamplingWarning, match="'Total'"):
        table = read_table(saved("feature,s1,s2,Total\narea,1,2,3\nmean,3,4,7\n"), transpose=True)
    assert table.to_dict("list") == {"area": [1, 2], "mean": [3, 4]}


@pytest.mark.parametrize(
    ("yes", "no"),
    [("1", "0"), ("TRUE", "FALSE"), ("yes", "no"), ("x", ""), ("1.0", "0.0"), ("Sig", "Not sig")],
)
def test_a_list_with_flags_names_the_filter_that_takes_the_marked_rows(saved, yes, no):
    path = saved(f"gene,known\nA,{yes}\nB,{no}\nC,{yes}\n")
    with pytest.warns(AdaSamplingWarning, match=f"where='known={yes}'"):
        assert read_ids(path) == ["A", "B", "C"]
    assert read_ids(path, where=f"known={yes}") == read_ids(path, where={"known": yes}) == ["A", "C"]


@both_readers
@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("p < 0.05", "A C"),
        ("status=green,amber", "A B"),
        ("status!=Green", "B C D"),
        (["status~e", "p>=0.02"], "B C"),
        ({"status": ["red", "amber"], "p": 0.5}, "B"),
        ("gene=D", "D"),
    ],
)
def test_rows_are_filtered(saved, read, where, ids):
    text = "gene;p;status\nA;0,01;Green\nB;0,5;amber\nC;0,02;red\nD;NA;\n"
    assert read(saved(text), where=where) == ids.split()


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("status=blue", "no row meets where.*'green', 'red'"),
        ("colour=red", "no column 'colour'.*'status'"),
        ("status<2", "'green', which is no number"),
        ("status", "as in 'status=green'"),
    ],
)
def test_a_filter_that_cannot_work_says_why(saved, where, message):
    with pytest.raises(AdaSamplingError, match=message):
        read_table(saved("gene,status\nA,green\nB,red\n"), where=where)


def test_a_filter_follows_transposition_and_keeps_row_numbers(saved):
    path = saved("gene,s1,s2,s3\ntype,T,B,T\nTP53,1,2,3\n")
    assert read_table(path, transpose=True, where="type=T")["TP53"].to_dict() == {"s1": 1, "s3": 3}
    assert table_ids(saved("a,b\n1.5,0\n2.5,1\n"), where="b=1") == ["2"]


@pytest.mark.parametrize("sep", "\t,; ")
def test_flags_are_noticed_without_a_header(saved, sep):
    with pytest.warns(AdaSamplingWarning, match="where='V2=1'"):
        assert read_ids(saved("TP53,1\nMYC,0\nFUS,1\n".replace(",", sep))) == ["TP53", "MYC", "FUS"]


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Known ALS genes\nSOD1\nFUS\n", "Known ALS genes"),
        ("Table S1\n\nSOD1\nFUS\n", "Table S1"),
        ("Exported by\tAnna\nSamples\t12\n\nSOD1\nFUS\n", "Samples"),
        ("Exported,today\nGene,a\nSOD1,1.5\nFUS,2\n", "Exported"),
        ("Gene\nSOD1\nFUS\n\nFrom OMIM\n", "From OMIM"),
        ("Gene,p\nSOD1,0.01\nFUS,0.02\n* adjusted by BH,\n", "adjusted by BH"),
    ],
)
def test_words_around_symbols_are_left_out_with_a_warning(saved, text, left_out):
    with pytest.warns(AdaSamplingWarning, match=left_out):
        assert read_ids(saved(text)) == ["SOD1", "FUS"]


@pytest.mark.parametrize("text", ["x\nSOD1\nFUS\n", "x\n1 SOD1\n2 FUS\n", "x\n1\tSOD1\n2\tFUS\n"])
def test_a_vector_that_r_wrote_without_quotes(saved, text):
    assert read_ids(saved(text)) == ["SOD1", "FUS"]


@pytest.mark.parametrize("numbering", ['"","X"', ",Unnamed: 0", '"",index'])
def test_row_numbers_that_were_saved_twice_are_no_feature(saved, numbering):
    with pytest.warns(AdaSamplingWarning, match="only numbers the rows"):
        table = read_table(saved(f"{numbering},gene,a\n1,40,TP53,1.5\n2,7,MYC,2\n"))
    assert table.to_dict() == {"a": {"TP53": 1.5, "MYC": 2}}


def test_a_list_names_other_columns_that_may_hold_its_ids(saved):
    with pytest.warns(AdaSamplingWarning, match="not from 'egid'"):
        read_ids(saved(",egid,lfc\n3,7157,1.5\n17,672,2\n"))
    with pytest.warns(AdaSamplingWarning, match="not from 'Entry'"):
        read_ids(saved("Entry\tGene Names\nP04637\tTP53\nP01106\tMYC\n"))


def test_lists_lose_no_ids(saved):
    phrases = ["natural killer cell", "glia", "CD4 memory T cell"]
    assert read_ids(saved("\n".join(phrases))) == phrases
    assert read_ids(saved("Actb\nVim\n\nSod1\n")) == ["Actb", "Vim", "Sod1"]
    assert read_ids(saved("7157, 672\n4609, 5290\n")) == ["7157", "672", "4609", "5290"]
    assert read_ids(saved("HLA A\nHLA B\nProtein\nC1\n")) == ["HLA A", "HLA B", "Protein", "C1"]
    assert read_ids(saved(",0\n4,7157\n9,672\n")) == ["7157", "672"]
    with pytest.raises(AdaSamplingError, match="3 columns"):
        read_ids(saved("7157\t672\t1956\n4609\t5290\t3845\n"))
    with pytest.warns(AdaSamplingWarning, match="'T cell'.*header=False"):
        read_ids(saved("T cell\nProtein\nC1\n"))


@pytest.mark.parametrize("heading", ["gene", "strain"])
def test_a_first_row_of_words_does_not_displace_the_header(saved, heading):
    with pytest.warns(AdaSamplingWarning), pytest.raises(AdaSamplingError, match=r"line 2.*'<LOD'"):
        read_table(saved(f"{heading},a,b,\nA,<LOD,<LOD,note\nB,3,4,\nC,1,1,\nD,2,2,\n"))


def test_a_counter_is_no_feature_in_silence(saved):
    body = "".join(f"{number},G{number},0.5\n" for number in range(1, 13))
    with pytest.warns(AdaSamplingWarning, match="Left out the column 'No.'"):
        assert read_table(saved("No.,gene,a\n" + body)).columns.tolist() == ["a"]
    with pytest.warns(AdaSamplingWarning, match="'day' counts the rows"):
        assert read_table(saved("day,gene,a\n" + body)).columns.tolist() == ["day", "a"]


def test_positions_that_featurecounts_lists_are_text(saved):
    text = "# Program\nGeneid\tChr\tStart\tLength\nA\t1\t101\t61\nB\t1;1\t301;350\t63\nC\t2\t401\t64\n"
    assert read_table(saved(text)).loc["B"].tolist() == ["1;1", "301;350", 63]


def test_a_gct_annotation_that_is_asked_for_becomes_a_column(saved):
    path = saved("#1.3\n1\t2\t0\t1\nid\ts1\ts2\ntype\tT\tB\ng1\t0.5\t2\n")
    assert read_table(path, transpose=True, text_columns=["type"]).to_numpy().tolist() == [
        ["T", 0.5],
        ["B", 2],
    ]


def test_text_does_not_choose_the_decimal_mark(saved):
    text = "gene\tnote\ta\nA\t1,2\t1.250\nB\t{}\t2.500\nC\t{}\t3.125\n"
    assert read_table(saved(text.format("low", "high")))["a"].tolist() == [1.25, 2.5, 3.125]
    with pytest.raises(AdaSamplingError, match=r"'1\.250'.*decimal"):
        read_table(saved(text.format("", "3")))
    with pytest.warns(AdaSamplingWarning, match=r"'1\.250'.*decimal"):
        read_table(saved(text.format("2,3", "3")))


def test_the_account_names_rows_ids_and_what_was_skipped(saved, caplog):
    caplog.set_level(logging.INFO)
    path = saved("Title\n,gene,a\n1,A,1.5\n# checked\n2,B,0\n3,C,2\n")
    read_table(path, where="a>1")
    assert caplog.messages == [
        f"Read {path}: 2 rows × 1 column, ids from column 'gene'; "
        "skipped 1 line at the top, 1 comment, row numbers, 1 row by where."
    ]


@st.composite
def layouts(draw):
    """Return a file's text, and the table that was saved in it."""
    spelling = draw(st.sampled_from(["GEN{}A", "71{}", "AKT1;{};", "cell {}"]))
    numbers = draw(st.lists(st.integers(10, 99), min_size=3, max_size=8, unique=True))
    names = ["a", "Fold change", "c"][: draw(st.integers(1, 3))]
    table = pd.DataFrame({name: [n / 4 + at + 0.1 for n in numbers] for at, name in enumerate(names)})
    table.index = pd.Index(list(map(spelling.format, numbers)))
    sep, heading = draw(st.sampled_from("\t,; ")), draw(st.sampled_from(["gene", "Gene ID"]))
    decimal = draw(st.sampled_from(".,")) if sep in "\t;" else "."
    rows = [[heading, *names]]
    rows += [[name, *(str(value).replace(".", decimal) for value in row)] for name, row in table.iterrows()]
    if draw(st.booleans()):
        rows = [[*row[1:], row[0]] for row in rows]
    corner, step = draw(st.sampled_from([(None, 0), ("", 1), ("", 3), ("No.", 1), ("Unnamed: 0", 2)]))
    if step:
        rows = [[str(at * step) if at else corner, *row] for at, row in enumerate(rows)]
    if draw(st.booleans()):
        rows.append(["Total" if name == heading else "9999" if name in names else "" for name in rows[0]])
        rows[-1][0] = str(len(rows) * step - step) if step else rows[-1][0]
    quote = '"' if sep in " ;" or draw(st.booleans()) else ""
    lines = [sep.join(quote + cell + quote for cell in row) for row in rows]
    lines.insert(draw(st.integers(1, len(lines))), draw(st.sampled_from(["", "# checked"])))
    top = draw(
        st.sampled_from([[], ["# by hand, in 2020"], ["Table S1", ""], ["Results" + sep * len(names)]])
    )
    return draw(st.sampled_from(["\n", "\r\n"])).join((top if sep != " " else []) + lines), table


@settings(quick, max_examples=150)
@given(layouts())
def test_a_table_and_its_list_read_the_same_in_every_layout(saved, layout):
    text, table = layout
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", AdaSamplingWarning)
        assert_frame_equal(read_table(saved(text)), table, check_names=False, check_exact=True)
        assert read_ids(saved(text)) == table.index.tolist()


CELLS = [
    "1.5",
    "2",
    "",
    " 3",
    "4 ",
    "NA",
    "x",
    "#x",
    '"a,b"',
    '"a""b"',
    '"',
    'a"b',
    '"a"b',
    '""',
    "007",
    "1,5",
]


@settings(quick, max_examples=200)
@given(
    st.lists(st.tuples(*[st.sampled_from(CELLS[:2] * 16 + CELLS)] * 6), max_size=3),
    st.sampled_from("\t, "),
    st.sampled_from([{}, {"text_columns": ["d"]}, {"id_column": 5}, {"where": "c>1"}, {"transpose": True}]),
)
def test_the_route_for_large_files_reads_as_the_ordinary_one(saved, monkeypatch, rows, sep, options):
    top = [("id", "a", "b", "c", "d", "e"), ("A", "1", "x", "2", "1.50", "1.250")]
    path = saved("\n".join(map(sep.join, top + rows)))
    monkeypatch.setattr(bulk, "_SAMPLE_LINES", 1)
    outcomes = []
    for fewest in (0, 10**9):
        monkeypatch.setattr(bulk, "FEWEST_CELLS", fewest)
        try:
            table = read_table(path, **options)
            outcomes.append((table.to_csv(), table.dtypes.tolist()))
        except (AdaSamplingError, AdaSamplingWarning) as error:
            outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]


def test_a_large_table_keeps_its_values_across_blocks(saved, monkeypatch):
    monkeypatch.setattr(bulk, "_BLOCK_BYTES", 1)
    table = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(600, 90))).add_prefix("c").add_prefix("G", axis=0)
    )
    table.iloc[500, 7] = np.nan
    table.insert(1, "type", "T")
    table.insert(40, "well", [f"{number:03}" for number in range(600, 0, -1)])
    assert_frame_equal(read_table(saved(table.to_csv())), table, check_exact=True)
