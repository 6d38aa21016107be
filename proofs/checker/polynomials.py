"""The ring of all the algebra: integer parameters n, k, r, t, a, b, j, and the variable of integration u."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from sympy import QQ, Symbol, ring

from proofs.checker.errors import Rejected, require

Poly: TypeAlias = Any  # An element of RING; SymPy gives it no usable static type.
Substitution: TypeAlias = Mapping[Poly, Poly]

RING, n, k, r, t, a, b, j, u = ring([Symbol(name) for name in "nkrtabju"], QQ)
PARAMETERS = (n, k, r, t, a, b, j)
_POSITION = {variable: position for position, variable in enumerate(RING.gens)}


def polynomial(value: Poly) -> Poly:
    """A polynomial in the parameters alone. Text and floats are refused."""
    if type(value) is not int and getattr(value, "ring", None) != RING:
        raise Rejected(f"{value!r} is not an int or a polynomial")
    result = RING(value)
    if mentions(result, u):
        raise Rejected(f"{result} must not depend on u")
    return result


def affine(value: Poly) -> Poly:
    """A polynomial of degree at most 1 with integer coefficients, so an integer wherever the parameters are."""
    result = polynomial(value)
    if any(sum(powers) > 1 or coefficient.denominator != 1 for powers, coefficient in result.items()):
        raise Rejected(f"{result} must be linear, with integer coefficients")
    return result


def mentions(value: Poly, variable: Poly) -> bool:
    return any(powers[_POSITION[variable]] for powers in value)


def split(value: Poly) -> tuple[Poly, int]:
    """The variable part and the constant of an affine polynomial."""
    constant = int(value.const().numerator)
    return value - constant, constant


def substitute(value: Poly, change: Substitution) -> Poly:
    """Replace parameters, all at once, by integer expressions."""
    require(all(variable in PARAMETERS for variable in change), "only parameters can be replaced")
    return value.compose([(variable, affine(image)) for variable, image in change.items()])
