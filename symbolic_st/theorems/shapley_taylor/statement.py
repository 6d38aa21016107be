"""Theorem 3, the values and efficiency, stated once for every method that works coalition by coalition."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Generic, TypeVar

from symbolic_st import progress
from symbolic_st.calculus.notation import SUM_OF_VALUES, index_value
from symbolic_st.exact.algebra import is_polynomial
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.layers import Functional
from symbolic_st.games.coalitions import count_up_to, up_to
from symbolic_st.indices.interactions import Interactions, interactions
from symbolic_st.theorems.runner import Case
from symbolic_st.theorems.tally import Tally

_LISTED_TERMS = 2**18  # In a result whose list of coalitions `verify` goes through.
S = TypeVar("S", LinearForm, Functional)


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
        public = PublicValues(self.case, self.tally)
        for coalition, _ in self.coalitions("values"):
            for value in public.values(coalition):
                self.tally.compare(
                    index_value(self.game.roster.members(coalition)), value, self.index(coalition), coalition
                )

    def efficiency(self) -> None:
        self.tally.compare(index_value(()), self.index(0), self.value(0), 0)
        summed = reduce(add, (self.index(c) * count for c, count in self.coalitions("efficiency") if c))
        self.tally.compare(SUM_OF_VALUES, summed, self.value(self.game.roster.everyone) - self.value(0))


class PublicValues:
    """The whole result of `interactions`. A lone coalition takes another path, on which one of each size is asked."""

    def __init__(self, case: Case, tally: Tally) -> None:
        self._case = case
        self._whole = interactions(case.game, case.index, case.order)
        self._sizes_asked_alone: set[int] = set()
        if count_up_to(case.n, case.order) * case.game.width <= _LISTED_TERMS:
            require_every_coalition(self._whole.listed(), case, tally)

    def values(self, coalition: int) -> Iterator[LinearForm]:
        yield _looked_up(self._whole, coalition)
        if coalition.bit_count() not in self._sizes_asked_alone:
            self._sizes_asked_alone.add(coalition.bit_count())
            case = self._case
            alone = interactions(case.game, case.index, case.order, coalitions=[case.game.roster.members(coalition)])
            if alone.at(coalition) != self._whole.at(coalition):
                yield _looked_up(alone, coalition)


def _looked_up(result: Interactions, coalition: int) -> LinearForm:
    """SymPy writes a quotient in another way than we do, so only other values go there and back."""
    form = result.at(coalition)
    return to_form(result[result.roster.members(coalition)]) if is_polynomial(form) else form


def require_every_coalition(coalitions: Collection[int], case: Case, tally: Tally) -> None:
    """A check that skips a coalition would still pass, so the list is held against a count that does not use it."""
    distinct = {c for c in coalitions if c >> case.n == 0 and c.bit_count() <= case.order}
    if not len(coalitions) == len(distinct) == number_of_coalitions(case):
        tally.doubt = "some coalitions were left out, or came twice"


def number_of_coalitions(case: Case) -> int:
    return sum(math.comb(case.n, size) for size in range(case.order + 1))
