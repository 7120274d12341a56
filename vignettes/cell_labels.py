# %% [markdown]
# # From a noisy reference to an annotated query
#
# Cell types that come from clustering or from marker gates are partly wrong. Here we correct such a
# *reference*, save what was learnt, and use it to label the cells of another experiment, the *query*.
#
# **The cells are simulated**, so that the truth is known. The reference has 1,200 cells and 1,500 genes, with
# four common types and a rare one. 15% of the common labels are wrong, and 5% of the cells are "Unknown".

# %%
import anndata
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scanpy as sc
from scipy import sparse

import adasampling as ada

rng = np.random.default_rng(0)
types = np.array(["T", "B", "NK", "monocyte", "dendritic", "platelet"], dtype=object)
rates = rng.gamma(1, 0.4, 1500) * np.where(rng.random((6, 1500)) < 0.04, 4, 1)


def simulate(sizes, batch_effect=1):
    codes = np.repeat(range(6), sizes)
    counts = rng.poisson(rates[codes] * batch_effect * rng.lognormal(0, 0.3, (len(codes), 1)))
    cells = anndata.AnnData(sparse.csr_matrix(counts, dtype=np.float32))
    cells.var_names = [f"gene{number}" for number in range(1500)]
    cells.obs["truth"] = types[codes]
    sc.pp.normalize_total(cells, target_sum=1000)
    sc.pp.log1p(cells)
    return cells, codes


reference, codes = simulate([500, 300, 200, 170, 30, 0])
wrong = (codes < 4) & (rng.random(1200) < 0.15)
given = types[np.where(wrong, (codes + rng.integers(1, 4, 1200)) % 4, codes)]
given[rng.random(1200) < 0.05] = "Unknown"
reference.obs["cell_type"] = pd.Categorical(given)

# %% [markdown]
# ## Correct the reference
#
# Pass normalised, log-transformed values, and name the label that means "no label". Each cell is judged by
# models that never saw it.

# %%
model = ada.fit_labels(reference, "cell_type", unlabeled="Unknown")
print(model)

print(f"\nRight before: {np.mean(given == reference.obs['truth']):.1%}")
print(f"Right after:  {np.mean(model.table['suggested'] == types[codes]):.1%}")

# %% [markdown]
# Real types overlap more than these do, so read a flag as a reason to look at a cell. Start with the lowest
# `label_quality`, and see from the summary whether the flags gather in one type.

# %%
print(model.table.nsmallest(5, "label_quality").round(3).to_string(), end="\n\n")
print(model.summary().round(2).to_string())

# %% [markdown]
# `tl.relabel` does the same and stores the result in the AnnData, where scanpy draws the suggestions in the
# colours of the given labels.

# %%
ada.tl.relabel(reference, "cell_type", unlabeled="Unknown")
sc.pp.pca(reference, n_comps=10)
sc.pl.pca(reference, color=["cell_type", "adasampling_suggested"], wspace=0.3)
ada.pl.label_changes(reference)
plt.show()

# %% [markdown]
# ## Label a query
#
# The query was measured on another day, so each gene is off by a factor of its own: a *batch effect*. A fifth
# of the genes are missing, the types come in other shares, and there are platelets, which the reference
# lacks. `novelty` is high for a cell unlike every type, and `max_novelty` leaves such cells unassigned.

# %%
model.save("cell_types.h5")

query, _ = simulate([100, 250, 50, 150, 30, 60], batch_effect=rng.lognormal(0, 0.5, 1500))
query = query[:, rng.permutation(1500)[:1200]].copy()

ada.tl.transfer(query, ada.load_model("cell_types.h5"), max_novelty=0.5)
suggested = query.obs["adasampling_suggested"].astype(object).fillna("(unassigned)")
print(pd.crosstab(query.obs["truth"], suggested.rename("suggested")).to_string())

# %%
sc.pp.pca(query, n_comps=10)
sc.pl.pca(query, color=["adasampling_suggested", "adasampling_novelty"], components="2,3", wspace=0.3)

# %% [markdown]
# ## Find more cells like a few
#
# Suppose that five of the unassigned cells turn out to be platelets. `tl.prioritize` ranks the others by
# their likeness to these.

# %%
query.obs["seen"] = np.arange(query.n_obs) >= query.n_obs - 5
ada.tl.prioritize(query, "seen", key_added="platelet")
print(query.obs.loc[query.obs["platelet_rank"] <= 50, "truth"].value_counts().head(2))

# %% [markdown]
# Everything is in `obs`, `obsm` and `uns`, and is saved with the data.

# %%
query.write_h5ad("query.h5ad")
