"""Axioms for every n: what is proved, what is refuted at the least n, and what must stay undecided."""

import json
import math
from fractions import Fraction
from functools import cache, partial
from itertools import product

import numpy as np
import pytest
import sympy
from sympy import Rational, binomial, factorial
from sympy.functions.combinatorial.numbers import stirling

import symbolic_st as sst
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.observer import Untraceable
from symbolic_st.exact.zero import equal
from symbolic_st.indices import from_function, from_moebius_weights
from symbolic_st.indices.index import WeightedIndex
from symbolic_st.indices.known import FSII, K_ADD_SHAP, KNOWN
from symbolic_st.theorems.axioms.every_n import deciding, identities, weights
from symbolic_st.theorems.axioms.every_n.weights import FollowedWeights
from symbolic_st.tracing.ratios import Ratio, settled

A = sympy.Symbol("a")


def check(weight, order=1, claim="efficiency"):
    index = sst.indices.from_moebius_weights(weight, baseline=True)
    return sst.verify("all", order, index=index, claim=claim).checks[0]


def surjections(k, s):
    return int(k == s) if not (k and s) else s * (surjections(k - 1, s) + surjections(k - 1, s - 1))


@pytest.mark.parametrize("index", [*KNOWN, K_ADD_SHAP], ids=lambda index: index.name)
def test_the_known_indices_get_the_verdicts_of_single_sizes(index):
    order = 3 if index.takes(3) else 1
    claims = [name for name in identities.IDENTITIES if order > 1 or name != "recursion"]
    for each in sst.verify("all", order, index=index, claim=claims):
        sizes = range(order, each.n + 1 if each.witness else 5)
        plain = [sst.verify(sst.games.generic(n), order, index=index, claim=each.claim).checks[0] for n in sizes]
        assert [c.verdict for c in plain] == ["proved"] * (len(plain) - 1) + [each.verdict]
        if each.claim == "efficiency":
            assert bool(each) == (index.name in ("SV", "STII", "k-SII", "FSII"))


@pytest.mark.parametrize(
    "weight",
    [
        lambda k, s, r: sympy.factorial(s) * stirling(k, s) / r**k,
        lambda k, s, r: Fraction(surjections(k, s), int(r) ** int(k)),
        lambda n, k, s, r: 1 / sympy.binomial(r, r - k) if s == k else int(r == s),
        lambda k, s, r: Fraction(1, math.comb(r, k)) if s == k else int(r == s),
        lambda k, s, r: sympy.factorial(k) * sympy.factorial(r - k) / sympy.gamma(r + 1) if s == k else int(r == s),
        lambda k, s, r: sympy.factorial(k) / sympy.rf(r - k + 1, k) if s == k else int(r == s),
        lambda k, s, r: A * surjections(k, s) / r**k + (1 - A) * int(s == 1) / r,
        lambda s, r: {1: (1 - (r - 1) * Fraction(-1, 3) ** r) / r, 2: 2 / (-3) ** r / r, 3: 0}[s],
        lambda s, r: int(s == 1) * (4**r - 1) / (2**r - 1) / (2**r + 1) / max(r, 1),
        partial(lambda s, r, size: sympy.Rational(int(s == size), r), size=1),
    ],
)
def test_efficient_weights_are_proved(weight):
    assert check(weight, 3).verdict == "proved"


@pytest.mark.parametrize(
    ("weight", "least"),
    [
        (lambda r: 0 if r == 1000 else 1 / r, 1000),
        (lambda r: 0 if r in (60, 70) else 1 / r, 60),
        (lambda r: sympy.S.One / min(r, 40), 41),
        (lambda r: 1 / r if 2**r != 2**50 else 0, 50),
        (lambda r: 1 / r if r**9 < 2**r or r < 40 else 0, 40),
        (lambda r: 1 / r if (r - 45) * (r - 46) else 0, 45),
        (lambda r: 1 / r + sympy.binomial(r - 1, 30), 31),
        (lambda r: 1 / r + A * (r - 1) * (r - 2), 3),
        (lambda r: 0 if r % 7 == 0 else 1 / r, 7),
        (lambda n, r: 1 / r if n < 9 else 0, 9),
    ],
)
def test_a_refutation_names_the_least_n(weight, least):
    found = check(weight)
    assert (found.verdict, found.n, found.witness.game.n) == ("refuted", least, least)
    assert f"least n at which it fails is {least}" in found.note


