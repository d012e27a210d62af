import pytest

pytest.register_assert_rewrite("support")

from support.command import SHARED, Command  # noqa: E402
from support.model_server import KEY, ModelServer  # noqa: E402
from support.tiles import Tile  # noqa: E402


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path / "home")


@pytest.fixture
def make_tile(tmp_path):
    return lambda *scenarios: Tile(tmp_path / "tile", *scenarios)


@pytest.fixture
def server():
    with ModelServer() as started:
        yield started
        started.shutdown()


@pytest.fixture
def api(cli, server):
    """The scripted model as the command's OpenAI-compatible endpoint."""
    cli.env |= {"OPENAI_BASE_URL": f"{server.url}/v1", "OPENAI_API_KEY": KEY}
    return server


@pytest.fixture(scope="session")
def data():
    if not (SHARED / "data").is_dir():
        pytest.skip("the public sample data is not at ../shared/data")
    return SHARED / "data"
