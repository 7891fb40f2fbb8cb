"""Words answer each letter of a search. Meaning, and the count inside PDFs, follow at a pause."""

import asyncio
from contextlib import suppress

from paperreader.domain.results import QueryMode, Ranking
from paperreader.library.finding.meaning import Meaning
from paperreader.reader.browser import Browser
from paperreader.system.errors import PaperReaderError
from paperreader.tui.screens.main import MainScreen

# Meaning is worked out between letters, and shown only at a pause, so that the list holds still.
_BREATH_SECONDS, _PAUSE_SECONDS = 0.025, 0.25
_PASTED_LETTERS = 8
# After `enter`, the user stays in the search line this long at most, for the model to load.
_LONGEST_WAIT_SECONDS = 1.5


def _is_whole(query: str, earlier: str) -> bool:
    """Whether a query was pasted or finished, so that there is no next letter to wait for."""
    return query.endswith("?") or len(query) - len(earlier) > _PASTED_LETTERS


def search_as_typed(browser: Browser, meaning: Meaning, query: str) -> None:
    is_ready = meaning.model.is_loaded and _is_whole(query, browser.listing.view.query)
    browser.navigator.search(query, QueryMode.MEANING if is_ready else QueryMode.WORDS)


class Refiner:
    """Follows each search with its slower parts: meaning, the closest papers, and the PDFs."""

    def __init__(self, browser: Browser, meaning: Meaning, screen: MainScreen) -> None:
        self._navigator = browser.navigator
        self._listing = browser.listing
        self._views = browser.views
        self._meaning = meaning
        self._screen = screen
        self._refining: asyncio.Task[None] | None = None
        self._counting: asyncio.Task[None] | None = None
        self._wanted = asyncio.Event()
        self._query = ""

    def restart(self) -> None:
        """Start on the results that have just arrived, in place of any earlier ones."""
        query = self._listing.view.query
        is_whole, self._query = _is_whole(query, self._query), query
        for task in filter(None, (self._refining, self._counting)):
            task.cancel()
        if query and self._views.has_texts:
            self._counting = asyncio.create_task(self._count_inside())
        self._wanted = asyncio.Event()
        if is_whole:
            self._wanted.set()
        self._refining = asyncio.create_task(self._refine()) if self._navigator.can_refine else None

    async def finish(self) -> None:
        """Bring in the final ranking before the user enters the list, unless that is slow."""
        if self._refining:
            self._wanted.set()
            await asyncio.wait([self._refining], timeout=_LONGEST_WAIT_SECONDS)

    async def _refine(self) -> None:
        view = self._listing.view
        needs_model = self._listing.results.ranking is Ranking.WORDS_SO_FAR
        # Loading the model would hold up the next letters, so that waits for a real pause.
        is_quick = needs_model and self._meaning.model.is_loaded
        await self._wait(_BREATH_SECONDS if is_quick else _PAUSE_SECONDS)
        failure = None
        try:
            if needs_model:
                await asyncio.to_thread(self._meaning.model.embedder)
            results = await asyncio.to_thread(self._views.listed, view)
            await self._wait(_PAUSE_SECONDS if needs_model else 0)
            if self._navigator.can_refine:
                self._navigator.refine(results, self._screen.focus_name == "search")
        except PaperReaderError as error:
            failure = error
        self._refining = None
        self._screen.show(failure)

    async def _count_inside(self) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        listing = self._listing
        view = listing.view
        with suppress(PaperReaderError):  # the search itself will say so
            offer = await asyncio.to_thread(self._views.offer_inside, view, listing.results)
            if listing.view == view and offer != listing.offer_inside:
                listing.offer_inside = offer
                self._screen.show()

    async def _wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._wanted.wait()
