import json

import pytest

from paperreader.domain.venues import editions, read_placement
from paperreader.system.progress import Progress
from tests.servers import COPILOT, copilot_files
from tests.shared import DATA, needs_shared

SYNC = ("sync", "--from", "papercopilot")


def row(title="Counting Herons", status="Poster", **facts):
    return {"title": title, "status": status, "track": "main", "author": "Ada Test", **facts}


@pytest.fixture
def synced(server, shell, library):
    def synced(venue, year, **facts):
        server.routes[f"/{venue}/{venue}{year}.json"] = [row(**facts)]
        shell("sync", f"{venue}{year}", "--from", "papercopilot")
        return library.search("herons")[0]

    return synced


def test_a_pointer_is_followed_once_with_the_size_shown(server, workspace):
    steps = []

    class Heard(Progress):
        def step(self, label, done=0, total=None):
            steps.append((label, total))

    server.routes |= copilot_files([row(reviews="Fine. " * 400_000, rating_avg=[6.5, 1])])
    for added in (1, 0):
        assert workspace.online.downloader.sync("iclr2026", "papercopilot", Heard()).added == added
    assert [request.path for request in server.requests] == [COPILOT, f"/media{COPILOT}", COPILOT]
    size = len(server.routes[f"/media{COPILOT}"])
    assert any(label.endswith("of 2.4 MB") and total == size for label, total in steps)


def test_a_file_that_is_not_the_pointers_is_refused(server, shell):
    server.routes |= copilot_files([row(rating="6")])
    server.routes[f"/media{COPILOT}"] = json.dumps([row(rating="9")]).encode()
    assert "SHA-256" in shell(*SYNC, code=1).stderr


def test_a_pointer_past_the_limit_is_refused(server, shell):
    server.routes |= copilot_files([row()])
    server.routes[COPILOT] = server.routes[COPILOT].replace(b"size ", b"size 99999999")
    assert "limit of 500 MB" in shell(*SYNC, code=1).stderr


def test_any_word_for_yes_is_kept_and_the_rest_are_counted(server, shell, library):
    kept = ["ICLR 2026 ConditionalOral", "ICLR 2026 ConditionalPoster", "Long Main", "Journal"]
    others = ["Reject", "Desk Reject", "Withdraw", "Active", "Workshop", ""]
    server.routes[COPILOT] = [row(f"Heron {one}", one) for one in kept + others]
    result = shell(*SYNC)
    assert "4 added" in result.stdout and "without 6 submissions" in result.stderr
    assert [paper.title for paper in library.search("heron is:oral")] == [f"Heron {kept[0]}"]


def test_a_rows_own_proceedings_come_before_ours(synced):
    bibtex = """@inproceedings{a, title = "Counting Herons", pages = "7--9", doi = "10.5555/h.1",
        booktitle = "Proceedings of the 60th Meeting (Volume 2: Short Papers)", year = "2022"}"""
    paper = synced("acl", 2022, status="Short", bibtex=bibtex)
    assert (paper.venue, paper.key, paper.doi) == ("ACL", "test2022counting", "10.5555/h.1")
    assert paper.reference["container-title"].endswith("(Volume 2: Short Papers)")
    assert paper.reference["page"] == "7-9"


@pytest.mark.parametrize(
    ("venue", "year", "status", "title"),
    [
        ("acl", 2022, "Findings", "Findings of the Association for Computational Linguistics: ACL"),
        ("corl", 2025, "Oral", "9th Annual Conference on Robot Learning"),
        ("emnlp", 2024, "Main", "Proceedings of the 2024 Conference on Empirical Methods"),
        ("kdd", 2024, "", "Proceedings of the 30th ACM SIGKDD Conference"),
    ],
)
def test_ours_name_their_edition(synced, venue, year, status, title):
    assert synced(venue, year, status=status).reference["container-title"].startswith(title)


def test_every_title_in_the_table_reads_back_as_its_venue():
    for venue, year in editions():
        assert read_placement(venue.title(year)).venue == venue.short


def test_the_open_access_page_is_the_link(synced):
    links = {"site": "https://example.org/virtual/1", "oa": "https://example.org/proceedings/1"}
    assert synced("cvpr", 2023, **links).url == links["oa"]


@pytest.mark.parametrize(
    ("venue", "given", "authors"),
    [
        ("icra", "Li Wang;Li Wang", ("Li Wang",)),
        ("cvpr", "Li Wang;Li Wang", ("Li Wang", "Li Wang")),
        ("cvpr", "*Li Wang;Bo Lim(†)", ("Li Wang", "Bo Lim")),
    ],
)
def test_authors(synced, venue, given, authors):
    assert synced(venue, 2023, author=given).authors == authors


@needs_shared
@pytest.mark.parametrize(("name", "count"), [("iclr2018", 337), ("corl2025", 263)])
def test_real_lists_are_cited_as_they_say(server, shell, library, name, count):
    data = (DATA / f"papercopilot/{name}.json").read_bytes()
    server.routes |= copilot_files(data, f"/{name[:-4]}/{name}.json")
    assert f"{count} added" in shell("sync", name).stdout
    stated = {one["id"]: one["bibtex"] for one in json.loads(data)}
    for paper in library.search(f"year:{name[-4:]}", limit=0):
        assert f"={{{paper.reference['container-title']}}}" in stated[paper.id]
