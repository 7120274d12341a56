"""The forms in which two spellings of an id are compared."""

import re
from typing import Any

_ENSEMBL_VERSION = re.compile(r"^(ens[a-z]*\d{6,})\.\d+")


def as_text(given: Any) -> str:
    # An Entrez id arrives as 7157, "7157" or, from a column with gaps, 7157.0.
    return str(int(given)) if isinstance(given, float) and given.is_integer() else str(given)


def trimmed(given: Any) -> str:
    return " ".join(as_text(given).replace("\u200b", "").replace("\ufeff", "").split())


def folded(given: Any) -> str:
    return trimmed(given).casefold()


def bare(given: Any) -> str:
    """Fold, and drop the version of an Ensembl id."""
    # A table has tens of thousands of ids, nearly all of them clean.
    is_clean = type(given) is str and given.isalnum()
    text = given.casefold() if is_clean else folded(given)
    return _ENSEMBL_VERSION.sub(r"\1", text) if text.startswith("ens") else text
