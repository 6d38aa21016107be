import contextlib
import copy
import functools
import math
import numbers
import pickle
from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.exact.form import ONE
from symbolic_st.games.coalitions import Roster
from symbolic_st.theorems.conjectures import prove as proving
from symbolic_st.theorems.conjectures.claims import UsersFunction
from symbolic_st.theorems.conjectures.premises import Premises
from symbolic_st.theorems.linear.region import Farkas
from symbolic_st.theorems.linear.simplex import LinearProgram, Minimum

a, b, c, x, y = sympy.symbols("a b c x y")


def shared_out(F, index="STII"):
    values, shapley = sst.interactions(F, index, 2), sst.interactions(F, "SV")
    return [(sum(v / len(S) for S, v in values.items() if i in S), shapley[i]) for i in F.players]


@pytest.mark.parametrize(
    "identity",
    [
        shared_out,
        lambda F: (sst.interactions(F, "k-SII", 2), sst.interactions(F, "FSII", 2)),
        lambda F: (sst.permutation_average(F, {1, 2}), sst.integral_remainder(F, {1, 2})),
        lambda F: (sympy.Rational(1, 3) * F[1] + Fraction(2, 3) * F({1}), np.int64(1) * F[1]),
        lambda F: (0.5 * F[1] / 3 + c * F[2], F[1] / 6 + F[2] * c),
        lambda F: ((F[1] + F[2]) ** 2, F[1] * F[1] + 2 * F[1] * F[2] - -(F[2] ** 2)),
        lambda F: (1 - F[1], -(F[1] - 1)),
        lambda F: (np.mean([F[1], F[2]]), (c + F[1] + F[2] - c) / 2),
        lambda F: (
            sum(v**2 for v in sst.interactions(F, "Fourier").values()),
            sum(F[S] ** 2 for S in sst.subset_lattice(3)) / 8,
        ),
        lambda F: (sst.delta(sst.games.from_function(lambda S: F[S | {3}] - F[S], 2), {1, 2}), sst.delta(F, {1, 2, 3})),
        lambda F: (sst.multilinear_extension(F)(1, 0, 1), F[1, 3]),
        lambda F: (copy.deepcopy({1: F[1]})[1] + copy.copy(F[2]), copy.deepcopy(F)[1] + F[2]),
        lambda F: ((F / 2)[1] * 2**c, F[1] * 2**c / 2),
        lambda F: (functools.reduce(lambda a, b: a + b, [Fraction(1, 2) * F[1]] * 2), F[1]),
    ],
)
def test_true_identities_are_proved(identity):
    report = sst.prove(identity, n=3)
    assert (report.verdict, report.scope) == ("proved", "every game with 3 players")


def test_a_range_finds_the_fewest_players_that_refute():
    report = sst.prove(lambda F: (sst.interactions(F, "k-SII", 2), sst.interactions(F, "FSII", 2)), n=range(2, 6))
    assert [check.verdict for check in report] == ["proved", "proved", "refuted", "refuted"]
    assert report.witness.description == "the unanimity game of {1, 2, 3, 4}"
    assert (report.witness.left, report.witness.right) == (Fraction(-1, 4), Fraction(-1, 5))


@pytest.mark.parametrize(
    "identity",
    [
        lambda F: shared_out(F, "SII"),
        lambda F: (F[1] ** 2, F[1]),
        lambda F: (F[1] + 1, F[1]),
        lambda F: (0 if isinstance(F[1], sympy.Expr) and abs(F[1]) < 2**-40 else F[1], F[1]),
        lambda F: (c * F[1], F[1]),
        lambda F: (abs(F[1]), F[1]),
        lambda F: (max(F[1], F[2]), F[1]),
        lambda F: (1 if F[1] == 0 else 0, 0),
        lambda F: (1 if F[1] else 0, 1),
        lambda F: (len({F[1], F[2]}), 2),
        lambda F: (int(isinstance(F[1], sympy.Integer)), 0),
        lambda F: (F[1] * (F[1] - 1) * (F[1] + 1) * (F[1] - 2), 0),
    ],
)
def test_false_identities_are_refuted_on_a_game_that_replays(identity):
    witness = sst.prove(identity, n=3).witness
    returned = identity(witness.game)
    failing = [pair for pair in (returned if isinstance(returned, list) else [returned]) if pair[0] != pair[1]]
    assert failing and (witness.relation != "=" or (witness.left, witness.right) in failing)


