"""The errors that users see. Any other exception is a bug in this package."""

import importlib
import math
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class InputError(ValueError):
    """An argument or a file cannot be used. The message names the cause and the place."""


class LimitError(InputError):
    """The work is past a stated limit. The message names a cheaper way, where there is one."""

    is_of_time = False


class CoalitionError(InputError, KeyError):
    """A coalition does not belong to the game or the result in which it was looked up."""

    __str__ = InputError.__str__


class OtherPlayersError(InputError):
    """An index that names its players was given a game of others."""


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring = self.maxother = 60

    def repr_int(self, x: int, level: int) -> str:
        return repr(x) if x.bit_length() < 128 else f"<a number of {x.bit_length():,} bits>"


def brief(thing: object) -> str:
    """A user's object, short and escaped, for a message."""
    return _Brief().repr(thing)


def count_text(count: int) -> str:
    """A count for people to read, however large."""
    return f"{count:,}" if count < 10**15 else f"about 10^{round(math.log10(count))}"


def counted(count: int, noun: str) -> str:
    return f"{count_text(count)} {noun}{'s' * (count != 1)}"


def optional(module: str, extra: str) -> Any:
    """Import a library that the core does without."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(f'This needs {module}. In a clone of symbolic_st, run: pip install ".[{extra}]"') from None


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Put a place before the message of any input error."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
