"""The side of Theorem 3 that differentiates and integrates polynomials. It counts nothing and knows no closed form.

f is the sum over T of F(T) times one factor for each player: x_i if the player is in T, and 1 - x_i if not.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property

import numpy as np
import sympy
from sympy.polys.rings import PolyElement, ring

from symbolic_st.exact.form import LinearForm, Scalar, Term, scalar
from symbolic_st.exact.layers import Array, Functional, Layered, dot, over_common_denominator
from symbolic_st.exact.polynomials import Polynomial, UnitIntegral, differentiated, raised, times
from symbolic_st.games.coalitions import positions
from symbolic_st.games.game import Game

Kernel = Callable[[int], Polynomial]

ABSENT: Polynomial = (1, -1)
PRESENT: Polynomial = (0, 1)


def taylor_kernel(order: int) -> Polynomial:
    """k (1 - u)^(k - 1)."""
    return times(raised((1, -1), order - 1), (order,))


class Extension:
    """f written out as one polynomial, to be read beside the paper.

    The ring has x_1, ..., x_n, the variables t, u and a, and a tag. Values are only ever added, never multiplied with
    each other, so the j-th term of which the game's values are made can stand in the ring as tag^j.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.ring, *variables = ring([f"x{i}" for i in range(game.n)] + ["t", "u", "a", "tag"], sympy.QQ)
        *self.x, self.t, self.u, self.a, self._tag = variables
        self._terms: list[Term] = list(game.terms)
        self._tags = {term: self._tag**j for j, term in enumerate(self._terms)}
        self._partials: dict[int, PolyElement] = {}

    @cached_property
    def f(self) -> PolyElement:
        """The factors are multiplied in one player at a time, so that coalitions share what they have in common."""
        parts = [self._lift(self.game.at(coalition)) for coalition in range(1 << self.game.n)]
        for x in self.x:
            parts = [(1 - x) * absent + x * present for absent, present in zip(parts[::2], parts[1::2], strict=True)]
        return parts[0]

    def partial(self, coalition: int) -> PolyElement:
        """Δ_S f."""
        if not coalition:
            return self.f
        if coalition not in self._partials:
            player = positions(coalition)[-1]
            self._partials[coalition] = self.partial(coalition ^ 1 << player).diff(self.x[player])
        return self._partials[coalition]

    def diagonal(self, polynomial: PolyElement, variable: PolyElement) -> PolyElement:
        """Put one variable in the place of every x_i."""
        return self.replace(polynomial, self.x, variable)

    def replace(self, polynomial: PolyElement, old: list[PolyElement], new: PolyElement) -> PolyElement:
        """Put the variable `new` in the place of each variable in `old`."""
        sources, target = [self.ring.index(variable) for variable in old], self.ring.index(new)
        result = defaultdict(lambda: self.ring.domain.zero)  # type: ignore[var-annotated]
        for powers, coefficient in polynomial.items():
            moved = list(powers)
            for source in sources:
                moved[source] = 0
            moved[target] += sum(powers[source] for source in sources)
            result[tuple(moved)] += coefficient
        return self.ring.from_dict(result)

    def antiderivative(self, polynomial: PolyElement) -> PolyElement:
        """With respect to u."""
        place = self.ring.index(self.u)
        return self.ring.from_dict({powers: c / powers[place] for powers, c in (polynomial * self.u).items()})

    def at_origin(self, coalition: int) -> LinearForm:
        """Δ_S f(0)."""
        return self.value(self.diagonal(self.partial(coalition), self.u).subs(self.u, 0))

    def integral(self, coalition: int, kernel: Polynomial) -> LinearForm:
        """The integral from 0 to 1 of kernel(u) Δ_S f(u, ..., u)."""
        weight = sum(coefficient * self.u**power for power, coefficient in enumerate(kernel))
        primitive = self.antiderivative(weight * self.diagonal(self.partial(coalition), self.u))
        return self.value(primitive.subs(self.u, 1) - primitive.subs(self.u, 0))

    def sum(self, polynomials: Iterator[PolyElement]) -> PolyElement:
        result = defaultdict(lambda: self.ring.domain.zero)  # type: ignore[var-annotated]
        for polynomial in polynomials:
            for powers, coefficient in polynomial.items():
                result[powers] += coefficient
        return self.ring.from_dict(result)

    def coefficients(self, polynomial: PolyElement) -> dict[tuple[int, ...], LinearForm]:
        """The value that multiplies each monomial in x_1, ..., x_n, t, u, a."""
        result: dict[tuple[int, ...], dict[Term, Scalar]] = defaultdict(dict)
        for powers, coefficient in polynomial.items():
            result[powers[:-1]][self._terms[powers[-1]]] = scalar(coefficient)
        return {powers: LinearForm(terms) for powers, terms in result.items()}

    def value(self, constant: PolyElement) -> LinearForm:
        if any(any(powers[:-1]) for powers in constant):
            raise ValueError("A variable is left in what should be a value.")
        return LinearForm({self._terms[powers[-1]]: scalar(coefficient) for powers, coefficient in constant.items()})

    def _lift(self, form: LinearForm) -> PolyElement:
        return self.sum(
            self._tags[term] * sympy.QQ(c.numerator, c.denominator) for term, c in form.coefficients.items()
        )


