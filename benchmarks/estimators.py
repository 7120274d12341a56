"""How do the estimators fare with few labels, rare positives, no signal and wrong labels?

    python benchmarks/estimators.py [--seed S] [SECTION ...]

Prints a Markdown table a section, and exits with status 1 if a target is missed.
"""

import argparse
import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, train_test_split
from sklearn.svm import SVC
from tables import report

import adasampling as ada
from adasampling.metrics import f1, pu_scorer

REPEATS = 10
LEAST_GAIN_FROM_AUTO = 8
BUNDLED = {
    "Breast": (ada.datasets.brca, "malignant"),
    "Ionosphere": (ada.datasets.ionosphere, "bad"),
    "Sonar": (ada.datasets.sonar, "rock"),
    "WDBC": (ada.datasets.wdbc, "malignant"),
    "Pima": (ada.datasets.pima, "diabetic"),
}
Rng = np.random.Generator
Problem = tuple[np.ndarray, np.ndarray]


def bundled(name: str) -> Problem:
    load, positive = BUNDLED[name]
    table = load()
    return table.drop(columns="cla").to_numpy(float), (table["cla"] == positive).to_numpy()


def gaussians(rng: Rng, n_rows: int, prevalence: float, apart: float = 2.83, n_columns: int = 2) -> Problem:
    truth = np.arange(n_rows) < round(n_rows * prevalence)
    return rng.normal(size=(n_rows, n_columns)) + truth[:, None] * apart / np.sqrt(n_columns), truth


