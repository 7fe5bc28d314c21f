"""With no data, the normal equations and their solution in letters, for lecture notes to \\input."""

import exactfit

formulas = exactfit.derive("y = a + b/x")
print(formulas)
formulas.save("hyperbola.tex", fragment=True)
