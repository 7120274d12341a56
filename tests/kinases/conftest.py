import pytest


@pytest.fixture
def write(tmp_path):
    """Write a file in which | stands for a tab."""

    def written(*lines, name="table.txt"):
        path = tmp_path / name
        path.write_text("\n".join(lines).replace("|", "\t") + "\n")
        return path

    return written
