import pytest

from adasampling import read_gene_sets
from adasampling._io.databases.ontology import read_ontology


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("heart trait ! checked in May", "heart trait"),
        ('weak muscle {source="XX:curator"}', "weak muscle"),
        ('weak muscle {note="see } !", by=me} ! why', "weak muscle"),
        (r"wide root\, aortic", "wide root, aortic"),
        (r"a\Wb\tc \! \{d=e\} \"f\"", 'a b\tc ! {d=e} "f"'),
        ("N-{2-[amino]ethyl}amide", "N-{2-[amino]ethyl}amide"),
        ("wide \\\nroot", "wide root"),
        ("either\\\\", "either\\"),
        ("! none yet", "X:1"),
    ],
)
def test_a_name_is_read_as_specified(saved, written, name):
    terms = saved(f"[Term]\nid: X:1\nname: {written}\n[Term]\nid: X:2\nis_a: X:1\n", "terms.obo")
    sets = read_gene_sets(saved("set\tgene\nX:2\tSOD1\n"), ontology=terms, names=True)
    assert sets == {name: ["SOD1"], "X:2": ["SOD1"]}


def test_only_the_tags_of_terms_count(saved):
    text = r"""format-version: 1.4
[Term] ! the first
id: X:1! root
name: root
def: "It goes on \
is_a: X:7" []
! is_a: X:8
synonym: "the \"top\"! {a=b}" EXACT [] {by="me"} ! why
exact_synonym: "old top" []
synonym: "summit" []
is_obsolete: false
[Typedef]
id: part_of
is_a: overlaps
[Instance]
id: X:9
name: mine
[Term]
  id:X:2
  is_a: X:1{by="me"}
  relationship:  BFO:0000050 X:3 ! part of
  relationship: part_of_something X:4
  is_obsolete:true
[Term]
id: X:1
alt_id: X\:0
"""
    ontology = read_ontology(saved(text))
    assert ontology.names == {"X:1": "root", "X:2": "X:2"}
    assert ontology.parents == {"X:2": ["X:1", "X:3"]}
    assert ontology.synonyms == {"X:1": ['the "top"! {a=b}', "old top"]}
    assert ontology.loose_synonyms == {"X:1": ["summit"]}
    assert (ontology.obsolete, ontology.merged_into) == ({"X:2"}, {"X:0": ["X:1"]})
