import html as html_module
import re
import subprocess
import sys
from dataclasses import replace

import pytest
import sympy
from markdown_it import MarkdownIt

import symbolic_st as sst
from symbolic_st.explain.dispatch import document_of
from symbolic_st.explain.document import Code, Document, say
from symbolic_st.explain.json_output import report_json
from symbolic_st.explain.render.latex import latex
from symbolic_st.explain.render.markdown import markdown
from symbolic_st.games import from_vector, generic
from symbolic_st.theorems.axiom_table import AxiomTable
from symbolic_st.theorems.verdict import Check, Report
from tests.explain.samples import NAME, RESULTS

PROVED = Check("linearity", "proved", (1, 2), 1, "every game with 2 players", index="mine", method="lattice")
DECLARED = replace(PROVED, by_construction=True, note="by construction")
FAILS_AT_EMPTY_SET = replace(PROVED, claim="efficiency", verdict="refuted", fails_at_empty_set_only=True, note="why")


def html_of(page):
    return MarkdownIt("commonmark").enable("table").render(page)


def from_markdown(document):
    return html_of(markdown(document, fragment=True))


def words(page):
    return html_module.unescape(re.sub("<style>.*?</style>|<[^>]*>", "", page, flags=re.DOTALL))


@pytest.mark.parametrize("kind", RESULTS)
def test_a_users_text_stays_text_in_every_format(kind):
    result = RESULTS[kind]()
    document, is_named = document_of(result), kind not in ("generic report", "uniqueness")
    assert (NAME in str(result)) == is_named
    for page in (result._repr_html_(), from_markdown(document)):
        assert (NAME in words(page)) == is_named and "<i>`" not in page
    assert r"\x_" not in latex(document)


@pytest.mark.parametrize("line", ["- a", "+ a", "1. a", "2) a", "---", "# a", "* a", "> a"])
def test_the_start_of_a_paragraph_is_not_markup(line):
    assert html_module.unescape(from_markdown(Document("", (), (say(line),)))) == f"<p>{line}</p>\n"


def test_code_cannot_close_its_fence():
    assert words(from_markdown(Document("", (), (Code(("```", "<b>")),)))).strip() == "```\n<b>"


@pytest.mark.parametrize("kind", ["report", "sweep"])
def test_the_summary_comes_last(kind):
    report = RESULTS[kind]()
    assert str(report).splitlines()[-2:] == ["", report.summary]
    assert (
        words(report._repr_html_())
        .replace(" ", "")
        .strip()
        .endswith(report.summary.replace(" ", "").replace("..", ","))
    )
    assert report_json(report)["summary"] == report.summary


def test_one_check_has_no_summary():
    assert len(str(Report((PROVED,))).splitlines()) == 1


def test_a_row_of_a_sweep_has_the_verdict_of_its_checks():
    owed = replace(PROVED, claim="dummy", verdict="not run", owed=True)
    rows = str(Report((PROVED, owed, replace(PROVED, players=(1, 2, 3))))).splitlines()[1:3]
    assert [row.split()[2] for row in rows] == ["UNDECIDED", "PROVED"]


def test_a_check_by_construction_does_not_count_what_it_did_not_compare():
    assert str(DECLARED).endswith("lattice  by construction")
    assert str(replace(DECLARED, compared=3)).endswith("3 values compared; by construction")
    assert str(PROVED).endswith("0 values compared")


def test_the_marks_of_the_axiom_table_have_footnotes():
    star, dagger = (
        "* by construction: it follows from how the index is declared",
        "† fails only for the empty coalition, and holds for every other",
    )
    table = AxiomTable(2, 1, (DECLARED, FAILS_AT_EMPTY_SET), ())
    assert str(table).splitlines()[2:5] == ["mine   yes*       no†", star, dagger]
    assert all(each in words(table._repr_html_()) for each in ("yes*", "no†", star, dagger))
    assert "†" not in str(AxiomTable(2, 1, (DECLARED,), ()))
    assert "*" not in str(AxiomTable(2, 1, (PROVED, FAILS_AT_EMPTY_SET), ()))


def test_json_has_the_marks():
    checks = report_json(Report((DECLARED, FAILS_AT_EMPTY_SET)))["checks"]
    assert [(c["by_construction"], c["fails_at_empty_set_only"]) for c in checks] == [(True, False), (False, True)]


def test_a_notebook_does_not_round_an_exact_value():
    page = from_vector([0, "123456789012/999999999989"], "binary")._repr_html_()
    assert "<span>123456789012</span><span>999999999989</span>" in page and "0.1234567890" in page


def test_a_notebook_cuts_a_long_sum_with_a_count():
    assert "(33 more terms)" in sst.trace(generic(6), range(1, 7))._repr_html_()


def test_printing_a_report_loads_no_other_format_and_no_oracle():
    program = "import sys, symbolic_st as sst; str(sst.verify(sst.games.generic(2), 2, show=True)); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if ".explain.render." in name] == ["symbolic_st.explain.render.plain_text"]
    assert [name for name in loaded if re.match(r"symbolic_st\.(oracle|explain\.(figures|worked))", name)] == []


def test_a_notebook_shows_the_levels_of_a_trace_and_the_condition_of_a_claim():
    page = words(sst.trace(generic(2), [1, 2])._repr_html_())
    assert "δ12F(∅) = δ2F({1}) − δ2F(∅) = F({1,2}) − F({1}) − F({2}) + F(∅)" in page
    conditional = replace(FAILS_AT_EMPTY_SET, condition=sympy.Eq(sympy.Symbol("w"), 1))
    assert "exactly if w = 1" in words(conditional._repr_html_())
