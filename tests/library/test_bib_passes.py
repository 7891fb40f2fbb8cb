"""What a pass over a linked .bib file adds, rewrites and removes, and which keys it agrees on."""

from pathlib import Path

import pytest

from paperreader import PaperReaderError
from paperreader.cite.bib_file import BibFile, checksum
from paperreader.domain.records import Trust
from paperreader.library.mirrors.bib import manuscripts, update
from paperreader.library.mirrors.bib.links import BibLinks
from paperreader.store.log.actions import Use
from paperreader.store.preferences import SIGNATURES, UNCLAIMED_LINKS
from tests.store.stores import ADA, DOI, OTHER_TITLE, TITLE, add, add_one, mark, paper

BIB, KEY = Path("refs.bib"), "okorocounting"


def links_of(store):
    return BibLinks(store, lambda _: store.papers.bookmarked())


def keep(store, title=TITLE, **facts):
    mark(store, row := add_one(store, title, authors=(ADA,), **facts), bookmarked=True)
    return row


def by_hand(key, title=TITLE):
    return f"@misc{{{key}, title = {{{title}}}, author = {{Okoro, Ada}}}}\n"


def keys_in(path=BIB):
    return [key for key, _ in BibFile(path.read_text()).keys]


def edit(old, new):
    assert old in BIB.read_text()
    BIB.write_text(BIB.read_text().replace(old, new))


@pytest.fixture(autouse=True)
def no_advice_on_missing_fields(monkeypatch):
    write = update.linked_entry
    monkeypatch.setattr(update, "linked_entry", lambda paper, _: write(paper, lambda _: None))


@pytest.fixture
def links(store):
    keep(store, doi=DOI)
    links = links_of(store)
    assert str(links.link(BIB, "")) == "1 added, 0 updated, 0 removed"
    return links


def test_entries_follow_the_library_and_only_those_asked_for_count_as_cited(store, links):
    keep(store, OTHER_TITLE)
    add_one(store, doi=DOI, year=2020)
    assert links.refresh() == [] and keys_in() == [KEY, "okoroold"] and "2020" in BIB.read_text()
    assert [list(store.keys.rows_of(keys_in(), use)) for use in (Use.FILED, Use.CITED)] == [
        keys_in(),
        [KEY],
    ]
    assert str(links.link(BIB, "")) == "0 added, 0 updated, 0 removed"


def test_a_pass_with_nothing_new_makes_no_entry_and_stores_nothing(store, links, monkeypatch):
    BIB.write_text(BIB.read_text() + by_hand("other", OTHER_TITLE))
    links.refresh()
    monkeypatch.delattr(update, "linked_entry")
    monkeypatch.setattr(store.database, "transaction", None)
    writes = store.database._connection().total_changes
    assert links.refresh() == [] and store.database._connection().total_changes == writes


def test_an_entry_that_the_user_edited_is_left(store, links):
    edit("Moving Boat", "Moving Boat, Again")
    before = BIB.read_text()
    add(store, paper(doi=DOI, year=2020), trust=Trust.EDIT)
    assert links.refresh() == [] and BIB.read_text() == before
    store.keys.choose(1, "second", Use.CITED)
    assert links.refresh() == [] and keys_in() == [KEY, "second"]


def test_an_entry_that_the_user_renamed_is_not_written_again(store, links):
    edit(f"{{{KEY},", "{mine,")
    assert links.refresh() == [f"{BIB.absolute()} already has {KEY}, as mine: cite it so there."]
    assert links.refresh() == [] and keys_in() == ["mine"] and store.keys.current(1) == "mine"


def test_a_paper_has_an_entry_under_each_key_that_was_handed_out(store, links):
    store.keys.choose(1, "second", Use.CITED)
    assert links.refresh() == [] and keys_in() == [KEY, "second"]


def test_a_second_copy_of_our_entry_is_removed(links):
    BIB.write_text(BIB.read_text() * 2)
    assert links.link(BIB, "").removed == 1 and keys_in() == [KEY]


def test_a_second_entry_of_the_users_under_one_key_counts_for_nothing(store):
    BIB.write_text(text := by_hand("mine") + by_hand("mine", OTHER_TITLE))
    keep(store)
    links_of(store).link(BIB, "")
    assert BIB.read_text() == text and store.keys.current(1) == "mine"


@pytest.mark.parametrize(
    ("prune", "text", "stays"),
    [(False, "", True), (True, "", False), (True, rf"\cite{{{KEY}}}", True)],
)
def test_pruning_removes_what_is_neither_wanted_nor_cited(store, links, prune, text, stays):
    keep(store, OTHER_TITLE)
    links.refresh()
    mark(store, 1, bookmarked=False)
    Path("main.tex").write_text(text)
    change = links.link(BIB, "", prune)
    assert keys_in() == [KEY] * stays + ["okoroold"] and len(change.warnings) == bool(text)


