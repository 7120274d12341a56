import numpy as np
import pytest
from matplotlib.figure import Figure

import adasampling as ada
from adasampling import pl

MARKUP = "<b>$\\x$"


def test_plots_draw_the_ranking_on_the_given_axes(study, quick):
    table = study.table.rename(index={"G25": MARKUP}, columns={"up": MARKUP})
    ranking = ada.prioritize(table, study.known, sequences=["RASPA"] * 30 + ["GLSEK"] * 170, **quick)
    recovery, top, distribution, importance, motif = axes = Figure().subplots(5)
    plots = (pl.recovery, pl.top_candidates, pl.score_distribution, pl.feature_importance, pl.motif)
    assert [plot(ranking, ax=ax) for plot, ax in zip(plots, axes, strict=True)] == list(axes)
    assert recovery.lines[0].get_xdata()[1:-1].tolist() == sorted(ranking.held_out["blend"])
    assert top.lines[0].get_xdata().tolist() == ranking.table.query("not known")["rank"][:20].tolist()
    assert [patch.get_data().values.sum() for patch in distribution.patches] == pytest.approx([1, 1])
    np.testing.assert_allclose([bar.get_width() for bar in importance.patches], ranking.importance)
    assert len(motif.patches) == (ranking.motif > 0).sum().sum()
    recovery.figure.canvas.draw()


def test_recovery_draws_the_method_and_both_controls(ranking):
    ax = pl.recovery(ranking, ax=Figure().subplots())
    names = [text.get_text().partition(" (")[0] for text in ax.get_legend().get_texts()]
    assert names == ["stack", "bagging baseline", "fame alone", "least studied"]
    assert len({line.get_color() for line in ax.lines[:4]}) == 4
    assert [line.get_xydata()[0].tolist() for line in ax.lines[4:6]] == [
        [ranking.cut(q), q] for q in (0.5, 0.8)
    ]


@pytest.mark.parametrize("listed", [slice(0, 5), slice(30, 35)], ids=["all known", "none known"])
def test_a_short_list_is_plotted_without_its_missing_group(study, quick, listed):
    ranking = ada.prioritize(study.table, study.known, candidates=list(study.table.index[listed]), **quick)
    (patch,) = pl.score_distribution(ranking, ax=Figure().subplots()).patches
    assert patch.get_data().values.sum() == pytest.approx(1)
    if ranking.table["known"].all():
        with pytest.raises(ada.AdaSamplingError, match="no candidate"):
            pl.top_candidates(ranking)
    else:
        assert pl.top_candidates(ranking, ax=Figure().subplots()).get_xscale() == "linear"


def test_known_negatives_are_no_candidates(study, quick):
    ranking = ada.prioritize(study.table, study.known, negatives=study.hidden[:5], **quick)
    top, distribution = Figure().subplots(2)
    names = [text.get_text() for text in pl.top_candidates(ranking, 200, ax=top).get_yticklabels()]
    assert set(names) == set(study.rest[5:])
    assert pl.score_distribution(ranking, ax=distribution).patches[0].get_label() == "unlabeled (175)"


def test_a_plot_says_what_the_ranking_lacks(study, quick):
    bare = ada.prioritize(study.table, study.known, **quick | {"cv": None})
    for plot in (pl.recovery, pl.motif):
        with pytest.raises(ada.AdaSamplingError, match="This ranking"):
            plot(bare)
