# %% [markdown]
# # From a patient's phenopacket and VCF to an explained candidate
#
# This patient is invented: an infant with a thickened heart, lactic acidosis and weak muscles, and no
# diagnosis. We write the two files that a clinic would send. The VCF has already been filtered for rare and
# damaging variants, since adasampling judges no variant. All of this is for research, not diagnosis.

# %%
import json
from pathlib import Path

import adasampling as ada

observed = ["HP:0001639", "HP:0003128", "HP:0001252", "HP:0001508", "HP:0000648", "HP:0002490"]
features = [{"type": {"id": term}} for term in observed]
features.append({"type": {"id": "HP:0001250"}, "excluded": True})
Path("patient.json").write_text(json.dumps({"id": "invented", "phenotypicFeatures": features}))

genotypes = {"TTN": "0/1", "NDUFB5": "1/1", "OR4F5": "0/1", "SCN1A": "0/1", "MUC4": "0/1", "SCO2": "0/0"}
lines = [
    "##fileformat=VCFv4.2",
    '##INFO=<ID=CSQ,Number=.,Type=String,Description="From VEP. Format: Allele|Consequence|SYMBOL">',
    "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tproband",
]
for place, (gene, genotype) in enumerate(genotypes.items(), 1):
    lines.append(f"1\t{place}\t.\tC\tT\t50\tPASS\tCSQ=T|missense_variant|{gene}\tGT\t{genotype}")
Path("patient.vcf").write_text("\n".join(lines) + "\n")

# %% [markdown]
# ## Rank, and check how the terms were understood

# %%
ranking = ada.prioritize_patient(ada.read_phenopacket("patient.json"), candidates="patient.vcf")
print(ranking.matching.query("role != 'candidates'").to_string(index=False))
print(*ranking.notes, ranking.verdict, sep="\n")

# %% [markdown]
# ## The known disease genes
#
# `overall_rank` is the place among all 19,000 genes. A gene that leads a short list may still fit badly, so
# read it first. Excluded terms change no score, and are shown where a disease usually has them.

# %%
table = ranking.table
for gene, row in table[table["disease_gene"]].iterrows():
    print(f"{gene}, rank {row['overall_rank']:,}: {row['best_disease']}")
    print(f"  matches: {row['matching_terms'] or 'nothing'}")
    print(f"  conflicts: {row['conflicting_terms'] or 'nothing'}")

# %% [markdown]
# ## The genes with no disease yet
#
# A tool that compares the patient with known diseases cannot rank these. Here the genes of similar diseases
# are the positives, and every other gene is ranked by its likeness to them.

# %%
new = table[~table["disease_gene"]]
print(new[["overall_rank", "similar_genes"]].to_string())
print(ranking.explain(new.index[0]).query("share > 0.05")[["share", "reason"]].round(2).to_string())

# %% [markdown]
# NDUFB5 is a subunit of the respiratory chain's complex I, whose other subunits cause diseases like this
# patient's. That makes it a lead to follow, through the parents' genotypes and other families, and no more.
# The command line gives the same, with a page to search:
#
#     adasampling patient patient.json --candidates patient.vcf --report patient.html
