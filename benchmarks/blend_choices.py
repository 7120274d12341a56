"""What each part of ``blend`` adds, and what fitting its ensemble as one model costs.

    python benchmarks/blend_choices.py --bio FOLDER

The tasks are the 48 HPO terms of blend_terms.txt, on which the pooled fit's settings were chosen. None
shares over a quarter of its genes, or of a bundled disease's, with that disease. Three fifths of a term's
genes are known, and the others are sought. FOLDER holds phenotypes/hpo_2025.gmt.gz and phenotypes/genes.tsv.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from tables import report

import adasampling as ada
from adasampling_robust.blend import Blend


class Separate(Blend):
    fit_ensemble = None


def keeping(*parts: int) -> type:
    class Partial(Blend):
        def decision_function(self, X):
            return self._parts(self._view(X))[:, parts] @ self.part_weights_[list(parts)]

    return Partial


METHODS = {
    "separate members": Separate,
    "one pooled model": "blend",
    "pooled, without trees": keeping(0, 1),
    "pooled, linear part": keeping(0),
    "pooled, kernel part": keeping(1),
    "pooled, trees": keeping(2),
    "bagging baseline": "ridge-logit",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bio", type=Path, metavar="FOLDER", required=True)
    folder = parser.parse_args().bio / "phenotypes"
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    genes, sets = ada.datasets.genes(), ada.read_gene_sets(folder / "hpo_2025.gmt.gz")
    symbols = pd.read_csv(folder / "genes.tsv", sep="\t", index_col="symbol")["table_symbol"]
    rng, known, sought = np.random.default_rng(0), {}, {}
    for term in Path(__file__).with_name("blend_terms.txt").read_text().split():
        members = rng.permutation(genes.index[genes.index.isin(symbols.reindex(sets[term]))])
        known[term], sought[term] = np.split(members, [len(members) * 3 // 5])
    rows, reference = {}, None
    for name, classifier in METHODS.items():
        options = {"classifier": classifier, "n_estimators": 15, "n_rounds": 0, "cv": None}
        results = []
        for term, ranking in ada.prioritize_sets(genes, known, **options).items():
            scores = ranking.table.loc[~ranking.table["known"], "score"]
            found = scores.index.isin(sought[term])
            results.append((roc_auc_score(found, scores), found[:100].sum() / found.sum()))
        aurocs, recalls = pd.DataFrame(results).T.to_numpy()
        reference = aurocs if reference is None else reference
        change = pd.Series(aurocs - reference)
        rows[name] = {
            "AUROC": f"{aurocs.mean():.3f}",
            "beside separate members": f"{change.mean():+.4f} ± {change.sem():.4f}",
            "recall at 100": f"{recalls.mean():.3f}",
        }
    report("48 other HPO terms, with 15 members", "method", rows)


if __name__ == "__main__":
    main()
