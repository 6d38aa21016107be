"""What can be claimed: identities between numbers on a range, and equations that hold in every game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

from proofs.checker.generic import Coalition, GenericGame
from proofs.checker.polynomials import Poly, Substitution, affine, substitute
from proofs.checker.ranges import Range
from proofs.checker.terms import ONE, Term


@dataclass(frozen=True)
class Integral:
    """The integral over 0 <= u <= 1."""

    integrand: Term


@dataclass(frozen=True)
class Sum:
    index: Poly
    first: Poly
    last: Poly
    summand: Term


@dataclass(frozen=True)
class Count:
    """`factor` times the size of a finite set, which `enumerate` finds by listing it."""

    symbol: str
    enumerate: Callable[..., int]
    arguments: tuple[Poly, ...]
    factor: Term = ONE

    def at(self, change: Substitution) -> "Count":
        arguments = tuple(substitute(affine(argument), change) for argument in self.arguments)
        return replace(self, arguments=arguments, factor=self.factor.at(change))

    def times(self, factor: Term) -> "Count":
        return replace(self, factor=factor * self.factor)


Quantity: TypeAlias = Term | Integral | Sum | Count


@dataclass(frozen=True)
class Identity:
    """left = right at every integer point of the range."""

    on: Range
    left: Quantity
    right: Quantity


@dataclass(frozen=True)
class Scope:
    """The coalitions S that an equation speaks of, given the game and k."""

    latex: str
    coalitions: Callable[[GenericGame, int], Iterable[Coalition]]


@dataclass(frozen=True)
class Defined:
    """A linear function of the game, given k and S: its notation and its definition."""

    latex: str
    value: Callable[[GenericGame, int, Coalition], Poly]


@dataclass(frozen=True)
class Basis:
    """A sum over coalitions whose weights are left open. They depend on n, k and the coalition's `size`.

    `sizes` holds every (n, k, size) that occurs within the scope. `rest` is the part that carries no weight.
    """

    scope: Scope
    size: Poly
    sizes: Range
    latex: tuple[str, str]
    terms: Callable[[GenericGame, int, Coalition], Iterable[tuple[int, Poly]]]
    rest: Defined | None = None


@dataclass(frozen=True)
class Expansion:
    basis: Basis
    weight: Quantity


Side: TypeAlias = Defined | Expansion


@dataclass(frozen=True)
class Equation:
    """left = right for every game, all 1 <= k <= n, and every S in the scope."""

    scope: Scope
    left: Side
    right: Side


Statement: TypeAlias = Identity | Equation
