"""arXiv: a category's latest announcements, and papers by their ids."""

import re
from collections.abc import Iterator, Sequence, Set
from datetime import date, timedelta
from functools import partial
from urllib.parse import urlencode

from paperreader.domain.paper import Paper
from paperreader.domain.records import Batch, Entry, Record, Skip, Trust
from paperreader.formats.services import arxiv_feed
from paperreader.formats.services.arxiv_feed import Feed
from paperreader.sources.failures import PassingError, retrying
from paperreader.sources.http import HttpRequest, base_url, fetch
from paperreader.sources.source import Source
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.text.folding import squeezed
from paperreader.text.identifiers import Kind
from paperreader.text.names import is_same_person

PAUSE_SECONDS = 3.0
# More would make the address longer than some proxies take.
BATCH = 100
PAGE, _MOST_PAGES = 500, 200
# The API gives no more than this for one query, so a longer span of days is asked for in halves.
MOST_RESULTS = 10_000
# Past days can be queried only by date of submission. That is this long before the announcement:
# usually over a weekend, and longer if a moderator holds the paper.
USUAL_DELAY, LONG_DELAY = timedelta(days=4), timedelta(days=7)
_NAME = re.compile(r"(?i)\s*(?:arxiv\b[:：\s]*+(?!\.org)|\S*arxiv\.org/(?:list|rss)/)")
_CATEGORY = re.compile(r"([a-z-]+)(?:\.([a-z-]+))?")
_ARCHIVES = (
    "astro-ph", "cond-mat", "cs", "econ", "eess", "gr-qc", "hep-ex", "hep-lat", "hep-ph", "hep-th",
    "math", "math-ph", "nlin", "nucl-ex", "nucl-th", "physics", "q-bio", "q-fin",
    "quant-ph", "stat",
)  # fmt: skip


