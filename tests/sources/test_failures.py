"""Every request of every source, failing in every way."""

from typing import NamedTuple

import pytest

from paperreader.sources import http
from tests import servers
from tests.samples import PAPERS
from tests.servers import ABSTRACTS, COPILOT, EVENTS, Reply

HERONS = servers.preprint("2401.00001", "Counting Herons")
ROWS = [{"title": "Counting Herons", "status": "Poster", "track": "main"}]
VENUE = "ICLR.cc/2026/Conference"
ROUTES = {
    **servers.copilot_files(ROWS),
    **servers.arxiv_api([HERONS]),
    **servers.openreview_routes(
        [servers.note("Heron00001", {"title": "Herons", "venueid": VENUE})]
    ),
    **servers.site_files(PAPERS[:1]),
    "/icml/icml2025.json": ROWS,
    "/rss/cs.LG": servers.arxiv_day([HERONS]),
    "/10.5555/herons": {"type": "journal-article", "title": "Counting Herons"},
}


class Case(NamedTuple):
    command: str
    path: str
    # A reply that holds nothing, and what is said of it.
    empty: object = None
    said: str = ""


CASES = [
    Case("sync --from site", EVENTS, {"count": 0, "results": []}, "no papers yet"),
    Case("sync --from site", ABSTRACTS, b"", "not a file of abstracts"),
    Case("sync icml2025 --from papercopilot", "/icml/icml2025.json", [], "no accepted papers"),
    Case("sync --from papercopilot", f"/media{COPILOT}", b"", "does not match its Git LFS pointer"),
    Case(f"sync {VENUE}", "/notes", {"notes": []}, "no accepted papers"),
    Case("add Heron00001", "/notes", {"notes": []}, "no such paper"),
    Case("sync arxiv:cs.LG", "/rss/cs.LG", b"", "not a whole feed"),
    Case("add 2401.00001", "/api/query", servers.arxiv_api([])["/api/query"], "no such paper"),
    Case("add 10.5555/herons", "/10.5555/herons", Reply(status=204), "gave no reference"),
]
each_request = pytest.mark.parametrize("case", CASES, ids=lambda case: case.command + case.path)


@pytest.fixture(autouse=True)
def services(server, login):
    server.routes |= ROUTES


def failure(shell, case):
    before = shell("search", "--limit", "0", "--json").stdout
    result = shell(*case.command.split(), code=1)
    assert shell("search", "--limit", "0", "--json").stdout == before
    assert "Nothing has been imported" in shell("imports").stderr
    return result.stderr


@each_request
def test_a_good_reply(shell, case):
    assert "1 added" in shell(*case.command.split()).output


@each_request
def test_an_empty_reply(server, shell, case):
    server.routes[case.path] = case.empty
    assert case.said in failure(shell, case)


@each_request
@pytest.mark.parametrize(
    ("reply", "causes", "attempts"),
    [
        (Reply({"message": "Forbidden"}, 403), ["refused the request (403)", "Forbidden"], 1),
        (Reply(status=429, headers={"Retry-After": "0"}), ["too many requests (429)"], 3),
        (Reply(status=429, headers={"Retry-After": "3600"}), ["in 60 minutes"], 1),
        (Reply(status=500), ["server error (500)"], 3),
        (Reply(b"<html>Sign in</html>"), ["web page", "browser check", "gave no reference"], 1),
        (Reply({"results": []}, cut_off=True), ["cut off"], 3),
        (Reply({"results": []}, stall=2), ["stalled"], 1),
        (Reply(b'{"results": ['), ["cut off", "not a whole feed", "No usable answer"], 1),
    ],
)
def test_a_fault_names_its_cause(server, shell, monkeypatch, case, reply, causes, attempts):
    if reply.stall:
        monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.5)
    server.routes[case.path] = reply
    message = failure(shell, case)
    assert any(cause in message for cause in causes)
    assert [request.path for request in server.requests].count(case.path) == attempts
