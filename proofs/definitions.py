"""What the symbols in the statements mean. Like the checker, this has to be read and believed."""

from collections import Counter
from itertools import combinations, permutations

from proofs.checker.generic import EMPTY, Coalition, GenericGame, integrate, predecessors, subsets
from proofs.checker.polynomials import Poly, k, n, r, t
from proofs.checker.ranges import Range
from proofs.checker.statements import Basis, Count, Defined, Scope

NOTATION = r"""
A game $F$ gives a value to each subset of $N$, a set of $n$ players; $F(\emptyset)$ may be anything. The order $k$ lies
in $1, \dots, n$. All parameters are integers, $t = |T|$ and $r = |R|$. Powers are polynomials in $u$, so $u^0 = 1$.

- $\delta_S F(T) = \sum_{W \subseteq S} (-1)^{|S|-|W|} F(T \cup W)$, for $T$ disjoint from $S$.
- $I_S$ is the Shapley-Taylor index. If $|S| < k$ it is $\delta_S F(\emptyset)$. If $|S| = k$ it is the mean of
  $\delta_S F(\pi^S)$ over all orders of arrival $\pi$, where $\pi^S$ holds the players who precede every member of $S$.
- $f(x) = \sum_T F(T) \prod_{i \in T} x_i \prod_{i \notin T} (1 - x_i)$ is the multilinear extension, and $\Delta_S f$
  is its mixed partial derivative in the variables of $S$.
- $c(n, k, t)$ is the number of orders of $n$ players with $\pi^S = T$, for given disjoint sets $S$ and $T$ of sizes $k$
  and $t$. By relabelling, it does not depend on which sets they are.
- $s(r, k)$ is the number of subsets of size $k$ in a set of size $r$, and $\binom{r}{k}$ stands for $r!/(k!\,(r-k)!)$.
"""


def _count_orders(players: int, order: int, before: int) -> int:
    coalition, earlier = frozenset(range(order)), frozenset(range(order, order + before))
    return sum(predecessors(arrival, coalition) == earlier for arrival in permutations(range(players)))


def _count_subsets(size: int, chosen: int) -> int:
    return sum(1 for _ in combinations(range(size), chosen))


def _index(game: GenericGame, order: int, coalition: Coalition) -> Poly:
    if len(coalition) < order:
        return game.delta(coalition)
    seen = Counter(predecessors(arrival, coalition) for arrival in permutations(game.players))
    return game.total(times * game.delta(coalition, at) for at, times in seen.items()) / seen.total()


def _remainder(game: GenericGame, order: int, coalition: Coalition) -> Poly:
    return integrate(order * (1 - game.u) ** (order - 1) * game.partial(coalition, game.u))


ORDERS = Count("c", _count_orders, (n, k, t))
SUBSETS = Count("s", _count_subsets, (r, k))

TOP_ORDER = Scope("|S| = k", lambda game, order: [s for s in game.coalitions if len(s) == order])
LOWER_ORDER = Scope("|S| < k", lambda game, order: [s for s in game.coalitions if len(s) < order])
WHOLE_GAME = Scope("", lambda game, order: [EMPTY])

INDEX = Defined("I_S", _index)
DIVIDEND = Defined(r"\delta_S F(\emptyset)", lambda game, order, s: game.delta(s))
PARTIAL_AT_ZERO = Defined(r"\Delta_S f(0)", lambda game, order, s: game.partial(s, game.ring.zero))
PARTIAL_ON_DIAGONAL = Defined(r"\Delta_S f(u, \dots, u)", lambda game, order, s: game.partial(s, game.u))
REMAINDER = Defined(r"k \int_0^1 (1 - u)^{k - 1} \Delta_S f(u, \dots, u) \, du", _remainder)
EMPTY_INDEX = Defined(r"I_\emptyset", lambda game, order, _: _index(game, order, EMPTY))
EMPTY_VALUE = Defined(r"F(\emptyset)", lambda game, order, _: game.value[EMPTY])
GAIN = Defined(r"F(N) - F(\emptyset)", lambda game, order, _: game.value[game.players] - game.value[EMPTY])
TOTAL_INDEX = Defined(
    r"\sum_{1 \le |S| \le k} I_S",
    lambda game, order, _: game.total(_index(game, order, s) for s in game.coalitions if 1 <= len(s) <= order),
)

DERIVATIVES = Basis(
    TOP_ORDER,
    size=t,
    sizes=Range((1, k, n), (0, t, n - k)),
    latex=(r"\sum_{T \subseteq N \setminus S}", r"\delta_S F(T)"),
    terms=lambda game, order, s: [(len(at), game.delta(s, at)) for at in subsets(game.players - s)],
)
DIVIDENDS_ABOVE = Basis(
    TOP_ORDER,
    size=r,
    sizes=Range((1, k, r, n)),
    latex=(r"\sum_{R \supseteq S}", r"\delta_R F(\emptyset)"),
    terms=lambda game, order, s: [(len(above), game.delta(above)) for above in game.coalitions if above >= s],
)
ALL_DIVIDENDS = Basis(
    WHOLE_GAME,
    size=r,
    sizes=Range((1, k, r, n)),
    latex=(r"\sum_{|R| \ge k}", r"\delta_R F(\emptyset)"),
    terms=lambda game, order, _: [(len(s), game.delta(s)) for s in game.coalitions if len(s) >= order],
    rest=Defined(
        r"\sum_{1 \le |R| < k} \delta_R F(\emptyset)",
        lambda game, order, _: game.total(game.delta(s) for s in game.coalitions if 1 <= len(s) < order),
    ),
)
