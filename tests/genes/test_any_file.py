from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adasampling import AdaSamplingError, read_aliases, read_gene_sets, read_network

HEADERS = [
    "",
    "protein1 protein2 combined_score\n",
    "a\tb\tweight\n",
    "hpo_id\thpo_name\tgene_symbol\tncbi_gene_id\tdisease_id\n",
    "Entity type\tGene Symbol\tLevel4\tGEL_Status\n",
    "hgnc_id\tsymbol\tsymbol\tprev_symbol\n",
    "!gaf-version: 2.2\n",
]
CELLS = st.sampled_from(
    ["", " ", "A", "B", "1", "-2", "0,5", "gene", "set", "#", '"', "GO:1", "two words", "é"]
)
ROWS = st.lists(st.lists(CELLS, max_size=5), max_size=5)


@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(HEADERS), ROWS, st.sampled_from("\t,; "), st.sampled_from(["txt", "sif", "gmt"]))
def test_any_text_gives_a_result_or_our_error(write, header, rows, sep, suffix):
    path = write(header + "\n".join(map(sep.join, rows)), f"file.{suffix}")
    with suppress(AdaSamplingError):
        edges = read_network(path)
        assert (edges["a"] != edges["b"]).all()
        assert (edges["weight"] >= 0).all()
    with suppress(AdaSamplingError):
        assert any(read_gene_sets(path).values())
    with suppress(AdaSamplingError):
        assert len(read_aliases(path))
