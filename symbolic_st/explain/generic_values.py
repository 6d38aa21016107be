"""Values in the symbols of generic games, written as the sums of derivatives that they are."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from symbolic_st import limits
from symbolic_st.exact.convert import export
from symbolic_st.exact.form import UNIT, Form, Scalar
from symbolic_st.exact.layers import Functional
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import ExactValue
from symbolic_st.explain.exact_formulas import value_formula, whole_sum
from symbolic_st.games.coalitions import Roster, by_size
from symbolic_st.games.table import GenericGame

_PLAIN_NAME = re.compile("(?![IST]$)[A-Za-z]{1,8}[0-9]{0,2}")
"""I is the index, and S and T stand for coalitions."""


class GenericValues:
    """A game whose name cannot stand in a formula is called F1, F2 and so on, by its place."""

    def __init__(self, roster: Roster, names: Sequence[str]) -> None:
        self.n = roster.n
        are_plain = all(map(_PLAIN_NAME.fullmatch, names))
        self.names = [name if are_plain else f"F{place}" for place, name in enumerate(names, 1)]
        self.renamed = [] if are_plain else list(zip(self.names, names, strict=True))
        games = [GenericGame(roster, name) for name in names]
        self._symbols = {
            game.at(coalition).expression(): m.Delta(0, coalition, name)
            for game, name in zip(games, self.names, strict=True)
            for coalition in range(1 << roster.n)
        }

    @staticmethod
    def in_forms(roster: Roster, forms: Iterable[Form]) -> "GenericValues":
        """For the games whose values occur in the forms. Each such symbol is named as in F(1,2)."""
        symbols = set(chain.from_iterable(form.symbols for form in forms))
        names = {symbol.name.partition("(")[0] for symbol in symbols if symbol.name.endswith(")")}
        if roster.n > limits.GENERIC_TABLE_PLAYERS or len(names) > limits.CONJECTURE_GAMES:
            names = set()
        return GenericValues(roster, [name for name in sorted(names) if GenericGame(roster, name).terms & symbols])

    def written(self, form: Form, in_decimals: bool = False) -> m.Formula | ExactValue:
        """Each game's part is written in its values or in its dividends, whichever are fewer."""
        if form.rational is not None or not form.coefficients.keys() - {UNIT} <= self._symbols.keys():
            value = export(form)
            return value_formula(value, in_decimals, self._symbols) or ExactValue(value, in_decimals)
        terms = [term for name in self.names for term in self._part(form, name)]
        return whole_sum([*terms, (form.coefficients.get(UNIT, 0), m.Number(1))])

    def _part(self, form: Form, name: str) -> list[tuple[Scalar, m.Formula]]:
        found = ((self._symbols.get(term), weight) for term, weight in form.coefficients.items())
        values = {each.at: weight for each, weight in found if each and each.game == name}
        if len(values) > 1:
            dividends = Functional.of(values, self.n).on_unanimity_games()
            if len(carriers := sorted(dividends.support(), key=by_size)) < len(values):
                return [(dividends[carrier], m.Delta(carrier, 0, name)) for carrier in carriers]
        return [(values[at], m.Delta(0, at, name)) for at in sorted(values, key=by_size)]
