"""The command: check the results, print them, and exit 0 only if no step is rejected."""

import argparse
import sys
from collections.abc import Mapping, Sequence

from proofs.checker.steps import Step
from proofs.checker.verdicts import Status, check
from proofs.render.markdown import page
from proofs.render.terminal import report


def main(results: Mapping[str, Step], arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m proofs", description="Check the arguments for every n and k.")
    parser.add_argument("--markdown", action="store_true", help="print docs/proofs.md instead of the report")
    options = parser.parse_args(arguments)
    verdicts = dict(zip(results, check(results.values()), strict=True))
    if not verdicts or any(verdict.status is Status.REJECTED for verdict in verdicts.values()):
        sys.stderr.write(report(verdicts) if verdicts else "There is nothing to check.\n")
        return 1
    sys.stdout.write(page(verdicts) if options.markdown else report(verdicts))
    return 0
