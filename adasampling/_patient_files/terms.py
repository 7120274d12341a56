"""Reading a patient's terms as people write them down. Names hold commas, so this is no list of ids."""

import csv
import re
from collections.abc import Iterator

from adasampling._io.source import opened
from adasampling._io.tables.delimited import Row, unwrap
from adasampling._io.tables.options import Options
from adasampling._io.tables.workbook import sheet_rows
from adasampling._messages import warn
from adasampling._patient_files.phenopacket import HPO_ID, Phenopacket, phenopacket_in
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

Terms = Iterator[tuple[str, bool]]
"""Each term, and whether it is excluded."""

# YAML and protobuf's text are recognised too, or their names and onsets would pass for terms.
_PHENOPACKET = re.compile(r"\A[\s\[]*\{|phenotypic_?features\"?\s*[:{]|^meta_?data\s*[:{]", re.I | re.M)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_PIECE_END = re.compile(r"([\t,;()]| - |(?=hp[:_])|(?<=^not) | (?=(?:excluded|negated)\s*$))", re.I)
_TITLE_ROWS = 10

# Headings and cells are compared in lower case, without spaces or punctuation.
_TERM = re.compile(r"(hpo?)?(term|phenotype|(phenotypic)?feature|symptom)?s?(id|code|name|label)?s?")
_PATIENT = re.compile(r"(patient|subject|individual|case|sample|proband)(id|name)?")
_ABSENT = re.compile(r"(is)?(excluded?|negated|absent|not(observed|present)?)(hpo)?(term|id)?s?")
_PRESENT = re.compile(r"(is)?(observed|present|included)(hpo)?(term|id)?s?")
_STATUS = re.compile(r"status|state|qualifier|presence|observation")
_YES, _NO = ("yes", "y", "true", "t", "1", "x"), ("no", "n", "false", "f", "0")


def read_terms(path: FilePath) -> Phenopacket:
    """Read a phenopacket, or a list or table of terms. A term is an HPO id, or else words as written."""
    with opened(path) as source:
        if source.format == "workbook":
            readings = [list(sheet_rows(source.take_bytes(), Options()))]
            typed = [Row(line, ["\t".join(cells)]) for line, cells in readings[0]]
        else:
            text = source.take_text(None)
            if _PHENOPACKET.search(text):
                return phenopacket_in(text)
            unwrap(lines := text.split("\n"))
            readings = [_split(lines, sep) for sep in "\t;,"]
            typed = [Row(number, [line]) for number, line in enumerate(lines, 1)]
        table = max(map(_from_header, readings), key=lambda rows: len(rows[0].filled()) if rows else 0)
        if table and len(table[0].filled()) > 1:
            terms = list(_tabled(table))
        else:
            is_titled = table and _TERM.fullmatch(_key("".join(table[0].cells)))
            terms = list(_listed([row for row in typed if not is_titled or row.line != table[0].line]))
        if not terms:
            raise AdaSamplingError("it holds no terms.")
        return Phenopacket._of(terms)


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower().removesuffix(".0"))


