"""Which kinases changed, and windows from a FASTA file."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import adasampling as ada
from adasampling import pl
from adasampling._cli import main
from adasampling._kinases.activity import _p_values

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")


@pytest.fixture(scope="module")
def changes(kinome):
    """MUTE's sites rise early, and AKT's fall late."""
    table = kinome.sites.copy()
    table.loc[kinome.truth == "AKT", "late"] -= 3
    table.iloc[120:125, 3] = np.nan
    return table


@pytest.fixture(scope="module")
def found(changes, kinome):
    return ada.kinase_activity(changes, kinome.substrates)


def test_curated_sites_give_a_shrunken_z_score(found, changes):
    row, early = found.iloc[0], changes["early"]
    assert row[["contrast", "kinase", "n_sites", "evidence"]].tolist() == ["early", "MUTE", 15, "curated"]
    standard = ((early - early.mean()) / early.std(ddof=0))[120:135]
    assert row["activity"] == pytest.approx(standard.sum() / np.sqrt(17))
    assert row["sites"].split() == standard.sort_values(ascending=False).index.tolist()
    assert found.query("contrast == 'noise' and kinase == 'MUTE'")["n_sites"].item() == 10


def test_a_sharp_motif_stands_in_and_never_sees_the_measurements(found, changes, kinome):
    changed = found.query("q_value < 0.01")[["contrast", "kinase", "evidence"]].to_numpy().tolist()
    assert changed == [["early", "MUTE", "curated"], ["late", "AKT", "predicted"]]
    assert found.query("kinase == 'AKT'")["sites"].map(lambda text: frozenset(text.split())).nunique() == 1
    assert set(ada.kinase_activity(changes, kinome.substrates, predicted=False)["kinase"]) == {"MUTE"}


def test_a_vague_motif_predicts_nothing_and_twins_are_named_together(changes, kinome):
    vague = pd.DataFrame({"kinase": "VAGUE", "site": None, "window": kinome.windows(300, {}, 7)})
    found = ada.kinase_activity(changes[["window", "early"]], pd.concat([kinome.substrates, vague]))
    resembles = found.set_index("kinase")["resembles"]
    assert "VAGUE" not in resembles
    assert resembles[["ERK1", "AKT"]].tolist() == ["ERK2", ""]


def test_kinases_with_the_same_sites_are_named_together(changes):
    ids = changes.index
    found = ada.kinase_activity(changes[["early"]], {"A": ids[:10], "B": ids[1:10], "C": ids[8:20]})
    assert found.set_index("kinase")["resembles"].to_dict() == {"A": "B", "B": "A", "C": ""}


@settings(max_examples=15)
@given(st.integers(0, 99), st.integers(1, 12))
def test_p_values_are_those_of_random_sites_despite_long_tails(seed, count):
    rng = np.random.default_rng(seed)
    values = rng.standard_t(2, 300)
    values = (values - values.mean()) / values.std()
    members = sparse.csr_array(np.arange(300)[None] < count, dtype=float)
    sums = np.abs(rng.choice(values, (40_000, count)).sum(axis=1))
    expected = np.mean(sums >= abs(values[:count].sum()))
    assert _p_values(members, values)[0] == pytest.approx(expected, abs=0.03)


def test_groups_of_samples_give_what_their_difference_does(changes, kinome):
    early = changes["early"]
    samples = pd.DataFrame({"EGF 1": 21 + early, "EGF 2": 19 + early, "basal": 20 + 0 * early})
    with pytest.raises(ada.AdaSamplingError, match=r"'EGF 1'.*intensities.*compare="):
        ada.kinase_activity(samples, kinome.substrates)
    found = ada.kinase_activity(samples, kinome.substrates, compare={"early": ("EGF*", ["basal"])})
    pd.testing.assert_frame_equal(found, ada.kinase_activity(early.to_frame(), kinome.substrates))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda table: table.assign(ratio=2 ** table["early"]), {}, "'ratio'.*take log2"),
        (lambda table: table.assign(early=table["early"].replace(table["early"].iloc[3], np.inf)), {}, "G3;"),
        (lambda table: table[:5], {}, "fewer than 10 values"),
        (lambda table: table.drop(columns="window").rename("X{}".format), {}, "No known substrate.*'XG0"),
        (lambda table: table, {"compare": {"a": ("early", "basal")}}, "No sample is called 'basal'"),
        (lambda table: table, {"compare": {"a": ("*e*", "late")}}, "both groups hold 'late'"),
    ],
)
def test_bad_input_is_refused(changes, kinome, change, options, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.kinase_activity(change(changes), kinome.substrates, **options)


def test_the_network_holds_the_sites_behind_the_activities(found, changes, kinome):
    edges = ada.kinase_network(changes, kinome.substrates).groupby("source")
    early = found.query("contrast == 'early'").set_index("kinase")["sites"]
    assert edges["target"].agg(set).to_dict() == early.str.split().map(set).to_dict()
    assert edges["weight"].max()[["MUTE", "AKT"]].tolist() == [1, 0.3]


def test_the_plot_shows_bars_or_a_heatmap(found):
    assert [label.get_text() for label in pl.activities(found, 2).get_yticklabels()] == ["MUTE", "AKT *"]
    early = found.query("contrast == 'early'")
    assert pl.activities(early).patches[0].get_width() == early["activity"].max()


def test_the_command_writes_the_table_and_a_report(found, changes, kinome, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    changes.to_csv("sites.csv")
    kinome.substrates.to_csv("pairs.csv", index=False)
    command = ["activity", "sites.csv", "--substrates", "pairs.csv", "--report", "r.html"]
    result = CliRunner().invoke(main, command, catch_exceptions=False)
    np.testing.assert_allclose(pd.read_table(io.StringIO(result.stdout))["activity"], found["activity"])
    assert re.search("The substrates of . kinases changed", (tmp_path / "r.html").read_text("utf-8"))
    result = CliRunner().invoke(main, [*command, "--compare", "early", "late,noise"], catch_exceptions=False)
    assert "early vs late,noise\tMUTE" in result.stdout


def test_windows_come_from_a_fasta_file_where_the_residue_fits(write):
    fasta = write(
        ">P10001 GN=AAA",
        "MKRRASVLDE",
        "ETGHIK",
        ">BBB",
        "mstk*",
        ">C1 GN=CCC",
        "ASA",
        ">C2 GN=CCC",
        "GSG",
        name="p.fa",
    )
    table = write("site|x", "AAA_S6|1", "P10001_T12|2", "BBB_T3|3", "BBB_S3|4", "CCC_S2|5", "DDD_S1|6")
    with pytest.warns(ada.AdaSamplingWarning, match="3 windows.*another there: 'BBB;S3;'.*disagree.*missing"):
        windows = ada.read_sites(table, fasta)["window"]
    assert [own[len(own) // 2 - 3 :][:7] for own in windows.dropna()] == ["RRASVLD", "DEETGHI", "_MSTK__"]
    with pytest.raises(ada.AdaSamplingError, match="no FASTA file"):
        ada.read_sites(table, table)
    with pytest.raises(ada.AdaSamplingError, match="none of its proteins, such as 'AAA'"):
        ada.read_sites(table, write(">ZZZ", "MST", name="z.fa"))


def test_a_site_without_a_window_or_a_telling_profile_has_no_best_kinase(kinome):
    sites = kinome.sites.copy()
    sites.iloc[[140, 300], 0], sites.iloc[[140, 300], 1:] = np.nan, [[5, 0, 0], [0, 0, 0]]
    with pytest.warns(ada.AdaSamplingWarning, match="No best kinase for 1 site.*'G300"):
        best = ada.assign_kinases(sites, kinome.substrates, cv=0, n_jobs=1).best
    assert best["best"].iloc[140] == "MUTE"
    assert best.iloc[300].isna().all()
    assert best["best"].count() == 599
