"""Empty stores and made-up papers, for quick tests that call the store directly."""

import tempfile
from dataclasses import replace
from functools import cache
from itertools import count
from unittest.mock import patch

import pytest

from paperreader.domain.marks import UNMARKED
from paperreader.domain.records import Batch, Record, Trust
from paperreader.domain.reference import Original
from paperreader.store import history
from paperreader.store.facts import facts_of, paper_from
from paperreader.store.intake import add_batches
from paperreader.store.migrations.opening import open_store
from paperreader.system.progress import SILENT, Progress
from paperreader.system.settings import Folders

ARXIV, OTHER_ARXIV = "https://arxiv.org/abs/2699.00001", "https://arxiv.org/abs/2699.00002"
FORUM = "https://openreview.net/forum?id=Heron00001"
OTHER_FORUM = "https://openreview.net/forum?id=Heron00002"
DOI, OTHER_DOI = "10.5555/herons", "10.5555/lamps"
TITLE, OTHER_TITLE = "Counting Wading Birds from a Moving Boat", "Old Lamps along Northern Harbours"
ADA, BO, EVA = "Ada Okoro", "Bo Lim", "Eva Ruiz"
ABSTRACT = (
    "Herons stand still while a small boat passes them slowly. "
    "We count them from the deck with one cheap camera. "
    "Our totals agree with those made on foot along the shore."
)
REVISED_ABSTRACT = ABSTRACT.replace("along the shore", "last winter")
OTHER_ABSTRACT = (
    "Keepers trimmed their wicks twice during every long night. "
    "Ledgers show how much whale oil each tower burned. "
    "Prices explain why some coasts stayed dark for decades."
)
_NAMES = {"title": "source_title", "abstract": "source_abstract", "entry": "original:bibtex"}
_files = count()


def paper(title="", id="", key="", marks=UNMARKED, **facts):
    """Make a paper of facts of any kind. `entry` is the user's own BibTeX entry."""
    named = {_NAMES.get(name, name): value for name, value in {"title": title, **facts}.items()}
    given = {name: value for name, value in named.items() if value is not None}
    return paper_from(given, id=id, key=key, marks=marks)


def fact(paper, name):
    return facts_of(paper).get(_NAMES.get(name, name))


def entry(key, *stated, overruled=()):
    return Original("article", key, (), stated, overruled)


def listed(title="", **facts):
    return Record(paper(title, **facts), is_list_entry=True)


def batch(*given, trust=Trust.FILE, origin="", **more):
    records = [item if isinstance(item, tuple) else Record(item) for item in given]
    return Batch(origin or f"file:/papers/{next(_files)}.json", trust, records, **more)


def add(store, *given, marks=UNMARKED, progress=SILENT, **options):
    """Import papers or records as one file, and return the report."""
    return add_batches(store, [batch(*given, **options)], progress, marks)


def add_one(store, title=TITLE, **facts):
    """Import one paper, and return its row."""
    (row,) = add(store, paper(title, **facts)).details.rows
    return row


def mark(store, row, **marks):
    return store.marks.change({row: lambda old: replace(old, **marks)})


def remove(store, *rows, **options):
    with store.database.transaction():
        return history.remove_papers(store, rows, "some papers", **options)


def bring_back(store, removal):
    with store.database.transaction():
        return history.bring_back(store, removal)


def take_back(store, cause):
    with store.database.transaction():
        return history.take_back(store, cause)


def last_cause(store):
    return store.log.causes()[-1].number


def titles(store):
    return sorted(paper.title for paper in store.papers.at(store.papers.rows()))


def revisions(store):
    return store.papers.revision(), store.marks.revision()


class Recorder(Progress):
    """Keeps all that a job reports."""

    def __init__(self):
        self.steps, self.notes = [], []

    def step(self, label, done=0, total=None):
        self.steps.append((label, done, total))

    def note(self, message):
        self.notes.append(message)


@cache
def _empty_library():
    with (
        tempfile.TemporaryDirectory() as home,
        patch("paperreader.store.migrations.upgrading.add_batches"),
    ):
        open_store(folders := Folders.find(home)).database.close()
        return folders.database.read_bytes()


@pytest.fixture
def new_store(tmp_path):
    """Opens the store in a home of this name. A new one has no papers, not even the starters."""
    opened = []

    def new_store(name):
        folders = Folders.find(tmp_path / name)
        if is_new := not folders.database.exists():
            folders.data.mkdir(exist_ok=True)
            folders.database.write_bytes(_empty_library())
        opened.append(store := open_store(folders))
        store.database.all("PRAGMA synchronous = OFF")
        if is_new:
            store.database.all("UPDATE meta SET value = ? WHERE name = 'device'", (name,))
        return store

    yield new_store
    for store in opened:
        store.database.close()


@pytest.fixture
def store(new_store):
    return new_store("home")
