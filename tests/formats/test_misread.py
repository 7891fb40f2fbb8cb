"""Files in the ways of catalogues and databases, which must give no wrong name or fact."""

from pathlib import Path

import pytest

from paperreader import Library, PaperReaderError
from paperreader.cite.styles import FORMATS
from paperreader.text.markup import plain
from paperreader.text.pasted_ids import named_in
from tests.formats.test_lists import papers
from tests.shared import SHARED, needs_shared


def families(paper):
    return [one.get("family") or one["literal"] for one in paper.reference["author"]]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Ada Test 0004, Bo Sample 0011", ["Test", "Sample"]),
        ("Test 0004, Ada; Sample, Bo (57190000001)", ["Test", "Sample"]),
        ("Test, Ada, 1851-1920; Sample, Bo C. (Bo Carl), 1902-", ["Test", "Sample"]),
        ("Test, Ada, b. 1851, author.; Sample, Bo (1902-1980)", ["Test", "Sample"]),
        ("Ada Test*, Bo Sample1,2, Eva Ruiz (Coast College, Pier 3)", ["Test", "Sample", "Ruiz"]),
        ("Dr. Ada Test <ada@example.org>; Bo Sample, PhD", ["Test", "Sample"]),
        ("Ada (Addie) Test; Bo Sample", ["Test", "Sample"]),
        ("Test AB, Sample C; TIDE Investigators.", ["Test", "Sample", "TIDE Investigators"]),
        ("van Berg JA, Oak EH Jr, Vik I 3rd, et al.", ["van Berg", "Oak", "Vik", "others"]),
        ("Test AB", ["Test"]),
        ("Test A B; Sample C", ["Test", "Sample"]),
        ("Wei LI, Jun WU", ["LI", "WU"]),
        ("Test Ada ; de la Cruz Ana M; ", ["Test", "de la Cruz"]),
        ("Ruiz Gil, Eva María, Test, Ada", ["Ruiz Gil", "Test"]),
        ("Mary Board; Harbour Safety Board (HSB)", ["Board", "Harbour Safety Board (HSB)"]),
        ("Team, The Tide; Test, Ada", ["The Tide Team", "Test"]),
    ],
)  # fmt: skip
def test_family_names_in_a_cell(write, line, expected):
    (paper,) = papers(write("a.csv", f'title,authors\nTides,"{line}"\n'))
    assert families(paper) == expected


DBLP = [{"text": "Ada Test 0004"}, {"text": "Bo Sample"}]
SPLIT = {"given": "Ada Test", "family": "0004"}
OPENALEX = [{"author": {"display_name": one}} for one in ("Ada Test", "Bo Sample")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.bib", "@misc{k, title={T}, author={Ada Test 0004 and Sample, Bo C. (Bo Carl)}}"),
        ("a.ris", "TY  - BOOK\nTI  - T\nAU  - Test, Ada, 1851-1920\nAU  - Sample BC.\nER  - \n"),
        ("a.enw", "%0 Book\n%T T\n%A Test, Ada, 1851-\n%A Bo Sample 0002\n"),
        ("a.md", "- [On Tides](arxiv.org/abs/2699.00001)\n  - Authors: Ada Test 0004, Bo Sample"),
        ("a.json", [{"title": "T", "authors": {"author": DBLP}}]),
        ("a.json", [{"title": "T", "authors": [SPLIT, "Bo Sample"]}]),
        ("a.json", [{"title": "T", "authorships": OPENALEX}]),
    ],
)  # fmt: skip
def test_every_format_reads_names_alike(write, name, content):
    (paper,) = papers(write(name, content))
    assert families(paper) == ["Test", "Sample"]


def test_your_own_entry_loses_only_the_numbers_of_namesakes(library, write):
    entry = r"@misc{k, title={T 0004}, author={Ada Test 0004 and \'{E}va {Szab\'o K.}}}"
    library.import_file(write("a.bib", entry))
    assert families(library.get("k")) == ["Test", "Szabó K."]
    assert "title = {T 0004},\n  author = {Ada Test and " in library.cite("k")


