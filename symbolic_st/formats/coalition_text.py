"""Coalitions as people write them: {1,2}, (0, 1), [1, 2], Alice+Bob, A|B, 1 2, and {} or ∅ or nothing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.games.coalitions import Player, Roster

_EMPTY = {"", "∅", "ø", "⌀", "empty", "set()", "frozenset()", "character(0)", "integer(0)", "numeric(0)"}
_WRAPPER = re.compile(r"(?:frozenset|set|tuple|list|c)\((.*)\)", re.DOTALL)
_BRACKETS = {"{}", "()", "[]"}
_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*"|“[^”]*”|‘[^’]*’)(?!\w)"""
_WIDE_SEPARATORS = "、，；｜＋＆"
_SEPARATORS = ",;|+&" + _WIDE_SEPARATORS
_NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


@dataclass(frozen=True)
class WrittenCoalition:
    """A coalition that is still text, with the separator to use where the game's labels do not settle it."""

    text: str
    separator: str | None
    place: str = "the result"


def separator_in(texts: Sequence[str]) -> str | None:
    """The mark between players in these coalitions, or None if it is white space.

    A table uses one mark throughout, so names may hold spaces and the marks that come later in the list: `R&D, Sales`.
    A wide mark goes first if each name beside it is also a coalition on its own: `R&D、Sales`.
    """
    bare = "\n".join(re.sub(_QUOTED, "", text) for text in texts)
    for mark in _WIDE_SEPARATORS:
        if mark in bare:
            whole = {text.strip("{}()[] ") for text in texts}
            if all(name.strip() in whole for text in whole for name in text.split(mark)):
                return mark
    return next((mark for mark in _SEPARATORS if mark in bare), None)


def label(name: str) -> Player:
    """A name that is written as a whole number is that number."""
    name = unicodedata.normalize("NFC", name.strip())
    return int(name) if _INTEGER.fullmatch(name) else name


def spelling(name: object) -> str:
    """What two names must share to be the same. A space that does not break looks like any other."""
    return re.sub("[\u00a0\u202f]", " ", str(label(str(name))))


def _unwrapped(text: str) -> str:
    inner = text.strip()
    if wrapped := _WRAPPER.fullmatch(inner):
        inner = wrapped[1].strip()
    if inner[:1] + inner[-1:] in _BRACKETS:
        inner = inner[1:-1].strip()
    return inner


def members(text: str, separator: str | None) -> list[Player]:
    inner = _unwrapped(text)
    if inner.lower() in _EMPTY:
        return []
    names = _split(inner, separator, text) if separator else re.findall(rf"{_QUOTED}|[\S\u00a0\u202f]+", inner)
    return [_player(name, text) for name in names]


def _split(inner: str, separator: str, text: str) -> list[str]:
    """The names between the separators. A name in quotes may hold the separator."""
    other = f"[^{re.escape(separator)}]"
    whole_quoted_name = rf"\s*(?:{_QUOTED})\s*(?!{other})"
    names = [name.strip() for name in re.findall(f"{whole_quoted_name}|{other}+", inner)]
    is_doubled = separator + separator in re.sub(_QUOTED, "", inner)
    if not all(names) or inner.startswith(separator) or is_doubled:
        raise InputError(f"the coalition {brief(text)} has a {separator!r} with no player beside it.")
    return names


def typed_coalition(text: str, roster: Roster) -> list[Player]:
    """A coalition of known players, as typed on the command line."""
    if (known := known_members(text, roster)) is not None:
        return known
    by_name = _by_name(roster.labels)
    return [by_name.get(spelling(member), member) for member in members(text, separator_in([text]))]


def known_members(text: str, roster: Roster) -> list[Player] | None:
    """The players, if the text is one of the game's labels or several with one kind of separator between them.

    >>> known_members("{R&D & New York}", Roster(["New York", "R&D"]))
    ['R&D', 'New York']
    """
    by_name = _by_name(roster.labels)
    whole = spelling(text)
    if text in roster.labels:
        return [text]
    for inner in dict.fromkeys([whole, _unwrapped(whole)]):
        if inner in by_name:
            return [by_name[inner]]
        readings: dict[frozenset[Player], list[Player]] = {}
        for mark in _SEPARATORS + " ":
            if mark in inner:
                pieces = inner.removesuffix(",").split(mark)
                readings |= {frozenset(found): found for found in _readings(pieces, mark, by_name)}
        if len(readings) > 1:
            first, second, *_ = readings.values()
            raise InputError(f"{brief(text)} can be {brief(first)} or {brief(second)}. Put each name in quotes.")
        if readings:
            return readings.popitem()[1]
    return None


@lru_cache(maxsize=1)
def _by_name(labels: tuple[Player, ...]) -> dict[str, Player]:
    """Labels that differ only in white space or in the form of an accent are left out: a text cannot choose."""
    names = list(map(spelling, labels))
    counts = Counter(names)
    return {name: player for name, player in zip(names, labels, strict=True) if name and counts[name] == 1}


def _readings(pieces: list[str], mark: str, by_name: dict[str, Player]) -> list[list[Player]]:
    """The ways to join neighbouring pieces into the names of different players."""
    longest = max((name.count(mark) for name in by_name), default=0) + 1
    up_to: list[list[list[Player]]] = [[[]]]  # Entry i holds the ways to read the first i pieces.
    for end in range(1, len(pieces) + 1):
        found = []
        for start in range(max(0, end - longest), end):
            if (player := by_name.get(mark.join(pieces[start:end]).strip())) is not None:
                found += [[*earlier, player] for earlier in up_to[start] if player not in earlier]
        limits.require(len(found), limits.KEY_READINGS, "ways to read one coalition", "Put each name in quotes.")
        up_to.append(found)
    return up_to[-1]


def _player(name: str, text: str) -> Player:
    if scalar := _NUMPY_SCALAR.fullmatch(name):
        name = scalar[1]
    if re.fullmatch(_QUOTED, name):
        return label(name[1:-1])
    if any(name.count(opening) != name.count(closing) for opening, closing in map(tuple, _BRACKETS)):
        raise InputError(f"the brackets in the coalition {brief(text)} do not match.")
    return label(name)
