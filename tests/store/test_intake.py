"""What an import stores, and what its report says."""

import pytest

from paperreader.domain.events import Event
from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Marks, Other
from paperreader.domain.records import INBOX, PdfFile, Record, Skip, Trust
from paperreader.store.intake import add_batches, attach
from paperreader.store.preferences import NEWS
from tests.store.stores import (
    ABSTRACT,
    ADA,
    ARXIV,
    DOI,
    OTHER_ABSTRACT,
    OTHER_TITLE,
    TITLE,
    Recorder,
    add,
    add_one,
    batch,
    entry,
    listed,
    mark,
    paper,
    revisions,
    titles,
)

BY_ARXIV, BY_DOI, BY_BOTH = (
    paper(TITLE, url=ARXIV),
    paper(OTHER_TITLE, doi=DOI),
    paper(TITLE, url=ARXIV, doi=DOI),
)
PREPRINT, PUBLISHED = paper(TITLE, url=ARXIV), paper(TITLE, venue="ICLR", year=2026)
HALVES = [
    Record(half, "here", events=("site:7",)) for half in (paper(abstract=ABSTRACT), paper(TITLE))
]
UNRELATED = Record(paper(OTHER_TITLE), events=("site:8",))
SENTENCE = Highlight("a", "Herons stand still.", 1)


def with_pdf(record, digest="one", path="/a.pdf"):
    return record._replace(pdfs=(PdfFile(digest, path),))


def first_page(digest):
    return with_pdf(listed(TITLE), digest, f"/{digest}.pdf")._replace(is_first_page=True)


@pytest.mark.parametrize(
    ("known", "new", "counts", "remark"),
    [
        ([], [paper(TITLE), Skip("line 2", "no title")], (1, 0, 0, 1), ""),
        (
            [],
            [Record(paper(TITLE), "line 1", remark="it is odd")],
            (1, 0, 0, 0),
            "line 1: it is odd.",
        ),
        ([paper(TITLE)], [paper(TITLE)], (0, 0, 1, 0), ""),
        ([paper(TITLE)], [paper(TITLE, year=2020)], (0, 1, 0, 0), ""),
        ([paper(TITLE)], [paper(TITLE, marks=Marks(note="New."))], (0, 1, 0, 0), ""),
        (
            [paper(TITLE, marks=Marks(note="Old."))],
            [paper(TITLE, marks=Marks(note="Old."))],
            (0, 0, 1, 0),
            "",
        ),
        ([paper(TITLE)], [with_pdf(Record(paper(TITLE)))], (0, 1, 0, 0), ""),
        ([with_pdf(Record(paper(TITLE)))], [with_pdf(Record(paper(TITLE)))], (0, 0, 1, 0), ""),
        (
            [with_pdf(Record(paper(TITLE)))],
            [with_pdf(Record(paper(TITLE)), path="/b.pdf")],
            (0, 0, 1, 0),
            "Found again in a new place: b.pdf.",
        ),
        (
            [],
            [paper(TITLE), paper(TITLE, year=2020)],
            (1, 1, 0, 0),
            f"“{TITLE}” is merged with papercounting",
        ),
        (
            [paper(TITLE)],
            [paper(TITLE, key="mine", entry=entry("mine"))],
            (0, 1, 0, 0),
            "mine is merged with papercounting",
        ),
        (
            [paper(TITLE, key="mine")],
            [paper(TITLE, key="mine", entry=entry("mine"))],
            (0, 1, 0, 0),
            "",
        ),
        (
            [],
            [
                listed(TITLE)._replace(place="a.md, line 1"),
                listed(TITLE)._replace(place="a.md, line 5"),
                listed(TITLE)._replace(line=9),
            ],
            (1, 0, 2, 0),
            "and so merged: a.md, line 5, 9.",
        ),
        (
            [],
            [listed(TITLE, url=ARXIV), listed("HeronNet", url=ARXIV)],
            (1, 0, 1, 0),
            "“HeronNet” is merged with",
        ),
        ([BY_ARXIV, BY_DOI], [BY_BOTH], (0, 1, 0, 0), "are one paper; they are merged"),
        ([BY_ARXIV], [BY_DOI, BY_BOTH], (0, 2, 0, 0), "are one paper; they are merged"),
        ([BY_DOI], [BY_ARXIV, BY_BOTH], (0, 2, 0, 0), "are one paper; they are merged"),
        ([], [BY_ARXIV, BY_DOI, BY_BOTH], (1, 2, 0, 0), "are one paper; they are merged"),
        (
            [paper(TITLE)],
            [BY_DOI, paper(TITLE, doi=DOI, authors=(ADA,))],
            (0, 2, 0, 0),
            "are one paper",
        ),
        ([PREPRINT], [PUBLISHED], (0, 1, 0, 0), "and cited as published"),
        ([PUBLISHED], [PREPRINT], (0, 1, 0, 0), "and cited as published"),
        ([PUBLISHED], [Record(PREPRINT, is_list_entry=True)], (0, 1, 0, 0), ""),
        ([PREPRINT], [PREPRINT], (0, 0, 1, 0), ""),
        (
            [],
            [first_page("one"), first_page("two")],
            (1, 1, 0, 0),
            "it is another copy or version of",
        ),
        ([], [paper(TITLE), first_page("one")], (1, 1, 0, 0), ""),
        ([], HALVES, (1, 0, 0, 0), ""),
        ([paper(TITLE)], HALVES, (0, 1, 0, 0), ""),
        (
            [paper(TITLE)],
            [*HALVES[:1], HALVES[1]._replace(paper=paper(TITLE, year=2020))],
            (0, 1, 0, 0),
            "",
        ),
        (HALVES, HALVES, (0, 0, 1, 0), ""),
        ([UNRELATED], [UNRELATED, *HALVES], (1, 0, 1, 0), ""),
        ([], [UNRELATED, HALVES[0]], (1, 0, 0, 1), ""),
        ([], [paper(OTHER_TITLE), HALVES[0]], (2, 0, 0, 0), ""),
        ([], [UNRELATED, paper(abstract=ABSTRACT)], (2, 0, 0, 0), ""),
        ([], [UNRELATED, listed(url=ARXIV)._replace(events=("site:7",))], (2, 0, 0, 0), ""),
    ],
)
def test_each_record_counts_once_and_merges_are_told(store, known, new, counts, remark):
    add(store, *known)
    report = add(store, *new)
    assert (report.added, report.updated, report.unchanged, len(report.skipped)) == counts
    assert [remark in text for text in report.remarks] == ([True] if remark else [])
    assert list(store.papers.ids(report.details.rows)) == report.details.rows
    assert store.log.causes()[-1].outcome == str(report)


