"""An index's weights as formulas that hold for every n.

Those on dividends are what a run on a symbolic r gives. Those on derivatives follow from them term by term, as

    p(n, s, t) = Σ_j (-1)^j C(u, j) m(s, s + t + j),    where u = n - s - t.

With x = r - s, that sum turns 1/(x + a) into (t + a - 1)! u!/(t + u + a)!, and c^x C(x, i) into
Σ_l (-1)^l C(t, i - l) C(u, l) c^(t + l) (1 - c)^(u - l).
"""

from contextlib import suppress

import sympy

from symbolic_st import progress
from symbolic_st.errors import InputError
from symbolic_st.exact.convert import export, to_form
from symbolic_st.exact.observer import Untraceable
from symbolic_st.exact.zero import equal
from symbolic_st.indices.index import Index
from symbolic_st.theorems.axioms.every_n.weights import (
    CARRIER,
    FORMULA_DIFFERS,
    INSIDE,
    OUTSIDE,
    SIZES_CHECKED,
    FollowedWeights,
)
from symbolic_st.tracing.factorials import RegionTrace

n, r, t = sympy.symbols("n r t")


def closed_forms(index: Index, order: int) -> tuple[dict[int, sympy.Expr], dict[int, sympy.Expr]]:
    """For each s, m(s, r); and p(n, s, t) where it has a closed form. Raises `Untraceable` if they depend on n."""
    followed = FollowedWeights(index, order)
    formulas, threshold = followed.large
    if not all(equal(left, right) for left, _, right in followed.cross_checks(threshold + SIZES_CHECKED)):
        raise Untraceable(FORMULA_DIFFERS)
    columns = [formulas, *map(followed.at, range(threshold))]
    symbols = {
        symbol for column in columns for each in column for symbol in followed.written(each, CARRIER).free_symbols
    }
    if {symbol.name for symbol in symbols - {CARRIER}} & {"n", "r", "t"}:
        raise Untraceable("a parameter has the name n, r or t")
    moebius, derivative = {}, {}
    for size, ratio in enumerate(formulas):
        formula = followed.written(ratio, r)
        small = {each: export(followed.at(each)[size].at(each)) for each in range(size, threshold)}
        exceptions = {each: value for each, value in small.items() if not _agrees(formula.subs(r, each), value)}
        moebius[size] = _by_cases(r, exceptions, formula)
        found = _as_written(followed, size) if followed.has_derivative_weights(size) else None
        if (found := _transformed(formula, exceptions, size) if found is None else found) is not None:
            derivative[size] = found
    return moebius, derivative


def _agrees(formula: sympy.Expr, value: sympy.Expr) -> bool:
    with suppress(InputError):  # At a pole the formula has no value.
        return bool(equal(to_form(formula), to_form(value)))
    return False


def _by_cases(size: sympy.Symbol, exceptions: dict[int, sympy.Expr], otherwise: sympy.Expr) -> sympy.Expr:
    return sympy.Piecewise(*((value, sympy.Eq(size, at)) for at, value in exceptions.items()), (otherwise, True))


def _as_written(followed: FollowedWeights, size: int) -> sympy.Expr | None:
    """The user's own weight, if it is one formula for all sizes."""
    trace = RegionTrace({INSIDE: 0, OUTSIDE: 0}, {})
    with suppress(Untraceable):
        formula = sympy.factor(followed.on_derivatives(size, INSIDE, OUTSIDE, trace)).xreplace(trace.meanings)
        return formula.xreplace({INSIDE: t, OUTSIDE: n - size - t}).rewrite(sympy.factorial)
    return None


def _transformed(formula: sympy.Expr, exceptions: dict[int, sympy.Expr], size: int) -> sympy.Expr | None:
    """None unless the formula is made of simple poles at whole numbers below s, and of powers times polynomials."""
    x, u = sympy.Dummy("x"), n - size - t
    in_x = sympy.expand_power_exp(formula.subs(r, x + size))
    powers = [each for each in in_x.atoms(sympy.Pow) if each.exp.has(x)]
    base = sympy.Mul(*(each.subs(x, 1) for each in powers))
    rest = in_x.xreplace(dict.fromkeys(powers, sympy.S.One))
    is_a_product = all(each in sympy.Mul.make_args(in_x) and each.exp.subs(x, 0) == 0 for each in powers)
    if not (is_a_product and base.is_Rational and rest.is_rational_function(x)):
        return None
    above, below = sympy.fraction(sympy.cancel(rest))
    polynomial, remainder = sympy.div(above, below, x)
    poles = sympy.roots(below, x) if below.has(x) else {}
    are_simple = len(poles) == sympy.degree(below, x) and all(pole.is_Integer and pole < 0 for pole in poles)
    if not are_simple or (poles and base != 1):
        return None

    last = -min(poles, default=-1)
    residues = {-pole: (remainder / below.diff(x)).subs(x, pole) for pole in poles}
    shares = (c * sympy.rf(t + 1, a - 1) * sympy.rf(t + u + a + 1, last - a) for a, c in residues.items())
    result = _times_factorials(sympy.expand_func(sympy.Add(*shares)), t, u) / sympy.factorial(t + u + last)
    for i in range(sympy.degree(polynomial, x) + 1 if polynomial else 0):
        coefficient = sum((-1) ** (i - j) * sympy.binomial(i, j) * polynomial.subs(x, j) for j in range(i + 1))
        if base == 1:
            result += coefficient * (-1) ** u * sympy.binomial(t, i - u)
        else:
            ways = (sympy.binomial(t, i - j) * sympy.binomial(u, j) * (base / (base - 1)) ** j for j in range(i + 1))
            result += coefficient * sympy.expand_func(sympy.Add(*ways)) * base**t * (1 - base) ** u
    result = sympy.powsimp(result)
    gaps = {at - size: value - formula.subs(r, at) for at, value in exceptions.items()}
    own_sizes = range(max(gaps, default=-1) + 1)
    corrected = {
        own: result.subs(t, own)
        + sum(gap * (-1) ** (j - own) * sympy.binomial(n - size - own, j - own) for j, gap in gaps.items() if j >= own)
        for own in progress.track(own_sizes, len(own_sizes), "weights")
    }
    return _by_cases(t, corrected, result)


def _times_factorials(polynomial: sympy.Expr, *arguments: sympy.Expr) -> sympy.Expr:
    """As a paper would write it: (u + 1) u! becomes (u + 1)!."""
    factorials = []
    for argument in arguments:
        while polynomial != 0 and (quotient := sympy.cancel(polynomial / (argument + 1))).is_polynomial(n, t):
            polynomial, argument = quotient, argument + 1
        factorials.append(sympy.factorial(argument))
    return sympy.Mul(sympy.factor(polynomial), *factorials)
