"""Probes that Hypothesis draws, from a fixed seed."""

from hypothesis import HealthCheck, Phase, given, seed, settings

from symbolic_st.games.game import Game
from symbolic_st.oracle import strategies
from symbolic_st.oracle.probe import MOST_DENSE_PLAYERS, GameProbe, dividends_of

_GENERATED_GAMES = 30


def generated_probes(least: int, most: int, orders: list[int] | None) -> list[GameProbe]:
    drawn: list[tuple[Game, int]] = []
    least = max(least, min(orders or [1]))
    if least > min(most, MOST_DENSE_PLAYERS):
        return []
    source = strategies.sparse_games(least, min(most, MOST_DENSE_PLAYERS))
    if least <= 5:
        source |= strategies.games(least, min(most, 5))

    @seed(0)
    @settings(
        max_examples=_GENERATED_GAMES,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.games_and_orders(source))
    def draw(case: tuple[Game, int]) -> None:
        drawn.append(case)

    draw()
    return [
        GameProbe(
            "generated",
            game.n,
            min(k, 3 if game.n > 6 else k) if orders is None else max(o for o in orders if o <= max(k, min(orders))),
            dividends_of([game.at(coalition).rational for coalition in range(1 << game.n)]),
        )
        for game, k in drawn
    ]
