"""Replies are worked out in processes of their own, as nothing less can stop FLINT in mid-call."""

from __future__ import annotations

import multiprocessing
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

# Where there is a fork server, it warms up once and each worker starts as a copy of it.
_FORKS = "forkserver" in multiprocessing.get_all_start_methods()


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from exactfit.web.warm import reply

    with suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            pipe.send(reply(pipe.recv()))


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
