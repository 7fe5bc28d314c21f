"""Marking a class: the table of answers, what rounding can explain, and the mark of each figure."""
