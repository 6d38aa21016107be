"""What the two derivations share: the game, its names, and the closing sum."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice

import sympy

from symbolic_st import limits
from symbolic_st.exact.algebra import denominators
from symbolic_st.exact.convert import export
from symbolic_st.exact.form import Form
from symbolic_st.exact.intervals import enclose
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Figure, Inline, Table, equation, say
from symbolic_st.explain.figures import bar_figure
from symbolic_st.explain.naming import Naming
from symbolic_st.explain.worked.checker import Checker
from symbolic_st.games.coalitions import by_size, count_up_to, mask_of, of_size, representatives, up_to
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import GenericGame


class Story:
    def __init__(self, game: Game, order: int, chosen: int) -> None:
        self.game, self.n, self.order, self.chosen = game, game.n, order, chosen
        self.text, self.everyone = game.roster.text, game.roster.everyone
        self.names = [str(player) for player in game.players]
        self.is_generic = isinstance(game, GenericGame)
        self.naming = Naming(game.players, () if self.is_generic else game.symbols, reserved="tuxfgFIRST")
        self.checker = Checker(game, order)
        self.remark = ", with every symbol set to 1" if not self.is_generic and game.symbols else ""
        """How the numbers in the figures were got."""

    def value(self, node: m.Formula) -> list[m.Formula]:
        """The value of a term as one more side. On the generic game, δ notation is the value."""
        return [] if self.is_generic else [m.Evaluated(node, self.worth(node))]

    def worth(self, node: m.Formula) -> m.Formula:
        """The value of a term, to stand inside a larger formula. As a side, that formula must be an `Evaluated`."""
        return self.written(self.checker.value(node))

    def written(self, form: Form) -> m.Formula:
        """Fractions over different sums stay apart: joined, they could fill a page."""
        sums = {base for term in form.coefficients for base in denominators(term)}
        return self.naming.value(export(form) if len(sums) < 2 else form.expression())

    def table(
        self, header: Sequence[Inline], rows: Iterable[Sequence[Inline]], count: int, equal: Sequence[int] = ()
    ) -> Table:
        """A table whose last column is `value`, which the generic game does without."""
        kept = tuple(
            map(
                tuple,
                islice(
                    rows,
                    limits.Shown.EXAMPLE_ROWS if count <= limits.Shown.EXAMPLE_ROWS else limits.Shown.EXAMPLE_ROWS_CUT,
                ),
            )
        )
        width = len(kept[0])
        columns = tuple(column for column in equal if column < width)
        return Table(tuple(header[:width]), kept, columns if len(columns) > 1 else (), count - len(kept))

    def some_subsets(self, members: list[int]) -> list[int]:
        """All of them if they are few, and otherwise one of each of a range of sizes, then the other small ones."""
        small = (mask_of(subset) for size in range(len(members) + 1) for subset in combinations(members, size))
        if 1 << len(members) <= limits.Shown.EXAMPLE_ROWS:
            return list(small)
        sizes = {
            round(len(members) * step / (limits.Shown.EXAMPLE_ROWS_CUT - 1))
            for step in range(limits.Shown.EXAMPLE_ROWS_CUT)
        }
        chosen = dict.fromkeys(
            [*(mask_of(members[:size]) for size in sizes), *islice(small, limits.Shown.EXAMPLE_ROWS_CUT)]
        )
        return sorted(islice(chosen, limits.Shown.EXAMPLE_ROWS_CUT), key=by_size)

    def some_results(self) -> list[int]:
        """All coalitions of the index if they are few, and otherwise the chosen one and some that are not alike."""
        if count_up_to(self.n, self.order) <= limits.Shown.EXAMPLE_ROWS:
            return list(up_to(self.n, self.order))
        unlike = [coalition for coalition, _ in representatives(self.game.classes, self.order)]
        return sorted(
            islice(
                dict.fromkeys([self.chosen, *unlike[:: len(unlike) // limits.Shown.EXAMPLE_ROWS_CUT or 1]]),
                limits.Shown.EXAMPLE_ROWS_CUT,
            ),
            key=by_size,
        )

    def legend(self) -> Iterator[Block]:
        if legend := self.naming.legend:
            yield say("In formulas, short names stand for the long ones.")
            yield Table(("In formulas", "Name"), tuple(legend[:100]), left_out=max(len(legend) - 100, 0))

    def efficiency(
        self, results: Iterable[Sequence[Inline]], header: Sequence[Inline], equal: Sequence[int]
    ) -> Iterator[Block]:
        yield self.table(header, results, count_up_to(self.n, self.order), equal)
        yield say("Together the values give back the worth of all players. That is the axiom of efficiency.")
        terms = (
            m.add(map(m.IndexOf, of_size(self.n, size)))
            if math.comb(self.n, size) <= limits.Shown.EXAMPLE_TERMS
            else m.BySize("index", 0, size)
            for size in range(self.order + 1)
        )
        whole = m.Delta(0, self.everyone)
        yield equation(m.add(terms, 16), whole, *self.value(whole))

    def bars(self, source: "Story") -> Iterator[Block]:
        coalitions = list(islice(up_to(self.n, self.order), 1, 2000))
        values = plotted([source.checker.index.at(coalition) for coalition in coalitions], source.game)
        if values is not None:
            bars = [(self.text(coalition), value) for coalition, value in zip(coalitions, values, strict=True)]
            largest = sorted(bars, key=lambda bar: -abs(bar[1]))[: limits.Shown.EXAMPLE_ROWS]
            among = (
                f"the first {len(bars):,} values" if len(bars) + 1 < count_up_to(self.n, self.order) else "the values"
            )
            which = (
                "The values"
                if len(bars) <= limits.Shown.EXAMPLE_ROWS
                else f"Of {among}, the {limits.Shown.EXAMPLE_ROWS} furthest from 0"
            )
            yield Figure(bar_figure([bar for bar in bars if bar in largest]), f"{which}{source.remark}.")


def plotted(forms: Sequence[Form], game: Game) -> list[Fraction] | None:
    """Numbers for a figure, with every symbol set to 1; None if the values have none there."""
    point = dict.fromkeys(game.symbols, sympy.Integer(1))
    result = []
    for form in forms:
        bounds = (form.rational,) if form.rational is not None else enclose(form.expression(), 4096, point)
        if bounds is None:
            return None
        result.append(Fraction(bounds[0]))
    return result
