import json
import random
import re
from contextlib import closing

import pytest

from paperreader.domain.marks import Marks
from paperreader.library.finding.view_types import RecommendedView
from paperreader.library.workspace import Workspace
from paperreader.search import profiles
from tests.samples import ids, import_paths, paper


def test_similar_papers_leave_out_the_given_and_say_why(sample_library, shell):
    assert sorted(ids(sample_library.similar(["Kelp000001"], limit=2))) == [
        "Kelp000002",
        "Kelp000003",
    ]
    first = json.loads(shell("similar", "Chess00001", "--json").stdout)[0]
    assert (first["id"], first["nearest"]) == ("Chess00002", "Chess00001")
    assert {"chess", "engine"} <= set(first["shared_terms"])


def test_each_of_three_interests_is_served(sample_library):
    for id in ("Kelp000001", "Kelp000002", "Bread00001", "Chess00001"):
        sample_library.bookmark(id)
    assert {id[:4] for id in ids(sample_library.recommend(limit=3))} == {"Kelp", "Brea", "Ches"}


def test_a_dismissal_counts_against_its_like(workspace, write):
    texts = ["heron reed", "heron pond", "heron dusk", "reed pond", "reed dusk", "moss", "fern"]
    papers = [paper(f"Bird{n:06}", text, text) for n, text in enumerate(texts)]
    import_paths(workspace, [write("a.json", papers)])
    workspace.indexer.update()
    for dismissed, wanted in (("Bird000001", "reed"), ("Bird000003", "heron")):
        workspace.marks.change(["Bird000001", "Bird000003"], lambda _: Marks())
        workspace.marks.change_each(
            {"Bird000000": lambda _: Marks(True), dismissed: lambda _: Marks(dismissed=True)}
        )
        (best,) = workspace.views.papers(workspace.views.results(RecommendedView("dusk")).rows[:1])
        assert best.title == f"{wanted} dusk"


@pytest.fixture(params=["workspace", "embedded"])
def either(request):
    """Without the model, and with it."""
    return request.getfixturevalue(request.param)


def recommended(views):
    return list(views.results(RecommendedView()).rows)


@pytest.mark.parametrize("seed", range(3))
def test_recommendations_depend_on_the_marks_alone(either, seed):
    chance = random.Random(seed)
    for one in chance.sample(either.views.papers(either.views.all_rows()), 14):
        verdict = Marks(bookmarked=(keep := chance.random() < 0.7), dismissed=not keep)
        either.marks.change([one.id], lambda _, verdict=verdict: verdict)
        step_by_step = recommended(either.views)
    with closing(Workspace(either.folders)) as reopened:
        assert step_by_step and recommended(reopened.views) == step_by_step


def test_a_paper_is_never_explained_by_itself(either):
    rows = either.views.rows_of(["Kelp000001", "Kelp000002"])
    assert either.views.engine.recommender.reason(rows[0], rows).nearest.id == "Kelp000002"
    assert either.views.engine.recommender.reason(rows[0], rows[:1]) is None


def test_a_tag_and_a_query_narrow_to_one_project(either, shell):
    either.marks.change(["Bread00001", "Chess00001"], lambda _: Marks(True))
    either.marks.change(["Kelp000001"], lambda _: Marks(tags=("Sea",)))

    def found(*arguments):
        return [one["id"] for one in json.loads(shell("recommend", *arguments, "--json").stdout)]

    assert sorted(found("--tag", "sea")[:2]) == ["Kelp000002", "Kelp000003"]
    assert found("--tag", "sea", "rating:<5", "kelp") == ["Kelp000003"]
    assert "No paper has the tag" in shell("recommend", "--tag", "land").stderr


def test_it_shows_where_relevance_ends(embedded, shell):
    lines = shell("similar", "Bread00001").output.splitlines()
    above = lines[: lines.index("Less related from here on:")]
    assert sorted(line[:10] for line in above[::2]) == ["Bread00002", "Bread00003"]


