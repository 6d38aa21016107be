"""The commands of the regression oracle."""

import importlib
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import reduce
from typing import Any

import click

from symbolic_st.cli import options
from symbolic_st.cli.options import Command
from symbolic_st.errors import InputError, brief


def _terms(command: Command) -> Command:
    for option in (
        options.as_json,
        click.option(
            "--convention",
            "conventions",
            multiple=True,
            metavar="NAME",
            help="top-order, normalised, ignore-empty, by-label, by-position, full-matrix, bias-border, class-first, "
            "class-last or class-list. Repeatable.",
        ),
        click.option(
            "--tolerance", metavar="X", help="Allow this error, relative to the size of the game and the weights."
        ),
        click.option(
            "--precision", type=click.Choice(["float64", "float32", "exact"]), default="float64", show_default=True
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("path", metavar="GAME")
@click.argument("result")
@click.option("--index", metavar="NAME", help=f"Where the file does not say. {options.INDEX_NAMES}")
@click.option("-k", "--order", type=int, help="Where the file does not say.")
@click.option("--class", "output", type=int, help="The class to read from an array that has several.")
@options.reading
@_terms
@options.time_limit
def check(result: str, as_json: bool, **terms: Any) -> None:
    """Judge the values that a backend wrote for a game."""
    from symbolic_st.explain.json_output import oracle_json
    from symbolic_st.formats.results import reported
    from symbolic_st.oracle import checking

    source = options.Source.taken_from(terms)
    judgement = checking.check(source.game(), reported(result, source.decimal_mark, source.encoding), **terms)
    options.finish(oracle_json(judgement) if as_json else str(judgement), judgement.verdict)


@click.command()
@click.argument("function", metavar="[MODULE:FUNCTION]", required=False)
@click.option("--command", "program", metavar='"PROGRAM ARGS"', help="Audit a program that speaks JSON instead.")
@click.option("--index", required=True, metavar="NAME", help=options.INDEX_NAMES)
@click.option("-k", "--order", type=options.Span(), help="Probe only these orders.")
@click.option("--min-players", type=int, default=1, show_default=True)
@click.option("--max-players", type=int, default=12, show_default=True)
@click.option("--timeout", type=float, default=30, show_default=True, help="Seconds of silence that count as a hang.")
@click.option(
    "--expectation", "budget", type=int, metavar="BUDGET", help="FUNCTION is an estimator: audit its exact mean."
)
@click.option("--weights", is_flag=True, help="Show the backend's weights even if it is right.")
@_terms
def audit(function: str | None, program: str | None, budget: int | None, as_json: bool, **terms: Any) -> None:
    """Probe a backend, and shrink what fails to a smallest game.

    FUNCTION is called as backend(value_function, n, order). MODULE is a module's name or a .py file.
    """
    from symbolic_st import oracle
    from symbolic_st.explain.json_output import oracle_json

    if (function is None) == (program is None):
        raise InputError('Give either MODULE:FUNCTION or --command "PROGRAM ARGS".')
    backend: Any = _imported(function) if function else oracle.command(program or "", terms["index"])
    if budget is not None and program:
        raise InputError("--expectation is for a Python function, whose random generator can be replaced.")
    result = oracle.audit(backend if budget is None else oracle.expectation(backend, budget), **terms)
    options.finish(oracle_json(result) if as_json else str(result), result.verdict)


@click.command("audit-estimator")
@click.argument("function", metavar="MODULE:FUNCTION")
@click.option("--index", required=True, metavar="NAME", help=options.INDEX_NAMES)
@click.option("-k", "--order", type=options.Span(), help="The order. Without it, 2 if the index takes that.")
@click.option("--max-budget", type=int, help="Without it, 4,096, and four times more with each order past 2.")
@click.option("--seeds", type=int, default=32, show_default=True, help="Runs for each game and budget.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--false-alarm-rate", type=float, default=0.001, show_default=True)
@click.option("--tolerance", type=float, default=1e-4, show_default=True, help="Smaller errors count as none.")
@click.option("--convention", "conventions", multiple=True, metavar="NAME", help="As for check.")
@click.option("--timeout", type=float, default=30, show_default=True, help="Seconds for one run.")
@click.option("--plot", metavar="FILE.svg", help="Also draw the error against the budget.")
@options.as_json
def audit_estimator(function: str, plot: str | None, as_json: bool, **terms: Any) -> None:
    """Test whether a backend that samples converges.

    FUNCTION is called as estimator(value_function, n, order, budget, rng).
    """
    from symbolic_st import oracle
    from symbolic_st.explain.json_output import oracle_json

    if plot is not None and not plot.lower().endswith(".svg"):
        raise InputError("The name after --plot must end in .svg.")
    result = oracle.audit_estimator(_imported(function), **terms)
    if plot and result.rows:
        result.plot(plot)
    options.finish(oracle_json(result) if as_json else str(result), result.verdict)


@click.command()
@click.option("-o", "--output", "folder", required=True, metavar="FOLDER")
@click.option("--index", multiple=True, metavar="NAME", help="Write only this index; may be repeated.")
def vectors(folder: str, index: tuple[str, ...]) -> None:
    """Write test vectors as JSON, with their schema."""
    from symbolic_st.oracle import write_vectors

    options.finish("\n".join(map(str, write_vectors(folder, index or None))))


def _imported(name: str) -> Callable[..., Any]:
    place, _, attribute = name.rpartition(":")
    if not place or not attribute:
        raise InputError(f"{brief(name)} must have the form MODULE:FUNCTION.")
    folder, module = os.path.split(place.removesuffix(".py")) if place.endswith(".py") else ("", place)
    sys.path.insert(0, os.path.abspath(folder))
    try:
        with redirect_stdout(sys.stderr):
            loaded: Any = importlib.import_module(module)
        function: Callable[..., Any] = reduce(getattr, attribute.split("."), loaded)
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot load {brief(name)}: {type(error).__name__}: {brief(str(error))}") from None
    if place.endswith(".py") and os.path.realpath(getattr(loaded, "__file__", None) or "") != os.path.realpath(place):
        raise InputError(f"{brief(module)} is another module than {brief(place)}. Check the path, or rename the file.")
    return function
