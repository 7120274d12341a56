"""Finding the header of a table or a list among its first rows, below any titles and comments."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from adasampling._io.tables.delimited import Row
from adasampling._io.tables.options import Options
from adasampling._io.vocabulary import is_id_heading, is_number, is_symbol, is_word, names_ids
from adasampling._messages import first_few, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_JUDGED_COLUMNS = 100


class _Body:
    """What the data looks like, judged from the later rows, which are clear of any preamble."""

    def __init__(self, rows: list[Row], options: Options) -> None:
        rows = [row for row in rows if not row.is_comment()] or rows
        self.rows = rows[len(rows) // 2 :]
        self.wanted = options.id_column if options.is_list and is_word(str(options.id_column)) else None
        filled = [row.filled() for row in self.rows]
        self.left, self.width = min(positions[0] for positions in filled), max(map(len, filled))
        votes: Counter[int] = Counter()
        for row in self.rows:
            for position, cell in enumerate(row.cells[self.left : self.left + _JUDGED_COLUMNS], self.left):
                votes[position] += is_number(cell) - is_word(cell)
        self.numeric = {position for position, vote in votes.items() if vote > 0}
        self.numeric -= {self.left} if options.is_list else set()  # A list may mix symbols and Entrez ids.

    def words_and_numbers(self, row: Row) -> tuple[int, int]:
        """Count what a row has in the numeric columns."""
        cells = [row.cells[position] for position in self.numeric if position < len(row.cells)]
        return sum(map(is_word, cells)), sum(map(is_number, cells))

    def breadth(self, row: Row) -> int:
        """Count the columns that a row would name. The corner above the ids may be blank."""
        filled = row.filled()
        return len(filled) + (filled[0] > self.left)

    def heads_ids(self, row: Row) -> bool:
        """Recognise a heading for ids. "TP53, protein" has one too, but as a value."""
        first, *others = (row.cells[at] for at in row.filled()[:_JUDGED_COLUMNS])
        if is_id_heading(first) or self.wanted in row.cells:
            return True
        values = (cell for later in self.rows if later is not row for cell in later.cells[:_JUDGED_COLUMNS])
        is_id = first.isupper() or re.search(r"\d", first)
        return not is_id and any(map(is_id_heading, others)) and not any(map(is_id_heading, values))


def below_titles(rows: list[Row], gaps: list[int], options: Options) -> list[Row]:
    """Skip titles and details such as "Exported,today", which may be as wide as a narrow table or a list."""
    body, plain = _Body(rows, options), [row for row in rows if row.cells[0][:2] not in ("# ", "##")]
    titles = list(takewhile(_may_be_title, plain[:-1][:20]))
    for count, row in enumerate(plain[1 : len(titles) + 1], 1):
        first, above = titles[0], titles[:count]
        is_apart = any(above[-1].line < gap < row.line for gap in gaps)
        is_full = body.breadth(row) >= body.width - 1 and not any(map(is_number, row.cells))
        is_heading, has_names = is_full and body.heads_ids(row), body.words_and_numbers(row)[0] > 0
        is_start = is_sure = is_apart and (
            is_heading or (is_full and has_names and not row.cells[0].isupper())
        )
        if not (is_sure or body.heads_ids(first) or options.has_header):
            if is_heading:
                is_start = has_names or all(" " in t.cells[0] and not t.cells[0].isupper() for t in above)
            elif options.is_list and not has_names and (is_apart or len(first.filled()) == count == 1):
                is_start = first.is_sentence(is_apart) and all(is_symbol(r.cells[0]) for r in plain[count:])
        if is_start and row.cells != first.cells:
            if not (is_sure and count < 5) and any(
                len(title.filled()) >= body.breadth(row) for title in above
            ):
                way = argument("header", False) if options.is_list else f"{argument('header_row')} to 1"
                warn(f"Took {first_few(title.cells[0] for title in above)} for a title. If not, set {way}.")
            return rows[rows.index(row) :]
    return rows


def _may_be_title(row: Row) -> bool:
    return len(row.filled()) < 3 and bool(re.search("[a-z]{2}| ", row.cells[0]))


def find_header(rows: list[Row], options: Options, unit: str) -> Row | None:
    """Take the first row, unless a better header comes before the data begins. No row is blank."""
    body = _Body(rows, options)
    header = rows[0]
    for row in rows[1:]:
        if _displaces(row, header, body):
            header = row
        elif not row.is_comment() and _begins_data(row, header, body):
            break
    words, numbers = body.words_and_numbers(header)
    if options.is_list:
        may_be_names = len(header.cells) > 1 or (body.numeric and not header.cells[0].isupper())
        is_short = len(header.cells) == len(body.rows[0].cells) - 1 and not numbers and may_be_names
        has_names = body.width > 1 and (words > numbers or is_short or header.filled()[0] > body.left)
        return header if options.has_header or has_names or body.heads_ids(header) else None
    is_data = not words and (numbers or len(body.numeric) > 1) and header is not rows[-1]
    if is_data and len(header.cells) + 1 != len(body.rows[0].cells) and not _numbers_are_names(header, body):
        raise AdaSamplingError(
            f"{unit} {header.line} holds values in place of column names. Set {argument('header_row')} "
            f"to {header.line} if these are the names, or to 0 if the table has no header."
        )
    return header


def _displaces(row: Row, header: Row, body: _Body) -> bool:
    words, numbers = body.words_and_numbers(row)
    is_headed = body.heads_ids(row)
    holds_names = is_headed or words > numbers
    if header.is_comment():
        is_prose = row.is_comment() or " " in header.cells[0].removeprefix("# ")
        is_other = len(row.cells) != len(header.cells) or (is_prose and not numbers)
        is_named = body.heads_ids(header) and body.breadth(header) >= max(body.width - 1, 2)
        return is_headed or (holds_names and not row.is_comment()) or (is_other and not is_named)
    if (row.is_comment() and not is_headed) or body.breadth(row) <= body.breadth(header):
        return False
    if len(header.filled()) == 1:
        # A title, unless it is how write.table heads a single column.
        may_be_header = body.numeric or body.heads_ids(header) or len(row.cells) == len(header.cells)
        return body.width > 2 or (not row.cells[0].isdecimal() and (holds_names or not may_be_header))
    if len(row.cells) == len(header.cells) + 1 and not is_headed:
        # write.table's header is one short, and must not lose to a row with one stray word.
        return holds_names and words > 1
    # A header that names the ids and every measurement is complete, though a column of notes has no name.
    is_complete = header.filled()[0] == body.left and body.words_and_numbers(header)[0] == len(body.numeric)
    is_detail = len(header.filled()) == 2 and not body.heads_ids(header)  # as in "Exported,today"
    return is_headed or (holds_names and (is_detail or not is_complete))


def _begins_data(row: Row, header: Row, body: _Body) -> bool:
    if len(row.filled()) >= max(body.width - 1, min(body.width, 3)):
        return True
    return body.words_and_numbers(row)[1] > 0 and body.numeric <= set(header.filled())


def _numbers_are_names(header: Row, body: _Body) -> bool:
    """Recognise time points, doses and column numbers."""
    corner, *names = [cell.strip() for cell in header.cells[body.left :]] or [""]
    is_whole = len(names) > 2 and all(name.isdecimal() and len(name) < 16 for name in names)
    is_rising = is_whole and all(int(earlier) < int(later) for earlier, later in pairwise(names))
    has_fractions = all("." in "".join(row.cells[body.left + 1 :]) for row in body.rows)
    return not corner or names_ids(corner) or (is_rising and has_fractions)
