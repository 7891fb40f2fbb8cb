"""Citing and exporting. A key that leaves the program is noted, so that it keeps its paper."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from paperreader.cite import styles
from paperreader.cite.citation import Citation, Warn
from paperreader.cite.sharing import Sharing
from paperreader.domain.highlights import Highlight
from paperreader.domain.paper import Paper
from paperreader.library.citing.bib_links import BibLinks
from paperreader.library.citing.keyed import under_key
from paperreader.library.pdf_files import Completion
from paperreader.search.query import parse_query, tags_asked_for
from paperreader.store.database import Database
from paperreader.store.keys import Keys, Use
from paperreader.store.papers import Papers
from paperreader.store.preferences import Preferences
from paperreader.store.touched import note_asked_for


def sharing_for(query: str, notes: bool | None) -> Sharing:
    """Return what an export of this query's papers may show."""
    return Sharing(notes, tags_asked_for(parse_query(query)))


class Citations:
    def __init__(self, database: Database, links: BibLinks, completed: Completion) -> None:
        self._database, self._links, self._completed = database, links, completed
        self._papers, self._keys = Papers(database), Keys(database)
        self._preferences = Preferences(database)

    @property
    def style(self) -> str:
        """The style that the user last chose in the reader."""
        return str(self._preferences.get("style", "bibtex"))

    def choose_style(self, name: str) -> None:
        self._preferences.set("style", name)

    def preview(self, rows: Sequence[int], style: str) -> Citation:
        return styles.write(self._each(rows, {}), styles.style_named(style))

    def cite(self, rows: Sequence[int], style: str, names: Sequence[str] = ()) -> Citation:
        """A paper that has several keys is cited by the one among `names`."""
        chosen = styles.style_named(style)
        self._links.clear_keys(rows, Use.CITED)
        asked = {name.strip().lower() for name in names}
        others = self._keys.others(rows)
        keys = {
            row: [key for key in own if key.lower() in asked][:1] for row, own in others.items()
        }
        for row, own in keys.items():
            for key in own:
                self._keys.choose(row, key, Use.CITED)
        return styles.write(self._each(rows, keys), chosen)

    def quote(self, row: int, highlight: Highlight, style: str) -> Citation:
        from paperreader.cite.quotation import quotation

        self._links.clear_keys([row], Use.CITED)
        return quotation(self._papers.one(row), highlight, style)

    def export(
        self, rows: Sequence[int], name: str, warn: Warn, sharing: Sharing
    ) -> Iterator[bytes]:
        """Yield the text in pieces, with a newline at its end."""
        style = styles.style_named(name, exporting=True)
        if style in styles.LISTINGS.values():
            self._links.clear_keys(rows, Use.LISTED)
            if name.lower() in styles.HANDOUTS:
                self.keep_handed_out(rows)
        else:
            self._links.clear_keys(rows, Use.FIXED)
            self._keys.hand_out(self._keys.selection_among(rows), Use.CITED)
        keys = self._keys.others(rows) if style.suffix == ".bib" else {}
        for row, others in keys.items():
            keys[row] = [self._keys.current(row), *others]
            warn(f"{' and '.join(keys[row])} are one paper. It has an entry under each key.")
        piece = "\n"
        for piece in filter(None, styles.pieces(self._each(rows, keys), style, warn, sharing)):
            yield piece.encode()
        yield b"" if piece.endswith("\n") else b"\n"

    def keep_handed_out(self, rows: Sequence[int]) -> None:
        """Note that these papers are in a hand-out, so that they stay in the library."""
        note_asked_for(self._database, self._keys.selection_among(rows))

    def _each(self, rows: Sequence[int], keys: Mapping[int, Sequence[str]]) -> Iterator[Paper]:
        return chain.from_iterable(
            [under_key(self._database, row, paper, key) for key in keys.get(row, ())] or [paper]
            for row, paper in self._completed(self._papers.each(rows))
        )
