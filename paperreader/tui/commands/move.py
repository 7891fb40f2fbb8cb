"""Moving through the list, the reading pane, or a whole paper."""

from paperreader.tui.commands import paper
from paperreader.tui.commands.paper import outline
from paperreader.tui.jobs import DOWNLOADING
from paperreader.tui.parts import Parts
from paperreader.tui.runner import Remainder
from paperreader.tui.screens.prompt import Prompt
from paperreader.tui.widgets.page import Page

_FAR = 10**7


def step(ui: Parts, direction: int) -> None:
    count, paper = direction * ui.times, ui.paper
    if not paper:
        _move(ui, count, count)
    elif paper.is_enlarged:
        paper.step_picture(count, share=0.3)
    elif paper.text.is_cut_off(direction):
        paper.text.scroll_lines(direction * paper.text.size.height // 2)
    else:
        paper.reading.step(count)


def to_end(ui: Parts, direction: int) -> None:
    """Go to the first or last paper or line. After a count, go to that paper or page."""
    if paper := ui.paper:
        paper.show_text()
        if ui.count:
            paper.reading.go_to_page(ui.count)
        else:
            paper.reading.go_to_end(direction)
    elif ui.count and not ui.is_in_document:
        ui.listing.go_to(ui.count - 1)
    else:
        _move(ui, direction * _FAR, direction * _FAR)


def page(ui: Parts, direction: int) -> None:
    _turn(ui, direction * ui.times)


def _turn(ui: Parts, pages: int) -> None:
    if not ui.paper:
        lines = pages * max(2, ui.panes.page.size.height - 2)
        _move(ui, pages * ui.panes.papers.page_length, lines)
    elif ui.paper.is_enlarged:
        ui.paper.step_picture(pages, share=0.9)
    else:
        ui.paper.text.turn(pages)


def _text(ui: Parts) -> Page:
    return ui.paper.text if ui.paper else ui.panes.page


def _move(ui: Parts, papers: int, lines: int) -> None:
    page, listing = ui.panes.page, ui.listing
    # Past an abstract's end lies the next paper.
    if ui.panes.is_reading and (page.scroll_lines(lines) or page.shows_reviews or abs(lines) > 1):
        return
    listing.go_to(listing.cursor + papers)


def select(ui: Parts) -> None:
    if ui.is_in_document:
        _turn(ui, 1)
        return
    if ui.count > 1:
        ui.select_counted()
    else:
        ui.listing.toggle_selection()
    ui.listing.go_to(ui.listing.cursor + ui.times)


def extend(ui: Parts, direction: int) -> None:
    if ui.paper and not ui.paper.is_enlarged:
        ui.paper.reading.extend_selection(direction * ui.times)
    for _ in range(0 if ui.is_in_document else min(ui.times, len(ui.listing.rows))):
        ui.listing.extend_selection(direction)


def select_all(ui: Parts) -> None:
    if not ui.paper:
        ui.listing.select_all()


def zoom(ui: Parts) -> None:
    if ui.paper:
        ui.paper.is_zoomed = not ui.paper.is_zoomed
    elif ui.listing.rows or ui.panes.is_zoomed:
        ui.panes.zoom()
        ui.browser.triage.mark_as_read()


def read(ui: Parts) -> None:
    if ui.panes.is_reading or ui.paper:
        ui.panes.focus_list()
    elif ui.listing.rows:
        ui.panes.focus_page()
        ui.browser.triage.mark_as_read()


def back(ui: Parts) -> Remainder:
    if ui.count or (ui.paper and not ui.paper.is_enlarged and ui.paper.reading.jump_back()):
        return None  # a count is all that it then takes back
    if ui.paper and ui.paper.is_enlarged:
        ui.paper.show_text()
    elif ui.paper and ui.paper.reading.has_selection:
        ui.paper.reading.clear_selection()
    elif ui.panes.is_reading or ui.paper:
        ui.panes.focus_list()
    elif ui.listing.selection:
        ui.listing.selection.clear()
    elif not ui.browser.navigator.back() and ui.jobs.is_running(DOWNLOADING):
        ui.jobs.cancel()
    return _reopen(ui) if ui.browser.navigator.is_returning_to_paper else None


async def _reopen(ui: Parts) -> None:
    await ui.listed()
    await paper.read(ui, is_resuming=True)


def search(ui: Parts) -> Remainder:
    if ui.is_in_document:
        return _find(ui)
    ui.line.begin()
    return None


def section(ui: Parts, direction: int) -> None:
    if ui.paper:
        ui.paper.show_text()
        ui.paper.reading.step_section(direction * ui.times)
    elif ui.panes.page.shows_reviews:
        ui.panes.page.step_section(direction)
    elif ui.listing.rows:
        ui.panes.page.step_sentence(direction * ui.times if ui.panes.is_reading else 0)
        ui.panes.focus_page()


async def go_to_section(ui: Parts) -> None:
    if ui.paper:
        ui.paper.show_text()
        await outline(ui, ui.paper)
        return
    text = await ui.runner.ask(Prompt("Go to review")) if ui.is_in_document else None
    if text and not (text.isdecimal() and ui.panes.page.go_to_section(int(text[:9]))):
        ui.bar.warn(f"There is no review {text}.")


async def _find(ui: Parts) -> None:
    if text := await ui.runner.ask(Prompt("Find")):
        _text(ui).seek(text)
        match(ui, 1)


def match(ui: Parts, direction: int) -> None:
    if ui.paper:
        ui.paper.show_text()
    place, count = _text(ui).step_match(direction)
    no_match = f"No match. Press {ui.keys.key('search')} to find something else."
    ui.bar.say(f"Match {place} of {count}." if count else no_match)
