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
        ("down", "j down", "Next paper", lambda do: do.move.step(do.times)),
        ("up", "k up", "Previous paper", lambda do: do.move.step(-do.times)),
        ("first", "g home", "First paper", lambda do: do.move.to_end(-1, do.count)),
        ("last", "G end", "Last paper", lambda do: do.move.to_end(1, do.count)),
        ("page_down", "ctrl+d pagedown", "Page down", lambda do: do.move.page(do.times)),
        ("page_up", "ctrl+u pageup", "Page up", lambda do: do.move.page(-do.times)),
        (
            "read",
            "enter tab",
            "Read in the detail pane, or return to the list",
            lambda do: do.move.read(),
        ),
        ("zoom", "z", "Give the reading pane the whole screen", lambda do: do.move.zoom()),
        ("back", "escape", "Back, or clear the search", lambda do: do.back()),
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
        (
            "sort",
            "s",
            "Sort by match, rating, title, or date added or bookmarked",
            lambda do: do.find.sort(),
        ),
        ("bookmarks", "B", "Show the bookmarks", lambda do: do.find.toggle(View("bookmarks"))),
        (
            "saved",
            "S",
            "Save this search, or open a saved one or a project",
            lambda do: do.saved.choose(),
        ),
        ("follow", "F", "Follow an author or a keyword to its papers", lambda do: do.find.follow()),
        ("agenda", "a", "Agenda: when and where your bookmarks are", lambda do: do.agenda.toggle()),
        ("similar", "m", "More like this", lambda do: do.counted.find.similar()),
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
        (
            "bookmark",
            "b",
            "Bookmark, or remove the bookmark",
            lambda do: do.counted.mark.bookmark(),
        ),
        ("keep", "y", "Bookmark and move on", lambda do: do.counted.mark.keep()),
        ("dismiss", "x", "Dismiss and move on", lambda do: do.counted.mark.dismiss()),
        ("tags", "t", "Tags", lambda do: do.counted.mark.tags()),
        ("note", "n", "Note", lambda do: do.mark.note()),
        ("unread", "U", "Mark as unread, or as read", lambda do: do.counted.mark.unread()),
        (
            "remove",
            "delete",
            "Remove the paper from the library",
            lambda do: do.counted.mark.remove(),
        ),
        ("undo", "u", "Undo the last mark, import or removal", lambda do: do.mark.undo()),
        ("redo", "ctrl+r", "Redo what was undone", lambda do: do.mark.redo()),
        ("select", "space", "Select, for the next action", lambda do: do.move.select(do.times)),
        (
            "select_down",
            "shift+down",
            "Extend the selection downwards",
            lambda do: do.move.extend(1, do.times),
        ),
        (
            "select_up",
            "shift+up",
            "Extend the selection upwards",
            lambda do: do.move.extend(-1, do.times),
        ),
        (
            "select_all",
            "*",
            "Select all that is listed, or none",
            lambda do: do.browser.listing.select_all(),
        ),
    ),
    *_group(
        "cite",
        ("copy", "c", "Copy the citation", lambda do: do.counted.cite.copy()),
        ("style", "C", "Choose a citation style, with a preview", lambda do: do.cite.style()),
        (
            "citation",
            "V",
            "Show the citation as text, to copy by hand",
            lambda do: do.cite.citation(),
        ),
        (
            "export",
            "e",
            "Export, or keep a .bib file in step",
            lambda do: do.counted.export.choose(),
        ),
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
            "layout",
            "L",
            "One line for each paper, or the full rows",
            lambda do: do.general.layout(do.panes.papers),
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
