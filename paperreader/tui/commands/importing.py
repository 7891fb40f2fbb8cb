"""Importing a file or pasted text, once the user has seen what was understood."""

import os
import re
from dataclasses import dataclass

from paperreader.domain.marks import Marks, tags_in
from paperreader.library import account, jobs
from paperreader.library.browsing.browser import Browser
from paperreader.library.changes import Changes
from paperreader.library.importer import Request
from paperreader.text.identifiers import public_id
from paperreader.tui.commands.jobs import Jobs
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.captions import offer_of_new
from paperreader.tui.render.keys import Keys
from paperreader.tui.screens.importing import ImportPrompt, Preview
from paperreader.tui.screens.prompt import Prompt, typed_path
from paperreader.tui.widgets.bars import BottomBar

_IMPORTING = "Importing"
_OPTION = re.compile(r" --(?:(bookmark)|(tag|encoding|venue)[ =](.+?))(?= --|$)")


@dataclass(frozen=True)
class Importing:
    browser: Browser
    changes: Changes
    jobs: Jobs
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def run(self) -> None:
        if not (text := await self.runner.ask(ImportPrompt())):
            return
        request = _request(text)
        trial, _ = await self.jobs.run(_IMPORTING, jobs.import_, request, True, holds_keys=True)
        choice = await self.runner.ask(Preview(request.name, trial, request.marks))
        if choice == "tag":
            typed = await self.runner.ask(Prompt("Tags for its papers"))
            choice = None if typed is None else choice
            request = request._replace(
                marks=request.marks.joined_with(Marks(tags=tags_in(typed or "")))
            )
        elif choice == "bookmark":
            request = request._replace(marks=request.marks.with_bookmark(True))
        if not choice:
            self.bar.say("Nothing was imported.")
            return
        report, notes = await self.jobs.run(
            _IMPORTING, jobs.import_, request, False, holds_keys=True
        )
        self.changes.poll()
        self.browser.notice_papers()
        self.browser.stock.take_in(request, report)
        undo = f"{self.keys.key('undo')} takes it back."
        marked = account.consequences(report, request.marks)[: request.marks != Marks()]
        offer = offer_of_new(self.browser.listing, self.keys)
        self.bar.say(" ".join([f"{request.name}: {report}.", *marked, *notes, undo, *offer]))


def _request(text: str) -> Request:
    """From a path with the shell's options, or from a list itself."""
    if "\n" in text:
        return Request(text=text)
    options = {
        match[1] or match[2]: (match[3] or "").strip("'\"") for match in _OPTION.finditer(text)
    }
    name = _OPTION.sub("", text).strip()
    marks = Marks(bookmarked="bookmark" in options, tags=tags_in(options.get("tag", "")))
    request = Request((), options.get("venue"), options.get("encoding"), marks)
    path = typed_path(name)
    is_like_path = re.match(r"['\"]?(?:[~./\\]|\w:)", name) or re.search(
        r"\.[a-z]\w{1,7}['\"]?$", name
    )
    is_text = "://" in name or public_id(name) or (len(name.split()) > 2 and not is_like_path)
    if is_text and not os.path.exists(path):
        return request._replace(text=name, encoding=None)
    return request._replace(paths=(path.absolute(),))
