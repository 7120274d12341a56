"""Rankings in an AnnData."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from adasampling._annotations.store import categorical, store, texts
from adasampling._messages import first_few
from adasampling._ranking import Ranking
from adasampling.errors import AdaSamplingError


def set_keys(key: str, names: Iterable[str]) -> dict[Any, str]:
    """Return the key under which each set's ranking is stored."""
    keys = pd.Series({name: f"{key}_{name}".replace("/", "_") for name in names})
    if keys.duplicated().any():
        clashing = first_few(keys.index[keys.duplicated(keep=False)])
        raise AdaSamplingError(f"The sets {clashing} would share a key, since .h5ad cannot hold '/' in one.")
    return keys.to_dict()


def store_ranking(adata: Any, key: str, ranking: Ranking) -> None:
    columns = ranking.table.iloc[ranking.table_rows].astype({"top_features": object})
    record = {
        "params": dict(ranking.settings),
        "validation": ranking.validation.set_axis(
            pd.Index(texts(ranking.validation.index), dtype=object, name="method")
        ),
        "verdict": ranking.verdict,
        "unmatched": texts(ranking.unmatched),
        "notes": texts(ranking.notes),
        "importance": {"feature": texts(ranking.importance.index), "share": ranking.importance.to_numpy()},
    }
    axis = ranking.settings["axis"]
    store(adata, key, axis, categorical(columns, "top_features"), f"prioritize_{axis}", record)
