import ast
import inspect
import math
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbolic_st as sst
from symbolic_st.calculus import lattice, multilinear, orders
from symbolic_st.exact.form import LinearForm
from symbolic_st.exact.text import exact_text
from symbolic_st.games.coalitions import Roster
from tests import support
from tests.support import games, games_and_orders, same, subsets, symbolic


def written_out(game, variables):
    pairs = list(zip(game.players, variables, strict=True))
    return sum(game[c] * math.prod(x if p in c else 1 - x for p, x in pairs) for c in subsets(game.players))


@given(games(max_players=4), st.data())
def test_delta_is_the_alternating_sum(game, data):
    coalition = data.draw(st.sets(st.sampled_from(game.players)))
    at = data.draw(st.sets(st.sampled_from(game.players))) - coalition
    assert sst.delta(game, coalition, at=at) == support.delta(game, coalition, at)
    assert sst.interactions(game, "Moebius")[coalition] == support.delta(game, coalition)


def test_delta_refuses_an_overlap():
    with pytest.raises(sst.InputError, match=r"both contain \{2\}"):
        sst.delta(sst.games.generic(3), {1, 2}, at={2, 3})


@given(games(symbolic, max_players=3))
def test_the_extension_and_its_derivatives_are_those_of_sympy(game):
    f = sst.multilinear_extension(game)
    expected = written_out(game, f.variables)
    assert same(f.expression, expected)
    assert same(f.partial([1]), expected.diff(f.variables[0]))
    assert same(f.diagonal([1]), expected.diff(f.variables[0]).subs(dict.fromkeys(f.variables, f.t)))
    assert same(f(*[Fraction(1, 3)] * game.n), f.diagonal().subs(f.t, Fraction(1, 3)))


def test_variables_are_never_the_users_symbols():
    f = sst.multilinear_extension(sst.games.from_vector(["t", "x1"], "binary"))
    symbols = (f.expression + f.diagonal()).free_symbols
    assert len(symbols) == len(set(map(exact_text, symbols))) == 4


def test_variables_are_the_same_in_every_call_unless_the_game_holds_them():
    f, g = (sst.multilinear_extension(sst.games.from_vector(values, "binary")) for values in (["t", "x1"], [0, 1]))
    assert (f.variables, f.t) == (g.variables, g.t) == (g.variables, sst.taylor_expansion(g.game, 1).t)
    again = sst.multilinear_extension(sst.games.from_vector([0, f.t], "binary"))
    assert again.t != f.t and again.diagonal() == again.t * f.t


@given(games_and_orders(symbolic, max_players=3), st.sampled_from([0, Fraction(1, 2), support.t]))
def test_taylor_terms_and_remainder(case, about):
    game, order = case
    expansion = sst.taylor_expansion(game, order, about)
    g, t = expansion.diagonal, expansion.t
    assert len(expansion.terms) == order
    for j, term in enumerate(expansion.terms):
        assert same(term, g.diff(t, j).subs(t, about) * (t - about) ** j / math.factorial(j))
    assert same(sum(expansion.terms) + expansion.remainder, g)


@given(games_and_orders(st.one_of(symbolic, support.rationals), max_players=4))
def test_both_routes_give_the_definition(case):
    game, order = case
    coalition = game.players[-order:]
    assert sst.permutation_average(game, coalition) == sst.integral_remainder(game, coalition)
    assert same(sst.permutation_average(game, coalition), support.shapley_taylor(game, coalition, order))


@given(games_and_orders(st.fractions(-100, 100, max_denominator=50), max_players=4))
def test_quadrature_agrees_with_the_exact_integral(case):
    """f is evaluated in floating point. It is linear in each x_i, so a unit difference is a derivative."""
    game, k = case
    table = {c: game[c] for c in subsets(game.players)}

    def f(x):
        return sum(mpmath.mpf(v.p) / v.q * math.prod(x[p] if p in c else 1 - x[p] for p in x) for c, v in table.items())

    def integrand(u):
        points = [(part, {p: u + (p in part) for p in game.players}) for part in subsets(game.players[:k])]
        return k * (1 - u) ** (k - 1) * sum((-1) ** (k - len(part)) * f(x) for part, x in points)

    with mpmath.workdps(30):
        exact = sst.integral_remainder(game, game.players[:k])
        assert abs(mpmath.quad(integrand, [0, 1], method="gauss-legendre") - mpmath.mpf(exact.p) / exact.q) < 1e-22


def test_the_maximal_chains_of_the_lattice_are_the_orders():
    graph = sst.subset_lattice(["a", "b", "c", "d"])
    paths = nx.all_simple_edge_paths(graph, frozenset(), frozenset("abcd"))
    assert isinstance(graph, nx.DiGraph)
    assert (len(graph), graph.number_of_edges()) == (16, 32)
    assert all(size == len(node) for node, size in graph.nodes(data="size"))
    assert len({tuple(graph.edges[edge]["player"] for edge in path) for path in paths}) == 24


