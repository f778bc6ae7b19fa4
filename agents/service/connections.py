"""Limits on connections, which Uvicorn lacks or reports as plain text."""

import asyncio
import resource
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from starlette.responses import JSONResponse
from uvicorn.protocols.http.h11_impl import H11Protocol

from gym18xx.agents.service.workers import refusal

MOST_CONNECTIONS = 1_000
HEADER_SECONDS = 30.0
SPARE_FILES = 64  # besides the workers', so that a connection past the limit can be told so


def allow_connections(worker_files: int) -> int:
    """Raise the limit on open files as far as is needed. Return the connections that fit in it."""
    others = worker_files + SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return MOST_CONNECTIONS
    wanted = max(soft, 2 * MOST_CONNECTIONS + others)
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):  # macOS has a ceiling below its hard limit
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        soft = wanted
    return min(max(soft - others, soft // 4), MOST_CONNECTIONS)


def limited_protocol(most: int, header_seconds: float = HEADER_SECONDS) -> type[H11Protocol]:
    class LimitedProtocol(H11Protocol):
        _timer: asyncio.TimerHandle

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._served, self.app = self.app, self._admit
            self._await_header()

        def on_response_complete(self) -> None:
            self._timer.cancel()
            self._await_header()
            super().on_response_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            self._timer.cancel()
            super().connection_lost(exc)

        def _await_header(self) -> None:
            self._timer = self.loop.call_later(header_seconds, self._close_if_idle)

        def _close_if_idle(self) -> None:
            if self.cycle is None or self.cycle.response_complete or self.flow.write_paused:
                self.transport.abort()
            else:
                self._await_header()

        async def _admit(self, scope: Any, receive: Any, send: Any) -> None:
            app = self._served
            if len(self.connections) > most:
                detail = f"The service has reached its limit of {most:,} open connections."
                headers = {"Connection": "close", "Retry-After": "1"}
                app = JSONResponse({"detail": detail}, HTTPStatus.SERVICE_UNAVAILABLE, headers)
            await app(scope, receive, send)

        def send_400_response(self, msg: str) -> None:
            body = refusal(HTTPStatus.BAD_REQUEST, "The request is not valid HTTP.").body
            if (
                self.cycle is None
                or self.cycle.response_complete
                or not self.cycle.response_started
            ):
                self.transport.write(
                    b"HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\n"
                    b"content-length: %d\r\nconnection: close\r\n\r\n%b" % (len(body), body)
                )
            self.transport.close()

    return LimitedProtocol
