"""The games of a counterexample, and what to call them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from symbolic_st import limits
from symbolic_st.exact.form import Form
from symbolic_st.exact.layers import object_array, subset_sums
from symbolic_st.exact.text import exact_text
from symbolic_st.games.coalitions import Roster, lowest_position, up_to
from symbolic_st.games.compact.dividends import DividendGame, describe

Dividends = Mapping[int, Form]
"""Of one game, or of several: that of R in game number g stands at g 2^n + R."""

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
        yield name, {carrier: Form.of(dividend) for carrier, dividend in enumerate(dividends) if dividend}


def games_of(dividends: Dividends, roster: Roster, count: int) -> tuple[DividendGame, ...]:
    parts: list[dict[int, Form]] = [{} for _ in range(count)]
    for key, dividend in dividends.items():
        parts[key >> roster.n][key & roster.everyone] = dividend
    return tuple(DividendGame(roster, part) for part in parts)


def described(games: Sequence[DividendGame], names: Sequence[str]) -> str:
    if len(games) == 1:
        return _described(games[0])
    return " and ".join(f"{name} = {_described(game)}" for name, game in zip(names, games, strict=True))


def _described(game: DividendGame) -> str:
    """By its name if it has one, and otherwise by its dividends or its values, whichever are fewer."""
    text, players = game.roster.text, 0
    if len(game.dividends) <= 1 or game.n > limits.CONJECTURE_PLAYERS:
        return describe(game)
    for carrier in game.dividends:
        players |= carrier
    for name, dividends in ordinary_games(game.n, players):
        if dividends == game.dividends:
            return f"the {name} game of {text(players)}"
    values = {coalition: value for coalition in up_to(game.n, game.n) if (value := game.at(coalition))}
    if len(values) >= len(game.dividends) or len(values) > limits.Shown.WITNESS_VALUES:
        return describe(game)
    listed = ", ".join(f"{text(coalition)}: {exact_text(value.expression())}" for coalition, value in values.items())
    return f"the game with the values {listed}, and 0 elsewhere"
