"""The side of Theorem 3 that counts orders of arrival. It knows no polynomial, no integral and no closed form.

Each order cuts at the first member of S; the players outside S who came earlier are its predecessors. With
`last=True` the cut is at the last member instead, which defines the chaining index.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from symbolic_st.calculus.derivative import Sign, alternating, derivative, weighted_derivatives
from symbolic_st.calculus.lattice import Chains, chains_by_size
from symbolic_st.exact.form import LinearForm, combine
from symbolic_st.exact.layers import Array, Functional
from symbolic_st.games.coalitions import everyone, positions, subset_array
from symbolic_st.games.game import Game


def predecessors(arrival: Sequence[int], coalition: int, last: bool = False) -> int:
    arrived = 0
    for player in arrival:
        arrived |= 1 << player
        if arrived & coalition == coalition if last else arrived & coalition:
            break
    return arrived & ~coalition


def walk_orders(n: int, coalition: int, last: bool = False) -> Counter[int]:
    """How many of the n! orders give each set of predecessors, by going through them all."""
    return Counter(predecessors(arrival, coalition, last) for arrival in permutations(range(n)))


def mean_by_walking(game: Game, coalition: int, sign: Sign = alternating, last: bool = False) -> LinearForm:
    """The mean over all orders of δ_S F(predecessors)."""
    counts = walk_orders(game.n, coalition, last)
    return combine((count, derivative(game, coalition, at, sign)) for at, count in counts.items()) / counts.total()


def count_chains(n: int, chains: Chains, coalition: int, last: bool = False) -> tuple[Array, Array]:
    """Each set of predecessors, and the number of maximal chains that leave it along an edge at which S is cut."""
    places = subset_array(everyone(n) & ~coalition)
    counts = 0 * places
    for player in positions(coalition):
        tails = places | (coalition & ~(1 << player) if last else 0)
        counts += chains.below[tails] * chains.above[tails | 1 << player]
    return places, counts


def mean_by_chains(n: int, chains: Chains, coalition: int, sign: Sign = alternating, last: bool = False) -> Functional:
    places, counts = count_chains(n, chains, coalition, last)
    return weighted_derivatives(n, coalition, places, counts, sign) * Fraction(1, chains.maximal)


def shares_by_size(n: int, size: int, last: bool = False) -> list[Fraction]:
    """Entry t is the share of orders in which the predecessors of S are one given set of t players."""
    across = chains_by_size(n)
    tails = range(size - 1, n) if last else range(n - size + 1)
    return [Fraction(across[tail] * size * across[n - tail - 1], across[n]) for tail in tails]


def cut_on_edge(n: int, order: int, tail: int, player: int, last: bool = False) -> Iterator[int]:
    """The S with `order` members that an order cuts as it adds the player to the coalition `tail`."""
    others = tail if last else everyone(n) & ~tail & ~(1 << player)
    bits = [1 << other for other in positions(others)] if order > 1 else []
    return (sum(rest, 1 << player) for rest in combinations(bits, order - 1))
