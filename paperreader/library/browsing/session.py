"""Where the user was, kept in the cache so that reopening returns there."""

import json
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from paperreader.domain.results import SORTS
from paperreader.library.browsing.listing import Place
from paperreader.library.views import Kind, View
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import write_atomically
from paperreader.system.settings import Folders

_NAME = "session.json"


class Session(NamedTuple):
    # The last is where the user is; esc goes back through the others.
    places: list[Place]
    # The rows that were listed, to draw before the search engine has loaded.
    rows: list[int]


def load_session(folders: Folders) -> Session:
    with suppress(OSError, ValueError, TypeError):
        places, rows = json.loads((folders.cache / _NAME).read_bytes())
        if places:
            return Session([_place(*place) for place in places], list(map(int, rows)))
    return Session([Place(View())], [])


def _place(view: Any, row: Any, cursor: Any, top: Any) -> Place:
    kind, query, sort, seeds, name, rows = View(*view)
    if kind not in get_args(Kind) or sort not in SORTS:
        raise ValueError(view)
    return Place(
        View(kind, str(query), sort, tuple(map(str, seeds)), str(name), tuple(map(int, rows))),
        row and int(row),
        int(cursor),
        int(top),
    )


def save_session(folders: Folders, session: Session) -> None:
    with suppress(OSError, PaperReaderError):  # only a convenience is lost
        folders.cache.mkdir(parents=True, exist_ok=True)
        write_atomically(folders.cache / _NAME, [json.dumps(session).encode()])


def open_next_on(folders: Folders, view: View) -> None:
    """The reader starts there, and esc leads to all papers."""
    save_session(folders, Session([Place(View()), Place(view)], list(view.rows[:100])))
