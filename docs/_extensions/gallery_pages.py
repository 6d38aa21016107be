"""What the gallery needs beyond Markdown: its live pages, figures that follow the theme, and each page's language."""

from html import escape
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

LIVE = "-live.html"
STEPPER = '<div class="sst-stepper">'


def adapt_page(app: Sphinx, doctree: nodes.document) -> None:
    if not app.env.docname.startswith("gallery/") or app.builder.format != "html":
        return
    doctree.next_node(nodes.section)["classes"].append("worked-example")
    for link in list(doctree.findall(addnodes.download_reference)):  # Sphinx would offer a live page as a download.
        if link["reftarget"].endswith(LIVE):
            text = [child for wrapper in link.children for child in wrapper.children]
            link.replace_self(nodes.reference("", "", *text, refuri=link["reftarget"] + "#stepper", internal=True))
    for image in list(doctree.findall(nodes.image)):  # The theme cannot reach a picture in a file of its own.
        relative, path = app.env.relfn2path(image["uri"])
        app.env.note_dependency(relative)
        with open(path, encoding="utf-8") as figure:
            image.replace_self(nodes.raw("", figure.read(), format="html"))


def write_live_pages(app: Sphinx, error: Exception | None) -> None:
    """Each follows the theme, and leads back to its page of the manual from its top and from its stepper."""
    if error or app.builder.format != "html":
        return
    for file in app.srcdir.glob(f"gallery/*{LIVE}"):
        name = file.name.removesuffix(LIVE)
        title = escape(app.env.titles[f"gallery/{name}"].astext())
        back = f'<a href="{name}.html" style="color:inherit">← {title}</a>'
        page = file.read_text(encoding="utf-8").replace("<body>", f"<body>\n<p>{back}</p>")
        page = page.replace(STEPPER, f'<p id="stepper" style="scroll-margin-top:1em">{back}</p>\n{STEPPER}')
        page = page.replace("</head>", '<script defer src="../_static/theme.js"></script>\n</head>')
        (app.outdir / "gallery" / file.name).write_text(page, encoding="utf-8")


def set_language(app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: nodes.document) -> None:
    if name.endswith("-ja"):
        context["language"] = "ja"


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", adapt_page, priority=400)  # Before Sphinx collects downloads and images, at 500.
    app.connect("build-finished", write_live_pages)
    app.connect("html-page-context", set_language)
    return {"parallel_read_safe": True}
