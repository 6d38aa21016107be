"""Theorem 3: both the mean over orders and the integral give each derivative the same weight."""

from proofs.arguments.beta import DERIVATIVE_WEIGHT_INTEGRAL
from proofs.arguments.counting import INDEX_IN_DERIVATIVES
from proofs.arguments.weights import reweigh
from proofs.checker.polynomials import k, n, t
from proofs.checker.statements import Equation, Expansion
from proofs.checker.steps import Chain, Prose
from proofs.checker.terms import complement_to, u_to
from proofs.definitions import (
    DERIVATIVES,
    DIVIDEND,
    INDEX,
    LOWER_ORDER,
    PARTIAL_AT_ZERO,
    PARTIAL_ON_DIAGONAL,
    REMAINDER,
    TOP_ORDER,
)

LOWER = Chain(
    Equation(LOWER_ORDER, INDEX, PARTIAL_AT_ZERO),
    (
        Prose(Equation(LOWER_ORDER, INDEX, DIVIDEND), "This is the definition of the index below the top order."),
        Prose(
            Equation(LOWER_ORDER, DIVIDEND, PARTIAL_AT_ZERO),
            r"In the term of $F(W)$ in $f$, differentiating in $x_i$ turns the factor $x_i$ into $1$ and the factor "
            r"$1 - x_i$ into $-1$. At $x = 0$ the term then vanishes unless $W \subseteq S$, and in that case it is "
            r"$(-1)^{|S|-|W|} F(W)$.",
        ),
    ),
)

DIAGONAL_IN_DERIVATIVES = Prose(
    Equation(TOP_ORDER, PARTIAL_ON_DIAGONAL, Expansion(DERIVATIVES, u_to(t) * complement_to(n - k - t))),
    r"Write each coalition as $T \cup W$, with $W \subseteq S$ and $T$ disjoint from $S$. Differentiating its term of "
    r"$f$ in the variables of $S$ turns their factors into $(-1)^{|S|-|W|}$. On the diagonal the other $n - k$ factors "
    r"give $u^t (1-u)^{n-k-t}$, whatever $W$ is. The sum over $W$ is $\delta_S F(T)$.",
)

TOP = Chain(
    Equation(TOP_ORDER, INDEX, REMAINDER),
    (
        INDEX_IN_DERIVATIVES,
        reweigh(DERIVATIVES, DERIVATIVE_WEIGHT_INTEGRAL),
        Prose(
            Equation(TOP_ORDER, Expansion(DERIVATIVES, DERIVATIVE_WEIGHT_INTEGRAL.claim.left), REMAINDER),
            r"Multiply the expansion of $\Delta_S f$ by $k (1-u)^{k-1}$, and integrate the finite sum term by term.",
            (DIAGONAL_IN_DERIVATIVES,),
        ),
    ),
)
