"""The commands that give a verdict on a claim."""

import click

from symbolic_st.cli import options
from symbolic_st.cli.options import Source


@click.command()
@options.game_source
@click.option("-k", "--order", type=options.Span(), help="The order, or a range of orders. Without it, every order.")
@click.option(
    "--claim",
    multiple=True,
    metavar="NAME",
    help="Check only this; may be repeated: theorem-3, efficiency, efficiency-per-order, taylor, corners, "
    "coefficients, chain-rule, delta-recursion, shapley-weights.",
)
@click.option("--method", metavar="NAME", help="literal, lattice or symmetry. Without it, one is chosen by size.")
@click.option("--show", is_flag=True, help="Print both sides of every comparison.")
@options.as_json
def verify(
    source: Source, order: range | None, claim: tuple[str, ...], method: str | None, show: bool, as_json: bool
) -> None:
    """Prove Theorem 3, efficiency and the steps between.

    With -n N the proof covers every game with N players; with a file, that game.
    """
    from symbolic_st.explain.documents import report_document
    from symbolic_st.theorems import verification

    report = verification.verify(source.games(), order, claim=claim or None, method=method, show=show)
    options.finish(report_document(report) if as_json else str(report), report.verdict)
