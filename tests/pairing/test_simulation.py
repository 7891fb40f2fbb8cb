"""Three devices, a carrier that errs, wrong clocks and kills: all end alike, with every word."""

import os
import random
import re
import shutil
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest

from paperreader import PaperReaderError
from paperreader.cite.sharing import with_only
from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Marks
from paperreader.domain.privacy import Private
from paperreader.library.ingest.request import Request
from paperreader.library.upkeep import Chore
from paperreader.library.workspace import Workspace
from paperreader.pairing.folder import Folder
from paperreader.store.database import Database
from paperreader.store.facts import facts_of
from paperreader.store.preferences import SAVED_SEARCHES
from paperreader.store.replaying import replay
from paperreader.system.settings import Folders
from tests.conftest import FUZZ
from tests.library.test_law import SUBJECTS, random_record, written

_DAY = 86_400
# Papers that two devices have parted differently; one import, kept in part by each of two; a key
# that is older than its record, beside a removed paper; a note that overrules a removal, and is
# then deleted; deleted text that had taken in an imported note.
_RARE_SEEDS = (169, 195, 229, 505, 564, 341, 50437)


class Killed(BaseException):
    pass


class Device:
    def __init__(self, folder, new_home, clock_error):
        self.home, self.shared = shutil.copytree(new_home, folder / "home"), folder / "shared"
        self.clock_error, self.workspace = clock_error, Workspace(Folders.find(self.home))
        self.workspace.devices.pair(self.shared)

    def reopen(self):
        self.workspace.close()
        self.workspace = Workspace(Folders.find(self.home))

    def papers(self):
        return self.workspace.store.papers.by_row(self.workspace.store.papers.rows())

    def words(self):
        return set(
            re.findall(r"word\d+", " ".join(p.marks.writing for p in self.papers().values()))
        )

    def own_files(self):
        own = self.shared / f"paperreader-{self.workspace.devices.all()[0].id}"
        return {path.relative_to(self.shared): path.read_bytes() for path in own.glob("[0-9]*")}

    def contents(self):
        """But for keys: each device goes on citing by those that it has handed out."""
        store, preferences = self.workspace.store.papers, self.workspace.store.preferences
        papers = {
            paper.id: (facts_of(with_only(Private.MARKS, paper)), store.aliases(row), paper.marks)
            for row, paper in self.papers().items()
        }
        return papers, sorted(preferences.get(SAVED_SEARCHES))


