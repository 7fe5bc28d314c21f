"""Printed answers: their verdicts, and where the wrong ones came from."""
