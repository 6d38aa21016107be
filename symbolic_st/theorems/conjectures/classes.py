"""The named classes of games. Each is a list of linear conditions."""

import math
import re
from collections.abc import Iterator

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.games.coalitions import everyone, of_size, subsets
from symbolic_st.theorems.proof import Condition, DerivativeOf

_NAMES = (
    *("zero-at-empty", "monotone", "capacity", "simple", "convex", "submodular", "totally-monotone"),
    *("superadditive", "bounded"),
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


def conditions(name: str, n: int, game: int = 0) -> Iterator[Condition]:
    """A simple game also has only the values 0 and 1, which is no linear condition."""
    top = everyone(n)

    def values(*terms: tuple[int, int], constant: int = 0, is_equation: bool = False) -> Condition:
        return Condition(name, tuple((c, DerivativeOf(game, 0, at)) for c, at in terms), constant, is_equation)

    def derivatives(sizes: range, sign: int = 1) -> Iterator[Condition]:
        terms = sum(math.comb(n, size) for size in sizes) << n
        limits.require(terms, limits.CONDITION_TERMS, f"terms in the conditions of {name}", "Try fewer players.")
        for coalition in (coalition for size in sizes for coalition in of_size(n, size)):
            yield from (
                Condition(name, ((sign, DerivativeOf(game, coalition, at)),)) for at in subsets(top ^ coalition)
            )

    def dividends(least: int, is_equation: bool) -> Iterator[Condition]:
        for carrier in (carrier for size in range(least, n + 1) for carrier in of_size(n, size)):
            yield Condition(name, ((1, DerivativeOf(game, carrier, 0)),), is_equation=is_equation)

    if name in ("zero-at-empty", "capacity", "simple", "superadditive"):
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
        case ["superadditive"]:
            pairs = ((one, other) for other in range(1, top + 1) for one in subsets(top ^ other) if 0 < one < other)
            yield from (values((1, one | other), (-1, one), (-1, other)) for one, other in pairs)
        case ["bounded"]:
            yield from (values((sign, at), constant=1) for at in range(top + 1) for sign in (1, -1))
