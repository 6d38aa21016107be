"""Claims in ordinary Python: each gets the verdict that plain evaluation bears out, or none."""

import functools
import operator
import pickle
import random
import subprocess
import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st import limits
from symbolic_st.games import from_dividends, from_vector, generic
from symbolic_st.indices import from_derivative_weights, from_function, from_moebius_weights

q = sympy.Symbol("q")


def SV(F):
    return sst.interactions(F, "SV")


def BV(F):
    return sst.interactions(F, "BV")


def note(report):
    assert report.verdict == "undecided"
    return report.checks[0].note


def in_each_role(claim):
    """As a claim, a premise, an axiom of a given index, and one of an unknown index."""
    return [
        lambda: sst.prove(claim, 2),
        lambda: sst.prove(lambda F: F[1] == F[1], 2, given=claim),
        lambda: sst.verify(generic(2), 1, claim=lambda I, F: claim(F)),
        lambda: sst.characterise([lambda I, F: claim(F)], 2, 1),
        lambda: sst.bounds(lambda F: F[1], 2, given=claim),
    ]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (lambda F: all((SV(F)[i], F[i]) for i in F.players), "compares nothing"),
        (lambda F: bool((SV(F)[1], F[1])), "compares nothing"),
        (lambda F: (10 * (0.3 * F)[1], 3 * F[1]), "has been rounded"),
        (lambda F: (F + 0.1)[1] == F[1], "has been rounded"),
        (lambda F: sst.multilinear_extension(F)(1 / 3, 0) * 3 == F[1] + 2 * F[()], "has been rounded"),
        (lambda F: (F + from_dividends({1: 0.1}, 2))[1] * 10 == 10 * F[1] + 1, "has been rounded"),
        (lambda F: from_vector(np.array([0, 0.1]), "binary")[1] * 10 == 1, "has been rounded"),
        (lambda F: np.float32(0.1) * F[1] * 10 == F[1], "has been rounded"),
    ],
)
def test_what_cannot_mean_what_it_seems_to_is_refused(claim, message):
    for call in in_each_role(claim):
        with pytest.raises(sst.InputError, match=message):
            call()


def test_a_relation_that_python_drops_is_named():
    *reports, characterise, bounds = in_each_role(lambda F: [F[1] >= F[2]] and [F[1] >= F[1]])
    for call in reports:
        assert "F({1}) ≥ F({2}) was neither tested nor returned" in note(call())
    for call in (characterise, bounds):
        with pytest.raises(sst.InputError, match="neither tested nor returned"):
            call()


def test_a_premise_that_is_named_for_one_of_two_games_is_refused():
    with pytest.raises(sst.InputError, match="same arguments as the claim"):
        sst.prove(lambda F, G: G[1] >= 0, 2, given=lambda F: F[1] >= 0)
    with pytest.raises(sst.InputError, match="same arguments as the claim"):
        sst.bounds(lambda F, G: G[1], 2, given=lambda F: F[1] >= 0)
    assert sst.prove(lambda F, G: G[1] >= 0, 2, given=lambda game: game[1] >= 0)


@pytest.mark.parametrize(
    "index",
    [
        from_moebius_weights(lambda r: 1 if r == 1.0 else 0),
        from_derivative_weights(lambda t: 1 if t == 0.0 else 0),
    ],
)
@pytest.mark.parametrize("game", [generic(3), "all"])
def test_a_weight_that_compares_a_size_with_a_whole_float(index, game):
    assert sst.verify(game, 1, index=index, claim="dummy").verdict != "refuted"
    assert sst.interactions(from_dividends({1: 5, (1, 2): 1}), index, 1)[1] == 5


def test_a_value_that_is_compared_with_a_whole_float():
    assert sst.prove(lambda F: F[()] == 0.0, 2, given="capacity")
    index = from_function(lambda F, S, k: SV(F)[S] if F[1] - F[1] == 0.0 else 7)
    assert sst.verify([generic(2), from_vector([0, 1, 2, 4], "binary")], 1, index=index, claim="efficiency")


@pytest.mark.parametrize("game", [generic(3), "all"])
def test_a_weight_that_branches_on_a_parameter_is_not_proved(game):
    index = from_moebius_weights(lambda r: 0 if q == 1 else 1 / r, baseline=True)
    assert "branches on a parameter" in note(sst.verify(game, 1, index=index, claim="efficiency"))
    assert "branches on a parameter" in note(sst.prove(lambda F: (sst.interactions(F, index, 1), SV(F)), 2))


