"""Where the user was, kept in the cache so that reopening returns there."""

import json
from contextlib import suppress
from dataclasses import fields
from typing import Any, NamedTuple, get_args

from paperreader.library.finding.view_types import VIEW_TYPES, ImportView, SearchView
from paperreader.reader.listing import Place
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import write_atomically
from paperreader.system.settings import Folders

_NAME = "session.json"


class SavedSession(NamedTuple):
    """The views that were open when the reader was closed."""

    # The last is where the user is; esc goes back through the others.
    places: list[Place]
    # The rows that were listed, to draw before the search engine has loaded.
    rows: list[int]


def load_session(folders: Folders) -> SavedSession:
    """Read the saved session. One that cannot be read counts as none."""
    with suppress(OSError, ValueError, TypeError, KeyError, OverflowError):
        saved = json.loads((folders.cache / _NAME).read_bytes())
        if places := [_place(**place) for place in saved["places"]]:
            return SavedSession(places, list(map(int, saved["rows"])))
    return SavedSession([Place(SearchView())], [])


def _place(view_type: str, view: Any, row: Any, cursor: Any, top: Any, **_: Any) -> Place:
    cls = VIEW_TYPES[view_type]
    shown = cls(**{field.name: _as(field.type, view[field.name]) for field in fields(cls)})
    if shown.sort not in shown.sorts:
        raise ValueError(shown)
    return Place(shown, row and int(row), int(cursor), int(top))


def _as(annotation: Any, value: Any) -> Any:
    items = get_args(annotation)  # of a tuple
    return tuple(map(items[0], value)) if items else annotation(value)


def save_session(folders: Folders, session: SavedSession) -> None:
    places = [
        place._asdict() | {"view_type": type(place.view).__name__, "view": vars(place.view)}
        for place in session.places
    ]
    text = json.dumps({"places": places, "rows": session.rows})
    with suppress(OSError, PaperReaderError):  # only a convenience is lost
        folders.cache.mkdir(parents=True, exist_ok=True)
        write_atomically(folders.cache / _NAME, [text.encode()])


def open_next_on(folders: Folders, view: ImportView) -> None:
    """Make the reader start on this view, with `esc` leading to all papers."""
    save_session(folders, SavedSession([Place(SearchView()), Place(view)], list(view.rows[:100])))
