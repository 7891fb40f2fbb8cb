"""Copying citations, and choosing their style."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from paperreader.cite.citation import Citation
from paperreader.cite.styles import STYLES, style_named
from paperreader.library.browsing.browser import Browser
from paperreader.library.citing.citations import Citations
from paperreader.system.desktop.clipboard import Delivery
from paperreader.system.errors import PaperReaderError
from paperreader.tui.commands.runner import Runner
from paperreader.tui.render.items import Item
from paperreader.tui.render.keys import Keys
from paperreader.tui.render.typeset import GAP, Paragraph, run
from paperreader.tui.screens.dialog import Sheet
from paperreader.tui.screens.picker import Picker
from paperreader.tui.screens.prompt import Prompt, complete_path, typed_path
from paperreader.tui.widgets.bars import BottomBar

_PREVIEWED = 3
_OWN_STYLE = "own style"


@dataclass(frozen=True)
class Cite:
    browser: Browser
    citations: Citations
    to_clipboard: Callable[[str], Delivery]
    runner: Runner
    bar: BottomBar
    keys: Keys

    async def copy(self, chosen: str | None = None) -> None:
        if not (rows := list(self.browser.listing.targets())):
            return

        def work() -> tuple[str, Citation, Delivery]:
            name = chosen or self.citations.style
            citation = self.citations.cite(rows, name)
            if chosen:
                self.citations.choose_style(chosen)
            return name, citation, self.to_clipboard(citation.text)

        name, citation, delivery = await self.runner.in_turn(self.browser, work)
        subject = style_named(name).label + (f" of {len(rows)} papers" if len(rows) > 1 else "")
        offer = f" If it does not paste, {self.keys.key('citation')} shows it."
        message = f"{subject} {delivery.where}.{'' if delivery.confirmed else offer}"
        self.bar.say_with(message, citation.warnings)

    async def style(self) -> None:
        if not (rows := list(self.browser.listing.targets())[:_PREVIEWED]):
            return
        current = self.citations.style
        items = [Item(one.label, name) for name, one in STYLES.items()]
        items += [] if current in STYLES else [Item(Path(current).name, current)]
        picker = Picker(
            "Citation style",
            [*items, Item("Another style…", _OWN_STYLE)],
            verb="copy and keep",
            preview=lambda name: self._preview(rows, name),
            chosen=current,
        )
        name = await self.runner.ask(picker)
        if name == _OWN_STYLE:
            text = await self.runner.ask(Prompt("The .csl file", complete=complete_path))
            name = text and str(typed_path(text).absolute())
        if name:
            await self.copy(name)

    def _preview(self, rows: Sequence[int], name: str) -> list[Paragraph]:
        if name == _OWN_STYLE:
            advice = "Any journal's style, as a .csl file from zotero.org/styles."
            return [Paragraph([run(advice, "quiet")])]
        try:
            text, warnings = self.citations.preview(rows, name)
        except PaperReaderError as error:
            text, warnings = "", (str(error),)
        return [Paragraph([run(text)]), GAP, *(Paragraph([run(one, "accent")]) for one in warnings)]

    async def citation(self) -> None:
        if rows := list(self.browser.listing.targets()):
            cited = await self.runner.in_turn(
                self.browser, lambda: self.citations.cite(rows, self.citations.style)
            )
            text = [Paragraph([run(cited.text)])]
            await self.runner.ask(Sheet("Hold shift and drag to select", text, "bare"))
