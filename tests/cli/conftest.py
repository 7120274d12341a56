import io
import shlex

import pandas as pd
import pytest
from click.testing import CliRunner

from adasampling._cli import main


@pytest.fixture
def run(study, tmp_path, monkeypatch):
    """Runs a command in a folder with genes.csv and known.txt. ``table`` holds what it printed."""
    monkeypatch.chdir(tmp_path)
    study.table.to_csv("genes.csv")
    (tmp_path / "known.txt").write_text("\n".join(study.known))

    def invoke(command, status=0):
        result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        if result.stdout:
            result.table = pd.read_table(
                io.StringIO(result.stdout),
                index_col=0,
                converters={"P": float, "N": float, "score": float, "mean": float},
            )
        return result

    return invoke
