import pytest

from paperreader.store.matching.titles import is_revision

TITLE = "HeronNet: Counting Wading Birds from a Moving Boat"
FORUM = "https://openreview.net/forum?id=Heron00001"
FULL = {
    "title": TITLE,
    "authors": ["Ada Test", "Bo Sample"],
    "abstract": "Herons stand still.",
    "venue": "ICLR 2026 Oral",
    "url": FORUM,
}
ARXIV = "https://arxiv.org/abs/2699.00011"


def herons(library):
    return library.search("HeronNet OR wading OR Heron00001 OR 苍鹭")


@pytest.mark.parametrize("list_first", [False, True])
@pytest.mark.parametrize(
    "line",
    [
        f"- [{TITLE.upper()}]({ARXIV})",
        f"- [NeurIPS 2025] **{TITLE}**, A. Test et al. [[pdf]]({ARXIV})",
        f"- [Counting Wading Birds from a Moving Boat]({ARXIV})",
        f"- [HeronNet: Counting a Wading Bird from Moving Boats]({ARXIV})",
        f"- [HeronNet]({FORUM}) - the one with the boat",
        f"- [在行驶的船上数苍鹭]({FORUM})",
        f"- {FORUM.replace('forum', 'pdf')}",
    ],
)
def test_an_entry_and_its_paper_are_one_and_the_better_facts_stay(library, write, line, list_first):
    files = [write("full.json", [FULL]), write("list.md", line)]
    assert [library.import_file(one).added for one in files[:: -1 if list_first else 1]] == [1, 0]
    (paper,) = herons(library)
    assert (paper.id, paper.title, paper.url) == ("Heron00001", TITLE, FORUM)
    assert (paper.authors, paper.abstract) == (("Ada Test", "Bo Sample"), "Herons stand still.")
    assert (paper.venue, paper.year, paper.decision) == ("ICLR", 2026, "oral")


def test_a_link_that_was_copied_from_the_line_above_joins_nothing(library, write):
    text = f"- [{TITLE}]({ARXIV})\n- [A Cheap Sensor for Silted Harbours]({ARXIV})"
    report = library.import_file(write("list.md", text))
    assert report.added == 2 and "is left out" in report.remarks[0]
    assert [one.url for one in library.search("silted")] == [None]


@pytest.mark.parametrize(
    "titles", [("HeronNet", TITLE), (TITLE, "HeronNet"), (TITLE, "Birds Are Now Counted at Sea")]
)
def test_lists_agree_by_a_link_and_keep_the_full_title(library, write, titles):
    for place, title in enumerate(titles):
        library.import_file(write(f"{place}.md", f"- [{title}]({ARXIV})"))
    assert [one.title for one in library.search("HeronNet OR birds")] == [TITLE]


def test_a_renamed_paper_is_found_by_its_link_and_named(library, write):
    library.import_file(write("full.json", [FULL]))
    report = library.import_file(write("list.md", f"- [An Avian Census Under Way at Sea]({FORUM})"))
    assert report.added == 0 and f"is taken for “{TITLE}”" in report.remarks[0]


def test_the_same_title_by_other_authors_is_another_paper(library, write):
    library.import_file(write("full.json", [FULL]))
    assert library.import_file(write("a.md", f"## {TITLE}\n\nAuthors: Eva Ruiz")).added == 1


def test_a_list_does_not_publish_the_users_own_preprint(library, write):
    entry = (
        f"@misc{{mine, title={{{TITLE}}}, author={{Test, Ada}}, year=2025, "
        "eprint={2699.00011}, archiveprefix={arXiv}}"
    )
    library.import_file(write("own.bib", entry))
    before = library.cite(["mine"], "apa")
    assert library.import_file(write("a.md", f"- [ICML 2026] [{TITLE}]({ARXIV})")).added == 0
    assert library.cite(["mine"], "apa") == before


def test_a_sites_number_is_filled_in_by_its_download(library, write):
    library.import_file(write("a.txt", "https://iclr.cc/virtual/2026/poster/77"))
    event = {"id": 77, "name": TITLE, "authors": [], "eventtype": "Poster", "paper_url": FORUM}
    site = write("iclr-2026-orals-posters.json", {"count": 1, "results": [event]})
    assert library.import_file(site).added == 0
    assert library.get("Heron00001").title == TITLE


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("HeronNet: Counting Wading Birds From Moving Boats", True),
        ("HeronNet: Counting Wadding Birds from a Moving Boat", True),
        ("HeronNet: Reliably Counting Wading Birds from a Boat", True),
        ("HeronNet 2: Counting Wading Birds from a Moving Boat", False),
        ("EgretNet: Counting Wading Birds from a Moving Boat", False),
        ("Counting Wading Birds from a Moving Train", False),
        ("Counting Wading Birds from a Moving Boat", True),
        ("Counted Wading Birds from Boats", False),
        ("HeronNet: A Dataset of Rivers", False),
        ("HeronNet: Counting Wading Birds without a Moving Boat", False),
    ],
)
def test_a_small_revision_of_a_title(other, is_same):
    assert is_revision(TITLE, other) == is_revision(other, TITLE) == is_same
