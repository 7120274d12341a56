import gzip
import tracemalloc
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import adasampling as ada
from adasampling._patient_files import Candidates, read_candidates
from adasampling._patient_files.vcf import vcf_verdicts

CSQ = '##INFO=<ID=CSQ,Number=.,Type=String,Description="From VEP. Format: Allele|Consequence|SYMBOL|Gene">'
ANN = "##INFO=<ID=ANN,Number=.,Description=\"Annotations: 'Allele | Annotation | Gene_Name | Gene_ID' \">"


def vcf(*records, header=CSQ, samples=("SECRET",)):
    """A record is REF, ALT, FILTER, INFO and the genotypes, parted by spaces."""
    names = ["#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"] + ["FORMAT"] * bool(samples) + list(samples)
    lines = ["##fileformat=VCFv4.2", "##source=SECRET", header, "\t".join(names)]
    for ref, alt, passed, info, *calls in map(str.split, records):
        genotypes = ["GT:DP"] * bool(calls) + [f"{call}:9" for call in calls]
        lines.append("\t".join(["chrSECRET", "98765", "rsSECRET", ref, alt, ".", passed, info, *genotypes]))
    return "\n".join(lines) + "\n"


@pytest.fixture
def read(tmp_path):
    def read_saved(content, **options):
        path = tmp_path / "SECRET"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_candidates(path, **options)

    return read_saved


def in_blocks(data):
    """As bgzip packs: many gzip members, of which the last is empty."""
    return b"".join(gzip.compress(data[at : at + 50]) for at in range(0, len(data) + 50, 50))


@pytest.mark.parametrize("pack", [bytes, gzip.compress, in_blocks, lambda data: data.replace(b"\n", b"\r\n")])
def test_a_vcf_gives_genes_and_counts_and_nothing_else(read, pack):
    text = vcf(
        "C T PASS DP=3;CSQ=T|missense|SCN1A|E1,T|intron|SCN1A|E1,T|intron||E2;X=SECRET 0/1",
        "C T . OLD_CSQ=T|missense|OLD|;CSQ=T|missense|TTN| 1|1",
        "C T PASS CSQ=T|missense|A| 0/0",
        "C T SECRET CSQ=T|missense|B| 0/1",
        "C T PASS CSQ=T|missense|C| ./.",
        "C T PASS CSQ=T|intergenic_variant|| 1",
        "C T PASS . 1",
    )
    note = (
        "Took 3 genes from 2 of 7 VCF records. Left out 1 not carried, 1 with a failed filter, "
        "1 without a genotype, 1 in no gene and 1 without annotation."
    )
    assert read(pack(text.encode())) == Candidates(["SCN1A", "E2", "TTN"], [note])


@pytest.mark.parametrize(
    ("header", "record", "genes"),
    [
        (CSQ, "C CC,CCC . CSQ=C|x|A|,CC|x|B| 0/1", ["A"]),
        (CSQ, "CA C,CAA . CSQ=-|x|A|,AA|x|B| ./2", ["B"]),
        (CSQ, "CA C,TA . CSQ=C|x|A|,TA|x|B| 1", ["A"]),
        (CSQ, "CA C,CAA . CSQ=-|x|A|,A|x|B| 0/2", ["B"]),
        (CSQ, "C <DEL> . CSQ=deletion|x|A| 0/1", ["A"]),
        (CSQ, "C T . CSQ=G|x|A|,T|x|B| 0/1", ["B"]),
        (CSQ.replace("Gene", "ALLELE_NUM"), "CAA C,CA . CSQ=-|x|A|1,-|x|B|2 0|2", ["B"]),
        (CSQ.replace("Allele|Consequence|SYMBOL", "SYMBOL|Consequence|Allele"), "C T . CSQ=A|x|T| 1", ["A"]),
        (ANN, "C CC,CCC . ANN=CC|x|A|,CCC|x|B| 0/1", ["A"]),
        (ANN, "C T . ANN=T|intergenic_region|A-B|,T|gene_fusion|HLA-A&C| 0/1", ["HLA-A", "C"]),
    ],
)
def test_entries_belong_to_their_allele(read, header, record, genes):
    assert read(vcf(record, header=header)).genes == genes


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(".01234"), min_size=1, max_size=3), st.sampled_from("/|"))
def test_any_genotype_gives_the_genes_of_its_alleles(calls, joint):
    text = vcf(f"C A,G,T,* . CSQ=A|x|1|,G|x|2|,T|x|3| {joint.join(calls)}")
    (verdict,) = vcf_verdicts(text.splitlines(), None)[0]
    reason = "without a genotype" if "." in calls else "not carried"
    assert verdict == (sorted(set(calls) & set("123")) or reason)