def test_a_witness_with_too_many_coalitions_to_list():
    found = check(lambda s, r: int(s == 1 and r != 100) / r, 3)
    assert (found.n, found.witness.left, found.witness.right) == (100, 0, 1)


@cache
def cached(r):
    return 1 / r if r != 99 else 0


def caught(r):
    try:
        return 0 if r.p == 99 else 1 / r
    except Exception:
        return 1 / r


@pytest.mark.parametrize(
    "weight",
    [
        lambda r: 0 if r == 10**9 else 1 / r,
        lambda r: 0 if r % 99 == 0 else 1 / r,
        lambda r: {99: 0}.get(r, 1 / r),
        lambda r: 0 if str(r) == "99" else 1 / r,
        lambda r: 0 if isinstance(r, sympy.Expr) and r == 99 else 1 / r,
        lambda r: 0 if type(r).__name__ == "Integer" and r == 99 else 1 / r,
        lambda r: 0 if getattr(r, "p", 0) == 99 else 1 / r,
        lambda r: 0 if (-1) ** r * r > 99 else 1 / r,
        lambda r: (r - 99) / (r - 99) / r,
        lambda r: (2**r - 2**99) / (2**r - 2**99) / r,
        lambda r: 1 / r if 1 / int(r) * int(r) == 1 else 0,
        lambda n, r: 0 if r == 2 and n == 99 else 1 / r,
        caught,
    ],
)
def test_what_cannot_be_followed_is_undecided(weight):
    found = check(weight)
    assert found.verdict == "undecided" and found.note


@pytest.mark.parametrize("weight", [lambda r: 0 if sympy.Eq(r, 99) else 1 / r, lambda r: cached(r)])
def test_a_branch_is_followed_through_sympy_and_through_a_cache(weight):
    assert check(weight).witness.game.n == 99


@pytest.mark.parametrize("claim", identities.IDENTITIES)
def test_each_identity_refutes_a_wrong_weight(claim):
    wrong = sst.indices.from_moebius_weights(lambda s, r: 2 / (r + s + 1))
    assert sst.verify("all", 2, index=wrong, claim=claim).verdict == "refuted"


def test_a_misprint_in_a_known_weight_is_refuted(monkeypatch):
    def misprint(n, k, s, r):
        if r <= k:
            return int(r == s)
        return Fraction((-1) ** (k - s) * s * math.comb(k, s) * math.comb(r - 1, k), (k + s) * math.comb(r + k, k + s))

    monkeypatch.setitem(vars(FSII), "weight", misprint)
    assert sst.verify("all", 2, index="FSII", claim="efficiency").verdict == "refuted"


def test_a_formula_that_is_not_the_weight_proves_nothing(monkeypatch):
    rebound = weights.Rebound
    right = lambda n, k, s, r: Fraction(1) / r if s else r == 0  # noqa: E731
    monkeypatch.setattr(weights, "Rebound", lambda function, *rest, **named: rebound(right, *rest, **named))
    wrong = WeightedIndex("wrong", (), lambda n, k, s, r: 1, baseline=True)
    found = sst.verify("all", 1, index=wrong, claim="efficiency")
    assert found.verdict == "undecided" and "differs from the weights" in found.checks[0].note


def test_a_wrong_identity_refutes_nothing(monkeypatch):
    monkeypatch.setitem(identities.IDENTITIES, "efficiency", identities.interaction_distribution)
    assert sst.verify("all", 3, index="FSII", claim="efficiency").verdict == "undecided"


