"""A paper's sections: beside the text, and as a menu."""

from collections import Counter
from collections.abc import Sequence

from textual import events
from textual.strip import Strip

from paperreader.domain.document import Spot
from paperreader.reader.reading import Reading
from paperreader.spans import Look
from paperreader.tui.paper.text import PaperText
from paperreader.tui.render.items import Item, containing
from paperreader.tui.render.typeset import Run, spread
from paperreader.tui.widgets.canvas import Canvas


def sections(reading: Reading) -> list[Item]:
    """Return an item for each heading. Its value is the heading's `Spot`."""
    items, blocks = [], reading.blocks
    highlighted = [anchor.stretches[0].block for anchor in reading.highlights if anchor.stretches]
    for number, end in zip(reading.headings, [*reading.headings[1:], len(blocks)], strict=False):
        heading = blocks[number]
        count = Counter(block.kind for block in blocks[number:end])["reference"]
        name = f"{'  ' * (min(heading.level, 4) - 1)}{heading.text}{f' ({count})' if count else ''}"
        marked = sum(number <= block < end for block in highlighted)
        items.append(
            Item(name, Spot(number), f"{f'✎{marked} · ' if marked else ''}page {heading.page}")
        )
    return items


def narrowed(items: Sequence[Item], pages: int, typed: str) -> list[Item]:
    """Return the items that match what was typed. A number is offered as a page first."""
    number = typed.strip().lower().removeprefix("page").removeprefix("p").strip()
    is_page = number.isdecimal() and 0 < int(number[:9]) <= pages
    named = [item for item in items if containing([item._replace(detail="")], typed)]
    return [Item(f"Page {int(number)} of {pages}", int(number)), *named] if is_page else named


class OutlinePane(Canvas):
    """The list of sections, with the cursor's marked."""

    def __init__(self) -> None:
        super().__init__()
        self._reading: Reading | None = None
        self._state: tuple[object, ...] = (None, None, ())
        self._items: list[Item] = []
        self._top = 0

    def show(self, reading: Reading) -> None:
        if reading.document is not self._state[0] or reading.highlights != self._state[2]:
            self._items = sections(reading)
        elif reading.heading == self._state[1]:
            return
        self._reading = reading
        self._state = reading.document, reading.heading, reading.highlights
        self.redraw()

    def draw(self, width: int, height: int) -> list[Strip]:
        current = next(
            (n for n, item in enumerate(self._items) if item.value.block == self._state[1]), -1
        )
        self._top = max(0, min(current - height // 2, len(self._items) - height))
        strips = []
        for number in range(self._top, self._top + height):
            item = self._items[number] if number < len(self._items) else Item("", None)
            name, marked = item.label, item.detail.rpartition(" · ")[0]
            is_current = number == current
            line = [
                Run("▸" if is_current else " ", "accent"),
                Run(name, "text", Look.BOLD) if is_current else Run(name, "quiet"),
            ]
            edge = [Run(marked and f" {marked}", "accent"), Run(" │", "rule")]
            strips.append(self.strip(spread(line, edge, width), width))
        return strips

    def on_click(self, event: events.Click) -> None:
        if self._reading and self._top + event.y < len(self._items):
            self._reading.go_to(self._items[self._top + event.y].value)
            self.post_message(PaperText.Moved())
