"""Figures as data, and their forms as SVG and TikZ. Coalitions are bit masks."""
