"""Reading a printed reference as a paper, and what later sources add to it."""

import json

import pytest

from paperreader import PaperReaderError
from paperreader.domain.paper import work_of
from paperreader.formats.printed_reference import read_printed
from paperreader.library.ingest.printed import PrintedWork
from paperreader.sources import arxiv
from tests.samples import paper
from tests.servers import arxiv_api, preprint

TITLE = "Herons, gulls and terns: a count"
ARTICLES = [
    f"Ada B. Okoro and Bo van Lind. {TITLE}. Sea Letters, 12(3):45–67, 2019.",
    f"[7] Ada Okoro and Bo van Lind. 2019. {TITLE}. Sea Letters 12, 3 (2019), 45–67.",
    f"[7] A. B. Okoro and B. van Lind, “{TITLE},” Sea Letters, vol. 12, no. 3, pp. 45–67, 2019.",
    f"[7] A.B. Okoro, B. van Lind, {TITLE}, Sea Letters 12 (3) (2019) 45–67.",
    f"Okoro, A. B., & van Lind, B. (2019a). {TITLE}. Sea Letters, 12(3), 45–67.",
    f"Okoro, A.; and van Lind, B. 2019. {TITLE}. Sea Letters, 12: 45–67.",
    f"Okoro, A. and van Lind, B.-J. {TITLE}. Sea Letters, 12:45–67, 2019. 2, 8",
    f"Okoro, Ada B and van Lind, Bo. {TITLE}. Sea Letters, 12(3):45–67, 2019.",
    f'Okoro, Ada, and Bo van Lind. "{TITLE}." Sea Letters 12, no. 3 (2019): 45–67.',
    f"7. Okoro, A., van Lind, B.: {TITLE}. Sea Letters 12(3), 45–67 (2019)",
    f"7. Okoro, A. B. & van Lind, B. {TITLE}. Sea Letters 12, 45–67 (2019).",
    f"7. Okoro AB, van Lind B. {TITLE}. Sea Letters. 2019;12(3):45–67. PMID: 1999",
    f"Okoro AB, van Lind B (2019) {TITLE}. Sea Letters 12:45–67",
    f"(7) Okoro, A. B.; van Lind, B. {TITLE}. Sea Letters 2019, 12 (3), 45–67.",
    f"[Okoro et al., 2019] Ada Okoro and Bo van Lind. {TITLE}. Sea Letters, 12:45–67, 2019.",
    f"[7] OKORO A, van Lind B. {TITLE}[J]. Sea Letters, 2019, 12(3): 45-67.",
]


def facts(entry):
    work = work_of((understood := read_printed(entry)).paper)
    families = [name.family for names in work.names.values() for name in names]
    return work, families, understood


@pytest.mark.parametrize("entry", ARTICLES)
def test_an_article_in_each_style(entry):
    work, families, understood = facts(entry)
    assert (families, understood.doubts, work.type) == (
        ["Okoro", "van Lind"],
        (),
        "article-journal",
    )
    wanted = {"title": TITLE, "issued": "2019", "container-title": "Sea Letters", "page": "45-67"}
    assert {name: work.get(name) for name in wanted} == wanted and work.get("volume") == "12"


@pytest.mark.parametrize(
    ("entry", "families", "wanted"),
    [
        (
            "Ada Okoro et al. Can herons count? In Proc. 5th Shore Conference, pp. 1–9. ACM, 2019.",
            ["Okoro", "others"],
            {"title": "Can herons count?", "container-title": "Proc. 5th Shore Conference"},
        ),
        (
            "HeronAI, Ada Okoro, and Bo E. Why wade? a study, 2025. https://arxiv.org/abs/2501.00001",
            ["HeronAI", "Okoro", "E"],
            {"title": "Why wade? a study", "issued": "2025", "eprint": "2501.00001"},
        ),
        (
            "[3] A. M. Okoro, Shore Birds and Their Food. Harbour Press, 2006.",
            ["Okoro"],
            {"title": "Shore Birds and Their Food", "type": "book", "publisher": "Harbour Press"},
        ),
        (
            "Okoro A. Wading Birds. PhD thesis, University of the Coast, 1999.",
            ["Okoro"],
            {"title": "Wading Birds", "type": "thesis", "publisher": "University of the Coast"},
        ),
        (
            "Okoro, A.: Tall birds. In: Lind, B. (eds.) Shore Life, pp. 7–9. Harbour (2011)",
            ["Okoro"],
            {"type": "chapter", "container-title": "Shore Life", "page": "7-9"},
        ),
        (
            "Heron Team. Waders vs. divers. Blog post, May 2024. URL https://example.org/2019/a.",
            ["Heron Team"],
            {"title": "Waders vs. divers", "type": "document", "URL": "https://example.org/2019/a"},
        ),
        (
            "[3] 张三, 李四, 等. 鹭鸟的计数方法[J]. 海岸学报, 2020, 43(2): 123-135.",
            ["张三", "李四", "others"],
            {"title": "鹭鸟的计数方法", "container-title": "海岸学报", "issued": "2020"},
        ),
    ],
)
def test_other_kinds_of_work(entry, families, wanted):
    work, found, understood = facts(entry)
    assert (found, {name: work.get(name) for name in wanted}) == (families, wanted)
    assert not understood.doubts


