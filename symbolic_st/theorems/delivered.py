"""An index's values by the path on which users get them, so that a verdict vouches for that path."""

import math
from collections.abc import Collection, Iterator

from symbolic_st import limits
from symbolic_st.exact.algebra import is_polynomial
from symbolic_st.exact.convert import to_form
from symbolic_st.exact.form import Form
from symbolic_st.games.coalitions import count_up_to
from symbolic_st.indices.compute import interactions
from symbolic_st.indices.result import Interactions
from symbolic_st.theorems.claim import Case
from symbolic_st.theorems.tally import Tally


class Delivered:
    """The whole result of `interactions`. A lone coalition takes another path, on which one of each size is asked."""

    def __init__(self, case: Case, tally: Tally) -> None:
        self._case = case
        self._whole = interactions(case.game, case.index, case.order)
        self._sizes_asked_alone: set[int] = set()
        if count_up_to(case.n, case.order) * case.game.width <= limits.Effort.LISTED_TERMS:
            require_every_coalition(list(self._whole.masks()), case, tally)

    def values(self, coalition: int) -> Iterator[Form]:
        yield _looked_up(self._whole, coalition)
        if coalition.bit_count() not in self._sizes_asked_alone:
            self._sizes_asked_alone.add(coalition.bit_count())
            case = self._case
            alone = interactions(case.game, case.index, case.order, coalitions=[case.game.roster.members(coalition)])
            if alone.at(coalition) != self._whole.at(coalition):
                yield _looked_up(alone, coalition)


def _looked_up(result: Interactions, coalition: int) -> Form:
    """SymPy writes a quotient in another way than we do, so only other values go there and back."""
    form = result.at(coalition)
    return to_form(result[result.roster.members(coalition)]) if is_polynomial(form) else form


def require_every_coalition(coalitions: Collection[int], case: Case, tally: Tally) -> None:
    """A check that skips a coalition would still pass, so the list is held against a count that does not use it."""
    distinct = {c for c in coalitions if c >> case.n == 0 and c.bit_count() <= case.order}
    if not len(coalitions) == len(distinct) == number_of_coalitions(case):
        tally.doubt = "some coalitions were left out, or came twice"


def number_of_coalitions(case: Case) -> int:
    return sum(math.comb(case.n, size) for size in range(case.order + 1))
