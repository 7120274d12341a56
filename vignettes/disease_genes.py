# %% [markdown]
# # From a list of disease genes to candidates, and into a locus
#
# Some genes are known to cause dilated cardiomyopathy. Which others might? All that we bring is a list: the
# genes that the Human Phenotype Ontology (HPO) gave for it in 2019, under the symbols of that time. The
# package brings the rest: how well each gene tolerates mutation, where it is expressed, its partners, and
# its functions, pathways and protein families, what goes wrong in mutant mice, and a model that has learnt
# from all phenotypes.

# %%
import matplotlib.pyplot as plt

import adasampling as ada
from adasampling import pl

known = ada.datasets.disease_sets(2019)["dilated_cardiomyopathy"]
ranking = ada.prioritize_genes(known)
print(ranking.summary())
print("\nRenamed since:", ranking.matched)

# %% [markdown]
# The validation holds out a fifth of the known genes at a time, learns everything again, and looks where the
# held-out ones rank. "Fame alone" ranks genes by how many links and terms they have, whatever the disease; a
# ranking that does not beat it only finds what is well studied. "Prior alone" ranks by likeness to any
# disease gene, and "least studied" is what to expect of new genes. The second table shows what each
# source achieves alone, and its weight in this ranking.

# %%
figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
pl.recovery(ranking, ax=left)
pl.feature_importance(ranking, ax=right)
plt.show()

# %% [markdown]
# ## The candidates, and why
#
# `disease_gene` says whether HPO ties a gene to any disease. `added` marks those that it had tied to this
# one by 2025. That is no fair test, since today's phenotypes hold those discoveries:
# [the manual](../../docs/accuracy.md#genes-found-later) has one.

# %%
candidates = ranking.table[~ranking.table["known"]].copy()
candidates["added"] = candidates.index.isin(ada.datasets.disease_sets(2025)["dilated_cardiomyopathy"])
print(candidates[["rank", "name", "disease_gene", "added"]].head(10).to_string())
found, by_chance = candidates["added"].head(100).sum(), 100 * candidates["added"].mean()
print(f"\n{found} of the top 100 were added by 2025, where chance gives {by_chance:.1f}.")

# %% [markdown]
# The best candidates mostly cause another disease already. The first gene that has none would be a new
# discovery, so we ask what speaks for it: each source's share of its score, and the known genes or terms
# behind that. `first_time=True` would list only such genes.

# %%
newcomer = candidates.index[~candidates["disease_gene"]][0]
print(newcomer)
print(ranking.explain(newcomer).round(2).to_string())

# %% [markdown]
# ## Into a locus
#
# Suppose that a family's disease is linked to four megabases of chromosome 7. `region` learns from all genes
# as before, and lists the genes there. `overall_rank` keeps their places in the whole genome, which shows
# whether the best of the locus is any good. For the genes with variants in a patient, pass `candidates`.

# %%
locus = ada.prioritize_genes(known, region="chr7:127M-131M", cv=None).table
print(f"{len(locus)} genes")
print(locus[["score", "overall_rank", "name", "disease_gene"]].head(5).round(3).to_string())
print(f"\nWhy {locus.index[0]}: {locus['why'].iloc[0]}")

# %% [markdown]
# ## Is it this disease, or just any disease?
#
# Disease genes in general are constrained and well studied. `background` compares the held-out genes with
# other disease genes only, which takes that part of the signal away.

# %%
print(ada.prioritize_genes(known, background=ada.datasets.disease_genes()).verdict)

# %% [markdown]
# ## Keep the result
#
# The report is one HTML file, with the plots, the fate of each id and the settings. In a shell, all of this
# is `adasampling genes known.txt -o cardiomyopathy.xlsx --report cardiomyopathy.html`.

# %%
ada.write_table(ranking.table, "cardiomyopathy.xlsx")
ada.write_report(ranking, "cardiomyopathy.html", title="Dilated cardiomyopathy")
