import bz2
import gzip
import lzma

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from adasampling._io import read_table
from adasampling.errors import AdaSamplingError, AdaSamplingWarning

pytestmark = pytest.mark.filterwarnings("error")

ROWS = ["007,T cell,1.5,-2", "NA,Müller µ,,1200", "2310009E13,B,0.125,3", "AKT1S1;318;,B,1234.5,4"]
BODY = "\n".join(ROWS) + "\n"
CSV = "gene,type,a,b\n" + BODY
TSV = CSV.replace(",", "\t")
EXPECTED = pd.DataFrame(
    {"type": ["T cell", "Müller µ", "B", "B"], "a": [1.5, np.nan, 0.125, 1234.5], "b": [-2.0, 1200, 3, 4]},
    index=pd.Index(["007", "NA", "2310009E13", "AKT1S1;318;"], name="gene"),
)


def quoted(sep):
    return "".join(sep.join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in CSV.splitlines())


SAME_TABLE = {
    "csv": CSV,
    "tsv": TSV,
    "pipes": CSV.replace(",", "|"),
    "spaces": quoted("  "),
    "decimal commas": quoted(";").replace(".", ","),
    "decimal commas and tabs": TSV.replace(".", ","),
    "thousands commas": TSV.replace("1200", "1,200").replace("1234.5", "1,234.5"),
    "thousands points": TSV.replace(".", ",").replace("1200", "1.200").replace("1234", "1\u202f234"),
    "typography": CSV.replace("-2", "−２").replace("T cell", "T\xa0cell").replace("ü", "u\u0308"),
    "percentage": CSV.replace("0.125", "12.5%"),
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": TSV.encode("utf-16"),
    "windows-1252": CSV.encode("cp1252"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
    "padding": CSV.replace(",", " , "),
    "padded quotes": quoted(" , "),
    "title": "Table S1: genes, types; values\n\n" + CSV,
    "padded title": "Table S1,,,\n,,,\n" + CSV,
    "export details": "Exported,today\nSamples,12\n" + CSV,
    "group names": ",,Values,\n" + CSV,
    "comments": "# one, two, three, four\n" * 200 + CSV.replace("\nNA", "\n# checked\nNA"),
    "commented header": "## source\n#" + TSV,
    "empty rows": "\n" + CSV.replace("\n", "\n \n,,,\n"),
    "trailing separators": CSV.replace("\n", ",,\n"),
    "trailing separators in the body": "gene,type,a,b\n" + BODY.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CSV.splitlines()),
    "sep line": "sep=,\n" + CSV,
    "code fence": f"```csv\n{CSV}```\n",
    "row numbers from R": ",gene,type,a,b\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS, 1)),
    "row numbers from pandas": ",gene,type,a,b\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS)),
    "gct": "#1.2\n4\t2\n" + TSV,
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_same_table(saved, form):
    assert_frame_equal(read_table(saved(SAME_TABLE[form])), EXPECTED, check_exact=True)


@pytest.mark.parametrize("footer", ["Total,,1236.125,1205\n", "\nValues are means\nn = 3\n"])
def test_footers_are_left_out_with_a_warning(saved, footer):
    with pytest.warns(AdaSamplingWarning, match="Left out"):
        assert_frame_equal(read_table(saved(CSV + footer)), EXPECTED)


@pytest.mark.parametrize("row", ["Total,,1,1", "#7,,,", "\nTP53,,,", "\nT cell,,,\nB,,1,1"])
def test_rows_that_only_resemble_footers_stay(saved, row):
    assert read_table(saved(CSV + row)).index[4] == row.split(",")[0].strip()


@pytest.mark.parametrize(
    "spelling", ["NA", "NaN", "n/a", "#N/A", "null", "None", "-", ".", "#DIV/0!", " ND "]
)
def test_missing_values(saved, spelling):
    assert_frame_equal(read_table(saved(CSV.replace(",,", f",{spelling},"))), EXPECTED)


@pytest.mark.parametrize(
    "text",
    [
        '"a" "b"\n"TSC2;939;" 1.5 NA\n"7157" 2 3\n',
        "a b\nTSC2;939; 1.5 NA\n7157 2 3\n",
        "a\tb\nTSC2;939;\t1.5\tNA\n7157\t2\t3\n",
        '"","a","b"\n"TSC2;939;",1.5,NA\n"7157",2,3\n',
        '"";"a";"b"\n"TSC2;939;";1,5;NA\n"7157";2;3\n',
    ],
)
def test_output_of_r(saved, text):
    expected = pd.DataFrame({"a": [1.5, 2], "b": [np.nan, 3]}, index=["TSC2;939;", "7157"])
    assert_frame_equal(read_table(saved(text)), expected)


def test_write_table_with_one_column_and_escaped_quotes(saved):
    assert read_table(saved('"a"\n"x" NA\n"y" 2\n')).index.tolist() == ["x", "y"]
    assert read_table(saved('"note" "a"\n"x" "5\\" end" 1\n')).loc["x", "note"] == '5" end'


def test_numbers_are_rounded_correctly(saved):
    numbers = np.random.default_rng(0).normal(size=500) * 10.0 ** np.arange(-250, 250)
    text = "id,a\n" + "".join(f"g,{number!r}\n" for number in numbers.tolist())
    np.testing.assert_array_equal(read_table(saved(text))["a"], numbers)


@pytest.mark.parametrize(
    ("text", "options", "ids", "columns"),
    [
        ("entrez,a\n7157,1\n672,2\n", {}, ["7157", "672"], ["a"]),
        ("gene,a\n7157.0,1\n672.0,2\n", {}, ["7157", "672"], ["a"]),
        ("clone,a\n2310009E13,1\n2310009E14,2\n", {}, ["2310009E13", "2310009E14"], ["a"]),
        ("gene,a\nA,1\nA,2\n", {}, ["A", "A"], ["a"]),
        ("a,b\n1.5,1\n2,2\n", {}, ["1", "2"], ["a", "b"]),
        ("a,b\n5,1\n5,2\n3,2\n", {}, ["1", "2", "3"], ["a", "b"]),
        ("protein,b\n1.5,1\n2.5,2\n", {}, ["1", "2"], ["protein", "b"]),
        ("positive,b\n1,1\n0,2\n1,3\n", {}, ["1", "2", "3"], ["positive", "b"]),
        ("gene,b\n7157,1\n7157,2\n", {}, ["7157", "7157"], ["b"]),
        ('gene,"Fold\nchange"\nA,1\n', {}, ["A"], ["Fold change"]),
        ("a,symbol\n1.5,A\n2,B\n", {}, ["A", "B"], ["a"]),
        ("type,a\nT,1\nB,2\n", {"text_columns": ["type"]}, ["1", "2"], ["type", "a"]),
        ("gene,other,a\nA,x,1\nB,y,2\n", {"id_column": "other"}, ["x", "y"], ["gene", "a"]),
        ("gene,other,a\nA,x,1\nB,y,2\n", {"id_column": "2"}, ["x", "y"], ["gene", "a"]),
        ("age,a\n31,1\n45,2\n", {"id_column": "none"}, ["1", "2"], ["age", "a"]),
        ("gene,0,15\nA,1,2\nB,3,4\n", {}, ["A", "B"], ["0", "15"]),
        ("strain,0,15,30\nA,1.5,2,3\nB,3,4.5,5\n", {}, ["A", "B"], ["0", "15", "30"]),
        ("gene,a,a\nA,1,2\n", {}, ["A"], ["a", "a"]),
        ("A,1,2\nB,3,4\n", {"header_row": 0}, ["A", "B"], ["V2", "V3"]),
        ("x,y,z\nstrain,1,2\nB,3,4\n", {"header_row": 2}, ["B"], ["1", "2"]),
        ("My table\nstrain,score\nA,1\nB,2\n", {}, ["A", "B"], ["score"]),
        ("gene:a\nA:1\n", {"sep": ":"}, ["A"], ["a"]),
        ("site,a\nA;1;2;,1.5\nB;3;4;,2\n", {}, ["A;1;2;", "B;3;4;"], ["a"]),
        ("site;a\nA;1,5\nB;2,5\n", {}, ["A", "B"], ["a"]),
        ("gene,note\nA,type 1\nB,type 2\n", {}, ["A", "B"], ["note"]),
    ],
)
def test_ids_and_column_names(saved, text, options, ids, columns):
    table = read_table(saved(text), **options)
    assert (table.index.tolist(), table.columns.tolist()) == (ids, columns)


def test_whole_numbers_under_an_unknown_name_are_ids_with_a_warning(saved):
    with pytest.warns(AdaSamplingWarning, match="'locus'.*id_column"):
        assert read_table(saved("locus,a\n7157,1\n672,2\n")).index.tolist() == ["7157", "672"]


def test_a_column_without_a_name_is_kept(saved):
    with pytest.warns(AdaSamplingWarning, match="no name"):
        table = read_table(saved("gene,a,\nA,1,\nB,2,check\nC,3,\n"))
    assert table.shape == (3, 2)


def test_column_types(saved):
    text = (
        "gene,entrez_id,well,chr,strand,class,known,empty\nA,7157,007,1,+,1,TRUE,\nB,NA,012,X,-,01,FALSE,\n"
    )
    table = read_table(saved(text), text_columns="class")
    assert table.iloc[0, :6].tolist() == ["7157", "007", "1", "+", "1", True]
    assert table.iloc[1, 1:6].tolist() == ["012", "X", "-", "01", False]
    assert pd.isna(table.loc["B", "entrez_id"])
    assert table["empty"].dtype == np.float64
    assert read_table(saved("id,chr\nA,3\nB,9\n"))["chr"].tolist() == [3.0, 9.0]


def test_transpose_turns_a_row_of_labels_into_text(saved):
    text = "gene,note,007,c2\ntype,kind,T,B\nTP53,p53,1,2.5\nTP53,p53,3,NA\n"
    with pytest.warns(AdaSamplingWarning, match="'note'"):
        table = read_table(saved(text), transpose=True)
    assert table.index.tolist() == ["007", "c2"]
    assert table.columns.tolist() == ["type", "TP53", "TP53"]
    assert table.loc["007"].tolist() == ["T", 1.0, 3.0]


def test_gct_with_sample_annotations(saved):
    text = "#1.3\n2\t2\t1\t1\nid\tcode\ts1\ts2\ndose\tna\t1\t2\nA\t5\t1\t2\nB\t6\t3\t4\n"
    with pytest.warns(AdaSamplingWarning, match="'dose'"):
        assert read_table(saved(text)).to_numpy().tolist() == [["5", 1, 2], ["6", 3, 4]]


@pytest.mark.parametrize(("decimal", "value"), [(".", 1234), (",", 1.234)])
def test_decimal_option_settles_an_ambiguous_number(saved, decimal, value):
    assert read_table(saved("id\ta\nA\t1,234\n"), decimal=decimal).iloc[0, 0] == value


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_text_that_starts_with_a_symbol(saved, encoding):
    assert read_table(saved("°C,µm\n1.5,2\n".encode(encoding))).columns.tolist() == ["°C", "µm"]


def test_encoding_option(saved):
    assert read_table(saved("id,a\nген,1\n".encode("cp1251")), encoding="cp1251").index[0] == "ген"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CSV.replace("0.125", "high"), {}, r"line 4 \('2310009E13'\) has 'high'.*column 'a'.*text_columns"),
        (CSV.replace("0.125", "1_0"), {}, "line 4.*'1_0'"),
        ("id,a\nA,<1\nB,<1\nC,<1\nD,2\nE,3\n", {}, "line 2.*3 such cells"),
        ("a,b\n1.5,1\nlow,2\n2.5,3\n", {}, "line 3.*'low'"),
        ("t a\nx u low\ny u 2\nz u 3\n", {}, "line 2.*'low'"),
        ("id,s1,s2,s3\nA,1,2,3\nB,4,low,6\n", {"transpose": True}, r"line 3 \('s2'\).*column 'B'"),
        ("id,a,b\nunit,mg,ml\nA,1,2\nB,3,4\n", {}, "line 2.*units"),
        ("id\ta\nA\t1,234\n", {}, "'1,234'.*decimal"),
        ("id;a\nA;1.234\n", {}, "'1.234'.*decimal"),
        (TSV.replace("0.125", "0,125"), {}, "line 4.*decimal"),
        ("A,1,2\nB,3,4\n", {}, "line 1.*header_row"),
        ("A,NA,NA\nB,3,4\n", {}, "line 1.*header_row"),
        (CSV + "X,B,1", {}, "line 6 has 3 cells"),
        (CSV + "X,B,1,2,3", {}, "line 6 has 5 cells"),
        (CSV + ",B,1,2", {}, "line 6 has no id.*id_column"),
        (CSV.replace("T cell", '"T cell'), {}, "line 2 has a stray quotation mark"),
        (CSV.replace(",B,", ',",'), {}, "line 4 has a stray quotation mark"),
        ("#1.2\n5\t2\n" + TSV, {}, "announces 5 × 2"),
        ("\n \n", {}, "empty"),
        ("gene,a\n", {}, "no rows"),
        (CSV.encode("utf-16-le"), {}, "encoding"),
        (b"id,a\n\x81\x8d,1\n", {}, "encoding"),
        (gzip.compress(CSV.encode())[:-9], {}, "compressed file"),
        (b"\xd0\xcf\x11\xe0", {}, "Save it as plain .xlsx"),
        (CSV, {"encoding": "klingon"}, "klingon"),
        (CSV, {"sep": "ab"}, "sep"),
        (CSV, {"decimal": ";"}, "decimal"),
        (CSV, {"header_row": 9}, "line 9 is empty"),
        (CSV, {"id_column": 0}, "number from 1"),
        (CSV, {"text_columns": ["label"]}, "no column 'label'.*'type'"),
        ("id,a,a\nA,1,2\n", {"id_column": "a"}, "columns 2, 3"),
    ],
)
def test_bad_input_names_its_cause(saved, content, options, message):
    with pytest.raises(AdaSamplingError, match=message):
        read_table(saved(content), **options)


def test_paths_that_are_not_files(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(AdaSamplingError, match=f"Cannot read .*{path.name}"):
            read_table(path)
