"""The checker's arithmetic against plain evaluation at points."""

import math
import random
from fractions import Fraction
from itertools import product

import pytest

from proofs.checker.algebra import at_end, derivative, require_equal
from proofs.checker.brute_force import evaluate
from proofs.checker.errors import Rejected
from proofs.checker.polynomials import RING, a, b, k, n, substitute, u
from proofs.checker.ranges import Range
from proofs.checker.terms import ONE, binomial, complement_to, factorial, number, u_to

QUADRANT = Range((0, a), (0, b))


def accepted(left, right, on=QUADRANT):
    try:
        require_equal(left, right, on)
    except Rejected:
        return False
    return True


def test_equality_is_accepted_exactly_when_the_values_agree():
    atoms = [
        (number(a + 1), lambda x, y: x + 1),
        (number(a + 2), lambda x, y: x + 2),
        (factorial(a), lambda x, y: math.factorial(x)),
        (factorial(a + 1), lambda x, y: math.factorial(x + 1)),
        (factorial(a + 2), lambda x, y: math.factorial(x + 2)),
        (factorial(b), lambda x, y: math.factorial(y)),
        (binomial(a + 2, 2), lambda x, y: math.comb(x + 2, 2)),
        (factorial(2), lambda x, y: 2),
    ]
    by_values = {}
    for (p, f), (q, g), (s, h) in product(atoms, repeat=3):
        values = tuple(Fraction(f(x, y) * g(x, y), h(x, y)) for x, y in product(range(6), range(3)))
        by_values.setdefault(values, []).append(p * q / s)
    groups, draw = list(by_values.values()), random.Random(0)
    for group in draw.sample(groups, 80):
        other = draw.choice([candidate for candidate in groups if candidate is not group])
        assert accepted([group[0]], [group[-1]]), group
        assert not accepted([group[0]], [other[0]]), (group[0], other[0])


@pytest.mark.parametrize(
    ("left", "right", "holds"),
    [
        ([binomial(a + b + 2, a + 1)], [binomial(a + b + 1, a), binomial(a + b + 1, a + 1)], True),
        ([u_to(a + 1), u_to(a) * complement_to(1)], [u_to(a)], True),
        ([u_to(a)], [u_to(b)], False),
        ([u_to(a)], [complement_to(a)], False),
        ([factorial(2 * a)], [factorial(a)], False),
        ([number(a) / number(a)], [ONE], False),
        ([number(a) * factorial(a - 1)], [factorial(a)], False),
        ([binomial(a, b)], [binomial(a, b)], False),
        ([u_to(a - 1) * u_to(1)], [u_to(a)], False),
    ],
)
def test_sums_must_agree_and_be_defined_on_the_whole_range(left, right, holds):
    assert accepted(left, right) is holds


def test_an_inequality_that_is_shown_holds_at_every_point():
    on = Range((1, k, n))
    shown = [c for c in product(range(-2, 3), repeat=3) if on.shows_non_negative(c[0] * n + c[1] * k + c[2])]
    assert {(1, 0, -1), (1, -1, 0), (0, 1, -1)} <= set(shown)
    assert all(x * size + y * order + z >= 0 for x, y, z in shown for size in range(1, 9) for order in (1, size))


@pytest.mark.parametrize(("x", "y"), [(0, 0), (0, 2), (3, 1)])
def test_derivative_agrees_with_that_of_the_polynomial(x, y):
    term, point = number(a + 2) * u_to(a + 1) * complement_to(a + b + 1) / factorial(b), {a: x, b: y}
    assert sum(evaluate(part, point) for part in derivative(term)) == evaluate(term, point).diff(u)


def test_a_boundary_term_is_dropped_only_if_it_vanishes_on_the_whole_range():
    assert at_end(u_to(a + 1), 0, QUADRANT) == ()
    assert at_end(number(3) * u_to(a), 1, QUADRANT) == (number(3),)
    for term, end in ((u_to(a), 0), (complement_to(b), 1)):
        with pytest.raises(Rejected, match="not shown to vanish"):
            at_end(term, end, QUADRANT)


def test_substitution_is_simultaneous():
    assert substitute(a + 2 * b, {a: b, b: a}) == b + 2 * a


@pytest.mark.parametrize(
    "build",
    [
        lambda: number("n"),
        lambda: number(0.5),
        lambda: number(u),
        lambda: factorial(n / 2),
        lambda: factorial(n * k),
        lambda: ONE / u_to(1),
        lambda: ONE / (ONE / number(0)),
        lambda: substitute(RING(n), {n: k / 2}),
        lambda: substitute(RING(n), {u: 0}),
    ],
)
def test_what_the_algebra_cannot_hold_is_refused(build):
    with pytest.raises(Rejected):
        build()
