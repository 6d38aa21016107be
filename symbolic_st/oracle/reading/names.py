"""The cells that a result is read into, and which player each name stands for. Labels win."""

import numbers
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from symbolic_st.errors import InputError, brief, placed
from symbolic_st.formats.coalition_text import WrittenCoalition, known_members, label, members, spelling
from symbolic_st.formats.results import IntegerKeys, ResultKey
from symbolic_st.games.coalitions import Roster

T = TypeVar("T")

NOTE_ON_LABELS = "Players are matched by label."


@dataclass(frozen=True, slots=True)
class OutputCell:
    """One number of the backend's, and the coalition that it is for."""

    coalition: int
    value: object
    divisor: int = 1
    """The backend's number is the index divided by this; 0 stands for a cell that must be zero."""
    missing: bool = False
    on_diagonal: bool = False
    is_bias: bool = False
    """If so, it is F(∅), whatever the index."""
    is_baseline_value: bool = False
    """If so, it is a bias that follows shapiq's conventions."""

    @property
    def size(self) -> int:
        return self.coalition.bit_count()

    @property
    def is_attribution(self) -> bool:
        """Whether it holds the value of a non-empty coalition, and is neither the bias nor a cell beside it."""
        return bool(self.coalition and self.divisor)


@dataclass
class OutputRow:
    """All that the backend said of one game."""

    cells: list[OutputCell] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)
    outputs: int = 1
    """How many classes the result holds for this game. The cells are those of one."""


class OnDemand(Sequence[T]):
    """A list whose items are made when they are asked for, so that a million rows need no million objects."""

    def __init__(self, length: int, make: Callable[[int], T]) -> None:
        self._numbers, self._make = range(length), make

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, key: Any) -> Any:
        return list(map(self._make, self._numbers[key])) if isinstance(key, slice) else self._make(self._numbers[key])

    def __iter__(self) -> Iterator[T]:
        return (self._make(number) for number in self._numbers)


Read = Callable[[int, frozenset[str]], Sequence[OutputRow]]
"""A result's rows, as they are read at an order and under some conventions."""


def note_on_positions(roster: Roster) -> str:
    return f"Players are matched by position: 0, 1, … in the result stand for {roster.text(roster.everyone)}."


_POSITION = re.compile(r"(?:Feature |column_|Column_)?(0|[1-9][0-9]{0,8})")  # shap's, polars' and LightGBM's defaults.
_BIAS = re.compile(
    r"[(<_]*(bias([ _]?term)?|intercept|const(ant)?|offset|none|base(line)?([ _]?values?)?|expected[ _]?values?)"
    r"[)>_]*",
    re.IGNORECASE,
)


class Matcher:
    """Finds the position of a player, by label or from a number that is the position."""

    def __init__(self, roster: Roster, *, by_label: bool) -> None:
        self.by_label, self._n = by_label, roster.n
        self.note = NOTE_ON_LABELS if by_label else note_on_positions(roster)
        self._labels = {str(player): position for position, player in enumerate(roster.labels)}
        self._tidied = {spelling(name): position for name, position in self._labels.items()}

    def position(self, member: Any) -> int | None:
        if not isinstance(member, str) and not (_is_integer(member) and abs(int(member)) < 10**18):
            return None
        name = str(member)
        if self.by_label:
            return self._labels.get(name, self._tidied.get(spelling(name)))
        if number := _POSITION.fullmatch(name):
            return int(number[1]) if int(number[1]) < self._n else None
        return self._labels.get(name) if isinstance(member, str) else None


