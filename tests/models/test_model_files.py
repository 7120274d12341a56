import hashlib
import io
import json
import re
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adasampling as ada
from adasampling import AdaSamplingError
from adasampling._model.file import write_model
from adasampling._model.records import decoded, encoded

KEPT = Path(__file__).with_name("kept")
OLD_LABELS = KEPT.parents[1] / "relabel" / "label_model_1.h5"
OLD = [*sorted(KEPT.glob("*.format_1.h5")), OLD_LABELS]
DAMAGED, FOREIGN = "is cut short or damaged", "is not a model saved by adasampling"


@pytest.fixture
def whole():
    return (KEPT / "stack.format_2.h5").read_bytes()


@pytest.fixture
def refused(tmp_path):
    def check(contents, message):
        (tmp_path / "m.h5").write_bytes(contents)
        with pytest.raises(AdaSamplingError, match=message):
            ada.load_model(tmp_path / "m.h5")

    return check


@pytest.fixture
def without_hdf5(monkeypatch):
    monkeypatch.setattr(h5py, "File", lambda *_: pytest.fail("HDF5 was given the file"))


def overwritten(contents, start, new):
    return contents[:start] + new[: len(contents) - start] + contents[start + len(new) :]


def damaged(whole, seed):
    random = np.random.default_rng(seed)
    size, near = int(random.choice([1, 2, 16, 512, 4096])), int(2 ** random.uniform(0, 10))
    at = int(random.choice([near - 1, random.integers(len(whole)), len(whole) - near]))
    copy = [
        overwritten(whole, at, bytes(size)),
        overwritten(whole, at, bytes([whole[at] ^ 1 << random.integers(8)])),
        overwritten(whole, at, random.bytes(size)),
        whole[: max(at, 1)],
        whole[:at] + whole[at + size :],
        whole + random.bytes(size),
        whole[:at] + bytes(size) + whole[at:],
    ][seed % 7]
    return damaged(whole, seed + 7000) if copy == whole else copy


def test_random_damage_is_refused_before_hdf5_sees_it(whole, refused, without_hdf5):
    for seed in range(500):
        refused(damaged(whole, seed), DAMAGED)


def test_a_file_that_has_lost_its_header_is_not_taken_for_format_1(whole, refused, without_hdf5):
    for at in range(80):
        refused(overwritten(whole, at, bytes([whole[at] ^ 32])), DAMAGED)
    for contents in whole[512:], whole[512:-16], bytes(512) + whole[512:-16], whole + whole:
        refused(contents, DAMAGED)


def test_a_copy_made_by_hdf5_has_no_checksum_and_is_refused(whole, refused):
    with h5py.File(io.BytesIO(whole)) as old, h5py.File(copy := io.BytesIO(), "w") as new:
        new.attrs.update(old.attrs)
        for name in old:
            old.copy(name, new)
    refused(copy.getvalue(), "checksum is missing")


def test_a_newer_format_is_told_from_a_damaged_version(whole, refused):
    with h5py.File(image := io.BytesIO(whole), "r+") as file:
        file.attrs.update(format_version=9, release="9.0")
    rest = image.getvalue()[80:]
    refused(whole[:80] + rest, DAMAGED)
    refused(whole[:16] + hashlib.sha256(rest).hexdigest().encode() + rest, "newer adasampling, 9.0.*format 9")


def test_an_unknown_kind_of_model_asks_for_a_newer_release(tmp_path):
    write_model({"kind": "oracle"}, tmp_path / "m.h5")
    with pytest.raises(AdaSamplingError, match=r"newer adasampling.*'oracle'"):
        ada.load_model(tmp_path / "m.h5")


@pytest.mark.parametrize("options", [{}, {"userblock_size": 512}, {"libver": "latest"}])
@pytest.mark.parametrize("attributes", [{}, {"format_version": 1}, {"format": "x", "format_version": 7}])
def test_another_hdf5_file_is_foreign(refused, options, attributes):
    with h5py.File(image := io.BytesIO(), "w", **options) as file:
        file.attrs.update(attributes)
        file["x"] = 1
    refused(image.getvalue(), FOREIGN)


