"""What each type of view answers, and how a session stores it."""

import json
import subprocess
import sys
from contextlib import closing

import pytest

from paperreader.index.document import FIELD_NUMBERS
from paperreader.library.finding.view_types import (
    VIEW_TYPES,
    AgendaView,
    BookmarksView,
    ImportView,
    InboxView,
    RecommendedView,
    ReferencesView,
    SearchView,
    SimilarView,
    TopicView,
)
from paperreader.reader.browser import Browser
from paperreader.search.query import FIELD_NAMES, STATES

VIEWS = [
    SearchView("kelp", "title"),
    BookmarksView(sort="bookmarked"),
    SimilarView(seeds=("Kelp000001",)),
    RecommendedView("otters", tag="sea"),
    TopicView(name="Kelp", rows=(3, 1)),
    ImportView(name="list.md", rows=(2,)),
    ReferencesView(name="Kelp", rows=(1, 2)),
    AgendaView(),
    InboxView(rows=(2, 3), searches=("kelp",), days=60),
]


def test_a_session_brings_back_every_type_of_view(workspace):
    assert {type(view) for view in VIEWS} == set(VIEW_TYPES.values())
    with closing(Browser(workspace)) as browser:
        for view in VIEWS:
            browser.navigator.enter(view)
    with closing(Browser(workspace)) as browser:
        assert [place.view for place in browser.navigator.session().places[1:]] == VIEWS


def session(view_type="SearchView", **view):
    place = {"view_type": view_type, "view": view, "row": None, "cursor": 0, "top": 0}
    return json.dumps({"places": [place], "rows": []})


@pytest.mark.parametrize(
    ("text", "view"),
    [
        (session(sort="title", query="kelp"), SearchView("kelp", "title")),
        (session(query="kelp"), SearchView()),
        (session(query="kelp", sort="height"), SearchView()),
        (session("InboxView", query="kelp", sort="match"), SearchView()),
        (session("TopicView", query="", sort="match", name="a", rows=["b"]), SearchView()),
        ('[[[["bookmarks", "", "match", [], "", []], 1, 0, 0]], []]', SearchView()),
        ("{", SearchView()),
        ("null", SearchView()),
    ],
)
def test_a_session_is_read_by_name_or_else_ignored(workspace, text, view):
    (workspace.folders.cache / "session.json").write_text(text)
    with closing(Browser(workspace)) as browser:
        assert browser.listing.view == view


@pytest.mark.parametrize(
    ("query", "project", "wanted"),
    [
        ("tag:sea", "sea", "sea"),
        (' TAGS:"#deep sea" ', "deep sea", "deep sea"),
        ("(tag：sea)", "sea", "sea"),
        ("tag:sea kelp", "", "sea"),
        ("-tag:sea", "", ""),
        ('"tag:sea"', "", ""),
        ("tag:sea OR tag:sky", "", ""),
        ("is:new", "", ""),
    ],
)
def test_a_tag_is_read_from_the_parsed_query(query, project, wanted):
    assert (SearchView(query).project, SearchView(query).wanted_tag) == (project, wanted)


@pytest.mark.parametrize(
    ("query", "stays"),
    [
        ("-is:dismissed", False),
        ("NOT is:dismissed", False),
        ("kelp OR is:dismissed", True),
        ("kelp OR IS:dis", True),
    ],
)
def test_a_dismissed_paper_stays_only_where_the_query_asks_for_such(workspace, query, stays):
    with closing(Browser(workspace)) as browser:
        browser.navigator.search(query)
        row = browser.listing.row
        assert browser.triage.toggle("dismissed") == (1, True)
        assert (row in browser.listing.rows) == stays


def test_the_parser_knows_the_fields_of_the_index():
    assert set(FIELD_NUMBERS) - set(FIELD_NAMES) == {"translation"}


def test_every_state_can_be_searched_for(workspace):
    everything = set(workspace.views.all_rows())
    for query in (f"{name}:{state}" for name, states in STATES.items() for state in states):
        assert {
            *workspace.views.matching(query),
            *workspace.views.matching(f"-{query}"),
        } == everything


def test_a_view_is_parsed_without_numpy():
    code = (
        "import sys, paperreader.tui.app; "
        "from paperreader.library.finding.view_types import SearchView; "
        "print(SearchView('tag:sea').project, 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "sea False\n"
