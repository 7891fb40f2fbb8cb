"""Importing, indexing and querying, without the screen."""

from statistics import median

from paperreader.domain.results import QueryMode
from paperreader.library.finding.view_types import SearchView
from tests.benchmarks.libraries import LARGE, SMALL, opened
from tests.benchmarks.measures import (
    median_pair,
    percentile,
    prefixes,
    report,
    seconds,
    typed_texts,
)
from tests.benchmarks.rivals import Fts5, Tantivy, build_stock_whoosh


def rendered_papers(workspace):
    """Return all papers with their text rendered, so that no rival is timed for that."""
    papers = workspace.views.papers(workspace.views.all_rows())
    assert sum(len(paper.title + paper.abstract) for paper in papers)
    return papers


def importing(libraries):
    """Ours and stock Whoosh take turns, since each is long enough for the machine to drift."""
    per_paper = {}
    for size in libraries.sizes:
        pairs = []
        for _ in range(3 if size == SMALL else 1):
            took = libraries.build(size)
            with opened(libraries.home(size)) as workspace:
                papers = rendered_papers(workspace)
            pairs.append((took, seconds(build_stock_whoosh, libraries.new_folder(), papers)))
        ours, stock = median_pair(pairs)
        most = 1.2 if size == SMALL else 0.8
        report(f"import and index, {size:,}", ours, stock, "Whoosh", most, unit="s")
        per_paper[size] = ours / size
    if LARGE in per_paper:
        report(f"importing one of {LARGE:,}", per_paper[LARGE], per_paper[SMALL], "of 4,302", 1.5)


def queries(libraries):
    typed = prefixes(typed_texts(keywords=30, titles=6))
    for size in libraries.sizes:
        with opened(libraries.home(size)) as workspace:

            def search(text, views=workspace.views):
                return views.results(SearchView(query=text), True, QueryMode.WORDS)

            search("first use")
            papers = rendered_papers(workspace)
            # One pass of Tantivy's is so short that the machine's drift would decide.
            for kind, turns, budget in ((Fts5, 1, {"least": 4}), (Tantivy, 5, {"most": 1.5})):
                rival = kind(libraries.new_folder(), papers)
                passes = [(_p95(search, typed), _p95(rival.search, typed)) for _ in range(turns)]
                ours, theirs = map(median, zip(*passes, strict=True))
                report(f"a query, p95, {size:,}", ours, theirs, kind.name, **budget)


def _p95(search, texts):
    return percentile([seconds(search, text) for text in texts], 0.95)
