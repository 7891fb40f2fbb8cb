"""Marking papers, and saying what became of it."""

import asyncio
import re
from dataclasses import dataclass

from paperreader.library.browsing.browser import Browser
from paperreader.library.browsing.mark_queue import Act, Step
from paperreader.library.changes import Change
from paperreader.system.progress import counted
from paperreader.tui.commands.runner import Outcome, Runner
from paperreader.tui.render.keys import Keys
from paperreader.tui.widgets.bars import BottomBar
from paperreader.tui.widgets.panes import Panes

# A mark that is saved this soon is drawn once, as saved.
_PATIENCE_SECONDS = 0.03
# For so long, later keys wait for papers to come or go.
_ACT_PATIENCE_SECONDS = 1.0


@dataclass(frozen=True)
class Mark:
    browser: Browser
    panes: Panes
    runner: Runner
    bar: BottomBar
    keys: Keys

    def bookmark(self) -> None:
        count, on = self.browser.triage.toggle_bookmark()
        self._report(f"{'Added' if on else 'Removed'} {count:,} bookmarks." if count > 1 else "")

    def keep(self) -> None:
        if self.panes.page.document:
            self.panes.focus_list()
        count = self.browser.triage.keep()
        self._report(f"Kept {count:,} papers." if count > 1 else "")

    def dismiss(self) -> None:
        if self.panes.page.document:
            self.panes.focus_list()
        count, on = self.browser.triage.toggle_dismissal()
        if count:
            verb = "Dismissed" if on else "Brought back"
            self._report(f"{verb} {counted(count, 'paper')}; {self.keys.key('undo')} undoes it.")

    def unread(self) -> None:
        count, on = self.browser.triage.toggle_read()
        if count:
            self._report(f"Marked as {'read' if on else 'unread'}.")

    def remove(self) -> Outcome:
        act = self.browser.stock.remove()
        advice = f" Press {self.keys.key('undo')} to restore."
        return self._see_through(act, advice) if act else None

    def undo(self) -> Outcome:
        step = self.browser.triage.undo() or self.browser.stock.restore_earlier()
        return self._report_reversal(step, "undo", "Undone.")

    def redo(self) -> Outcome:
        return self._report_reversal(self.browser.triage.redo(), "redo", "Redone.")

    async def tags(self) -> None:
        from paperreader.tui.screens.prompt import Prompt

        triage = self.browser.triage
        if not (targets := self.browser.listing.targets()):
            return
        shared, known = triage.shared_tags(targets), triage.known_tags()
        in_use = f" In use: {' '.join(known[:20])}" if known else ""
        prompt = Prompt(
            f"Tags of {counted(len(targets), 'paper')}",
            "".join(f"{tag} " for tag in shared),
            remark=f"Separate tags with spaces.{in_use}",
            complete=lambda text: _completed_tag(text, known),
        )
        if (typed := await self.runner.ask(prompt)) is not None:
            triage.retag(targets, shared, typed)
            count = len(targets)
            self._report(f"Changed the tags of {count:,} papers." if count > 1 else "")

    async def note(self) -> None:
        from paperreader.tui.screens.note import NoteEditor

        paper, draft = self.browser.listing.paper, self.browser.note()
        if paper and draft:
            with self.panes.page_in_view() as width:
                await self.runner.ask(NoteEditor(paper.title[:60], draft, self.browser.wait, width))
            draft.finish()
            self._report("")
            if draft.failure:
                self.bar.warn(f"The note is not saved: {self.keys.key('note')} has it again.")

    def _report_reversal(self, step: Step | Act | None, verb: str, done: str) -> Outcome:
        if isinstance(step, Act):
            return self._see_through(step)
        if step is None:
            self.bar.say(f"There is nothing to {verb}.")
        else:
            self.panes.focus_list()
            self._report(done if step.changes else "That has been changed since, and stays so.")
        return None

    async def _see_through(self, act: Act, advice: str = "") -> None:
        self.panes.focus_list()
        if not await asyncio.to_thread(self.browser.wait, _ACT_PATIENCE_SECONDS):
            await self.runner.in_turn(self.browser, lambda: None)
        if warnings := self.browser.catch_up(Change.PAPERS):
            self.bar.warn(" ".join(warnings[:2]))
        else:
            self.browser.stock.follow(act)
            self.bar.say(act.message + advice)

    def _report(self, message: str) -> None:
        if self.browser.unsaved == 1:
            self.browser.wait(_PATIENCE_SECONDS)
        if warnings := self.browser.catch_up():
            self.bar.warn(" ".join(warnings[:2]))
        else:
            self.bar.say(message)


def _completed_tag(text: str, known: list[str]) -> str | None:
    start = re.split(r"[\s,，#]", text)[-1]
    tag = next(
        (tag for tag in known if start and tag.casefold().startswith(start.casefold())), None
    )
    return tag and text.removesuffix(start) + tag
