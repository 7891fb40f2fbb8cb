"""The reader's commands, with their keys and help lines.

The bindings, the help, the palette and the manual all come from here. `commands/table.py` has the
function of each command.
"""

from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from textual.binding import Binding
from textual.keys import KEY_ALIASES, Keys

from paperreader.system.errors import PaperReaderError
from paperreader.system.settings import Settings
from paperreader.tui.theme import check_theme

# Each command's name in config.toml, its keys, and its help line.
_BY_GROUP = {
    "move": [
        ("down", "j down", "Next paper"),
        ("up", "k up", "Previous paper"),
        ("first", "g home", "First paper"),
        ("last", "G end", "Last paper"),
        ("page_down", "ctrl+d pagedown", "Page down"),
        ("page_up", "ctrl+u pageup", "Page up"),
        ("read", "enter tab", "Read in the detail pane, or return to the list"),
        ("zoom", "z", "Give the reading pane the whole screen"),
        ("back", "escape", "Back, or clear the search"),
    ],
    "find": [
        ("search", "/", "Search; in a paper or reviews, find"),
        ("filter", "f", "Filter by venue, area, decision, rating or keyword"),
        ("sort", "s", "Sort by match, rating, title, or date added or bookmarked"),
        ("bookmarks", "B", "Show the bookmarks"),
        ("saved", "S", "Save this search, or open a saved one or a project"),
        ("follow", "F", "Follow a reference, lemma, equation, author or keyword"),
        ("agenda", "a", "Agenda: when and where your bookmarks are"),
        ("similar", "m", "More like this"),
        ("recommend", "r", "Recommended for you, or for the tag in view"),
        ("overview", "v", "Map of what is listed: topics, areas and ratings"),
    ],
    "mark": [
        ("bookmark", "b", "Bookmark or not; on a reference, keep that work"),
        ("keep", "y", "Bookmark and move on"),
        ("dismiss", "x", "Dismiss and move on"),
        ("tags", "t", "Tags"),
        ("note", "n", "Note; on a highlight, a comment"),
        ("highlight", "h", "Highlight the sentence or selection, or unmark it"),
        ("unread", "U", "Mark as unread, or as read"),
        ("remove", "delete", "Remove the paper from the library"),
        ("undo", "u", "Undo the last mark, import or removal"),
        ("redo", "ctrl+r", "Redo what was undone"),
        ("select", "space", "Select, for the next action"),
        ("select_down", "shift+down", "Extend the selection downwards"),
        ("select_up", "shift+up", "Extend the selection upwards"),
        ("select_all", "*", "Select all that is listed, or none"),
    ],
    "cite": [
        ("copy", "c", "Copy the citation, or the highlight, formula or table at the cursor"),
        ("style", "C", "Choose a citation style, with a preview"),
        ("citation", "V", "Show the citation as text, to copy by hand"),
        ("export", "e", "Export, or keep a .bib file or a vault in step"),
        ("edit", "E", "Correct the paper's facts"),
    ],
    "fetch": [
        ("page", "o", "Open the paper's page"),
        ("code", "O", "Open the paper's code"),
        ("pdf", "p", "Read the whole paper here; for a selection, download the PDFs"),
        ("viewer", "P", "Open the PDF in the desktop's viewer, at this page"),
        ("reviews", "R", "Reviews; again, to refresh them"),
        ("download", "D", "Download a venue, or follow a category of arXiv"),
        ("inbox", "A", "The inbox: what arXiv has announced since last time"),
        ("add", "+", "Add papers by link or id"),
        ("import_file", "I", "Import a file, a folder of PDFs, Zotero's folder, or pasted text"),
    ],
    "document": [
        ("next_section", "]", "Next section, review or sentence of an abstract"),
        ("previous_section", "[", "Previous section, review or sentence"),
        ("go_to_section", ":", "The outline, or go to a page"),
        ("picture", "i", "Enlarge the figure, table or formula, or else the page"),
        ("next_match", ".", "Next match"),
        ("previous_match", ",", "Previous match"),
    ],
    "general": [
        ("help", "?", "First steps; again, every key"),
        ("palette", "ctrl+p", "Command palette"),
        ("pair", "", "Pair with your other machines, through a shared folder"),
        ("theme", "T", "Switch between the dark and the light theme"),
        ("layout", "L", "One line for each paper, or the full rows"),
        ("translations", "Z", "Show or hide translations"),
        ("cancel", "ctrl+c", "Copy the selected text, or cancel the running job, or quit"),
        ("quit", "q ctrl+q", "Quit"),
    ],
}
_KEY_NAMES = {key.value for key in Keys} | set(KEY_ALIASES)
_CHINESE_KEYS = {
    "/": "、／", "?": "？", ":": "：", ".": "。．", ",": "，",
    "[": "【「", "]": "】」", "*": "＊", "+": "＋",
}  # fmt: skip


class Command(NamedTuple):
    """Something that the user can do with a key, or from the palette."""

    group: str
    name: str
    keys: tuple[str, ...]
    help: str

    def bindings(self, taken: Container[str]) -> list[Binding]:
        """Bind each key, and what a Chinese input method makes of it unless that is `taken`."""
        twins = [twin for key in self.keys for twin in _CHINESE_KEYS.get(key, "")]
        twins = [twin for twin in twins if twin not in taken]
        keys = ("comma" if key == "," else key for key in (*self.keys, *twins))
        return list(Binding.make_bindings((key, f"run({self.name!r})", self.help) for key in keys))


COMMANDS = [
    Command(group, name, tuple(keys.split()), help)
    for group, rows in _BY_GROUP.items()
    for name, keys, help in rows
]


def _rebound(commands: Sequence[Command], keys: Mapping[str, str], source: Path) -> list[Command]:
    """Apply config.toml's [keys]. A key that is taken there leaves its old command."""
    names = [command.name for command in commands]
    chosen = {name: tuple(typed.split()) for name, typed in keys.items()}
    taken = [key for its_keys in chosen.values() for key in its_keys]
    unknown = [name for name in chosen if name not in names]
    odd = [key for key in taken if key[1:] and key not in _KEY_NAMES and key[:4] != "alt+"]
    problems = [
        *(f"{name!r} is not a command; there are {', '.join(names)}" for name in unknown),
        *(f"{key!r} is not a key" for key in odd),
        *(f"{key!r} is given twice" for key in taken if taken.count(key) > 1),
    ]
    if problems:
        raise PaperReaderError(f"In {source}, under [keys]: {problems[0]}.")
    result = []
    for command in commands:
        remaining = tuple(key for key in command.keys if key not in taken)
        result.append(command._replace(keys=chosen.get(command.name, remaining)))
    return result


def configured_commands(settings: Settings, source: Path) -> list[Command]:
    """Return the commands with the user's keys. Raise an error for a bad key or theme."""
    commands = _rebound(COMMANDS, settings.keys, source)
    check_theme(settings.theme, source)
    return commands
