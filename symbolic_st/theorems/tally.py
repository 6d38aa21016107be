"""The one place where two sides are compared, and where comparisons become a verdict."""

from collections.abc import Callable

from symbolic_st import limits
from symbolic_st.calculus.expansion import in_derivatives, in_dividends
from symbolic_st.exact.convert import Value, export
from symbolic_st.exact.form import ONE, Form, combine
from symbolic_st.exact.functional import Functional
from symbolic_st.exact.intervals import nonzero_at
from symbolic_st.exact.zero import is_zero
from symbolic_st.games.coalitions import by_size
from symbolic_st.games.compact.dividends import DividendGame, describe
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import GenericGame
from symbolic_st.theorems.verdict import Comparison, Verdict, Witness

Side = Form | Functional
Example = Callable[[], tuple[Game, str]]
"""Makes a game, and a description of it, when a witness is needed."""


class Refuted(Exception):
    """Ends a check at its first counterexample."""


class Tally:
    """Counts the comparisons of one check, and keeps its witness."""

    def __init__(self, game: Game, show: bool = False) -> None:
        self.game, self.show = game, show
        self.compared = 0
        self.comparisons: list[Comparison] = []
        self.witness: Witness | None = None
        self.condition: Value | None = None
        self.doubt: str | None = None
        """Why the comparisons are no proof, even if all hold."""
        self._undecided = False
        self._shown_terms = 0

    @property
    def verdict(self) -> Verdict:
        if self.witness is not None:
            return "refuted"
        return "undecided" if self._undecided or self.doubt or not self.compared else "proved"

    def compare(self, subject: str, left: Side, right: Side, coalition: int | None = None, times: int = 1) -> None:
        """Two linear functions of the game, or their values on it. `times` says how many instances have these sides."""
        game = self.game
        if isinstance(game, GenericGame):
            sides = [side if isinstance(side, Functional) else game.functional(side) for side in (left, right)]
            self._compare_coefficients(subject, sides[0], sides[1], coalition, times)
        else:
            forms = [game.evaluate(side) if isinstance(side, Functional) else side for side in (left, right)]
            self.compare_on(lambda: (game, "this game"), subject, forms[0], forms[1], coalition, times)

    def compare_on(
        self,
        example: Example,
        subject: str,
        left: Form,
        right: Form,
        coalition: int | None = None,
        times: int = 1,
        where: str = "",
    ) -> None:
        """Two values on one particular game."""
        self.compared += times
        holds = left == right or is_zero(left - right)
        if holds and not self.show:
            return
        members = None if coalition is None else self.game.roster.members(coalition)
        if self.show or (holds is None and not self._undecided):
            placed = f"{subject} on {where}" if where else subject
            self._keep(Comparison(placed, export(left), export(right), holds, members), len(left) + len(right))
        self._undecided |= holds is None
        if holds is False:
            point = nonzero_at(left - right) or {}
            self._refute(Witness(*example(), subject, export(left), export(right), members, point))

    def _compare_coefficients(
        self, subject: str, left: Functional, right: Functional, coalition: int | None, times: int
    ) -> None:
        self.compared += times * len(left.numerators)
        difference = left - right
        holds = not difference.numerators.any()
        if holds and not self.show:
            return
        roster = self.game.roster
        members = None if coalition is None else roster.members(coalition)
        if self.show:
            size = len(left.support()) + len(right.support())
            require_room(self._shown_terms + size)
            values = [export(combine((side[c], self.game.at(c)) for c in side.support())) for side in (left, right)]
            written = in_dividends(right, roster) if coalition else in_derivatives(right, 0, roster)
            expansions = (in_derivatives(left, coalition or 0, roster), written)
            self._keep(Comparison(subject, values[0], values[1], holds, members, expansions), size)
        if not holds:
            carrier = min(difference.on_unanimity_games().support(), key=by_size)
            values = [export(Form.of(side.on_unanimity_games()[carrier])) for side in (left, right)]
            game = DividendGame(roster, {carrier: ONE})
            self._refute(Witness(game, describe(game), subject, values[0], values[1], members))

    def _refute(self, witness: Witness) -> None:
        self.witness = self.witness or witness
        if not self.show:
            raise Refuted

    def _keep(self, comparison: Comparison, terms: int) -> None:
        require_room(self._shown_terms + terms)
        self._shown_terms += terms + 1
        self.comparisons.append(comparison)


def require_room(terms: int) -> None:
    instead = "Show one claim, or fewer players; the verdict itself needs no --show."
    limits.require(terms, limits.SHOWN_TERMS, "terms to show", instead)
