"""What follows about the weights: those of the derivatives sum to 1, and that of a dividend is 1/C(r, k)."""

from proofs.arguments import theorem_3
from proofs.arguments.beta import DIVIDEND_WEIGHT_INTEGRAL
from proofs.arguments.weights import DERIVATIVE_WEIGHT, DIVIDEND_WEIGHT, reweigh
from proofs.checker.polynomials import j, k, n, r, t
from proofs.checker.ranges import Range
from proofs.checker.statements import Equation, Expansion, Identity, Sum
from proofs.checker.steps import Chain, Prose, Telescoping
from proofs.checker.terms import ONE, binomial, u_to
from proofs.definitions import DIVIDENDS_ABOVE, INDEX, PARTIAL_ON_DIAGONAL, REMAINDER, TOP_ORDER

# Summed from the largest T down, with j = n - t players outside T, so that each partial sum is one term.
WEIGHTS_SUM_TO_ONE = Telescoping(
    Identity(Range((1, k, n)), Sum(j, k, n, (binomial(n - k, t) * DERIVATIVE_WEIGHT).at({t: n - j})), ONE),
    partial_sum=binomial(j, k) / binomial(n, k),
)

DIAGONAL_IN_DIVIDENDS = Prose(
    Equation(TOP_ORDER, PARTIAL_ON_DIAGONAL, Expansion(DIVIDENDS_ABOVE, u_to(r - k))),
    r"Multiply out the factors $1 - x_i$ in $f$. The monomial $\prod_{i \in R} x_i$ arises from each $W \subseteq R$ "
    r"with the sign $(-1)^{|R|-|W|}$, so its coefficient is $\delta_R F(\emptyset)$. Differentiating in the variables "
    r"of $S$ removes the monomial unless $R \supseteq S$, and then leaves $r - k$ factors.",
)

INDEX_IN_DIVIDENDS = Chain(
    Equation(TOP_ORDER, INDEX, Expansion(DIVIDENDS_ABOVE, DIVIDEND_WEIGHT)),
    (
        theorem_3.TOP,
        Prose(
            Equation(TOP_ORDER, REMAINDER, Expansion(DIVIDENDS_ABOVE, DIVIDEND_WEIGHT_INTEGRAL.claim.left)),
            r"Multiply the expansion of $\Delta_S f$ by $k (1-u)^{k-1}$, and integrate the finite sum term by term.",
            (DIAGONAL_IN_DIVIDENDS,),
        ),
        reweigh(DIVIDENDS_ABOVE, DIVIDEND_WEIGHT_INTEGRAL),
    ),
)