def matcher_for(names: Sequence[Any], roster: Roster, integers: IntegerKeys, conventions: frozenset[str]) -> Matcher:
    """One way to read all the names of a result, so that labels and positions are never confused."""
    labels, positions = Matcher(roster, by_label=True), Matcher(roster, by_label=False)
    if integers == "labels" or "by-label" in conventions:
        return labels
    if integers == "positions" or "by-position" in conventions:
        return positions
    as_labels = [labels.position(name) for name in names]
    as_positions = [positions.position(name) for name in names]
    if not names or None in as_labels:
        are_texts = any(isinstance(name, str) and not _POSITION.fullmatch(name) for name in names)
        return labels if are_texts and None in as_positions else positions
    if any(isinstance(name, str) for name in names) or set(as_positions) == {None}:
        return labels
    if as_labels == as_positions:
        return positions
    if None in as_positions:
        return labels
    raise InputError(
        f"The numbers in the result can be positions, or the labels of the players {roster.text(roster.everyone)}. "
        "State the convention by-label or by-position."
    )


def members_of(key: ResultKey, roster: Roster) -> tuple[Any, ...]:
    if not isinstance(key, WrittenCoalition):
        return key
    with placed(key.place):
        if (known := known_members(key.text, roster)) is not None:
            return tuple(known)
        if _POSITION.fullmatch(key.text):
            return (label(key.text),)
        return tuple(members(key.text, key.separator))


def is_bias_name(name: Any, roster: Roster) -> bool:
    """Whether this is what people call F(∅) in a table, and no player has the name."""
    text = name.text if isinstance(name, WrittenCoalition) else name
    return isinstance(text, str) and _BIAS.fullmatch(text) is not None and known_members(text, roster) is None


def names_a_player(name: Any, roster: Roster) -> bool:
    """Whether this text or collection is made of the game's labels, or of default names such as "Feature 0"."""
    if isinstance(name, str):
        return known_members(name, roster) is not None or _POSITION.fullmatch(name) is not None
    if isinstance(name, tuple | list | set | frozenset | np.ndarray):
        return all(_is_integer(member) or names_a_player(member, roster) for member in name)
    return False


def match_axis(names: Sequence[Any], length: int, roster: Roster, conventions: frozenset[str]) -> tuple[list[int], str]:
    """Where each player is on an axis, then the bias if there is room for one; and how that was found."""
    if not names:
        return list(range(length)), note_on_positions(roster)
    biases = [place for place, name in enumerate(names) if is_bias_name(name, roster)]
    if not biases and len(names) == roster.n + 1 and _are_positions(names):
        biases = [place for place, name in enumerate(names) if _number_in(name) == roster.n]
    if not biases and len(names) == roster.n < length:
        biases = [roster.n]
    if "by-position" in conventions and any(isinstance(name, str) for name in names):
        biases = biases if length > roster.n else []
        if roster.n + len(biases) != length:
            raise InputError(
                f"The result names {brief(list(names))}, and there are {roster.n} players. Name the column for F(∅) "
                "bias, and drop any other that is no player's."
            )
        return [place for place in range(length) if place not in biases] + biases, note_on_positions(roster)
    named = {place: name for place, name in enumerate(names) if place not in biases}
    matcher = matcher_for(list(named.values()), roster, "either", conventions)
    places = {matcher.position(name): place for place, name in named.items()}
    if set(places) != set(range(roster.n)) or len(named) != roster.n or roster.n + len(biases) != length:
        raise misfit(names, roster)
    return [places[player] for player in range(roster.n)] + biases, matcher.note


def misfit(names: Sequence[Any], roster: Roster) -> InputError:
    return InputError(
        f"The result names {brief(list(names))}, and the players are {roster.text(roster.everyone)}. Give both the "
        "same names; a column for F(∅) can be named bias. To ignore the names, state the convention by-position."
    )


def _are_positions(names: Sequence[Any]) -> bool:
    return set(map(_number_in, names)) == set(range(len(names)))


def _number_in(name: Any) -> int | None:
    number = _POSITION.fullmatch(str(name))
    return int(number[1]) if number else None


def _is_integer(thing: object) -> bool:
    return isinstance(thing, numbers.Integral) and not isinstance(thing, bool)
