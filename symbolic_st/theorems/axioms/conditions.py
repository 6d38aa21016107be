"""For which values of an index's parameters some expressions all vanish."""

from collections.abc import Iterable

import sympy

from symbolic_st import limits
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import Form


def vanishing(residuals: Iterable[Form], values: Iterable[Form]) -> Value:
    """A SymPy condition on real parameters. It rules out those at which any of the values has a zero denominator.

    With one parameter it lists the roots. With several it is a reduced system of equations. Anything that is not a
    rational function with rational coefficients is left as it stands.
    """
    numerators = {sympy.together(residual.expression()).as_numer_denom()[0] for residual in residuals}
    poles = {factor for form in values for term in form.coefficients for factor in _denominators(term)}
    symbols = sorted(set().union(*(e.free_symbols for e in numerators | poles)), key=sympy.default_sort_key)
    if any(numerator.is_Rational and numerator != 0 for numerator in numerators):
        return sympy.false
    are_few = 0 < len(symbols) <= limits.Effort.PARAMETERS_SOLVED
    if are_few and all(_is_rational(e, symbols) for e in numerators | poles):
        basis = sympy.groebner(list(numerators), *symbols, order="grevlex", domain=sympy.QQ)
        numerators = {polynomial.sqf_part().clear_denoms()[1].as_expr() for polynomial in basis.polys}
        if len(symbols) == 1:
            return _roots(numerators.pop(), poles, symbols[0])
    return sympy.And(*(sympy.Eq(e, 0) for e in numerators), *(sympy.Ne(e, 0) for e in poles))


def _denominators(term: sympy.Expr) -> list[sympy.Expr]:
    powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(term))
    return [base for base, exponent in powers if exponent.is_negative and base.free_symbols]


def _is_rational(expression: sympy.Expr, symbols: list[sympy.Symbol]) -> bool:
    return bool(expression.is_polynomial(*symbols)) and all(
        c.is_Rational for c in sympy.Poly(expression, *symbols).coeffs()
    )


def _roots(expression: sympy.Expr, poles: set[sympy.Expr], symbol: sympy.Symbol) -> Value:
    polynomial = sympy.Poly(expression, symbol, domain=sympy.QQ)
    for pole in poles:
        polynomial = polynomial.quo(polynomial.gcd(sympy.Poly(pole, symbol, domain=sympy.QQ)))
    return sympy.Or(*(sympy.Eq(symbol, root) for root in polynomial.real_roots()))  # Eq heeds the symbol's assumptions.
