"""Examples in a real browser and through LaTeX."""

import subprocess

import numpy as np
import pytest

import symbolic_st as sst
from examples import gallery
from symbolic_st.explain.display import document_of
from symbolic_st.explain.worked.examples import Example
from tests.explain.results import NAME, RESULTS

NAMES = ["a_b", "50%", "<b>x</b>", r"\input{x}", "a|b", "café & [co] #1"]
FEATURES = ["MedInc", "HouseAge", "AveRooms", "AveBedrm", "Latitude", "AveOccup"]
FRACTIONS = [0, "1/a", "1/b", "1/(a+b)", "1/c", "1/(a+c)", "1/(b+c)", "1/(a+b+c)"]


def named(names):
    return sst.example(
        sst.games.from_dividends({tuple(names[:3]): "log(3)/(a+alpha) + sqrt(2)", names[0]: 1}, names), 2
    )


def wide_model():
    x, *background = np.random.default_rng(0).normal(size=(12, 8)) * 1e-9
    return sst.example(sst.games.from_model(lambda rows: rows[:, 7] * rows.sum(axis=1), x, background), 1)


EXAMPLES = {page.__name__: page for page in gallery.PAGES[:-1]} | {
    "names": lambda: named(NAMES),
    "floats": lambda: sst.example(sst.games.from_vector(np.random.default_rng(0).normal(size=32), "binary"), 3),
    "features": lambda: sst.example(sst.games.symmetric([0, 1, 4, 9, 16, 25, 40], FEATURES), 3),
    "fractions": lambda: sst.example(sst.games.from_vector(FRACTIONS, "binary", ["Ștefan", "Ana", "Cy"]), 2),
    "six": lambda: sst.example(sst.games.generic(6), 2),
    "hundred": lambda: sst.example(sst.games.glove(range(40), range(40, 100)), 2, {3, 77}),
    "wide_model": wide_model,
}


def compiled(example, folder, engine="pdflatex"):
    example.save(folder / "example.tex")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "example.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)


def text_of_pdf(folder):
    return subprocess.run(
        ["pdftotext", "example.pdf", "-"], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


@pytest.mark.parametrize("name", EXAMPLES)
def test_latex_compiles_and_nothing_overflows(name, tmp_path):
    run = compiled(EXAMPLES[name](), tmp_path)
    assert run.returncode == 0, run.stdout[-1500:]
    assert [line for line in run.stdout.splitlines() if "Overfull" in line or "Missing character" in line] == []
    if name == "names":
        assert all(each in text_of_pdf(tmp_path) for each in NAMES)


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_compiles_and_shows_in_a_browser(kind, browser, tmp_path):
    page = Example(document_of(RESULTS[kind]()), 0)
    run = compiled(page, tmp_path)
    assert run.returncode == 0, run.stdout[-1500:]
    page.save(tmp_path / "result.html")
    browser.get((tmp_path / "result.html").as_uri())
    assert (NAME in browser.execute_script("return document.body.innerText")) == (NAME in str(RESULTS[kind]()))


@pytest.mark.parametrize("name", ["年齢", "Іван", "Γιώργος"])
def test_another_script_names_its_engine(name, tmp_path):
    example = named([name, "b", "c"])
    assert "Compile with xelatex" in compiled(example, tmp_path).stdout.replace("\n", "")
    assert compiled(example, tmp_path, "xelatex").returncode == 0
    assert name in text_of_pdf(tmp_path)


@pytest.mark.parametrize("name", EXAMPLES)
def test_html_fits_and_fetches_nothing(name, browser, tmp_path):
    EXAMPLES[name]().save(tmp_path / "example.html")
    browser.set_window_size(1000, 900)
    browser.get((tmp_path / "example.html").as_uri())
    too_wide = "[...document.querySelectorAll('html,.equation,.scroll')].filter(e => e.scrollWidth > e.clientWidth + 1)"
    assert browser.execute_script(f"return {too_wide}.map(e => e.textContent)") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    text = browser.execute_script("return document.body.innerText")
    assert all(each in text for each in NAMES) if name == "names" else "\\" not in text and "<" not in text
