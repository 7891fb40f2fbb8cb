"""Correcting a paper's facts."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from paperreader.library.browsing.browser import Browser
from paperreader.library.citing.correcting import Correction
from paperreader.system.desktop.programs import editor_command
from paperreader.system.errors import PaperReaderError
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.keys import Keys
from paperreader.tui.screens.entry import EntryEditor
from paperreader.tui.widgets.bars import BottomBar


@dataclass(frozen=True)
class Correct:
    browser: Browser
    correction_of: Callable[[str], Correction]
    run_editor: Callable[[Path], str]
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def edit(self) -> None:
        """In $EDITOR if there is one, and else in a dialog."""
        if not (paper := self.browser.listing.paper):
            return
        correction = self.correction_of(paper.id)
        again = f"{self.keys.key('edit')} has it again."
        trouble = self.run_editor(correction.path) if editor_command() else ""
        if editor_command() and not trouble:
            if trouble := await self._save(correction):
                self.bar.warn(f"{trouble} {again}")
            return
        while True:
            editor = EntryEditor(paper.title[:60], correction.text, trouble)
            try:
                is_done = await self.runner.ask(editor)
            finally:
                correction.write(editor.text)
            if not is_done:
                self.bar.say(f"Not saved; {again}" if correction.is_changed else "")
            if not (is_done and (trouble := await self._save(correction))):
                return

    async def _save(self, correction: Correction) -> str:
        """Returns why it was refused, if it was."""
        try:
            self.bar.say(await self.runner.in_turn(self.browser, correction.save))
        except PaperReaderError as error:
            return str(error)
        return ""
