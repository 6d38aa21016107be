"""Equality of sums of terms on a range, by polynomial arithmetic.

The only facts used are 0! = 1, (m + 1)! = (m + 1) m! and x^(m + 1) = x x^m for m >= 0, and the product rule.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import prod

from proofs.checker.errors import Rejected
from proofs.checker.polynomials import RING, Poly, split, u
from proofs.checker.ranges import Range
from proofs.checker.terms import POWERS, Kind, Term, complement_to, number, u_to


def require_equal(left: Sequence[Term], right: Sequence[Term], on: Range) -> None:
    """Show that every term is defined, and that the two sums agree, at every point of the range and for every u."""
    terms = [*left, *(number(-1) * term for term in right)]
    for term in terms:
        require_defined(term, on)
    least_factorial = _least(argument for term in terms for argument, _ in _factorials(term))
    least_power = {kind: _least(term.exponent(kind) for term in terms) for kind in POWERS}

    # Each term is a rational function times the least factorials and powers. Like terms are added as fractions.
    sums: dict[object, tuple[Poly, Poly]] = {}
    for term in terms:
        top = prod((f.arguments[0] for f in term.above if f.kind is Kind.POLYNOMIAL), start=RING.one)
        bottom = prod(denominators(term), start=RING.one)
        factorials: Counter[Poly] = Counter()
        for argument, sign in _factorials(term):
            part, constant = split(argument)
            rising = prod((part + i + 1 for i in range(least_factorial[part], constant)), start=RING.one)
            top, bottom = (top * rising, bottom) if sign > 0 else (top, bottom * rising)
            factorials[part] += sign
        powers = []
        for kind, base in zip(POWERS, (u, 1 - u), strict=True):
            part, constant = split(term.exponent(kind))
            top *= base ** (constant - least_power[kind][part])
            powers.append(part)
        shape = (frozenset((part, count) for part, count in factorials.items() if part and count), *powers)
        sum_top, sum_bottom = sums.get(shape, (RING.zero, RING.one))
        sums[shape] = (sum_top * bottom + top * sum_bottom, sum_bottom * bottom)
    for residual, _ in sums.values():
        if residual:
            raise Rejected(f"the two sides leave the residual {residual}")


def require_defined(term: Term, on: Range) -> None:
    for value in denominators(term):
        if not on.shows_non_negative(value - 1):
            raise Rejected(f"the denominator {value} is not shown to be positive")
    for value, _ in _factorials(term):
        if not on.shows_non_negative(value):
            raise Rejected(f"the factorial of {value} is not shown to be defined")
    for value in (factor.arguments[0] for factor in term.above if factor.kind in POWERS):
        if not on.shows_non_negative(value):
            raise Rejected(f"the exponent {value} is not shown to be non-negative")


def denominators(term: Term) -> list[Poly]:
    """The polynomial factors below the line. Factorials and binomials are positive wherever they are defined."""
    return [factor.arguments[0] for factor in term.below if factor.kind is Kind.POLYNOMIAL]


def derivative(term: Term) -> tuple[Term, ...]:
    """d/du, valid wherever the term and the result are both defined."""
    coefficient, (p, q) = term.coefficient(), map(term.exponent, POWERS)
    first = (number(p) * coefficient * u_to(p - 1) * complement_to(q),) if p else ()
    second = (number(-q) * coefficient * u_to(p) * complement_to(q - 1),) if q else ()
    return first + second


def at_end(term: Term, end: int, on: Range) -> tuple[Term, ...]:
    """The value at u = 0 or u = 1. An exponent that is 0 on only part of the range is refused."""
    require_defined(term, on)
    exponent = term.exponent(POWERS[end])
    if not exponent:
        return (term.coefficient(),)
    if not on.shows_non_negative(exponent - 1):
        raise Rejected(f"the boundary term at u = {end} is not shown to vanish")
    return ()


def _factorials(term: Term) -> Iterator[tuple[Poly, int]]:
    """The argument of each factorial, with +1 above the line and -1 below."""
    for factors, sign in ((term.above, 1), (term.below, -1)):
        for factor in factors:
            if factor.kind is Kind.FACTORIAL:
                yield factor.arguments[0], sign
            elif factor.kind is Kind.BINOMIAL:
                top, bottom = factor.arguments
                yield from ((top, sign), (bottom, -sign), (top - bottom, -sign))


def _least(values: Iterable[Poly]) -> dict[Poly, int]:
    """For each variable part, the least constant it occurs with. Plain numbers are reduced all the way to 0."""
    least = {RING.zero: 0}
    for part, constant in map(split, values):
        least[part] = min(constant, least.get(part, constant))
    return least
