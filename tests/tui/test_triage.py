"""Skimming: rows, the reading pane, counts, selections, projects and saved searches."""

from contextlib import closing
from dataclasses import replace

import pytest

from paperreader.domain.marks import Marks
from paperreader.library.finding.view_types import RecommendedView
from paperreader.library.workspace import Workspace
from paperreader.store.preferences import SAVED_SEARCHES
from paperreader.system.settings import Folders
from tests.samples import import_paths, paper
from tests.shared import DATA, needs_shared
from tests.tui.driver import reading

KELP = ("/", *"kelp", "enter")
HERONS = [
    paper(f"Heron0000{n}", title, "Herons hide. We propose a floating hide. It works.", **facts)
    for n, (title, facts) in enumerate(
        [
            (
                "Herons at Dawn",
                {"tldr": "Hides that float.", "venue": "COLM 2025 Oral", "rating": 7},
            ),
            ("Egrets at Noon", {}),
            ("Otters and Drones in Kelp Forests", {}),
        ]
    )
]


def marked(workspace, test):
    return [
        paper.id for paper in workspace.views.papers(workspace.marks.all()) if test(paper.marks)
    ]


@pytest.fixture
def herons(workspace, write):
    def bring():
        import_paths(workspace, [write("herons.json", HERONS)])
        workspace.indexer.update()

    return bring


async def test_a_row_has_a_quiet_line_until_l_takes_it_away_for_good(workspace, herons):
    herons()
    workspace.marks.change(["Heron00000"], lambda _: Marks(tags=("birds",), note="Good"))
    async with reading(workspace, (140, 30)) as reader:
        await reader.press("/", *"herons", "enter")
        assert "COLM 2025 · Oral · rated 7 · #birds · note · new" in reader.text
        await reader.press("L")
    async with reading(workspace) as reader:
        assert reader.find("Egrets at Noon")[1] == 3 and "# ✎ new Oral 7.0" in reader.text


async def test_the_tldr_leads_and_the_key_sentence_is_stronger(workspace, herons):
    herons()
    async with reading(workspace) as reader:
        await reader.press("/", *"dawn", "enter")
        assert reader.find("Hides that float.")[1] < reader.find("Herons hide.")[1]
        line = reader.app.screen._compositor.render_strips()[reader.find("Herons hide.")[1]]
        assert [one.text for one in line if one.style.bold] == ["We propose a floating hide."]


async def test_z_gives_the_page_the_whole_screen_while_marking_goes_on(workspace):
    async with reading(workspace) as reader:
        await reader.press(*KELP, "z")
        assert "Urchin" not in reader.text and "┬" not in reader.text
        await reader.press("y", "x")
        assert "┬" not in reader.text and " 2 of 2 " in reader.text
        await reader.press("z")
        assert "┬" in reader.text
        await reader.press("z", "escape")
        assert "┬" in reader.text and " 2 of 2 " in reader.text


@pytest.mark.parametrize("size", [(160, 45), (80, 24), (60, 24)])
async def test_the_abstract_stays_in_view_while_a_note_is_written(workspace, size):
    async with reading(workspace, size) as reader:
        await reader.press("/", *"barrens", "enter", "n", *"Mine")
        assert "Satellite images" in reader.text and "drones." in reader.text
        assert "Mine" in reader.text and "ctrl+e" in reader.text


@pytest.mark.parametrize(("typed", "count"), [("müller", 1), ("kelp", 2), ("marine", 3)])
async def test_following_an_author_or_a_keyword(workspace, typed, count):
    async with reading(workspace) as reader:
        await reader.press("/", *"Kelp000001", "enter", "F", *typed)
        await reader.press("enter")
        assert f" 1 of {count} " in reader.text
        await reader.press("escape")
        assert reader.text.startswith(" / Kelp000001")


async def test_counts(workspace):
    async with reading(workspace) as reader:
        for keys, place in (("12j", 13), ("5k", 8), ("20G", 20), ("g", 1), ("3y", 4), ("2x", 4)):
            await reader.press(*keys)
            assert f" {place} of " in reader.text
        assert "of 27 · 11% seen" in reader.text
        await reader.press("9", "escape", "j", "/", *"2026", "escape")
        assert " 5 of 27" in reader.text
    assert len(marked(workspace, lambda marks: marks.bookmarked)) == 3


async def test_a_digit_that_the_user_has_bound_stays_theirs(workspace, stocked):
    (stocked / "config.toml").write_text('[keys]\nbookmark = "1"\ndismiss = "y"')
    async with reading(workspace) as reader:
        await reader.press("1", "j", "y")
    assert [(one.bookmarked, one.dismissed) for one in workspace.marks.all().values()] == [
        (True, False),
        (False, True),
    ]


async def test_keeping_never_removes_a_bookmark(workspace):
    async with reading(workspace) as reader:
        await reader.press("y", "k", "y", "y", "u")
        assert " 2 of 29" in reader.text
    assert len(workspace.marks.bookmarks()) == 1


