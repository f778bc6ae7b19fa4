"""`gym18xx serve` as clients meet it."""

import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

import gym18xx
from gym18xx.agents.service.answers import ROUTES
from gym18xx.agents.service.messages import MOST_BYTES
from gym18xx.agents.service.workers import Workers
from sample_records import AUCTION, record
from serving import service

TOKEN = "open-sesame"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
AGENTS = """
import os, pathlib, time

class Gated:
    '''It thinks until a file appears.'''
    def __init__(self, seed): pass
    def choose(self, game):
        pathlib.Path("thinking").touch()
        while not pathlib.Path("go").exists():
            time.sleep(0.02)
        return game.legal_moves()[0]

class Fatal(Gated):
    def choose(self, game):
        os._exit(1)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    (folder / "odd_agents.py").write_text(AGENTS)
    return folder


@pytest.fixture(scope="module")
def url(folder):
    options = ["--workers=1", "--seconds=600", f"--token={TOKEN}"]
    agents = ["--agent=heuristic", "--agent=greedy", "--agent=gated=odd_agents:Gated"]
    with service(*options, *agents, folder=folder) as url:
        yield url


@pytest.fixture(scope="module")
def client(url):
    with httpx.Client(base_url=url, headers=BEARER, timeout=300, trust_env=False) as client:
        yield client


def test_a_suggestion(client):
    answer = client.post("/v1/suggest", json={"record": record(*AUCTION), "agent": "heuristic"})
    assert gym18xx.load_record(record(*AUCTION, *answer.json()["actions"])).moves_played > 7


def test_what_is_on_offer(client):
    agents = {agent["name"]: agent["titles"] for agent in client.get("/v1/agents").json()}
    assert list(agents) == ["heuristic", "greedy", "gated"]
    assert agents["greedy"] == ["1830", "1889", "18chesapeake"]
    assert [title["id"] for title in client.get("/v1/titles").json()] == agents["heuristic"]
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {*ROUTES, "/v1/health", "/v1/titles", "/v1/agents"}


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", TOKEN, "Bearer é"])
def test_only_health_and_the_page_are_open_without_the_token(client, header):
    wrong = {"Authorization": header.encode()}
    assert {client.post(path, headers=wrong, json={}).status_code for path in ROUTES} == {401}
    statuses = [
        client.get(path, headers=wrong).status_code for path in ("/v1/agents", "/v1/health", "/")
    ]
    assert statuses == [401, 200, 200]


def test_a_large_body_is_refused_however_it_is_sent(client, url):
    body = b" " * (MOST_BYTES + 1)
    assert "8,000,000 bytes" in client.post("/v1/suggest", content=body).json()["detail"]
    assert client.post("/v1/suggest", content=iter([body, body])).status_code == 413
    assert client.post("/v1/suggest", content=body[:-3] + b"{}").status_code == 422


def test_a_slow_request_holds_up_no_other(client, folder):
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(
            client.post, "/v1/suggest", json={"record": record(), "agent": "gated"}
        )
        try:
            while not (folder / "thinking").exists() and not slow.done():
                time.sleep(0.02)
            assert client.post("/v1/suggest", json={"record": record()}).status_code == 200
            assert not slow.done()
        finally:
            (folder / "go").touch()
        assert slow.result().status_code == 200


def test_a_worker_that_overruns_or_dies_is_replaced(tmp_path, monkeypatch):
    (tmp_path / "odd_agents.py").write_text(AGENTS)
    monkeypatch.chdir(tmp_path)
    agents = {"gated": "odd_agents:Gated", "fatal": "odd_agents:Fatal"}
    workers = Workers(agents, 1, 0.3)

    def ask(agent):
        body = json.dumps({"record": record(), "agent": agent}).encode()
        return workers.ask("/v1/suggest", body).result()

    def unhurried(agent):
        """A loaded machine may overrun too."""
        return next(reply for reply in map(ask, [agent] * 50) if reply.status != 422)

    try:
        overrun = ask("gated")
        assert (overrun.status, b"thinking time, 0.3 seconds" in overrun.body) == (422, True)
        assert b"has died" in unhurried("fatal").body
        (tmp_path / "go").touch()
        assert unhurried("gated").status == 200
    finally:
        workers.close()


@pytest.mark.parametrize("path", ROUTES)
def test_schemathesis_finds_no_fault(client, url, path):
    schema = schemathesis.openapi.from_dict(client.get("/openapi.json").json())
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]

    @settings(
        max_examples=8,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(schema[path]["POST"].as_strategy())
    def check(case):
        case.call_and_validate(base_url=url, headers=BEARER, checks=checks, timeout=300)

    check()


@pytest.mark.skipif(shutil.which("node") is None, reason="Node.js is not on the PATH")
def test_the_javascript_client_extends_a_record(url, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(record()), encoding="utf-8-sig")
    script = Path(__file__).parents[2] / "examples/client.mjs"
    environment = os.environ | {"GYM18XX_URL": url, "GYM18XX_TOKEN": TOKEN}
    longer = subprocess.check_output(["node", script, tmp_path / "game.json", "5"], env=environment)
    assert gym18xx.load_record(json.loads(longer)).moves_played == 5


@pytest.mark.skipif(shutil.which("node") is None, reason="Node.js is not on the PATH")
def test_the_javascript_client_garbles_no_name(url, tmp_path):
    text = json.dumps(record()).replace("Ann", "Zoë")
    (tmp_path / "game.json").write_text(text, encoding="cp1252")
    script = Path(__file__).parents[2] / "examples/client.mjs"
    environment = os.environ | {"GYM18XX_URL": url, "GYM18XX_TOKEN": TOKEN}
    command = ["node", script, tmp_path / "game.json"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert "game.json is not JSON in UTF-8" in done.stderr
