"""Citing and exporting. A key that leaves the program is noted, so that it keeps its paper."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from paperreader.cite import styles
from paperreader.cite.citation import CitationText, Warn
from paperreader.cite.quotation import quotation
from paperreader.cite.sharing import Sharing
from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Marks
from paperreader.domain.paper import Paper
from paperreader.library.mirrors.bib.links import BibLinks
from paperreader.library.pdfs.files import Completion
from paperreader.search.query import parse_query, tags_asked_for
from paperreader.store import Store
from paperreader.store.log.actions import Use
from paperreader.store.preferences import STYLE
from paperreader.store.touched import note_asked_for


def sharing_for(query: str, notes: bool | None) -> Sharing:
    """Return what an export of this query's papers may show."""
    return Sharing(notes, tags_asked_for(parse_query(query)))


class Citations:
    """Writes citations, quotations and exports, and fixes the keys that they use."""

    def __init__(self, store: Store, links: BibLinks, completed: Completion) -> None:
        self._store = store
        self._links = links
        self._completed = completed
        self._papers = store.papers
        self._keys = store.keys
        self._preferences = store.preferences

    @property
    def style(self) -> str:
        """The style that the user last chose in the reader."""
        return str(self._preferences.get(STYLE))

    def choose_style(self, name: str) -> None:
        self._preferences.set(STYLE, name)

    def preview(self, rows: Sequence[int], style: str) -> CitationText:
        """Return a citation without fixing any key, for the dialog that chooses a style."""
        return styles.write(self._each(rows, {}), styles.style_named(style))

    def cite(self, rows: Sequence[int], style: str, names: Sequence[str] = ()) -> CitationText:
        """Return a citation of these papers.

        One with several keys is cited by the key in `names`.
        """
        chosen = styles.style_named(style)
        warnings = self._links.assign_keys(rows, Use.CITED)
        asked = {name.strip().lower() for name in names}
        others = self._other_keys(rows, lambda key: key.lower() in asked, warnings.append)
        keys = {row: named[:1] for row, named in others.items()}
        for row, (key,) in keys.items():
            self._keys.choose(row, key, Use.CITED)
        return styles.write(self._each(rows, keys), chosen).warning_first(warnings)

    def quote(self, row: int, highlight: Highlight, style: str) -> CitationText:
        """Return a highlight as a quotation, with its citation and printed page."""
        warnings = self._links.assign_keys([row], Use.CITED)
        alone = replace(self._papers.one(row), marks=Marks(highlights=(highlight,)))
        ((_, paper),) = self._completed([(row, alone)])  # it finds the page as printed
        return quotation(paper, paper.highlights[0], style).warning_first(warnings)

    def export(
        self, rows: Sequence[int], name: str, warn: Warn, sharing: Sharing
    ) -> Iterator[bytes]:
        """Yield the text in pieces, with a newline at its end."""
        style = styles.style_named(name, exporting=True)
        is_listing = style in styles.LISTINGS.values()
        for warning in self._links.assign_keys(rows, Use.LISTED if is_listing else Use.FIXED):
            warn(warning)
        if name.lower() in styles.HANDOUTS:
            self.keep_handed_out(rows)
        elif not is_listing:
            self._keys.hand_out(self._keys.selection_among(rows), Use.CITED)
        keys = self._other_keys(rows, lambda _: style.suffix == ".bib", warn)
        for row, others in keys.items():
            keys[row] = [self._keys.current(row), *others]
            warn(f"{' and '.join(keys[row])} are one paper. It has an entry under each key.")
        piece = "\n"
        for piece in filter(None, styles.pieces(self._each(rows, keys), style, warn, sharing)):
            yield piece.encode()
        yield b"" if piece.endswith("\n") else b"\n"

    def keep_handed_out(self, rows: Sequence[int]) -> None:
        """Note that these papers are in a hand-out, so that they stay in the library."""
        note_asked_for(self._store, self._keys.selection_among(rows))

    def _other_keys(
        self, rows: Sequence[int], is_wanted: Callable[[str], bool], warn: Warn
    ) -> dict[int, list[str]]:
        """Return the wanted keys that papers have beside their own, if no linked file bars them."""
        others = self._keys.others(rows)
        wanted = [(row, key) for row in others for key in others[row] if is_wanted(key)]
        if not wanted:
            return {}
        linked, keys = self._links.linked_keys(), dict[int, list[str]]()
        for row, key in wanted:
            if objection := linked.objection(key, row):
                warn(f"{objection} The one that you knew by that key is {self._keys.current(row)}.")
            else:
                keys.setdefault(row, []).append(key)
        return keys

    def _each(self, rows: Sequence[int], keys: Mapping[int, Sequence[str]]) -> Iterator[Paper]:
        records = self._store.records
        return chain.from_iterable(
            [records.as_cited(row, paper, key) for key in keys.get(row, ())] or [paper]
            for row, paper in self._completed(self._papers.each(rows))
        )
