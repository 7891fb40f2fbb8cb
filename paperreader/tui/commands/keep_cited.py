"""Keeping a work that a paper cites, whether or not it is in the library."""

from paperreader.domain.citations import CitedWork
from paperreader.library.ingest.printed import PrintedWork
from paperreader.system.errors import PaperReaderError
from paperreader.tui.commands import mark
from paperreader.tui.commands.paper import match_references
from paperreader.tui.parts import Parts
from paperreader.tui.runner import Remainder
from paperreader.tui.screens.editors import EntryEditor
from paperreader.tui.screens.printed import Understanding


def bookmark(ui: Parts) -> Remainder:
    """Bookmark the work of the reference at the cursor, or else the current paper."""
    if ui.paper and ui.paper.reading.is_on_reference:
        return _toggle_at_cursor(ui)
    mark.bookmark(ui)
    return None


async def _toggle_at_cursor(ui: Parts) -> None:
    assert ui.paper
    reading = ui.paper.reading
    work = await ui.runner.in_turn(lambda: ui.workspace.references.of_entry(reading.block.text))
    if work.row and ui.listing.marks_of(work.row).bookmarked:
        ui.browser.triage.bookmark_cited(work.row, False)
        mark.report(ui, f"Removed the bookmark of “{ui.listing.paper_of(work.row).title}”.")
    else:
        await keep_work(ui, work)


async def keep_work(ui: Parts, work: CitedWork) -> None:
    """Bookmark a cited work. If it is not here, it is added once the user has seen its facts."""
    if row := work.row:
        ui.browser.triage.bookmark_cited(row, True)
    elif not (row := await _add(ui, work.text)):
        ui.bar.say("Nothing was kept.")
        return
    paper = ui.listing.paper_of(row)
    mark.report(ui, f"Kept {paper.key}: {paper.title}")
    if ui.paper:
        await ui.runner.aside(match_references(ui, ui.paper.reading))


async def _add(ui: Parts, entry: str) -> int | None:
    printed = PrintedWork(entry)
    answer = await ui.runner.ask(Understanding(entry, printed.paper, printed.doubts))
    must_correct = answer == "correct" or not printed.paper.source_title
    if not answer or (must_correct and not await _correct(ui, printed, entry)):
        return None
    request = printed.request()
    report = await ui.runner.in_turn(lambda: ui.workspace.editing.importer.run(request))
    ui.browser.notice_papers()
    ui.browser.edits.record(request, report)
    return int(report.details.rows[0])


async def _correct(ui: Parts, printed: PrintedWork, entry: str) -> bool:
    """Let the user edit the work as BibTeX. Returns False if they give up."""
    text, remark = printed.bibtex, f"As printed: {entry}"
    while await ui.runner.ask(editor := EntryEditor("the reference", text, remark, "cancel")):
        try:
            printed.correct(text := editor.text)
        except PaperReaderError as error:
            remark = f"Not kept: {error}."
        else:
            return True
    return False
