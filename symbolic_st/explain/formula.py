"""Mathematics as it is displayed. The same tree is evaluated for the check and walked for printing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import sympy

from symbolic_st.exact.form import Scalar


@dataclass(frozen=True)
class Number:
    value: Scalar
    in_decimals: bool = field(default=False, compare=False)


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


class Lettered(int):
    """A coalition that is printed as a letter, so that a formula which was checked for it reads as a general one."""

    letter: str

    def __new__(cls, coalition: int, letter: str = "S") -> Lettered:
        lettered = super().__new__(cls, coalition)
        lettered.letter = letter
        return lettered


@dataclass(frozen=True)
class Delta:
    """δ_coalition F(at), which for an empty coalition is F(at)."""

    coalition: int
    at: int = 0
    game: str = "F"


@dataclass(frozen=True)
class AlternatingSum:
    """Σ (−1)^(|S| − |W|) F(T ∪ W) over the W ⊆ S."""

    coalition: int
    at: int
    game: str = "F"


@dataclass(frozen=True)
class Size:
    """|S|."""

    coalition: int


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
class ExtensionAtX:
    """f(x)."""


@dataclass(frozen=True)
class Partial:
    """f, differentiated by these players in turn, on the diagonal."""

    players: tuple[int, ...]
    at: Variable


@dataclass(frozen=True)
class OnDiagonal:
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
    terms: tuple[tuple[int, Formula], ...]
    """Each after its sign."""


@dataclass(frozen=True)
class Multiplication:
    factors: tuple[Formula, ...]


@dataclass(frozen=True)
class Power:
    base: Formula
    exponent: Formula


@dataclass(frozen=True)
class Quotient:
    numerator: Formula
    denominator: Formula


@dataclass(frozen=True)
class Call:
    """A function such as log, as SymPy has it."""

    function: type[sympy.Function]
    arguments: tuple[Formula, ...]


@dataclass(frozen=True)
class Integral:
    """From 0 to 1, over u."""

    body: Formula


@dataclass(frozen=True)
class Rest:
    """Terms that count in the check, and are printed only as their number."""

    hidden: Sum


@dataclass(frozen=True)
class Evaluated:
    """A formula with the checker's values put in. Only `shown` is printed; `source` says where its values came from."""

    source: Formula
    shown: Formula


@dataclass(frozen=True)
class Word:
    """Letters and digits that are set upright, such as a player's name."""

    text: str


@dataclass(frozen=True)
class Written:
    """Notation that is only printed, never evaluated. A text in it is one sign, digits, or `BREAK`."""

    parts: tuple[Formula | str, ...]
    below: Formula | None = None
    above: Formula | None = None


BREAK = ""
"""A place in `Written` at which a line may break."""
UNBROKEN = 24
"""The most characters that stand where no line can break: in a numeral, under a root, above or below a bar."""

Formula = (
    Number | Symbol | Variable | Delta | AlternatingSum | Size | IndexOf | BySize | ExtensionAtX | Partial | OnDiagonal
    | G | Sum | Multiplication | Power | Quotient | Call | Integral | Rest | Evaluated | Word | Written
)  # fmt: skip

T, U = Variable("t"), Variable("u")


def printed(part: object) -> Iterator[Formula]:
    """Every formula that is printed within a formula, or within a tuple."""
    if isinstance(part, tuple):
        for each in part:
            yield from printed(each)
    elif isinstance(part, Evaluated):
        yield from printed(part.shown)
    elif isinstance(part, Formula) and not isinstance(part, Rest):
        yield part
        yield from printed(tuple(vars(part).values()))


def add(terms: Iterable[Formula | tuple[int, Formula]], most: int | None = 8, keep_zeros: bool = False) -> Formula:
    """A sum without its zeros, with signs brought to the front, and cut after `most` terms."""
    signed: list[tuple[int, Formula]] = []
    for term in terms:
        sign, node = _unsigned(*(term if isinstance(term, tuple) else (1, term)))
        if isinstance(node, Sum) and len(node.terms) == 1:
            signed.append((sign * node.terms[0][0], node.terms[0][1]))
        elif isinstance(node, Sum) and sign > 0 and not isinstance(node.terms[-1][1], Rest):
            signed += node.terms
        elif keep_zeros or node != Number(0):
            signed.append((sign, node))
    if most and len(signed) > most:
        signed[most - 1 :] = [(1, Rest(Sum(tuple(signed[most - 1 :]))))]
    if len(signed) == 1 and signed[0][0] > 0:
        return signed[0][1]
    return Sum(tuple(signed)) if signed else Number(0)


def times(*factors: Formula) -> Formula:
    """A product without its ones."""
    kept = [inner for factor in factors for inner in _factors(factor) if inner != Number(1)]
    if Number(0) in kept:
        return Number(0)
    return Multiplication(tuple(kept)) if len(kept) > 1 else kept[0] if kept else Number(1)


def combination(terms: Iterable[tuple[Scalar, Formula]], most: int | None = None) -> Formula:
    """The sum of these multiples."""
    return add((times(Number(weight), term) for weight, term in terms), most)


def listing(parts: Iterable[Formula | str]) -> list[Formula | str]:
    """Parts for a `Written`, with commas between them."""
    return [each for part in parts for each in (",", part)][1:]


def members(names: Iterable[object]) -> list[Formula | str]:
    """A `listing` of players, whose names must need no escape."""
    return listing(name if name.isdigit() else Word(name) for name in map(str, names))


def decimal(numeral: str) -> Formula:
    """A numeral such as -1.5e-7. A very long one is in pieces, so that it can run over several lines."""
    mantissa, _, exponent = numeral.partition("e")
    parts: list[Formula | str] = [Word("−")] if numeral.startswith("-") else []
    for place, piece in enumerate(re.findall(r"\.|\d{1,10}", mantissa)):
        parts += [BREAK, piece] if place and len(mantissa) > UNBROKEN else [piece]
    if exponent:
        parts += ["·", Written(("10",), above=Number(int(exponent)))]
    return Written(tuple(parts))


def power(base: Formula, exponent: int) -> Formula:
    return Number(1) if not exponent else base if exponent == 1 else Power(base, Number(exponent))


def polynomial(coefficients: Sequence[Formula], variable: Variable, most: int = 8) -> Formula:
    """A polynomial in which a number stands before its power, and any other coefficient after it."""
    pairs = ((c, power(variable, j)) for j, c in enumerate(coefficients))
    return add((times(c, x) if isinstance(c, Number) else times(x, c) for c, x in pairs), most)


def _factors(node: Formula) -> tuple[Formula, ...]:
    return node.factors if isinstance(node, Multiplication) else (node,)


def _unsigned(sign: int, node: Formula) -> tuple[int, Formula]:
    first, *others = _factors(node)
    if isinstance(first, Number) and first.value < 0:
        return -sign, times(replace(first, value=-first.value), *others)
    return sign, node