def test_a_pole_that_cancels_is_still_a_pole():
    (check,) = sst.prove(lambda F: ((q * F[1] + q * q * F[2]) / q, F[1]), 2)
    assert check.condition == sympy.false and str(check.statement).endswith(", where q ≠ 0")
    index = from_function(lambda F, S, k: (q * SV(F)[S] + q * q * F[S]) / q)
    assert sst.verify(generic(2), 1, index=index, claim="efficiency").checks[0].condition == sympy.false
    index = from_moebius_weights(lambda r: (q + q * q) / q / r, baseline=True)
    assert sst.verify(generic(2), 1, index=index, claim="efficiency").checks[0].condition == sympy.false


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (lambda F, G: (len({F, G}), 2), "undecided"),
        (lambda F: (len(repr(F)) * 0, 0), "undecided"),
        (lambda F: (1 > 2, 3 > 4), "refuted"),
        (lambda F: float(F[1]) == F[1], "undecided"),
        (lambda F: all(F[i] == 0 for i in F.players if i > 2), "undecided"),
    ],
)
def test_what_is_not_proved(claim, verdict):
    assert sst.prove(claim, 2).verdict == verdict


def test_a_premise_beyond_the_range_of_floats():
    given = lambda F: F[1] >= 10**400  # noqa: E731
    assert sst.prove(lambda F: F[1] >= 10**399, 2, given=given)
    assert sst.prove(lambda F: F[1] > 10**400, 2, given=given).witness.game[1] == 10**400
    assert sst.bounds(lambda F: F[1], 2, given=[given, lambda F: 10**400 * F[2] <= F[1]]).low == 10**400


def by_ranks(F):
    return sorted(F.players, key=SV(F).get) == sorted(F.players, key=BV(F).get)


def by_pairs(F):
    return all((SV(F)[i] >= SV(F)[j]) == (BV(F)[i] >= BV(F)[j]) for i in F.players for j in F.players)


@pytest.mark.parametrize(
    ("claim", "n", "is_true"),
    [
        (lambda F: 0 <= SV(F)[1] <= 1, 4, True),
        (lambda F: 0 < SV(F)[1] <= 1, 4, False),
        (lambda F: abs(SV(F)[1] - BV(F)[1]) <= 1 / 4, 4, True),
        (lambda F: abs(SV(F)[1] - BV(F)[1]) < 1 / 4, 4, False),
        (lambda F: abs(SV(F)[1] - BV(F)[1]) <= Fraction(1, 5), 4, False),
        (by_ranks, 3, True),
        (by_ranks, 4, False),
        (by_pairs, 3, True),
        (by_pairs, 4, False),
        (lambda F: sympy.Eq(F[F.players], 1), 3, True),
        (lambda F: sympy.Eq(F[1], 1), 3, False),
        (lambda F: any(SV(F)[i] >= Fraction(1, 3) for i in F.players), 3, True),
        (lambda F: any(SV(F)[i] > Fraction(1, 3) for i in F.players), 3, False),
        (lambda F: sum(SV(F)[i] > Fraction(1, 2) for i in F.players) <= 1, 3, True),
    ],
)
def test_on_capacities(claim, n, is_true):
    report = sst.prove(claim, n, given="capacity")
    assert report.checks[0].note.endswith("; rechecked") if is_true else not claim(report.witness.game)


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        (lambda F: sum(SV(F)[i] for i in F.players) == F[F.players] - F[()], "SV(1) + SV(2) + SV(3) = F(N) - F(∅)"),
        (lambda F: 0 <= SV(F)[1] <= 1, "0 ≤ SV(1) ≤ 1"),
        (lambda F: abs(SV(F)[1] - BV(F)[1]) <= 0.25, "|SV(1) - BV(1)| ≤ 1/4"),
        (lambda F: F[1] - (F[2] - F[3]) > -2 * (F[1] + 1) / 3, "F({1}) - (F({2}) - F({3})) > -2 (F({1}) + 1)/3"),
        (lambda F: (q * F[1]) ** 2 != F[1] / (2 * q), "(q F({1}))^2 ≠ F({1})/(2*q), where 2*q ≠ 0"),
        (lambda F: sst.delta(F, [1, 2], 3) < sst.shapley_taylor(F, 2)[1, 2], "δ_12 F({3}) < STII_2(1, 2)"),
        (lambda F, G: SV(F + G)[1] == SV(G.dual())[1], "SV(F + G; 1) = SV(G.dual(); 1)"),
        (lambda F: F[1] == 0 or (F[2] == 0 and F[3] == 0), "F({1}) = 0 or (F({2}) = 0 and F({3}) = 0)"),
        (lambda F: F[2] > 0 if F[1] > 0 else F[3] > 0, "if F({1}) > 0 then F({2}) > 0 else F({3}) > 0"),
        (lambda F: max(abs(F[1]), F[2]) >= 0, "max2 ≥ 0, where max2 = max(|F({1})|, F({2}))"),
    ],
)
def test_the_report_shows_the_statement(claim, text):
    report = sst.prove(claim, 3, given="capacity")
    assert str(report.checks[0].statement) == text == str(report).splitlines()[1].strip()
    assert str(pickle.loads(pickle.dumps(report))) == str(report)  # noqa: S301


