from pathlib import Path

import anndata
import numpy as np
import pytest

import adasampling as ada

QUICK = "--ensemble 3 --rounds 0 --cv 2"
RANK = f"rank genes.csv --positives known.txt {QUICK}"


def test_predict_is_ada_sample(run, study):
    X = study.table
    expected = ada.adaSample(study.known, study.rest, X, X)
    np.testing.assert_allclose(run("predict genes.csv --positives known.txt").table, expected, atol=1e-12)
    Path("others.txt").write_text("\n".join(study.rest[50:]))
    X[:9].to_csv("new.tsv", sep="\t")
    flags = "--negatives others.txt --test new.tsv --classifier knn --seed 4 --ensemble 3 --sample-factor 2"
    expected = ada.adaSample(study.known, study.rest[50:], X, X[:9], "knn", 4, 3, 2)
    assert run(f"predict genes.csv --positives known.txt {flags}").table.equals(expected)


def test_predict_takes_privileged_rows_by_name(run, study):
    costly = study.table[["up"]][::-1] ** 3
    costly.to_csv("costly.csv")
    expected = ada.adaSample(study.known, study.rest, study.table, study.table, "spupil", privileged=costly)
    printed = run("predict genes.csv --positives known.txt --classifier spupil --privileged costly.csv").table
    np.testing.assert_allclose(printed, expected, atol=1e-6)


def test_rank_is_prioritize(run, study, quick):
    result = run(f"{RANK} --param C=2 --seed 3 --drop-column other")
    options = quick | {"classifier_params": {"C": 2}, "random_state": 3}
    ranking = ada.prioritize(study.table.drop(columns="other"), study.known, **options)
    assert result.table["score"].equals(ranking.table["score"])
    assert ranking.verdict in result.stderr


def test_a_spreadsheet_and_a_pasted_list_rank_like_clean_files(run, study):
    Path("saved.csv").write_text("Table S1\n\n" + study.table.to_csv(sep=";", decimal=","), "utf-16")
    Path("pasted.txt").write_text(", ".join(study.known).lower())
    assert run(f"rank saved.csv --positives pasted.txt {QUICK}").stdout == run(RANK).stdout


def test_a_gmt_file_gives_one_long_table_and_one_report(run, study):
    sets = {"NK/T": study.known, "lost": ["x"], "second": study.hidden}
    Path("sets.gmt").write_text("".join("\t".join([name, "", *ids]) + "\n" for name, ids in sets.items()))
    command = f"rank genes.csv --positives sets.gmt {QUICK}"
    result = run(f"{command} --top 5 --report sets.html")
    assert result.table["set"].tolist() == ["NK/T"] * 5 + ["second"] * 5
    assert "Warning: Set 'lost' was left out" in result.stderr
    page = Path("sets.html").read_text("utf-8")
    assert all(f"{name}<" in page for name in ("NK/T", "second"))
    assert "The set lost could not be ranked." in page
    assert run(f"{command} --list-column NK/T").stdout == run(RANK).stdout
    run(f"{command} -o sets.h5ad")
    assert set(anndata.read_h5ad("sets.h5ad").uns) == {"adasampling_NK_T", "adasampling_second"}


def test_sites_are_grouped_by_protein(run, study):
    sites = study.table.set_axis([f"P{number // 5};S{number};" for number in range(200)]).assign(
        window="RASPA"
    )
    sites.assign(known=np.arange(200) < 20).to_csv("sites.csv")
    result = run(
        f"rank sites.csv --positives-column known --sequence-column window --group-by-protein {QUICK}"
    )
    assert "20 positives in 4 groups" in result.stderr


@pytest.mark.parametrize("name", ["out.tsv", "out.csv", "out.xlsx"])
def test_outputs_hold_what_is_printed(run, name):
    assert not run(f"{RANK} -o {name}").stdout
    assert ada.read_table(name)["score"].to_dict() == run(RANK).table["score"].to_dict()


def test_an_h5ad_file_is_annotated_on_either_axis(run, study):
    run("predict genes.csv --positives known.txt --classifier lda -o genes.h5ad")
    ada._io.write_anndata(anndata.read_h5ad("genes.h5ad").T, "tissues.h5ad")
    run(f"rank tissues.h5ad --axis var --positives known.txt {QUICK} -o ranked.h5ad")
    ranked = anndata.read_h5ad("ranked.h5ad")
    np.testing.assert_array_equal(ranked.X.T, study.table)
    assert ranked.var["adasampling_score"].to_dict() == run(RANK).table["score"].to_dict()
    assert ranked.var["adasampling_P"][study.known].mean() > 0.9


def test_relabel_keeps_number_like_labels_as_text(run, cells):
    names = {"B": "1", "NK/T": "01", "mono": "2"}
    cells.table.assign(type=[names[label] for label in cells.given]).to_csv("cells.csv")
    assert "Flagged 18 of 180" in run("relabel cells.csv --labels type -o cells.h5ad").stderr
    assert anndata.read_h5ad("cells.h5ad").obs["adasampling_suggested"].tolist() == [
        *map(names.get, cells.truth)
    ]
    assert run("relabel cells.h5ad --labels type").table["flagged"].tolist() == cells.wrong.tolist()


