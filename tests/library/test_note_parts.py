"""The pieces of a vault's note: its properties, its marked parts, and who wrote which."""

import os
from pathlib import Path

import pytest

from paperreader import PaperReaderError
from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Marks
from paperreader.library.mirrors.authorship import Authorship
from paperreader.library.mirrors.mirror import read_text, rewrite
from paperreader.library.mirrors.vault import contents, folder, front_matter
from paperreader.library.mirrors.vault.front_matter import PropertyHistory, UnreadableError
from paperreader.library.mirrors.vault.note_file import NoteFile, fact_checksum, line_checksum
from paperreader.library.mirrors.vault.revising import Revision
from paperreader.store.preferences import SIGNATURES
from tests.store.stores import ADA, ARXIV, DOI, EVA, OTHER_ARXIV, OTHER_TITLE, TITLE, add_one, paper

OURS = {"title: Old", "tags: old", "tags: kept", "authors: Old"}
HISTORY = PropertyHistory(OURS, {*OURS, "tags: off", "year: 2020"})


@pytest.mark.parametrize(
    ("text", "properties", "result"),
    [
        ("", {"title": "New", "venue": "", "tags": []}, 'title: "New"\n'),
        ("# only a comment\n", {"title": "New"}, '# only a comment\ntitle: "New"\n'),
        ("", {"year": 2020}, None),
        ("title: Old # why\nmine: 1\n", {"title": "New"}, 'title: "New" # why\nmine: 1\n'),
        ("title: Old\n", {"title": "Old"}, None),
        ("title: Old\n", {"title": ""}, "title:\n"),
        ("year:\n", {"year": 2021}, "year: 2021\n"),
        ("title: Mine\n", {"title": "New"}, None),
        ("title: &name Old\n", {"title": "New"}, None),
        ("mine: &name Old\ntitle: *name\n", {"title": "New"}, None),
        ("title: >-\n  Old\n", {"title": "New"}, None),
        ("title: {a: b}\n", {"title": "New"}, None),
        ("authors: [Old]\n", {"authors": ["B", "Old"]}, 'authors:\n  - "B"\n  - "Old"\n'),
        (
            "tags: [old, 'mine', kept]\n",
            {"tags": ["kept", "off", "new"]},
            'tags:\n  - \'mine\'\n  - "kept"\n  - "new"\n',
        ),
        ("tags: [mine]\n", {"tags": ["mine"]}, None),
        ("tags:\n- old\n# why\nmine: 1\n", {"tags": ["new"]}, 'tags:\n  - "new"\n# why\nmine: 1\n'),
        ("tags:\n- old # why\n- kept\n", {"tags": ["new"]}, None),
        ("tags: [old, [a]]\n", {"tags": ["new"]}, None),
    ],
)
def test_only_our_own_values_are_changed(text, properties, result):
    assert front_matter.revised(text, properties, HISTORY) == (text if result is None else result)


@pytest.mark.parametrize("text", ["a: [\n", "- a\n", "{a: b}\n", "words\n", "  a: b\n"])
def test_properties_that_cannot_be_edited_safely_are_refused(text):
    with pytest.raises(UnreadableError):
        front_matter.revised(text, {"title": "New"}, HISTORY)


def test_the_values_of_properties_are_read_as_text():
    text = "---\na: 1\nb: [x, [y]]\nc:\n[d]: e\n---\n"
    assert NoteFile(text).properties() == {"a": ["1"], "b": ["x"], "c": []}
    assert NoteFile("---\n---\n").properties() == NoteFile("a: 1").properties() == {}


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("\ufeff", '\ufeff---\ntitle: "New"\n---\n'),
        ("---\r\na: 1\r\n---\r\nMine.", '---\r\na: 1\r\ntitle: "New"\r\n---\r\nMine.'),
        ("---\r\ntitle: Mine\n---\r\n", "---\r\ntitle: Mine\n---\r\n"),
    ],
)
def test_properties_keep_the_files_line_ends(text, result):
    (note := NoteFile(text)).set_properties({"title": "New"}, HISTORY)
    assert str(note) == result


