"""What a long linked file or a large export adds to a bookmark, and an export's memory."""

import gzip
import shutil
from contextlib import closing
from itertools import islice

from paperreader.library.workspace import Workspace
from paperreader.system.settings import Folders
from tests.benchmarks.engine import ARCHIVE
from tests.benchmarks.measures import median_pair, report, shell

EVERYTHING = "year:>0"


def measure(scratch):
    large, small = scratch / "all", scratch / "tenth"
    with gzip.open(ARCHIVE, "rb") as source:
        (scratch / "tenth.jsonl").write_bytes(b"".join(islice(source, 0, None, 10)))
    shell(small, "import", scratch / "tenth.jsonl")
    shell(large, "import", ARCHIVE)
    compare(scratch, large, small)


def compare(scratch, large, small):
    fresh, linked = (shutil.copytree(large, scratch / name) for name in ("fresh", "linked"))
    for name in ("csv", "json", "bibtex", "ris", "apa"):
        options = "export", EVERYTHING, "--format", name, "-o", scratch / "out", "--force"
        peaks = (shell(home, *options, watching_memory=True)[1] for home in (large, small))
        report(f"export of 50,000 as {name}, memory", *peaks, "5,000", most=1.5, unit="MB")
    with closing(Workspace(Folders.find(linked))) as workspace:
        ids = [one.id for one in workspace.views.papers(workspace.views.all_rows()[::20][:2020])]
        workspace.marks.change(ids[:2000], lambda marks: marks.with_bookmark(True))
    shell(linked, "bib", scratch / "refs.bib")
    noted = shutil.copytree(linked, scratch / "noted")
    shell(noted, "bib", scratch / "refs.bib", "--stop")
    shell(noted, "vault", scratch / "vault")
    shell(noted, "pair", scratch / "shared")
    homes = linked, noted, large, fresh
    times = [[shell(home, "bookmark", "add", id)[0] for home in homes] for id in ids[2000:]]
    *ours, fresh_times = zip(*times, strict=True)
    states = "2,000 in a linked .bib", "pairing and a vault of 2,000", "50,000 exported"
    for state, own in zip(states, ours, strict=True):
        pair = median_pair(zip(own, fresh_times, strict=True))
        report(f"a bookmark, with {state}", *pair, "fresh", most=1.5)
