"""How values, games and indices report to the trace of a user's function, which lies in a higher package."""

from __future__ import annotations

from contextvars import ContextVar
from typing import NamedTuple, NoReturn, Protocol

import sympy

from symbolic_st.exact.form import LinearForm


class Untraceable(Exception):
    """A user's function did something that one run on unknowns cannot speak for."""


class Unknown(sympy.Dummy):  # type: ignore[misc]
    """A symbol for a value of any game. Users get it only inside a traced value."""

    def _sympystr(self, printer: object) -> str:
        return str(self.name)


class Concealed:
    """A traced value, as the lower packages know it."""

    _form: LinearForm


class Label(NamedTuple):
    """What a user calls a value: F({3}), δ_12 F({3}) or SV(1)."""

    game: str
    function: str = ""
    """The name of an index, or of another function of a game and a coalition. Without one, the value is δ_S F(T)."""
    coalition: tuple[int | str, ...] = ()
    at: tuple[int | str, ...] = ()
    order: int | None = None
    """That of the index, unless it has only one."""
    is_built_in: bool = False


class Observer(Protocol):
    def hand_out(self, form: LinearForm, label: Label | None) -> Concealed: ...

    def exactly(self, value: object) -> LinearForm: ...

    def note_divisor(self, divisor: LinearForm) -> None: ...

    def note_hashed(self, game: object) -> None: ...

    def note_compared_games(self) -> NoReturn: ...

    def refuse(self, action: str) -> NoReturn: ...


running: ContextVar[Observer | None] = ContextVar("running", default=None)
"""The trace of the user's function that is being run, if there is one."""


def refuse_in_a_trace(action: str) -> None:
    if trace := running.get():
        trace.refuse(action)


def has_unknowns(form: LinearForm) -> bool:
    return any(type(term) is Unknown if term.is_Atom else term.has(Unknown) for term in form.coefficients)
