"""For which values of some parameters some expressions all vanish."""

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from itertools import product

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError, LimitError
from symbolic_st.exact.algebra import from_expression
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.zero import is_zero
from symbolic_st.theorems.solving import Ideal, NotDefined, NotShown, StandIns, put_in, vanishes

_PARAMETERS_SOLVED = 8  # In the condition under which a claim holds. Each part such as 2^q counts as one.
_CANDIDATES_TRIED = 256  # For the solutions of a condition.
Candidate = dict[sympy.Expr, sympy.Expr]
"""Values of parameters, and of the unknowns from which they were found."""


def vanishing(residuals: Iterable[LinearForm], values: Iterable[LinearForm]) -> Value:
    """A SymPy condition on real parameters. It rules out those at which any of the values has a zero denominator.

    If the solutions can be shown to be finitely many, it lists those at which the values are defined. Otherwise it is a
    system of equations, which is reduced if they are polynomial.

    >>> from symbolic_st.exact.parse import parse
    >>> [vanishing(map(parse, each), []) for each in (["2^q - 2"], ["2 - 2^q", "3 - 2*2^q"], ["2^q - q - 1"])]
    [Eq(q, 1), False, Eq(2**q - q - 1, 0)]
    """
    forms = {residual for residual in residuals if is_zero(residual) is not True}
    if any(not form.symbols and is_zero(form) is False for form in forms):
        return sympy.false
    terms = {term for form in (*forms, *values) for term in form.coefficients if term.free_symbols}
    system = _System(_in_order(form.expression() for form in forms), _in_order(terms))
    with suppress(LimitError, InputError, NotShown):
        return system.solved()
    return system.unsolved()


class _System:
    """The equations are zero, and the terms have real values.

    Γ(q + 1) is held as q Γ(q). So nothing is concluded from a pole of Γ, or from a denominator beside it.
    """

    def __init__(self, equations: list[sympy.Expr], terms: list[sympy.Expr]) -> None:
        self.equations, self.terms = equations, terms
        powers = (power for term in terms if not term.has(sympy.gamma) for power in term.atoms(sympy.Pow))
        self.poles = _in_order(p.base for p in powers if p.exp.is_negative and p.base.free_symbols)
        self.stand_ins = StandIns([*equations, *self.poles])

    def unsolved(self) -> Value:
        numerators = (sympy.together(equation).as_numer_denom()[0] for equation in self.equations)
        return sympy.And(*(sympy.Eq(e, 0) for e in numerators), *(sympy.Ne(pole, 0) for pole in self.poles))

    def solved(self) -> Value:
        usable = [equation for equation in self.equations if not equation.has(sympy.gamma)]
        numerators, poles = (list(map(self.stand_ins.numerator, each)) for each in (usable, self.poles))
        unknowns, inverse = _in_order(self.stand_ins.unknowns.values()), sympy.Dummy()
        limits.require(len(unknowns), _PARAMETERS_SOLVED, "unknowns")
        ideal = Ideal([*unknowns, inverse])
        ideal.add(map(ideal.polynomial, [*numerators, *self.stand_ins.relations]))
        ideal.add_real_consequences()
        is_polynomial = usable == self.equations and all(part.is_Symbol for part in self.stand_ins.unknowns)
        if is_polynomial:
            reduced = (sympy.Poly(each.as_expr(), *unknowns, domain=sympy.QQ) for each in ideal.basis)
            self.equations = [each.sqf_part().clear_denoms()[1].as_expr() for each in reduced]
        if poles and ideal.basis:  # Where this has an inverse, no denominator is zero.
            ideal.add([reduce(ideal.product, map(ideal.polynomial, [inverse, *poles])) - 1])
        if ideal.ring.one in ideal.basis:
            return sympy.false
        parameters = _in_order(symbol for equation in self.equations for symbol in equation.free_symbols)
        choices = [self._choices(parameter, ideal) for parameter in parameters]
        if [] in choices:
            return sympy.false
        found = [each for each in choices if each is not None]
        if len(found) < len(choices):
            raise NotShown
        is_rational = all(term.is_rational_function() and term.free_symbols == {*parameters} for term in self.terms)
        if is_polynomial and is_rational and len(parameters) == 1:  # Each root is a solution, and none is a pole.
            return sympy.Or(*(sympy.Eq(parameters[0], each[parameters[0]]) for each in found[0]))
        limits.require(math.prod(map(len, found)), _CANDIDATES_TRIED, "candidates")
        candidates = ({key: value for part in parts for key, value in part.items()} for parts in product(*found))
        return sympy.Or(*(self._checked(candidate, parameters) for candidate in candidates))

    def _choices(self, parameter: sympy.Symbol, ideal: Ideal) -> list[Candidate] | None:
        """All values that it can have in a solution, if they are shown to be finitely many."""
        for unknown in self.stand_ins.telling(parameter):
            if (roots := ideal.roots(unknown)) is not None:
                values = ((root, self.stand_ins.parameter_at(unknown, root)) for root in roots)
                return [{unknown: root, parameter: x} for root, x in values if x is not None and _fits(x, parameter)]
        return None

    def _checked(self, candidate: Candidate, parameters: list[sympy.Symbol]) -> Value:
        """The candidate as a condition, or false if it is no solution."""
        point = {key: from_expression(value) for key, value in candidate.items()}
        try:
            for term in self.terms:
                put_in(term, point)
            written = list(map(self.stand_ins.written, self.equations))
            needed = set().union(*(equation.free_symbols for equation in written)) - point.keys()
            point |= {u: put_in(part, point) for part, u in self.stand_ins.unknowns.items() if u in needed}
            rests = [put_in(equation, point) for equation in written]
            if any(is_zero(rest) is False for rest in rests) or not all(map(vanishes, rests)):
                return sympy.false
            poles = [put_in(pole, point) for pole in self.poles]
        except NotDefined:
            return sympy.false
        others = (sympy.Ne(pole.expression(), 0) for pole in poles if pole.symbols)
        return sympy.And(*(sympy.Eq(parameter, candidate[parameter]) for parameter in parameters), *others)


def _fits(value: sympy.Expr, symbol: sympy.Symbol) -> bool:
    """False only if the value certainly lacks a property that the symbol was given, such as being positive."""
    return all(getattr(value, f"is_{fact}", None) in (None, truth) for fact, truth in symbol.assumptions0.items())


def _in_order(expressions: Iterable[sympy.Expr]) -> list[sympy.Expr]:
    return sorted(set(expressions), key=sympy.default_sort_key)
