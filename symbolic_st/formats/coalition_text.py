"""Coalitions as people write them: {1,2}, (0, 1), [1, 2], Alice+Bob, A|B, 1 2, and {} or ∅ or nothing."""

import re
import unicodedata
from collections.abc import Sequence

from symbolic_st.errors import InputError, brief
from symbolic_st.games.roster import Player, Roster

_EMPTY = {"", "∅", "ø", "⌀", "empty", "set()", "frozenset()", "character(0)", "integer(0)", "numeric(0)"}
_WRAPPER = re.compile(r"(?:frozenset|set|tuple|list|c)\((.*)\)", re.DOTALL)
_BRACKETS = {"{}", "()", "[]"}
_QUOTED = r"""(?<!\w)(?:'[^']*'|"[^"]*"|“[^”]*”|‘[^’]*’)(?!\w)"""
_WIDE_SEPARATORS = "、，；｜＋＆"
_SEPARATORS = ",;|+&" + _WIDE_SEPARATORS
_NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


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


def members(text: str, separator: str | None) -> list[Player]:
    inner = text.strip()
    if wrapped := _WRAPPER.fullmatch(inner):
        inner = wrapped[1].strip()
    if inner[:1] + inner[-1:] in _BRACKETS:
        inner = inner[1:-1].strip()
    if inner.lower() in _EMPTY:
        return []
    names = _split(inner, separator, text) if separator else re.findall(rf"{_QUOTED}|\S+", inner)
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
    by_name = {label(str(player)): player for player in roster.labels}
    if label(text) in by_name:
        return [by_name[label(text)]]
    return [by_name.get(member, member) for member in members(text, separator_in([text]))]


def _player(name: str, text: str) -> Player:
    if scalar := _NUMPY_SCALAR.fullmatch(name):
        name = scalar[1]
    if re.fullmatch(_QUOTED, name):
        return label(name[1:-1])
    if any(name.count(opening) != name.count(closing) for opening, closing in map(tuple, _BRACKETS)):
        raise InputError(f"the brackets in the coalition {brief(text)} do not match.")
    return label(name)
