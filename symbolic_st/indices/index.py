"""What an index is: a weight on each power of u in g_S, which is a weight on each Moebius coefficient."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from symbolic_st.exact.form import Form, Scalar
from symbolic_st.exact.layers import dot, layered
from symbolic_st.games.game import Game

Weight = Callable[[int, int, int, int], Scalar | Form]


@dataclass(frozen=True)
class Index:
    """I(S) = Σ_{R ⊇ S} weight(n, k, |S|, |R|) δ_R F(∅), for |S| <= k."""

    name: str
    title: str
    weight: Weight

    def weights(self, n: int, order: int, size: int) -> list[Form]:
        """The weight on each power of u in g_S, for |S| = size."""
        weights = (self.weight(n, order, size, carrier) for carrier in range(size, n + 1))
        return [weight if isinstance(weight, Form) else Form.of(weight) for weight in weights]

    def on(self, game: Game, order: int, *, all_at_once: bool = True) -> Callable[[int], Form]:
        """The function from S to I(S)."""
        integrand = game.integrands(order) if all_at_once else game.integrand
        weights = cache(lambda size: layered(self.weights(game.n, order, size)))
        return lambda coalition: dot(integrand(coalition), weights(coalition.bit_count()))
