"""The disk that a year of daily inboxes takes."""

import gzip
import json
from contextlib import closing

import pytest

from paperreader.library.workspace import Workspace
from paperreader.sources import arxiv
from paperreader.system.progress import SILENT
from paperreader.system.settings import Folders
from tests.arxiv import Calendar
from tests.benchmarks.engine import ARCHIVE
from tests.benchmarks.measures import report
from tests.servers import Server

DAILY, KEPT, DISMISSED = 150, 1, 15


def measure(scratch):
    with gzip.open(ARCHIVE, "rb") as source:
        texts = [(one["title"], one["abstract"]) for one in map(json.loads, source)]
    home, sizes = scratch / "inbox", []
    with Server() as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAPERREADER_ARXIV_URL", server.url)
        patch.setattr(arxiv, "PAUSE_SECONDS", 0)
        calendar = Calendar(server, patch, DAILY, texts.__getitem__)
        while len(sizes) < 260:
            if calendar.today.weekday() < 5:
                _read_a_day(home)
                sizes.append(sum(one.stat().st_size for one in home.rglob("*") if one.is_file()))
            calendar.go_on(1)
    late, early = sizes[259] / 1e6, sizes[59] / 1e6
    report("disk after 260 inboxes of 150 papers", late, early, "after 60", most=1.3, unit="MB")


def _read_a_day(home):
    with closing(Workspace(Folders.find(home))) as workspace:
        workspace.online.inbox.follow(["cs.LG"])
        assert not workspace.online.inbox.fetch(SILENT).has_failed
        workspace.upkeep.prepare_search()
        ids = [one.id for one in workspace.views.papers(workspace.inbox_view().rows[:DAILY])]
        workspace.marks.change(ids[:KEPT], lambda marks: marks.with_bookmark(True))
        workspace.marks.change(ids[-DISMISSED:], lambda marks: marks.with_dismissal(True))
