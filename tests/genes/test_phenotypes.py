import pytest

import adasampling as ada
from adasampling._genes.regions import genes_in
from adasampling._ids import hpo


@pytest.mark.parametrize(
    "text", ["HP:0001644", "hp_1644", " dilated  CARDIOMYOPATHY", "Congestive cardiomyopathy", "HP:0001725"]
)
def test_a_term_by_id_name_synonym_or_former_id(text):
    assert hpo.find_term(text) == "HP:0001644"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("muscular dys", r"(?s)fits 3 terms.*HP:0003560  Muscular dystrophy \(\d+ genes\).*Limb-girdle"),
        ("ALS", "nearest: 'Amyotrophic lateral sclerosis'"),
        ("HP:9999999", "has no term HP:9999999"),
    ],
)
def test_a_term_is_never_guessed(text, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        hpo.find_term(text)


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
