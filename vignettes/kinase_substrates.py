# %% [markdown]
# # Ranking kinase substrates from a phosphoproteome
#
# A kinase's substrates share a sequence motif, and respond alike to a stimulus. **The data here is
# simulated**, because the published phosphoproteomes carry no licence that would let us ship them. The last
# section shows how to load one.
#
# We make 3,000 sites on 1,000 proteins. An Akt-like kinase favours arginines at −5 and −3, and acts early.
# An Erk-like kinase favours prolines at −2 and +1, and acts late. Each has 60 substrates, of which 20 are
# known.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import adasampling as ada
from adasampling import pl

rng = np.random.default_rng(0)
ids = np.array([f"SIM{site // 3};S{10 + site % 3 * 40};" for site in range(3000)])
residues = rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), (3000, 13))
residues[:, 6] = "S"
changes = rng.normal(size=(3000, 5))

substrates = {"Akt-like": np.arange(60), "Erk-like": np.arange(60, 120)}
for rows, motif, course in [
    (substrates["Akt-like"], {-5: "R", -3: "R"}, [1.2, 1.2, 0.8, 0.3, 0]),
    (substrates["Erk-like"], {-2: "P", 1: "P"}, [0, 0.3, 0.8, 1.2, 1.2]),
]:
    changes[rows] += course
    for position, residue in motif.items():
        residues[rows[rng.random(60) < 0.75], 6 + position] = residue

sites = pd.DataFrame(changes, ids, ["30s", "1m", "5m", "20m", "60m"])
sites["window"] = ["".join(window) for window in residues]
known = {kinase: rng.choice(ids[rows], 20, replace=False) for kinase, rows in substrates.items()}
print(sites.head(3).round(2))

# %% [markdown]
# ## Rank for both kinases at once
#
# `sequences` learns a motif from the known substrates, afresh in each fold of the validation. Sites of one
# protein are often alike for reasons that have nothing to do with the kinase, so `groups` holds them out
# together. A GMT file gives the same dictionary through `ada.read_gene_sets`.

# %%
rankings = ada.prioritize_sets(sites, known, sequences="window", groups=ada.site_proteins(sites.index))
for kinase, ranking in rankings.items():
    top = ranking.table.index[~ranking.table["known"]][:40]
    print(f"{kinase}\n{ranking.verdict}")
    print(f"{top.isin(ids[substrates[kinase]]).sum()} of the top 40 candidates are true substrates.\n")

# %%
figure, axes = plt.subplots(2, 2, figsize=(10, 6.5), layout="constrained")
for (kinase, ranking), (above, below) in zip(rankings.items(), axes.T, strict=True):
    pl.motif(ranking, ax=above).set_title(f"{kinase} (simulated)")
    pl.feature_importance(ranking, ax=below)
plt.show()

# %% [markdown]
# ## What does each kind of evidence add?

# %%
for name, table, sequences in [
    ("time course", sites.drop(columns="window"), None),
    ("motif", sites[["window"]], "window"),
    ("both", sites, "window"),
]:
    validation = ada.prioritize(table, known["Akt-like"], sequences=sequences).validation
    print(f"{name:12} AUROC {validation['auroc'].iloc[0]:.3f}")

# %% [markdown]
# ## With the published data
#
# The insulin time course of Humphrey and others (2013), with the Akt and mTOR substrates that Yang and others
# (2016) compiled, is in the GitHub repository PengyiYang/KSP-PUEL. Its table has a row for each site, such
# as `AKT1S1;318;`, with the window in the column `Seq Window`. Save the table and a list of substrates, then:
#
# ```python
# sites = ada.read_table("insulin_sites.tsv")
# ranking = ada.prioritize(
#     sites, ada.read_ids("akt.txt"), sequences="Seq Window", groups=ada.site_proteins(sites.index)
# )
# ```
