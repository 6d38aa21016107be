"""Making equations polynomial, with an unknown of its own for each part such as 2^q, log(q) or sqrt(q).

What ties these parts to each other is mostly forgotten. So solutions may be gained, but none is lost.
"""

import math
from collections.abc import Iterable, Iterator

import sympy

from symbolic_st import limits
from symbolic_st.exact.algebra import divide, exponential, from_expression, logarithm
from symbolic_st.exact.form import Form
from symbolic_st.theorems.solving.points import is_above_zero


class StandIns:
    def __init__(self, expressions: Iterable[sympy.Expr]) -> None:
        self.unknowns: dict[sympy.Expr, sympy.Symbol] = {}
        """For each part. A parameter stands for itself."""
        self.relations: list[sympy.Expr] = []
        """These are zero, and say what a root is the root of."""
        self._growths: dict[sympy.Symbol, tuple[sympy.Expr, sympy.Expr]] = {}
        parts = {part for expression in expressions for part in expression.atoms(sympy.Pow, sympy.exp)}
        rates = (rate for part in parts for rate, _ in _exponent_terms(part))
        self._steps = math.lcm(*(int(rate.q) for rate in rates))

    def numerator(self, expression: sympy.Expr) -> sympy.Expr:
        """A polynomial in the unknowns, which is zero wherever the expression is."""
        return sympy.together(self.written(expression)).as_numer_denom()[0]

    def written(self, part: sympy.Expr) -> sympy.Expr:
        if part.is_Rational:
            return part
        if part.is_Add or part.is_Mul:
            return part.func(*map(self.written, part.args))
        if part.is_Pow and part.exp.is_Integer:
            return self.written(part.base) ** part.exp
        if part.is_Pow and part.exp.is_Rational:
            root = sympy.Pow(part.base, sympy.Rational(1, part.exp.q), evaluate=False)
            if root not in self.unknowns:
                equation = self._unknown(root) ** part.exp.q - self.written(part.base)
                self.relations.append(sympy.together(equation).as_numer_denom()[0])
            return self._unknown(root) ** part.exp.p
        if terms := _exponent_terms(part):
            return sympy.Mul(*(self._power(part.as_base_exp()[0], rate, symbol) for rate, symbol in terms))
        return self._unknown(part)

    def telling(self, parameter: sympy.Symbol) -> Iterator[sympy.Symbol]:
        """The unknowns whose value fixes that of the parameter."""
        yield from (self.unknowns[part] for part in (parameter, sympy.log(parameter)) if part in self.unknowns)
        yield from (unknown for unknown, (_, symbol) in self._growths.items() if symbol == parameter)

    def parameter_at(self, unknown: sympy.Symbol, root: sympy.Expr) -> sympy.Expr | None:
        """The value of the parameter at which one of those unknowns has this value, if there is one."""
        if unknown not in self._growths:
            return root if self.unknowns.get(unknown) == unknown else exponential(from_expression(root)).expression()
        value = from_expression(root)
        if not is_above_zero(value):
            return None
        return (divide(_log(root), logarithm(from_expression(self._growths[unknown][0]))) * self._steps).expression()

    def _power(self, base: sympy.Expr, rate: sympy.Rational, symbol: sympy.Expr) -> sympy.Expr:
        """base^(rate symbol). Each prime has one unknown, so that 4^q is the square of 2^q."""
        limits.require(abs(int(rate * self._steps)), limits.Effort.DEGREE_SOLVED, "the degree")
        if symbol == 1:
            return self.written(base**rate) if rate.is_Integer else self._unknown(sympy.Pow(base, rate, evaluate=False))
        primes = {base: 1} if base == sympy.E else sympy.factorrat(base, limit=limits.Effort.TRIAL_DIVISION)
        factors = []
        for prime, count in primes.items():
            unknown = self._unknown(prime ** (symbol / self._steps))
            self._growths[unknown] = sympy.Integer(prime) if base.is_Rational else prime, symbol
            factors.append(unknown ** (count * rate * self._steps))
        return sympy.Mul(*factors)

    def _unknown(self, part: sympy.Expr) -> sympy.Symbol:
        return self.unknowns.setdefault(part, part if part.is_Symbol else sympy.Dummy())


def _log(root: sympy.Expr) -> Form:
    if root.is_Pow and root.base.is_Rational and root.exp.is_Rational:
        return divide(logarithm(from_expression(root.base)), from_expression(1 / root.exp))
    return logarithm(from_expression(root))


def _exponent_terms(part: sympy.Expr) -> list[tuple[sympy.Rational, sympy.Expr]]:
    """If it is e or a positive fraction, to a power that is affine in parameters: each coefficient and its symbol."""
    base, exponent = part.as_base_exp()
    terms = [term.as_coeff_Mul() for term in sympy.Add.make_args(exponent)]
    is_affine = exponent.free_symbols and all(symbol.is_Symbol or symbol == 1 for _, symbol in terms)
    return terms if is_affine and (base == sympy.E or (base.is_Rational and base > 0)) else []