def test_no_sign_changes_past_a_threshold():
    for a, b, base in product((-50, 1, 7), (-3, 2), (Fraction(1, 2), Fraction(3, 2), -1, -2)):
        value = Ratio.of(a, (1, 2)) + Ratio.of(b, (base, 1)) + Ratio.of(-90)
        start = settled(value.numerator, 1)
        assert all(value.at(r).rational * value.at(r + 2).rational > 0 for r in range(start, start + 60))


def test_equality_with_the_known_indices():
    table = sst.axioms("all", 2, sst.indices.from_moebius_weights(lambda s, r: 1 / (r - s + 1), "mine", baseline=True))
    assert [c.claim for c in table.comparisons if c] == ["equals SII"]
    assert table["mine", "equals SII"].note == "but not on ∅" and table["mine", "equals BII"].witness.game.n == 3
    assert table.n == "all" and table["mine", "recursion"] and table.is_decided


def test_the_scope_is_said_exactly():
    report = sst.verify("all", 2, index="SII", claim=["dummy", "efficiency", "recursion", "theorem-3"])
    assert report.summary == (
        "REFUTED: efficiency of SII (n=2, k=2). Undecided: theorem-3 of SII (n≥2, k=2). "
        "Proved for every game with 2 players or more, k=2: dummy of SII, recursion of SII."
    )
    assert sst.verify("all", 1, index="SII", claim="efficiency").checks[0].fails_at_empty_set_only
    function = sst.indices.from_function(lambda game, coalition, order: 0)
    assert sst.verify("all", 1, index=function, claim="linearity").verdict == "undecided"
    assert sst.verify("all", 1, index=function, claim="efficiency").verdict == "refuted"


@pytest.mark.parametrize(
    "arguments",
    [
        {"order": None},
        {"order": 0},
        {"order": 99},
        {"claim": None},
        {"claim": "x"},
        {"method": "lattice"},
        {"index": "SV"},
        {"order": 1, "index": sst.indices.owen([[1]])},
    ],
)
def test_bad_input(arguments):
    with pytest.raises(InputError):
        sst.verify("all", **{"order": 2, "claim": "dummy"} | arguments)


def test_an_axiom_of_the_users_is_said_to_be_open():
    def mine(index, game):
        return 0, 0

    assert sst.verify("all", 2, claim=["dummy", mine]).verdict == "undecided"
    assert sst.axioms("all", 1, "SII", also="sum")["SII", "efficiency-sum"]


def test_the_commands(run):
    proved = run("verify", "-n", "all", "-k", "2", "--index", "FSII", "--claim", "efficiency", "--json")
    assert proved.exit_code == 0 and json.loads(proved.stdout)["checks"][0]["n"] == "all"
    assert run("verify", "-n", "all", "-k", "2", "--index", "SII", "--claim", "efficiency").exit_code == 1
    assert json.loads(run("axioms", "-n", "all", "-k", "2", "--index", "STII", "--json").stdout)["n"] == "all"
    assert run("values", "-n", "all", "-k", "2").exit_code == 2
    assert run("verify", "game.json", "-n", "all", "-k", "2", "--claim", "dummy").exit_code == 2


# A weight's formula in r is the weight for every large r, or else it is refused. Each refusal is tested alone.


def formula_of(weight):
    """Of a single player, with the r from which it holds."""
    formulas, threshold = FollowedWeights(from_moebius_weights(weight, baseline=True), 1).large
    return formulas[1], threshold


def efficiency(weight, order=1, baseline=True):
    return sst.verify("all", order, index=from_moebius_weights(weight, baseline=baseline), claim="efficiency").checks[0]


def by_closure(choose):
    return lambda r: choose(r, 2)


def with_keyword_default(r):
    def scaled(value, *, factor=3):
        return math.comb(value, 2) * factor

    return scaled(r)


