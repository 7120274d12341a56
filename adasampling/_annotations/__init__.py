"""How results are stored in an AnnData. ``docs/anndata.md`` describes the format."""
