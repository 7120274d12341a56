import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import adasampling as ada
from adasampling.evidence._motif import Motif
from adasampling.evidence._windows import Relatives

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")


def prepared(windows, substrates=None):
    motif = Motif(windows, substrates)
    motif.prepare(windows.index)
    return motif


@given(
    st.lists(
        st.lists(st.tuples(st.integers(0, 14), st.sampled_from("AC_")), max_size=6), min_size=2, max_size=8
    )
)
def test_look_alikes_are_all_the_pairs_that_share_eleven_residues(changes):
    letters = np.tile(list("RPRGRSTSLNERPKW"), (len(changes), 1))
    for row, own in zip(letters, changes, strict=True):
        for position, letter in own:
            row[position] = letter
    relatives = Relatives(range(len(letters)), [*map("".join, letters)])
    same = letters == letters[0]
    expected = ((same & (letters != "_")).sum(axis=1) >= 11) | same.all(axis=1)
    assert relatives.of(np.array([0])).tolist() == expected.tolist()


def test_a_reason_names_the_residues_that_fit_and_the_one_that_is_lacking(kinome):
    known = kinome.windows(30, {-3: "R", 1: "P"})
    asked = ["AAAARAASPAAAAAA", "AAAARAASAAAAAAA", "AAAAAAASAAAAAAA", "AAAARAAS_______", ""]
    windows = pd.Series([*known, *kinome.windows(300, {}), *asked])
    both, *others = prepared(windows).reasons(np.arange(30), np.arange(330, 335))
    assert both.startswith(("has R at −3", "has P at +1"))
    assert "lacks" not in both
    assert {"R at −3", "P at +1"} <= set(re.findall(r". at .\d", both))
    assert others[0].startswith("has R at −3")
    assert re.search(r"lacks (R at −3|P at \+1)$", others[1])
    assert "P at" not in others[2]
    assert others[3] == ""


def test_groups_join_proteins_and_look_alikes(kinome):
    one, other, third = kinome.windows(3, {})
    relatives = Relatives(
        ["A_S1", "A_S2", "B_S1", "C_S1", "x", "y"], [one, other, "WW" + other[2:], third, "", ""]
    )
    assert relatives.groups(np.arange(6)).tolist() == [0, 0, 0, 1, 2, 3]
    assert relatives.groups(np.array([0, 2])).tolist() == [0, 1]


def test_no_positive_sees_its_label_in_any_set(kinome):
    motif, rows = prepared(kinome.sites["window"]), np.arange(200, 300)
    scores = next(motif.learn_many([rows, rows[::2], rows[:70]], [0]))[:, 0]
    assert abs(scores[rows].mean() - scores[300:550].mean()) < 0.5 * scores[300:550].std()


def test_a_small_kinase_borrows_from_a_similar_one(kinome):
    motif = prepared(kinome.sites["window"])
    few, similar, hidden = np.arange(30, 32), np.arange(60, 90), np.arange(32, 60)
    alone, together = motif.learn(few), next(motif.learn_many([few, similar, np.arange(30)], [0]))
    found = [np.isin(np.argsort(-scores[:, 0])[:60], hidden).sum() for scores in (alone, together)]
    assert found[0] < found[1] >= 26


def test_outside_windows_help_a_ranking(kinome, quick):
    windows, outside = kinome.sites[["window"]], kinome.substrates.query("kinase == 'AKT'")
    alone, helped = (
        ada.prioritize(windows, windows.index[:3], sequences="window", substrates=given, **quick)
        for given in (None, list(outside["window"]))
    )
    found = [ranking.table["rank"][windows.index[3:30]].le(30).sum() for ranking in (alone, helped)]
    assert found[0] < found[1] >= 24


@pytest.mark.parametrize("by", ["protein", "window"])
def test_outside_windows_do_not_leak_held_out_sites(kinome, quick, by):
    known = kinome.sites.iloc[200:240]
    # On the same protein, nine residues of fifteen: too few for a look-alike, but enough to leak.
    windows = known["window"] if by == "window" else "WWW" + known["window"].str[3:12] + "WWW"
    outside = pd.DataFrame({"site": known.index if by == "protein" else None, "window": windows})
    ranking = ada.prioritize(
        kinome.sites[["window"]], known.index, sequences="window", substrates=outside, **quick
    )
    assert ranking.validation["auroc"].iloc[0] < 0.68


def test_a_screen_s_model_and_logo_are_those_that_scored_it(kinome):
    ids, table = kinome.sites.index, kinome.sites[["window"]]
    screen = ada.screen(table, {"few": ids[30:35], "many": ids[60:90]}, sequences="window", cv=0, n_jobs=1)
    new = table.iloc[100:]
    np.testing.assert_allclose(screen["few"].model.predict(new), screen.scores["few"][new.index], atol=1e-4)
    assert set(screen.motif("few").stack().nlargest(2).index) == {(-2, "P"), (1, "P")}


def test_unaligned_peptides_are_reported_and_marked_ones_aligned(kinome, quick):
    windows, known = kinome.sites["window"], kinome.sites.index[:20]
    starts = np.arange(len(windows)) % 3
    marked = [
        (w[:7] + w[7].lower() + w[8:])[: 9 + 2 * start] for w, start in zip(windows, starts, strict=True)
    ]
    ranking = ada.prioritize(kinome.sites.iloc[:, 1:], known, sequences=marked, **quick)
    assert set(ranking.motif.stack().nlargest(2).index) == {(-5, "R"), (-3, "R")}
    with pytest.warns(ada.AdaSamplingWarning, match="may not be aligned"):
        ada.prioritize(kinome.sites.iloc[:, 1:], known, sequences=[text.upper() for text in marked], **quick)
