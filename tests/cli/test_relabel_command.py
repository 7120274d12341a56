from pathlib import Path

import numpy as np
import pandas as pd


def test_a_reference_is_corrected_saved_and_applied(run, cells):
    cells.given[1:180:20] = "Unassigned"
    cells.table.assign(type=cells.given, run=np.arange(180) % 2).to_csv("cells.csv")
    assert "set --unlabeled Unassigned" in run("relabel cells.csv --labels type --ensemble 2").stderr
    corrected = run(
        "relabel cells.csv --labels type --unlabeled Unassigned --batch run --save-model types.h5"
    )
    assert corrected.table["suggested"].tolist() == cells.truth.tolist()
    assert "Flagged 18 of 171 labelled rows" in corrected.stderr
    (cells.table.iloc[:, ::-1] + np.arange(6)).to_csv("query.csv")
    assert run("apply types.h5 query.csv").table["suggested"].tolist() == cells.truth.tolist()


def test_predictions_come_from_a_file_and_the_rate_from_a_flag(run, cells):
    cells.table.assign(type=cells.given).to_csv("cells.csv")
    (pd.get_dummies(pd.Series(cells.truth, cells.table.index)) * 0.85 + 0.05).to_csv("other.csv")
    result = run("relabel cells.csv --labels type --probabilities other.csv --noise-rate 0.1 --ensemble 2")
    assert result.table["flagged"].tolist() == cells.wrong.tolist()


def test_the_model_never_replaces_the_table(run):
    before = Path("genes.csv").read_bytes()
    assert "one of the inputs" in run("relabel genes.csv --labels up --save-model genes.csv", status=1).stderr
    assert Path("genes.csv").read_bytes() == before
