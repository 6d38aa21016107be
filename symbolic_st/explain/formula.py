"""Mathematics as it is displayed. The same tree is evaluated for the check and walked for printing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import sympy

from symbolic_st.exact.form import Scalar


@dataclass(frozen=True)
class Number:
    value: Scalar


@dataclass(frozen=True)
class Symbol:
    """One of the user's symbols or constants, and how it is written."""

    meaning: sympy.Expr
    name: str
    subscript: str = ""


@dataclass(frozen=True)
class Variable:
    """t, u, or the x of the player at a position."""

    name: str
    position: int | None = None


@dataclass(frozen=True)
class Delta:
    """δ_coalition F(at), which for an empty coalition is F(at)."""

    coalition: int
    at: int = 0


@dataclass(frozen=True)
class IndexOf:
    """I_S."""

    coalition: int


@dataclass(frozen=True)
class BySize:
    """Σ δ_S F(T) over |T| = size; Σ δ_R F(∅) over the R ⊇ S with |R| = size; or Σ I_R over |R| = size."""

    kind: Literal["derivatives", "dividends", "index"]
    coalition: int
    size: int


@dataclass(frozen=True)
class Extension:
    """f(x)."""


@dataclass(frozen=True)
class Partial:
    """f, differentiated by these players in turn, on the diagonal."""

    players: tuple[int, ...]
    at: Variable


@dataclass(frozen=True)
class Diagonal:
    """Δ_S f(at, ..., at)."""

    coalition: int
    at: Variable


@dataclass(frozen=True)
class G:
    """A derivative of g."""

    times: int
    at: Variable | Number


@dataclass(frozen=True)
class Sum:
    terms: tuple[tuple[int, Node], ...]
    """Each after its sign."""


@dataclass(frozen=True)
class Product:
    factors: tuple[Node, ...]


@dataclass(frozen=True)
class Power:
    base: Node
    exponent: Node


@dataclass(frozen=True)
class Quotient:
    numerator: Node
    denominator: Node


@dataclass(frozen=True)
class Call:
    """A function such as log, as SymPy has it."""

    function: type[sympy.Function]
    arguments: tuple[Node, ...]


@dataclass(frozen=True)
class Integral:
    """From 0 to 1, over u."""

    body: Node


@dataclass(frozen=True)
class Rest:
    """Terms that count in the check, and are printed only as their number."""

    hidden: Sum


Node = (
    Number | Symbol | Variable | Delta | IndexOf | BySize | Extension | Partial | Diagonal | G
    | Sum | Product | Power | Quotient | Call | Integral | Rest
)  # fmt: skip

T, U = Variable("t"), Variable("u")


def add(terms: Iterable[Node | tuple[int, Node]], most: int = 8, keep_zeros: bool = False) -> Node:
    """A sum without its zeros, with signs brought to the front, and cut after `most` terms."""
    signed: list[tuple[int, Node]] = []
    for term in terms:
        sign, node = _unsigned(*(term if isinstance(term, tuple) else (1, term)))
        if isinstance(node, Sum) and len(node.terms) == 1:
            signed.append((sign * node.terms[0][0], node.terms[0][1]))
        elif isinstance(node, Sum) and sign > 0 and not isinstance(node.terms[-1][1], Rest):
            signed += node.terms
        elif keep_zeros or node != Number(0):
            signed.append((sign, node))
    if len(signed) > most:
        signed[most - 1 :] = [(1, Rest(Sum(tuple(signed[most - 1 :]))))]
    if len(signed) == 1 and signed[0][0] > 0:
        return signed[0][1]
    return Sum(tuple(signed)) if signed else Number(0)


def times(*factors: Node) -> Node:
    """A product without its ones."""
    kept = [
        f for factor in factors for f in (factor.factors if isinstance(factor, Product) else [factor]) if f != Number(1)
    ]
    if Number(0) in kept:
        return Number(0)
    return Product(tuple(kept)) if len(kept) > 1 else kept[0] if kept else Number(1)


def power(base: Node, exponent: int) -> Node:
    return Number(1) if not exponent else base if exponent == 1 else Power(base, Number(exponent))


def polynomial(coefficients: Sequence[Node], variable: Variable, most: int = 8) -> Node:
    """Numbers go before the power, and other coefficients after it."""
    pairs = ((c, power(variable, j)) for j, c in enumerate(coefficients))
    return add((times(c, x) if isinstance(c, Number) else times(x, c) for c, x in pairs), most)


def _unsigned(sign: int, node: Node) -> tuple[int, Node]:
    first, *others = node.factors if isinstance(node, Product) else [node]
    if isinstance(first, Number) and first.value < 0:
        return -sign, times(Number(-first.value), *others)
    return sign, node