def asking_sympy(F):
    with contextlib.suppress(sympy.SympifyError):
        if sympy.sympify(F[1]) == 987654321:
            return 1, 0
    return sympy.Integer(2) * F[1], F[1] * sympy.Integer(2)


def swallowing(F):
    with contextlib.suppress(Exception):
        if F[1] == 987654321:
            return 1, 0
    return 0, 0


def converting(F):
    try:
        return int(Fraction(F[1]) == 987654321), 0
    except TypeError:
        return 0, 0


@functools.singledispatch
def dispatched(value):
    return 0


dispatched.register(sympy.Integer, lambda value: int(value == 987654321))


def verifying(F):
    """The index is efficient exactly if the one dividend is zero."""
    game = sst.games.from_dividends({(1, 2): F[1] - 987654321})
    return int(sst.verify(game, 2, index="SII", claim="efficiency").verdict == "proved"), 0


@pytest.mark.parametrize(
    "identity",
    [
        converting,
        asking_sympy,
        lambda F: ({987654321: 1}.get(F[1], 0), 0),
        lambda F: (str(F[1]) == "987654321", 0),
        lambda F: (getattr(F[1], "p", 0) == 987654321, 0),
        lambda F: (math.sqrt(abs(F[1])) ** 2, abs(F[1])),
        lambda F: (F[1] / F[1], 1),
        lambda F: ((F[1] - 987654321) / (F[1] - 987654321), 1),
        lambda F: (sst.multilinear_extension(F).expression == 987654321, 0),
        lambda F: (F[2], F[2]) if isinstance(F[1], sympy.Integer) else (F[1], F[1]),
        lambda F: [],
        lambda F: (isinstance(F[1], numbers.Number) and F[1] == 987654321, 0),
        lambda F: (int(isinstance(F[1], sympy.Integer) and F[1] == 987654321), 0),
        lambda F: (int(isinstance(F[1], numbers.Integral) and F[1] == 987654321), 0),
        lambda F: (int(type(F[1]) is sympy.Integer and F[1] == 987654321), 0),
        lambda F: (int(F[1] is sympy.S.Half), 0),
        lambda F: (dispatched(F[1]), 0),
        lambda F: ((F / (F[1] - 987654321))[2], (F / (F[1] - 987654321))[2]),
        verifying,
        lambda F: (int(bool(sst.verify(F, 2, index="SII", claim="efficiency")) and F[1] == 987654321), 0),
        lambda F: (0 * len(pickle.dumps(F[1])), 0),
        lambda F: (0 * len(pickle.dumps(F)), 0),
    ],
)
def test_what_cannot_be_traced_is_never_proved(identity):
    assert sst.prove(identity, n=3).verdict == "undecided"


@pytest.mark.parametrize(
    "identity",
    [
        swallowing,
        lambda F: swallowing({1: copy.deepcopy(F[1])}),
        lambda F: swallowing(copy.deepcopy(F)),
        lambda F: (F[1] == 987654321, 0),
        lambda F: (1 if F[1] > 10**50 else 0, 0),
        lambda F: (sst.shapley_taylor(F, 2)[1, 2] == 987654321, 0),
        lambda F: (sst.games.from_function(lambda S: F[S], 3)[1] == 987654321, 0),
    ],
)
def test_a_branch_that_no_ordinary_game_takes_is_found(identity):
    left, right = identity(sst.prove(identity, n=3).witness.game)
    assert left != right


