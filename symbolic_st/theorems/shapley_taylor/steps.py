"""The steps that lead to Theorem 3, each checked on the polynomial f itself, and the recursion for δ_S."""

import math
from collections.abc import Iterator
from functools import cache

from sympy.polys.rings import PolyElement

from symbolic_st import limits, progress
from symbolic_st.calculus.derivative import derivative
from symbolic_st.calculus.multilinear import Extension
from symbolic_st.calculus.notation import Math, with_math
from symbolic_st.exact.form import ZERO, LinearForm
from symbolic_st.games.coalitions import everyone, of_size, positions, submasks, up_to
from symbolic_st.games.game import Game
from symbolic_st.games.table import TableGame
from symbolic_st.theorems.runner import Case, Obstacle
from symbolic_st.theorems.tally import Tally


def obstacle(case: Case) -> Obstacle | None:
    few_terms = not case.is_generic and case.game.width <= limits.STEP_TERMS
    most = limits.STEP_PLAYERS if few_terms else limits.SYMBOLIC_STEP_PLAYERS
    if case.n > most:
        return Obstacle(f"this check writes out every term, so on such a game it takes up to {most} players")
    return None


def extension_of(case: Case) -> Extension:
    return case.once("extension", lambda: Extension(case.game))


def corners(case: Case, tally: Tally) -> None:
    """f agrees with F on the corners of the cube."""
    extension = extension_of(case)
    fixed = [extension.f]
    for x in extension.x:
        fixed = [polynomial.subs(x, end) for end in (0, 1) for polynomial in fixed]
    for coalition in up_to(case.n, case.n):
        subject = f"f at the corner {case.game.roster.text(coalition)}"
        tally.compare(subject, extension.value(fixed[coalition]), case.game.at(coalition))


def coefficients(case: Case, tally: Tally) -> None:
    """The coefficient of Π_{i in S} x_i in f is δ_S F(∅), and f has no other monomial."""
    extension = extension_of(case)
    found = extension.coefficients(extension.f)
    for coalition in up_to(case.n, case.n):
        powers = tuple(coalition >> i & 1 for i in range(case.n + 3))
        expected = derivative(case.game, coalition, 0, case.formulas.sign)
        tally.compare(
            with_math("coefficient of $x_S$") + f" for S = {case.game.roster.text(coalition)}",
            found.pop(powers, ZERO),
            expected,
        )
    for powers, form in found.items():
        tally.compare(f"coefficient of the powers {powers}", form, ZERO)


def chain_rule(case: Case, tally: Tally) -> None:
    """g^(j) = Σ_{|α| = j} (j!/α!) ∂^α f = j! Σ_{|S| = j} Δ_S f on the diagonal, for every j, and ∂_i² f = 0."""
    extension = extension_of(case)
    t = extension.t
    for player, x in enumerate(extension.x):
        subject = f"∂² f in the variable of {case.game.roster.text(1 << player)}"
        _compare(tally, extension, subject, extension.f.diff(x).diff(x), extension.ring.zero)
    by_total: list[list[tuple[int, PolyElement]]] = [[] for _ in range(case.n + 2)]
    for alpha, partial in _partials(extension, extension.f, ()):
        by_total[sum(alpha)].append((multinomial(alpha), extension.diagonal(partial, t)))
    g = extension.diagonal(extension.f, t)
    for j in progress.track(range(case.n + 2), case.n + 2, "chain rule"):
        over_multi_indices = extension.sum(partial if ways == 1 else ways * partial for ways, partial in by_total[j])
        over_subsets = extension.sum(extension.diagonal(extension.partial(c), t) for c in of_size(case.n, j))
        _compare(tally, extension, f"g^({j}) by multi-indices", g, over_multi_indices)
        _compare(tally, extension, f"g^({j}) by subsets", g, over_subsets * math.factorial(j))
        g = g.diff(t)


