"""Results as LaTeX and Markdown. tests/rendering/test_latex.py compiles them."""

import copy
import random
import re
from fractions import Fraction

import pytest
import sympy

import symbolic_st as sst
from symbolic_st import limits
from symbolic_st.calculus.notation import Math, Sentence, index_value, with_math
from symbolic_st.explain import formula as m
from symbolic_st.explain.dispatch import document_of
from symbolic_st.explain.document import MOST_ROWS, Calculation, Document, say
from symbolic_st.explain.render import markdown as markdown_format
from symbolic_st.explain.results.axioms import MOST_DIFFERENCES
from symbolic_st.explain.results.proofs import MOST_MULTIPLES
from symbolic_st.explain.results.reports import MEANINGS, dividend_tables
from symbolic_st.games import from_dividends, from_vector, generic
from symbolic_st.theorems.claim_names import NAMES
from symbolic_st.theorems.verdict import Report
from symbolic_st.theorems.witnesses import described
from tests.explain.samples import HUGE, NAME, PAPERS, RESULTS, SALES, pair
from tests.explain.test_results import html_of, words
from tests.test_github_math import faults


def markdown(kind):
    return PAPERS[kind]().markdown()


@pytest.mark.slow
@pytest.mark.parametrize("kind", PAPERS)
def test_a_result_stands_by_itself_and_reaches_github_whole(kind):
    result = PAPERS[kind]()
    page, source = result.markdown(), result.latex()
    assert list(faults(page)) == []
    assert not re.search(r"docs/|more (rows|terms)|δ\\_|\\_S", page)
    assert source.isascii() and source.startswith(r"% Needs \usepackage{amsmath") and "tikz" not in source
    assert r"\x_" not in source
    assert (NAME in words(html_of(page))) == (NAME in str(result)) and "<i>`" not in html_of(page)
    if isinstance(result, Report):
        assert page.startswith(f"<b>{result.verdict.upper()}")
        assert all(check.scope in page for check in result if check.verdict != "proved" or len(result.checks) == 1)


def test_a_whole_document_has_a_preamble_or_a_title():
    table = PAPERS["axioms for every n"]()
    assert table.latex(fragment=False).startswith(r"\documentclass") and r"\documentclass" not in table.latex()
    assert table.markdown(fragment=False) == "# Axioms\n\n" + table.markdown()


def test_no_row_is_left_out():
    values = PAPERS["many values"]()
    assert len(values) > MOST_ROWS and markdown("many values").count("\n| $") == 1 + len(values)
    report = sst.verify(generic(4), 1, claim="delta-recursion", show=True)
    assert report.markdown().count(" | = | ") == len(report.checks[0].comparisons) > MOST_ROWS
    other = sst.uniqueness(4, 2, without="interaction-distribution")
    assert other.markdown().count("| on the unanimity") == len(other.differences) > MOST_DIFFERENCES


def test_no_term_and_no_digit_is_left_out():
    assert markdown("wide generic").count(r"F(\emptyset )") == 2**8
    assert f"{HUGE.p}/{HUGE.q}" in markdown("huge")
    many = from_dividends({1: "+".join(f"a{number}" for number in range(20))})
    assert len(re.findall(r"a_\{\d+\}", many.markdown())) == 20
    assert markdown("dense witness").count("\n| $") == 16


@pytest.mark.parametrize(
    "make",
    [
        lambda: sst.games.glove(range(30), range(30, 60)),
        lambda: sst.shapley_taylor(generic(8), 3),
    ],
)
def test_what_is_too_long_is_refused(make, monkeypatch):
    monkeypatch.setattr(limits, "PAPER_TERMS", 500)
    with pytest.raises(sst.LimitError, match="terms to typeset"):
        make().latex()


def test_a_rounded_value_is_marked_and_an_exact_one_is_not():
    page = from_vector([0, "2/3", "1/4", "-123456"], "binary").markdown(digits=3)
    cells = [line.split(" | ")[1].removesuffix(" |") for line in page.splitlines()[4:]]
    assert cells == ["$0$", r"$\approx 0.667$", "$0.25$", r"$\approx -1.23 \cdot 10^{5}$"]
    assert r"$\frac{25.13}{3}$ | $\approx 8.376666667$" in markdown("decimal")


