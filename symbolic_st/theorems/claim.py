"""The vocabulary of claims: what is asked, and the ways in which it can be checked."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from symbolic_st.calculus.derivative import Sign, alternating
from symbolic_st.calculus.multilinear import Kernel, taylor_kernel
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import GenericGame
from symbolic_st.indices.catalogue import STII
from symbolic_st.indices.index import Index
from symbolic_st.theorems.axioms.evaluation import Evaluation
from symbolic_st.theorems.coverage import EVERY_GAME
from symbolic_st.theorems.tally import Tally

T = TypeVar("T")


@dataclass(frozen=True)
class Formulas:
    """The parts of the statement that expositions get wrong. The tests swap each for a misprint, and see it refuted."""

    sign: Sign = alternating
    last: bool = False
    kernel: Kernel = taylor_kernel


@dataclass(frozen=True)
class Case:
    game: Game
    order: int
    formulas: Formulas = Formulas()
    index: Index = STII

    @cached_property
    def evaluation(self) -> Evaluation:
        """The claims on one case share the index's values."""
        return Evaluation(self.index)

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Work that several claims on this case need."""
        if key not in self._shared:
            self._shared[key] = compute()
        result: T = self._shared[key]
        return result

    @cached_property
    def _shared(self) -> dict[Hashable, Any]:
        return {}

    @property
    def n(self) -> int:
        return self.game.n

    @property
    def is_generic(self) -> bool:
        return isinstance(self.game, GenericGame)


@dataclass(frozen=True)
class Obstacle:
    """Why a route cannot take a case."""

    reason: str
    is_size: bool = True
    """The case is too large. Otherwise it is of the wrong kind, which is told only if no route is of the right one."""


@dataclass(frozen=True)
class Route:
    """One method's way to check a claim. Its functions stand at module level, so it can go to another process."""

    method: str
    run: Callable[[Case, Tally], None]
    obstacle: Callable[[Case], Obstacle | None] | None = None
    seconds: Callable[[Case], float] | None = None
    """The forecast. A route that would take longer than is allowed is not taken."""
    unit: str | None = None
    """What it counts, if not the values of a given game or the coefficients of the generic one."""
    note: str = ""
    is_default: Callable[[Case], bool] | None = None
    """Whether it is tried when no method is asked for. If it does not say, it is."""


@dataclass(frozen=True)
class Claim:
    name: str
    sides: tuple[str, str]
    routes: tuple[Route, ...]
    """The preferred one comes first."""
    uses_order: bool = True
    of_any_index: bool = False
    """If so, its check names the index."""
    essential: bool = False
    """If so, a case that no route can take is refused rather than listed as not run."""
    vacuous: Callable[[Case], str | None] | None = None
    """Why it says nothing about a case, if so."""
    no_route: str = ""
    """Why it has no routes, if it has none."""
    about: str = EVERY_GAME
    """The games that it covers if the case is generic."""
    weaker: "Claim | None" = None
    """What is checked in its place, under another name, where it is out of reach and was not asked for."""
