"""The manual, opened from its files on a phone with no network.

It is built once for these tests, unless SYMBOLIC_ST_MANUAL names a folder that holds a fresh build.
"""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, urldefrag, urlparse
from urllib.request import url2pathname

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

DOCS = Path(__file__).parents[2] / "docs"
WIDTH = 390


def names(folder, pattern):
    return sorted(path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob(pattern))


WRITTEN, LIVE = names(DOCS, "*.md"), names(DOCS, "*-live.html")
PAGES = [*WRITTEN, *LIVE, "genindex", "py-modindex", "search"]

# What a reader would see wrong on the open page, by kind of fault.
INSPECT = r"""
const [width, done] = arguments;
const content = document.querySelector("article") ?? document.body;
const frames = [...document.querySelectorAll("html, :has(article)")];  // The theme scrolls a box around the article.
const all = selector => [...content.querySelectorAll(selector)];
const box = element => element.getBoundingClientRect();
const brief = element => element.outerHTML.slice(0, 150);
const scrolls = element => ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
const inScrollingBox = ({parentElement: parent}) => parent !== content && (scrolls(parent) || inScrollingBox(parent));

function* matchesInProse(pattern) {
    const walker = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const text = walker.currentNode;
        if (text.parentElement.closest("pre, code, script, style")) continue;
        for (const match of text.data.matchAll(pattern)) {
            const range = new Range();
            range.setStart(text, match.index);
            range.setEnd(text, match.index + match[0].length);
            yield range;
        }
    }
}

function isFlat(fraction) {
    const [numerator, denominator] = [...fraction.children].map(box);
    return numerator.bottom > denominator.top + 1;
}

content.offsetWidth;  // Lay the page out, so that its fonts start to load.
document.fonts.ready.then(() => done({
    "sideways": frames.filter(each => each.scrollWidth > width).map(brief),
    "past the edge": all("*").filter(each => box(each).right > width + 1 && !inScrollingBox(each)).map(brief),
    "cut off": all(".worked-example :is(.equation, .formula, .table-wrapper)")
        .filter(each => each.scrollWidth > each.clientWidth + 1).map(brief),
    "raw TeX": [...matchesInProse(/\\[a-zA-Z]{2,}|\\[(\[,{]|\$[^$]+\$/g)].map(String),
    "not typeset": [
        ...all("math").filter(each => !(each instanceof MathMLElement) || !box(each).width),
        ...all("mfrac").filter(isFlat),
        ...all("merror"),
    ].map(brief),
    "broken number": [...matchesInProse(/\d[\d.,]*(e[-+]\d+)?/g)]
        .filter(range => new Set([...range.getClientRects()].map(line => line.top)).size > 1).map(String),
    "missing image": all("img").filter(image => !image.naturalWidth).map(brief),
}));
"""


def build(source, output):
    command = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", DOCS, source, output]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="session")
def manual(tmp_path_factory):
    if folder := os.environ.get("SYMBOLIC_ST_MANUAL"):
        return Path(folder).resolve()
    folder = tmp_path_factory.mktemp("manual")
    run = build(DOCS, folder)
    assert run.returncode == 0, run.stderr
    return folder


def visit(phone, page, query=""):
    phone.get_log("browser")
    phone.get_log("performance")
    phone.get(page.as_uri() + query)


def find(root, selector):
    return root.find_elements(By.CSS_SELECTOR, selector)


def prefer(phone, scheme):
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    phone.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def wait(phone, condition):
    WebDriverWait(phone, 30, poll_frequency=0.05).until(condition)


