"""Copying citations, and choosing their style."""

from collections.abc import Sequence
from pathlib import Path

from paperreader.cite.citation import CitationText
from paperreader.cite.quotation import formula_text
from paperreader.cite.styles import STYLES, style_named
from paperreader.cite.tables import table_text
from paperreader.domain.document import Block
from paperreader.domain.highlights import Highlight
from paperreader.system.desktop.clipboard import Delivery
from paperreader.system.errors import PaperReaderError
from paperreader.tui.parts import Parts
from paperreader.tui.render.items import Item
from paperreader.tui.render.typeset import GAP, Paragraph, run
from paperreader.tui.screens.dialog import Sheet
from paperreader.tui.screens.picker import Picker
from paperreader.tui.screens.prompt import Prompt, complete_path, typed_path

_PREVIEWED = 3
_OWN_STYLE = "own style"


async def copy(ui: Parts) -> None:
    """Copy the formula, table or highlight at the cursor, or else the citation of the targets."""
    ui.select_counted()
    if block := _block_to_copy(ui):
        written = await ui.runner.in_turn(lambda: _written(ui, block))
        delivery = await ui.runner.in_turn(lambda: ui.copy(written.text))
        _report(
            ui,
            block.label or "The table" if block.table else "The formula's LaTeX",
            written,
            delivery,
        )
    else:
        await _copy(ui, None)


def _block_to_copy(ui: Parts) -> Block | None:
    """Return the displayed formula or the table that the cursor is on, if nothing is selected."""
    pointer = ui.pointer() if ui.paper else None
    if not pointer or pointer.is_selection:
        return None
    block = pointer.anchors.blocks[pointer.start.block]
    return block if block.table or (block.kind == "formula" and block.maths) else None


def _written(ui: Parts, block: Block) -> CitationText:
    style = ui.workspace.writing.citations.style
    return table_text(block.table, style) if block.table else formula_text(block.maths[0])


async def _copy(ui: Parts, chosen: str | None) -> None:
    if not (rows := _rows(ui, on := ui.highlight_at_cursor())):
        return

    def work() -> tuple[str, CitationText, Delivery]:
        name = chosen or ui.workspace.writing.citations.style
        citation = _cited(ui, rows, name, on)
        if chosen:
            ui.workspace.writing.citations.choose_style(chosen)
        return name, citation, ui.copy(citation.text)

    name, citation, delivery = await ui.runner.in_turn(work)
    subject = style_named(name).label + (f" of {len(rows)} papers" if len(rows) > 1 else "")
    subject = f"Quotation for {subject}" if on else subject
    _report(ui, subject, citation, delivery)


def _report(ui: Parts, subject: str, citation: CitationText, delivery: Delivery) -> None:
    offer = f" If it does not paste, {ui.keys.key('citation')} shows it."
    message = f"{subject} {delivery.where}.{'' if delivery.confirmed else offer}"
    ui.bar.say_with(message, citation.warnings)


def _rows(ui: Parts, on: Highlight | None) -> list[int]:
    """Return the papers to cite. On a reference, that is the work which it names."""
    if on and ui.listing.row:
        return [ui.listing.row]
    if not (ui.paper and ui.paper.reading.is_on_reference):
        return list(ui.listing.targets())
    if row := ui.workspace.references.of_entry(ui.paper.reading.block.text).row:
        return [row]
    raise PaperReaderError(
        f"That work is not here yet. Press {ui.keys.key('bookmark')} to keep it."
    )


def _cited(ui: Parts, rows: Sequence[int], style: str, on: Highlight | None) -> CitationText:
    citations = ui.workspace.writing.citations
    return citations.quote(rows[0], on, style) if on else citations.cite(rows, style)


async def style(ui: Parts) -> None:
    """Let the user choose a citation style, and copy the citation in it."""
    if not (rows := _rows(ui, ui.highlight_at_cursor())[:_PREVIEWED]):
        return
    current = ui.workspace.writing.citations.style
    items = [Item(known.label, name) for name, known in STYLES.items()]
    items += [] if current in STYLES else [Item(Path(current).name, current)]
    picker = Picker(
        "Citation style",
        [*items, Item("Another style…", _OWN_STYLE)],
        verb="choose and copy",
        preview=lambda name: _preview(ui, rows, name),
        chosen=current,
    )
    name = await ui.runner.ask(picker)
    if name == _OWN_STYLE:
        text = await ui.runner.ask(Prompt("The .csl file", complete=complete_path))
        name = text and str(typed_path(text).absolute())
    if name:
        await _copy(ui, name)


def _preview(ui: Parts, rows: Sequence[int], name: str) -> list[Paragraph]:
    if name == _OWN_STYLE:
        advice = "Any journal's style, as a .csl file from zotero.org/styles."
        return [Paragraph([run(advice, "quiet")])]
    try:
        text, warnings = ui.workspace.writing.citations.preview(rows, name)
    except PaperReaderError as error:
        text, warnings = "", (str(error),)
    return [
        Paragraph([run(text)]),
        GAP,
        *(Paragraph([run(warning, "accent")]) for warning in warnings),
    ]


async def citation(ui: Parts) -> None:
    """Show the citation as text that can be selected with the mouse."""
    if rows := _rows(ui, on := ui.highlight_at_cursor()):
        style = ui.workspace.writing.citations.style
        block = _block_to_copy(ui)
        cited = await ui.runner.in_turn(
            lambda: _written(ui, block) if block else _cited(ui, rows, style, on)
        )
        text = [Paragraph([run(cited.text)])]
        await ui.runner.ask(Sheet("Hold shift and drag to select", text, "bare"))
