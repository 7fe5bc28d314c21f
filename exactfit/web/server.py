"""The page, served to this computer alone."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import Route

from exactfit.errors import OptionError
from exactfit.i18n import _
from exactfit.web.limits import MOST_BYTES, POLICY
from exactfit.web.page import page_files
from exactfit.web.workers import Worker

LOOPBACK = "127.0.0.1"
_MOST_JOBS = 4
_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
# Not from `mimetypes`, which on Windows may call a script plain text.
_TYPES = {
    ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml",
    ".woff2": "font/woff2", ".txt": "text/plain",
}  # fmt: skip


class _Site:
    def __init__(self, port: int) -> None:
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self._files = page_files(in_browser=False)
        self._idle = [Worker()]
        self._room = asyncio.Semaphore(_MOST_JOBS)

    def _is_foreign(self, request: HttpRequest) -> bool:
        """Another site's page can reach loopback, and can point its own name there."""
        host = request.headers.get("host")
        return host not in self._hosts or request.headers.get("origin") not in (None, f"http://{host}")

    async def file(self, request: HttpRequest) -> Response:
        name = request.path_params["name"] or "index.html"
        if self._is_foreign(request) or name not in self._files:
            return Response(status_code=403 if self._is_foreign(request) else 404)
        return Response(self._files[name], headers=_HEADERS, media_type=_TYPES[PurePath(name).suffix])

    async def reply(self, request: HttpRequest) -> Response:
        if self._is_foreign(request) or request.headers.get("content-type") != "application/json":
            return Response(status_code=403)
        text = None
        with suppress(ClientDisconnect):
            body = (await request.body()).decode(errors="replace")
            async with self._room:
                text = await self._worked_out(body, request)
        return Response(text, 500 if text is None else 200, _HEADERS, "application/json")

    async def _worked_out(self, body: str, request: HttpRequest) -> str | None:
        """The worker is stopped when the page no longer waits for it."""
        worker = self._idle.pop() if self._idle else await asyncio.to_thread(Worker)
        answer = asyncio.ensure_future(asyncio.to_thread(worker.ask, body))
        gone = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            gone.cancel()
            text = answer.result() if answer.done() else None
            if text is None:
                worker.stop()
            else:
                self._idle.append(worker)
        return text


def serve(port: int, ready: Callable[[str], None]) -> None:
    """Until the process is stopped. Port 0 is any free one; `ready` is told the page's address."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", error)
        raise OptionError(
            _("Cannot listen on port {port}: {cause}. Choose another with --port.", port=port, cause=cause)
        ) from None
    port = listener.getsockname()[1]
    site = _Site(port)
    routes = [Route("/reply", site.reply, methods=["POST"]), Route("/{name:path}", site.file)]
    app = Starlette(routes=routes, max_body_size=MOST_BYTES)
    ready(f"http://{LOOPBACK}:{port}/")
    uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=0)).run([listener])
