"""The page of checked labels, in a browser."""

import re
from dataclasses import replace

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")


def spots(labels):
    """Where each row lies on a map, in pixels from its top left."""
    points = labels.embedding.to_numpy()
    across, up = ((points - points.min(axis=0)) / np.ptp(points, axis=0)).T
    return np.column_stack([30 + 1140 * across, 870 - 840 * up]).tolist()


def coloured(page, labels):
    script = """const pen = new OffscreenCanvas(1200, 900).getContext('2d', {willReadFrequently: true});
        pen.drawImage(document.querySelector('#map canvas'), 0, 0);
        return arguments[0].map(([x, y]) => [...pen.getImageData(x, y, 1, 1).data.slice(0, 3)])"""
    return set(labels.table.index[np.ptp(page.run(script, spots(labels)), axis=1) > 60])


def test_the_matrix_the_rows_and_the_map_are_linked(page, labels):
    page.open(labels)
    flagged = labels.table.query("flagged")
    assert page.ids("rows-table") == flagged.sort_values("label_quality", kind="stable").index[:15].tolist()
    page.click("#rows-table", "Unlabelled")
    assert set(page.ids("rows-table")) == set(labels.table.index[-5:])
    page.click(f"#counts tbody tr:nth-child({page.texts('#counts tbody th').index('=mono') + 1})", "6")
    expected = flagged[flagged["label"] == "=mono"]
    assert set(page.ids("rows-table")) == set(expected.index)
    assert page.texts("#rows-detail .lifts strong")[0] == expected["suggested"].iloc[0] == "<b>T"
    page.travel(-1)
    page.click("#rows-table", "All")

    rightmost = labels.embedding.to_numpy()[:, 0].argmax()
    page.run(
        """const canvas = document.querySelector('#map canvas'), box = canvas.getBoundingClientRect();
        const [x, y] = arguments[0].map(pixels => pixels * box.width / 1200);
        canvas.dispatchEvent(new MouseEvent('click', {clientX: box.left + x, clientY: box.top + y}))""",
        spots(labels)[rightmost],
    )
    page.click("#map", "See its details")
    assert page.heading("rows-detail") == labels.table.index[rightmost]
    assert page.is_in_view("#rows-detail h3")
    page.find("#map select").send_keys("Novelty")
    assert "unlike every class" in page.find("#map").text


def test_the_map_follows_the_table(page, labels):
    page.open(labels)
    assert len(coloured(page, labels)) > 160
    page.click("#confusions-table tbody", "=mono")
    wanted, found = set(page.ids("rows-table")), coloured(page, labels)
    # A point or the ring may lie over the middle of another point.
    assert len(wanted) == 6
    assert len(found & wanted) >= 5
    assert len(found - wanted) <= 5
    assert page.texts("#map .legend li") == ["=mono", "<b>T"]
    assert "In colour: 6 of the rows" in page.find("#map").text


def test_of_many_labels_the_largest_confusion_is_shown(page, many_labels):
    page.open(many_labels)
    changes = many_labels.table.query("flagged").value_counts(["label", "suggested"])
    (given, suggested), count = changes.index[0], str(changes.iloc[0])
    assert suggested not in many_labels.summary().nlargest(40, "n_flagged").index
    assert page.texts("#confusions-table tbody td")[:3] == [given, suggested, count]
    down, across = page.texts("#counts tbody th"), page.texts("#counts thead th")
    assert len(down) <= 40
    cell = f"#counts tbody tr:nth-child({down.index(given) + 1}) td:nth-child({across.index(suggested) + 2})"
    assert page.texts(cell) == [count]


def test_the_matrices_of_many_labels_fit_on_paper(page, many_labels):
    page.browser.resize(720, 900)
    page.open(many_labels)
    style = page.find("style")
    page.run("arguments[0].textContent = arguments[0].textContent.replace('print {', 'all {')", style)
    widths = page.run("return [...document.querySelectorAll('.matrix')].map(node => node.offsetWidth)")
    assert len(widths) == 2
    assert max(widths) <= 720


def test_shares_of_wrong_labels_that_differ_are_explained(page, labels):
    table = labels.table.copy()
    table.attrs["noise_rate"] = 0.25
    page.open(replace(labels, table=table))
    script = "return [...document.querySelectorAll('#counts .warm')].map(cell => +cell.textContent)"
    n_flagged = sum(page.run(script))
    verdict = page.find(".verdict").text
    assert f"Flagged {n_flagged} of 175 labelled rows ({n_flagged / 175:.1%})" in verdict
    assert re.search(r"first estimate.* 25\.0%.*as in the confusion", verdict)
    assert "first estimated at 25.0%" in page.find("#methods-text").text
