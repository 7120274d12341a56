import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import adasampling as ada
from adasampling import AdaSamplingError
from adasampling.evidence import Annotations, Features, Network
from adasampling.evidence._motif import Motif
from adasampling.evidence._signature import Signature
from adasampling.evidence._table import PreparedTable

IDS = pd.Index([f"G{number}" for number in range(40)])


def make(kind):
    rng = np.random.default_rng(0)
    if kind == "network":
        return Network(pd.DataFrame(rng.choice(IDS[:35], (90, 2))).assign(weight=rng.random(90)))
    if kind == "annotations":
        return Annotations({term: rng.choice(IDS[:35], 6) for term in range(15)})
    if kind == "features":
        return Features(pd.DataFrame(rng.normal(size=(35, 5)), IDS[:35]))
    if kind == "motif":
        letters = rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), (40, 9))
        letters[:, 4] = "S"
        return Motif(pd.Series([*map("".join, letters)], IDS))
    values = sparse.csr_array(rng.random((40, 320)) * (rng.random((40, 320)) < 0.3))
    columns = PreparedTable.of(ada.as_matrix(values if kind == "sparse signature" else values.toarray()), 1)
    return Signature(columns.clean, columns.projection)


@pytest.fixture(
    scope="module", params=["network", "annotations", "features", "motif", "signature", "sparse signature"]
)
def source(request):
    prepared = make(request.param)
    prepared.prepare(IDS)
    return prepared


@given(st.sets(st.integers(0, 39), min_size=3, max_size=12))
def test_a_positive_is_scored_as_if_it_were_not_known(source, chosen):
    positives = np.array(sorted(chosen))
    together, without_first = source.learn(positives), source.learn(positives[1:])
    np.testing.assert_allclose(together[positives[0]], without_first[positives[0]], rtol=2e-3, atol=2e-3)


@pytest.mark.parametrize("kind", ["network", "annotations", "features"])
def test_many_sets_give_what_each_does_and_uncovered_rows_nothing(kind):
    source, sets = make(kind), [np.arange(start, start + 4) for start in range(36)] + [np.arange(0)]
    source.prepare(IDS)
    for rows, columns in zip(sets, source.learn_many(sets, range(len(sets))), strict=True):
        np.testing.assert_allclose(columns, source.learn(rows), atol=1e-5)
        assert not columns[35:].any()


def learnt(source, ids="abcd", positives=(0,)):
    source.prepare(pd.Index(list(ids)))
    return source.learn(np.array(positives))


def test_a_path_gives_the_stated_steps_even_through_an_id_that_is_no_row():
    # a - b - x - c. The degrees are 1, 2, 2 and 1, each raised by twice their median, 1.5.
    edges = pd.DataFrame([("a", "b"), ("b", "x"), ("x", "c")])
    one, two = learnt(Network(edges), positives=[1]).T ** (4 / 3)
    np.testing.assert_allclose(one, [1 / np.sqrt(4 * 5), 0, 0, 0], atol=1e-7)
    np.testing.assert_allclose(two, [0, 0, 1 / 5 / np.sqrt(5 * 4), 0], atol=1e-7)


def test_loops_and_zeros_are_ignored_and_a_repeated_edge_keeps_its_largest_weight():
    clean = pd.DataFrame([("a", "b", 3), ("b", "c", 1)])
    messy = pd.DataFrame([("b", "a", 2), ("a", "b", 3), ("a", "a", 9), ("c", "b", 1), ("a", "d", 0)])
    matrix = sparse.csr_array(([3, 1], ([1, 1], [0, 2])), (4, 4))
    for same in (Network(messy), Network(matrix), Network(matrix[::-1, ::-1].toarray(), ids=list("dcba"))):
        np.testing.assert_allclose(learnt(same), learnt(Network(clean)))


def test_a_rare_shared_term_counts_for_more():
    terms = {"rare": "ab", "common": "acefgh"}
    a, b, c, d = learnt(Annotations({term: list(ids) for term, ids in terms.items()}))[:, 0]
    assert b > c > d == a == 0


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Network(pd.DataFrame([("a", "b", -1.0)])), "-1.0 between 'a' and 'b'"),
        (lambda: Network(pd.DataFrame([("a", "b", 1), ("b", "c", None)])), "nan between 'b' and 'c'"),
        (lambda: Network(pd.DataFrame([("a", "b", "high")])), "row 0 has 'high'"),
        (lambda: Network(pd.DataFrame([("a", "b"), ("a", None)])), "lacks an id in row 1"),
        (lambda: Network(pd.DataFrame(np.eye(4))), "A square table needs ids"),
        (lambda: Network("edges.tsv"), "read_network"),
        (lambda: Network(np.eye(3), ids="ab"), "3 rows, but 2 ids"),
        (lambda: learnt(Network(np.ones((3, 3)))), "3 rows and no ids, but there are 4"),
        (lambda: learnt(Network(pd.DataFrame([("a", "a")]))), "no edge between two different ids"),
        (lambda: Annotations({"t": "TP53"}), "'t' .* needs a list"),
        (lambda: Annotations("go.gmt"), "read_gene_sets"),
        (lambda: Features(pd.DataFrame({"x": [1, 2]}, ["a", "a"])), "1 repeated id: 'a'"),
        (lambda: learnt(Features(pd.DataFrame({"x": [1, 1]}, ["a", "b"]))), "no numeric column that varies"),
    ],
)
def test_bad_sources_name_the_cause(build, message):
    with pytest.raises(AdaSamplingError, match=message):
        build()


def test_a_square_table_goes_by_the_names_of_its_columns():
    square = pd.DataFrame(np.triu(np.arange(16).reshape(4, 4)), list("abcd"), list("abcd"))
    shuffled = Network(square[list("cadb")], ids=square.index)
    np.testing.assert_allclose(learnt(shuffled), learnt(Network(square.to_numpy())))
    with pytest.raises(AdaSamplingError, match="must have the same names"):
        Network(square.rename(columns=str.upper), ids=square.index)
