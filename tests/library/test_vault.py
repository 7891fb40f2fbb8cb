"""A folder of notes that follows the library, and in which the user writes too."""

import random
import re
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml
from hypothesis import given
from markdown_it import MarkdownIt

from paperreader.domain.highlights import Highlight, name_for
from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper
from paperreader.library.mirrors.vault import contents, note_file
from paperreader.library.mirrors.vault.revising import Revision
from tests.conftest import FUZZ
from tests.pdfs import article
from tests.shared import conference_rows, needs_shared
from tests.soup import MARKUP_PIECES, soup

KEY, OTHER = "muller2026kelp", "wang2026counting"
NOTE = Path(f"notes/{KEY}.md")


def properties(text):
    return yaml.safe_load(re.match(r"(?s)\ufeff?---\r?\n(.*?)\n---", text)[1])


def note_of(paper, cited=()):
    note, lines = note_file.NoteFile(""), contents.lines_of(paper, cited)
    authorship = Mock(**{"ledger.under.return_value": {}, "signature.return_value": "0" * 8})
    Revision(authorship, note, 1, contents.properties_of(paper), lines).write(paper.id)
    return str(note)


@pytest.fixture
def vault(stocked, shell):
    shell("bookmark", "add", KEY)
    shell("tag", "add", "sea", KEY)
    shell("vault", "notes")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_spaces_that_an_editor_adds_to_our_lines_do_not_double_them(vault, shell):
    shell("highlight", "add", KEY, "underwater drones")
    NOTE.write_text(NOTE.read_text().replace("\n", "  \n"))
    shell("note", KEY, "Deep.")
    assert [NOTE.read_text().count(one) for one in ("> underwater drones", "Deep.")] == [1, 1]


def test_a_note_follows_its_paper_without_being_asked(vault, shell):
    assert properties(NOTE.read_text()) == {
        "title": "Kelp Forests as Graph Benchmarks",
        "authors": ["Mira Müller", "Jo van der Berg"],
        "year": 2026,
        "venue": "ICLR",
        "tags": ["sea"],
        "key": KEY,
        "links": [
            "https://openreview.net/forum?id=Kelp000001",
            "https://github.com/example/kelp_maps",
        ],
    }
    shell("highlight", "add", KEY, "underwater drones", "--comment", "How deep?")
    shell("note", KEY, "See [[my plan]].")
    shell("note", OTHER, "Later.")
    assert (
        "## Note\n\nSee [[my plan]].\n\n## Highlights\n\n### Abstract\n\n"
        "> underwater drones (abstract)\n\nHow deep?\n"
    ) in NOTE.read_text()
    shell("bookmark", "remove", KEY)
    shell("highlight", "remove", KEY, "underwater drones")
    assert "drones" not in NOTE.read_text()
    shell("vault", "notes", "--stop")
    shell("note", KEY, "Unseen.")
    assert "Unseen" not in NOTE.read_text()
    assert {one.stem for one in NOTE.parent.iterdir()} == {KEY, OTHER}


def test_the_users_words_and_properties_stay(vault, shell):
    shell("note", KEY, "First thought.")
    edit(NOTE, "---\n", "---\nrating:   5 # mine\n")
    edit(NOTE, '  - "sea"', '  - "sea"\n  - to/read')
    edit(NOTE, '"Kelp Forests as Graph Benchmarks"', "The kelp one")
    edit(NOTE, "First thought.", "First thought.\nAnd one of my own.")
    NOTE.write_text(NOTE.read_text() + "\n# Mine\nBelow it all.")
    shell("note", KEY, "Second thought.")
    shell("tag", "remove", "sea", KEY)
    shell("tag", "add", "ocean", KEY)
    text = NOTE.read_text()
    assert text.startswith("---\nrating:   5 # mine\ntitle: The kelp one\n")
    assert properties(text)["tags"] == ["to/read", "ocean"]
    assert "And one of my own." in text and "Second" in text and "First" not in text
    assert text.endswith("-->\n\n# Mine\nBelow it all.")


def test_a_file_that_is_not_ours_is_left_and_a_moved_note_is_followed(stocked, shell):
    Path(".obsidian").mkdir()
    NOTE.parent.mkdir()
    NOTE.write_text("Mine alone.")
    shell("bookmark", "add", KEY)
    assert f"{KEY} (paperreader).md" in shell("vault", "notes").output
    Path("archive").mkdir()
    moved = Path(f"notes/{KEY} (paperreader).md").rename("archive/海带.md")
    shell("note", KEY, "Found you.")
    assert "Found you." in moved.read_text() and NOTE.read_text() == "Mine alone."
    assert [*NOTE.parent.iterdir()] == [NOTE]


def test_a_deleted_note_returns_only_when_its_paper_changes(vault, shell):
    NOTE.unlink()
    shell("bookmark", "add", OTHER)
    assert not NOTE.exists()
    shell("note", KEY, "Back.")
    assert "Back." in NOTE.read_text()
    shell("remove", KEY, "--force")
    assert "Back." in NOTE.read_text()


def test_a_missing_vault_is_a_warning_and_is_made_up_later(vault, shell):
    away = NOTE.parent.rename("unplugged")
    assert "is not there" in shell("note", KEY, "Meanwhile.").output
    assert not NOTE.parent.exists()
    away.rename("notes")
    shell("bookmark", "add", OTHER)
    assert "Meanwhile." in NOTE.read_text()