@pytest.mark.parametrize("was_cited", [False, True])
@pytest.mark.parametrize(
    ("text", "key", "warning"),
    [
        (by_hand("mine"), "mine", f"already has {KEY}, as mine"),
        (
            by_hand(KEY, "Counting Sheep"),
            "okorocountingwading",
            f"{KEY} is another paper. “{TITLE}” is now",
        ),
        (by_hand("other", OTHER_TITLE), KEY, ""),
        (by_hand(KEY) + by_hand("mine"), KEY, f"already has {KEY}, as mine"),
    ],
    ids=["another key", "another paper", "neither", "two keys"],
)
def test_the_files_keys_win(store, was_cited, text, key, warning):
    row = keep(store)
    store.keys.hand_out([row] * was_cited, Use.CITED)
    BIB.write_text(text)
    before = store.papers.revision()
    change = links_of(store).link(BIB, "")
    assert store.keys.current(row) == key and keys_in().count(key) == 1
    assert [warning in told for told in change.warnings] == [True] * bool(warning and was_cited)
    assert store.papers.changed_since(before) == [row] * (key != KEY)
    assert store.keys.rows_of([key], Use.FILED) == {key: row}


def test_a_paper_whose_key_is_barred_goes_by_another_that_it_has(store):
    row = keep(store)
    for key in ("first", "second"):
        store.keys.choose(row, key, Use.CITED)
    BIB.write_text(by_hand("first", OTHER_TITLE))
    links_of(store).link(BIB, "")
    assert keys_in() == ["first", "second"] and store.keys.current(row) == "second"


def test_a_key_of_any_linked_file_is_barred_everywhere(store):
    BIB.write_text(by_hand(KEY, "Counting Sheep") + by_hand("okoroold", "Old Sheep"))
    (links := links_of(store)).link(BIB, "")
    keep(store)
    links.link(Path("other.bib"), "")
    assert keys_in(Path("other.bib")) == ["okorocountingwading"]
    row = add_one(store, OTHER_TITLE, authors=(ADA,))
    assert links.assign_keys([row], Use.CITED) == [] and store.keys.fixed(row) == ["okorooldlamps"]


@pytest.mark.parametrize(("title", "is_same"), [(f"{TITLE} in Winter", True), (OTHER_TITLE, False)])
def test_the_users_own_entry_may_be_reworded(store, title, is_same):
    keep(store, key="mine")
    BIB.write_text(by_hand("mine", title))
    assert links_of(store).link(BIB, "").added == (not is_same)


def test_an_entry_is_matched_again_when_its_paper_arrives(store):
    BIB.write_text(by_hand("mine"))
    (links := links_of(store)).link(BIB, "")
    keep(store)
    assert links.refresh() == [] and keys_in() == ["mine"]


def test_an_entry_that_cannot_be_read_keeps_its_key_and_is_named(store, links):
    BIB.write_text(text := f"@article{{{KEY}, title = {{")
    (warning,) = links.refresh()
    assert f"The entry {KEY} in" in warning and BIB.read_text() == text


@pytest.mark.parametrize("is_paired", [False, True])
def test_only_a_paired_device_takes_over_an_entry(store, links, new_store, is_paired):
    other = new_store("other")
    other.preferences.set(SIGNATURES, store.preferences.get(SIGNATURES) * is_paired)
    keep(other, doi=DOI)
    assert links_of(other).link(BIB, "").warnings == []
    add(other, paper(doi=DOI, year=2020))
    assert links_of(other).refresh() == []
    add(other, paper(doi=DOI, year=2021), trust=Trust.EDIT)
    warnings = links_of(other).refresh()
    assert ("2021" in BIB.read_text(), len(warnings)) == (is_paired, not is_paired)
    assert links_of(other).refresh() == []


def test_a_paired_device_that_knows_less_leaves_the_entry(store, links, new_store):
    other = new_store("other")
    other.preferences.set(SIGNATURES, store.preferences.get(SIGNATURES))
    keep(other, doi=DOI, year=2020)
    assert str(links_of(other).link(BIB, "")) == "0 added, 0 updated, 0 removed"


