"""Sphinx settings. Build with: sphinx-build -W docs build/manual"""

project = "symbolic_st"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
default_role = "literal"
autodoc_typehints = "none"
myst_enable_extensions = ["dollarmath"]
myst_fence_as_directive = ["math"]
myst_heading_anchors = 3
html_show_copyright = False
html_theme_options = {"page_width": "1150px", "sidebar_width": "260px"}


def _keep_bars(app, what, name, thing, options, lines):
    """In a docstring, |S| is the size of S. To reStructuredText it would be a substitution."""
    lines[:] = [line if line.startswith(">>>") else line.replace("|", r"\|") for line in lines]


def setup(app):
    app.connect("autodoc-process-docstring", _keep_bars)
