import gzip
import json
import textwrap

import openpyxl
import pytest
from hypothesis import given

from paperreader import PaperReaderError
from paperreader.domain.records import Record, Skip
from paperreader.formats import limits, read_paths
from tests.samples import ABSTRACTS, PAPERS
from tests.servers import ABSTRACTS as ABSTRACTS_FILE
from tests.servers import EVENTS, note, site_files
from tests.soup import soup


def packed(data):
    """With no time in it, since the bytes name a test and must be the same for every worker."""
    return gzip.compress(data, mtime=0)


def entries(path, **options):
    return [entry for batch in read_paths([path], **options) for entry in batch.entries]


def papers(path, **options):
    return [entry.paper for entry in entries(path, **options) if isinstance(entry, Record)]


CSV = 'title,abstract,authors,venue\nTides,"Moons, and seas.",Ada Test; Bo Sample,ICLR 2026\n'
RECORD = {
    "title": "Tides",
    "abstract": "Moons, and seas.",
    "authors": ["Ada Test", "Bo Sample"],
    "venue": "ICLR 2026",
}
PROCEEDINGS = "The Fourteenth International Conference on Learning Representations"
SAME_PAPER = {
    "clean.csv": CSV,
    "bom.csv": "\ufeff" + CSV.replace("\n", "\r\n"),
    "titled.csv": "My papers,,,\n,,,\n" + CSV + ",,,\n\n",
    "fenced.csv": f"```csv\n{CSV}Total,,,1\n```\n",
    "abstracts.csv": "Abstracts\n" + CSV,
    "semi.csv": "TITLE; Abstract ;Authors;Venue\n"
    'Tides;Moons, and seas.;"Ada Test; Bo Sample";ICLR 2026',
    "tabs.tsv": "Title\tAbstract\tAuthor(s)\tConference\tYear\n"
    "Tides\tMoons, and seas.\tAda Test, Bo Sample\ticlr\t2026.0",
    "chinese.csv": '标题,摘要,作者,会议\nTides,"Moons, and seas.",Ada Test、Bo Sample,ICLR2026',
    "pandas.csv": CSV.replace("Ada Test; Bo Sample", "\"['Ada Test', 'Bo Sample']\""),
    "table.txt": CSV,
    "packed.csv.gz": packed(CSV.encode()),
    "array.json": [RECORD],
    "wrapped.json": {"title": "My list", "papers": [RECORD]},
    "lines.jsonl": f"\n{json.dumps(RECORD | {'rating': float('nan')})}\n\n",
    "api2.json": {"notes": [note("Tides00001", RECORD | {"venueid": "ICLR.cc/2026/Conference"})]},
    "api1.json": {
        "notes": [
            {
                "id": "Tides00001",
                "invitation": "ICLR.cc/2026/Conference/-/Blind_Submission",
                "content": RECORD,
            }
        ]
    },
    "iclr2026.json": [
        {
            "title": "Tides",
            "abstract": "Moons, and seas.",
            "author": "Ada Test;Bo Sample",
            "status": "Poster",
            "track": "main",
        }
    ],
    "zotero.json": [
        {
            "type": "paper-conference",
            "title": "Tides",
            "abstract": "Moons, and seas.",
            "author": [{"given": "Ada", "family": "Test"}, {"given": "Bo", "family": "Sample"}],
            "container-title": PROCEEDINGS,
            "issued": {"date-parts": [["2026", 4]]},
        }
    ],
    "refs.bib": f"% mine\n@string{{v = {{{PROCEEDINGS}}}}}\n"
    "@InProceedings{k, TITLE={{T}ides},\n"
    'author="Test, Ada and Bo Sample", booktitle=v, year=2026, abstract={Moons,\n and seas.}}',
    "refs.ris": "TY  - CONF\r\nTI  - Tides\r\nAU  - Test, Ada\r\nAU  - Sample, Bo\r\nT2  - ICLR\r\n"
    "PY  - 2026/04/23\r\nAB  - Moons, and seas.\r\nER  - \r\n",
    "pasted.ris": "TY\xa0 – CONF\nTI – Tides\nAU – Ada Test\nAU – Bo Sample\nT2 – ICLR 2026\n"
    "AB – Moons, and seas.\nER –\n",
    "labels.txt": "Title: Tides\nAuthors: Ada Test, Bo Sample\nVenue: ICLR 2026\n"
    "Abstract: Moons, and seas.",
    "chinese.txt": "ICLR 2026 论文列表\n\n标题：Tides\n"
    "作者：Ada Test，Bo Sample\n摘要：Moons, and seas.",
    "list.md": "# ICLR 2026 papers\n\n## 1. Tides\n\n*Ada Test, Bo Sample*\n\nMoons, and seas.\n",
}


