"""The commands that give a verdict on a claim."""

from pathlib import Path
from typing import Literal

import click

from symbolic_st.cli import options
from symbolic_st.cli.options import Source


@click.command()
@options.game_source
@click.option("-k", "--order", type=options.Span(), help="The order, or a range of orders. The default is every order.")
@click.option(
    "--claim",
    multiple=True,
    metavar="NAME",
    help="Check only this claim. Repeatable. For Shapley-Taylor: theorem-3, values, "
    "efficiency, efficiency-per-order, taylor, "
    "corners, coefficients, chain-rule, delta-recursion, shapley-weights. For any index: definition, linearity, "
    "symmetry, null-player, dummy, efficiency, interaction-distribution, recursion, shapley-value.",
)
@click.option(
    "--index",
    metavar="NAME",
    help=f"Check this index: against its definitions, or for the axioms after --claim. {options.INDEX_NAMES}",
)
@click.option(
    "--method",
    metavar="NAME",
    help="How the sides are computed: literal, lattice, symmetry or counting. By default the size of the game decides.",
)
@click.option("--show", is_flag=True, help="Print both sides of every comparison.")
@options.printed_form
@options.time_limit
def verify(
    source: Source,
    order: range | None,
    claim: tuple[str, ...],
    index: str | None,
    method: str | None,
    show: bool,
    form: str,
) -> None:
    """Prove Shapley-Taylor's formulas, or an index's axioms.

    By default it proves Theorem 3 (the index, as defined by orders of arrival, is an integral of the multilinear
    extension), efficiency and the steps that lead to them, and it checks the values that this program computes.

    With -n N the proof covers every game with N players, and with a file, only that game. With -n all, -k and --claim,
    an axiom is decided for every number of players.
    """
    from symbolic_st.explain.json_output import report_json
    from symbolic_st.theorems.verify import verify as run_checks

    report = run_checks(source.games_or_all(), order, claim=claim or None, index=index, method=method, show=show)
    options.finish(report_json(report) if form == "json" else options.written(report, form), report.verdict)


@click.command()
@click.option(
    "-n", type=options.OrAll(click.INT), required=True, help="The number of players, or all for every number."
)
@click.option("-k", "--order", type=int, required=True, help=options.ORDER)
@click.option("--index", multiple=True, metavar="NAME", help="Check only this index. Repeatable.")
@options.printed_form
@options.time_limit
def axioms(n: int | Literal["all"], order: int, index: tuple[str, ...], form: str) -> None:
    """Print which index obeys which axiom.

    Each no comes with a counterexample. It is an answer,
    and not a failure: the exit status is 0, or 3 if some axiom was left undecided.
    """
    from symbolic_st.explain.json_output import axioms_json
    from symbolic_st.theorems.axiom_table import axioms as axiom_table

    table = axiom_table(n, order, index or None)
    options.finish(
        axioms_json(table) if form == "json" else options.written(table, form),
        "proved" if table.is_decided else "undecided",
    )


@click.command()
@click.option("-n", type=int, required=True, help="The number of players.")
@click.option("-k", "--order", type=int, required=True, help=options.ORDER)
@click.option(
    "--without",
    multiple=True,
    metavar="AXIOM",
    help="Leave this axiom out, to see what else then qualifies. Repeatable.",
)
@options.printed_form
def uniqueness(n: int, order: int, without: tuple[str, ...], form: str) -> None:
    """Show that only Shapley-Taylor obeys its axioms.

    The axioms are dummy, symmetry, efficiency and interaction-distribution. They are solved as equations for all linear
    indices with this number of players and this order.
    """
    from symbolic_st.explain.json_output import uniqueness_json
    from symbolic_st.theorems.characterisation import uniqueness as solve

    result = solve(n, order, without=without)
    options.finish(uniqueness_json(result) if form == "json" else options.written(result, form), result.verdict)


@click.command()
@click.argument("certificate")
def recheck(certificate: str) -> None:
    """Check a certificate, and print the claim that it proves.

    CERTIFICATE is the file that sst.save writes for a report from sst.prove. The checker is the one file
    symbolic_st/recheck.py, which also runs by itself.
    """
    from symbolic_st.formats.files import decode, named_errors, parse_json, read_bytes
    from symbolic_st.recheck import check

    with named_errors(certificate):
        text = decode(read_bytes(Path(certificate)))
        parse_json(text)  # For an error that names the place.
    try:
        claim, verdict = check(text), "proved"
    except ValueError as fault:
        claim, verdict = f"REJECTED: {fault}", "refuted"
    options.finish(claim, verdict)
