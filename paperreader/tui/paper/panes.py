"""The outline, the text and the printed page. The side panes give way as the terminal narrows."""

import asyncio
import math
from collections.abc import Callable
from typing import NamedTuple

from textual.containers import Horizontal
from textual.geometry import Region
from textual.strip import Strip

from paperreader.domain.document import PICTURE_KINDS, Cutout, Spot
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.reader.reading import Reading
from paperreader.spans import Look
from paperreader.system.desktop.pictures import Display
from paperreader.tui.paper.graphics import Graphics
from paperreader.tui.paper.outline import OutlinePane
from paperreader.tui.paper.picture import PicturePane, SentenceMark, Subject
from paperreader.tui.paper.text import PaperText
from paperreader.tui.render.typeset import Line, Run, run, runs_of, shortened, spread
from paperreader.tui.widgets.panes import Panes

_OUTLINE, _TEXT, _NARROW_TEXT, _SMALLEST_PICTURE = 26, 84, 66, 40
# In cells: the page's print is large enough at this width, and the edge beside it takes that.
_WIDE_PICTURE, _EDGE = 80, 2
# How many rows a line of a figure's text may take, beside the text and when it is enlarged.
_FIGURE_ZOOM, _ENLARGED_ZOOM = 1.3, 4


class _Enlarged(NamedTuple):
    """What fills the screen: a block, or else a page from a height on."""

    block: int | None
    page: int = 0
    top: float = 0


class PaperPanes(Horizontal, can_focus=True):
    """The three panes of an open paper: its outline, its text and the printed page."""

    def __init__(
        self, reading: Reading, write: Callable[[str], None], pictures: str, picture_key: str
    ) -> None:
        """`pictures` is the setting of that name."""
        self.outline = OutlinePane()
        self.text = PaperText(reading, picture_key)
        self.picture = PicturePane(write)
        self._mark = SentenceMark()
        self._mark.styles.width = _EDGE
        super().__init__(self.outline, self.text, self._mark, self.picture)
        self.reading = reading
        self.is_zoomed = False
        self.graphics = Graphics(
            pictures, write, asyncio.get_running_loop().call_soon_threadsafe, self._changed
        )
        self._title = ""
        self._version = ""
        self._widths: tuple[int, int, bool] | None = None
        self._enlarged: _Enlarged | None = None
        # The part of the column that was last shown.
        self._window: Cutout | None = None

    def on_unmount(self) -> None:
        self.graphics.stop()

    def open(self, reading: Reading, title: str, pdf: PdfReader, version: str) -> None:
        self.reading = reading
        self._title = title
        self._version = version
        self.path = pdf.path
        self._enlarged = self._window = None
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

    def on_picture_pane_changed(self) -> None:
        self._changed()

    @property
    def is_enlarged(self) -> bool:
        return self._enlarged is not None

    def enlarge(self) -> None:
        """Fill the screen with the figure, table or formula at the cursor, or else the page."""
        reading = self.reading
        number = (
            reading.cursor.block if reading.block.kind == "formula" else reading.figure_at_cursor()
        )
        _, page, box = reading.printed_lines()[0]
        self._enlarged = _Enlarged(number, page, 0 if reading.block.is_page else box.top - 40)

    def show_text(self) -> None:
        self._enlarged = None

    def step_picture(self, count: int, share: float) -> None:
        """Go to the next figure, table or formula. On a page, scroll by a share of the screen."""
        reading, enlarged, display = self.reading, self._enlarged, self.graphics.display
        if not (enlarged and display):
            return
        if enlarged.block is None:
            self._scroll_page(enlarged, count * share, self.picture.shape(display))
            return
        pictures = [n for n, block in enumerate(reading.blocks) if block.kind in PICTURE_KINDS]
        number = pictures[max(0, min(len(pictures) - 1, pictures.index(enlarged.block) + count))]
        reading.go_to(Spot(number))
        self._enlarged = _Enlarged(number)

    def _scroll_page(self, enlarged: _Enlarged, screens: float, shape: float) -> None:
        """Scroll the enlarged page. At its end, go on to the next page or the one before."""
        reading, page = self.reading, enlarged.page
        window = reading.printed.across(page, enlarged.top, shape).box
        moved = reading.printed.across(page, window.top + screens * window.height, shape).box
        if moved != window:
            self._enlarged = _Enlarged(None, page, moved.top)
        elif 1 <= (page := page + (1 if screens > 0 else -1)) <= reading.document.pages:
            reading.go_to_page(page)
            self._enlarged = _Enlarged(None, page, 0 if screens > 0 else math.inf)

    def show(self) -> None:
        reading, display = self.reading, self.graphics.display
        self._fit()
        self.outline.show(reading)
        self.text.follow()
        if not (display and self.picture.display):
            self.picture.clear()
            return
        self.picture.show(self._subject(display))
        lines = reading.printed_lines()
        page = self._window.page if self._window else 0
        self._mark.show(
            self.picture.rows_of(page, (line.box for line in lines if line.page == page))
        )

    def _subject(self, display: Display) -> Subject:
        """Return what the picture pane is to show now."""
        reading, enlarged, shape = self.reading, self._enlarged, self.picture.shape(display)
        number = enlarged.block if enlarged else reading.figure_at_cursor()
        if number is not None:
            block, caption = reading.blocks[number], reading.caption_of(number)
            words = runs_of(caption.spans, "read") if caption else []
            return Subject(
                Cutout(block.page, block.box),
                words,
                display,
                _ENLARGED_ZOOM if enlarged else _FIGURE_ZOOM,
            )
        if enlarged:
            return Subject(reading.printed.across(enlarged.page, enlarged.top, shape), [], display)
        self._window = reading.printed.column(reading.printed_lines(), shape, self._window)
        return Subject(self._window, [], display)

    def _fit(self) -> None:
        """Share out the width. With graphics, the printed page comes before the outline."""
        width, outline, picture = self.app.size.width, 0, 0
        if (
            self.graphics.display
            and width >= _NARROW_TEXT + _SMALLEST_PICTURE
            and not self.is_zoomed
        ):
            picture = max(_SMALLEST_PICTURE, min(width // 2, width - _NARROW_TEXT), width - _TEXT)
            if self.reading.headings and picture >= _WIDE_PICTURE + _OUTLINE:
                outline, picture = _OUTLINE, picture - _OUTLINE
        elif self.reading.headings and width >= _OUTLINE + _TEXT - 8 and not self.is_zoomed:
            outline = _OUTLINE + min(10, max(0, width - _OUTLINE - _TEXT))
        widths = (0, width, True) if self._enlarged else (outline, picture, False)
        if widths != self._widths:
            self._widths = outline, picture, is_enlarged = widths
            self.outline.display = bool(outline)
            self.picture.display = bool(picture)
            self._mark.display = bool(picture) and not is_enlarged
            self.text.display = not is_enlarged
            self.outline.styles.width = outline
            self.picture.styles.width = picture if is_enlarged else max(0, picture - _EDGE)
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
