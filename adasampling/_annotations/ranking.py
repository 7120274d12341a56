"""Rankings in an AnnData."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from adasampling._annotations.store import categorical, store, text_index, texts
from adasampling._messages import first_few
from adasampling._ranking import Ranking, Screen
from adasampling.errors import AdaSamplingError


def set_keys(key: str, names: Iterable[str]) -> dict[Any, str]:
    """Return the key under which each set's ranking is stored."""
    keys = pd.Series({name: f"{key}_{name}".replace("/", "_") for name in names})
    if keys.duplicated().any():
        clashing = first_few(keys.index[keys.duplicated(keep=False)])
        raise AdaSamplingError(f"The sets {clashing} would share a key, since .h5ad cannot hold '/' in one.")
    return keys.to_dict()


def store_ranking(adata: Any, key: str, ranking: Ranking) -> None:
    rows = ranking.table_rows
    # Rows that are not among the candidates get missing values.
    gaps = bool((rows < 0).any())
    columns = {}
    for name, values in ranking._columns():
        if values.dtype.kind == "O":
            values = pd.Series(categorical(values))
        elif gaps and values.dtype.kind in "bi":
            values = values.convert_dtypes()
        columns[name] = values.array.take(rows, allow_fill=gaps)
    record = {
        "params": dict(ranking.settings),
        "validation": ranking.validation.set_axis(text_index(ranking.validation.index, "method")),
        "sources": {"source": texts(ranking.sources.index)}
        | {name: ranking.sources[name].to_numpy() for name in ("auroc", "coverage", "weight")},
        "verdict": ranking.verdict,
        "unmatched": texts(ranking.unmatched),
        "notes": texts(ranking.notes),
        "importance": {"feature": texts(ranking.importance.index), "share": ranking.importance.to_numpy()},
    }
    axis = ranking.settings["axis"]
    if f"prioritize_{axis}" in adata.uns.get(key, {}):
        # Left from an earlier ranking, these would pass for this one's.
        stale = [f"{key}_{name}" for name in ("why", "negative", "overall_rank") if name not in columns]
        setattr(adata, axis, getattr(adata, axis).drop(columns=stale, errors="ignore"))
    store(adata, key, axis, pd.DataFrame(columns, copy=False), f"prioritize_{axis}", record)


def store_screen(adata: Any, key: str, screen: Screen) -> None:
    """``screen`` must have a row for each of the axis. Set names become text, and may hold any sign."""
    axis, names = screen.settings["axis"], text_index(screen.scores.columns, "set")
    record = {
        "params": dict(screen.settings),
        "sets": texts(names),
        "validation": screen.validation.set_axis(names).astype({"caution": object}),
        "verdict": screen.verdict,
        "skipped": {"set": texts(screen.skipped), "reason": texts(screen.skipped.values())},
        "notes": texts(screen.notes),
    }
    keys = [name.removeprefix(f"{key}_") for name in set_keys(key, names).values()]
    best = screen.best.rename(columns={"score": "best_score"})
    best = best.assign(best=categorical(best["best"]), runner_up=categorical(best["runner_up"]))
    store(adata, key, axis, best, f"screen_{axis}", record)
    scores = pd.DataFrame(screen.scores.to_numpy(), getattr(adata, axis).index, text_index(keys))
    getattr(adata, f"{axis}m")[f"{key}_scores"] = scores


def check_screen_options(options: Mapping[str, Any]) -> None:
    if options.get("candidates") is not None or options.get("duplicates") not in (None, "error", "keep"):
        raise AdaSamplingError(
            "An AnnData needs a score for each of its rows, so neither candidates nor merged duplicates fit."
        )
