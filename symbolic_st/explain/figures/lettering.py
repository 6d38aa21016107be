"""Text for figures: the room it needs, and how to make it fit. No font is at hand, so widths err on the wide side."""

import math
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from fractions import Fraction

from symbolic_st import limits
from symbolic_st.exact.text import printable, rational_text, rounded
from symbolic_st.explain.figures.drawing import INNER_WIDTH, SUBSCRIPT_SCALE, TEXT_SIZE, Run, Text

_EMS = {
    character: ems
    for characters, ems in [
        ("ijl'", 0.29),
        (" .,:;|/\\I", 0.34),
        ("()[]!-frt", 0.42),
        ("csz_", 0.55),
        ("abdeghknopquvxy0123456789{}δFT", 0.64),
        ("ABCDEGHJKLNOPQRSUVXYZ", 0.79),
        ("+−=≈<>#&~^w", 0.84),
    ]
    for character in characters
}


def text(*parts: str | Run) -> Text:
    return tuple(Run(part) if isinstance(part, str) else part for part in parts)


def variable(letter: str) -> Run:
    return Run(letter, italic=True)


def width(line: Text | str, size: float = TEXT_SIZE) -> float:
    runs = text(line) if isinstance(line, str) else line
    return size * math.fsum(math.fsum(map(_ems, run.text)) * (SUBSCRIPT_SCALE if run.subscript else 1) for run in runs)


def _ems(character: str) -> float:
    if character in _EMS:
        return _EMS[character]
    if unicodedata.combining(character):
        return 0
    return 1.3 if unicodedata.category(character) == "So" else 1.02


def fitted(name: str, room: float, size: float = TEXT_SIZE) -> str:
    """The name on one line. If it is too long its middle is left out, as similar names tend to differ at an end."""
    name = printable(name)
    if len(name) <= limits.Shown.NAME_IN_A_FIGURE and width(name, size) <= room:
        return name

    def cut(kept: int) -> str:
        return name[: kept - kept // 2] + "…" + name[len(name) - kept // 2 :]

    return cut(
        bisect(range(1, min(len(name), limits.Shown.NAME_IN_A_FIGURE)), room, key=lambda kept: width(cut(kept), size))
    )


def listed(names: Sequence[str], room: float) -> str:
    """A set on one line: all its members, or the first few and a count."""
    if not names:
        return "∅"
    for shown in range(min(len(names), 12), 0, -1):
        rest = [f"… {len(names) - shown:,} more"] if shown < len(names) else []
        line = "{" + ", ".join([fitted(name, room / 3) for name in names[:shown]] + rest) + "}"
        if width(line) <= room:
            break
    return line


def number(value: Fraction) -> str:
    """The exact value if it is short, or else four digits.

    >>> number(Fraction(-1, 3)), number(Fraction(2, 3 * 10**400))
    ('−1/3', '≈ 6.667e−401')
    """
    exact = rational_text(value)
    return minus(exact if len(exact) <= limits.Shown.EXACT_IN_A_FIGURE else "≈ " + rounded(value, 4))


def equals(value: Fraction) -> str:
    shown = number(value)
    return f" {shown}" if shown.startswith("≈") else f" = {shown}"


def minus(numeral: str) -> str:
    return numeral.replace("e+", "e").replace("-", "−")


def side_by_side(first: Text, second: Text) -> list[Text]:
    """One line if both fit on it, or else two."""
    joined = text(*first, " and ", *second)
    return [joined] if width(joined) <= INNER_WIDTH else [first, second]
