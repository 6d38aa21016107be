"""Documents as plain text, Markdown, LaTeX and HTML."""
