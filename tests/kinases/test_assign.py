import numpy as np
import pandas as pd
import pytest

import adasampling as ada
from adasampling._io.sites.substrates import as_pairs
from adasampling._kinases.matching import match_substrates
from adasampling._kinases.response import Response

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
QUICK = {"cv": 0, "n_jobs": 1}


def test_unmeasured_substrates_find_the_measured_ones(kinome, assigned):
    assert assigned.scores.index.equals(kinome.sites.index)
    assert assigned.validation["n_measured"].to_dict() == {
        "MUTE": 15,
        "AKT": 0,
        "ERK1": 0,
        "ERK2": 0,
        "SRC": 0,
    }
    best = assigned.best.groupby(kinome.truth)["best"].agg(set)
    assert (best["AKT"], best["SRC"]) == ({"AKT"}, {"SRC"})
    assert set(assigned.best[kinome.truth == "ERK1"][["best", "runner_up"]].stack()) == {"ERK1", "ERK2"}
    assert assigned.validation["has_signal"].all()


def test_a_kinase_gets_only_its_residues(kinome, assigned):
    is_tyrosine = kinome.sites["window"].str[7] == "Y"
    assert assigned.scores["SRC"].notna().equals(is_tyrosine)
    assert assigned.scores["AKT"].notna().equals(~is_tyrosine)
    assert set(assigned["SRC"].table.index) == set(kinome.sites.index[is_tyrosine])


def test_a_stray_serine_changes_nothing_but_a_dual_kinase_takes_both(kinome):
    tyrosines, serines = kinome.windows(9, {0: "Y"}), kinome.windows(5, {})
    substrates = {"stray": tyrosines + serines[:1], "dual": tyrosines[:5] + serines}
    validation = ada.assign_kinases(kinome.sites, substrates, **QUICK).validation
    assert validation[["residues", "n_positives"]].to_numpy().tolist() == [["Y", 9], ["STY", 10]]


def test_kinases_with_one_motif_are_named(assigned):
    resembles = assigned.validation["resembles"]
    assert resembles[resembles != ""].to_dict() == {"ERK1": "ERK2", "ERK2": "ERK1"}
    assert "2 kinases cannot be told apart" in assigned.verdict


def test_measurements_count_where_they_help(kinome, assigned):
    hidden = kinome.truth[assigned.top(15).query("set == 'MUTE'")["id"]]
    assert (hidden == "MUTE").sum() >= 9
    assert "early (high)" in assigned["MUTE"].table["why"].iloc[:30].str.cat()
    motif_only = ada.assign_kinases(kinome.sites, kinome.substrates, profiles=False, cv=3, n_jobs=1)
    assert not motif_only.validation.loc["MUTE", "has_signal"]


def test_sites_of_one_peptide_do_not_vouch_for_each_other():
    values = pd.DataFrame(np.random.default_rng(1).normal(size=(100, 6)))
    values.iloc[:8] = values.iloc[0] * 2
    columns = []
    for groups in (np.arange(100), np.arange(100).clip(7)):
        response = Response(values, groups)
        response.prepare(values.index)
        columns.append(response.learn(np.arange(8)))
    assert columns[0][:8].min() > 1
    assert not columns[1].any()


def test_shuffled_kinases_show_no_motif_of_their_own(kinome):
    pairs = kinome.substrates.query("kinase in ['AKT', 'ERK1', 'ERK2']")
    shuffled = pairs.assign(kinase=np.random.default_rng(0).permutation(len(pairs)) % 4)
    validation = ada.assign_kinases(kinome.sites, shuffled, cv=2, n_jobs=1).validation
    assert validation["auroc_among_known"].mean() == pytest.approx(0.5, abs=0.08)


def test_the_verdict_says_why_a_kinase_is_not_validated(kinome):
    pairs = pd.DataFrame(
        {"kinase": "K", "site": [f"A_S{n}" for n in range(9)], "window": kinome.windows(9, {})}
    )
    assert "fewer than 5 proteins" in ada.assign_kinases(kinome.sites, pairs, n_jobs=1).verdict


def test_orthologues_do_not_vouch_for_each_other(kinome):
    windows = kinome.windows(20, {})
    pairs = [
        ("K", f"{species}{number};S5;", window[:at] + window[at + 1] + window[at + 1 :])
        for number, window in enumerate(windows)
        for species, at in zip("HMRX", (3, 4, 9, 10), strict=True)
    ]
    substrates = pd.DataFrame(pairs, columns=["kinase", "site", "window"])
    assert not ada.assign_kinases(kinome.sites, substrates, n_jobs=1).validation["has_signal"].any()


