"""Importing, indexing and querying, without the screen."""

import gzip
import json
import shutil
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from paperreader.domain.results import QueryMode
from paperreader.library.finding.view_types import SearchView
from paperreader.library.workspace import Workspace
from paperreader.system.settings import Folders
from tests.benchmarks.measures import (
    median_pair,
    percentile,
    prefixes,
    report,
    seconds,
    shell,
    typed_texts,
)
from tests.benchmarks.rivals import Fts5, StockWhoosh, Tantivy
from tests.samples import import_paths
from tests.servers import Server, copilot_files
from tests.shared import DATA

ARCHIVE, CONFERENCE = DATA / "archive.jsonl.gz", DATA / "iclr2026.csv"
COLM = DATA / "papercopilot/colm2025.json"
# Stock Whoosh takes seconds for a query at the large size, so there it gets every so-many-th.
_WHOOSH_STRIDE = 20


def queries(home, size, is_large):
    """Returns the seconds that stock Whoosh took to build."""
    typed = prefixes(typed_texts(keywords=30, titles=6))
    with closing(Workspace(Folders.find(home))) as workspace:
        papers = workspace.views.papers(workspace.views.all_rows())
        for paper in papers:
            assert paper.title is not None and paper.abstract is not None  # rendered before timing

        def search(text):
            return workspace.views.results(SearchView(query=text), True, QueryMode.WORDS)

        search("first use")
        builds = {}
        targets = {StockWhoosh: {"least": 100}, Fts5: {"least": 4}, Tantivy: {"most": 1.3}}
        for kind, target in targets.items():
            with tempfile.TemporaryDirectory() as folder:
                started = time.perf_counter()
                rival = kind(Path(folder), papers)
                builds[kind] = time.perf_counter() - started
                texts = typed[:: _WHOOSH_STRIDE if is_large and kind is StockWhoosh else 1]
                # One pass of Tantivy's is so short that the machine's drift would decide.
                passes = [
                    [_p95(engine, texts) for engine in (search, rival.search)]
                    for _ in range(5 if kind is Tantivy else 1)
                ]
                ours, theirs = map(median, zip(*passes, strict=True))
                report(f"query, p95, {size}", ours, theirs, kind.name, **target)
    return builds[StockWhoosh]


def _p95(search, texts):
    return percentile([seconds(search, text) for text in texts], 0.95)


def first_import(scratch):
    """Ours and stock Whoosh's take turns, since each is long enough for the machine to drift."""
    pairs, papers = [], []
    for turn in range(5):
        (folder := scratch / f"first-{turn}").mkdir()
        took, _ = shell(folder / "home", "import", CONFERENCE)
        with closing(Workspace(Folders.find(folder / "home"))) as workspace:
            papers = papers or workspace.views.papers(workspace.views.all_rows())
        assert all(paper.title + paper.abstract for paper in papers)  # rendered before timing
        pairs.append((took, seconds(StockWhoosh, folder, papers)))
    report("import and index, 4,302", *median_pair(pairs), "Whoosh", most=0.8, unit="s")


def addition(large, scratch):
    grown = shutil.copytree(large, scratch / "grown")
    for home in (grown, scratch / "empty"):
        shell(home, "search")
    ours, floor = (shell(home, "import", COLM)[0] for home in (grown, scratch / "empty"))
    report("add 418 papers to 54,302", ours, floor, "to an empty library", most=2, unit="s")


def storing(scratch):
    with gzip.open(ARCHIVE, "rb") as source:
        (scratch / "tenth.jsonl").write_bytes(b"".join(islice(source, 0, None, 10)))
    costs = []
    for path, count in ((ARCHIVE, 50_000), (scratch / "tenth.jsonl", 5_000)):
        with closing(Workspace(Folders.find(scratch / f"store-{count}"))) as workspace:
            costs.append(seconds(import_paths, workspace, [path]) / count)
    report("store 50,000, per paper", *costs, "5,000 of them", most=1.2)


def large_list(scratch):
    """91 MB in Paper Copilot's shape, with an emoji, which costs Python the most to hold."""
    rows, path = json.loads(COLM.read_bytes()), scratch / "iclr2026.json"
    with path.open("w", encoding="utf-8") as sink:
        for number, row in enumerate(cycle(rows)):
            own = {"id": f"Copy{number:06}", "title": f"{row['title']} {number} 🚀", "site": ""}
            own["site"] = f"https://openreview.net/forum?id={own['id']}"
            sink.write(("," if number else "[") + json.dumps(row | own, ensure_ascii=False))
            if sink.tell() > 91_000_000:
                break
        sink.write("]")
    _, peak = shell(scratch / "list", "import", path, watching_memory=True)
    report("import and index 91 MB, all processes", peak, 500, "limit", most=1, unit="MB")
    with Server() as server:
        server.routes |= copilot_files(path.read_bytes())
        mirrors = {"PAPERCOPILOT": server.url, "PAPERCOPILOT_MEDIA": f"{server.url}/media"}
        mirrors = {f"PAPERREADER_{name}_URL": url for name, url in mirrors.items()}
        sync = ("sync", "--from", "papercopilot")
        _, peak = shell(scratch / "sync", *sync, watching_memory=True, **mirrors)
    report("the same through its Git LFS pointer", peak, 500, "limit", most=1, unit="MB")
