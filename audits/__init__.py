"""Audits of the pinned releases of other libraries. `python -m audits` writes docs/findings.md from them."""
