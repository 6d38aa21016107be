"""How a game's players, symbols and values are written in formulas."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import sympy

from symbolic_st import limits
from symbolic_st.calculus.notation import Math
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import UNIT, LinearForm, Scalar, scalar
from symbolic_st.exact.layers import Functional
from symbolic_st.exact.text import DECIMAL_DIGITS, short_decimal
from symbolic_st.explain import formula as m
from symbolic_st.explain.document import Block, say
from symbolic_st.explain.rounding import DEFAULT_DIGITS
from symbolic_st.games.coalitions import Player, Roster, by_size
from symbolic_st.games.table import GenericGame

_NAMED_PLAYERS, _NAME_LETTERS = 10, 20  # With more players, or more letters in all their names, they are numbered.
_DIVISOR_OF_A_DECIMAL = 9999  # In a quotient such as 41.06/3.
_PLAIN_PLAYER = re.compile(r"(?![ST]$)[A-Za-z0-9]{1,8}")
"""S and T stand for coalitions."""
_PLAIN_SYMBOL = re.compile(r"([A-Za-z]{1,12})_?([0-9]{0,6})")
_PLAIN_GAME = re.compile("(?![IST]$)[A-Za-z]{1,8}[0-9]{0,2}")
"""I is the index."""


def is_numbering(names: Sequence[str]) -> bool:
    """Whether the names count up one by one, so that a run of them can be written with dots."""
    first = re.fullmatch(r"(p*)([0-9]{1,4})", names[0]) if names else None
    return first is not None and all(name == f"{first[1]}{int(first[2]) + i}" for i, name in enumerate(names))


class Naming:
    """Only letters and digits go into a formula. Other names are replaced by short ones, which `legend` explains."""

    most_terms: int | None = 8
    """Of a sum in a value."""

    def __init__(
        self, players: Sequence[Player], symbols: Iterable[sympy.Symbol], reserved: str = "", in_decimals: bool = False
    ) -> None:
        self.in_decimals = in_decimals
        names = [str(player) for player in players]
        is_short = len(names) <= _NAMED_PLAYERS and sum(map(len, names)) <= _NAME_LETTERS
        self.players = tuple(names)
        self.legend: list[tuple[m.Formula | str, str]] = []
        if not is_numbering(names) and not (is_short and all(map(_PLAIN_PLAYER.fullmatch, names))):
            prefix = ""
            while any(re.fullmatch(rf"{prefix}\d+", name) for name in names):  # No short name may be another's own.
                prefix += "p"
            self.players = tuple(f"{prefix}{position}" for position in range(1, len(names) + 1))
            self.legend = list(zip(self.players, names, strict=True))
        self.symbols: dict[sympy.Expr, m.Formula] = {}
        ordered = sorted(symbols, key=sympy.default_sort_key)
        written = {symbol: _PLAIN_SYMBOL.fullmatch(symbol.name) for symbol in ordered}
        taken = Counter(match.groups() for match in written.values() if match)
        spare = (("c", str(number)) for number in count(1) if ("c", str(number)) not in taken)
        for symbol, match in written.items():
            if match and match[1] not in set(reserved) and taken[match.groups()] == 1:
                self.symbols[symbol] = m.Symbol(symbol, match[1], match[2])
            else:
                self.symbols[symbol] = m.Symbol(symbol, *next(spare))
                self.legend.append((self.symbols[symbol], symbol.name))

    def value(self, value: Value) -> m.Formula:
        if value.is_Rational:
            return self._number(scalar(value))
        if value.is_Symbol:
            return self.symbols[value]
        if value in (sympy.pi, sympy.E):
            return m.Symbol(value, "π") if value == sympy.pi else m.Call(sympy.exp, (m.Number(1),))
        if value.is_Add:
            return m.add(map(self.value, sorted(value.args, key=_place)), self.most_terms)
        if value.is_Mul or (value.is_Pow and value.exp.is_Rational and value.exp < 0):
            coefficient, rest = value.as_coeff_Mul()
            factors = sorted(sympy.Mul.make_args(rest), key=_place)
            below = [self.value(f.base**-f.exp) for f in factors if f.is_Pow and f.exp.is_Rational and f.exp < 0]
            above = [self.value(f) for f in factors if not (f.is_Pow and f.exp.is_Rational and f.exp < 0)]
            size = abs(coefficient)
            if below:
                node: m.Formula = m.Quotient(
                    m.times(m.Number(int(size.p)), *above), m.times(m.Number(int(size.q)), *below)
                )
            else:
                node = m.times(self.value(size), *above)
            return m.add([(-1, node)]) if coefficient < 0 else node
        if value.is_Pow:
            exponent = m.Number(scalar(value.exp)) if value.exp.is_Rational else self.value(value.exp)
            return m.Power(self.value(value.base), exponent)
        has_arguments = value.args and all(isinstance(argument, sympy.Expr) for argument in value.args)
        if not has_arguments or not re.fullmatch("[A-Za-z]+", type(value).__name__):
            raise InputError(f"A value with {brief(type(value).__name__)} in it cannot be typeset. Give it a symbol.")
        return m.Call(value.func, tuple(map(self.value, value.args)))

    def _number(self, number: Scalar) -> m.Formula:
        """A rational as a formula. In decimals, a third of 41.06 is written as 41.06/3, but sixths stay sixths."""
        if not self.in_decimals or short_decimal(number):
            return m.Number(number, self.in_decimals)
        divisor = number.denominator // math.gcd(number.denominator, 10**DECIMAL_DIGITS)
        dividend = Fraction(abs(number.numerator) * divisor, number.denominator)
        if dividend.denominator in (1, 2, 4) or divisor > _DIVISOR_OF_A_DECIMAL or not short_decimal(dividend):
            return m.Number(number)
        return m.add([(1 if number > 0 else -1, m.Quotient(m.Number(dividend, in_decimals=True), m.Number(divisor)))])


def _place(term: Value) -> Any:
    return sympy.default_sort_key(term.as_coeff_Mul()[1])


def value_formula(
    value: Value, in_decimals: bool = False, most: int | None = None, known: Mapping[Value, m.Formula] | None = None
) -> m.Formula | None:
    """A value as a formula. None if it cannot be typeset, or if a symbol that is not `known` needs a new name."""
    if value in (sympy.oo, -sympy.oo):
        return m.add([(1 if value > 0 else -1, m.Written(("∞",)))])
    if isinstance(value, sympy.CRootOf) and value.is_real and (polynomial := value_formula(value.expr)):
        near = m.decimal(str(value.evalf(DEFAULT_DIGITS)))
        return m.Written((m.Word("the root of "), m.BREAK, polynomial, m.BREAK, m.Word(" near "), near))
    given = {symbol: known[symbol] for symbol in value.free_symbols if known and symbol in known}
    naming = Naming((), value.free_symbols - given.keys(), in_decimals=in_decimals)
    if naming.legend or value.has(sympy.CRootOf) or value.atoms(sympy.Symbol) != value.free_symbols:
        return None
    naming.symbols |= given
    naming.most_terms = most
    try:
        return naming.value(value)
    except InputError:
        return None


class GenericValues:
    """Values in the symbols of generic games, written as the sums of derivatives that they are.

    A game whose name cannot stand in a formula is called F1, F2 and so on, by its place.
    """

    def __init__(self, roster: Roster, names: Sequence[str]) -> None:
        self.n = roster.n
        are_plain = all(map(_PLAIN_GAME.fullmatch, names))
        self.names = [name if are_plain else f"F{place}" for place, name in enumerate(names, 1)]
        renamed = [] if are_plain else zip(self.names, names, strict=True)
        self.legend: list[Block] = [say(m.Variable(short), f" stands for the game {name}.") for short, name in renamed]
        games = [GenericGame(roster, name) for name in names]
        self._symbols = {
            game.at(coalition).expression(): m.Delta(0, coalition, name)
            for game, name in zip(games, self.names, strict=True)
            for coalition in range(1 << roster.n)
        }

    @staticmethod
    def in_forms(roster: Roster, forms: Iterable[LinearForm]) -> "GenericValues":
        """The writer for the games whose values occur in the forms, as symbols with names such as F(1,2)."""
        symbols = {symbol for form in forms for symbol in form.symbols}
        names = {symbol.name.partition("(")[0] for symbol in symbols if symbol.name.endswith(")")}
        if roster.n > limits.GENERIC_TABLE_PLAYERS or len(names) > limits.CONJECTURE_GAMES:
            names = set()
        return GenericValues(roster, [name for name in sorted(names) if GenericGame(roster, name).terms & symbols])

    def written(self, form: LinearForm, in_decimals: bool = False) -> m.Formula | Math:
        """A value as a formula. Each game's part is in its values or in its dividends, whichever are fewer."""
        if form.rational is not None or not form.coefficients.keys() - {UNIT} <= self._symbols.keys():
            value = export(form)
            return value_formula(value, in_decimals, known=self._symbols) or Math(value, in_decimals=in_decimals)
        terms = [term for name in self.names for term in self._part(form, name)]
        return m.combination([*terms, (form.coefficients.get(UNIT, 0), m.Number(1))])

    def _part(self, form: LinearForm, name: str) -> list[tuple[Scalar, m.Formula]]:
        found = ((self._symbols.get(term), weight) for term, weight in form.coefficients.items())
        values = {each.at: weight for each, weight in found if each and each.game == name}
        if len(values) > 1:
            dividends = Functional.of(values, self.n).on_unanimity_games()
            if len(carriers := sorted(dividends.support(), key=by_size)) < len(values):
                return [(dividends[carrier], m.Delta(carrier, 0, name)) for carrier in carriers]
        return [(values[at], m.Delta(0, at, name)) for at in sorted(values, key=by_size)]
