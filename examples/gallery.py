"""Writes docs/gallery. Run it from a clone with the extra `backends`: python -m examples.gallery"""

import inspect
import textwrap
from collections.abc import Callable
from pathlib import Path

import symbolic_st as sst
from symbolic_st.explain.worked.examples import Example

FOLDER = Path(__file__).parent.parent / "docs" / "gallery"


def generic() -> Example:
    """Theorem 3 for three players

    Every value is a symbol, so this derivation covers all games with three players.
    """
    return sst.example(sst.games.generic(3), order=2)


def shap_formula() -> Example:
    """The SHAP formula

    A made-up model of four features, two of them text, and a background of three rows.
    """

    def predict(rows):
        return [
            size * (1 + kids) + 6 * (fruit == "melon") + 9 * kids * (pet == "cat") for size, fruit, pet, kids in rows
        ]

    background = [(3.0, "fig", "dog", 0), (6.0, "melon", "dog", 0), (9.0, "kiwi", "cat", 2)]
    names = {"size": [0], "fruit": [1], "pet": [2], "kids": [3]}
    return sst.example(sst.games.from_model(predict, (12.0, "melon", "cat", 1), background, groups=names), order=1)


def team() -> Example:
    """A team of three shares a prize

    Together they win 120. How much is due to each of them, and how much to each pair?
    """
    prize = {"Ann": 10, "Bob": 20, "Cy": 0, ("Ann", "Bob"): 60, ("Ann", "Cy"): 40, ("Bob", "Cy"): 20}
    return sst.example(sst.games.from_table({(): 0, ("Ann", "Bob", "Cy"): 120} | prize), order=2)


def crosses() -> Example:
    """The linear model with crosses

    The model is x1 + x2 + x3 + c·x1·x2·x3. Each pair gets a third of the cross.
    """
    return sst.example(sst.games.from_dividends({1: 1, 2: 1, 3: 1, (1, 2, 3): "c"}), order=2)


def majority() -> Example:
    """The majority game

    A coalition wins 1 if it has at least half of the players. The Shapley-Taylor values always add up to 1. Those of
    the Shapley interaction index, taken over all non-empty coalitions, do not: their total swings ever wider.
    """
    return sst.example(sst.games.symmetric([0, 0, 0, 1, 1, 1]), order=2)


def security_council() -> Example:
    """The UN Security Council

    A resolution needs all five permanent members (1 to 5), and four of the other ten. We follow one of each.
    """
    return sst.example(sst.games.weighted_voting(39, [7] * 5 + [1] * 10), order=2, coalition={1, 6})


def forest() -> Example:
    """A scikit-learn model

    A random forest on Fisher's iris data, as scikit-learn ships it. Why does it take this flower for a versicolor?
    """
    from sklearn.datasets import load_iris
    from sklearn.ensemble import RandomForestClassifier

    flowers, species = load_iris(return_X_y=True, as_frame=True)
    model = RandomForestClassifier(10, max_depth=3, random_state=0).fit(flowers, species)
    game = sst.games.from_model(model.predict_proba, flowers.iloc[60], flowers, output=1, sample=6)
    return sst.example(game, order=1)


def majority_table() -> str:
    lines = ["| n | STII, a pair | STII, total | SII, a player | SII, a pair | SII, total |", "|---" * 6 + "|"]
    for n in range(3, 12):
        game = sst.games.symmetric([2 * size >= n for size in range(n + 1)])
        stii, sii = sst.shapley_taylor(game, 2), sst.interactions(game, "SII", n)
        cells = n, stii[1, 2], sum(stii.values()), sii[1], sii[1, 2], sum(sii.values()) - sii[()]
        lines.append("| " + " | ".join(map(str, cells)) + " |")
    return "\n".join([*lines, "", "Here is the derivation for five players.", "", ""])


PAGES = (generic, shap_formula, team, crosses, majority, security_council, forest)


def write(make: Callable[[], Example], folder: Path) -> None:
    path = folder / f"{make.__name__.replace('_', '-')}.md"
    make().save(path, fragment=True)
    title, _, introduction = inspect.cleandoc(make.__doc__ or "").partition("\n\n")
    code = textwrap.dedent(inspect.getsource(make).split('"""')[2]).strip().replace("return sst.", "sst.")
    table = majority_table() if make is majority else ""
    head = (
        f"# {title}\n\n<!-- Written by examples/gallery.py. -->\n\n{introduction}\n\n{table}```python\n{code}\n```\n\n"
    )
    path.write_text(head + path.read_text(encoding="utf-8"), encoding="utf-8", newline="\n")


def stale(make: Callable[[], Example], scratch: Path) -> list[str]:
    """The committed files of a page that differ from those it has now."""
    write(make, scratch)
    old, new = (
        {f.name: f.read_bytes() for f in folder.glob(f"{make.__name__.replace('_', '-')}*")}
        for folder in (FOLDER, scratch)
    )
    return sorted(name for name in old | new if old.get(name) != new.get(name))


if __name__ == "__main__":
    for page in PAGES:
        write(page, FOLDER)
