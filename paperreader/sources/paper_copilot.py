"""Paper Copilot's lists (github.com/papercopilot/paperlists), kept by a volunteer."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from paperreader.domain.records import Batch, Entry, Trust
from paperreader.domain.venues import (
    Edition,
    Placement,
    edition_named,
    is_acceptance,
    names_edition,
)
from paperreader.formats.services.paper_copilot import read_row
from paperreader.sources.http import Download, HttpRequest, base_url, fetch
from paperreader.sources.source import Source
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted

_REPOSITORY = "papercopilot/paperlists/main"
_CREDIT = "Data from Paper Copilot (papercopilot.com)"
_POINTER = re.compile(
    rb"version https://git-lfs\S+\s.*?oid sha256:([0-9a-f]{64})\s+size (\d{1,15})\b", re.DOTALL
)


class PaperCopilot(Source):
    """Downloads a conference's list from Paper Copilot's repository."""

    title, trust = "Paper Copilot", Trust.PAPER_COPILOT

    @staticmethod
    def offers(name: str) -> bool:
        return names_edition(name) and bool(edition_named(name).venue.copilot)

    def download(self, name: str) -> Batch | None:
        """Download the accepted papers, or return None if the list has not changed."""
        venue, year = edition = edition_named(name)
        if not venue.copilot:
            raise PaperReaderError(f"Paper Copilot has no list for {venue.short}.")
        path = f"{venue.copilot}/{venue.copilot}{year}.json"
        raw = f"https://raw.githubusercontent.com/{_REPOSITORY}"
        url = f"{base_url('PAPERCOPILOT', raw)}/{path}"
        request = HttpRequest(url, f"{edition} from Paper Copilot", self.context.etags.get(url))
        with ExitStack() as files:
            reply = files.enter_context(fetch(request, self.progress))
            if reply.status == 304:
                return None
            whole = files.enter_context(self._pointed_at(reply, path, request.label))
            entries = self._accepted(whole, edition, files.pop_all())
        return Batch(f"papercopilot:{edition}", self.trust, entries, {url: reply.etag})

    @contextmanager
    def _pointed_at(self, reply: Download, path: str, label: str) -> Iterator[Download]:
        """Yield the real file. For a large one, GitHub first gives a Git LFS pointer to it."""
        if not (pointer := _POINTER.match(reply.start(1024))):
            yield reply
            return
        media = f"https://media.githubusercontent.com/media/{_REPOSITORY}"
        url = f"{base_url('PAPERCOPILOT_MEDIA', media)}/{path}"
        with fetch(HttpRequest(url, label, size=int(pointer[2])), self.progress) as whole:
            whole.refuse_web_page("JSON")
            data: Any = whole.file.data
            data.seek(0)
            if hashlib.file_digest(data, "sha256").hexdigest() != pointer[1].decode():
                raise PaperReaderError(
                    f"The file from {whole.host} is cut off or is not the one that was published: "
                    "its SHA-256 hash does not match its Git LFS pointer. Try again later."
                )
            yield whole

    def _accepted(self, reply: Download, edition: Edition, files: ExitStack) -> Iterator[Entry]:
        """Yield the accepted papers one at a time, to limit memory.

        A row with no status counts as accepted, unless the list has rejections.
        """
        placement, counts = Placement(edition.venue.short, edition.year), Counter[str]()
        undecided = []
        with files:
            for number, row in enumerate(reply.json(), 1):
                if not isinstance(row, dict):
                    continue
                if not (status := str(row.get("status") or "").strip()):
                    undecided.append(read_row(row, f"record {number}", placement))
                elif is_acceptance(status):
                    counts["accepted"] += 1
                    yield read_row(row, f"record {number}", placement)
                else:
                    counts["left out"] += 1
        counts["left out" if counts["left out"] else "accepted"] += len(undecided)
        if not counts["accepted"]:
            raise PaperReaderError(
                f"Paper Copilot lists no accepted papers for {edition} yet. Try again later."
            )
        if left_out := counts["left out"]:
            self.progress.note(
                f"{_CREDIT}, without {counted(left_out, 'submission')} not accepted."
            )
        else:
            yield from undecided
            self.progress.note(f"{_CREDIT}.")
