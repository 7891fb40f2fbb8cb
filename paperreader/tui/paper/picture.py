"""The pane that shows the printed page, or a figure with its caption under it."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from rich.control import Control
from rich.segment import ControlType, Segment
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from paperreader.domain.document import Box, Cutout
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.system.desktop.pictures import Display
from paperreader.system.errors import PaperReaderError
from paperreader.tui.paper.drawing import encode_picture
from paperreader.tui.paper.encoding import Encoded, PictureRequest, pixels_for
from paperreader.tui.render.typeset import Line, Run, run, shortened, wrapped
from paperreader.tui.widgets.canvas import Canvas, WholeStrip

_MOST_KEPT = 24
# A window on a page may be as large as its cells allow.
_ANY_ZOOM = 100


class Subject(NamedTuple):
    """What the pane is to show."""

    cutout: Cutout
    caption: Line
    display: Display
    # How many rows a line of a figure's text may take at most.
    zoom: float = _ANY_ZOOM


class PicturePane(Canvas):
    """Shows a part of the PDF. The pictures are drawn in the PDF's child process.

    The last picture stays until the next is ready, so that the pane is never empty.
    """

    class Changed(Message):
        """Another picture is on the screen, or there is room for another."""

    def __init__(self, write: Callable[[str], None]) -> None:
        super().__init__()
        self._write = write
        self._pdf: PdfReader | None = None
        self._subject: Subject | None = None
        self._made: dict[PictureRequest, Encoded | str] = {}
        self._shown: tuple[PictureRequest, Line] | None = None
        self._on_screen: Encoded | None = None
        self._is_making = False

    def open(self, pdf: PdfReader) -> None:
        self._pdf = pdf

    def close(self) -> None:
        self.clear()
        if self._pdf:
            self._pdf.close()
        self._pdf = None
        self._made = {}

    def shape(self, display: Display) -> float:
        """Return the height over the width of a picture that fills the pane."""
        width, height = pixels_for(self.size.width - 1, self.size.height, display)
        return height / width

    def rows_of(self, page: int, boxes: Iterable[Box]) -> set[int]:
        """Return the rows in which the window on the screen has these boxes of a page."""
        if not (self._shown and self._on_screen):
            return set()
        its_page, window, is_trimmed = self._shown[0].cutout
        scale = self._on_screen.height / window.height
        inside = (
            box for box in boxes if box.left < window.right - 20 and box.right > window.left + 20
        )
        spans = (
            ((box.top - window.top) * scale, (box.bottom - window.top) * scale) for box in inside
        )
        rows = {
            row
            for top, bottom in spans
            for row in range(round(top), max(round(top) + 1, round(bottom)))
        }
        return set() if is_trimmed or page != its_page else rows & set(range(self._on_screen.rows))

    def show(self, subject: Subject) -> None:
        self._subject = subject
        self._update()

    def _wanted(self) -> PictureRequest | None:
        width, height = self.size
        if not self._subject or width < 6 or height < 4:
            return None
        cutout, caption, display, zoom = self._subject
        # A caption keeps some lines, and a blank one above them.
        lines = len(list(islice(wrapped(caption, width - 1), 3))) + 1 if caption else 0
        return PictureRequest(cutout, width - 1, max(1, height - lines), zoom, display)

    def _update(self) -> None:
        """Show the wanted picture if it is ready, and else have it drawn."""
        wanted = self._wanted()
        if not (wanted and self._subject):
            return
        if wanted not in self._made:
            self._make_soon()
        elif (wanted, self._subject.caption) != self._shown:
            self._shown = wanted, self._subject.caption
            made = self._made[wanted]
            self._put(made if isinstance(made, Encoded) else None)
            self.redraw()
            self.post_message(self.Changed())

    def on_resize(self) -> None:
        self._shown = None  # it may not fit
        self._put(None)
        self.post_message(self.Changed())

    def clear(self) -> None:
        self._put(None)
        if self._subject:
            self._subject = self._shown = None
            self.redraw()

    def on_unmount(self) -> None:
        self.close()

    def _put(self, picture: Encoded | None) -> None:
        if self._on_screen and self._on_screen is not picture and self._on_screen.removal:
            self._write(self._on_screen.removal)
        self._on_screen = picture

    def draw(self, width: int, height: int) -> list[Strip]:
        if not self._shown:
            return []
        request, caption = self._shown
        words = list(wrapped(caption, width - 1)) if caption else []
        if picture := self._on_screen:
            blank = picture.rows + (height - picture.rows > len(words))
            lines: list[Line] = [*([] for _ in range(blank)), *words]
        else:
            lines = [
                *wrapped([run(str(self._made.get(request, "")), "accent")], width - 1),
                [],
                *words,
            ]
        if words and len(lines) > height:
            lines[height - 1] = shortened([*lines[height - 1], Run(" " * width)], width - 1)
        return [self.strip(line, width) for line in lines[:height]]

    def render_lines(self, crop: Region) -> list[Strip]:
        """Paint the lines.

        The picture is sent with the last of its rows, and so with each repaint.
        """
        strips, picture = super().render_lines(crop), self._on_screen
        if not (picture and self.screen.is_current and self.screen.is_active):
            return strips
        if crop.width == self.size.width and 0 <= (last := picture.rows - 1 - crop.y) < len(strips):
            left, top, width, _ = self.region
            x = left + max(0, (width - picture.columns) // 2)
            sent = "".join(
                f"{Control.move_to(x + column, top + row)}{part}"
                for column, row, part in picture.parts
            )
            unseen = Segment(f"\x1b7{sent}\x1b8", None, [(ControlType.CURSOR_FORWARD, 0)])
            strips = [*strips]
            strips[last] = WholeStrip([*strips[last], unseen], width)
        return strips

    def _make_soon(self) -> None:
        if not self._is_making:
            self._is_making = True
            self.run_worker(self._make(), group="pictures")

    async def _make(self) -> None:
        """Draw the picture that is wanted now. Those that were wanted meanwhile are skipped."""
        while (wanted := self._wanted()) and (pdf := self._pdf) and wanted not in self._made:
            made: Encoded | str
            try:
                made = await asyncio.to_thread(pdf.call, encode_picture, (wanted,))
            except PaperReaderError as error:
                made = str(error)
            if pdf is self._pdf:
                self._made = {**dict(list(self._made.items())[-_MOST_KEPT:]), wanted: made}
        self._is_making = False
        self._update()


class SentenceMark(Canvas):
    """The pane's left edge. Its bar marks the sentence, so the picture need not be sent again."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: set[int] = set()

    def show(self, rows: set[int]) -> None:
        if rows != self._rows:
            self._rows = rows
            self.redraw()

    def draw(self, width: int, height: int) -> list[Strip]:
        edge = Run("│", "rule")
        return [
            self.strip([edge, Run("▐" * (row in self._rows), "accent")], width)
            for row in range(height)
        ]
