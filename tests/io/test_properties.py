import bz2
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from adasampling._io import read_aliases, read_gene_sets, read_ids, read_table, write_table
from adasampling.errors import AdaSamplingError

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.errors.AdaSamplingWarning")
quick = settings(
    max_examples=100, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

CELLS = [
    "",
    " ",
    "gene",
    "x",
    "TP53",
    "A;1;",
    "T cell",
    "0",
    "1",
    "007",
    "1.5",
    "1,5",
    "1,234",
    "NA",
    "TRUE",
    "Total",
]
CELLS += ["#", "#1.2", '"', '"x"', "\\", "sep=;", "```", "²", "\xa0", "inf", "5%"]
ROWS = st.lists(st.lists(st.sampled_from(CELLS), max_size=4), max_size=6)
TABLES = st.builds(lambda rows, sep: "\n".join(map(sep.join, rows)).encode(), ROWS, st.sampled_from("\t,; "))
SIGNATURES = [b"", b"\x1f\x8b", b"PK\x03\x04", b"\x89HDF\r\n", b"RDX3\nX\n", b"\xff\xfe"]
BYTES = st.builds(bytes.__add__, st.sampled_from(SIGNATURES), st.binary(max_size=60))
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "transpose": st.booleans(),
        "header_row": st.integers(0, 2),
        "id_column": st.sampled_from(["none", "gene", 2]),
        "decimal": st.sampled_from(".,"),
    },
)
WORKSPACE = bz2.decompress((Path(__file__).parent / "r" / "workspace.RData").read_bytes())
NAMES = st.text("abXµ019;,.'\"#=-| \\", min_size=1, max_size=6).filter(lambda name: name == name.strip())


@settings(quick, max_examples=400)
@given(TABLES | BYTES, OPTIONS)
def test_any_bytes_give_a_result_or_our_error(saved, content, options):
    path = saved(content)
    with suppress(AdaSamplingError):
        table = read_table(path, **options)
        assert len(table)
        assert all(isinstance(name, str) and name for name in table.index)
    with suppress(AdaSamplingError):
        assert all(read_ids(path))
    with suppress(AdaSamplingError):
        assert any(read_gene_sets(path).values())
    with suppress(AdaSamplingError):
        assert read_aliases(path).columns.tolist() == ["alias", "id"]


@settings(quick, max_examples=40)
@given(ROWS, OPTIONS)
def test_any_sheet_gives_a_result_or_our_error(workbook, rows, options):
    path = workbook(Data=rows)
    with suppress(AdaSamplingError):
        assert len(read_table(path, **options))
    with suppress(AdaSamplingError):
        assert all(read_ids(path))


@quick
@given(st.integers(0, len(WORKSPACE) - 1), st.integers(0, 255), st.sampled_from(["genes", "sparse"]))
def test_a_damaged_r_file_gives_a_result_or_our_error(saved, position, byte, name):
    path = saved(WORKSPACE[:position] + bytes([byte]) + WORKSPACE[position + 1 :])
    with suppress(AdaSamplingError):
        assert len(read_table(path, object_name=name))


@quick
@given(
    st.lists(
        st.tuples(NAMES, st.floats(), st.none() | NAMES.map("t{}".format), st.booleans()),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from([".tsv", ".csv", ".csv.gz", ".xlsx"]),
)
def test_tables_read_back_as_written(tmp_path, rows, suffix):
    frame = pd.DataFrame(rows, columns=["id", "score", "note", "known"]).set_index("id")
    frame["note"] = [note or np.nan for _, _, note, _ in rows]
    write_table(frame, tmp_path / f"table{suffix}")
    assert_frame_equal(read_table(tmp_path / f"table{suffix}"), frame, check_exact=True)
