import click
import pytest
from click.testing import CliRunner

from adasampling._cli import main

OPTIONS = [
    (name, option)
    for name, command in main.commands.items()
    for option in command.params
    if isinstance(option, click.Option)
]


def test_no_flag_of_any_command_drops_a_value():
    for name, option in OPTIONS:
        if not (option.multiple or option.is_flag):
            result = CliRunner().invoke(main, [name, option.opts[0], "1", option.opts[-1], "2"])
            assert "takes one value, but was given '1' and '2'" in result.stderr, (name, option)
        for opposite in option.secondary_opts:
            result = CliRunner().invoke(main, [name, option.opts[0], opposite])
            assert f"or {opposite}." in result.stderr, (name, option)


def test_an_identical_repeat_is_harmless(run, study):
    study.table.to_csv("more.csv")
    once = "rank genes.csv --positives known.txt --cv 0 --ensemble 2 --features more.csv --no-progress"
    assert run(f"{once} --cv=0 --features more.csv --no-progress").stdout == run(once).stdout


@pytest.mark.parametrize("flags", ["--param C=1 --param C=2", "-oa.tsv --output=b.tsv"])
def test_other_ways_to_say_two_things(run, flags):
    assert "given" in run(f"rank genes.csv --positives known.txt {flags}", status=2).stderr


def test_top_keeps_a_known_row_among_the_candidates(run, study, tmp_path):
    others = study.table.index.difference(study.known)[:5]
    (tmp_path / "mine.txt").write_text("\n".join([study.known[0], *others]))
    table = run(
        "rank genes.csv --positives known.txt --candidates mine.txt --top 2 --cv 0 --ensemble 2"
    ).table
    assert table.index[table["known"]].tolist() == [study.known[0]]
    assert len(table) == 3
