"""What the conferences' own files and pages hold, and the proceedings as a second source."""

import pytest

from tests.samples import PAPERS
from tests.servers import EVENTS, MAIN_TRACK, Reply, Server, doi_routes, site_files
from tests.sources.test_pdfs import INDEX, KELP, iclr_index

OTTERS = PAPERS[1]


def served(server, paper, *more_events):
    server.routes |= site_files([paper])
    events = server.routes[EVENTS]["results"]
    events += [events[0] | one for one in more_events]


def test_a_spotlight_with_an_oral_event_is_an_oral(server, shell, library):
    spotlight = {"decision": "Accept (spotlight)"}
    served(server, OTTERS | {"venue": "Oral", "poster": spotlight, "talk": spotlight})
    shell("sync")
    assert library.get("Kelp000002").decision == "oral"


def test_a_paper_in_two_cities_has_both_slots_and_is_in_the_proceedings(server, shell, library):
    abroad = {"session": "Mexico City Poster Session 1", "sourceurl": f"cdmx-{MAIN_TRACK}-cdmx"}
    at_home = {"id": 9, "session": "Poster Session 2", "sourceurl": MAIN_TRACK}
    served(server, OTTERS | {"poster": abroad}, at_home)
    assert "1 added, 0 updated" in shell("sync").stdout
    paper = library.get("Kelp000002")
    assert len(paper.events) == 2 and paper.reference["type"] == "paper-conference"


@pytest.mark.parametrize(("name", "kind"), [("Oral 1A: Seas", "Oral"), ("Seas", "Oral Session")])
def test_a_session_is_no_paper(server, shell, library, name, kind):
    links = {"paper_url": "", "authors": [], "related_events_ids": [1]}
    served(server, OTTERS, {"id": 9, "name": name, "eventtype": kind, **links})
    assert "it is a session" in shell("sync").stderr
    assert library.get("Kelp000002").decision == "poster"
    assert not any("Seas" in one.title for one in library.search("", limit=0))


@pytest.mark.parametrize("order", [1, -1])
def test_the_names_on_the_paper_outrank_those_of_profiles(server, shell, library, order):
    served(server, OTTERS | {"authors": ["lily wang", "JO VAN DER BERG", "JJ van TESTER III"]})
    server.routes |= iclr_index((OTTERS["title"], "Li Wang, Jo van der Berg, JJ van Tester III"))
    for source in ["site", "proceedings"][::order]:
        shell("sync", "--from", source)
        if (source, order) == ("site", 1):
            authors = library.get("Kelp000002").authors
            assert authors == ("Lily Wang", "Jo Van Der Berg", "JJ van Tester III")
    assert library.get("Kelp000002").authors[:2] == ("Li Wang", "Jo van der Berg")


def test_the_proceedings_stand_in_for_a_site_that_fails(server, shell, library):
    server.routes |= iclr_index((KELP, "Mira M&uuml;ller, Jo van der Berg"), ("Tides", "Ada Test"))
    server.routes[EVENTS] = Reply(status=403)
    result = shell("sync")
    assert "2 added" in result.stdout and "Trying the proceedings" in result.stderr
    (paper,) = library.search("kelp")
    assert paper.authors == ("Mira Müller", "Jo van der Berg")
    assert paper.url == f"https://proceedings.iclr.cc{INDEX}/hash/0f-Abstract-Conference.html"
    library.bookmark(paper.id)
    shell("pdf", paper.id)
    served(server, PAPERS[0])
    assert "0 added, 1 updated" in shell("sync").stdout
    assert [one.id for one in library.bookmarks() if one.abstract] == ["Kelp000001"]


@pytest.mark.parametrize("is_here", [False, True])
@pytest.mark.parametrize(
    "link",
    [
        "https://iclr.cc/virtual/2026/poster/1",
        "iclr.cc/virtual/2026/loc/rio/poster/1#top",
        f"https://proceedings.iclr.cc{INDEX}/hash/0f-Abstract-Conference.html",
        f"See proceedings.iclr.cc{INDEX}/file/0f-Paper-Conference.pdf.",
    ],
)
def test_a_paper_by_its_page(server, shell, library, link, is_here):
    served(server, OTTERS)
    server.routes |= iclr_index((OTTERS["title"], "Li Wang"))
    if is_here:
        shell("sync")
        server.routes[EVENTS] = Reply(status=403)
    shell("add", link, "--bookmark")
    assert [one.bookmarked for one in library.search("otters")] == [True]
    assert (
        "Could not get" in shell("add", link.replace("/1", "/2").replace("0f", "1f"), code=1).stderr
    )


def test_a_paper_at_pmlr(server, shell, library):
    server.routes["/v306/"] = (
        b'<p class="title">Tides</p><span class="authors">Ada Test,&nbsp;Li Wang</span>'
        b'<a href="https://proceedings.mlr.press/v306/test26a.html">abs</a>'
    )
    shell("add", "https://proceedings.mlr.press/v306/test26a/test26a.pdf")
    (paper,) = library.search("tides")
    assert (paper.venue, paper.year, paper.authors) == ("ICML", 2026, ("Ada Test", "Li Wang"))


def test_other_links_to_a_paper_that_is_here(stocked, shell, write, server):
    shell("import", write("a.csv", "title,url\nTides,https://arxiv.org/abs/2401.00001"))
    challenge = "https://openreview.net/challenge?redirect=%2Fforum%3Fid%3DKelp000001"
    assert KELP in shell("add", challenge).stdout
    assert "Tides" in shell("show", "hf.co/papers/2401.00001").stdout


def test_one_doi_whose_redirect_fails_stops_no_other(server, shell):
    with Server() as gone:
        pass
    server.routes |= doi_routes({"DOI": "10.5555/b", "type": "book", "title": "Tides"})
    server.routes["/10.5555/a"] = Reply(status=302, headers={"Location": gone.url})
    result = shell("add", "10.5555/a", "10.5555/b", code=1)
    assert "Tides" in result.stdout and "Could not get 10.5555/a: Cannot connect" in result.stderr
