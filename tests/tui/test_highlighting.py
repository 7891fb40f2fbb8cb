"""Highlighting, commenting and quoting, by keys."""

from pathlib import Path

from textual import events

from tests.tui.driver import reading
from tests.tui.test_paper import FIND, open_kelp


def highlights(workspace):
    return [one[1:4] for one in workspace.views.paper("Kelp000001").highlights]


async def test_a_sentence_is_highlighted_commented_quoted_and_undone(kelp, workspace):
    grows = "Kelp grows quickly in cold water."
    async with reading(workspace) as reader:
        await open_kelp(reader)
        await reader.press("]", "]", "j", "h", "n", *"How fast?", "escape")
        assert highlights(workspace) == [(grows, 1, "How fast?")]
        assert "✎1" in reader.text and "✎ How fast?" in reader.text
        await reader.press("V")
        assert f"``{grows}''~\\cite[p.~1]{{muller2026kelp}}" in reader.text
        await reader.press("escape", "h")
        assert highlights(workspace) == [] and "and its comment" in reader.text
        await reader.press("u")
        assert highlights(workspace) == [(grows, 1, "How fast?")]
        await reader.press("u")
        assert highlights(workspace) == [(grows, 1, "")]
        await reader.press("j", "n", *"On it all.", "escape", "escape")
        assert workspace.views.paper("Kelp000001").note == "On it all."
        assert f"✎ “{grows}” p. 1" in reader.text and "1 highlight" in reader.text


async def test_a_selection_by_keys_or_mouse(kelp, workspace):
    async with reading(workspace) as reader:
        await open_kelp(reader)
        x, y = reader.find("underwater drones")
        reader.mouse(events.MouseDown, x + 2, y)
        reader.mouse(events.MouseMove, x + 13, y)
        reader.mouse(events.MouseUp, x + 13, y)
        await reader.press()
        await reader.press("h", ":", *"intro", "enter", "2", "j", "shift+down", "h")
        first, second = (one[0] for one in highlights(workspace))
        assert first == "underwater drones"
        assert second.startswith("Older maps") and second.endswith("tire of the cold water.")


async def test_an_abstract_has_a_cursor_too_and_e_starts_a_vault(workspace):
    async with reading(workspace) as reader:
        await reader.press(*FIND, "]", "g", "[", "[", "]", "h", "n", *"Big?", "escape")
        assert highlights(workspace) == [("Error falls by 12% when k ≥ 2.", None, "Big?")]
        await reader.press("escape", "e", "G", "enter", "enter")
        await reader.until("1 note added")
        await reader.press("n", *"Fresh.", "escape")
    note = Path("notes/muller2026kelp.md").read_text()
    assert "Big?" in note and "Fresh." in note
