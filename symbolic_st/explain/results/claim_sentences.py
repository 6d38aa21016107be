"""What reports and axiom tables say alike of a claim: what it means, when it holds, and where it fails."""

from collections.abc import Iterable, Iterator, Mapping

import sympy

from symbolic_st.calculus.notation import Math, Sentence, joined, with_math
from symbolic_st.exact.convert import Value, export
from symbolic_st.explain.document import Block, Strong, Table, say, with_decimal
from symbolic_st.games.coalitions import by_size
from symbolic_st.theorems.verdict import Check, Witness
from symbolic_st.theorems.witnesses import Unlisted

_F = "the multilinear extension $f$"
_G = "the restriction $g$ of the multilinear extension to the diagonal"
MEANINGS = {
    "theorem-3": "The Shapley-Taylor index, as defined by orders of arrival, equals the derivatives and integrals of "
    "the multilinear extension in Theorem 3 of Dhamdhere, Agarwal and Sundararajan (ICML 2020).",
    "values": "The computed Shapley-Taylor values are those of the definition.",
    "weights": "The weights from which the values are computed are those of the Shapley-Taylor index.",
    "efficiency-per-order": "In each single order of arrival, the values of the non-empty coalitions sum to "
    "$F(N) - F(∅)$.",
    "taylor": f"Taylor's formula, with its integral remainder, holds for {_G}.",
    "corners": f"On the corners of the cube, {_F} equals the game.",
    "coefficients": f"The coefficient of $x_S$ in {_F} is the dividend of $S$.",
    "chain-rule": f"Each derivative of {_G} is the sum that the chain rule gives.",
    "delta-recursion": "The recursion for the discrete derivative gives the alternating sum.",
    "shapley-weights": "At order 1, the mean over the orders of arrival is Shapley's weighted sum.",
    "linearity": "The values are linear functions of the game.",
    "symmetry": "Swapping two players in the game swaps them in the values.",
    "null-player": "If player $i$ never changes $F$, then $I(S) = 0$ for each $S$ that holds $i$.",
    "dummy": "If player $i$ always adds the same amount, then that is the value of $i$ alone, and $I(S) = 0$ for each "
    "larger $S$ that holds $i$.",
    "efficiency": "The values of the non-empty coalitions sum to $F(N) - F(∅)$, and $I(∅) = F(∅)$.",
    "efficiency-sum": "The values of the non-empty coalitions sum to $F(N) - F(∅)$.",
    "empty-set": "$I(∅) = F(∅)$.",
    "interaction-distribution": "On the unanimity game of $R$, $I(S) = 0$ for each proper subset $S$ of $R$ with fewer "
    "than $k$ players.",
    "recursion": "For $j$ in $S$ and $|S| ≥ 2$, $I(S)$ is $I(S - j)$ in the game where $j$ is present, less $I(S - j)$ "
    "in the game where $j$ is absent. Both games are without $j$ as a player, and the first is reduced by the value "
    "of $j$ alone.",
    "shapley-value": "At order 1, the index is the Shapley value.",
}
_INSTEAD = {
    "=": "not", "!=": "the same as", ">=": "which is less than", "<=": "which is more than",
    ">": "which is not more than", "<": "which is not less than",
}  # fmt: skip


def meanings(claims: Iterable[str], headings: Mapping[str, str] | None = None) -> Iterator[Block]:
    """What each built-in claim stands for. `headings` has the short names under which a table shows some of them."""
    for claim in dict.fromkeys(claims):
        if claim in MEANINGS:
            name = f"{headings[claim]} ({claim})" if headings and claim in headings else claim
            yield say("What ", Strong(name), " claims: ", with_math(MEANINGS[claim]))


def built_in_claims(checks: Iterable[Check]) -> list[str]:
    """The names of the claims that were checked, without a user's own, whatever those are called."""
    return [check.claim for check in checks if check.method != "opaque values"]


def condition_sentence(condition: Value) -> Sentence:
    if isinstance(condition, sympy.And | sympy.Or):
        parts = map(condition_sentence, sorted(condition.args, key=sympy.default_sort_key))
        return joined(" and " if isinstance(condition, sympy.And) else " or ", parts)
    if isinstance(condition, sympy.Eq | sympy.Ne):
        return Math(condition.lhs, " = " if isinstance(condition, sympy.Eq) else " ≠ ", condition.rhs)
    return Sentence("always" if condition == sympy.true else "never")


def counterexample(witness: Witness, check: Check) -> Sentence:
    start = Sentence("On ", witness.description, ", ", witness.subject, " is ")
    if witness.relation == "is":
        return start + "false."
    left, right = (with_decimal(side, check.in_decimals) for side in (witness.left, witness.right))
    sides = Sentence(left, f" ({check.sides[0]}), {_INSTEAD[witness.relation]} ", right, f" ({check.sides[1]}).")
    point = joined(", ", (Math(symbol, " = ", value) for symbol, value in witness.point.items()))
    return Sentence(start, sides, Sentence(" They differ at ", point, ".") if point else "")


def dividend_tables(description: str, role: str) -> Iterator[Block]:
    """A table for each game whose dividends the description only counts. A reader of a paper cannot look them up."""
    for part in description.parts if isinstance(description, Sentence) else ():
        if isinstance(part, Unlisted):
            members, dividends = part.game.roster.members, part.game.dividends
            rows = tuple((Math(members(c)), Math(export(dividends[c]))) for c in sorted(dividends, key=by_size))
            yield say(" ".join(filter(None, ["The game", part.name, role, "has these dividends. All others are 0."])))
            yield Table(("coalition", "dividend"), rows)
