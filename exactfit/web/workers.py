"""Replies are worked out in processes of their own, as nothing less can stop FLINT in mid-call."""

from __future__ import annotations

import faulthandler
import multiprocessing
import os
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from exactfit.web.limits import MOST_SECONDS

# Where there is a fork server, it warms up once and each worker starts as a copy of it.
_FORKS = "forkserver" in multiprocessing.get_all_start_methods()


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from exactfit.web.warm import reply

    with suppress(EOFError, BrokenPipeError), open(os.devnull, "w") as nowhere:  # until the server has gone
        while True:
            request = pipe.recv()
            # This clock ends the process even in mid-call, and even if the server was killed.
            faulthandler.dump_traceback_later(MOST_SECONDS + 1, file=nowhere, exit=True)
            pipe.send(reply(request))
            faulthandler.cancel_dump_traceback_later()


class Worker:
    def __init__(self) -> None:
        context = (
            multiprocessing.get_context("forkserver") if _FORKS else multiprocessing.get_context("spawn")
        )
        context.set_forkserver_preload(["exactfit.web.warm"])
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def ask(self, request: str) -> str | None:
        """None if the worker was stopped, or died."""
        with suppress(EOFError, OSError):
            self._pipe.send(request)
            return str(self._pipe.recv())
        return None

    def stop(self) -> None:
        self._process.kill()
