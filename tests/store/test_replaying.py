"""Taking back imports and removals, straight on a store."""

import pytest

from paperreader.domain.marks import Marks
from paperreader.domain.records import Batch, PdfFile, Record, Trust
from paperreader.store.history import Fate
from paperreader.store.intake import add_batches
from paperreader.store.log.actions import AddAlias, Remove, SetMark, Use, UseKey
from paperreader.store.preferences import PAIRING, UNSETTLED
from paperreader.store.replaying import note_unsettled, replay
from paperreader.text.identifiers import Kind
from tests.store.stores import (
    ABSTRACT,
    ARXIV,
    DOI,
    FORUM,
    OTHER_ABSTRACT,
    OTHER_DOI,
    OTHER_TITLE,
    TITLE,
    add,
    add_one,
    bring_back,
    last_cause,
    mark,
    paper,
    remove,
    revisions,
    take_back,
    titles,
)


def replay_all(store):
    with store.database.transaction():
        replay(store, range(store.papers.next_row()))


def test_an_untouched_paper_goes_with_all_that_its_import_brought(store):
    record = Record(
        paper(TITLE, marks=Marks(note="From the file.")), pdfs=(PdfFile("one", "/a.pdf"),)
    )
    add(store, record, etags={"https://example.org": "1"})
    assert store.downloads.etags()
    before = revisions(store)
    assert take_back(store, 1) == {Fate.REMOVED: 1}
    for table in ("papers", "changes", "records", "pdf_places", "etags", "marks", "aliases"):
        assert store.database.all(f"SELECT * FROM {table}") == []
    assert store.log.causes()[0].is_undone
    assert all(new != old for new, old in zip(revisions(store), before, strict=True))


def test_a_marked_paper_stays_without_the_marks_of_its_import(store):
    add(store, paper(TITLE, marks=Marks(note="From the file.")), marks=Marks(tags=("group",)))
    mark(store, 1, read=True, progress=5)
    assert take_back(store, 1) == {Fate.KEPT: 1}
    assert store.papers.one(1).marks == Marks(read=True, progress=5)


def test_a_later_import_is_reverted_and_only_changed_papers_are_indexed_again(store):
    add(store, paper(TITLE, area="birds"), paper(OTHER_TITLE))
    add(store, paper(TITLE, area="boats"), paper(OTHER_TITLE))
    before = store.papers.revision()
    assert take_back(store, 2) == {Fate.REVERTED: 2}
    assert store.papers.one(1).area == "birds" and store.papers.changed_since(before) == [1]


def test_a_replay_that_changes_nothing_keeps_the_revision_and_the_log(store):
    mark(store, add_one(store), note="Mine.")
    before = store.papers.revision(), store.log.of_row(1)
    replay_all(store)
    assert (store.papers.revision(), store.log.of_row(1)) == before


@pytest.mark.parametrize("is_marked", [False, True])
def test_a_paper_that_was_imported_since_keeps_its_row_and_its_marks(store, is_marked):
    add_one(store, area="birds", doi=DOI)
    mark(store, 1, bookmarked=is_marked)
    add_one(store, year=2020)
    assert take_back(store, 1) == {Fate.IMPORTED_SINCE: 1}
    found = store.papers.one(1)
    assert (found.area, found.year, found.bookmarked) == (None, 2020, is_marked)
    assert (found.id == DOI) == is_marked  # the user may have noted it


def test_a_paper_that_a_later_import_tagged_goes_only_with_that_one(store):
    add_one(store, doi=DOI)
    add_batches(
        store, [Batch("file:/list", Trust.FILE, [], present=[DOI])], marks=Marks(tags=("a",))
    )
    assert take_back(store, 1) == {Fate.IMPORTED_SINCE: 1} and store.papers.one(1).tags == ("a",)
    assert take_back(store, 2) == {Fate.REMOVED: 1} and titles(store) == []


def test_papers_that_are_split_get_their_own_rows_marks_and_ids(store):
    first, second = add_one(store, url=ARXIV), add_one(store, OTHER_TITLE, doi=DOI)
    mark(store, first, note="Herons.")
    mark(store, second, note="Lamps.")
    add_one(store, url=ARXIV, doi=DOI)
    (joined,) = store.papers.at([first, second])
    assert joined.note == "Herons.\n\nLamps." and joined.id == DOI
    take_back(store, 3)
    found = [(paper.id, paper.note) for paper in store.papers.at([first, second])]
    assert found == [("2699.00001", "Herons."), (DOI, "Lamps.")]


def test_a_record_that_is_split_off_does_not_take_the_row_of_an_older_paper(store):
    add_one(store, "", abstract=ABSTRACT)
    add_one(store, abstract=ABSTRACT)
    add(store, paper(TITLE), marks=Marks(tags=("by-title",)))
    take_back(store, 2)
    assert [(paper.source_title, paper.tags) for paper in store.papers.at([1, 2])] == [
        ("", ()),
        (TITLE, ("by-title",)),
    ]


def test_a_paper_whose_first_record_is_gone_keeps_its_row_beside_others(store):
    add_one(store, doi=DOI)
    add_one(store, OTHER_TITLE)
    add_one(store, doi=DOI, year=2020)
    take_back(store, 1)
    assert store.papers.find(DOI) == 1


def test_each_import_is_matched_on_its_own_in_a_replay(store):
    for title in (TITLE, OTHER_TITLE):
        add(store, paper(title, abstract=ABSTRACT), origin="file:/same.json")
    replay_all(store)
    assert titles(store) == [OTHER_TITLE]


