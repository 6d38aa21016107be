"""The fast kernels for tables, against the definition of the sums and against plain Python integers."""

import copy
from fractions import Fraction

import numpy as np
import pytest
import sympy

import symbolic_st as sst
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.layers import array_places, entries, layered, machine_layers, object_array
from symbolic_st.games import folding, from_vector, ranked
from symbolic_st.games.coalitions import count_up_to, positions, sizes, up_to
from symbolic_st.games.game import weighted_one_by_one
from symbolic_st.indices.known import KNOWN

INTEGERS = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]


def assert_sums_are_exact(values, order, only=None):
    """Against Σ_T δ_S F(T) by size, written as a signed sum over the whole table."""
    game = from_vector(values, "binary")
    exact = [Fraction(value) for value in np.asarray(values).tolist()]
    ((unit, integers),) = layered([LinearForm.of(value) for value in exact]) or [(LinearForm.of(1), [0] * len(exact))]
    cube, layers = object_array(integers).reshape((2,) * game.n), game.derivative_sums(order, only)
    for coalition in up_to(game.n, order) if only is None else [only]:
        derivatives = cube
        for player in positions(coalition):
            derivatives = np.diff(derivatives, axis=game.n - 1 - player)
        others = game.n - coalition.bit_count()
        expected = np.zeros(others + 1, dtype=object)
        np.add.at(expected, sizes(others), derivatives.ravel())
        found = entries([(u, sums[coalition].tolist()) for u, sums in layers], others + 1)
        assert found == [unit * number for number in expected], f"S = {coalition:b}"


def is_folded(values, order):
    return folding.plan(values.dtype, array_places(values), len(values).bit_length() - 1, order) is not None


def normal(n):
    return np.random.default_rng(n).normal(size=2**n)


@pytest.mark.slow
@pytest.mark.parametrize(("n", "order"), [(n, order) for n in (1, 3, 6, 7, 9, 10) for order in range(n + 1)])
def test_every_order(n, order):
    assert_sums_are_exact(normal(n), order)
    assert_sums_are_exact([Fraction(c**5 % 101 - 50, c % 97 + 1) for c in range(2**n)], order)


@pytest.mark.slow
@pytest.mark.parametrize(("n", "order"), [(11, 1), (11, 2), (12, 3), (13, 2)])
@pytest.mark.parametrize("slab", [5, 7, 12])
def test_groups_within_a_slab_across_its_edge_and_beyond_it(n, order, slab, monkeypatch):
    for module in "ranked", "folding":
        monkeypatch.setattr(f"symbolic_st.games.{module}.SLAB_PLAYERS", slab)
    monkeypatch.setattr(ranked, "_FIRST_PLAYERS", 4)
    values = normal(n) * np.logspace(-20, 20, 2**n)
    assert is_folded(values, order)
    assert_sums_are_exact(values, order)
    for only in 0, 1, 1 << (n - 1), 0b100001, 0b100010001:
        assert_sums_are_exact(values, only.bit_count(), only)


