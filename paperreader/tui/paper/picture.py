"""The pane that shows a figure, table, formula or page, with its caption under it."""

import asyncio
from collections.abc import Callable

from rich.control import Control
from rich.segment import ControlType, Segment
from textual.geometry import Region
from textual.strip import Strip

from paperreader.domain.document import Cutout
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.system.errors import PaperReaderError
from paperreader.tui.paper.drawing import encode_picture
from paperreader.tui.paper.encoding import Display, Encoded, PictureRequest
from paperreader.tui.render.typeset import Line, Run, run, shortened, wrapped
from paperreader.tui.widgets.canvas import Canvas, WholeStrip

_MOST_KEPT = 24
_MARGIN = 2


class PicturePane(Canvas):
    def __init__(self, write: Callable[[str], None]) -> None:
        super().__init__()
        self._write = write
        self._pdf: PdfReader | None = None
        self._subject: tuple[Cutout, Line, Display, bool] | None = None
        self._wanted: PictureRequest | None = None
        self._made: dict[PictureRequest, Encoded | str] = {}
        self._on_screen: Encoded | None = None
        self._is_making = False

    def open(self, pdf: PdfReader) -> None:
        self._pdf = pdf

    def close(self) -> None:
        self.clear()
        if self._pdf:
            self._pdf.close()
        self._pdf, self._made = None, {}

    def show(self, cutout: Cutout, caption: Line, display: Display, is_enlarged: bool) -> None:
        if (subject := (cutout, caption, display, is_enlarged)) != self._subject:
            self._subject = subject
            self.redraw()

    def clear(self) -> None:
        self._put(None)
        if self._subject:
            self._subject = self._wanted = None
            self.redraw()

    def on_unmount(self) -> None:
        self.close()

    def _put(self, picture: Encoded | None) -> None:
        if self._on_screen and self._on_screen is not picture and self._on_screen.removal:
            self._write(self._on_screen.removal)
        self._on_screen = picture

    def draw(self, width: int, height: int) -> list[Strip]:
        is_enlarged = bool(self._subject and self._subject[3])
        edge = [Run("  ")] if is_enlarged else [Run("│ ", "rule")]
        lines: list[Line] = []
        room, picture = width - 2 * _MARGIN + 1, None
        if self._subject and room > 4 and height > 3:
            cutout, caption, display, _ = self._subject
            words = list(wrapped(caption, room)) if caption else []
            least = min(len(words), 2 if is_enlarged else 3)
            self._wanted = PictureRequest(
                cutout, room, height - least - 1, 4 if is_enlarged else 1.3, display
            )
            made = self._made.get(self._wanted)
            if made is None:
                self._make_soon()
            elif isinstance(made, str):
                lines = [*wrapped([run(made, "accent")], room), [], *words]
            else:
                picture, rest = made, height - made.rows
                lines = [
                    *([] for _ in range(made.rows)),
                    *([[]] if rest > len(words) else []),
                    *words,
                ]
        self._put(picture)
        if len(lines) > height:
            lines[height - 1] = shortened([*lines[height - 1], Run(" " * room)], room)
        lines += [[]] * (height - len(lines))
        return [self.strip([*edge, *line], width) for line in lines[:height]]

    def render_lines(self, crop: Region) -> list[Strip]:
        """The picture follows the last of its rows, so it is sent just when those are painted."""
        strips, picture = super().render_lines(crop), self._on_screen
        if not (picture and self.screen.is_current and self.screen.is_active):
            return strips
        if crop.width == self.size.width and 0 <= (last := picture.rows - 1 - crop.y) < len(strips):
            left, top, width, _ = self.region
            x = left + max(_MARGIN, (width - picture.columns) // 2)
            sent = "".join(
                f"{Control.move_to(x, top + y)}{line}" for y, line in enumerate(picture.lines)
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
        """Only the newest that is wanted, so that a held key leaves no queue."""
        while (wanted := self._wanted) and (pdf := self._pdf) and wanted not in self._made:
            made: Encoded | str
            try:
                made = await asyncio.to_thread(pdf.call, encode_picture, (wanted,))
            except PaperReaderError as error:
                made = str(error)
            if pdf is self._pdf:
                self._made = {**dict(list(self._made.items())[-_MOST_KEPT:]), wanted: made}
        self._is_making = False
        self.redraw()
