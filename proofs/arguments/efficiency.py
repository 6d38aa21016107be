"""Efficiency: each dividend is shared out exactly once."""

from proofs.arguments.closed_forms import INDEX_IN_DIVIDENDS
from proofs.arguments.counting import COUNT_OF_SUBSETS
from proofs.arguments.weights import DIVIDEND_WEIGHT, reweigh
from proofs.checker.polynomials import k, r
from proofs.checker.ranges import Range
from proofs.checker.statements import Equation, Expansion, Identity
from proofs.checker.steps import Chain, Instance, Prose
from proofs.checker.terms import ONE
from proofs.definitions import ALL_DIVIDENDS, EMPTY_INDEX, EMPTY_VALUE, GAIN, SUBSETS, TOTAL_INDEX, WHOLE_GAME

EMPTY_COALITION = Prose(
    Equation(WHOLE_GAME, EMPTY_INDEX, EMPTY_VALUE),
    r"Since $k \ge 1$, the empty coalition is below the top order. Its index is $\delta_\emptyset F(\emptyset)$, a sum "
    r"with the single term $F(\emptyset)$.",
)

SHARES_OF_A_DIVIDEND = Instance(
    Identity(Range((1, k, r)), SUBSETS.times(DIVIDEND_WEIGHT), ONE),
    COUNT_OF_SUBSETS,
    change={},
    factor=DIVIDEND_WEIGHT,
)

TOTAL = Chain(
    Equation(WHOLE_GAME, TOTAL_INDEX, GAIN),
    (
        Prose(
            Equation(WHOLE_GAME, TOTAL_INDEX, Expansion(ALL_DIVIDENDS, SHARES_OF_A_DIVIDEND.claim.left)),
            r"Below the top order each index is its own dividend. At the top order, insert the closed form in "
            r"dividends and exchange the two sums: $R$ occurs once for each of its subsets $S$ of size $k$.",
            (INDEX_IN_DIVIDENDS,),
        ),
        reweigh(ALL_DIVIDENDS, SHARES_OF_A_DIVIDEND),
        Prose(
            Equation(WHOLE_GAME, Expansion(ALL_DIVIDENDS, ONE), GAIN),
            r"In the sum of $\delta_R F(\emptyset)$ over all $R$, the coefficient of $F(W)$ is the sum of "
            r"$(-1)^{|R|-|W|}$ over $R \supseteq W$. If some player is outside $W$, adding or removing that player "
            r"pairs off terms of opposite sign. So only $F(N)$ remains. The left side is this sum without the term of "
            r"$R = \emptyset$, which is $F(\emptyset)$.",
        ),
    ),
)
