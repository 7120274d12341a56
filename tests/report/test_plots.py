import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.figure import Figure

import adasampling as ada
from adasampling import pl

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
MARKUP = "<script>document.title='ran'</script>$\\x$"
CHROMIUM = shutil.which("chromium")
# Appended to the page, to write into it what the browser made of it.
PROBE = """<script>onload = () => { document.body.textContent = JSON.stringify([document.title,
  [...document.images].filter(image => image.naturalWidth > 0).length,
  document.querySelectorAll('.candidates tbody tr').length, document.scripts.length,
  document.documentElement.scrollWidth <= innerWidth]) }</script>"""


@pytest.fixture
def ranking(study, quick):
    table = study.table.rename(index={"G25": MARKUP}, columns={"up": MARKUP})
    sequences = ["RASPA"] * 30 + ["GLSEK"] * 170
    return ada.prioritize(table, [*study.known, f"<b>{MARKUP}"], sequences=sequences, **quick)


def test_plots_draw_the_ranking_on_the_given_axes(ranking):
    recovery, top, distribution, importance, motif = axes = Figure().subplots(5)
    plots = (pl.recovery, pl.top_candidates, pl.score_distribution, pl.feature_importance, pl.motif)
    assert [plot(ranking, ax=ax) for plot, ax in zip(plots, axes, strict=True)] == list(axes)
    assert recovery.lines[0].get_xdata()[1:-1].tolist() == sorted(ranking.held_out["blend"])
    assert top.lines[0].get_xdata().tolist() == ranking.table.query("not known")["rank"][:20].tolist()
    assert [patch.get_data().values.sum() for patch in distribution.patches] == pytest.approx([1, 1])
    np.testing.assert_allclose([bar.get_width() for bar in importance.patches], ranking.importance)
    assert len(motif.patches) == (ranking.motif > 0).sum().sum()


def test_a_ranking_without_validation_or_motif_is_reported_as_such(study, quick, tmp_path):
    bare = ada.prioritize(study.table, study.known, **quick | {"cv": None})
    ada.write_report({"one": bare, "two": bare}, tmp_path / "sets.html")
    assert (tmp_path / "sets.html").read_text("utf-8").count("Not validated") == 2
    for plot in (pl.recovery, pl.motif):
        with pytest.raises(ada.AdaSamplingError, match="This ranking"):
            plot(bare)


def test_the_page_is_self_contained_and_ids_stay_text(ranking, tmp_path):
    ada.write_report(ranking, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "<script" not in page
    assert "&lt;b&gt;&lt;script&gt;" in page
    assert set(re.findall(r'(?:src|href)="(.{5})', page)) == {"data:"}


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")
def test_the_page_renders_in_a_browser(ranking, tmp_path):
    page = tmp_path / "report.html"
    ada.write_report(ranking, page, title="Genes")
    page.write_text(page.read_text("utf-8") + PROBE, "utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    flags += "--disable-component-update --disable-sync --dump-dom"
    flags += " --no-sandbox" if hasattr(os, "geteuid") and os.geteuid() == 0 else ""
    command = [CHROMIUM, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=90, check=True).stdout
    assert '["Genes",5,100,1,true]' in shown
