# %% [markdown]
# # From R to Python, with the same numbers
#
# The vignette of R's AdaSampling spoils the labels of 683 breast biopsies, and then recovers them. Here is
# that analysis in Python. Every number below is the one that R prints.

# %%
import numpy as np
import pandas as pd

import adasampling as ada

biopsies = ada.datasets.brca()
features = biopsies.drop(columns="cla")
truth = (biopsies["cla"] == "malignant").astype(int)
print(biopsies.head(3))

# %% [markdown]
# ## Spoil the labels
#
# 40% of the malignant samples are relabelled benign, and 30% of the benign ones malignant. `RRandom(1)`
# stands for `set.seed(1)`, so the same rows are hit as in R.

# %%
rng = ada.RRandom(1)
malignant, benign = truth.index[truth == 1], truth.index[truth == 0]
noisy = truth.copy()
noisy[rng.sample(malignant, int(0.4 * len(malignant)))] = 0
noisy[rng.sample(benign, int(0.3 * len(benign)))] = 1
print(pd.crosstab(truth.rename("true"), noisy.rename("given")))

# %% [markdown]
# ## Recover them
#
# `adaSample` gets the spoilt labels only. Over five rounds it learns to draw the rows whose label the
# classifier believes, and the last classifier is trained on those.

# %%
Ps, Ns = noisy.index[noisy == 1], noisy.index[noisy == 0]
probabilities = ada.adaSample(Ps, Ns, features, features, classifier="knn")
print(probabilities.head(6).round(7))

print(f"Accuracy of the given labels: {np.mean(noisy == truth):.7f}")
print(f"After adaptive sampling:      {np.mean((probabilities['P'] > 0.5) == truth):.7f}")

# %% [markdown]
# ## On rows that were held out
#
# `adaSvmBenchmark` cross-validates four SVMs against the truth. Original is trained on the true labels and
# Baseline on the spoilt ones. The adaptive two also see only spoilt labels, yet come close to Original.

# %%
print(ada.adaSvmBenchmark(features, noisy, truth, cvSeed=1, C=50))
