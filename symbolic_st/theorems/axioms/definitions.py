"""The claim that an index, as it is computed from its weights, equals one of its definitions."""

from functools import partial

import numpy as np

from symbolic_st import limits, progress
from symbolic_st.errors import count_text
from symbolic_st.exact.functional import Functional, over_common_denominator
from symbolic_st.games.coalitions import count_up_to, sizes
from symbolic_st.indices.index import Definition, Index
from symbolic_st.theorems.claim import Case, Claim, Obstacle, Route
from symbolic_st.theorems.delivered import Delivered, require_every_coalition
from symbolic_st.theorems.shapley_taylor import lattice
from symbolic_st.theorems.tally import Tally


def definition_claim(definition: Definition) -> Claim:
    run, obstacle = partial(_check, definition), partial(_obstacle, definition)
    route = Route("lattice", run, obstacle, partial(_seconds, definition), note=f"by {definition.name}")
    return Claim("definition", (definition.name, "Moebius weights"), (route,), of_any_index=True)


def _obstacle(definition: Definition, case: Case) -> Obstacle | None:
    unknowns = count_up_to(case.n, case.order)
    if definition.solves_a_system and unknowns > limits.FIT_UNKNOWNS:
        return Obstacle(f"the fit has {count_text(unknowns)} unknowns, and takes up to {limits.FIT_UNKNOWNS}")
    return lattice.obstacle(case)


def _seconds(definition: Definition, case: Case) -> float:
    solving = 5e-6 * count_up_to(case.n, case.order) ** 3 if definition.solves_a_system else 0
    return 3 * lattice.seconds(case) + solving


def _check(definition: Definition, case: Case, tally: Tally) -> None:
    """The other side is the value that users get or, on a large generic game, the weights written out."""
    n, order = case.n, case.order
    delivered = None
    if case.is_generic and n > limits.GENERIC_VALUES_PLAYERS:
        tally.note = "of the weights from which the values are computed"
    else:
        delivered = Delivered(case, tally)
    compared = []
    for coalition, row in progress.track(definition.rows(n, order), count_up_to(n, order), definition.name):
        compared.append(coalition)
        for value in delivered.values(coalition) if delivered else [declared_row(case.index, n, order, coalition)]:
            tally.compare(f"I({case.game.roster.text(coalition)})", row, value, coalition)
    require_every_coalition(compared, case, tally)


def declared_row(index: Index, n: int, order: int, coalition: int) -> Functional:
    """I(S) as a linear function of the game, from the index's rational weights."""
    size = coalition.bit_count()
    numbers = [weight.rational for weight in index.weights(n, order, size)]
    weights, denominator = over_common_denominator([0] * size + [x for x in numbers if x is not None])
    around = np.arange(1 << n) & coalition == coalition
    return Functional(np.where(around, weights[sizes(n)], 0), denominator).from_unanimity_games()
