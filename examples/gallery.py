"""Writes docs/gallery. Run it from a clone with the extra `backends`: python -m examples.gallery"""

import inspect
import re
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


def generic_ja() -> Example:
    """3 人ゲームにおける定理 3

    提携の値をすべて文字で表すので、この導出は 3 人のどのゲームにも当てはまります。
    日本語の文章は言語モデルによる翻訳です。
    """
    return sst.example(sst.games.generic(3), order=2, language="ja")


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


def shap_formula_ja() -> Example:
    """SHAP の計算式

    部屋の家賃（万円）を 4 つの特徴量から予測する架空のモデルと、3 行の背景データを使います。
    日本語の文章は言語モデルによる翻訳です。
    """

    def predict(rows):
        return [area // 5 + (3 + floor) * (place == "都心") - walk // 5 for area, place, floor, walk in rows]

    background = [(20, "郊外", 1, 15), (25, "都心", 2, 10), (45, "郊外", 3, 20)]
    names = {"面積": [0], "立地": [1], "階数": [2], "駅徒歩": [3]}
    game = sst.games.from_model(predict, (40, "都心", 8, 5), background, groups=names)
    return sst.example(game, order=1, coalition="階数", language="ja")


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
    return "\n".join([*lines, "", "Here is the derivation for five players."])


PAGES = (generic, shap_formula, team, crosses, majority, security_council, generic_ja, shap_formula_ja, forest)
_STEPPER = "[The same example with a live stepper]({}) lets you take any derivative apart, one player at a time."
_LIVE = {
    generic: _STEPPER,
    team: _STEPPER,
    generic_ja: "[操作できるページ]({})では、離散微分を 1 ステップずつ分解できます。",
}
"""The pages that also come as HTML, and the sentence that leads there."""


def _stem(make: Callable[[], Example]) -> str:
    return make.__name__.replace("_", "-")


def write(make: Callable[[], Example], folder: Path) -> None:
    path, worked = folder / f"{_stem(make)}.md", make()
    worked.save(path, fragment=True)
    title, _, introduction = inspect.cleandoc(make.__doc__ or "").partition("\n\n")
    head = [f"# {title}", "<!-- Written by examples/gallery.py. -->", introduction]
    if make in _LIVE:
        live = folder / f"{_stem(make)}-live.html"
        worked.save(live)
        head.append(_LIVE[make].format(live.name))
    if make is majority:
        head.append(majority_table())
    code = textwrap.dedent(inspect.getsource(make).split('"""')[2]).strip().replace("return sst.", "sst.")
    parts = [*head, f"```python\n{code}\n```", path.read_text(encoding="utf-8")]
    path.write_text("\n\n".join(parts), encoding="utf-8", newline="\n")


def stale(make: Callable[[], Example], scratch: Path) -> list[str]:
    """The committed files of a page that differ from those it has now."""
    write(make, scratch)
    own = re.compile(rf"{_stem(make)}(\.md|-\d+\.svg|-live\.html)")
    old, new = (
        {file.name: file.read_bytes() for file in folder.iterdir() if own.fullmatch(file.name)}
        for folder in (FOLDER, scratch)
    )
    return sorted(name for name in old | new if old.get(name) != new.get(name))


if __name__ == "__main__":
    for page in PAGES:
        write(page, FOLDER)
