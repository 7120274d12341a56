"""Reading a patient's terms and candidate genes. `docs/patient_files.md` describes the formats."""

from adasampling._patient_files.candidates import Candidates, read_candidates
from adasampling._patient_files.phenopacket import Phenopacket, read_phenopacket
from adasampling._patient_files.terms import read_terms

__all__ = ["Candidates", "Phenopacket", "read_candidates", "read_phenopacket", "read_terms"]
