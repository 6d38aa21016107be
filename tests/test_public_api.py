"""The names and arguments that programs may rely on. Lines may be added to the list, and arguments to a line."""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import click

import symbolic_st as sst
from symbolic_st.cli.main import cli

PROMISED = Path(__file__).parent / "fixtures" / "public_api.txt"


def described():
    for module in (sst, sst.games, sst.indices, sst.oracle, sst.oracle.strategies):
        for name in module.__all__:
            thing = getattr(module, name)
            parameters = inspect.signature(thing).parameters.values() if inspect.isfunction(thing) else ()
            words = (
                f"{'*' * (p.kind is p.KEYWORD_ONLY)}{p.name}{'=' * (p.default is not p.empty)}" for p in parameters
            )
            yield " ".join([f"{module.__name__}.{name}", *words])
    for name, command in cli.commands.items():
        flags = (flag for option in command.params if isinstance(option, click.Option) for flag in option.opts)
        yield " ".join([f"symbolic-st.{name}", *sorted(flags)])


def test_the_api_is_the_one_that_was_promised():
    assert list(described()) == PROMISED.read_text().splitlines()


def in_the_reference():
    """The full name of each thing that the reference's directives put on the page."""
    reference = (Path(__file__).parents[1] / "docs/reference.md").read_text(encoding="utf-8")
    for kind, path, options in re.findall(r"^\.\. auto(module|class):: ([\w.]+).*\n((?: +.*\n)*)", reference, re.M):
        yield path
        lists = {name: set(re.findall(r"\w+", text)) for name, text in re.findall(r":([\w-]+):([^:]*)", options)}
        if kind == "module" and "members" in lists:
            members = lists["members"] or set(importlib.import_module(path).__all__)
            yield from (f"{path}.{name}" for name in members - lists.get("exclude-members", set()))


def test_the_reference_shows_every_export():
    exports = {line.split()[0] for line in described() if line.startswith("symbolic_st.")}
    assert exports - set(in_the_reference()) == set()


def test_each_path_that_the_docs_have_named_still_leads_to_something():
    released = (PROMISED.parent / "public_paths.txt").read_text().split()
    assert {path for path in in_the_reference() if re.fullmatch(r"\w+\.[\w.]+\.[A-Z]\w+", path)} <= set(released)
    for path in released:
        assert pkgutil.resolve_name(path) is not None
