import json
import sqlite3
import tempfile
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperreader import PaperReaderError
from paperreader.domain.marks import Marks
from paperreader.library.ingest.request import Request
from paperreader.library.workspace import Workspace
from paperreader.system.settings import Folders
from tests.samples import import_paths

TITLES = ["Counting Herons from a Moving Boat", "A Cheap Sensor for Silted Harbours", "On Ropes"]
LINKS = [
    *(f"https://openreview.net/forum?id=Paper0000{n}" for n in range(2)),
    *(f"https://arxiv.org/abs/2699.0001{n}" for n in range(2)),
]
ABSTRACTS = [f"We study {one.lower()}, and find more than was known before." * 3 for one in TITLES]
_TABLES = ("papers", "aliases", "fingerprints", "marks", "keys", "changes", "records", "traces")


def contents(workspace):
    """Everything but the counters, which only grow."""
    with closing(sqlite3.connect(workspace.folders.database)) as database:
        database.row_factory = sqlite3.Row
        return {
            table: sorted(
                str(_plain(table, row)) for row in database.execute(f"SELECT * FROM {table}")
            )
            for table in _TABLES
        }


def _plain(table, row):
    values = {**dict(row), "revision": 0}
    if table == "keys":
        del values["number"]
    if isinstance(values.get("body"), bytes):
        values["body"] = zlib.decompress(values["body"]).decode()
    return values


def maybe(*values):
    return st.sampled_from([None, *values])


_RECORD = st.fixed_dictionaries(
    {
        "title": maybe(*TITLES),
        "abstract": maybe(*ABSTRACTS),
        "url": maybe(*LINKS),
        "authors": maybe("Ada Test", "A. Test and Bo Sample"),
        "venue": maybe("ICLR 2026", "ICML 2025"),
        "key": maybe("mine", "test2026counting"),
    }
).filter(lambda one: one["title"] or one["abstract"])
_MARKS = st.builds(Marks, bookmarked=st.booleans(), tags=st.sampled_from([(), ("a",), ("a", "b")]))
_IMPORT = st.tuples(
    st.sampled_from(["json", "md", "bib"]), st.lists(_RECORD, min_size=1, max_size=4), _MARKS
)


def written(kind, records):
    if kind == "json":
        return json.dumps(records)
    if kind == "md":
        return "".join(
            f"- [{one['title'] or TITLES[0]}]({one['url'] or LINKS[0]})\n" for one in records
        )
    return "".join(
        f"@article{{{one['key'] or 'k'}{n * 'x'}, title={{{one['title'] or TITLES[1]}}}, "
        f"author={{{one['authors'] or ''}}}, url={{{one['url'] or ''}}}, annote={{Mine.}}}}\n"
        for n, one in enumerate(records)
    )


def run(workspace, name, kind, records, marks, is_trial=False):
    path = workspace.folders.data / f"{name}.{kind}"
    path.write_text(written(kind, records))
    return workspace.editing.importer.run(Request((path,), marks=marks), is_trial=is_trial)


def fresh(folder):
    return closing(Workspace(Folders.find(Path(folder))))


@given(st.lists(_IMPORT, min_size=1, max_size=4))
def test_imports_and_their_undoing_leave_the_library_as_it_was(imports):
    with tempfile.TemporaryDirectory() as folder, fresh(folder) as workspace:
        states = []
        for place, one in enumerate(imports):
            states.append(contents(workspace))
            trial = run(workspace, place, *one, is_trial=True)
            assert contents(workspace) == states[-1]
            assert run(workspace, place, *one) == trial
        for state in reversed(states):
            workspace.editing.history.undo(None)
            assert contents(workspace) == state


@given(st.lists(_IMPORT, min_size=2, max_size=4), st.randoms(use_true_random=False))
def test_undoing_in_any_order_leaves_only_what_was_there(imports, chance):
    with tempfile.TemporaryDirectory() as folder, fresh(folder) as workspace:
        views, before = workspace.views, workspace.views.all_rows()
        unmarked = [(kind.replace("bib", "json"), records, Marks()) for kind, records, _ in imports]
        numbers = [run(workspace, n, *one).details.number for n, one in enumerate(unmarked)]
        chance.shuffle(numbers)
        for number in numbers:
            workspace.editing.history.undo(number)
            assert all(
                views.paper(one.id) == views.paper(one.key)
                for one in views.papers(views.all_rows())
            )
        assert views.all_rows() == before


