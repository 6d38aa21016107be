"""Theorem 3, worked through on one game."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from itertools import combinations, combinations_with_replacement, permutations

from symbolic_st import limits
from symbolic_st.calculus import multilinear, orders
from symbolic_st.calculus.derivative import signed_corners
from symbolic_st.errors import count_text, counted
from symbolic_st.exact.form import Form
from symbolic_st.exact.polynomials import UnitIntegral, times
from symbolic_st.explain import figures
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Figure, Heading, equation, say
from symbolic_st.explain.formula import T, U, add
from symbolic_st.explain.worked.story import Story, plotted
from symbolic_st.games.coalitions import by_size, mask_of, of_size, positions, up_to
from symbolic_st.games.compact.dividends import DividendGame
from symbolic_st.games.game import Game


class TheoremStory(Story):
    def __init__(self, game: Game, order: int, chosen: int, only_chosen: bool) -> None:
        super().__init__(game, order, chosen)
        few = math.comb(self.n, order) <= 3 and not only_chosen
        self.followed = list(of_size(self.n, order)) if few else [chosen]
        self.outside = positions(self.everyone & ~chosen)

    def blocks(self) -> Iterator[Block]:
        for section in (self._game, self._derivatives, self._extension, self._taylor, self._remainders, self._orders):
            yield from section()
        yield from self._result()

    def _game(self) -> Iterator[Block]:
        yield Heading("The game")
        sentences = [f"The game F gives a value to each coalition of the players {self.text(self.everyone)}. "]
        if self.is_generic:
            sentences.append("Each value is a symbol of its own, so what follows holds for every game of this size.")
        yield say(*sentences)
        yield from self.legend()
        rows = (
            [self.text(c), m.Delta(0, c), *self.value(m.Delta(0, c))] for c in self.some_subsets(list(range(self.n)))
        )
        yield self.table(["Coalition", "Written", "Value"], rows, 1 << self.n, (1, 2))

    def _derivatives(self) -> Iterator[Block]:
        yield Heading("Discrete derivatives")
        yield say(
            "The derivative for one player is what that player adds. For a pair, it is how much one of the two changes "
            "what the other adds, and so on; the signs alternate. A derivative at the empty set is called a dividend."
        )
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
        if self.order <= limits.Shown.MEMBERS_DRAWN:
            caption = f"The derivative for {self.text(self.chosen)} at {self.text(at)}: the signed corners, added up."
            yield Figure(figures.lattice_figure(self.names, self.chosen, at), caption)
            yield figures.stepper(self.game, self.chosen, self.names)

    def _extension(self) -> Iterator[Block]:
        yield Heading("The multilinear extension")
        yield say(
            "Let each player take part with a probability x of their own. The expected value of F is a polynomial f, "
            "with one product for each coalition. Multiplied out, its coefficients are the dividends."
        )
        if self.n <= limits.Shown.PLAYERS_IN_F:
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
            yield say(f"Here that is {count_text(1 << self.n)} products, so f is not written out.")
        yield say("On the diagonal, where every x is t, it becomes g. The power of t counts the players in a dividend.")
        yield equation(m.G(0, T), *self._polynomials(0, T))

    def _taylor(self) -> Iterator[Block]:
        k = self.order
        yield Heading("Taylor's formula")
        yield say(
            "By the chain rule, a derivative of g is a sum of partial derivatives of f, one for each multi-index. But "
            "f is linear in each variable, so one that repeats a player is 0. Only the subsets survive."
        )
        if 2 <= self.n <= limits.Shown.PLAYERS_IN_F:
            pairs = list(combinations_with_replacement(range(self.n), 2))
            over_all = add(m.times(m.Number(len(set(pair))), m.Partial(pair, T)) for pair in pairs)
            yield equation(m.Partial((0, 0), T), m.Number(0))
            yield equation(
                m.G(2, T), over_all, m.times(m.Number(2), add(m.OnDiagonal(c, T) for c in of_size(self.n, 2)))
            )
        yield say(
            f"So the Taylor terms of g at 0 are sums of dividends. Below order {k}, the index is just these dividends."
        )
        terms = [m.times(m.Number(Fraction(1, math.factorial(j))), m.G(j, m.Number(0))) for j in range(k)]
        for j, term in enumerate(terms[:4]):
            yield equation(term, self._dividends(0, j), *self.value(term))
        yield say(
            f"The rest of F(N) − F(∅), where N is the set of all players, is the integral remainder of order {k}."
        )
        remainder = m.times(m.Number(Fraction(1, math.factorial(k - 1))), m.Integral(m.times(self._fading, m.G(k, U))))
        yield equation(m.Delta(0, self.everyone), m.G(0, m.Number(1)), add([*terms, remainder]))
        if (g := plotted(self.drawn.checker.powers(0), self.drawn.game)) is not None:
            yield Figure(figures.taylor_figure(g, k), f"g, its Taylor polynomial and the remainder{self.drawn.remark}.")

    def _remainders(self) -> Iterator[Block]:
        yield Heading("The remainder, coalition by coalition")
        yield say(
            f"The remainder splits into one integral for each coalition S of size {self.order}. It holds the partial "
            "derivative of f in the variables of S, on the diagonal, which keeps only the dividends that contain S."
        )
        yield equation(m.OnDiagonal(self.chosen, U), *self._polynomials(self.chosen, U))
        yield say(
            "Each power of u integrates to a fraction, which is the share that S gets of a dividend of that size."
        )
        for coalition in self.followed:
            body = self._polynomials(coalition, U, 5)[0]
            integral = m.times(m.Number(self.order), m.Integral(m.times(self._fading, body)))
            yield equation(self._integral(coalition), integral, self._integrated(coalition), *self.value(integral))
        rows = [(self.text(c), plotted(self.drawn.checker.powers(c), self.drawn.game)) for c in self.followed]
        kernel = multilinear.taylor_kernel(self.order)
        if panels := [(name, list(map(Fraction, times(row, kernel)))) for name, row in rows if row]:  # type: ignore[arg-type]
            yield Figure(
                figures.area_figure(panels),
                f"Each remainder is the signed area under its integrand{self.drawn.remark}.",
            )

    def _orders(self) -> Iterator[Block]:
        n, chosen, total = self.n, self.chosen, math.factorial(self.n)
        shares = orders.shares_by_size(n, self.order)
        yield Heading("The mean over orders of arrival")
        yield say(
            f"The index is defined without calculus. Let the players arrive in every possible order "
            f"({counted(total, 'order')} in all), and take the derivative for {self.text(chosen)} at its "
            "predecessors: those who arrive before all of its members."
        )
        if n <= 3:
            arrivals = [
                (" → ".join(self.names[p] for p in order), orders.predecessors(order, chosen))
                for order in permutations(range(n))
            ]
            rows = (
                [name, self.text(at), m.Delta(chosen, at), *self.value(m.Delta(chosen, at))] for name, at in arrivals
            )
            yield self.table(["Order", "Predecessors", "Derivative", "Value"], rows, total, (2, 3))
        else:
            yield say("Orders with the same predecessors give the same derivative, so they are counted together.")
            rows = (
                [
                    self.text(at),
                    m.Number(shares[at.bit_count()] * total),
                    m.Delta(chosen, at),
                    *self.value(m.Delta(chosen, at)),
                ]
                for at in self.some_subsets(self.outside)
            )
            yield self.table(["Predecessors", "Orders", "Derivative", "Value"], rows, 1 << len(self.outside), (2, 3))
        arrival = self.outside[:1] + positions(chosen)[:1] + self.outside[1:] + positions(chosen)[1:]
        yield Figure(
            figures.chain_figure(self.names, arrival, chosen),
            "One order of arrival is one chain from nobody to everybody.",
        )
        yield say("The index is the mean. Each derivative counts with its share of the orders.")
        mean = add(m.times(m.Number(share), self._derivatives_of_size(size)) for size, share in enumerate(shares))
        yield equation(m.IndexOf(chosen), mean, *self.value(mean))
        if self.outside:
            one = 1 << self.outside[0]
            yield say(
                "One step joins the two routes. A predecessor changes the derivative by the next higher derivative:"
            )
            yield equation(
                add([m.Delta(chosen, one), (-1, m.Delta(chosen))]),
                m.Delta(chosen | one),
                *self.value(m.Delta(chosen | one)),
            )
        yield say(
            "So the mean can be written in dividends, and it is the very sum that the integral gave. That is Theorem 3."
        )
        yield equation(m.IndexOf(chosen), mean, self._integrated(chosen), self._integral(chosen))

    def _result(self) -> Iterator[Block]:
        yield Heading("The result")
        yield say(f"These are the Shapley-Taylor values of order {self.order}.")

        def row(coalition: int) -> list[m.Formula | str]:
            exact = m.Delta(coalition) if coalition.bit_count() < self.order else self._integrated(coalition, 3)
            return [self.text(coalition), m.IndexOf(coalition), *(self.value(exact) or [exact])]

        yield from self.efficiency(map(row, self.some_results()), ["Coalition", "Index", "Value"], (1, 2))
        yield from self.bars(self.drawn)

    @cached_property
    def drawn(self) -> "TheoremStory":
        """The story whose numbers the plots show. The generic game has none, so a sample game stands in."""
        if not self.is_generic:
            return self
        dividends = {1 << player: Form.of(1) for player in range(self.n)}
        dividends |= {self.chosen: Form.of(2), self.everyone: Form.of(3)}
        sample = TheoremStory(DividendGame(self.game.roster, dividends), self.order, self.chosen, only_chosen=True)
        special = {self.chosen: 2, self.everyone: 3}
        listed = ", ".join(f"{worth} for {self.text(coalition)}" for coalition, worth in special.items())
        sample.remark = f", in a sample game with the dividends {listed}, and 1 for any other single player"
        return sample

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
        if math.comb(len(others), more) > limits.Shown.EXAMPLE_TERMS or (self.n > limits.Shown.PLAYERS_IN_F and more):
            return m.BySize("dividends", coalition, coalition.bit_count() + more)
        return add(m.Delta(coalition | mask_of(rest)) for rest in combinations(others, more))

    def _derivatives_of_size(self, size: int) -> m.Formula:
        if math.comb(len(self.outside), size) > limits.Shown.EXAMPLE_TERMS:
            return m.BySize("derivatives", self.chosen, size)
        return add(m.Delta(self.chosen, at) for at in map(mask_of, combinations(self.outside, size)))
