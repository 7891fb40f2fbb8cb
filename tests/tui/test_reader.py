import subprocess
import sys
import threading
from contextlib import closing

import pytest
from textual import events
from textual.theme import BUILTIN_THEMES

from paperreader.domain.marks import Marks
from paperreader.library.finding.view_types import RecommendedView
from paperreader.library.finding.views import Views
from paperreader.library.workspace import Workspace
from paperreader.reader import triage
from paperreader.system.settings import Folders
from tests.pdfs import one_page_pdf
from tests.samples import ABSTRACTS, PAPERS
from tests.servers import (
    CODE,
    EVENTS,
    PASSWORD,
    Reply,
    openreview_routes,
    review_thread,
    site_files,
)
from tests.tui.driver import reading


def marks(workspace, id):
    return workspace.views.paper(id).marks


async def test_first_launch_shows_the_starter_and_builds_the_index(home):
    with closing(Workspace(Folders.find())) as workspace:
        async with reading(workspace) as reader:
            assert all(part in reader.text for part in ("1 of 19", "Press D", "Model-written"))
            await reader.press("/", *"hackng", "enter")
            await reader.until("Showing results for “hacking”")
            assert reader.current == "O3shkBWM2s"


async def test_keys_typed_ahead_act_on_the_finished_search(workspace):
    async with reading(workspace) as reader:
        await reader.press("/", *"barrens bx", "backspace", "backspace", "enter", "b", "B")
        assert workspace.views.papers(workspace.marks.all())[0].id == reader.current == "Kelp000003"
        assert "★ Urchin" in reader.text and "Bookmarks" in reader.text and "1 of 1" in reader.text


async def test_a_slow_search_neither_blocks_typing_nor_lands_late(workspace, monkeypatch):
    gate, real = threading.Event(), Views.results
    async with reading(workspace) as reader:
        monkeypatch.setattr(
            Views, "results", lambda *given, **named: gate.wait(30) and real(*given, **named)
        )
        reader.send("/", *"otters")
        await reader.pilot.pause()
        await reader.app.type_ahead.drained()
        await reader.pilot.pause()
        assert "/ otters" in reader.text and "1 of 29" in reader.text
        gate.set()
        await reader.until("1 of 1 ")
        assert reader.current == "Kelp000002"


async def test_brackets_stay_text_everywhere(workspace):
    async with reading(workspace) as reader:
        await reader.press(
            "/", *"[/ solved[b]", "enter", "n", *"[/b] [red]", "escape", "t", *"[/x]", "enter"
        )
        assert all(
            part in reader.text for part in ("[b]Solved[/]", "[/INST]", "[/b] [red]", "#[/x]")
        )


async def test_dismiss_select_tag_and_undo(workspace):
    async with reading(workspace) as reader:
        await reader.press("/", *"kelp", "enter", "s", "x")
        assert reader.current == "Kelp000002" and "1 of 2 · by rating" in reader.text
        await reader.press("u")
        assert reader.current == "Kelp000001" and workspace.marks.all() == {}
        await reader.press(
            "space", "space", "t", *"seaweed, mine", "enter", "t", *"sea", "tab", "enter"
        )
        assert [marks(workspace, f"Kelp00000{n}").tags for n in (1, 2, 3)] == [
            ("seaweed", "mine")
        ] * 2 + [("seaweed",)]


async def test_resting_on_a_paper_sees_it_and_opening_reads_it(workspace, monkeypatch):
    monkeypatch.setattr(triage, "SEEING_SECONDS", 0)
    async with reading(workspace) as reader:
        await reader.until("3% seen")
        assert marks(workspace, reader.current) == Marks(seen=True)
        await reader.press("enter", "escape")
        assert marks(workspace, reader.current).read and "▌· Composite" in reader.text
        await reader.press("U")
        assert not marks(workspace, reader.current).read


async def test_a_filter_writes_the_query_and_history_recalls_it(workspace):
    async with reading(workspace) as reader:
        await reader.press("f", *"marine", "enter")
        assert '/ area:"marine science"' in reader.text and "1 of 3" in reader.text
        await reader.press("/", *"is:ora", "tab", "enter", "escape", "/", "up")
        assert "/ is:oral" in reader.text


async def test_esc_returns_to_where_the_user_was_and_so_does_reopening(workspace):
    async with reading(workspace) as reader:
        await reader.press("G", "k", "k", "k", "m")
        assert reader.current == "Chess00002" and "Like Q* Plays Chess" in reader.text
    async with reading(workspace) as reader:
        assert reader.current == "Chess00002"
        await reader.press("escape", "/", *"kelp", "escape")
        assert reader.current == "Chess00001"


async def test_a_mark_reranks_only_below_the_cursor(workspace):
    workspace.marks.change(["Kelp000001", "Bread00001"], lambda _: Marks(bookmarked=True))
    async with reading(workspace) as reader:
        await reader.press("r", "j")
        before = list(reader.listing.rows)
        await reader.press("b")
        after = list(reader.listing.rows)
        assert after[:2] == before[:2] and after[2:] != before[2:] and reader.listing.cursor == 1


