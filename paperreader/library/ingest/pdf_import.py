"""The user's PDFs as records: each is the paper on its first page, or is named and left out."""

from collections.abc import Sequence
from contextlib import closing
from os.path import isfile
from pathlib import Path

from paperreader.domain.document import FirstPage
from paperreader.domain.records import Batch, Entry, PdfFile, Record, Skip, Trust
from paperreader.library.pdfs.contents import PdfContents
from paperreader.library.pdfs.pdf_reader import PdfReader, read_each
from paperreader.store import Store
from paperreader.store.attachments import Attachment
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import Progress, first_few


class PdfImport:
    def __init__(self, store: Store, cache: Path) -> None:
        self._papers, self._cache = store.papers, cache
        self._contents = PdfContents(self._papers, cache)
        self._attached = store.attachments.all()
        self._by_digest: dict[str, list[Attachment]] = {}
        for one in self._attached:
            self._by_digest.setdefault(one.digest, []).append(one)
        self._by_path = {path: one for one in self._attached for path in one.paths}
        self._seen: set[str] = set()
        self.has_ids = False

    def batch(self, origin: Path, paths: Sequence[Path], progress: Progress) -> Batch:
        """`origin` is the file or folder that the user named."""
        entries: list[Entry] = []
        rows: list[int] = []
        placed: list[PdfFile] = []
        with closing(read_each(paths, self._cache, _described)) as results:
            for done, (path, result) in enumerate(results):
                progress.step(f"Reading {path.name}", done, len(paths))
                if isinstance(result, PaperReaderError):
                    entries.append(Skip(str(path), _reason(result, path)))
                    continue
                digest, page = result
                pdf = PdfFile(digest, str(path.absolute()))
                if owners := self._owners(pdf, page):
                    pdf = pdf._replace(digest=owners[0].digest)
                    rows += [one.row for one in owners]
                    placed.append(pdf)
                else:
                    entries.append(_entry(page, pdf, str(path)))
                self._seen.add(pdf.digest)
                self.has_ids |= not page.refusal and bool(page.arxiv or page.doi)
        present = self._papers.ids(rows).values()
        return Batch(f"file:{origin.absolute()}", Trust.LIST, entries, {}, [*present], pdfs=placed)

    def missing_in(self, folders: Sequence[Path]) -> list[str]:
        """What to say of the files that were in these folders, and have not turned up."""
        roots = [folder.absolute() for folder in folders]
        gone = [
            one.paths[0]
            for one in self._attached
            if one.paths and one.digest not in self._seen and not any(map(isfile, one.paths))
            if any(map(Path(one.paths[0]).is_relative_to, roots))
        ]
        return [f"Missing: {first_few(gone)}."] if gone else []

    def _owners(self, pdf: PdfFile, page: FirstPage) -> list[Attachment]:
        """The papers that have it on the user's word, whatever its first page says."""
        owners = self._by_digest.get(pdf.digest, [])
        earlier = None if owners else self._by_path.get(pdf.path)
        if earlier and self._contents.holds(pdf.path, earlier):
            owners = [earlier]
        is_settled = page.refusal or owners[1:] or any(one.is_chosen for one in owners)
        return owners if is_settled else []


def _described(pdf: PdfReader) -> tuple[str, FirstPage]:
    digest = pdf.digest
    try:
        return digest, pdf.first_page()
    except PaperReaderError as error:  # it may be attached all the same
        return digest, FirstPage(refusal=_reason(error, pdf.path))


def _reason(error: PaperReaderError, path: Path) -> str:
    text = str(error).rstrip(".")
    return f"it{text.removeprefix(str(path))}" if text.startswith(str(path)) else text


def _entry(page: FirstPage, pdf: PdfFile, place: str) -> Entry:
    if page.refusal:
        return Skip(place, page.refusal)
    return Record(page.as_paper(), place, is_list_entry=True, pdfs=(pdf,), is_first_page=True)
