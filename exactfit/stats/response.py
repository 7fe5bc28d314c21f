"""Which statistics an equation with no response has."""

from __future__ import annotations

from exactfit.i18n import _
from exactfit.stats.argument_kinds import DataFormula
from exactfit.stats.catalogue import Estimand, Expression, Statistic, Trait

NO_RESPONSE = _("the equation has no response")

_OF_RESIDUALS = {
    "n", "rank", "k", "alpha", "rss", "s2", "t_crit", "residual", "sad", "dw", "dw_sum",
    "delta", "minor", "multiplier", "vif_crit", "factor_det",
}  # fmt: skip


def needs_response(statistic: Statistic) -> bool:
    """Each does, unless it is listed here, or is of coefficients or of the data. A formula leaves it to its parts."""
    if statistic.sign.names == "response" or statistic.key == "beta" or statistic.takes == "point":
        return True
    if statistic.is_of(DataFormula) and Trait.OF_TEST in statistic.traits:  # Spearman's test of the residuals
        return True
    of_its_arguments = any(map(statistic.is_of, (str, DataFormula, Expression, Estimand)))
    return not (statistic.key in _OF_RESIDUALS or of_its_arguments or isinstance(statistic.rule, str))
