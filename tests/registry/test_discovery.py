import os
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.naive_bayes import GaussianNB

import adasampling as ada

BAYES = "sklearn.naive_bayes:GaussianNB"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def add(distribution, name, target):
        record = tmp_path / distribution / f"{distribution}-1.0.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[adasampling.classifiers]\n{name} = {target}\n")
        monkeypatch.syspath_prepend(record.parent)

    return add


@pytest.fixture
def use(study):
    return lambda name: ada.singleIter(study.known, study.rest, study.table, classifier=name)


def test_a_broken_plugin_fails_only_when_chosen(install, use):
    install("lab", "broken", "no_such_module:Model")
    assert "broken" in ada.available_classifiers()
    assert len(use("lda")) == 200
    with pytest.raises(ada.PluginError, match=r"'broken' of lab failed to import.*no_such_module"):
        use("broken")


def test_a_bundled_name_wins_a_clash(install, use):
    bundled = use("lda")
    install("lab", "lda", BAYES)
    with pytest.warns(ada.AdaSamplingWarning, match="lab:lda"):
        assert use("lda").equals(bundled)
    assert use("lab:lda").equals(use(GaussianNB()))


def test_another_clash_names_both_distributions(install, use):
    install("one", "bayes", BAYES)
    install("two", "bayes", BAYES)
    with pytest.raises(ada.PluginError, match="'one:bayes' or 'two:bayes'"):
        use("bayes")


def test_a_factory_can_be_registered_again(use):
    ada.register_classifier("mine", dict)
    ada.register_classifier("mine", GaussianNB)
    assert use("MINE").equals(use(GaussianNB()))
    with pytest.raises(ada.PluginError, match="An instance needs no registering"):
        ada.register_classifier("mine", GaussianNB())


def test_the_example_distribution_installs_and_runs_by_name(tmp_path, study):
    example = Path(__file__).parents[2] / "plugins" / "example"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check", "-q"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "-t", tmp_path / "site", example], check=True
    )
    study.table.to_csv(tmp_path / "genes.csv")
    (tmp_path / "known.txt").write_text("\n".join(study.known))
    code = (
        "import adasampling.testing, adasampling._cli;"
        "adasampling.testing.check_classifier('forest', {'n_estimators': 5});"
        "adasampling._cli.main()"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    command = "predict genes.csv --positives known.txt --classifier forest -o out.tsv"
    subprocess.run([sys.executable, "-c", code, *command.split()], cwd=tmp_path, env=environment, check=True)
    P = ada.read_table(tmp_path / "out.tsv")["P"]
    assert P[study.hidden].mean() > 0.7 > 0.3 > P.iloc[40:].mean()