@pytest.mark.parametrize(
    ("tag", "spelt"),
    [
        ("c++", "cplusplus"),
        ("a/b_c", "a/b_c"),
        ("a=b", "a-b"),
        ("海，带", "海-带"),
        ("2026", "_2026"),
        ("★", "★"),
    ],
)
def test_a_tag_is_spelt_as_obsidian_allows(tag, spelt):
    assert contents.obsidian_tag(tag) == spelt


def test_a_papers_properties_and_lines():
    highlights = Highlight("a", "One."), Highlight("b", "Two.", 3, section="Methods")
    given = paper(
        "[[Herons]]",
        venue="[Tides]",
        url=ARXIV,
        pdf_url="file:/a",
        marks=Marks(highlights=highlights),
    )
    values = contents.properties_of(given)
    assert [values[name] for name in ("title", "venue", "year", "links")] == [
        "“[[Herons]]”",
        "[Tides]",
        "",
        [ARXIV],
    ]
    assert contents.properties_of(paper(year=2020))["year"] == 2020
    assert list(filter(None, contents.lines_of(given, [("a", "Lamps")]))) == [
        "## Highlights",
        "### Abstract",
        "> One. (abstract)",
        "### Methods",
        "> Two. (p. 3)",
        "## Cites",
        "- [[a]] Lamps",
    ]


def test_the_gist_of_a_line_lacks_only_a_quotations_page():
    lines = ["> A \\* b (p. 3)", "> A (b) c", "A (b)"]
    assert list(map(contents.gist_of, lines)) == [">A*b", ">A(b)c", "A(b)"]


class Writer:
    """A library with one paper, which writes its part of a note."""

    def __init__(self, store, *signatures):
        store.preferences.set(SIGNATURES, list(signatures))
        self.store, self.row = store, add_one(store, doi=DOI)

    def revision(self, text, lines, tags=(), title="Herons"):
        self.note, properties = NoteFile(text), {"title": title, "tags": list(tags)}
        return Revision(Authorship(self.store, "vault"), self.note, self.row, properties, lines)

    def write(self, text, *lines, **properties):
        self.revision(text, lines, **properties).write(DOI)
        return str(self.note)


@pytest.fixture
def ours(store):
    return Writer(store, "aaaaaaaa")


@pytest.fixture
def paired(new_store):
    return Writer(new_store("paired"), "aaaaaaaa")


@pytest.fixture
def stranger(new_store):
    return Writer(new_store("stranger"), "bbbbbbbb")


def said(text):
    return [[line.strip() for line in part.lines if line.strip()] for part in NoteFile(text).parts]


def tags_of(text):
    return NoteFile(text).properties()["tags"]


def test_our_lines_are_replaced_and_the_users_stay_in_their_places(ours):
    text = ours.write("", "One.", "Two.", "Three.", tags=["a"])
    assert ours.write(text, "One.", "Two.", "Three.", tags=["a"]) == text
    text = text.replace("One.\n", "First.\nOne.\nMine.\n").replace("Three.\n", "Three.\n## Last\n")
    text = ours.write(text, "One.", "Three.", "Four.", tags=["b"], title="New")
    assert said(text) == [["First.", "One.", "Mine.", "Three.", "Four.", "## Last"]]
    assert NoteFile(text).properties() == {"title": ["New"], "tags": ["b"]}


def test_an_old_version_of_a_note_that_comes_back_is_still_ours(ours):
    old = ours.write("", "One.")
    ours.write(old, "Two.")
    assert said(ours.write(old, "Three.")) == [["Three."]]


def test_what_a_paired_device_wrote_stays_and_is_still_its_own(ours, paired):
    text = ours.write(paired.write("", "Theirs.", tags=["theirs"]), "Ours.", tags=["ours"])
    text = ours.write(text)
    assert (said(text), tags_of(text)) == ([["Theirs."]], ["theirs"])
    text = paired.write(text)
    assert (said(text), tags_of(text)) == ([[]], [])


