"""A highlight. It holds its own words and context, so that it outlasts the text's layout."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from paperreader.maths.in_text import as_source, in_unicode
from paperreader.spans import one_line
from paperreader.text.folding import letters

GONE = "no longer in the text"
REWORDED = "worded differently now"


class Highlight(NamedTuple):
    """Some highlighted words of a paper, with the user's comment."""

    # From `name_for`. No two of one paper share it.
    name: str
    # Empty for a comment that a viewer put on a page with no text.
    text: str
    # Of the PDF, from 1; None in the abstract.
    page: int | None = None
    comment: str = ""
    # The letters and digits on either side.
    before: str = ""
    after: str = ""
    section: str = ""
    # How far into the text it is, which orders those of one page.
    offset: int = 0
    # GONE or REWORDED, once it has been looked for in today's text. It is never stored.
    trouble: str = ""
    # The number that is printed on its page, where that is known.
    page_label: str = ""
    # If it has formulas: its text with those as LaTeX, as `maths.in_text` reads it.
    with_maths: str = ""

    @property
    def source(self) -> str:
        """Its text, with any formulas as LaTeX between dollars."""
        return self.with_maths or as_source(self.text)

    @property
    def words(self) -> str:
        """Its text, with any formulas as they are read today."""
        return one_line(in_unicode(self.with_maths)) if self.with_maths else self.text

    def stored(self) -> dict[str, Any]:
        return {"text": "", **{name: value for name, value in self._asdict().items() if value}}

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "page": self.page,
            "page_label": self.page_label or None,
            "comment": self.comment or None,
        }

    def __str__(self) -> str:
        """Its words and place, with each line of its comment below."""
        comment = "".join(f"\n  {line}" for line in self.comment.splitlines())
        return f"{self.text and f'“{self.words}” '}({self.place}){comment}"

    @property
    def cited_page(self) -> str:
        """The page as a citation gives it: as printed, or else counted from the file's first."""
        return self.page_label or str(self.page or "")

    @property
    def place(self) -> str:
        """Where it is, as in "p. 5", with its trouble if it has any."""
        where = f"p. {self.cited_page}" if self.page else "abstract"
        return f"{where}; {self.trouble}" if self.trouble else where


def name_for(text: str, occurrence: int = 0) -> str:
    """Return a highlight's name, which is the same on any machine.

    `occurrence` counts the earlier places that have the same words.
    """
    return blake2b(f"{occurrence} {letters(text)}".encode(), digest_size=6).hexdigest()


def highlight_from(fields: Mapping[str, Any]) -> Highlight:
    """Read what `Highlight.stored` gave. Anything else raises TypeError."""
    highlight = Highlight(**fields)
    for name, value in fields.items():
        if type(value) is not (int if name in ("page", "offset") else str) or name == "trouble":
            raise TypeError(name)
    if not (highlight.name.isascii() and highlight.name.isalnum()):
        raise TypeError("name")
    return highlight


def in_order(highlights: Iterable[Highlight]) -> tuple[Highlight, ...]:
    return tuple(
        sorted(
            highlights,
            key=lambda highlight: (highlight.page or 0, highlight.offset, highlight.name),
        )
    )
