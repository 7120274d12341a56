import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

from adasampling import read_gene_sets, read_ids, read_network, read_table

pytestmark = pytest.mark.filterwarnings("error")
GENES = ["SOD1", "FUS", "TBK1", "NEK1"]
VALUES = pd.DataFrame({"a": [0.5, 1.5, 2.5, 3.5], "b": [0.1, 0.4, 0.2, 0.3]})
COUNTERS = {
    "plain": pd.RangeIndex(4),
    "sliced": pd.RangeIndex(500, 508, 2),
    "filtered and sorted": pd.Index([17, 3, 40, 8]),
    "joined": pd.Index([0, 1, 0, 1]),
    "named": pd.RangeIndex(4, name="obs"),
    "named like ids": pd.RangeIndex(1, 5, name="id"),
}


@pytest.fixture
def stored(tmp_path):
    def store(frame, index):
        frame.set_axis(index).to_parquet(tmp_path / "table.parquet")
        return tmp_path / "table.parquet"

    return store


@pytest.mark.parametrize("index", [*COUNTERS.values(), pd.RangeIndex(101, 105, name="entrez_id")], ids=str)
def test_the_index_gives_the_ids_if_no_column_does(stored, index):
    path = stored(VALUES, index)
    pd.testing.assert_frame_equal(read_table(path), VALUES.set_axis(index.astype(str)))
    assert list(read_table(path, id_column="none").index) == ["1", "2", "3", "4"]


@pytest.mark.parametrize("heading", ["gene", "hit"])
@pytest.mark.parametrize("counter", COUNTERS)
def test_row_numbers_are_neither_ids_beside_better_ones_nor_a_feature(stored, counter, heading):
    frame = VALUES.set_axis(pd.Index(GENES, name=heading))
    path = stored(frame.reset_index(), COUNTERS[counter])
    pd.testing.assert_frame_equal(read_table(path), frame)
    pd.testing.assert_frame_equal(read_table(path, id_column=heading), frame)
    assert read_ids(path) == GENES


@pytest.mark.parametrize("counter", COUNTERS)
def test_row_numbers_are_no_part_of_sets_or_networks(stored, counter):
    pairs = pd.DataFrame({"set": ["als", "als", "ftd", "ftd"], "gene": GENES})
    assert read_gene_sets(stored(pairs, COUNTERS[counter])) == {"als": GENES[:2], "ftd": GENES[2:]}
    edges = pd.DataFrame({"gene1": GENES, "gene2": [*GENES[1:], "OPTN"]})
    assert read_network(stored(edges, COUNTERS[counter])).iloc[:, :2].values.tolist() == edges.values.tolist()


@pytest.mark.parametrize("order", [1, -1])
def test_row_numbers_in_an_index_of_several_levels(stored, order):
    index = pd.MultiIndex.from_arrays([GENES, [7, 2, 5, 0]][::order], names=["gene", None][::order])
    pd.testing.assert_frame_equal(
        read_table(stored(VALUES, index)), VALUES.set_axis(pd.Index(GENES, name="gene"))
    )


def test_files_without_the_notes_of_pandas(tmp_path):
    path, columns = tmp_path / "table.parquet", VALUES.to_dict("list")
    write_table(pa.table(columns), path)
    assert list(read_table(path).index) == ["1", "2", "3", "4"]
    write_table(pa.table(columns | {"__index_level_0__": GENES}), path)
    pd.testing.assert_frame_equal(read_table(path), VALUES.set_axis(GENES))


def test_a_range_that_no_longer_fits_the_rows_is_not_used(tmp_path):
    table = pa.table(VALUES.set_axis(pd.RangeIndex(101, 105, name="entrez_id")))
    write_table(table.slice(2), tmp_path / "table.parquet")
    assert list(read_table(tmp_path / "table.parquet").index) == ["0", "1"]