def faults(phone):
    """The faults of the open page, with the requests and the console's errors since the last `visit`."""
    found = phone.execute_async_script(INSPECT, WIDTH)
    events = [json.loads(entry["message"])["message"] for entry in phone.get_log("performance")]
    requests = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert urldefrag(phone.current_url).url in requests, (
        "The log must show requests, or it would hide those to a network too."
    )
    found["network"] = [url for url in requests if urlparse(url).scheme not in ("file", "data")]
    found["console"] = [entry["message"] for entry in phone.get_log("browser") if entry["level"] == "SEVERE"]
    links = map(urlparse, phone.execute_script("return [...document.links].map(link => link.href)"))
    files = {url2pathname(link.path) for link in links if link.scheme == "file"}
    found["dead link"] = [file for file in files if not Path(file).exists()]
    return {kind: cases for kind, cases in found.items() if cases}


def formulas_in(page):
    blocks = MarkdownIt().enable("table").use(dollarmath_plugin).parse(page.read_text(encoding="utf-8"))
    tokens = [token for block in blocks for token in block.children or [block]]
    return sum(token.type.startswith("math_") or token.info == "math" for token in tokens)


def test_no_page_is_left_out(manual):
    assert names(manual, "*.html") == sorted(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_and_is_typeset_with_no_network(name, manual, phone):
    visit(phone, manual / f"{name}.html")
    assert faults(phone) == {}
    assert phone.execute_script("return document.documentElement.lang") == ("ja" if "-ja" in name else "en")
    if name in WRITTEN:
        assert len(find(phone, "article :is(.formula, .equation):has(math)")) == formulas_in(DOCS / f"{name}.md")


def test_formulas_have_their_font_and_tall_brackets(manual, phone):
    visit(phone, manual / "mathematics.html")
    fonts = "document.fonts.ready.then(fonts => arguments[0]([...fonts].map(font => [font.family, font.status])))"
    assert phone.execute_async_script(fonts) == [["Manual Math", "loaded"]]
    shipped = {file.name: file.read_bytes() for file in (DOCS / "_static/fonts").iterdir()}
    assert {file.name: file.read_bytes() for file in (manual / "_static/fonts").iterdir()} == shipped
    assert b"GUST Font License" in shipped["LICENSE.txt"]
    binomials = find(phone, "mfrac[linethickness]")
    assert binomials
    for binomial in binomials:
        bracket = phone.execute_script("return arguments[0].previousElementSibling", binomial)
        assert bracket.rect["height"] > 0.8 * binomial.rect["height"]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("generic", "δ12F(∅) = + δ2F({1}) − δ2F(∅)", "δ12F(∅) = + F({1,2}) − F({1}) − F({2}) + F(∅)"),
        ("generic-ja", "δ12F(∅) = + δ2F({1}) − δ2F(∅)", "δ12F(∅) = + F({1,2}) − F({1}) − F({2}) + F(∅)"),
        (
            "team",
            "δAnn,BobF(∅) = + δBobF({Ann}) − δBobF(∅)",
            "δAnn,BobF(∅) = + F({Ann,Bob}) − F({Ann}) − F({Bob}) + F(∅)",
        ),
    ],
    ids=["generic", "generic-ja", "team"],
)
def test_the_gallery_leads_to_a_stepper_that_works(name, first, second, manual, phone):
    visit(phone, manual / f"gallery/{name}.html")
    find(phone, 'article a[href*="-live.html"]')[0].click()
    live = (manual / f"gallery/{name}-live.html").as_uri()
    wait(phone, lambda _: phone.current_url == f"{live}#stepper")
    (stepper,) = find(phone, ".sst-stepper")
    assert 0 < phone.execute_script("return arguments[0].getBoundingClientRect().top", stepper) < 150

    def after(button):
        find(stepper, button)[0].click()
        return find(stepper, ".sst-terms")[0].text

    assert after(".sst-next") == first
    assert after(".sst-next") == second
    assert faults(phone) == {}
    assert after(".sst-back") == first
    find(phone, "#stepper a")[0].click()
    wait(phone, lambda _: phone.current_url == (manual / f"gallery/{name}.html").as_uri())


