"""Deciding whether a value is zero, and how two compare. The answer is yes, no, or not known; it is never a guess."""

from typing import Literal

from symbolic_st.errors import LimitError
from symbolic_st.exact.algebra import denominators, from_expression, is_polynomial, multiply, power
from symbolic_st.exact.form import LinearForm, combine
from symbolic_st.exact.intervals import is_positive, nonzero_at

Sign = Literal["=", "!=", "<", "<=", ">=", ">"]


def is_zero(form: LinearForm) -> bool | None:
    """True if it is zero for all values of its symbols, False if it is not, None if neither can be shown.

    >>> from symbolic_st.exact.parse import parse
    >>> [is_zero(parse(text)) for text in ("a/(a+b) + b/(a+b) - 1", "log(3) - 1", "sqrt(3+2*sqrt(2)) - 1 - sqrt(2)")]
    [True, False, None]
    """
    if not form or is_polynomial(form):
        return not form
    if nonzero_at(form) is not None:
        return False
    try:
        numerator = _without_denominators(form)
    except LimitError:
        return None
    return not numerator if is_polynomial(numerator) else None


def equal(left: LinearForm, right: LinearForm) -> bool | None:
    """None if it can be shown neither that they are equal nor that they differ."""
    return left == right or is_zero(left - right)


def holds(left: LinearForm, sign: Sign, right: LinearForm) -> bool | None:
    """None if that cannot be told."""
    if sign in ("=", "!="):
        answer = equal(left, right)
    else:
        answer = _is_not_negative(left - right if sign in (">=", "<") else right - left)
    return answer if answer is None or sign in ("=", "<=", ">=") else not answer


def _is_not_negative(value: LinearForm) -> bool | None:
    if value.rational is not None:
        return value.rational >= 0
    if is_zero(value) or (not value.symbols and is_positive(value.expression())):
        return True
    return False if not value.symbols and is_positive(-value.expression()) else None


def _without_denominators(form: LinearForm) -> LinearForm:
    """The form times its denominators. None of them is zero: `algebra.reciprocal` has seen to that."""
    while found := next((d for term in form.coefficients if (d := denominators(term))), None):
        base = next(iter(found))
        depths = {term: denominators(term).get(base, 0) for term in form.coefficients}
        deepest = max(depths.values())
        powers = {depth: power(from_expression(base), LinearForm.of(deepest - depth)) for depth in set(depths.values())}
        groups = {
            depth: combine(
                (c, from_expression(term * base**depth))
                for term, c in form.coefficients.items()
                if depths[term] == depth
            )
            for depth in powers
        }
        form = combine((1, multiply(group, powers[depth])) for depth, group in groups.items())
    return form
