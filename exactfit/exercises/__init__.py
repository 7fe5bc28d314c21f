"""Variants of one problem for a class, with their answers, solutions, key and Moodle questions."""