@pytest.mark.parametrize("contents", [b"", b"gene\tscore", b"my adasampling model\n", b"\x89PNG\r\n\x1a\n"])
def test_any_other_file_is_foreign(refused, contents):
    refused(contents, FOREIGN)


def test_format_1_with_a_lost_chunk_or_its_end_cut_off_is_refused(refused):
    old = (KEPT / "blend.format_1.h5").read_bytes()
    counts_of_chunks = [found.end() for found in re.finditer(b"TREE\x01\x00", old)]
    assert len(counts_of_chunks) > 20
    for at in counts_of_chunks:
        refused(overwritten(old, at, bytes(2)), DAMAGED)
    for length in len(old) // 2, len(old) - 9:
        refused(old[:length], DAMAGED)


def test_format_1_with_a_heap_that_would_hang_hdf5_is_refused(refused, without_hdf5):
    old = (KEPT / "blend.format_1.h5").read_bytes()
    refused(overwritten(old, old.index(b"GCOL") + 16, bytes(512)), DAMAGED)


def test_a_model_of_format_2_keeps_its_scores():
    """This file is never remade."""
    query = pd.read_table(KEPT / "query.tsv.gz", index_col=0)
    scores = ada.load_model(KEPT / "stack.format_2.h5").predict(query)
    np.testing.assert_allclose(scores, query["stack"], atol=1e-5)


def test_a_model_of_format_1_without_a_table_keeps_its_scores_and_aliases():
    """This file is never remade. Its evidence is a network, and "g" is an alias of G40."""
    scores = ada.load_model(KEPT / "no_table.format_1.h5").predict(["g", "G40", "G50"])
    np.testing.assert_allclose(scores, [0.594642, 0.594642, 0.391732], atol=1e-5)


def test_a_label_model_of_format_1_is_whole_when_saved_again(tmp_path):
    (old := ada.load_model(OLD_LABELS)).save(tmp_path / "m.h5")
    new = ada.load_model(tmp_path / "m.h5")
    for name in "table", "probabilities", "confusion", "embedding":
        pd.testing.assert_frame_equal(getattr(new, name), getattr(old, name), check_exact=True)
    for name in "colours", "notes", "settings", "verdict":
        assert getattr(new, name) == getattr(old, name)
    query = pd.DataFrame(5 * np.eye(3, 4), columns=["NKG7", "MS4A1", "CD3D", "ACTB"])
    pd.testing.assert_frame_equal(new.predict(query), old.predict(query), check_exact=True)


def keys_in(value):
    """Leave out those that a plugin or the data chose."""
    if isinstance(value, dict):
        yield from value
        value = [value[key] for key in value.keys() - {"arrays", "aliases", "colours", "table"}]
    for item in value if isinstance(value, list) else ():
        yield from keys_in(item)


@pytest.mark.parametrize("path", OLD, ids=lambda path: path.name)
def test_the_manual_names_every_key(path, tmp_path):
    ada.load_model(path).save(tmp_path / "m.h5")
    with h5py.File(tmp_path / "m.h5") as file:
        keys = set(keys_in(json.loads(file["record"][()].tobytes())))
    manual = (KEPT.parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert "places" in keys
    assert not keys - set(re.findall(r"`(\w+)`", manual))


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(
    st.recursive(
        scalars,
        lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(scalars, inner),
        max_leaves=8,
    )
)
def test_plain_values_come_back_as_they_were(value):
    assert decoded(json.loads(json.dumps(encoded(value, []))), [].__getitem__) == value


def test_a_folder_is_not_called_missing(tmp_path):
    with pytest.raises(ada.AdaSamplingError, match="it is a folder"):
        ada.load_model(tmp_path)
