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
from selenium.webdriver import ActionChains, Keys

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
def sites():
    """150 sites. The first 30 have R at −3, the next 30 P at +1, and the last has no window."""
    letters = np.random.default_rng(0).choice(list("ACDEFGHILMNQVW"), (150, 15))
    letters[:, 7], letters[:30, 4], letters[30:60, 8] = "S", "R", "P"
    windows = [*map("".join, letters[:-1]), None]
    return pd.DataFrame({"window": windows}, [f"P{number};S20;" for number in range(150)])


@pytest.fixture(scope="session")
def kinome(sites):
    """NOISE has no motif, RARE too few substrates, and AKT one under the id of another species."""
    sets = {"AKT": sites.index[:20], "ERK": sites.index[30:50], "NOISE": sites.index[60:120:3]}
    pairs = [(kinase, site, "") for kinase, own in sets.items() for site in own]
    pairs += [("RARE", "P140;S20;", ""), ("AKT", "AKT1S1;S246;", sites["window"].iloc[22])]
    with pytest.warns(ada.AdaSamplingWarning):
        return ada.assign_kinases(sites, pd.DataFrame(pairs, columns=["kinase", "site", "window"]), n_jobs=1)


@pytest.fixture(scope="session")
def activities():
    ids = [f"G{row};S9;" for row in range(200)]
    changes = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 2)), ids, ["<b>EGF</b>", "drug"])
    changes.iloc[:8] += [3, -4]
    substrates = {"UP": ids[:8], "TWIN": ids[:7], "FLAT": ids[50:60], "UNSEEN": ["X;S1;"]}
    return ada.kinase_activity(changes, substrates)


@pytest.fixture(scope="session")
def many_labels():
    """45 types with long names. Two rows of each have the next label, and half of the last the first."""
    rng, codes = np.random.default_rng(0), np.r_[np.arange(45).repeat(24), [44] * 16]
    values = rng.normal(size=(len(codes), 8)) + 12 * rng.normal(size=(45, 8))[codes]
    given = np.where((np.arange(len(codes)) % 12 == 0) & (codes < 42), codes + 1, codes)
    given[-10:] = 0
    names = [f"CD4-positive, CD25-positive, alpha-beta regulatory T cell {code}" for code in given]
    return ada.fit_labels(values, names, n_estimators=3, n_rounds=1, n_jobs=1)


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


# One worker runs all the tests of a browser, so that it starts once.
@pytest.fixture(
    scope="session",
    params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("Chromium", "Firefox")],
)
def browser(request, tmp_path_factory):
    spec = importlib.util.spec_from_file_location("browser", Path(__file__).parents[2] / "tools/browser.py")
    tool, downloads = importlib.util.module_from_spec(spec), tmp_path_factory.mktemp("downloads")
    try:
        spec.loader.exec_module(tool)
        started = getattr(tool, request.param)(downloads)
    except (ModuleNotFoundError, FileNotFoundError) as missing:
        is_needed = os.environ.get("CI") and request.param == "Chromium"
        (pytest.fail if is_needed else pytest.skip)(f"No browser: {missing}")
    with started:
        yield started, downloads


class Page:
    """A report in the browser, used as a reader would."""

    def __init__(self, browser, downloads, folder):
        self.browser, self.downloads, self.path = browser, downloads, folder / "page.html"
        self.run = browser.execute_script
        browser.resize(1300, 900)

    def open(self, result, **options):
        ada.write_report(result, self.path, **options)
        self.browser.show(self.path)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector
        )

    def column(self, table, place=1):
        return self.texts(f"#{table} tbody td:nth-child({place})")

    def ids(self, table):
        return self.texts(f"#{table} tbody td:first-child button")

    def heading(self, panel):
        return self.run("return document.querySelector(arguments[0]).firstChild.data", f"#{panel} h3")

    def is_in_view(self, selector):
        """Whether the reader sees its first line, which nothing covers."""
        script = """const node = document.querySelector(arguments[0]), box = node.getBoundingClientRect();
            return node.contains(document.elementFromPoint(box.left + 3, box.top + 6))"""
        return self.run(script, selector)

    def click(self, within, text="", block="center"):
        script = """const node = [...document.querySelectorAll(arguments[0])]
            .find(node => (node.ariaLabel ?? node.textContent).startsWith(arguments[1]));
            node.scrollIntoView({block: arguments[2]}); return node.querySelector('circle') ?? node"""
        node = self.run(script, f"{within} :is(a, button, [role=button])", text, block)
        ActionChains(self.browser, duration=0).click(node).perform()

    def search(self, table, text):
        self.run("arguments[0].focus(); arguments[0].select()", self.find(f"#{table} input"))
        self.press(text)

    def paste(self, table, text):
        """Through the clipboard, from a box that is added for it."""
        script = "const box = document.body.appendChild(document.createElement('textarea'));"
        self.run(f"{script} box.value = arguments[0]; box.focus(); box.select()", text)
        self.press("c", holding=Keys.CONTROL)
        self.run("document.querySelector('textarea').remove()")
        self.search(table, "")
        self.press("v", holding=Keys.CONTROL)

    def press(self, *keys, holding=None):
        actions = ActionChains(self.browser)
        if holding:
            actions.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            actions.send_keys(*keys).perform()

    def focused(self):
        return self.run("const node = document.activeElement; return node.ariaLabel ?? node.textContent")

    def travel(self, steps):
        script = "addEventListener('popstate', () => arguments[1](), {once: true}); history.go(arguments[0])"
        self.browser.execute_async_script(script, steps)

    def export(self, table, kind, name):
        path = self.downloads / name
        path.unlink(missing_ok=True)
        self.click(f"#{table}", f"Export {kind}")
        self.browser.wait(lambda: path.exists() and path.stat().st_size)
        return path

    def exported(self, table, name):
        return pd.read_csv(self.export(table, "TSV", f"{name}.tsv"), sep="\t", index_col=0)


@pytest.fixture
def page(browser, tmp_path):
    """A test fails if its page logs any error."""
    yield Page(*browser, tmp_path)
    assert browser[0].errors() == []
