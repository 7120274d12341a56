# %% [markdown]
# # Learning from an assay that new samples will not have
#
# Suppose that a study ran two assays on its samples, a cheap one and a costly one, and that future
# samples will get only the cheap one. The costly measurements are *privileged*: they may guide training,
# but a prediction cannot use them. SPUPIL learns from such data when only some positives are known.
#
# We act this out on the Wisconsin diagnostic breast cancer data that scikit-learn bundles. The standard
# errors of ten nuclear measurements play the cheap assay, and their worst values the costly one. Only 40%
# of the malignant training tumours are labeled. The rest hide among the benign ones.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from adasampling import AdaSamplingClassifier
from adasampling_spupil import SPUPIL

tumours = load_breast_cancer(as_frame=True)
cheap, costly = tumours.data.filter(like="error"), tumours.data.filter(like="worst")
malignant = tumours.target == 0


def make_study(seed):
    train, test = train_test_split(cheap.index, train_size=300, random_state=seed)
    known = train.isin(malignant[train].loc[lambda m: m].sample(frac=0.4, random_state=seed).index)
    return train, test, known


def auroc(model, rows):
    return roc_auc_score(malignant[rows], model.decision_function(cheap.loc[rows]))


train, test, known = make_study(seed=0)
hidden, benign = malignant[train].to_numpy() & ~known, ~malignant[train].to_numpy()
print(f"{known.sum()} known positives, {hidden.sum()} hidden positives, {benign.sum()} benign")

# %% [markdown]
# ## Fit with the costly assay, predict without it
#
# Rows of data frames are matched by name, so we can pass the whole costly table. Only the training rows
# are read from it.

# %%
model = SPUPIL(random_state=0).fit(cheap.loc[train], known, X_privileged=costly)
without = SPUPIL(random_state=0).fit(cheap.loc[train], known)

print(f"Solver: {model.solver_status_}, relative gap {model.duality_gap_:.0e}, {model.n_pairs_:,} pairs")
print(f"Test AUROC with the costly assay: {auroc(model, test):.3f}")
print(f"Test AUROC without it:            {auroc(without, test):.3f}")

# %% [markdown]
# ## What the costly assay changed
#
# SPUPIL first gives each unlabeled row a weight m⁺ between 0 and 1, by how many of its neighbours are
# known positives. The lower half become reliable negatives, of weight 0. Since we know the truth here,
# we can see how well the weights pick out the hidden positives.

# %%
_, axes = plt.subplots(1, 2, figsize=(9, 3.4), sharey=True, layout="constrained")
for ax, fit, title in zip(axes, [without, model], ["Cheap assay only", "With the costly assay"], strict=True):
    weights = [fit.positive_weight_[benign], fit.positive_weight_[hidden]]
    ax.hist(weights, bins=np.linspace(0, 1, 11), label=["Benign", "Hidden malignant"])
    ax.set(title=title, xlabel="Weight m⁺ of an unlabeled row")
    print(f"{title}: {fit.reliable_negative_[hidden].sum()} malignant among the reliable negatives")
axes[0].set_ylabel("Tumours")
axes[0].legend()
plt.show()

# %% [markdown]
# ## It has to be a useful assay
#
# One split proves little, so we repeat the study eight times. Each time we also offer SPUPIL ten columns
# of noise as privileged features, and fit a class-balanced SVM, which is a strong and simple rival.

# %%
runs = []
for seed in range(8):
    rows, held_out, labels = make_study(seed)
    X = cheap.loc[rows]
    noise = np.random.default_rng(seed).normal(size=(len(rows), 10))
    svm = make_pipeline(StandardScaler(), SVC(C=0.3, class_weight="balanced"))
    fits = {
        "Balanced SVM": svm.fit(X, labels),
        "SPUPIL, noise": SPUPIL(random_state=seed).fit(X, labels, X_privileged=noise),
        "SPUPIL, nothing": SPUPIL(random_state=seed).fit(X, labels),
        "SPUPIL, costly assay": SPUPIL(random_state=seed).fit(X, labels, X_privileged=costly),
    }
    runs.append({name: auroc(fit, held_out) for name, fit in fits.items()})
runs = pd.DataFrame(runs)
print(runs.mean().round(3).to_string())

_, ax = plt.subplots(figsize=(7, 3.6), layout="constrained")
ax.plot(runs.T, color="0.75", marker=".", linewidth=0.8)
ax.plot(runs.mean(), color="C3", marker="o", label="Mean")
ax.set(ylabel="Test AUROC", title="Each grey line is one split")
ax.legend()
plt.show()

# %% [markdown]
# The costly assay helps and the noise does not. On your own data, compare the fits with and without the
# privileged features on held-out known positives before you rely on them.
#
# ## When only some samples had the costly assay
#
# Leave the other rows as NaN. SPUPIL predicts their privileged features from the cheap ones, and still
# trains on every row. Here half of the tumours lack the costly assay, in the same eight splits.

# %%
partial = []
for seed in range(8):
    rows, held_out, labels = make_study(seed)
    half = costly.sample(frac=0.5, random_state=seed).reindex(costly.index)
    partial.append(auroc(SPUPIL(random_state=seed).fit(cheap.loc[rows], labels, half), held_out))
print(f"Mean test AUROC with the costly assay for half of the rows: {np.mean(partial):.3f}")

# %% [markdown]
# ## Inside AdaSampling
#
# SPUPIL is also a classifier for the AdaSampling loop, which then takes over the choice of negatives.
# That takes many fits and is usually no better, so start with the stand-alone estimator.

# %%
loop = AdaSamplingClassifier("spupil", n_estimators=3, random_state=0)
loop.fit(cheap.loc[train], known, X_privileged=costly)
print(f"Test AUROC: {auroc(loop, test):.3f}")
