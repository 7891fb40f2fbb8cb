"""An arXiv with a calendar, on loopback, and a clock to move."""

import re
import time
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime

from paperreader.library.ingest import inbox
from tests.servers import Reply, arxiv_day, atom_entry, atom_feed, preprint

MONDAY = date(2027, 3, 1)
_BIRDS = ["herons", "egrets", "storks", "cranes", "plovers", "terns"]


def made_up(number):
    bird = _BIRDS[number % len(_BIRDS)]
    return f"Counting {bird} in marsh {number}", f"We count {bird}, at site {number} alone."


class Calendar:
    """Each weekday it announces `daily` papers, which were submitted one to four days before."""

    def __init__(self, server, monkeypatch, daily=7, text=made_up):
        self.today, self.announced, self.replaced = MONDAY - timedelta(1), [], []
        self._daily, self._text = daily, text
        # What the API answers next, in place of the truth: each a function of the true body.
        self.faults = []
        self.most_in_feed, self.most_results = 2000, 10_000
        server.routes |= {"/rss/cs.LG": self._day, "/api/query": self._query}
        calendar, real = self, time.time

        class Moved(datetime):
            @classmethod
            def now(cls, zone=None):
                return calendar._noon.astimezone(zone)

        started = real()
        monkeypatch.setattr(inbox, "datetime", Moved)
        monkeypatch.setattr(time, "time", lambda: self._noon.timestamp() + real() - started)
        self.go_on(1)

    @property
    def _noon(self):
        return datetime(*self.today.timetuple()[:3], 16, tzinfo=UTC)

    @property
    def ids(self):
        return [one["id"] for one in self.announced]

    def go_on(self, days):
        for _ in range(days):
            self.today += timedelta(1)
            for _ in range(self._daily if self.today.weekday() < 5 else 0):
                number = len(self.announced)
                dates = {"day": self.today, "sent": self.today - timedelta(1 + number % 4)}
                id, author = f"{self.today:%y%m}.{number:05}", [f"Ada Test{number}a"]
                self.announced.append(preprint(id, *self._text(number), author, **dates))

    def _day(self, _request):
        news = [one for one in self.announced if one["day"] == self.today]
        items = [*self.replaced, *news][: self.most_in_feed]
        return arxiv_day(news and items, format_datetime(self._noon))

    def _query(self, request):
        first, last = re.findall(r"(\d{8})\d{4}", request.query["search_query"])
        found = [one for one in self.announced if first <= f"{one['sent']:%Y%m%d}" <= last]
        if int(request.query["start"]) >= self.most_results:
            return Reply(status=500)
        page = found[int(request.query["start"]) :][: int(request.query["max_results"])]
        body = atom_feed("".join(map(atom_entry, page)), len(found))
        return self.faults.pop(0)(body) if self.faults else body


def throttled(_body):
    return Reply(status=406)


def cut_off(body):
    return Reply(body, cut_off=True)


def emptied(body):
    return re.sub(rb"<entry>.*</entry>", b"", body)
