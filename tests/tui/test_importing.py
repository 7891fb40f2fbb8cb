import pytest
from textual import events

from paperreader.domain.marks import Marks
from paperreader.store.preferences import TRANSLATIONS
from tests.samples import import_paths
from tests.tui.driver import reading

LIST = (
    "- [Counting Herons from a Moving Boat](https://arxiv.org/abs/2699.00011)\r"
    "- https://openreview.net/forum?id=Kelp000001\r"
)


async def pasted(reader):
    await reader.press("I")
    reader.app.post_message(events.Paste(LIST))
    await reader.until("Nothing is stored yet")


async def test_a_pasted_list_is_shown_first_and_can_be_declined(workspace):
    async with reading(workspace) as reader:
        await pasted(reader)
        assert "Counting Herons" in reader.text and "already here" in reader.text
        await reader.press("escape")
        assert "Nothing was imported" in reader.text and "of 29" in reader.text
    assert workspace.views.find("2699.00011") is None


async def test_an_import_shows_its_list_and_is_one_step_of_undo(workspace):
    async with reading(workspace) as reader:
        await pasted(reader)
        await reader.press("t", *"group", "enter")
        await reader.until("1 of 2 ")
        assert workspace.views.paper("Kelp000001").tags == ("group",)
        await reader.press("u")
        await reader.until("of 29")
        assert "Took back pasted text" in reader.text and not workspace.marks.all()
        await reader.press("ctrl+r")
        await reader.until("of 30")
        assert workspace.views.paper("2699.00011").tags == ("group",)


async def test_the_reader_opens_on_a_list_that_the_shell_marked(workspace, shell, write):
    shell("import", write("picks.md", LIST), "--bookmark")
    async with reading(workspace) as reader:
        assert "1 of 2 " in reader.text and "Imported: picks.md" in reader.text
        await reader.press("escape")
        assert "of 30" in reader.text


async def test_a_removed_paper_comes_back_with_its_marks_and_the_cursor(workspace):
    async with reading(workspace) as reader:
        await reader.press("j")
        gone = reader.current
        await reader.press("b", "delete", "b")
        following = reader.current
        assert "2 of 28" in reader.text and workspace.views.find(gone) is None
        assert workspace.views.paper(following).bookmarked
        await reader.press("u", "u")
        assert reader.current == gone and "2 of 29" in reader.text
        assert workspace.views.paper(gone).marks == Marks(bookmarked=True)


async def test_undo_restores_what_the_shell_removed(workspace, shell):
    shell("remove", "Kelp000001")
    async with reading(workspace) as reader:
        await reader.press("u")
        assert reader.current == "Kelp000001"
        await reader.press("u")
        assert "nothing to undo" in reader.text


async def test_undo_passes_over_a_paper_that_another_program_removed(workspace, shell):
    async with reading(workspace) as reader:
        await reader.press("b", "j", "b")
        shell("remove", "--force", reader.current)
        await reader.press("u", "u")
    assert not any(marks.bookmarked for marks in workspace.marks.all().values())


@pytest.mark.parametrize("key", "pP")
async def test_the_pdf_of_a_paper_that_is_gone_is_refused(workspace, shell, monkeypatch, key):
    async with reading(workspace) as reader:
        listing = reader.app.browser.listing
        rows = list(listing.targets())
        monkeypatch.setattr(listing, "targets", lambda: rows)  # as before the list hears of it
        shell("remove", reader.current)
        await reader.press(key)
        await reader.until("That paper has been removed")


async def test_translations_stand_under_the_original_until_hidden(workspace, write):
    row = {"title": "On Herons", "title_zh": "论苍鹭", "abstract": "Birds.", "摘要翻译": "涉禽。"}
    import_paths(workspace, [write("a.json", [row])])
    async with reading(workspace) as reader:
        await reader.press("G")
        assert reader.find("论苍鹭")[1] < reader.find("Birds.")[1] < reader.find("涉禽")[1]
        await reader.press("Z")
        assert "Birds." in reader.text and "涉禽" not in reader.text
    assert not workspace.store.preferences.get(TRANSLATIONS)
