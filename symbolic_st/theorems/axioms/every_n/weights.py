"""The weights of an index for every n: one formula for the large r, and the small r one by one."""

from collections.abc import Callable, Iterator
from functools import cached_property

import sympy

from symbolic_st.errors import InputError
from symbolic_st.exact.form import Form
from symbolic_st.exact.observer import Untraceable
from symbolic_st.indices.index import Index
from symbolic_st.theorems.verdict import Claimed
from symbolic_st.tracing.ratios import R, Ratio
from symbolic_st.tracing.rebinding import Rebound
from symbolic_st.tracing.sizes import SIZE_RULES, Large, NumberType, SizeTrace, TracedPlayers, formula_in_r
from symbolic_st.tracing.values import traced

WeightColumn = list[Ratio]
"""m(s, r) for s = 0..k, at one r or with r as a symbol. It is 0 if s > r."""


class FollowedWeights:
    """Each weight comes from a run in which n could not be seen. Where that fails, `Untraceable` is raised."""

    def __init__(self, index: Index, order: int) -> None:
        self.index, self.order = index, order
        self._functions = [self._function(size) for size in range(order + 1)]
        self._small: dict[int, WeightColumn] = {}

    @cached_property
    def large(self) -> tuple[WeightColumn, int]:
        """The formulas, and the r from which they are the weights. From there on no denominator vanishes."""
        trace = SizeTrace(self.order + 1)
        return [self._run(size, None, trace) for size in range(self.order + 1)], trace.threshold

    def at(self, r: int) -> WeightColumn:
        if r not in self._small:
            sizes = range(self.order + 1)
            self._small[r] = [self._run(s, r, SizeTrace(r)) if s <= r else Ratio.of(0) for s in sizes]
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
            raise Untraceable("the index is not given by Moebius weights on sizes")
        copy = Rebound(source.function, SIZE_RULES, traces_fractions=True, subject="the weight")
        if copy.blind_spot:
            raise Untraceable(copy.blind_spot)
        return copy.function, source.named

    def _run(self, size: int, r: int | None, trace: SizeTrace) -> Ratio:
        function, named = self._functions[size]

        def number(value: int) -> object:
            return value if named is None else traced(sympy.Integer(value))

        def call() -> Ratio:
            carrier = Large(R, NumberType.INT if named is None else NumberType.SYMPY) if r is None else number(r)
            sizes = {"n": TracedPlayers(), "k": number(self.order), "s": number(size), "r": carrier}
            if named is None:
                return formula_in_r(function(*sizes.values()))
            return formula_in_r(function(**{name: value for name, value in sizes.items() if name in named}))

        try:
            formula: Ratio = trace.run(call)
            return formula
        except Untraceable:
            raise
        except Exception as error:
            place = f"s={size} and large r" if r is None else f"s={size}, r={r}"
            cause = str(error).rstrip(".") if isinstance(error, InputError) else type(error).__name__
            raise Untraceable(f"the weight gave no value at {place} ({cause})") from None
