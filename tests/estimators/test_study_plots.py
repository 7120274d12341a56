import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.neighbors import KNeighborsClassifier

import adasampling as ada
from adasampling import pl


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture
def frame(small):
    return pd.DataFrame(small.X, [f"r{row}" for row in range(150)], ["width", "height"])


def fitted(X, y, **settings):
    return ada.AdaSamplingClassifier("ridge-logit", n_estimators=1, random_state=0, **settings).fit(X, y)


def test_round_scores_takes_masks_names_and_positions(small, frame, ax):
    hidden = small.truth & (small.y == 0)
    for X, rows in [(frame, hidden), (frame, frame.index[hidden]), (small.X, range(30, 60))]:
        model = fitted(X, small.y)
        assert pl.round_scores(model, rows, ax=ax) is ax
        np.testing.assert_allclose(ax.lines[-1].get_ydata(), model.round_scores_[:, hidden].mean(axis=1))


def test_the_shaded_region_is_what_is_called_positive(small, frame, ax):
    y = np.where(small.y, "known", "unknown")
    model = fitted(frame, y, pos_label="known")
    assert pl.decision_boundary(model, frame.assign(kind=y), "kind", ax=ax) is ax
    region = next(drawn for drawn in ax.collections if getattr(drawn, "filled", False)).get_paths()[0]
    assert np.mean(region.contains_points(small.X) == (model.predict(frame) == "known")) > 0.98
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("width", "height")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["known", "unknown", "called known"]


def test_each_of_many_classes_gets_a_region(small, ax):
    y = np.arange(150) % 7
    pl.decision_boundary(KNeighborsClassifier().fit(small.X, y), small.X, y, ax=ax, resolution=20)
    assert sum(getattr(drawn, "filled", False) for drawn in ax.collections) == 7


def test_what_cannot_be_drawn_is_named(small, ax):
    model = fitted(small.X, small.y)
    with pytest.raises(ada.AdaSamplingError, match="n_rounds=0"):
        pl.round_scores(fitted(small.X, small.y, n_rounds=0), [1], ax=ax)
    with pytest.raises(ada.AdaSamplingError, match="not a BaggingPUClassifier"):
        pl.round_scores(ada.BaggingPUClassifier(), [1], ax=ax)
    with pytest.raises(ada.AdaSamplingError, match="0 to 149: 150"):
        pl.round_scores(model, [150], ax=ax)
    with pytest.raises(ada.AdaSamplingError, match="X has 4"):
        pl.decision_boundary(model, np.tile(small.X, 2), small.y, ax=ax)


def test_rows_may_be_a_set_and_a_boundary_needs_a_fitted_classifier(small):
    model = ada.AdaSamplingClassifier("ridge-logit", n_estimators=1, n_rounds=2, random_state=0)
    with pytest.raises(ada.AdaSamplingError, match="needs a fitted classifier"):
        ada.pl.decision_boundary(model, small.X, small.y)
    ax = ada.pl.round_scores(model.fit(small.X, small.y), {31, 40})
    np.testing.assert_allclose(ax.lines[0].get_ydata(), model.round_scores_[:, [31, 40]].mean(axis=1))