def test_the_details_show_the_first_papers_and_the_unused_columns(store):
    add_one(store)
    new = [
        Record(paper(TITLE), unused={"stars": 3}),
        paper(OTHER_TITLE),
        paper("Eels", authors=(ADA,)),
    ]
    report = add(store, *new, remarks=["A word on the file."])
    first = [(paper.title, is_new) for paper, is_new in report.details.first]
    assert first == [(TITLE, False), (OTHER_TITLE, True), ("Eels", True)]
    assert (report.details.number, report.details.bare, report.details.unused) == (
        2,
        1,
        {"stars": 1},
    )
    assert report.remarks == ["A word on the file."]
    assert store.records.of_action(store.log.of_row(1)[-1].action).record.unused == {"stars": 3}


def test_a_long_import_shows_its_progress_now_and_then(store):
    add(store, *[paper(TITLE)] * 501, progress=(progress := Recorder()), origin="file:/a")
    storing = [("Storing", done, 501) for done in (0, 250, 500)]
    assert progress.steps == [("Reading: 500 papers", 0, None), *storing]


def test_a_trial_reports_the_same_and_stores_nothing(store):
    trial = add_batches(store, [batch(paper(TITLE))], is_trial=True)
    assert titles(store) == [] and trial == add(store, paper(TITLE))


@pytest.mark.parametrize(
    ("origins", "subject"),
    [
        (["file:/papers/a.bib", "site:a/b"], "a.bib, site:a/b"),
        (["links:arxiv", "links:doi"], "links"),
    ],
)
def test_an_import_is_listed_under_its_files(store, origins, subject):
    add_batches(store, [batch(origin=origin) for origin in origins])
    assert store.log.causes()[0].subject == subject