def label(rng: Rng, truth: np.ndarray, count: int | None = None) -> np.ndarray:
    """Label ``count`` of the positives at random, or else half of them."""
    kept = rng.choice(np.flatnonzero(truth), count or truth.sum() // 2, replace=False)
    return np.isin(np.arange(len(truth)), kept)


def fitted(rng: Rng, X: np.ndarray, y: np.ndarray, **settings: object) -> ada.AdaSamplingClassifier:
    return ada.AdaSamplingClassifier(random_state=int(rng.integers(2**31)), **settings).fit(X, y)


def few_labels(rng: Rng) -> bool:
    X, truth = bundled("WDBC")
    rows = {}
    for count in (1, 2, 3, 4, 5):
        aurocs = np.empty(60)
        for draw in range(len(aurocs)):
            y = label(rng, truth, count)
            aurocs[draw] = 100 * roc_auc_score(truth[~y], fitted(rng, X, y).predict_proba(X[~y])[:, 1])
        rows[count] = {
            "reversed": (aurocs < 50).sum(),
            "mean AUROC": f"{aurocs.mean():.1f}",
            "lowest AUROC": f"{aurocs.min():.1f}",
        }
    report("Few labels on WDBC, 60 draws each", "labelled", rows)
    return not any(rows[count]["reversed"] for count in (3, 4, 5))


def thresholds(rng: Rng) -> bool:
    rows, gains = {}, {}
    for prevalence, n_rows in ((0.01, 2000), (0.1, 1000), (0.3, 500), (0.7, 300)):
        runs = []
        for _ in range(2 * REPEATS):
            X, truth = gaussians(rng, n_rows, prevalence)
            model = fitted(rng, X, label(rng, truth), threshold="auto")
            new_X, new_truth = gaussians(rng, 5000, prevalence)
            scores = model.predict_proba(new_X)[:, 1]
            calls = (scores > 0.5, scores > model.threshold_)
            runs.append([100 * f1(new_truth, c) for c in calls] + [c.sum() / new_truth.sum() for c in calls])
        means, gain = np.mean(runs, axis=0), pd.Series([run[1] - run[0] for run in runs])
        names = ["F1 at 0.5", "F1 at auto", "calls a positive at 0.5", "at auto"]
        row = {name: f"{mean:.1f}" for name, mean in zip(names, means, strict=True)}
        rows[f"{prevalence:.0%} of {n_rows:,}"] = row | {"F1 gain": f"{gain.mean():+.1f} ± {gain.sem():.1f}"}
        gains[prevalence] = gain.mean()
    report(f"Thresholds on two Gaussians, {2 * REPEATS} draws each", "positives", rows)
    return gains[0.1] >= LEAST_GAIN_FROM_AUTO


def hidden_shares(rng: Rng) -> bool:
    problems = {
        "Gaussians, nothing hidden": lambda: (*gaussians(rng, 1000, 0.1), 100),
        "Gaussians, 2% positive": lambda: (*gaussians(rng, 2000, 0.02), None),
        "Gaussians, 10% positive": lambda: (*gaussians(rng, 1000, 0.1), None),
        "Gaussians, 30% positive": lambda: (*gaussians(rng, 600, 0.3), None),
        "Gaussians, 70% positive": lambda: (*gaussians(rng, 400, 0.7), None),
        **{name: lambda name=name: (*bundled(name), None) for name in BUNDLED},
        "Pure noise": lambda: (*gaussians(rng, 600, 0.2, apart=0), None),
    }
    rows = {}
    for name, draw in problems.items():
        estimates, warned = [], 0
        for repeat in range(REPEATS):
            X, truth, count = draw()
            y = label(rng, truth, count)
            with warnings.catch_warnings(record=True, action="always") as raised:
                estimates.append(100 * ada.estimate_hidden_share(X, y, random_state=repeat))
            warned += bool(raised)
        rows[name] = {
            "true": f"{100 * truth[~y].mean():.1f}",
            "mean estimate": f"{np.mean(estimates):.1f}",
            "range": f"{min(estimates):.1f} to {max(estimates):.1f}",
            "warned": warned,
        }
    report(f"Hidden share in percent, {REPEATS} draws each", "data", rows)
    return True


def model_choice(rng: Rng) -> bool:
    grid = [{"gamma": gamma} for gamma in (1e-4, 0.03, 1.0)]
    rows = {}
    for name in BUNDLED:
        X, truth = bundled(name)
        runs = []
        for repeat in range(3):
            train, test, known, wanted = train_test_split(X, truth, stratify=truth, random_state=repeat)
            y = label(rng, known)
            model = ada.AdaSamplingClassifier(n_estimators=5, n_rounds=2, random_state=repeat)
            folds = StratifiedKFold(3, shuffle=True, random_state=repeat)
            search = GridSearchCV(
                model, {"classifier_params": grid}, scoring=pu_scorer, cv=folds, refit=False
            )
            chosen = search.fit(train, y).best_index_
            true = [
                f1(wanted, model.set_params(classifier_params=p).fit(train, y).predict(test)) for p in grid
            ]
            runs.append([true[chosen], max(true), min(true)])
        means = (f"{mean:.1f}" for mean in 100 * np.mean(runs, axis=0))
        rows[name] = dict(zip(["chosen", "best", "worst"], means, strict=True))
    report("True F1 of the gamma that pu_scorer chooses among three, 3 splits each", "data", rows)
    return True


def stopping(rng: Rng) -> bool:
    rows = {}
    for name in BUNDLED:
        X, truth = bundled(name)
        models = [
            fitted(rng, X, label(rng, truth), tol=0.01, n_rounds=30, n_estimators=1) for _ in range(REPEATS)
        ]
        rows[name] = {
            "stopped by tol": sum(model.stop_reason_ == "tol" for model in models),
            "median rounds": f"{np.median([model.n_rounds_ for model in models]):g}",
            "median last change": f"{np.median([model.round_changes_[-1] for model in models]):.3f}",
        }
    report(f"tol=0.01 with a cap of 30 rounds, {REPEATS} draws each", "data", rows)
    return True


def failures(rng: Rng) -> bool:
    settings = {
        "Nothing hidden": ({"prevalence": 0.1}, 1000, 100),
        "Pure noise, 20 columns": ({"prevalence": 0.3, "apart": 0, "n_columns": 20}, 400, None),
        "2,000 columns, 200 rows": ({"prevalence": 0.3, "n_columns": 2000}, 200, None),
    }
    names = ["true positives", "called positive", "AUROC", "AUROC of the training labels"]
    rows = {}
    for name, (shape, n_rows, count) in settings.items():
        runs = []
        for _ in range(REPEATS):
            X, truth = gaussians(rng, n_rows, **shape)
            y = label(rng, truth, count)
            model = fitted(rng, X, y)
            new_X, new_truth = gaussians(rng, 500, **shape)
            scores, own = model.predict_proba(new_X)[:, 1], model.predict_proba(X)[:, 1]
            aurocs = roc_auc_score(new_truth, scores), roc_auc_score(y, own)
            runs.append([new_truth.mean(), (scores > 0.5).mean(), *aurocs])
        rows[name] = dict(zip(names, (f"{mean:.0f}" for mean in 100 * np.mean(runs, axis=0)), strict=True))
    report(f"Failures, in percent of new rows, {REPEATS} draws each", "data", rows)
    return True


def wrong_labels(rng: Rng) -> bool:
    X, truth = load_digits(return_X_y=True)
    train, test, known, wanted = train_test_split(X, truth, train_size=900, stratify=truth, random_state=0)
    rows = {}
    for classifier in ("rbf-svm", "ridge-logit", "wKNN"):
        row = rows[classifier] = {}
        for share in (0, 0.3):
            y = (known + (rng.random(len(known)) < share) * rng.integers(1, 10, len(known))) % 10
            for n_rounds in (0, 5):
                model = fitted(rng, train, y, classifier=classifier, mode="noise", n_rounds=n_rounds)
                row[f"{share:.0%} wrong, {n_rounds} rounds"] = f"{100 * model.score(test, wanted):.1f}"
    report("Accuracy of mode='noise' on ten digits, one draw", "classifier", rows)
    return True


def word_counts(rng: Rng, n_rows: int = 1000, n_words: int = 2000) -> Problem:
    """Texts of about 40 words with Zipf's frequencies. In the positives, 100 words are 6 times as common."""
    truth = rng.random(n_rows) < 0.3
    rates = np.where(truth[:, None] & (rng.permutation(n_words) < 100), 6, 1) / (np.arange(n_words) + 10)
    lengths = rng.lognormal(np.log(40), 0.6, n_rows).astype(int) + 1
    return rng.multinomial(lengths, rates / rates.sum(axis=1, keepdims=True)).astype(float), truth


def sparse_text(rng: Rng) -> bool:
    classifiers = {
        "rbf-svm": "rbf-svm",
        "ridge-logit": "ridge-logit",
        "SVC()": SVC(),
        "LogisticRegression()": LogisticRegression(),
    }
    runs = []
    for _ in range(3):
        counts, truth = word_counts(rng)
        y = label(rng, truth[:600])
        for kind, X in (("Counts", counts), ("TF-IDF", TfidfTransformer().fit_transform(counts))):
            for name, classifier in classifiers.items():
                scores = fitted(rng, X[:600], y, classifier=classifier).predict_proba(X[600:])[:, 1]
                runs.append((kind, name, roc_auc_score(truth[600:], scores)))
    means = pd.DataFrame(runs).pivot_table(2, 0, 1, sort=False).round(2)
    report("AUROC on simulated texts, 3 draws", "features", means.to_dict("index"))
    return True


def elkan_noto(rng: Rng) -> bool:
    rows = {}
    for rate in (0.2, 0.4, 0.6, 0.8, 1.0):
        runs = []
        for repeat in range(REPEATS):
            (X, truth), (new_X, new_truth) = (gaussians(rng, 1000, 0.2, 2.24, 5) for _ in range(2))
            y, run = label(rng, truth, round(rate * truth.sum())), {}
            for name in ("rbf-svm", "ridge-logit"):
                with warnings.catch_warnings(record=True, action="always") as raised:
                    model = ada.ElkanNotoClassifier(name, random_state=repeat).fit(X, y)
                run[name] = roc_auc_score(new_truth, model.predict_proba(new_X)[:, 1])
                run[f"{name} warned"] = len(raised)
            runs.append(run)
        rows[f"{rate:.0%}"] = pd.DataFrame(runs).mean().round(2).to_dict()
    report(f"AUROC of ElkanNotoClassifier on two Gaussians, {REPEATS} draws each", "labelled", rows)
    return True


def main() -> int:
    every = (few_labels, thresholds, hidden_shares, model_choice, stopping, failures, wrong_labels)
    sections = {section.__name__: section for section in (*every, sparse_text, elkan_noto)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--seed", type=int, default=2017)
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"unknown sections: {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    chosen = options.sections or sections
    missed = [name for name in chosen if not sections[name](np.random.default_rng(options.seed))]
    print(f"\nMissed: {', '.join(missed)}." if missed else "\nNo target was missed.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
