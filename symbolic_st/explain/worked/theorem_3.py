"""Theorem 3, worked through on one game."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import combinations, combinations_with_replacement, permutations

from symbolic_st import limits
from symbolic_st.calculus import multilinear, orders
from symbolic_st.calculus.derivative import signed_corners
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.polynomials import UnitIntegral, times
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Equation, Figure, Interactive, equation
from symbolic_st.explain.figures.lattices import chain_figure, lattice_figure, stepper
from symbolic_st.explain.figures.plots import area_figure, taylor_figure
from symbolic_st.explain.formula import T, U, add
from symbolic_st.explain.language import Words
from symbolic_st.explain.worked.derivation import WRITTEN_TERMS, Derivation, plotted
from symbolic_st.games.coalitions import by_size, mask_of, of_size, positions, up_to
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game

_PLAYERS_IN_F = 6  # Up to here f is written out.


class TheoremDerivation(Derivation):
    def __init__(self, game: Game, order: int, chosen: int, words: Words, only_chosen: bool) -> None:
        super().__init__(game, order, chosen, words)
        few = math.comb(self.n, order) <= 3 and not only_chosen
        self.followed = list(of_size(self.n, order)) if few else [chosen]
        self.outside = positions(self.everyone & ~chosen)

    @property
    def title(self) -> str:
        return self.words.text("theorem.title", order=self.order, count=self.n)

    def blocks(self) -> Iterator[Block]:
        integral = (self._extension, self._taylor, self._remainders)
        for section in (self._opening, self._game, self._derivatives, *integral, self._orders, self._result):
            yield from section()

    def _opening(self) -> Iterator[Block]:
        """The definitions and the theorem in letters. They are checked for the coalition that is followed."""
        s, t = m.Lettered(self.chosen, "S"), m.Lettered(mask_of(self.outside[:1]), "T")
        yield self.heading("theorem.opening")
        yield self.say("theorem.opening.derivative", delta=m.Delta(s, t))
        yield Equation((m.Delta(s, t), m.AlternatingSum(s, t)), is_preview=True)
        yield self.say("theorem.opening.index", delta=m.Delta(s, t), index=m.IndexOf(s))
        yield self.say("theorem.opening.theorem", partial=m.OnDiagonal(s, U))
        yield Equation((m.IndexOf(s), self._integral(s)), is_preview=True)
        yield self.say("theorem.opening.plan", chosen=self.text(self.chosen))

    def _game(self) -> Iterator[Block]:
        yield self.heading("theorem.game")
        sentences = ["theorem.game.players", "theorem.game.generic"] if self.is_generic else ["theorem.game.players"]
        yield self.say(*sentences, everyone=self.text(self.everyone))
        yield from self.legend()
        rows = (
            [self.text(c), m.Delta(0, c), *self.value(m.Delta(0, c))] for c in self.some_subsets(list(range(self.n)))
        )
        yield self.table("theorem.game.headings", rows, 1 << self.n, (1, 2))

    def _derivatives(self) -> Iterator[Block]:
        yield self.heading("theorem.derivatives")
        yield self.say("theorem.derivatives.introduction")
        members = positions(self.chosen)
        prefixes = [
            mask_of((members + self.outside)[:size]) for size in range(1, min(max(self.order, 2), self.n, 4) + 1)
        ]
        at = mask_of(self.outside[:1])
        terms = [m.Delta(c) for c in (list(up_to(self.n, self.n))[1:] if self.n <= 3 else prefixes)]
        if at:
            terms.append(m.Delta(self.chosen, at))
        for term in terms:
            corners = sorted(signed_corners(term.coalition), key=lambda pair: (-pair[1].bit_count(), by_size(pair[1])))
            yield equation(
                term, add((sign, m.Delta(0, term.at | corner)) for sign, corner in corners), *self.value(term)
            )
        if self.order <= limits.DRAWN_PLAYERS:
            caption = self.words.text("theorem.derivatives.caption", chosen=self.text(self.chosen), at=self.text(at))
            yield Figure(lattice_figure(self.wording, self.chosen, at), caption)
            yield Interactive(stepper(self.game, self.chosen, self.wording))

    def _extension(self) -> Iterator[Block]:
        yield self.heading("theorem.extension")
        yield self.say("theorem.extension.introduction")
        if self.n <= _PLAYERS_IN_F:
            x = [m.Variable("x", player) for player in range(self.n)]
            coalitions = list(up_to(self.n, self.n))
            factors = [
                [x[i] if c >> i & 1 else add([m.Number(1), (-1, x[i])]) for i in range(self.n)] for c in coalitions
            ]
            products = add(m.times(m.Delta(0, c), *row) for c, row in zip(coalitions, factors, strict=True))
            monomials = [[x[i] for i in positions(c)] for c in coalitions]
            regrouped = add(m.times(m.Delta(c), *row) for c, row in zip(coalitions, monomials, strict=True))
            sides = [m.ExtensionAtX(), products, regrouped]
            if not self.is_generic:
                terms = (m.times(self.worth(m.Delta(c)), *row) for c, row in zip(coalitions, monomials, strict=True))
                sides.append(m.Evaluated(regrouped, add(terms)))
            yield equation(*sides)
        else:
            yield self.say("theorem.extension.too_long", count=1 << self.n)
        yield self.say("theorem.extension.diagonal")
        yield equation(m.G(0, T), *self._polynomials(0, T))

    def _taylor(self) -> Iterator[Block]:
        k = self.order
        yield self.heading("theorem.taylor")
        yield self.say("theorem.taylor.chain_rule")
        if 2 <= self.n <= _PLAYERS_IN_F:
            pairs = list(combinations_with_replacement(range(self.n), 2))
            over_all = add(m.times(m.Number(len(set(pair))), m.Partial(pair, T)) for pair in pairs)
            yield equation(m.Partial((0, 0), T), m.Number(0))
            yield equation(
                m.G(2, T), over_all, m.times(m.Number(2), add(m.OnDiagonal(c, T) for c in of_size(self.n, 2)))
            )
        yield self.say("theorem.taylor.terms")
        terms = [m.times(m.Number(Fraction(1, math.factorial(j))), m.G(j, m.Number(0))) for j in range(k)]
        for j, term in enumerate(terms[:4]):
            yield equation(term, self._dividends(0, j), *self.value(term))
        yield self.say("theorem.taylor.remainder")
        remainder = m.times(m.Number(Fraction(1, math.factorial(k - 1))), m.Integral(m.times(self._fading, m.G(k, U))))
        yield equation(m.Delta(0, self.everyone), m.G(0, m.Number(1)), add([*terms, remainder]))
        if (g := plotted(self.drawn.checker.powers(0), self.drawn.game)) is not None:
            yield Figure(taylor_figure(self.wording, g, k), self._caption("theorem.taylor"))

    def _remainders(self) -> Iterator[Block]:
        yield self.heading("theorem.remainders")
        yield self.say("theorem.remainders.introduction")
        yield equation(m.OnDiagonal(self.chosen, U), *self._polynomials(self.chosen, U))
        yield self.say("theorem.remainders.shares")
        for coalition in self.followed:
            body = self._polynomials(coalition, U, 5)[0]
            integral = m.times(m.Number(self.order), m.Integral(m.times(self._fading, body)))
            yield equation(self._integral(coalition), integral, self._integrated(coalition), *self.value(integral))
        rows = [(c, plotted(self.drawn.checker.powers(c), self.drawn.game)) for c in self.followed]
        kernel = multilinear.taylor_kernel(self.order)
        if panels := [(c, list(map(Fraction, times(row, kernel)))) for c, row in rows if row]:  # type: ignore[arg-type]
            yield Figure(area_figure(self.wording, panels), self._caption("theorem.remainders"))

    def _orders(self) -> Iterator[Block]:
        n, chosen, total = self.n, self.chosen, math.factorial(self.n)
        shares = orders.shares_by_size(n, self.order)
        yield self.heading("theorem.orders")
        yield self.say("theorem.orders.introduction", count=total, chosen=self.text(chosen))
        if n <= 3:
            arrivals = [
                (" → ".join(self.names[p] for p in order), orders.predecessors(order, chosen))
                for order in permutations(range(n))
            ]
            rows = (
                [name, self.text(at), m.Delta(chosen, at), *self.value(m.Delta(chosen, at))] for name, at in arrivals
            )
            yield self.table("theorem.orders.headings", rows, total, (2, 3))
        else:
            yield self.say("theorem.orders.grouped")
            rows = (
                [
                    self.text(at),
                    m.Number(shares[at.bit_count()] * total),
                    m.Delta(chosen, at),
                    *self.value(m.Delta(chosen, at)),
                ]
                for at in self.some_subsets(self.outside)
            )
            yield self.table("theorem.orders.grouped_headings", rows, 1 << len(self.outside), (2, 3))
        arrival = self.outside[:1] + positions(chosen)[:1] + self.outside[1:] + positions(chosen)[1:]
        yield Figure(chain_figure(self.wording, arrival, chosen), self.words.text("theorem.orders.caption"))
        yield self.say("theorem.orders.mean")
        mean = add(m.times(m.Number(share), self._derivatives_of_size(size)) for size, share in enumerate(shares))
        yield equation(m.IndexOf(chosen), mean, *self.value(mean))
        if self.outside:
            one = 1 << self.outside[0]
            yield self.say("theorem.orders.bridge")
            yield equation(
                add([m.Delta(chosen, one), (-1, m.Delta(chosen))]),
                m.Delta(chosen | one),
                *self.value(m.Delta(chosen | one)),
            )
        yield self.say("theorem.orders.conclusion")
        yield equation(m.IndexOf(chosen), mean, self._integrated(chosen), self._integral(chosen))

    def _result(self) -> Iterator[Block]:
        yield self.heading("theorem.result")
        yield self.say("theorem.result.introduction")

        def value(coalition: int) -> list[m.Formula]:
            exact = m.Delta(coalition) if coalition.bit_count() < self.order else self._integrated(coalition, 3)
            return self.value(exact) or [exact]

        yield from self.efficiency(value, "theorem.result.headings", "values.efficiency")
        yield from self.bars(self.drawn, "values.all")

    @cached_property
    def drawn(self) -> "TheoremDerivation":
        """The derivation whose numbers the plots show. The generic game has none, so a sample game stands in."""
        if not self.is_generic:
            return self
        dividends = {1 << player: LinearForm.of(1) for player in range(self.n)}
        dividends |= {self.chosen: LinearForm.of(2), self.everyone: LinearForm.of(3)}
        game = DividendGame(self.game.roster, dividends)
        sample = TheoremDerivation(game, self.order, self.chosen, self.words, only_chosen=True)
        key = "values.sample_game_of_all" if self.chosen == self.everyone else "values.sample_game"
        sample.remark = self.words.text(key, chosen=self.text(self.chosen), everyone=self.text(self.everyone))
        return sample

    def _caption(self, section: str) -> str:
        return self.words.sentences(self.words.text(f"{section}.caption"), self.drawn.remark)

    @property
    def _fading(self) -> m.Formula:
        return m.power(add([m.Number(1), (-1, U)]), self.order - 1)

    def _integral(self, coalition: int) -> m.Formula:
        return m.times(m.Number(self.order), m.Integral(m.times(self._fading, m.OnDiagonal(coalition, U))))

    def _integrated(self, coalition: int, most: int = 8) -> m.Formula:
        integrate, kernel = UnitIntegral(self.n), multilinear.taylor_kernel(self.order)
        shares = (Fraction(integrate(kernel, j), integrate.denominator) for j in range(self.n - self.order + 1))
        return add((m.times(m.Number(share), self._dividends(coalition, j)) for j, share in enumerate(shares)), most)

    def _polynomials(self, coalition: int, variable: m.Variable, most: int = 8) -> list[m.Formula]:
        """g_S in δ notation and, for a given game, with its values."""
        powers = range(self.n - coalition.bit_count() + 1)
        result = [m.polynomial([self._dividends(coalition, j) for j in powers], variable, most)]
        if not self.is_generic:
            values = list(map(self.written, self.checker.powers(coalition)))
            result.append(m.Evaluated(m.OnDiagonal(coalition, variable), m.polynomial(values, variable, most)))
        return result

    def _dividends(self, coalition: int, more: int) -> m.Formula:
        """The sum of the dividends of S and so many more players."""
        others = positions(self.everyone & ~coalition)
        if math.comb(len(others), more) > WRITTEN_TERMS or (self.n > _PLAYERS_IN_F and more):
            return m.BySize("dividends", coalition, coalition.bit_count() + more)
        return add(m.Delta(coalition | mask_of(rest)) for rest in combinations(others, more))

    def _derivatives_of_size(self, size: int) -> m.Formula:
        if math.comb(len(self.outside), size) > WRITTEN_TERMS:
            return m.BySize("derivatives", self.chosen, size)
        return add(m.Delta(self.chosen, at) for at in map(mask_of, combinations(self.outside, size)))
