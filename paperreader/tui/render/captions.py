"""The words round the panes: what the view is, how far the user is, and what to press."""

from typing import Literal, NamedTuple

from paperreader.domain.paper import ARXIV
from paperreader.domain.results import Ranking
from paperreader.library.browsing.listing import Listing
from paperreader.library.views import View
from paperreader.system.progress import counted
from paperreader.tui.render.keys import Keys
from paperreader.tui.render.typeset import Line, Run, run

Focus = Literal["list", "search", "paper", "document"]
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
_STARTER_ONLY = 100
_FOOTERS = {
    "list": {
        "search": "search", "bookmark": "bookmark", "keep": "keep", "dismiss": "dismiss",
        "copy": "cite", "similar": "similar", "filter": "filter", "recommend": "for you",
        "tags": "tag", "saved": "saved", "agenda": "agenda",
        "zoom": "zoom", "help": "help",
    },
    "paper": {
        "back": "list", "keep": "keep", "dismiss": "dismiss", "copy": "cite", "page": "page",
        "pdf": "PDF", "reviews": "reviews", "follow": "follow", "zoom": "zoom", "help": "help",
    },
    "document": {
        "back": "back", "search": "find", "next_match": "next match", "next_section": "next part",
        "go_to_section": "go to", "help": "help",
    },
}  # fmt: skip


class Hint(NamedTuple):
    key: str
    label: str
    # What a click on it runs.
    command: str = ""


def status(listing: Listing) -> Line:
    view = listing.view
    names = list(
        {
            venue if venue == ARXIV else f"{venue} {year or ''}".strip()
            for venue, year in listing.editions
            if venue
        }
    )
    library = names[0] if len(names) == 1 else f"{len(names)} venues" if names else ""
    order = _SORTS.get(view.sort) or _RANKINGS[listing.results.ranking]
    order = order or ("best match" if view.query.strip() else "")
    place = f"{listing.cursor + 1:,} of {len(listing.rows):,}" if listing.rows else "no papers"
    return [
        run(f"{library} · " if library else "", "quiet"),
        Run(place),
        Run("".join(f" · {one}" for one in (order, _seen(listing)) if one) + " ", "quiet"),
    ]


def _seen(listing: Listing) -> str:
    if not listing.rows:
        return ""
    percent = 100 * listing.seen // len(listing.rows)
    return f"{percent if percent or not listing.seen else '<1'}% seen"


def heading(listing: Listing) -> Line:
    view = listing.view
    seed = listing.paper_of(listing.results.liked[0]) if _has_one_seed(listing) else None
    names = {
        "all": f"Project #{view.project}" if view.project else "",
        "bookmarks": "Bookmarks",
        "agenda": " · ".join(filter(None, ("Agenda", _whereabouts(listing)))),
        "recommended": f"Recommended for {f'#{view.name}' if view.name else 'you'}",
        "topic": f"Topic: {view.name}",
        "imported": f"Imported: {view.name}",
        "similar": f"Like {seed.title if seed else counted(len(view.seeds), 'paper')}",
    }
    selected = f"{len(listing.selection):,} selected" if listing.selection else ""
    text = " · ".join(filter(None, (selected, names.get(view.kind))))
    return [run(text, "accent")] if text else []


def _whereabouts(listing: Listing) -> str:
    """Since the session's own heading may have scrolled away."""
    session = listing.stop and listing.stop.session
    return f"{session.times.day:%a} {session}" if session and session.times.day else ""


def _has_one_seed(listing: Listing) -> bool:
    return listing.view.kind == "similar" and len(listing.results.liked) == 1


def standing_message(listing: Listing, keys: Keys) -> str:
    """What the bottom bar says when nothing has just happened."""
    if listing.rows and listing.results.notice:
        return listing.results.notice
    if listing.stops:
        return f"Press {keys.key('export')} for a calendar, or a page for your phone."
    if listing.rows and listing.view.project:
        return _project_advice(listing.view, keys)
    for offer in offer_of_new(listing, keys):
        return offer
    if sum(listing.editions.values()) < _STARTER_ONLY:
        return f"Press {keys.key('download')} for all of ICLR 2026."
    if listing.view == View() and not listing.has_bookmarks:
        return (
            f"Press {keys.key('overview')} for a map of the topics, or {keys.key('search')} to ask."
        )
    return ""


def offer_of_new(listing: Listing, keys: Keys) -> list[str]:
    is_open = listing.offers_new and listing.view.kind != "recommended" and listing.has_bookmarks
    return [f"Press {keys.key('recommend')} for the new papers, ranked for you."] if is_open else []


def _project_advice(view: View, keys: Keys) -> str:
    if view.kind == "recommended":
        return f"What you keep with {keys.key('keep')} joins #{view.name}."
    return (
        f"Press {keys.key('recommend')} for more like these, or {keys.key('export')} for a "
        "hand-out or a linked .bib."
    )


def empty_message(listing: Listing, keys: Keys) -> str:
    back = f"Press {keys.key('back')} to go back."
    if listing.view == View("recommended") and not listing.results.liked:
        return (
            f"Nothing to go on yet. {back} Then press {keys.key('bookmark')} on a paper that "
            "you like."
        )
    if listing.results.notice:
        return f"{listing.results.notice} {back}"
    if listing.view.query.strip():
        return (
            f"No paper matches. Press {keys.key('back')} to clear the search, or "
            f"{keys.key('download')} to download more papers."
        )
    if listing.view.kind in ("bookmarks", "agenda"):
        return (
            f"No bookmarks yet: press {keys.key('bookmark')} on a paper that you want "
            f"to keep. {back}"
        )
    return (
        f"No papers here. Press {keys.key('download')} to download a venue, or "
        f"{keys.key('import_file')} to import a file."
    )


def footer(keys: Keys, focus: Focus) -> list[Hint]:
    if focus == "search":
        return [
            Hint("enter", "to the list"),
            Hint("tab", "complete"),
            Hint("↑", "history"),
            Hint("esc", "clear", "back"),
        ]
    return [
        Hint(keys.key(name), label, name)
        for name, label in _FOOTERS[focus].items()
        if keys.all(name)
    ]
