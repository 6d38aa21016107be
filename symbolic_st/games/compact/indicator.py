"""The game that picks out one coefficient. It is the witness when there are too many players for a table."""

from symbolic_st.exact.form import ONE, UNIT, ZERO, Form
from symbolic_st.exact.layers import Layered
from symbolic_st.exact.polynomials import raised
from symbolic_st.games.compact.base import CompactGame
from symbolic_st.games.compact.costs import weighing_seconds
from symbolic_st.games.roster import Roster


class IndicatorGame(CompactGame):
    """1 on one coalition, and 0 on every other."""

    kind = "indicator game"
    magnitude = 1
    terms = frozenset([UNIT])

    def __init__(self, roster: Roster, winner: int) -> None:
        super().__init__(roster)
        self.winner = winner

    def at(self, coalition: int) -> Form:
        return ONE if coalition == self.winner else ZERO

    def integrand(self, coalition: int) -> Layered:
        """f is the product of x_i over the winner's members, and of 1 - x_i over the other players."""
        in_both = (coalition & self.winner).bit_count()
        only_in_s = coalition.bit_count() - in_both
        only_in_winner = self.winner.bit_count() - in_both
        in_neither = self.n - in_both - only_in_s - only_in_winner
        return [(Form.of((-1) ** only_in_s), (0,) * only_in_winner + raised((1, -1), in_neither))]

    def seconds(self, order: int, count: int) -> float:
        """Each power of 1 - u is multiplied out once. Counting is forecast alike, though this game has none."""
        losers = self.n - self.winner.bit_count()
        powers = min(count, order + 1) * losers**2 * (1e-7 + 5e-11 * losers)
        return powers + weighing_seconds(self.n, order, count, bits=losers)
