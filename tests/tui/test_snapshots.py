"""Each screen in three themes and two sizes. `pytest --snapshot-update` redraws them."""

from itertools import groupby
from string import ascii_letters

import pytest
from rich.style import Style

from paperreader.domain.highlighter import Highlighter
from paperreader.formats.services.openreview_threads import thread_from
from paperreader.store.preferences import THEME
from tests.programmes import IDS, SCHEDULED
from tests.servers import review_thread, site_files
from tests.tui.driver import reading

SCREENS = {
    "search": ["/", *"kelp drones", "enter", "b", "space"],
    "chinese": ["G", "k", "enter"],
    "no-hits": ["/", *"zzzzqq"],
    "filter": ["f"],
    "overview": ["v"],
    "similar": ["/", *"otters", "enter", "m"],
    "styles": ["C"],
    "note": ["n", *"To read"],
    "tags": ["t"],
    "export": ["e"],
    "download": ["D"],
    "one-line": ["b", "j", "L"],
    "zoom": ["z"],
    "agenda": ["a"],
    "saved": ["t", *"thesis", "enter", "/", *"kelp", "enter", "S"],
    "follow": ["F"],
    "add": ["+"],
    "reviews": ["R"],
    "first-steps": ["?"],
    "help": ["?", "?"],
    "palette": ["ctrl+p"],
}
_LOOKS = ("bold", "dim", "italic", "underline", "reverse")


def _name(colour):
    return colour.name if colour else "default"


def _drawing(reader):
    """The text, then each line's styles as letters with widths, then what the letters mean."""
    strips, letters, grid = reader.app.screen._compositor.render_strips(), {}, []
    for strip in strips:
        cells = ""
        for segment in strip:
            style = segment.style or Style()
            looks = [one for one in _LOOKS if getattr(style, one)]
            ink = [*looks, _name(style.color)] if segment.text.strip() else []
            name = " ".join([*ink, "on", _name(style.bgcolor)])
            cells += letters.setdefault(name, ascii_letters[len(letters)]) * segment.cell_length
        grid.append("".join(f"{one}{len(list(same))}" for one, same in groupby(cells)))
    key = [f"{letter}: {name}" for name, letter in letters.items()]
    return "\n".join([*(strip.text.rstrip() for strip in strips), *grid, *key])


@pytest.mark.parametrize("size", [(80, 24), (130, 36)], ids=["small", "large"])
@pytest.mark.parametrize("theme", ["dark", "light", "terminal-dark"])
@pytest.mark.parametrize("name", SCREENS)
async def test_screen(workspace, server, shell, snapshot, name, theme, size):
    if name == "agenda":
        server.routes |= site_files(SCHEDULED)
        shell("sync")
        shell("bookmark", "add", IDS[0], IDS[3], IDS[4], IDS[6])
    workspace.store.preferences.set(THEME, theme)
    (first,) = workspace.views.papers([1])
    workspace.store.downloads.save_reviews(first.id, thread_from(review_thread("a"), "a"))
    async with reading(workspace, size) as reader:
        await reader.press(*SCREENS[name])
        await reader.until("suggested") if name == "agenda" else await reader.press()
        assert _drawing(reader) == snapshot


async def test_a_drawing_shows_which_words_are_highlighted(workspace, monkeypatch):
    drawings = []
    for ranges in (Highlighter.ranges, lambda self, text: [(0, 4)] if self else []):
        monkeypatch.setattr(Highlighter, "ranges", ranges)
        async with reading(workspace) as reader:
            await reader.press("/", *"drones", "enter")
            drawings.append((reader.text, _drawing(reader)))
    (text, drawing), (same_text, other_drawing) = drawings
    assert text == same_text and drawing != other_drawing