async def test_selecting(workspace):
    async with reading(workspace) as reader:
        await reader.press("shift+down", "shift+down", "shift+down", "shift+up")
        assert "3 selected" in reader.text
        await reader.press("*")
        assert "29 selected" in reader.text
        await reader.press("*")
        assert "selected" not in reader.text


async def test_bookmarks_sort_by_when_they_were_made(workspace):
    async with reading(workspace) as reader:
        await reader.press("b", "G", "b")
        last = reader.current
        await reader.press("B", *"ssss")
        assert reader.current == last and "last bookmarked first" in reader.text


async def test_a_tag_is_a_project_with_its_list_suggestions_and_file(workspace, tmp_path):
    workspace.marks.change(["Kelp000001"], lambda _: Marks(tags=("sea",)))
    workspace.marks.change(["Bread00001"], lambda _: Marks(True, tags=("oven",)))
    async with reading(workspace) as reader:
        await reader.press("S", *"sea")
        await reader.press("enter")
        assert "Project #sea" in reader.text and " 1 of 1 " in reader.text
        await reader.press("e", "j", "enter", "enter")
        await reader.until("sea.bib now follows #sea")
        await reader.press("r")
        kept = reader.current
        await reader.press("y", "S")
        assert "sea.bib · 2 unread of 2" in reader.text
    assert kept.startswith("Kelp") and workspace.views.paper(kept).tags == ("sea",)
    text = (tmp_path / "sea.bib").read_text()
    assert text.count("@inproceedings") == 2 and "Sourdough" not in text


async def test_a_saved_search_counts_its_unread_papers(workspace, shell, tmp_path):
    async with reading(workspace) as reader:
        await reader.press("S")
        assert "Nothing is saved yet" in reader.text
        await reader.press(*KELP, "S", "enter", "enter", "escape", "escape", "S")
        assert "2 unread of 3" in reader.text
        await reader.press("enter")
        assert reader.text.startswith(" / kelp")
        shell("backup", "b.json")
        await reader.press("S", "down", "enter")
    assert workspace.store.preferences.get(SAVED_SEARCHES) == []
    with closing(Workspace(Folders.find(tmp_path / "other"))) as other:
        other.editing.restore(tmp_path / "b.json")
        assert other.store.preferences.get(SAVED_SEARCHES) == ["kelp"]


async def test_new_papers_are_offered_once_ranked_for_the_user(workspace, herons):
    workspace.marks.change(["Kelp000002"], lambda marks: replace(marks, bookmarked=True))
    herons()
    async with reading(workspace) as reader:
        assert "r for the new papers" in reader.text
        await reader.press("r")
        assert reader.current == "Heron00002" and reader.text.startswith(" / is:new")
        await reader.press("r")
    async with reading(workspace) as reader:
        assert "new papers" not in reader.text


@needs_shared
async def test_from_a_conference_to_a_project_in_a_few_keys_and_thousands_at_once(home):
    with closing(Workspace(Folders.find(home))) as workspace:
        import_paths(workspace, [DATA / "iclr2026.csv"])
        workspace.indexer.update()
        async with reading(workspace) as reader:
            query, keys = "reward hacking", ["enter", *"25t", *"hacking", "enter"]
            await reader.press("/", *query, *keys)
            tagged = workspace.views.papers(workspace.views.matching("tag:hacking"))
            assert len(tagged) == 25 and 1 + len(keys) < 70
            assert all(
                "hack" in f"{one.title} {one.abstract} {one.keywords}".lower() for one in tagged
            )
            before = workspace.marks.all()
            for action in (["t", *"all", "enter"], ["y"], ["x"]):
                await reader.press("escape", "*", *action)
                assert len(workspace.marks.all()) > 4300
                await reader.press("u")
                assert workspace.marks.all() == before
            await reader.press("*", "delete")
            await reader.until("Removed 4,303 papers")
            await reader.press("u")
            await reader.until("of 4,303")
            assert workspace.marks.all() == before


@pytest.mark.parametrize(
    ("query", "then"), [("-is:new", ""), ("is:new", "is:new "), ("is:ne", "is:new ")]
)
async def test_recommending_keeps_to_new_papers_only_if_they_were_asked_for(workspace, query, then):
    workspace.marks.change(["Kelp000001"], lambda _: Marks(bookmarked=True))
    async with reading(workspace) as reader:
        await reader.press("/", *query, "enter", "r")
        assert reader.listing.view == RecommendedView(then)


@pytest.mark.parametrize("has_notes", [False, True])
async def test_the_export_dialog_offers_a_hand_out_with_or_without_notes(
    workspace, tmp_path, has_notes
):
    workspace.marks.change(["Kelp000001"], lambda _: Marks(bookmarked=True, note="A harsh word."))
    async with reading(workspace, (100, 40)) as reader:
        await reader.press("e", "enter")
        reader.click(*reader.find("as a web page, with your" if has_notes else "as a web page"))
        await reader.until("papers.html")
        await reader.press("enter")
        await reader.until("Wrote 1 paper")
        assert ("Left out, as private: 1 note" in reader.text) != has_notes
    assert ("harsh" in (tmp_path / "papers.html").read_text()) == has_notes
