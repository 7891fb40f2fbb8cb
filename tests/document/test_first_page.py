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
BODY = (
    "We count the herons that stand in the marsh, from a boat that is moving with the tide.\n" * 8
)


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


@pytest.mark.parametrize(
    ("notice", "placement"),
    [
        ("Published as a conference paper at ICLR 2025", ("ICLR", 2025, None)),
        ("Published as a workshop paper at ICLR 2025", ("ICLR", 2025, "workshop")),
        ("Under review as a conference paper at ICLR 2025", (None, None, None)),
        (
            "Proceedings of the 42nd International Conference on Machine\n"
            "Learning, Vancouver, Canada. PMLR 267, 2025.",
            ("ICML", 2025, None),
        ),
        (
            "38th Conference on Neural Information Processing Systems (NeurIPS 2024).",
            ("NeurIPS", 2024, None),
        ),
        (
            "Submitted to 38th Conference on Neural Information Processing Systems (NeurIPS 2024).",
            (None, None, None),
        ),
        (
            "Proceedings of the 3rd Workshop on Tides, pages 1999-2008\nMay 4, 2021",
            ("Proceedings of the 3rd Workshop on Tides", 2021, None),
        ),
        (
            "Coastal Notes 12 (2021) 48-59\nCopyright 2020 The Shore Press",
            ("Coastal Notes", 2021, "journal"),
        ),
        (
            "IEEE TRANSACTIONS ON TIDES, VOL. 3, NO. 2, MAY 2019",
            ("IEEE Transactions on Tides", 2019, "journal"),
        ),
        ("484 | COASTAL NOTES | VOL 52 | 28 JANUARY 2016", ("Coastal Notes", 2016, "journal")),
        ("JOURNAL OF LATEX CLASS FILES, VOL. 14, NO. 8, AUGUST 2015", (None, None, None)),
        (
            "An earlier count of the herons was printed in the\nCoastal Notes 12 (2011) 48-59",
            (None, None, None),
        ),
        ("VOLUME 80, NUMBER 17 COASTAL NOTES 27 APRIL 1998", ("Coastal Notes", 1998, "journal")),
        ("TIDES 2023, February 23-25, 2023, Bergen, Norway", ("TIDES", 2023, None)),
        ("Test et al. Coastal Notes (2019) 20:1", ("Coastal Notes", 2019, "journal")),
        ("Copyright 2020 The Shore Press", (None, 2020, None)),
        ("Draft version October 18, 2016", (None, None, None)),
    ],
)
def test_the_printed_venue_and_year(read, notice, placement):
    front = [text(120, 100, TITLE, 18, "bold"), text(120, 130, "Ada Test"), *lines(60, 200, BODY)]
    foot = [text(60, 740 + 9 * n, row, 8) for n, row in enumerate(notice.split("\n"))]
    page = read(pdf_of([*front, *foot]))
    assert (page.venue, page.year, page.track) == placement


def test_a_published_pdf_is_cited_as_published_though_it_is_from_arxiv(write, shell):
    head = text(60, 40, "Published as a conference paper at ICLR 2025")
    front = [text(120, 100, TITLE, 18, "bold"), text(120, 130, "Ada Test"), *lines(60, 200, BODY)]
    shell("import", write("a.pdf", pdf_of([head, *front, arxiv_stamp("2405.00001")])))
    cited = shell("cite", "test2025counting").stdout
    assert cited.startswith("@inproceedings") and "Learning Representations" in cited


@pytest.mark.parametrize(
    ("front", "title", "names"),
    [
        (
            [
                *at(130, (60, "Ada Test"), (420, "ada@example.org")),
                text(60, 142, "Harbour Institute", 9),
            ],
            TITLE,
            ["Ada Test"],
        ),
        (at(130, (120, "Ada Test"), (178, "and Bo Lim")), TITLE, ["Ada Test", "Bo Lim"]),
        (at(130, (120, "TEST Ada, LIM Bo")), TITLE, ["Ada Test", "Bo Lim"]),
        (
            lines(120, 130, "Ada Test, Tide Lab, Ireland\nBo Lim, Tide Lab, Spain"),
            TITLE,
            ["Ada Test", "Bo Lim"],
        ),
        (
            [text(120, 79, "Research Article", 18), text(120, 130, "by Ada Test")],
            TITLE,
            ["Ada Test"],
        ),
        (
            [text(120, 72, "Still life", 22, "bold"), text(120, 130, "Ada Test")],
            "Still life",
            ["Ada Test"],
        ),
    ],
)
def test_labels_subtitles_and_addresses_stay_out_of_titles_and_names(read, front, title, names):
    page = read(pdf_of([text(120, 100, TITLE, 18, "bold"), *front, *lines(60, 200, BODY)]))
    assert (page.title, page.authors) == (title, names)
