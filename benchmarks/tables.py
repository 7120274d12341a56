"""Print results as Markdown tables, ready for the docs."""

import pandas as pd


def show(title: str, table: pd.DataFrame) -> None:
    flat = table.reset_index().astype(str)
    print(f"\n### {title}\n")
    for row in [flat.columns, ["---"] * flat.shape[1], *flat.to_numpy()]:
        print(f"| {' | '.join(row)} |", flush=True)


def report(title: str, key: str, rows: dict) -> None:
    show(title, pd.DataFrame(list(rows.values()), pd.Index(list(rows), name=key)).fillna(""))