@pytest.mark.parametrize(("kind", "digits"), [("refuted", 3), ("rational", 0), ("rational", 2.5), ("rational", True)])
def test_digits_are_refused_where_they_make_no_sense(kind, digits):
    with pytest.raises(sst.InputError, match="digits="):
        PAPERS[kind]().latex(digits=digits)


def test_a_long_negative_value_in_a_trace_has_brackets():
    page = sst.trace(from_vector([-HUGE, 1], "binary"), [1]).markdown()
    assert r"= 1 - \bigl[-" + str(HUGE.p)[:10] in page


def test_a_report_on_a_game_of_decimals_has_decimals(run, write):
    assert "I({Ann}):  41.06 = 41.06" in str(PAPERS["shown"]()) and "$41.06$" in markdown("shown")
    refuted = sst.verify(SALES, 2, index="SII", claim="efficiency")
    assert "not 75.3 (game)" in str(refuted)
    game = write("coalition,value\n1,41.06\n")
    assert "2053/50" in run("verify", game, "--show", "--json").stdout


def value_of(node, games):
    """What a reader would get from the printed formula, on these tables."""
    match node:
        case m.Number(value):
            return value
        case m.Delta(0, at, game):
            return games[game][at]
        case m.Delta(coalition, at, game):
            first = coalition & -coalition
            upper, lower = (value_of(m.Delta(coalition ^ first, at | extra, game), games) for extra in (first, 0))
            return upper - lower
        case m.Sum(terms):
            return sum(sign * value_of(term, games) for sign, term in terms)
        case m.Multiplication((first, second)):
            return value_of(first, games) * value_of(second, games)
        case m.Written((m.Written((m.Word(index),), order), "(", *arguments, ")")):
            game = arguments[0].name if ";" in arguments else "F"
            members = [int(each) for each in arguments if isinstance(each, str) and each.isdigit()]
            table = from_vector(games[game][: 2 ** games["n"]], "binary")
            return sst.interactions(table, index, order and order.value)[members]
        case m.Written(("(", *inner, ")") | (*inner, ".") | inner):
            total, sign = 0, 1
            for part in inner:
                if isinstance(part, str | m.Word):
                    sign = -1 if part in ("−", m.Word("−")) else 1
                else:
                    total += sign * value_of(part, games)
            return total
    raise AssertionError(node)


def random_tables(n):
    chance = random.Random(0)
    return {name: [Fraction(chance.randrange(-999, 999), 7) for _ in range(2**n)] for name in "FG"} | {"n": n}


@pytest.mark.parametrize(("kind", "count"), [("convex", 1), ("long proof", 1), ("two games", 3), ("squeezed", 2)])
def test_the_printed_terms_add_up_to_the_printed_difference(kind, count):
    games, identities, relation, sides = random_tables(PAPERS[kind]().checks[0].n), 0, None, {}
    for block in document_of(PAPERS[kind](), for_paper=True).blocks:
        match block:
            case Calculation(m.Written((m.Word(larger), "−", m.Word(smaller))), (*terms, _)):
                summed = sum(value_of(term.formula, games) * (-1 if term.sign == "−" else 1) for term in terms)
                assert summed == sides[larger] - sides[smaller]
                assert relation == "=" or (relation == "≥") == (larger == "left")
                identities += 1
            case Calculation(left, (link,)):
                relation, sides = link.sign, {"left": value_of(left, games), "right": value_of(link.formula, games)}
    assert identities == count


def test_the_printed_claim_is_the_users():
    games = random_tables(4)
    claim = next(b for b in document_of(PAPERS["convex"](), for_paper=True).blocks if isinstance(b, Calculation))
    assert value_of(claim.start, games) == pair(from_vector(games["F"], "binary"))


def test_a_proof_gives_its_premises_and_the_reason_for_each_term():
    page = markdown("two games")
    assert "given capacity and the premises" in page and "Premise 2 is" in page
    assert r"( \geq 0\text{, premise 1})" in page and r"( = 0\text{, capacity})" in page
    assert markdown("long proof").count("submodular})") == 2**5 > MOST_MULTIPLES
    assert "$\\mathit{F1}$ stands for the game a\\_1." in markdown("identity")