@pytest.mark.parametrize(
    ("field", "is_ours"),
    [("ids = {old}", True), ("file = {/a.pdf}", True), ("volume = {3}", False)],
)
def test_an_entry_of_format_3_is_ours_if_it_says_no_more_than_we_do(store, links, field, is_ours):
    (entry,) = BibFile(BIB.read_text()).marked
    text = entry.text.replace(",\n", f",\n  {field},\n", 1)
    BIB.unlink()
    store.preferences.set(UNCLAIMED_LINKS, list(links.queries()))
    assert links.claim_earlier_links() == [] and not BIB.exists()
    BIB.write_text(f"% paperreader {KEY} {checksum(text)}\n{text}\n")
    add_one(store, doi=DOI, area="birds")
    assert links.refresh() == [] and field in BIB.read_text()
    assert links.claim_earlier_links() == [] and (field not in BIB.read_text()) == is_ours


def test_a_link_that_is_stopped_is_not_claimed_later(store, links):
    store.preferences.set(UNCLAIMED_LINKS, list(links.queries()))
    links.unlink(BIB)
    assert store.preferences.get(UNCLAIMED_LINKS) == [] and links.queries() == {}


@pytest.mark.parametrize(
    ("name", "text", "is_refused"),
    [
        ("a.tex", "", True),
        ("a.bib", r"\documentclass{article}", True),
        ("a.bib", "@\0m\0", True),
        ("a.txt", "A letter.", True),
        ("a.bib", "A comment.", False),
        ("a.txt", "", False),
        ("a.txt", by_hand("a"), False),
    ],
)
def test_only_a_bibliography_is_linked(store, name, text, is_refused):
    Path(name).write_text(text)
    if is_refused:
        with pytest.raises(PaperReaderError, match=r"is not a \.bib file"):
            links_of(store).link(Path(name), "")
    else:
        links_of(store).link(Path(name), "")
    assert bool(links_of(store).queries()) != is_refused


@pytest.mark.parametrize(
    ("files", "is_cited"),
    [
        ({"bib/a.tex": r"\cite{other,Mine}"}, True),
        ({"bib/part/a.md": "See [@mine]."}, True),
        ({"bib/a.md": "It is mine"}, False),
        ({"bib/a.txt": "@mine"}, False),
        ({"bib/.old/a.md": "@mine"}, False),
        ({"bib/part/deep/a.md": "@mine"}, False),
        ({"paper/a.tex": r"\cite{mine} \bibliography{refs}"}, False),
        ({"paper/a.tex": r"\bibliography{../bib/refs}", "paper/b/c/d.tex": r"\cite{mine}"}, True),
    ],
    ids=str,
)
def test_the_manuscripts_of_a_file(tmp_path, files, is_cited):
    project = tmp_path / "a/b/c"
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    assert (
        list(manuscripts.cited_in_manuscripts(project / "bib/refs.bib", ["mine"]))
        == ["mine"] * is_cited
    )


def test_too_many_manuscripts_stop_the_pruning(monkeypatch):
    monkeypatch.setattr(manuscripts, "_MOST_MANUSCRIPTS", 1)
    for name in ("a.tex", "b.tex"):
        Path(name).touch()
    with pytest.raises(PaperReaderError, match="Nothing was removed"):
        manuscripts.cited_in_manuscripts(BIB, ["mine"])


def test_a_second_copy_of_another_librarys_entry_is_left(links, new_store):
    BIB.write_text(text := BIB.read_text() * 2)
    keep(other := new_store("other"), doi=DOI)
    assert links_of(other).link(BIB, "").removed == 0 and BIB.read_text() == text


def test_another_librarys_entry_gets_no_twin_under_our_second_key(links, new_store):
    keep(other := new_store("other"), doi=DOI)
    other.keys.choose(1, "second", Use.CITED)
    links_of(other).link(BIB, "")
    assert keys_in() == [KEY]


def test_another_librarys_entry_of_a_paper_that_is_not_here_is_left(store, links, new_store):
    (other := new_store("other")).preferences.set(SIGNATURES, store.preferences.get(SIGNATURES))
    assert str(links_of(other).link(BIB, "", prune=True)) == "0 added, 0 updated, 0 removed"


def test_a_key_that_two_files_give_to_two_papers_is_adopted_from_neither(store):
    (links := links_of(store)).link(other := Path("other.bib"), "")
    other.write_text(by_hand("mine", OTHER_TITLE))
    BIB.write_text(by_hand("mine"))
    row = keep(store)
    links.link(BIB, "")
    assert store.keys.current(row) == KEY and keys_in() == ["mine", KEY]


def test_other_peoples_entries_are_read_again_only_after_a_change(store, links, monkeypatch):
    BIB.write_text(BIB.read_text() + by_hand("other", OTHER_TITLE))
    links.refresh()
    monkeypatch.delattr("paperreader.library.mirrors.bib.survey.read_text")
    assert links.refresh() == []
