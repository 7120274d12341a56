"""Every entry of the known layouts against its sample, and the manual's table against the entries."""

import re
import runpy
import tomllib
from functools import partial
from pathlib import Path

import pytest

from adasampling import AdaSamplingError, read_gene_sets, read_ids, read_network
from adasampling._io.layouts import known, layout_of, layout_of_line

HERE = Path(__file__).parent
READERS = {
    "lists": read_ids,
    "sets": partial(read_gene_sets, names=True),
    "networks": lambda path: read_network(path).to_numpy().tolist(),
}
SAMPLES = {kind: tomllib.loads((HERE / "samples" / f"{kind}.toml").read_text("utf-8")) for kind in READERS}
every_entry = pytest.mark.parametrize(
    ("kind", "title"), [(kind, layout.title) for kind in READERS for layout in known(kind)]
)


@every_entry
def test_a_sample_is_matched_by_its_own_entry(kind, title):
    lines = SAMPLES[kind][title]["text"].replace("→", "\t").splitlines()
    by_header = [layout_of(kind, re.split("\t" if "\t" in line else "[,;]", line)) for line in lines]
    by_header.append(layout_of(kind, lines[0].split()))
    assert {layout.title for layout in [*by_header, layout_of_line(kind, lines[-1])] if layout} == {title}


@every_entry
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_sample_gives_its_result(saved, recwarn, kind, title, end):
    sample = SAMPLES[kind][title]
    path = saved((sample["text"].replace("→", "\t") + "\n").replace("\n", end))
    if "gives" not in sample:
        with pytest.raises(AdaSamplingError, match=sample["says"]):
            READERS[kind](path)
        return
    assert READERS[kind](path) == sample["gives"]
    said = " ".join(str(warning.message) for warning in recwarn)
    assert re.search(sample.get("says", "^$"), said)
    if "hits" in sample:
        assert read_ids(path, where=re.search("where='(.*?)'", said)[1]) == sample["hits"]
    if "listed" in sample:
        assert read_ids(path) == sample["listed"]


def test_the_manual_lists_the_entries():
    tool = runpy.run_path(str(HERE.parents[1] / "tools" / "layouts_table.py"))
    text = tool["MANUAL"].read_text("utf-8")
    assert tool["updated"](text) == text, "Run python tools/layouts_table.py"