def test_a_note_links_to_the_notes_of_the_papers_that_it_cites(vault, shell, write):
    cited = ["Li Wang. Counting otters in kelp. In ICLR, 2026.", "Ida Vik. Diving. Harbour, 1998."]
    shell("attach", KEY, write("kelp.pdf", article("Kelp Forests", references=cited)))
    assert "[[" not in NOTE.read_text()
    shell("bookmark", "add", OTHER)
    assert f"- [[{OTHER}]] Counting Otters in Kelp" in NOTE.read_text()
    Path(f"notes/{OTHER}.md").rename("notes/Otters.md")
    shell("bookmark", "add", "Bread00001")
    assert re.findall(r"\[\[.*\]\]", NOTE.read_text()) == ["[[Otters]]"]


@needs_shared
def test_front_matter_reads_back_for_every_real_title():
    for row in conference_rows():
        paper = Paper("id", source_title=row["title"])
        assert properties(note_of(paper))["title"] == paper.title


_OBSIDIAN = ["[[", "]]", "![[a]]", "![a](b)", "[a](b)", "#tag", "%%", "==", "---", "www.a.org", ":"]
_OBSIDIAN += [
    "a@b.org",
    "<!-- paperreader end id -->",
    "<img src=a>",
    "```",
    "no",
    "\u2028",
    "\x85",
]


@given(soup([*MARKUP_PIECES, *_OBSIDIAN]))
def test_a_papers_text_stays_text(words):
    highlight = Highlight("a", words, 3, words, section=words)
    paper = Paper("id", source_title=words, key="key", marks=Marks(highlights=(highlight,)))
    text = note_of(paper)
    title = properties(text).get("title", "")
    assert title.strip("“”") == (paper.title or title).strip("“”")
    assert not re.fullmatch(r"!?\[\[.*\]\]", title)
    ours = text.split("begin id -->\n")[1].rpartition("<!-- paperreader end")[0]
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(ours)
    kinds = {one.type for block in blocks for one in (block, *(block.children or ()))}
    plain = "inline text softbreak heading paragraph blockquote"
    assert {kind.split("_")[0] for kind in kinds} <= {*plain.split()} and "html" not in str(kinds)
    unescaped = re.sub(r"\\.", " ", ours.replace("\n#", "\n").replace("## ", ""))
    assert not re.search(r"\[\[|%%|==|://|www\.\w|\w@\w|(?<!\S)#\w", unescaped)


class Neighbours:
    """We and the user take turns with one vault."""

    def __init__(self, workspace, chance):
        self.workspace, self.chance, self.count = workspace, chance, 0
        self.root, self.ids = Path("notes"), ["Kelp000001", "Kelp000002"]
        self.written = []

    def word(self):
        self.count += 1
        return f"w{self.count}z"

    def mark(self):
        word, chance = self.word(), self.chance
        highlight = Highlight(name_for(word), word, chance.randint(1, 3), section=word[:2])
        change = chance.choice(
            [
                lambda marks: replace(marks, note=f"{marks.note}\n\n{word}".strip()),
                lambda marks: replace(marks, note=word, highlights=marks.highlights[1:]),
                lambda marks: marks.with_highlights([highlight]),
                lambda marks: marks.with_comment(highlight, f"on {word}"),
                lambda marks: replace(marks, tags=(*marks.tags[-1:], word)),
                lambda _: Marks(bookmarked=True),
            ]
        )
        self.workspace.marks.change([chance.choice(self.ids)], change)
        self.workspace.upkeep.keep_up()

    def write(self):
        """On a line of its own, or into one, anywhere: the markers and the properties too."""
        path, word = self.chance.choice(sorted(self.root.rglob("*.md"))), self.word().encode()
        shapes = [b"%s", b"- %s  \t", b"> %s \xff", "%s 想法".encode(), b"my_%s: [a, b]", b"# %s"]
        own, lines = self.chance.choice(shapes) % word, path.read_bytes().splitlines(keepends=True)
        place = self.chance.randrange(len(lines) + 1)
        if place < len(lines) and self.chance.random() < 0.3:
            lines[place] = re.sub(rb"(?=\r?\n|\Z)", b" " + own, lines[place], count=1)
        else:
            lines.insert(place, own + b"\n")
        path.write_bytes(b"".join(lines))
        self.written.append(own)

    def spoil(self):
        path = self.chance.choice(sorted(self.root.rglob("*.md")))
        data = path.read_bytes()
        others = [re.sub(rb"\r?\n", b"\r\n", data), data.replace(b"paperreader end", b"", 1)]
        path.write_bytes(self.chance.choice([*others, b"\xef\xbb\xbf" + data, data.rstrip(b"\n")]))

    def move(self):
        (folder := self.root / self.chance.choice(["", "old", "a b"])).mkdir(exist_ok=True)
        self.chance.choice(sorted(self.root.rglob("*.md"))).rename(folder / f"{self.word()}.md")


@pytest.mark.parametrize("seed", range(25 * FUZZ))
def test_no_byte_of_the_users_is_lost(workspace, seed):
    both = Neighbours(workspace, chance := random.Random(seed))
    workspace.marks.change(both.ids, lambda marks: marks.with_bookmark(True))
    workspace.writing.vaults.link(both.root, "")
    for step in chance.choices([both.mark, both.write, both.spoil, both.move], [9, 7, 1, 1], k=40):
        step()
        everything = b"\n".join(path.read_bytes() for path in both.root.rglob("*.md"))
        assert [everything.count(own) for own in both.written] == [1] * len(both.written)
    workspace.marks.change(both.ids, lambda marks: replace(marks, note="The last word."))
    workspace.upkeep.keep_up()
    assert sum(b"The last word." in one.read_bytes() for one in both.root.rglob("*.md")) == 2
