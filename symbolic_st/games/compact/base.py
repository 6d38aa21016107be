"""Games that are held by a few parameters and never written out."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import islice
from typing import Any, Generic, TypeVar

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Floats, form_at
from symbolic_st.exact.form import ONE, UNIT, ZERO, LinearForm, Scalar
from symbolic_st.exact.layers import Layered
from symbolic_st.exact.polynomials import raised
from symbolic_st.games.coalitions import Players, Roster
from symbolic_st.games.data import read_table
from symbolic_st.games.game import Game, Integrands


class CompactGame(Game):
    """A game that gets g_S from its own parameters."""

    @abstractmethod
    def integrand(self, coalition: int) -> Layered: ...

    def integrands(self, order: int) -> Integrands:
        return self.integrand


def listed(name: str, items: Any) -> list[Any]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"{name}={brief(items)} must be a list.")
    return list(islice(items, 2 * limits.PLAYERS))


def roster_for(n: int, players: Players | None, source: str) -> Roster:
    roster = Roster(range(1, n + 1) if players is None else players)
    if roster.n != n:
        raise InputError(f"{source} is for {n} players, but players= names {roster.n}.")
    return roster


def rational(place: str, value: object, floats: Floats) -> Scalar:
    """A parameter that has to be compared with others."""
    number = form_at(place, value, floats).rational
    if number is None or number < 0:
        raise InputError(f"{place} must be a rational number that is not negative, and is {brief(value)}.")
    return number


def per_player(name: str, values: Any, players: Players | None) -> tuple[Roster, list[Any]]:
    """One value for each player, from a list or from a mapping whose keys are the players."""
    table = read_table(name, values)
    if table.container != "mapping" and list(table.column_labels or ()) in ([], list(range(len(table)))):
        return roster_for(len(table), players, name), list(table.vector())
    if players is not None:
        raise InputError(f"{name} names the players itself, so leave players= out.")
    items = table.items()
    return Roster([label for label, _ in items]), [value for _, value in items]


def rationals(name: str, roster: Roster, values: list[Any], floats: Floats) -> list[Scalar]:
    return [rational(f"{name}[{p!r}]", value, floats) for p, value in zip(roster.labels, values, strict=True)]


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


class IndicatorGame(CompactGame):
    """1 on one coalition, and 0 on every other."""

    kind = "indicator game"
    magnitude = 1
    terms = frozenset([UNIT])

    def __init__(self, roster: Roster, winner: int) -> None:
        super().__init__(roster)
        self.winner = winner

    def at(self, coalition: int) -> LinearForm:
        return ONE if coalition == self.winner else ZERO

    def integrand(self, coalition: int) -> Layered:
        """f is the product of x_i over the winner's members, and of 1 - x_i over the other players."""
        in_both = (coalition & self.winner).bit_count()
        only_in_s = coalition.bit_count() - in_both
        only_in_winner = self.winner.bit_count() - in_both
        in_neither = self.n - in_both - only_in_s - only_in_winner
        return [(LinearForm.of((-1) ** only_in_s), (0,) * only_in_winner + raised((1, -1), in_neither))]