def test_well_known_kinases_are_favoured_unless_priors_are_equal(kinome):
    substrates = {"large": kinome.windows(200, {1: "P"}), "small": kinome.windows(20, {1: "P"}, seed=2)}
    usual, equal = (
        ada.assign_kinases(kinome.sites["window"], substrates, equal_priors=flag, **QUICK)
        for flag in (False, True)
    )
    fits = kinome.sites["window"].str[8] == "P"
    wins = [(screen.best["best"][fits] == "small").sum() for screen in (usual, equal)]
    assert 2 * wins[0] < wins[1]


def test_windows_alone_and_measurements_alone(kinome):
    by_window = ada.assign_kinases(list(kinome.sites["window"]), kinome.substrates, **QUICK)
    assert by_window.best["best"].iloc[0] == "AKT"
    by_profile = ada.assign_kinases(kinome.sites.iloc[:, 1:], kinome.substrates, sequences=None, **QUICK)
    assert list(by_profile) == ["MUTE"]
    assert "AKT" in by_profile.skipped


def test_a_choice_of_kinases_keeps_their_scores(kinome, assigned):
    before = kinome.sites.copy(), kinome.substrates.copy()
    chosen = ada.assign_kinases(kinome.sites, kinome.substrates, kinases=["erk1", "AKT"], **QUICK)
    pd.testing.assert_frame_equal(chosen.scores, assigned.scores[["ERK1", "AKT"]])
    assert kinome.sites.equals(before[0])
    assert kinome.substrates.equals(before[1])


WINDOW, OTHER = "RPRARSTSLNERPKA", "GDEYWCHSMQIFVGT"


@pytest.mark.parametrize(
    ("site", "window", "rows", "disagrees"),
    [
        ("Tsc2_S939", "", [0], False),
        ("P1;S939;", "", [0], False),
        ("TSC2;S939;", "RPRGRSTSVNERPKA", [0], False),
        ("OTHERNAME;S1;", WINDOW[1:-1], [0], False),
        ("TSC2;S981;", "RPRARSTSVNERPKA", [0], False),
        ("ELSE;S981;", "RPRARSTSVNERPKA", [2], False),
        ("TSC2;T939;", "", [], True),
        ("TSC2;S939;", "AAAAAAASAAAAAAA", [2], True),
        ("TSC2;S939;", OTHER, [1], True),
    ],
)
def test_matching(site, window, rows, disagrees):
    pairs = as_pairs(pd.DataFrame({"kinase": "K", "site": [site], "window": [window]}))
    matched = match_substrates(pd.Index(["TSC2;S939;", "B;S2;"]), [WINDOW, OTHER], pairs, {"P1": "TSC2"})
    assert matched.sets == {"K": rows}
    assert any("another residue or sequence" in note for note in matched.notes) == disagrees
    [(given, found, how)] = matched.ways
    assert (given, found) == (pairs["site"][0], {(0,): "TSC2;S939;", (1,): "B;S2;"}.get(tuple(rows)))
    assert how.endswith(("id", "window", "on the protein")) == (found is not None)
    assert how.startswith("sequence disagrees") == disagrees


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda sites: sites.assign(window=sites["window"].str[2:]), {}, "without S, T or Y in the middle"),
        (lambda sites: sites.iloc[[0, 0, 1]], {}, "1 repeated id"),
        (lambda sites: sites, {"sequences": "Window"}, "'Window'"),
        (lambda sites: sites[[]], {"sequences": None}, "neither windows nor measurements"),
        (lambda sites: sites.iloc[200:, 1:], {"sequences": None}, "No kinase can be scored"),
        (lambda sites: sites, {"kinases": ["PKA"]}, "no scores for 'PKA'"),
        (lambda _: "sites.txt", {}, "read_sites"),
    ],
)
def test_what_is_refused(kinome, change, options, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.assign_kinases(change(kinome.sites), kinome.substrates, **QUICK | options)


def test_decoupler_finds_the_active_kinase(kinome, assigned):
    decoupler = pytest.importorskip("decoupler")
    changes = pd.DataFrame(
        np.random.default_rng(0).normal(size=(2, 600)), ["insulin", "EGF"], kinome.sites.index
    )
    changes += 2 * np.array([kinome.truth == "AKT", kinome.truth == "SRC"])
    activities, p_values = decoupler.mt.ulm(changes, assigned.to_network(30))
    assert activities.idxmax(axis=1).to_dict() == {"insulin": "AKT", "EGF": "SRC"}
    assert (p_values < 0.001).sum(axis=1).tolist() == [1, 1]
