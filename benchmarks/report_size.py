"""The size of reports, the time to write them, and how quickly the page searches in Chromium."""

import argparse
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import anndata
import numpy as np
from selenium.webdriver import Chrome

import adasampling as ada

sys.path.append(str(Path(__file__).parents[1] / "tools"))
import browser

LIMITS_MB = {"genes": 4, "kinome": 6}
KEY_PRESS = """
const box = document.querySelector(`#${arguments[0]} input`);
box.value = arguments[1];
box.dispatchEvent(new Event("input"));
return document.body.offsetHeight;
"""


def key_times(chromium: Chrome, table: str, text: str) -> np.ndarray:
    """Return the page's CPU milliseconds for each letter typed, until table and details are laid out.

    The first also builds the index, which a reader's page does when the box is clicked.
    """
    chromium.execute_cdp_cmd("Performance.enable", {})
    clock = []
    for length in range(len(text) + 1):
        if length:
            chromium.execute_script(KEY_PRESS, table, text[:length])
        metrics = chromium.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        clock += [metric["value"] for metric in metrics if metric["name"] == "ThreadTime"]
    return 1000 * np.diff(clock)


def phenotypes(count: int | None) -> dict[str, list[str]]:
    sets = [pair for pair in ada.datasets.phenotypes(names=True).items() if 5 <= len(pair[1]) <= 500]
    return dict(sets if count is None else sets[:: len(sets) // count][:count])


def screen(count: int | None, cv: int) -> ada.Screen:
    return ada.screen(
        ada.datasets.genes(), phenotypes(count), evidence=ada.evidence.human(), aliases="hgnc", cv=cv
    )


def rankings() -> dict[str, ada.Ranking]:
    cheap = {"classifier": "ridge-logit", "n_estimators": 5, "n_rounds": 0, "cv": 2}
    return ada.prioritize_sets(ada.datasets.genes(), phenotypes(80), **cheap)


def kinome(bio: Path) -> ada.Screen:
    sites, substrates = bio / "kinase" / "insulin_sites.tsv.gz", bio / "kinase" / "human_substrates.tsv.gz"
    return ada.assign_kinases(ada.read_sites(sites), ada.read_substrates(substrates))


def cells(count: int = 1_000_000) -> ada.LabelModel:
    """Twenty simulated types with barcodes for names, of which one label in ten is drawn anew."""
    rng = np.random.default_rng(0)
    types = rng.integers(20, size=count)
    values = (rng.normal(size=(count, 10)) + 3 * rng.normal(size=(20, 10))[types]).astype(np.float32)
    data = anndata.AnnData(values, obsm={"X_umap": values[:, :2]})
    data.obs_names = np.array(list("ACGT"))[rng.integers(4, size=(count, 24))].view("U24").ravel()
    given = np.where(rng.random(count) < 0.1, rng.integers(20, size=count), types)
    return ada.fit_labels(data, [f"type {number}" for number in given], n_estimators=3, n_rounds=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bio", type=Path, help="The folder that holds kinase/, for the kinome.")
    parser.add_argument("--keep", type=Path, help="Leave the reports in this folder.")
    cases: dict[str, tuple[Callable[[], object], str, str]] = {
        "genes": (lambda: ada.prioritize_genes(phenotype="HP:0001644"), "set-table", "ensg00000155657"),
        "kinome": (lambda: kinome(arguments.bio), "rows-table", "akt1s1_t318"),
        "80-rankings": (rankings, "rows-table", "scn5a"),
        "80-sets": (lambda: screen(80, 5), "rows-table", "scn5a"),
        "all-sets": (lambda: screen(None, 2), "rows-table", "scn5a"),
        "million-cells": (cells, "rows-table", "acgtacg"),
    }
    parser.add_argument("cases", nargs="*", help=f"Of {', '.join(cases)}. By default, the first four.")
    arguments = parser.parse_args()
    names = arguments.cases or [name for name in list(cases)[:4] if name != "kinome" or arguments.bio]
    if unknown := [name for name in names if name not in cases or (name == "kinome" and not arguments.bio)]:
        parser.error(f"Unknown, or in need of --bio: {', '.join(unknown)}")

    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    print("| Result | MB | CPU s to write | CPU ms a key: median | slowest |\n|---|--:|--:|--:|--:|")
    too_large = []
    with tempfile.TemporaryDirectory() as folder, browser.Chromium() as chromium:
        chromium.resize(1360, 900)
        for name in names:
            make, table, text = cases[name]
            result, path = make(), (arguments.keep or Path(folder)) / f"{name}.html"
            start = time.process_time()
            ada.write_report(result, path)
            writing, size = time.process_time() - start, path.stat().st_size / 1e6
            chromium.show(path)
            keys = key_times(chromium, table, text)
            print(
                f"| {name} | {size:.1f} | {writing:.1f} | {np.median(keys):.0f} | {keys.max():.0f} |",
                flush=True,
            )
            too_large += [name] * (size >= LIMITS_MB.get(name, np.inf))
    sys.exit(f"Over the limit: {', '.join(too_large)}" if too_large else 0)


if __name__ == "__main__":
    main()
