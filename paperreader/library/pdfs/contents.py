"""Whether the file at a path is still the PDF that the user gave to a paper."""

import json
import os
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from paperreader.document.checks import digest_of
from paperreader.domain.document import Document
from paperreader.library.pdfs.pdf_reader import PdfReader
from paperreader.store.attachments import Attachment
from paperreader.store.matching.evidence import is_version_of
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import write_atomically
from paperreader.text.folding import letters

# So many letters from the start of a file show that its text has not changed.
_OPENING_LETTERS = 1500


class PdfContents:
    """Knows each file by its content, which is read again only when its size or times change."""

    def __init__(self, papers: Papers, cache: Path) -> None:
        """`cache` is where the blocks of PDFs go."""
        self._papers, self._cache = papers, cache
        self._file, self._lock = cache / "contents.json", threading.RLock()
        # By path: its `stamp`, its `digest`, and its `verdicts` on attachments of other digests.
        self._known: dict[str, Any] | None = None
        self._has_news = False

    def holds(self, path: str, attachment: Attachment) -> bool:
        """Whether the file has the attachment's content, or another version of the same work."""
        if not os.path.isfile(path):
            return False
        try:
            with self._lock:
                return self._holds(path, attachment)
        except (OSError, PaperReaderError):  # whatever reads the file will say what is wrong
            return True

    def _holds(self, path: str, attachment: Attachment) -> bool:
        known = self._of_file(path)
        if known["digest"] == attachment.digest:
            return True
        name = f"{attachment.row} {attachment.digest}"
        if name not in known["verdicts"]:
            known["verdicts"][name] = self._is_new_version(Path(path), attachment)
            self._has_news = True
        return bool(known["verdicts"][name])

    def _of_file(self, path: str) -> Any:
        if self._known is None:
            self._known = {}
            with suppress(OSError, ValueError, TypeError):
                self._known = dict(json.loads(self._file.read_bytes()))
        found = os.stat(path)
        stamp = f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
        if self._known.get(path, {}).get("stamp") != stamp:
            self._known[path] = {"stamp": stamp, "digest": digest_of(Path(path)), "verdicts": {}}
            self._has_news = True
        return self._known[path]

    def save(self) -> None:
        with self._lock, suppress(OSError, PaperReaderError):  # it is only a cache
            if self._has_news:
                self._has_news = False
                self._cache.mkdir(parents=True, exist_ok=True)
                write_atomically(self._file, [json.dumps(self._known).encode()], sweep=False)

    def _is_new_version(self, path: Path, attachment: Attachment) -> bool:
        paper = self._papers.one(attachment.row)
        # The earlier content is gone, but the cache may still have what was read of it.
        before = PdfReader(path, self._cache, attachment.digest)
        old_page, old_text = before.cached_first_page(), before.cached()
        with closing(PdfReader(path, self._cache)) as pdf:
            page, text = pdf.first_page(), pdf.whole()
        opening = _opening_of(text)
        if old_text and opening == _opening_of(old_text):  # a viewer may have written notes into it
            return bool(opening) or text.pages == old_text.pages
        if not page.refusal:
            accounts = [paper, *([old_page.as_paper()] if old_page else [])]
            return any(is_version_of(page.as_paper(), account) for account in accounts)
        if paper.source_title and letters(paper.title) in opening:
            return True
        # Slides and scans describe no paper. With nothing against it, the user's word stands.
        return (
            attachment.is_chosen
            and not old_text
            and (not old_page or old_page.refusal == page.refusal)
        )


def _opening_of(document: Document) -> str:
    first_page = (block.text for block in document.blocks if block.page == 1)
    return letters("".join(first_page))[:_OPENING_LETTERS]