def test_a_long_statement_is_shortened_on_both_sides_and_a_sweep_shows_each():
    report = sst.prove(lambda F: sum(F[S] for S in sst.subsets(F.players)) >= F[()], [1, 6], given="capacity")
    assert "n=1  F(∅) + F({1}) ≥ F(∅)" in str(report)
    assert str(report.checks[1].statement).endswith(" + … ≥ F(∅)") and len(str(report.checks[1].statement)) < 250


def test_a_proof_that_no_certificate_can_express_says_so():
    report = sst.prove(lambda F: sympy.log(4) * F[1] == 2 * sympy.log(2) * F[1], [1, 2])
    assert report and all("not rechecked" in text for text in (str(report), str(report.checks[0]), report.markdown()))


def test_past_the_limit_on_cases_there_is_still_a_search(monkeypatch):
    monkeypatch.setattr(limits, "CASES", 30)
    assert "cases" in note(sst.prove(lambda F: sorted(SV(F).values())[0] <= SV(F)[1], 4))
    assert sst.prove(lambda F: sorted(SV(F).values())[-1] <= 1, 4).verdict == "refuted"
    assert "cases" in note(sst.prove(lambda F: sum(abs(F[S]) for S in sst.subsets(3)) <= 8, 3, given="bounded"))


def test_bounds_by_cases():
    found = sst.bounds(lambda F: abs(SV(F)[1] - BV(F)[1]), 4, given="capacity")
    assert (found.low, found.high, found.quantity) == (0, Fraction(1, 4), "|SV(1) - BV(1)|")
    found = sst.bounds(lambda F: F[1] if F[1] > F[2] else -F[2], 2, given=["capacity", lambda F: F[2] < 1])
    assert (found.low, found.low_game, found.high, found.high_game[1]) == (-1, None, 1, 1)


def test_an_axiom_with_equal_signs_characterises():
    def singles(I, F):
        return I(F)[1] == F[1] - F[()] and all(I(F)[i] == F[i] - F[()] for i in F.players)

    assert sst.characterise(["symmetry", "dummy", "efficiency", singles], 3, 2).known == ("STII",)


CLASSES = {
    "subadditive": lambda F: (
        F[()] == 0 and all(F[S + T] <= F[S] + F[T] for S in sst.subsets(3) for T in sst.subsets({1, 2, 3} - set(S)))
    ),
    "symmetric": lambda F: all(F[S] == F[T] for S in sst.subsets(3) for T in sst.subsets(3, len(S))),
    "constant-sum": lambda F: all(F[S] + F[{1, 2, 3} - set(S)] == F[1, 2, 3] for S in sst.subsets(3)),
}


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_is_what_its_textbook_definition_says(name):
    assert sst.prove(CLASSES[name], 3, given=name)
    for weights in ([3, -1, 4, 1, -5, 9, -2, 6], [2, 7, -1, 8, -2, 8, 1, -8]):
        quantity = lambda F, w=weights: sum(c * F[S] for c, S in zip(w, sst.subsets(3), strict=True))  # noqa: E731
        by_name, by_words = (sst.bounds(quantity, 3, given=[each, "bounded"]) for each in (name, CLASSES[name]))
        assert (by_name.low, by_name.high) == (by_words.low, by_words.high)


