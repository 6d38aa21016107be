import functools
import math
from fractions import Fraction
from itertools import product

import pytest
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.games import from_vector, generic
from symbolic_st.theorems.linear import simplex
from symbolic_st.theorems.linear.equations import CONSTANT, value_at, weighted_sum
from symbolic_st.theorems.linear.simplex import Suggester
from tests.support import subsets

TINY = Fraction(1, 10**40)
c = sympy.Symbol("c")
SIMPLE = [
    game
    for values in product((0, 1), repeat=6)
    for game in [from_vector([0, *values, 1], "binary")]
    if all(game[{*T, i}] >= game[T] for T in subsets([1, 2, 3]) for i in (1, 2, 3))
]


def SV(F):
    return sst.interactions(F, "SV")


def is_violated(claim, witness):
    returned = claim(*witness.games)
    return not all(returned if isinstance(returned, list) else [returned])


@pytest.mark.parametrize(("miss", "verdict"), [(TINY, "refuted"), (0, "proved"), (-TINY, "proved")])
@pytest.mark.parametrize(
    ("claim", "premises"),
    [
        (lambda e: lambda F: SV(F)[1] - sst.interactions(F, "BV")[1] <= Fraction(1, 8) - e, lambda e: "capacity"),
        (lambda e: lambda F: SV(F)[1] >= (Fraction(1, 12) + e) * sst.delta(F, 1, at=2), lambda e: "monotone"),
        (lambda e: lambda F: F[1] >= F[2], lambda e: lambda F: [F[1] >= (1 - e) * F[2], F[2] >= 0]),
        (lambda e: lambda F: F[1] >= 10**30, lambda e: lambda F: F[1] >= 10**30 - e),
    ],
    ids=["constant", "coefficient", "premise", "huge"],
)
def test_a_miss_by_1e_minus_40_is_refuted_and_a_tie_is_proved(claim, premises, miss, verdict):
    report = sst.prove(claim(miss), 4, given=premises(miss))
    assert report.verdict == verdict
    assert report or is_violated(claim(miss), report.witness)


affine = st.dictionaries(st.integers(CONSTANT, 2), st.sampled_from([-2, -1, 1, 3, TINY, 1 + TINY, -(10**20)]))


@pytest.mark.parametrize("has_solver", [True, False])
@given(rows=st.lists(affine, max_size=6), cost=affine)
def test_each_answer_of_the_linear_program_proves_itself(has_solver, rows, cost):
    cost = {place: c for place, c in cost.items() if any(place in row for row in rows)}
    assume(set().union(*rows) - {CONSTANT})
    with pytest.MonkeyPatch.context() as patch:
        if not has_solver:
            patch.setattr(Suggester, "corner", lambda *_: ([], {}))
        found = simplex.LinearProgram(rows).minimum(cost)
    if found is None:  # Then no slack of zero makes the rows all hold.
        slack = simplex.LinearProgram([{**row, 3: 1} for row in rows]).minimum({3: 1})
        summed = weighted_sum((y, rows[row]) for row, y in slack.multiples.items())
        assert min(slack.multiples.values()) > 0 and summed.keys() == {CONSTANT} and summed[CONSTANT] < 0
        return
    assert all(value_at(row, found.point) >= 0 for row in rows)
    if found.ray is None:
        parts = [(value_at(cost, found.point), {CONSTANT: 1}), *((y, rows[row]) for row, y in found.multiples.items())]
        assert weighted_sum(parts) == cost and all(y > 0 for y in found.multiples.values())
    else:
        assert value_at(cost, found.ray) < value_at(cost, {})
        assert all(value_at(row, found.ray) >= value_at(row, {}) for row in rows)


@pytest.mark.parametrize(
    "wrong",
    [
        lambda found: simplex.Minimum(found.point, {row: 2 * y for row, y in found.multiples.items()}),
        lambda found: simplex.Minimum({}, {0: -1}),
    ],
    ids=["sum", "sign"],
)
def test_wrong_multiples_prove_nothing(monkeypatch, wrong):
    right = simplex.LinearProgram.minimum
    monkeypatch.setattr(simplex.LinearProgram, "minimum", lambda *arguments: wrong(right(*arguments)))
    assert sst.prove(lambda F: F[1] >= F[()], 1, given="monotone").verdict == "undecided"
    hidden = lambda F: F[1] >= 987654321 * F[()]  # noqa: E731
    assert (
        sst.prove(lambda F: F[1] <= 987654321 * F[()], 1, given=[hidden, lambda F: (F[1] - F[1], 0)]).verdict
        != "proved"
    )
    with pytest.raises(sst.InputError, match="No bounds"):
        sst.bounds(lambda F: F[1] - F[()], 1, given="monotone")


