"""Sets of integer points, and the inequalities that hold on the whole of one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from proofs.checker.polynomials import PARAMETERS, RING, Poly, Substitution, affine, mentions, split, substitute


@dataclass(frozen=True, init=False)
class Range:
    """The integer points at which every chain ascends: ``Range((1, k, n))`` is 1 <= k <= n."""

    chains: tuple[tuple[Poly, ...], ...]

    def __init__(self, *chains: tuple[Poly, ...]) -> None:
        object.__setattr__(self, "chains", tuple(tuple(map(affine, chain)) for chain in chains))

    @cached_property
    def gaps(self) -> tuple[Poly, ...]:
        """The expressions that the range declares to be non-negative."""
        return tuple(high - low for chain in self.chains for low, high in pairwise(chain))

    @cached_property
    def _sums_of_gaps(self) -> tuple[tuple[Poly, int], ...]:
        sums = {RING.zero}
        for gap in self.gaps:
            sums |= {total + gap for total in sums}
        return tuple(map(split, sums))

    def shows_non_negative(self, value: Poly) -> bool:
        """Whether `value` is a sum of gaps plus a constant >= 0. False means only that this was not shown."""
        variable, constant = split(affine(value))
        return any(variable == part and constant >= offset for part, offset in self._sums_of_gaps)

    def at(self, change: Substitution) -> "Range":
        return Range(*(tuple(substitute(value, change) for value in chain) for chain in self.chains))

    def where(self, *chain: Poly) -> "Range":
        return Range(*self.chains, chain)

    def mentions(self, variable: Poly) -> bool:
        return any(mentions(value, variable) for chain in self.chains for value in chain)

    def contains(self, point: Substitution) -> bool:
        return all(EVERYWHERE.shows_non_negative(substitute(gap, point)) for gap in self.gaps)

    def points(self, limit: int) -> Iterator[Substitution]:
        """The points whose coordinates lie in 0..limit."""
        variables = [variable for variable in PARAMETERS if self.mentions(variable)]
        candidates = (
            dict(zip(variables, values, strict=True)) for values in product(range(limit + 1), repeat=len(variables))
        )
        return filter(self.contains, candidates)


EVERYWHERE = Range()
