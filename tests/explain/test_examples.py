import dataclasses
import html
import re

import pytest
import sympy
from hypothesis import given, settings
from markdown_it import MarkdownIt

import symbolic_st as sst
from examples import gallery
from symbolic_st.calculus import multilinear, orders
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Document, Equation, Table
from symbolic_st.explain.worked import theorem_3
from symbolic_st.explain.worked.checker import Checker, FalseStep
from symbolic_st.games import from_dividends, from_vector, generic
from tests import support

NAMES = ["a_b", "50%", "<b>x</b>", r"\input{x}", "a|b", "年齢", "$x$", "*a*"]


def plain(source):
    return re.sub(r"\\thinspace|\\[lr]brace|\\big[lr]|[\s&{}]|\\\\", "", source)


def test_the_derivation_for_three_players():
    text = plain(sst.example(generic(3), 2).markdown())
    for step in [
        r"\delta_12F(\emptyset)=F(1,2)-F(1)-F(2)+F(\emptyset)",
        r"f(x)=F(\emptyset)(1-x_1)(1-x_2)(1-x_3)+",
        r"+\delta_123F(\emptyset)x_1x_2x_3",
        r"2\int_0^1(1-u)[\delta_12F(\emptyset)+u\delta_123F(\emptyset)]du=\delta_12F(\emptyset)+\frac13\delta_123F(\emptyset)",
        r"|3→1→2|3|$\delta_12F(3)$|",
        r"I_12=\frac23\delta_12F(\emptyset)+\frac13\delta_12F(3)",
        r"\delta_12F(3)-\delta_12F(\emptyset)=\delta_123F(\emptyset)",
        r"I_\emptyset+I_1+I_2+I_3+I_12+I_13+I_23=F(1,2,3)",
    ]:
        assert step in text


def test_the_shap_formula_for_four_features():
    worked = gallery.shap_formula()
    tables = [block for block in worked.document.blocks if isinstance(block, Table)]
    assert "| <b>12.0</b> | <b>melon</b> | cat | 2 | $60$ |" in worked.markdown()
    assert (len(tables[4].rows), "24 orders" in worked.markdown()) == (8, True)
    assert [str(row[3].value) for row in tables[5].rows] == ["1/4", "1/12", "1/12", "1/4"]


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_shap_formula_shows_the_background_rows_and_the_weight_in_letters(language):
    game = sst.games.from_model(lambda rows: rows.prod(axis=1), [2, 3, 5], [[7, 11, 13], [17, 19, 23]])
    text = sst.example(game, 1, language=language).markdown()
    assert "| 7 | 11 | 13 | $1001$ |\n| 17 | 19 | 23 | $7429$ |" in text
    assert r"\frac\vertS\vert!(n-\vertS\vert-1)!n!=\frac1!1!3!=\frac16" in plain(text)


def test_a_misprint_in_the_weight_stops_generation(monkeypatch):
    monkeypatch.setattr(m, "Lettered", lambda coalition, letter: 0)
    with pytest.raises(FalseStep):
        gallery.shap_formula()


def test_a_handout_for_six_players_has_its_whole_result():
    result = sst.example(generic(6), 2).markdown().partition("## The result")[2]
    assert result.count("| $I_") == 22 and "more rows" not in result


@pytest.mark.parametrize("page", [gallery.generic_ja, gallery.shap_formula_ja])
def test_a_japanese_page_opens_in_japanese_alone(page):
    opening = (gallery.FOLDER / f"{page.__name__.replace('_', '-')}.md").read_text(encoding="utf-8").split("\n\n")[2]
    assert "言語モデルによる翻訳" in opening and not re.search("[A-Za-z]{2}", opening)


@settings(max_examples=15)
@given(support.games_and_orders(support.symbolic | support.rationals, max_players=3))
def test_any_small_game_gets_an_example(case):
    worked = sst.example(*case)
    assert worked.checked >= 12
    assert all("Theorem 3" in text for text in (worked.markdown(), worked.latex(), worked.html()))


@pytest.mark.parametrize(
    ("game", "order"),
    [(generic(7), 3), (sst.games.glove(range(20), range(20, 50)), 2), (from_vector(range(512), "size"), 1)],
    ids=["generic", "compact", "table"],
)
def test_larger_games_are_cut_with_a_count(game, order):
    text = sst.example(game, order, game.players[-order:]).markdown()
    assert "more rows" in text and len(text) < 14_000


