# %% [markdown]
# # The synthetic study of the 2017 paper
#
# Yang, Liu and Yang (2017) show adaptive sampling at work on two clouds of points in the plane. This
# vignette redraws their Figures 2 and 3.
#
# Positives scatter around (6, 6) and negatives around (4, 4), with unit variance. 100 positives carry a
# label. The unlabeled rows are 300 negatives and either 50 hidden positives (easy) or 100 (hard).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import adasampling as ada
from adasampling import metrics, pl

rng = np.random.default_rng(1)
KINDS = ["negative", "labelled positive", "hidden positive"]


def simulate(counts):
    kind = pd.Categorical(np.repeat(KINDS, counts), KINDS)
    centre = np.where(kind == "negative", 4, 6)
    return rng.normal(centre[:, None], size=(len(kind), 2)), kind


scenarios = {"easy": simulate([300, 100, 50]), "hard": simulate([300, 100, 100])}

# %% [markdown]
# The baseline takes every unlabeled row for a negative. `n_estimators=1` wraps the same classifier in the
# paper's Algorithm 1. Neither is told which rows are hidden positives.

# %%
baseline, adaptive = {}, {}
for scenario, (X, kind) in scenarios.items():
    y = kind == "labelled positive"
    for name, plain, plugin in [
        ("SVM", make_pipeline(StandardScaler(), SVC()), "rbf-svm"),
        ("kNN", KNeighborsClassifier(3), "wKNN"),
    ]:
        baseline[scenario, name] = plain.fit(X, y)
        model = ada.AdaSamplingClassifier(plugin, n_estimators=1, random_state=0)
        adaptive[scenario, name] = model.fit(X, y)

# %% [markdown]
# ## The hidden positives' scores, round by round (Figure 2)
#
# Round 1 draws its stand-in negatives uniformly, so some of them are hidden positives. Later rounds seldom
# draw a row that scored high, and the hidden positives' scores rise. Most of the rise comes in one round.
# Three neighbours can only give 0, 1/3, 2/3 or 1.

# %%
figure, axes = plt.subplots(2, 2, figsize=(9, 6.5), sharex=True, sharey=True, layout="constrained")
for ax, ((scenario, name), model) in zip(axes.flat, adaptive.items(), strict=True):
    pl.round_scores(model, scenarios[scenario][1] == "hidden positive", ax=ax)
    ax.set_title(f"{name}, {scenario}")
    ax.label_outer()
plt.show()

# %% [markdown]
# ## Decision boundaries before and after (Figure 3)
#
# The hidden positives vote against their own class, so the baseline's positive region (shaded) covers only
# a part of the upper cloud. Adaptive sampling moves the boundary to between the clouds.

# %%
figure, axes = plt.subplots(2, 4, figsize=(13, 6.8), sharex="col", sharey="col", layout="constrained")
for row, (method, models) in zip(axes, [("Baseline", baseline), ("AdaSingle", adaptive)], strict=True):
    for ax, ((scenario, name), model) in zip(row, models.items(), strict=True):
        pl.decision_boundary(model, *scenarios[scenario], ax=ax, legend=ax is axes[0, 0])
        ax.set_title(f"{method}: {name}, {scenario}")
plt.show()

# %% [markdown]
# ## On new rows
#
# The wider region finds far more of the positives (Se), and takes in some negatives (Sp).

# %%
results = {}
for scenario, n_hidden in [("easy", 50), ("hard", 100)]:
    new_X, new_kind = simulate([3000, 1000, 10 * n_hidden])
    for name in ("SVM", "kNN"):
        for method, models in [("Baseline", baseline), ("AdaSingle", adaptive)]:
            called = models[scenario, name].predict(new_X)
            results[scenario, name, method] = metrics.scores(new_kind != "negative", called)
print((100 * pd.DataFrame(results).T).round(1))

# %% [markdown]
# Not all of that gain is due to the rounds: AdaSingle also trains on as many unlabeled rows as positives,
# where the baseline trains on them all. `n_rounds=0` keeps the balance and drops the rounds, and
# `run_benchmark(methods=["AdaEnsemble", "BalancedBagging"])` compares the two on real data.
