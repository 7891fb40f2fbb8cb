import json
from itertools import pairwise

import pytest

from paperreader.sources import arxiv, doi
from paperreader.text.pasted_ids import named_in
from tests.servers import Reply, arxiv_api, doi_routes, note, openreview_routes, preprint

HERONS = preprint("2401.00001", "Counting Herons from a Moving Boat", doi="10.5555/boats.7")
TIDES = {
    "DOI": "10.5555/Tides(2)7",
    "type": "journal-article",
    "title": "Tides of <i>Ostrea</i>\n   &amp; Co",
    "subtitle": ["a survey"],
    "author": [{"given": "Jo", "family": "van der Berg"}, {"name": "Harbour Watch"}],
    "container-title": "Sea Letters",
    "volume": "4",
    "issue": "2",
    "article-number": "e17",
    "ISSN": ["1234-5678", "8765-4321"],
    "issued": {"date-parts": [[None]]},
    "published-print": {"date-parts": [[2019, 3]]},
    "abstract": "<jats:title>Abstract</jats:title><jats:p>CO<jats:sub>2</jats:sub> rises.</jats:p>",
}
ALL = (
    "arxiv.org/pdf/2401.00001v2.pdf",
    "doi:10.5555/tides(2)7",
    "openreview.net/pdf?id=Note000001",
)


@pytest.fixture(autouse=True)
def services(server, login):
    notes = [
        note(
            f"Note{n:06}",
            {"title": f"Lamp {n}", "authors": ["Bo Lim"], "venueid": "ICLR.cc/2025/Conference"},
        )
        for n in range(150)
    ]
    server.routes |= arxiv_api([HERONS]) | doi_routes(TIDES) | openreview_routes(notes)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("https://arxiv.org/abs/2401.00001v3?context=cs", "2401.00001"),
        ("arXiv: 2401.00001v2 [cs.LG]", "2401.00001"),
        ("2401.00001,2401.00002; 2401.00003v1.pdf", "2401.00001 2401.00002 2401.00003"),
        ("math.GT/0309136v2 hep-th/9901001", "math/0309136 hep-th/9901001"),
        ("https://doi.org/10.48550/arXiv.2401.00001", "2401.00001"),
        ("DOI 10.5555/A(1)2. And (doi:10.5555/b), thanks", "10.5555/a(1)2 10.5555/b"),
        ("<https://dx.doi.org/10.5555/(SICI)1<2::A>3.0.CO;2-X>", "10.5555/(sici)1<2::a>3.0.co;2-x"),
        ("https://link.example.org/content/pdf/10.5555%2Fs1-2.pdf", "10.5555/s1-2"),
        ("https://www.biorxiv.org/content/10.1101/2021.01.02.3v2.full.pdf", "10.1101/2021.01.02.3"),
        ("https://aclanthology.org/2022.acl-short.94.pdf", "10.18653/v1/2022.acl-short.94"),
        ("[OpenReview](https://openreview.net/forum?id=Ab3_x-9QzK&noteId=a)!", "Ab3_x-9QzK"),
        ("看看这篇：https://arxiv.org/abs/2401.00001，还有 DeepSeekV3。", "2401.00001"),
        ("Ab3_x-9QzK 2401.00001", "Ab3_x-9QzK 2401.00001"),
        ("2401.00001 https://example.org/a arxiv.org/abs/2401.000012", "2401.00001 ? ?"),
        ("counting herons", "?"),
    ],
)
def test_the_forms_that_people_paste(text, ids):
    assert " ".join(one.id or "?" for one in named_in(text)) == ids


def test_papers_arrive_with_full_references_as_one_import(shell, library):
    result = shell("add", *ALL, "--tag", "sent", "--bookmark")
    assert len(result.stdout.splitlines()) == 3 and "3 added" in result.stderr
    assert "add doi:10.5555/boats.7 to cite that version" in result.stderr
    assert [paper.tags for paper in library.bookmarks()] == [("sent",)] * 3
    assert library.cite([TIDES["DOI"]], "apa").startswith(
        "van der Berg, J., & Harbour Watch. (2019). Tides of Ostrea & Co: a survey. Sea Letters, "
        "4(2), e17."
    )
    assert library.get(TIDES["DOI"]).abstract == "CO₂ rises."
    assert "booktitle = {The Thirteenth" in library.cite(["Note000001"])
    assert library.get("2401.00001").doi is None
    assert shell("imports").stdout.count("links: 3 added") == 1


