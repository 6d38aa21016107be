"""The weights of an index for every n: one formula for the large r, and the small r one by one."""

from collections.abc import Callable, Iterator
from functools import cached_property

import sympy

from symbolic_st.errors import InputError
from symbolic_st.exact.constants import meant_exactly
from symbolic_st.exact.form import Form
from symbolic_st.indices.index import Index
from symbolic_st.theorems.axioms.every_n.large import Following, Large, NotFollowed, NumberType, Unseen
from symbolic_st.theorems.axioms.every_n.ratios import R, Ratio
from symbolic_st.theorems.axioms.every_n.stand_ins import with_stand_ins
from symbolic_st.theorems.conjectures.scanning import unnoticed_look
from symbolic_st.theorems.verdict import Claimed

WeightColumn = list[Ratio]
"""m(s, r) for s = 0..k, at one r or with r as a symbol. It is 0 if s > r."""


class FollowedWeights:
    """Each weight comes from a run in which n could not be seen. Where that fails, `NotFollowed` is raised."""

    def __init__(self, index: Index, order: int) -> None:
        self.index, self.order = index, order
        self._functions = [self._function(size) for size in range(order + 1)]
        self._small: dict[int, WeightColumn] = {}

    @cached_property
    def large(self) -> tuple[WeightColumn, int]:
        """The formulas, and the r from which they are the weights. From there on no denominator vanishes."""
        following = Following(self.order + 1)
        return [self._run(size, None, following) for size in range(self.order + 1)], following.threshold

    def at(self, r: int) -> WeightColumn:
        if r not in self._small:
            sizes = range(self.order + 1)
            self._small[r] = [self._run(s, r, Following(r)) if s <= r else Ratio.of(0) for s in sizes]
        return self._small[r]

    def ties(self, n: int) -> Iterator[tuple[Form, Claimed, Form]]:
        """What was followed, against the weights from which the values for n players are computed."""
        formulas, threshold = self.large
        for size in range(self.order + 1):
            for r, weight in enumerate(self.index.weights(n, self.order, size), size):
                yield weight, "=", (formulas if r >= threshold else self.at(r))[size].at(r)

    def _function(self, size: int) -> tuple[Callable[..., object], frozenset[str] | None]:
        source = self.index.weight_source(size)
        if source is None:
            raise NotFollowed("the index is not given by Moebius weights on sizes")
        if look := unnoticed_look(source.function):
            raise NotFollowed(look)
        return with_stand_ins(source.function), source.named

    def _run(self, size: int, r: int | None, following: Following) -> Ratio:
        function, named = self._functions[size]
        number, number_type = (int, NumberType.INT) if named is None else (sympy.Integer, NumberType.SYMPY)
        carrier = Large(following, R, number_type) if r is None else number(r)
        sizes = {"n": Unseen(following), "k": number(self.order), "s": number(size), "r": carrier}
        try:
            if named is None:
                result = function(*sizes.values())
            else:
                result = function(**{name: value for name, value in sizes.items() if name in named})
            value = _formula(result)
        except Exception as error:
            place = f"s={size} and large r" if r is None else f"s={size}, r={r}"
            cause = str(error).rstrip(".") if isinstance(error, InputError) else type(error).__name__
            raise NotFollowed(following.doubt or f"the weight gave no value at {place} ({cause})") from None
        if following.doubt:
            raise NotFollowed(following.doubt)
        return value


def _formula(result: object) -> Ratio:
    if type(result) is not Large:
        return Ratio.of(meant_exactly(result))
    if result._factorials and result._value.numerator:
        result._following.refuse("has factorials of r that do not cancel")
    return result._value
