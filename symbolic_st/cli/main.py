"""The entry point: it gathers the commands, and turns every way of ending into an exit status."""

import errno
import os
import sys
import traceback
from typing import Any

import click

from symbolic_st.cli import compute, judge, prove
from symbolic_st.errors import InputError

BAD_INPUT, OUR_BUG, INTERRUPTED, PIPE_CLOSED = 2, 4, 130, 141


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        from symbolic_st.progress import progress_bars

        try:
            with progress_bars():
                return super().invoke(context)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except InputError as error:
            click.echo(f"error: {error}", err=True)
            context.exit(BAD_INPUT)
        except MemoryError:
            click.echo("error: there is not enough memory for this. Try fewer players or a lower order.", err=True)
            context.exit(BAD_INPUT)
        except KeyboardInterrupt:
            context.exit(INTERRUPTED)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits.
                if error.errno == errno.EPIPE:
                    context.exit(PIPE_CLOSED)
                click.echo(f"error: The output cannot be written: {error.strerror}.", err=True)
                context.exit(BAD_INPUT)
            click.echo(
                f"{traceback.format_exc()}\nThis is a bug in symbolic-st, and says nothing of your input.", err=True
            )
            context.exit(OUR_BUG)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="symbolic-st")
def cli() -> None:
    """Exact and symbolic verification of the Shapley-Taylor index and its relatives.

    The exit status is 0 if everything holds, 1 if something is refuted or wrong, 2 for bad input or a job past a limit,
    3 if something is undecided or inconclusive, and 4 for a bug in this program.
    """


for _command in (
    prove.verify,
    prove.axioms,
    prove.uniqueness,
    prove.recheck,
    compute.values,
    compute.trace,
    compute.example,
    judge.check,
    judge.check_model,
    judge.audit,
    judge.audit_estimator,
    judge.vectors,
):
    cli.add_command(_command)


def main() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):  # A closed one is None.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    cli(prog_name="symbolic-st")