def test_a_number_is_added_to_every_value():
    assert sst.prove(lambda F: all((F + 1)[S] == F[S] + 1 == 2 - (1 - F)[S] for S in sst.subsets(2)), 2)
    assert (from_vector([0, 1], "binary") - Fraction(1, 2))[()] == Fraction(-1, 2)


def test_subsets():
    assert sst.subsets([]) == [()] and sst.subsets(iter("ba")) == [(), ("b",), ("a",), ("b", "a")]
    assert sst.subsets({2, 1}, size=3) == [] and len(sst.subsets(100, size=2)) == 4950
    with pytest.raises(sst.LimitError, match="Give a size"):
        sst.subsets(100)


@pytest.mark.slow
def test_the_users_own_runs_of_highs_work_before_and_after_ours():
    program = """
import highspy, symbolic_st as sst
def solve(threads):
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False), solver.setOptionValue("threads", threads)
    solver.addVar(1, 2), solver.changeColCost(0, 1)
    assert solver.run() == highspy.HighsStatus.kOk and solver.getObjectiveValue() == 1
def ours():
    assert sst.bounds(lambda F: F[1], 3, given="capacity").high == 1
"""
    for calls in ("ours(); solve(3); ours(); solve(3)", "solve(3); ours(); solve(3)"):
        subprocess.run([sys.executable, "-c", program + calls], check=True)


RELATIONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
COALITIONS = [(), (1,), (2,), (1, 2)]


def random_value(chance, depth):
    kind = chance.choice("vvvsc" + "++-*aMmoi" * (depth > 0))
    if kind in "vsc":
        S, i, c = chance.choice(COALITIONS), chance.choice((1, 2)), Fraction(chance.randint(-2, 2), 2)
        return {"v": lambda F: F[S], "s": lambda F: shapley(F, i), "c": lambda F: c + 0 * F[S]}[kind]
    a, b, c = (random_value(chance, depth - 1) for _ in range(3))
    test = random_predicate(chance, 0, depth - 1)
    return {
        "+": lambda F: a(F) + b(F), "-": lambda F: a(F) - b(F), "*": lambda F: -2 * a(F), "a": lambda F: abs(a(F)),
        "M": lambda F: max(a(F), b(F), c(F)), "m": lambda F: min([a(F), b(F)]),
        "o": lambda F: sorted([a(F), b(F), c(F)])[1], "i": lambda F: a(F) if test(F) else b(F),
    }[kind]  # fmt: skip


def shapley(F, player):
    return (F[(player,)] - F[()] + F[1, 2] - F[(3 - player,)]) / 2


def random_predicate(chance, depth, value_depth=1):
    kind = chance.choice("rrc" + "&||ni=AEE" * (depth > 0))
    if kind in "rc":
        (a, b, c), relation = (random_value(chance, value_depth) for _ in range(3)), chance.choice(RELATIONS)
        return (lambda F: relation(a(F), b(F))) if kind == "r" else (lambda F: a(F) <= b(F) < c(F))
    p, r, s = (random_predicate(chance, depth - 1, value_depth) for _ in range(3))
    return {
        "&": lambda F: p(F) and r(F), "|": lambda F: p(F) or r(F), "n": lambda F: not p(F),
        "i": lambda F: r(F) if p(F) else s(F), "=": lambda F: p(F) == r(F),
        "A": lambda F: all(each(F) for each in (p, r, s)), "E": lambda F: any(each(F) for each in (p, r, s)),
    }[kind]  # fmt: skip


GRID = [
    dict(zip(COALITIONS, values, strict=True)) for values in product([Fraction(c, 2) for c in range(-2, 3)], repeat=4)
]
IN_CLASS = {
    "bounded": lambda F: all(abs(F[S]) <= 1 for S in COALITIONS),
    "monotone": lambda F: F[()] <= min(F[(1,)], F[(2,)]) and max(F[(1,)], F[(2,)]) <= F[1, 2],
    "capacity": lambda F: IN_CLASS["monotone"](F) and (F[()], F[1, 2]) == (0, 1),
    "simple": lambda F: IN_CLASS["capacity"](F) and set(F.values()) <= {0, 1},
}


def table_of(game):
    return {S: Fraction(game[S]) for S in COALITIONS}