@pytest.mark.parametrize(
    "header",
    [
        "display_name\tauthorships.author.display_name\tpublication_year\tprimary_location.source.display_name",
        "Title Primary\tAuthors, Primary\tPub Year\tPeriodical Full",
        "Title\tAuthors\tPublished Year\tJournal",
        "Title\tAll Authors\tPubDate\tParentTitle",
        "title\tauthor_string\tYear of publication\tjournal",
    ],
)  # fmt: skip
def test_the_headers_of_other_programs(write, header):
    (paper,) = papers(write("a.tsv", f"{header}\nTides.\tTest,Ada|Sample,Bo\t2020\tSea Notes\n"))
    assert (paper.title, families(paper)) == ("Tides", ["Test", "Sample"])
    assert (paper.year, paper.venue) == (2020, "Sea Notes")


@pytest.mark.parametrize("name", ["a.nbib", "a.txt"])
def test_medline(write, name):
    text = (
        "\nPMID- 90000002\nIS  - 1234-5678 (Print)\nVI  - 12\nIP  - 3\nDP  - 2020 Mar 5\n"
        "TI  - Fog horns and the sleep of those who\n      live near them.\nPG  - 41-9\n"
        "LID - 10.5555/fog.41 [doi]\nAB  - BACKGROUND: Horns are loud.\nFAU - Test, Ada B\n"
        "AU  - Test AB\nCN  - FOG Study Group\nPT  - Letter\nJT  - Coast medicine\n\n"
        "PMID- 90000003\nDP  - 1961\nTI  - Salt.\nAU  - Sample B\nTA  - Coast Med\n"
    )
    new, old = papers(write(name, text))
    assert new.title == "Fog horns and the sleep of those who live near them"
    assert (families(new), families(old)) == (["Test", "FOG Study Group"], ["Sample"])
    assert (new.doi, new.venue, new.year, old.year) == (
        "10.5555/fog.41",
        "Coast medicine",
        2020,
        1961,
    )
    assert [new.reference[one] for one in ("volume", "issue", "page")] == ["12", "3", "41-9"]


@pytest.mark.parametrize(
    ("header", "cells", "rating"),
    [
        ("Score,Note", "5,x", None),
        ("Rating,Reason", "5,x", None),
        ("评分,推荐理由", "5,x", None),
        ("Rating,Note", "4/5,x", None),
        ("Rating,Note", "5,x", 5),
        ("Avg rating,Reason", "5,x", 5),
    ],
)
def test_a_list_makers_score_is_no_rating(write, header, cells, rating):
    (paper,) = papers(write("a.csv", f"id,title,{header}\nAb1cDeFgh2,Tides,{cells}\n"))
    assert (paper.rating, paper.url) == (rating, "https://openreview.net/forum?id=Ab1cDeFgh2")


@pytest.mark.parametrize("zone", ["PDT", "UTC-7", "-07:00", "America/Los_Angeles"])
def test_a_workshop_with_a_column_for_its_zone(write, zone):
    text = "title,type,organisers,start_time,room,time zone\n"
    (one,) = papers(write("a.csv", f"{text}Tides,Workshop,Ada Test,2026-04-26 05:00,B,{zone}\n"))
    assert (one.authors, one.track) == (("Ada Test",), "workshop")
    assert [(event["kind"], event["start"]) for event in one.events] == [
        ("workshop", "2026-04-26T05:00:00-07:00")
    ]


def test_a_preprint_in_zoteros_ris_stays_one_in_ours(library, write):
    text = "TY  - GEN\nID  - k\nTI  - Tides\nDP  - bioRxiv\nDO  - 10.1101/2023.01.01.5\nER  - \n"
    assert papers(write("a.ris", text))[0].reference["type"] == "article"
    known = {"title": "Gulls", "authors": "Ada Test", "year": 2099, "arxiv": "2699.00001"}
    library.import_file(write("a.json", [known]))
    exported = library.cite("2699.00001", "ris")
    assert exported.startswith("TY  - MANSCPT")
    assert papers(write("b.ris", exported))[0].reference["type"] == "article"


def test_tex_that_a_reference_manager_escaped(write):
    assert plain(r"The $\textbackslashSigma$ rule") == "The Σ rule"
    (paper,) = papers(write("a.bib", r"@misc{k, title={\${\textbackslash}pi\_1\$ for \$5}}"))
    assert paper.title == "π₁ for $5"


