import pytest

from tests.samples import PAPERS
from tests.servers import Reply, arxiv_day, preprint, site_files

FEED, SYNC = "/rss/cs.LG", ("sync", "arxiv:cs.LG")
HERONS = preprint(
    "2612.00001",
    "Herons & <think> Tags",
    "For $n<k$ and $k>1$ we count herons.",
    ["Jos\\'e Ruiz (Marsh Lab, Delta (North))", "Li Wang"],
)
EGRETS = preprint("2403.00002", "On Egrets", "Egrets wade.", kind="cross")


@pytest.fixture
def day(server):
    server.routes[FEED] = arxiv_day([HERONS, EGRETS])


def test_a_day_arrives_as_preprints(day, shell, library):
    assert "2 added" in shell(*SYNC).stdout
    paper = library.get("2612.00001")
    assert (paper.title, paper.source_abstract) == (HERONS["title"], HERONS["abstract"])
    assert (paper.authors, paper.venue, paper.area) == (("José Ruiz", "Li Wang"), "arXiv", "cs.LG")
    entry = library.cite(["2403.00002"])
    assert entry.startswith("@misc{test2024on") and "eprint = {2403.00002}" in entry


def test_a_replacement_updates_its_paper(day, server, shell, library):
    shell(*SYNC)
    library.bookmark("2403.00002")
    revised = preprint("2403.00002", "Wading Birds", "All new.", ["Bo Lim"], kind="replace-cross")
    server.routes[FEED] = arxiv_day([revised])
    assert "0 added, 1 updated" in shell(*SYNC).stdout
    assert [(one.title, one.authors) for one in library.bookmarks()] == [
        ("Wading Birds", ("Bo Lim",))
    ]


def test_a_replacement_of_an_unknown_paper_is_no_news(server, shell):
    server.routes[FEED] = arxiv_day([HERONS, EGRETS | {"kind": "replace"}])
    assert "1 added, 0 updated" in shell(*SYNC).stdout


@pytest.mark.parametrize("sign", [b"\x0c", b"&#12;", b"&#x0B;", b"\xef\xbf\xbe"])
def test_a_control_character_spoils_nothing(server, shell, library, sign):
    server.routes[FEED] = arxiv_day([HERONS, EGRETS]).replace(b"On Eg", b"On%sEg" % sign)
    assert "2 added" in shell(*SYNC).stdout and library.get("2403.00002").title == "On Egrets"


@pytest.mark.parametrize(("status", "said"), [(406, "too many requests"), (400, "your proxy")])
def test_a_refusal_is_not_blamed_on_the_category(server, shell, status, said):
    server.routes[FEED] = Reply(status=status)
    assert said in shell(*SYNC, code=1).stderr


def test_you_are_told_that_a_kept_preprint_was_accepted(server, shell):
    early = [
        preprint(f"2505.0000{n}", one["title"], one["abstract"], one["authors"])
        for n, one in enumerate(PAPERS[:2])
    ]
    server.routes |= site_files(PAPERS[:2]) | {FEED: arxiv_day(early)}
    shell(*SYNC)
    shell("bookmark", "add", "2505.00001")
    told = [line for line in shell("sync").stderr.splitlines() if "was accepted" in line]
    assert told == [
        "“Counting Otters in Kelp”, which you kept as a preprint, was accepted: ICLR 2026 poster."
    ]
    assert "was accepted" not in shell("sync").output


@pytest.mark.parametrize("order", [1, -1])
def test_a_preprint_and_its_conference_paper_are_one(server, shell, library, order):
    known = PAPERS[1]
    early = preprint("2505.00003", known["title"], known["abstract"], known["authors"])
    server.routes |= site_files([known]) | {FEED: arxiv_day([early])}
    shell("sync", *["iclr2026", "arxiv:cs.LG"][::order])
    paper = library.get("2505.00003")
    assert (paper.id, paper.venue, paper.year) == ("Kelp000002", "ICLR", 2026)
    assert paper.reference["type"] == "paper-conference"


def test_an_empty_day_is_no_error(server, shell):
    server.routes[FEED] = arxiv_day([])
    assert "announced nothing" in shell(*SYNC).stderr
    assert "Nothing has been imported" in shell("imports").stderr


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("arXiv:CS.lg", FEED),
        ("https://arxiv.org/list/cs.LG/recent", FEED),
        ("arxiv:cs.LG,cond-mat.dis-nn+hep-th", "/rss/cs.LG+cond-mat.dis-nn+hep-th"),
    ],
)
def test_a_category_as_people_type_it(server, shell, name, path):
    server.routes[path] = arxiv_day([HERONS])
    assert "1 added" in shell("sync", name).stdout


@pytest.mark.parametrize("name", ["arxiv:cs.ZZ", "arxiv:", "arxiv", "arxiv:../x?y"])
def test_what_is_no_category(server, shell, name):
    server.routes["/rss/cs.ZZ"] = Reply(b"Invalid category", 400)
    assert "has no category" in shell("sync", name, code=1).stderr


def test_removing_arxiv_clears_every_year_but_what_is_marked(day, server, shell, library):
    server.routes[FEED] = arxiv_day([HERONS, EGRETS, preprint("2501.00004", "On Storks")])
    shell(*SYNC)
    library.bookmark("2501.00004")
    assert "Removed 2 papers; kept 1" in shell("venues", "--remove", "arXiv").stdout
