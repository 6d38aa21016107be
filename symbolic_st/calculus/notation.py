"""Sentences that know which of their parts are mathematics, so that a paper can typeset those.

Each is also the `str` that a terminal shows, and so it can stand wherever plain text can.
"""

from collections.abc import Iterable
from typing import Self

import sympy

from symbolic_st.exact.text import exact_text
from symbolic_st.games.coalitions import Player, set_text


class Sentence(str):
    """Words and `Math`. Its other texts are always set as text, whatever characters they hold.

    A part may also be a `range`, which reads 2..4.
    """

    parts: tuple[object, ...]

    def __new__(cls, *parts: object, in_decimals: bool = False) -> Self:
        flat = [inner for part in parts for inner in (part.parts if type(part) is Sentence else [part])]
        sentence = super().__new__(cls, "".join(_text(part, in_decimals) for part in flat))
        sentence.parts = tuple(flat)
        return sentence

    def __add__(self, other: str) -> "Sentence":
        return Sentence(self, other)


class Math(Sentence):
    """One formula. A part is a value, a tuple of players, a range, or our own notation: never a user's text.

    >>> Math("I(", (1, 2), ") = ", sympy.Rational(1, 4), in_decimals=True)
    'I({1, 2}) = 0.25'
    """

    in_decimals: bool

    def __new__(cls, *parts: object, in_decimals: bool = False) -> Self:
        math = super().__new__(cls, *parts, in_decimals=in_decimals)
        math.in_decimals = in_decimals
        return math


def _text(part: object, in_decimals: bool) -> str:
    if isinstance(part, tuple):
        return set_text(part)
    if isinstance(part, range):
        return f"{part[0]}..{part[-1]}" if len(part) > 1 else str(part[0])
    return exact_text(part, in_decimals) if isinstance(part, sympy.Basic) else str(part)


def joined(separator: str, parts: Iterable[object]) -> Sentence:
    """The parts, with the separator between each two."""
    return Sentence(*[each for part in parts for each in (separator, part)][1:])


def with_math(text: str) -> Sentence:
    """A sentence whose formulas stand between dollar signs. No user's text may be put into it.

    >>> with_math("If $i$ adds nothing").parts
    ('If ', 'i', ' adds nothing')
    """
    return Sentence(*(Math(piece) if place % 2 else piece for place, piece in enumerate(text.split("$"))))


SUM_OF_VALUES = with_math("the sum over $S ≠ ∅$")
"""The left side of efficiency."""


def index_value(coalition: tuple[Player, ...], template: str = "I({S})") -> Sentence:
    """The template, with the index's value for this coalition in the place I({S}), if it has that place."""
    before, place, after = template.partition("I({S})")
    return Sentence(before, Math("I(", coalition, ")"), after) if place else Sentence(template)


def subscript(members: Iterable[Player], players: Iterable[Player], braces: bool = False) -> str:
    """That of δ_12 F(T) or I_12. It has commas, and any braces, unless every player's name is one character."""
    if all(len(str(player)) == 1 for player in players):
        return "".join(map(str, members))
    return ("{%s}" if braces else "%s") % ",".join(map(str, members))
