"""Probes that Hypothesis draws, from a fixed seed."""

from hypothesis import HealthCheck, Phase, given, seed, settings

from symbolic_st import limits
from symbolic_st.games.game import Game
from symbolic_st.oracle import strategies
from symbolic_st.oracle.audits.games.probe import GameProbe, dividends_of


def generated_probes(least: int, most: int, orders: list[int] | None) -> list[GameProbe]:
    drawn: list[tuple[Game, int]] = []
    least = max(least, min(orders or [1]))
    if least > min(most, limits.Effort.DENSE_PROBE_PLAYERS):
        return []
    source = strategies.sparse_games(least, min(most, limits.Effort.DENSE_PROBE_PLAYERS))
    if least <= 5:
        source |= strategies.games(least, min(most, 5))

    @seed(0)
    @settings(
        max_examples=limits.Effort.GENERATED_PROBES,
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
    probes = []
    for game, order in drawn:
        table = [game.at(coalition).rational for coalition in range(2**game.n)]
        probes.append(GameProbe("generated", game.n, _order_near(order, game.n, orders), dividends_of(table)))
    return probes


def _order_near(drawn: int, n: int, asked: list[int] | None) -> int:
    """The nearest order below that was asked for, or else the lowest. Unasked, larger games keep to low orders."""
    if asked is None:
        return min(drawn, 3) if n > 6 else drawn
    return max((order for order in asked if order <= drawn), default=min(asked))
