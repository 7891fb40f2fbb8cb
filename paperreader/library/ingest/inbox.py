"""The inbox: what arXiv has announced in the followed categories since the last time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from paperreader.domain.records import INBOX, INBOX_REVISIONS, Batch, Entry, Record
from paperreader.library.changes import Announcer, Changed
from paperreader.library.ingest.importer import Importer
from paperreader.sources.arxiv import LONG_DELAY, USUAL_DELAY, Arxiv, categories_in
from paperreader.sources.source import Context
from paperreader.store import Store
from paperreader.store.expiry import expire
from paperreader.store.preferences import FOLLOWED, Memo
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress, counted

_MOST_MISSED = timedelta(days=30)
# For each category, its `_Days` in ISO form.
_DAYS = Memo[dict[str, list[str]]]("inbox-days", {})


class Fetched(NamedTuple):
    message: str
    has_failed: bool = False


class _Days(NamedTuple):
    """Of one category: the first day that is wanted, and the last fetch that missed nothing."""

    first: date
    last: date


class Inbox:
    def __init__(
        self,
        store: Store,
        changes: Announcer,
        importer: Importer,
        context: Callable[[Progress], Context],
        kept_days: int,
    ) -> None:
        self._store, self._changes, self._importer = store, changes, importer
        self._context, self._kept_days = context, kept_days
        self._papers, self._preferences = store.papers, store.preferences

    def follow(self, added: Iterable[str], dropped: Iterable[str] = ()) -> list[str]:
        """Returns those that are followed now. It asks nothing of arXiv."""
        new, gone = (
            [one for name in own for one in categories_in(name)] for own in (added, dropped)
        )
        with self._store.database.transaction():
            old = self._preferences.get(FOLLOWED)
            if unknown := [one for one in gone if one not in old]:
                raise PaperReaderError(f"You do not follow {unknown[0]}.")
            followed = [one for one in dict.fromkeys([*old, *new]) if one not in gone]
            self._preferences.set(FOLLOWED, followed)
        return followed

    def fetch(self, progress: Progress) -> Fetched:
        """What arrives is kept. Whatever fails is asked for again the next time."""
        if not (categories := self._preferences.get(FOLLOWED)):
            raise PaperReaderError(
                "You follow no category yet. Start with: paperreader inbox --follow cs.LG"
            )
        kept_days, arxiv = self._kept_days, Arxiv(self._context(progress))
        stored = self._preferences.get(_DAYS)
        days = {
            one: _Days(*map(date.fromisoformat, stored[one])) for one in stored.keys() & categories
        }
        arrivals = _Arrivals(arxiv, progress)
        for category in categories:
            days[category] = arrivals.gather(category, days.get(category))
        entries, revisions = self._unknown(arrivals.entries), self._revised(arrivals.revisions)
        batches = [
            Batch(INBOX, arxiv.trust, entries),
            Batch(INBOX_REVISIONS, arxiv.trust, revisions),
        ]
        said = [f"{counted(len(entries), 'new paper')} in {', '.join(categories)}."]
        if batches := [batch for batch in batches if batch.entries]:
            skipped = self._importer.add(batches, progress).skipped
            said += [f"Skipped {place}: {reason}." for place, reason in skipped]
        self._preferences.set(_DAYS, {one: [*map(str, own)] for one, own in days.items()})
        if gone := kept_days and expire(self._store, kept_days):
            self._changes.announce(Changed.PAPERS)
            said.append(f"{counted(gone, 'paper')} of over {kept_days} days ago left.")
        return Fetched(" ".join([*said, *arrivals.failures]), bool(arrivals.failures))

    def _unknown(self, entries: Sequence[Entry]) -> list[Entry]:
        """Each once, and none that the inbox has had or the user has removed."""
        had, found = set(self._papers.from_inbox()), dict[str, Entry]()
        for entry in entries:
            id = entry.place.removeprefix("arXiv:")
            row = self._papers.with_alias(id)
            if row not in had and (row or not self._store.traces.has(id)):
                found.setdefault(id, entry)
        return list(found.values())

    def _revised(self, entries: Sequence[Entry]) -> list[Entry]:
        """Each once, and only if it says something new."""
        records = {one.place: one for one in entries if isinstance(one, Record)}.values()
        return [
            one
            for one in records
            for old in self._papers.named([one.paper.id])
            if (old.title, old.abstract, old.authors)
            != (one.paper.title, one.paper.abstract, one.paper.authors)
        ]


class _Arrivals:
    def __init__(self, arxiv: Arxiv, progress: Progress) -> None:
        self._arxiv, self._progress = arxiv, progress
        self.entries: list[Entry] = []
        self.revisions: list[Entry] = []
        self.failures: dict[str, None] = {}

    def gather(self, category: str, days: _Days | None) -> _Days:
        """Returns its days from now on."""
        today = datetime.now(ZoneInfo("America/New_York")).date()  # arXiv's
        weekday = today - timedelta(days=max(0, today.weekday() - 4))
        start = days or _Days(weekday, weekday - timedelta(days=1))
        try:
            feed = self._arxiv.latest([category])
            self.entries += feed.entries
            self.revisions += feed.revisions
            # Our clock may be wrong, or the feed stale: whichever asks for more is believed.
            early, late = sorted((today, feed.day or today))
            has_gap = _has_missed(days.last, late) if days else not feed.entries
            if has_gap or feed.is_cut:
                self.entries += self._missed(category, start, early, late)
        except PaperReaderError as error:
            self.failures[f"{error} The next fetch makes it up."] = None
            return start
        return _Days(min(start.first, early), early)

    def _missed(self, category: str, days: _Days, early: date, late: date) -> Iterator[Entry]:
        since = max(days.last, early - _MOST_MISSED)
        if since > days.last:
            self._progress.note(
                f"Of {category}, only the last {_MOST_MISSED.days} days are fetched."
            )
        delay = USUAL_DELAY if since > days.last else LONG_DELAY
        return self._arxiv.submitted(category, max(since - delay, days.first - USUAL_DELAY), late)


def _has_missed(last: date, today: date) -> bool:
    """Whether a weekday lies between them. Nothing is announced for the other two."""
    between = (last + timedelta(days=count) for count in range(1, min(5, (today - last).days)))
    return any(day.weekday() < 5 for day in between)