def multinomial(alpha: tuple[int, ...]) -> int:
    """|α|! / α!."""
    return math.factorial(sum(alpha)) // math.prod(map(math.factorial, alpha))


def taylor(case: Case, tally: Tally) -> None:
    """g(t) = Σ_{j < k} g^(j)(a) (t - a)^j / j! + ∫_a^t g^(k)(u) (t - u)^(k - 1) / (k - 1)! du, with a and t symbols."""
    extension, order = extension_of(case), case.order
    t, u, a = extension.t, extension.u, extension.a
    g = derived = extension.diagonal(extension.f, u)
    formula = extension.ring.zero
    for j in range(order):
        formula += extension.replace(derived, [u], a) * (t - a) ** j / math.factorial(j)
        derived = derived.diff(u)
    # The kernel of Theorem 3, made homogeneous: k (t - u)^(k - 1).
    kernel = sum(c * u**power * t ** (order - 1 - power) for power, c in enumerate(case.formulas.kernel(order)))
    primitive = extension.antiderivative(derived * kernel / math.factorial(order))
    formula += extension.replace(primitive, [u], t) - extension.replace(primitive, [u], a)
    _compare(tally, extension, "g(t)", extension.replace(g, [u], t), formula)


def recursion(case: Case, tally: Tally) -> None:
    """One step of the recursion holds for every S, T and member. By induction, so does every way to peel S."""
    text = case.game.roster.text
    game, scale = _in_whole_numbers(case.game)
    summed = cache(lambda coalition, at: derivative(game, coalition, at, case.formulas.sign))
    tally.compare(Math("δ_∅ F(∅)"), case.game.at(0), summed(0, 0) / scale)
    for coalition in progress.track(up_to(case.n, case.n), 1 << case.n, "recursion"):
        members = [1 << position for position in positions(coalition)]
        for at in submasks(everyone(case.n) & ~coalition):
            whole = summed(coalition, at)
            for player in members:
                peeled = summed(coalition ^ player, at | player) - summed(coalition ^ player, at)
                if not tally.counts_as_equal(peeled, whole):
                    subject = Math("δ_S F(T)") + f" for S = {text(coalition)}, T = {text(at)}, peeling {text(player)}"
                    tally.compare(subject, peeled / scale, whole / scale)


def _in_whole_numbers(game: Game) -> tuple[Game, int]:
    """A multiple of the game that has no fractions, which are slow to add, and the factor."""
    values = [game.at(coalition).coefficients for coalition in range(1 << game.n)]
    scale = math.lcm(*(c.denominator for value in values for c in value.values()))
    return TableGame(
        game.roster, [LinearForm({t: int(c * scale) for t, c in value.items()}) for value in values]
    ), scale


def _partials(
    extension: Extension, polynomial: PolyElement, alpha: tuple[int, ...]
) -> Iterator[tuple[tuple[int, ...], PolyElement]]:
    """∂^α f for every multi-index at which it is not 0. Each variable is differentiated until nothing is left."""
    if len(alpha) == len(extension.x):
        yield alpha, polynomial
        return
    count = 0
    while polynomial:
        yield from _partials(extension, polynomial, (*alpha, count))
        polynomial, count = polynomial.diff(extension.x[len(alpha)]), count + 1


def _compare(tally: Tally, extension: Extension, subject: str, left: PolyElement, right: PolyElement) -> None:
    """Two polynomials, coefficient by coefficient. The constant one is compared even if both lack it."""
    lefts, rights = extension.coefficients(left), extension.coefficients(right)
    names = [f"x{i}" for i in range(1, len(extension.x) + 1)] + ["t", "u", "a"]
    for powers in sorted({(0,) * len(names), *lefts, *rights}):
        monomial = " ".join(f"{name}^{power}" for name, power in zip(names, powers, strict=True) if power) or "1"
        tally.compare(f"{subject}, coefficient of {monomial}", lefts.get(powers, ZERO), rights.get(powers, ZERO))