@pytest.mark.parametrize(
    "game", [generic(3), from_vector([3, 1, 4, 15, 9, 26, 53, 589], "binary")], ids=["generic", "given"]
)
def test_every_side_of_every_equation_is_checked(game):
    document, checker, corrupted = sst.example(game, 2).document, Checker(game, 2), []
    for block in document.blocks:
        for place, side in enumerate(block.sides if isinstance(block, Equation) else ()):
            corrupted.append(Equation((*block.sides[:place], m.add([side, m.Delta(7)], 99), *block.sides[place + 1 :])))
        if isinstance(block, Table) and block.equal:
            corrupted.append(dataclasses.replace(block, rows=((*block.rows[-1][:-1], m.Number(12345)),)))
    assert len(corrupted) > 40
    for block in corrupted:
        with pytest.raises(FalseStep):
            checker.check(dataclasses.replace(document, blocks=(block,)))


@pytest.mark.parametrize(("n", "order", "count"), [(1, 1, 16), (2, 2, 24), (3, 2, 38), (4, 2, 33), (7, 3, 29)])
def test_putting_in_the_values_adds_no_check(n, order, count):
    given = from_vector([i**7 % 1009 for i in range(3, 2**n + 3)], "binary")
    assert sst.example(given, order).checked == sst.example(generic(n), order).checked == count


def test_the_shap_formula_counts_its_means_its_weights_and_three_identities():
    assert gallery.shap_formula().checked == 3 + 4 + 3


@pytest.mark.parametrize(
    ("sides", "count"),
    [
        ((m.Delta(1), m.Delta(1)), 0),
        ((m.Delta(1), m.Evaluated(m.Delta(1), m.Number(2))), 0),
        ((m.Delta(1), m.times(m.Number(1), m.add([m.Delta(1), m.Delta(2), (-1, m.Delta(2))]))), 0),
        ((m.G(1, m.Number(0)), m.BySize("dividends", 0, 1)), 0),
        ((m.G(1, m.Number(0)), m.add([m.Delta(1), m.Delta(2)])), 1),
        ((m.IndexOf(1), m.Evaluated(m.Delta(1), m.Number(2))), 1),
        ((m.IndexOf(1), m.Delta(1), m.Evaluated(m.Delta(1), m.Number(2))), 1),
        ((m.Quotient(m.Number(4), m.Number(2)), m.Number(2)), 1),
    ],
)
def test_an_equality_counts_only_if_its_sides_take_different_routes(sides, count):
    checker = Checker(from_vector([1, 3, 8, 20], "binary"), 2)
    assert checker.check(Document("", ("1", "2"), (Equation(sides),))) == count


def test_a_value_that_is_not_counted_is_still_evaluated():
    miscopied = Equation((m.Delta(1), m.Evaluated(m.Delta(1), m.Number(5))))
    with pytest.raises(FalseStep):
        Checker(from_vector([1, 3], "binary"), 1).check(Document("", ("1",), (miscopied,)))


@pytest.mark.parametrize(
    ("module", "name", "wrong"),
    [
        (theorem_3, "signed_corners", lambda c: [(1 if w == c else -1, w) for w in range(c + 1) if w & c == w]),
        (orders, "shares_by_size", lambda n, k, right=orders.shares_by_size: right(n, k, last=True)),
        (multilinear, "taylor_kernel", lambda k: (0, 2)),
    ],
)
def test_a_misprint_stops_generation(module, name, wrong, monkeypatch, run, tmp_path):
    monkeypatch.setattr(module, name, wrong)
    assert run("example", "-n", 3, "-k", 2, "-o", tmp_path / "out.md").exit_code == 4
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("game", "order", "expected"),
    [
        (from_vector([0, "2/a", "-1/(a+b)", "-a"], "binary"), 1, [r"$\frac2a$", r"$-\frac1a+b$", "$-a$"]),
        (
            from_vector(["a+b+c+d+e+h+i+j+k+l", "m"], "binary"),
            1,
            [r"g(t)=F(\emptyset)+t\delta_1F(\emptyset)=[a+b", "]+t"],
        ),
        (generic(7), 6, ["-F(1,2,3,4,5,7)-F(1,2,3,4,6,7)"]),
        (generic(7), 2, [r"\sum_\vertT\vert=2,T\cap1,2=\emptyset"]),
        (from_vector([0, "R", "T", 1], "binary"), 1, ["|$c_1$|R|"]),
        (from_vector(range(8), "binary", [2, 1, "a b"]), 2, [r"|2|$F(\textp1)$|"]),
        (from_vector([0, 10**13 + 1], "binary"), 1, ["|$10000000000001$|"]),
        (from_vector([1000000.1, 1000000.2], "binary"), 1, ["1000000.1$", "1000000.2$"]),
        (sst.games.from_model(lambda rows: rows[:, 0], [1], [[0], [2]]), 1, [r"\frac12(0+2)"]),
    ],
)
def test_what_is_printed_has_one_meaning(game, order, expected):
    text = plain(sst.example(game, order).markdown())
    assert [piece for piece in expected if piece not in text] == []


