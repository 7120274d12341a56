"""Finding one's way, in a browser: the history, the keyboard and a phone."""

import re

import pytest
from selenium.webdriver import Keys

pytestmark = pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
KINDS = ["ranking", "kinome", "labels", "many_labels", "activities"]


def view(page):
    """All that the reader has typed, picked or chosen."""
    typed = page.run("return [...document.querySelectorAll('input, select')].map(node => node.value)")
    return typed, page.texts("[aria-pressed=true], [aria-sort], .explorer tbody, .detail, #set-name")


def test_back_a_reload_and_the_address_return_to_the_view(page, ranking):
    page.open(ranking)
    page.search("set-table", "G2")
    page.click("#set-table", "Candidates")
    page.click("#set-table thead", "Row")
    page.click("#set-table tbody", "G21")
    before = view(page)
    page.click("#set-detail", "G8")
    after = view(page)
    assert page.heading("set-detail") == "G8"
    page.travel(-1)
    assert view(page) == before != after
    page.click("nav", "Methods")
    assert page.is_in_view("#methods h2")
    page.travel(-1)
    assert page.is_in_view("#set-detail h3")
    page.browser.refresh()
    page.browser.wait_until_built()
    assert view(page) == before
    page.browser.show(page.browser.current_url)
    assert view(page) == before
    assert page.is_in_view("#set-detail h3")


def test_back_returns_from_a_set_to_the_row_that_led_there(page, screen):
    page.open(screen)
    page.search("rows-table", "G45, G46")
    page.click("#rows-table tbody", "G46")
    before = view(page)
    page.click("#rows-detail", "noise")
    after, address = view(page), page.browser.current_url
    assert page.texts("#set-name, #set-detail h3") == ["noise", "G46candidate"]
    assert page.is_in_view("#set-detail h3")
    page.travel(-1)
    assert view(page) == before
    assert page.is_in_view("#rows-detail table button")
    page.travel(1)
    assert view(page) == after
    page.browser.show(address)
    assert view(page) == after


def test_an_address_that_does_not_fit_opens_the_usual_view(page, labels):
    page.open(labels)
    usual = view(page)
    nonsense = "rows.row=x&rows.turn=-1&rows.page=-3&rows.size=7&rows.up=y&rows.label=z&map.colour=w&at=v%"
    for ending in (nonsense, "classes"):
        page.browser.show(f"{page.path.as_uri()}#{ending}")
        assert view(page) == usual
    assert page.is_in_view("#classes h2")


def test_the_address_catches_up_with_a_key_that_is_held(page, ranking):
    page.open(ranking)
    page.press("/", Keys.ENTER, Keys.DOWN * 40)
    page.browser.wait(lambda: f"set.row={page.heading('set-detail')}&" in page.browser.current_url)


@pytest.mark.parametrize("size", [(1300, 600), (360, 640)], ids=["desk", "phone"])
def test_the_details_of_a_low_row_open_in_view(page, ranking, size):
    page.browser.resize(*size)
    page.open(ranking)
    page.find("#set-table select").send_keys("50")
    for place, block in ((30, "center"), (49, "start"), (0, "end")):
        name = page.ids("set-table")[place]
        page.click(f"#set-table tbody tr:nth-child({place + 1})", block=block)
        assert page.heading("set-detail") == name
        assert page.is_in_view("#set-detail h3")
        if size[0] < 1000:
            page.click("#set-detail", "↑ Back")
        assert page.is_in_view('#set-table [aria-current="true"] button')


def test_the_keyboard_chooses_rows_and_enters_their_details(page, ranking):
    page.open(ranking)
    ids = ranking.table.query("not known").index
    page.press("/", Keys.ENTER, Keys.DOWN, Keys.DOWN, Keys.UP, Keys.PAGE_DOWN)
    assert page.focused() == page.heading("set-detail") == ids[16]
    page.press("/", "G20", Keys.ENTER, Keys.ENTER)
    page.press(Keys.TAB, Keys.ENTER)
    assert page.texts("#set-detail h3 .tag") == ["known"]
    page.press(Keys.ESCAPE)
    assert page.focused() == page.heading("set-detail")
    page.click("#set-table", "Next")
    page.press(Keys.ENTER * 20)
    assert page.focused() == "Next"


def test_the_arrow_keys_move_through_a_heatmap(page, screen):
    page.open(screen)
    sets, rows = page.ids("sets-table"), page.texts(".heat thead th")
    page.run("document.querySelector('.heat [tabindex=\"0\"]').focus()")
    page.press(Keys.RIGHT, Keys.RIGHT, Keys.DOWN)
    assert page.focused().startswith(f"{rows[1]} for {sets[1]}: ")
    page.press(Keys.ENTER)
    assert (page.texts("#set-name"), page.heading("set-detail")) == ([sets[1]], rows[1])


@pytest.mark.parametrize("kind", KINDS)
def test_all_that_a_pointer_can_use_has_a_key(page, kind, request):
    """A row has its button, a matrix its arrow keys, and the points of a map are the rows of the table."""
    page.open(request.getfixturevalue(kind))
    lacking = page.run(
        """const isStop = (node) => node.tabIndex >= 0, within = (node) => [...node.querySelectorAll('*')];
        return within(document.body).filter(node => node.onclick && !node.matches('canvas'))
            .filter(node => ![node, ...within(node.closest('.matrix') ?? node)].some(isStop))
            .map(node => node.outerHTML)"""
    )
    assert lacking == []
    page.run("addEventListener('focusin', ({target}) => target.dataset.reached = '')")
    stops = page.run(
        """return [...document.querySelectorAll('a, button, input, select, summary, [tabindex]')]
        .filter(node => node.tabIndex >= 0 && node.checkVisibility())"""
    )
    page.press(Keys.TAB * len(stops))
    assert page.run("return arguments[0].filter(node => !('reached' in node.dataset)).length", stops) == 0
    help_texts = page.run("return [...document.querySelectorAll('.explorer th')].map(node => node.title)")
    assert set(help_texts) - {""} == set(page.texts(".explorer dd"))


@pytest.mark.parametrize("kind", KINDS)
def test_a_phone_scrolls_only_down_and_cuts_no_name_short(page, kind, request):
    page.browser.resize(360, 700)
    page.open(request.getfixturevalue(kind), title="w" * 100)
    assert page.run("return document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
    cut_short = page.run(
        """return [...document.querySelectorAll('.matrix th > *, .link, .control')].filter(node =>
            node.scrollWidth > node.clientWidth + 2 || node.scrollHeight > node.clientHeight + 2
        ).map(node => node.textContent)"""
    )
    assert cut_short == []
    assert not page.find("#static-notice").is_displayed()


@pytest.mark.parametrize(
    ("kind", "first"), [("ranking", "G2"), ("screen", "<u>first"), ("labels", "c10"), ("activities", "TWIN")]
)
def test_the_summary_needs_no_scripts(page, kind, first, request, written):
    text = written(request.getfixturevalue(kind)).text
    page.path.write_text(re.sub(r"<script.*</script>", "", text, flags=re.DOTALL), "utf-8")
    page.browser.get(page.path.as_uri())
    shown = page.find("main").text
    assert all(words in shown for words in (page.texts(".headline")[0], "with scripts on", first, "Methods"))
