"""Products and quotients of polynomials, factorials, binomials and powers of u and 1 - u.

A term is kept as written. Nothing cancels, so no condition on a denominator or a factorial is ever lost.
"""

from dataclasses import dataclass
from enum import Enum, auto

from proofs.checker.errors import require
from proofs.checker.polynomials import RING, Poly, Substitution, affine, polynomial, substitute


class Kind(Enum):
    POLYNOMIAL = auto()
    FACTORIAL = auto()
    BINOMIAL = auto()
    POWER_OF_U = auto()
    POWER_OF_COMPLEMENT = auto()


POWERS = (Kind.POWER_OF_U, Kind.POWER_OF_COMPLEMENT)


@dataclass(frozen=True)
class Factor:
    kind: Kind
    arguments: tuple[Poly, ...]

    def __post_init__(self) -> None:
        read = polynomial if self.kind is Kind.POLYNOMIAL else affine
        object.__setattr__(self, "arguments", tuple(map(read, self.arguments)))

    def at(self, change: Substitution) -> "Factor":
        return Factor(self.kind, tuple(substitute(argument, change) for argument in self.arguments))


@dataclass(frozen=True)
class Term:
    """The product of `above` over the product of `below`. Where it is defined, it is a polynomial in u."""

    above: tuple[Factor, ...] = ()
    below: tuple[Factor, ...] = ()

    def __post_init__(self) -> None:
        require(all(factor.kind not in POWERS for factor in self.below), "a denominator must not depend on u")

    def __mul__(self, other: "Term") -> "Term":
        return Term(self.above + other.above, self.below + other.below)

    def __truediv__(self, other: "Term") -> "Term":
        require(not other.below, "a divisor must have no denominator, as that would escape its check")
        return Term(self.above, self.below + other.above)

    def at(self, change: Substitution) -> "Term":
        return Term(tuple(f.at(change) for f in self.above), tuple(f.at(change) for f in self.below))

    def exponent(self, kind: Kind) -> Poly:
        return sum((factor.arguments[0] for factor in self.above if factor.kind is kind), RING.zero)

    def coefficient(self) -> "Term":
        """The term without its powers of u and 1 - u."""
        return Term(tuple(factor for factor in self.above if factor.kind not in POWERS), self.below)


ONE = Term()


def number(value: Poly) -> Term:
    return Term((Factor(Kind.POLYNOMIAL, (value,)),))


def factorial(value: Poly) -> Term:
    return Term((Factor(Kind.FACTORIAL, (value,)),))


def binomial(top: Poly, bottom: Poly) -> Term:
    """top! / (bottom! (top - bottom)!), defined only for 0 <= bottom <= top."""
    return Term((Factor(Kind.BINOMIAL, (top, bottom)),))


def u_to(exponent: Poly) -> Term:
    return Term((Factor(Kind.POWER_OF_U, (exponent,)),))


def complement_to(exponent: Poly) -> Term:
    """(1 - u) to the given power."""
    return Term((Factor(Kind.POWER_OF_COMPLEMENT, (exponent,)),))
