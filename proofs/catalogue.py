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
        "Add the players one at a time and use the recursion. That gives Newton's forward formula, and in the other "
        "direction it shows that a derivative of sums over subsets picks out a single term.",
    ),
    Theorem(
        "corners",
        "The extension agrees with the game",
        verified("corners"),
        "At the corner T, the monomial of R is 1 if T holds R, and 0 otherwise. Those dividends add up to F(T).",
    ),
    Theorem(
        "coefficients",
        "Its coefficients are the dividends",
        verified("coefficients"),
        "Write each F(T) as a sum of dividends. That of R then comes with the chance that a random T holds R.",
    ),
    Theorem(
        "chain_rule",
        "The derivatives of the diagonal",
        verified("chain-rule"),
        "On both sides, a dividend of r players comes with j! C(r, j) times the same power of u.",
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
        "Let i come first. By the recursion, S and S with i together get what S would get had i been there from the "
        "start. Go on in this way until everyone has come.",
    ),
    Theorem(
        "efficiency_on_average",
        "Efficiency on average",
        verified("efficiency"),
        "Take the mean over the orders.",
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
        "By linearity it is enough to know the index on the unanimity game of each R. Dummy leaves only the subsets of "
        "R, and interaction distribution only R itself and those of size k. Symmetry makes the latter equal, and "
        "efficiency makes the total 1.",
    ),
    Theorem(
        "closed_form_in_dividends",
        "The closed form in dividends",
        verified("values"),
        "The index obeys the axioms, so it has the weights that they fix. No orders have to be counted.",
    ),
    Theorem(
        "theorem_3_lower",
        "Theorem 3, below the order",
        verified("theorem-3"),
        "Every order gives the dividend of S. At 0, every other monomial of the partial derivative vanishes.",
    ),
    Theorem(
        "theorem_3_top",
        "Theorem 3, at the order",
        verified("theorem-3"),
        "On the diagonal, a dividend of r players comes with the power r − k of u. By the Beta integral it gets the "
        "weight 1 / C(r, k), as in the closed form.",
    ),
    Theorem(
        "theorem_3_real",
        "Theorem 3, with the Riemann integral",
        verified("theorem-3"),
        "A polynomial's formal derivative is its real one, and both integrals obey the fundamental theorem.",
        AXIOMS_OF_THE_REALS,
    ),
    Theorem(
        "closed_form_in_derivatives",
        "The closed form in derivatives",
        verified("definition", index="STII"),
        "Write the diagonal in the derivatives at each T, and apply Theorem 3. Each term is a Beta integral.",
    ),
    Theorem(
        "order_1_is_shapley",
        "Order 1 is the Shapley value",
        verified("shapley-weights"),
        "Both give each member of R an equal share of its dividend.",
    ),
    Theorem(
        "weights_of_SII",
        "The Moebius weights of SII",
        verified("definition", index="SII"),
        "Integrate the diagonal of S over [0, 1], once written in derivatives and once in dividends.",
    ),
    Theorem(
        "weights_of_BII",
        "The Moebius weights of BII",
        verified("definition", index="BII"),
        "In the same two ways, evaluate it at 1/2.",
    ),
    Theorem(
        "weights_of_CHII",
        "The Moebius weights of CHII",
        verified("definition", index="CHII"),
        "In the same two ways, integrate it against the density of the last of s uniform arrival times.",
    ),
    Theorem(
        "weights_of_SV",
        "The Moebius weights of the Shapley value",
        verified("definition", index="SV"),
        "It is SII of a single player.",
    ),
    Theorem(
        "weights_of_BV",
        "The Moebius weights of the Banzhaf value",
        verified("definition", index="BV"),
        "It is BII of a single player.",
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
        "Each superset of S holds the null player, so its dividend is 0.",
    ),
    Theorem(
        "identity_for_dummy",
        "From the weights to dummy",
        small_cases.from_identity("dummy"),
        "A player who always adds c is in one dividend only, their own, and that is c.",
    ),
    Theorem(
        "identity_for_efficiency",
        "From the weights to efficiency",
        small_cases.from_identity("efficiency"),
        "In the total, the dividend of R comes once for each subset of R, and C(r, s) of those have s players. "
        "So each dividend is counted once, and together they make F(N).",
    ),
    Theorem(
        "identities_for_each_half",
        "From the weights to each half of efficiency",
        small_cases.each_half,
        "The sum does not see the weights of ∅, and I(∅) sees no others.",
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
        "efficiency_of_k_SII",
        "Efficiency of k-SII",
        verified("efficiency", index="k-SII"),
        "In the total, SII(R) comes with the left side of Bernoulli's recurrence. So only the Shapley values are left.",
    ),
)
