"""The one table behind the keys, the help, the palette and the manual."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from textual.binding import Binding
from textual.keys import KEY_ALIASES, Keys

from paperreader.system.errors import PaperReaderError

# Name, keys, help line, function and any arguments. "move.step" is `step` in move.py.
_BY_GROUP: dict[str, list[tuple[Any, ...]]] = {
    "move": [
        ("down", "j down", "Next paper", "move.step", 1),
        ("up", "k up", "Previous paper", "move.step", -1),
        ("first", "g home", "First paper", "move.to_end", -1),
        ("last", "G end", "Last paper", "move.to_end", 1),
        ("page_down", "ctrl+d pagedown", "Page down", "move.page", 1),
        ("page_up", "ctrl+u pageup", "Page up", "move.page", -1),
        ("read", "enter tab", "Read in the detail pane, or return to the list", "move.read"),
        ("zoom", "z", "Give the reading pane the whole screen", "move.zoom"),
        ("back", "escape", "Back, or clear the search", "move.back"),
    ],
    "find": [
        ("search", "/", "Search; in a paper or reviews, find", "move.search"),
        ("filter", "f", "Filter by venue, area, decision, rating or keyword", "find.filter_"),
        ("sort", "s", "Sort by match, rating, title, or date added or bookmarked", "find.sort"),
        ("bookmarks", "B", "Show the bookmarks", "find.bookmarks"),
        ("saved", "S", "Save this search, or open a saved one or a project", "saved.choose"),
        ("follow", "F", "Follow a reference, an author or a keyword", "follow.follow"),
        ("agenda", "a", "Agenda: when and where your bookmarks are", "find.agenda"),
        ("similar", "m", "More like this", "find.similar"),
        ("recommend", "r", "Recommended for you, or for the tag in view", "find.recommend"),
        ("overview", "v", "Map of what is listed: topics, areas and ratings", "find.overview"),
    ],
    "mark": [
        ("bookmark", "b", "Bookmark, or remove the bookmark", "mark.bookmark"),
        ("keep", "y", "Bookmark and move on", "mark.keep"),
        ("dismiss", "x", "Dismiss and move on", "mark.dismiss"),
        ("tags", "t", "Tags", "mark.tags"),
        ("note", "n", "Note; on a highlight, a comment", "mark.note"),
        ("highlight", "h", "Highlight the sentence or selection, or unmark it", "mark.highlight"),
        ("unread", "U", "Mark as unread, or as read", "mark.unread"),
        ("remove", "delete", "Remove the paper from the library", "mark.remove"),
        ("undo", "u", "Undo the last mark, import or removal", "mark.undo"),
        ("redo", "ctrl+r", "Redo what was undone", "mark.redo"),
        ("select", "space", "Select, for the next action", "move.select"),
        ("select_down", "shift+down", "Extend the selection downwards", "move.extend", 1),
        ("select_up", "shift+up", "Extend the selection upwards", "move.extend", -1),
        ("select_all", "*", "Select all that is listed, or none", "move.select_all"),
    ],
    "cite": [
        ("copy", "c", "Copy the citation; on a highlight, a quotation", "cite.copy"),
        ("style", "C", "Choose a citation style, with a preview", "cite.style"),
        ("citation", "V", "Show the citation as text, to copy by hand", "cite.citation"),
        ("export", "e", "Export, or keep a .bib file or a vault in step", "export.choose"),
        ("edit", "E", "Correct the paper's facts", "correct.edit"),
    ],
    "fetch": [
        ("page", "o", "Open the paper's page", "fetch.page"),
        ("code", "O", "Open the paper's code", "fetch.code"),
        ("pdf", "p", "Read the whole paper here; for a selection, download the PDFs", "paper.read"),
        ("viewer", "P", "Open the PDF in the desktop's viewer, at this page", "paper.viewer"),
        ("reviews", "R", "Reviews; again, to refresh them", "fetch.reviews"),
        ("download", "D", "Download a venue, or follow a category of arXiv", "download.choose"),
        ("inbox", "A", "The inbox: what arXiv has announced since last time", "inbox.open_"),
        ("add", "+", "Add papers by link or id", "add.by_link"),
        ("import_file", "I", "Import a file, a folder of PDFs, or pasted text", "add.by_import"),
    ],
    "document": [
        ("next_section", "]", "Next section, review or sentence of an abstract", "move.section", 1),
        ("previous_section", "[", "Previous section, review or sentence", "move.section", -1),
        ("go_to_section", ":", "The outline, or go to a page", "move.go_to_section"),
        ("picture", "i", "Enlarge the figure, table or formula, or else the page", "paper.picture"),
        ("next_match", ".", "Next match", "move.match", 1),
        ("previous_match", ",", "Previous match", "move.match", -1),
    ],
    "general": [
        ("help", "?", "First steps; again, every key", "general.help_"),
        ("palette", "ctrl+p", "Command palette", "general.palette"),
        ("pair", "", "Pair with your other machines, through a shared folder", "pair.choose"),
        ("theme", "T", "Switch between the dark and the light theme", "general.theme"),
        ("layout", "L", "One line for each paper, or the full rows", "general.layout"),
        ("translations", "Z", "Show or hide translations", "general.translations"),
        (
            "cancel",
            "ctrl+c",
            "Copy the selected text, or cancel the running job, or quit",
            "general.cancel",
        ),
        ("quit", "q ctrl+q", "Quit", "general.quit_"),
    ],
}
_KEY_NAMES = {key.value for key in Keys} | set(KEY_ALIASES)
_CHINESE_KEYS = {
    "/": "、／", "?": "？", ":": "：", ".": "。．", ",": "，",
    "[": "【「", "]": "】」", "*": "＊", "+": "＋",
}  # fmt: skip


class Command(NamedTuple):
    group: str
    name: str
    keys: tuple[str, ...]
    help: str
    function: str
    arguments: Sequence[object]

    def bindings(self, taken: Container[str]) -> list[Binding]:
        """Each key by Textual's name for it, and by what a Chinese input method makes of it."""
        twins = (one for key in self.keys for one in _CHINESE_KEYS.get(key, "") if one not in taken)
        keys = ("comma" if key == "," else key for key in (*self.keys, *twins))
        return list(Binding.make_bindings((key, f"run({self.name!r})", self.help) for key in keys))


