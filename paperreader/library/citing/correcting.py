"""Correcting a paper's facts by editing its BibTeX. Refused text waits for another try."""

import re
from dataclasses import replace
from pathlib import Path

from paperreader.cite.bibtex import entry
from paperreader.cite.latex import Latex
from paperreader.cite.sharing import with_only
from paperreader.domain.marks import UNMARKED
from paperreader.domain.paper import Paper
from paperreader.domain.privacy import Private
from paperreader.domain.records import Skip
from paperreader.domain.venues import read_year
from paperreader.formats.bibtex import read_text
from paperreader.formats.limits import TooLargeError
from paperreader.library.changes import Announcer, Changed
from paperreader.store import Store
from paperreader.store.corrections import correct
from paperreader.store.fingerprints import digest
from paperreader.system.errors import PaperReaderError, explaining

_REFUSAL = "% Not saved: "
_ADVICE = "% To give up these changes, empty this text."


class Correction:
    """One paper's BibTeX in a draft file, which the user edits and then saves."""

    def __init__(self, store: Store, changes: Announcer, drafts: Path, name: str) -> None:
        self._store = store
        self._changes = changes
        (self.paper,) = store.papers.named([name])
        # What the user edits, and beside it what they were given.
        self.path = drafts / f"entry-{digest(self.paper.id):014x}.bib"
        self._given = self.path.with_suffix(".given")
        with explaining(f"write in {drafts}"):
            drafts.mkdir(0o700, exist_ok=True)
            if not (self.path.exists() and self._given.exists()) or not self.is_changed:
                text = editable(self.paper)
                for path in (self._given, self.path):
                    path.write_text(text, "utf-8")

    @property
    def text(self) -> str:
        return self._read(self.path)

    @property
    def is_changed(self) -> bool:
        return self.path.read_bytes() != self._given.read_bytes()

    def write(self, text: str) -> None:
        with explaining(f"write {self.path}"):
            self.path.write_text(text, "utf-8")

    def save(self) -> str:
        """Store the edited text, and return a message. If it is refused, the draft stays."""
        text = "".join(
            line for line in self.text.splitlines(True) if not line.startswith((_REFUSAL, _ADVICE))
        )
        changed: list[str] = []
        if text.strip():
            try:
                shown, typed = parsed(self._read(self._given)), parsed(text)
                _check(shown, typed)
                changed = correct(self._store, self.paper.id, shown, typed)
            except PaperReaderError as error:
                cause = str(error).rstrip(".")
                self.write(f"{_REFUSAL}{cause}.\n{_ADVICE}\n{text}")
                raise PaperReaderError(
                    f"Not saved: {cause}. Your text is kept for another try."
                ) from error
        self.discard()
        if not changed:
            return "Nothing was changed."
        self._changes.announce(Changed.PAPERS)
        key = self._store.papers.named([self.paper.id])[0].key
        is_second = "key" in changed and key != typed.key
        both = f" That key is in use, so it stays, and {typed.key} works too." if is_second else ""
        return f"Corrected the {', '.join(changed)} of {key}.{both}"

    def discard(self) -> None:
        with explaining(f"remove {self.path}"):
            for path in (self.path, self._given):
                path.unlink(missing_ok=True)

    @staticmethod
    def _read(path: Path) -> str:
        try:
            with explaining(f"read {path}"):
                return path.read_text("utf-8-sig")
        except UnicodeError as error:
            raise PaperReaderError(f"{path} is not UTF-8 text. Save it as that.") from error


def editable(paper: Paper) -> str:
    """Return the paper's entry, with the abstract and keywords that citations leave out."""
    paper = replace(with_only(Private.MARKS | Private.PATHS, paper), marks=UNMARKED)
    latex, reference = Latex(unicode=True), paper.source_reference
    text = entry(paper, lambda _: None, unicode=True).text
    more = {"keywords": latex.line(", ".join(paper.keywords)), "abstract": _balanced(paper, latex)}
    absent = {
        tag: f"{{{value}}}" for tag, value in more.items() if value and f"\n  {tag} = " not in text
    }
    paper = replace(
        paper, source_reference=replace(reference, retyped={**reference.retyped, **absent})
    )
    return entry(paper, lambda _: None, unicode=True).text + "\n"


def _balanced(paper: Paper, latex: Latex) -> str:
    """Return the abstract as it was received, or as plain LaTeX if BibTeX cannot hold that."""
    text = paper.source_abstract
    for _ in range(10):
        text = re.sub(r"\{([^{}]*)\}", r"\1", text)
    is_sound = (
        not re.search(r"[{}]|\\$|^\s*@", text, re.MULTILINE) and "\\{" not in paper.source_abstract
    )
    return (
        " ".join(paper.source_abstract.split()) if is_sound else latex.markup(paper.source_abstract)
    )


def parsed(text: str) -> Paper:
    """Return the paper of a text, or raise an error if that is not one BibTeX entry."""
    try:
        entries = list(read_text(text))
    except TooLargeError as error:
        raise PaperReaderError(f"the entry {error}") from error
    for found in entries:
        if isinstance(found, Skip):
            raise PaperReaderError(found.reason)
    if len(entries) != 1 or isinstance(entries[0], Skip):
        raise PaperReaderError(f"it must be one BibTeX entry, not {len(entries)}")
    return entries[0].paper


def _check(shown: Paper, typed: Paper) -> None:
    """Raise an error if the edited entry has lost its key or title, or has a bad year or link."""
    before, after = (
        dict(paper.source_reference.originals["bibtex"].fields) for paper in (shown, typed)
    )
    if not typed.key:
        raise PaperReaderError("LaTeX cannot cite that key")
    if shown.source_title and not typed.source_title:
        raise PaperReaderError("it has no title")
    is_wordy = not re.search(r"\d", after.get("year", ""))  # such as "in press"
    for tag, is_read in (
        ("year", read_year(after.get("year", "")) or is_wordy),
        ("doi", typed.doi or typed.id),
        ("url", typed.url),
    ):
        if not is_read and after.get(tag, "{}") not in ("{}", before.get(tag)):
            raise PaperReaderError(f"{after[tag]} is not a {tag if tag == 'year' else tag.upper()}")
