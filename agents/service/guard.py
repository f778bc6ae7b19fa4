"""Decides who may ask the service."""

import secrets
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request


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


def check_token(request: Request, token: str) -> None:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secrets.compare_digest(
        given.strip().encode(), token.encode()
    ):
        raise HTTPException(
            HTTPStatus.UNAUTHORIZED,
            "This service needs its token, in the header 'Authorization: Bearer TOKEN'.",
            {"WWW-Authenticate": "Bearer"},
        )


def check_local(request: Request) -> None:
    """Without a token, keep out the other sites that a browser on this machine has open."""
    host, origin = request.headers.get("host", "localhost"), request.headers.get("origin")
    if not _is_local(f"//{host}") or (origin is not None and not _is_local(origin)):
        raise HTTPException(
            HTTPStatus.FORBIDDEN,
            "Without a token this service answers only as localhost, and only to local pages. "
            "Start it with --token to use it from elsewhere.",
        )
