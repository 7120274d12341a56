# %% [markdown]
# # Correcting cell types in an AnnData
#
# Cell types that come from clustering or from marker gates are partly wrong. `tl.relabel` asks, for each
# cell, what classifiers that never saw it make of it.
#
# **The cells here are simulated**, so that the truth is known: 1,200 cells and 1,500 genes, with four common
# types and a rare one. 15% of the common labels are wrong, and 5% of all labels are missing.

# %%
import anndata
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import sparse

import adasampling as ada

rng = np.random.default_rng(0)
types = np.array(["T", "B", "NK/T", "monocyte", "dendritic"], dtype=object)
truth = np.repeat(range(5), [500, 300, 200, 180, 20])
markers = rng.random((5, 1500)) < 0.03
rates = rng.gamma(1, 0.4, 1500) * np.where(markers, 4, 1)
counts = rng.poisson(rates[truth] * rng.lognormal(0, 0.3, (1200, 1)))

wrong = (truth < 4) & (rng.random(1200) < 0.15)
given = types[np.where(wrong, (truth + rng.integers(1, 4, 1200)) % 4, truth)]
given[rng.random(1200) < 0.05] = None

adata = anndata.AnnData(sparse.csr_matrix(np.log1p(600 * counts / counts.sum(axis=1, keepdims=True))))
adata.obs["cell_type"] = pd.Categorical(given)

# %% [markdown]
# ## Check the labels
#
# Pass normalised, log-transformed values, or name an embedding with `use_rep="X_pca"`. A wide matrix is
# reduced to principal components first, and stays sparse meanwhile. The given labels are not touched.

# %%
ada.tl.relabel(adata, "cell_type")
print(adata.obs[adata.obs["adasampling_flagged"]].head().to_string())

print(f"\nRight before: {np.mean(given == types[truth]):.1%}")
print(f"Right after:  {np.mean(adata.obs['adasampling_suggested'] == types[truth]):.1%}")

# %%
ada.pl.label_changes(adata)
plt.show()

# %% [markdown]
# The rare type keeps its cells, and the unlabelled cells get a suggestion. Real types overlap more than
# these do, so read a flag as a reason to look at a cell, and start with the confident ones.
#
# ## Find more cells like a few
#
# Suppose that only eight dendritic cells had been recognised. `tl.prioritize` ranks the others by their
# likeness to these.

# %%
adata.obs["seen"] = np.arange(1200) >= 1192
ada.tl.prioritize(adata, "seen", key_added="dendritic")
print(adata.uns["dendritic"]["prioritize_obs"]["verdict"])

best = adata.obs["dendritic_rank"] <= 20
print(pd.Series(types[truth][best], name="true type of the top 20").value_counts())

# %% [markdown]
# Everything is in `obs` and `uns`, and is saved with the data.

# %%
adata.write_h5ad("cells.h5ad")
print(anndata.read_h5ad("cells.h5ad"))