@pytest.mark.parametrize("last", [False, True])
@pytest.mark.parametrize("n", range(1, 7))
def test_four_ways_to_count_orders_agree(n, last):
    on_graph, on_arrays = lattice.chains(Roster(n)), lattice.chains_on_arrays(n)
    for coalition in range(1, 2**n, 3):
        walked = orders.walk_orders(n, coalition, last)
        shares = orders.shares_by_size(n, coalition.bit_count(), last)
        for chains in (on_graph, on_arrays):
            assert dict(zip(*orders.count_chains(n, chains, coalition, last), strict=True)) == walked
        assert {at: shares[at.bit_count()] * math.factorial(n) for at in walked} == walked


def test_a_lattice_without_one_edge_refutes_the_theorem(monkeypatch):
    graph = sst.subset_lattice(4)
    graph.remove_edge(frozenset({3}), frozenset({3, 4}))
    monkeypatch.setattr(lattice, "subset_lattice", lambda players: graph)
    assert sst.verify(sst.games.generic(4), 2, claim="theorem-3", method="lattice").verdict == "refuted"


# Everything that the two sides may take from elsewhere. A name is added only if it holds no factorial or binomial.
FREE_OF_CLOSED_FORMS = """
    Any Array Callable Chains Counter Fraction Functional Game Iterator Layered Players PolyElement Polynomial
    LinearForm
    Roster Scalar Sequence Sign Term UnitIntegral alternating by_size cache cached_property chains_by_size combinations
    combine dataclass defaultdict derivative differentiated dot everyone limits over_common_denominator permutations
    positions raised ring scalar sizes subset_array subsets times weighted_derivatives
    submasks math math.prod sympy sympy.QQ networkx nx.DiGraph nx.topological_sort
    numpy np.array np.flatnonzero np.int64 np.intp np.zeros
"""


@pytest.mark.parametrize("module", [orders, lattice, multilinear])
def test_neither_side_takes_a_closed_form_from_elsewhere(module):
    nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
    imported = {node.name for node in nodes if isinstance(node, ast.alias)}
    libraries = {alias.asname or alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    attributes = {ast.unparse(node) for node in nodes if isinstance(node, ast.Attribute)}
    used = imported | {name for name in attributes if name.rpartition(".")[0] in libraries}
    assert used and used <= set(FREE_OF_CLOSED_FORMS.split())


def test_orders_are_counted_on_the_chains_that_are_given(monkeypatch):
    """A closed form, under whatever name, would give the true counts for these made-up chains."""
    made_up = lattice.Chains(np.array([2, 3, 5, 7]), np.array([11, 13, 17, 19]))
    assert orders.count_chains(2, made_up, 0b01)[1].tolist() == [2 * 13, 5 * 19]
    mean = orders.mean_by_chains(2, made_up, 0b01)
    assert [mean[1], mean[3]] == [Fraction(2 * 13, 7), Fraction(5 * 19, 7)]
    monkeypatch.setattr(orders, "chains_by_size", lambda n: [2, 3, 5, 7])
    assert orders.shares_by_size(3, 1) == [Fraction(2 * 5, 7), Fraction(3 * 3, 7), Fraction(5 * 2, 7)]
    monkeypatch.setattr(orders, "permutations", lambda players: [(1, 0)])
    assert orders.mean_by_walking(sst.games.from_vector([0, 1, 2, 7], "binary"), 0b01) == LinearForm.of(5)


def test_integrals_are_taken_of_the_polynomials_that_are_given(monkeypatch):
    """A closed form would give Beta integrals for this made-up factor and kernel too."""
    u, kernel = support.u, (3, 0, 5)

    def integral(polynomial):
        return sympy.integrate(sympy.expand((3 + 5 * u**2) * polynomial), (u, 0, 1))

    game = sst.games.from_vector([0, 1, 2, 7], "binary")
    expected = LinearForm.of(Fraction(integral(1 + 4 * u)))
    assert multilinear.Extension(game).integral(0b01, kernel) == expected
    assert multilinear.integrator(kernel, 1)(game.integrand(0b01)) == expected
    monkeypatch.setattr(multilinear, "ABSENT", (2, 7))
    assert multilinear.outside_integrals(2, kernel) == [integral(u**t * (2 + 7 * u) ** (2 - t)) for t in range(3)]
    found = multilinear.Coefficients(2).integral(0b01, kernel)
    assert [found[c] for c in range(4)] == [integral(a * b) for b in (2 + 7 * u, u) for a in (7, 1)]


def test_the_worked_pair():
    game = sst.games.generic(3)
    by_orders = (2 * sst.delta(game, {1, 2}) + sst.delta(game, {1, 2}, at={3})) / 3
    by_integral = sst.delta(game, {1, 2}) + sst.delta(game, {1, 2, 3}) / 3
    assert sst.permutation_average(game, {1, 2}) == sympy.expand(by_orders)
    assert sst.integral_remainder(game, {1, 2}) == sympy.expand(by_integral)
