"""The inbox, against an arXiv whose days go by."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from paperreader.sources import arxiv as source
from paperreader.store import expiry
from paperreader.store.preferences import SAVED_SEARCHES
from tests.arxiv import Calendar, cut_off, emptied, throttled
from tests.servers import Reply, arxiv_day, preprint
from tests.tui.driver import reading


@pytest.fixture
def arxiv(server, monkeypatch, shell):
    monkeypatch.setattr(source, "PAGE", 20)
    calendar = Calendar(server, monkeypatch)
    shell("inbox", "--follow", "CS.lg")
    return calendar


def fetched(shell, code=0):
    return [one["id"] for one in json.loads(shell("inbox", "--json", code=code).stdout)]


def here(shell, query="area:cs.LG OR area:cs.CV"):
    return {one["id"] for one in json.loads(shell("search", query, "--json", "--limit", 0).stdout)}


def test_ten_missed_days_arrive_whole_and_once(arxiv, shell, server, library):
    assert sorted(fetched(shell)) == arxiv.ids and len(server.requests) == 1
    arxiv.go_on(11)
    first = arxiv.announced[0]
    arxiv.replaced = [
        first | {"title": "Herons, Counted Anew", "kind": "replace"},
        preprint("2001.00001", "An Old Paper", kind="replace"),
    ]
    arxiv.faults = [throttled, cut_off, lambda body: body, emptied]
    assert sorted(fetched(shell)) == arxiv.ids and len(arxiv.ids) == 70
    assert library.get(first["id"]).title == "Herons, Counted Anew"
    server.requests.clear()
    assert "0 new papers" in shell("inbox").stderr
    arxiv.go_on(3)  # a weekend, on which nothing is missed
    assert sorted(fetched(shell)) == arxiv.ids
    assert [one.path for one in server.requests] == ["/rss/cs.LG"] * 2


@pytest.mark.parametrize("fault", [throttled, cut_off, emptied, "feed"])
def test_a_fetch_that_fails_is_made_up_by_the_next(arxiv, shell, server, fault):
    fetched(shell)
    arxiv.go_on(9)
    feed = server.routes["/rss/cs.LG"]
    if fault == "feed":
        server.routes["/rss/cs.LG"] = Reply(status=503)
    else:
        arxiv.faults = [lambda body: body, *[fault] * 9]
    assert 7 <= len(fetched(shell, code=1)) < len(arxiv.ids)
    arxiv.faults, server.routes["/rss/cs.LG"] = [], feed
    arxiv.go_on(1)
    assert sorted(fetched(shell)) == arxiv.ids


def test_a_first_fetch_on_a_weekend_has_the_last_days(arxiv, shell):
    arxiv.go_on(5)
    assert set(arxiv.ids[-7:]) - set(fetched(shell)) == set()


def test_no_more_than_thirty_days_are_made_up(arxiv, shell):
    fetched(shell)
    arxiv.go_on(50)
    assert "only the last 30 days" in shell("inbox").stderr
    ages = {(arxiv.today - one["day"]).days: one["id"] for one in arxiv.announced[7:]}
    arrived = {age for age, id in ages.items() if id in here(shell)}
    assert {age for age in ages if age <= 30} <= arrived <= set(range(35))


def test_it_ranks_by_the_bookmarks_and_names_saved_searches(workspace, arxiv, shell):
    arxiv.go_on(1)
    workspace.store.preferences.set(SAVED_SEARCHES, ["storks", "no such words"])
    fetched(shell)
    arxiv.go_on(1)
    egrets, terns = arxiv.ids[7], arxiv.ids[11]
    shell("bookmark", "add", egrets)
    shell("remove", terns)
    arxiv.go_on(2)
    listed = json.loads(shell("inbox", "--json").stdout)
    assert "egrets" in listed[0]["title"] and listed[0]["nearest"] == egrets
    assert {egrets, terns}.isdisjoint(one["id"] for one in listed)
    assert all(one["saved_searches"] == ["storks"] * ("storks" in one["title"]) for one in listed)
    assert here(shell, "is:inbox") == {one["id"] for one in listed}


def test_only_what_was_passed_by_leaves(workspace, arxiv, shell, monkeypatch, write):
    monkeypatch.setattr(expiry, "TEACHING_DISMISSALS", 1)
    shell("sync", "arxiv:cs.LG")
    synced = set(arxiv.ids)
    for _ in range(2):
        fetched(shell)
        arxiv.go_on(1)
    kept, cited, opened, seen, dismissed, teaching, listed = arxiv.ids[7:14]
    shell("bookmark", "add", kept)
    shell("bookmark", "remove", kept)
    shell("cite", cited)
    shell("import", write("a.csv", f"title,url\nAny,https://arxiv.org/abs/{listed}"))
    for id, mark in {opened: "read", seen: "seen", dismissed: "dismissed"}.items():
        workspace.marks.change([id], lambda own, mark=mark: replace(own, **{mark: True}))
    workspace.marks.change([teaching], lambda own: own.with_dismissal(True))
    arxiv.go_on(58)
    assert "left." not in shell("inbox").stderr
    arxiv.go_on(2)
    said = shell("inbox").stderr
    assert "2 papers of over 60 days ago left" in said and "leaves after 60 days" in said
    assert here(shell) & set(arxiv.ids[:14]) == synced | {kept, cited, opened, listed}
    assert here(shell, "is:dismissed") == {teaching}


@pytest.mark.parametrize(("days", "left"), [(0, 7), (10, 0)])
def test_the_days_are_a_setting(arxiv, shell, home, days, left):
    Path(home, "config.toml").write_text(f"inbox_days = {days}")
    first = fetched(shell)
    arxiv.go_on(70)
    assert len(set(first) & set(fetched(shell))) == left


def test_following_is_checked_and_backed_up(arxiv, shell, home, server):
    for wrong in ("../x", "machine learning"):
        assert "no category" in shell("inbox", "--follow", wrong, code=1).stderr
    assert "do not follow" in shell("inbox", "--unfollow", "cs.AI", code=1).stderr
    shell("backup", "all.json")
    shutil.rmtree(home)
    assert "--follow" in shell("inbox", code=1).stderr
    shell("restore", "all.json")
    assert "Following cs.LG, cs.AI." in shell("inbox", "--follow", "cs.AI").stderr
    assert server.requests == []


def test_added_takes_a_day_a_month_or_a_range(arxiv, shell):
    first = set(fetched(shell))
    arxiv.go_on(1)
    second = set(fetched(shell)) - first
    assert here(shell, "added:>=2027-03-02") == here(shell, "added:>2027-03-01") == second
    assert here(shell, "added:2027-03") == here(shell, "added:2027..2027-3-2") == first | second
    assert here(shell, "added:2027/3/1") == first and here(shell, "added:2027-13") == set()


async def test_keys_work_it_down_to_empty(server, workspace):
    birds = [
        preprint(f"2612.0000{n}", f"On {bird}", bird) for n, bird in enumerate(["A", "B", "C"])
    ]
    server.routes["/rss/cs.LG"] = arxiv_day(birds)
    workspace.store.preferences.set(SAVED_SEARCHES, ["title:on title:b"])
    async with reading(workspace) as reader:
        await reader.press("D", *"cs.LG")
        await reader.until("Follow arXiv cs.LG")
        await reader.press("enter")
        await reader.until("Inbox · 3 left")
        await reader.until("» title:on title:b")
        await reader.press("y", "x")
        assert "Inbox · 1 left" in reader.text
        await reader.press("u")
        assert "Inbox · 2 left" in reader.text
        await reader.press("y", "y")
        assert "The inbox is empty" in reader.text
    assert len(workspace.marks.bookmarks()) == 3


async def test_the_best_comes_to_the_cursor_once_the_papers_are_indexed(server, workspace):
    texts = {"Otters in Kelp Forests": "Underwater drones count otters in kelp forests."}
    texts |= {f"Tax Law {n}": "Rules of tax." for n in range(4)}
    papers = [preprint(f"2612.0000{n}", *text) for n, text in enumerate(texts.items())]
    server.routes["/rss/cs.LG"] = arxiv_day(papers)
    workspace.marks.change(["Kelp000001"], lambda marks: marks.with_bookmark(True))
    async with reading(workspace) as reader:
        await reader.press("A", *"cs.LG", "enter")
        await reader.until("Like Kelp Forests")
        assert (reader.listing.cursor, reader.current) == (0, "2612.00000")


@pytest.mark.parametrize("command", [("inbox",), ("sync", "arxiv:cs.LG")])
def test_new_papers_that_a_full_feed_leaves_out_arrive(arxiv, shell, command):
    arxiv.replaced = [preprint(f"2001.{n:05}", f"Old {n}", kind="replace") for n in range(1997)]
    shell(*command)
    assert here(shell) == set(arxiv.ids)


def test_a_gap_with_more_results_than_the_api_gives_is_made_up(arxiv, shell, monkeypatch):
    arxiv.most_results = 40
    monkeypatch.setattr(source, "MOST_RESULTS", 40, raising=False)
    fetched(shell)
    arxiv.go_on(25)
    assert sorted(fetched(shell)) == arxiv.ids


@pytest.mark.parametrize("touch", ["link", "hand-out", "linked file", "entry of a co-author"])
def test_a_paper_that_the_user_has_touched_does_not_expire(arxiv, shell, write, touch):
    fetched(shell)
    kept, other = arxiv.ids[:2]
    title = arxiv.announced[0]["title"]
    if touch == "link":
        shell("add", f"arxiv.org/abs/{kept}")
    elif touch == "hand-out":
        shell("export", f'title:"{title}"', "-o", "group.html")
    else:
        entry = f"@misc{{theirs, title = {{{title}}}, eprint = {{{kept}}}}}"
        path = write("refs.bib", "" if touch == "linked file" else entry)
        shell("bib", path, f'title:"{title}"' if touch == "linked file" else "is:bookmarked")
    arxiv.go_on(70)
    fetched(shell)
    assert kept in here(shell) and other not in here(shell)


def test_a_paired_clock_that_is_years_ahead_does_not_stop_expiry(arxiv, machine, home, tmp_path):
    laptop, desk = machine(home), machine(tmp_path / "desk")
    today, arxiv.today = arxiv.today, arxiv.today.replace(year=2040)
    desk("pair", "shared")
    desk("bookmark", "add", "liu2026robust")
    arxiv.today = today
    laptop("pair", "shared")
    first = fetched(laptop)[0]
    arxiv.go_on(70)
    fetched(laptop)
    assert first not in here(laptop) and "2040" not in laptop("imports").stdout