@pytest.mark.parametrize("name", SAME_PAPER)
def test_every_format_gives_the_same_paper(write, name):
    (paper,) = papers(write(name, SAME_PAPER[name]))
    assert (paper.title, paper.abstract) == ("Tides", "Moons, and seas.")
    assert (paper.authors, paper.venue, paper.year) == (("Ada Test", "Bo Sample"), "ICLR", 2026)


def test_a_workbook_with_a_title_row_and_an_idle_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in (["My papers"], [], ["Title", "Year", "Rating"], ["Tides", 2026, 6.5]):
        book.active.append(row)
    book.create_sheet("Empty")
    book.save(tmp_path / "list.xlsx")
    (paper,) = papers(tmp_path / "list.xlsx")
    assert (paper.title, paper.year, paper.rating) == ("Tides", 2026, 6.5)


@pytest.mark.parametrize(
    ("cell", "rating"),
    [
        ("6,5", 6.5),
        ("6.5", 6.5),
        ("６．５", 6.5),
        ("4;6;8", 6),
        ("4,6,8", 6),
        ("6: good", 6),
        ("n/a", None),
    ],
)
def test_ratings(write, cell, rating):
    assert papers(write("a.csv", f'title;rating\nTides;"{cell}"'))[0].rating == rating


@pytest.mark.parametrize(("cell", "is_said"), [("about 6", True), ("4/5", True), ("n/a", False)])
def test_a_rating_that_is_not_taken_is_named(write, shell, cell, is_said):
    result = shell("import", write("a.csv", f"title,rating\nKelp,6\nTides,{cell}"))
    assert (f"its rating, “{cell}”, is left out" in result.stderr) == is_said


def _wrapped(text):
    return textwrap.fill(text, 60)


FIRST, SECOND = ABSTRACTS


@pytest.mark.parametrize(
    "text",
    [
        f"ICLR 2026 论文列表\n\n{FIRST}\n\n{SECOND}\n",
        f"ICLR 2026 论文列表\r\n{FIRST}\r\n \r\n\r\n{SECOND}",
        f"Things to read\n\n{_wrapped(FIRST)}\n\n{_wrapped(SECOND)}",
        f"1. {_wrapped(FIRST)}\n2. {_wrapped(SECOND)}",
        f"[1] {FIRST}\n\n---\n\n[2] {SECOND}",
        f"- {FIRST}\n- {SECOND}",
        f"{FIRST}\n{SECOND}",
    ],
)
def test_untitled_abstracts_however_typed(write, text):
    found = papers(write("list.txt", text))
    assert [paper.abstract for paper in found] == ABSTRACTS
    assert all(paper.provisional_title for paper in found)


@pytest.mark.parametrize(
    "text",
    [
        f"On lamps\n{FIRST}\n\nOn hives\n{SECOND}",
        f"My list\n\nOn lamps\n\n{FIRST}\n\nOn hives\n\n{SECOND}",
        f"1. On lamps\n{_wrapped(FIRST)}\n\n2. On hives\n{_wrapped(SECOND)}",
        f"# Mine\n## [On lamps](https://a.org/1)\n### Abstract\n{FIRST}\n## On hives\n{SECOND}",
        f"**On lamps**\n{FIRST}\n\n**On hives**\n{SECOND}",
    ],
)
def test_titled_abstracts_however_typed(write, text):
    found = [(paper.title, paper.abstract) for paper in papers(write("list.md", text))]
    assert found == [("On lamps", FIRST), ("On hives", SECOND)]


