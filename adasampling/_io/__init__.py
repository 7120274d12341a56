"""Reading and writing files. `docs/files.md` describes the formats, options and limits."""

from adasampling._io.databases.aliases import read_aliases
from adasampling._io.databases.gene_sets import read_gene_sets
from adasampling._io.databases.lists import read_ids
from adasampling._io.databases.networks import read_network
from adasampling._io.output import TABLE_SUFFIXES, atomic_output, check_output
from adasampling._io.tables.h5ad_output import check_writable, write_anndata
from adasampling._io.tables.readers import read_data, read_table
from adasampling._io.tables.writers import write_table

__all__ = [
    "TABLE_SUFFIXES",
    "atomic_output",
    "check_output",
    "check_writable",
    "read_aliases",
    "read_data",
    "read_gene_sets",
    "read_ids",
    "read_network",
    "read_table",
    "write_anndata",
    "write_table",
]
