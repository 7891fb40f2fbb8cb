"""Reads one line of a list, without looking at its neighbours."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Literal

from paperreader.formats.headers import fields_by_header
from paperreader.formats.lists.bylines import byline
from paperreader.formats.lists.links import is_generic, is_scholarly
from paperreader.formats.lists.outline import Piece
from paperreader.formats.lists.titles import (
    Titled,
    is_title_case,
    title_in,
    undecorated,
    word_count,
)

LineRole = Literal["title", "field", "byline", "links", "text"]
_LABEL = re.compile(r"([^:：\[\]]{1,30}?) ?[:：](?!//)\s*")
_AS_FIELD = {
    "paper": "title", "论文": "title", "paper name": "title", "name": "", "topic": "",
    "category": "", "summary": "", "description": "", "score": "", "scores": "scores", "source": "",
    "status": "status", "published": "date", "publication": "venue", "pub": "venue",
    "conf": "venue", "accepted at": "venue", "accepted by": "venue",
    "accepted to": "venue", "published in": "venue", "published at": "venue",
}  # fmt: skip
_KEPT = (
    "title", "abstract", "authors", "venue", "year", "date", "decision", "area", "keywords",
    "rating", "tldr", "doi", "arxiv", "translated_title", "translated_abstract", "translated_tldr",
)  # fmt: skip
_ASIDE = re.compile(
    r"(?i)(?:institut|affiliat|organi[sz]ation|comment|remark|idea|why|takeaway|contribution|note"
    r"|link|url|code|github|project|pdf|tag|subject|categor|summary|description|机构|单位|简介)"
    r"(?:s|ions?|y|ies)?"
)
_VENUE_AFTER = re.compile(r"(?<=\w[a-z])(?<!\bet)\. [^.]{0,40}\d\d\W{0,8}$")
_DATE_AFTER = re.compile(r"\s[\W\d]{2,60}+$")
_FIELD_DESCRIPTION = re.compile(r"(?i)\b(?:of the paper|paper's|string|separated|list of)\b|论文的")
_REFERENCE_SIGN = re.compile(r'["“].{8,300}["”]|\[[A-Z](?:/OL)?\]|\. \(?\d{4}[a-z]?\)?\. \S+ \S+ ')
_LAST_NAME = re.compile(r" and [^,]+[,.] $")
_LONGEST_LABEL = 4


@dataclass(slots=True)
class ListLine:
    """One line of a list: its role, and the parts that were found in it."""

    role: LineRole
    # The text as written, with its emphasis. For a field, the label is left out.
    text: str = ""
    links: list[Piece] = field(default_factory=list)
    titled: Titled | None = None
    label: str = ""
    authors: Sequence[str] = ()

    @property
    def paper_links(self) -> list[Piece]:
        """Its links to a publisher, a conference or a preprint server."""
        return [link for link in self.links if is_scholarly(link.link)]


@lru_cache(maxsize=1024)
def field_named(label: str) -> str:
    """Return the header under which a label's value is read, or "" if the value is a remark."""
    label = undecorated(label).strip(" *.:：")
    if label.lower() in _AS_FIELD:
        return _AS_FIELD[label.lower()]
    fields = fields_by_header([label])
    if not fields and label.lower().endswith(" date"):
        return "date"
    return label if fields and fields[0][0] in _KEPT else ""


@lru_cache(maxsize=1024)
def field_of(label: str) -> str:
    """Return the field of a paper that a label names, or "" if it names none."""
    fields = fields_by_header([field_named(label)])
    return fields[0][0] if fields else ""


def describes_field(label: str, value: str) -> bool:
    """Whether a value only explains its label, as "Authors: all the authors" does in a template."""
    is_echo = label.lower().removesuffix("s") in value.lower() or _FIELD_DESCRIPTION.search(value)
    return (
        bool(field_of(value[:40]) or is_echo)
        and word_count(value) < 12
        and not is_title_case(value.partition(" ")[2] if value.isascii() else "")
    )


def label_of(text: str) -> str:
    """Return the few words before a colon at the start of the text, or ""."""
    match = _LABEL.match(undecorated(text[:80]))
    return match[1].strip() if match and len(match[1].split()) <= _LONGEST_LABEL else ""


def read_line(pieces: Sequence[Piece], repeated_labels: Container[str] = ()) -> ListLine:
    """Find a line's role and its parts. `repeated_labels` are prefixes that recur in the file."""
    text = "".join([piece.text for piece in pieces]).strip()
    links = _links(pieces)
    cited = [link for link in links if is_scholarly(link.link)]
    bare = undecorated(text).rstrip(" :：")
    if len(bare) < 40 and not cited and field_of(bare) not in ("", "title"):
        return ListLine("field", label=bare)
    if (label := label_of(text)) and (value := _value(pieces, label, repeated_labels)) is not None:
        titled = title_in(value, is_declared=True) if field_of(label) == "title" else None
        titled = None if titled and describes_field(label, titled.title) else titled
        return ListLine("title" if titled else "field", _written(value), links, titled, label)
    may_be_byline = all(map(is_generic, cited)) and not _shows_title(pieces, text, links)
    if may_be_byline and (names := _names_in(pieces)):
        return ListLine("byline", text, links, authors=names)
    if titled := title_in(pieces):
        return ListLine("title", _written(pieces), links, titled)
    are_only_links = links and _has_few_words(pieces)
    return ListLine("links" if are_only_links else "text", _written(pieces), links)


