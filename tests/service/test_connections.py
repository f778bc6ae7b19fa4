"""The service under crowds, clients that leave, and ordinary limits and settings."""

import http.client
import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from types import SimpleNamespace
from urllib.parse import urlsplit

import httpx
import pytest
import uvicorn

from gym18xx.agents.service.app import make_app
from gym18xx.agents.service.connections import limited_protocol
from sample_records import AUCTION, record
from serving import service

PATIENCE = 120
COUNTED = """
import os, pathlib, time

class Bot:
    def __init__(self, seed): pass
    def choose(self, game):
        with open("asked", "a") as file:
            print(os.getpid(), file=file)
        while not pathlib.Path("go").exists():
            time.sleep(0.02)
        return game.legal_moves()[0]
"""


@contextmanager
def limited(most, header_seconds):
    """Yield the address of the app, without workers."""
    app = make_app(SimpleNamespace(titles={}), None)
    config = uvicorn.Config(app, http=limited_protocol(most, header_seconds), log_level="error")
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield listener.getsockname()
        finally:
            server.should_exit = True
            thread.join()


def health(address):
    connection = http.client.HTTPConnection(*address, timeout=PATIENCE)
    connection.request("GET", "/v1/health")
    reply = connection.getresponse()
    status, body = reply.status, json.loads(reply.read())
    connection.close()
    return status, body


def read_until_closed(client):
    data = b""
    try:
        while part := client.recv(65_536):
            data += part
    except ConnectionResetError:
        pass
    return data


def test_a_connection_past_the_limit_is_refused_in_json():
    with limited(3, 600) as address, ExitStack() as crowd:
        for _ in range(3):
            crowd.enter_context(socket.create_connection(address))
        status, body = health(address)
    assert (status, body) == (
        503,
        {"detail": "The service has reached its limit of 3 open connections."},
    )


@pytest.mark.parametrize(
    "sent", [b"", b"GET /v1/hea", b"GET /v1/health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /"]
)
def test_a_connection_that_sends_no_whole_header_is_closed(sent):
    with limited(3, 0.5) as address, socket.create_connection(address, PATIENCE) as client:
        client.sendall(sent)
        assert read_until_closed(client).count(b"200 OK") <= sent.count(b"\r\n\r\n")
        assert client.recv(1) == b""


def test_a_body_has_longer_than_a_header():
    with limited(3, 1) as address, socket.create_connection(address, PATIENCE) as slow:
        slow.sendall(b"POST /v1/suggest HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n")
        with socket.create_connection(address, PATIENCE) as silent:
            assert read_until_closed(silent) == b""
        slow.setblocking(False)
        with pytest.raises(BlockingIOError):
            slow.recv(1)


def test_what_is_not_http_is_refused_in_json():
    with limited(3, 600) as address, socket.create_connection(address, PATIENCE) as client:
        client.sendall(b"nonsense\r\n\r\n")
        head, _, body = read_until_closed(client).partition(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 400")
    assert json.loads(body) == {"detail": "The request is not valid HTTP."}


@pytest.mark.parametrize(("hard", "most"), [(256, 160), (4_096, 1_000)])
def test_the_connections_fit_in_the_limit_on_open_files(hard, most):
    script = (
        f"import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {hard}));"
        "from gym18xx.agents.service.connections import allow_connections;"
        "print(allow_connections(32), resource.getrlimit(resource.RLIMIT_NOFILE)[0])"
    )
    allowed, limit = map(int, subprocess.check_output([sys.executable, "-c", script]).split())
    assert allowed == most <= limit - 96


def test_the_requests_of_clients_that_have_gone_are_dropped(tmp_path):
    (tmp_path / "counted.py").write_text(COUNTED)
    body = json.dumps({"record": record(), "agent": "counted:Bot"}).encode()
    request = b"POST /v1/suggest HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b"
    options = ["--workers=1", "--seconds=600", "--agent=counted:Bot", "--agent=random"]
    with service(*options, folder=tmp_path) as url:
        address = urlsplit(url).hostname, urlsplit(url).port
        with ExitStack() as crowd:
            for _ in range(40):
                client = crowd.enter_context(socket.create_connection(address))
                client.sendall(request % (len(body), body))
            while not (tmp_path / "asked").exists():
                time.sleep(0.02)
        # The bot never answers, so this waits behind any request that is still worked on.
        asked = {"record": record(), "agent": "random"}
        reply = httpx.post(f"{url}/v1/suggest", json=asked, timeout=PATIENCE, trust_env=False)
    assert reply.status_code == 200
    assert len((tmp_path / "asked").read_text().split()) <= 4


def test_a_network_answers_with_more_than_one_thread(monkeypatch):
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        monkeypatch.setenv(variable, "2")
    with service("--workers=1", "--seconds=100", "--agent=trained") as url:
        asked = {"record": record(*AUCTION)}
        reply = httpx.post(f"{url}/v1/suggest", json=asked, timeout=PATIENCE, trust_env=False)
    assert reply.json()["actions"]


def test_a_users_class_is_offered_with_its_settings(tmp_path):
    source = "class Bot:\n def __init__(self, seed, at): self.at = at\n"
    source += " def choose(self, game): return game.legal_moves()[self.at]\n"
    (tmp_path / "placed.py").write_text(source)
    agents = ["--agent=placed:Bot[at=1]", "--agent=third=placed:Bot[at=2]"]
    with service("--workers=1", *agents, folder=tmp_path) as url:
        asked = [{"record": record(), "agent": name} for name in ("placed:Bot[at=1]", "third")]
        post = partial(httpx.post, f"{url}/v1/suggest", timeout=PATIENCE, trust_env=False)
        replies = [post(json=body).json() for body in asked]
    assert [reply["actions"][0]["company"] for reply in replies] == ["SV", "CS"]