def test_a_replay_takes_in_a_paper_that_it_meets_only_now(store):
    add(store, paper(TITLE, abstract=OTHER_ABSTRACT, doi=DOI))
    add(store, paper(OTHER_TITLE, doi=DOI))
    later = add_one(store, "Counting Sheep")
    assert store.keys.current(later) == "papercounting"
    take_back(store, 2)
    assert store.keys.current_of([1, later]) == {1: "papercounting", later: "papercountingsheep"}


def test_half_a_record_goes_with_its_other_half(store):
    halves = [Record(half, events=("site:7",)) for half in (paper(abstract=ABSTRACT), paper(TITLE))]
    add(store, Record(paper(OTHER_TITLE), events=("site:8",)), halves[1])
    add(store, Record(paper(OTHER_TITLE), events=("site:8",)), halves[0])
    assert store.papers.one(2).abstract == ABSTRACT
    take_back(store, 1)
    assert titles(store) == [OTHER_TITLE]


def test_an_id_becomes_the_main_one_only_if_none_is_better(store):
    for row, alias in (
        (add_one(store, url=FORUM), "10.5555/a"),
        (add_one(store, OTHER_TITLE, doi=DOI), OTHER_DOI),
    ):
        store.log.write(store.log.now().change(AddAlias(Kind.DOI, alias, is_main=True)), row)
    replay_all(store)
    assert store.papers.ids([1, 2]) == {1: "Heron00001", 2: OTHER_DOI}


def test_a_removal_outlasts_a_replay_until_it_is_taken_back(store):
    add(store, paper(TITLE), etags={"https://example.org": "1"})
    mark(store, 1, note="Mine.")
    store.keys.hand_out([1], Use.CITED)
    found, before = store.papers.one(1), revisions(store)
    removal = remove(store, 1)
    assert all(new != old for new, old in zip(revisions(store), before, strict=True))
    assert (titles(store), store.downloads.etags(), store.log.causes()[-1].outcome) == (
        [],
        {},
        "1 paper removed",
    )
    assert store.database.value("SELECT typeof(body) FROM records") == "blob"
    replay_all(store)
    assert titles(store) == []
    assert bring_back(store, removal) == [1] and store.papers.one(1) == found
    assert len(store.log.of_row(1)) == 3 and store.log.causes()[-1].is_undone


def test_a_paper_that_was_imported_again_joins_the_one_that_is_brought_back(store):
    mark(store, add_one(store), note="First.")
    removal = remove(store, 1)
    mark(store, add_one(store), note="Second.")
    replay_all(store)
    assert store.papers.one(2).note == "Second."
    assert bring_back(store, removal) == [1] and store.papers.one(1).note == "First.\n\nSecond."


@pytest.mark.parametrize("is_wanted", [True, False])
def test_a_removal_does_not_take_a_wanted_paper_that_its_own_has_joined_since(store, is_wanted):
    add_one(store, venue="ICLR")  # only this keeps the next two apart
    kept, copy = add_one(store, area="birds"), add_one(store, venue="ICML")
    mark(store, kept, bookmarked=is_wanted)
    remove(store, copy)
    take_back(store, 1)
    assert [paper.bookmarked for paper in store.papers.at([kept, copy])] == [True] * is_wanted
    logged = store.log.of_rows([kept, copy])
    assert any(isinstance(change.action, Remove) for change in logged) != is_wanted


def test_a_later_removal_of_its_copy_does_not_take_a_paper_that_is_brought_back(store):
    first = remove(store, add_one(store))
    remove(store, add_one(store))
    assert bring_back(store, first) == [1] and titles(store) == [TITLE]


def test_a_replay_clears_the_doubt_about_its_own_papers(store):
    rows = [add_one(store), add_one(store, OTHER_TITLE)]
    note_unsettled(store, rows)
    assert store.preferences.get(UNSETTLED) == rows
    take_back(store, last_cause(store))
    assert store.preferences.get(UNSETTLED) == rows[:1]


def test_a_cited_key_waits_through_any_number_of_replays(store):
    store.keys.hand_out([add_one(store, doi=DOI)], Use.FIXED)
    take_back(store, 1)
    replay_all(store)
    assert store.keys.current(add_one(store, doi=DOI, year=2020)) == "papercounting"


def test_another_devices_key_does_not_wait_here(store):
    store.preferences.set(PAIRING, {"device": "here"})
    theirs = store.log.now().change(UseKey("theirs", Use.FIXED))._replace(parcel="1/desk")
    store.log.write(theirs, add_one(store))
    take_back(store, 1)
    assert not store.keys.has_reserved()


def test_a_mark_that_arrives_after_a_removal_is_there_when_the_paper_returns(store):
    removal = remove(store, add_one(store, doi=DOI))
    store.log.write(store.log.now().change(SetMark("read", True)), 1, DOI)
    replay_all(store)
    assert bring_back(store, removal) == [1] and store.marks.of(1).read


def test_a_kept_paper_keeps_the_pdf_of_its_import(store):
    add(store, Record(paper(TITLE), pdfs=(PdfFile("one", "/a.pdf"),)))
    mark(store, 1, bookmarked=True)
    take_back(store, 1)
    assert [pdf.paths for pdf in store.attachments.all()] == [["/a.pdf"]]


def test_a_paper_that_is_split_off_meets_one_that_was_never_its_neighbour(store):
    add_one(store, doi=DOI)
    add_one(store, "Old Lamps", doi=DOI)
    add_one(store, doi=DOI)
    later = add_one(store, "Old Boats")
    mark(store, later, note="Mine.")
    take_back(store, 3)
    assert store.keys.current_of([1, later]) == {1: "paperold", later: "paperoldboats"}
    assert store.marks.of(later).note == "Mine."