async def test_a_list_that_is_ranked_again_after_a_mark_is_as_if_ranked_anew(embedded):
    embedded.marks.change(["Kelp000001", "Bread00001"], lambda _: Marks(bookmarked=True))
    async with reading(embedded) as reader:
        await reader.press("r")
        await reader.press("b")
        assert len(reader.listing.results.liked) == 3
    with closing(Workspace(embedded.folders)) as reopened:
        assert list(reopened.views.results(RecommendedView()).rows) == list(reader.listing.rows[1:])


async def test_copying_remembers_the_style_and_warns(workspace):
    async with reading(workspace) as reader:
        await reader.press("/", *"momentum", "enter", "C", "j", "j")
        assert "\\cite{iclr2026high}" in reader.text
        await reader.press("enter")
        assert "sent to the terminal" in reader.text and "no authors" in reader.text
        assert workspace.writing.citations.style == "latex"


async def test_export_asks_before_overwriting_and_a_linked_file_follows(workspace, write):
    path = write("papers.bib", "mine")
    async with reading(workspace) as reader:
        for choice, expected in ((["enter"], "mine"), (["j", "enter"], "@inproceedings{gao2026")):
            await reader.press("space", "k", "e", "enter", "enter", "enter", *choice, "escape")
            assert path.read_text().startswith(expected)
        await reader.press("e", "G", "k", "k", "enter", "enter", "j", "b")
    assert "bu2026harmonized" in path.with_name("refs.bib").read_text()


async def test_importing_and_downloading_need_no_restart(workspace, write, server):
    server.routes |= site_files([PAPERS[0] | {"url": "https://openreview.net/forum?id=New0000001"}])
    write("list.txt", ABSTRACTS[0])
    async with reading(workspace) as reader:
        await reader.press("I", *"list.t", "tab", "enter")
        await reader.until("1 added")
        await reader.press("enter")
        await reader.until("Imported: list.txt")
        await reader.press("escape", "D", "enter")
        await reader.until("of 31")


async def test_a_download_can_be_cancelled(workspace, server):
    server.routes[EVENTS] = Reply({"results": []}, stall=12)
    async with reading(workspace) as reader:
        await reader.press("D", "enter", "j")
        assert "ctrl+c cancels" in reader.text and "2 of 29" in reader.text
        await reader.press("ctrl+c")
        await reader.until("Cancelled.")


async def test_reviews_with_a_two_factor_login_and_then_a_pdf(workspace, server, monkeypatch):
    monkeypatch.setenv("OPENREVIEW_USERNAME", "user@example.org")
    monkeypatch.setenv("OPENREVIEW_PASSWORD", PASSWORD)
    monkeypatch.setenv("SSH_CONNECTION", "yes")
    server.routes |= openreview_routes(review_thread("PSmakC4sw5"), two_factor="totp")
    server.routes["/pdf"] = one_page_pdf("Herons wade")
    async with reading(workspace) as reader:
        await reader.press("R")
        await reader.until("Two-factor code")
        await reader.press(*CODE, "enter")
        await reader.until("Rating: 6: marginally above")
        await reader.press("p")
        await reader.until("page 1 of 1")
        await reader.press("/", *"wade", "enter")
        await reader.until("Match 1 of 1")
    assert [request.path for request in server.requests].count("/login") == 1


async def test_rebound_keys_the_palette_and_the_mouse(workspace):
    workspace.folders.config_file.write_text('[keys]\nkeep = "x"')
    async with reading(workspace) as reader:
        reader.click(*reader.find("Harmonized"))
        await reader.press("x", "ctrl+p", *"light", "enter")
        assert marks(workspace, "PRYl1mO1go").bookmarked and reader.app.theme == "light"
        assert "x keep" in reader.text


async def test_keys_work_with_a_chinese_input_method_on_and_stay_text_in_a_line(workspace):
    workspace.folders.config_file.write_text('[keys]\nlast = "。"')
    async with reading(workspace) as reader:
        await reader.press("。")
        assert reader.listing.cursor == len(reader.listing.rows) - 1
        await reader.press("？")
        assert "First steps" in reader.text and "Redo" not in reader.text
        await reader.press("？")
        assert "Next paper" in reader.text
        await reader.press("？", "、", *"kelp、？")
        assert reader.listing.view.query == "kelp、？"


async def test_the_footer_and_the_rows_say_what_helps_here(workspace):
    async with reading(workspace) as reader:
        rows = [line[:45] for line in reader.text.splitlines()[2:]]
        assert "p read" in reader.text and not any("ICLR 2026" in one for one in rows[:-2])
        assert "seen" not in reader.text
        await reader.press("space")
        assert "e export" in reader.text and "p read" not in reader.text
        await reader.press("escape", "/", *"year:1900", "enter")
        assert "I import" in reader.text


