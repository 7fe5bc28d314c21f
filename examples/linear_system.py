"""Three equations in two unknowns, solved by Gram–Schmidt."""

import exactfit

print(exactfit.lstsq([[1, 0], [1, 1], [1, 2]], [6, 0, 0]).derive(method="qr"))
