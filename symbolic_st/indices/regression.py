"""The index of a weighted regression, from its fit to one unanimity game of each size."""

from collections.abc import Callable
from functools import partial
from itertools import product
from math import comb

import sympy
from sympy.polys.matrices import DomainMatrix

from symbolic_st.errors import InputError, brief
from symbolic_st.exact.form import Scalar, scalar
from symbolic_st.exact.functional import over_common_denominator
from symbolic_st.exact.text import exact_text
from symbolic_st.games.roster import Roster
from symbolic_st.indices import least_squares
from symbolic_st.indices.by_overlap import ByOverlap
from symbolic_st.indices.custom import UsersWeight
from symbolic_st.indices.index import Definition, Index, Rows
from symbolic_st.indices.shared import Division, SharedIndex


def from_regression(kernel: Callable[..., object], name: str = "my index", *, exact_ends: bool = False) -> Index:
    """Make the index that minimises Σ_T kernel · (F(T) - Σ_{S ⊆ T} I(S))², where S has at most k players.

    `kernel` is a function whose arguments are named from n, k and t = |T|; the last may also be called s. It returns a
    rational number that is not negative. With `exact_ends=True` the fit is constrained to be exact at T = ∅ and T = N,
    and `kernel` is never called for those two.

    >>> import symbolic_st as sst
    >>> from math import comb
    >>> kernel_shap = from_regression(lambda n, t: 1 / (comb(n, t) * t * (n - t)), exact_ends=True)
    >>> sst.interactions(sst.games.from_dividends({(1, 2, 3): 1}, players=4), kernel_shap, order=1)[1]
    1/3
    """
    if not isinstance(exact_ends, bool):
        raise InputError(f"exact_ends={brief(exact_ends)} must be True or False.")
    fit = _Fit(kernel, exact_ends)
    return SharedIndex(str(name), (), fit, (Definition("least squares", fit.rows, solves_a_system=True),))


class _Fit(ByOverlap):
    """With most kernels a null player gets something, so S has a share in the dividends of more than its supersets."""

    def __init__(self, kernel: Callable[..., object], exact_ends: bool) -> None:
        self._kernel, self._exact_ends = UsersWeight(kernel, "nkst", "kernel", _advice), exact_ends
        self.caveats = self._kernel.caveats
        self._fits: dict[tuple[int, int, int], dict[tuple[int, int], Scalar]] = {}

    def split(self, roster: Roster, order: int) -> Division:
        self._require_one_solution(roster.n, order)
        return super().split(roster, order)

    def share(self, n: int, order: int, size: int, inside: int, outside: int) -> Scalar:
        carrier = inside + outside
        if carrier <= order:  # The unanimity game is itself a term of the fit.
            return int(inside == size == carrier)
        if (n, order, carrier) not in self._fits:
            self._fits[n, order, carrier] = self._fit_unanimity(n, order, carrier)
        return self._fits[n, order, carrier][inside, size - inside]

    def seconds(self, n: int, order: int, carriers: int, count: int, width: int) -> float:
        unknowns = comb(order + 2, 2)
        one_fit = (4e-8 * n**2 * unknowns**2 + 2e-6 * unknowns**3) * (1 + n / 30) ** 2
        return super().seconds(n, order, carriers, count, width) + one_fit * min(carriers, n - order)

    def rows(self, n: int, order: int) -> Rows:
        self._require_one_solution(n, order)
        return least_squares.fit(partial(self._weight, order), n, order)

    def _weight(self, order: int, n: int, size: int) -> Scalar | None:
        """None where the fit is exact."""
        if self._exact_ends and size in (0, n):
            return None
        weight = self._kernel(n, order, size, size)
        if weight.rational is None or weight.rational < 0:
            raise InputError(
                f"The kernel at n={n}, k={order} and the size {size} is {exact_text(weight.expression())}. "
                "It must be a rational number that is not negative."
            )
        return weight.rational

    def _require_one_solution(self, n: int, order: int) -> None:
        """The part of a fit that is harmonic of degree j lives on the sizes j..n-j, and has degree k-j in the size."""
        seen = [size for size in range(n + 1) if self._weight(order, n, size) != 0]
        for j in range(min(order, n // 2) + 1):
            if sum(j <= size <= n - j for size in seen) <= min(order - j, n - 2 * j):
                raise InputError(
                    f"At n={n}, k={order} the kernel is 0 for so many sizes that the best fit is not unique."
                )

    def _fit_unanimity(self, n: int, order: int, r: int) -> dict[tuple[int, int], Scalar]:
        """The fit is as symmetric as the game, so coalitions count only by their members in R and outside it."""
        unknowns = [(a, b) for a in range(min(r, order) + 1) for b in range(min(n - r, order - a) + 1)]
        kernel = [self._weight(order, n, size) for size in range(n + 1)]
        whole_numbers = over_common_denominator(weight or 0 for weight in kernel)[0].tolist()
        observations, weighted, exact = [], [], []
        for p, q in product(range(r + 1), range(n - r + 1)):
            terms, value = [comb(p, a) * comb(q, b) for a, b in unknowns], int(p == r)
            if kernel[p + q] is None:
                exact.append([*terms, value])
            observations.append([*terms, value])
            weighted.append([term * comb(r, p) * comb(n - r, q) * whole_numbers[p + q] for term in terms])
        normal = DomainMatrix.from_list(weighted, sympy.ZZ).transpose() * DomainMatrix.from_list(observations, sympy.ZZ)
        system = [[*row[:-1], *(each[i] for each in exact), row[-1]] for i, row in enumerate(normal.to_list())]
        system += [[*each[:-1], *[0] * len(exact), each[-1]] for each in exact]
        solved = DomainMatrix.from_list([list(map(int, row)) for row in system], sympy.QQ).rref()[0].to_list()
        return {unknown: scalar(row[-1]) for unknown, row in zip(unknowns, solved, strict=False)}


def _advice(sizes: dict[str, int]) -> str:
    return " If the fit is to be exact at ∅ and N, pass exact_ends=True." if sizes["t"] in (0, sizes["n"]) else ""
