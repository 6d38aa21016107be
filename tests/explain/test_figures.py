import json
import math
import re
import unicodedata
from fractions import Fraction
from itertools import combinations
from xml.etree import ElementTree

import pytest

import symbolic_st as sst
from symbolic_st.errors import InputError
from symbolic_st.explain.figures.drawing import (
    IN_THE_DARK,
    SUBSCRIPT_SCALE,
    Box,
    Colour,
    Label,
    Line,
    Polygon,
    Wording,
    width,
)
from symbolic_st.explain.figures.export import svg, tikz
from symbolic_st.explain.figures.lattices import chain_figure, lattice_figure, stepper
from symbolic_st.explain.figures.plots import area_figure, bar_figure, convergence_figure, samples, taylor_figure
from symbolic_st.explain.language import LANGUAGES, Words
from symbolic_st.explain.naming import Naming
from symbolic_st.games.coalitions import positions

AWKWARD = ["a_b", "50%", "<b>x</b>", r"\input{x}", "a|b", "年齢", "</script>"]
LONG = ["W" * 300 + str(i) for i in range(14)]
MANY = [f"x{i}" for i in range(1000)]
HUGE, TINY, ZERO, MONEY = Fraction(10**400), Fraction(1, 10**400), Fraction(0), Fraction("123456789.01")

HELVETICA = {
    character: thousandths / 1000
    for characters, thousandths in [
        ("'", 191), ("ijl", 222), ("|", 260), (" !,./:;I[\\]ft", 278), ("()-r{}", 333), ("Jcksvxyz", 500),
        ("+−<=>", 584), ("FTZ", 611), ("&ABEKPSVXY", 667), ("CDHNRUw", 722), ("GOQ", 778), ("Mm", 833), ("%", 889),
        ("W", 944), ("…", 1000),
    ]
    for character in characters
}  # fmt: skip
"""Widths in ems in the font that the SVG asks for. Digits and the other letters have 0.556."""

GROUPS = [f"Year 10 Group {letter} (morning)" for letter in "ABC"]
WIDE = ["WWWW", "MMMM", "WMWM", "MWMW", "WWMM"]


def named(names, language="en", in_decimals=False):
    return Wording(Naming(names, ()).players, tuple(names), Words(language), in_decimals)


PLAIN = named("123")
FIGURES = {
    "whole lattice": lambda say: lattice_figure(named(AWKWARD[:4], say), 0b0101, 0b0010),
    "lattice of long names": lambda say: lattice_figure(named(LONG, say), 0b11111, 0b111100000),
    "lattice of wide short names": lambda say: lattice_figure(named(WIDE, say), 0b11111, 0),
    "sub-cube": lambda say: lattice_figure(named(MANY, say), 0b11111 << 995, 2**900 - 32),
    "sub-cube at the empty set": lambda say: lattice_figure(named(MANY, say), 0b11111, 0),
    "empty S": lambda say: lattice_figure(named(MANY, say), 0, 1),
    "chain of one": lambda say: chain_figure(named(["\x00\n"], say), [0], 1),
    "chain on the lattice": lambda say: chain_figure(named(WIDE[:4], say), [2, 0, 3, 1], 0b0011),
    "chain of long names": lambda say: chain_figure(named(LONG[:12], say), range(12), 0b111111000000),
    "long chain": lambda say: chain_figure(named(MANY, say), range(1000), sum(1 << i for i in range(400, 900, 10))),
    **{
        f"{kind} of {name} values": lambda say, make=make, size=size: make(
            named(LONG, say), [size, -7 * size / 3, size]
        )
        for name, size in [("zero", ZERO), ("huge", HUGE), ("tiny", TINY), ("plain", Fraction(1)), ("large", MONEY)]
        for kind, make in {
            "Taylor plot": lambda wording, values: taylor_figure(wording, values, 2),
            "areas": lambda wording, values: area_figure(wording, [(0b111 << i, values) for i in range(5)]),
            "bars": lambda wording, values: bar_figure(wording, list(enumerate(values, 1))),
        }.items()
    },
    "bars under their labels": lambda say: bar_figure(named(GROUPS, say), [(3, MONEY), (7, -MONEY)]),
    "no bars": lambda say: bar_figure(named("1", say), []),
    "no coefficients": lambda say: taylor_figure(named("1", say), [], 3),
    "convergence": lambda say: convergence_figure({"a game": [(64, 1), (256, 0.1), (1024, 0), (16384, 0)]}),
}


def shapes(drawing, kind):
    return [shape for shape in drawing.shapes if isinstance(shape, kind)]


def plain(label):
    return "".join(run.text for run in label.text)


def texts(drawing):
    return [plain(label) for label in shapes(drawing, Label)]