COMMANDS = [
    Command(group, name, tuple(keys.split()), help, function, arguments)
    for group, rows in _BY_GROUP.items()
    for name, keys, help, function, *arguments in rows
]


@cache
def imported(function: str) -> Callable[..., Any]:
    """A command's module is imported at its first use, which keeps it out of the launch."""
    module, name = function.split(".")
    found: Callable[..., Any] = getattr(import_module(f"{__package__}.{module}"), name)
    return found


def rebound(commands: Sequence[Command], keys: Mapping[str, str], source: Path) -> list[Command]:
    """With config.toml's [keys] applied. A key that is taken there leaves its old command."""
    names = [command.name for command in commands]
    chosen = {name: tuple(typed.split()) for name, typed in keys.items()}
    taken = [key for own in chosen.values() for key in own]
    unknown = [name for name in chosen if name not in names]
    odd = [key for key in taken if key[1:] and key not in _KEY_NAMES and key[:4] != "alt+"]
    problems = [
        *(f"{name!r} is not a command; there are {', '.join(names)}" for name in unknown),
        *(f"{key!r} is not a key" for key in odd),
        *(f"{key!r} is given twice" for key in taken if taken.count(key) > 1),
    ]
    if problems:
        raise PaperReaderError(f"In {source}, under [keys]: {problems[0]}.")
    return [
        one._replace(keys=chosen.get(one.name, tuple(key for key in one.keys if key not in taken)))
        for one in commands
    ]
