"""Deciding whether a value is zero. The answer is yes, no, or not known; it is never a guess."""

from symbolic_st.errors import LimitError
from symbolic_st.exact.algebra import denominators, from_expression, is_polynomial, multiply, power
from symbolic_st.exact.form import Form, combine
from symbolic_st.exact.intervals import nonzero_at
from symbolic_st.exact.secret import doubt_if_secret


def is_zero(form: Form) -> bool | None:
    """True if it is zero for all values of its symbols, False if it is not, None if neither can be shown.

    >>> from symbolic_st.exact.parse import parse
    >>> [is_zero(parse(text)) for text in ("a/(a+b) + b/(a+b) - 1", "log(3) - 1", "sqrt(3+2*sqrt(2)) - 1 - sqrt(2)")]
    [True, False, None]
    """
    doubt_if_secret("has a value compared with zero", form)
    if not form or is_polynomial(form):
        return not form
    if nonzero_at(form) is not None:
        return False
    try:
        numerator = _without_denominators(form)
    except LimitError:
        return None
    return not numerator if is_polynomial(numerator) else None


def _without_denominators(form: Form) -> Form:
    """The form times its denominators. None of them is zero: `algebra.reciprocal` has seen to that."""
    while found := next((d for term in form.coefficients if (d := denominators(term))), None):
        base = next(iter(found))
        depths = {term: denominators(term).get(base, 0) for term in form.coefficients}
        deepest = max(depths.values())
        powers = {depth: power(from_expression(base), Form.of(deepest - depth)) for depth in set(depths.values())}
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
