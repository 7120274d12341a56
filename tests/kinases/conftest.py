from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import adasampling as ada


@pytest.fixture
def write(tmp_path):
    """Write a file in which | stands for a tab."""

    def written(*lines, name="table.txt"):
        path = tmp_path / name
        path.write_text("\n".join(lines).replace("|", "\t") + "\n")
        return path

    return written


@pytest.fixture(scope="session")
def kinome():
    """600 rat sites, and human substrates of five kinases, of which some were measured.

    ERK1 and ERK2 have one motif. MUTE has none, but its substrates rise.
    """
    rng = np.random.default_rng(0)
    motifs = {
        "AKT": {-5: "R", -3: "R"},
        "ERK1": {-2: "P", 1: "P"},
        "ERK2": {-2: "P", 1: "P"},
        "SRC": {-3: "E", 0: "Y", 3: "L"},
        "MUTE": {},
    }

    def windows(count, motif, seed=1):
        letters = np.random.default_rng(seed).choice(list("ACDEFGHIKLMNPQRSTVWY"), (count, 15))
        for position, residue in {0: "S", **motif}.items():
            letters[:, 7 + position] = residue
        return [*map("".join, letters)]

    truth = np.repeat([*motifs, "none"], [30] * 5 + [450])
    measured = [window for motif in motifs.values() for window in windows(30, motif, rng)]
    measured += windows(400, {}, rng) + windows(50, {0: "Y"}, rng)
    ids = [f"G{row};{window[7]}9;" for row, window in enumerate(measured)]
    sites = pd.DataFrame(rng.normal(size=(600, 3)), pd.Index(ids, name="site"), ["early", "late", "noise"])
    sites.loc[truth == "MUTE", "early"] += 3
    sites.insert(0, "window", measured)
    pairs = [("MUTE", ids[row], None) for row in range(120, 135)]
    for kinase in list(motifs)[:4]:
        outside = enumerate(windows(60, motifs[kinase], rng))
        pairs += [(kinase, f"{kinase}SUB{number};{window[7]}5;", window) for number, window in outside]
    substrates = pd.DataFrame(pairs, columns=["kinase", "site", "window"])
    return SimpleNamespace(sites=sites, substrates=substrates, truth=pd.Series(truth, ids), windows=windows)


@pytest.fixture(scope="session")
def assigned(kinome):
    return ada.assign_kinases(kinome.sites, kinome.substrates, cv=3, n_jobs=1)
