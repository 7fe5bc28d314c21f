"""Plots as SVG with no style, no script and no id, so that any number of them can stand in a strict page."""
