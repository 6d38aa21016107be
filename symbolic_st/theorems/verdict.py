"""What a verification found. These are plain data; `explain` renders them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

import sympy

from symbolic_st.calculus.derivative import Expansion
from symbolic_st.calculus.notation import Sentence, joined
from symbolic_st.display import Displayable
from symbolic_st.exact.convert import Value
from symbolic_st.exact.text import printable
from symbolic_st.exact.zero import Sign
from symbolic_st.games.coalitions import Player
from symbolic_st.games.game import Game
from symbolic_st.theorems.coverage import EVERY_GAME, Covered, claims_by_scope
from symbolic_st.theorems.proof import Proof
from symbolic_st.tracing.statement import Statement

Verdict = Literal["proved", "refuted", "undecided"]

Claimed = Sign | Literal["is"]
"""How two sides are to be related. With `is`, they are a truth value and true."""

THIS_GAME = "this game"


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
    """A counterexample: a game on which the claim fails, with the value of each side on that game."""

    game: Game
    description: str
    """The game in words, such as "the unanimity game of {1, 2}"."""
    subject: str
    """What the two sides are values of, such as "I({1})"."""
    left: Value
    right: Value
    coalition: tuple[Player, ...] | None = None
    point: Mapping[sympy.Symbol, Value] = field(default_factory=dict)
    """If the sides contain symbols: values of those symbols at which the sides differ."""
    relation: Claimed = "="
    """The relation that was claimed between the sides. With "is", only the claim's truth value is known."""
    other_games: tuple[Game, ...] = ()

    @property
    def games(self) -> tuple[Game, ...]:
        """All games of the counterexample, in the sequence of the claim's arguments."""
        return self.game, *self.other_games


@dataclass(frozen=True)
class Check(Displayable):
    """The result for one claim, one number of players and one order. `bool(check)` is true only if it was proved."""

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
    """Whether the claim was asked for but was not run. The report then cannot be `proved`."""
    condition: Value | None = None
    """For a claim with parameters that fails in general: the SymPy condition on them under which it holds."""
    sides: tuple[str, str] = ("left", "right")
    comparisons: tuple[Comparison, ...] = ()
    """Every comparison if `show=True` was passed, and otherwise only one that could not be decided."""
    by_construction: bool = False
    """Whether the claim follows from the form in which the index is given. Any comparisons are then only a test."""
    fails_at_empty_set_only: bool = False
    """Whether the claim is refuted, but holds for every coalition other than ∅."""
    about: str = EVERY_GAME
    """The text of `scope`, with {players} in place of the number of players."""
    is_identity: bool = True
    """Whether the claim consists of equations and has no premises."""
    statement: Statement | None = None
    """For a claim of your own: what it says. `str` gives that in one line, such as SV(1) + SV(2) = F(N) - F(∅)."""
    proof: Proof | None = None
    """For a claim that `prove` has proved: the proof, which `save` writes as a certificate."""
    for_every_n: bool = False
    """Whether the claim is about every n from the order up. Then `n` is the order, or the size of the witness."""
    in_decimals: bool = False
    """The game's values were given as decimals, and so the sides are printed as those."""

    @property
    def n(self) -> int:
        return len(self.players)

    def __bool__(self) -> bool:
        return self.verdict == "proved"


@dataclass(frozen=True)
class Report(Displayable):
    """All checks that one call of `verify` or `prove` made. `bool(report)` is true only if its verdict is `proved`."""

    checks: tuple[Check, ...]

    @property
    def verdict(self) -> Verdict:
        """`refuted` if any check is, `proved` if all that was asked for was proved, and otherwise `undecided`."""
        verdicts = {"undecided" if check.owed else check.verdict for check in self.checks} - {"not run"}
        if "refuted" in verdicts:
            return "refuted"
        return "proved" if verdicts == {"proved"} else "undecided"

    @property
    def summary(self) -> Sentence:
        """The verdict in one line, with exactly the claims, games and orders that it covers."""
        refuted = _cells(check for check in self.checks if check.verdict == "refuted")
        left_open = _cells(check for check in self.checks if check.verdict == "undecided" or check.owed)
        not_run = _cells(check for check in self.checks if check.verdict == "not run" and not check.owed)
        not_proved = refuted | left_open | not_run  # Several definitions, or several games, can share a cell.
        proved = [cell for cell in _cells(self.checks) if cell not in not_proved]

        sentences = []
        for word, cells in (("Refuted", refuted), ("Undecided", left_open)):
            if cells:
                sentences.append(_with_sizes(word, cells))
        if proved:
            scopes = (Sentence("for ", scope, f": {claims}") for scope, claims in claims_by_scope(proved))
            sentences.append(Sentence("Proved", " ", joined("; ", scopes), "."))
        elif not sentences:
            sentences.append(Sentence(self.verdict, ": no claim was checked in full."))
        if not_run:
            sentences.append(_with_sizes("Not run", not_run))
        return Sentence(self.verdict.upper(), *joined(" ", sentences).parts[1:])  # The first part is the verdict.

    @property
    def witness(self) -> Witness | None:
        """The counterexample of the first refuted check."""
        return next((check.witness for check in self.checks if check.witness), None)

    @property
    def compared(self) -> int:
        return sum(check.compared for check in self.checks)

    @property
    def method(self) -> str | None:
        """The method of the first check that ran. Other checks may have used other methods."""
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
    return dict.fromkeys(map(_cell, checks))


def _cell(check: Check) -> Covered:
    claim = f"{check.claim} of {check.index}" if check.index else check.claim
    about = None if check.scope == THIS_GAME else check.about
    return Covered(printable(claim), about, check.n, check.order)


def _with_sizes(verdict: str, cells: Iterable[Covered]) -> Sentence:
    scopes = (Sentence(claims, " ", scope) for scope, claims in claims_by_scope(cells, games=False))
    return Sentence(verdict, ": ", joined("; ", scopes), ".")
