"""The names and arguments that programs may rely on. Lines may be added to the list, and arguments to a line."""

import inspect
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


def test_the_reference_names_every_export():
    reference = (Path(__file__).parents[1] / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in sst.__all__ if name not in reference] == []
