import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes, exactly as given, and return the path."""

    def save(content, name="input.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    """Save a workbook with a sheet of rows for each keyword, and return the path."""
    from openpyxl import Workbook

    def save(**sheets):
        book = Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "input.xlsx")
        return tmp_path / "input.xlsx"

    return save
