"""Derivative weights, recursion, indices made from others, and closed forms, each for every n."""

import math
import random
from fractions import Fraction

import pytest
import sympy
from sympy import Rational, beta, binomial, factorial, gamma, rf

import symbolic_st as sst
from symbolic_st.indices import from_derivative_weights, from_index, from_moebius_weights
from symbolic_st.indices.known import KNOWN
from symbolic_st.theorems.axioms.every_n import closed_forms

q, a, b = sympy.symbols("q a b")
PAPERS = {
    "SV": lambda n, t: factorial(t) * factorial(n - t - 1) / factorial(n),
    "SII": lambda n, s, t: Fraction(math.factorial(t) * math.factorial(n - s - t), math.factorial(n - s + 1)),
    "BII": lambda n, s: Rational(1, 2) ** (n - s),
    "CHII": lambda n, s, t: s / ((s + t) * binomial(n, s + t)),
    "STII": lambda n, k, s, t: k / (n * binomial(n - 1, t)) if s == k else 1 if t == 0 else 0,
    "Co-Moebius": lambda n, s, t: int(t == n - s),
}
FAMILIES = [
    lambda n, s, t: q**t * (1 - q) ** (n - s - t),
    lambda n, s, t: beta(a + t, b + n - s - t) / beta(a, b),
    lambda n, s, t: rf(a, t) * rf(b, n - s - t) / rf(a + b, n - s),
    lambda n, s, t: gamma(t + Rational(1, 2)) * gamma(n - s - t + Rational(1, 2)) / (sympy.pi * factorial(n - s)),
]


def verdict(index, claim, order=1):
    return sst.verify("all", order, index=index, claim=claim).verdict


@pytest.mark.parametrize("name", PAPERS)
def test_the_weights_of_the_papers_are_the_standard_indices(name):
    order = 1 if name == "SV" else 3
    index = from_derivative_weights(PAPERS[name], "mine", baseline=name in ("SV", "CHII"))
    table, standard = sst.axioms("all", order, index), sst.axioms("all", order, name)
    assert table["mine", f"equals {name}"]
    assert [check.verdict for check in table.checks] == [check.verdict for check in standard.checks]


@pytest.mark.parametrize(
    "weight", [FAMILIES[0], *(pytest.param(each, marks=pytest.mark.slow) for each in FAMILIES[1:])]
)
def test_families_with_parameters(weight):
    index = from_derivative_weights(weight)
    assert [verdict(index, claim, 2) for claim in ("dummy", "recursion", "efficiency")] == [
        "proved",
        "proved",
        "refuted",
    ]


@pytest.mark.parametrize(
    "damage",
    [
        lambda n, t: 2 if n == 1000 else 1,
        lambda n, t: 2 if t == 500 else 1,
        lambda n, t: 2 if n - t == 40 else 1,
        lambda n, t: 2 if t > 30 and n > 2 * t else 1,
        lambda n, t: 1 + binomial(t, 30),
        lambda n, t: 1 + binomial(n - t, 30),
        lambda n, t: (n - 60) / (n - 60),
        lambda n, t: 1 if n % 97 else 2,
        lambda n, t: 1 / 2 ** int(n) * 2**n,
    ],
)
def test_a_weight_that_is_wrong_only_at_a_large_n_is_not_proved(damage):
    index = from_derivative_weights(lambda n, t: damage(n, t) * PAPERS["SV"](n, t), baseline=True)
    assert verdict(index, "efficiency") == "undecided"


@pytest.mark.parametrize(("size", "where"), [(4, lambda n, t: n == 4), (6, lambda n, t: t == 5)])
def test_a_damaged_weight_is_refuted_at_the_least_n(size, where):
    index = from_derivative_weights(lambda n, t: PAPERS["SV"](n, t) * (2 if where(n, t) else 1), baseline=True)
    assert sst.verify("all", 1, index=index, claim="efficiency").witness.game.n == size


def test_recursion_is_decided_for_the_standard_indices():
    table = sst.axioms("all", 3)
    assert table.is_decided
    obeying = {check.index for check in table.checks if check.claim == "recursion" and check}
    assert obeying == {"SII", "BII", "Moebius", "Co-Moebius"}


@pytest.mark.parametrize(
    ("weight", "n"),
    [
        (lambda k, s, r: k / (r - s + 1), 3),  # It meets the identity, but the smaller games have a lower order.
        (lambda s, r: 0 if (s, r) == (2, 4) else 1, 4),
        (lambda s, r: 0 if s == 3 and r == 300 else 1 / (r - s + 1), 300),
    ],
)
def test_recursion_is_refuted_at_the_least_n(weight, n):
    assert sst.verify("all", 3, index=from_moebius_weights(weight), claim="recursion").witness.game.n == n


def generated(seed):
    """A mixture of two laws of u, which is sometimes damaged."""
    draw = random.Random(seed)
    x, y, c, share = (
        draw.randint(1, 2),
        draw.randint(1, 2),
        Rational(draw.randint(1, 3), 4),
        draw.choice([0, 1, 1, Rational(1, 3)]),
    )
    tilt, exception = draw.choice([0, 0, 1]), draw.choice([-1, -1, 2])

    def weight(n, k, s, t):
        mixed = share * beta(x + t, y + n - s - t) / beta(x, y) + (1 - share) * c**t * (1 - c) ** (n - s - t)
        return mixed * s**tilt * (2 if t == exception else 1)

    return from_derivative_weights(weight, baseline=True)


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 12))])
def test_verdicts_for_every_n_agree_with_those_for_two_to_seven_players(seed):
    index = generated(seed)
    for claim in "dummy", "efficiency", "recursion", "shapley-value":
        every = sst.verify("all", 2, index=index, claim=claim)
        failing = (
            n
            for n in range(2, 8)
            if not sst.verify(sst.games.generic(n), 2, index=index, claim=claim, method="symmetry")
        )
        least = next(failing, None)
        assert (every.witness and every.witness.game.n) == least
        assert every or least or "null player" in every.checks[0].note


