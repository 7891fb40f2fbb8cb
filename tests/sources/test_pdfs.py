"""Where a PDF comes from, and what is said when it does not."""

import pytest

from paperreader.library.pdfs import fetcher
from tests import samples
from tests.pdfs import one_page_pdf
from tests.servers import Reply, arxiv_api, preprint

INDEX = "/paper_files/paper/2026"
KELP = "Kelp Forests as Graph Benchmarks"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(fetcher.time, "sleep", lambda seconds: seconds and waited.append(seconds))
    return waited


def iclr_index(*papers):
    items = "".join(
        f'<li><a title="paper title" href="{INDEX}/hash/{n}f-Abstract-Conference.html">{title}</a> '
        f"<i>{authors}</i></li>"
        for n, (title, authors) in enumerate(papers)
    )
    files = {
        f"{INDEX}/file/{n}f-Paper-Conference.pdf": one_page_pdf(f"Number {n}")
        for n in range(len(papers))
    }
    return {INDEX: f'<html><a href="/">Home</a><ul>{items}</ul></html>'.encode(), **files}


def paths(server):
    return [request.path for request in server.requests]


def test_the_proceedings_come_first_and_their_list_once(server, stocked, shell, waits):
    server.routes |= iclr_index(
        (KELP, "Somebody Else"),
        (KELP.upper(), "Mira M&uuml;ller"),
        ("Counting <i>Otters</i> in Kelp", "Li Wang"),
    )
    assert "2 of 2" not in shell("pdf", "Kelp000001").stderr
    shell("pdf", "Kelp000001", "Kelp000002")
    assert paths(server) == [INDEX, *(f"{INDEX}/file/{n}f-Paper-Conference.pdf" for n in (1, 2))]
    assert "Number 1" in shell("read", "Kelp000001").stdout


def test_pmlr_by_the_papers_id(server, shell, write):
    shell(
        "import", write("a.json", [samples.paper("Tide000001", "Tides", "Wet.", venue="ICML 2026")])
    )
    server.routes["/v306/"] = (
        b'<div class="paper"><p class="title">Tides, Renamed</p><span class="authors">A.&nbsp;Test'
        b'</span><i>PMLR</i>[<a href="https://proceedings.mlr.press/v306/test26a.html">abs</a>]'
        b'[<a href="https://example.org/v306/assets/test26a.pdf">Download PDF</a>]'
        b'[<a href="https://example.org/v306/assets/test26a-supp.pdf">Supplementary PDF</a>]'
        b'[<a href="https://openreview.net/forum?id=Tide000001">OpenReview</a>]</div>'
    )
    server.routes["/v306/assets/test26a.pdf"] = one_page_pdf("High water")
    assert "High water" in shell("read", "Tide000001").stdout


def test_a_selection_is_named_by_key_paced_and_fetched_once(
    server, stocked, shell, waits, tmp_path
):
    server.routes["/pdf"] = one_page_pdf("Kelp")
    (stocked / "config.toml").write_text(f"pdf_folder = '{tmp_path / 'papers'}'")
    for _ in range(2):
        shell("pdf", "Kelp000001", "Kelp000002")
    names = sorted(path.name for path in (tmp_path / "papers").iterdir())
    assert names == ["muller2026kelp.pdf", "wang2026counting.pdf"]
    assert paths(server) == [INDEX, "/pdf", "/pdf"] and len(waits) == 1


def test_arxivs_version_is_last_and_is_said_to_be_so(server, stocked, shell):
    server.routes |= arxiv_api([preprint("2699.00001", KELP, authors=["M. Muller", "Bo Sample"])])
    server.routes |= {"/pdf": Reply(status=403), "/pdf/2699.00001": one_page_pdf("Preprint")}
    for _ in range(2):
        result = shell("read", "Kelp000001")
        assert "Preprint" in result.stdout and "This is arXiv's version" in result.stderr
    assert paths(server) == [INDEX, "/pdf", "/api/query", "/pdf/2699.00001"]
    (stocked / "pdfs/muller2026kelp.pdf").write_bytes(one_page_pdf("Published"))
    assert "Published" in shell("read", "Kelp000001").stdout


