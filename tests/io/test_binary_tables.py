import datetime
import subprocess
import sys
import zipfile
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from adasampling._io import check_writable, read_data, read_ids, read_table, write_anndata, write_table
from adasampling._io.tables import h5ad
from adasampling.errors import AdaSamplingError

R_FILES = Path(__file__).parent / "r"


def test_format_libraries_load_only_when_needed():
    heavy = {"anndata", "openpyxl", "python_calamine", "rdata", "h5py"}
    code = f"import sys, adasampling._io; print(*{heavy} & set(sys.modules))"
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
    assert read_ids(R_FILES / "frame.rds", where="nuclei!=?") == ["TP53", "Sép"]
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


def test_r_files_that_rdata_alone_misreads():
    assert read_ids(R_FILES / "falling.rds") == ["5", "4", "3", "2", "1"]
    assert read_ids(R_FILES / "deferred.rds") == ["7157", "100000", "672"]
    assert read_table(R_FILES / "zstd.rds")["v"].to_dict() == {"A": 1.5, "B": 2}


def test_a_workbooks_escapes_are_undone_and_made(workbook, tmp_path):
    assert read_ids(workbook(Data=[["gene"], ["TP53_x000D_"]])) == ["TP53"]
    write_table(pd.DataFrame({"a": [1]}, index=["A_x0041_"]), tmp_path / "out.xlsx")
    assert read_ids(tmp_path / "out.xlsx") == ["A_x0041_"]


def test_formatted_but_empty_cells_do_not_count(workbook):
    from openpyxl import load_workbook

    book = load_workbook(path := workbook(Data=[["gene", "a"], ["A", 1]]))
    book.active.cell(5000, 16_384).number_format = "0.0"
    book.save(path)
    assert read_table(path).shape == (1, 1)


def test_ids_along_a_row_of_a_sheet(workbook):
    assert read_ids(workbook(Data=[["TP53", None, 7157, "MYC"]])) == ["TP53", "7157", "MYC"]


def test_strict_open_xml(workbook, tmp_path):
    ordinary, strict = b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
    path = tmp_path / "strict.xlsx"
    with (
        zipfile.ZipFile(workbook(Data=[["gene", "a"], ["A", 1.5]])) as old,
        zipfile.ZipFile(path, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(ordinary, strict))
    assert read_table(path).loc["A", "a"] == 1.5


def test_open_document_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(name)}</table:table-row>" for name in ("gene", "007"))
    with zipfile.ZipFile(tmp_path / "list.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<all><table:table table:name="One">{rows}</table:table></all>')
    assert read_ids(tmp_path / "list.ods") == ["007"]


def test_a_zip_archive_is_not_called_damaged(tmp_path):
    with zipfile.ZipFile(tmp_path / "table.zip", "w") as archive:
        archive.writestr("table.csv", "gene,a\nA,1\n")
    with pytest.raises(AdaSamplingError, match=r"zip archive of 'table\.csv'"):
        read_table(tmp_path / "table.zip")


@pytest.mark.parametrize("index_name", [None, "strain"])
def test_parquet_from_pandas_keeps_its_index_and_types(tmp_path, index_name):
    frame = pd.DataFrame({"n": [1, 2], "class": ["01", "1"], "known": [True, False]}, index=["K12", "007"])
    frame.rename_axis(index_name).to_parquet(tmp_path / "table.parquet")
    expected = frame.astype({"n": float}).rename_axis(index_name)
    pd.testing.assert_frame_equal(read_table(tmp_path / "table.parquet"), expected)
    assert read_ids(tmp_path / "table.parquet", column=1, where="known=1") == ["K12"]


@pytest.mark.parametrize("store", ["cells.h5ad", "cells.zarr"])
@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.filterwarnings("ignore:.*[Zz]arr")
def test_a_large_anndata_stays_on_disk_and_is_written_whole(cells, tmp_path, monkeypatch, store, dense):
    monkeypatch.setattr(h5ad, "LAZY_BYTES", 0)
    del cells.obs["code"]
    expected = cells.X.toarray()
    cells.X = expected if dense else cells.X
    cells.layers["counts"], cells.raw = cells.X * 2, cells.copy()
    (cells.write_zarr if store.endswith("zarr") else cells.write_h5ad)(tmp_path / store)
    lazy = read_data(tmp_path / store, lazy=True)
    assert not isinstance(lazy.X, np.ndarray | sparse.spmatrix | sparse.sparray)
    write_anndata(lazy, tmp_path / "copy.h5ad")
    copy = anndata.read_h5ad(tmp_path / "copy.h5ad")
    for matrix in (copy.X, copy.layers["counts"] / 2, copy.raw.X, read_table(tmp_path / store)):
        np.testing.assert_array_equal(sparse.csr_array(matrix).toarray(), expected)
    assert copy.obs["type"].equals(cells.obs["type"])


def test_renaming_filtering_and_transposing_an_anndata_lose_nothing(cells, tmp_path):
    cells.var["symbol"] = ["TP53", "MYC"]
    cells.raw = cells.copy()
    write_anndata(cells, path := tmp_path / "cells.h5ad")
    renamed = read_data(path, axis="var", id_column="symbol")
    assert renamed.var["original_name"].to_dict() == {"TP53": "g1", "MYC": "g2"}
    assert read_data(path, where="type=B").obs_names.tolist() == ["c"]
    assert (read_data(path, transpose=True).raw.X != cells.X.T).nnz == 0
    write_anndata(cells[:, :1].copy(), path)
    assert (read_data(path, transpose=True).varm["raw"] != cells.X).nnz == 0


def test_the_column_that_seuratdisk_leaves_can_be_written(cells, tmp_path):
    cells.raw = cells.copy()
    write_anndata(cells, path := tmp_path / "cells.h5ad")
    with h5py.File(path, "a") as file:
        file["raw/var"].attrs["column-order"] = np.array(["_index"], dtype=h5py.string_dtype())
    write_anndata(read_data(path), tmp_path / "out.h5ad")
    assert anndata.read_h5ad(tmp_path / "out.h5ad").raw.var["index"].tolist() == ["g1", "g2"]


def test_what_h5ad_cannot_hold_is_found_without_writing(cells):
    cells.obs["mixed"] = [1, "a", 2.5]
    with pytest.raises(AdaSamplingError, match=r"Cannot write out\.h5ad.*mixed"):
        check_writable(cells, "out.h5ad")
