"""The game of a tree ensemble."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property

import sympy

from symbolic_st.exact.form import UNIT, Form, Scalar
from symbolic_st.exact.layers import Layered, layered
from symbolic_st.games.compact.base import CompactGame
from symbolic_st.games.game import Weights, weighted_one_by_one
from symbolic_st.games.roster import Roster
from symbolic_st.models.setups import HasSetup
from symbolic_st.models.trees import batches, costs, counting
from symbolic_st.models.trees.integrands import Diagonal
from symbolic_st.models.trees.products import Products


class TreeGame(HasSetup, CompactGame):
    in_decimals = True

    def __init__(self, roster: Roster, kind: str, products: Products, bound: Callable[[], Fraction]) -> None:
        super().__init__(roster)
        self.kind = kind
        self._products, self._bound = products, bound

    def at(self, coalition: int) -> Form:
        return Form.of(self._products.at(coalition))

    @property
    def terms(self) -> frozenset[sympy.Expr]:
        return frozenset([UNIT])

    def integrand(self, coalition: int) -> Layered:
        return self._diagonal.integrand(coalition)

    def weighted(self, order: int, weights: Weights) -> Callable[[int], Form]:
        one_by_one = weighted_one_by_one(self.integrand, weights)

        @cache
        def of_size(size: int) -> Callable[[int], Form]:
            if not batches.fits_batch(self._products, self.n, size):
                return one_by_one
            layers = [
                (term, Fraction(scale), batches.SizeBatch(self._products, self.n, size, row))
                for unit, row in layered(weights(size)[: max(self._products.depth - size + 1, 0)])
                for term, scale in unit.coefficients.items()
            ]
            return lambda coalition: Form(
                {term: value for term, scale, batch in layers if (value := batch.value(coalition, scale))}
            )

        return lambda coalition: of_size(coalition.bit_count())(coalition)

    def seconds(self, order: int, count: int) -> float:
        return costs.of_values(self._products, self.n, order, count)

    def counting_seconds(self, order: int, count: int) -> float:
        return costs.of_counting(self._products, self.n, order, count)

    def sums_by_size(self, coalition: int) -> Layered:
        return counting.sums_by_size(self._products, self.n, coalition)

    @cached_property
    def magnitude(self) -> Scalar:
        return self._bound()

    @cached_property
    def spread(self) -> Scalar | None:
        return None if self._products.factors else 0

    @cached_property
    def _diagonal(self) -> Diagonal:
        return Diagonal(self._products)
