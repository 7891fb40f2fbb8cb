"""Moving through the list, or through the reading pane."""

from paperreader.tui.commands.jobs import DOWNLOADING
from paperreader.tui.commands.parts import Parts
from paperreader.tui.commands.runner import Remainder

_FAR = 10**7


def step(ui: Parts, direction: int) -> None:
    _move(ui, direction * ui.times, direction * ui.times)


def to_end(ui: Parts, direction: int) -> None:
    """Or, after a count, to the paper of that number."""
    if ui.count and not ui.panes.page.document:
        ui.listing.go_to(ui.count - 1)
    else:
        _move(ui, direction * _FAR, direction * _FAR)


def page(ui: Parts, direction: int) -> None:
    _turn(ui, direction * ui.times)


def _turn(ui: Parts, pages: int) -> None:
    lines = max(2, ui.panes.page.size.height - 2)
    _move(ui, pages * ui.panes.papers.page_length, pages * lines)


def _move(ui: Parts, papers: int, lines: int) -> None:
    page, listing = ui.panes.page, ui.listing
    # Past an abstract's end lies the next paper.
    if ui.panes.is_reading and (page.scroll_lines(lines) or page.document or abs(lines) > 1):
        return
    listing.go_to(listing.cursor + papers)


def select(ui: Parts) -> None:
    if ui.panes.page.document:
        _turn(ui, 1)
        return
    if ui.count > 1:
        ui.select_counted()
    else:
        ui.listing.toggle_selection()
    ui.listing.go_to(ui.listing.cursor + ui.times)


def extend(ui: Parts, direction: int) -> None:
    for _ in range(0 if ui.panes.page.document else min(ui.times, len(ui.listing.rows))):
        ui.listing.extend_selection(direction)


def select_all(ui: Parts) -> None:
    ui.listing.select_all()


def zoom(ui: Parts) -> None:
    if ui.listing.rows or ui.panes.is_zoomed:
        ui.panes.zoom()
        ui.browser.triage.mark_as_read()


def read(ui: Parts) -> None:
    if ui.panes.is_reading:
        ui.panes.focus_list()
    elif ui.listing.rows:
        ui.panes.focus_page()
        ui.browser.triage.mark_as_read()


def back(ui: Parts) -> None:
    if ui.count:  # which is all that it then takes back
        return
    if ui.panes.is_reading:
        ui.panes.focus_list()
    elif ui.listing.selection:
        ui.listing.selection.clear()
    elif not ui.browser.navigator.back() and ui.jobs.is_running(DOWNLOADING):
        ui.jobs.cancel()


def search(ui: Parts) -> Remainder:
    if ui.panes.page.document:
        return _find(ui)
    ui.line.begin()
    return None


def section(ui: Parts, direction: int) -> None:
    ui.panes.page.step_section(direction)


async def go_to_section(ui: Parts) -> None:
    from paperreader.tui.screens.prompt import Prompt

    text = await ui.runner.ask(Prompt("Go to page")) if ui.panes.page.document else None
    if text and not (text.isdecimal() and ui.panes.page.go_to_section(int(text[:9]))):
        ui.bar.warn(f"There is no page {text}.")


async def _find(ui: Parts) -> None:
    from paperreader.tui.screens.prompt import Prompt

    if text := await ui.runner.ask(Prompt("Find")):
        ui.panes.page.seek(text)
        match(ui, 1)


def match(ui: Parts, direction: int) -> None:
    place, count = ui.panes.page.step_match(direction)
    no_match = f"No match. Press {ui.keys.key('search')} to find something else."
    ui.bar.say(f"Match {place} of {count}." if count else no_match)
