"""Games that are held by a few parameters and never written out."""

from abc import abstractmethod

from symbolic_st.exact.layers import Layered
from symbolic_st.games.game import Game, Integrands


class CompactGame(Game):
    """A game that gets g_S from its own parameters."""

    @abstractmethod
    def integrand(self, coalition: int) -> Layered: ...

    def integrands(self, order: int) -> Integrands:
        return self.integrand
