"""How a game's players and values are written in formulas."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import sympy

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import Value
from symbolic_st.exact.form import Scalar, scalar
from symbolic_st.exact.text import short_decimal
from symbolic_st.explain.formula import Call, Formula, Number, Power, Quotient, Symbol, add, times
from symbolic_st.games.coalitions import Player

_PLAIN_PLAYER = re.compile(r"(?![ST]$)[A-Za-z0-9]{1,8}")
"""S and T stand for coalitions."""
_PLAIN_SYMBOL = re.compile(r"([A-Za-z]{1,12})_?([0-9]{0,6})")


def is_numbering(names: Sequence[str]) -> bool:
    """Whether the names count up one by one, so that a run of them can be written with dots."""
    first = re.fullmatch(r"(p*)([0-9]{1,4})", names[0]) if names else None
    return first is not None and all(name == f"{first[1]}{int(first[2]) + i}" for i, name in enumerate(names))


class Naming:
    """Only letters and digits go into a formula. Other names are replaced by short ones, which `legend` explains."""

    def __init__(
        self, players: Sequence[Player], symbols: Iterable[sympy.Symbol], reserved: str = "", in_decimals: bool = False
    ) -> None:
        self.in_decimals = in_decimals
        names = [str(player) for player in players]
        is_short = len(names) <= limits.Shown.NAMED_PLAYERS and sum(map(len, names)) <= limits.Shown.NAME_LETTERS
        self.players = tuple(names)
        self.legend: list[tuple[Formula | str, str]] = []
        if not is_numbering(names) and not (is_short and all(map(_PLAIN_PLAYER.fullmatch, names))):
            prefix = ""
            while any(re.fullmatch(rf"{prefix}\d+", name) for name in names):  # No short name may be another's own.
                prefix += "p"
            self.players = tuple(f"{prefix}{position}" for position in range(1, len(names) + 1))
            self.legend = list(zip(self.players, names, strict=True))
        self._symbols: dict[sympy.Expr, Formula] = {}
        ordered = sorted(symbols, key=sympy.default_sort_key)
        written = {symbol: _PLAIN_SYMBOL.fullmatch(symbol.name) for symbol in ordered}
        taken = Counter(match.groups() for match in written.values() if match)
        spare = (("c", str(number)) for number in count(1) if ("c", str(number)) not in taken)
        for symbol, match in written.items():
            if match and match[1] not in set(reserved) and taken[match.groups()] == 1:
                self._symbols[symbol] = Symbol(symbol, match[1], match[2])
            else:
                self._symbols[symbol] = Symbol(symbol, *next(spare))
                self.legend.append((self._symbols[symbol], symbol.name))

    def value(self, value: Value) -> Formula:
        if value.is_Rational:
            return self._number(scalar(value))
        if value.is_Symbol:
            return self._symbols[value]
        if value in (sympy.pi, sympy.E):
            return Symbol(value, "π") if value == sympy.pi else Call(sympy.exp, (Number(1),))
        if value.is_Add:
            return add(map(self.value, sorted(value.args, key=_place)), limits.Shown.TERMS)
        if value.is_Mul or (value.is_Pow and value.exp.is_Rational and value.exp < 0):
            coefficient, rest = value.as_coeff_Mul()
            factors = sorted(sympy.Mul.make_args(rest), key=_place)
            below = [self.value(f.base**-f.exp) for f in factors if f.is_Pow and f.exp.is_Rational and f.exp < 0]
            above = [self.value(f) for f in factors if not (f.is_Pow and f.exp.is_Rational and f.exp < 0)]
            size = abs(coefficient)
            if below:
                node: Formula = Quotient(times(Number(int(size.p)), *above), times(Number(int(size.q)), *below))
            else:
                node = times(self.value(size), *above)
            return add([(-1, node)]) if coefficient < 0 else node
        if value.is_Pow:
            return Power(
                self.value(value.base), Number(scalar(value.exp)) if value.exp.is_Rational else self.value(value.exp)
            )
        if (
            not re.fullmatch("[A-Za-z]+", type(value).__name__)
            or not value.args
            or not all(isinstance(a, sympy.Expr) for a in value.args)
        ):
            raise InputError(f"A value with {brief(type(value).__name__)} in it cannot be typeset. Give it a symbol.")
        return Call(value.func, tuple(map(self.value, value.args)))

    def _number(self, number: Scalar) -> Formula:
        """In decimals, a third of 41.06 is written as just that, which is exact too. Sixths stay sixths."""
        if not self.in_decimals or short_decimal(number):
            return Number(number, self.in_decimals)
        divisor = number.denominator // math.gcd(number.denominator, 10**limits.Shown.DECIMAL_DIGITS)
        dividend = Fraction(abs(number.numerator) * divisor, number.denominator)
        if (
            dividend.denominator in (1, 2, 4)
            or divisor > limits.Shown.DIVISOR_OF_A_DECIMAL
            or not short_decimal(dividend)
        ):
            return Number(number)
        return add([(1 if number > 0 else -1, Quotient(Number(dividend, in_decimals=True), Number(divisor)))])


def _place(term: Value) -> Any:
    return sympy.default_sort_key(term.as_coeff_Mul()[1])