@pytest.mark.parametrize(
    ("identity", "error", "message"),
    [
        (lambda F: F[1], sst.InputError, "must return a comparison"),
        (lambda F: ([F[1], F[2]], [F[1], F[2]]), sst.InputError, "zip"),
        (lambda F: (F[1] * (1 / 3), F[1] / 3), sst.InputError, "has been rounded"),
        (lambda F: (F[1] * (1e9 / 3), F[1]), sst.InputError, "has been rounded"),
        (lambda F: (F[7], 0), sst.InputError, "7 is not a player"),
        (lambda F: (len(F[1]), 0), TypeError, "len"),
    ],
)
def test_mistakes_in_the_identity_are_reported(identity, error, message):
    with pytest.raises(error, match=message):
        sst.prove(identity, n=3)


# Users' claims and premises that would get a false verdict, condition or bound if one safeguard were missing.

RARE = 987654321


def is_number(value):
    """Tells a replay from the run on opaque values, and leaves no trace in that run."""
    return not hasattr(value, "_expression")


def all_but_rarely(F):
    """It is false where F({1}) is within 1 of RARE, which no trial game is."""
    return (F[1] - RARE) ** 4 >= 1


@pytest.mark.parametrize(
    "claim",
    [lambda F: [all_but_rarely(F), (F[1], F[1])], lambda F: [(F[1], F[1]), all_but_rarely(F)]],
    ids=["first", "last"],
)
def test_one_statement_that_is_not_decided_leaves_the_claim_undecided(claim):
    assert sst.prove(claim, 1).verdict == "undecided"


def test_a_claim_of_no_statements_is_not_proved():
    assert sst.prove(lambda F: [], 1).verdict == "undecided"


def test_a_claim_that_fails_only_far_from_the_trial_games_is_refuted():
    given = [lambda F: F[1] >= 10**50, lambda F: (F[()], 0)]
    witness = sst.prove(lambda F: F[1] <= 10**60, 1, given=given).witness
    assert witness.game[1] > 10**60 and witness.game[()] == 0


def test_a_counterexample_is_not_scaled_out_of_its_class():
    given = lambda F: (F[1], Fraction(1, RARE))  # noqa: E731
    assert sst.prove(lambda F: F[1] <= 0, 1, given=given).witness.game[1] == Fraction(1, RARE)


def test_a_claim_is_not_proved_if_the_solvers_counterexample_is_lost(monkeypatch):
    monkeypatch.setattr(Premises, "game_at", lambda premises, point: {})
    assert sst.prove(lambda F: F[1] <= 10**60, 1, given="monotone").verdict == "undecided"


@pytest.mark.parametrize("sign", [1, -1])
def test_a_counterexample_meets_each_statement_of_a_premise_that_is_not_linear(sign):
    def given(F):
        return [F[()] ** 2 >= 0, F[1] ** 2 <= 0][::sign]

    assert sst.prove(lambda F: (F[1], 0), 1, given=given).verdict == "undecided"


def test_a_game_on_which_a_premise_has_no_value_does_not_meet_it():
    assert sst.prove(lambda F: F[1] ** 2 >= 1, 1, given=lambda F: 1 / F[1] ** 2 <= 1).verdict == "undecided"


def test_a_premise_that_means_something_else_on_numbers_proves_nothing():
    def given(F):
        return F[1] >= (-5 if is_number(F[1]) else 0)

    def stricter(F):
        return F[1] >= (5 if is_number(F[1]) else 0)

    assert sst.prove(lambda F: F[1] >= 0, 1, given=stricter).verdict == "undecided"
    assert sst.prove(lambda F: F[1] >= 0, 1, given=given).verdict != "proved"


def test_a_premise_that_looks_at_a_value_is_not_used_in_a_proof():
    def given(F):
        return F[1] >= (-5 if F[1] is sympy.Integer(-RARE) else 0)

    assert sst.prove(lambda F: F[1] >= 0, 1, given=given).verdict == "undecided"


@pytest.mark.parametrize("coalition", [(1,), (2,)])
def test_a_simple_game_has_no_value_between_0_and_1(coalition):
    half = lambda F: (2 * F[coalition], 1)  # noqa: E731
    assert sst.prove(lambda F: F[1, 2] <= 0, 2, given=["simple", half]).verdict == "undecided"
    assert sst.prove(lambda F: F[1, 2] <= 0, 2, given=["capacity", half]).verdict == "refuted"
    at_most_half = lambda F: 2 * F[coalition] <= 1  # noqa: E731
    assert sst.prove(lambda F: F[coalition] <= 0, 2, given=["simple", at_most_half]).verdict == "proved"
    assert sst.bounds(lambda F: F[coalition], 2, given=["simple", at_most_half]).high == 0


