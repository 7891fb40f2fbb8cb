import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from paperreader import Library
from paperreader.cli.root import root
from paperreader.library.workspace import Workspace
from paperreader.system.settings import Folders
from tests import samples
from tests.pdfs import kelp_paper
from tests.servers import PASSWORD, Server

# FUZZ=50 pytest makes the property tests and random trials 50 times as long.
FUZZ = int(os.environ.get("FUZZ", "1"))
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60 * FUZZ,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_OUTSIDE = (
    "DISPLAY", "WAYLAND_DISPLAY", "TMUX", "BROWSER", "EDITOR", "VISUAL", "NO_COLOR", "SSH_TTY",
    "SSH_CONNECTION", "SSH_CLIENT", "OPENREVIEW_USERNAME", "OPENREVIEW_PASSWORD",
)  # fmt: skip
_MIRRORED = (
    "SITE",
    "PAPERCOPILOT",
    "PAPERCOPILOT_MEDIA",
    "OPENREVIEW",
    "ARXIV",
    "DOI",
    "PROCEEDINGS",
)
SERVICES = [*(f"PAPERREADER_{name}_URL" for name in _MIRRORED), "HF_ENDPOINT"]
# Tests rank by words unless they ask for the `model`.
_MODEL = os.environ.pop("PAPERREADER_MODEL", None) or os.environ.get("PAPERREADER_TEST_MODEL")
if _MODEL:
    os.environ["PAPERREADER_TEST_MODEL"] = _MODEL  # for the workers that run the tests


def pytest_sessionfinish(session):
    """With NO_SKIPS set, as in CI, a test that was skipped fails the run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nNO_SKIPS is set, and tests were skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def _server():
    with Server() as server:
        yield server


@pytest.fixture(autouse=True)
def server(_server, monkeypatch):
    """Every test has all services pointed at loopback, and no desktop."""
    _server.reset()
    for name in _OUTSIDE:
        monkeypatch.delenv(name, raising=False)
    for name in SERVICES:
        monkeypatch.setenv(name, _server.url)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLORTERM", "truecolor")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PAPERREADER_PAPERCOPILOT_MEDIA_URL", f"{_server.url}/media")
    for pause in ("failures.FIRST_PAUSE", "arxiv.PAUSE", "doi.PAUSE"):
        monkeypatch.setattr(f"paperreader.sources.{pause}_SECONDS", 0)
    return _server


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PAPERREADER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def _stocked_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stocked")
    (folder / "papers.json").write_text(json.dumps(samples.PAPERS))
    with Library.open(folder / "home") as library:
        library.import_file(folder / "papers.json")
    return folder / "home"


@pytest.fixture
def stocked(_stocked_home, home):
    """The home holds the starter papers and the samples, indexed."""
    return shutil.copytree(_stocked_home, home)


@pytest.fixture
def kelp(stocked):
    """The PDF of one of the samples."""
    (stocked / "pdfs").mkdir()
    (path := stocked / "pdfs/muller2026kelp.pdf").write_bytes(kelp_paper())
    return path


@pytest.fixture
def library(home):
    with Library.open(home) as opened:
        yield opened


@pytest.fixture
def sample_library(stocked):
    with Library.open(stocked) as opened:
        yield opened


@pytest.fixture
def workspace(stocked):
    with closing(Workspace(Folders.find(stocked))) as opened:
        yield opened


@pytest.fixture
def model_files():
    if not _MODEL:
        pytest.skip("needs PAPERREADER_MODEL: the folder that `paperreader model` fills")
    return Path(_MODEL)


@pytest.fixture
def model(model_files, stocked):
    """The stocked home has the model, as if downloaded, and no vectors yet."""
    return shutil.copytree(model_files, stocked / "cache/model")


@pytest.fixture
def embedded(model, workspace):
    workspace.meaning.embed()
    return workspace


@pytest.fixture
def login(monkeypatch):
    monkeypatch.setenv("OPENREVIEW_USERNAME", "user@example.org")
    monkeypatch.setenv("OPENREVIEW_PASSWORD", PASSWORD)


@pytest.fixture
def write(tmp_path):
    """Saves text, bytes, or anything else as JSON."""

    def write(name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def shell():
    def shell(*arguments, code=0, input=None):
        result = CliRunner().invoke(root, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return shell


@pytest.fixture
def machine(shell, monkeypatch):
    """Makes a shell that works in another home."""

    def machine(home):
        def run(*arguments, **options):
            monkeypatch.setenv("PAPERREADER_HOME", str(home))
            return shell(*arguments, **options)

        run.home = home
        run.show = lambda id: json.loads(run("show", id, "--json").stdout)
        run.ids = lambda query: [
            one["id"] for one in json.loads(run("search", query, "--json").stdout)
        ]
        return run

    return machine


@pytest.fixture
def shared(tmp_path):
    return tmp_path / "shared"


@pytest.fixture
def laptop(machine, stocked, shared):
    (run := machine(stocked))("pair", shared)
    return run


@pytest.fixture
def desk(machine, tmp_path, shared, laptop):
    (run := machine(tmp_path / "server"))("pair", shared)
    return run


@pytest.fixture
def apart(shared):
    """Runs some steps while the folder is away."""

    def apart(*steps):
        away = shared.rename(shared.with_name("away"))
        for run, *arguments in steps:
            run(*arguments)
        away.rename(shared)
        for run, *_ in (*steps, *steps):
            run("pair")

    return apart


@pytest.fixture
def correct(monkeypatch):
    """Corrects a paper through `paperreader edit`, by replacing some text of its entry."""

    def correct(run, name, old, new):
        def edit(path):
            assert old in path.read_text()
            path.write_text(path.read_text().replace(old, new, 1))

        monkeypatch.setattr("paperreader.system.desktop.programs.edit", edit)
        return run("edit", name)

    return correct
