"""Exact numbers: values with proved digits, closed forms, columns and their sums."""
