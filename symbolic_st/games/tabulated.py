"""What games share that hold a value for every coalition: all values of an index come from one pass over the table."""

import itertools
from abc import abstractmethod
from collections.abc import Callable
from functools import cache

from symbolic_st import limits
from symbolic_st.exact.form import Form
from symbolic_st.games import ranked
from symbolic_st.games.game import Game, Weights, weighted_one_by_one
from symbolic_st.games.table_costs import Costs


class TabulatedGame(Game):
    kind = "table"

    def weighted(self, order: int, weights: Weights) -> Callable[[int], Form]:
        alone = weighted_one_by_one(self.integrand, weights)
        if not self.fits_at_once(order):
            return alone
        sums = cache(lambda: self.derivative_sums(order))
        for_size = cache(lambda size: ranked.weighted(sums(), weights(size)))
        lone_values, asked = cache(lambda: self._lone_values(order)), itertools.count()
        return lambda coalition: (alone if next(asked) < lone_values() else for_size(coalition.bit_count()))(coalition)

    def seconds(self, order: int, count: int) -> float:
        costs = self.costs(order)
        lone = min(count, self._lone_values(order)) if self.fits_at_once(order) else count
        together = costs.at_once(self.n, order) if count > lone else 0
        return together + lone * costs.alone(self.n) + count * costs.value

    @abstractmethod
    def costs(self, order: int) -> Costs:
        """What the forecast rests on."""

    def _lone_values(self, order: int) -> int:
        """How many values are computed one by one at first, so that a few lookups need not wait for a slow pass."""
        costs, few = self.costs(order), limits.Default.LONE_COALITIONS
        at_once = costs.at_once(self.n, order)
        return few if at_once > limits.Default.PASS_SECONDS and at_once > 2 * few * costs.alone(self.n) else 0
