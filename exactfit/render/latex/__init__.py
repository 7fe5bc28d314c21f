"""LaTeX source for pdflatex and XeLaTeX."""
