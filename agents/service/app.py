"""The HTTP service: its routes, their description, and the board's page."""

import asyncio
import threading
from http import HTTPStatus
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, get_type_hints

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi.security import HTTPBearer

from gym18xx.agents.service import messages
from gym18xx.agents.service.answers import ROUTES, Route
from gym18xx.agents.service.guard import LocalCORS, admit, receive_body
from gym18xx.agents.service.workers import GONE, Reply, Workers, refusal
from gym18xx.envs.catalog import known_titles
from gym18xx.envs.render.words import variant_in_words

PAGE = Path(__file__).parent / "page"
PAGE_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
DESCRIPTION = f"""Bots for 18xx games. No state is kept between requests.

A body may have {messages.MOST_BYTES:,} bytes and {messages.MOST_DEPTH} levels of nesting, and a
record {messages.MOST_ACTIONS:,} actions. The routes under `/board` serve our own page, and change
with it."""
REFUSALS: dict[int, str] = {
    401: "The token is missing or wrong.",
    403: "There is no token, and the request is not local.",
    408: "The body came too slowly.",
    413: "The body is too large.",
    422: "The body is bad, or a limit on nesting, actions or thinking time is passed.",
    503: "There are too many connections, or the service is stopping.",
}


def make_app(workers: Workers, token: str | None) -> FastAPI:
    # FastAPI's own pages of documentation would load scripts from a CDN.
    app = FastAPI(
        title="gym18xx", version=_version(), description=DESCRIPTION, docs_url=None, redoc_url=None
    )

    async def check(request: Request) -> None:
        await admit(request, token)

    checks = [Depends(check)]
    if token is not None:
        checks.append(Depends(HTTPBearer(auto_error=False)))  # describes the token in OpenAPI
        app.add_middleware(
            CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"]
        )
    else:
        app.add_middleware(LocalCORS, allow_methods=["*"], allow_headers=["*"])
    guarded = APIRouter(dependencies=checks, responses=_refusals(403 if token is None else 401))

    @app.get("/v1/health", tags=["v1"])
    async def health() -> messages.Health:
        """Say that the service is up. It needs no token."""
        return messages.Health("ok", app.version)

    @guarded.get("/v1/titles", tags=["v1"])
    async def titles() -> list[messages.TitleOnOffer]:
        """List the titles, with their player counts and variants."""
        return [
            messages.TitleOnOffer(
                entry.id,
                entry.name,
                list(entry.players),
                dict(entry.variants),
                {name: variant_in_words(entry, name) for name in entry.variants},
            )
            for entry in known_titles().values()
        ]

    @guarded.get("/v1/agents", tags=["v1"])
    async def agents() -> list[messages.AgentOnOffer]:
        """List the agents that a request may name, with the titles that each plays."""
        return [messages.AgentOnOffer(*offered) for offered in workers.titles.items()]

    for path, route in ROUTES.items():
        _add_question(guarded, path, route, workers)
    app.include_router(guarded)
    for file in PAGE.iterdir():
        if file.suffix in PAGE_TYPES:
            _add_file(app, file)
    return app


def _version() -> str:
    try:
        return version("gym18xx")
    except PackageNotFoundError:
        return "unknown"


def _refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {code: {"model": messages.Problem, "description": REFUSALS[code]} for code in statuses}


async def _reply(workers: Workers, path: str, request: Request) -> Reply:
    body, gone = await receive_body(request), threading.Event()
    reply = asyncio.wrap_future(workers.ask(path, body, gone))
    leaving = asyncio.ensure_future(request.receive())  # after the body, only that can come
    try:
        either: list[asyncio.Future[Any]] = [reply, leaving]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        return reply.result() if reply.done() else GONE
    finally:
        gone.set()
        reply.cancel()
        leaving.cancel()


def _add_question(router: APIRouter, path: str, route: Route, workers: Workers) -> None:
    """The worker parses the body too, since a large one would hold up this process."""

    async def ask(request: Request) -> Response:
        try:
            reply = await _reply(workers, path, request)
        except asyncio.CancelledError:
            reply = refusal(HTTPStatus.SERVICE_UNAVAILABLE, "The service is stopping.")
        return Response(reply.body, reply.status, media_type="application/json")

    content = {"application/json": {"schema": route.question.model_json_schema()}}
    router.add_api_route(
        path,
        ask,
        methods=["POST"],
        name=route.answer.__name__,
        description=route.answer.__doc__,
        tags=[path.split("/")[1]],
        response_model=get_type_hints(route.answer)["return"],
        responses=_refusals(408, 413, 422, 503),
        openapi_extra={"requestBody": {"required": True, "content": content}},
    )


def _add_file(app: FastAPI, file: Path) -> None:
    async def send() -> Response:
        return Response(file.read_bytes(), headers=PAGE_HEADERS, media_type=PAGE_TYPES[file.suffix])

    path = "/" if file.name == "index.html" else f"/{file.name}"
    app.add_api_route(path, send, methods=["GET", "HEAD"], include_in_schema=False)
