"""The catalogues, and the examples that are told from them."""

import re
from pathlib import Path

import pytest

import symbolic_st as sst
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Equation, Table
from symbolic_st.explain.language import LANGUAGES, Words, catalogue
from symbolic_st.explain.worked import theorem_3
from symbolic_st.explain.worked.checker import Checker, FalseStep
from symbolic_st.games import from_model, from_vector, generic

CASES = {
    "generic": (generic(3), 2),
    "one player": (generic(1), 1),
    "symbols": (from_vector([0, "a", 2, "b"], "binary", ["太郎", "花子"]), 2),
    "cut": (sst.games.glove(range(10), range(10, 30)), 2),
    "model": (from_model(lambda rows: rows[:, 0] * rows[:, 1], [3, 5], [[0, 1], [1, 2]]), 1),
    "weighted model": (from_model(lambda rows: rows.prod(axis=1), [3, 5], [[0, 1], [1, 2]], weights=[3, 1]), 1),
    "wide model": (from_model(lambda rows: rows.sum(axis=1), [1] * 7, [[i] * 7 for i in range(12)], sample=9), 1),
}


def entries(table, prefix=""):
    for key, entry in table.items():
        if isinstance(entry, dict) and entry.keys() != {"one", "other"}:
            yield from entries(entry, f"{prefix}{key}.")
        else:
            yield prefix + key, entry


def shapes(entry):
    """The places in each form of a sentence, or the number of headings."""
    forms = entry.values() if isinstance(entry, dict) else [entry]
    return {len(form) if isinstance(form, list) else frozenset(re.findall(r"\{(\w+)\}", form)) for form in forms}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_catalogue_has_the_keys_and_places_of_the_english_one(language):
    english, other = (dict(entries(catalogue(code))) for code in ("en", language))
    assert {key: shapes(entry) for key, entry in other.items()} == {key: shapes(e) for key, e in english.items()}


def test_the_command_offers_every_catalogue(run):
    folder = Path(sst.__file__).parent / "explain" / "language"
    assert sorted(path.stem for path in folder.glob("*.toml")) == sorted(LANGUAGES)
    for language in LANGUAGES:
        printed = run("example", "-n", 2, "-k", 1, "--lang", language).stdout
        assert printed == sst.example(generic(2), 1, language=language).markdown()
    assert run("example", "-n", 2, "-k", 1, "--lang", "jp").exit_code == 2
    with pytest.raises(sst.InputError, match="language='jp' must be 'en'"):
        sst.example(generic(2), 1, language="jp")


@pytest.mark.parametrize("case", CASES)
def test_japanese_has_the_same_formulas_and_no_english(case):
    english, japanese = (sst.example(*CASES[case], language=language) for language in ("en", "ja"))

    def formulas(worked):
        blocks = worked.document.blocks
        cells = [cell for block in blocks if isinstance(block, Table) for row in block.rows for cell in row]
        return [b for b in blocks if isinstance(b, Equation)], [cell for cell in cells if isinstance(cell, m.Formula)]

    assert formulas(japanese) == formulas(english) and japanese.checked == english.checked
    page = re.sub(r"<style>.*?</style>|<script>.*?</script>|<[^>]*>", " ", japanese.html(), flags=re.S)
    page = re.sub(r'"(frames|values|total)":(null)?|\b[cpmea]\d[\d-]*', "", page)  # The stepper's data.
    markdown = re.sub(r"\\(begin|end)\{aligned\}|\\[a-zA-Z]+|```math|</?b>", " ", japanese.markdown())
    names = {"Shapley", "Taylor", "SHAP", "Dhamdhere", "Agarwal", "Sundararajan", "JavaScript", "du"}
    assert set(re.findall("[A-Za-z]{2,}", page + markdown)) <= names
    assert '<html lang="ja">' in japanese.html() and "言語モデルによる翻訳" in japanese.latex()
    assert not re.search(r"\b(more|rows|terms|area|remainder|with)\b", japanese.latex().partition("begin{document}")[2])


def test_japanese_uses_the_terms_of_the_field():
    theorem, shap = (sst.example(*CASES[case], language="ja").markdown() for case in ("generic", "model"))
    assert all(
        term in theorem for term in ("提携", "離散微分", "多重線形拡張", "剰余項", "参加順", "交互作用", "期待値")
    )
    assert all(term in shap for term in ("特徴量", "期待値", "参加順", "離散微分"))


def test_counts_choose_the_form_of_a_sentence():
    assert [Words("en").text("more_rows", count=n) for n in (1, 1200)] == ["… and 1 more row", "… and 1,200 more rows"]
    assert Words("ja").text("more_rows", count=10**30) == "…ほか 約 10^30 行"


def test_an_example_opens_with_what_it_shows():
    opening = sst.example(generic(4), 3).markdown().partition("## The game")[0]
    assert r"\delta_{S}F(T) = \sum_{W\subseteq S} (-1)^{\vert S\vert -\vert W\vert }\thinspace F(T\cup W)" in opening
    assert r"I_{S} = 3\thinspace \int_{0}^{1} (1 - u)^{2}\thinspace \Delta_{S}f(u,\dots ,u)\thinspace du" in opening
    opening = sst.example(*CASES["model"]).markdown().partition("## An absent")[0]
    assert "The prediction is $15$, while the mean prediction on the background rows is $1$." in opening


def test_a_weighted_background_gets_the_shap_formula_with_its_weights():
    text = sst.example(*CASES["weighted model"]).markdown()
    assert text.startswith("# The SHAP formula") and "background rows is $\\frac{1}{2}$" in text
    assert "| <b>3</b> | 1 | $3$ | $\\frac{3}{4}$ |" in text


def test_the_opening_is_checked_too(monkeypatch):
    document = sst.example(generic(3), 2).document
    misprint = Equation((m.Delta(0b011, 0b100), m.AlternatingSum(0b011, 0)), is_preview=True)
    with pytest.raises(FalseStep):
        Checker(generic(3), 2).check(type(document)("", document.players, (misprint,)))
    monkeypatch.setattr(theorem_3.TheoremDerivation, "_fading", m.U)
    with pytest.raises(FalseStep, match="Equation 2 "):
        sst.example(generic(3), 2)