@given(st.lists(st.integers(-3, 3), min_size=8, max_size=8), st.booleans())
def test_bounds_on_simple_games_are_those_of_a_list_of_them_all(weights, has_premise):
    def quantity(F):
        return sum(weight * F[T] for weight, T in zip(weights, subsets([1, 2, 3]), strict=True))

    def premise(F):
        return 2 * F[1, 2] + 3 * F[3] <= (4 if has_premise else 5)

    values = [quantity(game) for game in SIMPLE if premise(game)]
    found = sst.bounds(quantity, 3, given=["simple", premise])
    assert (
        (found.low, found.high) == (min(values), max(values)) == (quantity(found.low_game), quantity(found.high_game))
    )


def test_simple_games_with_further_premises():
    half = lambda F: 2 * F[1] <= 1  # noqa: E731
    assert sst.prove(lambda F: (F[1], 0), 2, given=["capacity", half]).verdict == "refuted"
    assert sst.prove(lambda F: (F[1], 0), 2, given=["simple", half]).checks[0].note.endswith("; rechecked")
    assert "no game meets" in str(sst.prove(lambda F: F[1] >= 0, 2, given=["simple", lambda F: (2 * F[1], 1)]))


@pytest.mark.parametrize(
    "premises",
    [
        ["capacity", lambda F: F[1] >= 1 + TINY],
        [lambda F: (F[1], 1), lambda F: (F[1], 2)],
        lambda F: 0 >= 1,
        lambda F: F[1] ** 2 <= -1,
    ],
)
def test_premises_that_no_game_meets_prove_nothing(premises):
    report = sst.prove(lambda F: F[1] >= F[1], 2, given=premises)
    assert report.verdict == "undecided" and "no game" in report.checks[0].note
    with pytest.raises(sst.InputError):
        sst.bounds(lambda F: F[1], 2, given=premises)


def test_a_premise_that_is_not_linear_is_met_by_a_counterexample_but_unused_in_a_proof():
    premise = lambda F: F[1] * F[2] >= 1  # noqa: E731
    assert sst.prove(lambda F: F[1] >= F[()], 2, given=["monotone", premise]).verdict == "proved"
    assert sst.prove(lambda F: F[1] >= 1, 2, given=["capacity", premise]).verdict == "undecided"
    assert premise(sst.prove(lambda F: F[1] >= 1, 2, given=premise).witness.game)


@pytest.mark.parametrize(
    ("claim", "premises"),
    [
        (lambda F: F[1] * F[2] >= F[1, 2], "capacity"),
        (lambda F: abs(SV(F)[1]) <= abs(F[1, 2, 3] - F[()]), None),
        (lambda F: max(F[1], F[2], F[3]) >= F[1, 2], "simple"),
        (lambda F: F[1] > F[()], "monotone"),
        (lambda F: 0 <= sst.delta(F, {1, 2}) <= 1, "capacity"),
        (lambda F: all(SV(F)[i] >= F[i] for i in F.players), "capacity"),
        (lambda F, G: F[1] * G[1] >= 0, "monotone"),
        (lambda F: F[1] >= sympy.sqrt(2) * F[2], "capacity"),
    ],
)
def test_what_is_not_linear_can_be_refuted(claim, premises):
    report = sst.prove(claim, 3, given=premises)
    assert is_violated(claim, report.witness) and str(report).startswith("REFUTED")


@pytest.mark.parametrize(
    "claim",
    [
        lambda F: F[1] ** 4 >= 0,
        lambda F: c**2 * F[1] >= 0,
        lambda F: c**2 >= c,
        lambda F: F[1] + 0 * len(str(F[1] >= 0)) >= 0,
        lambda F: math.sqrt(F[1] + 2) ** 2 <= F[1] + 2,
    ],
)
def test_and_is_never_proved_nor_refuted_by_rounding(claim):
    assert sst.prove(claim, 2, given="capacity").verdict == "undecided"


@pytest.mark.parametrize(
    "claim",
    [
        lambda F: sympy.Rational(-1, 2) <= F[1],
        lambda F: sympy.Integer(1) >= F[1],
        lambda F: Fraction(0) <= F[1],
        lambda F: 0.5 * F[1] * 2 >= F[1],
        lambda F: [F[1] >= 0, (F[()], 0), sum([]) >= 0],
        lambda F: (F[1] >= 0, F[1] <= 1),
        lambda F: (F[i] >= 0 for i in F.players),
        lambda F: F[1] < 987654321,
        lambda F: (F[1] >= 0) if F[1] <= 987654321 else (F[1] <= 0),
        lambda F: [(F[1] >= 0) == True],  # noqa: E712
        lambda F: (F[1] >= 0) | (F[2] >= 0),
        lambda F: sympy.Ge(F[1], 0),
        lambda F, scale=3: scale * F[1] >= 0,
    ],
)
def test_each_way_to_write_a_claim(claim):
    assert sst.prove(claim, 2, given="capacity").verdict == "proved"


