"""The vocabulary of claims: what is asked, and the ways in which it can be checked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from symbolic_st.calculus.derivative import Sign, alternating
from symbolic_st.calculus.multilinear import Kernel, taylor_kernel
from symbolic_st.games.game import Game
from symbolic_st.games.generic_game import GenericGame
from symbolic_st.indices.catalogue import STII
from symbolic_st.indices.index import Index
from symbolic_st.theorems.subject import Subject
from symbolic_st.theorems.tally import Tally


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
    def subject(self) -> Subject:
        return Subject(self.index)

    @property
    def n(self) -> int:
        return self.game.n

    @property
    def is_generic(self) -> bool:
        return isinstance(self.game, GenericGame)


@dataclass(frozen=True)
class Route:
    """One method's way to check a claim."""

    method: str
    run: Callable[[Case, Tally], None]
    obstacle: Callable[[Case], str | None]
    """Why it cannot take this case, if it cannot."""
    seconds: Callable[[Case], float]
    """A rough forecast, used only to refuse a sweep that would not finish."""
    unit: str | None = None
    """What it counts, if not the values of a given game or the coefficients of the generic one."""
    note: str = ""


@dataclass(frozen=True)
class Claim:
    name: str
    sides: tuple[str, str]
    routes: tuple[Route, ...]
    """The preferred one comes first."""
    uses_order: bool = True
    essential: bool = False
    """If so, a case that no route can take is refused rather than listed as not run."""
    void: Callable[[Case], str | None] | None = None
    """Why it says nothing about a case, if so."""
