"""compare, and what it returns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from exactfit.api.fits import Fit
from exactfit.comparison.entrants import SHARED_OPTIONS, entrants
from exactfit.comparison.ranking import Ranking, rank
from exactfit.comparison.recommendation import recommend
from exactfit.data.options import name_list
from exactfit.errors import OptionError
from exactfit.explain import ranking as report
from exactfit.explain.display import DIGITS, precision
from exactfit.explain.steps import Plot
from exactfit.i18n import _, localised
from exactfit.numbers.digits import checked_digits
from exactfit.options import checked, in_language, one_of, refuse_unknown
from exactfit.problem.request import formula_texts, request_for
from exactfit.render import Document
from exactfit.render.files import PathLike, input_files
from exactfit.render.text import inline

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COURSES = ("econometrics",)  # those that compare models


class Comparison:
    """Models fitted to the same rows and ranked by their RSS on the scale of y."""

    def __init__(self, ranking: Ranking, lang: str | None = None, inputs: Iterable[PathLike] = ()) -> None:
        self._ranking, self.lang, self.inputs = ranking, lang, tuple(inputs)
        self.fits = {each.entrant.name: Fit(each.stats, lang, self.inputs) for each in ranking.placed}
        self.places = {each.entrant.name: each.place for each in ranking.placed}

    @property
    def recommended(self) -> str | None:
        """The name of the model to use, or None if none passes the tests. `notes` says why."""
        chosen = recommend(self._ranking).chosen
        return chosen[0].entrant.name if chosen else None

    @property
    def left_out(self) -> dict[str, str]:
        """Each model that is not among `fits`, and why."""
        with in_language(self.lang):
            return {entrant.name: str(localised(reason)) for entrant, reason in self._ranking.left_out}

    @property
    def notes(self) -> list[str]:
        with in_language(self.lang):
            parts = (report.data_remarks, report.remarks, report.advice)
            return [inline(remark) for part in parts for remark in part(self._ranking)]

    @checked
    def summary(
        self,
        digits: int = DIGITS,
        *,
        places: int | None = None,
        plot: bool = True,
        lang: str | None = None,
        course: str | None = None,
        title: str | None = None,
    ) -> Document:
        """The ranking, the equations and, in formats that have pictures, the leading curves.

        With `course="econometrics"` it is the closing table of an assignment.
        """
        if course is not None:
            from exactfit.explain import closing_table

            one_of("course", course, COURSES)
            steps = closing_table.steps(self._ranking, precision(digits, places), plot)
            return Document(closing_table.TITLE if title is None else title, steps, inputs=self.inputs)
        return Document(
            title, report.steps(self._ranking, precision(digits, places), plot), inputs=self.inputs
        )

    @checked
    def latex(self, fragment: bool = False) -> str:
        return self.summary().latex(fragment)

    @checked
    def to_dict(self, digits: int = 15, *, exact: bool = False) -> dict[str, Any]:
        """What --json prints. `exact` asks for closed forms however slow or long they are."""
        record = report.record(self._ranking, checked_digits(digits), exact)
        return {**record, "recommended": self.recommended, "notes": self.notes}

    @checked
    def plot(self, top: int | None = None, *, lang: str | None = None) -> Figure:
        """The data with the first `top` curves, or with all."""
        from exactfit.render.figure import draw

        return draw(self.drawing(top))

    def drawing(self, top: int | None = None) -> Plot:
        """What `plot` shows, for the fronts that draw it as SVG."""
        if top is not None and top < 1:
            raise OptionError(_("The number of curves must be a whole number from 1, not {top}.", top=top))
        plot = report.ranking_plot(self._ranking, top)
        if plot is None:
            raise OptionError(_("Only curves in one variable can be drawn together."))
        return plot

    def __repr__(self) -> str:
        return self.summary(plot=False).text()

    def _repr_markdown_(self) -> str:
        return self.summary().markdown()


@checked
def compare(
    data: Any, *, models: Any = (), only: Any = None, lang: str | None = None, **options: Any
) -> Comparison:
    """Rank the standard families and `models` (equations, or families such as "poly:4") on `data`.

    `only` names the families that take the place of the standard ones, as "linear,power" or a list.
    The `options` are those of `fit` that describe the data, their weights and the level.
    See docs/comparing.md.
    """
    refuse_unknown(options, SHARED_OPTIONS)
    families = None if only is None else name_list(only)
    ranking = rank(entrants(request_for("linear", data, options), formula_texts(models), families))
    return Comparison(ranking, lang, input_files(data))
