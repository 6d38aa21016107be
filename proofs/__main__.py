import io
import sys

from proofs.arguments import RESULTS
from proofs.cli import main

if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(main(RESULTS, sys.argv[1:]))
