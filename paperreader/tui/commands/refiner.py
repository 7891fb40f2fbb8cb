"""Questions in the search line: words answer each letter, and meaning follows at a pause."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from paperreader.domain.model import SIZE
from paperreader.domain.results import Care, Ranking
from paperreader.library.browsing.browser import Browser
from paperreader.library.meaning import Meaning
from paperreader.system.errors import PaperReaderError
from paperreader.tui.loader import Loader
from paperreader.tui.render.keys import Keys
from paperreader.tui.widgets.bars import BottomBar

# Meaning is worked out between letters, and shown only at a pause, so that the list holds still.
_BREATH_SECONDS, _PAUSE_SECONDS = 0.025, 0.25
_PASTED_LETTERS = 8
# After `enter`, the user stays in the search line this long at most, for the model to load.
_LONGEST_WAIT_SECONDS = 1.5


def _is_whole(query: str, earlier: str) -> bool:
    """Whether it was pasted or finished, so that there is no next letter to wait for."""
    return query.endswith("?") or len(query) - len(earlier) > _PASTED_LETTERS


class Refiner:
    def __init__(
        self,
        browser: Browser,
        meaning: Meaning,
        searches: Loader,
        is_typing: Callable[[], bool],
        ended: Callable[[PaperReaderError | None], object],
        bar: BottomBar,
        keys: Keys,
    ) -> None:
        self._navigator, self._listing, self._views = (
            browser.navigator,
            browser.listing,
            browser.views,
        )
        self._meaning, self._searches, self._is_typing = meaning, searches, is_typing
        self._ended, self._bar, self._keys = ended, bar, keys
        self._refining: asyncio.Task[None] | None = None
        self._wanted = asyncio.Event()
        self._query = ""
        self._seen: object = None
        self._has_told = False

    def search(self, query: str) -> None:
        is_ready = self._meaning.is_loaded and _is_whole(query, self._listing.view.query)
        self._navigator.search(query, Care.MEANING if is_ready else Care.WORDS)

    def follow(self) -> None:
        """Call it whenever the listing may have changed."""
        results = self._listing.results
        if results.ranking is Ranking.WORDS and not (results.notice or self._has_told):
            self._tell()
        if results is self._seen:
            return
        query = self._listing.view.query
        is_whole = _is_whole(query, self._query)
        self._seen, self._query = results, query
        if self._refining:
            self._refining.cancel()
        self._wanted = asyncio.Event()
        if is_whole:
            self._wanted.set()
        self._refining = asyncio.create_task(self._refine()) if self._navigator.can_refine else None

    async def finish(self) -> None:
        """Bring in the final ranking before the user enters the list, unless that is slow."""
        await self._searches.finished()
        if self._refining:
            self._wanted.set()
            await asyncio.wait([self._refining], timeout=_LONGEST_WAIT_SECONDS)

    async def _refine(self) -> None:
        view = self._listing.view
        # Loading the model would hold up the next letters, so that waits for a real pause.
        await self._wait(_BREATH_SECONDS if self._meaning.is_loaded else _PAUSE_SECONDS)
        failure = None
        try:
            await asyncio.to_thread(self._meaning.load)
            results = await asyncio.to_thread(self._views.results, view, True)
            await self._wait(_PAUSE_SECONDS)
            if self._navigator.can_refine:
                self._navigator.refine(results, self._is_typing())
        except PaperReaderError as error:
            failure = error
        self._refining = None
        self._ended(failure)

    async def _wait(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._wanted.wait()

    def _tell(self) -> None:
        """Once, and not while the next letter would wipe it away."""
        if self._is_typing():
            return
        self._has_told = True
        if not self._meaning.has_model:
            key = self._keys.key("download")
            offer = f"Press {key} for a model ({SIZE}) that adds meaning." * self._meaning.can_fetch
            self._bar.say(f"{self._meaning.trouble} Ranked by words alone. {offer}")
