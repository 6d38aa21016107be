"""The LaTeX of a statement, respelt for a terminal."""

import re

_SYMBOLS = {
    "delta": "δ", "Delta": "Δ", "emptyset": "∅", "dots": "…", "int": "∫", "sum": "Σ", "le": "≤", "ge": "≥",
    "subseteq": "⊆", "supseteq": "⊇", "setminus": "-", "cdot": "·", "left": "", "right": "",
}  # fmt: skip
_GROUP = r"\{([^{}]*)\}"


def plain(latex: str) -> str:
    text = re.sub(r"\\qquad \((.*)\)$", r"for \1", latex)
    text = re.sub(rf"\\binom{_GROUP}{_GROUP}", r"C(\1, \2)", text)
    text = re.sub(rf"([_^]){_GROUP}", lambda match: match[1] + _grouped(match[2]), text)
    text = re.sub(r"(\\frac\{[^{}]*\}\{[^{}]*\})(?= \\,)", r"(\1)", text)
    text = re.sub(rf"\\frac{_GROUP}{_GROUP}", lambda match: f"{_grouped(match[1])} / {_grouped(match[2])}", text)
    text = re.sub(r"\\([A-Za-z]+|[,;])", lambda match: "" if match[1] in ",;" else _SYMBOLS[match[1]], text)
    return " ".join(text.split())


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"\w!?|C\([^()]*\)", text) else f"({text})"
