"""Parses Markdown, with any HTML in it, into a tree of lines under headings and list items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_inline_dollar

from paperreader.formats import limits

NodeKind = Literal["top", "heading", "line", "item", "details", "table", "row", "cell", "rule"]
_CONTAINERS: dict[str, NodeKind] = {
    "li": "item", "details": "details", "table": "table", "tr": "row", "td": "cell", "th": "cell",
}  # fmt: skip
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "ul", "ol", "blockquote", "summary", "center", "dt", "dd", *_HEADINGS}
_LOOKS = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic"}
_HIDDEN = {"script", "style", "pre", "sup", "button"}
# Any other tag is text, as <think> is in a title.
_TAG = re.compile(
    rf"<!--|</?(?:{'|'.join((*_CONTAINERS, *_BLOCKS, *_LOOKS, *_HIDDEN))}|a|br|hr|img|span|font|sub"
    r"|u|code|kbd|ins|small|mark|picture|source|thead|tbody)(?=[\s/>])",
    re.IGNORECASE,
)
_URL = re.compile(
    r"((?:https?://|\b(?:www\.)?(?:arxiv\.org|openreview\.net|doi\.org)/)[^\s<>\"，。；（）、]+"
    r"|(?i:\barxiv: ?)\d{4}\.\d{4,5}(?:v\d+)?|(?i:\bdoi: ?)?\b10\.\d{4,9}/[^\s<>\"，。；]+"
    r"|^\d\d[01]\d\.\d{4,5}(?:v\d+)?(?!\S))"
)
# These escapes are kept because they mean something in TeX, as which the text is rendered later.
_KEPT_ESCAPES = "%&_{}$*\\,;\"'^~`="
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w -]+:.*\n|\s+.*\n){1,60}?---\n")
_DATED_TAG = re.compile(r"(?:[A-Za-z&-]{2,12} ?)?(?:(?:19|20)\d\d|['’]\d\d)(?: [A-Za-z]{2,10})?")
_UNFINISHED = re.compile(r"(?:,| (?:an?|the|and|or|of|with|to|is|are))$")
_MARKER = re.compile(r"\s*(?:[-*+•·▪◦]|\d{1,5}[.)、．])\s+")


class Piece(NamedTuple):
    """A stretch of text with one style and at most one link."""

    text: str
    bold: bool = False
    italic: bool = False
    link: str = ""


@dataclass(slots=True)
class Element:
    """A node of the outline, such as a heading, a list item or a line.

    `line` is its line number.
    """

    kind: NodeKind
    line: int
    pieces: list[Piece] = field(default_factory=list)
    children: list["Element"] = field(default_factory=list)
    level: int = 0
    # True if it is in the same paragraph as the line before it.
    is_attached: bool = False

    @property
    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces]).strip()


def plain_outline(text: str) -> Element:
    """Return the outline of plain text: a flat list of its lines."""
    top, is_attached = Element("top", 0), False
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            marker = _MARKER.match(line)
            pieces = list(_linked(Piece(line[marker.end() if marker else 0 :].strip())))
            kind: NodeKind = "item" if marker else "line"
            top.children.append(Element(kind, number, pieces, is_attached=is_attached))
        is_attached = bool(line.strip())
    return top


def markdown_outline(text: str) -> Element:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING * 3}).enable("table")
    parser.inline.ruler.before("escape", "math", math_inline_dollar(False, False))
    # People indent freely, so indented text is not code. Lines are parsed one by one to save
    # memory.
    parser.disable(["code", "text_join"]).core.ruler.disable("inline")
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[assignment]
    references: dict[str, object] = {}
    builder = _Builder()
    text = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    limits.check_brackets(text)
    tokens = parser.parse(text, references)[::-1]
    while tokens:
        token = tokens.pop()
        builder.line = token.map[0] + 1 if token.map else builder.line
        if token.type == "inline":
            builder.add_all(parser.inline.parse(token.content, parser, references, []))
        elif token.type == "html_block":
            builder.add_html_block(token.content, parser, references)
        else:
            builder.add_all([token])
    builder.end_line()
    return builder.top


def _linked(piece: Piece) -> Iterator[Piece]:
    """Split a piece so that its bare addresses and ids become links."""
    for place, part in enumerate([piece.text] if piece.link else _URL.split(piece.text)):
        link = part.rstrip(".,;:!?'*]}") if place % 2 else ""
        if link.count(")") > link.count("("):
            link = link[: link.rindex(")")]
        if link:
            yield piece._replace(text=link, link=link)
        if part[len(link) :]:
            yield piece._replace(text=part[len(link) :])


class _Builder(HTMLParser):
    """Builds the outline from Markdown tokens and HTML tags, which share the same handlers."""

    def __init__(self) -> None:
        super().__init__()
        self.top = Element("top", 0)
        self.line = 1
        self._open = [self.top]
        self._pieces: list[Piece] = []
        self._look = Piece("")
        self._level = 0
        self._is_attached = False
        self._hidden_by = ""

    def add_all(self, tokens: list[Token]) -> None:
        for place, token in enumerate(tokens):
            if token.type == "softbreak" and self._runs_on(tokens[place + 1 : place + 2]):
                self.handle_data(" ")
            elif token.tag == "br":
                self.end_line()
            elif token.type == "html_inline" and _TAG.match(token.content):
                self.feed(token.content)
            elif token.nesting < 0:
                self.handle_endtag(token.tag)
            elif token.nesting or token.type == "hr":
                self.handle_starttag(token.tag, [("href", str(token.attrs.get("href", "")))])
            elif token.type == "code_inline" and self._is_tag(token.content):
                # Treat it like any other tag beside a title.
                self.handle_data(f"({token.content})")
            elif token.type not in ("image", "fence"):
                self.handle_data(_source(token))

    def add_html_block(self, html: str, parser: MarkdownIt, references: dict[str, object]) -> None:
        """Add a block of HTML. People write Markdown inside these too, so it is parsed."""
        if re.match(r"(?i)\s*<(?:!--|script|style|pre)", html):
            return
        for line in re.split(r"\n(?![^<>]{0,2000}>)", html):
            if marker := _MARKER.match(line):
                self.handle_starttag("li", [])
            rest = line[marker.end() if marker else 0 :]
            self.add_all(parser.inline.parse(rest, parser, references, []))
            self.handle_endtag("li") if marker else self.handle_data(" ")
            self.line += 1
        self.handle_endtag("p")

    def _is_tag(self, code: str) -> bool:
        """Whether inline code such as `ICML 2021` is a tag, and not part of a title."""
        before = self._pieces[-1].text[-12:] if self._pieces else ""
        is_within = self._look != Piece("") or re.search(r"\b(?:[a-z]{1,4}|[Tt]he|An?) $", before)
        return bool(_DATED_TAG.fullmatch(code)) and not is_within

    def _runs_on(self, following: list[Token]) -> bool:
        """Whether a line break only wraps a line that continues."""
        if self._look != Piece(""):
            return True
        start = next((token.content for token in following if token.type == "text"), "")
        last = self._pieces[-1] if self._pieces else Piece("")
        is_lower = start[:1].islower() and not re.match(r"\S*(?::|[A-Z])", start)
        return is_lower or bool(following and _UNFINISHED.search(last.text[-8:]))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _LOOKS:
            self._set_look(tag, True)
        elif tag == "a":
            self._look = self._look._replace(link=dict(attrs).get("href") or "")
            self._pieces.append(self._look)  # keep the link even if it has only a picture
        elif tag in _HIDDEN:
            self._hidden_by = tag
        elif tag == "br":
            self.end_line()
        elif tag in _BLOCKS or tag in _CONTAINERS or tag == "hr":
            self._end_block()
            self._level = _HEADINGS.get(tag, 0)
            if tag == "hr":
                self._open[-1].children.append(Element("rule", self.line))
            elif tag in _CONTAINERS:
                self._open_container(_CONTAINERS[tag])

    def handle_endtag(self, tag: str) -> None:
        if tag in _LOOKS:
            self._set_look(tag, False)
        elif tag == "a":
            self._look = self._look._replace(link="")
        elif tag == self._hidden_by:
            self._hidden_by = ""
        elif tag in _BLOCKS or tag in _CONTAINERS:
            self._end_block()
            if tag in _CONTAINERS:
                self._close(_CONTAINERS[tag])

    def handle_data(self, data: str) -> None:
        if self._hidden_by or not data:
            return
        if self._pieces and self._pieces[-1][1:] == self._look[1:]:
            data = self._pieces.pop().text + data
        if len(data) > limits.FIELD_CHARACTERS:
            raise limits.too_long(f"line {self.line}")
        self._pieces.append(self._look._replace(text=data))

    def end_line(self) -> None:
        pieces = [part for piece in self._pieces for part in ([*_linked(piece)] or [piece])]
        self._pieces = []
        if not any(piece.text.strip() or piece.link for piece in pieces):
            return
        parent = self._open[-1]
        if parent.kind in ("item", "details") and not (parent.pieces or parent.children):
            parent.pieces = pieces
        elif self._level:
            while self._open[-1].kind == "heading" and self._open[-1].level >= self._level:
                self._open.pop()
            self._push(Element("heading", self.line, pieces, level=self._level))
            self._level = 0
        else:
            parent.children.append(
                Element("line", self.line, pieces, is_attached=self._is_attached)
            )
        self._is_attached = True

    def _end_block(self) -> None:
        self.end_line()
        self._look = Piece("")
        self._is_attached = False
        self._hidden_by = ""

    def _set_look(self, tag: str, on: bool) -> None:
        look = self._look
        self._look = look._replace(bold=on) if _LOOKS[tag] == "bold" else look._replace(italic=on)

    def _open_container(self, kind: NodeKind) -> None:
        # HTML may leave these open, and lists of papers often forget to close <details>.
        if kind in ("cell", "details") and self._open[-1].kind == kind:
            self._open.pop()
        elif kind == "row" and self._open[-1].kind in ("row", "cell"):
            self._close("row")
        self._push(Element(kind, self.line))

    def _push(self, node: Element) -> None:
        if len(self._open) > limits.NESTING:
            raise limits.too_deep()
        self._open[-1].children.append(node)
        self._open.append(node)

    def _close(self, kind: NodeKind) -> None:
        places = [place for place, node in enumerate(self._open) if node.kind == kind]
        del self._open[places[-1] if places else len(self._open) :]


def _source(token: Token) -> str:
    if token.type == "math_inline":
        return f"${token.content}$"
    is_tex = token.info == "escape" and token.content in _KEPT_ESCAPES
    return token.markup if is_tex else token.content
