"""The SHAP formula, worked through on the game of a model."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np
import sympy

from symbolic_st import limits
from symbolic_st.calculus import orders
from symbolic_st.errors import count_text, counted
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import Form
from symbolic_st.exact.text import exact_text
from symbolic_st.explain import figures
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Figure, Heading, Inline, Strong, Table, equation, say
from symbolic_st.explain.naming import Naming
from symbolic_st.explain.worked.story import Story
from symbolic_st.games.coalitions import mask_of, positions
from symbolic_st.games.models.model_game import ModelGame


class ShapStory(Story):
    def __init__(self, game: ModelGame, chosen: int) -> None:
        super().__init__(game, 1, chosen)
        self.model, self.feature = game, self.names[chosen.bit_length() - 1]
        self.others = positions(self.everyone & ~chosen)
        self.known = mask_of(self.others[: (len(self.others) + 1) // 2][:2])
        owners = list(enumerate(game.owners))
        first = sorted(owners, key=lambda pair: not (chosen | self.known) >> pair[1] & 1)[: limits.Shown.DATA_COLUMNS]
        self.columns = sorted(column for column, _ in first)
        shown = [form for c in (self.known, self.known | chosen) for form in self._predictions(c)]
        self.naming = Naming(game.players, game.symbols.union(*(form.symbols for form in shown)), reserved="FIRST")

    def blocks(self) -> Iterator[Block]:
        for section in (self._question, self._replacing, self._subsets, self._weights, self._result):
            yield from section()

    def _question(self) -> Iterator[Block]:
        yield Heading("The question")
        hidden = len(self.model.owners) - len(self.columns)
        yield say(
            "A model makes a prediction for this row. How much of it is due to the feature ",
            Strong(self.feature),
            f"? ({hidden} more columns are not shown.)" if hidden else "?",
        )
        yield Table(self._header(), self._rows(self.everyone)[:1])
        yield from self.legend()

    def _replacing(self) -> Iterator[Block]:
        count, population = self.model.rows.count, self.model.rows.population
        which = (
            f"all {count:,} of them" if population is None else f"a seeded sample of {count:,} out of {population:,}"
        )
        yield Heading("An absent feature is replaced, not missing")
        yield say(
            "A model needs a value in every column. So a feature that is left out takes its values from background "
            f"rows, here {which}. F of a set of features is the mean prediction when those features keep their values "
            f"from our row, shown in bold. With {self.text(self.known)} known:"
        )
        yield from self._mean(self.known)
        yield say("Now ", Strong(self.feature), " is known as well.")
        yield from self._mean(self.known | self.chosen)

    def _mean(self, coalition: int) -> Iterator[Block]:
        predictions, count = list(map(self.written, self._predictions(coalition))), self.model.rows.count
        rows = tuple((*row, prediction) for row, prediction in zip(self._rows(coalition), predictions, strict=False))
        yield Table((*self._header(), "Prediction"), rows, left_out=count - len(rows))
        mean = (
            [m.times(m.Number(Fraction(1, count)), m.add(predictions, keep_zeros=True))]
            if len(predictions) == count
            else []
        )
        yield equation(m.Delta(0, coalition), *mean, *self.value(m.Delta(0, coalition)))

    def _subsets(self) -> Iterator[Block]:
        yield Heading("What the feature adds")
        yield say(
            "What it adds depends on which other features are known already. So take every subset of them "
            f"({counted(1 << len(self.others), 'subset')} in all), and the expected prediction with and without ",
            Strong(self.feature),
            ".",
        )
        rows = map(self._subset_row, self.some_subsets(self.others))
        yield self.table(["Known", "With it", "Without it", "It adds"], rows, 1 << len(self.others))
        yield say("The last column is the discrete derivative. For the case that was worked out above:")
        term = m.Delta(self.chosen, self.known)
        sides = [(1, m.Delta(0, self.known | self.chosen)), (-1, m.Delta(0, self.known))]
        yield equation(term, m.add(sides), *self.value(term))

    def _subset_row(self, at: int) -> list[Inline]:
        terms = m.Delta(0, at | self.chosen), m.Delta(0, at), m.Delta(self.chosen, at)
        return [self.text(at), *(self.worth(term) for term in terms)]

    def _weights(self) -> Iterator[Block]:
        n, total, shares = self.n, math.factorial(self.n), orders.shares_by_size(self.n, 1)
        yield Heading("The weights are shares of the orders")
        yield say(
            f"Let the features become known one by one, in every possible order ({counted(total, 'order')} in all). "
            "A subset counts as often as exactly its features come before ours. They may come in any sequence, and so "
            "may those after ours."
        )
        rows: list[list[Inline]] = []
        for size, share in enumerate(shares):
            before, after = m.Number(math.factorial(size)), m.Number(math.factorial(n - size - 1))
            rows.append(
                [
                    str(size),
                    count_text(math.comb(n - 1, size)),
                    m.Quotient(m.Multiplication((before, after)), m.Number(total)),
                    m.Number(share),
                ]
            )
        yield self.table(["Features known", "Such subsets", "Share of the orders", "Weight"], rows, n, (2, 3))
        arrival = positions(self.known) + positions(self.chosen) + positions(self.everyone & ~self.known & ~self.chosen)
        yield Figure(
            figures.chain_figure(self.names, arrival, self.chosen), "One order in which the features become known."
        )
        yield say("The SHAP value is the weighted sum of what the feature adds.")
        groups: list[list[m.Formula]] = [
            [m.Delta(self.chosen, mask_of(c)) for c in combinations(self.others, size)]
            if n <= 4
            else [m.BySize("derivatives", self.chosen, size)]
            for size in range(n)
        ]

        def weighted(by_size: Sequence[Sequence[m.Formula]]) -> m.Formula:
            sums = (m.Sum(tuple((1, term) for term in terms)) if len(terms) > 1 else terms[0] for terms in by_size)
            return m.add(m.times(m.Number(share), each) for share, each in zip(shares, sums, strict=True))

        formula, values = weighted(groups), weighted([list(map(self.worth, terms)) for terms in groups])
        index = m.IndexOf(self.chosen)
        yield equation(index, formula, m.Evaluated(formula, values), *self.value(index))

    def _result(self) -> Iterator[Block]:
        yield Heading("All features")
        yield say(
            "The others get their values in the same way. The empty set gets the mean prediction on the background."
        )
        rows = ([self.text(c), m.IndexOf(c), *self.value(m.IndexOf(c))] for c in self.some_results())
        yield from self.efficiency(rows, ["Feature", "SHAP value", "Value"], (1, 2))
        yield from self.bars(self)

    def _predictions(self, coalition: int) -> list[Form]:
        return [to_form(prediction, self.model.floats) for prediction in self.model.predictions[coalition]]

    def _header(self) -> tuple[Inline, ...]:
        return tuple(self._title(column) for column in self.columns)

    def _title(self, column: int) -> str:
        owner, name = self.model.owners[column], self.model.rows.columns[column]
        return f"{self.names[owner]} ({name})" if self.model.owners.count(owner) > 1 else self.names[owner]

    def _rows(self, coalition: int) -> tuple[tuple[Inline, ...], ...]:
        """The very rows that the model was given."""
        from_x = np.array([coalition >> owner & 1 for owner in self.model.owners], dtype=bool)
        cells = self.model.rows.mixed_cells(from_x[None], limits.Shown.PREDICTIONS)
        return tuple(
            tuple(Strong(_cell(row[c])) if from_x[c] else _cell(row[c]) for c in self.columns) for row in cells
        )


def _cell(value: object) -> str:
    if isinstance(value, float | np.floating) and len(str(value)) > 9:
        return f"≈ {value:.5g}"
    return exact_text(value) if isinstance(value, sympy.Expr) else str(value)
