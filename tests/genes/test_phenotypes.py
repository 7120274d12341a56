import pytest

import adasampling as ada
from adasampling._genes.regions import loci_of
from adasampling._ids import hpo
from adasampling._ids.terms import resolve_term


def genes_in(region):
    return loci_of([region])[region]


@pytest.mark.parametrize(
    "text", ["HP:0001644", "hp_1644", " dilated  CARDIOMYOPATHY", "Congestive cardiomyopathy", "HP:0001725"]
)
def test_a_term_by_id_name_synonym_or_former_id(text):
    assert resolve_term(text).term == "HP:0001644"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("muscular dys", r"(?s)fits 3 terms.*HP:0003560  Muscular dystrophy \(\d+ genes\).*Limb-girdle"),
        ("ALS", "nearest: 'Amyotrophic lateral sclerosis'"),
        ("HP:0000535", r"(?s)obsolete, and has 2 successors.*HP:0045074.*HP:0045075"),
        ("HP:0001726", r"(?s)obsolete.*consider.*HP:0001654"),
        ("Marfan syndrome", r"(?s)is a disease.*OMIM:154700.*FBN1.*Dural ectasia"),
        ("OMIM:154700", r"(?s)Marfan syndrome.*1 gene: FBN1.*HP:0002616"),
        ("154700", "Marfan syndrome"),
        ("Orphanet 586", r"(?s)(?i:cystic fibrosis).*CFTR"),
        ("MONDO:0007947", "Marfan syndrome"),
        ("Loeys-Dietz", r"(?s)diseases do.*OMIM:609192  Loeys-Dietz syndrome 1 \(TGFBR1\)"),
        ("Dravet syndrome", r"(?s)ORPHA:33069.*SCN1A"),
        ("Cowden disease", r"(?s)Cowden syndrome.*PTEN"),
        ("OMIM:1", "no disease with a gene"),
        ("", "No term"),
        (1250, "the id or the name"),
        ("HP:9999999", "has no term HP:9999999"),
    ],
)
def test_a_term_is_never_guessed(text, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        resolve_term(text)


@pytest.mark.parametrize(
    ("text", "term", "how", "levels"),
    [
        ("Seizure", "HP:0001250", "name", []),
        ("HP:0001250", "HP:0001250", "id", []),
        ("Congestive cardiomyopathy", "HP:0001644", "synonym", ["remark"]),
        ("epilepsy", "HP:0001250", "loose synonym", ["warning"]),
        ("HP:0010905", "HP:0010904", "obsolete", ["warning"]),
        ("unexpected death epilepsy", "HP:0033258", "partial", ["warning"]),
    ],
)
def test_how_a_term_was_understood(text, term, how, levels):
    understood = resolve_term(text)
    assert (understood.term, understood.how) == (term, how)
    assert [note.level for note in understood.notes] == levels
    assert all(term in note.text for note in understood.notes)


def test_every_former_id_leads_only_to_current_terms():
    terms = hpo.ontology()
    for old in {*terms.obsolete, *terms.merged_into}:
        assert set(terms.successors(old)) <= terms.names.keys() - terms.obsolete


def test_phenotypes_hold_the_genes_of_lower_terms_under_current_symbols():
    sets = ada.datasets.phenotypes()
    assert sets["Dilated cardiomyopathy"] == hpo.genes_of("HP:0001644")
    assert set(sets["Dilated cardiomyopathy"]) == set(ada.datasets.disease_sets()["dilated_cardiomyopathy"])
    assert set(sets["Dilated cardiomyopathy"]) < set(sets["Cardiomyopathy"])
    assert "COXFA4" in sets["All"]
    assert "NDUFA4" not in sets["All"]
    # Their absence is what tells Legius syndrome from neurofibromatosis.
    assert "SPRED1" not in sets["Lisch nodules"]


@pytest.mark.parametrize(
    "region",
    ["chr2:178.5M-178.9M", "2:178,500,000–178,900,000", "CHR2: 178.5-178.9 Mb", "2:178500k..178900kb"],
)
def test_spellings_of_a_region(region):
    assert genes_in(region) == ["CCDC141", "PLEKHA3", "TTN"]


def test_a_region_includes_its_ends():
    assert genes_in("19:58353492-58353492") == ["A1BG"]
    assert "A1BG" not in genes_in("19:58353493-58400000")
    assert len(genes_in("chrM")) == 13


@pytest.mark.parametrize(
    ("region", "message"),
    [
        ("2q31", "must be like"),
        ("2:1,5M-2M", "must be like"),
        ("2:9M-8M", "ends before"),
        ("2:1-9", "No protein"),
    ],
)
def test_bad_regions(region, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        genes_in(region)