def test_a_relation_that_is_otherwise_on_numbers_is_not_proved():
    assert (
        sst.prove(lambda F: (F[1] >= 1) if not hasattr(F[1], "_expression") else (F[1] >= F[1]), 1).verdict != "proved"
    )


def test_the_verdict_names_its_class_and_its_games():
    report = sst.prove(lambda v, w: v[1] + w[1] >= 0, range(1, 3), given=["capacity", lambda F: F[1] <= 1])
    assert report.summary == "PROVED for every two games with 1..2 players, given capacity and the premises: claim."


def test_a_counterexample_that_only_the_solver_finds_is_small_and_of_the_class():
    witness = sst.prove(lambda F: 7 * F[1] >= 3 * F[2], 3, given=["convex", lambda F: (13 * F[1], 5 * F[2])]).witness
    assert (witness.game[1], witness.game[2], witness.left, witness.right) == (5, 13, 35, 39)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sst.prove(lambda F: F[1] >= 0, 2, given="concave-ish"), "must be a function, or one of"),
        (lambda: sst.prove(lambda F: F[1] >= 0, 2, given=[3]), "A premise is the name"),
        (lambda: sst.prove(lambda F: F[1] >= 0, 2, given=lambda F, G: F[1] >= G[1]), "takes 2 games"),
        (lambda: sst.prove(lambda F: F[1] >= 1 / 3, 2), "has been rounded"),
        (lambda: sst.prove(lambda F: F[1], 2), "must return a comparison"),
        (lambda: sst.prove(lambda F: F[1] >= 0, 10, given="9-monotone"), "terms in the conditions"),
        (lambda: sst.bounds(lambda F: F[1] ** 2, 2), "the quantity is not"),
        (lambda: sst.bounds(lambda F: float(F[1]), 2), "No bounds"),
        (lambda: sst.bounds(lambda F: F[1] >= 0, 2), "must return one value"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(sst.InputError, match=message):
        call()


def test_bounds_that_are_infinite_or_of_two_games():
    free = sst.bounds(lambda F: F[1], 1)
    assert (free.low, free.high, free.low_game, free.high_game) == (-sympy.oo, sympy.oo, None, None)
    found = sst.bounds(lambda F, G: F[1] - 2 * G[1] + 5, 2, given="capacity")
    assert (found.low, found.high, [game[1] for game in found.low_game]) == (3, 6, [0, 1])


@pytest.mark.slow
@pytest.mark.parametrize(
    "work",
    [
        lambda e, x, t: e.subs(x, t + 2),
        lambda e, x, t: sympy.diff(e * x**2, x, 2),
        lambda e, x, t: (e * t).diff(x, t),
        lambda e, x, t: sympy.integrate(e * x, (x, 1, t)).expand(),
        lambda e, x, t: (e * t).integrate((x, 0, 2), (t, -1, 3)),
    ],
)
def test_calculus_on_opaque_values_is_that_of_sympy(work):
    def side(F):
        f = sst.multilinear_extension(F)
        return work(f.expression, f.variables[0], f.t)

    plain = generic(2)
    written = sympy.expand(side(plain))

    def identity(F):
        return side(F), sum(written.coeff(plain[T]) * F[T] for T in subsets([1, 2]))

    assert sst.prove(identity, 2).verdict == "proved"
    assert sst.prove(lambda F: (2 * side(F), side(F)), 2).verdict == "refuted"


@pytest.mark.parametrize("premise", [lambda G: G[1] >= 0, lambda G, F: G[1] >= 0])
def test_a_premise_is_not_said_of_another_game_than_it_names(premise):
    with pytest.raises(sst.InputError, match="same arguments as the claim"):
        sst.prove(lambda F, G: F[1] >= 0, 2, given=premise)


@pytest.mark.parametrize(
    "claim",
    [lambda F, G: F != G, lambda F: [F.dual().dual() == F], lambda F: F.dual() == F.dual()],
)
def test_games_that_are_compared_as_objects_get_no_verdict(claim):
    with pytest.raises(sst.InputError, match="compares two games"):
        sst.prove(claim, 2)


def test_bounds_are_for_one_number_of_players():
    with pytest.raises(sst.InputError, match="one number of players"):
        sst.bounds(lambda F: F[2], [2, 3])


def test_a_decorator_may_supply_an_argument_or_hand_all_on():
    def claim(F, G):
        return F[1], G[1]

    assert sst.prove(functools.wraps(claim)(lambda F: claim(F, F)), 1).verdict == "proved"
    assert len(sst.prove(functools.wraps(claim)(lambda *games: claim(*games)), 1).witness.games) == 2
