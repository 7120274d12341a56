"""What the words in a biologist's table mean: missing values, numbers and names of id columns."""

import re
import unicodedata
from collections.abc import Iterable

# Text columns know few spellings, because "-" is a strand and "None" may be a class.
MISSING_TEXT = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"})
MISSING_NUMBER = frozenset(
    {word.lower() for word in MISSING_TEXT}
    | {"none", "missing", "filtered", "n.a.", "nd", "n.d.", "\\n", "-", "--", "–", "—", ".", "?"}
    | {"#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#na", "#nv"}
)

_NUMBER = (
    r"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d+)(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+|\ ?%)?"
    r"|[+-]?(?i:inf(?:inity)?)"
)
NUMBER = {
    ".": re.compile(_NUMBER.format(point=r"\.", group=","), re.ASCII),
    ",": re.compile(_NUMBER.format(point=",", group="."), re.ASCII),
}

_YES = re.compile(r"1|t(rue)?|y(es)?|x|\+|pos(itive)?|known|green|hit|sig(nificant)?|up|down|wahr|vrai")
_NO = re.compile(
    r"0|-1|f(alse)?|n[os]?|no[nt]?[ _-]?(sig|hit).*|neg(ative)?|un(known|label+ed)|maybe|red|amber"
    r"|unchanged|stable|falsch|faux"
)

MEMBER = re.compile(r"1(\.0)?|t(rue)?|y(es)?|x|wahr|vrai", re.IGNORECASE)
_NO_MEMBER = re.compile(r"0(\.0)?|f(alse)?|no?|falsch|faux", re.IGNORECASE)

_ID_NOUNS = (
    "id|identifier|name|symbol|accession|barcode|gene|protein|transcript|probe|probeset|site|phosphosite"
    "|substrate|sample|cell|entrez|ensembl|uniprot|refseq|hgnc|mgi|ncbi|rowname|positive|negative|alias|aliase"
    "|synonym|hugo"
)
_ID_QUALIFIERS = "known|official|approved|stable|previous|old|new|human|mouse|disease|candidate|row|feature"
_ID_HEADING = re.compile(rf"(?:(?:{_ID_NOUNS}|{_ID_QUALIFIERS})s? ?){{0,4}}(?:{_ID_NOUNS}|gene ?list)s?")
_CODE_HEADING = re.compile(r"(?:.* |gene|sample|cell|probe)?id|entrez.*")
# What R and pandas call a column of row names that they read without a heading.
NO_NAME = ("", "Unnamed: 0", "...1", "X")
COUNTER = re.compile(
    r"(?i)(s\.? ?|sl\.? ?|sr\.? ?|serial |row[ _]?)?(no|nr|n°|№)\.?|#|index|idx|serial|row([ _]?num(ber)?)?"
    r"|unnamed: 0(\.\d)?|level_0|(?-i:X\.\d|\.\.\.\d)"
)


def plain(cell: str) -> str:
    """Undo typography: wide digits, no-break spaces and the minus sign."""
    return (cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")).strip()


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING_NUMBER


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number with either decimal mark."""
    cell = plain(cell)
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def is_symbol(cell: str) -> bool:
    """Tell whether a cell looks like TP53 or Actb, which sets it apart from a phrase."""
    return " " not in cell and not cell.islower()


def is_id_heading(name: str) -> bool:
    """Tell whether a name, such as "Gene symbol", can only be a heading for ids and never an id."""
    return name not in ("IDS", "Ids") and bool(_ID_HEADING.fullmatch(_words(name)))  # IDS is a gene.


def is_code_heading(name: str) -> bool:
    """Tell whether whole numbers under this name, such as "entrez_id", are codes and not measurements."""
    return bool(_CODE_HEADING.fullmatch(_words(name)))


def names_ids(name: str) -> bool:
    return is_id_heading(name) or _words(name).endswith((" id", " symbol", " gene name", " gene names"))


def affirmative(cells: list[str]) -> str | None:
    """Return the spelling of yes in a column that says yes for some rows, and no or nothing for others."""
    answers = {cell.strip().lower().removesuffix(".0"): cell.strip() for cell in set(cells)}
    yes = sorted(filter(_YES.fullmatch, answers))
    no = [answer for answer in answers if _NO.fullmatch(answer) or is_missing(answer)]
    return (
        ",".join(map(answers.__getitem__, yes)) if yes and no and len(yes) + len(no) == len(answers) else None
    )


def are_flags(cells: Iterable[str]) -> bool:
    """Tell whether cells only say yes or no, as those of a matrix of members do."""
    filled = [cell for cell in set(cells) if not is_missing(cell)]
    return bool(filled) and all(MEMBER.fullmatch(cell) or _NO_MEMBER.fullmatch(cell) for cell in filled)


def _words(name: str) -> str:
    return re.sub(r"[\s_.:#()-]+", " ", name.lower()).strip()
