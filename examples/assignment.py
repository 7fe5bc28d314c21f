"""A whole econometrics assignment in Russian, with a forecast, as one HTML page. The data are made up."""

from pathlib import Path

import exactfit

data = Path(__file__).with_name("wages.csv")
solution = exactfit.derive("power", data, method="cramer", detail="full", predict=10, lang="ru")
solution.save("assignment.html")