class Coefficients:
    """The same calculus on the polynomial that multiplies each F(T), for all T at once."""

    def __init__(self, n: int) -> None:
        self._n = n
        self._with_one_more = cache(_with_one_more)
        self._integral = cache(lambda polynomial, kernel: self._integrator(len(kernel))(times(polynomial, kernel)))
        self._integrator = cache(lambda length: UnitIntegral(n + length))

    def at_origin(self, coalition: int) -> Functional:
        return self._map(coalition, lambda polynomial: polynomial[0])

    def integral(self, coalition: int, kernel: Polynomial) -> Functional:
        scaled = self._map(coalition, lambda polynomial: self._integral(polynomial, kernel))
        return scaled * Fraction(1, self._integrator(len(kernel)).denominator)

    def _map(self, coalition: int, operation: Callable[[Polynomial], Scalar]) -> Functional:
        """Multiply the factors in, player by player. Equal products are kept once, and `which` says who has which."""
        products: tuple[Polynomial, ...] = ((1,),)
        which = np.zeros(1, dtype=np.intp)
        for player in range(self._n):
            products, moves = self._with_one_more(products, bool(coalition >> player & 1))
            which = moves.take(which, axis=1).ravel()
        numerators, denominator = over_common_denominator(map(operation, products))
        return Functional(numerators[which], denominator)


def _with_one_more(products: tuple[Polynomial, ...], is_member: bool) -> tuple[tuple[Polynomial, ...], Array]:
    """The distinct products with one more factor, and which each becomes if that player is absent or present."""
    factors = [differentiated(factor) if is_member else factor for factor in (ABSENT, PRESENT)]
    seen: dict[Polynomial, int] = {}
    moves = [[seen.setdefault(times(product, factor), len(seen)) for product in products] for factor in factors]
    return tuple(seen), np.array(moves)


def inside_factors(size: int) -> list[int]:
    """Entry w is the product of the differentiated factors of S, for a T that holds w of its members."""
    (absent,), (present,) = differentiated(ABSENT), differentiated(PRESENT)
    return [present**count * absent ** (size - count) for count in range(size + 1)]


def outside_at_origin(others: int) -> list[int]:
    """Entry t is the product at 0 of the factors outside S, for a T that holds t of those players."""
    return [PRESENT[0] ** count * ABSENT[0] ** (others - count) for count in range(others + 1)]


def outside_integrals(others: int, kernel: Polynomial) -> list[Fraction]:
    """Entry t is the integral of kernel(u) times that product, u^t (1 - u)^(others - t)."""
    integrate = UnitIntegral(others + len(kernel))
    result, polynomial = [], kernel
    for present in range(others, -1, -1):
        result.append(Fraction(integrate(polynomial, shift=present), integrate.denominator))
        polynomial = times(polynomial, ABSENT)
    return result[::-1]


def integrator(kernel: Polynomial, degree: int) -> Callable[[Layered], LinearForm]:
    """The function that takes the coefficients of g_S to the integral of kernel(u) g_S(u)."""
    integrate = UnitIntegral(degree + len(kernel))
    moments = [(LinearForm.of(Fraction(1, integrate.denominator)), [integrate(kernel, j) for j in range(degree + 1)])]
    return lambda integrand: dot(integrand, moments)
