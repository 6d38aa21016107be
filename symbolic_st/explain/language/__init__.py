"""Languages and scripts. Each language has a catalogue of the sentences of worked examples, beside this file."""

from __future__ import annotations

import math
import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

from symbolic_st.errors import InputError, brief

LANGUAGES = ("en", "ja")
EAST_ASIAN = "\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
"""The ranges of the scripts in which a line may break between any two letters."""
_HEBREW_OR_ARABIC = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
RIGHT_TO_LEFT = re.compile(
    rf"({_HEBREW_OR_ARABIC}(?:[ \u00a0\u200c-\u200f'\"._-]*(?:{_HEBREW_OR_ARABIC}|[0-9]|\([^(),]*\)))*)"
)
"""A phrase in such a script. A comma or an arrow ends it."""

Part = TypeVar("Part")


@dataclass(frozen=True)
class Words:
    """A catalogue's entry is a sentence with {places}. One with the forms `one` and `other` goes by its {count}."""

    code: str

    def parts(self, key: str, **places: Part | str | int) -> list[Part | str]:
        """The sentence in pieces, so that a place can hold a formula or a name in bold."""
        entry = self._entry(key)
        if isinstance(entry, dict):
            entry = entry["one" if places["count"] == 1 else "other"]
        result: list[Part | str] = []
        for number, piece in enumerate(re.split(r"\{(\w+)\}", entry)):
            part = places[piece] if number % 2 else piece
            result.append(self._count(part) if isinstance(part, int) else part)
        return [part for part in result if part != ""]

    def text(self, key: str, **places: str | int) -> str:
        return "".join(map(str, self.parts(key, **places)))

    def headings(self, key: str) -> tuple[str, ...]:
        return tuple(self._entry(key))

    def sentences(self, *sentences: str) -> str:
        """Sentences joined into one text. Japanese has no space between them."""
        return self.text("between_sentences").join(filter(None, sentences))

    def listing(self, key: str, entries: Iterable[tuple[str, str]]) -> str:
        """The description of a figure, followed by each label in it with its value."""
        listed = (self.text("figure.entry", label=label, value=value) for label, value in entries)
        return self.sentences(self.text(key), *listed)

    def _count(self, count: int) -> str:
        return f"{count:,}" if count < 10**15 else self.text("about", power=f"10^{round(math.log10(count))}")

    def _entry(self, key: str) -> Any:
        entry = catalogue(self.code)
        for name in key.split("."):
            entry = entry[name]
        return entry


ENGLISH = Words("en")


def words_for(language: object) -> Words:
    if not isinstance(language, str) or language not in LANGUAGES:
        raise InputError(f"language={brief(language)} must be 'en' (English) or 'ja' (Japanese).")
    return Words(language)


@cache
def catalogue(code: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{code}.toml").read_text(encoding="utf-8"))


def isolated(text: str, escape: Callable[[str], str], before: str, after: str) -> str:
    """The text, escaped, with each phrase from right to left between two marks.

    Left to itself, a browser takes two Hebrew names and the arrow between them for one phrase, and turns it round.

    >>> isolated("אב 1 → גד", str, "<", ">") == "<אב 1>" + " → " + "<גד>"
    True
    """
    pieces = enumerate(RIGHT_TO_LEFT.split(text))
    return "".join(before + escape(piece) + after if place % 2 else escape(piece) for place, piece in pieces)