def test_a_line_that_both_devices_have_is_written_once_and_either_may_delete_it(ours, paired):
    text = ours.write(paired.write("", "Both.", "> Words (p. 3)"), "Both.", "> Words (p. 4)")
    assert said(text) == [["Both.", "> Words (p. 3)"]]
    assert said(ours.write(text)) == [["> Words (p. 3)"]]


def test_the_parts_of_two_devices_become_one_when_they_are_paired(ours, stranger):
    text = stranger.write(ours.write("", "Ours."), "Theirs.")
    assert said(text) == [["Ours."], ["Theirs."]]
    ours.store.preferences.set(SIGNATURES, ["aaaaaaaa", "bbbbbbbb"])
    assert said(ours.write(text, "Ours.")) == [["Ours.", "Theirs."]]


def test_a_strangers_part_is_left_even_if_it_says_less_than_we_do(ours, stranger):
    theirs = stranger.write("", "Both.", tags=["a"])
    assert ours.write(theirs, "Both.", tags=["a"]) == theirs
    assert said(ours.write(theirs, "Both.", "Ours.", tags=["a"])) == [["Both."], ["Both.", "Ours."]]
    assert tags_of(ours.write(theirs, "Both.", tags=["a", "b"])) == ["a", "b"]


def test_a_value_is_the_first_parts_and_a_tag_stays_while_any_part_has_it(ours, stranger):
    text = stranger.write(ours.write("", "Ours.", tags=["a"]), "Theirs.", tags=["a"])
    for writer, title in ((stranger, "Herons"), (ours, "New")):
        note = NoteFile(writer.write(text, "Words.", title="New"))
        assert note.properties() == {"title": [title], "tags": ["a"]}


def unsigned(*lines, tag="a"):
    checksums = " ".join([fact_checksum(f"tags: {tag}"), *map(line_checksum, lines)])
    body = "\n".join(lines)
    return (
        f'---\ntitle: "Herons"\ntags:\n  - "{tag}"\n  - mine\n---\n'
        f"<!-- paperreader begin {DOI} -->\n\n{body}\n\n"
        f"<!-- paperreader end {DOI} {checksums} -->\n"
    )


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (unsigned("One."), 1),
        (unsigned("One.", "- [[a]] Lamps"), 1),
        (unsigned("One.").replace("One.\n", "One.\nMine.\n"), 1),
        (unsigned("One.", "Other."), 2),
        (unsigned("One.", tag="other"), 2),
    ],
    ids=["the same", "from a PDF", "the user's line", "another line", "another tag"],
)
def test_an_unsigned_part_is_ours_only_if_it_says_no_more_than_we_do(ours, text, parts):
    text = ours.write(text, "One.", "Two.", tags=["a"])
    assert [part.signature for part in NoteFile(text).parts] == ["", "aaaaaaaa"][-parts:]


def test_an_unsigned_part_is_signed_only_when_it_must_change(ours):
    text = ours.write("", "### Methods", "One.", tags=["a"]).replace(" by:aaaaaaaa", "")
    ours.store.database.all("DELETE FROM written")
    assert ours.write(text, "### Methods", "One.", tags=["a"]) == text
    assert said(ours.write(text, "Two.")) == [["Two."]]


def test_a_line_of_an_unsigned_part_is_replaced_by_its_new_spelling(ours):
    text = ours.write(unsigned("> Words (p. 3)"), "> Words (p. 4)", tags=["a"])
    assert said(text) == [["> Words (p. 4)"]]


@pytest.mark.parametrize(
    ("lines", "is_possible"), [(["One.", ""], True), (["One.", "New."], False)]
)
def test_a_note_that_no_longer_matches_only_shrinks(ours, lines, is_possible):
    revision = ours.revision(ours.write("", "One.", "Two.", tags=["a"]), lines, tags=["a", "new"])
    assert revision.limit_to_deletions() == is_possible
    revision.write(DOI)
    assert tags_of(str(ours.note)) == ["a"] and not ours.revision("", []).limit_to_deletions()