def test_the_axiom_table_explains_each_of_its_marks():
    page = markdown("conditions")
    assert r"| biased, equals BII | if $q = \frac{1}{2}$ |" in page
    assert "| if (2) |" in page and r"(2) $q = 0$ or $q = -\sqrt{2}$ or $q = \sqrt{2}$" in page
    assert all(
        note in page for note in ("by construction", "? undecided", "the root of", "What <b>null (null-player)</b>")
    )
    assert "† fails only for the empty coalition" in RESULTS["axioms"]().markdown()


def test_only_a_built_in_claim_is_explained():
    assert set(MEANINGS) == set(NAMES) - {"definition"} | {"weights"}
    assert "sum to" in markdown("every n")
    assert "sum to" not in sst.prove(lambda F: (F[1], F[1]), 1, name="efficiency").markdown()


@pytest.mark.parametrize(
    ("sentence", "text", "typeset"),
    [
        (index_value((1, "b"), "so I({S}) is"), "so I({1, b}) is", r"so $I(\lbrace 1,\text{b}\rbrace )$ is"),
        (Math("(n=", range(2, 4), ", k=", range(1, 5), ")"), "(n=2..3, k=1..4)", r"$(n = 2,3,k = 1,\dots ,4)$"),
        (with_math("$δ_S F(∅)$, of $t$"), "δ_S F(∅), of t", r"$\delta_{S}\thinspace F(\emptyset )$, of $t$"),
        (Sentence("with ", range(2, 5), " players"), "with 2..4 players", "with 2 to 4 players"),
        (Math(sympy.Rational(-1, 2), " ≈ -5e-1"), "-1/2 ≈ -5e-1", r"$-\frac{1}{2} \approx -5 \cdot 10^{-1}$"),
        (index_value(("a b", "$")), "I({a b, $})", r"I({a b, <span>\$</span>})"),
        (Sentence("my n=3 index, ", Math("n=3")), "my n=3 index, n=3", "my n=3 index, $n = 3$"),
    ],
)
def test_a_sentence_is_plain_text_whose_mathematics_alone_is_typeset(sentence, text, typeset):
    for each in (sentence, copy.deepcopy(sentence)):  # A check from another process is rebuilt in the same way.
        assert each == text
        assert markdown_format.markdown(Document("", (), (say(each),)), fragment=True) == typeset + "\n"


def test_a_counterexample_and_a_summary_are_typeset():
    page = sst.verify([generic(3), generic(4)], 2, index="SII", claim="efficiency").markdown()
    assert "efficiency of SII $(n = 3,4,k = 2)$." in page
    assert r"On the unanimity game of $\lbrace 1,2\rbrace$, the sum over $S \neq \emptyset$ is $2$" in page


def test_of_two_games_only_the_one_that_is_not_listed_gets_a_table():
    dense, small = ({tuple(c): 2 + len(c) for c in list(sst.subsets(range(4)))[:count]} for count in (16, 2))
    description = described([from_dividends(each, range(4)) for each in (small, dense)], ["F", "G"])
    title, table = dividend_tables(description, "here")
    assert title.parts == ("The game G here has these dividends. All others are 0.",) and len(table.rows) == 16
    assert list(dividend_tables("a game with 16 dividends", "here")) == []


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("values -n 2 -k 1", 0),
        ("trace -n 2 --coalition 1,2", 0),
        ("verify -n 2 -k 2 --index SII --claim efficiency", 1),
        ("axioms -n all -k 2 --index SGV", 3),
        ("uniqueness -n 3 -k 2 --without symmetry", 1),
    ],
)
def test_the_format_changes_what_is_printed_and_not_the_status(run, arguments, status):
    runs = {form: run(*arguments.split(), "--format", form) for form in ("text", "markdown", "latex")}
    assert {each.exit_code for each in runs.values()} == {status}
    assert runs["text"].stdout == run(*arguments.split()).stdout
    assert runs["latex"].stdout.startswith("% Needs") and "$" in runs["markdown"].stdout
    assert not runs["markdown"].stdout.startswith("%")


def test_format_and_json_do_not_go_together(run):
    result = run("axioms", "-n", 2, "-k", 1, "--json", "--format", "latex")
    assert (result.exit_code, result.stdout) == (2, "") and "either --json or --format" in result.stderr
