"""The games of a counterexample, and what to call them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from symbolic_st import limits
from symbolic_st.calculus.notation import Math, Sentence, joined
from symbolic_st.exact.form import ONE, LinearForm
from symbolic_st.exact.layers import object_array, subset_sums
from symbolic_st.games.coalitions import Roster, lowest_position, up_to
from symbolic_st.games.compact.dividends import DividendGame

Dividends = Mapping[int, LinearForm]
"""Of one game, or of several: that of R in game number g stands at g 2^n + R."""

_MOST_LISTED = 8  # Values or dividends, in the description of a game.
_ORDINARY: dict[str, Callable[[int, int, bool], int]] = {
    "OR": lambda present, size, has_first: present > 0,
    "majority": lambda present, size, has_first: 2 * present > size,
    "parity": lambda present, size, has_first: present % 2,
    "glove": lambda present, size, has_first: has_first and present > 1,
}
"""From how many of some players are present, how many they are, and whether the first is present. AND is unanimity."""


def ordinary_games(n: int, players: int) -> Iterator[tuple[str, Dividends]]:
    """Well-known games of these players, to which the others add nothing."""
    first, size = 1 << lowest_position(players), players.bit_count()
    for name, value in _ORDINARY.items():
        values = (int(value((c & players).bit_count(), size, bool(c & first))) for c in range(1 << n))
        dividends = subset_sums(object_array(values), -1)
        yield name, {carrier: LinearForm.of(dividend) for carrier, dividend in enumerate(dividends) if dividend}


def games_of(dividends: Dividends, roster: Roster, count: int) -> tuple[DividendGame, ...]:
    parts: list[dict[int, LinearForm]] = [{} for _ in range(count)]
    for key, dividend in dividends.items():
        parts[key >> roster.n][key & roster.everyone] = dividend
    return tuple(DividendGame(roster, part) for part in parts)


@dataclass(frozen=True)
class Unlisted:
    """The part of a description that stands for a game with too many dividends to list."""

    game: DividendGame
    name: str | None = None

    def __str__(self) -> str:
        return f"a game with {len(self.game.dividends)} dividends"


def described(games: Sequence[DividendGame], names: Sequence[str]) -> Sentence:
    if len(games) == 1:
        return _shortest_description(games[0])
    named = zip(names, games, strict=True)
    return joined(" and ", (Sentence(f"{name} = ", _shortest_description(game, name)) for name, game in named))


def _shortest_description(game: DividendGame, name: str | None = None) -> Sentence:
    """A well-known game by what it is called, and any other by its dividends or its values, whichever are fewer."""
    if len(game.dividends) <= 1 or game.n > limits.CONJECTURE_PLAYERS:
        return describe(game, name)
    players = 0
    for carrier in game.dividends:
        players |= carrier
    for kind, dividends in ordinary_games(game.n, players):
        if dividends == game.dividends:
            return Sentence(f"the {kind} game of ", Math(game.roster.members(players)))
    values = {coalition: value for coalition in up_to(game.n, game.n) if (value := game.at(coalition))}
    if len(values) >= len(game.dividends) or len(values) > _MOST_LISTED:
        return describe(game, name)
    return Sentence("the game with the values ", _listed(values, game.roster), ", and 0 elsewhere")


def describe(game: DividendGame, name: str | None = None) -> Sentence:
    """A game by its dividends. It has a name if it is one of several."""
    if list(game.dividends.values()) == [ONE]:
        members = game.roster.members(*game.dividends)
        return Sentence("the unanimity game of ", Math(members)) if members else Sentence("the constant game 1")
    if len(game.dividends) > _MOST_LISTED:
        return Sentence(Unlisted(game, name))
    listed = _listed(game.dividends, game.roster)
    return Sentence("the game with the dividends ", listed) if listed else Sentence("the zero game")


def _listed(values: Mapping[int, LinearForm], roster: Roster) -> Sentence:
    entries = (Sentence(Math(roster.members(mask)), ": ", Math(value.expression())) for mask, value in values.items())
    return joined(", ", entries)
