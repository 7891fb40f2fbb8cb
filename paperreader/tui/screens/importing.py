"""The two dialogs of an import: what to read, and what was understood."""

from typing import ClassVar, Literal

from textual.binding import BindingType

from paperreader.domain.marks import Marks
from paperreader.domain.records import ImportReport
from paperreader.library.ingest import messages as import_messages
from paperreader.spans import Look
from paperreader.tui.render.typeset import GAP, Paragraph, run
from paperreader.tui.screens.dialog import Sheet, listed
from paperreader.tui.screens.prompt import Prompt, complete_path
from paperreader.tui.widgets.line_input import LineInput

ImportChoice = Literal["import", "bookmark", "tag"]
_KINDS = (
    "Paste a list, or name Zotero's folder, another folder, or a file: PDF, Markdown, text, CSV, "
    "xlsx, JSON, BibTeX, RIS, EndNote or MEDLINE. If it is not UTF-8, add --encoding gb18030 or "
    "the like."
)
_MOST_NOTES = 500


class _PathOrList(LineInput):
    def put(self, text: str) -> None:
        """Take several pasted lines as a list, and submit them at once."""
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\n" in text.strip():
            self.post_message(self.Submitted(self, text))
        else:
            super().put(text)


class ImportPrompt(Prompt):
    """Asks for a path, or takes a pasted list."""

    def __init__(self) -> None:
        super().__init__("Import a file", remark=_KINDS, complete=complete_path, kind=_PathOrList)


class Preview(Sheet[ImportChoice]):
    """Shows what an import would do, and asks whether to do it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("enter,y", "choose('import')"),
        ("b", "choose('bookmark')"),
        ("t", "choose('tag')"),
    ]
    HINT = "enter import · b and bookmark · t and tag · esc cancel"

    def __init__(self, name: str, report: ImportReport, marks: Marks) -> None:
        first, notes = import_messages.trial(report, marks)
        if notes[_MOST_NOTES:]:
            notes[_MOST_NOTES:] = ["…and more: `paperreader import --dry-run` prints them all."]
        lead = run("Nothing is stored yet. It would be: ", "quiet")
        page = [Paragraph([lead, run(str(report), look=Look.BOLD)]), GAP]
        for title, known in first:
            page.append(Paragraph([run(title, "text" if known else "quiet")]))
            page += [Paragraph([run(known, "quiet")], 2)] if known else []
        super().__init__(f"Import {name}?", [*page, GAP, *listed(notes)], "tall")

    def action_choose(self, choice: ImportChoice) -> None:
        self.finish(choice)
