"""The words round the panes: what the view is, how far the user is, and what to press."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from paperreader.domain.model import SIZE
from paperreader.domain.paper import ARXIV
from paperreader.domain.results import Ranking
from paperreader.library.finding.meaning import Meaning
from paperreader.library.finding.view_types import SearchView
from paperreader.reader.listing import Listing
from paperreader.tui.render.typeset import Line, Run, run

Focus = Literal["list", "search", "paper", "reviews", "whole", "reference", "picture"]
_SORTS = {
    "rating": "by rating",
    "title": "by title",
    "added": "newest first",
    "bookmarked": "last bookmarked first",
}
_RANKINGS = {
    Ranking.TERMS: "",
    Ranking.WORDS: "by words",
    Ranking.WORDS_SO_FAR: "by words…",
    Ranking.MEANING: "by words and meaning",
}
_SHOWN = {
    "escape": "esc",
    "pagedown": "PgDn",
    "pageup": "PgUp",
    "down": "↓",
    "up": "↑",
    "shift+down": "shift+↓",
    "shift+up": "shift+↑",
}
_FOOTERS = {
    "list": {
        "search": "search", "keep": "keep", "dismiss": "dismiss", "pdf": "read", "note": "note",
        "copy": "cite", "recommend": "for you", "overview": "map", "help": "help",
    },
    "selection": {
        "keep": "keep", "dismiss": "dismiss", "tags": "tag", "copy": "cite", "export": "export",
        "back": "select none", "help": "help",
    },
    "nothing": {
        "search": "search", "back": "back", "download": "download", "import_file": "import",
        "help": "help",
    },
    "paper": {
        "back": "list", "keep": "keep", "pdf": "read", "highlight": "highlight", "note": "note",
        "copy": "cite", "similar": "similar", "help": "help",
    },
    "whole": {
        "back": "back", "highlight": "highlight", "note": "note", "copy": "copy",
        "picture": "enlarge", "go_to_section": "outline", "follow": "follow", "search": "find",
        "help": "help",
    },
    "reference": {
        "back": "back", "bookmark": "keep this work", "copy": "cite it", "go_to_section": "outline",
        "follow": "follow", "search": "find", "help": "help",
    },
    "picture": {"back": "text", "down": "next", "up": "previous", "help": "help"},
    "reviews": {
        "back": "back", "search": "find", "next_match": "next match", "next_section": "next part",
        "go_to_section": "go to", "help": "help",
    },
}  # fmt: skip


class KeyNames:
    """Keys as the screen names them, after the user's own bindings."""

    def __init__(self, by_command: Mapping[str, Sequence[str]]) -> None:
        self._by_command = by_command

    def all(self, command: str) -> str:
        return " ".join(_SHOWN.get(key, key) for key in self._by_command[command])

    def key(self, command: str) -> str:
        """Return the key to name to the user for this command."""
        return self.all(command).partition(" ")[0] or f"the palette's “{command}”"


class Hint(NamedTuple):
    """One key in the bottom bar, with what it does."""

    key: str
    label: str
    # What a click on it runs.
    command: str = ""


def status(listing: Listing) -> Line:
    view, library = listing.view, _venues(listing)
    order = _SORTS.get(view.sort) or _RANKINGS[listing.results.ranking]
    order = order or ("best match" if view.query.strip() else "")
    count = len(listing.counted_rows)
    place = f"{listing.cursor + 1:,} of {count:,}" if count else "no papers"
    if listing.rows and listing.cursor >= count:  # it is among the closest papers
        place = "below the only match" if count == 1 else f"below the {count} matches"
    return [
        run(f"{library} · " if library else "", "quiet"),
        Run(place),
        Run("".join(f" · {part}" for part in (order, _seen(listing)) if part) + " ", "quiet"),
    ]


def _venues(listing: Listing) -> str:
    """Name the library's venue. Of several, name the usual one and count the others."""
    editions = [(venue, year if venue != ARXIV else None) for venue, year in listing.editions]
    names = list({f"{venue} {year or ''}".strip() for venue, year in editions if venue})
    if len(names) < 2:
        return "".join(names)
    if (usual := listing.usual_edition) and usual[0]:
        return f"{usual[0]} {usual[1] or ''}".strip() + f" +{len(names) - 1}"
    return f"{len(names)} venues"


def _seen(listing: Listing) -> str:
    seen = listing.seen
    return f"{100 * seen // len(listing.counted_rows) or '<1'}% seen" if seen else ""


def heading(listing: Listing) -> Line:
    selected = f"{len(listing.selection):,} selected" if listing.selection else ""
    text = " · ".join(filter(None, (selected, listing.view.heading(listing))))
    return [run(text, "accent")] if text else []


def standing_message(listing: Listing, keys: KeyNames) -> str:
    """Return what the bottom bar says when nothing has just happened."""
    notice = listing.results.notice if listing.rows else ""
    if notice or listing.offer_inside:
        return f"{notice} {listing.offer_inside}"
    if listing.rows and (advice := listing.view.advice(keys.key)):
        return advice
    for offer in offer_of_new(listing, keys):
        return offer
    if listing.has_only_starters:
        return f"Press {keys.key('download')} for all of ICLR 2026."
    if listing.view == SearchView() and not listing.has_bookmarks:
        return (
            f"Press {keys.key('overview')} for a map of the topics, or {keys.key('search')} to ask."
        )
    return ""


def offer_of_new(listing: Listing, keys: KeyNames) -> list[str]:
    """Return the hint to rank the newly imported papers by the bookmarks, if it applies."""
    is_open = listing.offers_new and listing.has_bookmarks
    return [f"Press {keys.key('recommend')} for the new papers, ranked for you."] if is_open else []


def lack_of_model(meaning: Meaning, keys: KeyNames) -> str:
    offer = f"Press {keys.key('download')} for a model ({SIZE}) that adds meaning."
    return f"{meaning.model.trouble} Ranked by words alone. {offer if meaning.can_fetch else ''}"


def footer(keys: KeyNames, focus: Focus, listing: Listing) -> list[Hint]:
    if focus == "search":
        return [
            Hint("enter", "to the list"),
            Hint("tab", "complete"),
            Hint("↑", "history"),
            Hint("esc", "clear", "back"),
        ]
    state = "selection" if listing.selection else "list" if listing.rows else "nothing"
    labels = _FOOTERS[state if focus == "list" else focus]
    return [Hint(keys.key(name), label, name) for name, label in labels.items() if keys.all(name)]
