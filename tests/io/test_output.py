import os
import stat
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from adasampling._io import TABLE_SUFFIXES, atomic_output, check_output, read_table, write_table
from adasampling._io.tables.h5ad_output import _Patient
from adasampling.errors import AdaSamplingError, AdaSamplingWarning

RESULT = pd.DataFrame(
    {
        "score": [0.1 + 0.2, -np.inf, 5e-324, np.nan],
        "rank": pd.array([1, 2, None, 4], dtype="Int64"),
        "known": [True, False, False, True],
        "flagged": pd.array([None, True, False, None], dtype="boolean"),
        "why": [np.nan, np.nan, 'high "a",\tlow b\nµ', np.nan],
        "empty": np.nan,
    },
    index=pd.Index(["007", "NA", "#1", "007"], name="gene"),
)


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_a_result_reads_back_whole(tmp_path, suffix):
    path = tmp_path / f"result{suffix.upper()}"
    write_table(RESULT, path)
    assert_frame_equal(read_table(path), RESULT.astype({"rank": float}), check_exact=True)
    assert list(tmp_path.iterdir()) == [path]


def test_standard_output_is_tsv(capsys):
    write_table(pd.DataFrame({"n": [1, 2], "p": [0.5, np.nan], "k": [True, False]}, index=["a", "b"]), None)
    assert capsys.readouterr().out == "id\tn\tp\tk\na\t1\t0.5\tTRUE\nb\t2\t\tFALSE\n"


def test_each_index_level_is_a_column(capsys):
    write_table(pd.DataFrame({"set": ["s"], "gene": ["g"], "p": [0.5]}).set_index(["set", "gene"]))
    assert capsys.readouterr().out == "set\tgene\tp\ns\tg\t0.5\n"


def test_sheets_hold_ids_and_formulas_as_text(tmp_path):
    write_table(pd.DataFrame({"=A1": ["=1+1"], "b": ["#N/A"], "n": [2]}, index=[7157]), tmp_path / "out.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.iter_rows()
    assert header[1].data_type == "s"
    assert [(cell.value, cell.data_type) for cell in row] == [
        ("7157", "s"),
        ("=1+1", "s"),
        ("#N/A", "s"),
        (2, "n"),
    ]


@pytest.mark.parametrize("text", ["=1+1", "-CD4", "+ve", "@home", "-2+3"])
def test_text_files_keep_formulas_and_warn(tmp_path, text):
    with pytest.warns(AdaSamplingWarning, match="formula"):
        write_table(pd.DataFrame({"a": [1]}, index=[text]), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == f"id,a\n{text},1\n"


@pytest.mark.parametrize(
    "frame",
    [pd.DataFrame({"a": ["\x07"]}), pd.DataFrame({"a": ["x" * 40_000]}), pd.DataFrame(np.ones((1, 16_384)))],
)
def test_what_a_sheet_cannot_hold_is_refused(tmp_path, frame):
    with pytest.raises(AdaSamplingError, match=r"Write \.tsv"):
        write_table(frame, tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


def test_bad_paths_are_found_early(tmp_path):
    (tmp_path / "folder.tsv").mkdir()
    for name, cause in [("a.xls", "must end in"), ("no/a.tsv", "no folder"), ("folder.tsv", "is a folder")]:
        with pytest.raises(AdaSamplingError, match=cause):
            check_output(tmp_path / name)
    check_output(tmp_path / "report.html", suffixes=[".html"])
    assert [path.name for path in tmp_path.iterdir()] == ["folder.tsv"]


def test_an_interrupted_write_keeps_the_old_file(saved):
    path = saved("old")

    def interrupted():
        with atomic_output(path) as draft:
            draft.write_text("new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions and links")
def test_permissions_and_links_behave_as_in_an_ordinary_write(saved, tmp_path):
    ordinary = saved("old")
    write_table(RESULT, tmp_path / "new.tsv")
    assert (tmp_path / "new.tsv").stat().st_mode == ordinary.stat().st_mode
    ordinary.chmod(0o640)
    (tmp_path / "link.tsv").symlink_to(ordinary)
    write_table(RESULT, tmp_path / "link.tsv")
    assert stat.S_IMODE(ordinary.stat().st_mode) == 0o640
    assert ordinary.read_text().startswith("gene\t")


def test_a_terminal_gets_aligned_and_rounded_columns(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    columns = {"score": [0.98765, 2e-7], "rank": [1, 12], "why": ["up\x1b", None], "known": [True, False]}
    write_table(pd.DataFrame(columns, index=["TP53", "7157"]))
    assert capsys.readouterr().out.splitlines() == [
        "id      score  rank  why  known",
        "TP53    0.988     1  up   TRUE",
        "7157  2.0e-07    12       FALSE",
    ]


def test_what_a_full_disk_did_not_take_reads_back_as_zeros(saved):
    """HDF5 reads the addresses of strings back, and now and then crashed on what its buffer held."""
    buffer = bytearray(b"stale")
    with _Patient(saved("ab"), "r+") as file:
        assert (file.readinto(buffer), buffer) == (5, b"ab\0\0\0")
