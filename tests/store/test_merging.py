import json
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperreader import PaperReaderError
from paperreader.library.workspace import Workspace
from paperreader.system.settings import Folders
from tests.samples import ABSTRACTS, STARTER_PAPERS, import_paths, paper
from tests.shared import DATA, needs_shared

LAMPS, HIVES = ABSTRACTS
REVISED = LAMPS.replace("two centuries", "three whole centuries")
SOURCES = [
    [{"abstract": LAMPS}, {"abstract": HIVES}],
    [{"title": "On Lamps"}, {"title": "On Hives", "doi": "10.1000/HIVES"}],
    [paper("Lamps00001", "On Lamps", LAMPS), paper("Twin000001", "Twins", "First of two.")],
    [paper("Lamps00001", "Lamps, Revisited", REVISED), paper("Twin000002", "Twins", "Other one.")],
    [{"title": "on hives.", "abstract": HIVES, "url": "https://doi.org/10.1000/hives"}],
]


def imported(home, paths):
    """The reports, and then all papers."""
    with closing(Workspace(Folders.find(home))) as workspace:
        reports = [import_paths(workspace, [path]) for path in paths]
        return reports, workspace.views.papers(workspace.views.all_rows())


@given(st.permutations(range(5)), st.lists(st.integers(0, 4), max_size=3))
def test_any_order_or_repetition_gives_the_same_papers(order, repeats):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.json") for number in range(5)]
        for path, records in zip(paths, SOURCES, strict=True):
            path.write_text(json.dumps(records))
        reports, papers = imported(folder, [paths[number] for number in (*order, *repeats)])
    ids = sorted(one.id for one in papers[STARTER_PAPERS:])
    assert ids == ["10.1000/hives", "Lamps00001", "Twin000001", "Twin000002"]
    assert all(report.added == report.updated == 0 for report in reports[5:])


def test_marks_keys_and_old_ids_follow_a_merge(library, write, shell):
    for number in (0, 1):
        library.import_file(write(f"{number}.json", SOURCES[number]))
    untitled, titled = library.search("lighthouses")[0], library.search("On Lamps")[0]
    library.bookmark(untitled.id)
    shell("cite", untitled.id, titled.id)
    library.import_file(write("2.json", SOURCES[2]))
    names = (untitled.id, untitled.key, titled.id, titled.key)
    assert {library.get(name).id for name in names} == {"Lamps00001"}
    assert library.get("Lamps00001").bookmarked


def test_the_newer_file_wins_and_an_empty_field_erases_nothing(library, write):
    library.import_file(write("a.json", [paper("Lamps00001", "Old", LAMPS, rating=6)]))
    report = library.import_file(write("b.json", [paper("Lamps00001", "New", "", authors=[])]))
    found = library.get("Lamps00001")
    assert (found.title, found.abstract, found.authors, found.rating) == (
        "New",
        LAMPS,
        ("Ada Test",),
        6,
    )
    assert (report.added, report.updated) == (0, 1)


@pytest.mark.parametrize(
    "other",
    [
        {"title": "On Lamps", "abstract": HIVES},
        {"title": "On Lamps", "authors": ["Bo Sample"]},
        {"title": "On Lamps", "abstract": LAMPS, "venue": "ICML 2026"},
        {"title": "Unrelated", "abstract": LAMPS, "authors": ["Bo Sample"]},
    ],
)
def test_different_papers_that_look_alike_stay_apart(library, write, other):
    library.import_file(write("a.json", SOURCES[2]))
    assert library.import_file(write("b.json", [other])).added == 1


def test_a_bad_file_among_good_ones_changes_nothing(workspace, write):
    before = workspace.views.all_rows()
    with pytest.raises(PaperReaderError):
        import_paths(workspace, [write("a.json", SOURCES[0]), write("b.json", "[{")])
    assert workspace.views.all_rows() == before


@needs_shared
def test_the_real_files_give_the_right_counts(home):
    names = [
        "iclr2026-list.txt",
        "iclr2026.csv",
        "iclr2026-orals.json",
        "iclr2026-optimization.csv",
        "papercopilot",
    ]
    reports, papers = imported(home, [DATA / name for name in names])
    copilot = sum(len(json.loads(one.read_bytes())) for one in (DATA / "papercopilot").iterdir())
    assert [report.added for report in reports] == [0, 4284, 41, 0, copilot]
    assert reports[0].updated == 19
    assert len(papers) == 4344 + copilot
    assert all(one.source_abstract and not one.provisional_title for one in papers)
