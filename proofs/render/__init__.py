"""Renderers. They read verdicts and decide nothing."""