def test_one_index_from_another():
    assert verdict(from_index("STII", 3, lambda t: 1 / t), "shapley-value") == "proved"
    report = sst.verify("all", 1, index=from_index("SII", 2, lambda t: 1 / t), claim="shapley-value")
    assert (report.verdict, report.witness.game.n) == ("refuted", 2)
    assert sst.verify("all", 1, index=from_index("FBII", 3, lambda t: 1 / t), claim="shapley-value").witness.game.n == 5
    bernoulli = from_index("SII", 3, lambda s, t: (-1) ** (t - s) * sympy.bernoulli(t - s), "mine")
    assert sst.axioms("all", 3, bernoulli)["mine", "equals k-SII"]
    assert verdict(from_index("STII", 3, lambda n, t: 1 / t if n < 99 else 0), "shapley-value") == "undecided"


@pytest.mark.parametrize("base", ["FSII", "SGV", sst.indices.from_function(lambda F, S, k: F[S] * len(S))])
def test_its_values_are_the_sums_that_define_it(base):
    game, index = sst.games.generic(3), from_index(base, 2, lambda s, t: s + 2 * t)
    ours, theirs = sst.interactions(game, index, 3), sst.interactions(game, base, 2)
    for S in list(ours)[1:]:
        assert sympy.expand(ours[S] - sum((len(S) + 2 * len(T)) * theirs[T] for T in theirs if set(S) <= set(T))) == 0
    assert ours[()] == theirs[()] and sst.verify(game, 2, index=index, claim="symmetry")


@pytest.mark.parametrize(
    "index",
    [
        *KNOWN,
        from_index("STII", 2, lambda t: 1 / t),
        from_derivative_weights(FAMILIES[0]),
        pytest.param(from_derivative_weights(FAMILIES[1]), marks=pytest.mark.slow),
    ],
    ids=repr,
)
def test_closed_forms_give_the_weights_for_each_n(index):
    order = 3 if index.takes(3) else 1
    formulas, (n, r, t) = sst.weights(index, "all", order), sympy.symbols("n r t")
    assert set(formulas.derivative) >= {order} and "\\begin" in formulas.latex()
    for players in order, order + 1, 7:
        found = sst.weights(index, players, order)
        pairs = [(formulas.moebius[s].subs(r, size), weight) for (s, size), weight in found.moebius.items()]
        for (s, size), weight in found.derivative.items():
            pairs += [(formulas.derivative[s].subs({n: players, t: size}), weight)] if s in formulas.derivative else []
        point = {q: Rational(1, 5), a: 2, b: 3}
        assert all(left.subs(point) == right.subs(point) for left, right in pairs)


def test_there_is_no_closed_form_without_a_proof():
    with pytest.raises(sst.InputError, match="depends on n"):
        sst.weights(from_moebius_weights(lambda n: 1 / n), "all", 1)
    late = sst.weights(from_moebius_weights(lambda r: 0 if r == 40 else 1 / (r + 1)), "all", 1).moebius[1]
    assert [late.subs(closed_forms.r, r) for r in (39, 40)] == [Rational(1, 40), 0]


def test_a_power_of_a_root_is_not_taken_for_one_of_its_square():
    def choose(x, j):
        return choose(x, j - 1) * (x - j + 1) / j if j else 1

    def bump(c, ratio, t, u):
        """Its Moebius weight is c^r C(r - 1, 10), which is 0 up to r = 10."""
        return c ** (t + 1) * (1 - c) ** u * sum(choose(t, 10 - j) * choose(u, j) * ratio**j for j in range(11))

    def weight(n, t):
        root = sympy.sqrt(2)
        return PAPERS["SV"](n, t) + bump(root, 2 + root, t, n - 1 - t) - bump(2, 2, t, n - 1 - t)

    assert verdict(from_derivative_weights(weight, baseline=True), "efficiency") != "proved"


@pytest.mark.parametrize("c", [sympy.sqrt(2), 1 / sympy.sqrt(2), sympy.cbrt(4), sympy.sqrt(q)])
def test_weights_with_roots(c):
    index = from_derivative_weights(lambda n, s, t: c**t * (1 - c) ** (n - s - t))
    assert verdict(index, "dummy") == "proved"
    assert sympy.simplify(sst.weights(index, "all", 1).moebius[1].subs(closed_forms.r, 30) - c**29) == 0


@pytest.mark.parametrize("name", "nrt")
@pytest.mark.parametrize("where", [lambda s, r: s == 1, lambda s, r: r == 5])
def test_a_parameter_is_not_mixed_up_with_a_size(name, where):
    parameter = sympy.Symbol(name)
    with pytest.raises(sst.InputError, match="a parameter has the name"):
        sst.weights(from_moebius_weights(lambda s, r: parameter / (r + 1) if where(s, r) else 1), "all", 2)
