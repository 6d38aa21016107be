"""A probe: one question to a backend, built to hunt one kind of fault."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from symbolic_st import limits
from symbolic_st.errors import InputError, brief
from symbolic_st.exact.convert import one_or_many
from symbolic_st.formats.results import Reported
from symbolic_st.games.coalitions import Roster, count_up_to
from symbolic_st.games.game import Game
from symbolic_st.indices.index import Index
from symbolic_st.oracle.options import CheckOptions
from symbolic_st.oracle.reading.names import OutputRow
from symbolic_st.oracle.reading.results import read_result


class Probe(ABC):
    """Probes are sent to the process in which the backend runs, so they hold nothing that cannot be sent."""

    fault: str
    order: int
    may_be_all_offset = False
    """Whether its game may have been built so that no float can hold the differences of its values."""

    traits: frozenset[str] = frozenset()
    """What is special about it. Its failure is no finding if a probe of its subject fails with only some of that."""

    @property
    def group(self) -> str:
        """Each group of probes gets a verdict of its own."""
        return ""

    @property
    def subject(self) -> str:
        """Each subject gets findings of its own."""
        return self.group

    def readings(self) -> list[Probe]:
        """The same question, with each game that a right answer may be about."""
        return [self]

    def options(self, stated: CheckOptions) -> CheckOptions:
        """The terms on which the answer is judged."""
        return stated

    def read(
        self, answer: Reported, output: int | None, order: int, conventions: frozenset[str]
    ) -> Sequence[OutputRow]:
        """The one row of values that the answer holds for the game."""
        return read_result(answer, [self.game.roster], order, conventions, output)

    @property
    @abstractmethod
    def game(self) -> Game:
        """Exactly what the backend is given."""

    @abstractmethod
    def ask(self, backend: Callable[..., Any]) -> Any: ...

    @abstractmethod
    def smaller(self) -> Iterator[Probe]:
        """Simpler probes, the boldest step first. Following them must come to an end."""

    @abstractmethod
    def source(self) -> list[str]:
        """Lines of Python that set `game`, and set `result` by calling `backend`. They may use `np` and `sst`."""

    @abstractmethod
    def describe(self) -> str: ...


def checked_orders(index: Index, order: int | Iterable[int], max_players: int) -> list[int]:
    """The orders at which a user asked for probes."""
    roster = Roster(range(max_players))
    if not (orders := [index.order_for(roster, k) for k in one_or_many(order)]):
        raise InputError(f"order={brief(order)} holds no order.")
    return orders


def has_too_many_coalitions(n: int, order: int) -> bool:
    return count_up_to(n, order) > limits.PROBE_COALITIONS
