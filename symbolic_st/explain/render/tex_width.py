"""How wide TeX will set a line of our own LaTeX, in ems of Computer Modern. The estimate errs on the wide side."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

TEXT_WIDTH = 32.5
"""The least of the article class, which is at 11 points."""

_Group = list["str | _Group"]

_TOKEN = re.compile(r"\\[A-Za-z]+ ?|\\.|.", re.DOTALL)
_CHARACTERS = (
    dict.fromkeys("ijl.,:;'![]", 0.28)
    | dict.fromkeys("Ifrst() -~", 0.39)
    | dict.fromkeys("0123456789acegoz/*?", 0.5)
    | dict.fromkeys("bdhknpquvxy", 0.56)
    | dict.fromkeys("mMW", 1.0)
)
_OTHER_CHARACTER = 0.78
_SIGNS = dict.fromkeys(
    ["+", "-", "=", "<", ">", r"\approx", r"\neq", r"\leq", r"\geq", r"\cdot", r"\subseteq", r"\cup"], 1.35
)
"""With the space around them. A formula can break after each."""
_COMMANDS = (
    dict.fromkeys([r"\text", r"\mathit", r"\ensuremath", r"\mbox", r"\bigl", r"\bigr", r"\beginR", r"\endR"], 0.0)
    | dict.fromkeys([r"\lbrace", r"\rbrace", r"\emptyset", r"\delta", r"\{", r"\}", r"\vert", r"\dag"], 0.5)
    | {r"\thinspace": 0.17, r"\dots": 1.4, r"\cdots": 1.4, r"\sum": 1.6, r"\quad": 1.0}
)
_OTHER_COMMAND = 0.9
_SCRIPT, _BOLD, _ITALIC = 0.8, 1.17, 1.12


def width(tex: str) -> float:
    return sum(stretches(tex))


def displayed_width(formula: str) -> float:
    """In a display, fractions have their full size."""
    return width("$" + formula.replace(r"\frac", r"\dfrac") + "$")


def stretches(tex: str) -> list[float]:
    """The widths between the places at which a line can break."""
    result = [0.0]
    for ems, may_break in _widths(_grouped(tex), in_formula=False):
        result[-1] += ems
        if may_break:
            result.append(0.0)
    return result


def _grouped(tex: str) -> _Group:
    open_groups: list[_Group] = [[]]
    for token in _TOKEN.findall(tex):
        if token == "{":
            open_groups.append([])
        elif token == "}":
            closed = open_groups.pop()
            open_groups[-1].append(closed)
        else:
            open_groups[-1].append(token.rstrip() if len(token) > 2 else token)
    return open_groups[0]


def _widths(group: str | _Group, in_formula: bool) -> Iterator[tuple[float, bool]]:
    """The width of each thing, and whether a line can break after it."""

    def whole(inner: str | _Group) -> float:
        return sum(ems for ems, _ in _widths(inner, in_formula))

    tokens = iter(group)
    for token in tokens:
        if isinstance(token, list):
            yield whole(token), False
        elif token == "$":
            in_formula = not in_formula
        elif token in (r"\frac", r"\dfrac"):
            scale = _SCRIPT if token == r"\frac" else 1
            yield 0.25 + scale * max(whole(next(tokens)), whole(next(tokens))), False
        elif token == r"\textbf":
            yield from ((_BOLD * ems, may_break) for ems, may_break in _widths(next(tokens), in_formula))
        elif token == r"\allowbreak" or (in_formula and token == " "):
            yield 0, token != " "
        elif in_formula and token in "_^":
            yield _SCRIPT * whole(next(tokens)), False
        elif in_formula and token in _SIGNS:
            yield _SIGNS[token], True
        elif token.startswith("\\"):
            yield _COMMANDS.get(token, _OTHER_COMMAND), False
        elif cell_len(token) > 1:
            yield 1, True
        else:
            ems = _CHARACTERS.get(token, _OTHER_CHARACTER)
            if in_formula:
                yield 0.45 if token == "," else ems * _ITALIC if token.isalpha() else ems, False
            else:
                yield ems, token in " -"
