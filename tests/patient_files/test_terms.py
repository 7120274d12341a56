import json
from dataclasses import asdict

import pandas as pd
import pytest

import adasampling as ada
from adasampling._patient_files import read_terms

SEIZURE, ATAXIA, SMALL_HEAD = "HP:0001250", "HP:0001251", "HP:0000252"
SEVERE = "Intellectual disability, severe"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "SECRET.txt"
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1), "utf-8")
        return path

    return save


def feature(term, **more):
    return {"type": {"id": term, "label": "SECRET"}, "description": "SECRET", **more}


def packet(key="phenotypicFeatures", flag="excluded"):
    mild = {"id": "HP:0012825"}
    features = [
        feature(SEIZURE, severity=mild, modifiers=[mild], onset={"ontologyClass": {"id": "HP:0003593"}}),
        feature(SMALL_HEAD, **{flag: True}),
        feature(ATAXIA, **{flag: False}),
        feature(SEIZURE),
    ]
    return {"id": "SECRET", key: features, "biosamples": [{key: [feature("HP:0000001")]}]}


@pytest.mark.parametrize("read", [ada.read_phenopacket, read_terms])
@pytest.mark.parametrize("key", ["phenotypicFeatures", "phenotypic_features"])
@pytest.mark.parametrize("flag", ["excluded", "negated"])
def test_a_phenopacket_gives_the_patients_ids_and_nothing_else(saved, read, key, flag):
    patient = packet(key, flag)
    family = {"relatives": [{key: [feature("HP:0000365")]}], "proband": patient}
    for document in (patient, family, {"members": [patient]}):
        assert asdict(read(saved(document))) == {"observed": [SEIZURE, ATAXIA], "excluded": [SMALL_HEAD]}


def test_other_ontologies_are_counted_and_not_named(saved):
    features = [feature(SEIZURE), feature("NCIT:SECRET"), feature(f"{ATAXIA} SECRET")]
    with pytest.warns(ada.AdaSamplingWarning, match="1 of the phenopacket's 3") as caught:
        found = ada.read_phenopacket(saved({"phenotypicFeatures": features}))
    assert found.observed == [SEIZURE, ATAXIA]
    assert "SECRET" not in str(caught[0].message)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"members": [packet(), packet()]}, "cohort of 2"),
        ({"relatives": [packet()]}, "no phenotypicFeatures"),
        ({"phenotypicFeatures": [feature("MP:SECRET")]}, "none with an HPO id"),
        ({"phenotypicFeatures": ["SECRET"]}, "feature 1 has no type"),
        ({"phenotypicFeatures": [feature(SEIZURE, excluded="false")]}, "true or false"),
        ('{\n"id": SECRET', "JSON at line 2"),
        (f"id: SECRET\nphenotypicFeatures:\n- type:\n    id: {SEIZURE}\n", "only as JSON"),
        ("# SECRET\n", "no terms"),
        (f"{SEIZURE}\tno\n", "no header"),
        (f"term,seen\n{SEIZURE},yes\n{ATAXIA},no\n", "line 3 says no"),
        (f"{SEIZURE}, NOT {ATAXIA}\n", "one of several"),
        (f"term,excluded\n{SEIZURE},SECRET\n", "line 2 does not say"),
        (f"term,excluded\n{SEVERE},no\n", "line 2 has more cells"),
        (f"patient,term\nSECRET,{SEIZURE}\nB,{ATAXIA}\n", "line 3 is of a second patient"),
    ],
)
def test_an_error_names_the_cause_and_quotes_nothing(saved, content, cause):
    with pytest.raises(ada.AdaSamplingError, match=cause) as caught:
        read_terms(path := saved(content))
    assert "SECRET" not in str(caught.value).replace(str(path), "")


@pytest.mark.parametrize(
    ("text", "observed", "excluded"),
    [
        (f"{SEIZURE} Seizure\n\n{SEVERE}\n# a remark\nAtaxia ({ATAXIA})", [SEIZURE, SEVERE, ATAXIA], []),
        (f"hp_0001250, {ATAXIA}", [SEIZURE, ATAXIA], []),
        (f"Phenotype\n- {SEVERE}\n- Absent speech; Ataxia", [SEVERE, "Absent speech", "Ataxia"], []),
        (f"{SEIZURE}\nNOT {ATAXIA}\n{SEVERE} (excluded)", [SEIZURE], [ATAXIA, SEVERE]),
        (f"Fits\nNOT Ataxia\n{SMALL_HEAD} Microcephaly excluded", ["Fits"], ["Ataxia", SMALL_HEAD]),
        (f"Seizure\tobserved\n{SEVERE}\texcluded", ["Seizure"], [SEVERE]),
        (f"Observed:\nSeizure\nExcluded:\n{ATAXIA}\n{SEVERE}", ["Seizure"], [ATAXIA, SEVERE]),
        (f"Excluded: {ATAXIA}, {SMALL_HEAD}\n{SEIZURE}", [SEIZURE], [ATAXIA, SMALL_HEAD]),
        (f'label,HPO ID,excluded\nFits,{SEIZURE},\n"{SEVERE}",,TRUE', [SEIZURE], [SEVERE]),
        (f"term;onset;present\n{SEVERE};HP:0003593;yes\n{ATAXIA};;no", [SEVERE], [ATAXIA]),
        (f"A title\n\nid\tterm\tstatus\nP1\tSeizure\tpresent\nP1\t{ATAXIA}\tabsent", ["Seizure"], [ATAXIA]),
        (f"observed\texcluded\n{SEIZURE}|{ATAXIA}\t{SMALL_HEAD}", [SEIZURE, ATAXIA], [SMALL_HEAD]),
    ],
)
def test_lists_and_tables(saved, text, observed, excluded):
    assert read_terms(saved(text)) == ada.Phenopacket(observed, excluded)


def test_a_label_that_may_deny_its_id_warns(saved):
    with pytest.warns(ada.AdaSamplingWarning, match="Line 2 .* says 'no'"):
        assert read_terms(saved(f"{ATAXIA}\nNo seizures ({SEIZURE})")).observed == [ATAXIA, SEIZURE]


def test_a_workbook(tmp_path):
    table = pd.DataFrame({"Term": [SEVERE, ATAXIA], "Excluded": [False, True]})
    table.to_excel(tmp_path / "terms.xlsx", index=False)
    assert read_terms(tmp_path / "terms.xlsx") == ada.Phenopacket([SEVERE], [ATAXIA])


@pytest.mark.parametrize("content", [packet(), json.dumps(packet()), [packet()]])
def test_json_is_no_list_of_ids(saved, content):
    with pytest.raises(ada.AdaSamplingError, match=r"is JSON.*adasampling patient"):
        ada.read_ids(saved(content))
