"""The arguments. Nothing here is trusted except the wording of the prose steps."""

from collections.abc import Mapping

from proofs.arguments import beta, closed_forms, counting, efficiency, theorem_3
from proofs.checker.steps import Step

RESULTS: Mapping[str, Step] = {
    "The Beta integral": beta.BETA,
    "The weight of a derivative, as an integral": beta.DERIVATIVE_WEIGHT_INTEGRAL,
    "The weight of a dividend, as an integral": beta.DIVIDEND_WEIGHT_INTEGRAL,
    "The weights of the derivatives sum to one": closed_forms.WEIGHTS_SUM_TO_ONE,
    "The count of orders": counting.COUNT_OF_ORDERS,
    "The count of subsets": counting.COUNT_OF_SUBSETS,
    "The closed form in derivatives": counting.INDEX_IN_DERIVATIVES,
    "Theorem 3, below the top order": theorem_3.LOWER,
    "Theorem 3, at the top order": theorem_3.TOP,
    "The closed form in dividends": closed_forms.INDEX_IN_DIVIDENDS,
    "Efficiency, the empty coalition": efficiency.EMPTY_COALITION,
    "Efficiency, the total": efficiency.TOTAL,
}
