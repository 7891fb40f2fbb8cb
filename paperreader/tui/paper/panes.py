"""The outline, the text and the picture. The side panes give way as the terminal narrows."""

import asyncio
from collections.abc import Callable

from textual.containers import Horizontal
from textual.geometry import Region
from textual.strip import Strip

from paperreader.domain.document import PICTURE_KINDS, Cutout, Spot
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.reader.reading import Reading
from paperreader.spans import Look
from paperreader.tui.paper.graphics import Graphics
from paperreader.tui.paper.outline import OutlinePane
from paperreader.tui.paper.picture import PicturePane
from paperreader.tui.paper.text import PaperText
from paperreader.tui.render.typeset import Line, Run, run, runs_of, shortened, spread
from paperreader.tui.widgets.panes import Panes

_OUTLINE, _TEXT, _NARROW_TEXT, _SMALLEST_PICTURE = 26, 84, 66, 40
# An enlarged page is seen whole, and then in these overlapping parts.
_PARTS = ((0.0, 1.0), (0.0, 0.38), (0.31, 0.69), (0.62, 1.0))


class PaperPanes(Horizontal, can_focus=True):
    """The three panes of an open paper: its outline, its text and a picture."""

    def __init__(self, reading: Reading, write: Callable[[str], None], picture_key: str) -> None:
        self.outline = OutlinePane()
        self.text = PaperText(reading, picture_key)
        self.picture = PicturePane(write)
        super().__init__(self.outline, self.text, self.picture)
        self.reading = reading
        self.is_zoomed = False
        self.graphics = Graphics(
            write, asyncio.get_running_loop().call_soon_threadsafe, self._changed
        )
        self._title = ""
        self._version = ""
        self._file = ""
        self._widths: tuple[int, int, bool] | None = None
        # While a picture fills the screen: its block, or None for the cursor's page; and its part.
        self._enlarged: tuple[int | None, int] | None = None

    def on_unmount(self) -> None:
        self.graphics.stop()

    def open(self, reading: Reading, title: str, pdf: PdfReader, version: str) -> None:
        self.reading = reading
        self._title = title
        self._version = version
        self.path = pdf.path
        self._enlarged = None
        self.is_zoomed = False
        self.text.open(reading)
        self.picture.open(pdf)

    def close(self) -> None:
        self.picture.close()

    def _changed(self) -> None:
        self.post_message(PaperText.Moved())

    def render_lines(self, crop: Region) -> list[Strip]:
        return []  # its children cover it, and Textual would paint under them for each frame

    def on_resize(self) -> None:
        self._changed()

    @property
    def is_enlarged(self) -> bool:
        return self._enlarged is not None

    def enlarge(self) -> None:
        """Fill the screen with the picture at the cursor, or else with the page."""
        self._enlarged = self.reading.picture_at_cursor(), 0

    def show_text(self) -> None:
        self._enlarged = None

    def step_picture(self, count: int) -> None:
        """Go to the next figure, table or formula. On a page, go to its next part."""
        reading, (number, part) = self.reading, self._enlarged or (None, 0)
        if not reading.cutout(number).box:
            page = reading.cutout(number).page
            turns, part = divmod(part + count, len(_PARTS))
            if 1 <= page + turns <= reading.document.pages:
                reading.go_to_page(page + turns) if turns else None
                self._enlarged = (None if turns else number), part
            return
        pictures = [n for n, block in enumerate(reading.blocks) if block.kind in PICTURE_KINDS]
        number = pictures[max(0, min(len(pictures) - 1, pictures.index(number or 0) + count))]
        reading.go_to(Spot(number))
        self._enlarged = number, 0

    def show(self) -> None:
        reading, display = self.reading, self.graphics.display
        self._fit()
        self.outline.show(reading)
        self.text.follow()
        number, part = self._enlarged or (reading.pictured, 0)
        if display and self.picture.display and (number is not None or self._enlarged):
            cutout = reading.cutout(number)._replace(part=_PARTS[part])
            self.picture.show(cutout, self._caption(number, cutout), display, self.is_enlarged)
        else:
            self.picture.clear()

    def _caption(self, number: int | None, cutout: Cutout) -> Line:
        if number is not None and (caption := self.reading.caption_of(number)):
            return runs_of(caption.spans, "read")
        return [] if cutout.box else [Run(f"Page {cutout.page}", "read")]

    def _fit(self) -> None:
        width, outline, picture = self.app.size.width, 0, 0
        if not self.is_zoomed:
            if self.graphics.display and width >= _NARROW_TEXT + _SMALLEST_PICTURE:
                picture = max(_SMALLEST_PICTURE, min(width * 2 // 5, width - _NARROW_TEXT))
            if self.reading.headings and width - picture >= _OUTLINE + _TEXT - 8:
                outline = _OUTLINE + min(10, max(0, width - picture - _OUTLINE - _TEXT))
                picture = picture and max(picture, width - outline - _TEXT)
        self.reading.shows_tables = not picture
        widths = (0, width, True) if self._enlarged else (outline, picture, False)
        if widths != self._widths:
            self._widths = outline, picture, _ = widths
            self.outline.display = bool(outline)
            self.picture.display = bool(picture)
            self.outline.styles.width = outline
            self.picture.styles.width = picture
            self.text.display = not self._enlarged
            self.post_message(Panes.Resized())

    def dividers(self) -> list[int]:
        outline, picture, is_enlarged = self._widths or (0, 0, False)
        edges = outline - 1, self.app.size.width - picture if picture else -1
        return [] if is_enlarged else [edge for edge in edges if edge > 0]

    def status(self, marks: Line) -> Line:
        """Return the top line: the title, and where the cursor is."""
        reading, width = self.reading, self.app.size.width
        number = reading.heading
        section = (
            []
            if number is None
            else shortened([Run(reading.blocks[number].text, "quiet")], width // 4)
        )
        place = f"page {reading.page} of {reading.document.pages} · {reading.percent}% "
        right = [Run("  "), *section, Run(" · " if section else "", "quiet"), Run(place)]
        version = [Run(f"{self._version} · ", "accent")] if self._version else []
        return spread([Run(" "), *marks, *version, run(self._title, look=Look.BOLD)], right, width)
