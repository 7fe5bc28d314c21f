"""exactfit web."""

from __future__ import annotations

import threading
import webbrowser
from argparse import ArgumentParser, Namespace

from exactfit.cli.streams import write_result
from exactfit.errors import printable
from exactfit.i18n import LANGUAGES, _

_USUAL_PORT = 8642  # always the same, so that a saved link opens again


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, default=_USUAL_PORT, metavar="N", help=_("the port; 0 is any free one")
    )
    parser.add_argument("--no-open", dest="open", action="store_false", help=_("do not open the browser"))
    parser.add_argument(
        "--export", metavar="FOLDER", help=_("write a static site that needs no server of ours")
    )
    parser.add_argument("--lang", choices=LANGUAGES, help=_("the language"))


def run(arguments: Namespace) -> int:
    if arguments.export is not None:
        from exactfit.web.export import export

        export(arguments.export)
        write_result(
            printable(_("The site is in {folder}. Copy it to any web space.", folder=arguments.export)) + "\n"
        )
        return 0

    from exactfit.web.server import serve

    def ready(address: str) -> None:
        address += f"?lang={arguments.lang}" if arguments.lang else ""
        write_result(_("The page is at {address}\nCtrl-C stops it.", address=address) + "\n")
        if arguments.open:  # a text browser would keep this thread
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(arguments.port, ready)
    return 0