def test_benchmark_on_a_table_is_run_benchmark(run, study):
    labelled = study.table.assign(truth=(np.arange(200) < 40).astype(int))
    labelled.to_csv("labelled.csv")
    flags = "--classifier kNN --method AdaSingle --scenario easy --labellings 2 --jobs 1"
    options = {
        "classifiers": "kNN",
        "methods": "AdaSingle",
        "scenarios": "easy",
        "n_labellings": 2,
        "n_jobs": 1,
    }
    expected = ada.run_benchmark(labelled, "truth", **options)["mean"]
    assert run(f"benchmark labelled.csv --labels truth {flags}").table["mean"].tolist() == expected.tolist()
    assert set(run(f"benchmark --dataset sonar {flags}").table["dataset"]) == {"Sonar"}


def test_listings(run):
    assert run("plugins").table.index.tolist() == ada.available_classifiers()
    assert Path(run("datasets brca.csv").stdout.strip()).is_file()


@pytest.mark.parametrize("flag", ["--drop-column", "--text-column", "--keep-column"])
def test_one_flag_sets_a_damaged_column_aside(run, study, flag):
    study.table.assign(p=["<0.01", *range(199)]).to_csv("damaged.csv")
    command = f"rank damaged.csv --positives known.txt {QUICK}"
    assert "'<0.01'" in run(command, status=1).stderr
    table = run(f"{command} {flag} p").table
    assert table["score"].equals(run(RANK).table["score"])
    assert flag != "--keep-column" or table["p"][["G0", "G8"]].tolist() == ["<0.01", "7"]


def test_an_h5ad_output_keeps_what_is_no_feature_out_of_x(run, study):
    study.table.assign(known=(np.arange(200) < 20).astype(int)).to_csv("marked.csv")
    run(f"rank marked.csv --positives-column known --drop-column other {QUICK} -o first.h5ad")
    run(f"rank first.h5ad --positives-column known --drop-column noise {QUICK} -o second.h5ad")
    second = anndata.read_h5ad("second.h5ad")
    assert second.var_names.tolist() == ["up", "down", "noise"]
    assert {"known", "other"} < set(second.obs)


def test_a_text_column_does_not_stand_in_the_way_of_ranking_columns(run, study):
    study.table.T.assign(description="a tissue").to_csv("turned.csv")
    result = run(f"rank turned.csv --axis var --positives known.txt {QUICK}")
    assert "Left out 1 text column" in result.stderr
    assert result.table["score"].tolist() == run(RANK).table["score"].tolist()


def test_a_command_says_what_it_read_and_filters_rows(run, study):
    study.table.assign(known=(np.arange(200) < 20).astype(int))[["known"]].to_csv("marked.csv")
    command = "predict genes.csv --positives marked.csv --negatives known.txt --classifier lda"
    assert "set --list-where known=1." in run(command).stderr
    result = run(
        "predict genes.csv --positives marked.csv --classifier lda --list-where known=1 --where gene!=G199"
    )
    assert result.stderr.splitlines() == [
        "Read marked.csv: 20 ids from column 'gene'; skipped 180 rows by --list-where.",
        "Read genes.csv: 199 rows × 4 columns, ids from column 'gene'; skipped 1 row by --where.",
    ]
    assert result.table.index.tolist() == study.table.index[:199].tolist()


def test_predict_leaves_out_the_description_of_a_gct_file(run, study):
    table = study.table.copy()
    table.insert(0, "Description", "a gene")
    Path("genes.gct").write_text("#1.2\n200\t4\n" + table.to_csv(sep="\t"))
    result = run("predict genes.gct --positives known.txt --classifier lda")
    assert "Left out 1 text column: 'Description'" in result.stderr
    assert result.stdout == run("predict genes.csv --positives known.txt --classifier lda").stdout


@pytest.mark.parametrize("store", ["genes.h5ad", "genes.zarr"])
@pytest.mark.filterwarnings("ignore:.*[Zz]arr")
def test_a_matrix_left_on_disk_ranks_like_one_in_memory(run, study, monkeypatch, store):
    adata = anndata.AnnData(study.table)
    with anndata.settings.override(allow_write_nullable_strings=True):
        (adata.write_zarr if store.endswith("zarr") else adata.write_h5ad)(store)
    monkeypatch.setattr("adasampling._io.tables.h5ad.LAZY_BYTES", 0)
    run(f"rank {store} --positives known.txt {QUICK} -o ranked.h5ad")
    ranked = anndata.read_h5ad("ranked.h5ad")
    np.testing.assert_array_equal(ranked.X, study.table)
    np.testing.assert_allclose(ranked.obs["adasampling_score"], run(RANK).table["score"][ranked.obs_names])


def test_rank_points_a_search_engines_site_table_to_kinases(run):
    Path("sites.tsv").write_text("Proteins\tAmino acid\tLocalization prob\nP1\tS\t1\nP2\tT\t0.9\n")
    assert (
        "site table of MaxQuant. 'adasampling kinases"
        in run("rank sites.tsv --positives known.txt", 1).stderr
    )
    assert "kinases" not in run("rank genes.csv --positives known.txt --cv 0 --ensemble 1 --rounds 0").stderr
