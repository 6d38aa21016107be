"""A picture as frozen shapes, back to front, with its lettering and its legend.

Lengths are in pixels, and y grows downwards.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from itertools import groupby
from typing import Literal

from symbolic_st.exact.text import printable
from symbolic_st.explain.language import EAST_ASIAN, ENGLISH, Words
from symbolic_st.explain.rounding import shortened
from symbolic_st.games.coalitions import SHOWN_MEMBERS, positions, set_text

WIDTH = 380
"""Narrow enough for a phone to show a figure at nearly its own size. Wider pages enlarge it."""
MARGIN = 8
INNER_WIDTH = WIDTH - 2 * MARGIN
TEXT_SIZE = 13
SMALL_TEXT_SIZE = 12
SUBSCRIPT_SCALE = 0.9
LINE_HEIGHT = 19
_MOST_MEMBERS = 10  # Of a coalition in short names.
_LONGEST_NAME = 120  # Characters.
_NAMES_IN_A_KEY = 16
_WORD_END = re.compile(rf"(?<= )(?=[^ =≈])|(?<=[{EAST_ASIAN}])(?![ ,}})、。）：ー])")
"""A line may break after a space or an East Asian letter, but not before a closing mark or a sign of equality."""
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
_SAMPLE_WIDTH = 30  # In a legend.

Spot = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


class Colour(Enum):
    """Blue and orange can be told apart with the common kinds of colour blindness."""

    PAPER = "FFFFFF"
    INK = "1F2328"
    GREY = "656D76"
    FAINT = "D0D7DE"
    BLUE = "0B62A4"
    PALE_BLUE = "D6E8F7"
    ORANGE = "B84E00"
    PALE_ORANGE = "FCE3CC"


IN_THE_DARK = {
    Colour.PAPER: "161B22",
    Colour.INK: "E6EDF3",
    Colour.GREY: "9DA7B1",
    Colour.FAINT: "3D444D",
    Colour.BLUE: "6CB6FF",
    Colour.PALE_BLUE: "14334F",
    Colour.ORANGE: "F69D50",
    Colour.PALE_ORANGE: "4A2A10",
}
"""Each colour for a reader who prefers dark pages."""


@dataclass(frozen=True)
class Run:
    """A stretch of plain text in one style."""

    text: str
    italic: bool = False
    """It is the letter of a variable."""
    subscript: bool = False


Text = tuple[Run, ...]


@dataclass(frozen=True)
class Label:
    """One line of text. `y` is the middle of its capital letters."""

    x: float
    y: float
    text: Text
    anchor: Anchor = "start"
    colour: Colour = Colour.INK
    size: float = TEXT_SIZE

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.size


@dataclass(frozen=True)
class Line:
    points: tuple[Spot, ...]
    colour: Colour
    thickness: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class Polygon:
    points: tuple[Spot, ...]
    fill: Colour


@dataclass(frozen=True)
class Box:
    """A rectangle about its centre. With a radius of half its side it is a disc."""

    x: float
    y: float
    width: float
    height: float
    fill: Colour
    outline: Colour
    radius: float = 0


@dataclass(frozen=True)
class Overlay:
    """Shapes that stay hidden until a script shows them by name."""

    name: str
    shapes: tuple[Shape, ...]


Shape = Label | Line | Polygon | Box | Overlay


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    shapes: tuple[Shape, ...]
    description: str
    """What the picture shows, in plain text, for those who cannot see it."""


def arrow(tail: Spot, tip: Spot, colour: Colour, thickness: float = 1.2) -> tuple[Shape, ...]:
    length = math.dist(tail, tip)
    head = min(4 + 2 * thickness, length)
    dx, dy = (tip[0] - tail[0]) / length * head, (tip[1] - tail[1]) / length * head
    x, y = tip[0] - dx, tip[1] - dy
    barbs = (x - 0.45 * dy, y + 0.45 * dx), (x + 0.45 * dy, y - 0.45 * dx)
    return Line((tail, (x, y)), colour, thickness), Polygon((tip, *barbs), colour)


def coordinate(length: float) -> str:
    return f"{round(length, 2) + 0.0:g}"  # Adding zero turns -0 into 0.


def text(*parts: str | Text) -> Text:
    return tuple(run for part in parts for run in ([Run(part)] if isinstance(part, str) else part))


def variable(letter: str) -> Text:
    return (Run(letter, italic=True),)


def width(line: Text | str, size: float = TEXT_SIZE) -> float:
    """The room that a text needs. No font is at hand, so this errs on the wide side."""
    runs = text(line) if isinstance(line, str) else line
    return size * math.fsum(math.fsum(map(_ems, run.text)) * (SUBSCRIPT_SCALE if run.subscript else 1) for run in runs)


def _ems(character: str) -> float:
    if character in _EMS:
        return _EMS[character]
    if unicodedata.combining(character):
        return 0
    return 1.3 if unicodedata.category(character) == "So" else 1.02


def wrapped(line: Text, room: float) -> list[Text]:
    """The text on as many lines as it needs. Nothing is left out.

    >>> ["".join(run.text for run in line) for line in wrapped(text("{Group A, ", "Group B}"), 75)]
    ['{Group A,', 'Group B}']
    """
    lines: list[Text] = [()]
    for word in _words(line, room):
        if lines[-1] and width(_trimmed(lines[-1] + word)) > room:
            lines.append(())
        lines[-1] += word
    return [_trimmed(each) for each in lines]


def _words(line: Text, room: float) -> Iterator[Text]:
    """Each word as runs of one letter. A word that no line can hold comes letter by letter."""
    letters = tuple(replace(run, text=letter) for run in line for letter in run.text)
    start = 0
    for piece in _WORD_END.split("".join(run.text for run in line)):
        word, start = letters[start : start + len(piece)], start + len(piece)
        yield from [word] if width(_trimmed(word)) <= room else zip(word)


def _trimmed(letters: Text) -> Text:
    """The letters joined into runs again, without a space at the end."""
    kept = letters[:-1] if letters and letters[-1].text == " " else letters
    by_style = groupby(kept, lambda letter: replace(letter, text=""))
    return tuple(replace(style, text="".join(letter.text for letter in run)) for style, run in by_style)


def stacked(lines: Sequence[Text], x: float, top: float, anchor: Anchor, colour: Colour = Colour.INK) -> list[Label]:
    return [Label(x, top + (row + 0.5) * LINE_HEIGHT, line, anchor, colour) for row, line in enumerate(lines)]


def minus(numeral: str) -> str:
    return numeral.replace("e+", "e").replace("-", "−")


PALE = {Colour.BLUE: Colour.PALE_BLUE, Colour.ORANGE: Colour.PALE_ORANGE, Colour.GREY: Colour.PAPER}

LegendEntry = tuple[Colour | Line, Text]
"""A text after a sample: a box of that colour, or a stroke in the style of that line."""


def with_legend(
    picture: Iterable[Shape],
    bottom: float,
    description: str,
    entries: Sequence[LegendEntry] = (),
    notes: Sequence[Text] = (),
) -> Drawing:
    """The picture, which ends at `bottom`, then the entries, and then the notes in the middle."""
    shapes = list(picture)
    room = min(max((width(line) for _, line in entries), default=0), INNER_WIDTH - _SAMPLE_WIDTH)
    left = (WIDTH - _SAMPLE_WIDTH - room) / 2
    for sample, line in entries:
        y = bottom + LINE_HEIGHT / 2
        if isinstance(sample, Line):
            shapes.append(Line(((left, y), (left + 22, y)), sample.colour, sample.thickness, sample.dashed))
        else:
            shapes.append(Box(left + 11, y, 22, 13, PALE[sample], sample, 4))
        lines = wrapped(line, INNER_WIDTH - _SAMPLE_WIDTH)
        shapes += stacked(lines, left + _SAMPLE_WIDTH, bottom, "start")
        bottom += len(lines) * LINE_HEIGHT
    lines = [line for note in notes for line in wrapped(note, INNER_WIDTH)]
    shapes += stacked(lines, WIDTH / 2, bottom, "middle")
    return Drawing(WIDTH, bottom + len(lines) * LINE_HEIGHT + MARGIN, tuple(shapes), description)


@dataclass(frozen=True)
class Wording:
    """How one example writes its players, its numbers and its own words, above all in its figures."""

    short_names: tuple[str, ...]
    """Those of the formulas. They always fit, and `key` explains them."""
    full_names: tuple[str, ...]
    words: Words = ENGLISH
    in_decimals: bool = False

    def short_set(self, coalition: int) -> str:
        return self._set(self.short_names, coalition, _MOST_MEMBERS)

    def full_set(self, coalition: int) -> str:
        return self._set(self.full_names, coalition, SHOWN_MEMBERS)

    def _set(self, names: Sequence[str], coalition: int, most: int) -> str:
        """A coalition with all its members, or with the first three, a count and the last."""
        members = [names[player] for player in positions(coalition)]
        if len(members) > most:
            members[3:-1] = [self.words.text("more_between", count=len(members) - 4)]
        return set_text(members)

    def explained(self, player: int) -> str:
        """The short name, with the full one if that differs. Of a huge name only the ends are kept."""
        short, full = self.short_names[player], printable(self.full_names[player])
        if len(full) > _LONGEST_NAME:
            half = _LONGEST_NAME // 2
            full = f"{full[:half]}…{full[-half:]}"
        return short if short == full else f"{short} = {full}"

    def key(self, players: Iterable[int]) -> list[Text]:
        """The lines that say for whom these short names stand. A document has the whole list in a table."""
        renamed = [player for player in sorted(players) if self.short_names[player] != self.full_names[player]]
        lines: list[str] = []
        for entry in map(self.explained, renamed[:_NAMES_IN_A_KEY]):
            if lines and width(joined := f"{lines[-1]}; {entry}") <= INNER_WIDTH:
                lines[-1] = joined
            else:
                lines.append(entry)
        if (left_out := len(renamed) - _NAMES_IN_A_KEY) > 0:
            lines.append(self.words.text("more_players", count=left_out))
        return [text(line) for line in lines]

    def number(self, value: Fraction) -> str:
        """The exact value if it is short, or else a rounded one.

        >>> [Wording((), ()).number(value) for value in (Fraction(-1, 3), Fraction(2, 3 * 10**400))]
        ['−1/3', '≈ 6.667e−401']
        """
        return minus(str(shortened(value, 4, self.in_decimals, for_example=True)))

    def equals(self, value: Fraction) -> str:
        shown = self.number(value)
        return f" {shown}" if shown.startswith("≈") else f" = {shown}"