@pytest.mark.parametrize(("n", "order"), [(15, 4), (18, 5), (21, 2), (21, 6)])
@pytest.mark.slow
def test_a_large_table_folded_and_not(n, order, monkeypatch):
    values = normal(n).astype(np.float32)
    monkeypatch.setattr("symbolic_st.games.folding._FOLDED_CELLS", 2**26)
    assert is_folded(values, order)
    game = from_vector(values, "binary")
    folded = game.derivative_sums(order)
    for coalition in list(up_to(n, order))[:: count_up_to(n, order) // 7]:
        plain = ranked.sums_of_layers(game.layers(), order, coalition)
        assert entries(ranked.integrand(folded, coalition), n + 1) == entries(ranked.integrand(plain, coalition), n + 1)


@pytest.mark.parametrize("exponent", [-1074, -1040, -1022, -960, -930, -900, 0, 960, 1000, 1015, 1017, 1020])
@pytest.mark.parametrize("order", [1, 2])
def test_floats_of_every_size(exponent, order):
    values = np.ldexp(normal(9), exponent)
    with np.errstate(all="raise"):
        assert_sums_are_exact(values, order)


def test_both_ends_of_the_range_are_left_to_the_plain_kernel():
    assert [is_folded(np.ldexp(normal(9), e), 2) for e in (-1000, -900, 1000, 1020)] == [False, True, True, False]
    values = normal(9)
    values[:4] = np.finfo(float).max, -np.finfo(float).max, 5e-324, -0.0
    assert_sums_are_exact(values, 2)


@pytest.mark.parametrize(("n", "order"), [(6, 1), (12, 1), (12, 2), (18, 1), (18, 2), (20, 1)])
@pytest.mark.parametrize("size", [np.nextafter(1, 0), 1 - 2.0**-41, 1 - 2.0**-43, 0.5 + 2.0**-44 - 2.0**-53])
def test_the_largest_sums_that_a_limb_can_have(n, order, size):
    """The signs are those of δ_S, so that nothing cancels."""
    coalition = 2**order - 1
    values = np.where(np.bitwise_count(~np.arange(2**n) & coalition) % 2, -size, size)
    layers = from_vector(values, "binary").derivative_sums(order)
    found = entries([(unit, sums[coalition].tolist()) for unit, sums in layers], n - order + 1)
    assert found == [LinearForm.of(Fraction(size) * 2**order * int(count)) for count in np.bincount(sizes(n - order))]


@pytest.mark.parametrize("dtype", [*INTEGERS, np.bool_, np.float16, np.float32, np.float64])
def test_every_type_over_its_whole_range(dtype):
    values = np.frombuffer(np.random.default_rng(0).bytes(2**9 * np.dtype(dtype).itemsize), dtype).copy()
    if dtype in INTEGERS:
        values[:2] = np.iinfo(dtype).min, np.iinfo(dtype).max
    values = values.view(np.uint8) > 127 if dtype is np.bool_ else np.where(np.isfinite(values), values, dtype(0))
    for order in 1, 2, 3:
        assert_sums_are_exact(values, order)
    assert_sums_are_exact(np.zeros_like(values), 2)


@pytest.mark.parametrize("edge", [2**53 - 1, 2**53, 2**53 + 1, -(2**53) + 1, -(2**53) - 1])
def test_integers_at_the_edge_of_a_double(edge):
    assert_sums_are_exact(edge - np.sign(edge) * (np.arange(2**9) % 5), 2)


@pytest.mark.parametrize("bits", [0, 1, 47, 48, 49, 63, 64, 95, 96, 97, 383, 384, 385])
def test_integers_at_the_edge_of_a_limb(bits):
    integers = [2**bits - 1, 1 - 2**bits, -(2**bits // 2), 0] * 2**7
    layers = machine_layers(LinearForm.of(1), object_array(integers))
    assert entries([(unit, limb.tolist()) for unit, limb in layers], 4) == list(map(LinearForm.of, integers[:4]))
    assert_sums_are_exact(object_array(integers), 2)


def test_fractions_of_numpy_integers_do_not_wrap_around():
    values = [Fraction(np.int64(2**62 - c), np.int64(2 * c + 3)) for c in range(8)]
    plain = [Fraction(2**62 - c, 2 * c + 3) for c in range(8)]
    assert sst.shapley_taylor(from_vector(values, "binary"), 2) == sst.shapley_taylor(from_vector(plain, "binary"), 2)


def test_a_value_that_is_not_finite_is_found_in_any_slab():
    for bad in np.nan, -np.inf:
        with pytest.raises(sst.InputError, match="is not finite"):
            from_vector(np.append(np.ones(2**17 - 1), bad), "binary")


GAMES = {
    "floats": lambda: from_vector(normal(6), "binary"),
    "zeros": lambda: from_vector(["0"] * 8, "binary"),
    "fractions": lambda: from_vector([Fraction(c**3 % 17, c + 1) for c in range(32)], "binary"),
    "symbols": lambda: from_vector([f"{c}*a/3 + b**{c % 3} + log(2)" for c in range(16)], "binary"),
    "generic": lambda: sst.games.generic(4),
}


@pytest.mark.parametrize("kind", GAMES)
def test_weighing_all_at_once_equals_weighing_each_integrand(kind):
    game = GAMES[kind]()
    symbolic = [to_form(sympy.Symbol("a") ** (j % 2) / (j + 1) + j) for j in range(game.n + 1)]
    for order in range(1, game.n + 1):
        each = [lambda size, i=index, k=order: i.weights(game.n, k, size) for index in KNOWN if index.takes(order)]
        for weights in [*each, lambda size: symbolic[size:]]:
            fast, plain = game.weighted(order, weights), weighted_one_by_one(game.integrand, weights)
            assert all(fast(coalition) == plain(coalition) for coalition in up_to(game.n, order))
    assert sst.shapley_taylor(copy.deepcopy(game), 2) == sst.shapley_taylor(game, 2)


def test_a_few_lookups_do_not_wait_for_a_slow_pass(monkeypatch):
    game = from_vector(normal(12), "binary")
    expected, passes = dict(sst.shapley_taylor(game, 8)), []
    right = game.derivative_sums
    monkeypatch.setattr(game, "derivative_sums", lambda order, only=None: passes.append(only) or right(order, only))
    result = sst.shapley_taylor(game, 8)
    assert (result[1], result[2]) == (expected[1,], expected[2,])
    assert dict(result) == expected
    assert passes == [1, 2, None]
