import io
import shlex

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib import pyplot

import adasampling as ada
from adasampling import pl
from adasampling._cli import main


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


@pytest.fixture
def run(kinome, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sites = kinome.sites
    columns = {
        "Protein": [f"P{row}" for row in range(len(sites))],
        "Gene names": ada.site_proteins(sites.index),
        "Position": 9,
        "Amino acid": sites["window"].str[7],
        "Localization prob": 1,
        "Sequence window": sites["window"],
        "Intensity early": 2 ** (20 + sites["early"]),
        "Reverse": [""] * (len(sites) - 1) + ["+"],
    }
    pd.DataFrame(columns).to_csv("sites.txt", sep="\t", index=False)
    kinome.substrates.to_csv("pairs.csv", index=False)

    def invoke(flags, status=0):
        result = CliRunner().invoke(
            main, shlex.split(f"kinases sites.txt --jobs 1 {flags}"), catch_exceptions=False
        )
        assert result.exit_code == status, result.stderr
        return result.stdout and pd.read_table(io.StringIO(result.stdout), index_col=0), result.stderr

    return invoke


def test_the_command_lists_every_site(run):
    table, messages = run("--substrates pairs.csv --cv 2 --matrix all.tsv --validation valid.csv")
    assert list(table.columns) == ["best", "score", "runner_up", "runner_up_score", "known", "window"]
    assert (table["best"].iloc[0], table["known"].iloc[120]) == ("AKT", "MUTE")
    assert "left out 1 decoy" in messages
    assert pd.read_table("all.tsv", index_col=0).shape == (599, 5)
    assert pd.read_csv("valid.csv", index_col=0)["has_signal"].all()


def test_the_command_lists_candidates_from_several_files(run, tmp_path, kinome):
    (tmp_path / "mine.txt").write_text("\n".join(f"P{row}_S9" for row in range(6)))
    table, _ = run("--substrates pairs.csv --substrates mine.txt --cv 0 --top 2 --kinase mine --kinase SRC")
    assert list(table.index) == ["mine", "mine", "SRC", "SRC"]
    assert list(kinome.truth[table["id"]]) == ["AKT", "AKT", "SRC", "SRC"]


def test_the_command_names_its_flags_and_spares_its_inputs(run):
    assert "--min-positives 99" in run("--substrates pairs.csv --min-positives 99", status=1)[1]
    assert "one of the inputs" in run("--substrates pairs.csv --matrix pairs.csv", status=1)[1]


def test_the_heatmap_shows_the_scores_and_marks_the_known(assigned):
    ax = pl.heatmap(assigned, ["akt", "MUTE"], ["G0_S9", "G120;S9;", "G599;Y9;"])
    expected = assigned.scores.iloc[[0, 120, 599]][["AKT", "MUTE"]]
    np.testing.assert_array_equal(ax.images[0].get_array().filled(np.nan), expected)
    assert ax.lines[0].get_xydata().tolist() == [[1, 1]]


def test_the_heatmap_chooses_each_set_s_best_rows(kinome, assigned):
    ax = pl.heatmap(assigned, ["SRC", "AKT"], n=2)
    assert (
        list(kinome.truth[[label.get_text() for label in ax.get_yticklabels()]]) == ["SRC"] * 2 + ["AKT"] * 2
    )


def test_logos_have_a_panel_for_each_kinase(assigned):
    (ax,) = pl.logos(assigned, "AKT")
    tallest = max((patch.get_path().get_extents() for patch in ax.patches), key=lambda box: box.height)
    assert ax.get_title() == "AKT (60 known)"
    assert round(tallest.intervalx.mean()) in (-5, -3)


def test_plots_say_what_is_wrong(assigned, study):
    with pytest.raises(ada.AdaSamplingError, match="no set 'PKA'"):
        pl.heatmap(assigned, ["PKA"])
    with pytest.raises(ada.AdaSamplingError, match="no motifs"):
        pl.logos(ada.screen(study.table, {"up": study.known}, cv=0))
