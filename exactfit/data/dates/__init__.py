"""Dates and times: one cell, a column of them, and the scale on which they are counted."""