def test_the_starter_papers_are_no_import_and_no_news(store):
    add(store, paper(TITLE), trust=Trust.STARTER)
    assert store.log.causes() == [] and not store.papers.newest()


@pytest.mark.parametrize(
    ("is_bookmarked", "title", "origin", "is_news"),
    [
        (True, OTHER_TITLE, "", True),
        (False, OTHER_TITLE, "", False),
        (True, TITLE, "", False),
        (True, OTHER_TITLE, INBOX, False),
    ],
)
def test_new_papers_are_ranked_for_a_user_with_bookmarks(
    store, is_bookmarked, title, origin, is_news
):
    mark(store, add_one(store), bookmarked=is_bookmarked)
    before = store.marks.revision()
    add(store, paper(title), origin=origin)
    assert store.preferences.get(NEWS) == is_news
    assert (store.marks.revision() != before) == (title == TITLE)


@pytest.mark.parametrize(
    ("is_kept", "new", "count"), [(True, PUBLISHED, 1), (False, PUBLISHED, 0), (True, PREPRINT, 0)]
)
def test_the_acceptance_of_a_kept_preprint_is_told(store, is_kept, new, count):
    add(store, PREPRINT, marks=Marks(bookmarked=is_kept))
    told = f"“{TITLE}”, which you kept as a preprint, was accepted: ICLR 2026."
    assert add(store, new).acceptances == [told] * count


def test_papers_that_are_here_already_get_the_imports_marks(store):
    row = add_one(store, doi=DOI)
    report = add(store, present=[DOI, "unknown"], marks=Marks(tags=("group",)))
    assert (report.unchanged, report.details.rows, store.marks.of(row).tags) == (
        1,
        [row],
        ("group",),
    )


def test_a_record_that_its_origin_repeats_overrules_nothing(store):
    areas = []
    for origin, area in (
        ("a", "birds"),
        ("b", "boats"),
        ("a", "birds"),
        ("a", "eels"),
        ("a", "birds"),
    ):
        add(store, paper(TITLE, area=area), origin=origin)
        areas.append(store.papers.one(1).area)
    assert areas == ["birds", "boats", "boats", "eels", "birds"]


def test_a_better_source_that_agrees_is_not_overruled_later(store):
    for trust, area in ((Trust.FILE, "birds"), (Trust.CONFERENCE, "birds"), (Trust.FILE, "boats")):
        add(store, paper(TITLE, area=area), trust=trust)
    assert store.papers.one(1).area == "birds"


def test_the_names_in_a_sites_profiles_give_way_to_those_on_the_paper(store):
    add(
        store, paper(TITLE, doi=DOI, authors=("Ada O",)), origin="site:iclr", trust=Trust.CONFERENCE
    )
    add(store, paper(TITLE, doi=DOI, authors=(ADA,)), trust=Trust.REGISTRY)
    assert store.papers.one(1).authors == (ADA,)


@pytest.mark.parametrize(
    ("states_marks", "original", "note"),
    [(True, None, "Old."), (False, None, ""), (True, entry("a"), "")],
)
def test_only_our_own_tables_bring_a_deleted_note_back(store, states_marks, original, note):
    record = Record(
        paper(TITLE, marks=Marks(note="Old."), entry=original), states_marks=states_marks
    )
    add(store, record, origin="file:/a")
    mark(store, 1, note="")
    add(store, record, origin="file:/a")
    assert store.marks.of(1).note == note


def test_an_id_improves_and_the_old_ones_still_work(store):
    ids = []
    for facts in ({"title": ""}, {}, {"url": ARXIV}, {"doi": DOI}, {"url": ARXIV}):
        ids += store.papers.ids([add_one(store, abstract=ABSTRACT, **facts)]).values()
    assert ids[2:] == ["2699.00001", DOI, DOI] and ids[0] != ids[1]
    assert set(map(store.papers.find, ids)) == {1}


def test_a_paper_is_recognised_by_what_any_of_its_records_said(store):
    for facts in ({"doi": DOI}, {"doi": DOI, "abstract": OTHER_ABSTRACT}):
        add_one(store, **facts)
    assert add_one(store, "", abstract=OTHER_ABSTRACT) == 1


