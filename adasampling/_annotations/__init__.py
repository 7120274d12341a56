"""How results are stored in an AnnData. ``docs/formats.md`` describes the format."""
