import json
import random
from collections import Counter
from datetime import UTC, datetime

import pytest
import vobject

from paperreader.domain.events import Event
from paperreader.domain.paper import Paper
from tests.programmes import IDS, SCHEDULED, board, icml_rows, icml_site, talk
from tests.servers import EVENTS, site_files
from tests.shared import DATA, needs_shared


@pytest.fixture
def synced(server, shell):
    def sync(papers=SCHEDULED):
        server.routes |= site_files(papers)
        return shell("sync")

    sync()
    shell("bookmark", "add", *IDS[:2], *IDS[3:])
    return sync


def found(shell, query):
    return {one["id"] for one in json.loads(shell("search", query, "--json").stdout)}


def calendar(shell, tmp_path, *query):
    shell("agenda", *query, "--ics", "a.ics", "--notes")
    return {
        one.uid.value: one for one in vobject.readOne((tmp_path / "a.ics").read_text()).vevent_list
    }


def test_the_agenda_by_day_session_and_board(synced, shell):
    lines = [line.split("  [")[0].strip() for line in shell("agenda").stdout.splitlines() if line]
    titles = [one["title"].replace("&amp;", "&") for one in SCHEDULED]
    assert lines[:11] == [
        "Thursday 23 April · ICLR 2026",
        "10:30–10:40 · Oral Session 1A · Amphitheater",
        f"10:30  {titles[0]}",
        "! Overlaps another of your talks. Its poster: Fri 24 Apr 15:15–17:45 · Poster Session 2 · "
        "Pavilion 3 · board #1000.",
        "10:35–10:55 · Oral Session 1B · 201 A/B",
        f"10:35  {titles[3]}",
        "! Overlaps another of your talks. No poster slot is known.",
        f"10:45  {titles[5]}",
        "15:15–17:45 · Poster Session 1 · Pavilion 3",
        f"#7     {titles[5]}",
        f"#900   {titles[4]}",
    ]
    assert lines[11:14] == [
        f"#1002  {titles[1]}",
        f"#95    (suggested) {titles[2]}",
        "Friday 24 April · ICLR 2026",
    ]
    assert lines[-2] == "No slot in the programme" and len(lines) == 18


def test_a_paper_says_when_and_where_in_the_venues_zone(synced, shell):
    assert "Oral: Thu 23 Apr 10:30–10:40 · Oral Session 1A" in shell("show", IDS[0]).stdout
    oral, poster = json.loads(shell("show", IDS[0], "--json").stdout)["events"]
    assert (oral["start"], poster["position"]) == ("2026-04-23T10:30:00-03:00", "#1000")


@pytest.mark.parametrize(
    ("venue", "year", "session", "start", "said"),
    [
        ("ICML", 2026, "", "2026-07-06T18:30:00-07:00", "Tue 7 Jul 10:30"),
        (
            "NeurIPS",
            2025,
            "San Diego Poster Session 1",
            "2025-12-03T19:00:00+00:00",
            "Wed 3 Dec 11:00",
        ),
        (
            "NeurIPS",
            2025,
            "Mexico City Poster Session 1",
            "2025-12-03T11:00:00-08:00",
            "Wed 3 Dec 13:00",
        ),
        ("Boat Days", 2026, "", "2026-07-06T18:30:00-07:00", "Mon 6 Jul 18:30 UTC-07:00"),
        (None, None, "", "2026-07-06T18:30:00", "Mon 6 Jul 18:30 local time"),
    ],
)
def test_zones(venue, year, session, start, said):
    assert Paper(venue=venue, year=year, posters=(Event(session, start),)).slots[0].when == said


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("day:2026-04-24", [0]),
        ("day:Friday", [0]),
        ('day:"24 April"', [0]),
        ("day:4/23 -is:oral", [1, 2, 4]),
        ("session:1b", [3, 5]),
        ('session:"poster session 2"', [0]),
        ('room:"201 A/B" OR room:amphi', [0, 3, 5]),
        ("room:20", []),
    ],
)
def test_searching_the_programme(synced, shell, query, numbers):
    assert found(shell, query) == {IDS[number] for number in numbers}


def test_a_query_for_one_day_leaves_out_the_others(synced, shell):
    text = shell("agenda", "is:bookmarked day:fri").stdout
    assert "Friday" in text and "Thursday" not in text


def test_a_later_download_moves_and_drops_events_and_can_be_undone(synced, shell, library):
    before = shell("agenda").stdout
    moved = SCHEDULED[1] | {"poster": board(5, 25)}
    untalked = SCHEDULED[0] | {"venue": "ICLR 2026 Poster"}
    result = synced([untalked, moved, SCHEDULED[2] | {"poster": {}}, *SCHEDULED[5:]])
    assert "Gone from the programme, and so without a slot: 2 papers" in result.stderr
    slots = [[one["position"] for one in library.get(id).events] for id in IDS[:5]]
    assert slots == [["#1000"], ["#5"], [], [], []]
    shell("imports", "--undo", "last")
    assert shell("agenda").stdout == before


def test_a_partial_programme_drops_nothing(synced, server, shell):
    before = shell("agenda").stdout
    del server.routes[EVENTS]["results"][1:]
    shell("sync")
    assert shell("agenda").stdout == before


