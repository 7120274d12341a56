"""Every entry for sites and substrates against its sample."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

import adasampling as ada
from adasampling._io.layouts import known, layout_of, layout_of_line

SAMPLES = Path(__file__).parents[1] / "io" / "samples"
READERS = {"sites": lambda path: ada.read_sites(path).reset_index(), "substrates": ada.read_substrates}


@pytest.mark.parametrize(
    ("kind", "title"), [(kind, entry.title) for kind in READERS for entry in known(kind)]
)
def test_a_sample_is_matched_by_its_entry_and_gives_its_result(write, recwarn, kind, title):
    sample = tomllib.loads((SAMPLES / f"{kind}.toml").read_text("utf-8"))[title]
    lines = sample["text"].replace("→", "\t").splitlines()
    assert (layout_of(kind, lines[0].split("\t")) or layout_of_line(kind, lines[0])).title == title
    path = write(*lines, name=sample.get("file", "table.txt"))
    if "gives" not in sample:
        with pytest.raises(ada.AdaSamplingError, match=sample["says"]):
            READERS[kind](path)
        return
    assert READERS[kind](path).replace({np.nan: ""}).to_numpy().tolist() == sample["gives"]
    said = [str(warning.message) for warning in recwarn if warning.category is ada.AdaSamplingWarning]
    assert re.search(sample.get("says", "^$"), " ".join(said))
