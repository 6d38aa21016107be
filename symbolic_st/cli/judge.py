"""The commands of the regression oracle."""

import importlib
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial, reduce
from typing import Any

import click

from symbolic_st.cli import options
from symbolic_st.cli.options import Command
from symbolic_st.errors import InputError, brief


def _terms(command: Command) -> Command:
    for option in (
        options.printed_form,
        click.option(
            "--convention",
            "conventions",
            multiple=True,
            metavar="NAME",
            help="How the backend reports its values: top-order, normalised, ignore-empty, by-label, by-position, "
            "by-column, by-group, full-matrix, bias-border, class-first, class-last or class-list. Repeatable.",
        ),
        click.option(
            "--tolerance",
            metavar="X",
            help="Allow this error, relative to the size of the game's values and the index's weights.",
        ),
        click.option(
            "--precision",
            type=click.Choice(["float64", "float32", "exact"]),
            default="float64",
            show_default=True,
            help="The arithmetic of the backend, which sets how much rounding is allowed.",
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("path", metavar="GAME")
@click.argument("result")
@click.option("--index", metavar="NAME", help=f"The index, if RESULT does not name it. {options.INDEX_NAMES}")
@click.option("-k", "--order", type=int, help="The order, if RESULT does not name it.")
@click.option(
    "--class", "output", type=int, help="The class to check, if RESULT has values for several classes of a classifier."
)
@options.reading
@_terms
@options.time_limit
def check(result: str, form: str, **terms: Any) -> None:
    """Compare another program's values with the exact ones.

    GAME is the file of the game. RESULT is the file of values that the other program, the backend, computed for it.
    """
    from symbolic_st.explain.json_output import oracle_json
    from symbolic_st.formats.results import reported
    from symbolic_st.oracle import checking

    source = options.Source.taken_from(terms)
    judgement = checking.check(
        source.game(), reported(result, source.reading["decimal_mark"], source.reading["encoding"]), **terms
    )
    options.finish(oracle_json(judgement) if form == "json" else options.written(judgement, form), judgement.verdict)


@click.command("check-model")
@click.argument("model")
@click.argument("rows")
@click.argument("result")
@click.option("--index", metavar="NAME", help=f"The index, if RESULT does not name it. {options.INDEX_NAMES}")
@click.option("-k", "--order", type=int, help="The order, if RESULT does not name it.")
@click.option("--background", metavar="ROWS", help="The background rows. Without them, the game is path-dependent.")
@click.option("--offset", metavar="FILE", help="A number for each row: XGBoost's base_margin or LightGBM's init_score.")
@click.option("--rounds", type=int, help="How many rounds of an XGBoost model were explained, after early stopping.")
@click.option("--class", "output", type=int, help="The one class to check. Without it, RESULT must hold all.")
@partial(options.reading, names=("decimal_mark", "encoding"))
@_terms
@options.time_limit
def check_model(
    model: str, rows: str, result: str, background: str | None, offset: str | None, form: str, **terms: Any
) -> None:
    """Compare another program's explanations of a tree model with the exact ones.

    MODEL is a file saved by XGBoost, LightGBM, CatBoost or treelite. ROWS holds the rows that were explained, and
    RESULT their values. Each is a table or an .npy file.
    """
    from symbolic_st import oracle
    from symbolic_st.explain.json_output import oracle_json
    from symbolic_st.formats.results import reported
    from symbolic_st.models.files import load_model, load_rows

    trees, reading = load_model(model, terms.pop("rounds")), (terms.pop("decimal_mark"), terms.pop("encoding"))
    table = load_rows(rows, trees, *reading)
    if background is not None:
        terms["background"] = load_rows(background, trees, *reading)
    if offset is not None:
        terms["offset"] = load_rows(offset, None, *reading)
    judgement = oracle.check_model(trees, table, reported(result, *reading), **terms)
    options.finish(oracle_json(judgement) if form == "json" else options.written(judgement, form), judgement.verdict)


@click.command()
@click.argument("function", metavar="[MODULE:FUNCTION]", required=False)
@click.option(
    "--command",
    "program",
    metavar='"PROGRAM ARGS"',
    help="In place of a function, audit a program that reads and writes JSON.",
)
@click.option("--index", required=True, metavar="NAME", help=options.INDEX_NAMES)
@click.option("-k", "--order", type=options.Span(), help="Test only this order, or this range of orders.")
@click.option("--min-players", type=int, default=1, show_default=True, help="The fewest players in a test game.")
@click.option("--max-players", type=int, default=12, show_default=True, help="The most players in a test game.")
@click.option(
    "--timeout",
    type=float,
    default=30,
    show_default=True,
    help="After so many seconds without an answer, the backend counts as hung.",
)
@click.option(
    "--expectation",
    "budget",
    type=int,
    metavar="BUDGET",
    help="FUNCTION is an estimator. Audit its exact mean over all random choices, at this budget.",
)
@click.option(
    "--weights", is_flag=True, help="Show the weight that the backend gives each dividend, even if all are right."
)
@_terms
def audit(function: str | None, program: str | None, budget: int | None, form: str, **terms: Any) -> None:
    """Test another implementation, the backend, on many games.

    Each failure is shrunk to a smallest game, and printed as a test. FUNCTION is called as
    backend(value_function, n, order). MODULE is a module's name or a .py file.
    """
    from symbolic_st import oracle
    from symbolic_st.explain.json_output import oracle_json

    if (function is None) == (program is None):
        raise InputError('Give either MODULE:FUNCTION or --command "PROGRAM ARGS".')
    backend: Any = _imported(function) if function else oracle.command(program or "", terms["index"])
    if budget is not None and program:
        raise InputError("--expectation is for a Python function, whose random generator can be replaced.")
    result = oracle.audit(backend if budget is None else oracle.expectation(backend, budget), **terms)
    options.finish(oracle_json(result) if form == "json" else options.written(result, form), result.verdict)


@click.command("audit-estimator")
@click.argument("function", metavar="MODULE:FUNCTION")
@click.option("--index", required=True, metavar="NAME", help=options.INDEX_NAMES)
@click.option(
    "-k", "--order", type=options.Span(), help="The order, or a range. The default is 2, if the index has that order."
)
@click.option("--min-players", type=int, default=1, show_default=True, help="The fewest players in a game.")
@click.option("--max-players", type=int, default=20, show_default=True, help="The most players in a game.")
@click.option(
    "--max-budget", type=int, help="The largest budget to try. The default is 4,096, times 4 for each order past 2."
)
@click.option("--seeds", type=int, default=32, show_default=True, help="The number of runs for each game and budget.")
@click.option("--seed", type=int, default=0, show_default=True, help="The seed from which those of the runs are made.")
@click.option(
    "--false-alarm-rate",
    type=float,
    default=0.001,
    show_default=True,
    help="The level of the statistical tests.",
)
@click.option("--tolerance", type=float, default=1e-4, show_default=True, help="Smaller errors count as none.")
@click.option(
    "--convention",
    "conventions",
    multiple=True,
    metavar="NAME",
    help="How the estimator reports its values, as for check.",
)
@click.option("--timeout", type=float, default=30, show_default=True, help="The seconds that one run may take.")
@click.option("--plot", metavar="FILE.svg", help="Also draw the error against the budget.")
@options.printed_form
def audit_estimator(function: str, plot: str | None, form: str, **terms: Any) -> None:
    """Test whether a backend that samples converges.

    FUNCTION is called as estimator(value_function, n, order, budget, rng). The budget is the number of the
    game's values that it may ask for.
    """
    from symbolic_st import oracle
    from symbolic_st.explain.json_output import oracle_json

    if plot is not None and not plot.lower().endswith(".svg"):
        raise InputError("The name after --plot must end in .svg.")
    result = oracle.audit_estimator(_imported(function), **terms)
    if plot and result.rows:
        result.plot(plot)
    options.finish(oracle_json(result) if form == "json" else options.written(result, form), result.verdict)


@click.command()
@click.option("-o", "--output", "folder", required=True, metavar="FOLDER", help="The folder to write the files to.")
@click.option("--index", multiple=True, metavar="NAME", help="Write only this index. Repeatable.")
def vectors(folder: str, index: tuple[str, ...]) -> None:
    """Write games and their exact values as JSON, for tests."""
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
