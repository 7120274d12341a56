"""Finding a table's header among its first rows, below any titles, comments and export details."""

from collections import Counter
from itertools import pairwise

from adasampling._io.delimited import Row
from adasampling._io.vocabulary import is_id_heading, is_number, is_word, names_ids
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_JUDGED_COLUMNS = 100


class _Body:
    """What the data looks like, judged from the later rows, which are clear of any preamble."""

    def __init__(self, rows: list[Row]) -> None:
        rows = [row for row in rows if not row.is_comment()] or rows
        self.rows = rows[len(rows) // 2 :]
        filled = [row.filled() for row in self.rows]
        self.left = min(positions[0] for positions in filled)
        self.width = max(map(len, filled))
        votes: Counter[int] = Counter()
        for row in self.rows:
            for position, cell in enumerate(row.cells[self.left : self.left + _JUDGED_COLUMNS], self.left):
                votes[position] += is_number(cell) - is_word(cell)
        self.numeric = {position for position, vote in votes.items() if vote > 0}

    def words_and_numbers(self, row: Row) -> tuple[int, int]:
        """Count what a row has in the numeric columns."""
        cells = [row.cells[position] for position in self.numeric if position < len(row.cells)]
        return sum(map(is_word, cells)), sum(map(is_number, cells))

    def breadth(self, row: Row) -> int:
        """Count the columns that a row would name. The corner above the ids may be blank."""
        filled = row.filled()
        return len(filled) + (filled[0] > self.left)


def find_header(rows: list[Row], unit: str) -> Row:
    """Take the first row, unless a better header comes before the data begins. No row is blank."""
    body = _Body(rows)
    header = rows[0]
    for row in rows[1:]:
        if _displaces(row, header, body):
            header = row
        elif not row.is_comment() and _begins_data(row, header, body):
            break
    words, numbers = body.words_and_numbers(header)
    is_data = not words and (numbers or len(body.numeric) > 1) and header is not rows[-1]
    if is_data and len(header.cells) + 1 != len(body.rows[0].cells) and not _numbers_are_names(header, body):
        raise AdaSamplingError(
            f"{unit} {header.line} holds values in place of column names. Set {argument('header_row')} "
            f"to {header.line} if these are the names, or to 0 if the table has no header."
        )
    return header


def _displaces(row: Row, header: Row, body: _Body) -> bool:
    words, numbers = body.words_and_numbers(row)
    is_headed = is_id_heading(row.cells[row.filled()[0]])
    holds_names = is_headed or words > numbers
    if header.is_comment():
        return holds_names or len(row.cells) != len(header.cells) or (row.is_comment() and not numbers)
    if row.is_comment() or body.breadth(row) <= body.breadth(header):
        return False
    if len(header.filled()) == 1:
        # A title, unless it is how write.table heads a single column.
        return holds_names or body.width > 2 or not (body.numeric or len(row.cells) == len(header.cells))
    if len(row.cells) == len(header.cells) + 1 and not is_headed:
        # write.table's header is one short, and must not lose to a row with one stray word.
        return holds_names and words > 1
    return holds_names


def _begins_data(row: Row, header: Row, body: _Body) -> bool:
    if len(row.filled()) >= max(body.width - 1, min(body.width, 3)):
        return True
    return body.words_and_numbers(row)[1] > 0 and body.numeric <= set(header.filled())


def _numbers_are_names(header: Row, body: _Body) -> bool:
    """Recognise time points, doses and column numbers."""
    corner, *names = [cell.strip() for cell in header.cells[body.left :]] or [""]
    if not corner or names_ids(corner):
        return True
    if len(names) < 3 or not all(name.isdecimal() and len(name) < 16 for name in names):
        return False
    is_rising = all(int(earlier) < int(later) for earlier, later in pairwise(names))
    return is_rising and all("." in "".join(row.cells[body.left + 1 :]) for row in body.rows)
