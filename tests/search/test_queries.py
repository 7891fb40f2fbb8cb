import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperreader.domain.marks import Marks
from paperreader.index.word_index import Index
from paperreader.library.finding.view_types import SearchView
from tests.samples import PAPERS, import_paths, paper
from tests.soup import soup

KELP = ["Kelp000001", "Kelp000002", "Kelp000003"]
BREAD = ["Bread00001", "Bread00002", "Bread00003"]


def found(workspace, query, sort="match", typing=False):
    rows = workspace.views.results(SearchView(query=query, sort=sort), typing).rows
    return [one.id for one in workspace.views.papers(rows)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("KELP drone", KELP),
        ('"underwater drones"', KELP[:2]),
        ('"drones underwater"', []),
        ('"count otters in kelp"', KELP[1:2]),
        ("kelp -otters", KELP[::2]),
        ("otters OR urchins", KELP[1:]),
        ("(otters OR rye) flour", BREAD[2:]),
        ("kelp -(otters OR urchins)", KELP[:1]),
        ("title:kelp", KELP[:2]),
        ("author:muller", KELP[:1]),
        ('area:"marine science" rating:>=5.5', KELP[:2]),
        ("kelp rating:4..6", KELP[1:]),
        ("keyword:otters venue:iclr2026", KELP[1:2]),
        ("year:2025 is:rejected", ["-Reject001"]),
        ("is:oral", KELP[:1]),
        ("has:code", KELP[:1]),
        ("finetuning drones", KELP[1:]),
        ("fine-tuning drones", KELP[1:]),
        ("oven finetuning", BREAD[1:2]),
        ("oven optimisation", BREAD[:2]),
        ("oven optimization", BREAD[:2]),
        ("oven Lojasiewicz", BREAD[:1]),
        ("oven {\\L}ojasiewicz", BREAD[:1]),
        ("SSD", BREAD),
        ("sourdough starter dynamics", BREAD),
        ("C++", ["Chess00001"]),
        ("Q*", ["Chess00001"]),
        ("$\\pi^3$", ["Chess00001"]),
        ("提出新的", ["China00001"]),
        ("rye:loaf", BREAD[2:]),
        ('otters "kelp fore', KELP[1:2]),
        ("sourd", BREAD[::2]),
        ("https://openreview.net/forum?id=Kelp000003", KELP[2:]),
        ("-Reject001", ["-Reject001"]),
    ],
)
def test_the_query_language(workspace, query, expected):
    assert sorted(found(workspace, query, typing=True)) == expected


@pytest.mark.parametrize("sample", PAPERS, ids=lambda sample: sample["title"])
def test_a_pasted_title_comes_first(workspace, sample):
    assert sample["url"].endswith(found(workspace, sample["title"])[0])


@pytest.mark.parametrize(
    ("query", "first", "notice"),
    [
        ("countng otters", "Kelp000002", "“counting otters”"),
        ("urchin barens", "Kelp000003", "“urchin barrens”"),
        ("satelitte", "Kelp000003", "“satellite”"),
        ("pawn engine cheap", None, "closest"),
        ("otters kelp gluten", "Kelp000002", "closest"),
    ],
)
def test_forgiveness_says_what_it_did(workspace, query, first, notice):
    assert notice in workspace.views.results(SearchView(query=query)).notice
    assert first in (None, found(workspace, query)[0])
    assert not workspace.views.matching(query)


def test_ranking_and_sorting(workspace):
    assert found(workspace, "kelp")[-1] == "Kelp000003"  # the only one without it in the title
    assert found(workspace, "flour", sort="rating") == ["Bread00002", "Bread00001", "Bread00003"]
    assert found(workspace, "kelp", sort="title") == ["Kelp000002", "Kelp000001", "Kelp000003"]
    assert found(workspace, "", sort="added")[0] == "Kelp000001"


def test_marks_are_searchable_at_once(workspace):
    workspace.marks.change(KELP[:1], lambda _: Marks(True, tags=("To-Read",), note="Zebras agree"))
    workspace.marks.change(KELP[1:2], lambda marks: replace(marks, dismissed=True))
    for query in ("tag:to-read", "note:zebra", "zebra", "is:bookmarked", "kelp has:note"):
        assert found(workspace, query) == KELP[:1]
    assert sorted(found(workspace, "kelp is:unread")) == KELP[::2]
    assert found(workspace, "is:dismissed") == KELP[1:2]
    assert "is:dismissed" in workspace.views.results(SearchView(query="otters")).notice


def test_new_papers_are_scanned_until_they_alone_are_indexed(workspace, write):
    path = write(
        "a.json", [paper("Kelp000003", "Walruses", "On ice."), paper("New0000001", "Kelp", "")]
    )
    import_paths(workspace, [path])
    for is_indexed in (False, True):
        assert ("scan" in workspace.views.results(SearchView(query="kelp")).notice) != is_indexed
        assert sorted(found(workspace, "kelp")) == [*KELP[:2], "New0000001"]
        assert found(workspace, "walrus") == KELP[2:]
        assert workspace.indexer.update() == (0 if is_indexed else 2)


def test_each_filter_counts_what_choosing_it_shows(workspace):
    choices = workspace.views.engine.facets.choices("flour OR kelp")
    assert {"venue", "decision", "rating", "area", "keyword"} <= {one.facet for one in choices}
    for choice in choices:
        assert len(found(workspace, f"flour OR kelp {choice.clause}")) == choice.papers


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("kelp auth", "kelp author:"),
        ("is:book", "is:bookmarked"),
        ("-area:mar", '-area:"marine science"'),
        ("kelp", None),
    ],
)
def test_completion(workspace, typed, completed):
    assert workspace.views.engine.facets.completion(typed) == completed


def test_highlights_cover_endings_and_variants(workspace):
    highlighter = workspace.views.results(SearchView(query="finetuning drone muller")).highlighter
    text = "Fine-tuning Drones, by Müller"
    assert [text[start:end] for start, end in highlighter.ranges(text)] == [
        "Fine-tuning",
        "Drones",
        "Müller",
    ]


@given(
    text=st.text()
    | soup(
        [
            *'"()-: *$\\{}<>=.,1中',
            "OR",
            "NOT",
            "kelp",
            "klep",
            "title:",
            "is:",
            "rating:",
            "tag:",
            "note:",
            "year:",
        ]
    ),
    typing=st.booleans(),
)
def test_any_text_is_a_query(workspace, text, typing):
    results = workspace.views.results(SearchView(query=text), typing=typing)
    assert len(set(results.rows)) == len(workspace.views.papers(results.rows)) == len(results.rows)
    assert all(0 <= start < end for start, end in results.highlighter.ranges("Kelp C++ 中文 é"))
    workspace.views.engine.facets.completion(text)


def test_threads_that_search_at_once_open_the_index_once(workspace, monkeypatch):
    opened, real = [], Index.__init__

    def slowly(self, *given):
        opened.append(real(self, *given))
        time.sleep(0.1)

    monkeypatch.setattr(Index, "__init__", slowly)
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda _: len(workspace.views.matching("kelp")), range(4)))
    assert counts == [3] * 4 and len(opened) == 1
