import gzip
import subprocess
import sys
import zipfile
from pathlib import Path

import h5py
import pandas as pd
import pytest

from adasampling._io import limits, read_data, read_gene_sets, read_ids, read_table
from adasampling._io.databases import set_limit
from adasampling.errors import AdaSamplingError, AdaSamplingWarning


@pytest.mark.parametrize(
    ("limit", "unit"),
    [
        ("FILE_BYTES", "bytes"),
        ("ROWS", "lines"),
        ("COLUMNS", "columns"),
        ("CELLS", "cells"),
        ("LINE_CHARACTERS", "characters"),
    ],
)
def test_limits_on_text(saved, monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(AdaSamplingError, match=f"limit of 2 {unit}"):
        read_table(saved("id,a,b\nA,1,2\nB,3,4\n"))


def test_gzip_bomb(saved):
    path = saved(gzip.compress(b"A" * 10_000_000) * 15)
    with pytest.raises(AdaSamplingError, match="100,000,000 unpacked bytes"):
        read_ids(path)


def test_workbook_bomb(workbook, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 1000)
    path = workbook(Data=[["id"], ["A"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", b" " * 10_000_000)
    with pytest.raises(AdaSamplingError, match="unpacked bytes"):
        read_table(path)


def test_empty_cells_of_a_sheet_count(workbook, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 20_000)
    with pytest.raises(AdaSamplingError, match="cells in a sheet"):
        read_table(workbook(Data=[{"XFD": 1}] * 2))


def test_huge_range_in_a_tiny_r_file():
    with pytest.raises(AdaSamplingError, match="values in a range"):
        read_ids(Path(__file__).parent / "r" / "range.rds")


def test_h5ad_is_measured_before_it_is_read(tmp_path):
    with h5py.File(tmp_path / "huge.h5ad", "w") as file:
        file.create_group("obs")
        file.create_group("var")
        file.create_dataset("X", shape=(1_000_000, 30_000), dtype="f4", chunks=True)
    with pytest.raises(AdaSamplingError, match="500,000,000 cells"):
        read_table(tmp_path / "huge.h5ad")
    with pytest.raises(AdaSamplingError, match="16,000,000,000 unpacked bytes"):
        read_data(tmp_path / "huge.h5ad")


def test_one_far_cell_is_refused_before_the_sheet_is_allocated(workbook):
    from openpyxl import load_workbook

    book = load_workbook(path := workbook(Data=[["gene", "a"], ["A", 1]]))
    book.active.cell(2000, 16_384, "stray")
    book.save(path)
    with pytest.raises(AdaSamplingError, match="20,000,000 cells in a sheet"):
        read_table(path)


def test_parquet_is_measured_unpacked(tmp_path, monkeypatch):
    pd.DataFrame({"gene": [f"{'A' * 1000}{n}" for n in range(100)]}).to_parquet(tmp_path / "ids.parquet")
    monkeypatch.setattr(limits, "FILE_BYTES", 50_000)
    with pytest.raises(AdaSamplingError, match="50,000 unpacked bytes"):
        read_ids(tmp_path / "ids.parquet")


@pytest.mark.parametrize(
    ("command", "flag", "name", "line", "message"),
    [
        ("rank", "--positives", "sets.gmt", "S{}\tna\tA\tB\n", "limit of 2,000 sets. Use screen"),
        ("screen", "--sets", "sets.gmt", "S{}\tna\tA\tB\n", "limit of 50,000 sets. Screen them"),
        ("screen", "--sets", "pairs.csv", "S{},A\n", "limit of 50,000 sets. Screen them"),
    ],
)
def test_too_many_sets_are_refused_before_the_end_is_parsed(saved, command, flag, name, line, message):
    lines = "set,gene\n" * name.endswith(".csv") + "".join(map(line.format, range(400_000)))
    arguments = [command, saved("id,a\nA,1\n"), flag, saved(lines + "\0", name)]
    result = subprocess.run([sys.executable, "-m", "adasampling", *arguments], capture_output=True, text=True)
    assert message in result.stderr


def test_a_file_at_the_limit_of_sets_is_read_whole_and_warns_once(saved, monkeypatch):
    monkeypatch.setattr(set_limit, "_FIRST_BYTES", 30)
    path = saved("empty\tna\n" + "".join(f"S{n}\tna\tA\n" for n in range(99)), "sets.gmt")
    with pytest.warns(AdaSamplingWarning) as caught, set_limit.limited_sets(100, ""):
        assert len(read_gene_sets(path)) == 100
    assert len(caught) == 1
    with pytest.raises(AdaSamplingError, match="limit of 5 sets"), set_limit.limited_sets(5, ""):
        read_gene_sets(path)
