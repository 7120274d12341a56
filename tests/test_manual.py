"""The check of the outputs that the manual shows. .ci/run runs the examples themselves."""

import runpy
from pathlib import Path

import pytest

pytest.importorskip("pty")
TOOL = runpy.run_path(str(Path(__file__).parents[1] / "tools" / "run_examples.py"))
SHOWN = "gene  score  rank\nMYH7   0.91  1,200\nMYL3   0.05  1,201\n"


@pytest.mark.parametrize(
    "printed",
    [
        "gene score rank\nMYH7 0.92 1,210\nMYL3 0.04 1,211\n",
        "gene  score  rank\nMYL3   0.05  1,200\nMYH7   0.91  1,201\n",
    ],
)
def test_last_digits_and_the_order_of_rows_may_differ(printed):
    assert TOOL["agree"](SHOWN, printed)


@pytest.mark.parametrize(
    ("old", "new"),
    [("0.91", "0.85"), ("0.05", "-0.05"), ("MYH7", "MYH6"), ("rank", "place"), ("1,201\n", "1,201\nTTN\n")],
)
def test_nothing_else_may(old, new):
    assert not TOOL["agree"](SHOWN, SHOWN.replace(old, new))


def test_a_stale_output_is_reported_or_rewritten(tmp_path):
    page = tmp_path / "page.md"
    text = "```python\nprint(6 * 7)\n```\n\n```text\n{}```\n\n"
    text += "```sh\ntest -t 1 && echo hi\n```\n\n```text\n{}```\n"
    page.write_text(text.format("7\n", ""))
    assert len(TOOL["run_page"](page)) == 2
    assert not TOOL["run_page"](page, rewrite=True)
    assert page.read_text() == text.format("42\n", "hi\n")
