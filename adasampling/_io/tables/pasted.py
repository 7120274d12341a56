"""Splitting text that may be a table, or ids typed one a line, or ids pasted in a row."""

import re
from collections.abc import Iterator
from itertools import chain

from adasampling._io import limits
from adasampling._io.layouts import list_layout
from adasampling._io.tables.delimited import Row, find_separator, split_rows
from adasampling._io.tables.values import unquoted
from adasampling._io.vocabulary import affirmative, is_id_heading, is_number, is_symbol, is_word

# What R and pandas write above a vector. A bare x is an id if other letters follow.
_VECTOR_HEADER = re.compile(r'((""[,;\t])?"(x|V1)"|[,;\t][x0]|x(?=\n[^x].))\s*\n')
_BULLET = re.compile(r'^ *([-*•]|\d+[.)]|\[\d+\]) +(?=[\w"])')
_FRACTION = re.compile(r"-?\d+[.,]\d+([eE][+-]?\d+)?")
_SITE = re.compile(r";[STYK]\d+\b|^[^;]*;\d+(;[^;]*)?$")
_CODE_LIST = re.compile(r"(?:[\w.]+\s*(?:<-|=)\s*)?(?:c\((.*)\)|\[\s*([\"'\d].*)\])", re.DOTALL)


def split_list(lines: list[str], sep: str | None, is_table: bool) -> tuple[Iterator[Row], str]:
    lines = [_without_comment(line) for line in lines]
    if lines[1:] and lines[1].startswith("> ") and not lines[0].startswith(">"):
        lines[:2] = "#", "#"  # MSigDB puts a set's name and description above its genes.
    if all(_BULLET.match(line) for line in lines[1:] if line.strip("# ")) and any(lines[1:]):
        lines = [_BULLET.sub("", line) for line in lines]
    content = [line for line in lines if line.strip() and not line.startswith("#")] or [""]
    if _VECTOR_HEADER.match("\n".join(content[:2]) + "\n"):
        position = lines.index(content[0])
        lines[position] = content[0] = re.sub("x|V1|0", "id", content[0])
    if code := _CODE_LIST.fullmatch("\n".join(content).strip()):
        return _pasted([code[1] or code[2] or ""], ",")
    is_table = is_table or bool(list_layout(content[0].split("\t", 1000)))
    if len(content) == 1 and not is_table and not any(len(line) > 1 and line[0] == "#" for line in lines):
        sep = sep or _pasted_separator(content[0].strip())
        if not _is_lone_header(content[0], sep):
            return _pasted(content, sep)
    found = sep or find_separator(lines)
    if sep or is_table or found == "\t" or _has_columns(lines if found != " " else content, found):
        return split_rows(lines, found), found
    if any("," in re.sub(r'"[^"]*"', "", line) for line in content):
        return (split_rows(lines, ","), ",") if _has_columns(lines, ",") else _pasted(lines, ",")
    if not any(";" in line.rstrip("; ") for line in content):
        lines = [line.rstrip("; ") for line in lines]  # Trailing separators, since no id here has a part two.
    return (Row(number, [line]) for number, line in enumerate(lines, 1)), "\n"


def _without_comment(line: str) -> str:
    """Reduce a comment to "#", unless it is a header or the version of a GCT file."""
    if not line.lstrip().startswith("#"):
        return re.sub(r' #(?:[\sA-Za-z][^"\t]*)?$', "", line)  # But "Mouse #3" is an id.
    cells = re.split(r"\t|[,;](?! )", line.strip())
    is_header = len(cells) > 1 and (cells[0] == "#" or any(map(is_id_heading, cells)))
    return line.lstrip() if is_header or cells[0] in ("#1.2", "#1.3") else "#"


def _has_columns(lines: list[str], sep: str) -> bool:
    """Commas also separate ids, and semicolons and spaces occur inside them. Columns need some proof."""
    lines = [line.strip() for line in lines[:200] if line.strip() not in ("", "#")] or [""]
    rows = [list(map(unquoted, line.split(sep))) for line in lines]
    later = rows[max(0, min(len(rows) // 2, len(rows) - 2)) :]
    values = [cell for row in later for cell in row[1:]]
    is_even = len(set(map(len, later))) == 1 and len({row[0] for row in later}) == len(later) > 1
    if is_even and (
        any(map(_FRACTION.fullmatch, values)) or affirmative([row[-1] for row in rows if row[1:]])
    ):
        return True
    if sep != "," and re.match(rf'"[^"]*"{re.escape(sep)} *\S', lines[-1]):  # R quotes text.
        return True
    if sep == " ":
        first, last = lines[0].split() or [""], rows[-1]
        is_named = len(first) > 1 and is_id_heading(first[0]) and not is_id_heading(lines[0])
        is_numbered = is_id_heading(lines[0]) and re.fullmatch(r"\d+ [A-Z0-9]\S+", lines[-1])
        return bool(is_numbered) or (is_named and first[0] != last[0] and not any(map(is_number, first)))
    top = [row for row in rows[:20] if any(row[1:]) or not values]
    if top and (not top[0][0] or any(is_id_heading(name) for row in top for name in row)):
        return bool(values) or not is_id_heading(lines[0])
    is_mixed = all(any(map(is_number, row)) and any(map(is_word, row)) for row in later)
    is_grid = len(set(map(len, rows))) == 1 and not any(", " in line for line in lines)
    if sep == ";":  # Sites and protein groups have semicolons too, but no plain words and no header.
        others = [row for line, row in zip(lines, rows, strict=True) if not _SITE.search(line)]
        is_headed = is_mixed and rows[0] in others[:1] and not any(map(is_number, rows[0]))
        has_words = not all(map(is_symbol, chain(*others)))
        return len(set(map(len, rows))) == 1 and any(values) and len(rows) > 1 and (is_headed or has_words)
    return sep == "," and (is_grid or (is_even and is_mixed))


def _is_lone_header(line: str, sep: str) -> bool:
    """Tell ``gene,source,score``, a table without rows, from ``genes, Actb, Myc`` and ``gene,TP53,MYC``."""
    cells = list(map(unquoted, line.split(sep)))
    others = [cell for cell in cells if cell and not is_id_heading(cell)]
    n_ids = sum(is_symbol(cell) and (cell.isupper() or cell[-1].isdigit()) for cell in others)
    n_words = sum(not is_symbol(cell) for cell in others)
    return any(map(is_id_heading, cells)) and ", " not in line and bool(others) and n_ids <= n_words


def _pasted_separator(line: str) -> str:
    if "\t" in line or "," in line:
        return "\t" if "\t" in line else ","
    if is_id_heading(line) or (unquoted(line) != line and not re.search(r"[\"'][ ;]+[\"']", line)):
        return "\n"
    parts = line.split(";")
    # 7157;672 and 7157;672;1956; are Entrez ids, but 100043914;88; is a site.
    is_site = not all(map(str.isdecimal, parts[:3])) and re.search(r";[STYK]?\d+(;|$)", line)
    return " " if is_site or len(parts) == 1 else ";"


def _pasted(lines: list[str], sep: str) -> tuple[Iterator[Row], str]:
    token = re.compile(rf'"[^"\n]*"|[^\s{re.escape(sep)}][^\n{re.escape(sep)}]*')
    limits.check(sum(line.count(sep) for line in lines), limits.ROWS, "ids")
    cells = (cell for line in lines if line[:1] != "#" for cell in token.findall(line) or [""])
    return (Row(number, [cell]) for number, cell in enumerate(cells, 1)), "\n"
