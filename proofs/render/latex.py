"""LaTeX for the data that was checked. Only factors equal to 1 and conditions of the form x <= x are left out."""

from collections.abc import Sequence

from proofs.checker.polynomials import RING, Poly, Substitution
from proofs.checker.ranges import Range
from proofs.checker.statements import Count, Defined, Identity, Integral, Quantity, Side, Statement, Sum
from proofs.checker.terms import ONE, POWERS, Factor, Kind, Term


def polynomial(value: Poly) -> str:
    """Positive monomials come first, as in n - k - t."""
    text = ""
    for powers, coefficient in sorted(RING(value).terms(), key=lambda monomial: bool(monomial[1] < 0)):
        letters = [f"{x}^{{{p}}}" if p > 1 else str(x) for x, p in zip(RING.symbols, powers, strict=True) if p]
        size = [] if letters and abs(coefficient) == 1 else [str(abs(coefficient))]
        sign = (" - " if text else "-") if coefficient < 0 else (" + " if text else "")
        text += sign + " ".join(size + letters)
    return text or "0"


def term(value: Term) -> str:
    minus_one = Factor(Kind.POLYNOMIAL, (-1,))
    above = _product([factor for factor in value.above if factor != minus_one], bare=bool(value.below))
    sign = "-" * (value.above.count(minus_one) % 2)
    return sign + (rf"\frac{{{above}}}{{{_product(value.below, bare=True)}}}" if value.below else above)


def terms(values: Sequence[Term]) -> str:
    return " + ".join(map(term, values)).replace("+ -", "- ") or "0"


def quantity(value: Quantity) -> str:
    match value:
        case Term():
            return term(value)
        case Integral():
            return rf"\int_0^1 {term(value.integrand)} \, du"
        case Sum():
            first, last = polynomial(value.first), polynomial(value.last)
            return rf"\sum_{{{value.index} = {first}}}^{{{last}}} {term(value.summand)}"
        case Count():
            factor = "" if value.factor == ONE else term(value.factor) + r" \, "
            return f"{factor}{value.symbol}({', '.join(map(polynomial, value.arguments))})"


def side(value: Side) -> str:
    if isinstance(value, Defined):
        return value.latex
    (sum_sign, summand), rest = value.basis.latex, value.basis.rest
    weight = "" if value.weight == ONE else quantity(value.weight)
    if isinstance(value.weight, Integral | Sum):
        weight = rf"\left( {weight} \right)"
    return (f"{rest.latex} + " if rest else "") + rf"{sum_sign} {weight} \, {summand}"


def conditions(value: Range) -> str:
    chains = [chain for chain in value.chains if len(set(chain)) > 1] or value.chains
    return r", \; ".join(r" \le ".join(map(polynomial, chain)) for chain in chains)


def substitution(change: Substitution) -> str:
    return r", \; ".join(rf"{variable} \mapsto {polynomial(image)}" for variable, image in change.items())


def statement(value: Statement) -> str:
    if isinstance(value, Identity):
        return rf"{quantity(value.left)} = {quantity(value.right)} \qquad ({conditions(value.on)})"
    scope = rf", \; {value.scope.latex}" if value.scope.latex else ""
    return rf"{side(value.left)} = {side(value.right)} \qquad (1 \le k \le n{scope})"


def _product(factors: Sequence[Factor], bare: bool) -> str:
    shown = [factor for factor in factors if factor.kind not in POWERS or factor.arguments[0]]
    if bare and len(shown) == 1 and shown[0].kind is Kind.POLYNOMIAL:
        text = polynomial(shown[0].arguments[0])
        if not text.startswith("-"):
            return text
    parts = [_factor(factor) for factor in shown]
    separators = [r" \cdot " if part[0].isdigit() else r" \, " for part in parts[1:]]
    return parts[0] + "".join(map(str.__add__, separators, parts[1:])) if parts else "1"


def _factor(factor: Factor) -> str:
    first = polynomial(factor.arguments[0])
    grouped = first if first.isalnum() else f"({first})"
    match factor.kind:
        case Kind.POLYNOMIAL:
            return grouped
        case Kind.FACTORIAL:
            return f"{grouped}!"
        case Kind.BINOMIAL:
            return rf"\binom{{{first}}}{{{polynomial(factor.arguments[1])}}}"
        case Kind.POWER_OF_U:
            return f"u^{{{first}}}"
        case Kind.POWER_OF_COMPLEMENT:
            return f"(1 - u)^{{{first}}}"
