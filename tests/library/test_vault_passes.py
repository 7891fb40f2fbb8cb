"""Which notes a pass over a vault finds, names and writes."""

import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from paperreader import PaperReaderError
from paperreader.library.mirrors.bib.links import BibLinks
from paperreader.library.mirrors.vault import folder, update
from paperreader.library.mirrors.vault.vaults import Vaults
from paperreader.store.log.actions import Use
from paperreader.store.preferences import UNCLAIMED_LINKS
from paperreader.system.settings import Folders
from tests.store.stores import ADA, ARXIV, DOI, EVA, OTHER_TITLE, TITLE, Recorder, add_one, mark

NOTES = Path("notes")
NOTE, LAMPS = NOTES / "okorocounting.md", NOTES / "okoroold.md"


def vaults_of(store, pdfs=None):
    """A query here is a tag. `pdfs` has the path of each row's PDF."""
    pdfs = {} if pdfs is None else pdfs

    def matching(tag):
        if tag == "(":
            raise PaperReaderError("A bad query.")
        return [row for row, marks in store.marks.all().items() if tag in marks.tags]

    def papers(rows):
        found = store.papers.by_row(rows).items()
        return [
            replace(paper, pdf_paths=(pdfs[row],) if row in pdfs else ()) for row, paper in found
        ]

    views, files = (
        SimpleNamespace(matching=matching, papers=papers),
        SimpleNamespace(all=lambda: pdfs),
    )
    return Vaults(
        store, views, files, BibLinks(store, matching), Folders.find(store.database.path.parent)
    )


@pytest.fixture
def vaults(store):
    mark(store, add_one(store, authors=(ADA,), doi=DOI), note="First.")
    Path(".obsidian").mkdir()
    vaults = vaults_of(store)
    assert str(vaults.link(NOTES, "")) == "1 note added, 0 updated"
    return vaults


def names():
    return sorted(path.name for path in NOTES.iterdir())


def test_a_note_follows_marks_and_facts_and_its_key_is_filed(store, vaults):
    mark(store, 1, note="Second.")
    assert vaults.refresh() == [] and "Second." in NOTE.read_text()
    add_one(store, doi=DOI, year=2020)
    assert vaults.refresh() == [] and "year: 2020" in NOTE.read_text()
    assert store.keys.rows_of([NOTE.stem], Use.FILED) == {NOTE.stem: 1}


def test_a_pass_with_nothing_new_reads_no_note_and_stores_nothing(store, vaults, monkeypatch):
    monkeypatch.delattr(folder, "notes_in")
    monkeypatch.delattr(update, "rewrite")
    writes = store.database._connection().total_changes
    assert vaults.refresh() == [] and store.database._connection().total_changes == writes


def test_linking_again_looks_at_every_note_and_counts_what_it_did(store, vaults):
    NOTE.write_text(NOTE.read_text().replace("First.\n", ""))
    Path("archive").mkdir()
    moved = NOTE.rename("archive/herons.md")
    change = vaults.link(NOTES, "", progress := Recorder())
    assert str(change) == "0 notes added, 1 updated, 1 followed elsewhere in the vault"
    assert "First." in moved.read_text() and progress.steps == [("Writing notes", 0, 1)]


def test_a_bad_query_leaves_no_folder_and_a_missing_folder_is_a_warning(vaults):
    with pytest.raises(PaperReaderError, match="bad query"):
        vaults.link(Path("other"), "(")
    assert not Path("other").exists()
    shutil.rmtree(NOTES)
    (warning,) = vaults.refresh()
    assert "is not there. To stop updating it: paperreader vault --stop" in warning
    vaults.unlink(NOTES)
    assert vaults.refresh() == []
    with pytest.raises(PaperReaderError, match="not being kept up to date"):
        vaults.unlink(NOTES)


