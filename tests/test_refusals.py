"""Each limit and each check of an argument, in a case where no other one would step in."""

import pytest

import symbolic_st as sst
from symbolic_st import limits
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.parse import parse
from symbolic_st.games import from_dividends, from_vector, generic, symmetric

NAMES = "+".join(f"a{i}" for i in range(70))


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        ("1+" * 500_000 + "1", "characters in a value"),
        (f"({NAMES})*({NAMES})", "terms in a product"),
        ("1^100001", "an exponent"),
        ("1^-100001", "an exponent"),
        ("1^(1/100001)", "an exponent"),
        ("(a^-400)^400", "an exponent"),
        ("(10^400)^400", "digits in a power"),
        ("10^60000*10^60000", "digits in a number"),
        ("1e-100001", "digits in a number"),
        ("(a+b)^4001", "terms in a power"),
        ("(a+b+c)^88", "terms in a power"),
        ("log(10^400)", "digits under a logarithm"),
        ("exp(-10000)", "the argument of exp"),
        ("+".join(["(a+b+c)^40"] * 20), "steps to multiply"),
        ("+".join(f"1/(10^9999+{i})" for i in range(40)), "digits in a sum"),
    ],
    ids=lambda text: text[:20],
)
def test_each_limit_on_a_value_refuses_by_itself(text, counted):
    with pytest.raises(sst.LimitError, match=counted):
        parse(text)


def test_depth_counts_brackets_within_each_other_and_not_side_by_side():
    assert parse("+".join(["(1)"] * 200)) == LinearForm.of(200)
    depth = limits.EXPRESSION_DEPTH - 1
    assert parse("(" * depth + "1" + ")" * depth) == LinearForm.of(1)


@pytest.mark.parametrize(
    ("limit", "work", "counted"),
    [
        ("TABLE_BITS", lambda: sst.shapley_taylor(from_vector(["1/3", "1/5"], "size"), 1)[1], "bits in the table"),
        ("DERIVATIVE_MEMBERS", lambda: sst.delta(generic(3), {1, 2, 3}), "players in S"),
        ("POLYNOMIAL_TERMS", lambda: sst.multilinear_extension(generic(1)).expression, "terms of f"),
        ("GRAPH_PLAYERS", lambda: sst.subset_lattice(3), "players in a lattice"),
        ("UNIQUENESS_PLAYERS", lambda: sst.uniqueness(3, 1), "characterise and uniqueness"),
        ("OUTPUT_TERMS", lambda: dict(sst.shapley_taylor(generic(1), 1)), "terms in the result"),
        ("OUTPUT_TERMS", lambda: sst.oracle.check(symmetric([0, 1, 2]), {(0,): 1}, "SV"), "coalitions to compare"),
        ("SHOWN_TERMS", lambda: sst.verify(generic(1), claim="corners", show=True), "terms to show"),
        ("SHOWN_TERMS", lambda: sst.verify(from_dividends({1: 1}), claim="corners", show=True), "terms to show"),
    ],
)
def test_each_limit_on_work_refuses_by_itself(monkeypatch, limit, work, counted):
    work()
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(sst.LimitError, match=counted):
        work()


def test_a_result_too_large_for_len_says_so():
    with pytest.raises(sst.LimitError, match="coalitions in the result"):
        len(sst.interactions(from_dividends({1: 1}, 70), "Moebius"))


@pytest.mark.parametrize(
    "call",
    [
        lambda game: sst.delta(game, {1}),
        lambda game: sst.interactions(game, "SV"),
        lambda game: sst.shapley_taylor(game, 1, arrival=[1]),
        lambda game: sst.taylor_expansion(game, 1),
        lambda game: sst.permutation_average(game, {1}),
        lambda game: sst.integral_remainder(game, {1}),
        lambda game: sst.trace(game, {1}),
        lambda game: sst.example(game, 1),
        sst.multilinear_extension,
        sst.verify,
    ],
)
def test_a_table_is_not_taken_for_a_game(call):
    with pytest.raises(sst.InputError, match="is not a game"):
        call({(): 0, (1,): 1})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sst.prove("F[1] == F[1]", n=1), "must be a function of a game"),
        (lambda: sst.prove(lambda F: (0, 0), n=[]), "n= is empty"),
        (lambda: sst.indices.from_moebius_weights("1/r"), "must be a function of some of"),
        (lambda: sst.axioms(1, 1, "SV")["SV"], "by index and axiom"),
        (lambda: sst.axioms(1, 1, "SV")["SV", "dummy", 1], "by index and axiom"),
    ],
)
def test_other_arguments_of_the_wrong_kind(call, message):
    with pytest.raises(sst.InputError, match=message):
        call()
