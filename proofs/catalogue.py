"""The list of theorems: for each statement of Statements.v, what it may assume and the idea of its proof."""

from dataclasses import dataclass

from proofs import small_cases
from proofs.small_cases import SmallCase, verified

AXIOMS_OF_THE_REALS = frozenset(
    {
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "FunctionalExtensionality.functional_extensionality_dep",
        "Epsilon.epsilon_statement",
    }
)
"""These are in Coq's standard library. It needs them for the real numbers, and for choice among them."""


@dataclass(frozen=True)
class Theorem:
    name: str
    title: str
    holds_for: SmallCase
    idea: str
    assumptions: frozenset[str] = frozenset()


THEOREMS = (
    Theorem(
        "delta_recursion",
        "The recursion for the derivative",
        verified("delta-recursion"),
        "The subsets of S come in pairs, without and with i, and the two have opposite signs.",
    ),
    Theorem(
        "moebius_inversion",
        "Moebius inversion",
        small_cases.moebius_inversion,
        "Add the players one at a time and use the recursion, which gives Newton's forward formula. For the "
        "converse, the recursion shows that δ_R at ∅ picks the term of R out of any such sum over subsets.",
    ),
    Theorem(
        "corners",
        "The extension agrees with the game",
        verified("corners"),
        "Write f in the dividends, as in the next theorem. At the corner T, the monomial of R is 1 if T contains R, "
        "and 0 otherwise. The dividends of those R add up to F(T).",
    ),
    Theorem(
        "coefficients",
        "The coefficients of the extension are the dividends",
        verified("coefficients"),
        "Write each F(T) as a sum of dividends. The dividend of R is then multiplied by the probability that T "
        "contains R, if each player i is in T with probability x_i. That probability is the monomial of R.",
    ),
    Theorem(
        "chain_rule",
        "The derivatives of the diagonal",
        verified("chain-rule"),
        "On both sides, the dividend of a coalition of r players is multiplied by j! C(r, j) u^(r − j).",
    ),
    Theorem(
        "taylor_formula",
        "Taylor's formula",
        verified("taylor"),
        "Start from the fundamental theorem of calculus. Each integration by parts splits one term off the remainder.",
    ),
    Theorem(
        "taylor_by_coalition",
        "Taylor's formula, with one term for each coalition",
        small_cases.taylor_by_coalition,
        "Put the derivatives of the diagonal into Taylor's formula. "
        "At t = 1, Theorem 3 says that the term of S is its index.",
    ),
    Theorem(
        "efficiency_of_each_order",
        "Efficiency of each single order",
        verified("efficiency-per-order"),
        "Let i be the first to arrive. By the recursion, the values of S and of S ∪ {i} add up to what S would get "
        "if i had been present from the start. Repeat this for each later player.",
    ),
    Theorem(
        "efficiency_on_average",
        "Efficiency on average",
        verified("efficiency"),
        "Take the mean of the last theorem over all orders of arrival.",
    ),
    Theorem(
        "the_five_axioms",
        "The five axioms",
        verified("linearity", "dummy", "symmetry", "efficiency", "interaction-distribution"),
        "Linearity and dummy hold for each derivative, and so for their mean. Relabelling the players permutes the "
        "orders. A unanimity game has only one dividend, which gives interaction distribution.",
    ),
    Theorem(
        "uniqueness",
        "Uniqueness",
        small_cases.uniqueness,
        "By linearity it is enough to know the index on the unanimity game of each R. By dummy, only subsets of R "
        "have a value other than 0. By interaction distribution, only R itself and its subsets of size k do. Symmetry "
        "makes the values of those subsets equal, and efficiency makes the total 1.",
    ),
    Theorem(
        "closed_form_in_dividends",
        "The closed form in dividends",
        verified("values"),
        "The index obeys the axioms, so it has the values on unanimity games that the proof of uniqueness found. No "
        "orders of arrival have to be counted.",
    ),
    Theorem(
        "theorem_3_lower",
        "Theorem 3, below the order",
        verified("theorem-3"),
        "Each order of arrival gives S its dividend. That is also the constant term of Δ_S f, and so its value at 0.",
    ),
    Theorem(
        "theorem_3_top",
        "Theorem 3, at the order",
        verified("theorem-3"),
        "In g_S(u), the dividend of a coalition of r players is multiplied by u^(r − k). The Beta integral turns "
        "that into the weight 1 / C(r, k), as in the closed form.",
    ),
    Theorem(
        "theorem_3_real",
        "Theorem 3, with the Riemann integral",
        verified("theorem-3"),
        "The other theorems integrate a polynomial formally, power by power. Its formal derivative is its real one, "
        "and both kinds of integral obey the fundamental theorem of calculus, so they agree.",
        AXIOMS_OF_THE_REALS,
    ),
    Theorem(
        "closed_form_in_derivatives",
        "The closed form in derivatives",
        verified("definition", index="STII"),
        "Write g_S as a sum of the derivatives δ_S F(T), and apply Theorem 3. Each term is a Beta integral.",
    ),
    Theorem(
        "order_1_is_shapley",
        "Order 1 is the Shapley value",
        verified("shapley-weights"),
        "Both sides give each member of R an equal share of its dividend.",
    ),
    Theorem(
        "weights_of_SII",
        "The Moebius weights of SII",
        verified("definition", index="SII"),
        "Write g_S once in the derivatives δ_S F(T) and once in the dividends, and integrate both over [0, 1].",
    ),
    Theorem(
        "weights_of_BII",
        "The Moebius weights of BII",
        verified("definition", index="BII"),
        "Write g_S in the same two ways as for SII, and evaluate both at 1/2.",
    ),
    Theorem(
        "weights_of_CHII",
        "The Moebius weights of CHII",
        verified("definition", index="CHII"),
        "Write g_S in the same two ways as for SII. Integrate both against s u^(s − 1), which is the density of the "
        "last of s uniform arrival times.",
    ),
    Theorem(
        "weights_of_SV",
        "The Moebius weights of the Shapley value",
        verified("definition", index="SV"),
        "The Shapley value is SII of a single player.",
    ),
    Theorem(
        "weights_of_BV",
        "The Moebius weights of the Banzhaf value",
        verified("definition", index="BV"),
        "The Banzhaf value is BII of a single player.",
    ),
    Theorem(
        "weights_give_linearity_and_symmetry",
        "Any Moebius weights give linearity and symmetry",
        small_cases.for_any_weights("linearity", "symmetry"),
        "Each dividend is linear in the game. Relabelling permutes the supersets of S, and keeps their sizes.",
    ),
    Theorem(
        "weights_give_null_player",
        "Any Moebius weights give a null player nothing",
        small_cases.for_any_weights("null-player"),
        "Each superset of S contains the null player, so its dividend is 0.",
    ),
    Theorem(
        "identity_for_dummy",
        "From the weights to dummy",
        small_cases.from_identity("dummy"),
        "If i always adds c, then the dividend of {i} is c, and that of every larger coalition with i is 0.",
    ),
    Theorem(
        "identity_for_efficiency",
        "From the weights to efficiency",
        small_cases.from_identity("efficiency"),
        "In the sum of all values, the dividend of R occurs once for each subset of R, and C(r, s) of those have s "
        "players. So its weights add up to 1, and all dividends together make F(N).",
    ),
    Theorem(
        "identities_for_each_half",
        "From the weights to each half of efficiency",
        small_cases.each_half,
        "The sum over S ≠ ∅ does not use the weights m(0, r), and I(∅) uses no others.",
    ),
    Theorem(
        "identity_for_distribution",
        "From the weights to interaction distribution",
        small_cases.from_identity("interaction-distribution"),
        "A unanimity game has only one dividend, so I(S) is a single weight.",
    ),
    Theorem(
        "identity_for_equality",
        "From the weights to the equality of two indices",
        small_cases.equal_weights,
        "The two sums agree term by term.",
    ),
    Theorem(
        "identity_for_shapley_value",
        "From the weights to the Shapley value",
        small_cases.from_identity("shapley-value"),
        "These are the Moebius weights of the Shapley value.",
    ),
    Theorem(
        "identity_for_recursion",
        "From the weights to recursion",
        small_cases.from_identity("recursion"),
        "The dividend of R ∪ {j} is that of R in the game that j has joined, less that of R in the game without j. "
        "So the two sides agree term by term.",
    ),
    Theorem(
        "identity_for_derivative_weights",
        "From derivative weights to Moebius weights",
        small_cases.derivative_weights,
        "Let the average of u^t be p(s + t, s, t). By the recurrence, that of u^t (1 − u)^(n − s − t) is p(n, s, t). "
        "Both sides are then the average of g_S.",
    ),
    Theorem(
        "efficiency_of_k_SII",
        "Efficiency of k-SII",
        verified("efficiency", index="k-SII"),
        "In the sum of all values, SII(R) is multiplied by the left side of Bernoulli's recurrence, which is 0 unless "
        "R is a single player. So only the Shapley values are left, and those are efficient.",
    ),
)