class Simulation:
    def __init__(self, seed, folder, new_home, monkeypatch):
        self.chance, self.folder, self.monkeypatch = random.Random(seed), folder, monkeypatch
        self.subjects = SUBJECTS[: self.chance.choice([1, 2, 3])]
        names = {f"{n}": self.chance.randbytes(4).hex() for n in range(3)}
        monkeypatch.setattr(Database, "device", property(lambda one: names[one.path.parts[-3]]))
        monkeypatch.setattr(os, "urandom", random.Random(seed).randbytes)
        errors = (self.chance.choice([0, 0, _DAY, -_DAY]) for _ in range(3))
        self.devices = [Device(folder / f"{n}", new_home, one) for n, one in enumerate(errors)]
        self.device, self.steps = self.devices[0], []
        # Every file that has been in any folder; and the words that nobody has deleted.
        self.ever, self.words = {}, set()
        monkeypatch.setattr("paperreader.store.log.table.time", SimpleNamespace(time=self.now))

    def now(self):
        return 1_800_000_000 + len(self.steps) + self.device.clock_error

    def run(self):
        weights = {
            self.import_: 4, self.undo: 2, self.mark: 6, self.write: 8, self.delete_words: 2,
            self.cite: 2, self.correct: 1, self.remove: 1, self.save_search: 1,
            self.exchange: 8, self.kill: 4, self.carry: 8, self.meet: 3,
        }  # fmt: skip
        for step in [self.import_, *self.chance.choices([*weights], [*weights.values()], k=45)]:
            self.device = self.chance.choice(self.devices)
            self.steps.append(f"{self.devices.index(self.device)} {step.__name__}")
            step()

    def settle(self):
        for _ in range(8):
            before = dict(self.ever)
            self._in_turn(self.devices)
            if self.ever == before:
                return
        pytest.fail("The devices never stop writing.")

    def exchange(self):
        self.device.workspace.upkeep.catch_up(Chore.EXCHANGE)
        assert not self.device.workspace.devices.failure
        self.ever |= self.device.own_files()

    def meet(self):
        """For once, all goes well."""
        self._in_turn(self.chance.sample(self.devices, 2))

    def _in_turn(self, devices):
        for device in devices:
            self.device = device
            self.deliver_all()
            self.exchange()

    def kill(self):
        left = self.chance.choice([self.chance.randrange(60), self.chance.randrange(600)])

        def dying(method):
            def call(*arguments):
                nonlocal left
                if (left := left - 1) < 0:
                    raise Killed
                return method(*arguments)

            return call

        with self.monkeypatch.context() as patch, suppress(Killed):
            for owner, name in ((Database, "all"), (Folder, "write"), (Folder, "remove")):
                patch.setattr(owner, name, dying(getattr(owner, name)))
            self.device.workspace.upkeep.catch_up(Chore.EXCHANGE)
        self.ever |= self.device.own_files()
        self.device.reopen()

    def carry(self):
        """Files of any age, in any order: whole, in part, as a conflicted copy, or gone."""
        own = self.device.own_files()
        for name in self.chance.sample(sorted(self.ever), min(len(self.ever), 4)):
            data, path = self.ever[name], self.device.shared / name
            fault = self.chance.choice(["none", "none", "part", "copy", "gone"])
            if name in own and fault != "copy" and self.chance.random() < 0.9:
                continue
            if fault == "gone":
                path.unlink(missing_ok=True)
            elif fault == "copy":
                self._put(path.with_stem(f"{path.stem} (conflicted copy)"), data)
            else:
                self._put(
                    path, data[: self.chance.randrange(len(data))] if fault == "part" else data
                )

    def deliver_all(self):
        for other in (one for one in self.devices if one is not self.device):
            for name, data in other.own_files().items():
                self._put(self.device.shared / name, data)

    def _put(self, path, data):
        if not path.exists() or path.read_bytes() != data:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (len(self.steps),) * 2)

    def import_(self):
        kind = self.chance.choice(["json", "json", "own.json", "md", "bib"])
        subjects = self.chance.choices(self.subjects, k=self.chance.randint(1, 3))
        path = self.folder / f"{self.chance.randrange(4)}.{kind}"
        path.write_text(written(kind, [random_record(self.chance, one) for one in subjects]))
        marks = Marks(tags=self.chance.choice([(), (), ("group",)]))
        colleague = self.chance.choice([None, None, None, "Bo"])
        self.device.workspace.editing.importer.run(
            Request((path,), marks=marks, colleague=colleague)
        )

    def undo(self):
        history = self.device.workspace.editing.history
        if standing := [one for one in history.causes() if not one.is_undone]:
            had = self.device.words()
            history.undo(self.chance.choice(standing).number)
            assert had & self.words <= self.device.words()

    def _paper(self):
        """Mostly one of a few, so that the devices meet."""
        papers = list(self.device.papers().values())
        imported = [one for one in papers if re.search("|".join(SUBJECTS), str(one).lower())]
        starters = sorted((one for one in papers if one not in imported), key=lambda one: one.id)
        return self.chance.choice(imported * 2 + starters[:2])

    def _change(self, edit):
        self.device.workspace.marks.change([self._paper().id], edit)

    def mark(self):
        edits = [
            lambda marks: marks.with_bookmark(not marks.bookmarked),
            lambda marks: marks.with_dismissal(not marks.dismissed),
            lambda marks: marks.with_tags(["group", "Mine"]),
            lambda marks: marks.with_tags(["mine"]),
            lambda marks: marks.without_tags(["group"]),
            lambda marks: replace(marks, read=True, place="here", progress=len(self.steps)),
        ]
        self._change(self.chance.choice(edits))

    def write(self):
        self.words.add(word := f"word{len(self.steps)}")
        sentence, gap = Highlight("a", "A sentence."), self.chance.choice([" ", "\n\n"])

        def comment(marks):
            old = (marks.highlight("a") or sentence).comment
            return marks.with_comment(sentence, f"{old}{gap}{word}".strip())

        def note(marks):
            return replace(marks, note=f"{marks.note}{gap}{word}".strip())

        self._change(self.chance.choice([note, note, comment]))

    def delete_words(self):
        had = self.device.words()
        edits = [lambda marks: replace(marks, note=""), lambda marks: marks.without_highlights("a")]
        self._change(self.chance.choice(edits))
        self.words -= had - self.device.words()

    def remove(self):
        paper = self._paper()
        self.device.workspace.editing.history.remove([paper.id], force=True)
        self.words -= set(re.findall(r"word\d+", paper.marks.writing))

    def cite(self):
        workspace, id = self.device.workspace, self._paper().id
        workspace.writing.citations.cite(workspace.views.rows_of([id]), "latex")

    def correct(self):
        correction = self.device.workspace.editing.correction(self._paper().id)
        text = re.sub(r"\n  year = .*", "", correction.text)
        correction.write(text.replace(",\n", f",\n  year = {{{2000 + len(self.steps) % 9}}},\n", 1))
        try:
            correction.save()
        except PaperReaderError:
            correction.discard()

    def save_search(self):
        preferences = self.device.workspace.store.preferences
        searches = {*preferences.get(SAVED_SEARCHES)} ^ {self.chance.choice(SUBJECTS)}
        preferences.set(SAVED_SEARCHES, sorted(searches))


@pytest.fixture(scope="module")
def new_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("new")
    Workspace(Folders.find(home)).close()
    return home


@pytest.mark.parametrize("seed", sorted({*range(25 * FUZZ), *_RARE_SEEDS}))
def test_three_devices_end_alike_with_no_word_lost(new_home, tmp_path, monkeypatch, seed):
    simulation = Simulation(seed, tmp_path, new_home, monkeypatch)
    try:
        simulation.run()
        simulation.settle()
        first, *others = (one.contents() for one in simulation.devices)
        assert others == [first, first], simulation.steps
        for device in simulation.devices:
            assert simulation.words <= device.words(), simulation.steps
            with (store := device.workspace.store).database.transaction():
                replay(store, range(store.papers.next_row()))
            assert device.contents() == first
    finally:
        for device in simulation.devices:
            device.workspace.close()