def verdict_that_plain_evaluation_bears_out(seed):
    """The grid has ties, and the extreme points of each class. Its games are dicts, and so none of our code."""
    chance = random.Random(seed)
    name, claim, value = chance.choice(list(IN_CLASS)), random_predicate(chance, 2), random_value(chance, 2)
    premises = [random_predicate(chance, 1) for _ in range(chance.randint(0, 1))]

    def is_allowed(F):
        return IN_CLASS[name](F) and all(premise(F) for premise in premises)

    report, games = sst.prove(claim, 2, given=[name, *premises]), list(filter(is_allowed, GRID))
    if report.verdict == "undecided":
        assert not games and "no game meets" in note(report)
        return report.verdict
    if report.witness:
        assert is_allowed(table_of(report.witness.game)) and not claim(table_of(report.witness.game))
    else:
        assert all(map(claim, games)) and report.checks[0].note.endswith("; rechecked")
    found = sst.bounds(value, 2, given=[name, *premises])
    assert all(found.low <= each <= found.high for each in set(map(value, games)))
    for bound, game in ((found.low, found.low_game), (found.high, found.high_game)):
        assert game is None or (is_allowed(table_of(game)) and value(table_of(game)) == bound)
    return report.verdict


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 200), marks=pytest.mark.slow)], ids=str)
def test_generated_predicates(seeds):
    verdicts = list(map(verdict_that_plain_evaluation_bears_out, seeds))
    assert min(verdicts.count("proved"), verdicts.count("refuted")) >= len(seeds) // 8


def exactly_one(truths):
    truths = iter(truths)
    return any(truths) and not any(truths)


def first_that_is_large(F):
    return F[found] if any(F[found := i] > 0.5 for i in F.players) else 1


def test_all_and_any_leave_an_iterator_where_python_does():
    given = ["capacity", lambda F: F[1] == 1]
    assert sst.prove(lambda F: exactly_one(F[i] > 0.5 for i in F.players), 3, given=given).verdict == "refuted"
    assert sst.prove(lambda F: first_that_is_large(F) > 0.5, 3, given="capacity")
    assert sst.bounds(first_that_is_large, 3, given="capacity").low == Fraction(1, 2)
    assert sst.prove(lambda F: any(F[i] >= 0 for i in range(1, 9)), 2, given="capacity")


current = from_dividends({(1, 2, 3): 1})


def worth(*members):
    return current[members]


class Worth:
    def __call__(self, *members):
        return current[members]


@pytest.mark.parametrize(("look_up", "verdicts"), [(worth, "refuted proved"), (Worth(), "undecided undecided")])
def test_a_global_is_shared_as_in_python(look_up, verdicts):
    def with_the_game(statement):
        def claim(F):
            global current
            current = F
            return statement(F)

        return sst.prove(claim, 3, given="capacity").verdict

    false, true = (lambda F: look_up(1) <= 0.5 * F[1, 2, 3]), (lambda F: look_up(1, 2) >= 0.5 * (F[1] + F[2]))
    assert [with_the_game(false), with_the_game(true)] == verdicts.split()


def test_a_comparison_that_is_tested_for_being_true_itself():
    def claim(F):
        return F[2] == 0 if (3 * F[1] == 1) is True else 3 * F[1] == 1 or F[1] >= 0

    assert sst.prove(claim, 3, given="capacity").verdict != "proved"


def test_an_error_in_one_case_is_raised_with_its_game_and_drops_no_check():
    def claim(F):
        if F[1] == 987654321:
            raise AssertionError
        return F[1] == F[1]

    with pytest.raises(AssertionError, match="raised this on the game"):
        sst.prove(claim, 1)
    first = lambda F: next(F[i] > 0 for i in F.players if 3 * F[i] >= 1)  # noqa: E731
    report = sst.prove(first, [1, 4], given=["capacity", "additive"])
    assert [check.verdict for check in report] == ["proved", "undecided"]


def test_a_premise_may_rely_on_the_class():
    given = ["capacity", lambda F: min(len(S) for S in sst.subsets(F.players) if F[S] == 1) == 2]
    assert sst.prove(lambda F: F[1] < 1, 2, given=given)


