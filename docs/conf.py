"""Sphinx settings. Build with: sphinx-build -W docs build/manual"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_extensions"))

project = "symbolic_st"
extensions = ["myst_parser", "sphinx.ext.autodoc", "mathml", "whole_numbers", "gallery_pages", "search_words"]
default_role = "literal"
autodoc_preserve_defaults = True
autodoc_typehints = "none"
myst_enable_extensions = ["dollarmath"]
myst_fence_as_directive = ["math"]
myst_heading_anchors = 3
smartquotes = False  # They would turn --help into a dash, and curl the quotes of n="all".

html_theme = "furo"
html_title = project
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_js_files = [("theme.js", {"defer": "defer"})]
html_show_copyright = False
html_show_search_summary = False  # A summary is fetched, which a browser refuses to a page opened from a file.


def _keep_bars(app, what, name, thing, options, lines):
    """In a docstring, |S| is the size of S. To reStructuredText it would be a substitution."""
    lines[:] = [line if line.startswith(">>>") else line.replace("|", r"\|") for line in lines]


def setup(app):
    app.connect("autodoc-process-docstring", _keep_bars)
