"""The game of a tree ensemble."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property

import sympy

from symbolic_st.exact.form import UNIT, Form, Scalar
from symbolic_st.exact.layers import Layered
from symbolic_st.games.compact.base import CompactGame
from symbolic_st.games.models.trees import counting
from symbolic_st.games.models.trees.integrands import Diagonal
from symbolic_st.games.models.trees.products import Products
from symbolic_st.games.roster import Roster


class TreeGame(CompactGame):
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

    def sums_by_size(self, coalition: int) -> Layered:
        return counting.sums_by_size(self._products, self.n, coalition)

    @cached_property
    def magnitude(self) -> Scalar:
        return self._bound()

    @cached_property
    def _diagonal(self) -> Diagonal:
        return Diagonal(self._products)
