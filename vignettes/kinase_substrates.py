# %% [markdown]
# # From a MaxQuant table to the kinase of each site
#
# A kinase's substrates share a sequence motif, and respond alike to a stimulus. **All data here is
# simulated**, because published phosphoproteomes and substrate databases carry no licence that would let us
# ship them. [The manual](../../docs/site_files.md#known-substrates) says where to get real ones.
#
# We invent six kinases, and write two files. One imitates MaxQuant's `Phospho (STY)Sites.txt`: 3,000 sites
# with raw intensities, zeros for missing values, decoys and poorly localised sites. The other lists known
# substrates, of which only a few were measured. The two Erk-like kinases have the same motif on purpose.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import adasampling as ada
from adasampling import pl

rng = np.random.default_rng(0)
kinases = {  # the residues that each favours, and how its substrates change over time
    "Akt-like": ({-5: "R", -3: "R"}, [0, 2, 2, 1]),
    "Erk1-like": ({-2: "P", 1: "P"}, [0, 0, 1, 2]),
    "Erk2-like": ({-2: "P", 1: "P"}, [0, 0, 1, 2]),
    "CK2-like": ({1: "D", 2: "E", 3: "E"}, [0, 0, 0, 0]),
    "ATM-like": ({-1: "L", 1: "Q"}, [0, 0, 0, 0]),
    "Src-like": ({-3: "E", -1: "I", 1: "G"}, [0, 1, 0, 0]),
}


def window(kinase):
    letters = rng.choice(list("ACDEFGHIKLMNPQRSTVWY"), 15)
    letters[7] = "Y" if kinase == "Src-like" or (not kinase and rng.random() < 0.05) else "S"
    for position, residue in kinases[kinase][0].items() if kinase else ():
        if rng.random() < 0.85:
            letters[7 + position] = residue
    return "".join(letters)


truth = np.repeat([*kinases, ""], [60] * 6 + [2640])
windows = [window(kinase) for kinase in truth]
table = pd.DataFrame(
    {
        "Protein": [f"Q{site % 1000:05}" for site in range(3000)],
        "Gene names": [f"SIM{site % 1000}" for site in range(3000)],
        "Position": 10 + np.arange(3000) // 1000 * 40,
        "Amino acid": [text[7] for text in windows],
        "Localization prob": rng.beta(12, 1, 3000).round(3),
        "Sequence window": windows,
        "Reverse": np.where(np.arange(3000) >= 2970, "+", ""),
    }
)
logs = rng.normal(24, 1.5, (3000, 1)) + rng.normal(0, 0.5, (3000, 4))
logs += [kinases[kinase][1] if kinase else [0, 0, 0, 0] for kinase in truth]
times = ["Intensity 0 min", "Intensity 1 min", "Intensity 5 min", "Intensity 20 min"]
table[times] = (2**logs * (rng.random(logs.shape) > 0.03)).round()
table.to_csv("simulated Phospho (STY)Sites.txt", sep="\t", index=False)

pairs = [(name, f"{name}{number};9;", window(name)) for name in kinases for number in range(70)]
pairs += [(truth[site], f"SIM{site};10;", windows[site]) for site in range(0, 360, 5)]
pd.DataFrame(pairs, columns=["kinase", "site", "window"]).to_csv("simulated_substrates.csv", index=False)

# %% [markdown]
# ## Read both files
#
# `read_sites` recognises the layout. It says what it left out or changed, and each step has an option.

# %%
sites = ada.read_sites("simulated Phospho (STY)Sites.txt")
substrates = ada.read_substrates("simulated_substrates.csv")
print(*sites.attrs["steps"], sep="\n")
print(sites.head(3).round(1).to_string())

# %% [markdown]
# ## Score every site for every kinase
#
# The validation holds out known substrates, whole proteins at a time, and ranks them among the measured
# sites. An AUROC of 0.5 is chance, and 1 is perfect. `resembles` names the kinases that cannot be told apart.

# %%
screen = ada.assign_kinases(sites, substrates)
columns = ["n_positives", "n_measured", "residues", "auroc", "auroc_among_known", "resembles"]
print(screen.validation[columns].round(2).to_string())
print(screen.best.head(4).round(3).to_string())

# %% [markdown]
# Here we know the truth, so we can count how many of each kinase's 30 best new candidates are right. The
# Erk-like kinases find each other's sites as readily as their own.

# %%
true_kinase = pd.Series(
    truth, [f"SIM{at % 1000};{text[7]}{10 + at // 1000 * 40};" for at, text in enumerate(windows)]
)
top = screen.top(30)
print(pd.crosstab(top["set"], true_kinase[top["id"]].replace("", "none").to_numpy(), colnames=["truth"]))

# %% [markdown]
# ## The motifs and the matrix
#
# Grey cells have no score: the Src-like kinase takes only tyrosines, and the others take none.

# %%
pl.logos(screen, list(kinases))[0].figure.suptitle("Simulated kinases")
pl.heatmap(screen, list(kinases), n=5).set_title("Simulated sites")
plt.show()

# %% [markdown]
# ## One kinase in detail
#
# Each kinase has a whole ranking, which says what lifts each site and what each kind of evidence is worth.

# %%
ranking = screen["Akt-like"]
print(ranking.table.loc[~ranking.table["known"], ["score", "why"]].head(3).round(2).to_string())
print(ranking.sources[["auroc", "weight"]].round(2))

# %% [markdown]
# ## Which kinases changed
#
# Each time is compared with the start. A kinase's activity says how far its measured substrates rose. We
# made the Src-like kinase peak first, then the Akt-like one, and the Erk-like ones last.

# %%
compare = {time.removeprefix("Intensity "): (time, times[0]) for time in times[1:]}
activities = ada.kinase_activity(sites, substrates, compare=compare)
print(activities.query("q_value < 0.05").drop(columns=["sites", "p_value"]).round(3).to_string(index=False))
pl.activities(activities).set_title("Simulated activities")
plt.show()

# %% [markdown]
# The same from a shell:
#
# ```sh
# adasampling kinases "simulated Phospho (STY)Sites.txt" --substrates simulated_substrates.csv \
#     -o best.tsv --matrix scores.tsv --report kinases.html
# adasampling activity "simulated Phospho (STY)Sites.txt" --substrates simulated_substrates.csv \
#     --compare "* 5 min" "* 0 min" --report activities.html
# ```
