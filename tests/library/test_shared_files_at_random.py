"""Two co-authors, two paired devices and an editor take turns with one .bib file and one vault.

No key ever changes its paper, and nobody's words are lost.
"""

import json
import os
import random
import re
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from paperreader.domain.highlights import Highlight, name_for
from paperreader.library.ingest.request import Request
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.system.settings import Folders
from tests.conftest import FUZZ

# Each is in one paper's title. All the papers would have the key wang2024efficient.
SUBJECTS = ("herons", "otters", "urchins", "plovers")
_WORD = re.compile(r"\bw\d+z")
_ENTRY = re.compile(r"@\w+\{([^,\s]+),([^@]*)")


def record_of(subject, chance):
    """Libraries may know one paper by different ids, or by none."""
    number = SUBJECTS.index(subject)
    ids = [
        {"url": f"https://openreview.net/forum?id=Paper0000{number}"},
        {"doi": f"10.1000/{number}"},
        {},
    ]
    facts = {"authors": ["Li Wang"], "venue": "ICLR 2024"}
    return {"title": f"Efficient Counting of {subject}", **facts, **chance.choice(ids)}


def subject_in(text):
    return re.search(rf"Counting of ({'|'.join(SUBJECTS)})", text)[1]


class Library:
    def __init__(self, workspace, person):
        self.workspace, self.person = workspace, person

    def papers(self):
        papers = self.workspace.views.papers(self.workspace.views.all_rows())
        return [paper for paper in papers if paper.title.startswith("Efficient Counting of")]

    def words(self):
        """Each with the subject of its paper."""
        return {
            (word, subject_in(paper.title))
            for paper in self.papers()
            for word in _WORD.findall(" ".join([paper.marks.writing, *paper.tags]))
        }


