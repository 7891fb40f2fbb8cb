import pytest

from paperreader import PaperReaderError
from paperreader.index import segment_build
from paperreader.library.finding import indexer
from paperreader.store.log import Log
from tests.samples import paper

PAPERS = [
    paper(f"Heron{n:05}", f"Heron {n}", f"We count grey herons daily {n}.") for n in range(60)
]


@pytest.fixture(autouse=True)
def started(monkeypatch):
    shards, start = [], segment_build.SegmentBuild.start
    monkeypatch.setattr(indexer, "_WORTH_A_HEAD_START", 50)
    monkeypatch.setattr("paperreader.index.head_start.PROCESSES", 2)
    monkeypatch.setattr(
        segment_build.SegmentBuild, "start", lambda *given: shards.append(start(*given))
    )
    return shards


def test_papers_that_change_after_their_indexing_began_are_indexed_anew(library, write, started):
    revised = paper("Heron00003", "Heron 3", "We count purple egrets.")
    library.import_file(write("a.json", [*PAPERS, revised]))
    assert started and not library._workspace.indexer.is_behind()
    assert len(library.search('"count grey herons"', 0)) == 59
    assert [one.id for one in library.search('"count purple egrets"')] == ["Heron00003"]
    assert len(library.search('"reward hacking"')) == 1


def test_an_import_that_fails_leaves_nothing_of_its_head_start(
    library, write, started, monkeypatch
):
    def fail(*_):
        raise PaperReaderError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(PaperReaderError, match="full"):
        patch.setattr(Log, "end", fail)
        library.import_file(write("a.json", PAPERS))
    assert started and library.search("herons") == []
    library.import_file(write("b.json", [paper("Egret00001", "Egrets", "We count egrets.")]))
    assert library.search("herons") == [] and len(library.search("egrets")) == 1
