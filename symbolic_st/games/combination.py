"""Sums and multiples of games. Each part keeps its own way to g_S, so compact parts stay compact."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, cached_property

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.form import ONE, ZERO, Form, Scalar, total
from symbolic_st.exact.intervals import size_of
from symbolic_st.exact.layers import Layered
from symbolic_st.games.coalitions import class_count
from symbolic_st.games.compact.base import once_for_each
from symbolic_st.games.compact.costs import bounded
from symbolic_st.games.game import Game, Integrands, Weights, factor_text


class Combination(Game):
    kind = "sum of games"

    def __init__(self, parts: Iterable[tuple[Form, Game]]) -> None:
        factors: dict[int, tuple[Form, Game]] = {}
        for factor, game in parts:
            inner_parts = game.parts if isinstance(game, Combination) else [(ONE, game)]
            for inner, part in inner_parts:
                earlier, _ = factors.get(id(part), (ZERO, part))
                factors[id(part)] = earlier + multiply(factor, inner), part
        self.parts: list[tuple[Form, Game]] = list(factors.values())
        super().__init__(self.parts[0][1].roster)
        self.in_decimals = any(game.in_decimals for _, game in self.parts)
        for _, game in self.parts:
            if game.players != self.players:
                players = " and ".join(each.roster.text(each.roster.everyone) for each in (self, game))
                raise InputError(f"Games that are added need the same players in the same sequence, not {players}.")

    def at(self, coalition: int) -> Form:
        return total(multiply(factor, game.at(coalition)) for factor, game in self.parts)

    @cached_property
    def notation(self) -> str:
        factors = ({ONE: "", -ONE: "-"}.get(factor, f"{factor_text(factor)} ") for factor, _ in self.parts)
        terms = (factor + game.notation for factor, (_, game) in zip(factors, self.parts, strict=True))
        return " + ".join(terms).replace("+ -", "- ")

    @cached_property
    def terms(self) -> frozenset[sympy.Expr]:
        products = (multiply(factor, Form({term: 1})) for factor, game in self.parts for term in game.terms)
        return frozenset(term for form in products for term in form.coefficients)

    @cached_property
    def magnitude(self) -> Scalar:
        if self.n <= limits.Default.SCANNED_PLAYERS:
            return super().magnitude
        return sum(size_of(factor) * game.magnitude for factor, game in self.parts)

    @cached_property
    def classes(self) -> tuple[Hashable, ...]:
        return tuple(zip(*(game.classes for _, game in self.parts), strict=True))

    def integrands(self, order: int) -> Integrands:
        each = [game.integrands(order) for _, game in self.parts]
        return lambda coalition: self._joined([integrand(coalition) for integrand in each])

    def integrand(self, coalition: int) -> Layered:
        return self._joined([game.integrand(coalition) for _, game in self.parts])

    def weighted(self, order: int, weights: Weights) -> Callable[[int], Form]:
        """Each part is weighed in its own way, and once for all the coalitions that are alike in that part."""
        shared = cache(weights)
        each = []
        for factor, game in self.parts:
            value = game.weighted(order, shared)
            has_alike_players = len(set(game.classes)) < self.n
            each.append((factor, once_for_each(game.likeness, value) if has_alike_players else value))
        return lambda coalition: total(multiply(factor, value(coalition)) for factor, value in each)

    def seconds(self, order: int, count: int) -> float:
        parts = sum(game.seconds(order, min(count, class_count(game.classes, order))) for _, game in self.parts)
        return parts + self._joining_seconds(count)

    def counting_seconds(self, order: int, count: int) -> float:
        return sum(game.counting_seconds(order, count) for _, game in self.parts) + self._joining_seconds(count)

    def _joining_seconds(self, count: int) -> float:
        return 8e-6 * bounded(count) * sum(len(factor) * game.width for factor, game in self.parts)

    def sums_by_size(self, coalition: int) -> Layered | None:
        each = [sums for _, game in self.parts if (sums := game.sums_by_size(coalition)) is not None]
        return self._joined(each) if len(each) == len(self.parts) else None

    def _joined(self, each: list[Layered]) -> Layered:
        pairs = zip(self.parts, each, strict=True)
        return [(multiply(factor, unit), row) for (factor, _), layers in pairs for unit, row in layers]
