"""Products, quotients, powers and functions of forms. Each is refused before it can grow past the limits."""

import math
from fractions import Fraction
from functools import reduce

import sympy
from sympy.core.function import Application
from sympy.ntheory.multinomial import multinomial_coefficients

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.form import ONE, UNIT, LinearForm, Scalar, Term, combine, scalar, total
from symbolic_st.exact.intervals import enclose, is_positive, nonzero_at
from symbolic_st.exact.observer import has_unknowns, refuse_in_a_trace, running
from symbolic_st.exact.text import exact_text

TRIAL_DIVISION = 10**4  # The largest prime that is split off under a logarithm.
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


def from_expression(expression: sympy.Expr) -> LinearForm:
    """A SymPy expression with no Float in it, multiplied out."""
    if expression.is_Rational:
        return LinearForm.of(scalar(expression))
    if expression.is_Add:
        return total(map(from_expression, expression.args))
    if expression.is_Mul:
        return reduce(multiply, map(from_expression, expression.args))
    if expression.is_Pow:
        return power(from_expression(expression.base), from_expression(expression.exp))
    if isinstance(expression, sympy.log):
        return reduce(divide, (logarithm(from_expression(part)) for part in expression.args))  # A second is the base.
    return _atom(expression)


def digits(form: LinearForm) -> int:
    """About how many decimal digits its longest numerator or denominator has."""
    bits = (max(c.numerator.bit_length(), c.denominator.bit_length()) for c in form.coefficients.values())
    return max(bits, default=0) * 3 // 10


def multiply(left: LinearForm, right: LinearForm) -> LinearForm:
    if (factor := right.rational) is not None:
        return left * factor
    if (factor := left.rational) is not None:
        return right * factor
    limits.require(len(left) * len(right), max(limits.EXPRESSION_TERMS, len(left), len(right)), "terms in a product")
    return combine(
        (a * b, _settled(first * second))
        for first, a in left.coefficients.items()
        for second, b in right.coefficients.items()
    )


def divide(numerator: LinearForm, denominator: LinearForm) -> LinearForm:
    return multiply(numerator, reciprocal(denominator))


def reciprocal(form: LinearForm) -> LinearForm:
    """1 / form, once the form is shown not to be zero. With symbols, that means not zero for all their values."""
    if trace := running.get():
        trace.note_divisor(form)
    if not form:
        raise InputError("division by zero")
    if not is_polynomial(form) and nonzero_at(form) is None:
        raise InputError(f"the denominator {exact_text(form.expression())} cannot be shown to differ from zero")
    if len(form) == 1:
        ((term, coefficient),) = form.coefficients.items()
        return _settled(1 / term) / coefficient
    content, primitive = form.expression().primitive()
    if primitive.could_extract_minus_sign():
        content, primitive = -content, -primitive
    return LinearForm({1 / primitive: Fraction(1, scalar(content))})


