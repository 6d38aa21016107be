"""Looking for a game on which some equations fail, and making it small."""

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from symbolic_st.exact.form import ONE, LinearForm, total
from symbolic_st.exact.layers import object_array, subset_sums
from symbolic_st.games.coalitions import everyone, up_to
from symbolic_st.shrinking import shrink, without_a_run
from symbolic_st.theorems.tally import Dividends, Equations, Refuted, Tally, holds
from symbolic_st.theorems.witnesses import ordinary_games

_SHRINKING_SECONDS = 3  # For the counterexample to a claim.
PLAYERS_REPLAYED_IN_FULL = 4  # Up to here a true identity is replayed on every unanimity game.
_SHRINKING_PARTS = 32  # Into which a counterexample is cut, to drop one at a time.
_REACHES = (1, 3, 20, 10**6)
_SIMPLE_DIVIDENDS = [LinearForm.of(1), LinearForm.of(-1), LinearForm.of(2)]


def search(tally: Tally, games: Iterable[Dividends], equations_on: Callable[[Dividends], Iterable[Equations]]) -> None:
    """Compare the equations on each game, until one fails. The tally then gets the smallest failing game."""

    def fails(game: Dividends) -> bool:
        return _any_fails(equations_on(game))

    with suppress(Refuted):
        for game in games:
            equations = list(equations_on(game))
            if _any_fails(equations):
                smallest = shrink(game, simpler_games, fails, _SHRINKING_SECONDS)
                equations = [*equations_on(smallest), *equations]
            for each in equations:
                tally.compare_all(each)


def _any_fails(equations: Iterable[Equations]) -> bool:
    return any(holds(left, each.relation, right) is False for each in equations for left, right in each.pairs())


def trial_games(n: int, every_unanimity_game: bool = True, ordinary: bool = True) -> Iterator[Dividends]:
    """The simplest first: zero, unanimity games, other ordinary ones, multiples, dense ones, fractions of all sizes."""
    yield {}
    prefixes = [everyone(size) for size in range(n + 1)]
    for carrier in up_to(n, n) if every_unanimity_game else prefixes:
        yield {carrier: ONE}
    if ordinary:
        for players in up_to(n, n) if n <= PLAYERS_REPLAYED_IN_FULL else prefixes:
            if players.bit_count() > 1:
                yield from (game for _, game in ordinary_games(n, players))
    for factor in (-1, 2):
        for carrier in prefixes:
            yield {carrier: LinearForm.of(factor)}
    chance = random.Random(0)
    for reach in _REACHES:
        signed, positive, table = ([chance.randint(low, reach) for _ in range(1 << n)] for low in (-reach, 0, -reach))
        for dividends in (signed, positive, subset_sums(object_array(table), -1)):
            yield {carrier: LinearForm.of(dividend) for carrier, dividend in enumerate(dividends) if dividend}
    for scale in (Fraction(1, 7), Fraction(1, 10**40), 10**40):
        yield {carrier: LinearForm.of(chance.randint(1, 9) * scale * (-1) ** carrier) for carrier in range(1 << n)}


def with_normalised(games: Iterable[Dividends]) -> Iterator[Dividends]:
    """After the games, each again with F(∅) = 0 and F(N) = 1, as many classes ask."""
    games = list(games)
    yield from games
    for game in games:
        rest = {carrier: dividend for carrier, dividend in game.items() if carrier}
        if (gain := total(rest.values()).rational) and (gain != 1 or 0 in game):
            yield {carrier: dividend / gain for carrier, dividend in rest.items()}


def several_games(games: Iterable[Dividends], n: int, count: int) -> Iterator[Dividends]:
    """For a claim about several games: each game for all of them, for one alone, and beside seeded others."""
    games, chance = list(games), random.Random(0)
    for game in games:
        choices = [[game] * count]
        if count > 1:
            choices += [[game if other == one else {} for other in range(count)] for one in range(count)]
            choices.append([game, *chance.choices(games, k=count - 1)])
        for choice in choices:
            yield {number << n | carrier: d for number, each in enumerate(choice) for carrier, d in each.items()}


def simpler_games(game: Dividends) -> Iterator[Dividends]:
    """The game without ever fewer of its dividends, those of the largest coalitions first; then with simpler ones."""
    carriers = sorted(game, key=int.bit_count, reverse=True)
    if game:
        yield {}
    for kept in without_a_run(carriers, _SHRINKING_PARTS):
        yield {carrier: game[carrier] for carrier in reversed(kept)}
    for carrier in carriers:
        for dividend in _SIMPLE_DIVIDENDS:
            if dividend == game[carrier]:
                break
            yield {**game, carrier: dividend}
