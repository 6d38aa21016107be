"""The forecast for a table: one pass of the kernel, and then each value, as far as the SymPy object that users get.

The constants are seconds, fitted by `benchmarks/table_forecast.py`. A digit is 30 bits of a Python integer.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from symbolic_st import limits
from symbolic_st.exact.algebra import denominators
from symbolic_st.exact.form import UNIT, Form, Scalar, Term
from symbolic_st.exact.layers import Places
from symbolic_st.games.folding import Folding

_MACHINE_ADDITION = 2.6e-9
_INTEGER_ADDITION = 5e-8
_FORM_ADDITION = 2e-6
_TERM_ADDITION = 3e-7
_FRACTION_ADDITION = 2.2e-6
_DIGIT_STEP = 1.3e-9
_ROW = 2.5e-6  # To keep the sums of one S in one layer, and to weigh them.
_VALUE = 1e-5
_EXPORTED_TERM = 4e-5
_TERMS_IN_SYMPY_CACHE = 2**10
_JOINED_VALUE = 2.2e-3  # Times the square root of the number of terms over the common denominator.


@dataclass(frozen=True)
class Costs:
    """What a table costs, in seconds."""

    reading: float
    """To make its layers."""
    addition: float
    """To add two entries, in all layers."""
    value: float
    """To turn the sums of one S into a value."""
    layers: int = 1
    folding: Folding | None = None
    terms: int = 0
    """How many there are, if the entries are forms. A sum of forms grows until it has them all."""
    terms_in_an_entry: float = 0
    term_addition: float = 0

    def at_once(self, n: int, order: int) -> float:
        """One pass for every S of at most `order` players."""
        tables = order + 1 if self.folding else 1
        rows = self.layers * sum(math.comb(n, size) for size in range(order + 1))
        return self.reading + tables * self._taking_out(n, order) + rows * _ROW / 5

    def alone(self, n: int) -> float:
        """One pass for one S."""
        return self.reading + self._taking_out(n, 0)

    def _taking_out(self, n: int, order: int) -> float:
        folded = self.folding.group_size if self.folding else 0
        seconds = 0.0
        for out in range(1, n - folded + 1):
            for size in range(min(order, out) + 1):
                sizes = folded + out - size + 1
                terms = min(self.terms, self.terms_in_an_entry * 2**out / sizes)
                sums = math.comb(out, size) * sizes << (n - folded - out)
                seconds += sums * (self.addition + terms * self.term_addition)
        return seconds


def of_array(places: Places, n: int, folding: Folding | None) -> Costs:
    bits = places.top - places.bottom
    limbs = len(folding.limb_places) if folding else math.ceil(bits / (62 - n))
    reading = (2e-9 * (folding.order + 2) if folding else 1.5e-8) * limbs * 2**n
    return Costs(reading, limbs * _MACHINE_ADDITION, _VALUE + limbs * _ROW, limbs, folding)


def of_fractions(numerators: Sequence[int], denominators: Sequence[int], n: int) -> Costs:
    """One layer of 2^n entries, of which those that are not given are 0."""
    distinct = set(denominators)
    common = _digits(_common_bits(distinct))
    numerator = _digits(max(map(int.bit_length, numerators)))
    lengths = sum(_digits(denominator.bit_length()) + 4 for denominator in distinct)
    reading = 3e-7 * 2**n + _DIGIT_STEP * common * (2 * lengths + len(numerators) * numerator)
    digits = common + max(numerator - _digits(max(distinct).bit_length()), 0)
    value = _VALUE + _DIGIT_STEP * digits * (common + 2 * n)
    if 30 * digits <= limits.Default.BITS_AS_LIMBS and 2**n >= limits.Default.CELLS_AS_LIMBS:
        limbs = math.ceil(30 * digits / (58 - n))
        return Costs(reading, limbs * _MACHINE_ADDITION, value + limbs * _ROW, limbs)
    return Costs(reading, _INTEGER_ADDITION + _DIGIT_STEP * digits, value + _ROW)


def of_forms(forms: Sequence[Form], n: int) -> Costs:
    columns: dict[Term, list[Scalar]] = {}
    for form in forms:
        for term, coefficient in form.coefficients.items():
            columns.setdefault(term, []).append(coefficient)
    each = [of_fractions([c.numerator for c in cs], [c.denominator for c in cs], n) for cs in columns.values()]
    held = sum(map(len, columns.values()))
    value = _VALUE + _export(columns.keys()) + sum(costs.value for costs in each)
    if len(columns) <= limits.Default.TERMS_AS_LAYERS:
        reading = 7e-7 * held + sum(costs.reading for costs in each)
        return Costs(reading, sum(costs.addition for costs in each), value, sum(costs.layers for costs in each))
    has_fractions = any(type(c) is not int for column in columns.values() for c in column)
    term_addition = _FRACTION_ADDITION if has_fractions else _TERM_ADDITION
    value += term_addition * min(held, n * len(columns))
    return Costs(2e-7 * held, _FORM_ADDITION, value, 1, None, len(columns), held / 2**n, term_addition)


def of_symbols(n: int) -> Costs:
    """A table with a symbol of its own in each entry."""
    return Costs(1e-6 * 2**n, _FORM_ADDITION, _VALUE * 2**n + _sum_in_sympy(2**n), 1, None, 2**n, 1, _TERM_ADDITION)


def _export(terms: Collection[Term]) -> float:
    """To make a SymPy object of a value with these terms. Quotients are joined, if that leaves them short."""
    seconds = _sum_in_sympy(sum(term is not UNIT for term in terms))
    powers: dict[Term, int] = {}
    for term in terms:
        for base, power in ({} if term.is_Atom else denominators(term)).items():
            powers[base] = max(power, powers.get(base, 0))
    if not 0 < len(powers) <= limits.Shown.DENOMINATORS_JOINED:
        return seconds
    joined = len(terms) * math.prod(math.comb(len(base.args) + power - 1, power) for base, power in powers.items())
    return seconds + (_JOINED_VALUE * math.sqrt(joined) if joined <= limits.Shown.JOINED_TERMS else 0)


def _sum_in_sympy(terms: int) -> float:
    return terms * (_EXPORTED_TERM if terms <= _TERMS_IN_SYMPY_CACHE else 2.5 * _EXPORTED_TERM)


def _common_bits(distinct: Collection[int]) -> float:
    """The length of the least common multiple. If that is slow to find, it is taken to grow as it has begun."""
    common, seen, steps = 1, 0, 0.0
    for denominator in distinct:
        steps += _digits(common.bit_length()) * _digits(denominator.bit_length())
        if steps > limits.Effort.DENOMINATOR_STEPS and seen:
            return common.bit_length() / seen * sum(map(int.bit_length, distinct))
        common, seen = math.lcm(common, denominator), seen + denominator.bit_length()
    return common.bit_length()


def _digits(bits: float) -> float:
    return max(bits / 30, 1)