def power(base: LinearForm, exponent: LinearForm) -> LinearForm:
    number = exponent.rational
    if (number is None or number.denominator > 1) and (has_unknowns(base) or has_unknowns(exponent)):
        refuse_in_a_trace("takes a power that is not defined in every game")
    if number is None:
        _require_positive(base, "the base of a power")
        return _atom(base.expression() ** exponent.expression())
    limits.require(max(abs(number.numerator), number.denominator), limits.EXPONENT, "an exponent")
    if number < 0:
        return power(reciprocal(base), -exponent) if number.denominator == 1 else reciprocal(power(base, -exponent))
    whole, rest = divmod(number, 1)
    result = _whole_power(base, int(whole))
    if rest and base:
        _require_positive(base, "the base of a root")
        limits.require(digits(base) * rest.denominator // 2, limits.ROOT_DIGITS, "digits under a root")
        return multiply(result, _settled(base.expression() ** LinearForm.of(rest).expression()))
    return base if rest else result


def logarithm(argument: LinearForm) -> LinearForm:
    """The natural logarithm. That of a rational is split into primes, so that log(4) - 2 log(2) cancels."""
    _require_positive(argument, "the argument of log")
    number = argument.rational
    if number is None:
        result = sympy.log(argument.expression())
        return _atom(result) if isinstance(result, sympy.log) else from_expression(result)
    limits.require(digits(argument), limits.ROOT_DIGITS, "digits under a logarithm")
    return combine(
        (sign * int(count), LinearForm({sympy.log(int(prime)): 1}))
        for sign, part in ((1, number.numerator), (-1, number.denominator))
        for prime, count in sympy.factorint(part, limit=TRIAL_DIVISION).items()
    )


def exponential(argument: LinearForm) -> LinearForm:
    expression = argument.expression()
    for coefficient in argument.coefficients.values():  # SymPy turns exp(c log x) into x^c.
        limits.require(abs(math.ceil(coefficient)), limits.EXPONENT // limits.ROOT_DIGITS * 10, "the argument of exp")
    if not argument.symbols and enclose(sympy.exp(expression, evaluate=False), 64) is None:
        raise InputError(f"exp({exact_text(expression)}) is too large to bound")
    return from_expression(sympy.exp(expression))


def is_polynomial(form: LinearForm) -> bool:
    """Whether all terms are products of whole powers of symbols. Such terms are linearly independent."""
    return all(
        term is UNIT or all(base.is_Symbol and exp.is_Integer for base, exp in _powers(term))
        for term in form.coefficients
    )


def is_small_rational_function(form: LinearForm) -> bool:
    """Whether SymPy can be trusted to cancel it quickly: it would take exp(0.7312) for a power 457 of exp(1/625)."""
    expression = form.expression()
    return len(form) <= 100 and all(
        part.is_Symbol
        or part.is_Rational
        or part.is_Add
        or part.is_Mul
        or (part.is_Pow and part.exp.is_Integer and abs(part.exp) <= 20)
        for part in sympy.preorder_traversal(expression)
    )


def denominators(term: Term) -> dict[sympy.Expr, int]:
    """The sums by which a term divides, each with its power."""
    return {base: -int(exp) for base, exp in _powers(term) if base.is_Add and exp.is_Integer and exp < 0}


def _powers(term: Term) -> list[tuple[sympy.Expr, sympy.Expr]]:
    return [factor.as_base_exp() for factor in sympy.Mul.make_args(term)]


def _whole_power(base: LinearForm, exponent: int) -> LinearForm:
    if exponent < 2 or not base:
        return base if exponent else ONE
    if base != ONE:
        limits.require(max(digits(base) * exponent, exponent * 3 // 10), limits.NUMBER_DIGITS, "digits in a power")
    for term in base.coefficients:
        for inner_base, inner in _powers(term):
            if inner.is_Rational and term is not UNIT:
                length = digits(LinearForm.of(scalar(inner_base))) + 1 if inner_base.is_Rational else 1
                limits.require(int(abs(inner) * exponent) * length, limits.EXPONENT, "an exponent")
    if len(base) > 1:
        limits.require(exponent, limits.EXPRESSION_TERMS, "terms in a power", "Give the sum a symbol of its own.")
    count = math.comb(exponent + len(base) - 1, exponent)
    size = count * (1 + (digits(base) + 1) * exponent // 1000 + len(base) // 10)
    limits.require(size, limits.EXPRESSION_TERMS, "terms in a power", "Give the sum a symbol of its own.")
    terms, coefficients = zip(*base.coefficients.items(), strict=True)
    weighted: list[tuple[Scalar, LinearForm]] = []
    for counts, ways in multinomial_coefficients(len(base), exponent).items():
        weight = int(ways) * math.prod(c**e for c, e in zip(coefficients, counts, strict=True))
        weighted.append((weight, _settled(sympy.Mul(*(t**e for t, e in zip(terms, counts, strict=True) if e)))))
    return combine(weighted)


def _settled(product: sympy.Expr) -> LinearForm:
    """A product of terms as a form. SymPy may have turned it into a number or a sum: sqrt(a + b)^2 is a + b."""
    if any(base.is_Add and exp.is_Rational and exp >= 1 for base, exp in _powers(product)):
        return from_expression(product)
    coefficient, term = product.as_coeff_Mul()
    return LinearForm({term: scalar(coefficient)} if coefficient else {})


def _atom(expression: sympy.Expr) -> LinearForm:
    if expression.is_Symbol and expression.is_commutative:
        return LinearForm({} if expression.is_zero else {expression: 1})
    if expression.is_Rational:
        return LinearForm.of(scalar(expression))
    if expression.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo):
        raise InputError(f"{exact_text(expression)} is not finite")
    is_function = isinstance(expression, Application | sympy.Pow | sympy.NumberSymbol) and expression.is_commutative
    if not is_function or (expression.is_number and not expression.is_real):
        raise InputError(f"{exact_text(expression)} is not a real value")
    return LinearForm({expression: 1})


def _require_positive(form: LinearForm, role: str) -> None:
    if form.expression().is_negative if form.symbols else not is_positive(form.expression()):
        raise InputError(f"{role} must be positive, and {exact_text(form.expression())} cannot be shown to be")
