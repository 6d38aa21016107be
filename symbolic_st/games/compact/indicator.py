"""The game that picks out one coefficient. It is the witness when there are too many players for a table."""

from symbolic_st.exact.form import ONE, UNIT, ZERO, Form
from symbolic_st.exact.layers import Layered
from symbolic_st.exact.polynomials import raised
from symbolic_st.games.compact.base import CompactGame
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
        sign = -1 if (coalition & ~self.winner).bit_count() % 2 else 1
        absent = self.n - (coalition | self.winner).bit_count()
        return [(Form.of(sign), (0,) * (self.winner & ~coalition).bit_count() + raised((1, -1), absent))]
