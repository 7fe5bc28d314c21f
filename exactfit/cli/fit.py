"""exactfit fit."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from exactfit.api.fits import PLOT_KINDS, Fit
from exactfit.cli import options
from exactfit.cli.output import check_output, emit
from exactfit.data.options import name_list
from exactfit.explain.tables import TABLES
from exactfit.i18n import _


def add_report(parser: ArgumentParser) -> None:
    group = options.add_output(parser)
    options.add_repeatable(
        group, "--stat", _('one more statistic, such as "predict(x=6)"; repeatable'), metavar="NAME"
    )
    options.add_repeatable(group, "--table", _("one more table; repeatable"), choices=list(TABLES))
    group.add_argument("--plot", metavar="FILE", help=_("draw the fit: .png .svg .pdf"))
    group.add_argument("--plot-kind", choices=PLOT_KINDS, default="fit", help=_("what --plot draws"))
    group.add_argument("--plot-params", metavar="NAMES", help=_("the axes of the RSS surface, as b,c"))
    group.add_argument("--no-check", dest="check", action="store_false", help=_("leave out the cross-check"))


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model_and_data(parser)
    add_report(parser)


def report(arguments: Namespace, fit: Fit) -> int:
    for name in arguments.stat:  # a bad name stops the run before any file is written
        fit.stat(name)
    if arguments.plot:
        from exactfit.api.plotting import drawing
        from exactfit.render.pictures import save_image

        shown = drawing(fit.statistics, arguments.plot_kind, params=name_list(arguments.plot_params))
        save_image(shown, arguments.plot, fit.inputs)
    wanted = {"stats": arguments.stat, "tables": arguments.table, "check": arguments.check}
    emit(arguments, partial(fit.summary, **wanted), partial(fit.to_dict, **wanted), fit.inputs)
    return int(arguments.check and fit.check().ok is False)


def run(arguments: Namespace) -> int:
    check_output(arguments)
    return report(arguments, options.fit_of(arguments))
