import pytest

import adasampling as ada


@pytest.mark.parametrize(
    ("heading", "weights"),
    [
        ("pvalue", [1, 1]),
        ("BFDR", [1, 1]),
        ("p.adj", [1, 1]),
        ("-log10(pvalue)", [0.01, 0.9]),
        ("score", [0.01, 0.9]),
    ],
)
def test_a_column_in_which_small_means_strong_is_no_weight(tmp_path, recwarn, heading, weights):
    (path := tmp_path / "edges.csv").write_text(f"bait,prey,{heading}\nA,B,0.01\nB,C,0.9\n")
    assert ada.read_network(path)["weight"].tolist() == weights
    assert any("small means strong" in str(w.message) for w in recwarn) == (weights == [1, 1])


def test_sets_in_columns_are_not_read_as_pairs(tmp_path):
    (path := tmp_path / "sets.csv").write_text("HCM,DCM\nMYH7,TTN\nTNNT2,LMNA\nMYL2,DSP\n")
    with pytest.raises(ada.AdaSamplingError, match="every set would have one id"):
        ada.read_gene_sets(path)


def test_a_panel_without_genes_is_refused(tmp_path):
    (path := tmp_path / "panel.tsv").write_text("Entity Name\tEntity type\tGene Symbol\tLevel4\tGEL_Status\n")
    with pytest.raises(ada.AdaSamplingError, match=r"panel\.tsv"):
        ada.read_ids(path)