@given(st.lists(_IMPORT, min_size=1, max_size=3))
def test_a_removal_and_its_undoing_leave_the_library_as_it_was(imports):
    with tempfile.TemporaryDirectory() as folder, fresh(folder) as workspace:
        for place, one in enumerate(imports):
            run(workspace, place, *one)
        before, views = contents(workspace), workspace.views
        done = workspace.editing.history.remove(
            [one.id for one in views.papers(views.all_rows()[17:])], True
        )
        assert len(views.all_rows()) == 17
        workspace.editing.history.undo(done.number)
        assert contents(workspace) == before


def listed(workspace, marks=Marks(bookmarked=True, tags=("group",))):  # noqa: B008
    links = zip(TITLES, LINKS[:2], strict=False)
    text = "".join(f"- [{title}]({link})\n" for title, link in links)
    text += "- https://openreview.net/forum?id=Kelp000001"
    return workspace.editing.importer.run(Request(text=text, marks=marks))


def test_marks_made_since_are_kept_with_their_papers(workspace):
    listed(workspace)
    workspace.marks.change(["Paper00000", "Kelp000001"], lambda one: replace(one, note="mine"))
    workspace.marks.change(["Paper00001"], lambda one: replace(one, read=True))
    message = workspace.editing.history.undo(None).message
    assert "1 paper removed" in message and "1 kept" in message
    assert [workspace.views.paper(id).marks for id in ("Paper00000", "Kelp000001")] == [
        Marks(note="mine")
    ] * 2
    assert workspace.views.find("Paper00001") is None


def test_a_paper_cited_since_stays_and_one_that_a_linked_file_took_does_not(workspace, tmp_path):
    listed(workspace, Marks())
    workspace.writing.citations.cite(workspace.views.rows_of(["Paper00000"]), "bibtex", [])
    workspace.editing.history.undo(None)
    assert workspace.views.find("Paper00000") and not workspace.views.find("Paper00001")
    workspace.writing.links.link(tmp_path / "refs.bib", "is:bookmarked")
    listed(workspace)
    workspace.upkeep.keep_up()
    workspace.editing.history.undo(None)
    assert not workspace.views.find("Paper00001")


def test_a_paper_corrected_since_stays_whole(workspace):
    listed(workspace)
    correction = workspace.editing.correction("Paper00000")
    correction.write(correction.text.replace("url =", "year = {2024},\n  url ="))
    correction.save()
    assert "1 kept" in workspace.editing.history.undo(None).message
    paper = workspace.views.paper("Paper00000")
    assert (paper.title, paper.year, paper.marks) == (TITLES[0], 2024, Marks())


def test_what_a_later_import_said_stays(workspace, write):
    first = [{"title": TITLES[0], "url": LINKS[0], "area": "birds", "abstract": "Wrong."}]
    number = import_paths(workspace, [write("a.json", first)]).details.number
    import_paths(workspace, [write("b.json", [{"title": TITLES[0], "url": LINKS[0], "rating": 7}])])
    workspace.editing.history.undo(number)
    paper = workspace.views.paper("Paper00000")
    assert (paper.title, paper.rating, paper.area, paper.abstract) == (TITLES[0], 7, None, "")
    with pytest.raises(PaperReaderError, match="taken back already"):
        workspace.editing.history.undo(number)
    assert import_paths(workspace, [write("a.json", first)]).updated == 1


def test_a_removed_paper_rejoins_the_copy_that_came_since(workspace):
    listed(workspace)
    number = workspace.editing.history.remove(["Paper00000"], force=True).number
    listed(workspace, Marks(tags=("later",)))
    count = len(workspace.views.all_rows())
    workspace.editing.history.undo(number)
    assert len(workspace.views.all_rows()) == count
    assert workspace.views.paper("Paper00000").marks == Marks(True, tags=("group", "later"))
