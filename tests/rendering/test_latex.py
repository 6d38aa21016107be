"""Worked examples and results through LaTeX.

A result is pasted into an article that has the default margins and only the packages that it asks for.
"""

import re
import subprocess
from collections import defaultdict

import pytest

import symbolic_st as sst
from symbolic_st.explain.render.latex import needs_unicode_engine
from tests.explain.samples import NAME, PAPERS
from tests.rendering.examples import EXAMPLES, NAMES, named

EXPECTED = {
    "decimal": ["{Ann, Bo}", "41.06", "≈ 8.376666667"],
    "many values": ["{11, 12}"],
    "long sweep": ["PROVED for every game with 2 to 4 players", "(k ≤ n)"],
    "all axioms": ["Axioms for every game with 3 players, k = 2", "Co-Moebius", "by construction"],
    "convex": ["PROVED: pairs are not negative, for every game with 4 players, given convex.", "(≥ 0, convex)"],
    "long proof": ["F({3, 4, 5, 6, 7})"],
    "refuted": ["REFUTED", "On the OR game of {1, 2}, the value is −1"],
    "undecided": ["UNDECIDED", "not linear"],
    "unbounded": ["∞"],
    "characterisation": ["S ⊆ R"],
    "values": [NAME],
}


def run_engine(source, folder, engine):
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)


def compiled(source, folder, engine="pdflatex"):
    """The text of the PDF, without spaces."""
    run = run_engine(source, folder, engine)
    assert run.returncode == 0, run.stdout[-1500:]
    assert re.findall(".*(?:Overfull|Missing character).*", (folder / "paper.log").read_text(errors="replace")) == []
    text = subprocess.run(["pdftotext", "-raw", "paper.pdf", "-"], cwd=folder, capture_output=True, check=True).stdout
    return "".join(text.decode().split())


def article(size, packages, fragments):
    body = "".join(f"\\section*{{RESULT {kind} START}}\n{fragment}" for kind, fragment in fragments.items())
    return (
        f"\\documentclass[{size}]{{article}}{packages}\\usepackage{{lmodern}}\\begin{{document}}{body}\\end{{document}}"
    )


def test_each_fragment_fits_and_needs_only_the_packages_that_it_names(tmp_path):
    by_packages = defaultdict(dict)
    for kind, make in PAPERS.items():
        fragment = make().latex()
        by_packages["".join(re.findall(r"\\usepackage\S*\}", fragment.splitlines()[0]))][kind] = fragment
    text = "".join(compiled(article("11pt", packages, some), tmp_path) for packages, some in by_packages.items())
    printed = dict(part.split("START") for part in text.split("RESULT")[1:])
    assert len(printed) == len(PAPERS)
    for kind, expected in EXPECTED.items():
        assert [each for each in expected if each.replace(" ", "") not in printed[kind.replace(" ", "")]] == []


def test_a_figure_fits_too(tmp_path):
    audit = sst.oracle.audit_estimator(guessing, "SV", max_budget=64, seeds=8)
    fragment = audit.latex()
    assert "tikz" in fragment.splitlines()[0]
    packages = re.search(r"\\usepackage\{.*?\}", fragment).group()
    assert audit.verdict.upper() in compiled(article("10pt", packages, {"audit": fragment}), tmp_path)


def guessing(value_function, n, order, budget, rng):
    return {(player,): rng.normal() for player in range(n)}


@pytest.mark.parametrize(("name", "engine"), [("Ștefan", "pdflatex"), ("Іван", "xelatex")])
def test_a_whole_document_compiles(name, engine, tmp_path):
    report = sst.verify(sst.games.generic([name, "b", "c"]), 2, claim="theorem-3", show=True)
    text = compiled(report.latex(fragment=False), tmp_path, engine)
    assert "PROVED" in text and name[1:] in text


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_worked_example_compiles_and_nothing_overflows(name, tmp_path):
    example = EXAMPLES[name]()
    source = example.latex()
    text = compiled(source, tmp_path, "xelatex" if needs_unicode_engine(source) else "pdflatex")
    if name == "names":
        assert all(each.replace(" ", "") in text for each in NAMES)
    if example.document.words.code == "ja":
        assert "言語モデルによる翻訳" in text


@pytest.mark.parametrize(
    "names", [["年齢", "b", "c"], ["Іван", "Γιώργος", "c"]], ids=["Japanese", "Cyrillic and Greek"]
)
def test_another_script_names_its_engine(names, tmp_path):
    source = named(names).latex()
    assert "Compile with xelatex" in run_engine(source, tmp_path, "pdflatex").stdout.replace("\n", "")
    text = compiled(source, tmp_path, "xelatex")
    assert all(needs_unicode_engine(name) and name in text for name in names if not name.isascii())
