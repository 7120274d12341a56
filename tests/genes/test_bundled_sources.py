from copy import copy

import numpy as np
import pandas as pd
import pytest

import adasampling as ada
from adasampling._genes.defaults import human_rows
from adasampling._ids import hpo
from adasampling.evidence._position import Position
from adasampling.evidence._protocol import Abilities, offers


@pytest.fixture(scope="module")
def genes():
    return human_rows().index


@pytest.fixture(scope="module")
def sources():
    return {source.name: source for source in ada.evidence.human()}


def reasons(source, genes, known, asked):
    source = copy(source)
    source.prepare(genes)
    return source.reasons(genes.get_indexer(known), genes.get_indexer(asked))


def test_all_sources_but_position_count_what_is_known(sources):
    assert list(sources) == ["STRING", "IntAct", "GO", "Reactome", "Pfam", "mouse", "position"]
    assert [name for name, source in sources.items() if not offers(source, Abilities.fame)] == ["position"]


@pytest.mark.parametrize(("name", "file"), [("STRING", "string_v12.tsv.gz"), ("Reactome", "reactome.gmt.gz")])
def test_the_bundled_files_are_read_as_a_users_would_be(sources, genes, name, file):
    path = ada._bundled.DATA / "human" / file
    if name == "STRING":
        usual = ada.evidence.Network(ada.read_network(path))
    else:
        usual = ada.evidence.Annotations(ada.read_gene_sets(path, names=True))
    ours, rows = copy(sources[name]), np.arange(0, len(genes), 200)
    for source in (ours, usual):
        source.prepare(genes)
    assert np.array_equal(ours.learn(rows), usual.learn(rows))
    assert ours.reasons(rows, rows) == usual.reasons(rows, rows)


def test_reasons_are_in_plain_words(sources, genes):
    known = ["MYH7", "MYH6", "TNNT2", "MYBPC3", "ACTC1"]
    assert (
        "mutant mice have heart and vessel defects (" in reasons(sources["mouse"], genes, known, ["TTN"])[0]
    )
    assert reasons(sources["Pfam"], genes, known, ["MYH2"])[0].startswith("protein family Myosin")
    assert reasons(sources["position"], genes, known, ["CMTM5", "MYH7", "TTN"]) == [
        "lies within 2 Mb of MYH7 and MYH6",
        "lies within 2 Mb of MYH6",
        "",
    ]


@pytest.mark.parametrize("term", ["MP:0002873", "MP:0003012"])
def test_normal_or_unexamined_mice_are_no_reason(sources, genes, term):
    members = ada.read_gene_sets(ada._bundled.DATA / "human" / "mouse_systems.gmt.gz")[term]
    for text in reasons(sources["mouse"], genes, members, members):
        assert all(part.startswith("mutant mice have ") for part in text.split("; ") if part)


def test_genes_share_a_window_only_within_reach_on_one_chromosome():
    midpoints = np.array([100, 1_400_000, 2_000_200, 100])
    places = pd.DataFrame(
        {"chrom": list("1112"), "start": midpoints - 50, "end": midpoints + 50}, list("abcd")
    )
    source = Position(places, name="place", release="")
    source.prepare(places.index)
    assert (source.learn(np.array([0]))[:, 0] > 0).tolist() == [False, True, False, False]


@pytest.mark.filterwarnings("ignore:No positive is known")
@pytest.mark.parametrize("known", ["HP:0001639", "HP:0007354", "keratins"])
def test_mouse_and_position_give_nothing_away(sources, genes, known):
    known = genes[genes.str.match(r"KRTAP(1|2|3|4|9)-")] if known == "keratins" else hpo.genes_of(known)
    table = pd.DataFrame({"noise": np.random.default_rng(0).normal(size=len(genes))}, genes)
    evidence = [sources["mouse"], sources["position"]]
    ranking = ada.prioritize(table, genes.intersection(known), evidence=evidence, cv=None, n_estimators=2)
    assert not [text for text in ranking.cautions if "mouse" in text or "position" in text]
