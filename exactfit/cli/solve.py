"""exactfit solve."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from functools import partial

from exactfit.api.fitting import solve_equations
from exactfit.cli import options
from exactfit.cli.fit import add_report, report
from exactfit.cli.output import check_output, emit, wants_json
from exactfit.cli.verify import add_claims, has_claims, judge
from exactfit.errors import OptionError
from exactfit.i18n import _


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "equations",
        metavar="EQUATION",
        nargs="+",
        help=_('such as "u+v=1" "u-v=2" "u+2v=3"; or A and b, as "[1 1; 1 -1; 1 2]" "[1 2 3]"'),
    )
    parser.add_argument("--weights", metavar="1,2,1", help=_("one weight for each equation"))
    options.add_options(parser, ("constraints", "symbols", "loss", "alpha", "confidence"))
    parser.add_argument(
        "--derive", nargs="?", const=True, metavar="METHOD", help=_("write the worked solution")
    )
    options.add_presentation(parser)
    add_claims(parser)
    add_report(parser)


def run(arguments: Namespace) -> int:
    check_output(arguments)
    presentation = options.presentation_of(arguments)
    derives = arguments.derive or presentation
    if has_claims(arguments) and (derives or arguments.stat or arguments.table or arguments.plot):
        raise OptionError(
            _("With --claim the output is the verdicts; leave out --derive, --stat, --table and --plot.")
        )
    if derives and (arguments.table or arguments.plot or wants_json(arguments)):
        raise OptionError(
            _("With --derive the output is the worked solution; leave out --table, --plot and --json.")
        )
    weights = arguments.weights and arguments.weights.split(";" if ";" in arguments.weights else ",")
    fit = solve_equations(arguments.equations, **{**options.given_options(arguments), "weights": weights})
    if has_claims(arguments):
        return judge(arguments, fit)
    if not derives:
        return report(arguments, fit)
    method = None if arguments.derive is True else arguments.derive
    emit(
        arguments,
        partial(fit.derive, method=method, stats=arguments.stat, **presentation),
        default_format="latex",
    )
    return int(fit.check().ok is False)
