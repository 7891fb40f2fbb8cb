"""The law: after an import is taken back, the library is what it would be had that never run.

Two libraries take the same random steps, but the second skips the imports that the first will take
back. Papers that the user marks or cites meanwhile are excepted, and must keep those marks instead.
"""

import json
import random
import re
import shutil
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from paperreader import PaperReaderError
from paperreader.domain.marks import Marks
from paperreader.library.ingest.request import Request
from paperreader.library.workspace import Workspace
from paperreader.store.facts import facts_of
from paperreader.store.replaying import replay
from paperreader.store.touched import outlasts_its_import
from paperreader.system.settings import Folders
from tests.conftest import FUZZ
from tests.samples import STARTER_PAPERS

# Papers of one subject match, clash and want each other's keys. Those of two never do.
SUBJECTS = ("heron", "otter", "kelp")
# A list's entry that is filled twice in one import; a corrected paper that joins another.
_RARE_SEEDS = (181, 1302)
_OTHER_WORDS = {
    "heron": ("wading birds", "moving boat", "marsh nests"),
    "otter": ("river dens", "hidden camera", "fish bones"),
    "kelp": ("tidal forests", "diving drone", "urchin swarms"),
}


def random_record(chance, subject):
    number, (what, how, other) = SUBJECTS.index(subject), _OTHER_WORDS[subject]
    titles = [
        f"{subject} census: counting {what} from a {how}",
        f"{subject} census: reliably counting {what} from a {how}",
        f"{subject} and {other}",
    ]
    sentences = [f"Every {subject} near {one} was seen in year after year." for one in (what, how)]
    abstracts = [
        " ".join([*sentences, f"The {subject} count rose."] * 2),
        " ".join([*sentences, f"The {subject} count fell."] * 2),
        f"Nobody had weighed {other} beside a {subject}, so we did it at last. " * 2,
    ]
    links = [f"https://openreview.net/forum?id={subject.title():0<9}{n}" for n in range(2)]

    def maybe(*values):
        return chance.choice([None, *values])

    record = {
        "title": maybe(*titles, titles[0]),
        "abstract": maybe(None, *abstracts),
        "url": maybe(None, *links, f"https://arxiv.org/abs/2699.0001{number}"),
        "authors": maybe(f"Ada {subject}son", f"A. {subject}son and Bo Sample", f"Eva {subject}ez"),
        "venue": maybe(None, f"{subject.title()}Conf 2026", f"{subject.title()}Conf 2025"),
        "rating": maybe(4, 8),
        "key": maybe(f"my{subject}", f"{subject}son2026{subject}"),
    }
    return record if record["title"] or record["abstract"] else record | {"title": titles[2]}


def written(kind, records):
    if kind == "json":
        return json.dumps(records)
    if kind == "own.json":  # as we export it, with its marks
        marks = {"bookmarked": True, "tags": ["Group", "theirs"], "note": "From a colleague."}
        return json.dumps([one | marks for one in records])
    untitled = {**records[0], "title": f"{subject_in(records[0])} again"}
    titled = [one for one in records if one["title"]] or [untitled]
    if kind == "md":
        link = "https://arxiv.org/abs/2699.0002"
        return "".join(
            f"- [{one['title']}]({one['url'] or link + str(SUBJECTS.index(subject_in(one)))})\n"
            for one in titled
        )
    return "".join(
        f"@article{{{one['key'] or subject_in(one)}{n * 'x'}, title={{{one['title']}}}, "
        f"author={{{one['authors'] or ''}}}, url={{{one['url'] or ''}}}, annote={{Worth it.}}}}\n"
        for n, one in enumerate(titled)
    )


def subject_in(value):
    return re.search("|".join(SUBJECTS), str(value).lower())[0]


def contents(workspace):
    """By id, all that a user can learn of each paper."""
    papers, keys = workspace.store.papers, workspace.store.keys
    return {
        paper.id: {
            **facts_of(paper),
            "key": paper.key,
            "keys in use": sorted(keys.fixed(row)),
            "aliases": papers.aliases(row),
            "marks": paper.marks,
            "trust": papers.sourced(row).trust,
        }
        for row, paper in papers.by_row(papers.rows()).items()
        if row > STARTER_PAPERS
    }


