"""What the two derivations share: the game, its names, and the closing sum."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice

import sympy

from symbolic_st.exact.algebra import denominators
from symbolic_st.exact.convert import export
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.intervals import enclose
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Figure, Heading, Inline, Paragraph, Table, equation, say
from symbolic_st.explain.figures.drawing import Wording
from symbolic_st.explain.figures.plots import bar_figure
from symbolic_st.explain.language import Words
from symbolic_st.explain.naming import Naming
from symbolic_st.explain.render.typesetting import has_rounded_number
from symbolic_st.explain.rounding import shortened
from symbolic_st.explain.worked.checker import Checker
from symbolic_st.games.coalitions import by_size, count_up_to, mask_of, of_size, representatives, up_to
from symbolic_st.games.game import Game
from symbolic_st.games.table import GenericGame

_ROWS_CUT = 12  # In a table that is cut.
_ROWS = 16  # In one that is shown whole.
_RESULT_ROWS = 60  # The same for the table of results, which is what a reader came for.
_LEGEND_ROWS = 100
WRITTEN_TERMS = 6  # In a sum that is written out.
_LETTERS = {letter: m.Symbol(sympy.Symbol(letter), letter) for letter in "FSTfgtux"}
"""The letters of which sentences speak."""


class Derivation:
    def __init__(self, game: Game, order: int, chosen: int, words: Words) -> None:
        self.game, self.n, self.order, self.chosen, self.words = game, game.n, order, chosen, words
        self.everyone = game.roster.everyone
        self.names = tuple(str(player) for player in game.players)
        self.is_generic = isinstance(game, GenericGame)
        self.naming = Naming(game.players, () if self.is_generic else game.symbols, "tuxfgFIRSTW", game.in_decimals)
        self.checker = Checker(game, order)
        self.remark = words.text("values.symbols_are_one") if not self.is_generic and game.symbols else ""
        """How the numbers in the figures were got."""

    @property
    def wording(self) -> Wording:
        return Wording(self.naming.players, self.names, self.words, self.game.in_decimals)

    def text(self, coalition: int) -> str:
        return self.wording.full_set(coalition)

    def heading(self, section: str) -> Heading:
        return Heading(self.words.text(f"{section}.heading"))

    def say(self, *keys: str, **places: Inline | int) -> Paragraph:
        """A paragraph of these sentences from the catalogue."""
        parts: list[Inline] = []
        for key in keys:
            if parts:
                parts.append(self.words.text("between_sentences"))
            parts += self.words.parts(key, **{**_LETTERS, "order": self.order, **places})
        return say(*parts)

    def value(self, node: m.Formula) -> list[m.Formula]:
        """The value of a term as one more side. On the generic game, δ notation is the value."""
        return [] if self.is_generic else [m.Evaluated(node, self.worth(node))]

    def worth(self, node: m.Formula) -> m.Formula:
        """The value of a term, to stand inside a larger formula. As a side, that formula must be an `Evaluated`."""
        return self.written(self.checker.value(node))

    def written(self, form: LinearForm) -> m.Formula:
        """A value as a formula. Fractions over different sums stay apart: joined, they could fill a page."""
        sums = {base for term in form.coefficients for base in denominators(term)}
        return self.naming.value(export(form) if len(sums) < 2 else form.expression())

    def table(self, headings: str, rows: Iterable[Sequence[Inline]], count: int, equal: Sequence[int] = ()) -> Table:
        """A table of these rows, out of `count`. The generic game does without a last column of values."""
        kept = tuple(map(tuple, rows))
        width = len(kept[0])
        columns = tuple(equal) if all(column < width for column in equal) else ()
        return Table(self.words.headings(headings)[:width], kept, columns, count - len(kept))

    def some_subsets(self, members: list[int]) -> list[int]:
        """All subsets if they are few, and otherwise one of each of a range of sizes, then the other small ones."""
        small = (mask_of(subset) for size in range(len(members) + 1) for subset in combinations(members, size))
        if 1 << len(members) <= _ROWS:
            return list(small)
        sizes = {round(len(members) * step / (_ROWS_CUT - 1)) for step in range(_ROWS_CUT)}
        chosen = dict.fromkeys([*(mask_of(members[:size]) for size in sizes), *islice(small, _ROWS_CUT)])
        return sorted(islice(chosen, _ROWS_CUT), key=by_size)

    def some_results(self) -> list[int]:
        """All coalitions of the index if they are few, and otherwise the chosen one and some that are not alike."""
        if count_up_to(self.n, self.order) <= _RESULT_ROWS:
            return list(up_to(self.n, self.order))
        unlike = [coalition for coalition, _ in representatives(self.game.classes, self.order)]
        spread = dict.fromkeys([self.chosen, *unlike[:: len(unlike) // _ROWS_CUT or 1]])
        return sorted(islice(spread, _ROWS_CUT), key=by_size)

    def legend(self) -> Iterator[Block]:
        if legend := self.naming.legend:
            shown = tuple(legend[:_LEGEND_ROWS])
            yield self.say("legend.introduction")
            yield Table(self.words.headings("legend.headings"), shown, left_out=len(legend) - len(shown))

    def efficiency(self, value: Callable[[int], list[m.Formula]], headings: str, sentence: str) -> Iterator[Block]:
        coalitions = self.some_results()
        results = ([self.text(coalition), m.IndexOf(coalition), *value(coalition)] for coalition in coalitions)
        table = self.table(headings, results, count_up_to(self.n, self.order), (1, 2))
        if any(decimals := list(map(self._decimal, coalitions))):
            rows = tuple((*row, decimal) for row, decimal in zip(table.rows, decimals, strict=False))
            table = replace(table, header=(*table.header, self.words.text("values.rounded")), rows=rows)
        yield table
        yield self.say(sentence)
        terms = (
            m.add(map(m.IndexOf, of_size(self.n, size)))
            if math.comb(self.n, size) <= WRITTEN_TERMS
            else m.BySize("index", 0, size)
            for size in range(self.order + 1)
        )
        whole = m.Delta(0, self.everyone)
        yield equation(m.add(terms, 16), whole, *self.value(whole))

    def _decimal(self, coalition: int) -> str:
        """For someone who typed decimals: the rounded value, if the exact one is printed as a quotient."""
        value = self.checker.index.at(coalition)
        if not self.game.in_decimals or value.rational is None or has_rounded_number(self.written(value)):
            return ""
        numeral = shortened(value.rational, 4, in_decimals=True, for_example=True)
        return "" if numeral.is_exact else str(numeral)

    def bars(self, source: "Derivation", caption_of_all: str) -> Iterator[Block]:
        coalitions = list(islice(up_to(self.n, self.order), 1, 2000))
        values = plotted([source.checker.index.at(coalition) for coalition in coalitions], source.game)
        if values is None:
            return
        bars = list(zip(coalitions, values, strict=True))
        largest = sorted(bars, key=lambda bar: -abs(bar[1]))[:_ROWS]
        if len(bars) + 1 < count_up_to(self.n, self.order):
            caption = self.words.text("values.largest_of_first", first=len(bars), count=len(largest))
        elif len(largest) < len(bars):
            caption = self.words.text("values.largest", count=len(largest))
        else:
            caption = self.words.text(caption_of_all)
        drawing = bar_figure(self.wording, [bar for bar in bars if bar in largest])
        yield Figure(drawing, self.words.sentences(caption, source.remark))


def plotted(forms: Sequence[LinearForm], game: Game) -> list[Fraction] | None:
    """Numbers for a figure, with every symbol set to 1; None if the values have none there."""
    point = dict.fromkeys(game.symbols, sympy.Integer(1))
    result = []
    for form in forms:
        bounds = (form.rational,) if form.rational is not None else enclose(form.expression(), 4096, point)
        if bounds is None:
            return None
        result.append(Fraction(bounds[0]))
    return result
