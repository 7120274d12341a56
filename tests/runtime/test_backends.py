"""Threads, processes and a Dask cluster of worker processes on loopback all give the serial results."""

import os
import threading
from importlib import import_module
from pathlib import Path

import anndata
import joblib
import pytest
from click.testing import CliRunner
from sklearn.naive_bayes import GaussianNB

import adasampling as ada
from adasampling._cli import main
from adasampling._runtime import one_call, run_tasks

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def client():
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        yield client


def results(study, **options):
    X, sets = study.table, {"one": study.known, "two": study.hidden}
    benchmark = {"datasets": "Sonar", "methods": "AdaSingle", "classifiers": "kNN", "n_labellings": 2}
    return [
        ada.adaSample(study.known, study.rest, X, X, C=4, **options),
        *(
            ranking.table
            for ranking in ada.prioritize_sets(X, sets, n_estimators=2, cv=2, **options).values()
        ),
        ada.run_benchmark(**benchmark, **options),
    ]


@pytest.mark.parametrize("backend", ["loky", "dask"])
def test_a_backend_changes_no_result(client, study, backend):
    with joblib.parallel_config(backend=backend, n_jobs=2):
        spread = results(study)
    assert [a.equals(b) for a, b in zip(spread, results(study, n_jobs=1), strict=True)] == [True] * 4


def test_workers_screen_and_read_their_own_blocks_with_equal_results(client, module, tmp_path):
    anndata.AnnData(module.table.iloc[[*range(400)] * 12].set_axis([*map(str, range(4800))])).write_h5ad(
        tmp_path / "a.h5ad"
    )
    backed = anndata.read_h5ad(tmp_path / "a.h5ad", backed="r")
    sets = {start: module.table.index[start : start + 12] for start in range(0, 100, 10)}
    model = ada.prioritize(module.table, module.known, n_estimators=2, n_rounds=0, cv=0).model

    def both(**options):
        screen = ada.screen(module.table, sets, evidence=module.evidence, cv=2, **options)
        return screen.scores, screen.validation, model.predict(backed, **options)

    with joblib.parallel_config(backend="dask"):
        spread = both()
    assert [a.equals(b) for a, b in zip(spread, both(n_jobs=1), strict=True)] == [True] * 3


@pytest.mark.skipif(joblib.cpu_count() < 2 or "OMP_NUM_THREADS" in os.environ, reason="needs two cores")
def test_tasks_run_side_by_side_by_default():
    import_module("cvxopt.blas")  # a BLAS of one thread, which must not be taken for the user's limit
    both_running = threading.Barrier(2, timeout=20)
    assert sorted(one_call(run_tasks)(lambda _: both_running.wait(), [0, 1], n_jobs=None)) == [0, 1]


def test_shared_data_reaches_each_worker_once_a_call(client, tmp_path):
    def arrive(log):
        with open(log, "a") as file:  # noqa: PTH123
            file.write(f"{os.getpid()}\n")

    class Data:
        def __reduce__(self):
            return arrive, (str(tmp_path / "arrivals"),)

    @one_call
    def two_rounds(data):
        return [run_tasks(lambda _, __: os.getpid(), range(20), data, n_jobs=None) for _ in range(2)]

    plugins = client.run(lambda dask_worker: len(dask_worker.plugins))
    with joblib.parallel_config(backend="dask"):
        first, second = two_rounds(Data())
    workers = sorted(client.run(os.getpid).values())
    assert set(first + second) <= set(workers)
    assert sorted(map(int, (tmp_path / "arrivals").read_text().split())) == workers
    assert client.run(lambda dask_worker: len(dask_worker.plugins)) == plugins


def test_the_command_line_uses_the_scheduler(client, study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study.table.to_csv("genes.csv")
    Path("known.txt").write_text("\n".join(study.known))
    command = ["predict", "genes.csv", "--positives", "known.txt", "--ensemble", "4"]

    def executed():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = executed()
    remote = CliRunner().invoke(
        main, [*command, "--scheduler", client.scheduler.address], catch_exceptions=False
    )
    assert executed() > before
    assert remote.stdout == CliRunner().invoke(main, command).stdout != ""


def test_a_worker_that_dies_in_mid_run_loses_nothing(client, study, tmp_path):
    fuse, home = tmp_path / "fuse", os.getpid()
    fuse.touch()

    class Fatal(GaussianNB):
        def fit(self, X, y):
            if os.getpid() != home and fuse.exists():
                fuse.unlink(missing_ok=True)
                os._exit(1)
            return super().fit(X, y)

    arguments = (study.known, study.rest, study.table, study.table)
    with joblib.parallel_config(backend="dask"):
        survived = ada.adaSample(*arguments, Fatal(), C=12)
    assert not fuse.exists()
    assert survived.equals(ada.adaSample(*arguments, GaussianNB(), C=12, n_jobs=1))


def test_a_cluster_of_one_thread_gives_the_serial_result(study):
    arguments = (study.known, study.rest, study.table, study.table, "lda")
    settings = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.Client(**settings), joblib.parallel_config(backend="dask"):
        spread = ada.adaSample(*arguments, C=4)
    assert spread.equals(ada.adaSample(*arguments, C=4, n_jobs=1))