class Arxiv(Source):
    """Downloads from arXiv's RSS feed and API."""

    title, trust, id_kind = "arXiv", Trust.REGISTRY, Kind.ARXIV

    @staticmethod
    def offers(name: str) -> bool:
        return bool(_NAME.match(name))

    def download(self, name: str) -> Batch:
        categories = "+".join(categories_in(name))
        day = self.latest(categories_in(name))
        if not (day.entries or day.revisions):
            self.progress.note(
                f"arXiv has announced nothing in {categories} today, as on weekends and holidays."
            )
        entries = {entry.place: entry for entry in day.entries + day.revisions}
        if day.is_cut:
            self.progress.note(
                f"arXiv's feed stops at {arxiv_feed.MOST_IN_FEED:,} items, so all papers of "
                f"{categories} from the last {USUAL_DELAY.days} days are fetched."
            )
            last = day.day or date.today()
            for category in categories_in(name):
                submitted = self.submitted(category, last - USUAL_DELAY, last)
                entries |= {entry.place: entry for entry in submitted}
        return Batch(f"arxiv:{categories}", self.trust, list(entries.values()))

    def latest(self, categories: Sequence[str]) -> Feed:
        """Return the day's announcements. `revisions` has only papers that are in the library."""
        names = "+".join(categories)
        url = f"{base_url('ARXIV', 'https://rss.arxiv.org')}/rss/{names}"
        with fetch(self._request(url, f"Downloading {names} from arXiv"), self.progress) as reply:
            if reply.status == 400:
                if re.search(rb"(?i)archive|categor|subject", reply.start(2000)):
                    raise _unknown(names)
                raise PaperReaderError(
                    f"{reply.host} refused the request for {names} (400). Check the category and "
                    "your proxy, or try again later."
                )
            reply.refuse_web_page("a feed")
            day = arxiv_feed.read(reply.file)
        records = (entry for entry in day.revisions if isinstance(entry, Record))
        known = (record for record in records if self.context.has(record.paper.id))
        return day._replace(revisions=list(known))

    def submitted(self, category: str, first: date, last: date) -> Iterator[Entry]:
        """Yield all papers submitted on these days. Raise an error if some cannot be fetched."""
        # An archive such as "cs" stands for its categories; some, as "hep-th", have none.
        wanted = f"cat:{category}" if "." in category else f"(cat:{category} OR cat:{category}.*)"
        query = f"{wanted} AND submittedDate:[{first:%Y%m%d}0000 TO {last:%Y%m%d}2359]"
        seen: set[str] = set()
        for _ in range(_MOST_PAGES):
            label = f"Catching up with {category}: {len(seen):,} so far"
            page = retrying(partial(self._page, query, seen, label), label, self.progress)
            if (page.total or 0) >= MOST_RESULTS and first < last:
                middle = first + (last - first) // 2
                yield from self.submitted(category, first, middle)
                yield from self.submitted(category, middle + timedelta(days=1), last)
                return
            yield from page.entries
            seen.update(entry.place for entry in page.entries)
            if len(seen) >= page.total if page.total is not None else len(page.entries) < PAGE:
                return
        raise PaperReaderError(f"arXiv's list of {category} does not end. Try again later.")

    def _page(self, query: str, seen: Set[str], label: str) -> Feed:
        order = {"sortBy": "submittedDate", "sortOrder": "ascending"}
        fields = {"search_query": query, "start": len(seen), "max_results": PAGE, **order}
        page = self._answer(urlencode(fields), label)
        # The API sometimes gives an empty page by mistake.
        if len(seen) < (page.total or 0) and seen >= {entry.place for entry in page.entries}:
            raise PassingError("arXiv's list stopped short. Try again later.")
        return page

    def _answer(self, query: str, label: str) -> Feed:
        url = f"{base_url('ARXIV', 'https://export.arxiv.org')}/api/query?{query}"
        with fetch(self._request(url, label), self.progress) as reply:
            reply.refuse_web_page("a feed")
            return arxiv_feed.read(reply.file)

    def look_up(self, ids: Sequence[str]) -> Iterator[tuple[str, Entry]]:
        for start in range(0, len(ids), BATCH):
            done = f": {start:,} so far" if start else ""
            label = f"Asking arXiv for {counted(len(ids), 'paper')}{done}"
            yield from self._batch(ids[start : start + BATCH], label).items()

    def id_of(self, paper: Paper) -> str:
        """Return the id of the preprint that has this paper's title and first author."""
        if not paper.source_title:
            raise PaperReaderError("The paper has no title to look for.")
        phrase = " ".join(re.findall(r"[^\W_]+", paper.title)[:30])
        query = urlencode({"search_query": f'ti:"{phrase}"', "max_results": 10})
        answer = self._answer(query, "Looking for the paper at arXiv")
        records = [entry for entry in answer.entries if isinstance(entry, Record)]
        same = [found for found in records if squeezed(found.paper.title) == squeezed(paper.title)]
        for record in same:
            authors = record.paper.authors
            if paper.authors and authors and is_same_person(paper.authors[0], authors[0]):
                return record.place.removeprefix("arXiv:")
        if not same:
            raise PaperReaderError("It has no paper of this title.")
        doubt = (
            "its first author is another" if paper.authors else "this paper's authors are not known"
        )
        raise PaperReaderError(f"{same[0].paper.url} has this title, but {doubt}.")

    def pdf(self, id: str, label: str) -> bytes:
        request = self._request(f"{base_url('ARXIV', 'https://arxiv.org')}/pdf/{id}", label)
        with fetch(request._replace(statuses=(200,)), self.progress) as reply:
            return reply.start(reply.file.size)

    def _batch(self, ids: Sequence[str], label: str) -> dict[str, Entry]:
        try:
            entries = self._answer(f"id_list={','.join(ids)}&max_results={len(ids)}", label).entries
        except arxiv_feed.QueryError as error:
            # One malformed id fails the whole batch, and the error names it.
            if not (bad := next((id for id in ids if id in re.split(r"\s|\.$", str(error))), "")):
                raise
            rest = [id for id in ids if id != bad]
            return {bad: Skip(bad, str(error)), **(self._batch(rest, label) if rest else {})}
        records = (entry for entry in entries if isinstance(entry, Record))
        found = {record.place: _with_publication(record) for record in records}
        return {id: found.get(f"arXiv:{id}") or Skip(id, "arXiv has no such paper") for id in ids}

    def _request(self, url: str, label: str) -> HttpRequest:
        pace = self.context.pace_folder / "arxiv", PAUSE_SECONDS
        return HttpRequest(url, label, statuses=(200, 400), pace=pace, throttling=(429, 406))


def categories_in(name: str) -> list[str]:
    """Return the categories in a list's name, as arXiv spells them."""
    typed = _NAME.sub("", name, count=1).partition("/")[0].strip()
    matches = [_CATEGORY.fullmatch(part) for part in re.split(r"[+,\s]+", typed.lower())]
    if not all(match and match[1] in _ARCHIVES for match in matches):
        raise _unknown(typed)
    parts = (match.groups("") for match in matches if match)
    return [f"{field}.{sub.upper() if len(sub) == 2 else sub}".rstrip(".") for field, sub in parts]


def _unknown(category: str) -> PaperReaderError:
    return PaperReaderError(
        f"arXiv has no category {category!r}. Name one as in arxiv:cs.LG; they are listed at "
        "https://arxiv.org/category_taxonomy"
    )


def _with_publication(record: Record) -> Record:
    doi, outlet = (record.unused.get(name) for name in ("published_doi", "published_in"))
    if not (doi or outlet):
        return record
    advice = f"; add doi:{str(doi).split()[0]} to cite that version" if doi else ""
    where = f" in {outlet}" if outlet else ""
    return record._replace(remark=f"it is also published{where}{advice}")
