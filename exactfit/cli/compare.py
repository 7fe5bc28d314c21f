"""exactfit compare."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from exactfit.api.comparing import COURSES, compare
from exactfit.cli import options
from exactfit.cli.output import check_output, emit
from exactfit.comparison.entrants import SHARED_OPTIONS
from exactfit.i18n import _


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser, SHARED_OPTIONS)
    options.add_repeatable(
        parser, "--model", _('one more model, such as "y = a + b*sqrt(x)" or poly:4; repeatable')
    )
    parser.add_argument("--only", metavar="NAMES", help=_("just these families, as linear,power"))
    output = options.add_output(parser)
    output.add_argument(
        "--course", choices=COURSES, help=_("the closing table of models, as this course has it")
    )
    output.add_argument("--title", metavar="TEXT", help=_("the title of the document"))
    output.add_argument("--plot", metavar="FILE", help=_("draw the curves: .png .svg .pdf"))
    output.add_argument("--top", type=int, metavar="N", help=_("draw only the first N curves"))


def run(arguments: Namespace) -> int:
    check_output(arguments)
    comparison = compare(
        options.data_of(arguments),
        models=arguments.model,
        only=arguments.only,
        **options.given_options(arguments),
    )
    if arguments.plot:
        from exactfit.render.pictures import save_image

        save_image(comparison.drawing(arguments.top), arguments.plot, comparison.inputs)
    pictures = bool(arguments.output) or arguments.format not in (None, "text")
    summary = partial(comparison.summary, plot=pictures, course=arguments.course, title=arguments.title)
    emit(arguments, summary, comparison.to_dict, comparison.inputs)
    return 0
