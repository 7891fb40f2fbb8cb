import json
import socket
import sys

import pytest

from paperreader.sources import failures
from tests.conftest import SERVICES
from tests.samples import PAPERS
from tests.servers import ABSTRACTS, COPILOT, EVENTS, FORUM, Reply, site_files
from tests.shared import conference_rows, needs_shared
from tests.terminal import READER, Terminal

ACCEPTED = PAPERS[:9]
ROWS = [
    {
        "id": "Kelp000002",
        "title": "Stale Title",
        "status": "Poster",
        "track": "main",
        "rating_avg": [7.25, 1],
        "keywords": "otters;kelp",
        "author": "Li Wang",
        "site": PAPERS[1]["url"],
        "email": "private@example.org",
    },
    {"id": "Refused001", "title": "Refused", "status": "Reject", "track": "main"},
]


@pytest.fixture
def site(server):
    server.routes |= site_files(ACCEPTED)
    return server


def test_a_conference_arrives_with_each_oral_once(site, shell, library):
    assert "9 added" in shell("sync").stdout
    oral = library.search("kelp is:oral")[0]
    assert (oral.id, oral.authors[0], oral.source_abstract) == (
        "Kelp000001",
        "Mira Müller",
        PAPERS[0]["abstract"],
    )
    assert library.get("Chess00002").title == PAPERS[7]["title"]


def test_a_repeat_uses_etags_reports_changes_and_keeps_marks(site, shell, library):
    shell("sync")
    library.bookmark("Kelp000002")
    assert "0 added, 0 updated" in shell("sync").stdout and site.statuses[-2:] == [304, 304]
    site.routes[ABSTRACTS]["2"] = "Revised."
    assert "0 added, 1 updated, 8 unchanged" in shell("sync").stdout
    assert library.get("Kelp000002").bookmarked


def test_other_tracks_are_not_cited_as_proceedings(server, shell):
    groups = ["ICLR.cc/2026/BlogPosts", "TMLR"]
    others = [
        one | {"sourceurl": f"https://openreview.net/group?id={group}"}
        for one, group in zip(PAPERS, groups, strict=False)
    ]
    server.routes |= site_files([*others, PAPERS[2]])
    shell("sync")
    entries = shell("cite", "Kelp000001", "Kelp000002").stdout
    assert "booktitle" not in entries and "blog track" in entries and "journal track" in entries


def test_pages_are_followed(site, shell):
    events = site.routes[EVENTS]
    site.routes["/more"] = events | {"results": events["results"][4:]}
    site.routes[EVENTS] = events | {"results": events["results"][:4], "next": "/more"}
    assert "9 added" in shell("sync").stdout


def test_paper_copilot_adds_to_the_site_and_keeps_nothing_personal(site, shell, library, home):
    site.routes[COPILOT] = ROWS
    assert "91 MB" in shell("sync").stderr
    assert "0 added, 1 updated" in shell("sync", "--from", "papercopilot").stdout
    paper = library.get("Kelp000002")
    assert (paper.title, paper.rating, paper.keywords) == (
        PAPERS[1]["title"],
        7.25,
        ("otters", "kelp"),
    )
    assert not any(b"private@" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_when_the_site_fails_it_says_why_and_tries_paper_copilot(server, shell):
    server.routes |= {EVENTS: Reply(status=503), COPILOT: ROWS}
    result = shell("sync")
    assert (
        "503" in result.stderr
        and "Trying Paper Copilot" in result.stderr
        and "1 added" in result.stdout
    )


@pytest.mark.parametrize("rest", [Reply(status=403), Reply(b"<html>"), "https://other.invalid/a"])
def test_a_partial_programme_is_kept_and_its_gap_is_counted(site, shell, rest):
    whole = site.routes[EVENTS]
    after = rest if isinstance(rest, str) else "/more"
    site.routes |= {"/more": rest, EVENTS: whole | {"results": whole["results"][:4], "next": after}}
    for counts in ("3 added", "3 unchanged"):
        result = shell("sync")
        assert counts in result.stdout
        assert f"4 of {whole['count']} events came, and {whole['count'] - 4} are" in result.stderr


def test_event_ids_may_repeat(site, shell, library):
    events = site.routes[EVENTS]["results"]
    other = events[2] | {"name": "On Herons", "paper_url": f"{FORUM}Heron00001"}
    site.routes[EVENTS] = {"count": len(events) + 2, "results": [*events, events[0], other]}
    result = shell("sync")
    assert "10 added, 0 updated, 0 unchanged" in result.stdout and "incomplete" not in result.stderr
    assert library.get("Kelp000001").abstract and not library.get("Heron00001").abstract


def test_an_oral_with_no_poster_does_not_keep_its_made_up_link(site, shell, library):
    del site.routes[EVENTS]["results"][0]
    site.routes[EVENTS]["count"] -= 1
    shell("sync")
    assert library.search("kelp is:oral")[0].url == "https://iclr.cc/virtual/2026/poster/1"


def test_the_evaluations_track_is_in_the_proceedings(server, shell):
    group = "https://openreview.net/group?id=NeurIPS.cc/2026/Evaluations_and_Datasets_Track"
    files = site_files([PAPERS[0] | {"sourceurl": group}, PAPERS[1]])
    server.routes |= {path.replace("iclr", "neurips"): body for path, body in files.items()}
    shell("sync", "neurips2026")
    assert "Neural Information Processing Systems}" in shell("cite", "Kelp000001").stdout


def test_a_missing_list(site, shell):
    assert "no such file (404)" in shell("sync", "icml2025", code=1).stderr


def test_being_offline_is_said_once(shell, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in SERVICES:
            monkeypatch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert shell("sync", code=1).stderr.count("offline") == 1


def test_retry_after_is_honoured(site, shell, monkeypatch):
    waits, replies = [], [Reply(status=429, headers={"Retry-After": "7"}), site.routes[EVENTS]]
    monkeypatch.setattr(failures.time, "sleep", lambda seconds: seconds and waits.append(seconds))
    site.routes[EVENTS] = lambda _: replies.pop(0)
    assert "9 added" in shell("sync").stdout and waits == [7]


def test_a_missing_abstracts_file_keeps_the_papers(site, shell):
    del site.routes[ABSTRACTS]
    result = shell("sync")
    assert "9 added" in result.stdout and "without abstracts" in result.stderr


def test_removing_a_venue_keeps_what_was_marked(site, shell):
    shell("sync")
    shell("bookmark", "add", "Kelp000002")
    assert "Removed 27 papers; kept 1" in shell("venues", "--remove", "iclr2026").stdout
    assert [one["id"] for one in json.loads(shell("search", "kelp", "--json").stdout)] == [
        "Kelp000002"
    ]
    assert "8 added" in shell("sync").stdout


@needs_shared
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_from_a_fresh_install_to_a_searchable_conference(server):
    rows = conference_rows()
    rows += [row | {"openreview_url": row["openreview_url"] + "x"} for row in rows[:1049]]
    server.routes |= site_files(
        [row | {"url": row["openreview_url"], "authors": ["Ada Test"]} for row in rows]
    )
    with Terminal(READER) as reader:
        reader.until("Press D for all of ICLR 2026")
        reader.press("D\r", until="of 5,352")  # and one starter paper that the file lacks
        reader.until("Xenova")  # the last step has failed
        reader.press("/reward haking\r", until="Showing results for “reward hacking”")
        assert "Hacking" in "".join(reader.lines[2:5])
