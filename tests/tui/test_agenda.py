from datetime import datetime
from types import SimpleNamespace

import pytest

from paperreader.library.finding import planner
from tests.programmes import IDS, SCHEDULED
from tests.servers import site_files
from tests.tui.driver import reading

SIZE = (150, 50)


@pytest.fixture
def planned(workspace, server, shell):
    server.routes |= site_files(SCHEDULED)
    shell("sync")
    shell("bookmark", "add", IDS[0], IDS[3], IDS[4], IDS[6])
    return workspace


async def test_it_has_days_clashes_suggestions_and_the_rest(planned):
    async with reading(planned, SIZE) as reader:
        await reader.press("a")
        await reader.until("suggested")
        parts = [
            "Thursday 23",
            "10:30 Kelp",
            "! Overlaps",
            "#900 ",
            "#1002 Count",
            "Friday 24",
            "No slot",
        ]
        assert sorted(parts, key=lambda part: reader.find(part)[1]) == parts
        assert "Oral   Thu 23 Apr 10:30–10:40 · Oral Session 1A · Amphitheater" in reader.text
        await reader.press("a")
        assert "Thursday" not in reader.text


async def test_suggestions_are_kept_or_dismissed_on_the_spot(planned):
    async with reading(planned, SIZE) as reader:
        await reader.press("a")
        await reader.until("#1002 Count")
        while reader.current not in IDS[1:3]:
            await reader.press("j")
        kept = reader.current
        await reader.press("y")
        dismissed = reader.current
        await reader.press("x")
        assert {kept, dismissed} == set(IDS[1:3])
        boards = [stop.place for stop in reader.listing.stops if not stop.is_suggestion]
        assert boards[2:4] == (["#900", "#1002"] if kept == IDS[1] else ["#95", "#900"])
        await reader.press("u")
        assert reader.current == dismissed


async def test_the_cursor_stays_on_a_poster_whose_paper_also_has_a_talk(planned):
    async with reading(planned, SIZE) as reader:
        await reader.press("a", "G", "k", "t", *"see", "enter")
        assert (reader.current, reader.listing.stop.place) == (IDS[0], "#1000")
    async with reading(planned, SIZE) as reader:
        await reader.until("suggested")
        assert reader.current == IDS[0]


@pytest.mark.parametrize(
    ("now", "place"),
    [("23T10:42", "10:35"), ("23T16:00", "#900"), ("24T09:00", "#1000"), ("30T09:00", "10:30")],
)
async def test_it_opens_at_the_present(planned, monkeypatch, now, place):
    clock = datetime.fromisoformat(f"2026-04-{now}-03:00").timestamp
    monkeypatch.setattr(planner, "time", SimpleNamespace(time=clock))
    async with reading(planned, (80, 24)) as reader:
        await reader.press("a")
        assert reader.listing.stop.place == place and f"{place} " in reader.text


async def test_a_search_narrows_it_and_e_writes_what_is_shown(planned, tmp_path):
    async with reading(planned, SIZE) as reader:
        await reader.press("a", "/", *"day:fri", "enter", "e", "enter", "enter")
        await reader.until("Wrote 1 event")
    assert "#1000 Kelp" in (tmp_path / "agenda.ics").read_text()


async def test_with_nothing_to_plan_it_says_what_to_press(workspace):
    async with reading(workspace) as reader:
        await reader.press("a")
        assert "download a conference" in " ".join(reader.text.replace("│", "").split())
