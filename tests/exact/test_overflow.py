"""Machine integers wrap around in silence, so each array must be widened before its entries outgrow 64 bits."""

from fractions import Fraction

import numpy as np
import pytest
import sympy

from symbolic_st.exact.form import LinearForm, total
from symbolic_st.exact.layers import Functional, array_layers, form_layers, integer_array

EDGES = [sign * (2**bits + step) for sign in (1, -1) for bits in (62, 63, 64) for step in (-1, 0)]


@pytest.mark.parametrize("edge", EDGES)
def test_a_functional_is_exact_at_the_edge_of_64_bits(edge):
    assert integer_array([1, edge]).tolist() == [1, edge]
    functional = Functional.of({1: 1, 2: edge, 3: edge}, 2)
    for factor in (2, -2, -1, 3, -(2**70), Fraction(-5, 3)):
        assert (functional * factor)[2] == edge * factor
    assert (functional + functional)[2] == 2 * edge
    assert (functional - functional * Fraction(-1, 3))[2] == Fraction(4 * edge, 3)
    assert [functional.on_unanimity_games()[c] for c in range(4)] == [2 * edge + 1, edge + 1, 2 * edge, edge]


def test_zero_times_a_huge_factor_is_zero():
    assert (Functional.of({0: 0}, 1) * 2**70).support() == []


@pytest.mark.parametrize(
    "values",
    [
        np.array([2**63 - 1, -(2**63), 5, -1]),
        np.array([2**64 - 1, 2**64 - 2, 2**63, 0], dtype=np.uint64),
        np.array([2**63 - 1] * 8),
        np.array([-(2**62)] * 7 + [0]),
        np.array([1.7e308, -5e-324, 0.1, -1.7e308]),
        np.array([-1.999999999999] * 8),
    ],
)
def test_the_layers_of_an_array_add_up_to_it(values):
    layers, exact = list(array_layers(values)), [Fraction(value) for value in values.tolist()]
    assert [sum(unit.rational * int(limb[i]) for unit, limb in layers) for i in range(len(values))] == exact
    assert Functional(np.ones(len(values), dtype=np.int64)).apply(layers) == LinearForm.of(sum(exact))


@pytest.mark.parametrize("count", [4, 64])
def test_values_with_few_terms_or_many_are_all_held(count):
    forms = [LinearForm({symbol: i + 1}) for i, symbol in enumerate(sympy.symbols(f"v:{count}"))]
    weighted = Functional(np.arange(count), 3).apply(form_layers(forms))
    assert weighted == total(form * Fraction(i, 3) for i, form in enumerate(forms))


@pytest.mark.parametrize("length", [3, 7, 15])
@pytest.mark.parametrize("value", [np.float64(2**53 - 1), np.uint64(2**64 - 1), np.int64(-(2**63))], ids=str)
def test_the_limbs_of_an_array_of_any_length_add_up_within_64_bits(length, value):
    layers = array_layers(np.full(length, value))
    assert total(unit * int(limb.sum()) for unit, limb in layers) == LinearForm.of(length * int(value))
