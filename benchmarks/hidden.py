"""Does what the estimators say about hidden positives come true, and do their warnings come when they should?

    python benchmarks/hidden.py [probabilities] [shares] [rounds] [paper] [--draws 2] [--seed S]

Prints Markdown tables. Exits with status 1 if a median sum of ``hidden_proba_`` misses the hidden count by
more than 15%.
"""

import argparse
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from estimators import BUNDLED, Rng, bundled
from labelled import DATA_SETS, common
from sklearn.metrics import average_precision_score
from sklearn.tree import DecisionTreeClassifier
from tables import show

import adasampling as ada

# No formula or limit in the package was chosen on these.
FRESH = ("segment0", "vehicle0", "kc1", "sylva", "wdbc", "australian")
GROUPS = {"Six": DATA_SETS, "Fresh": {name: partial(common, name) for name in FRESH}}
HIDDEN = (0.01, 0.05, 0.15, 0.4)
LABELLED = (100, 40)
MOST_UNLABELED = 1000
CLASSIFIERS = {name: name for name in ("rbf-svm", "ridge-logit", "wKNN")} | {"Tree": DecisionTreeClassifier()}
CLEAR_LOSS = -0.02


def problems(rng: Rng, draws: int) -> Iterator[tuple[dict, np.ndarray, np.ndarray, np.ndarray]]:
    """Yield the case, the features, the labels and the truth. Positives are labelled at random."""
    for group, loaders in GROUPS.items():
        for load in loaders.values():
            X, truth = load()
            for hidden, draw in product(HIDDEN, range(draws)):
                n_labelled = LABELLED[draw % len(LABELLED)]
                positives, negatives = (rng.permutation(np.flatnonzero(side)) for side in (truth, ~truth))
                room = len(negatives) / (1 - hidden), (len(positives) - n_labelled) / hidden
                n_unlabeled = int(min(MOST_UNLABELED, *room))
                n_hidden = round(hidden * n_unlabeled)
                rows = np.r_[positives[: n_labelled + n_hidden], negatives[: n_unlabeled - n_hidden]]
                case = {"Data": group, "Hidden": f"{hidden:.0%}"}
                yield case, X[rows], np.arange(len(rows)) < n_labelled, truth[rows]


def seeded(rng: Rng) -> dict[str, int]:
    return {"random_state": int(rng.integers(2**31)), "n_jobs": 1}


def heeding(words: str, call: Callable, *arguments: Any, **settings: Any) -> tuple[Any, bool]:
    """Return the call's result, and whether it gave a warning with these words."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = call(*arguments, **settings)
    return result, any(words in str(warning.message) for warning in caught)


def probabilities(rng: Rng, draws: int) -> bool:
    runs = []
    for case, X, y, truth in problems(rng, draws):
        settings, hidden = {"prior": truth.mean(), **seeded(rng)}, truth[~y]
        model = ada.AdaSamplingClassifier(**settings).fit(X, y)
        bagging = ada.BaggingPUClassifier("ridge-logit", **settings).fit(X, y)
        elkan_noto = ada.ElkanNotoClassifier("ridge-logit", **settings).fit(X, y)
        answers = {
            "hidden_proba_": model.hidden_proba_,
            "predict_proba": model.predict_proba(X)[:, 1],
            "Constant": np.full(len(y), model.hidden_share_),
            "Bagging": bagging.hidden_proba_,
            "Elkan-Noto": elkan_noto.hidden_proba_,
        }
        for name, answer in answers.items():
            ratio, brier = answer[~y].sum() / hidden.sum(), 100 * np.mean((answer[~y] - hidden) ** 2)
            runs.append(case | {"Answer": name, "Sum": ratio, "Brier": brier})
    table = partial(pd.DataFrame(runs).pivot_table, index=["Data", "Hidden"], columns="Answer", sort=False)
    sums = table("Sum", aggfunc="median")
    show("Sum over the unlabeled rows, over the hidden count (median)", sums.round(2))
    show("100 × Brier score on the unlabeled rows (mean)", table("Brier").round(2))
    return bool((sums.drop(columns="predict_proba") - 1).abs().max(axis=None) > 0.15)


def shares(rng: Rng, draws: int) -> bool:
    runs = []
    for case, X, y, truth in problems(rng, 2 * draws):
        true = truth[~y].mean()
        # Both the warning of overlap and that of no signal name the AUROC.
        share, warned = heeding("AUROC", ada.estimate_hidden_share, X, y, **seeded(rng))
        good, bad = abs(share - true) <= max(0.05, true / 4), share > max(2 * true, true + 0.1)
        verdict = "Good" if good else "Bad" if bad else "Between"
        runs.append(case | {"Estimate": verdict, "Runs": 1, "Warned": warned, "Too low": share < true - 0.05})
    counts = pd.DataFrame(runs).drop(columns="Hidden").groupby(["Data", "Estimate"]).sum()
    show("Warnings of estimate_hidden_share", counts)
    return False


def rounds(rng: Rng, draws: int) -> bool:
    runs = []
    for (case, X, y, truth), name in product(problems(rng, draws), CLASSIFIERS):
        make = partial(ada.AdaSamplingClassifier, CLASSIFIERS[name], **seeded(rng))
        model, warned = heeding("adaptive rounds", make().fit, X, y)
        plain, adaptive = (
            average_precision_score(truth[~y], fitted.predict_proba(X[~y])[:, 1])
            for fitted in (make(n_rounds=0).fit(X, y), model)
        )
        runs.append(case | {"Classifier": name, "Change": adaptive - plain, "Warned": warned})
    table = pd.DataFrame(runs)
    by_case = partial(table.pivot_table, index="Hidden", columns="Classifier", sort=False)
    show("Change in average precision by five rounds", by_case("Change").round(2))
    show("Share of fits with a warning", by_case("Warned").round(2))
    table["Rounds"] = pd.cut(
        table["Change"], [-1, CLEAR_LOSS, -CLEAR_LOSS, 1], labels=["Hurt", "Even", "Help"]
    )
    table["Tree"] = table["Classifier"] == "Tree"
    counts = table.groupby(["Tree", "Data", "Rounds"], observed=True)["Warned"].agg(["size", "sum"])
    show("Warnings by what the rounds did", counts.set_axis(["Runs", "Warned"], axis=1))
    return False


def paper(rng: Rng, draws: int) -> bool:
    """The paper's scenarios hide half or two thirds of the positives."""
    runs = []
    for name, hidden, classifier, _ in product(BUNDLED, (1 / 2, 2 / 3), ("rbf-svm", "wKNN"), range(draws)):
        X, truth = bundled(name)
        y = truth.copy()
        y[rng.choice(np.flatnonzero(truth), round(hidden * truth.sum()), replace=False)] = False
        _, warned = heeding("adaptive rounds", ada.AdaSamplingClassifier(classifier, **seeded(rng)).fit, X, y)
        runs.append({"Data": name, "Runs": 1, "Warned": warned})
    show("Warnings about rounds in the paper's scenarios", pd.DataFrame(runs).groupby("Data").sum())
    return False


def main() -> int:
    every = {study.__name__: study for study in (probabilities, shares, rounds, paper)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(every))
    parser.add_argument("--draws", type=int, default=2)
    parser.add_argument("--seed", type=int, default=2017)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    missed = [every[name](np.random.default_rng(options.seed), options.draws) for name in options.studies]
    return any(missed)


if __name__ == "__main__":
    sys.exit(main())