def test_a_premise_cannot_name_the_games_in_another_sequence():
    for given in (lambda F, H, G: F[1] >= H[1], lambda H, other, last: H[1] >= 0):
        with pytest.raises(sst.InputError):
            sst.prove(lambda F, G, H: F[1] >= G[1], 1, given=given)


@pytest.mark.parametrize(
    "claim",
    [
        lambda F: ({0: 0}, {0: 0}, {0: 1}),
        lambda F: ({0: 0, 1: 1}, {0: 0}),
        lambda F: ([0], {0: 0}),
        lambda F: [(0, 0), [(0, 0)]],
        lambda F: [(0, 0), (F[1] >= F[1],) * 3],
    ],
)
def test_no_part_of_a_claim_is_dropped_or_paired_by_a_guess(claim):
    with pytest.raises(sst.InputError):
        sst.prove(claim, 1)


@pytest.mark.parametrize("truth", [True, np.True_])
def test_a_relation_between_numbers_counts_as_it_stands(truth):
    assert sst.prove(lambda F: [truth, (F[1], F[1])], 1).verdict == "proved"
    assert sst.prove(lambda F: [not truth, (F[1], F[1])], 1).verdict == "refuted"


def test_a_relation_that_is_a_pair_on_numbers_is_a_doubt():
    assert sst.prove(lambda F: (0, 0) if is_number(F[1]) else F[1] + 1 >= F[1], 1).verdict == "undecided"


def test_a_ratio_that_has_no_value_on_some_games_is_refuted_on_another():
    witness = sst.prove(lambda F: F[1] / F[1, 2] <= 1, 2).witness
    assert witness.game[1] / witness.game[1, 2] > 1


def traced(program):
    return UsersFunction(lambda F: [(value, 0) for value in program(F)], Roster(1)).explore()


def test_a_function_that_repeats_itself_is_seen_to():
    run = traced(lambda F: [F[1], 1])
    assert run.on({1: ONE}).doubt is None and run.repeats_on({1: ONE})


def test_a_function_that_varies_on_numbers_alone_does_not_repeat():
    calls = count()
    run = traced(lambda F: [int(F[1]) + next(calls)])
    assert run.on({1: ONE}).returned and not run.repeats_on({1: ONE})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (lambda F: [F[1], 0], lambda F: [F[()], 0]),
        (lambda F: [0, F[1]], lambda F: [0, F[()]]),
        (lambda F: [0], lambda F: [0, 0]),
        (lambda F: [0, 0], lambda F: [0]),
        (lambda F: [0], lambda F: [0 * hash(F[1])]),
        (lambda F: [0 * hash(F[1])], lambda F: [0]),
    ],
)
def test_a_function_whose_second_run_differs_does_not_repeat(first, second):
    runs = iter([first, second])
    assert not traced(lambda F: next(runs)(F)).repeats()


def test_a_function_that_hands_back_a_value_of_an_earlier_run_gets_no_verdict():
    kept = []

    def claim(F):
        kept.append(F[1])
        return kept[0], F[1]

    assert "does not repeat" in sst.prove(claim, 1).checks[0].note


def test_a_verdict_about_a_value_is_a_look_at_it():
    def claim(F):
        is_rare = sst.prove(lambda G: (F[1], RARE), 1)
        return int(bool(is_rare)), 0

    assert sst.prove(claim, 1).verdict == "undecided"


def holds_at(condition, **values):
    return bool(condition.subs({sympy.Symbol(name): value for name, value in values.items()}))