def test_parameters_are_sympys_to_rewrite():
    assert sst.prove(lambda F: sympy.cancel((q**2 - 1) / (q - 1)).subs(q, 1) * F[1] == 2 * F[1], 1)
    assert sst.prove(lambda F: sympy.binomial(q, 2).expand(func=True) * 2 * F[1] == (q * q - q) * F[1], 1)
    assert sst.prove(lambda F: q * F[1] / q == F[1], 1, given=lambda F: q != 0)
    report = sst.prove(lambda F: (1 / q).subs(q, 2) * F[1] == (q + Fraction(1, 2)) * F[1], 1)
    assert report.verdict == "refuted" and report.checks[0].condition is None


@dataclass(frozen=True)
class Share:
    value: object


def test_ordinary_python_around_a_claim():
    assert sst.prove(lambda F, c=2: Share(F[1]).value * (c if isinstance(c, int | Fraction) else 0) == 2 * F[1], 1)
    (check,) = sst.prove(
        lambda F: max((F[S] for S in sst.subsets(2)), default=0) == 1 - (-2 * F[()]), 2, given="capacity"
    )
    assert check and str(check.statement) == "max(F(∅), F({1}), F({2}), F(N)) = 1 - (-2 F(∅))"
    assert sst.prove(lambda F: 2 ** F[1] * 2 ** F[2] == 2 ** (F[1] + F[2]), 2).verdict == "undecided"


def is_rare(F):
    """No trial game has this value, so that only the trace can find where it matters."""
    return np.array([F[i] == Fraction(2, 37) for i in F.players])


def is_transitive(F):
    equal = np.array([[F[i] == F[j] for j in F.players] for i in F.players])
    return np.array_equal(equal @ equal, equal)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (lambda F: np.diff(is_rare(F)).sum() <= 1, "refuted"),
        (lambda F: (is_rare(F) + is_rare(F)).sum() == 2 * is_rare(F).sum(), "refuted"),
        (lambda F: (is_rare(F) + is_rare(F)).sum() <= 3, "proved"),
        (lambda F: np.add(F[1] == 37, F[2] == 37) <= 1, "proved"),
        (lambda F: (F[1] == 37) + np.True_ == 1, "proved"),
        (lambda F: np.True_ + (F[1] == 37) == 1, "proved"),
        (lambda F: (F[1] == 37) + (F[2] == 37) <= 1, "refuted"),
        (lambda F: np.sum([F[i] > 37 for i in F.players]) <= 2, "refuted"),
        (is_transitive, "proved"),
    ],
)
def test_numpy_counts_with_comparisons_as_with_its_own_truth_values(claim, verdict):
    assert sst.prove(claim, 3).verdict == verdict


def test_bounds_of_an_array_of_comparisons():
    found = sst.bounds(lambda F: np.diff(is_rare(F)).sum(), 3, given="capacity")
    assert (found.low, found.high) == (0, 2)


def test_a_parameter_in_a_set_is_not_excused_by_a_substitution():
    def with_factor(factor):
        return sst.prove(lambda F: factor() * F[1] == (q * F[1]).subs({q: 1}), 2)

    assert with_factor(lambda: 1)
    assert "hashes a parameter" in note(with_factor(lambda: 0 if q in {0, 1} else 1))


@pytest.mark.parametrize(
    "one",
    [
        lambda: sympy.gcd(q, 2),
        lambda: sympy.denom(q),
        lambda: sympy.limit(q / (q + (u := sympy.Symbol("u"))), u, 0),
        lambda: sympy.Limit(q / (q + (u := sympy.Symbol("u"))), u, 0).doit(),
    ],
)
def test_what_does_not_hold_for_each_value_of_a_parameter_is_not_proved(one):
    assert "parameter" in note(sst.prove(lambda F: one() * F[1] == F[1], 2))


def test_a_value_is_not_taken_to_differ_from_a_complex_number():
    with pytest.raises(sst.InputError):
        sst.prove(lambda F: F[1] != 37 + 0j and F[2] == F[2], 2)


def test_a_game_that_is_made_from_values_of_another():
    assert str(sst.prove(lambda F: SV(F - F[2])[1] == SV(F)[1], 2).checks[0].statement) == "SV(F - F(2); 1) = SV(1)"

    def claim(F):
        return SV(sst.games.from_function(lambda S: abs(F[S]), F.players))[1] >= -abs(F[()]) - abs(F[2])

    assert sst.prove(claim, 2).checks[0].note.endswith("; rechecked")


