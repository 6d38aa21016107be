"""The arguments that commands share, and the way in which they finish."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING, Any, Literal

import click

from symbolic_st import limits, progress
from symbolic_st.errors import InputError

if TYPE_CHECKING:
    from symbolic_st.display import Displayable
    from symbolic_st.games import Game

Command = Callable[..., None]

INDEX_NAMES = (
    "The indices are SV (the Shapley value), BV (the Banzhaf value), STII (Shapley-Taylor), "
    "SII, BII, CHII, k-SII, FSII, FBII, Moebius, Co-Moebius, Fourier, "
    "SGV, BGV, CHGV, IGV, EGV, JointSV and kADD-SHAP."
)
ORDER = "The order: the size of the largest coalitions that get a value."
_STATUS = {
    "proved": 0,
    "exact": 0,
    "rounding": 0,
    "refuted": 1,
    "wrong": 1,
    "undecided": 3,
    "inconclusive": 3,
    "consistent": 0,
}


class Span(click.ParamType[range]):
    """A number such as 3, or a range such as 2..8."""

    name = "N|A..B"

    def convert(self, value: Any, param: click.Parameter | None, context: click.Context | None) -> range:
        match = re.fullmatch(r"\s*([0-9]{1,9})(?:\s*(?:\.\.|-)\s*([0-9]{1,9}))?\s*", str(value))
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            self.fail(f"{value!r} is not a whole number from 1 up, or a rising range such as 2..8.", param, context)
        return range(int(match[1]), int(match[2] or match[1]) + 1)


class OrAll(click.ParamType[Any]):
    """The word `all`, or a value of another type."""

    def __init__(self, otherwise: click.ParamType[Any]) -> None:
        self.otherwise, self.name = otherwise, f"{otherwise.name}|all"

    def get_metavar(self, *arguments: Any, **named: Any) -> str:
        return f"{self.otherwise.name.upper()}|all"

    def convert(self, value: Any, param: click.Parameter | None, context: click.Context | None) -> Any:
        return "all" if value == "all" else self.otherwise.convert(value, param, context)


@dataclass(frozen=True)
class Source:
    """Where the game comes from."""

    path: str | None
    n: range | Literal["all"] | None
    reading: dict[str, Any]
    """The arguments of `load`."""

    @staticmethod
    def taken_from(arguments: dict[str, Any]) -> Source:
        reading = {name: arguments.pop(name) for name in _READING}
        return Source(arguments.pop("path"), arguments.pop("n", None), reading)

    def games_or_all(self) -> list[Game] | Literal["all"]:
        if self.n != "all":
            return self.games()
        replace(self, n=range(1, 2)).games()  # It refuses a file, and the flags for one, beside -n.
        return "all"

    def games(self) -> list[Game]:
        from symbolic_st.formats.coalition_text import members
        from symbolic_st.formats.loading import load
        from symbolic_st.games import generic

        if (self.path is None) == (self.n is None):
            raise InputError("Give either a game file, or -n N for the generic game with N players.")
        if self.path is None:
            if not isinstance(self.n, range):
                raise InputError("This command needs a number after -n. Only verify and axioms take -n all.")
            if stated := [name for name, value in self.reading.items() if value and name not in _FOR_ANY_GAME]:
                raise InputError(f"--{stated[0].replace('_', '-')} is for reading a file, not for -n.")
            limits.require(self.n[-1], limits.PLAYERS, "players")
            return [generic(n) for n in self.n]
        stated_options = dict(self.reading)
        if (players := self.reading["players"]) is not None:
            stated_options["players"] = members(players, ",")
        game = load(self.path, **stated_options)
        for note in game.notes:
            click.echo(f"note: {note}", err=True)
        return [game]

    def require_other_file(self, output: str | None) -> None:
        if output and self.path and os.path.realpath(output) == os.path.realpath(self.path):
            raise InputError("The output would replace the game's own file. Choose another name.")

    def game(self) -> Game:
        if isinstance(self.n, range) and len(self.n) > 1:
            raise InputError("This command takes one number after -n, not a range.")
        return self.games()[0]


_FOR_ANY_GAME = ("floats", "decimal_mark")
_READING: dict[str, dict[str, Any]] = {
    "floats": {
        "type": click.Choice(["binary", "decimal"]),
        "default": "binary",
        "help": "Read floats that a program saved at their exact binary value (the default), or as the decimals shown.",
    },
    "decimal_mark": {
        "type": click.Choice([".", ","]),
        "help": "The table's decimal mark, if a number such as 1,234 could be read in two ways.",
    },
    "layout": {
        "type": click.Choice(["binary", "size"]),
        "help": "How a list of values without coalitions is ordered: binary is ∅, {1}, {2}, {1,2}, {3}, ...; "
        "size is ∅, {1}, {2}, {3}, {1,2}, ...",
    },
    "players": {
        "metavar": "A,B,C",
        "help": "The players' names, in order. If a table has a column for each player, the headings of those.",
    },
    "value_column": {"metavar": "NAME", "help": "The heading of the values, if it is not 'value'."},
    "coalition_column": {"metavar": "NAME", "help": "The heading of the coalitions, if it is not 'coalition'."},
    "dividends": {"is_flag": True, "help": "The values are dividends, and a coalition without a row has none."},
    "quota": {"metavar": "Q", "help": "The table lists parties and their seats. A coalition wins with Q or more."},
    "encoding": {
        "metavar": "NAME",
        "help": "The encoding of a text table that is not UTF-8, such as cp1252 or utf-16.",
    },
    "sheet": {"metavar": "NAME", "help": "The sheet to read, if a workbook has several that could be the game."},
}


def reading(command: Command, names: Sequence[str] = tuple(_READING)) -> Command:
    """The flags that say how to read a file."""
    for name in reversed(names):
        command = click.option(f"--{name.replace('_', '-')}", **_READING[name])(command)
    return command


def game_source(command: Command) -> Command:
    """Give a command GAME, -n and the flags for reading a file, as one argument named `source`."""

    @click.argument("path", metavar="[GAME]", required=False)
    @click.option(
        "-n",
        type=OrAll(Span()),
        metavar="N|A..B",
        help="In place of a file, use the generic game with N players, which has a symbol for each coalition's value.",
    )
    @reading
    @wraps(command)
    def with_source(**arguments: Any) -> None:
        source = Source.taken_from(arguments)
        command(source=source, **arguments)

    return with_source


def time_limit(command: Command) -> Command:
    """Give a command the flag that raises the allowed time."""

    @click.option(
        "--time-limit",
        "seconds",
        type=float,
        default=limits.SECONDS,
        show_default=True,
        metavar="SECONDS",
        help="Stop a job after so many seconds, or as soon as its rate shows that it needs far more.",
    )
    @wraps(command)
    def with_time_limit(seconds: float, **arguments: Any) -> None:
        with progress.time_limit(seconds):
            command(**arguments)

    return with_time_limit


def printed_form(command: Command) -> Command:
    """Give a command --format and --json, as one argument named `form`."""

    @click.option(
        "--format",
        "form",
        type=click.Choice(["text", "markdown", "latex"]),
        help="Print plain text (the default), or Markdown or LaTeX to paste into a paper.",
    )
    @click.option("--json", "as_json", is_flag=True, help="Print JSON. Exact numbers are strings.")
    @wraps(command)
    def with_form(form: str | None, as_json: bool, **arguments: Any) -> None:
        if form and as_json:
            raise InputError(f"Give either --json or --format {form}, not both.")
        command(form="json" if as_json else form or "text", **arguments)

    return with_form


digits = click.option(
    "--digits", type=click.IntRange(1, limits.DIGITS), metavar="N", help="Show decimals with N significant digits."
)


def written(result: Displayable, form: str, digits: int | None = None) -> str:
    """As text, Markdown or LaTeX."""
    if form == "text":
        return str(result)
    return (result.latex if form == "latex" else result.markdown)(digits=digits).rstrip()


def finish(result: str | dict[str, Any], verdict: str = "proved") -> None:
    """Print a text or a JSON document, and exit with the verdict's status."""
    click.echo(result if isinstance(result, str) else json.dumps(result, indent=2))
    click.get_current_context().exit(_STATUS[verdict])
