"""The one table behind the keys, the help, the palette and the manual."""

from collections.abc import Callable

from paperreader.library.views import View
from paperreader.tui.commands.actions import Actions
from paperreader.tui.commands.keymap import Command
from paperreader.tui.commands.runner import Outcome

_Row = tuple[str, str, str, Callable[[Actions], Outcome]]


def _group(group: str, *rows: _Row) -> list[Command[Actions]]:
    return [Command(group, name, tuple(keys.split()), help, do) for name, keys, help, do in rows]


COMMANDS = [
    *_group(
        "move",
        ("down", "j down", "Next paper", lambda do: do.move.step(1)),
        ("up", "k up", "Previous paper", lambda do: do.move.step(-1)),
        ("first", "g home", "First paper", lambda do: do.move.to_end(-1)),
        ("last", "G end", "Last paper", lambda do: do.move.to_end(1)),
        ("page_down", "ctrl+d pagedown", "Page down", lambda do: do.move.page(1)),
        ("page_up", "ctrl+u pageup", "Page up", lambda do: do.move.page(-1)),
        (
            "read",
            "enter tab",
            "Read in the detail pane, or return to the list",
            lambda do: do.move.read(),
        ),
        ("back", "escape", "Back, or clear the search", lambda do: do.move.back()),
    ),
    *_group(
        "find",
        ("search", "/", "Search; in a PDF or reviews, find", lambda do: do.search()),
        (
            "filter",
            "f",
            "Filter by venue, area, decision, rating or keyword",
            lambda do: do.find.filter(),
        ),
        ("sort", "s", "Sort by match, rating, title or date added", lambda do: do.find.sort()),
        ("bookmarks", "B", "Show the bookmarks", lambda do: do.find.toggle(View("bookmarks"))),
        ("similar", "m", "More like this", lambda do: do.find.similar()),
        (
            "recommend",
            "r",
            "Recommended for you, or for the tag in view",
            lambda do: do.find.recommend(),
        ),
        (
            "overview",
            "v",
            "Map of what is listed: topics, areas and ratings",
            lambda do: do.find.overview(),
        ),
    ),
    *_group(
        "mark",
        ("bookmark", "b", "Bookmark, or remove the bookmark", lambda do: do.mark.bookmark()),
        ("dismiss", "x", "Dismiss and move on", lambda do: do.mark.dismiss()),
        ("tags", "t", "Tags", lambda do: do.mark.tags()),
        ("note", "n", "Note", lambda do: do.mark.note()),
        ("unread", "U", "Mark as unread, or as read", lambda do: do.mark.unread()),
        ("remove", "delete", "Remove the paper from the library", lambda do: do.mark.remove()),
        ("undo", "u", "Undo the last mark, import or removal", lambda do: do.mark.undo()),
        ("redo", "ctrl+r", "Redo what was undone", lambda do: do.mark.redo()),
        ("select", "space", "Select, for the next action", lambda do: do.move.select()),
    ),
    *_group(
        "cite",
        ("copy", "c", "Copy the citation", lambda do: do.cite.copy()),
        ("style", "C", "Choose a citation style, with a preview", lambda do: do.cite.style()),
        (
            "citation",
            "V",
            "Show the citation as text, to copy by hand",
            lambda do: do.cite.citation(),
        ),
        ("export", "e", "Export, or keep a .bib file in step", lambda do: do.cite.export()),
        ("edit", "E", "Correct the paper's facts", lambda do: do.correct.edit()),
    ),
    *_group(
        "fetch",
        ("page", "o", "Open the paper's page", lambda do: do.fetch.page()),
        ("code", "O", "Open the paper's code", lambda do: do.fetch.code()),
        ("pdf", "p", "Download and open the PDF", lambda do: do.fetch.pdf()),
        ("reviews", "R", "Reviews; again, to refresh them", lambda do: do.fetch.reviews()),
        ("download", "D", "Download a venue, or arXiv's latest", lambda do: do.download.choose()),
        ("add", "+", "Add papers by link or id", lambda do: do.add.run()),
        ("import_file", "I", "Import a file, or pasted text", lambda do: do.importing.run()),
    ),
    *_group(
        "document",
        ("next_section", "]", "Next PDF page or review", lambda do: do.document.step_section(1)),
        (
            "previous_section",
            "[",
            "Previous PDF page or review",
            lambda do: do.document.step_section(-1),
        ),
        ("go_to_section", ":", "Go to a PDF page", lambda do: do.document.go_to_section()),
        ("next_match", ".", "Next match", lambda do: do.document.step_match(1)),
        ("previous_match", ",", "Previous match", lambda do: do.document.step_match(-1)),
    ),
    *_group(
        "general",
        ("help", "?", "Help", lambda do: do.general.help()),
        ("palette", "ctrl+p", "Command palette", lambda do: do.palette()),
        (
            "theme",
            "T",
            "Switch between the dark and the light theme",
            lambda do: do.general.theme(),
        ),
        (
            "translations",
            "Z",
            "Show or hide translations",
            lambda do: do.general.translations(do.panes.page),
        ),
        (
            "cancel",
            "ctrl+c",
            "Copy the selected text, or cancel the running job, or quit",
            lambda do: do.general.cancel(),
        ),
        ("quit", "q ctrl+q", "Quit", lambda do: do.general.quit()),
    ),
]
