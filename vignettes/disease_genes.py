# %% [markdown]
# # Ranking candidate genes for a disease
#
# Some genes are known to cause epileptic encephalopathy. Which others resemble them? The bundled table
# describes 19,324 genes by how well they tolerate mutation (gnomAD) and where they are expressed (GTEx). To
# see whether the ranking foretells anything, we use only what the Human Phenotype Ontology listed in 2019.

# %%
import matplotlib.pyplot as plt

import adasampling as ada
from adasampling import pl

genes = ada.datasets.genes()
known = ada.datasets.disease_sets(2019)["epileptic_encephalopathy"]
ranking = ada.prioritize(genes, known)
print(ranking)

# %% [markdown]
# The validation hides a fifth of the known genes at a time, learns everything again, and looks where the
# hidden ones land. The curve shows how many of them a screen of a given size would have caught.

# %%
figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
pl.recovery(ranking, ax=left)
pl.feature_importance(ranking, ax=right)
plt.show()

# %% [markdown]
# ## The candidates
#
# `rank_low` and `rank_high` show how far single members of the ensemble disagree. The last column here says
# whether the ontology had added the gene by 2025, which the ranking could not know.

# %%
candidates = ranking.table[~ranking.table["known"]].copy()
candidates["added"] = candidates.index.isin(ada.datasets.disease_sets(2025)["epileptic_encephalopathy"])
print(candidates[["score", "rank", "rank_low", "rank_high", "added"]].head(15).round(3))
print(f"\nWhy {candidates.index[0]}: {candidates['top_features'].iloc[0]}")

found, by_chance = candidates["added"].head(100).sum(), 100 * candidates["added"].mean()
print(f"{found} of the top 100 were added by 2025, where chance gives {by_chance:.1f}.")

# %% [markdown]
# ## Is it this disease, or just any disease?
#
# Disease genes in general are constrained and widely expressed. `background` compares the hidden genes with
# other disease genes only, which takes that part of the signal away.

# %%
stricter = ada.prioritize(genes, known, background=ada.datasets.disease_genes())
print(stricter.verdict)

# %% [markdown]
# ## Keep the result
#
# The report is one HTML file, with the plots, the unmatched ids and the settings.

# %%
ada.write_table(ranking.table, "encephalopathy.xlsx")
ada.write_report(ranking, "encephalopathy.html", title="Epileptic encephalopathy")