FOLLOWED = {
    "a negative power": lambda r: (r + 1) ** -2 + (r + 1) ** 0,
    "the size of a negative number": lambda r: abs(20 - r),
    "the size of a positive number": lambda r: abs(r - 20),
    "a comparison that ends false": lambda r: 5 if r <= 20 else 7,
    "a comparison that ends true": lambda r: 5 if 20 - r < 0 else 7,
    "a comparison of equal sides": lambda r: 5 if r + 1 == 1 + r else 7,
    "a comparison that is Python's": lambda r: int(int(r) > 20) + 1,
    "a comparison of factorials": lambda r: 5 if factorial(r + 1) > 30 * factorial(r) else 7,
    "a divisor with a root": lambda r: 1 / (r - 20),
    "a divisor with a parameter": lambda r: r / (r - r + A),
    "a divisor that is zero at a large r": lambda r: 1 / (2**r - 2**20),
    "a divisor that alternates": lambda r: 1 / ((-2) ** r + 64),
    "zero before a factorial": lambda r: (0 * r + factorial(r + 1)) / factorial(r),
    "zero after a factorial": lambda r: (factorial(r + 1) + 0 * r) / factorial(r),
    "zero times a factorial": lambda r: 0 * factorial(r),
    "a smaller factorial": lambda r: factorial(r - 3) / factorial(r + 2),
    "the factorial of a constant": lambda r: factorial(r - r + 4) * r,
    "a binomial below the triangle": lambda r: binomial(r, -1) + 1,
    "a whole polynomial": lambda r: int(r * (r + 1) / 2),
    "a function in a closure": by_closure(math.comb),
    "an inner function": with_keyword_default,
}


@pytest.mark.parametrize("name", FOLLOWED)
def test_a_formula_is_the_weight_from_its_threshold_on(name):
    formula, threshold = formula_of(FOLLOWED[name])
    for r in (*range(threshold, threshold + 25), 200):
        assert equal(formula.at(r), to_form(FOLLOWED[name](sympy.Integer(r))))


def many_steps(r):
    for _ in range(101):
        r = r + 1
    return r


@pytest.mark.parametrize(
    ("weight", "reason"),
    [
        (lambda r: 1 / (r - A), "holds both r and a parameter"),
        (lambda r: 5 if r * A == 0 else 7, "compares a value that holds a parameter"),
        (lambda r: 5 if r == A else 7, "compares a value that holds a parameter"),
        (lambda r: 5 if r > 10**9 else 7, "not settled"),
        (lambda r: 5 if (-1) ** r > 0 else 7, "alternates"),
        (lambda r: 1 / (1 + (-1) ** r), "not settled"),
        (lambda r: 1 / (r - r), "divides by zero"),
        (lambda r: (factorial(r) + r) / factorial(r), "adds or compares values whose factorials"),
        (lambda r: 1 / factorial(r), "factorials of r that do not cancel"),
        (lambda r: factorial(2 * r) / factorial(r), "a multiple of r"),
        (lambda r: factorial(50 - r), "negative number"),
        (lambda r: binomial(2 * r, r), "number of factors grows"),
        (lambda r: int(r) ** -1, "negative power"),
        (lambda r: (r + 1) ** r, "r in the exponent"),
        (lambda r: (r - r) ** r, "r in the exponent"),
        (lambda r: 2 ** (r * r), r"other than a r \+ b"),
        (lambda r: 4 ** (r / 2), r"other than a r \+ b"),
        (lambda r: 2 ** (1 / r), "other than a rational polynomial"),
        (lambda r: 2 ** (A * r), "other than a rational polynomial"),
        (lambda r: 2 ** (2**r), "other than a rational polynomial"),
        (lambda r: 2 ** factorial(r), "other than a rational polynomial"),
        (lambda r: int(r / 2), "not whole for every r"),
        (lambda r: Rational(A * r, 2), "not rational"),
        (lambda r: r * 0.5, "may not be exact"),
        (lambda r: r * sympy.Float(0.5), "may not be exact"),
        (lambda r: r * np.int8(100), "may not be exact"),
        (lambda r: sympy.floor(r), "value that depends on r"),
        (lambda r: sympy.S(r), "value that depends on r"),
        (lambda r: 1 if r is sympy.S.One else 2, "`is`"),
    ],
)
def test_what_no_formula_speaks_for_is_refused_for_its_own_reason(weight, reason):
    with pytest.raises(Untraceable, match=reason):
        formula_of(weight)


