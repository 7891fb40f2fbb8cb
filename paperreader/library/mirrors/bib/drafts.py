"""What the manuscripts that a linked file follows need of it, and what they cite in vain."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from paperreader.cite.bib_file import BibFile
from paperreader.formats.manuscripts import read_manuscript
from paperreader.formats.manuscripts.manuscript import BIBTEX_SUFFIXES, Manuscript, Place
from paperreader.library.mirrors.bib.agreeing import LinkedKeys
from paperreader.store import Store
from paperreader.store.log.actions import Use
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import stamp_of

# The key of a reference in CSL-JSON or in YAML.
_CSL_KEY = re.compile(r"""\bid["']?\s*:\s*["']?([^\s,"'}]+)""")
_MOST_WITH_SUGGESTIONS = 50
_LEAST_LIKENESS = 0.7


class Drafts:
    """The manuscripts that one linked file follows, as they are now."""

    def __init__(self, store: Store, bib: Path, paths: Sequence[Path]) -> None:
        self._store = store
        self._bib = bib
        self.paths = paths
        # The keys that no other bibliography of their manuscript has, each with its first place.
        self._needed: dict[str, Place] = {}
        # The keys of those other bibliographies.
        self._elsewhere: set[str] = set()
        self._troubles: list[str] = []
        self.stamps = {os.path.abspath(path): stamp_of(os.path.abspath(path)) for path in paths}
        for path in paths:
            try:
                self._take(path, read_manuscript(path))
            except PaperReaderError as error:
                self._troubles.append(f"{error} So {bib} cannot follow it.")
        # The library's paper for each needed key that names one.
        self.rows = store.keys.rows_of(self._needed, Use.LISTED) | store.keys.rows_named(
            self._needed
        )

    def _take(self, path: Path, manuscript: Manuscript) -> None:
        elsewhere = {*manuscript.own_keys, *_keys_elsewhere(manuscript, self._bib)}
        folded = set(map(str.lower, elsewhere))
        for key, place in manuscript.cited.items():
            if key.lower() not in folded:
                self._needed.setdefault(key, place)
        self._elsewhere |= elsewhere
        self.stamps |= manuscript.stamps
        self._troubles += manuscript.troubles
        # Pandoc may be given the bibliography on its command line.
        must_name_it = manuscript.bibliographies or path.suffix.lower() == ".tex"
        if must_name_it and not manuscript.names(self._bib):
            self._troubles.append(f"{path} does not name {self._bib} as a bibliography yet.")

    def troubles(self, in_file: Mapping[str, str], linked: LinkedKeys) -> dict[str, str]:
        """Return what will not compile. `in_file` has the file's keys, under their lower case.

        Each sentence is under a name that stays the same while lines move in the manuscript.
        """
        found = {re.sub(r", line \d+", "", text): text for text in self._troubles}
        missing = (key for key in self._needed if in_file.get(key.lower()) != key)
        for number, key in enumerate(missing):
            if spelt := in_file.get(key.lower()):
                cause = f"is spelt {spelt} in {self._bib}."
            elif key in self.rows:
                cause = f"was not added. {linked.objection(key, self.rows[key])}"
            else:
                is_early = number < _MOST_WITH_SUGGESTIONS
                nearest = ", ".join(self._nearest(key, in_file.values())) if is_early else ""
                cause = f"is in neither the library nor {self._bib}."
                cause += f" Nearest: {nearest}." if nearest else ""
            found[key] = f"{self._needed[key]}: {key} {cause}".strip()
        return found

    def _nearest(self, key: str, in_file: Iterable[str]) -> list[str]:
        if row := self._store.papers.find(key):  # it is a paper's id, and not its key
            return [self._store.keys.current(row)]
        known = (*in_file, *self._elsewhere, *self._store.keys.resembling(key))
        by_folded = {other.lower(): other for other in known}
        nearest = get_close_matches(key.lower(), by_folded, cutoff=_LEAST_LIKENESS)
        return [by_folded[other] for other in nearest]


def bibliography_for(main: Path) -> Path:
    """Return the .bib file that a manuscript names last, or else a new one beside it."""
    named = read_manuscript(main).bibliographies
    paths = [path for path in named if path.suffix.lower() in BIBTEX_SUFFIXES]
    return paths[-1] if paths else main.with_name("refs.bib")


def _keys_elsewhere(manuscript: Manuscript, bib: Path) -> Iterator[str]:
    """Yield the keys of a manuscript's other bibliographies. BibTeX refuses one that is in two."""
    for path, text in manuscript.bibliography_texts(but_for=bib):
        if path.suffix.lower() in BIBTEX_SUFFIXES:
            yield from (key for key, _ in BibFile(text).keys)
        else:
            yield from _CSL_KEY.findall(text)