@given(
    text=soup(
        [
            "\n",
            "\n\n",
            "# ",
            "1. ",
            "2. ",
            "- ",
            "Title: ",
            "Abstract: ",
            "Ada Test, Bo Li",
            "> ",
            "**",
            " ",
            FIRST,
            "ICLR 2026",
            "https://a.org",
        ]
    )
)
def test_any_text_list_gives_papers_or_a_clear_error(write, text):
    try:
        assert all(
            paper.source_title or paper.source_abstract for paper in papers(write("a.md", text))
        )
    except PaperReaderError as error:
        assert "a.md" in str(error)


@pytest.mark.parametrize("order", [1, -1])
def test_the_sites_two_files_in_either_order(library, write, order):
    files = site_files(PAPERS[:3])
    paths = [
        write("iclr-2026-orals-posters.json", files[EVENTS]),
        write("iclr-2026-abstracts.json", files[ABSTRACTS_FILE]),
    ]
    for path in paths[::order]:
        library.import_file(path)
    assert len(library.search(limit=0)) == 19 + 3
    paper = library.get("Kelp000001")
    assert (paper.source_abstract, paper.decision, paper.year) == (
        PAPERS[0]["abstract"],
        "oral",
        2026,
    )


def test_skips_name_their_place_and_reason(write):
    path = write("a.csv", "title,year\nTides,2026\n,2025\nToo,many,cells\n")
    assert [entry for entry in entries(path) if isinstance(entry, Skip)] == [
        (f"{path}, line 3", "it has neither a title nor an abstract"),
        (f"{path}, line 4", "it has more cells than the header: a quote may be missing"),
    ]


def test_another_encoding_is_named_not_guessed(write):
    path = write("a.csv", "标题,年份\n潮汐,2026".encode("gb18030"))
    with pytest.raises(PaperReaderError, match=r"not UTF-8.*--encoding"):
        papers(path)
    assert papers(path, encoding="gb18030")[0].title == "潮汐"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.txt", " \n\n", "holds no papers"),
        ("a.csv", "name2,size\nx,1", "no header row"),
        ("a.csv", 'title,abstract\n"Open,quote\nNext,row\n', "quote.*line 2"),
        ("a.csv", "title,year\nTides,2026".encode("utf-16"), "--encoding"),
        ("a.json", '[{"title": "A"}, {"title": "B', "cut off"),
        ("a.json", "<!DOCTYPE html><p>Log in", "web page"),
        ("a.json", "[" * 200_000, "nested deeper"),
        ("a.json", '[{"title": "A", "x": ' + "[" * 101 + "]" * 101 + "}]", "nested deeper"),
        ("a.json", [{"title": "A" * 200_001}], "field longer"),
        ("a.csv", "title,year\n" + "A" * 200_001 + ",1", "field longer"),
        ("a.xlsx", "not a workbook", "not an .xlsx"),
        ("a.csv.gz", packed(CSV.encode())[:-12], "cut-off"),
        ("a.csv.gz", packed(b" " * 2_000_000), "unpacks to more than the limit"),
        ("a.txt", " " * 2_000_000, "is more than the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_the_cause(write, monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000_000)
    with pytest.raises(PaperReaderError, match=cause):
        papers(write(name, content))


def test_only_web_links_are_kept(write):
    assert papers(write("a.json", [{"title": "A", "url": "file:///etc/hosts"}]))[0].url is None


def test_venue_option_fills_in_and_overrules_nothing(write):
    path = write("a.json", [{"title": "A"}, {"title": "B", "venue": "ICML 2025"}])
    assert [(one.venue, one.year) for one in papers(path, venue="ICLR 2026")] == [
        ("ICLR", 2026),
        ("ICML", 2025),
    ]