def test_a_second_calendar_updates_the_first(synced, shell, tmp_path):
    shell("note", IDS[1], "Ask; about, 海獭\nEND:VEVENT")
    first = calendar(shell, tmp_path)
    posters = next(one for one in first.values() if "Session 1: 3 posters" in one.summary.value)
    assert len(first) == 5 and posters.dtstart.value == datetime(2026, 4, 23, 18, 15, tzinfo=UTC)
    assert posters.description.value.endswith("Otters in Kelp\nAsk; about, 海獭\nEND:VEVENT")
    synced([SCHEDULED[0] | {"talk": talk("4C", "12:00", "12:10", "204")}, *SCHEDULED[1:]])
    shell("bookmark", "add", IDS[2])
    second = calendar(shell, tmp_path)
    assert second.keys() == first.keys()
    assert [one.location.value for one in second.values()].count("204") == 1


def test_a_talks_id_outlasts_its_papers(server, shell, write, tmp_path):
    row = {"title": SCHEDULED[0]["title"], "venue": "ICLR 2026", **SCHEDULED[0]["talk"]}
    shell("import", write("a.json", [row]), "--bookmark")
    (uid,) = calendar(shell, tmp_path)
    server.routes |= site_files(SCHEDULED)
    shell("sync")
    assert uid in calendar(shell, tmp_path)


def test_files_that_are_not_ours_or_would_be_empty_are_not_written(synced, shell, write):
    assert "exists" in shell("agenda", "--ics", write("mine.ics", "BEGIN:VCALENDAR"), code=1).stderr
    assert "no calendar" in shell("agenda", IDS[6], "--ics", "b.ics", code=1).stderr
    assert "with no time: 1 paper" in shell("agenda", "--ics", "b.ics").stderr


def test_the_hand_out_in_the_agendas_order(synced, shell, tmp_path):
    for _ in range(2):
        shell("agenda", "--html", "a.html")
    page = (tmp_path / "a.html").read_text().partition("</header>")[2]
    parts = [
        "Thursday",
        "Oral Session 1A",
        "Overlaps",
        "#7<",
        "#900",
        "#1002",
        "Friday 24",
        "No slot",
    ]
    assert sorted(parts, key=page.index) == parts and page.count("Thursday") == 1


@needs_shared
def test_the_real_orals(shell, tmp_path):
    given = json.loads((DATA / "iclr2026-orals.json").read_bytes())["papers"]
    shell("import", DATA / "iclr2026-orals.json", "--bookmark")
    talks = {one["id"]: one for one in given if one["room"]}
    listed = json.loads(shell("agenda", "--json").stdout)
    assert (len(listed), len(talks), listed[-1]["events"]) == (224, 223, [])
    for one in listed[:-1]:
        own = talks[one["id"]]
        beside = {
            id
            for id, other in talks.items()
            if id != one["id"] and other["session_date"] == own["session_date"]
            if other["session_start"] < own["session_end"]
            and own["session_start"] < other["session_end"]
        }
        assert set(one["overlaps"]) == beside and one["events"][0]["room"] == own["room"]

    def at(one, end):
        return datetime.fromisoformat(f"{one['session_date']}T{one[end]}-03:00")

    expected = Counter(
        (at(one, "session_start"), at(one, "session_end"), one["room"]) for one in talks.values()
    )
    events = calendar(shell, tmp_path).values()
    assert (
        Counter((one.dtstart.value, one.dtend.value, one.location.value) for one in events)
        == expected
    )


@needs_shared
def test_the_real_posters(server, shell, tmp_path):
    rows = icml_rows()
    server.routes |= icml_site(rows)
    assert "6,628 added" in shell("sync", "icml2026").stdout
    mine = random.Random(0).sample([row for row in rows if row["paper"]], 100)
    shell("bookmark", "add", *(row["paper"] for row in mine))
    timed = sorted(
        (row for row in mine if row["date"]),
        key=lambda row: (row["date"], row["time"], int(row["pos"])),
    )
    listed = json.loads(shell("agenda", "--json").stdout)
    assert len(listed) == 100 and not any(one["events"] for one in listed[len(timed) :])
    assert [(one["url"], one["events"][0]["start"]) for one in listed[: len(timed)]] == [
        (row["paper"], f"{row['date']}T{row['time']}:00+09:00") for row in timed
    ]
    boards = {
        (one.dtstart.value, line.split()[0])
        for one in calendar(shell, tmp_path).values()
        for line in one.description.value.splitlines()
    }
    assert boards == {
        (datetime.fromisoformat(f"{row['date']}T{row['time']}+09:00"), f"#{row['pos']}")
        for row in timed
    }


def test_a_page_is_replaced_only_if_it_starts_as_ours_do(synced, shell, write):
    mine = write("mine.html", "<!DOCTYPE html>\n<title>Agenda</title>\n<p>Buy milk</p>")
    assert "exists" in shell("agenda", "--html", mine, code=1).stderr
    assert "Buy milk" in mine.read_text()
    released = write(
        "released.html",
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<title>Agenda</title>\n<style>\nan older style",
    )
    shell("agenda", "--html", released)
    assert "Thursday" in released.read_text()
