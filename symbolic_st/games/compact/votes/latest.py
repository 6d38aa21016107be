"""A cache of one entry, for arrays that are too large to keep more of."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Kept = TypeVar("Kept")


class Latest(Generic[Kept]):
    """Coalitions come in dictionary order, so what was made for the first members of one serves many that follow."""

    def __init__(self) -> None:
        self._entry: tuple[Hashable, Kept] | None = None

    def get(self, key: Hashable, make: Callable[[], Kept]) -> Kept:
        entry = self._entry
        if entry is None or entry[0] != key:
            entry = self._entry = None  # Free the old one first.
            entry = self._entry = key, make()
        return entry[1]
