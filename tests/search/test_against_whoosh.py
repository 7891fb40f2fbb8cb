"""The arrays must match exactly what Whoosh's own searcher finds in the same index."""

import json
import random
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from whoosh import index, query

from paperreader.index import segment_build
from paperreader.index.document import FIELD_NUMBERS
from paperreader.library.finding.view_types import SearchView
from paperreader.library.workspace import Workspace
from paperreader.system.settings import Folders
from paperreader.text.terms import term
from tests.samples import import_paths, paper

# No two of these join into a third, so the query is not widened by other spellings.
WORDS = [
    "zebra",
    "zebras",
    "zenith",
    "quokka",
    "quokkas",
    "walrus",
    "yak",
    "yodel",
    "yodelling",
    "ibex",
]


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    chance, folder = random.Random(1), tmp_path_factory.mktemp("whoosh")

    def text(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setattr(segment_build, "_SHARD_PAPERS", 40)
        workspace = stack.enter_context(closing(Workspace(Folders.find(folder))))
        for numbers in (range(100), range(100, 130)):  # two segments, one of several shards
            papers = [
                paper(f"Paper{n:05}", text(3), text(7), keywords=[text(2), text(2)])
                for n in numbers
            ]
            (folder / "a.json").write_text(json.dumps(papers))
            import_paths(workspace, [folder / "a.json"])
            workspace.indexer.update()
        folders = list(workspace.folders.index.glob("*/whoosh-*"))
        assert len(folders) > 2
        yield (
            workspace,
            [stack.enter_context(index.open_dir(one).searcher()) for one in folders],
        )


def _leaf(field, words):
    stems = [term(word) for word in words]
    names = [field] if field else FIELD_NUMBERS
    options = [
        query.Phrase(name, stems) if stems[1:] else query.Term(name, stems[0]) for name in names
    ]
    return f'{field and f"{field}:"}"{" ".join(words)}"' if words[
        1:
    ] else f"{field and f'{field}:'}{words[0]}", query.Or(options)


def _without(parts):
    return query.And([parts[0], query.Not(parts[1])])  # Whoosh's AndNot lets its first hit through


def _joined(operator, left, right):
    kind = {" ": query.And, " OR ": query.Or, " -": _without}[operator]
    return f"(({left[0]}){operator}({right[0]}))", kind([left[1], right[1]])


queries = st.recursive(
    st.builds(
        _leaf,
        st.sampled_from(["", "title", "abstract", "keyword"]),
        st.lists(st.sampled_from(WORDS), min_size=1, max_size=3),
    ),
    lambda inner: st.builds(_joined, st.sampled_from([" ", " OR ", " -"]), inner, inner),
    max_leaves=4,
)


def _whoosh_rows(searchers, wanted):
    return {
        one.stored_fields(number)["row"]
        for one in searchers
        for number in one.docs_for_query(wanted)
    }


@given(queries)
def test_same_matches(engines, pair):
    workspace, searchers = engines
    assert set(workspace.views.matching(pair[0])) == _whoosh_rows(searchers, pair[1])


@pytest.mark.parametrize("prefix", ["ze", "zeb", "yo", "yodelli", "quokka"])
def test_same_matches_for_a_prefix(engines, prefix):
    workspace, searchers = engines
    reference = query.Or([_leaf("title", [word])[1] for word in WORDS if word.startswith(prefix)])
    found = workspace.views.results(SearchView(query=f"title:{prefix}"), typing=True)
    assert set(found.rows) == _whoosh_rows(searchers, reference) != set()


STOCK_SEARCH = """
import sys
sys.modules.update(paperreader=None, numpy=None, Stemmer=None)  # none of them can be imported
from whoosh import index, qparser
shard = index.open_dir(sys.argv[1])
with shard.searcher() as searcher:
    wanted = qparser.MultifieldParser(["title", "abstract"], shard.schema).parse(sys.argv[2])
    print(*(hit["id"] for hit in searcher.search(wanted)))
"""


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("Optimizing LLMs", ["Lamp000001"]),
        ('"colours of lamps"', ["Lamp000001"]),
        ("wick", ["Lamp000002", "Lamp000001"]),
        ('"lamps optimise"', []),
    ],
)
def test_stock_whoosh_opens_and_searches_a_shard(workspace, write, typed, found):
    workspace.indexer.update()
    earlier = set(workspace.folders.index.glob("*/whoosh-*"))
    papers = [
        paper("Lamp000001", "The color of lamps", "We optimise an LLM with one wick."),
        paper("Lamp000002", "Wicks", "A wick, and another wick."),
    ]
    import_paths(workspace, [write("a.json", papers)])
    workspace.indexer.update()
    (shard,) = set(workspace.folders.index.glob("*/whoosh-*")) - earlier
    command = [sys.executable, "-W", "ignore", "-c", STOCK_SEARCH, shard, typed]
    assert subprocess.check_output(command, text=True).split() == found
