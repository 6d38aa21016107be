import re

import pytest
from selenium.webdriver.common.by import By

import symbolic_st as sst
from symbolic_st.explain.figures.drawing import Wording
from symbolic_st.explain.figures.lattices import stepper as make_stepper
from symbolic_st.explain.language import Words
from symbolic_st.explain.naming import Naming

GAME = sst.games.from_vector([1, 2, 3, 5, 8, 13, 21, "1/2"], "size")


def stepper(game, coalition, names, language="en"):
    return make_stepper(game, coalition, Wording(Naming(names, ()).players, tuple(names), Words(language)))


@pytest.fixture
def load(browser, tmp_path):
    """Open a page of steppers and return their elements. The console must stay free of errors."""

    def load(*steppers):
        path = tmp_path / "page.html"
        page = '<!doctype html><meta charset="utf-8">' + "".join(steppers)
        path.write_text(page, encoding="utf-8")
        browser.get(path.as_uri())
        return browser.find_elements(By.CLASS_NAME, "sst-stepper")

    browser.get_log("browser")
    yield load
    assert browser.get_log("browser") == []


def find(root, selector):
    return root.find_elements(By.CSS_SELECTOR, selector)


def press(root, button, times=1):
    for _ in range(times):
        find(root, f".sst-{button}")[0].click()


def equation(root):
    return find(root, ".sst-terms")[0].text


def rows(root):
    return [row.text for row in find(root, "tr") if row.is_displayed()]


def overlays(root, kind):
    return {
        group.get_attribute("data-overlay")[1:] for group in find(root, f'[data-overlay^="{kind}"][display=inline]')
    }


def test_stepping_forward_and_back_through_the_recursion(load):
    (root,) = load(stepper(GAME, 0b011, "123"))
    find(root, '[data-set="T"] input')[2].click()
    assert (equation(root), overlays(root, "a"), rows(root)) == ("δ12F({3})", set(), [])
    assert overlays(root, "c") == {"4", "5", "6", "7"}

    press(root, "next")
    halfway = "δ12F({3}) = + δ2F({1,3}) − δ2F({3})"
    assert (equation(root), overlays(root, "a"), rows(root)) == (halfway, {"4-5", "6-7"}, [])

    press(root, "next", times=2)
    assert equation(root) == "δ12F({3}) = + F({1,2,3}) − F({1,3}) − F({2,3}) + F({3})"
    assert (overlays(root, "a"), overlays(root, "e")) == ({"4-6", "5-7"}, {"4-5", "6-7"})
    assert (overlays(root, "p"), overlays(root, "m")) == ({"4", "7"}, {"5", "6"})
    assert rows(root) == ["+ F({1,2,3}) 1/2", "− F({1,3}) −13", "− F({2,3}) −21", "+ F({3}) 5", "Total −57/2"]

    press(root, "back")
    assert (equation(root), rows(root)) == (halfway, [])


def test_a_player_moves_from_s_to_t_and_the_steps_start_again(load):
    (root,) = load(stepper(GAME, 0b011, "123"))
    press(root, "next")
    find(root, '[data-set="T"] input')[0].click()
    assert [box.is_selected() for box in find(root, '[data-set="S"] input')] == [False, True, False]
    assert equation(root) == "δ2F({1})"


def test_reset_brings_back_the_first_choice_and_the_first_step(load):
    (root,) = load(stepper(GAME, 0b011, "123"))
    at_first = root.text
    find(root, '[data-set="T"] input')[0].click()
    press(root, "next")
    assert root.text != at_first
    press(root, "reset")
    assert (root.text, equation(root)) == (at_first, "δ12F(∅)")
    assert [box.is_selected() for box in find(root, "input")] == [True, True, False, False, False, False]


def test_it_speaks_japanese_at_every_step(load):
    (root,) = load(stepper(GAME, 0b011, "123", "ja"))
    for step in range(3):
        assert f"ステップ {step} / 2" in root.text and not re.search("[A-Za-z]{2}", root.text)
        press(root, "next")
    assert rows(root)[-1] == "合計 4"


def test_steppers_on_one_page_are_independent_and_the_generic_one_has_no_values(load):
    first, second = load(stepper(GAME, 0b011, "123"), stepper(sst.games.generic(2), 0b01, "xy"))
    press(second, "next")
    assert (equation(first), equation(second), rows(second)) == ("δ12F(∅)", "δxF(∅) = + F({x}) − F(∅)", [])


def test_names_stay_text(load):
    names = ["<b>x</b>", "</script>"]
    (root,) = load(stepper(sst.games.from_vector([0, 1, 2, 4], "size"), 0b11, names))
    press(root, "next", times=2)
    assert [label.text for label in find(root, '[data-set="S"] label')] == ["1 = <b>x</b>", "2 = </script>"]
    assert rows(root)[0] == "+ F({1,2}) 4"
    assert not find(root, "b")


def test_nothing_overflows_a_narrow_page(load, browser):
    names = ["W" * 300, "年齢", "a|b", r"\input{x}", "50%", "a_b"]
    game = sst.games.from_function(lambda members: 10**400 * len(members) ** 5 + 1, 6)
    (root,) = load(stepper(game, 0b11111, names))
    browser.execute_script("document.body.style.width = '320px'")
    press(root, "next", times=5)
    assert len(find(root, "tbody tr")) == 32
    assert root.get_property("scrollWidth") <= root.get_property("clientWidth") <= 320