def test_a_deleted_note_stays_deleted_until_its_paper_changes(store, vaults):
    NOTE.unlink()
    add_one(store, OTHER_TITLE)
    assert vaults.refresh() == [] and names() == []
    mark(store, 1, note="Back.")
    assert vaults.refresh() == [] and names() == [NOTE.name]


def test_a_note_that_no_longer_matches_shrinks_and_grows_when_it_matches_again(store, vaults):
    mark(store, 1, tags=("a",))
    vaults.link(NOTES, "a")
    for marks, has_first, has_second in (
        ({"tags": (), "note": "Second."}, True, False),
        ({"note": ""}, False, False),
        ({"tags": ("a",), "note": "Second."}, False, True),
    ):
        mark(store, 1, **marks)
        vaults.refresh()
        assert ("First." in NOTE.read_text(), "Second." in NOTE.read_text()) == (
            has_first,
            has_second,
        )


@pytest.mark.parametrize("note", ["Second.", ""])
def test_a_note_without_its_markers_is_the_users(store, vaults, note):
    NOTE.write_text("All mine.")
    mark(store, 1, note=note)
    second = f"{NOTE.stem} (paperreader).md"
    warning = f"The vault has another file named after {NOTE.stem}. Its note is {second}."
    assert vaults.refresh() == [warning] * bool(note) and NOTE.read_text() == "All mine."
    assert names() == [second] * bool(note) + [NOTE.name]


def test_two_keys_that_make_one_name_get_two_files(store, vaults):
    for title, key in (("Ants", "a:b"), ("Bees", "A/b")):
        mark(store, add_one(store, title, key=key), bookmarked=True)
    assert len(vaults.refresh()) == 1 and names()[:2] == ["A_b (paperreader).md", "a_b.md"]


def test_of_two_copies_the_one_that_was_followed_stays_so(store, vaults):
    copy = Path(shutil.copy(NOTE, NOTES / "a.md"))
    add_one(store, OTHER_TITLE)
    mark(store, 1, note="Second.")
    vaults.refresh()
    assert "Second." in NOTE.read_text() and "Second." not in copy.read_text()


def test_a_note_that_comes_back_from_outside_is_brought_up_to_date(store, vaults):
    old = NOTE.read_text()
    mark(store, 1, note="Second.")
    vaults.refresh()
    NOTE.unlink()
    (NOTES / "old.md").write_text(old)
    vaults.refresh()
    assert "Second." in (NOTES / "old.md").read_text()


@pytest.mark.parametrize(
    ("theirs", "ours", "place", "is_shared"),
    [
        ({"doi": DOI}, {"doi": DOI, "title": OTHER_TITLE}, "notes/a.md", True),
        ({}, {}, "notes/a.md", True),
        ({"doi": DOI}, {}, NOTE, True),
        ({"doi": DOI}, {}, "notes/a.md", False),
        ({"doi": DOI}, {"doi": DOI}, "outside.md", False),
        ({"title": "Counting Sheep"}, {}, NOTE, False),
    ],
)
def test_another_librarys_note_is_shared_if_it_is_about_our_paper(
    store, new_store, theirs, ours, place, is_shared
):
    Path(".obsidian").mkdir()
    other = new_store("other")
    mark(other, add_one(other, authors=(ADA,), **theirs), note="Theirs.")
    vaults_of(other).link(NOTES, "")
    path = NOTE.rename(place)
    mark(store, add_one(store, authors=(ADA,), **ours), note="Ours.")
    change = vaults_of(store).link(NOTES, "")
    assert ("Ours." in path.read_text(), change.added) == (is_shared, not is_shared)
    assert "Theirs." in path.read_text() and bool(change.warnings) == (
        place == NOTE and not is_shared
    )


def test_our_note_is_known_by_the_ledger_whatever_its_properties_say(store):
    mark(store, add_one(store, authors=(ADA,)), note="First.")
    (vaults := vaults_of(store)).link(NOTES, "")
    NOTE.write_text(NOTE.read_text().replace(TITLE, "Mine").replace(ADA, "Eva Ruiz"))
    mark(store, 1, note="Second.")
    assert vaults.refresh() == [] and "Second." in NOTE.read_text()