def test_a_weight_that_does_not_end_is_refused(monkeypatch):
    monkeypatch.setattr("symbolic_st.tracing.sizes._STEPS_FOLLOWED", 100)
    with pytest.raises(Untraceable, match="more than 100 steps"):
        formula_of(many_steps)


def test_a_refusal_stays_when_a_library_swallows_it():
    with pytest.raises(Untraceable, match="a value that depends on r"):
        formula_of(lambda r: 5 if np.iterable(r) or hasattr(r, "is_even") else 7)


def test_python_integers_may_have_powers_that_are_not_negative():
    index = WeightedIndex("mine", (), lambda n, k, s, r: Fraction(r**0, r**1) if s else r == 0)
    assert sst.verify("all", 1, index=index, claim="efficiency").verdict == "proved"


@pytest.mark.parametrize(
    ("weight", "is_alone"),
    [
        (lambda s, r: 1 / r if s else 1, True),
        (lambda s, r: 1 if not s else 0 if r == 30 else 1 / r, False),
        (lambda s, r: 1 if not s else 1 / r + (r - 1) * (r - 2), False),
        (lambda s, r: 1 if not s else 0 if r % 30 == 0 else 1 / r, False),
        (lambda n, s, r: 1 if not s else 0 if r == 2 and n == 99 else 1 / r, False),
    ],
    ids=["alone", "at one r", "at every large r", "not followed", "not followed at a small r"],
)
def test_a_failure_is_put_down_to_the_empty_set_only_if_all_else_is_proved(weight, is_alone):
    found = efficiency(weight, baseline=False)
    assert (found.verdict, found.fails_at_empty_set_only) == ("refuted", is_alone)


def test_two_indices_are_compared_up_to_the_later_of_their_thresholds():
    late = from_moebius_weights(lambda s, r: 0 if r == 40 else 1 / (r - s + 1), "late", baseline=True)
    assert sst.axioms("all", 1, late)["late", "equals SII"].witness.game.n == 40


def test_a_residual_that_is_not_zero_proves_nothing_even_if_no_r_shows_it(monkeypatch):
    monkeypatch.setattr(deciding, "recurrence", lambda terms: [])
    assert efficiency(lambda r: 1 / r + (r - 1) * (r - 2)).verdict == "undecided"


def test_a_search_that_finds_nothing_proves_nothing():
    assert efficiency(lambda n, r: 1 / r if n < 99 else 0).verdict == "undecided"
    stops = efficiency(lambda n, r: 1 / r if n < 5 else 1 / (n - n))
    assert stops.verdict == "undecided" and stops.note
    function = from_function(lambda game, coalition, order: sst.delta(game, coalition) if game.n < 99 else 0, "mine")
    assert sst.verify("all", 1, index=function, claim="dummy").verdict == "undecided"


def test_a_witness_is_not_called_the_least_if_a_smaller_n_is_open():
    def index(game, coalition, order):
        return abs(game[()] ** 2) * 0 + (sst.delta(game, coalition) if game.n < 3 else 1)

    (found,) = sst.verify("all", 1, index=from_function(index), claim="dummy")
    assert (found.verdict, found.n) == ("refuted", 3) and "perhaps at a smaller n" in found.note


@pytest.mark.parametrize(
    ("claim", "size", "least"),
    [("efficiency", 1, 1), ("shapley-value", 1, 1), ("empty-set", 0, 1), ("interaction-distribution", 0, 1)],
)
def test_an_identity_is_checked_at_the_least_r_that_it_is_about(claim, size, least):
    def weight(s, r):
        return (1 / r if s else int(r == 0)) + int(s == size and r == least)

    assert sst.verify("all", 1, index=from_moebius_weights(weight), claim=claim).verdict == "refuted"
