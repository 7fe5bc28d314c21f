"""exactfit derive."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from exactfit.api.deriving import derive
from exactfit.cli import options
from exactfit.cli.output import check_output, emit
from exactfit.explain.derivation import DETAILS, METHODS
from exactfit.i18n import _


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model_and_data(parser)
    group = options.add_output(parser, json=False)
    group.add_argument("--method", choices=METHODS, help=_("how the system is set up and solved"))
    group.add_argument(
        "--detail", choices=DETAILS, default="normal", help=_("full adds the statistics, worked out")
    )
    options.add_presentation(group)
    options.add_repeatable(group, "--predict", _("a forecast; repeatable"), metavar="x=6")
    options.add_repeatable(group, "--stat", _("one more statistic to work out; repeatable"), metavar="NAME")
    group.add_argument("--fragment", action="store_true", help=_("LaTeX for \\input, with no preamble"))


def run(arguments: Namespace) -> int:
    check_output(arguments)
    wanted = {
        "method": arguments.method,
        "detail": arguments.detail,
        "predict": arguments.predict,
        "stats": arguments.stat,
        **options.presentation_of(arguments),
    }
    options.require_model(arguments)
    fit = options.fit_of(arguments) if arguments.data or arguments.over else None
    derivation = fit.derive if fit else partial(derive, arguments.model, **options.given_options(arguments))
    emit(arguments, partial(derivation, **wanted), default_format="latex")
    return int(fit is not None and fit.check().ok is False)
