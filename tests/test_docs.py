"""The examples in the manual run, and print what the manual says."""

import doctest
import pkgutil
import re
import shlex
from pathlib import Path

import pytest

from symbolic_st import limits

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.slow] if page.name == "casebook.md" else [])
        for page in PAGES
        if blocks(page, "pycon")
    ],
)
def test_python_examples(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert result.attempted and not result.failed


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        pytest.param(*session.split("\n", 1), id=session.split("\n")[0])
        for page in PAGES
        for block in blocks(page, "console")
        for session in re.split(r"^\$ ", block, flags=re.M)[1:]
    ],
)
def test_command_examples(run, command, expected, monkeypatch):
    monkeypatch.chdir(ROOT)
    output = run(*shlex.split(command)[1:]).stdout
    assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), output


def test_the_table_of_limits_is_complete_and_true():
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", (ROOT / "docs/limits.md").read_text(encoding="utf-8"), re.M)
    stated = {name: int(number.replace(",", "")) for name, number in rows}
    commented = re.findall(r"^(\w+) = .*  # ", Path(limits.__file__).read_text(encoding="utf-8"), re.M)
    others = {name: number for name, number in vars(limits).items() if name.isupper() and name not in commented}
    assert stated.items() >= others.items() and all(getattr(limits, name) == number for name, number in stated.items())


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+)[^)]*\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_each_equation_leads_to_its_function():
    table = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").partition("## From the mathematics")[2]
    names = re.findall(r"`([\w/]+)\.py: ([\w.]+)`", table)
    assert len(names) > 20
    for module, name in names:
        assert pkgutil.resolve_name(f"symbolic_st.{module.replace('/', '.')}:{name}")
