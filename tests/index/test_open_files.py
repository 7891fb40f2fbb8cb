import json
import sys

import psutil
import pytest

from paperreader import Library
from paperreader.index import builder, segment_build
from tests.samples import paper


@pytest.mark.skipif(sys.platform == "win32", reason="counts file descriptors")
def test_open_files_do_not_grow_with_the_number_of_venues(home, write, monkeypatch):
    monkeypatch.setattr(builder, "_SMALL_SEGMENT", 1)
    process, counts = psutil.Process(), []
    with Library.open(home) as library:
        for venue in range(45):
            one = paper(f"Lamp{venue:06}", f"Lamp {venue}", "Wicks.", venue=f"Lamps {1950 + venue}")
            library.import_file(write("a.json", [one]))
            assert len(library.search("wick", limit=0)) == venue + 1
            counts.append(process.num_fds())
        assert not library._workspace.indexer.is_behind()
    assert max(counts) - counts[0] <= builder._MOST_SEGMENTS


def test_a_build_that_fails_leaves_nothing_behind(home, write, monkeypatch, shell):
    def fail(*_):
        raise OSError(28, "No space left on device")

    shell("search", "reward")
    monkeypatch.setattr(segment_build, "assemble", fail)
    path = write("a.json", [paper("Lamp000001", "Lamp", "Wicks.")])
    assert "No space left" in shell("import", path, code=1).stderr
    index = home / "cache/index"
    listed = json.loads((index / "manifest.json").read_bytes())["segments"]
    assert [path.name for path in index.iterdir() if path.is_dir()] == list(listed)
