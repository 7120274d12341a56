"""Do labels hold on a second study?

    python benchmarks/studies.py --bio FOLDER [SECTION ...]

FOLDER holds transfer/*.h5ad, which we may not ship: the pancreas cells of Baron, Xin, Wang and Segerstolpe
(2016), and Tian's mixtures and cell lines (2019), with their authors' labels. A pair uses the shared genes
that vary in the reference, and the query's cells of the types that the reference has.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import transfer
from label_noise import labelled_sets
from relabel import with_wrong_labels
from sklearn.metrics import f1_score, roc_auc_score
from tables import report

import adasampling as ada

PAIRS = [
    *(("pancreas_baron", f"pancreas_{query}") for query in ("xin", "wang", "segerstolpe")),
    *((f"pancreas_{reference}", "pancreas_baron") for reference in ("xin", "wang")),
    ("rnamix_celseq2", "rnamix_sortseq"),
    ("lines_celseq2", "lines_dropseq"),
]
Study = tuple[pd.DataFrame, np.ndarray]


def study(bio: Path, name: str, as_stored: bool = False) -> Study:
    """Return ln(1 + counts per 10,000), or else the file's counts or log2(1 + counts per million)."""
    cells = anndata.read_h5ad(bio / "transfer" / f"{name}.h5ad")
    values, types = cells.to_df().astype(float), cells.obs["cell_type"].to_numpy(str)
    if as_stored:
        return values, types
    if "total_counts" in cells.obs:
        return np.log1p(1e4 * values.div(cells.obs["total_counts"], axis=0)), types
    return np.log1p((2**values - 1) / 100), types


def pairs(bio: Path) -> Iterator[tuple[tuple[str, str], Study, Study]]:
    for names in PAIRS:
        (reference, labels), (query, truth) = (study(bio, name) for name in names)
        genes, known = (
            reference.columns[reference.std() > 0].intersection(query.columns),
            np.isin(truth, labels),
        )
        yield names, (reference[genes], labels), (query.loc[known, genes], truth[known])


def withheld(labels: np.ndarray, truth: np.ndarray) -> list[str]:
    """Up to six types with 20 query cells, where enough others remain on both sides."""
    sizes = pd.Series(truth).value_counts()
    return sizes.index[sizes >= 20][:6].tolist() if len(sizes) > 2 and len(set(labels)) > 2 else []


def by_centroid(reference: pd.DataFrame, labels: np.ndarray) -> transfer.Labeller:
    means = reference.groupby(labels).mean()

    def label(query: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        correlations = np.corrcoef(query, means)[: len(query), len(query) :]
        return means.index.to_numpy()[correlations.argmax(axis=1)], -correlations.max(axis=1)

    return label


METHODS = {
    "adasampling": transfer.by_adasampling,
    **({"CellTypist": transfer.by_celltypist} if transfer.HAS_CELLTYPIST else {}),
    "logistic": transfer.by_logistic_regression,
    "centroid": by_centroid,
}


def macro_f1(truth: np.ndarray, found: np.ndarray) -> float:
    return f1_score(truth, found, labels=np.unique(truth), average="macro")


def across(bio: Path) -> None:
    rows = {}
    for names, (reference, labels), (query, truth) in pairs(bio):
        row = rows[", ".join(names).replace("pancreas_", "")] = {}
        for method, fit in METHODS.items():
            found, novelty = fit(reference, labels)(query)
            row["accuracy", method], row["macro F1", method] = np.mean(found == truth), macro_f1(truth, found)
            if method == "adasampling":
                row["called new", method] = np.mean(novelty > 0.5)
            if aurocs := [
                roc_auc_score(
                    truth == absent, fit(reference[labels != absent], labels[labels != absent])(query)[1]
                )
                for absent in withheld(labels, truth)
            ]:
                row["AUROC of a withheld type", method] = np.mean(aurocs)
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    for figure in table.columns.get_level_values(0).unique():
        report(
            figure,
            "reference, query",
            table[figure].map("{:.3f}".format, na_action="ignore").to_dict("index"),
        )


def scales(bio: Path) -> None:
    rows = {}
    for names, (reference, labels), (query, truth) in pairs(bio):
        stored = [study(bio, name, as_stored=True)[0] for name in names]
        as_stored = stored[1].loc[query.index, query.columns]
        counts = as_stored if (as_stored % 1 == 0).all(axis=None) else (2**as_stored - 1).round()
        queries = {"as the reference": query, "log2": query / np.log(2), "log10": query / np.log(10)}
        queries |= {"counts": counts, "log2 per million": np.log2(1 + 100 * np.expm1(query))}
        model, row = ada.fit_labels(reference, labels), {}
        for name, values in queries.items():
            row[name] = np.mean(model.predict(values)["suggested"] == truth)
        found = ada.fit_labels(stored[0][reference.columns], labels).predict(query)["suggested"]
        row["the reference as stored"] = np.mean(found == truth)
        panel = query.columns[np.random.default_rng(0).permutation(query.shape[1])[:200]]
        found = ada.fit_labels(study(bio, names[0])[0], labels).predict(query[panel])["suggested"]
        row["200 genes, model of all"] = np.mean(found == truth)
        found = by_centroid(reference[panel], labels)(query[panel])[0]
        rows[", ".join(names).replace("pancreas_", "")] = row | {
            "200 genes, centroid": np.mean(found == truth)
        }
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    report(
        "Accuracy for a query as it comes", "reference, query", table.map("{:.3f}".format).to_dict("index")
    )


def rare(bio: Path) -> None:
    (_, (reference, labels), (query, truth)), rows = next(pairs(bio)), {}
    for name in ("delta", "gamma"):
        for method, fit in METHODS.items():
            scores = []
            for seed in range(5):
                kept = labels != name
                kept[np.random.default_rng(seed).choice(np.flatnonzero(~kept), 5, replace=False)] = True
                scores.append(f1_score(truth == name, fit(reference[kept], labels[kept])(query)[0] == name))
            rows.setdefault(name, {})[method] = f"{np.mean(scores):.3f}"
    report("F1 in Xin's cells of a type with five of Baron's", "type", rows)


def few_errors(bio: Path) -> None:
    (values, types), rows = study(bio, "pancreas_baron"), {}
    for name, X, truth in [("Baron", values, pd.factorize(types)[0]), *labelled_sets(bio)]:
        runs = []
        for seed in range(10, 15):
            given = with_wrong_labels(truth, 0.03, seed)
            right = ada.relabel(X, given, random_state=seed)["suggested"].to_numpy() == truth
            runs.append([right[given != truth].mean(), right.mean()])
        figures = [*np.mean(runs, axis=0), np.mean(ada.relabel(X, truth)["suggested"] == truth)]
        rows[name] = dict(
            zip(("corrected", "accuracy", "clean labels kept"), map("{:.3f}".format, figures), strict=True)
        )
    report("With 3% of the labels wrong", "data", rows)


def main() -> None:
    sections = {part.__name__: part for part in (across, scales, rare, few_errors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; all by default")
    parser.add_argument("--bio", type=Path, metavar="FOLDER", required=True)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ada.AdaSamplingWarning)
    for name in options.sections or sections:
        sections[name](options.bio)


if __name__ == "__main__":
    main()
