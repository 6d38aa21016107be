"""The calculus as users call it: the multilinear extension, and each side of Theorem 3."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import sympy

from symbolic_st import limits
from symbolic_st.calculus import lattice, multilinear, orders
from symbolic_st.errors import InputError
from symbolic_st.exact.algebra import multiply
from symbolic_st.exact.convert import Value, export, form_at
from symbolic_st.exact.form import ONE, ZERO, LinearForm, total
from symbolic_st.exact.layers import dot, entries, layered, object_array, subset_sums
from symbolic_st.exact.observer import Label
from symbolic_st.games.coalitions import Coalition, Player, labels_in, positions, submasks
from symbolic_st.games.game import Game, require_game


def variable(name: str, taken: set[sympy.Symbol]) -> sympy.Dummy:
    """The same variable in every call, which equals no symbol that a user makes.

    Only a game that was built from an earlier result can hold it already. That game gets the next name.
    """
    while (candidate := sympy.Dummy(name, dummy_index=0)) in taken:  # SymPy's own indices start at a million.
        name += "_"
    return candidate


@dataclass(frozen=True)
class MultilinearExtension:
    """f(x) = Σ_T F(T) Π_{i in T} x_i Π_{i not in T} (1 - x_i). Call it with one value per player to evaluate it."""

    game: Game
    variables: tuple[sympy.Dummy, ...]
    """The variable x_i of each player, in the sequence of `game.players`."""
    t: sympy.Dummy
    """The variable of the diagonal."""

    @property
    def expression(self) -> Value:
        """f, multiplied out."""
        return self.partial(())

    def partial(self, coalition: Coalition) -> Value:
        """Δ_S f, the mixed partial derivative in the variables of S."""
        members = self.game.roster.mask(coalition)
        return export(
            total(
                multiply(dividend, LinearForm({sympy.Mul(*(self.variables[i] for i in positions(rest))): 1}))
                for rest in submasks(self.game.roster.everyone & ~members)
                if (dividend := self._dividends[members | rest])
            )
        )

    def diagonal(self, coalition: Coalition = ()) -> Value:
        """Δ_S f(t, ..., t). For S = ∅ that is g(t)."""
        return export(_evaluate(_diagonal(self.game, self.game.roster.mask(coalition)), LinearForm({self.t: 1})))

    def __call__(self, *point: object) -> Value:
        if len(point) != self.game.n:
            raise InputError(f"f takes one value for each of the {self.game.n} players, and got {len(point)}.")
        table = self._dividends
        for position, coordinate in enumerate(point, 1):
            x = form_at(f"coordinate {position}", coordinate)
            table = [absent + multiply(present, x) for absent, present in zip(table[::2], table[1::2], strict=True)]
        return export(table[0])

    def _sympy_(self) -> Value:
        return self.expression

    def __repr__(self) -> str:
        return f"<multilinear extension of {self.game!r}>"

    @cached_property
    def _dividends(self) -> list[LinearForm]:
        n, width = self.game.n, self.game.width
        size = 3**n if width == 1 << n else width << n  # With a term for each coalition, a dividend has 2^|S|.
        limits.require(size, limits.POLYNOMIAL_TERMS, "terms of f", "Use diagonal(), which does not write f out.")
        return list(subset_sums(object_array(map(self.game.at, range(1 << n))), -1))


def multilinear_extension(game: Game) -> MultilinearExtension:
    """The polynomial f that agrees with the game on the corners of the cube.

    >>> from symbolic_st.games import from_vector
    >>> f = multilinear_extension(from_vector([0, 1, 2, 7], "binary"))
    >>> f.expression, f.partial({1}), f.diagonal(), f("1/2", 1)
    (4*_x1*_x2 + _x1 + 2*_x2, 4*_x2 + 1, 4*_t**2 + 3*_t, 9/2)
    """
    require_game(game)
    taken = game.symbols
    names = (f"x{player}" if isinstance(player, int) else f"x_{player}" for player in game.players)
    return MultilinearExtension(game, tuple(variable(name, taken) for name in names), variable("t", taken))


@dataclass(frozen=True)
class TaylorExpansion:
    """g(t) = Σ terms + remainder, for the diagonal g of the multilinear extension."""

    order: int
    about: Value
    t: sympy.Dummy
    diagonal: Value
    """g(t)."""
    terms: tuple[Value, ...]
    """g^(j)(about) (t - about)^j / j!, for j below the order."""
    remainder: Value
    """The integral from `about` to t of g^(k)(u) (t - u)^(k - 1) / (k - 1)!."""


def taylor_expansion(game: Game, order: int, about: object = 0) -> TaylorExpansion:
    """Taylor's formula for g(t) = f(t, ..., t), the diagonal of the multilinear extension.

    Expanded about 0 and taken at t = 1, term j is the sum of the Shapley-Taylor values of the coalitions of j players,
    and the remainder is that sum for the coalitions of `order` players.

    >>> from symbolic_st.games import from_dividends
    >>> expansion = taylor_expansion(from_dividends({(): 5, (1,): 1, (1, 2, 3): "c"}), order=2)
    >>> expansion.terms, expansion.remainder
    ((5, _t), _t**3*c)
    """
    require_game(game)
    order, centre = game.roster.order(order), form_at("about", about)
    if centre:
        size = game.n**2 * game.width * max(len(centre.symbols), 1) * (game.n if centre.symbols else 1)
        limits.require(size, limits.OUTPUT_TERMS, "terms in an expansion about a point", "Expand about 0.")
    t = variable("t", game.symbols | centre.symbols)
    step = LinearForm({t: 1}) - centre
    g = _diagonal(game, 0)
    shifted = _shifted(g, centre)  # Entry j is g^(j)(about) / j!.
    terms = [_evaluate([ZERO] * j + [shifted[j]], step) for j in range(order)]
    # With u = about + v, the integrand is a polynomial in v and (t - about), integrated here power by power.
    kernel = [math.comb(order - 1, i) * (-1) ** i for i in range(order)]
    rest = [
        total(form * (math.perm(j, order) * c) / (j - order + i + 1) for i, c in enumerate(kernel))
        / math.factorial(order - 1)
        for j, form in enumerate(shifted[order:], order)
    ]
    return TaylorExpansion(
        order,
        export(centre),
        t,
        export(_evaluate(g, LinearForm({t: 1}))),
        tuple(map(export, terms)),
        export(_evaluate([ZERO] * order + rest, step)),
    )


def _diagonal(game: Game, coalition: int) -> list[LinearForm]:
    return entries(game.integrand(coalition), game.n - coalition.bit_count() + 1)


def _evaluate(coefficients: Sequence[LinearForm], x: LinearForm) -> LinearForm:
    power, parts = ONE, []
    for coefficient in coefficients:
        parts += [multiply(coefficient, LinearForm({term: c})) for term, c in power.coefficients.items()]
        power = multiply(power, x)
    return total(parts)


def _shifted(coefficients: list[LinearForm], centre: LinearForm) -> list[LinearForm]:
    """The coefficients of g(centre + v) in powers of v."""
    if not centre:
        return coefficients
    return [
        _evaluate([form * math.comb(power, j) for power, form in enumerate(coefficients[j:], j)], centre)
        for j in range(len(coefficients))
    ]


def permutation_average(game: Game, coalition: Coalition) -> Value:
    """The mean, over all n! orders of arrival, of δ_S F(the players who arrive before every member of S).

    >>> from symbolic_st.games import from_dividends
    >>> game = from_dividends({(1, 2, 3): "c"})
    >>> permutation_average(game, {1, 2}), integral_remainder(game, {1, 2})
    (c/3, c/3)
    """
    members = _non_empty(game, coalition)
    if (sums := game.sums_by_size(members)) is not None:
        mean = dot(sums, layered(list(map(LinearForm.of, orders.shares_by_size(game.n, members.bit_count())))))
    else:
        limits.require(game.n, limits.LATTICE_PLAYERS, "players whose orders are counted", "Use shapley_taylor.")
        mean = game.evaluate(orders.mean_by_chains(game.n, lattice.chains(game.roster), members))
    return export(mean, lambda: Label(game.notation, "permutation_average", game.roster.members(members)))


def integral_remainder(game: Game, coalition: Coalition) -> Value:
    """The integral from 0 to 1 of k (1 - u)^(k - 1) Δ_S f(u, ..., u), where k = |S|."""
    members = _non_empty(game, coalition)
    size = members.bit_count()
    integral = multilinear.integrator(multilinear.taylor_kernel(size), game.n - size)(game.integrand(members))
    return export(integral, lambda: Label(game.notation, "integral_remainder", game.roster.members(members)))


def arrival_positions(game: Game, arrival: Iterable[Player]) -> list[int]:
    """An order of arrival as a user gave it, as positions."""
    if isinstance(arrival, set | frozenset):
        raise InputError("arrival= must be a list or a tuple: a set has no order.")
    labels = labels_in(arrival)
    if missing := game.roster.everyone & ~game.roster.mask(labels):
        raise InputError(f"An order of arrival names every player once; this leaves out {game.roster.text(missing)}.")
    return [game.roster.mask(label).bit_length() - 1 for label in labels]


def _non_empty(game: Game, coalition: Coalition) -> int:
    require_game(game)
    if members := game.roster.mask(coalition):
        return members
    raise InputError("The coalition needs at least one player. The index of ∅ is F(∅).")
