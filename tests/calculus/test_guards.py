"""Questions that have no answer, and would get a wrong one if they were not refused."""

import pytest

import symbolic_st as sst
from symbolic_st.calculus.derivative import in_derivatives
from symbolic_st.calculus.lattice import chains_on_arrays
from symbolic_st.calculus.multilinear import Extension
from symbolic_st.exact.layers import Functional
from symbolic_st.games import from_vector

GAME = from_vector([3, 1, 4, 7], "binary")


@pytest.mark.parametrize("point", [(1,), (1, 1, 1)])
def test_the_extension_takes_one_coordinate_for_each_player(point):
    with pytest.raises(sst.InputError, match="one value for each"):
        sst.multilinear_extension(GAME)(*point)


@pytest.mark.parametrize("side", [sst.permutation_average, sst.integral_remainder])
def test_neither_side_of_the_theorem_takes_the_empty_set(side):
    with pytest.raises(sst.InputError, match="at least one player"):
        side(GAME, ())


def test_chains_are_not_counted_where_their_number_would_overflow():
    with pytest.raises(sst.LimitError):
        chains_on_arrays(21)


def test_a_polynomial_with_a_variable_left_is_not_a_value():
    extension = Extension(GAME)
    for variable in (*extension.x, extension.t, extension.u, extension.a):
        with pytest.raises(ValueError, match="A variable is left"):
            extension.value(variable + 1)


@pytest.mark.parametrize(
    ("coefficients", "terms"),
    [
        ({0: -2, 1: 2}, [(2, (1,), ())]),
        ({2: -5, 3: 5}, [(5, (1,), (2,))]),
        ({0: 1, 1: 2}, [(1, (), ()), (2, (), (1,))]),
    ],
)
def test_a_sum_is_written_in_derivatives_only_if_it_is_a_sum_of_them(coefficients, terms):
    expansion = in_derivatives(Functional.of(coefficients, 2), 1, GAME.roster)
    assert [(term.weight, term.coalition, term.at) for term in expansion] == terms


@pytest.mark.parametrize("order", [3, 4])
def test_the_remainder_of_a_high_order_is_what_the_terms_leave(order):
    expansion = sst.taylor_expansion(sst.games.from_dividends({(1, 2, 3, 4): 7}), order)
    assert (sum(expansion.terms), expansion.remainder) == (0, 7 * expansion.t**4)
