"""Theorem 3, the values and efficiency, stated once for every method that works coalition by coalition."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Generic, TypeVar

from symbolic_st import progress
from symbolic_st.calculus.notation import index_value
from symbolic_st.exact.form import Form
from symbolic_st.exact.functional import Functional
from symbolic_st.games.coalitions import up_to
from symbolic_st.theorems.claim import Case
from symbolic_st.theorems.delivered import Delivered, require_every_coalition
from symbolic_st.theorems.tally import Tally

S = TypeVar("S", Form, Functional)


def shapley_weight(n: int, size: int) -> Fraction:
    """|T|! (n - |T| - 1)! / n!. This closed form is itself a claim; neither side of Theorem 3 uses it."""
    return Fraction(math.factorial(size) * math.factorial(n - size - 1), math.factorial(n))


class Sides(ABC, Generic[S]):
    """A method says how it gets each side for one S; the claims follow."""

    def __init__(self, case: Case, tally: Tally) -> None:
        self.case, self.tally = case, tally
        self.game, self.n, self.order, self.formulas = case.game, case.n, case.order, case.formulas

    @abstractmethod
    def value(self, coalition: int) -> S:
        """F(S)."""

    @abstractmethod
    def at_empty_set(self, coalition: int) -> S:
        """δ_S F(∅)."""

    @abstractmethod
    def mean_over_orders(self, coalition: int) -> S: ...

    @abstractmethod
    def at_origin(self, coalition: int) -> S:
        """Δ_S f(0)."""

    @abstractmethod
    def integral(self, coalition: int) -> S: ...

    def coalitions(self, label: str) -> Iterator[tuple[int, int]]:
        """The coalitions to check, each with how many it stands for."""
        coalitions = list(up_to(self.n, self.order))
        require_every_coalition(coalitions, self.case, self.tally)
        return ((coalition, 1) for coalition in progress.track(coalitions, len(coalitions), label))

    def index(self, coalition: int) -> S:
        """I_S, by its definition."""
        if coalition.bit_count() < self.order:
            return self.at_empty_set(coalition)
        return self.mean_over_orders(coalition)

    def theorem_3(self) -> None:
        for coalition, _ in self.coalitions("Theorem 3"):
            calculus = self.at_origin if coalition.bit_count() < self.order else self.integral
            subject = index_value(self.game.roster.members(coalition))
            self.tally.compare(subject, self.index(coalition), calculus(coalition), coalition)

    def values(self) -> None:
        """What `shapley_taylor` gives is the index by its definition."""
        delivered = Delivered(self.case, self.tally)
        for coalition, _ in self.coalitions("values"):
            for value in delivered.values(coalition):
                self.tally.compare(f"I({self.game.roster.text(coalition)})", value, self.index(coalition), coalition)

    def efficiency(self) -> None:
        self.tally.compare("I(∅)", self.index(0), self.value(0), 0)
        summed = reduce(add, (self.index(c) * count for c, count in self.coalitions("efficiency") if c))
        self.tally.compare("the sum over S ≠ ∅", summed, self.value(self.game.roster.everyone) - self.value(0))
