"""Marking papers, and saying what became of it."""

import asyncio
import re

from paperreader.library.changes import Changed
from paperreader.reader.mark_queue import LibraryEdit, Step
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.tui.parts import Parts
from paperreader.tui.runner import Remainder
from paperreader.tui.screens.editors import NoteEditor
from paperreader.tui.screens.prompt import Prompt

# A mark that is saved this soon is drawn once, as saved.
_PATIENCE_SECONDS = 0.03
# For so long, later keys wait for papers to come or go.
_EDIT_PATIENCE_SECONDS = 1.0


def bookmark(ui: Parts) -> None:
    ui.select_counted()
    count, on = ui.browser.triage.toggle("bookmarked")
    report(ui, f"{'Added' if on else 'Removed'} {count:,} bookmarks." if count > 1 else "")


def keep(ui: Parts) -> None:
    ui.select_counted()
    if ui.is_in_document:
        ui.panes.focus_list()
    count = ui.browser.triage.keep()
    report(ui, f"Kept {count:,} papers." if count > 1 else "")


def dismiss(ui: Parts) -> None:
    ui.select_counted()
    if ui.is_in_document:
        ui.panes.focus_list()
    count, on = ui.browser.triage.toggle("dismissed")
    if count:
        verb = "Dismissed" if on else "Brought back"
        report(ui, f"{verb} {counted(count, 'paper')}; {ui.keys.key('undo')} undoes it.")


def unread(ui: Parts) -> None:
    ui.select_counted()
    count, on = ui.browser.triage.toggle("read")
    if count:
        report(ui, f"Marked as {'read' if on else 'unread'}.")


def remove(ui: Parts) -> Remainder:
    ui.select_counted()
    edit = ui.browser.edits.remove()
    advice = f" Press {ui.keys.key('undo')} to restore."
    return _see_through(ui, edit, advice) if edit else None


def undo(ui: Parts) -> Remainder:
    step = ui.browser.triage.undo() or ui.browser.edits.restore_earlier()
    return _report_reversal(ui, step, "undo", "Undone.")


def redo(ui: Parts) -> Remainder:
    return _report_reversal(ui, ui.browser.triage.redo(), "redo", "Redone.")


async def tags(ui: Parts) -> None:
    ui.select_counted()
    triage = ui.browser.triage
    if not (targets := ui.listing.targets()):
        return
    shared, known = triage.shared_tags(targets), triage.known_tags()
    in_use = f" In use: {' '.join(known[:20])}" if known else ""
    prompt = Prompt(
        f"Tags of {counted(len(targets), 'paper')}",
        "".join(f"{tag} " for tag in shared),
        remark=f"Separate tags with spaces.{in_use}",
        complete=lambda text: _completed_tag(text, known),
    )
    if (typed := await ui.runner.ask(prompt)) is not None:
        triage.retag(targets, shared, typed)
        count = len(targets)
        report(ui, f"Changed the tags of {count:,} papers." if count > 1 else "")


async def note(ui: Parts) -> None:
    on = ui.highlight_at_cursor()
    paper, draft = ui.listing.paper, ui.browser.note(on)
    if paper and draft:
        title = (
            f"Comment on “{on.text[:50]}{'…' if on.text[50:] else ''}”"
            if on
            else f"Note on {paper.title[:60]}"
        )
        with ui.panes.page_in_view() as width:
            await ui.runner.ask(NoteEditor(title, draft, ui.browser.wait, 0 if ui.paper else width))
        draft.finish()
        report(ui, "")
        if draft.failure:
            ui.bar.warn(f"The note is not saved: {ui.keys.key('note')} has it again.")


def highlight(ui: Parts) -> None:
    if not (pointer := ui.pointer()):
        if ui.listing.paper:
            raise PaperReaderError(
                f"There is no abstract here to highlight. {ui.keys.key('pdf')} opens the paper."
            )
        return
    gone = ui.browser.triage.toggle_highlight(pointer)
    ui.main.clear_selection()
    if ui.paper:
        ui.paper.reading.clear_selection()
    elif not gone:
        ui.panes.focus_page()  # where the keys that the message names mean this highlight
    key = ui.keys.key
    if gone:
        comment = " and its comment" if any(taken.comment for taken in gone) else ""
        report(ui, f"Took off the highlight{comment}; {key('undo')} undoes it.")
    else:
        report(ui, f"Highlighted. {key('note')} comments on it, and {key('copy')} quotes it.")


def _report_reversal(ui: Parts, step: Step | LibraryEdit | None, verb: str, done: str) -> Remainder:
    if isinstance(step, LibraryEdit):
        return _see_through(ui, step)
    if step is None:
        ui.bar.say(f"There is nothing to {verb}.")
    else:
        if not ui.paper:
            ui.panes.focus_list()
        report(ui, done if step.changes else "That has been changed since, and stays so.")
    return None


async def _see_through(ui: Parts, edit: LibraryEdit, advice: str = "") -> None:
    """Wait until an import or removal is stored, and then show its result."""
    ui.panes.focus_list()
    if not await asyncio.to_thread(ui.browser.wait, _EDIT_PATIENCE_SECONDS):
        await ui.runner.in_turn(lambda: None)
    if warnings := ui.browser.catch_up(Changed.PAPERS):
        ui.bar.warn(" ".join(warnings[:2]))
    else:
        ui.browser.edits.follow(edit)
        ui.bar.say(edit.done.message + advice)


def report(ui: Parts, message: str) -> None:
    """Show a message, or the reason why the mark could not be saved."""
    if ui.browser.unsaved == 1:
        ui.browser.wait(_PATIENCE_SECONDS)
    if warnings := ui.browser.catch_up():
        ui.bar.warn(" ".join(warnings[:2]))
    else:
        ui.bar.say(message)


def _completed_tag(text: str, known: list[str]) -> str | None:
    start = re.split(r"[\s,，#]", text)[-1]
    tag = next(
        (tag for tag in known if start and tag.casefold().startswith(start.casefold())), None
    )
    return tag and text.removesuffix(start) + tag