def _shows_title(pieces: Sequence[Piece], text: str, links: list[Piece]) -> bool:
    """Whether bold type, a year, a link or a reference's punctuation shows a title in the line."""
    bold = "".join(piece.text for piece in pieces if piece.bold)
    is_dated_title = re.match(r"[^,]*\((?:19|20)\d\d\),", text)
    is_linked_title = any(len(link.text.split()) > 3 for link in links[:1] if not is_generic(link))
    is_reference = _REFERENCE_SIGN.search(text[:5000])
    return bool(is_dated_title or is_linked_title or is_reference or _is_bold_title(bold, text))


def _is_bold_title(bold: str, text: str) -> bool:
    """Whether the bold part of a line is a title, and not one name in a list of authors."""
    if not bold:
        return False
    is_prominent = text.startswith(bold[:10].strip()) or len(bold.split()) > 3
    if is_prominent and not byline(bold, may_be_one=True):
        return True
    follows_names = _LAST_NAME.search(text.partition(bold)[0][-60:])
    return text.count(",") < 3 or bool(follows_names)


def _names_in(pieces: Sequence[Piece]) -> list[str]:
    """Return the authors, if the line has nothing else but links, a venue and a date."""
    words = [
        piece
        for piece in pieces
        if not (is_scholarly(piece.link) or (piece.link and is_generic(piece)))
    ]
    text, has_venue = _VENUE_AFTER.subn("", "".join(piece.text for piece in words))
    text = _DATE_AFTER.sub("", text)
    is_italic = all(piece.italic or not re.search(r"[^\W\d]", piece.text) for piece in words)
    return byline(text, may_be_one=is_italic or bool(has_venue and " and " in text))


def _has_few_words(pieces: Sequence[Piece]) -> bool:
    """Whether a line has little text outside its links."""
    return len("".join(piece.text for piece in pieces if not piece.link).split()) <= 12


def _links(pieces: Sequence[Piece]) -> list[Piece]:
    return [
        Piece("".join(piece.text for piece in same), link=link)
        for link, same in groupby(pieces, lambda piece: piece.link)
        if link
    ]


def _value(pieces: Sequence[Piece], label: str, repeated: Container[str]) -> list[Piece] | None:
    """Return what follows a label, or None if the label is really the start of a title."""
    place = next(n for n, piece in enumerate(pieces) if re.search("[:：]", piece.text))
    head = pieces[place]
    rest = re.split("[:：]", head.text, maxsplit=1)[1]
    value = [head._replace(text=rest), *pieces[place + 1 :]]
    is_one_span = (head.bold or head.link) and len(rest.split()) > 1
    if head.link == head.text or (is_one_span and field_of(label) != "title"):
        return None
    has_button = any(is_scholarly(piece.link) and is_generic(piece) for piece in value)
    is_acronym = label.isupper() and has_button and label not in repeated
    if is_acronym and field_of(label) not in ("title", "authors") and word_count(rest) > 4:
        return None
    is_named = label in repeated or label.lower() in _AS_FIELD or field_named(label)
    return value if is_named or _labels_remark(label, rest) else None


def _labels_remark(label: str, rest: str) -> bool:
    """Whether a label such as "Key idea" starts a remark, and not a title with a subtitle."""
    is_subtitled = " " in label and word_count(rest) > 4 and is_title_case(rest)
    is_generic_label = re.fullmatch(r"\D+ \D+", label) and is_generic(Piece(label))
    is_aside = _ASIDE.fullmatch(label.split()[-1]) or is_generic_label
    return bool(is_aside) and not label.isupper() and not is_subtitled


def _written(pieces: Sequence[Piece]) -> str:
    """Return the pieces as Markdown. Emphasis is dropped if different kinds of it touch."""
    parts = []
    looks = [piece[1:3] for piece in pieces]
    is_tangled = any(any(look) and any(other) and look != other for look, other in pairwise(looks))
    for text, bold, italic, link in pieces:
        sign = ("**" if bold else "") + ("*" if italic else "")
        if link and not is_generic(Piece(text, link=link)) and link.startswith("http"):
            text = f"[{text}]({link})"
        parts.append(
            re.sub(r"(?s)\S.*\S|\S", rf"{sign}\g<0>{sign}", text)
            if sign and not is_tangled
            else text
        )
    return "".join(parts).strip()