def test_namesakes_get_ids_of_their_own(store):
    add(store, *(paper("Preface", venue="Tides", year=year) for year in range(2000, 2012)))
    assert len(set(store.papers.ids(store.papers.rows()).values())) == 12


def test_a_colleagues_next_file_replaces_their_last(store):
    def theirs(paper, note=""):
        return Record(paper, theirs=Other("Bo", not note, note))

    mark(store, add_one(store, "Eels"), bookmarked=True)
    report = add(store, theirs(paper(TITLE)), theirs(paper(OTHER_TITLE), "Dull."), colleague="Bo")
    assert report.remarks == ["Under Bo's name: 2 papers."]
    assert add(store, theirs(paper(TITLE), "Good."), colleague="Bo").remarks == [
        "Under Bo's name: 1 paper, and 1 no longer."
    ]
    assert [store.marks.of(row).others for row in (2, 3)] == [(Other("Bo", False, "Good."),), ()]
    store.marks.change({1: lambda _: Marks()})
    assert store.marks.all().keys() == {2}
    add(store, colleague="Bo")
    assert store.marks.all() == {}


def test_a_colleagues_marks_on_two_copies_are_joined(store):
    given = [
        Record(BY_ARXIV, theirs=Other("Bo", True, "One.")),
        Record(BY_DOI, theirs=Other("Bo", False, "Two.")),
    ]
    (row,) = add(store, *given, BY_BOTH, colleague="Bo").details.rows
    assert store.marks.of(row).others == (Other("Bo", True, "One.\n\nTwo."),)


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_paper_that_left_the_programme_loses_its_slot(store, is_whole):
    poster = (Event("Posters", "2026-04-23T10:30"),)
    papers = [paper(title, posters=poster) for title in (TITLE, OTHER_TITLE)]
    options = {"origin": "site:iclr", "trust": Trust.CONFERENCE, "is_whole_programme": is_whole}
    add(store, *papers, paper("Eels"), **options)
    add(store, papers[0], progress=(progress := Recorder()), **options)
    assert [bool(paper.slots) for paper in store.papers.at([1, 2])] == [True, not is_whole]
    assert progress.notes == ["Gone from the programme, and so without a slot: 1 paper."] * is_whole


def test_a_pdfs_highlights_come_in_once_and_not_after_they_were_removed(store):
    pdf = PdfFile("one", "/a.pdf", (SENTENCE,))
    record = Record(paper(TITLE), pdfs=(pdf,))
    remarks = [add(store, record, annotated=[pdf]).remarks for _ in range(2)]
    assert remarks == [["Brought in from PDFs: 1 highlight."], []]
    mark(store, 1, highlights=())
    assert add(store, record, annotated=[pdf]).remarks == [] and not store.marks.of(1).highlights


def test_a_pdf_that_has_moved_is_found_again(store, tmp_path):
    (copy := tmp_path / "copy.pdf").touch()
    add(store, with_pdf(Record(paper(TITLE))))
    before = store.papers.revision()
    assert add(store, pdfs=[PdfFile("one", str(copy))]).remarks == [
        "Found again in a new place: copy.pdf."
    ]
    assert store.papers.revision() != before
    for path in ("/b.pdf", str(copy)):
        assert add(store, pdfs=[PdfFile("one", path)]).remarks == []
    assert store.attachments.all()[0].paths == ["/b.pdf", str(copy)]


def test_an_attached_pdf_is_the_main_one_and_brings_its_highlights(store):
    row = add_one(store)
    before = revisions(store)
    with store.database.transaction():
        assert attach(store, row, PdfFile("mine", "/mine.pdf", (SENTENCE,))) == 2
    assert all(new != old for new, old in zip(revisions(store), before, strict=True))
    assert store.log.causes()[-1][3:5] == ("mine.pdf", "attached to papercounting")
    add(store, with_pdf(Record(paper(TITLE))))
    assert [(pdf.paths, pdf.is_chosen) for pdf in store.attachments.all()] == [
        (["/mine.pdf"], True),
        (["/a.pdf"], False),
    ]
    assert store.marks.of(row).highlights == (SENTENCE,)
