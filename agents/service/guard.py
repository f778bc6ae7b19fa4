"""Decides who may ask the service, and how much they may send."""

import asyncio
import secrets
from contextlib import suppress
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect

from gym18xx.agents.service.messages import MOST_BYTES

BODY_SECONDS = 60
DISCARD_SECONDS = 0.5


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


def _is_local(url: str) -> bool:
    try:
        return is_loopback(urlsplit(url).hostname or "")
    except ValueError:
        return False


class LocalCORS(CORSMiddleware):
    """Lets a page on another port of this machine read the answers."""

    def is_allowed_origin(self, origin: str) -> bool:
        return _is_local(origin)


def _check_token(request: Request, token: str) -> None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secrets.compare_digest(
        given.strip().encode(), token.encode()
    ):
        raise HTTPException(
            HTTPStatus.UNAUTHORIZED,
            "This service needs its token, in the header 'Authorization: Bearer TOKEN'.",
            {"WWW-Authenticate": "Bearer"},
        )


def _check_local(request: Request) -> None:
    """Without a token, keep out the other sites that a browser on this machine has open."""
    host, origin = request.headers.get("host", "localhost"), request.headers.get("origin")
    if not _is_local(f"//{host}") or (origin is not None and not _is_local(origin)):
        raise HTTPException(
            HTTPStatus.FORBIDDEN,
            "Without a token this service answers only as localhost, and only to local pages. "
            "Start it with --token to use it from elsewhere.",
        )


async def admit(request: Request, token: str | None) -> None:
    try:
        _check_local(request) if token is None else _check_token(request, token)
    except HTTPException:
        await _discard_body(request)
        raise


async def receive_body(request: Request) -> bytes:
    body, size = bytearray(), int(request.headers.get("content-length", 0))
    try:
        async with asyncio.timeout(BODY_SECONDS):
            chunks = request.stream()
            while size <= MOST_BYTES:
                chunk = await anext(chunks, None)
                if chunk is None:
                    return bytes(body)
                body += chunk
                size = len(body)
    except (TimeoutError, ClientDisconnect):
        detail = f"The body must arrive within {BODY_SECONDS} seconds."
        raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, detail) from None
    await _discard_body(request)
    raise HTTPException(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"The body is too large: the limit on its size is {MOST_BYTES:,} bytes.",
    )


async def _discard_body(request: Request) -> None:
    """A client that is cut off while it sends sees a broken pipe, and not the refusal."""
    if "expect" not in request.headers:
        with suppress(TimeoutError):
            async with asyncio.timeout(DISCARD_SECONDS):
                while (await request.receive()).get("more_body"):
                    pass
