"""Claims about any index: that its weights match its definitions, that it obeys a law, that it equals another."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import sympy

from symbolic_st import limits, progress
from symbolic_st.errors import count_text
from symbolic_st.exact.form import ONE, Form, total
from symbolic_st.exact.functional import Functional, over_common_denominator
from symbolic_st.exact.zero import is_zero
from symbolic_st.games.coalitions import count_up_to, everyone, sizes, up_to
from symbolic_st.games.compact.dividends import DividendGame, describe
from symbolic_st.indices.custom import FunctionIndex
from symbolic_st.indices.index import Definition, WeightedIndex
from symbolic_st.theorems import by_lattice, by_symmetry
from symbolic_st.theorems.claim import Case, Claim, Route
from symbolic_st.theorems.conditions import vanishing
from symbolic_st.theorems.laws import AXIOMS, Dividends, Equations, Law, Laws
from symbolic_st.theorems.replay import shrunk, trial_games
from symbolic_st.theorems.subject import NoValue
from symbolic_st.theorems.tally import Refuted, Tally


def definition_claim(definition: Definition) -> Claim:
    def obstacle(case: Case) -> str | None:
        unknowns = count_up_to(case.n, case.order)
        if definition.solves_a_system and unknowns > limits.FIT_UNKNOWNS:
            return f"the fit has {count_text(unknowns)} unknowns, and takes up to {limits.FIT_UNKNOWNS}"
        return by_lattice.obstacle(case)

    def seconds(case: Case) -> float:
        return 4 * by_lattice.seconds(case) + 5e-6 * definition.solves_a_system * count_up_to(case.n, case.order) ** 3

    route = Route("lattice", partial(_check_definition, definition), obstacle, seconds, note=f"by {definition.name}")
    return Claim("definition", (definition.name, "Moebius weights"), (route,))


def _check_definition(definition: Definition, case: Case, tally: Tally) -> None:
    n, index = case.n, case.index
    assert isinstance(index, WeightedIndex)
    value, remaining = index.on(case.game, case.order), set(up_to(n, case.order))
    for coalition, row in progress.track(definition.rows(n, case.order), len(remaining), definition.name):
        remaining.remove(coalition)
        declared = declared_row(index, n, case.order, coalition) if case.is_generic else value(coalition)
        tally.compare(f"I({case.game.roster.text(coalition)})", row, declared, coalition)
    if remaining:
        tally.doubt = "the definition leaves out some coalitions"


def declared_row(index: WeightedIndex, n: int, order: int, coalition: int) -> Functional:
    size = coalition.bit_count()
    numbers = [weight.rational for weight in index.weights(n, order, size)]
    weights, denominator = over_common_denominator([0] * size + [x for x in numbers if x is not None])
    around = np.arange(1 << n) & coalition == coalition
    return Functional(np.where(around, weights[sizes(n)], 0), denominator).from_unanimity_games()


def axiom_claim(name: str) -> Claim:
    law, sides = AXIOMS[name]
    return law_claim(name, law, sides)


def law_claim(name: str, law: Law, sides: tuple[str, str]) -> Claim:
    def void(case: Case) -> str | None:
        if law is Laws.symmetry and case.n == 1:
            return "there are no two players to swap"
        return "it is about coalitions of two or more players" if law is Laws.recursion and case.order == 1 else None

    def obstacle(every_carrier: bool, case: Case) -> str | None:
        if not case.is_generic:
            return "this is a claim about all games, so it is checked on the generic game"
        if isinstance(case.index, FunctionIndex):
            if not every_carrier:
                return "symmetry is not assumed of a function"
            if case.n > limits.FUNCTION_PLAYERS:
                return f"an index that is a function takes up to {limits.FUNCTION_PLAYERS} players"
        if not every_carrier and law in (Laws.symmetry, Laws.linearity):
            return "symmetry cannot show this axiom"
        if _equations(every_carrier, case) > limits.AXIOM_EQUATIONS:
            return f"{'lattice' if every_carrier else 'symmetry'} takes up to {limits.AXIOM_EQUATIONS:,} equations"
        return None

    def route(method: str, every_carrier: bool, note: str) -> Route:
        run = partial(_check_law, law, every_carrier)
        return Route(
            method,
            run,
            partial(obstacle, every_carrier),
            lambda case: 3e-6 * _equations(every_carrier, case),
            "equations",
            note,
        )

    routes = [route("lattice", True, ""), route("symmetry", False, by_symmetry.NOTE)]
    if law is Laws.efficiency:
        routes.append(Route("literal", _check_sum, _sum_obstacle, lambda case: 1e-4 * count_up_to(case.n, case.order)))
    return Claim(name, sides, tuple(routes), void=void)


def _equations(every_carrier: bool, case: Case) -> int:
    return case.n * count_up_to(case.n, case.order) * (1 << case.n if every_carrier else case.n + 1)


def _sum_obstacle(case: Case) -> str | None:
    if case.is_generic:
        return "literal adds up the values of a given game"
    return "there are too many values to add up" if count_up_to(case.n, case.order) > limits.OUTPUT_TERMS else None


def _check_sum(case: Case, tally: Tally) -> None:
    """Efficiency on a given game."""
    game, value = case.game, case.index.on(case.game, case.order)
    summed = total(value(coalition) for coalition in up_to(case.n, case.order) if coalition)
    tally.compare("the sum over S ≠ ∅", summed, game.at(game.roster.everyone) - game.at(0))
    tally.compare("I(∅)", value(0), game.at(0), 0)
    if isinstance(case.index, FunctionIndex) and game.symbols:  # To the function, a symbol equals no number.
        unchecked = f"a function is shown not to branch on symbols for up to {limits.FUNCTION_PLAYERS} players"
        small = case.n <= limits.FUNCTION_PLAYERS
        tally.doubt = case.subject.doubt(game.players, case.order) if small else unchecked


def _check_law(law: Law, every_carrier: bool, case: Case, tally: Tally) -> None:
    """On a basis of games, which is a proof if the index is linear. If that is in doubt, on other games too."""
    n, subject, roster = case.n, case.subject, case.game.roster
    laws = Laws(subject, roster, case.order)
    carriers = list(up_to(n, n)) if every_carrier else [everyone(size) for size in range(n + 1)]
    basis: list[Dividends] = [{carrier: ONE} for carrier in carriers]
    if law is Laws.linearity and not isinstance(case.index, FunctionIndex):
        basis = [{carrier: Form({sympy.Dummy(f"a{carrier}"): 1}) for carrier in carriers}]

    def equations(games: Iterable[Dividends]) -> Iterator[Equations]:
        for game in games:
            try:
                yield from law(laws, game)
            except NoValue as error:
                tally.doubt = str(error)

    def fails(game: Dividends) -> bool:
        return any(is_zero(a - b) is False for e in equations([game]) for a, b in zip(e.left, e.right, strict=True))

    subject.asked.clear()
    with suppress(Refuted):
        postponed = []
        for each in equations(progress.track(basis, len(basis), "unanimity games")):
            if each.about_empty_set:
                postponed.append(each)
            else:
                _compare(each, tally)
        for each in postponed:
            _compare(each, tally)
    if tally.witness is not None:
        if tally.witness.point and not subject.doubt(roster.labels, case.order):
            sides = [pair for e in equations(basis) for pair in zip(e.left, e.right, strict=True)]
            values = [v for game in basis for v in subject(roster, case.order, game).values()]
            if not any(subject.doubt(*asked) for asked in list(subject.asked)):
                tally.condition = vanishing(
                    {a - b for a, b in sides if a != b}, {*values, *(f for p in sides for f in p)}
                )
    elif doubt := next(filter(None, (subject.doubt(*asked) for asked in sorted(subject.asked))), tally.doubt):
        for game in trial_games(n, every_unanimity_game=False):
            for each in equations([shrunk(game, fails) if fails(game) else game]):
                _compare(each, tally)
        tally.doubt = f"no counterexample was found, but {doubt}"


def _compare(equations: Equations, tally: Tally) -> None:
    if equations.left == equations.right and not tally.show:
        tally.compared += len(equations.left)
        return
    roster = tally.game.roster
    game = DividendGame(roster, equations.game)
    description = describe(game) + equations.premise
    for coalition, left, right in zip(equations.coalitions, equations.left, equations.right, strict=True):
        subject = equations.subject.replace("{S}", roster.text(coalition), 1)
        about = coalition if "{S}" in equations.subject else None
        tally.compare_on(lambda: (game, description), subject, left, right, about, where=description)
