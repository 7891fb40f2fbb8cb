"""The two dialogs of an import: what to read, and what was understood."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from textual.binding import BindingType
from textual.widget import Widget

from paperreader.domain.marks import Marks
from paperreader.domain.records import ImportReport
from paperreader.library import import_messages
from paperreader.text.spans import Look
from paperreader.tui.render.typeset import GAP, Paragraph, run
from paperreader.tui.screens.dialog import STEPS, Dialog
from paperreader.tui.screens.prompt import Prompt, complete_path
from paperreader.tui.widgets.line_input import LineInput
from paperreader.tui.widgets.page import Page

ImportChoice = Literal["import", "bookmark", "tag"]
_KINDS = (
    "Paste a list, or name a folder or a file: Markdown, text, CSV, xlsx, JSON, BibTeX, RIS or "
    "EndNote. If it is not UTF-8, add --encoding gb18030 or the like."
)
_MOST_OMISSIONS = 500


class _PathOrList(LineInput):
    def put(self, text: str) -> None:
        """Several lines are a list, and there is nothing more to type."""
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\n" in text.strip():
            self.post_message(self.Submitted(self, text))
        else:
            super().put(text)


class ImportPrompt(Prompt):
    def __init__(self) -> None:
        super().__init__("Import a file", remark=_KINDS, complete=complete_path, kind=_PathOrList)


class Preview(Dialog[ImportChoice]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *STEPS,
        ("enter,y", "choose('import')"),
        ("b", "choose('bookmark')"),
        ("t", "choose('tag')"),
    ]

    def __init__(self, name: str, report: ImportReport, marks: Marks) -> None:
        hint = "enter import · b and bookmark · t and tag · esc cancel"
        super().__init__(f"Import {name}?", hint, "tall")
        self._page = Page(margin=1, measure=200)
        self._page.show(_paragraphs(report, marks))

    def parts(self) -> Iterable[Widget]:
        yield self._page

    def action_step(self, lines: int) -> None:
        self._page.scroll_lines(lines)

    def action_choose(self, choice: ImportChoice) -> None:
        self.finish(choice)


def _paragraphs(report: ImportReport, marks: Marks) -> list[Paragraph]:
    details, omissions = report.details, import_messages.omissions(report)
    page = [
        Paragraph(
            [run("Nothing is stored yet. It would be: ", "quiet"), run(str(report), look=Look.BOLD)]
        ),
        GAP,
    ]
    for paper, is_new in details.first:
        page.append(Paragraph([run(paper.title)]))
        page.append(Paragraph([run(import_messages.what_is_known(paper, is_new), "quiet")], 2))
    if more := len(details.rows) - len(details.first):
        page.append(Paragraph([run(f"…and {more:,} more.", "quiet")]))
    notes = [
        *import_messages.consequences(report, marks, True),
        import_messages.unused_columns(report),
    ]
    notes += omissions[:_MOST_OMISSIONS]
    if omissions[_MOST_OMISSIONS:]:
        notes.append("…and more: `paperreader import --dry-run` prints them all.")
    return [*page, GAP, *(Paragraph([run(note)], hanging=2) for note in notes if note)]
