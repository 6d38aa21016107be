"""Documents as Markdown, LaTeX and HTML."""
