"""The gamma function and its relatives, in one normal form, so that they cancel where they can."""

import sympy

from symbolic_st import limits

_RELATIVES = (sympy.beta, sympy.binomial, sympy.catalan, sympy.factorial)  # beta(a, a + 1) comes as a catalan.


def with_gammas_reduced(expression: sympy.Expr) -> sympy.Expr:
    """Write each relative in Γ, and take whole numbers out of the argument of Γ by Γ(x + 1) = x Γ(x).

    >>> a, b = sympy.symbols("a b")
    >>> [with_gammas_reduced(e) for e in (sympy.beta(2, 3), sympy.beta(a + 1, b) / sympy.beta(a, b))]
    [1/12, a/(a + b)]
    """
    if not expression.has(sympy.gamma, *_RELATIVES):
        return expression
    in_gammas = expression.replace(lambda part: isinstance(part, _RELATIVES), _in_gammas)
    return in_gammas.replace(sympy.gamma, _reduced)


def _in_gammas(relative: sympy.Expr) -> sympy.Expr:
    for argument in relative.args:
        _require_small(argument)
    if isinstance(relative, sympy.binomial):
        top, bottom = relative.args
        if bottom.is_Integer or (top - bottom).is_Integer:  # A polynomial, which has no poles.
            return sympy.expand_func(relative)
    return relative.rewrite(sympy.gamma)


def _reduced(argument: sympy.Expr) -> sympy.Expr:
    _require_small(argument)
    return sympy.expand_func(sympy.gamma(argument))


def _require_small(argument: sympy.Expr) -> None:
    constant, _ = argument.as_coeff_Add(rational=True)
    limits.require(abs(int(constant)), limits.GAMMA_ARGUMENT, "the argument of gamma, beta or binomial")