def test_a_proceedings_title_that_two_years_share_does_not_change_the_year():
    title = "Proceedings of the IEEE Conference on Computer Vision and Pattern Recognition"
    found = read_printed(f"Ada Okoro. Seeing herons. In {title}, 2015.").paper
    assert (found.venue, found.year) == ("CVPR", 2015)


@pytest.mark.parametrize(
    ("entry", "doubt"),
    [
        ("[4] A. Okoro and B. Lind, Sea Lett. B 12, 45 (2019).", "No title"),
        ("[5] ——, “Counting gulls,” Sea Letters, 2019.", "No authors"),
        ("Ada Okoro. Counting gulls. Sea Letters.", "No year"),
        ("A. Okoro. Counting gulls. Sea 1, 2 (2018); B. Lind, Sea 3, 4 (2019).", "more than one"),
        ("Okoro, A., Li, Bo., Ruiz, E., Vik, I. Counting gulls. Sea Letters, 2019.", "wrong place"),
        ("", "No title"),
    ],
)
def test_what_may_be_misread_is_said(entry, doubt):
    assert doubt in " ".join(read_printed(entry).doubts)


@pytest.fixture
def keep(workspace, monkeypatch):
    monkeypatch.setattr(arxiv, "PAUSE_SECONDS", 0)

    def keep(work):
        work = PrintedWork(work) if isinstance(work, str) else work
        (row,) = workspace.editing.importer.run(work.request()).details.rows
        return workspace.store.papers.one(row)

    return keep


HERONS = "Ada Test and Bo Lim. Counting herons from a boat."


def test_it_is_bookmarked_cited_as_printed_and_can_be_taken_back(keep, shell):
    kept = keep(ARTICLES[0])
    assert kept.bookmarked and kept.key == "okoro2019herons"
    assert shell("cite", kept.key, "--style", "apa").stdout.startswith(
        f"Okoro, A. B., & van Lind, B. (2019). {TITLE}. Sea Letters, 12(3), 45–67."
    )
    assert "a reference" in shell("imports").stdout


def test_filling_in_finds_it_by_title_and_first_author_and_keeps_its_venue(keep, shell, server):
    kept = keep(f"{HERONS} In Proceedings of the Shore Conference, pages 1–9, 2023.")
    other = keep("Ida Vik. Counting herons by night and day. Harbour Press, 1998.")
    found = [("2401.00001", "Counting Herons from a Boat"), ("2401.00002", other.title)]
    server.routes |= arxiv_api(
        [preprint(*one) | {"authors": ["Ada Test", "Bo Lim"]} for one in found]
    )
    said = shell("add", "--fill", code=1).stderr
    assert "1 filled in" in said and f"{other.key} from arXiv" in said and "first author" in said
    assert json.loads(shell("show", kept.key, "--json").stdout)["abstract"]
    entry = shell("cite", kept.key).stdout
    assert "Shore Conference" in entry and "2023" in entry and "1--9" in entry


def test_an_id_that_was_copied_from_another_entry_fills_in_nothing(keep, shell, server):
    kept = keep(f"{HERONS} arXiv preprint arXiv:2401.00002, 2024.")
    server.routes |= arxiv_api(
        [preprint("2401.00002", "Lamps of the North") | {"authors": ["Ida Vik"]}]
    )
    assert "is that of “Lamps of the North”" in shell("add", "--fill", code=1).stderr
    assert "Counting herons" in shell("show", kept.key).stdout


def test_a_later_download_joins_it_and_outranks_it(keep, shell, write):
    kept = keep(f"{HERONS} arXiv preprint, 2025.")
    accepted = paper("Heron00001", "Counting Herons from a Boat", "Tall.", ["Ada Test", "Bo Lim"])
    assert "0 added, 1 updated" in shell("import", write("a.json", [accepted])).output
    assert json.loads(shell("show", kept.id, "--json").stdout)["bookmarked"]
    assert "@inproceedings{test2026counting" in shell("cite", "Heron00001").stdout


def test_a_correction_is_what_is_kept(keep, shell):
    work = PrintedWork("[4] A. Okoro and B. Lind, Sea Lett. B 12, 45 (2019).")
    with pytest.raises(PaperReaderError, match="no title"):
        work.correct(work.bibtex)
    work.correct(work.bibtex.replace(",\n", ",\n  title = {Tall Birds},\n", 1))
    entry = shell("cite", keep(work).id).stdout
    assert "@article{okoro2019tall," in entry and "Tall Birds" in entry and "Sea Lett. B" in entry
