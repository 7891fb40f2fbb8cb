import json

import pytest

from paperreader.discover.labels import Phrases
from paperreader.domain.marks import Marks
from tests.samples import import_paths, paper

SUBJECTS = {
    "honey bees": "Hives of honey bees swarm round their queen",
    "steam engines": "Boilers of steam engines drive each piston",
    "violin strings": "A bow makes violin strings ring with tone",
}
ASPECTS = ["Counting", "Sketching", "Insuring", "Selling", "Weighing", "Naming", "Moving", "Dating"]


@pytest.fixture(params=["words", "meaning"])
def three_topics(request, workspace, write):
    papers = [
        paper(
            f"{name[:5]}{number:05}",
            f"{aspect} {name.title()}",
            f"{text}, case {number}.",
            venue="COLM 2025",
        )
        for name, text in SUBJECTS.items()
        for number, aspect in enumerate(ASPECTS)
    ]
    import_paths(workspace, [write("a.json", papers)])
    if request.param == "meaning":
        request.getfixturevalue("embedded")
    return workspace


def test_what_a_query_lists_is_parted_and_named(three_topics, shell):
    topics = json.loads(shell("topics", "venue:colm2025", "--json").stdout)
    assert sorted(sorted({id[:5] for id in one["ids"]}) for one in topics) == [
        ["honey"],
        ["steam"],
        ["violi"],
    ]
    assert sum(len(one["ids"]) for one in topics) == 24
    for one in topics:
        assert next(name for name in SUBJECTS if name[:5] == one["ids"][0][:5]) in one["label"]


def test_each_says_how_much_was_seen(three_topics, shell):
    three_topics.marks.change(["honey00000", "honey00001"], lambda _: Marks(read=True))
    lines = shell("topics", "venue:colm2025").stdout.splitlines()
    assert ["25% seen" in line for line in lines] == ["honey" in line for line in lines]


@pytest.mark.parametrize(("query", "sizes"), [("zzzzqq", []), ("otters", [1]), ("kelp", [3])])
def test_short_lists(stocked, shell, query, sizes):
    topics = json.loads(shell("topics", query, "--json").stdout)
    assert [len(one["ids"]) for one in topics] == sizes and all(one["label"] for one in topics)


def test_a_word_that_only_leads_up_to_nouns_is_no_label(workspace, write):
    things = ["Maps", "Charts", "Guides", "Keys", "Signs", "Codes"]
    papers = [
        paper(f"Visual000{n}", f"Visual {thing} of Tides" if n % 2 else f"Visual {thing}", "")
        for n, thing in enumerate(things)
    ]
    import_paths(workspace, [write("visual.json", papers)])
    rows = workspace.views.rows_of([f"Visual000{n}" for n in range(6)])
    (label,) = Phrases(workspace.views.engine.papers, rows).labels([rows])
    assert label.startswith("tides")
