"""From a patient's terms to genes, on the bundled data."""

import base64
import gzip
import io
import json
import re

import pandas as pd
import pytest
from click.testing import CliRunner

import adasampling as ada
from adasampling._cli import main
from adasampling._ids import diseases
from adasampling._patients.records import bundled_records
from adasampling._patients.terms import Terms

MARFAN = ["Ectopia lentis", "Aortic root aneurysm", "Arachnodactyly", "Pectus excavatum", "Tall stature"]
IDS = ["HP:0001083", "HP:0002616", "HP:0001166", "HP:0000767", "HP:0000098"]
VCF = """##fileformat=VCFv4.2
##INFO=<ID=CSQ,Number=.,Type=String,Description="From VEP. Format: Allele|Consequence|SYMBOL|Gene">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tSecretChild\tSecretMother
15\t1\t.\tC\tT\t50\tPASS\tCSQ=T|missense_variant|FBN1|\tGT\t0/1\t0/0
1\t1\t.\tC\tT\t50\tPASS\tCSQ=T|missense_variant|OR4F5|\tGT\t0/1\t0/1
2\t1\t.\tC\tT\t50\tPASS\tCSQ=T|missense_variant|TTN|\tGT\t0/0\t0/1
"""


@pytest.fixture(scope="module")
def marfan():
    return ada.prioritize_patient(MARFAN, excluded="Striae distensae")


@pytest.fixture
def packet(write):
    features = [{"type": {"id": term, "label": "Secret words"}} for term in IDS]
    features.append({"type": {"id": "HP:0001065"}, "excluded": True})
    return write(json.dumps({"id": "Secret case", "phenotypicFeatures": features}), "Secret.json")


def understood(observed, excluded=()):
    return Terms.of(observed, excluded, bundled_records())


def test_a_textbook_case_leads_to_its_gene_and_disease(marfan):
    best = marfan.table.iloc[0]
    assert best.name == "FBN1"
    assert "Marfan syndrome" in best[["best_disease", "next_disease"]].tolist()
    assert not marfan.table.query("next_disease != '' and next_disease == best_disease").size
    assert set(best["matching_terms"].split("; ")) >= {"Ectopia lentis", "Arachnodactyly"}
    assert best["why"].startswith(f"{best['best_disease']} matches")
    assert marfan.table["conflicting_terms"].eq("Striae distensae").any()


def test_every_gene_is_a_candidate_in_one_of_two_lists(marfan):
    table = marfan.table
    assert len(table) > 19_000
    assert not table["known"].any()
    assert table["score"].is_monotonic_decreasing
    assert table.loc[~table["disease_gene"], "best_disease"].eq("").all()
    new = table[~table["disease_gene"]].head(100)
    assert new["why"].ne("").all()
    assert table.loc[new["similar_genes"].str.split(", ").explode(), "disease_gene"].all()


def test_the_verdict_is_a_record_and_no_validation(marfan):
    assert marfan.validation.empty
    assert not marfan.has_signal
    assert re.search("published patients.*research, not diagnosis.*No variant", marfan.verdict)


def test_neither_spelling_order_nor_exclusions_change_a_score(marfan, packet):
    for same in (ada.prioritize_patient([*IDS[::-1], IDS[0]]), ada.prioritize_patient(str(packet))):
        pd.testing.assert_series_equal(same.table["score"], marfan.table["score"])
    assert same.table["conflicting_terms"].equals(marfan.table["conflicting_terms"])


def test_a_vcf_lists_the_genes_of_a_sample_at_their_own_scores(marfan, write):
    ranking = ada.prioritize_patient(IDS, candidates=write(VCF, "a.vcf"), sample=1)
    pd.testing.assert_series_equal(ranking.table["score"], marfan.table["score"][["FBN1", "OR4F5"]])
    assert any("1 not carried" in note for note in ranking.notes)


def test_the_command_writes_nothing_that_identifies_the_patient(packet, write, tmp_path):
    vcf, report = write(VCF, "Secret.vcf"), tmp_path / "report.html"
    flags = [packet, "--candidates", vcf, "--sample", "SecretChild", "--report", report]
    result = CliRunner().invoke(main, ["patient", *map(str, flags)], catch_exceptions=False)
    assert pd.read_table(io.StringIO(result.stdout))["gene"].tolist() == ["FBN1", "OR4F5"]
    assert "observed  Ectopia lentis (HP:0001083) [id]" in result.stderr
    page = report.read_text("utf-8")
    (packed,) = re.findall(r"H4sI[\w+/=]+", page)
    page += gzip.decompress(base64.b64decode(packed)).decode()
    assert "Marfan" in page
    assert "not a diagnosis" in page
    assert "secret" not in re.sub("secret[eio]", "", (page + result.output).lower())


def test_terms_that_cannot_count_are_named():
    terms = understood([*IDS, "HP:0000006", "HP:9999999"], ["Abnormality of the eye"])
    assert terms.observed == sorted(IDS)
    assert terms.excluded == []
    text = " ".join(note.text for note in terms.notes if note.level == "warning")
    assert re.search("dominant inheritance.*HP:9999999.*exclusion of Abnormality of the eye", text)


def test_a_term_without_genes_counts_through_its_ancestors():
    records = bundled_records()
    term = next(own for own in records.terms[records.n_records == 0] if records.share_with(own) < 0.002)
    with pytest.warns(ada.AdaSamplingWarning, match="only 1 term"):
        ranking = ada.prioritize_patient(term)
    assert ranking.matching["how"].tolist() == ["id, through its broader terms"]
    assert " (as " in ranking.table.query("disease_gene")["matching_terms"].iloc[0]


def test_vague_terms_are_warned_of_and_telling_ones_are_not():
    (note,) = understood(["Seizure", "Hypotonia", "Global developmental delay", "Short stature"]).notes
    assert "vague" in note.text
    assert understood(MARFAN).notes == []


@pytest.mark.parametrize(
    ("terms", "options", "message"),
    [
        ([], {"excluded": IDS}, "no usable term"),
        (["HP:0000118", "HP:0000006"], {}, "no usable term.*dominant"),
        ([*IDS, "wibbly wobbly"], {}, "wibbly wobbly"),
        (IDS, {"cv": 5}, "takes no cv"),
        (IDS, {"sample": 1}, "needs a VCF"),
        (IDS, {"candidates": ["TTN"], "region": "chr2"}, "either"),
    ],
)
def test_bad_input_is_refused(terms, options, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.prioritize_patient(terms, **options)


def test_a_region_lists_its_genes_without_position_as_evidence():
    ranking = ada.prioritize_patient(IDS, region="chr15:48M-50M")
    assert ranking.table.loc["FBN1", "locus_rank"] == 1
    assert "position" not in ranking.sources.index


def test_a_disease_is_not_named_after_a_subtype_or_a_family():
    assert diseases.name_of("ORPHA:33069") == "Dravet syndrome"
    assert diseases.name_of("ORPHA:75249") == "Familial isolated restrictive cardiomyopathy"
    assert not [disease for disease in diseases.genes() if diseases.name_of(disease).startswith("ORPHA")]
    assert diseases.name_of("OMIM:612164") == "developmental and epileptic encephalopathy, 4"


def test_known_negatives_are_no_examples_and_void_the_record():
    ranking = ada.prioritize_patient(IDS, negatives=iter(["FBN2", "TTN"]), evidence=[])
    assert ranking.table.loc["FBN2", "negative"]
    assert "measured with the default" in ranking.verdict
