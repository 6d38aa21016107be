"""The named classes of games. Each is a list of linear conditions."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from symbolic_st import limits, recheck
from symbolic_st.calculus.derivative import derivative, signed_corners
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.form import ZERO, Form, total
from symbolic_st.games.coalitions import everyone, of_size, positions, subsets
from symbolic_st.theorems.linear.equations import CONSTANT, Vector, weighted_sum
from symbolic_st.theorems.proof import Fact
from symbolic_st.tracing.formulas import Compound, Expression, Relation
from symbolic_st.tracing.functions import TracedGame

_NAMES = (
    *("zero-at-empty", "monotone", "capacity", "simple", "convex", "submodular", "totally-monotone"),
    *("superadditive", "subadditive", "symmetric", "constant-sum", "bounded"),
)
_OTHER_NAMES = {"supermodular": "convex", "additive": "1-additive", "monotonic": "monotone"}


def class_named(name: str) -> str:
    key = re.sub(r"[\s_]+", "-", name.strip().lower())
    key = _OTHER_NAMES.get(key, key)
    if key not in _NAMES and not re.fullmatch(r"[1-9][0-9]?-additive|([2-9]|[1-9][0-9])-monotone", key):
        raise InputError(
            f"given={brief(name)} must be a function, or one of {', '.join(_NAMES)}, "
            "or k-monotone (from k = 2) or k-additive with a number for k, such as 2-additive."
        )
    return key


@dataclass(frozen=True)
class Condition:
    """The constant plus the terms is not negative, or is zero. A term is 1 or -1, and S and T for δ_S F(T)."""

    source: str
    terms: tuple[tuple[int, int, int], ...]
    constant: int = 0
    is_equation: bool = False

    def vector(self, start: int) -> Vector:
        """The game's values have their places from `start` on."""
        parts = ((c, {start + (at | w): sign for sign, w in signed_corners(s)}) for c, s, at in self.terms)
        return weighted_sum([*parts, (self.constant, {CONSTANT: 1})])

    def fact(self, game: TracedGame) -> Fact:
        parts = []
        for c, coalition, at in self.terms:
            value = _derivative(game, coalition, at)
            parts.append(value if c > 0 else Expression(-value.form, None, "-", (value,), is_of_a_game=True))
        parts += [Expression(Form.of(self.constant))] if self.constant else []
        left = parts[0] if len(parts) == 1 else Expression(total(p.form for p in parts), None, "+", tuple(parts), True)
        terms = {cited_as(game.name, coalition, at): Fraction(c) for c, coalition, at in self.terms}
        name = recheck.written(terms | ({"1": Fraction(self.constant)} if self.constant else {}))
        return Fact(f"{self.source}: {name}", self.source, Relation(left, "=" if self.is_equation else ">=", _ZERO))


_ZERO = Expression(ZERO)


def _derivative(game: TracedGame, coalition: int, at: int) -> Expression:
    return Expression(derivative(game, coalition, at), game.label(coalition, at), is_of_a_game=True)


def cited_as(game: str, coalition: int, at: int) -> str:
    """δ_S F(T) in a certificate."""
    s, t = (recheck.braces(position + 1 for position in positions(mask)) for mask in (coalition, at))
    return f"d{s}{game}{t}" if coalition else game + t


def zero_or_one(game: TracedGame) -> Iterator[Fact]:
    """What makes a capacity a simple game."""
    for at in range(1 << game.n):
        options = (Relation(_derivative(game, 0, at), "=", Expression(Form.of(number))) for number in (0, 1))
        yield Fact(f"0 or 1: {cited_as(game.name, 0, at)}", "simple", Compound("or", tuple(options)))


def conditions(name: str, n: int) -> Iterator[Condition]:
    top = everyone(n)

    def values(*terms: tuple[int, int], constant: int = 0, is_equation: bool = False) -> Condition:
        return Condition(name, tuple((c, 0, at) for c, at in terms), constant, is_equation)

    def derivatives(sizes: range, sign: int = 1) -> Iterator[Condition]:
        terms = sum(math.comb(n, size) for size in sizes) << n
        limits.require(terms, limits.CONDITION_TERMS, f"terms in the conditions of {name}", "Try fewer players.")
        for coalition in (coalition for size in sizes for coalition in of_size(n, size)):
            yield from (Condition(name, ((sign, coalition, at),)) for at in subsets(top ^ coalition))

    def dividends(least: int, is_equation: bool) -> Iterator[Condition]:
        for carrier in (carrier for size in range(least, n + 1) for carrier in of_size(n, size)):
            yield Condition(name, ((1, carrier, 0),), is_equation=is_equation)

    if name in ("zero-at-empty", "capacity", "simple", "superadditive", "subadditive", "constant-sum"):
        yield values((1, 0), is_equation=True)
    if name in ("capacity", "simple"):
        yield values((1, top), constant=-1, is_equation=True)
    match name.split("-"):
        case ["monotone" | "capacity" | "simple"]:
            yield from derivatives(range(1, 2))
        case ["convex" | "submodular"]:
            yield from derivatives(range(2, 3), 1 if name == "convex" else -1)
        case ["totally", "monotone"]:  # Each derivative of two or more players is a sum of such dividends.
            yield from dividends(2, is_equation=False)
        case [k, "monotone"]:
            yield from derivatives(range(2, int(k) + 1))
        case [k, "additive"]:
            yield from dividends(int(k) + 1, is_equation=True)
        case ["superadditive" | "subadditive"]:
            sign = 1 if name == "superadditive" else -1
            pairs = ((one, other) for other in range(1, top + 1) for one in subsets(top ^ other) if 0 < one < other)
            yield from (values((sign, one | other), (-sign, one), (-sign, other)) for one, other in pairs)
        case ["symmetric"]:
            pairs = ((at, everyone(at.bit_count())) for at in range(top + 1))
            yield from (values((1, at), (-1, first), is_equation=True) for at, first in pairs if at != first)
        case ["constant", "sum"]:
            yield from (values((1, at), (1, top ^ at), (-1, top), is_equation=True) for at in range(1, 1 << n - 1))
        case ["bounded"]:
            yield from (values((sign, at), constant=1) for at in range(top + 1) for sign in (1, -1))
