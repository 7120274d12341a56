import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adasampling._benchmark.protocol import LABELLINGS, SCENARIOS, Protocol
from adasampling._benchmark.tables import LabelledRows, bundled_table

TABLE_1 = {
    "Breast": (239, 444, 119, 80),
    "Ionosphere": (126, 225, 63, 42),
    "Sonar": (97, 111, 49, 32),
    "WDBC": (212, 357, 106, 71),
    "Pima": (268, 500, 134, 89),
}


@pytest.mark.parametrize("name", TABLE_1)
def test_the_counts_are_those_of_the_papers_table_1(name):
    table = bundled_table(name)
    labelled = [Protocol("random", 1, 1, 5, 0).repeats(table, s)[0].labelled.sum() for s in SCENARIOS]
    assert (table.truth.sum(), (~table.truth).sum(), *labelled) == TABLE_1[name]


def test_contiguous_runs_slide_from_the_first_positive_to_the_last():
    table = LabelledRows(None, np.arange(48) % 2 == 0, 1)
    runs = [
        np.flatnonzero(r.labelled) // 2 for r in Protocol("contiguous", 5, 1, 5, 0).repeats(table, "easy")
    ]
    np.testing.assert_array_equal(runs, [np.arange(start, start + 12) for start in (0, 3, 6, 9, 12)])


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.integers(30, 60), st.integers(2, 6), st.sampled_from(LABELLINGS), st.integers(0, 1000))
def test_only_positives_are_labelled_and_folds_part_the_rows(n_positives, n_folds, labelling, seed):
    table = LabelledRows(None, np.arange(80) < n_positives, 1)
    repeats = Protocol(labelling, 2, 3, n_folds, seed).repeats(table, "easy")
    assert len({repeat.labelled.tobytes() for repeat in repeats}) == 2
    assert len({repeat.folds[0].tobytes() for repeat in repeats}) == 6
    for repeat in repeats:
        assert table.truth[repeat.labelled].all()
        assert sorted(np.concatenate(repeat.folds)) == list(range(80))
        assert np.ptp([table.truth[fold].sum() for fold in repeat.folds]) <= 1
