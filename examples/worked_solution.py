"""A parabola through five points: the exact fit, and its solution by Cramer's rule as a LaTeX file."""

import exactfit

fit = exactfit.fit("y = a + b*x + c*x^2", {"x": [1, 2, 3, 4, 5], "y": [6, 9, 10, 12, 13]})
print(fit)
fit.derive(method="cramer").save("parabola.tex")
