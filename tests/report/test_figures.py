"""What the page shows and exports is what the result holds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from adasampling._cli import main

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")


def test_a_figure_is_rounded_once_and_as_python_rounds_it(page, ranking):
    """All of these lie at, or a hair from, the middle between two figures that could be shown."""
    rng = np.random.default_rng(0)
    middles = (np.arange(9999, 1999, -40) + 0.5) / 10_000
    scores = middles + rng.choice([0, 1e-8, -1e-8, 3e-6, -3e-6], 200)
    table = ranking.table.assign(score=scores, held_out_rank=np.arange(200) + 0.5)
    page.open(replace(ranking, table=table))
    page.click("#set-table", "All")
    page.find("#set-table select").send_keys("250")
    assert page.column("set-table", 3) == [f"{score:.4f}" for score in scores]
    for place in (2, 3):
        page.click(f"#set-table tbody tr:nth-child({place + 1})")
        assert f"it ranked {place + 0.5:.0f}." in page.find("#set-detail").text
    exported = page.exported("set-table", "ranking")
    np.testing.assert_allclose(exported["score"], scores, rtol=0, atol=5.1e-7)
    assert exported["held_out_rank"].tolist() == table["held_out_rank"].tolist()


def test_a_set_has_the_same_figures_in_the_overview_and_on_its_own(page, screen):
    validation = screen.validation.assign(auroc=[0.91249, 0.8125, 0.52851], median_rank=[12.5, 13.5, 80.46])
    page.open(replace(screen, validation=validation))
    for place, name in enumerate(page.ids("sets-table")):
        page.click("#sets-table tbody", name)
        figures = dict(
            zip(page.texts("#sets-table th"), page.texts("#sets-table [aria-current] td"), strict=True)
        )
        verdict = page.find("#set-verdict").text
        assert f"AUROC of {figures['AUROC']} (95%" in verdict, place
        assert f"within the top {figures['Median rank']}." in verdict


@pytest.mark.parametrize("sets", ["one\n", "one\ntwo\n"], ids=["list", "sets"])
def test_an_export_has_the_kept_columns_and_the_reasons(page, study, sets, tmp_path):
    kept = {
        "note": [f"n{row}" for row in range(200)],
        "score": np.arange(200) / 7e6,
        "name": 10**8 + np.arange(200),
    }
    study.table.assign(**kept).to_csv(tmp_path / "table.tsv", sep="\t")
    members = {"one": study.known, "two": study.hidden}
    lines = ["\t".join([name, "", *members[name]]) for name in sets.split()]
    (tmp_path / "sets.gmt").write_text("\n".join(lines))
    words = ["rank", tmp_path / "table.tsv", "--positives", tmp_path / "sets.gmt", "--report", page.path]
    words += [word for name in kept for word in ("--keep-column", name)] + ["--cv", "2"]
    assert CliRunner().invoke(main, [*map(str, words)]).exit_code == 0
    page.browser.show(page.path)
    tables = {"set-table": "one"}
    if "two" in sets:
        page.click("#sets-table tbody", "two")
        tables = {"set-table": "two", "rows-table": "rows"}
    expected = pd.DataFrame(kept, study.table.index).set_axis(["note", "score (kept)", "name (kept)"], axis=1)
    for table, name in tables.items():
        assert page.texts(f"#{table} th")[-3:] == list(expected)
        exported = page.exported(table, name)
        pd.testing.assert_frame_equal(exported[list(expected)], expected.loc[exported.index])
        assert exported["why"].notna().all()
        page.click(f"#{table} thead", "score (kept)")
        assert page.ids(table)[0] == exported["score (kept)"].idxmax()


def test_an_export_has_each_source_of_the_chosen_set(page, screen):
    page.open(screen)
    page.click("#sets-table tbody", "second")
    page.search("set-table", "old-name, G61")
    table, expected = page.exported("set-table", "second"), screen["second"].explain("G61")
    assert table["set"].tolist() == ["second"] * 2
    assert table["other_ids"]["G150"] == "OLD-NAME"
    for source, (_, lift, reason) in expected.iterrows():
        assert table[f"{source}: lift"]["G61"] == round(lift, 2)
        assert table[f"{source}: reason"].fillna("")["G61"] == reason