def test_samples(read):
    text = vcf("C T . CSQ=T|x|A| 0/1 0/0", "C T . CSQ=T|x|B| ./. 1/1", samples=["SECRET", "1"])
    for sample, genes in [("SECRET", ["A"]), (1, ["A"]), ("1", ["B"]), ("2", ["B"]), (None, ["A", "B"])]:
        found = read(text, sample=sample)
        assert found.genes == genes
        assert "SECRET" not in repr(found)
    assert "2 samples" in found.notes[1]
    assert "sample=1" in found.notes[1]
    sites = read(vcf("C T,G . CSQ=T|x|A|,G|x|B|", samples=()))
    assert sites.genes == ["A", "B"]
    assert "no samples" in sites.notes[1]


GOOD = vcf("C T . CSQ=T|x|A| 0/1")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (vcf("C T . . 0/1", header="##x"), {}, "Annotate it with VEP"),
        (vcf("C T . CSQ=T|x|A| 0/0"), {}, "no gene.*1 not carried"),
        (vcf("C T,G . CSQ=T|x|A| 0/2"), {}, "1 annotated only for another allele"),
        (vcf("C T . CSQ=T|x|A| 0/2"), {}, "line 5"),
        (vcf("C T . CSQ=T|x|A| SECRET"), {}, "line 5"),
        (vcf("C T . CSQ=SECRET 0/1"), {}, "line 5"),
        (GOOD[:-20], {}, "line 5 has 8 columns"),
        (gzip.compress(GOOD.encode(), mtime=0)[:-9], {}, "not a complete"),
        (GOOD.encode("utf-16"), {}, "UTF-8"),
        (b"BCF\x02\x02", {}, "bcftools"),
        (GOOD, {"sample": 2}, "1 sample, and sample matches none"),
        (GOOD, {"column": 1}, "Leave out column"),
        ("TTN\nSCN1A\n", {"sample": 1}, "not a VCF"),
        ('{"id": "SECRET"}', {}, "is JSON"),
    ],
)
def test_an_error_names_the_cause_and_quotes_nothing(read, content, options, cause):
    with pytest.raises(ada.AdaSamplingError, match=cause) as caught:
        read(content, **options)
    assert "SECRET" not in str(caught.value).partition(": ")[2]


def test_a_vcf_is_not_held_in_memory(read):
    text = vcf(*[f"C T . X={'x' * 2000};CSQ=T|x|A| 0/1"] * 2000)
    packed = gzip.compress(text.encode())
    tracemalloc.start()
    found = read(packed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.genes == ["A"]
    assert peak < len(text) / 4


ANNOVAR = """Chr Start End Ref Alt Func.refGene Gene.refGene Func.ensGene Gene.ensGene Otherinfo
2 10 10 C T exonic SCN1A exonic ENSG1 het 50
2 20 20 C T intergenic KCNQ2;EEF1A2 intergenic ENSG2;ENSG3 het 50
2 30 30 C T exonic;splicing MYH11;NDE1(NM_1:c.1A>G,NM_2:c.1A>G) intergenic NONE;ENSG4 het 50
2 40 40 C T intronic SCN1A intronic ENSG1 hom 50
"""
VEP = """##VEP
##Extra
#Uploaded_variation Location Allele Gene Feature Feature_type Consequence Extra
v1 2:10 T ENSG1 ENST1 Transcript missense_variant IMPACT=LOW;SYMBOL=SCN1A;SYMBOL_SOURCE=HGNC
v2 2:20 T - - - intergenic_variant IMPACT=MODIFIER
v3 2:30 T ENSG2 ENST2 Transcript intron_variant IMPACT=MODIFIER
"""
VEP_TAB = (
    "#Uploaded_variation Gene Consequence SYMBOL\nv1 ENSG1 intron_variant TTN\nv2 - intergenic_variant -\n"
)
EXOMISER = """#RANK ID GENE_SYMBOL ENTREZ_GENE_ID MOI EXOMISER_GENE_COMBINED_SCORE
1 TTN_AD TTN 7273 AD 0.9
2 AARS_AR AARS 16 AR 0.8
3 TTN_AR TTN 7273 AR 0.2
"""


@pytest.mark.parametrize(
    ("text", "column", "genes"),
    [
        ("TTN\nSCN1A\nTTN\n", None, ["TTN", "SCN1A"]),
        (ANNOVAR, None, ["SCN1A", "MYH11", "NDE1"]),
        (ANNOVAR, "Gene.ensGene", ["ENSG1"]),
        (VEP, None, ["SCN1A", "ENSG2"]),
        (VEP, "Gene", ["ENSG1", "ENSG2"]),
        (VEP_TAB, None, ["TTN"]),
        (EXOMISER, None, ["TTN", "AARS"]),
        (EXOMISER, 4, ["7273", "16"]),
    ],
)
def test_tables(read, text, column, genes):
    assert read(text.replace(" ", "\t"), column=column).genes == genes


@pytest.mark.parametrize("text", [EXOMISER, VEP_TAB])
def test_a_table_that_a_spreadsheet_saved(read, text):
    genes = read(text.replace(" ", "\t")).genes
    rows = [line.split() for line in text.splitlines()]
    assert read("\n".join(";".join(f'"{cell}"' for cell in row) for row in rows)).genes == genes
    book, saved = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    assert read(saved.getvalue()).genes == genes
