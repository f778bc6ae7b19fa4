"""Starts the service."""

import os
import signal
import socket
from collections.abc import Sequence

import uvicorn

from gym18xx.agents.service.app import make_app
from gym18xx.agents.service.connections import allow_connections, limited_protocol
from gym18xx.agents.service.guard import is_loopback
from gym18xx.agents.service.offer import name_agents
from gym18xx.agents.service.workers import FILES_PER_WORKER, Workers
from gym18xx.envs.catalog import whole_number
from gym18xx.envs.engine.errors import InputError, quote

MOST_WORKERS = 64
MOST_SECONDS = 3_600
STOPPING_SECONDS = 3  # for the requests under way


def serve(
    agents: Sequence[str], host: str, port: int, token: str | None, workers: int, seconds: float
) -> None:
    whole_number("--port", port, 0, 65_535)
    whole_number("--workers", workers, 1, MOST_WORKERS)
    if not 0 < seconds <= MOST_SECONDS:
        raise InputError(f"--seconds must be above 0 and at most {MOST_SECONDS}, not {seconds}.")
    if token is not None and not (token and all("!" <= char <= "~" for char in token)):
        raise InputError("The token must be one word of ASCII letters, digits and punctuation.")
    if token is None and not is_loopback(host):
        raise InputError(
            f"{quote(host)} can be reached from other machines, so the service needs a token. "
            "Set GYM18XX_TOKEN or --token, or leave out --host."
        )
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers are the parallelism
    named = name_agents(agents)
    connections = allow_connections(workers * FILES_PER_WORKER)
    with _bind(host, port) as listener:
        pool = Workers(named, workers, seconds)
        # Uvicorn passes a signal on once it has stopped, and the workers must be ended then.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            config = uvicorn.Config(
                make_app(pool, token),
                log_level="warning",
                http=limited_protocol(connections),
                ws="none",
                timeout_graceful_shutdown=STOPPING_SECONDS,
            )
            listener.listen()
            address = f"[{host}]" if ":" in host else host
            print(f"Serving on http://{address}:{listener.getsockname()[1]}/", flush=True)
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            pass
        finally:
            pool.close()


def _bind(host: str, port: int) -> socket.socket:
    # Asyncio turns off Nagle's delay only on a socket that names its protocol.
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, TypeError) as error:
        listener.close()
        cause = getattr(error, "strerror", None) or "that is no address"
        raise InputError(
            f"Cannot listen on {quote(host)}, port {port}: {cause}. Give another --host or --port."
        ) from None
    return listener
