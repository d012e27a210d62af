"""The api runner and the advisor against a real llama.cpp server. Opt-in: see docs/development.md."""

import os
import shutil
import socket
import subprocess
import time

import httpx
import pytest
from support.tiles import GENERIC, UNIVERSAL

MODEL = os.environ.get("TILECURATE_TEST_GGUF")
pytestmark = pytest.mark.skipif(
    not (MODEL and shutil.which("llama-server")), reason="opt-in: needs llama-server and TILECURATE_TEST_GGUF"
)


@pytest.fixture(scope="module")
def endpoint():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "-m", MODEL, "--host", "127.0.0.1", "--port", str(port), "-c", "8192", "-n", "700"]
    with subprocess.Popen([*command, "--temp", "0"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _is_up(port):
                time.sleep(0.2)
            yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1"}
        finally:
            server.terminate()


def _is_up(port):
    try:
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_a_pair_is_solved_judged_and_stored(cli, make_tile, endpoint):
    tile = make_tile().settings("floor: local\nrunner: api\njudge: local\n")
    tile.scenario(UNIVERSAL, "Write a one-line commit subject for a typo fix.", [("Short", "It is one line", 100)])
    report = cli.report("recheck", tile, "--yes", "--max-runs", 2, **endpoint)
    assert report.only["lift"]["runs"] == {"baseline": 1, "with_context": 1}
    usage = cli.report("audit", tile).json["suites"][0]["usage"]
    assert usage["with-context"]["tokens"] > usage["baseline"]["tokens"]


def test_a_weak_advisor_gets_no_invented_quote_into_the_report(cli, make_tile, endpoint):
    tile = make_tile(GENERIC).flat(GENERIC)
    result = cli.triage(tile, "--advisor", "local", "--runner", "api", **endpoint)
    assert all(cited["quote"] in tile.read(cited["path"]) for cited in result.only["evidence"])
    assert result.only["decided_by"] != "rules" or "rejected" in result.said or "no opinion" in result.said
