"""Worked examples and results as HTML: on a desktop and on a screen 390 px wide, in the light and in the dark."""

import pytest

import symbolic_st as sst
from tests.explain.samples import NAME, PAPERS, RESULTS
from tests.rendering.examples import EXAMPLES, HEBREW, NAMES

CUT_OFF = """return [...document.querySelectorAll("html, .equation, .scroll, .sst-stepper")]
    .filter(box => box.scrollWidth > box.clientWidth + 1 || box.clientWidth > arguments[0])
    .map(box => box.textContent)"""
SMALLEST_TEXT = """return Math.min(...[...document.querySelectorAll("svg text, svg tspan")]
    .map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""
OUTSIDE_ITS_FIGURE = """return [...document.querySelectorAll("svg text")].filter(text => {
    const [inner, outer] = [text, text.closest("svg")].map(each => each.getBoundingClientRect());
    return inner.left < outer.left || inner.right > outer.right;
}).map(text => text.textContent)"""
PLACES = """const [selector, wanted, names] = arguments;
    const holder = [...document.querySelectorAll(selector)].find(each => each.textContent.includes(wanted));
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT), nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    return names.map(name => {
        const node = nodes.find(each => each.data.includes(name)), range = document.createRange();
        range.setStart(node, node.data.indexOf(name));
        range.setEnd(node, node.data.indexOf(name) + name.length);
        return range.getBoundingClientRect().left;
    })"""


def show(driver, page, folder):
    (folder / "page.html").write_text(page, encoding="utf-8")
    driver.get((folder / "page.html").as_uri())


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_whole_on_a_phone_and_on_a_desktop(name, phone, browser, tmp_path):
    show(phone, EXAMPLES[name]().html(), tmp_path)
    assert phone.execute_script(CUT_OFF, 390) == []
    assert phone.execute_script(OUTSIDE_ITS_FIGURE) == []
    assert phone.execute_script(SMALLEST_TEXT) >= 11
    browser.get(phone.current_url)
    assert browser.execute_script(CUT_OFF, 1000) == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    text = browser.execute_script("return document.body.innerText")
    assert all(each in text for each in NAMES) if name == "names" else "\\" not in text and "<" not in text


def test_results_are_whole_and_their_names_stay_text(phone, tmp_path):
    results = {kind: PAPERS[kind]() for kind in RESULTS}
    head = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
    show(phone, head + "".join(result._repr_html_() for result in results.values()), tmp_path)
    texts = phone.execute_script("return [...document.querySelectorAll('.sst')].map(each => each.innerText)")
    assert [NAME in text for text in texts] == [NAME in str(result) for result in results.values()]
    phone.execute_script("document.querySelector('pre').closest('.sst').remove()")  # The audit's code may scroll.
    assert phone.execute_script(CUT_OFF, 390) == []


def test_a_table_that_stays_in_columns_would_be_seen_to_be_cut(phone, tmp_path):
    show(phone, EXAMPLES["wide_model"]().html().replace("scroll wide", "scroll"), tmp_path)
    assert phone.execute_script(CUT_OFF, 390) != []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_page_figures_and_stepper_follow_the_readers_scheme(scheme, phone, tmp_path):
    phone.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    )
    try:
        show(phone, sst.example(sst.games.generic(2), 1).html(), tmp_path)

        def is_dark(selector, paint):
            colour = phone.execute_script(f"return getComputedStyle(document.querySelector('{selector}')).{paint}")
            return max(map(int, colour.removeprefix("rgb(").removesuffix(")").split(","))) < 64

        papers = [("body", "backgroundColor"), (".sst-stepper", "backgroundColor"), ("svg > rect", "fill")]
        inks = [("p", "color"), (".sst-stepper button", "color"), ("figure text:last-child", "fill")]
        assert [is_dark(*each) for each in papers + inks] == [scheme == "dark"] * 3 + [scheme == "light"] * 3
    finally:
        phone.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})


def test_hebrew_names_arrive_from_left_to_right(browser, tmp_path):
    page = EXAMPLES["hebrew"]().html()
    show(browser, page, tmp_path)
    for selector, wanted in [("td", " → "), ("figure text", "; 2 = ")]:
        places = browser.execute_script(PLACES, selector, wanted, HEBREW)
        assert places == sorted(places)
    show(browser, page.replace("bdi>", "span>"), tmp_path)
    assert browser.execute_script(PLACES, "td", " → ", HEBREW) == sorted(
        browser.execute_script(PLACES, "td", " → ", HEBREW), reverse=True
    )
