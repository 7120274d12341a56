"""Splitting text that may be a table, or ids typed one a line, or ids pasted in a row."""

import re
from collections.abc import Iterator

from adasampling._io import limits
from adasampling._io.delimited import Row, find_separator, split_rows
from adasampling._io.values import unquoted
from adasampling._io.vocabulary import is_id_heading, is_number

_CODE_LIST = re.compile(r"(?:[\w.]+\s*(?:<-|=)\s*)?(?:c\((.*)\)|\[\s*([\"'\d].*)\])", re.DOTALL)


def split_list(lines: list[str], sep: str | None, is_table: bool) -> tuple[Iterator[Row], str]:
    lines = [_without_comment(line) for line in lines]
    content = [line for line in lines if line.strip() and not line.startswith("#")] or [""]
    if re.fullmatch(r'(""[,;\t])?"(x|V1)"|[,;\t][x0]', content[0].rstrip()):  # a vector from R or pandas
        position = lines.index(content[0])
        lines[position] = content[0] = re.sub("x|V1|0", "id", content[0])
    if code := _CODE_LIST.fullmatch("\n".join(content).strip()):
        return _pasted([code[1] or code[2] or ""], ",")
    if len(content) == 1 and not is_table and not any(len(line) > 1 and line[0] == "#" for line in lines):
        return _pasted(content, sep or _pasted_separator(content[0].strip()))
    found = sep or find_separator(lines)
    if sep or is_table or found == "\t" or _has_table_header(lines if found != " " else content, found):
        return split_rows(lines, found), found
    if any("," in re.sub(r'"[^"]*"', "", line) for line in content):
        rows = [row.cells for row in split_rows(content, ",") if not row.is_blank()] or [[]]
        has_values = any(map(is_number, rows[-1][1:])) and not "".join(rows[-1]).isdecimal()
        is_prose = any(", " in line for line in content) and not has_values
        is_even = len(set(map(len, rows))) == 1
        return (split_rows(lines, ","), ",") if is_even and not is_prose else _pasted(content, ",")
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


def _has_table_header(lines: list[str], sep: str) -> bool:
    """Semicolons and spaces occur inside ids, so they separate columns only under a header that says so."""
    if sep == " ":
        first, last = lines[0].split(), lines[-1].split()
        is_named = len(first) > 1 and is_id_heading(first[0]) and not is_id_heading(lines[0])
        is_from_r = re.match(r'"[^"]*" +\S', lines[-1].strip())
        return bool(is_from_r) or (is_named and first[0] != last[0] and not any(map(is_number, first)))
    top = [list(map(unquoted, line.split(sep))) for line in lines if sep in line.rstrip(sep + " ")][:1]
    return any(not names[0] or any(map(is_id_heading, names)) for names in top)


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
    cells = (cell for line in lines for cell in token.findall(line))
    return (Row(number, [cell]) for number, cell in enumerate(cells, 1)), "\n"
