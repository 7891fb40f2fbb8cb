import json

import pytest

from tests.samples import PAPERS, paper
from tests.servers import COPILOT, site_files


def found(shell, *query):
    return [one["id"] for one in json.loads(shell("search", *query, "--json").stdout)]


def test_tags_from_a_pipe(stocked, shell):
    listed = shell("search", "kelp").stdout
    assert "to 3 papers" in shell("tag", "add", "#Sea", "-", input=listed).stderr
    assert "to 0 papers" in shell("tag", "add", "sea", "Kelp000001").stderr
    assert "from 1 paper" in shell("tag", "remove", "SEA", "wang2026counting").stderr
    shell("tag", "add", "oven", "Bread00001", "nobody", code=1)
    shell("tag", "add", "#", "Bread00001", code=2)
    assert json.loads(shell("tag", "list", "--json").stdout) == [{"tag": "Sea", "count": 2}]
    assert shell("tag", "list").stdout == "Sea  2 papers\n"


def test_notes(stocked, shell):
    assert "has no note" in shell("note", "Kelp000001").stderr
    shell("note", "-", "- to [b]read", input="Kelp000001\nKelp000002\n")
    assert shell("note", "Kelp000002").stdout == "- to [b]read\n"
    shell("note", "Kelp000001", "-", input="两行\nof text\n")
    shell("note", "Kelp000001", "-", input="", code=1)
    assert shell("note", "Kelp000001").stdout == "两行\nof text\n"
    assert "Removed 1 note" in shell("note", "Kelp000002", "").stderr
    assert found(shell, "has:note") == ["Kelp000001"]


def test_bookmarks_keep_their_order_through_edits_and_a_backup(
    stocked, shell, monkeypatch, tmp_path
):
    for id in ("Kelp000002", "Bread00001", "Kelp000001", "Kelp000002"):
        shell("bookmark", "add", id)
    shell("tag", "add", "late", "Bread00001")
    shell("backup", "b.json")
    monkeypatch.setenv("PAPERREADER_HOME", str(tmp_path / "other"))
    shell("restore", "b.json")
    order = ["Kelp000001", "Bread00001", "Kelp000002"]
    assert found(shell, "is:bookmarked", "--sort", "bookmarked") == order


def test_new_is_what_the_latest_import_added(shell, write):
    assert found(shell, "is:new") == []
    shell("import", write("a.json", PAPERS[:2]))
    for _ in range(2):  # the second adds nothing
        shell("import", write("b.json", PAPERS[1:4]))
    assert found(shell, "is:new") == ["Kelp000003", "Bread00001"]
    shell("remove", "Kelp000002", "Kelp000003")
    assert found(shell, "is:new") == ["Bread00001"]
    shell("imports", "--undo", "3")
    shell("imports", "--undo", "2")
    assert found(shell, "is:new") == ["Kelp000001"]


def test_a_venues_ratings_are_part_of_its_download(server, shell):
    extra = paper("Heron00001", "On Herons", "Birds.") | {"status": "Poster", "track": "main"}
    server.routes |= site_files(PAPERS[:2]) | {COPILOT: [extra]}
    shell("sync")
    shell("sync", "--from", "papercopilot")
    assert len(found(shell, "is:new")) == 3


@pytest.mark.parametrize(("query", "known"), [("kelp is:good", "unread"), ("-has:wings", "code")])
def test_an_unknown_state_lists_the_known_ones(stocked, shell, query, known):
    result = shell("search", query)
    assert result.stdout == "" and known in result.stderr
    assert known in shell("export", query, code=1).stderr
