"""What goes wrong in mice that lack a gene, by organ system."""

from adasampling._io.databases.bundled import CodedSets
from adasampling.evidence._annotations import Annotations

# The top of the Mammalian Phenotype Ontology, as words that follow "mutant mice". "normal phenotype" and
# "no phenotypic analysis" have none, since they are no reason to suspect a gene.
_WORDS = {
    "MP:0001186": "have abnormal pigmentation",
    "MP:0002006": "have an altered risk of tumours",
    "MP:0003631": "have nervous system defects",
    "MP:0005367": "have kidney and urinary defects",
    "MP:0005369": "have muscle defects",
    "MP:0005370": "have liver and bile duct defects",
    "MP:0005371": "have limb, digit or tail defects",
    "MP:0005375": "have abnormal fat tissue",
    "MP:0005376": "have abnormal metabolism",
    "MP:0005377": "have hearing, balance or ear defects",
    "MP:0005378": "have abnormal growth or size",
    "MP:0005379": "have gland defects",
    "MP:0005380": "have defects as embryos",
    "MP:0005381": "have digestive defects",
    "MP:0005382": "have skull and face defects",
    "MP:0005384": "have cellular defects",
    "MP:0005385": "have heart and vessel defects",
    "MP:0005386": "have abnormal behaviour or movement",
    "MP:0005387": "have immune defects",
    "MP:0005388": "have lung and airway defects",
    "MP:0005389": "have reproductive defects",
    "MP:0005390": "have skeletal defects",
    "MP:0005391": "have eye defects",
    "MP:0005394": "have defects of taste or smell",
    "MP:0005397": "have blood cell defects",
    "MP:0010768": "have abnormal survival or ageing",
    "MP:0010771": "have skin and hair defects",
}


def mouse_systems(sets: CodedSets) -> Annotations:
    """Return annotations from the genes of each top-level term, given by its accession."""
    source = Annotations(sets, name="mouse", release="MGI, about 2019")
    source.wording = {term: f"mutant mice {_WORDS[term]}" if term in _WORDS else "" for term in sets.terms}
    return source
