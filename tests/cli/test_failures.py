import os
import signal
import subprocess
import sys
from pathlib import Path

import anndata
import h5py
import pytest

import adasampling as ada


def said(stderr):
    """Return the lines besides the account of what was read."""
    return [line for line in stderr.splitlines() if not line.startswith("Read ")]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("rank absent.csv --positives known.txt", "absent.csv"),
        ("rank genes.csv --positives known.txt --classifier qda", "Unknown classifier 'qda'"),
        ("rank genes.csv --positives known.txt --param depth=3", "depth"),
        ("rank genes.csv --positives known.txt --drop-column x", "is no column 'x'"),
        ("rank genes.csv --positives genes.csv --list-column x", "no column 'x'"),
        ("rank genes.csv --positives known.txt --seed -1", "--seed cannot be used"),
        ("rank genes.csv --positives known.txt -o genes.csv", "one of the inputs"),
        ("rank absent.csv --positives known.txt -o no/out.tsv", "there is no folder"),
        ("rank absent.csv --positives known.txt --report out.pdf", "must end in .html"),
        ("predict genes.csv --positives known.txt --privileged genes.csv", "cannot use privileged"),
        (
            "predict genes.csv --positives known.txt --id-column none --drop-column gene",
            "--positives has 20 names",
        ),
        ("relabel genes.csv --labels type", "'type'"),
    ],
)
def test_a_failure_is_one_message_and_changes_no_file(run, command, message):
    def files():
        return {path: path.read_bytes() for path in Path().iterdir()}

    before = files()
    result = run(command, status=1)
    (error,) = said(result.stderr)
    assert message in error
    assert (result.stdout, files()) == ("", before)


def test_ctrl_c_ends_quietly(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(ada, "prioritize", interrupt)
    assert not said(run("rank genes.csv --positives known.txt -o out.tsv", status=130).output)
    assert not Path("out.tsv").exists()


def test_a_closed_pipe_ends_quietly(run):
    command = [sys.executable, *["-m", "adasampling", "predict", "genes.csv", "--positives", "known.txt"]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert not said(process.stderr.read().decode())


@pytest.mark.parametrize("arguments", ["--help", "rank --help", "plugins"])
def test_help_and_listing_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "adasampling", *arguments.split()]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert not [name for name in ("numpy", "pandas", "sklearn", "adasampling_classic") if name in imports]


@pytest.mark.parametrize("spelling", ["~/genes.csv", "./sub/../genes.csv", "link.csv", "hard.csv"])
def test_an_input_is_never_replaced(run, monkeypatch, spelling):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    Path("sub").mkdir()
    Path("link.csv").symlink_to("genes.csv")
    Path("hard.csv").hardlink_to("genes.csv")
    before = Path("genes.csv").read_bytes()
    for table, output in (("genes.csv", spelling), (spelling, "genes.csv")):
        assert "one of the inputs" in run(f"rank {table} --positives known.txt --output={output}", 1).stderr
    assert Path("genes.csv").read_bytes() == before


def test_two_outputs_are_never_one_file(run):
    Path("out.html").symlink_to("out.tsv")
    result = run("rank genes.csv --positives known.txt -o out.tsv --report out.html", status=1)
    assert "names it too" in result.stderr


def test_sigterm_gives_one_line_and_leaves_no_draft(run, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(signal.SIGTERM))
    before, handler = set(Path().iterdir()), signal.getsignal(signal.SIGTERM)
    result = run("predict genes.csv --positives known.txt --classifier lda -o out.xlsx", status=143)
    assert said(result.stderr) == ["Error: Stopped by SIGTERM."]
    assert (set(Path().iterdir()), signal.getsignal(signal.SIGTERM)) == (before, handler)


@pytest.mark.skipif(sys.platform != "linux", reason="limits on the size of files")
def test_a_full_disk_gives_one_line_and_leaves_no_draft(run):
    script = """if True:
        import resource, sys
        from adasampling._cli import main
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        for output in (["-o", "out.xlsx"], ["-o", "out.h5ad"], ["-o", "out.parquet"], []):
            try:
                main(["predict", "genes.csv", "--positives", "known.txt", "--classifier", "lda", *output])
            except SystemExit as end:
                assert end.code == 1
    """
    with Path("printed.tsv").open("wb") as printed:
        result = subprocess.run([sys.executable, "-Buc", script], stdout=printed, stderr=subprocess.PIPE)
    names = ["out.xlsx", "out.h5ad", "out.parquet", "the output"]
    assert said(result.stderr.decode()) == [f"Error: Cannot write {name}: File too large." for name in names]
    assert {path.name for path in Path().iterdir()} == {"genes.csv", "known.txt", "printed.tsv"}


def test_a_message_names_the_flag_of_the_file_at_fault(run):
    Path("odd.txt").write_bytes(b"A\n\x81\x8d\n")
    assert "Set --encoding." in run("predict odd.txt --positives known.txt", 1).stderr
    assert "Set --list-encoding." in run("predict genes.csv --positives odd.txt", 1).stderr
    assert "no flag reaches" in run("predict genes.csv --positives known.txt --privileged odd.txt", 1).stderr


def test_the_file_of_a_repeated_flag_is_an_input_too(run):
    Path("edges.tsv").write_text("G0\tG1\n")
    command = "rank genes.csv --positives known.txt --network genes.csv --network edges.tsv -o edges.tsv"
    assert "one of the inputs" in run(command, status=1).stderr


def test_a_file_that_a_reader_finds_by_itself_is_an_input_too(run):
    names, info = (
        "#string_protein_id\tpreferred_name\n9606.A\tG0\n9606.B\tG1\n",
        "9606.protein.info.v12.0.txt",
    )
    Path(info).write_text(names)
    Path("9606.protein.links.v12.0.txt").write_text("protein1 protein2 combined_score\n9606.A 9606.B 900\n")
    before = set(Path().iterdir())
    command = "rank genes.csv --positives known.txt --network 9606.protein.links.v12.0.txt --report a.html"
    for outputs in (f"-o {info}", f"--save-model {info}"):
        error = said(run(f"{command} {outputs}", status=1).stderr)[-1]
        assert error == f"Error: Cannot write {info}: it is one of the inputs. Choose another name."
    assert (Path(info).read_text(), set(Path().iterdir())) == (names, before)


def test_a_file_behind_an_hdf5_link_is_an_input_too(run, study):
    for name in ("linking.h5ad", "linked.h5ad"):
        anndata.AnnData(study.table).write_h5ad(name)
    with h5py.File("linking.h5ad", "r+") as file:
        del file["X"]
        file["X"] = h5py.ExternalLink("linked.h5ad", "X")
    assert "one of the inputs" in run("rank linking.h5ad --positives known.txt -o linked.h5ad", 1).stderr


def test_the_bundled_data_is_an_input_of_every_command(run, monkeypatch):
    Path("data").mkdir()
    monkeypatch.setattr("adasampling._cli.outputs.DATA", Path("data").absolute())
    assert "one of the inputs" in run("benchmark --dataset Sonar -o data/sonar.csv", status=1).stderr
