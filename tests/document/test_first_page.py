"""What a PDF says of itself, and whether it is a paper."""

import pytest

from paperreader.document.first_page import first_page_of
from tests.pdfs import (
    article,
    arxiv_stamp,
    invoice,
    kelp_paper,
    lines,
    pdf_of,
    scan,
    slides,
    text,
    typeset,
)
from tests.shared import needs

TITLE = "Counting Herons from a Boat"


@pytest.fixture
def read(write):
    return lambda data: first_page_of(write("a.pdf", data))


def test_title_authors_and_abstract(read):
    page = read(kelp_paper())
    assert page.title == "Kelp Forests as Graph Benchmarks" and not page.refusal
    assert page.authors == ["Mira Müller", "Jo van der Berg"]
    assert page.abstract.startswith("We map kelp") and page.abstract.endswith("by a tenth.")


def at(y, *cells, **looks):
    return [text(x, y, words, **looks) for x, words in cells]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        (["Ada Test, Bo Lim, and Tor", "Vik, Ida Ruiz"], "Ada Test; Bo Lim; Tor Vik; Ida Ruiz"),
        (["ADA TEST AND BO LIM", "Harbour University"], "Ada Test; Bo Lim"),
        (
            ["Ada Test", "Harbour Watch", "Hong Kong", "ada@example.org", "Bo Lim"],
            "Ada Test; Bo Lim",
        ),
        (["Ada Test, Member, IEEE, and Bo Lim, Jr."], "Ada Test; Bo Lim Jr."),
        (["Ada Test, Harbour University, New Town"], "Ada Test"),
        (["Anonymous authors", "Paper under double-blind review"], ""),
        (
            ["Ada Test", "Bo Lim", at(156, (200, "Harbour Watch, Tide Lab"), size=9)],
            "Ada Test; Bo Lim",
        ),
        (
            [
                at(130, (120, "Ada Test"), (330, "Bo Lim"), font="bold"),
                at(142, (120, "Sea Foam"), (330, "Salt Marsh")),
            ],
            "Ada Test; Bo Lim",
        ),
        (
            [
                at(130, (200, "Ada Test"), (247, "Bo Lim"))
                + at(126, (237, "1"), (279, "2"), size=7),
                at(140, (195, "1"), size=7) + at(144, (200, "Sea Foam")),
            ],
            "Ada Test; Bo Lim",
        ),
    ],
)
def test_people_are_told_from_places(read, byline, names):
    assert "; ".join(read(article(TITLE, byline)).authors) == names


@needs("pdflatex")
def test_tex_accents_small_capitals_and_footnote_marks(tmp_path):
    title = r"\title{\textsc{Counting Herons from a Slowly Mov-\\ing Boat}\thanks{Paid for.}}"
    authors = r"\author{Zo\"e B\'ar\`es\thanks{Harbour} \and J\"org \'Ekman}\date{}\maketitle"
    abstract = rf"\begin{{abstract}}{'We count the herons that we see. ' * 6}\end{{abstract}}"
    page = first_page_of(typeset(tmp_path, rf"{title}{authors}{abstract}\section{{Boats}}Wet."))
    assert page.title == "Counting Herons from a Slowly Moving Boat"
    assert page.authors == ["Zoë Bárès", "Jörg Ékman"] and page.abstract.endswith("we see.")


@pytest.mark.parametrize(
    ("foot", "doi"),
    [
        ("https://doi.org/10.5555/Boats.7", "10.5555/boats.7"),
        ("Sea Letters 4 (2), 1-9. DOI: 10.5555/boats.7.", "10.5555/boats.7"),
        ("Digital Object Identifier 10.5555/\nboats.7", "10.5555/boats.7"),
        ("An earlier version appeared in Sea Letters, at\ndoi:10.5555/other", ""),
        ("The data are at https://doi.org/10.5555/other", ""),
        ("https://doi.org/10.5281/zenodo.1", ""),
        ("https://doi.org/10.1145/nnnnnnn.nnnnnnn", ""),
        ("doi:10.5555/one\ndoi:10.5555/other", ""),
        ("Vik et al., Sea Letters, doi:10.5555/other", ""),
    ],
)
def test_a_doi_counts_only_as_the_papers_own(read, foot, doi):
    assert read(article(TITLE, extra=lines(90, 740, foot, size=8))).doi == doi


def test_only_the_stamp_is_an_arxiv_id(read):
    cited = [text(90, 740, "It follows arXiv:2301.00009v1 closely.", 8)]
    assert read(article(TITLE, extra=cited)).arxiv == ""
    assert read(article(TITLE, extra=[*cited, arxiv_stamp("2401.00001")])).arxiv == "2401.00001"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (slides(TITLE), "slides"),
        (scan(), "a scan"),
        (invoice(), "not look like a paper"),
        (article(f"{TITLE}: Supplementary Material"), "supplement"),
        (pdf_of(lines(60, 90, "Dear Ada,\nthe boat is ready.")), "no title"),
    ],
    ids=range(5),
)
def test_what_is_no_paper(read, data, reason):
    assert reason in read(data).refusal