@pytest.mark.parametrize(
    ("title", "author", "answer"),
    [
        (KELP, "Jo van der Berg", "has this title, but its first author is another"),
        (KELP, "Max Müller", "its first author is another"),
        (f"{KELP}, Revisited", "Mira Müller", "It has no paper of this title"),
    ],
)
def test_another_papers_pdf_is_not_taken(server, stocked, shell, title, author, answer):
    server.routes |= arxiv_api([preprint("2699.00001", title, authors=[author])])
    server.routes["/pdf/2699.00001"] = one_page_pdf("Preprint")
    assert answer in shell("pdf", "Kelp000001", code=1).stderr


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        (Reply(b"<html>Check</html>"), "OpenReview: It wants a login"),
        (Reply(status=403), "OpenReview: It wants a login"),
        (Reply(status=307, headers={"Location": "/challenge"}), "OpenReview: It wants a login"),
        (Reply(one_page_pdf("a")[:-40]), "OpenReview: Its reply is cut off"),
        (Reply(one_page_pdf("a"), cut_off=True), "was cut off"),
    ],
)
def test_if_all_fail_each_answer_is_told_with_what_to_do(server, stocked, shell, reply, answer):
    server.routes |= {
        "/pdf": reply,
        "/challenge": b"<html>",
        **iclr_index(("Mud", "Ida Vik")),
        **arxiv_api([]),
    }
    said = shell("pdf", "Kelp000001", code=1).stderr
    assert "From the proceedings: The list of ICLR 2026 does not have" in said and answer in said
    assert "arXiv: It has no paper" in said and "pdf?id=Kelp000001, and save it as" in said
    assert list(stocked.glob("pdfs/*")) == []


def test_with_no_network_that_is_said_once(stocked, shell, monkeypatch):
    for name in ("PROCEEDINGS", "OPENREVIEW", "ARXIV"):
        monkeypatch.setenv(f"PAPERREADER_{name}_URL", "http://127.0.0.1:9")
    said = " ".join(shell("pdf", "Kelp000001", code=1).stderr.split())
    assert said.count("Cannot connect") == 1 and "and save it as" in said
    assert "the proceedings or OpenReview or arXiv: check your connection" in said


def test_a_year_whose_papers_are_in_a_linked_volume_arrives_whole(server, shell):
    year = "/paper_files/paper/2025"

    def listing(name, title):
        return f'<li><a href="{year}/hash/{name}-Abstract-Conference.html">{title}</a><i>Bo Lim</i>'

    links = f'<p class="book-see-also"><a href="{year}/vol38-main-conference">Main</a></p>'
    links += '<a href="/paper_files/paper/2024/vol37">Last year</a>'
    server.routes[year] = (links + listing("a1", "Painting Tides")).encode()
    server.routes[f"{year}/vol38-main-conference"] = (links + listing("b2", "On Mud")).encode()
    server.routes[f"{year}/file/b2-Paper-Conference.pdf"] = one_page_pdf("Soft mud")
    assert "2 added" in shell("sync", "neurips2025", "--from", "proceedings").stdout
    assert "Soft mud" in shell("read", "lim2025on").stdout


MARSH = "MarshNet: Counting Herons from a Moving Boat"
COUNTED = "Wading birds hide among reeds, where cameras rarely find them."


@pytest.mark.parametrize(
    ("authors", "listed", "page", "is_found"),
    [
        ([], ("ReedNet: Counting Herons from a Moving Boat", "Bo Lim"), None, True),
        ([], ("MarshNet: Counting Herons from Moving Boats", "Bo Lim"), COUNTED, True),
        (["Ada Test"], ("MarshNet: Counting Egrets and Herons by Boat", "A. Test"), None, True),
        (["Ada Test"], ("Who Stands in the Reeds?", "Ada Test"), COUNTED, True),
        (["Ada Test"], ("Who Stands in the Reeds?", "Ada Test"), None, False),
        (["Ada Test"], ("ReedNet: Counting Herons from a Moving Boat", "Bo Lim"), None, False),
        ([], ("ReedNet: Counting Herons from a Moving Boat", "Bo Lim"), "Other work.", False),
        ([], ("Tracking Otters through Kelp with Cheap Drones: MarshNet", "Bo Lim"), None, False),
        ([], ("MarshNet 2: Counting Herons from a Moving Boat", "Bo Lim"), None, False),
    ],
)
def test_a_retitled_paper_gets_its_pdf_and_a_namesake_does_not(
    server, shell, write, authors, listed, page, is_found
):
    shell("import", write("a.json", [samples.paper("Marsh00001", MARSH, COUNTED, authors)]))
    server.routes |= iclr_index(listed, ("Mud", "Ida Vik")) | arxiv_api([])
    if page:
        server.routes[f"{INDEX}/hash/0f-Abstract-Conference.html"] = f"<p>{page}</p>".encode()
    result = shell("read", "Marsh00001", code=0 if is_found else 1)
    assert ("Number 0" in result.stdout) == (f"as “{listed[0]}”" in result.stderr) == is_found
