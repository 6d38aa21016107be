"""Running Coq: building the proofs, and asking what each theorem rests on.

`coqc` accepts an unfinished proof and exits with 0, so a build alone shows nothing.
"""

import re
import shutil
import subprocess
from collections.abc import Mapping, Set
from pathlib import Path

SOURCES = Path(__file__).parent / "coq"
LIBRARY = "ShapleyTaylor"
MODULES = (
    *("Statements", "Subsets", "Derivatives", "Integrals", "Extension", "Orders", "Axioms", "Uniqueness", "Weights"),
    *("Bernoulli", "Identities", "RealIntegral", "Theorems", "Bridge"),
)
"""Each uses only earlier ones. So the statements cannot depend on a proof."""
INSTALL = (
    "apt-get install --no-install-recommends coq libcoq-coquelicot libcoq-mathcomp-algebra "
    "libcoq-mathcomp-algebra-tactics libcoq-mathcomp-analysis libcoq-mathcomp-multinomials libcoq-mathcomp-zify"
)


class Rejected(Exception):
    """Something was not proved, or not as it is stated."""


def statements(sources: Path = SOURCES) -> dict[str, str]:
    """The name of each statement in the reviewed file, with the comment that says it in ordinary notation."""
    text = (sources / "Statements.v").read_text(encoding="utf-8").partition("(** * Statements *)")[2]
    found = re.findall(r"^(?:\(\* ([^\n]*) \*\)\n)?Definition (\w+) :=", text, re.MULTILINE)
    return {name: comment for comment, name in found}


def build(sources: Path, folder: Path) -> None:
    """Compile the sources in another folder. What that already holds is kept, up to the first file that differs."""
    is_current = True
    for module in MODULES:
        source, copy = sources / f"{module}.v", folder / f"{module}.v"
        is_current = is_current and copy.with_suffix(".vo").exists() and copy.read_bytes() == source.read_bytes()
        if not is_current:
            compile_text(folder, module, source.read_text(encoding="utf-8"))


def check_theorems(folder: Path, assumptions: Mapping[str, Set[str]]) -> None:
    """Each statement has a proof of exactly that statement, which rests on exactly the listed axioms."""
    if unmatched := statements(folder).keys() ^ assumptions.keys():
        raise Rejected(f"Statements.v and the list of theorems differ in {', '.join(sorted(unmatched))}.")
    lines = [f"From {LIBRARY} Require Statements Theorems."]
    for name in assumptions:
        lines.append(f"Definition {name} : {LIBRARY}.Statements.{name} := {LIBRARY}.Theorems.{name}_holds.")
    # Asking takes a second, so the theorems that assume nothing are asked about together.
    groups = {"free": [name for name in assumptions if not assumptions[name]]}
    groups |= {name: [name] for name in assumptions if assumptions[name]}
    for group, names in groups.items():
        lines.append(f"Definition group_{group} := ({', '.join(f'@{name}' for name in names)}).")
        lines.append(f'Redirect "group_{group}" Print Assumptions group_{group}.')
    compile_text(folder, "Assumptions", "\n".join(lines))
    for group, names in groups.items():
        expected = assumptions[names[0]]
        if (found := assumed(folder, f"group_{group}")) != expected:
            what = group if expected else "A theorem that should assume nothing"
            raise Rejected(f"{what} rests on {sorted(found)}, where the list has {sorted(expected)}.")


def assumed(folder: Path, output: str) -> set[str]:
    """The first word of each entry that `Print Assumptions` wrote to this file."""
    heading, _, entries = (folder / f"{output}.out").read_text(encoding="utf-8").partition("\n")
    if heading == "Closed under the global context":
        return set()
    return set(re.findall(r"^\S+", entries, re.MULTILINE)) or {heading}


def recheck(folder: Path) -> None:
    """Have `coqchk` check our compiled files again. It lists every axiom in them, even one that no theorem uses."""
    modules = [word for module in MODULES for word in ("-norec", f"{LIBRARY}.{module}")]
    summary = _run(folder, "coqchk", "-silent", "-o", *modules)
    if "Axioms:" not in summary:
        raise Rejected(f"coqchk gave no summary:\n{summary}")
    if ours := re.findall(rf"\b{LIBRARY}\.\S+", summary):
        raise Rejected(f"These are assumed, unfinished or exempt from a check: {', '.join(ours)}.")


def compile_text(folder: Path, module: str, text: str) -> None:
    (folder / f"{module}.vo").unlink(missing_ok=True)
    (folder / f"{module}.v").write_text(text, encoding="utf-8")
    _run(folder, "coqc", "-q", "-w", "-all", f"{module}.v")


def _run(folder: Path, program: str, *arguments: str) -> str:
    if shutil.which(program) is None:
        raise Rejected(
            f"{program} was not found, so nothing was checked. On Debian 12, install it with:\n    {INSTALL}"
        )
    command = [program, "-Q", ".", LIBRARY, *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if run.returncode:
        raise Rejected(f"{program} {arguments[-1]}:\n{(run.stdout + run.stderr).strip()[-2000:]}")
    return run.stdout + run.stderr