def test_names_stay_text():
    game = sst.games.from_dividends({tuple(NAMES[:3]): sympy.Symbol("</p>_\\y")}, NAMES)
    worked = sst.example(game, 2)
    from_markdown = MarkdownIt("commonmark").enable("table").render(worked.markdown())
    for page in (from_markdown, worked.html()):
        cells = [html.unescape(re.sub("<[^>]*>", "", cell)) for cell in re.findall("<td>(.*?)</td>", page)]
        assert {*NAMES, "</p>_\\y"} <= set(cells)
        assert "<b>x</b>" not in page
    assert r"\textbackslash{}input\{x\}" in worked.latex() and r"\input" not in worked.latex()


def test_the_command(run, write, tmp_path):
    game = write("coalition,value\n年齢,1\nb,2\n年齢+b,a\n", "game.tex")
    assert "xelatex" in run("example", game, "-k", 1, "-o", tmp_path / "out.tex").stderr
    assert run("example", game, "-k", 2, "-o", tmp_path / "my out.md").exit_code == 0
    for name in re.findall(r"\]\(my%20(.*)\)", (tmp_path / "my out.md").read_text(encoding="utf-8")):
        assert (tmp_path / f"my {name}").read_text(encoding="utf-8").startswith("<svg")
    assert run("example", "-n", 2, "-k", 1, "--fragment").stdout.startswith("## What is shown")
    for arguments in (["-o", game], ["-o", tmp_path / "out.pdf"], ["-o", tmp_path / "no/out.md"], ["--coalition", "b"]):
        assert run("example", game, "-k", 2, *arguments).exit_code == 2
    assert game.read_text(encoding="utf-8").startswith("coalition")
    assert run("example", "-n", 40, "-k", 2).exit_code == 2


def test_a_sample_of_the_background_is_seeded_and_said():
    games = [
        sst.games.from_model(lambda r: r[:, 0], [0], [[2**i] for i in range(20)], sample=9, seed=s) for s in (0, 0, 1)
    ]
    assert games[0][()] == games[1][()] != games[2][()] and int(games[0][()] * 9).bit_count() == 9
    assert "a seeded sample of 9 out of 20" in sst.example(games[0], 1).markdown()


@pytest.mark.parametrize("page", gallery.PAGES[:-1], ids=lambda page: page.__name__)
def test_the_gallery_is_not_stale(page, tmp_path):
    assert gallery.stale(page, tmp_path) == []


def test_results_show_themselves_in_a_notebook():
    game = from_dividends({("<b>x</b>", "y"): "a/3"})
    shown = [game, sst.shapley_taylor(game, 2), sst.verify(game, 1, show=True), sst.trace(game, game.players)]
    for thing in [*shown, sst.oracle.check(game, {0: 1}, "SV"), sst.example(game, 1)]:
        assert "&lt;b&gt;x" in thing._repr_html_() and "<b>x" not in thing._repr_html_()
    assert "<i>a</i>" in game._repr_html_()
    assert "δ<sub>123</sub>" in sst.verify(generic(3), 2, show=True).checks[0]._repr_html_()
    assert ">no</td>" in sst.axioms(2, 2, "SII")._repr_html_()
    assert "more rows" in generic(100)._repr_html_()