RARE = Fraction(2, 37)
STRICT = {max: True}


def count(F):
    return sum(F[i] == RARE for i in F.players)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (lambda F: count(F) / 2 not in {0.5}, "refuted"),
        (lambda F: count(F) / 2 in {0, 0.5, 1}, "proved"),
        (lambda F: count(F) * Fraction(1, 3) not in {Fraction(2, 3)}, "refuted"),
        (lambda F: str(count(F) / 2) != "0.5", "refuted"),
        (lambda F: -count(F) // Fraction(1, 2) == -2 * count(F), "proved"),
        (lambda F: bool(~(np.array([count(F)]).sum() > 1)), "refuted"),
        (lambda F: Fraction(1, 3) * (F[1] > 0) <= -(F[2] > 0) + Fraction(4, 3), "proved"),
        (lambda F: np.array([5, 7])[F[1] != RARE].sum() > 0, "undecided"),
        (lambda F: (F[1] > RARE if np.isscalar(x := F[1]) else x >= RARE) == (F[1] >= RARE), "undecided"),
        (lambda F: F[1] != RARE if STRICT.get(max) else F[1] == F[1], "refuted"),
    ],
)
def test_a_count_is_an_int_and_a_function_is_itself(claim, verdict):
    assert sst.prove(claim, 2).verdict == verdict


@pytest.mark.parametrize(
    "claim",
    [
        lambda F: sum(F[i] == 0 for i in F.players) / 3 < Fraction(2, 3),
        lambda F: len([i for i in F.players if F[i] == 0]) / 3 < sympy.Rational(2, 3),
        lambda F: (5 - sum(1 for i in F.players if F[i] > 0)) / 5 >= Fraction(3, 5),
        lambda F: sum((1 for i in F.players if F[i] > 0), start=1) / 3 < Fraction(2, 3),
    ],
)
def test_a_count_that_turns_into_a_rounded_float_is_refused(claim):
    for call in in_each_role(claim)[:2] + in_each_role(claim)[4:]:
        with pytest.raises(sst.InputError, match="has been rounded"):
            call()


def null_players(F):
    return sum(SV(F)[i] == 0 for i in F.players)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (lambda F: Fraction(null_players(F), F.n) <= Fraction(2, 3), "proved"),
        (lambda F: Fraction(null_players(F), F.n) < Fraction(2, 3), "refuted"),
        (lambda F: null_players(F) / 2 <= 1, "proved"),
        (lambda F: not [S for S in sst.subsets(F.players) if F[S] < 0 and len(S) / F.n > 0.5], "proved"),
        (lambda F: F[1] > 0 or all(F[S] >= 0 for S in sst.subsets(F.players) if len(S) / F.n > 0.5), "proved"),
        (lambda F: all(F[i] > 0 for i in F.players if ~(F[i] == 0)), "proved"),
        (lambda F: (~(F[1] == 0)) == (F[1] != 0), "proved"),
        (lambda F: ~(F[1] == 2), "proved"),
        (lambda F: ~(F[1] == 1), "refuted"),
        (lambda F: F[1] * Decimal("0.1") == F[1] / 10, "proved"),
        (lambda F: F[1] * Decimal("0.1") == F[1] / 11, "refuted"),
        (lambda F: sympy.simplify(sum(SV(F)[i] for i in F.players) - F[F.players] + F[()]) == 0, "proved"),
        (lambda F: np.var([F[1], F[2]]) >= 0, "proved"),
        (lambda F: np.var([F[1], F[2]]) > 0, "refuted"),
    ],
)
@pytest.mark.filterwarnings("ignore:Bitwise inversion")
def test_what_sympys_own_numbers_would_get_wrong(claim, verdict):
    assert sst.prove(claim, 3, given="capacity").verdict == verdict


def test_a_cache_with_a_game_in_its_key_still_saves_calls():
    calls = [0]

    @functools.cache
    def potential(F, S):
        calls[0] += 1
        return (F[S] + sum(potential(F, S - {i}) for i in S)) / len(S) if S else 0

    def claim(F):
        calls[0], everyone = 0, frozenset(F.players)
        gain = potential(F, everyone) - potential(F, everyone - {1})
        return calls[0] <= 2**F.n and gain == SV(F)[1]

    assert sst.prove(claim, 5, given="zero-at-empty").verdict == "proved"
