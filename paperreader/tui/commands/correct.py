"""Correcting a paper's facts."""

from paperreader.library.citing.correcting import Correction
from paperreader.system.desktop.programs import editor_command
from paperreader.system.errors import PaperReaderError
from paperreader.tui.parts import Parts
from paperreader.tui.screens.editors import EntryEditor, run_editor


async def edit(ui: Parts) -> None:
    """In $EDITOR if there is one, and else in a dialog."""
    if not (paper := ui.listing.paper):
        return
    correction = ui.workspace.editing.correction(paper.id)
    again = f"{ui.keys.key('edit')} has it again."
    trouble = run_editor(ui.app, correction.path) if editor_command() else ""
    if editor_command() and not trouble:
        if trouble := await _save(ui, correction):
            ui.bar.warn(f"{trouble} {again}")
        return
    while True:
        editor = EntryEditor(paper.title[:60], correction.text, trouble)
        try:
            is_done = await ui.runner.ask(editor)
        finally:
            correction.write(editor.text)
        if not is_done:
            ui.bar.say(f"Not saved; {again}" if correction.is_changed else "")
        if not (is_done and (trouble := await _save(ui, correction))):
            return


async def _save(ui: Parts, correction: Correction) -> str:
    """Returns why it was refused, if it was."""
    try:
        ui.bar.say(await ui.runner.in_turn(correction.save))
    except PaperReaderError as error:
        return str(error)
    return ""
