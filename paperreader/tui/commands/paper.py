"""Opening a paper's PDF: here, in the desktop's viewer, or as a picture."""

import asyncio
from contextlib import closing
from pathlib import Path

from paperreader.library import jobs
from paperreader.library.changes import Changed
from paperreader.library.pdfs.files import version_of
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.reader.reading import Reading
from paperreader.system.desktop import has_desktop
from paperreader.system.desktop.programs import open_at_page, open_file
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.tui.commands.fetch import is_still_on
from paperreader.tui.paper.outline import narrowed, sections
from paperreader.tui.paper.panes import PaperPanes
from paperreader.tui.parts import Parts
from paperreader.tui.screens.picker import Picker

_FETCHING = "Fetching the PDF"
# For so long, keys that follow `p` wait for the paper.
_PATIENCE_SECONDS = 2.0
# Matching the references waits for the first screen to be drawn.
_FRAME_SECONDS = 0.1


async def read(ui: Parts, is_resuming: bool = False) -> None:
    if ui.paper:
        ui.paper.show_text()
    elif (found := await _pdf(ui)) and is_still_on(ui, found[0]):
        await _open(ui, *found, _place(ui, found[0], is_resuming))


def _place(ui: Parts, row: int, is_resuming: bool = False) -> str:
    """Return where to open a paper: at a search's match, or else where the user left off."""
    passage = None if is_resuming else ui.listing.results.passage(row)
    return passage.place(ui.listing.highlighter) if passage else ui.listing.marks_of(row).place


async def viewer(ui: Parts) -> None:
    if ui.paper:
        await _open_outside(ui, ui.paper.path, ui.paper.reading.page)
    elif found := await _pdf(ui):
        page = _place(ui, found[0]).partition(" ")[0]
        await _open_outside(ui, found[1], int(page) if page.isdecimal() else 1)


async def picture(ui: Parts) -> None:
    if not (panes := ui.paper):
        raise PaperReaderError(f"Press {ui.keys.key('pdf')} first, to read the paper here.")
    if panes.is_enlarged:
        panes.show_text()
    elif panes.graphics.display:
        panes.enlarge()
    else:
        number = panes.reading.figure_at_cursor()
        page = panes.reading.page if number is None else panes.reading.blocks[number].page
        await _open_outside(ui, panes.path, page, "This terminal shows no pictures. ")


async def outline(ui: Parts, panes: PaperPanes) -> None:
    reading = panes.reading
    items, pages = sections(reading), reading.document.pages
    chosen = next((item.value for item in items if item.value.block == reading.heading), None)
    document = reading.document
    picker = Picker(
        "Outline, or a page's number", items, verb="go", chosen=chosen, size="tall outline",
        narrow=lambda typed: narrowed(items, pages, typed),
    )  # fmt: skip
    place = await ui.runner.ask(picker)
    if isinstance(place, int):
        reading.go_to_page(place)
    elif place and reading.document is document:
        reading.go_to(place)
    elif place:  # the rest of the paper has come meanwhile
        reading.go_to_page(document.blocks[place.block].page)


async def _pdf(ui: Parts) -> tuple[int, Path] | None:
    """Return the current row and its PDF, which is downloaded if need be.

    For a selection, all are downloaded and None is returned.
    """
    rows, documents = list(ui.listing.targets()), ui.workspace.documents
    if len(rows) == 1 and (path := documents.pdf_here(rows[0])):
        ui.browser.in_turn(lambda: ui.workspace.pdfs.keep_name(rows[0], path))
        return rows[0], path
    if not rows:
        return None
    paths, notes = await ui.jobs.run(_FETCHING, jobs.fetch_pdfs, (rows,))
    ui.workspace.changes.announce(Changed.INDEX)  # it lacks them
    if len(rows) == 1:
        ui.bar.say(" ".join([f"Saved {paths[rows[0]]}", *notes]))
        return rows[0], paths[rows[0]]
    saved = (
        f"{len(paths):,} of {counted(len(rows), 'PDF')} are in {ui.workspace.settings.pdf_folder}."
    )
    ui.bar.say_with(saved, notes)
    return None


async def _open(ui: Parts, row: int, path: Path, place: str) -> None:
    documents, paper = ui.workspace.documents, ui.listing.paper_of(row)
    with closing(documents.reader(path)) as pdf:
        opening = asyncio.ensure_future(asyncio.to_thread(pdf.opening))
        await asyncio.wait([opening], timeout=_PATIENCE_SECONDS)
        if not opening.done():
            ui.bar.say(f"Reading {path.name}…")
        with documents.advising(path):
            document = opening.result() if opening.done() else await ui.runner.aside(opening)
        if not is_still_on(ui, row):
            return
        reading = Reading(row, paper.id, document, place)
        with ui.app.batch_update():
            if not (panes := ui.main.paper_panes):
                panes = PaperPanes(
                    reading,
                    ui.write_to_terminal,
                    ui.workspace.settings.pictures,
                    ui.keys.key("picture"),
                )
                await ui.main.add_paper_panes(panes)
                panes.graphics.ask()
            panes.open(reading, paper.title, documents.reader(path), version_of(path))
            ui.main.open_paper()
        if not document.is_whole:
            await _read_rest(ui, pdf, reading)
    await ui.runner.aside(asyncio.sleep(_FRAME_SECONDS))
    await ui.runner.aside(match_references(ui, reading))


async def match_references(ui: Parts, reading: Reading) -> None:
    document = reading.document
    works = await asyncio.to_thread(lambda: ui.workspace.references.of_document(document))
    if reading.document is document:
        reading.works = works


async def _read_rest(ui: Parts, pdf: PdfReader, reading: Reading) -> None:
    """Parse the remaining pages. This goes on if the user leaves, so that they are cached."""
    try:
        document = await ui.runner.aside(asyncio.to_thread(pdf.whole))
    except PaperReaderError as error:
        if ui.browser.reading is reading:
            reading.trouble = f"Only its first pages could be read. {error}"
    else:
        if ui.paper and ui.paper.reading is reading:
            ui.paper.show_text()
        reading.take(document)


async def _open_outside(ui: Parts, path: Path, page: int, reason: str = "") -> None:
    if not has_desktop():
        ui.bar.warn(
            f"{reason}There is no desktop here to open a viewer on. See page {page} of {path}"
        )
    elif page > 1 and await ui.runner.aside(asyncio.to_thread(open_at_page, path, page)):
        ui.bar.say(f"{reason}Opened page {page} of {path}")
    elif await ui.runner.aside(asyncio.to_thread(open_file, path)):
        ui.bar.say(f"{reason}Opened {path}{f'; turn to page {page}.' if page > 1 else ''}")
    else:
        ui.bar.warn(f"{reason}No viewer took the file. See page {page} of {path}")