def test_a_comma_splits_two_ids_and_no_doi():
    found = named_in("10.5555/a.1,2, 10.5555/b,10.5555/c,2699.00001")
    assert [one.id for one in found] == ["10.5555/a.1,2", "10.5555/b", "10.5555/c", "2699.00001"]


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_imports_as_the_same_papers_or_is_refused(sample_library, shell, name):
    ids = ["Kelp000001", "Kelp000002", "Bread00001", "Bread00003"]
    shell("bookmark", "add", *ids)
    shell(
        "note", ids[0], "Compare with [Urchins Seen from Space](https://arxiv.org/abs/2699.00001)"
    )
    path = f"out{FORMATS[name].suffix}"
    shell("export", "--format", name, "-o", path)
    with Library.open("other") as other:
        if name in ("brief", "html", "latex"):
            with pytest.raises(PaperReaderError, match=r"hand-out|\.tex"):
                other.import_file(path)
            return
        assert other.import_file(path).added == len(ids)
        for ours, theirs in ((sample_library.get(id), other.get(id)) for id in ids):
            assert ours.title.lower() == theirs.title.lower()
            assert families(ours)[0].lower() == families(theirs)[0].lower()


def test_a_hand_out_of_an_earlier_release_is_refused(write):
    text = "# Reading list\n\n## On Tides\n\nAda Test · ICLR 2026 poster · rated 4\n\n> Mine\n"
    with pytest.raises(PaperReaderError, match="hand-out"):
        papers(write("a.md", text))


def test_a_line_with_a_thousand_links_gives_them_all(write):
    links = (f"[Herons of River {n}](https://arxiv.org/abs/2699.{n:05})" for n in range(1000))
    assert len(papers(write("a.md", ", ".join(links)))) == 1000


@pytest.mark.parametrize(
    "text", ["[" * 100_000, "[a\n" * 101, "a " * 1_000_001, "a " * 100_001], ids=len
)
def test_a_line_past_a_limit_is_refused(write, text):
    with pytest.raises(PaperReaderError, match="the limit of"):
        papers(write("a.md", f"# One\n## Two\n\n{text}"))


@pytest.mark.parametrize("code", [r"\documentclass{article}", "cff-version: 1.2.0"])
def test_a_list_may_quote_another_format_as_code(write, code):
    entry = "- [Counting Herons from One Photograph](https://arxiv.org/abs/2601.00001)"
    [found] = papers(write("a.md", f"# Papers\n\n{entry}\n\n# Use\n\n```\n{code}\n```\n"))
    assert found.title == "Counting Herons from One Photograph"


def test_this_projects_docs_hold_no_papers():
    root = Path(__file__).parents[2]
    for path in (root / "README.md", root / "LICENSE", *root.glob("docs/*.md")):
        with pytest.raises(PaperReaderError, match="holds no papers"):
            papers(path)


@needs_shared
def test_the_shared_files_that_were_misread():
    found = {
        path.name: papers(path)
        for path in (SHARED / "cases/misread").iterdir()
        if path.suffix != ".md"
    }
    named = {name: [families(one) for one in own if one.authors] for name, own in found.items()}
    assert named == {
        "dblp.bib": [["Tan", "Okoro", "Wu"], ["Szabó K.", "van der Berg"]],
        "dblp.json": [["Xu", "Smit"]],
        "life-dates.ris": [["Vik", "Marsh"]],
        "pubmed.csv": [["Nair", "Stone", "BEACON Study Group"]],
        "scored.csv": [],
        "workshops.csv": [["Tan", "Okoro"]],
    }
    assert [one.rating for one in found["scored.csv"]] == [None, None]
    with pytest.raises(PaperReaderError, match="holds no papers"):
        papers(SHARED / "cases/misread/column-guide.md")


def test_wrapped_prose_that_mentions_arxiv_holds_no_papers(write):
    notes = """# Sources

## The order

- The first thing to know
- The second

Fact by fact the user's correction wins (trust 90), then the conference or OpenReview (40), Paper
Copilot (30), arXiv, the proceedings or a DOI's agency (25), the names in a site's profiles (22), a
file (20), a colleague's (15), the starter papers (10) and a PDF's first page or an entry of a list
(5), which has [rules of its own](importing.md#lists); among equals, the later import. An empty
field erases nothing, initials do not replace full names, and "arXiv"
replaces no venue.

## The rest
"""
    with pytest.raises(PaperReaderError, match="holds no papers"):
        papers(write("notes.md", notes))