def test_many_marks_cost_no_more_reading_than_a_few_hundred(workspace, write, monkeypatch):
    papers = [paper(f"Many{n:06}", f"Lamp {n % 9} wick {n}", "") for n in range(900)]
    import_paths(workspace, [write("a.json", papers)])
    workspace.indexer.update()
    workspace.marks.change([f"Many{n:06}" for n in range(850)], lambda _: Marks(True))
    read, real = [], profiles.profile_of
    monkeypatch.setattr(profiles, "profile_of", lambda *given: read.append(1) or real(*given))
    results = workspace.views.results(RecommendedView())
    assert (
        workspace.views.engine.recommender.reason(results.rows[0], results.liked)
        and len(read) < 300
    )


def test_what_a_draft_cites_is_listed_apart(either, shell, write):
    draft = write("main.md", "Drones count otters in kelp forests [@wang2026counting].")
    lacking, cited = shell("recommend", "--draft", draft, "--limit", 2).stdout.split(
        "Already cited"
    )
    assert re.findall(r"Kelp\d+", cited) == ["Kelp000002"]
    assert sorted(re.findall(r"Kelp\d+", lacking)) == ["Kelp000001", "Kelp000003"]
    found = json.loads(shell("recommend", "--draft", draft, "kelp", "--json").stdout)
    assert [one["cited"] for one in found] == [False, False, True]


def test_without_bookmarks_it_says_what_to_do(stocked, shell):
    result = shell("recommend", "--json")
    assert json.loads(result.stdout) == [] and "bookmark a paper" in result.stderr


DRAFTS = {
    "main.tex": "\\documentclass{article}\\newcommand{\\x}{sourdough yeast flour oven}\n"
    "\\begin{document}% chess pawn endgames engine \\cite{Kelp000003}\n"
    "\\input{body}\\bibliography{refs}\\end{document}",
    "main.md": "<!-- chess pawn endgames -->\nKelp forests, drones and otters [@wang2026counting].",
    "main.txt": "Kelp forests and drones, as in Counting Otters in Kelp: https://openreview.net/forum?id=Kelp000002",
    "refs.bib": "@misc{mine, title={Counting Otters in {K}elp}}",
}


@pytest.mark.parametrize("name", DRAFTS)
def test_related_work_of_a_draft(stocked, shell, write, name):
    write("body.tex", "Kelp forests by underwater drones, 50\\% of otters~\\citep[p.~1]{mine}.")
    write("refs.bib", DRAFTS["refs.bib"])
    found = json.loads(
        shell("recommend", "--draft", write(name, DRAFTS[name]), "--limit", 3, "--json").stdout
    )
    assert {one["id"]: one["cited"] for one in found} == {
        "Kelp000001": False,
        "Kelp000002": True,
        "Kelp000003": False,
    }


@pytest.mark.parametrize("text", ["", "\\documentclass{article}\n% only a comment\n"])
def test_an_empty_draft_says_what_to_do(stocked, shell, write, text):
    assert "Write a title" in shell("recommend", "--draft", write("a.tex", text), code=1).stderr


def test_the_overview(workspace, write):
    years = [
        paper(f"Old{n:07}", f"Moss {n}", "", venue="ICML 2024", keywords="moss") for n in range(4)
    ]
    years += [
        paper(f"New{n:07}", f"Fern {n}", "", venue="ICML 2025", keywords="Ferns" if n else "fern")
        for n in range(4)
    ]
    import_paths(workspace, [write("a.json", years)])
    workspace.editing.history.remove_venue("iclr2025")
    workspace.indexer.update()
    workspace.marks.change(["Bread00001"], lambda _: Marks(read=True))
    overview = workspace.views.engine.overview(workspace.views.all_rows())
    charts = {chart.title: {bar.label: bar for bar in chart.bars} for chart in overview}
    assert charts["Areas"]["baking"][-2:] == (3, 1)
    assert charts["Keywords"]["Ferns"].papers == 4 and "fern" not in charts["Keywords"]
    assert list(charts["Rising from ICML 2024 to ICML 2025"]) == ["Ferns (0.0% → 100.0%)"]
    for bar in (bar for bars in charts.values() for bar in bars.values()):
        assert len(workspace.views.matching(bar.clause)) == bar.papers
