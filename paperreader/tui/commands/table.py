"""The function behind each command of `tui.keymap`.

This is a boundary of lazy loading: the reader imports it after its first frame.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from paperreader.tui.commands import (
    add,
    cite,
    correct,
    download,
    export,
    fetch,
    find,
    follow,
    general,
    inbox,
    keep_cited,
    mark,
    move,
    pair,
    paper,
    saved,
)
from paperreader.tui.parts import Parts
from paperreader.tui.runner import Remainder


class Functions(NamedTuple):
    """All that the application calls in `commands/`."""

    by_name: Mapping[str, Callable[[Parts], Remainder]]
    # For a reader that opens on a view whose suggestions come later.
    on_return: Callable[[Parts], Remainder]
    # For a click on a link.
    on_link: Callable[[Parts, str], Remainder]


_BY_NAME: dict[str, Callable[[Parts], Remainder]] = {
    "down": lambda ui: move.step(ui, 1),
    "up": lambda ui: move.step(ui, -1),
    "first": lambda ui: move.to_end(ui, -1),
    "last": lambda ui: move.to_end(ui, 1),
    "page_down": lambda ui: move.page(ui, 1),
    "page_up": lambda ui: move.page(ui, -1),
    "read": move.read,
    "zoom": move.zoom,
    "back": move.back,
    "search": move.search,
    "filter": find.filter_,
    "sort": find.sort,
    "bookmarks": find.bookmarks,
    "saved": saved.choose,
    "follow": follow.follow,
    "agenda": find.agenda,
    "similar": find.similar,
    "recommend": find.recommend,
    "overview": find.overview,
    "bookmark": keep_cited.bookmark,
    "keep": mark.keep,
    "dismiss": mark.dismiss,
    "tags": mark.tags,
    "note": mark.note,
    "highlight": mark.highlight,
    "unread": mark.unread,
    "remove": mark.remove,
    "undo": mark.undo,
    "redo": mark.redo,
    "select": move.select,
    "select_down": lambda ui: move.extend(ui, 1),
    "select_up": lambda ui: move.extend(ui, -1),
    "select_all": move.select_all,
    "copy": cite.copy,
    "style": cite.style,
    "citation": cite.citation,
    "export": export.choose,
    "edit": correct.edit,
    "page": fetch.page,
    "code": fetch.code,
    "pdf": paper.read,
    "viewer": paper.viewer,
    "reviews": fetch.reviews,
    "download": download.choose,
    "inbox": inbox.open_,
    "add": add.by_link,
    "import_file": add.by_import,
    "next_section": lambda ui: move.section(ui, 1),
    "previous_section": lambda ui: move.section(ui, -1),
    "go_to_section": move.go_to_section,
    "picture": paper.picture,
    "next_match": lambda ui: move.match(ui, 1),
    "previous_match": lambda ui: move.match(ui, -1),
    "help": general.help_,
    "palette": general.palette,
    "pair": pair.choose,
    "theme": general.theme,
    "layout": general.layout,
    "translations": general.translations,
    "cancel": general.cancel,
    "quit": general.quit_,
}
FUNCTIONS = Functions(_BY_NAME, find.suggest, fetch.open_url)