def test_each_linked_folder_of_one_vault_has_its_own_note(store, vaults):
    assert vaults.link(Path("more"), "").added == 1


def test_a_note_that_cannot_be_written_or_read_is_a_warning(store, vaults, monkeypatch):
    NOTE.write_text(NOTE.read_text().replace("title:", "title: [", 1))
    mark(store, 1, note="Second.")
    with monkeypatch.context() as patch:
        patch.setattr("paperreader.library.mirrors.mirror._TRIES", 0)
        assert "keeps changing" in vaults.refresh()[0]
    assert "cannot be read, and were left" in vaults.refresh()[0] and "Second." in NOTE.read_text()


def test_a_link_of_format_3_is_claimed_once_and_its_deleted_notes_stay_deleted(store, vaults):
    mark(store, add_one(store, OTHER_TITLE, authors=(ADA,)), bookmarked=True)
    vaults.refresh()
    LAMPS.unlink()
    vaults.refresh()
    NOTE.write_text(NOTE.read_text().replace("First.\n", ""))
    assert vaults.claim_earlier_links() == [] and "First." not in NOTE.read_text()
    store.preferences.set(UNCLAIMED_LINKS, [*vaults.queries(), "/another"])
    assert vaults.claim_earlier_links() == [] and "First." in NOTE.read_text()
    assert names() == [NOTE.name] and store.preferences.get(UNCLAIMED_LINKS) == ["/another"]


@pytest.mark.parametrize(
    "cited", [f"Ada Okoro. {OTHER_TITLE}. Tides, 2020.", "Ada Okoro. A draft. arXiv:2699.00001."]
)
def test_links_follow_the_notes_of_the_papers_that_a_pdf_cites(store, monkeypatch, cited):
    texts = [
        ("reference", cited),
        ("reference", f"Ada Okoro. {TITLE}. Tides."),
        ("paragraph", "Ada Okoro. Eels. Tides."),
    ]
    document = SimpleNamespace(
        blocks=[SimpleNamespace(kind=kind, text=text) for kind, text in texts]
    )
    reader = SimpleNamespace(whole=lambda: document, close=lambda: None)
    monkeypatch.setattr(update, "PdfReader", lambda *_: reader)

    def links():
        assert vaults.refresh() == []
        return [line for line in NOTE.read_text().splitlines() if "[[" in line]

    for title in (TITLE, "Eels"):
        mark(store, add_one(store, title, authors=(ADA,)), bookmarked=True)
    lamps = add_one(store, OTHER_TITLE, authors=(ADA,), url=ARXIV)
    (vaults := vaults_of(store, pdfs := {})).link(NOTES, "")
    Path("a.pdf").touch()
    pdfs[1] = "a.pdf"
    assert links() == []
    mark(store, lamps, bookmarked=True)
    assert links() == [f"- [[okoroold]] {OTHER_TITLE}"]
    LAMPS.rename(NOTES / "Lamps.md")
    assert links() == [f"- [[Lamps]] {OTHER_TITLE}"]
    (NOTES / "Lamps.md").unlink()
    assert links() == []


def test_linking_again_mends_a_note_whose_paper_has_not_changed(vaults):
    NOTE.write_text(NOTE.read_text().replace("First.\n", ""))
    assert vaults.link(NOTES, "").updated == 1


def test_a_strangers_note_is_not_ours_just_because_its_id_is_in_our_ledger(store, new_store):
    mark(store, add_one(store, authors=(ADA,)), note="Ours.")
    (vaults := vaults_of(store)).link(NOTES, "")
    NOTE.unlink()
    other = new_store("other")
    mark(other, add_one(other, authors=(EVA,)), note="Theirs.")
    vaults_of(other).link(NOTES, "")
    mark(store, 1, note="Ours again.")
    vaults.refresh()
    assert "Ours again." in NOTE.read_text() and len(names()) == 2