def _split(lines: list[str], sep: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    try:
        return [Row(reader.line_num, cells) for cells in reader]
    except csv.Error:
        raise AdaSamplingError(f"line {reader.line_num} is too long for a list of terms.") from None


def _from_header(rows: list[Row]) -> list[Row]:
    """Return the header and the rows below it, or nothing if there is no header."""
    rows = [row for row in rows if not row.is_blank()]
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        if not row.is_comment() and HPO_ID.search(" ".join(row.cells)):
            break
        keys = list(filter(None, map(_key, row.cells)))
        has_both = any(map(_PRESENT.fullmatch, keys)) and any(map(_ABSENT.fullmatch, keys))
        if has_both or any(map(_TERM.fullmatch, keys)):
            return [row, *(below for below in rows[at + 1 :] if not below.is_comment())]
    return []


def _tabled(rows: list[Row]) -> Terms:
    headings = list(map(_key, rows[0].cells))
    named = [at for at, name in enumerate(headings) if name and _TERM.fullmatch(name)]
    named.sort(key=lambda at: headings[at] in ("id", "name"))  # These may be the row's or the patient's.
    is_marked = any(map(_is_flag, headings))
    patients = set()
    for line, cells in rows[1:]:
        if any(map(str.strip, cells[len(headings) :])):
            raise AdaSamplingError(
                f"line {line} has more cells than the header. Put names that hold commas in quotes."
            )
        cells = [cell.strip() for cell in cells] + [""] * len(headings)
        row = list(zip(headings, cells, strict=False))
        patients |= {(name, cell) for name, cell in row if cell and _PATIENT.fullmatch(name)}
        if len(patients) > len(dict(patients)):
            raise AdaSamplingError(f"line {line} is of a second patient. Give one patient's rows.")
        if not is_marked and {"no", "false"} & set(map(_key, cells)):
            raise AdaSamplingError(
                f"line {line} says no, but not of what. Head that column observed or excluded, or delete it."
            )
        terms = _terms([cells[at] for at in named])
        marks = [_excludes(name, cell, line) for name, cell in row] if terms else []
        yield from ((term, any(marks)) for term in terms)
        for name, cell in () if terms else row:  # The two kinds may have a column each.
            if _PRESENT.fullmatch(name) or _ABSENT.fullmatch(name):
                is_mark = _key(cell) in _YES + _NO
                yield from ((term, bool(_ABSENT.fullmatch(name))) for term in _terms([cell]) if not is_mark)


def _terms(cells: list[str]) -> list[str]:
    """Return the ids in cells that say the same, or else the first cell's words."""
    ids = [f"HP:{digits}" for digits in HPO_ID.findall(" ".join(cells))]
    words = next((cell for cell in cells if re.search(r"[^\W\d_]", cell)), "")
    return ids or [" ".join(part.split()) for part in re.split("[;|]", words) if part.strip()]


def _is_flag(heading: str) -> bool:
    return any(pattern.fullmatch(heading) for pattern in (_ABSENT, _PRESENT, _STATUS))


def _excludes(heading: str, cell: str, line: int) -> bool:
    key, is_negative = _key(cell), bool(_ABSENT.fullmatch(heading))
    if _ABSENT.fullmatch(key):
        return True
    if not cell or _PRESENT.fullmatch(key) or not _is_flag(heading):
        return False
    if key not in _YES + _NO:
        raise AdaSamplingError(
            f"line {line} does not say whether its term is observed or excluded. Write one of those words, "
            "or yes or no."
        )
    return (key in _YES) == is_negative


def _listed(rows: list[Row]) -> Terms:
    in_excluded = False
    for number, (line,) in (row for row in rows if not row.is_comment()):
        line = _BULLET.sub("", line.partition(" #")[0]).replace('"', "")
        heading, _, rest = line.partition(":")
        if _ABSENT.fullmatch(_key(heading)) or _PRESENT.fullmatch(_key(heading)):
            is_excluded = bool(_ABSENT.fullmatch(_key(heading)))
            in_excluded = in_excluded if _key(rest) else is_excluded  # Alone, it heads the lines below.
            yield from ((term, is_excluded) for term in _terms([rest]))
            continue
        # A mark stands apart from the name, since "Absent speech" is a term that a patient has.
        pieces = _PIECE_END.split(line)
        keys = list(map(_key, pieces))
        if set(keys) & {"yes", "no", "true", "false"} or re.search(r"[\t,;][01]\s*$", line):
            raise AdaSamplingError(
                f"line {number} has a yes or no, but no header says of what. Add one, such as term and "
                "excluded, or write excluded beside the term."
            )
        is_mark = [bool(_ABSENT.fullmatch(key) or _PRESENT.fullmatch(key)) for key in keys]
        if any(is_mark):
            line = "".join(piece for piece, mark in zip(pieces, is_mark, strict=True) if not mark)
        terms = _terms([line.replace("()", "").strip(" \t,;-").replace("\t", ";")])
        is_marked = any(map(_ABSENT.fullmatch, keys))
        if is_marked and len(terms) > 1:
            raise AdaSamplingError(f"line {number} excludes one of several terms. Give each a line.")
        if HPO_ID.search(line) and not is_marked and re.match(r"\W*no ", HPO_ID.sub("", line), re.I):
            warn(f"Line {number} of the terms says 'no', but is not marked. If it is absent, add (excluded).")
        yield from ((term, is_marked or (in_excluded and not any(is_mark))) for term in terms)
