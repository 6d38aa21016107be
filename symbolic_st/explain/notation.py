"""Mathematics as plain text."""

from collections.abc import Iterable, Iterator, Sequence

import sympy

from symbolic_st import limits
from symbolic_st.calculus.derivative import Expansion
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import scalar
from symbolic_st.exact.text import decimal_text, exact_text, printable, short_decimal
from symbolic_st.games.coalitions import Player, set_text

DEFAULT_DIGITS = 10


def delta_text(coalition: Sequence[Player], at: Sequence[Player], players: Sequence[Player], game: str = "F") -> str:
    """δ_12 F({3}). The subscript has commas and braces unless every player's name is one character."""
    if not coalition:
        return f"{game}({set_text(at)})"
    short = all(len(str(player)) == 1 for player in players)
    subscript = printable("".join(map(str, coalition))) if short else set_text(coalition).replace(", ", ",")
    return f"δ_{subscript} {game}({set_text(at)})"


def signed_sum(terms: Iterable[tuple[bool, str]]) -> str:
    """Join terms, each given with whether it is negative."""
    text = " ".join(f"{'-' if negative else '+'} {term}" for negative, term in terms)
    return text.removeprefix("+ ") if not text.startswith("- ") else "-" + text[2:]


def expansion_text(expansion: Expansion, players: Sequence[Player]) -> str:
    def factor(weight: sympy.Rational) -> str:
        return "" if weight == 1 else f"{exact_text(weight)} " if weight.is_Integer else f"({exact_text(weight)}) "

    terms = ((bool(t.weight < 0), factor(abs(t.weight)) + delta_text(t.coalition, t.at, players)) for t in expansion)
    return signed_sum(terms) or "0"


def approximation(value: Value, digits: int | None = None, in_decimals: bool = False) -> str | None:
    """A decimal to stand beside the exact value: if digits are asked for, or if the value is hard to take in.

    To someone who typed decimals, any fraction is hard to take in.
    """
    if value.is_infinite:
        return None
    if digits is None and value.is_Rational:
        is_plain = short_decimal(scalar(value)) if in_decimals else len(exact_text(value)) <= limits.Shown.EXACT_ALONE
        if is_plain:
            return None
    return decimal_text(value, digits or DEFAULT_DIGITS)


def value_text(value: Value, digits: int | None = None, in_decimals: bool = False) -> str:
    decimal = approximation(value, digits, in_decimals)
    return printable(exact_text(value, in_decimals)) + (f" ≈ {decimal}" if decimal else "")


def condition_parts(condition: Value) -> Iterator[str | Value]:
    """Its words and relations, and the values between them."""
    if isinstance(condition, sympy.And | sympy.Or):
        for place, part in enumerate(sorted(condition.args, key=sympy.default_sort_key)):
            if place:
                yield f" {type(condition).__name__.lower()} "
            yield from condition_parts(part)
    elif isinstance(condition, sympy.Eq | sympy.Ne):
        yield from (condition.lhs, " = " if isinstance(condition, sympy.Eq) else " ≠ ", condition.rhs)
    else:
        yield "always" if condition == sympy.true else "never"


def condition_text(condition: Value) -> str:
    return printable("".join(p if isinstance(p, str) else exact_text(p) for p in condition_parts(condition)))