class Trial:
    def __init__(self, chance, folder, libraries):
        self.chance, self.folder, self.libraries = chance, folder, libraries
        self.bib, self.vault = folder / "paper/refs.bib", folder / "notes"
        self.library, self.steps = libraries[0], []
        # The subject of each key in the file, and the keys that the manuscript cites.
        self.subjects, self.cited = {}, set()
        # What was typed in an editor; what has reached the vault; what its writer has deleted.
        self.typed, self.in_vault, self.deleted = [], set(), set()
        # By the subject of its entry, the correction that has reached the file, and who made it.
        self.corrections, self.corrected_by = {}, {}
        self.bib.parent.mkdir()
        self.bib.write_text("")

    def run(self):
        weights = {
            self.import_: 7, self.link_bib: 4, self.link_vault: 4, self.write: 8, self.delete: 3,
            self.bookmark: 2, self.cite: 4, self.correct: 3, self.prune: 1, self.undo: 1,
            self.exchange: 5, self.type_entry: 1, self.type_in_entry: 1, self.rename_key: 1,
            self.type_in_note: 3, self.move_note: 1, self.change_line_ends: 1,
        }  # fmt: skip
        for step in [self.import_] * 4 + self.chance.choices([*weights], [*weights.values()], k=40):
            self.library = self.chance.choice(self.libraries)
            self.steps.append(f"{self.libraries.index(self.library)} {step.__name__}")
            print(self.steps[-1])
            step()
            self.library.workspace.upkeep.catch_up(Chore.LINKED_FILES)
            self.check()

    def word(self):
        return f"w{len(self.steps)}z"

    def _some_papers(self):
        papers = self.library.papers()
        return self.chance.sample(papers, min(1, len(papers)))

    def _change(self, *edits):
        ids = [paper.id for paper in self._some_papers()]
        self.library.workspace.marks.change(ids, self.chance.choice(edits))

    def import_(self):
        records = [record_of(subject, self.chance) for subject in self.chance.sample(SUBJECTS, 2)]
        marked = [record | {"bookmarked": self.chance.random() < 0.8} for record in records]
        (path := self.folder / f"{self.word()}.json").write_text(json.dumps(marked))
        self.library.workspace.editing.importer.run(Request((path,)))

    def undo(self):
        history = self.library.workspace.editing.history
        if standing := [cause for cause in history.causes() if not cause.is_undone]:
            history.undo(self.chance.choice(standing).number)

    def exchange(self):
        self.library.workspace.upkeep.catch_up(Chore.EXCHANGE)

    def link_bib(self):
        self.library.workspace.writing.links.link(self.bib, "is:bookmarked")

    def prune(self):
        (self.bib.parent / "main.tex").write_text(f"\\cite{{{','.join(self.cited)}}}")
        self.library.workspace.writing.links.link(self.bib, "is:bookmarked", prune=True)
        entries = self._entries()
        self.subjects = {
            key: self.subjects[key] for key in {*entries, *self.cited} & {*self.subjects}
        }
        self.corrections = {key: word for key, word in self.corrections.items() if key in entries}

    def link_vault(self):
        self.library.workspace.writing.vaults.link(self.vault, "")

    def bookmark(self):
        self._change(lambda marks: marks.with_bookmark(not marks.bookmarked))

    def write(self):
        word, gap = self.word(), self.chance.choice([" ", "\n", "\n\n"])
        highlight = Highlight(name_for(word), f"Words {word}", self.chance.randint(1, 3))
        self._change(
            lambda marks: replace(marks, note=f"{marks.note}{gap}{word}".strip()),
            lambda marks: marks.with_bookmark(True).with_tags([word]),
            lambda marks: marks.with_highlights([highlight]),
        )

    def delete(self):
        before = self.library.words()
        self._change(
            lambda marks: replace(marks, note=""),
            lambda marks: replace(marks, tags=marks.tags[1:]),
            lambda marks: replace(marks, highlights=marks.highlights[1:]),
        )
        self.deleted |= before - self.library.words()

    def correct(self):
        for paper in self._some_papers():
            correction = self.library.workspace.editing.correction(paper.id)
            text = re.sub(r"\n  series = .*", "", correction.text)
            correction.write(text.replace(",\n", f",\n  series = {{{self.word()}}},\n", 1))
            correction.save()
            self.corrected_by[self.word()] = self.library.person

    def cite(self):
        workspace = self.library.workspace
        for paper in self._some_papers():
            key = workspace.writing.citations.cite(
                workspace.views.rows_of([paper.id]), "latex"
            ).text[6:-1]
            if workspace.writing.links.queries():
                workspace.upkeep.catch_up(Chore.LINKED_FILES)
                entries = self._entries()
                assert key in entries or not paper.bookmarked
                assert subject_in(entries.get(key, paper.title)) == subject_in(paper.title), (
                    self.steps
                )
                self.cited |= {key} & entries.keys()

    def _entries(self):
        found = _ENTRY.findall(self.bib.read_text())
        assert len({key.lower() for key, _ in found}) == len(found)
        return dict(found)

    def _edit_bib(self, old, new):
        self.bib.write_bytes(self.bib.read_bytes().replace(old.encode(), new.encode(), 1))

    def type_entry(self):
        keys = {"wang2024efficient", "wang2024efficientcounting", f"k{len(self.steps)}"} - {
            *self.subjects
        }
        title = f"Efficient Counting of {self.chance.choice(SUBJECTS)}"
        fields = f"title={{{title}}}, author={{Wang, Li}}, year=2024, x={{e{self.word()}}}"
        with self.bib.open("a") as file:
            file.write(f"@inproceedings{{{self.chance.choice(sorted(keys))}, {fields}}}\n")
        self.typed.append(f"e{self.word()}")

    def type_in_entry(self):
        for key in self.chance.sample(sorted(self.subjects), min(1, len(self.subjects))):
            self._edit_bib(f"{{{key},", f"{{{key},\n  x{len(self.steps)} = {{e{self.word()}}},")
            self.typed.append(f"e{self.word()}")

    def rename_key(self):
        for key in sorted(self.subjects.keys() - self.cited)[:1]:
            self._edit_bib(f"{{{key},", f"{{k{len(self.steps)},")
            del self.subjects[key]
            self.corrections.pop(key, None)

    def _some_notes(self):
        notes = sorted(self.vault.rglob("*.md"))
        return self.chance.sample(notes, min(1, len(notes)))

    def type_in_note(self):
        for path in self._some_notes():
            lines = path.read_bytes().splitlines(keepends=True)
            place = self.chance.randint(0, len(lines))
            lines.insert(place, f"mine: e{self.word()}\n".encode())
            path.write_bytes(b"".join(lines))
            self.typed.append(f"e{self.word()}")

    def move_note(self):
        for path in self._some_notes():
            (self.vault / "old").mkdir(exist_ok=True)
            path.rename(self.vault / f"old/{len(self.steps)}.md")

    def change_line_ends(self):
        for path in [self.bib, *self._some_notes()]:
            path.write_bytes(re.sub(rb"\r?\n", b"\r\n", path.read_bytes()))

    def check(self):
        entries = self._entries()
        now = {key: subject_in(text) for key, text in entries.items()}
        assert self.subjects.items() <= now.items()
        self.subjects = now
        self._check_corrections(entries)
        notes = [path.read_text() for path in self.vault.rglob("*.md")]
        everything = "\n".join([self.bib.read_text(), *notes])
        assert all(everything.count(word) == 1 for word in self.typed)
        there = self._words_in(notes)
        assert self.in_vault - self.deleted <= there
        self.in_vault |= there

    def _check_corrections(self, entries):
        """Only the person who made one replaces it."""
        for key, text in entries.items():
            word, earlier = (
                "".join(re.findall(r"series = \{(\w+)", text)),
                self.corrections.get(key),
            )
            if earlier:
                assert self.corrected_by.get(word) == self.corrected_by[earlier]
            self.corrections[key] = word

    def _words_in(self, notes):
        return {(word, subject_in(text)) for text in notes for word in _WORD.findall(text)}

    def settle(self):
        """Once all have caught up, the vault has the words of all, and none that was deleted."""
        for library in self.libraries * 3:
            self.library = library
            self.steps.append(f"{self.libraries.index(library)} settles")
            for step in (self.exchange, self.link_bib, self.link_vault):
                step()
            self.check()
        # Tags are left out here, since the editor may have spoilt the properties that hold them.
        notes = [path.read_text() for path in self.vault.rglob("*.md")]
        there = {word for text in notes for word in _WORD.findall(text.partition("begin")[2])}
        papers = [paper for library in self.libraries for paper in library.papers()]
        assert there == {word for paper in papers for word in _WORD.findall(paper.marks.writing)}
        for library in self.libraries:
            for paper in (paper for paper in library.papers() if paper.bookmarked):
                assert self.subjects[paper.key] == subject_in(paper.title)


@pytest.fixture(scope="module")
def new_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("new")
    Workspace(Folders.find(home)).close()
    return home


@pytest.mark.parametrize("seed", range(40 * FUZZ))
def test_no_key_changes_its_paper_and_no_word_is_lost(new_home, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(os, "urandom", random.Random(seed).randbytes)
    with ExitStack() as stack:
        libraries = []
        for number, person in enumerate(["Ann", "Bob", "Cy", "Cy"]):
            home = shutil.copytree(new_home, tmp_path / f"home-{number}")
            workspace = stack.enter_context(closing(Workspace(Folders.find(home))))
            if person == "Cy":
                workspace.devices.pair(tmp_path / "shared")
            libraries.append(Library(workspace, person))
        trial = Trial(random.Random(seed), tmp_path, libraries)
        trial.run()
        trial.settle()