def test_a_paper_that_is_here_is_shown_and_marked_with_no_request(server, stocked, shell):
    shell("add", *ALL)
    server.reset()
    result = shell("add", *ALL, "wang2026counting", "--tag", "again")
    assert "4 here already" in result.stderr and "Counting Otters" in result.stdout
    assert len(json.loads(shell("search", "tag:again", "--json").stdout)) == 4
    assert server.requests == []


def test_what_arrives_is_kept_and_each_failure_is_named(server, shell):
    server.routes["/10.5555/busy"] = Reply(status=429, headers={"Retry-After": "900"})
    bad = ("2401.99999", "nowhere/0000001", "10.5555/none", "10.5555/busy", "10.5555/next", "oops")
    result = shell("add", *bad, "2401.00001", code=1)
    assert "1 added" in result.stderr and result.stderr.count("Could not get") == 5
    assert "10.5555/busy and 1 other: 127.0.0.1 has had too many" in result.stderr


def test_many_come_in_batches_at_each_services_pace(server, shell, monkeypatch):
    ids = [f"2402.{n:05}" for n in range(150)]
    server.routes |= arxiv_api([preprint(id, f"Lamp {id}", f"Wick {id}.") for id in ids])
    monkeypatch.setattr(arxiv, "PAUSE_SECONDS", 0.3)
    monkeypatch.setattr(doi, "PAUSE_SECONDS", 0.3)
    assert "150 added" in shell("add", "-", input="\n".join(ids)).stderr
    shell("add", "2402.99999", code=1)
    assert len(server.times) == 3 and all(b - a > 0.28 for a, b in pairwise(server.times))
    del server.times[:]
    shell("add", "10.5555/a", "10.5555/b", code=1)
    assert server.times[1] - server.times[0] > 0.28
    del server.requests[:]
    assert "150 added" in shell("add", *(f"Note{n:06}" for n in range(150))).stderr
    assert [request.path for request in server.requests].count("/notes/search") == 2


def test_a_lists_bare_links_are_filled_in_when_asked(server, shell, library, write):
    lines = "- [HeronNet](https://arxiv.org/abs/2401.00001) (CVPR 2024)\n- https://doi.org/10.5555/tides(2)7"
    assert "add --fill" in shell("import", write("list.md", lines), "--bookmark").stderr
    assert server.requests == []
    result = shell("add", "--fill", code=1)  # OpenReview lacks one of the starter papers
    assert "2 filled in" in result.stderr and "“HeronNet” is “Counting Herons" in result.stderr
    herons, tides = library.bookmarks()
    assert (herons.title, herons.venue, herons.authors) == (HERONS["title"], "CVPR", ("Ada Test",))
    assert (herons.reference["type"], tides.venue) == ("paper-conference", "Sea Letters")


def test_added_papers_are_in_a_backup(shell):
    shell("add", *ALL)
    assert "Saved 3 papers" in shell("backup", "b.json").stderr


def test_what_crossref_puts_elsewhere(server, shell, library):
    server.routes |= doi_routes(
        TIDES | {"type": "posted-content", "institution": [{"name": "seaRxiv"}], "publisher": "Co"},
        {"DOI": "10.5555/old", "type": "proceedings-article", "title": ["Oars"]}
        | {"container-title": ["Dock Notes", "Rowing Workshop, 2003"], "author": TIDES["author"]},
    )
    shell("add", TIDES["DOI"], "10.5555/old")
    early, old = (library.get(id).reference for id in (TIDES["DOI"], "10.5555/old"))
    assert (early["type"], early["container-title"]) == ("article", "seaRxiv")
    assert (old["collection-title"], old["issued"]) == ("Dock Notes", {"date-parts": [[2003]]})


def test_citing_a_bare_link_names_the_command_that_fills_it_in(server, shell, write):
    server.routes |= arxiv_api([preprint("2601.00007", "Tides of Small Seas")])
    shell("import", write("a.md", "- [Tides of Small Seas](https://arxiv.org/abs/2601.00007)"))
    assert "`paperreader add papertides`" in shell("cite", "2601.00007").stderr
    shell("add", "papertides")
    cited = shell("cite", "papertides")
    assert "Ada Test" in cited.stdout and not cited.stderr
