"""Where the bundled data is."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds the folder inside the package, and a checkout beside it.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"
