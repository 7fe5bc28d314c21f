"""The parabola nearest to sin πx on [0, 1], in closed form."""

import exactfit

fit = exactfit.fit("sin(pi*x) = a + b*x + c*x^2", over={"x": (0, 1)})
print(fit.derive(detail="brief"))
print(fit.params["a"].decimal(30))