class Trial:
    def __init__(self, seed, folder, ours, other):
        self.chance, self.folder = random.Random(seed), folder
        self.ours, self.other = ours, other
        self.subjects = SUBJECTS[: self.chance.choice([1, 2, 3])]
        self.files, self.backups, self.steps = [], [], []
        # Numbers of imports that are to be taken back; and of removals, in each library.
        self.doomed, self.removals = [], []
        self.excepted = set()
        # What the user was promised: cited keys, and words of notes.
        self.keys, self.words = set(), set()

    def run(self):
        weights = {
            self.import_: 7, self.repeat: 3, self.undo: 3, self.mark: 4, self.cite: 2,
            self.edit: 2, self.remove: 2, self.bring_back: 2, self.back_up: 1, self.restore: 2,
        }  # fmt: skip
        for step in [self.import_, *self.chance.choices([*weights], [*weights.values()], k=13)]:
            self.steps.append(step.__name__)
            step()
        while self.doomed:
            self.undo()
        while self.removals:
            self.bring_back()

    def import_(self):
        kind = self.chance.choice(["json", "json", "own.json", "md", "bib"])
        count = self.chance.randint(1, 4)
        records = [
            random_record(self.chance, self.chance.choice(self.subjects)) for _ in range(count)
        ]
        path = self.folder / f"{self.chance.randrange(4)}.{kind}"  # some files are rewritten
        path.write_text(written(kind, records))
        self.files.append(path)
        self._import(path)

    def repeat(self):
        self._import(self.chance.choice(self.files))

    def _import(self, path):
        tags = self.chance.choice([(), (), ("group",), ("Group", "b")])
        request = Request((path,), marks=Marks(bookmarked=self.chance.random() < 0.3, tags=tags))
        self._in_one_or_both(lambda workspace: workspace.editing.importer.run(request))

    def back_up(self):
        self.backups.append(path := self.folder / f"backup-{len(self.backups)}")
        self.ours.writing.backup(path, overwrite=False)

    def restore(self):
        if self.backups:
            path = self.chance.choice(self.backups)
            self._in_one_or_both(lambda workspace: workspace.editing.restore(path))

    def _in_one_or_both(self, step):
        step(self.ours)
        if self.chance.random() < 0.45:
            self.doomed.append(self.ours.editing.history.causes()[-1].number)
        else:
            step(self.other)

    def undo(self):
        if self.doomed:
            cause, log = (
                self.doomed.pop(self.chance.randrange(len(self.doomed))),
                self.ours.store.log,
            )
            # Taking back another import may have joined a paper of the user's to one of this.
            for changes in map(log.of_row, log.rows_of(cause)):
                if changes[0].cause == cause and outlasts_its_import(changes):
                    papers = self.ours.views.papers([changes[0].row])
                    self.excepted.update(map(subject_in, papers))
            self.ours.editing.history.undo(cause)
            self.check()

    def mark(self):
        word = f"word{len(self.steps)}"
        edit = self.chance.choice(
            [
                lambda marks: marks.with_bookmark(True),
                lambda marks: marks.with_bookmark(False),
                lambda marks: marks.with_dismissal(True),
                lambda marks: marks.with_tags(["group", "mine"]),
                lambda marks: marks.without_tags(["group"]),
                lambda marks: replace(marks, read=True),
                lambda marks: replace(marks, note=f"{marks.note}\n\n{word}".strip()),
            ]
        )
        id, libraries = self._choose()
        for workspace in libraries:
            workspace.marks.change([id], edit)
            self.words |= {word} & set(workspace.views.paper(id).marks.note.split())

    def cite(self):
        id, libraries = self._choose()
        for workspace in libraries:
            workspace.writing.citations.cite(workspace.views.rows_of([id]), "latex")
            self.keys.add(workspace.views.paper(id).key)

    def edit(self):
        id, libraries = self._choose()
        field = self.chance.choice(["year = {2001}", "year = {2002}", "pages = {1--9}"])
        for workspace in libraries:
            correction = workspace.editing.correction(id)
            text = re.sub(rf"\n  {field.split()[0]} = .*", "", correction.text)
            correction.write(text.replace(",\n", f",\n  {field},\n", 1))
            try:
                correction.save()
            except PaperReaderError:
                correction.discard()

    def remove(self):
        id, libraries = self._choose()
        if libraries:
            self.removals.append(
                [(one, one.editing.history.remove([id], True).number) for one in libraries]
            )

    def bring_back(self):
        if self.removals:
            for workspace, number in self.removals.pop(self.chance.randrange(len(self.removals))):
                workspace.editing.history.undo(number)
            self.check()

    def _choose(self):
        """A paper, and the libraries in which the user can do the same to it."""
        ours, theirs = contents(self.ours), contents(self.other)
        log = self.ours.store.log
        touched = set().union(*map(log.rows_of, self.doomed))
        alike = [
            id
            for id in ours
            if ours[id] == theirs.get(id) and self.ours.views.find(id) not in touched
        ]
        if alike and self.chance.random() < 0.9:
            return self.chance.choice(alike), [self.ours, self.other]
        if not ours or self.chance.random() < 0.6:
            return "", []
        id = self.chance.choice(list(ours))
        self.excepted.add(subject_in(ours[id]))
        return id, [self.ours]

    def check(self):
        ours, theirs = contents(self.ours), contents(self.other)
        if not self.removals:
            notes = " ".join(one["marks"].note for one in ours.values())
            assert self.words <= set(notes.split())
            assert all(map(self.ours.views.find, self.keys))
        if not self.doomed:
            assert self._bound(ours) == self._bound(theirs), self.steps

    def _bound(self, papers):
        return {id: one for id, one in papers.items() if subject_in(one) not in self.excepted}


@pytest.fixture(scope="module")
def new_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("new")
    Workspace(Folders.find(home)).close()
    return home


@pytest.mark.parametrize("seed", sorted({*range(50 * FUZZ), *_RARE_SEEDS}))
def test_a_library_is_as_if_undone_imports_had_never_run(new_home, tmp_path, seed):
    with ExitStack() as stack:
        homes = (shutil.copytree(new_home, tmp_path / name) for name in ("ours", "other"))
        ours, other = (stack.enter_context(closing(Workspace(Folders.find(one)))) for one in homes)
        trial = Trial(seed, tmp_path, ours, other)
        trial.run()
        trial.check()
        # And all that is stored for speed follows from the log.
        for workspace in (ours, other):
            stored, database = contents(workspace), workspace.store.database
            with database.transaction():
                replay(workspace.store, range(workspace.store.papers.next_row()))
            assert contents(workspace) == stored
