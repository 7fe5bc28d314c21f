"""Judging printed figures, and finding where wrong ones came from."""
