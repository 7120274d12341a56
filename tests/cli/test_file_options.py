"""What a reader advises can be typed on the command line."""

import re
from itertools import pairwise
from pathlib import Path

RANK = "rank genes.csv --positives known.txt --cv 0 --ensemble 2"


def test_the_advice_for_one_of_two_networks_works(run, study):
    pairs = list(pairwise(study.table.index))
    Path("plain.csv").write_text("from,to\n" + "".join(f"{a},{b}\n" for a, b in pairs))
    rows = "".join(f"P{n},{a},Q{n},{b}\n" for n, (a, b) in enumerate(pairs))
    Path("my edges.csv").write_text("Protein A,Gene A,Protein B,Gene B\n" + rows)
    command = f"{RANK} --network plain.csv --network 'my edges.csv'"
    advice = re.search(r"--file-option .*'", " ".join(run(command, 1).stderr.split()))[0]
    assert "listed in 'Gene A' and 'Gene B'" in run(f"{command} {advice}").stderr


def test_options_of_sets_have_their_types_and_are_checked(run, study):
    rows = "".join(f"{a},{b}\n" for a, b in zip(study.known, study.table.index[::-1], strict=False))
    Path("sets.csv").write_text("ONE,TWO\n" + rows)
    command = f"{RANK} --annotations sets.csv"
    assert "--file-option sets.csv wide True" in " ".join(run(command, 1).stderr.split())
    assert "2 sets" in run(f"{command} --file-option sets.csv wide True").stderr
    assert "'columns'" in run(f"{command} --file-option sets.csv colums 1,2", 1).stderr
    assert "not a valid integer" in run(f"{command} --file-option sets.csv header_row x", 2).stderr
    assert "no file of sets or evidence" in run(f"{command} --file-option genes.csv sep tab", 2).stderr


def test_a_list_of_most_rows_is_questioned(run, study):
    Path("known.txt").write_text("\n".join(study.table.index[10:]))
    assert "--list-where" in run(RANK).stderr
