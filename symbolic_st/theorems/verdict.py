"""What a verification found. These are plain data; `explain` renders them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import sympy

from symbolic_st.calculus.expansion import Expansion
from symbolic_st.display import Displayable
from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import printable
from symbolic_st.games.game import Game
from symbolic_st.games.roster import Player
from symbolic_st.theorems.coverage import EVERY_GAME, Covered, claims_by_scope
from symbolic_st.theorems.proof import Proof, RelationSign

Verdict = Literal["proved", "refuted", "undecided"]

Claimed = RelationSign | Literal["is"]
"""How two sides are to be related. With `is`, they are a truth value and true."""

THIS_GAME = "this game"


def every_game(n: int, about: str = EVERY_GAME) -> str:
    return about.format(players="1 player" if n == 1 else f"{n} players")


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
    relation: Claimed = "="
    """What was claimed of the sides."""
    other_games: tuple[Game, ...] = ()

    @property
    def games(self) -> tuple[Game, ...]:
        """All of them, for a claim about several games."""
        return self.game, *self.other_games


@dataclass(frozen=True)
class Check(Displayable):
    """One claim, for one number of players and one order. It is true only if its verdict is `proved`."""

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
    """It was asked for but was not run, so the report cannot be `proved`."""
    condition: Value | None = None
    """If a claim about an index with parameters fails in general: the SymPy condition on them under which it holds."""
    sides: tuple[str, str] = ("left", "right")
    comparisons: tuple[Comparison, ...] = ()
    """Every comparison if `show=True` was passed, and otherwise only one that could not be decided."""
    by_construction: bool = False
    """It holds because of how the index is given. Any comparisons only tested that."""
    fails_at_empty_set_only: bool = False
    """It is refuted, but holds for every coalition other than ∅."""
    about: str = EVERY_GAME
    """The scope, with a place for the number of players."""
    is_identity: bool = True
    """It claims equations, without premises."""
    proof: Proof | None = None
    """Of a claim that `prove` has proved."""
    for_every_n: bool = False
    """It is about every n that the order allows. Then `n` is the least of those, or that of the witness."""

    @property
    def n(self) -> int:
        return len(self.players)

    def __bool__(self) -> bool:
        return self.verdict == "proved"


@dataclass(frozen=True)
class Report(Displayable):
    """The checks of one call. It is true only if its verdict is `proved`."""

    checks: tuple[Check, ...]

    @property
    def verdict(self) -> Verdict:
        """`proved` only if something was proved, and all that was asked for."""
        verdicts = {"undecided" if check.owed else check.verdict for check in self.checks} - {"not run"}
        if "refuted" in verdicts:
            return "refuted"
        return "proved" if verdicts == {"proved"} else "undecided"

    @property
    def summary(self) -> str:
        """The verdict in one line, with exactly the claims, games and orders that it covers."""
        refuted = _cells(check for check in self.checks if check.verdict == "refuted")
        left_open = _cells(check for check in self.checks if check.verdict == "undecided" or check.owed)
        not_run = _cells(check for check in self.checks if check.verdict == "not run" and not check.owed)
        not_proved = refuted | left_open | not_run  # Several definitions, or several games, can share a cell.
        proved = [cell for cell in _cells(self.checks) if cell not in not_proved]

        sentences = []
        for word, cells in (("Refuted", refuted), ("Undecided", left_open)):
            if cells:
                sentences.append(f"{word}: {_with_sizes(cells)}.")
        if proved:
            sentences.append("Proved " + "; ".join(f"for {s}: {claims}" for s, claims in claims_by_scope(proved)) + ".")
        elif not sentences:
            sentences.append(f"{self.verdict}: no claim was checked in full.")
        if not_run:
            sentences.append(f"Not run: {_with_sizes(not_run)}.")
        return printable(self.verdict.upper() + " ".join(sentences)[len(self.verdict) :])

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
        """The games on which something was checked."""
        checks = [check for check in self.checks if check.verdict != "not run"] or self.checks
        return "; ".join(dict.fromkeys(check.scope for check in checks))

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __iter__(self) -> Iterator[Check]:
        return iter(self.checks)

    def __repr__(self) -> str:
        return str(self)


def _cells(checks: Iterable[Check]) -> dict[Covered, None]:
    """Each cell once, in the sequence of the checks."""
    return dict.fromkeys(
        Covered(
            f"{c.claim} of {c.index}" if c.index else c.claim, None if c.scope == THIS_GAME else c.about, c.n, c.order
        )
        for c in checks
    )


def _with_sizes(cells: Iterable[Covered]) -> str:
    return "; ".join(f"{claims} ({scope})" for scope, claims in claims_by_scope(cells, games=False))