async def test_suggestions_are_counted_as_far_as_they_are_related(embedded):
    async with reading(embedded) as reader:
        await reader.press("/", *"otters", "enter", "m")
        related, listed = len(reader.listing.related_rows()), len(reader.listing.rows)
        assert related < listed and f"1 of {related} " in reader.text
        await reader.press("G")
        assert f"{listed} of {listed} " in reader.text


async def test_pairing_from_the_palette(workspace, tmp_path):
    async with reading(workspace) as reader:
        await reader.press("b", "ctrl+p", *"pair", "enter", *"shared", "enter")
        assert "Paired through" in reader.text
    assert any("bookmarked" in path.read_text() for path in tmp_path.glob("shared/*/*.json"))


async def test_a_narrow_screen_shows_one_pane_at_a_time(workspace):
    async with reading(workspace, (50, 20)) as reader:
        assert "Harmonized" in reader.text and "Yuan Gao" not in reader.text
        await reader.press("enter")
        assert "Harmonized" not in reader.text and "Yuan Gao" in reader.text


async def test_a_users_key_wins_over_a_new_commands(workspace):
    workspace.folders.config_file.write_text('[keys]\nbookmark = "ctrl+r"\ndismiss = ", ctrl+q"')
    async with reading(workspace) as reader:
        await reader.press("ctrl+r", "j", ",", "ctrl+q")
        assert "2 of 27" in reader.text and len(workspace.marks.bookmarks()) == 1


@pytest.mark.parametrize("typed", ["recommended", "rcmnd", "reccomended", "you for"])
async def test_the_palette_forgives(workspace, typed):
    workspace.marks.change(["Kelp000001"], lambda _: Marks(bookmarked=True))
    async with reading(workspace) as reader:
        await reader.press("ctrl+p", *typed, "enter")
        assert reader.listing.view == RecommendedView()


@pytest.mark.parametrize("name", sorted(BUILTIN_THEMES))
async def test_textuals_themes_colour_every_pane(workspace, name):
    workspace.folders.config_file.write_text(f'theme = "{name}"')
    async with reading(workspace) as reader:
        top, _, panes, *_ = reader.app.screen._compositor.render_strips()
        backgrounds = [{one.style.bgcolor.name for one in strip} for strip in (top, panes)]
        assert len(backgrounds[0]) == 1 and backgrounds[0] <= backgrounds[1]
        bar, title = (next(one for one in panes if text in one.text) for text in ("▌", "Composite"))
        assert bar.style.color != title.style.color


async def test_a_link_opens_on_a_click_even_when_it_is_wrapped(workspace):
    async with reading(workspace, (80, 30)) as reader:
        await reader.press("/", *"kelp benchmarks", "enter")
        x, y = reader.find("https://github")
        reader.click(x - 2, y)
        await reader.press()
        assert "no browser" not in reader.text
        reader.click(x + 3, y)
        await reader.until("no browser")
        assert "https://github.com/example/kelp_maps" in reader.text.splitlines()[-2]


async def test_the_scroll_position_shows_and_takes_clicks(workspace):
    async with reading(workspace, (100, 14)) as reader:
        x, top = reader.find("┃")
        assert top == 2
        reader.click(x, 11)
        await reader.press()
        lines = reader.text.splitlines()
        assert "29 of 29" in lines[0] and (lines[2][x], "┃" in lines[11]) == ("│", True)


async def test_keys_still_act_after_a_visit_to_another_window(workspace):
    async with reading(workspace) as reader:
        await reader.press("/", *"kelp")
        reader.app.post_message(events.AppBlur())
        await reader.press(*" xbx")
        assert "/ kelp xbx" in reader.text and workspace.marks.all() == {}


async def test_a_paste_on_the_list_is_a_search(workspace):
    async with reading(workspace) as reader:
        reader.app.post_message(events.Paste("Counting Otters\nin Kelp"))
        await reader.press("enter", "b")
        assert marks(workspace, "Kelp000002").bookmarked


async def test_correcting_refuses_bad_text_and_keeps_it(workspace):
    async with reading(workspace) as reader:
        await reader.press("/", *"otters", "enter", "E", "down", "end", "backspace", "ctrl+s")
        assert "its BibTeX is invalid" in reader.text
        await reader.press("escape")
        assert "E has it again" in reader.text
        await reader.press(
            "E", "down", "down", "down", "end", "left", "left", *" Again", "end", ","
        )
        await reader.press("ctrl+s")
        await reader.until("Corrected the title")
        assert workspace.views.paper(reader.current).title.endswith(" Again")


def test_the_first_frame_loads_none_of_the_slow_libraries():
    script = "import sys, paperreader.tui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    slow = {"numpy", "whoosh", "httpx", "pypdfium2", "bibtexparser", "icalendar", "yaml", "PIL"}
    assert not slow.intersection(loaded)