@pytest.mark.parametrize(
    ("word", "page"),
    [
        ("multilinear", "mathematics"),
        ("Möbius", "mathematics"),
        ("配当", "generic-ja"),
        ("定理", "generic-ja"),
        ("特徴量", "shap-formula-ja"),
    ],
)
def test_search_works_with_no_network(word, page, manual, phone):
    visit(phone, manual / "search.html", f"?q={quote(word)}")
    wait(phone, lambda _: find(phone, f'#search-results a[href*="{page}.html"]'))
    assert faults(phone) == {}


def test_the_theme_button_reaches_the_figures_and_the_live_pages(manual, phone):
    def paper():
        return phone.execute_script("return getComputedStyle(document.querySelector('.sst-figure > rect')).fill")

    white, dark = "rgb(255, 255, 255)", "rgb(22, 27, 34)"
    try:
        for scheme, at_first, pressed in [("light", white, dark), ("dark", dark, white)]:
            prefer(phone, scheme)
            visit(phone, manual / "gallery/team.html")
            assert paper() == at_first
            next(button for button in find(phone, ".theme-toggle") if button.is_displayed()).click()
            assert paper() == pressed
            visit(phone, manual / "gallery/team-live.html")
            assert paper() == pressed
            phone.execute_script("localStorage.clear()")
    finally:
        phone.execute_script("localStorage.clear()")
        prefer(phone, "light")


def test_the_manual_follows_dark_mode(manual, phone):
    def brightness(scheme):
        prefer(phone, scheme)
        visit(phone, manual / "mathematics.html")
        red = "element => +getComputedStyle(element).color.match(/\\d+/)[0]"
        return phone.execute_script(f"return [...document.querySelectorAll('article > * > h1, math')].map({red})")

    assert min(brightness("dark")) > 180
    assert max(brightness("light")) < 80


def test_a_formula_that_cannot_be_typeset_fails_the_build(tmp_path):
    (tmp_path / "index.md").write_text("# A page\n\nIt is $\\nosuchmacro{x}$.\n", encoding="utf-8")
    run = build(tmp_path, tmp_path / "manual")
    assert run.returncode != 0
    assert r"index.md, line 3: cannot typeset \nosuchmacro{x}" in run.stderr


@pytest.fixture
def damaged(manual, phone, tmp_path):
    """Open a copy of a real page with some markup added, and return its faults."""

    def damaged(markup):
        page = (manual / "mathematics.html").read_text(encoding="utf-8")
        page = page.replace("<head>", f'<head><base href="{manual.as_uri()}/">')
        (tmp_path / "page.html").write_text(page.replace("</article>", f"{markup}</article>"), encoding="utf-8")
        visit(phone, tmp_path / "page.html")
        return faults(phone)

    return damaged


@pytest.mark.parametrize(
    ("markup", "kinds"),
    [
        ("", set()),
        ('<p style="width: 400px">Wide</p>', {"sideways", "past the edge"}),
        ('<div style="overflow: hidden"><p style="width: 400px">Cut off</p></div>', {"past the edge"}),
        ('<div class="worked-example"><div class="equation"><p style="width: 400px">Long</p></div></div>', {"cut off"}),
        (r"<p>\(x^2\)</p>", {"raw TeX"}),
        ("<p>$x^2$</p>", {"raw TeX"}),
        (r"<math><mtext>\thinspace</mtext></math>", {"raw TeX"}),
        ('<math><mfrac style="display: flex"><mn>1</mn><mn>3</mn></mfrac></math>', {"not typeset"}),
        ('<p style="width: 2em">1.5e-16</p>', {"broken number"}),
        ('<img src="absent.svg">', {"missing image", "console"}),
        ('<a href="absent.html">Gone</a>', {"dead link"}),
    ],
)
def test_a_damaged_page_is_noticed(damaged, markup, kinds):
    assert set(damaged(markup)) == kinds


def test_a_script_from_a_server_is_noticed_and_blocked(damaged):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"http://127.0.0.1:{server.getsockname()[1]}/typesetter.js"
        assert damaged(f'<script src="{script}"></script>')["network"] == [script]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