def test_spoilt_properties_are_left_and_are_ours_again_once_they_are_mended(ours):
    text = ours.write("", "One.", tags=["a"]).replace("---\n", "Oops\n---\n", 1)
    (revision := ours.revision(text, ["Two."], tags=["b"])).write(DOI)
    assert revision.has_unreadable_properties and said(str(ours.note)) == [["Two."]]
    assert tags_of(ours.write(str(ours.note).removeprefix("Oops\n"), tags=["b"])) == ["b"]


def test_a_signature_is_made_once_and_stored(store):
    first, second = Authorship(store, "bib"), Authorship(store, "vault")
    assert [first.signature()] == [second.signature()] == store.preferences.get(SIGNATURES)
    assert list(map(first.may_be_ours, (first.signature(), "", "other"))) == [True, True, False]


def test_only_a_public_id_names_a_paper_by_itself(store):
    hashed = store.papers.one(row := add_one(store)).id
    add_one(store, url=ARXIV)
    found = map(Authorship(store, "vault").row_with_public_id, ("2699.00001", hashed, "unknown"))
    assert list(found) == [row, None, None]


@pytest.mark.parametrize(
    ("described", "stated", "is_found"),
    [
        (paper(TITLE), "", True),
        (paper(OTHER_TITLE), "", False),
        (paper(OTHER_TITLE), "hash", True),
        (paper(OTHER_TITLE, year=1990), "hash", False),
        (paper(OTHER_TITLE, year=1990), "public", True),
        (paper(OTHER_TITLE, url=OTHER_ARXIV), "public", False),
        (paper(OTHER_TITLE, authors=(EVA,)), "public", False),
    ],
)
def test_the_id_in_a_marker_counts_unless_the_piece_describes_another_paper(
    store, described, stated, is_found
):
    row = add_one(store, authors=(ADA,), year=2020)
    ids = {"": "", "hash": store.papers.one(row).id, "public": "2699.00001"}
    add_one(store, url=ARXIV)
    assert Authorship(store, "bib").rows_described(described, ids[stated]) == [row] * is_found


def test_notes_are_looked_for_in_the_whole_vault_but_not_in_hidden_or_linked_folders(tmp_path):
    found = ["notes/a.md", "notes/old/b.MD", "moved/c.md"]
    for name in (*found, "notes/a.txt", ".obsidian/d.md", "linked/e.md", "notes/plain.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Mine." if "plain" in name else unsigned())
    paths = [path for path, _ in folder.notes_in(tmp_path / "notes", [tmp_path / "linked"])]
    assert paths == [tmp_path / name for name in found]
    assert folder.are_in_place(map(str, paths))
    assert not any(
        folder.are_in_place([str(tmp_path / name)]) for name in ("gone/a.md", "notes/z.md")
    )


def test_a_file_that_is_saved_meanwhile_is_revised_again():
    (path := Path("a.md")).write_text("one")

    def revise(text):
        path.write_text("two")
        return text.upper()

    assert rewrite(path, 1, revise) and path.read_text() == "TWO"
    assert not rewrite(path, 1, str.upper)
    with pytest.raises(PaperReaderError, match="keeps changing"):
        rewrite(path, 1, lambda text: str(path.write_text(text + "!")))
    with pytest.raises(PaperReaderError, match="larger than the limit"):
        read_text(path, 0)


@pytest.mark.parametrize(("name", "is_swept"), [("a.bib", True), ("a.md", False)])
def test_old_drafts_are_looked_for_beside_a_bib_file_but_not_in_a_vault(name, is_swept):
    (draft := Path(f".{name}.1.tmp")).touch()
    os.utime(draft, (0, 0))
    rewrite(Path(name), 1, lambda _: "new")
    assert draft.exists() != is_swept