def test_a_condition_holds_for_the_whole_class_and_not_for_one_game_of_it():
    def claim(F):
        return a * (F[1] + F[2]) + b * (F[1] + 2 * F[2]) + c * (F[1] + 2 * F[2] + F[1, 2]), 0

    condition = sst.prove(claim, 2, given="monotone").checks[0].condition
    points = [(i, j, k) for i in range(-2, 3) for j in range(-2, 3) for k in range(-2, 3)]
    assert [(i, j, k) for i, j, k in points if holds_at(condition, a=i, b=j, c=k)] == [(0, 0, 0)]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (lambda F: [F[1] <= 10**60, (a * F[1], 0)], None),
        (lambda F: [(a * F[1], 0), F[1] <= 10**60], None),
        (lambda F: (a * F[1] ** 2 + b * F[1], 0), "monotone"),
        (lambda F: (a * F[1] + F[()], 0), lambda F: F[()] ** 2 <= 0),
        (lambda F: (a * F[1] + int(is_number(F[1]) and bool(abs(F[1]) > 10**30)), 0), None),
    ],
    ids=["inequality first", "inequality last", "not linear", "premise not linear", "acts otherwise"],
)
def test_no_condition_is_given_that_may_be_incomplete(claim, given):
    (check,) = sst.prove(claim, 1, given=given)
    assert (check.verdict, check.condition) == ("refuted", None)


@pytest.mark.parametrize("given", [lambda F: F[1] ** 2 <= 1, lambda F: round(F[1]) <= 1], ids=["square", "rounded"])
def test_no_bounds_are_given_that_leave_out_a_premise(given):
    with pytest.raises(sst.InputError, match="a premise"):
        sst.bounds(lambda F: F[1], 1, given=given)


def test_no_bounds_are_given_for_a_quantity_that_changes():
    calls = count()
    with pytest.raises(sst.InputError):
        sst.bounds(lambda F: F[1] + (0 if is_number(F[1]) else next(calls)), 1, given="bounded")


@pytest.mark.parametrize(
    ("given", "damage"),
    [
        ("bounded", lambda found, cost: replace(found, point={**found.point, 0: 5})),
        ("bounded", lambda found, cost: Minimum(found.point, {}, {place: -c for place, c in cost.items()})),
        ("monotone", lambda found, cost: Minimum({}, {}, {})),
        ("bounded", lambda found, cost: Minimum({}, {})),
    ],
    ids=["a game outside", "a ray that leaves", "a ray that stays level", "no multiples"],
)
def test_no_bounds_are_taken_on_the_solvers_word(given, damage, monkeypatch):
    right = LinearProgram.minimum
    monkeypatch.setattr(LinearProgram, "minimum", lambda program, cost, enough=None: damage(right(program, cost), cost))
    with pytest.raises(sst.InputError):
        sst.bounds(lambda F: F[1], 1, given=given)


def test_a_class_with_a_constant_can_be_bounded_on_one_side():
    found = sst.bounds(lambda F: F[1], 1, given=lambda F: F[1] >= 7)
    assert (found.low, found.high) == (7, sympy.oo)


@pytest.mark.parametrize(
    "pairs", [[(x, y), (y, 2)], [(y, 2), (x, y)], [(x, y), (y, x)]], ids=["first", "last", "exchange"]
)
def test_substitutions_that_depend_on_each_other_are_not_proved(pairs):
    """SymPy's result depends on how they are given, and on its own ordering of them."""
    assert sst.prove(lambda F: ((F[1] * x).subs(pairs),) * 2, 1).verdict == "undecided"


def test_independent_substitutions_are_followed():
    assert sst.prove(lambda F: ((F[1] * x * y * a).subs({x: 2, y: c}), 2 * c * a * F[1]), 1).verdict == "proved"


def test_a_derivative_of_order_0_is_no_first_derivative():
    assert sst.prove(lambda F: ((F[1] * x).diff(x, 0), F[1] * x), 1).verdict != "refuted"
    assert sst.prove(lambda F: ((F[1] * x).diff(x, 1), F[1]), 1).verdict == "proved"


@pytest.mark.parametrize("given", ["monotone", "convex", "submodular", "bounded", "2-additive", "totally-monotone"])
def test_a_class_does_not_fix_the_empty_set_unless_it_says_so(given):
    assert sst.prove(lambda F: (F[()], 0), 2, given=given).verdict == "refuted"


