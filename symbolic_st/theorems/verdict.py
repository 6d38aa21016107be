"""What a verification found. These are plain data; `explain` renders them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import sympy

from symbolic_st.calculus.expansion import Expansion
from symbolic_st.display import Displayable
from symbolic_st.exact.convert import Value
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Player

Verdict = Literal["proved", "refuted", "undecided"]


def every_game(n: int) -> str:
    return f"every game with {n} player{'s' * (n > 1)}"


@dataclass(frozen=True)
class Comparison:
    """Two values that a claim says are equal. On the generic game the sides are also given in δ notation."""

    subject: str
    left: Value
    right: Value
    holds: bool | None
    coalition: tuple[Player, ...] | None = None
    expansions: tuple[Expansion, Expansion] | None = None


@dataclass(frozen=True)
class Witness:
    """A game on which the two sides differ. Checking the same claim on `game` replays it."""

    game: Game
    description: str
    subject: str
    left: Value
    right: Value
    coalition: tuple[Player, ...] | None = None
    point: Mapping[sympy.Symbol, Value] = field(default_factory=dict)
    """If the sides hold symbols: values of these at which they differ."""


@dataclass(frozen=True)
class Check(Displayable):
    """One claim, for one number of players and one order."""

    claim: str
    verdict: Verdict | Literal["not run"]
    players: tuple[Player, ...]
    order: int | None
    scope: str
    index: str | None = None
    method: str | None = None
    compared: int = 0
    unit: str = "values"
    """What `compared` counts."""
    note: str = ""
    witness: Witness | None = None
    owed: bool = False
    """It was asked for by name but is past a limit, so the report cannot be `proved`."""
    condition: Value | None = None
    """If a claim about an index with parameters fails in general: the SymPy condition on them under which it holds."""
    sides: tuple[str, str] = ("left", "right")
    comparisons: tuple[Comparison, ...] = ()
    """Every comparison if `show=True` was passed, and otherwise only one that could not be decided."""

    @property
    def n(self) -> int:
        return len(self.players)


@dataclass(frozen=True)
class Report(Displayable):
    """The checks of one call. It is true only if its verdict is `proved`."""

    checks: tuple[Check, ...]

    @property
    def verdict(self) -> Verdict:
        verdicts = {"undecided" if check.owed else check.verdict for check in self.checks} - {"not run"}
        if "refuted" in verdicts:
            return "refuted"
        return "proved" if verdicts == {"proved"} else "undecided"

    @property
    def witness(self) -> Witness | None:
        """That of the first refuted check."""
        return next((check.witness for check in self.checks if check.witness), None)

    @property
    def compared(self) -> int:
        return sum(check.compared for check in self.checks)

    @property
    def method(self) -> str | None:
        """That of the first check that ran. Each check names its own."""
        return next((check.method for check in self.checks if check.method), None)

    @property
    def scope(self) -> str:
        return "; ".join(dict.fromkeys(check.scope for check in self.checks))

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)

    def __repr__(self) -> str:
        return str(self)