def filled(drawing, colour):
    centres = {(box.x, box.y) for box in shapes(drawing, Box) if box.fill is colour}
    return [plain(label) for label in shapes(drawing, Label) if (label.x, label.y) in centres]


def width_in_helvetica(label):
    """It owes nothing to the estimate by which the figures are laid out."""

    def ems(character):
        return 1 if unicodedata.east_asian_width(character) == "W" else HELVETICA.get(character, 0.556)

    return label.size * sum(sum(map(ems, run.text)) * (SUBSCRIPT_SCALE if run.subscript else 1) for run in label.text)


def extent(shape):
    if isinstance(shape, Box):
        return shape.x - shape.width / 2, shape.y - shape.height / 2, shape.width, shape.height
    if isinstance(shape, Label):
        room = max(width(shape.text, shape.size), width_in_helvetica(shape))
        left = shape.x - room * {"start": 0, "middle": 0.5, "end": 1}[shape.anchor]
        return left, shape.y - shape.size / 2, room, shape.size
    xs, ys = zip(*shape.points, strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", FIGURES)
def test_nothing_overflows_or_overlaps(name, language):
    drawing = FIGURES[name](language)
    for shape in drawing.shapes:
        x, y, across, down = extent(shape)
        assert 0 <= x <= x + across <= drawing.width and 0 <= y <= y + down <= drawing.height, shape
    for label in shapes(drawing, Label):
        assert width(label.text, label.size) >= width_in_helvetica(label), label
    for group in (shapes(drawing, Label), [box for box in shapes(drawing, Box) if box.height > 20]):
        for a, b in combinations(map(extent, group), 2):
            assert any(a[i] + a[i + 2] < b[i] or b[i] + b[i + 2] < a[i] for i in (0, 1)), (a, b)
    root = ElementTree.fromstring(svg(drawing))
    assert ["".join(element.itertext()) for element in root.findall("{*}text")] == texts(drawing)
    assert root.find("{*}title").text == drawing.description


def test_the_corners_have_the_signs_of_the_alternating_sum():
    drawing = lattice_figure(named("1234"), 0b0111, 0b1000)
    assert set(filled(drawing, Colour.PALE_BLUE)) == {"{1,2,3,4}", "{1,4}", "{2,4}", "{3,4}"}
    assert set(filled(drawing, Colour.PALE_ORANGE)) == {"{1,2,4}", "{1,3,4}", "{2,3,4}", "{4}"}
    assert len(filled(drawing, Colour.PAPER)) == 8


def test_a_large_lattice_shows_only_the_sub_cube():
    drawing = lattice_figure(named(MANY), 0b110, 2**1000 - 8)
    assert filled(drawing, Colour.PALE_BLUE) == ["T", "T+2+3"]
    assert filled(drawing, Colour.PALE_ORANGE) == ["T+2", "T+3"]
    assert not filled(drawing, Colour.PAPER)


def test_short_names_are_those_of_the_formulas_and_the_key_explains_them():
    drawing = lattice_figure(named(["b", "2", "x,y"]), 0b101, 0)
    assert "{p1,p3}" in texts(drawing) and "p1 = b; p2 = 2; p3 = x,y" in texts(drawing)


def test_long_names_are_not_cut():
    pairs = [0b011, 0b101, 0b110]
    areas = texts(area_figure(named(GROUPS), [(pair, [Fraction(1)]) for pair in pairs]))
    assert {"{1, 2}", "{1, 3}", "{2, 3}", *(f"{i} = {name}" for i, name in enumerate(GROUPS, 1))} <= set(areas)
    bars = " ".join(texts(bar_figure(named(GROUPS), [(pair, Fraction(1)) for pair in pairs])))
    assert all(f"{{{first}, {second}}}" in bars for first, second in combinations(GROUPS, 2))


def test_large_values_stay_apart():
    values = [Fraction(1234571.25), Fraction(1234567.89), Fraction("41.06"), Fraction("41.06") / 3]
    shown = texts(bar_figure(named("123", in_decimals=True), list(enumerate(values, 1))))
    assert {"1234571.25", "≈ 1234567.89", "41.06", "≈ 13.69"} <= set(shown)
    assert named("1", in_decimals=True).number(HUGE) == "1e400"


@pytest.mark.parametrize("codes", [{colour: colour.value for colour in Colour}, IN_THE_DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(codes):
    def luminance(colour):
        channels = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(codes[colour])]
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2] + 0.05

    on_paper = [(colour, Colour.PAPER) for colour in (Colour.INK, Colour.GREY, Colour.BLUE, Colour.ORANGE)]
    for pair in [*on_paper, (Colour.INK, Colour.PALE_BLUE), (Colour.INK, Colour.PALE_ORANGE)]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_predecessors_are_those_before_the_first_member():
    drawing = chain_figure(named("1234"), [3, 2, 0, 1], 0b0110)
    assert filled(drawing, Colour.PALE_BLUE) == ["{4}", "4"]
    assert filled(drawing, Colour.PALE_ORANGE) == ["3", "2"]


def test_a_long_chain_counts_the_players_that_it_leaves_out():
    drawing = chain_figure(named(MANY), range(1000), 1 << 400 | 1 << 402)
    assert filled(drawing, Colour.PALE_BLUE) == ["1", "… 398 more …", "400"]
    assert filled(drawing, Colour.PAPER) == ["402", "… 596 more …", "1000"]


def test_huge_coefficients_cancel_exactly():
    points = samples([Fraction((-1) ** i * math.comb(1000, i)) for i in range(1001)])
    assert len(points) > 200
    assert all(value == (1 - t) ** 1000 for t, value in points)


@pytest.mark.parametrize(("order", "remainder"), [(1, "3"), (2, "1"), (3, "6"), (4, "0"), (9, "0")])
def test_the_remainder_is_the_sum_of_the_coefficients_from_the_order_on(order, remainder):
    drawing = taylor_figure(PLAIN, [Fraction(c) for c in (1, 2, -5, 6)], order)
    assert f"the remainder, g(1) − P(1) = {remainder}" in texts(drawing)


def test_areas_are_stated_and_shaded_by_sign():
    drawing = area_figure(PLAIN, [(1, [Fraction(1), Fraction(-3)])])
    assert "area = −1/2" in texts(drawing)
    above, below = (extent(polygon)[3] for polygon in shapes(drawing, Polygon))
    assert below == pytest.approx(2 * above)


@pytest.mark.parametrize("unit", [Fraction(1), HUGE, TINY], ids=["plain", "huge", "tiny"])
def test_bars_are_in_proportion_on_both_sides_of_zero(unit):
    drawing = bar_figure(PLAIN, [(1, 3 * unit), (2, -unit)])
    (up, down), zero = shapes(drawing, Box), shapes(drawing, Line)[-1].points[0][0]
    assert up.width == pytest.approx(3 * down.width)
    assert up.x - up.width / 2 == pytest.approx(zero) == down.x + down.width / 2


def test_names_reach_tikz_only_through_the_escape():
    source = tikz(
        bar_figure(named(AWKWARD), [(1 << i, Fraction(-1)) for i in range(7)]), lambda text: text.encode().hex()
    )
    assert source.isascii()
    assert all(name not in source and name.encode().hex() in source for name in AWKWARD)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lattice_figure(named("123"), 0b011, 0b001), "disjoint"),
        (lambda: lattice_figure(named(MANY), 0b111111, 0), "limit of 5"),
        (lambda: chain_figure(named("123"), [0, 1, 1], 1), "once"),
        (lambda: chain_figure(named("123"), [0, 1, 2], 0), "non-empty"),
        (lambda: taylor_figure(PLAIN, [ZERO], 0), "order=0"),
        (lambda: area_figure(PLAIN, [(1, [ZERO])] * 7), "limit of 6"),
        (lambda: stepper(sst.games.generic(3), 1, named("12")), "3 players"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def recursions_in(page):
    return json.loads(re.search('application/json">(.*?)</script>', page).group(1))


def test_the_stepper_offers_five_players_that_include_s_and_has_their_derivatives():
    game = sst.games.from_function(lambda members: Fraction(sum(members) ** 5, 7), 7)
    offered = [1, 2, 3, 6, 7]
    page = stepper(game, 0b1100000, named("1234567"))
    assert re.findall(r">(\d)</label>", page) == list("12367" * 2)
    assert re.findall(r'value="(\d+)" checked', page) == ["8", "16"] and len(recursions_in(page)) == 3**5
    for masks, recursion in recursions_in(page).items():
        members, at = ([offered[i] for i in positions(int(mask))] for mask in masks.split(","))
        total, *values = (Fraction(value.replace("−", "-")) for value in (recursion["total"], *recursion["values"]))
        assert total == sum(values) == sst.delta(game, members, at=at)
        assert [len(terms) for _, terms, _ in recursion["frames"]] == [2**i for i in range(len(members) + 1)]


def test_the_generic_game_has_terms_but_no_values():
    recursions = recursions_in(stepper(sst.games.generic(2), 0b11, named("12")))
    assert [(each["values"], each["total"]) for each in recursions.values()] == [([], None)] * 9
    assert recursions["3,0"]["frames"][1][1] == [["+", "2", "{1}"], ["−", "2", "∅"]]


def test_a_name_cannot_end_the_script_that_holds_it():
    page = stepper(sst.games.generic(1), 1, Wording(("</script><!--",), ("a",)))
    assert page.count("</script>") == 2 and "<!--" not in page
    assert recursions_in(page)["1,0"]["frames"][0][1] == [["+", "</script><!--", "∅"]]