def test_a_premise_with_one_game_holds_for_each():
    assert sst.prove(lambda F, G: F[1] + G[1] >= 0, 1, given=lambda game: game[1] >= 0).verdict == "proved"


def test_an_argument_with_a_default_is_no_game():
    assert sst.prove(lambda F, factor=2, *, more=0: (factor * F[1] + more, F[1] + F[1]), 1).verdict == "proved"


@pytest.mark.parametrize(
    ("multipliers", "claim"),
    [(lambda found: [(-c, row) for c, row in found], "negative"), (lambda found: found[:1], "do not add up")],
    ids=["signs", "one left out"],
)
def test_wrong_multipliers_prove_nothing(multipliers, claim, monkeypatch):
    right = Farkas.__init__
    monkeypatch.setattr(Farkas, "__init__", lambda farkas, found: right(farkas, multipliers(found)))
    (check,) = sst.prove(lambda F: F[1] >= F[()], 1, given="monotone")
    assert check.verdict == "undecided" and claim in check.note


def test_a_proof_that_the_checker_rejects_is_no_proof(monkeypatch):
    right = proving.rechecked
    monkeypatch.setattr(proving, "rechecked", lambda statement, classes, *rest: right(statement, (), *rest))
    (check,) = sst.prove(lambda F: F[1] >= F[()], 1, given="monotone")
    assert (check.verdict, check.proof) == ("undecided", None) and "the checker rejects" in check.note


def changing_premise():
    runs = count()
    return lambda F: F[1] >= (0 if is_number(F[1]) or not next(runs) else -1)


def test_a_premise_that_changes_takes_the_verdict_and_the_bounds_away():
    assert sst.prove(lambda F: F[1] >= 0, 1, given=changing_premise()).verdict == "undecided"
    with pytest.raises(sst.InputError, match="does not repeat"):
        sst.bounds(lambda F: F[1], 1, given=changing_premise())


def test_a_counterexample_that_shows_only_twice_is_withdrawn():
    calls = count()

    def claim(F):
        return int(is_number(F[1]) and F[1] == 0 and F[()] == 0 and next(calls) < 2), 0

    assert sst.prove(claim, 1).verdict == "undecided"


def test_a_relation_that_sympy_would_round_is_decided_exactly():
    assert sst.prove(lambda F: [(0, 0), F[1] * 0.5 + abs(F[()]) * 0 >= F[1] / 2], 1).verdict == "proved"


def test_a_relation_between_parameters_refutes_and_proves_nothing():
    assert sst.prove(lambda F: a >= b, 1).verdict == "undecided"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (lambda F: (a * 2 ** F[1], b * 3 ** F[1]), None),
        (lambda F: (2 ** (a * F[1]), 4 ** F[1]), None),
        (lambda F: (a * F[1], 0), lambda F: F[1] >= (-5 if is_number(F[1]) else 0)),
    ],
    ids=["powers of numbers", "a parameter in an exponent", "a premise that acts otherwise"],
)
def test_no_condition_is_read_off_terms_that_may_depend_on_each_other(claim, given):
    assert sst.prove(claim, 1, given=given).checks[0].condition is None


@pytest.mark.parametrize("factor", [1 / x, sympy.exp(x), x * sympy.exp(x)], ids=str)
def test_calculus_on_traced_values_takes_polynomials_only(factor):
    assert "no polynomial in x" in sst.prove(lambda F: ((F[1] * factor).diff(x),) * 2, 1).checks[0].note


def test_an_integral_that_is_left_unevaluated_is_not_taken_for_its_value():
    assert sst.prove(lambda F: (F[1], F[1] + 0 * sympy.Integral(F[1] * x, (x, 0, 1))), 1).verdict != "proved"


def test_a_report_of_verify_is_a_look_at_the_game():
    def claim(F):
        return int(bool(sst.verify(F, 2, index="SII", claim="efficiency"))), 0

    assert "calls verify" in sst.prove(lambda F: (0 * claim(F)[0], 0), 2).checks[0].note
