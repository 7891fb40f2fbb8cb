"""Adding papers by their links or ids, or by importing a file or pasted text."""

import asyncio
import os
import re

from paperreader.domain.marks import Marks, tags_in
from paperreader.library import jobs
from paperreader.library.ingest import messages as import_messages
from paperreader.library.ingest.request import Request
from paperreader.system.progress import counted
from paperreader.text.identifiers import public_id
from paperreader.tui.parts import Parts
from paperreader.tui.render.captions import offer_of_new
from paperreader.tui.screens.dialog import Sheet, listed
from paperreader.tui.screens.importing import ImportPrompt, Preview
from paperreader.tui.screens.prompt import Prompt, typed_path

_KINDS = "Paste links or ids from arXiv or OpenReview, or DOIs: one, several, or a whole message."
_MOST_IN_THE_BAR = 2
_IMPORTING = "Importing"
_OPTION = re.compile(r" --(?:(bookmark)|(tag|encoding|venue|from)[ =](.+?))(?= --|$)")


async def by_link(ui: Parts) -> None:
    listing = ui.listing
    bare = await asyncio.to_thread(ui.browser.views.bare_among, listing.matches)
    offer = f" Enter alone fills in {counted(len(bare), 'listed paper')}."
    text = await ui.runner.ask(Prompt("Add papers", remark=_KINDS + offer if bare else _KINDS))
    if text is None or not (texts := [text] if text else bare):
        return
    (request, report), notes = await ui.jobs.run(
        "Adding", jobs.add_links, (texts,), holds_keys=True
    )
    ui.workspace.changes.poll()
    if text:
        ui.browser.edits.take_in(request, report)
    else:
        ui.browser.edits.record(request, report)
    said = [import_messages.additions(report), *report.acceptances, *notes]
    if dismissed := sum(listing.marks_of(row).dismissed for row in report.details.rows):
        said.append(f"You have dismissed {dismissed:,}: search is:dismissed.")
    details = [*import_messages.failures(report), *report.remarks]
    is_brief = len(details) <= _MOST_IN_THE_BAR
    ui.bar.say(" ".join(said + details if is_brief else said), bool(report.skipped))
    if not is_brief:
        await ui.runner.ask(Sheet(said[0].rstrip("."), listed(details), "tall"))


async def by_import(ui: Parts) -> None:
    """Ask for a file or pasted text, show what was understood, and then import it."""
    if not (text := await ui.runner.ask(ImportPrompt())):
        return
    request = _request(text)
    trial, _ = await ui.jobs.run(_IMPORTING, jobs.import_papers, (request, True), holds_keys=True)
    choice = await ui.runner.ask(Preview(request.name, trial, request.marks))
    if choice == "tag":
        typed = await ui.runner.ask(Prompt("Tags for its papers"))
        choice = None if typed is None else choice
        request = request._replace(
            marks=request.marks.joined_with(Marks(tags=tags_in(typed or "")))
        )
    elif choice == "bookmark":
        request = request._replace(marks=request.marks.with_bookmark(True))
    if not choice:
        ui.bar.say("Nothing was imported.")
        return
    report, notes = await ui.jobs.run(
        _IMPORTING, jobs.import_papers, (request, False), holds_keys=True
    )
    ui.workspace.changes.poll()
    ui.browser.notice_papers()
    ui.browser.edits.take_in(request, report)
    undo = f"{ui.keys.key('undo')} takes it back."
    marked = import_messages.marks_given(report, request.marks)
    offer = offer_of_new(ui.listing, ui.keys)
    ui.bar.say(" ".join([f"{request.name}: {report}.", *marked, *notes, undo, *offer]))


def _request(text: str) -> Request:
    """Read what was typed: a path with the shell's options, or a list itself."""
    if "\n" in text:
        return Request(text=text)
    options = {
        match[1] or match[2]: (match[3] or "").strip("'\"") for match in _OPTION.finditer(text)
    }
    name = _OPTION.sub("", text).strip()
    marks = Marks(bookmarked="bookmark" in options, tags=tags_in(options.get("tag", "")))
    request = Request((), options.get("venue"), options.get("encoding"), marks)
    request = request._replace(colleague=options.get("from"))
    path = typed_path(name)
    is_like_path = re.match(r"['\"]?(?:[~./\\]|\w:)", name) or re.search(
        r"\.[a-z]\w{1,7}['\"]?$", name
    )
    is_text = "://" in name or public_id(name) or (len(name.split()) > 2 and not is_like_path)
    if is_text and not os.path.exists(path):
        return request._replace(text=name, encoding=None)
    return request._replace(paths=(path.absolute(),))
