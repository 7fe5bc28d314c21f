"""Verdicts and errata sheets, as steps and as plain data."""
