import base64
import gzip
import importlib.util
import json
import os
import re
from pathlib import Path
from types import SimpleNamespace

import anndata
import numpy as np
import pandas as pd
import pytest

import adasampling as ada

HOSTILE = [
    "</script><img src=x onerror=alert(1)>",
    "=1+1",
    "SEPT2",
    "007",
    '"a,\tb"',
    "__proto__",
    "α_x0041_\x01",
]
QUICK = {"n_estimators": 3, "n_rounds": 0, "cv": 2, "n_jobs": 1}


def pytest_collection_modifyitems(items):
    """One worker runs them all, so that one browser starts."""
    for item in items:
        if "page" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def genes():
    """200 genes. The first 40 are high in ``up`` and form a ring, 20 are known, and some have odd ids."""
    values = np.random.default_rng(0).normal(size=(200, 3))
    values[:40, 0] += 2.5
    values[40:80, 1] += 2.5
    ids = [f"G{number}" for number in range(200)]
    ids[25 : 25 + len(HOSTILE)] = HOSTILE
    edges = pd.DataFrame([(ids[a], ids[(a + step) % 40]) for a in range(40) for step in (1, 13)])
    evidence = [
        ada.evidence.Network(edges, name="<i>net", release="v7"),
        ada.evidence.Annotations({"<b>muscle": ids[10:60], "other": ids[50:]}, name="terms"),
    ]
    sets = {"<u>first": ids[:20], "second": [*ids[40:60], "lost"], "noise": ids[7::17], "tiny": ids[:2]}
    return SimpleNamespace(
        table=pd.DataFrame(values, ids, ["up", "<s>side", "noise"]),
        known=["g0", *ids[1:20], "<b>lost"],
        edges=edges,
        sets=sets,
        hostile=HOSTILE,
        options=QUICK | {"evidence": evidence, "aliases": {"OLD-NAME": "G150", "G15X": "G151"}},
    )


@pytest.fixture(scope="session")
def ranking(genes):
    with pytest.warns(ada.AdaSamplingWarning, match="lost"):
        return ada.prioritize(genes.table, genes.known, **genes.options)


@pytest.fixture(scope="session")
def screen(genes):
    with pytest.warns(ada.AdaSamplingWarning):
        return ada.screen(genes.table, genes.sets, **genes.options)


@pytest.fixture(scope="session")
def labels():
    """180 cells of three types. Every tenth has the next type's label, and the last five have none."""
    codes = np.arange(180) // 60
    values = np.random.default_rng(0).normal(size=(180, 6)) + 6 * np.eye(3, 6)[codes]
    given = np.array(["B", "<b>T", "=mono"], dtype=object)[(codes + (np.arange(180) % 10 == 0)) % 3]
    given[-5:] = None
    obs = pd.DataFrame({"type": pd.Categorical(given)}, [f"c{number}" for number in range(180)])
    cells = anndata.AnnData(values, obs=obs, obsm={"X_umap": values[:, :2]})
    return ada.fit_labels(cells, "type", n_estimators=3, n_rounds=1, n_jobs=1)


@pytest.fixture
def written(tmp_path):
    """Write a report, and return its file, its HTML without scripts and style, and its data."""

    def write(result, **options):
        ada.write_report(result, path := tmp_path / "report.html", **options)
        text = path.read_text("utf-8")
        data = json.loads(gzip.decompress(base64.b64decode(re.search('gzip">([^<]*)', text)[1])))
        summary = re.sub(r"<(script|style)\b.*?</\1>", "", text, flags=re.DOTALL)
        return SimpleNamespace(path=path, text=text, summary=summary, data=data)

    return write


@pytest.fixture(scope="session")
def chromium():
    spec = importlib.util.spec_from_file_location("browser", Path(__file__).parents[2] / "tools/browser.py")
    tool = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(tool)
        browser = tool.start()
    except (ModuleNotFoundError, FileNotFoundError) as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No browser: {missing}")
    yield tool, browser
    browser.quit()


class Page:
    """A report in the browser, used as a reader would."""

    def __init__(self, tool, browser, folder):
        self.tool, self.browser, self.folder = tool, browser, folder
        tool.resize(browser, 1300, 900)
        browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
        )

    def open(self, result, **options):
        ada.write_report(result, self.folder / "page.html", **options)
        self.tool.show(self.browser, self.folder / "page.html")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return self.browser.execute_script(script, selector)

    def column(self, table, place=1):
        return self.texts(f"#{table} tbody td:nth-child({place})")

    def click(self, within, text):
        script = """const node = [...document.querySelectorAll(arguments[0] + ' :is(button, [role=button])')]
            .find(node => node.textContent.startsWith(arguments[1]));
            node.scrollIntoView({block: 'center'}); return node.querySelector('circle') ?? node"""
        self.browser.execute_script(script, within, text).click()

    def search(self, table, text):
        self.browser.execute_script("arguments[0].select()", box := self.find(f"#{table} input"))
        box.send_keys(text)

    def press(self, *keys):
        for key in keys:
            self.browser.switch_to.active_element.send_keys(key)

    def export(self, table, kind, name):
        self.click(f"#{table}", f"Export {kind}")
        path = self.folder / name
        self.tool.wait(self.browser, lambda: path.exists() and path.stat().st_size)
        return path


@pytest.fixture
def page(chromium, tmp_path):
    yield Page(*chromium, tmp_path)
    assert chromium[1].get_log("browser") == []
