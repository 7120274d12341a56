import datetime
import subprocess
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from adasampling._io import read_data, read_ids, read_table, write_anndata
from adasampling.errors import AdaSamplingError

R_FILES = Path(__file__).parent / "r"


def test_format_libraries_load_only_when_needed():
    code = "import sys, adasampling._io; print(*{'anndata', 'openpyxl', 'rdata', 'h5py'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_sheet_with_a_title_a_margin_and_mixed_cells(workbook):
    rows = [["gene", "a", "b"], ["007", 0.1, "2.5"], [7157, "#N/A", 3], [], [datetime.date(2021, 3, 2), 4]]
    table = read_table(
        workbook(Data=[["Table S1"], [], *([None, *row] for row in rows)], Empty=[], Notes=[["Read me"]])
    )
    assert table.index.tolist() == ["007", "7157", "2021-03-02"]
    np.testing.assert_array_equal(table, [[0.1, 2.5], [np.nan, 3], [4, np.nan]])


def test_one_of_several_sheets_must_be_chosen(workbook):
    path = workbook(First=[["id", "a"], ["A", 1]], Second=[["id", "a"], ["B", 2]])
    with pytest.raises(AdaSamplingError, match=r"'First', 'Second'.*sheet"):
        read_table(path)
    with pytest.raises(AdaSamplingError, match="no sheet 'Third'"):
        read_table(path, sheet="Third")
    assert read_table(path, sheet="Second").index[0] == read_table(path, sheet=2).index[0] == "B"


def test_a_date_among_numbers_is_reported_with_its_row(workbook):
    path = workbook(Data=[["id", "a"], ["A", 1], [], ["B", datetime.date(2021, 5, 1)], ["C", 2]])
    with pytest.raises(AdaSamplingError, match=r"row 4 \('B'\) has '2021-05-01'"):
        read_table(path)


def test_r_matrix_keeps_repeated_names_and_exact_numbers():
    table = read_table(R_FILES / "matrix.rds")
    assert (table.index.tolist(), table.columns.tolist()) == (["007", "NA", "007"], ["a", "a"])
    np.testing.assert_array_equal(table, [[0.1 + 0.2, 1e-300], [np.nan, 5], [3, -6]])
    assert read_table(R_FILES / "matrix.rds", transpose=True).equals(table.T)


def test_r_data_frame():
    table = read_table(R_FILES / "frame.rds")
    assert table.index.tolist() == ["TP53", "Sép", "2310009E13"]
    assert table.loc["TP53"].tolist() == [1.0, "T", 10.0, True, "2020-03-02", "benign"]
    assert table.loc["Sép"].isna().tolist() == [True, True, False, True, True, False]
    assert read_table(R_FILES / "frame.rds", text_columns=["count"]).loc["TP53", "count"] == "1"


def test_objects_of_a_workspace_are_chosen_by_name():
    path = R_FILES / "workspace.RData"
    with pytest.raises(AdaSamplingError, match=r"object_name.*'expression', 'genes'"):
        read_table(path)
    with pytest.raises(AdaSamplingError, match="no data frame or matrix named 'model'"):
        read_table(path, object_name="model")
    with pytest.raises(AdaSamplingError, match=r"row 2.*'oops'"):
        read_table(path, object_name="nested$spelled")
    assert read_table(path, object_name="genes").equals(read_table(R_FILES / "frame.rds"))
    assert read_table(path, object_name="sparse").to_numpy().tolist() == [[0, 0], [2, 0], [0, 7]]
    assert read_table(path, object_name="nested$counts").to_numpy().tolist() == [[1, 3], [2, 4]]


def test_r_vector_is_a_list_but_not_a_table():
    assert read_ids(R_FILES / "vector.rds") == ["TP53", "007"]
    assert read_ids(R_FILES / "frame.rds") == ["TP53", "Sép", "2310009E13"]
    with pytest.raises(AdaSamplingError, match="no data frame or matrix"):
        read_table(R_FILES / "vector.rds")


@pytest.fixture
def cells():
    obs = pd.DataFrame(
        {"type": ["NK/T", None, "B"], "code": pd.array(["x", "y", "z"], dtype="string")},
        index=["a", "b", "c"],
    )
    matrix = sparse.csr_matrix(np.array([[0, 1], [2, 0], [0, 0]], dtype=np.float32))
    return anndata.AnnData(matrix, obs=obs, var=pd.DataFrame(index=["g1", "g2"]))


def test_h5ad_stays_sparse_for_commands_and_is_a_table_for_users(cells, tmp_path):
    path = tmp_path / "cells.h5ad"
    write_anndata(cells, path)
    assert sparse.issparse(read_data(path).X)
    assert read_data(path, transpose=True).obs_names.tolist() == ["g1", "g2"]
    table = read_table(path, id_column="code", text_columns=["type"])
    assert table.loc["x"].tolist() == ["NK/T", 0, 1]
    assert pd.isna(table.loc["y", "type"])
    assert table["g1"].dtype == np.float64
    with pytest.raises(AdaSamplingError, match="no id for 'b'"):
        read_data(path, id_column="type")


def test_h5ad_that_cannot_be_written_leaves_nothing(cells, tmp_path):
    cells.uns["odd"] = object()
    with pytest.raises(AdaSamplingError, match="odd"):
        write_anndata(cells, tmp_path / "cells.h5ad")
    assert not list(tmp_path.iterdir())


def test_other_hdf5_files_are_refused(tmp_path):
    with h5py.File(tmp_path / "counts.h5", "w") as file:
        file["matrix"] = [1]
    with pytest.raises(AdaSamplingError, match="not AnnData"):
        read_data(tmp_path / "counts.h5")
