"""RIS's names for the types and variables of a reference, and how it holds the user's marks."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

# The first of each list is the one that is written.
TYPES = {
    "article-journal": ["JOUR", "EJOUR", "JFULL", "ABST", "INPR"],
    "article-magazine": ["MGZN"],
    "article-newspaper": ["NEWS"],
    "paper-conference": ["CPAPER", "CONF"],
    "book": ["BOOK", "EBOOK", "EDBOOK", "SER"],
    "chapter": ["CHAP", "ECHAP", "ENCYC", "DICT"],
    "thesis": ["THES"],
    "report": ["RPRT", "GOVDOC"],
    "webpage": ["ELEC", "WEB", "BLOG"],
    "manuscript": ["MANSCPT", "UNPB"],
    "document": ["GEN"],
    "dataset": ["DATA"],
    "software": ["COMP"],
    "patent": ["PAT"],
    "standard": ["STAND"],
}
TAGS = {
    "title": ["TI", "T1"],
    "author": ["AU", "A1"],
    "editor": ["A2", "ED"],
    "translator": ["A4"],
    "container-title": ["T2", "JF", "JO", "BT", "JA", "J2", "C3"],
    "collection-title": ["T3"],
    "volume": ["VL"],
    "issue": ["IS"],
    "number": ["M1"],
    "page": ["SP", "EP", "C7"],
    "edition": ["ET"],
    "genre": ["M3"],
    "publisher": ["PB", "PU"],
    "publisher-place": ["CY", "PI", "PP"],
    "note": ["M2"],
    "issued": ["PY", "Y1", "DA"],
    "eprint": ["AN"],
    "ISBN": ["SN"],
    "ISSN": ["SN"],
    "language": ["LA"],
    "abstract": ["AB", "N2"],
    "keyword": ["KW"],
    "DOI": ["DO"],
    "URL": ["UR"],
    "accessed": ["Y2"],
}
# This matches a note that gives a paper's status, which is part of its citation.
STANDING = re.compile(r"(?:Submitted to|Presented at) [^\n]{1,80} \d{4}(?:; \w+|, [\w ]+ track)?")
_HTML_START = re.compile(r"<(?:p|div|h\d)[ >]")
_INLINE_TAG = re.compile(r"</?(?:span|strong|em|[biu]|code)(?: [^<>]*)?>")
_LINK = re.compile(r'<a (?:[\w-]+="[^"<>]*" )*href="(http[^"<>]*)"[^<>]*>([^<]*)</a>')
# How lists, tables and paragraphs are written in plain text. These are applied in order.
_LAYOUT = {
    r"</p>\s*(?=</(?:li|t[dh])>)": "",
    r"<li(?: [^<>]*)?>\s*": "- ",
    r"</t[dh]>\s*<t[dh](?: [^<>]*)?>\s*": " | ",
    r"<(?:[ou]l|table|tbody|tr|t[dh]|blockquote)(?: [^<>]*)?>\s*|</(?:tbody|t[dh])>\s*": "",
    r"(?:</(?:li|tr)>\s*)?(?:</(?:p|div|h\d|pre|blockquote|[ou]l|table)>\s*)+": "\n\n",
    r"<br ?/?>|</(?:li|tr)>\s*": "\n",
}
# Databases put these in a note by themselves.
_STAMP = re.compile(
    r"(?i)export date|cited by|times cited|L\d{6,}\s|doi: ?10\.|accession number|copyright -"
)
_CARRIED_MARK = re.compile(r'<div data-paperreader-(highlights|others)="([^"]*)">')


def _values(fields: Sequence[tuple[str, str]], wanted: str) -> list[str]:
    return [value for tag, value in fields if tag == wanted and value]


def notes_in(fields: Sequence[tuple[str, str]]) -> list[str]:
    """Return the user's notes. Beside a database's stamp, only those in HTML are the user's."""
    notes = [note for note in _values(fields, "N1") if not STANDING.fullmatch(note)]
    if any(map(_STAMP.match, notes)):
        notes = [
            note for note in notes if as_text(note) != note and not _STAMP.match(as_text(note))
        ]
    return notes + _values(fields, "RN")


def tags_in(fields: Sequence[tuple[str, str]]) -> list[str]:
    """Return the user's tags: the keywords that are labels too."""
    keywords = set(_values(fields, "KW"))
    return [label for label in _values(fields, "LB") if label in keywords]


def note_carrying(name: str, mark: Mapping[str, object], text: str) -> str:
    """RIS has no field for a highlight or a colleague's mark, so each becomes a note.

    A reference manager shows its `text`. Our import reads the mark from its attribute.
    """
    shown = html.escape(text, False).replace("\n", "<br/>")
    return f'<div data-paperreader-{name}="{html.escape(json.dumps(mark))}"><p>{shown}</p></div>'


def mark_carried_by(note: str) -> tuple[str, object] | None:
    """Return the name and the mark that `note_carrying` was given, if it wrote this note."""
    if found := _CARRIED_MARK.match(note):
        with suppress(ValueError, RecursionError):
            return found[1], json.loads(html.unescape(found[2]))
    return None


def as_one_line(note: str) -> str:
    """Write a note of several lines as HTML, as Zotero does, so that no line looks like a tag."""
    if note == " ".join(note.split()) and not _HTML_START.match(note):
        return note
    text = html.escape(note, False).replace("\n\n", "</p><p>").replace("\n", "<br/>")
    return f"<p>{text}</p>"


def as_text(note: str) -> str:
    """Return a note as plain text, converting it if it is HTML."""
    if not _HTML_START.match(note):
        return note
    note = _LINK.sub(_with_address, _INLINE_TAG.sub("", note))
    for tags, text in _LAYOUT.items():
        note = re.sub(tags, text, note)
    return html.unescape(re.sub(r"<[^<>]*>", "", note)).strip()


def _with_address(link: re.Match[str]) -> str:
    address, text = link.groups()
    return address if text in ("", address) else f"{text} ({address})"
