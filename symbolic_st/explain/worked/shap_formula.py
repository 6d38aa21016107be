"""The SHAP formula, worked through on the game of a model."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import numpy as np
import sympy

from symbolic_st.calculus import orders
from symbolic_st.errors import count_text
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.text import TYPED_DIGITS, exact_text
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, Equation, Figure, Inline, Strong, Table, equation
from symbolic_st.explain.figures.lattices import chain_figure
from symbolic_st.explain.language import Words
from symbolic_st.explain.naming import Naming
from symbolic_st.explain.rounding import rounded
from symbolic_st.explain.worked.derivation import Derivation
from symbolic_st.games.coalitions import mask_of, positions
from symbolic_st.models.model_game import SHOWN_PREDICTIONS, ModelGame

_DATA_COLUMNS = 6  # Of the rows that a model is given.


class ShapDerivation(Derivation):
    def __init__(self, game: ModelGame, chosen: int, words: Words) -> None:
        super().__init__(game, 1, chosen, words)
        self.title = words.text("shap.title")
        self.model, self.feature = game, Strong(self.names[chosen.bit_length() - 1])
        self.others = positions(self.everyone & ~chosen)
        self.known = mask_of(self.others[: (len(self.others) + 1) // 2][:2])
        owners = list(enumerate(game.owners))
        first = sorted(owners, key=lambda pair: not (chosen | self.known) >> pair[1] & 1)[:_DATA_COLUMNS]
        self.columns = sorted(column for column, _ in first)
        shown = [form for c in (0, self.known, self.known | chosen) for form in self._predictions(c)]
        symbols = game.symbols.union(*(form.symbols for form in shown))
        self.naming = Naming(game.players, symbols, "FIRST", game.in_decimals)

    def blocks(self) -> Iterator[Block]:
        for section in (self._question, self._replacing, self._subsets, self._weights, self._result):
            yield from section()

    def _question(self) -> Iterator[Block]:
        yield self.heading("shap.question")
        hidden = len(self.model.owners) - len(self.columns)
        sentences = ["shap.question.row", "shap.question.hidden_columns"] if hidden else ["shap.question.row"]
        yield self.say(*sentences, count=hidden)
        prediction, mean = self.worth(m.Delta(0, self.everyone)), self.worth(m.Delta(0, 0))
        yield Table(self._header(), ((*self._rows(self.everyone)[0], prediction),))
        yield self.say("shap.question.question", prediction=prediction, mean=mean, feature=self.feature)
        yield from self.legend()

    def _replacing(self) -> Iterator[Block]:
        count, population = self.model.rows.count, self.model.rows.population
        rows = "shap.replacing.all_rows" if population is None else "shap.replacing.sampled_rows"
        yield self.heading("shap.replacing")
        sentences = [rows] if self.model.rows.weights is None else [rows, "shap.replacing.weighted"]
        yield self.say(*sentences, "shap.replacing.background", count=count, population=population or count)
        yield from self._mean(0)
        if self.known:
            yield self.say("shap.replacing.known", known=self.text(self.known))
            yield from self._mean(self.known)
        yield self.say("shap.replacing.known_too", feature=self.feature)
        yield from self._mean(self.known | self.chosen)

    def _mean(self, coalition: int) -> Iterator[Block]:
        predictions, count = list(map(self.written, self._predictions(coalition))), self.model.rows.count
        header = self._header()
        rows = tuple((*row, prediction) for row, prediction in zip(self._rows(coalition), predictions, strict=False))
        if (weights := self.model.rows.weights) is None:
            mean = m.times(m.Number(Fraction(1, count)), m.add(predictions, keep_zeros=True))
        else:
            whole = sum(weights)
            shares = [m.Number(Fraction(weight, whole)) for weight in weights[: len(predictions)]]
            header = (*header, self.words.text("shap.replacing.share"))
            rows = tuple((*row, share) for row, share in zip(rows, shares, strict=False))
            mean = m.add((m.times(*pair) for pair in zip(shares, predictions, strict=True)), keep_zeros=True)
        yield Table(header, rows, left_out=count - len(rows))
        written_out = [mean] if len(predictions) == count else []
        yield equation(m.Delta(0, coalition), *written_out, *self.value(m.Delta(0, coalition)))

    def _subsets(self) -> Iterator[Block]:
        count = 1 << len(self.others)
        yield self.heading("shap.subsets")
        yield self.say("shap.subsets.introduction", count=count, feature=self.feature)
        yield self.table("shap.subsets.headings", map(self._subset_row, self.some_subsets(self.others)), count)
        yield self.say("shap.subsets.derivative")
        term = m.Delta(self.chosen, self.known)
        sides = [(1, m.Delta(0, self.known | self.chosen)), (-1, m.Delta(0, self.known))]
        yield equation(term, m.add(sides), *self.value(term))

    def _subset_row(self, at: int) -> list[Inline]:
        terms = m.Delta(0, at | self.chosen), m.Delta(0, at), m.Delta(self.chosen, at)
        return [self.text(at), *(self.worth(term) for term in terms)]

    def _weights(self) -> Iterator[Block]:
        n, total, shares = self.n, math.factorial(self.n), orders.shares_by_size(self.n, 1)
        yield self.heading("shap.weights")
        yield self.say("shap.weights.introduction", count=total)
        letter = m.Symbol(sympy.Integer(n), "n")
        yield self.say("shap.weights.formula", n=letter, players=n, known=self.text(self.known))
        size, known = m.Size(m.Lettered(self.known, "S")), len(positions(self.known))
        in_letters = _weight(size, m.add([letter, (-1, size), m.Number(-1)]), letter)
        weights = [_weight(m.Number(before), m.Number(n - before - 1), m.Number(n)) for before in range(n)]
        yield Equation((in_letters, weights[known], m.Number(shares[known])), is_preview=True)
        rows = ([str(s), count_text(math.comb(n - 1, s)), weights[s], m.Number(shares[s])] for s in range(n))
        yield self.table("shap.weights.headings", rows, n, (2, 3))
        arrival = positions(self.known) + positions(self.chosen) + positions(self.everyone & ~self.known & ~self.chosen)
        chain = chain_figure(self.wording, arrival, self.chosen, "shap.chain")
        yield Figure(chain, self.words.text("shap.weights.caption"))
        yield self.say("shap.weights.sum")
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
        yield self.heading("shap.result")
        yield self.say("shap.result.introduction")
        yield from self.efficiency(
            lambda coalition: self.value(m.IndexOf(coalition)), "shap.result.headings", "shap.result.efficiency"
        )
        yield from self.bars(self, "shap.result.caption")

    def _predictions(self, coalition: int) -> list[LinearForm]:
        return [to_form(prediction, self.model.floats) for prediction in self.model.predictions[coalition]]

    def _header(self) -> tuple[Inline, ...]:
        return (*map(self._column_title, self.columns), self.words.text("shap.question.prediction"))

    def _column_title(self, column: int) -> str:
        owner, name = self.model.owners[column], self.model.rows.columns[column]
        return f"{self.names[owner]} ({name})" if self.model.owners.count(owner) > 1 else self.names[owner]

    def _rows(self, coalition: int) -> tuple[tuple[Inline, ...], ...]:
        """The very rows that the model was given."""
        from_x = np.array([coalition >> owner & 1 for owner in self.model.owners], dtype=bool)
        cells = self.model.rows.mixed(from_x[None]).rows(0, SHOWN_PREDICTIONS).cells
        return tuple(
            tuple(Strong(_cell(row[c])) if from_x[c] else _cell(row[c]) for c in self.columns) for row in cells
        )


def _weight(before: m.Formula, after: m.Formula, everyone: m.Formula) -> m.Formula:
    """The share of the orders in which some features come before ours, and the others after it."""
    first, second, whole = (m.Call(sympy.factorial, (count,)) for count in (before, after, everyone))
    return m.Quotient(m.Multiplication((first, second)), whole)


def _cell(value: object) -> str:
    """A number as it was typed. A float with more digits than people type is the result of some calculation."""
    if isinstance(value, float | np.floating) and math.isfinite(value):
        shortest = Decimal(str(value))
        if len(shortest.normalize().as_tuple().digits) > TYPED_DIGITS:
            return str(rounded(sympy.Rational(*shortest.as_integer_ratio()), 5, for_example=True))
    return exact_text(value) if isinstance(value, sympy.Expr) else str(value)
