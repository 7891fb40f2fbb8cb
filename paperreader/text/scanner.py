"""Scans text that mixes LaTeX, Markdown and HTML in one pass. None of them has to be valid."""

import html
import re
from typing import NamedTuple

from paperreader.maths import symbols
from paperreader.maths.line import scripted
from paperreader.maths.tree import ARGUMENT_COUNTS, MAX_DEPTH, Node, parse_formula
from paperreader.spans import Look, Span, joined, printable
from paperreader.text.emphasis import Delimiter, delimiter_at


class Formula(NamedTuple):
    """A parsed formula, with the style of the text around it."""

    tree: Node
    look: Look


Scanned = Span | Formula | Delimiter

URL = (
    r"(?:https?://|www\.|github\.com/)"
    r"""(?:[^\s<>{}"`$\\*\[\]\u2013\u2014\u3000-\uffef]|\\[_%&#~])++"""
)
_TOKEN = re.compile(
    rf"""(?=[hwg\[`$\\{{}}*_<&'~^-])(?:
      (?P<url>\b{URL})
    | (?P<link>\[(?P<label>[^\[\]\n]{{1,300}}+)\]\((?P<target>https?://[^\s()]{{1,500}}+)\))
    | (?P<quote>``|''|`(?=\w[^`\n]{{0,200}}?'(?!\w)(?![^`\n]{{0,40}}`\W)))
    | (?P<code>`(?P<code_text>[^`\n]{{1,200}}+)`)
    | (?P<display>\$\$(?P<doubled>[^$]++)\$\$
        | \\\((?P<round>(?:[^\\]|\\[^()])++)\\\)
        | \\\[(?=[^\[\]]{{0,200}}?(?:[=^]|\\[a-z]))(?P<square>(?:[^\\]|\\[^\[\]])++)\\\])
    | (?P<escaped>\\\$(?P<overescaped>(?=[^$ ]{{0,40}}\\[a-z])[^$]{{1,80}}?)\\\$)
    | (?P<dollar>\$(?P<inline>
        (?:\\text[a-z]*\{{[^{{}}$]*+\$[^$]{{1,80}}+\$(?=[^{{}}$]*+\}})|[^$\\]|\\.)++)\$)
    | (?P<command>\\(?:[a-zA-Z]+|.))
    | (?P<group>\{{)
    | (?P<script>[\^_](?=\{{))
    | (?P<emphasis>\*++|_++|</?(?:i|b|u|em|strong|code)>)
    | (?P<tag><(?P<small>su[bp])>(?P<small_text>[^<]{{1,80}}+)</su[bp]>|<br\ ?/?>|</?p>)
    | (?P<entity>&(?:amp;)?(?:[a-zA-Z]{{2,10}}\d?|\#\d{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}});)
    | (?P<dash>(?<!-)(?:---(?!-)|(?<=\S)--(?![->])|--(?=\s)))
    | (?P<tie>(?<=[^\W\d]|[.,}}])~(?=[^\s\d/])|(?<=[a-z.])~(?=\d+\b(?!%)))
    )""",
    re.VERBOSE | re.DOTALL,
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_OPTION = re.compile(r"\*?(?:\[[^\[\]]{0,80}\]){0,2}(?=\{)")
_ACCENTED_LETTER = re.compile(r"\{?(\\[ij]\b|[a-zA-Z])")
_INNER_CLOSER = re.compile(r"\w[^*]{0,200}+(\*\*?)(?!\*)")
_TEX_SIGN = re.compile(r"\\[a-zA-Z]|[\^_=]")
_FORMULA_GROUPS = ("inline", "doubled", "round", "square", "overescaped")
_QUOTES = {"``": "“", "''": "”", "`": "‘"}
# For each command: how many arguments to skip, and the text before and after its last argument.
_WRAPPERS = {
    "footnote": (0, " (", ")"), "textcolor": (1, "", ""), "colorbox": (1, "", ""),
    "hyperref": (0, "", ""), "keywords": (0, "Keywords: ", ""),
    **dict.fromkeys(["enquote", "mkbibquote"], (0, "“", "”")),
    **dict.fromkeys(["mkbibemph", "mkbibitalic", "mkbibbold", "NoCaseChange"], (0, "", "")),
    "mkbibparens": (0, "(", ")"), "mkbibbrackets": (0, "[", "]"),
    **dict.fromkeys(["cite", "citep", "citet", "citealp", "ref", "cref", "eqref"], (0, "[", "]")),
}  # fmt: skip
_UNSEEN = {"begin", "end", "label", "color", "vspace", "hspace", "noopsort", "noop", "SortNoop"}


def scan(text: str) -> list[Scanned]:
    scanner = _Scanner(text)
    scanner.read(0, len(text), Look.PLAIN, 0)
    return scanner.pieces


def trimmed_url(url: str) -> str:
    """Remove the punctuation of the surrounding sentence from the end of a link."""
    url = url.rstrip(".,;:!?'_”’")
    unopened = url.count(")") - url.count("(")
    while unopened > 0 and url.endswith(")"):
        url, unopened = url[:-1].rstrip(".,;"), unopened - 1
    return url


def _closing_braces(text: str) -> dict[int, int]:
    closers, opened = {}, []
    for match in _BRACE.finditer(text):
        if match[0] == "{":
            opened.append(match.start())
        elif match[0] == "}" and opened:
            closers[opened.pop()] = match.start()
    return closers


def _is_money(match: re.Match[str]) -> bool:
    """Whether two dollar signs are currency, not the ends of a formula."""
    inside, text = match["inline"], match.string
    before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    loose_end = inside[-1] in " \n(~" or after.isdigit()
    is_prose = re.search(r"(?:^|\s)[a-z]{2,20} [a-z]{2,20}[ ,.]", inside) is not None
    if inside[0].isdigit() or (before.isdigit() and inside[0] in " ,.)/"):
        return (loose_end or before.isdigit()) and (is_prose or not _TEX_SIGN.search(inside))
    return loose_end and is_prose and not _TEX_SIGN.search(inside)


class _Scanner:
    def __init__(self, text: str) -> None:
        self.pieces: list[Scanned] = []
        self._text = text
        self._closers = _closing_braces(text) if "{" in text else {}

    def read(self, at: int, end: int, look: Look, depth: int) -> None:
        while depth < MAX_DEPTH and (match := _TOKEN.search(self._text, at, end)):
            self._add(self._text[at : match.start()], look)
            if match.lastgroup == "command" and match[0][1:] in symbols.SWITCHES:
                look |= symbols.SWITCHES[match[0][1:]]
                opens_group = self._text[match.start() - 1 : match.start()] == "{"
                at = match.end() + (opens_group and self._text.startswith(" ", match.end(), end))
            elif match.lastgroup == "command":
                at = self._command(match, end, look, depth + 1)
            elif match.lastgroup in ("group", "script", "link"):
                at = self._nested(match, end, look, depth + 1)
            else:
                at = self._token(match, look)
        self._add(self._text[at:end], look)

    def _add(self, text: str, look: Look) -> None:
        if text:
            self.pieces.append(Span(text, look))

    def _add_link(self, url: str, look: Look) -> None:
        self._add(
            re.sub(r"\\([_%&#~])", r"\1", url.strip()).replace("&amp;", "&"), look | Look.LINK
        )

    def _token(self, match: re.Match[str], look: Look) -> int:
        kind, text = match.lastgroup, match[0]
        if kind == "url":
            url = trimmed_url(text)
            self._add_link(url, look)
            return match.start() + len(url)
        if kind == "dollar" and _is_money(match):
            self._add("$", look)
            return match.start() + 1
        if kind in ("dollar", "display", "escaped"):
            source = next(filter(None, match.group(*_FORMULA_GROUPS)))
            self.pieces.append(Formula(parse_formula(source), look))
        elif text == "***" and (inner := _INNER_CLOSER.match(self._text, match.end())):
            # `***Dro**pping*` opens two kinds of emphasis that close apart.
            marks = [("*", Look.ITALIC), ("**", Look.BOLD)][:: 1 if inner[1] == "**" else -1]
            self.pieces += [Delimiter(mark, look, adds, True, False) for mark, adds in marks]
        elif kind == "emphasis":
            self.pieces.append(delimiter_at(match, look))
        elif kind == "code":
            self._add(match["code_text"], look | Look.CODE)
        else:
            self._add(_replacement(match), look)
        return match.end()

    def _nested(self, match: re.Match[str], end: int, look: Look, depth: int) -> int:
        text, start = self._text, match.start()
        if match.lastgroup == "link":
            self._labelled_link(match.span("label"), match["target"], look, depth)
            return match.end()
        groups = self._groups(start if match[0] == "{" else start + 1, end, 1)
        if groups and match.lastgroup == "script":
            return self._formula(start, groups[0][1] + 1, look)
        if groups:
            first, last = groups[0]
            inside_word = text[start - 1 : start].isalpha() or text[last + 1 : last + 2].isalpha()
            # Other braces are the author's own, as in "labels in {0, 1}".
            if first == last or text[first] in "\\$" or inside_word:
                self.read(first, last, look, depth)
                return last + 1
        self._add(match[0], look)
        return match.end()

    def _groups(self, at: int, end: int, count: int) -> list[tuple[int, int]]:
        """Return the inner ranges of `count` brace groups in a row, or [] if any is missing."""
        groups = []
        for _ in range(count):
            at += self._text.startswith(" {", at, end)
            if self._closers.get(at, end) >= end:
                return []
            groups.append((at + 1, self._closers[at]))
            at = self._closers[at] + 1
        return groups

    def _formula(self, start: int, end: int, look: Look) -> int:
        self.pieces.append(Formula(parse_formula(self._text[start:end]), look))
        return end

    def _labelled_link(self, label: tuple[int, int], url: str, look: Look, depth: int) -> None:
        first_piece = len(self.pieces)
        self.read(*label, look, depth)
        shown = joined(piece for piece in self.pieces[first_piece:] if isinstance(piece, Span))
        if "/" in shown and url.replace("\\", "").rstrip("/").endswith(shown.strip(" /.")):
            del self.pieces[first_piece:]
            self._add_link(url, look)
        else:
            self._add(" (", look)
            self._add_link(url, look)
            self._add(")", look)

    def _command(self, match: re.Match[str], end: int, look: Look, depth: int) -> int:
        name, at = match[0][1:], match.end()
        option = _OPTION.match(self._text, at, end)
        after = self._with_arguments(name, option.end() if option else at, end, look, depth)
        if after is not None:
            return after
        if name in symbols.ACCENTS and (after := self._accent(name, at, end, look)):
            return after
        if groups := self._groups(at, end, ARGUMENT_COUNTS.get(name, 0)):
            return self._formula(match.start(), groups[-1][1] + 1, look)
        return self._bare_command(name, at, end, look, depth)

    def _with_arguments(self, name: str, at: int, end: int, look: Look, depth: int) -> int | None:
        skipped, opening, closing = _WRAPPERS.get(name, (0, "", ""))
        is_link = name in ("href", "hyperlink")
        groups = self._groups(at, end, 2 if is_link else skipped + 1)
        if not groups:
            return None
        first, last = groups[-1]
        if is_link:
            self._labelled_link(groups[1], self._text[slice(*groups[0])], look, depth)
        elif name in ("url", "path"):
            self._add_link(self._text[first:last], look)
        elif name in ("textsuperscript", "textsubscript"):
            mark = "^" if name == "textsuperscript" else "_"
            self.pieces.append(Formula(parse_formula(f"{mark}{{{self._text[first:last]}}}"), look))
        elif name in symbols.TEXT_LOOKS or name in _WRAPPERS:
            self._add(opening, look)
            self.read(first, last, look | symbols.TEXT_LOOKS.get(name, Look.PLAIN), depth)
            self._add(closing, look)
        elif name not in _UNSEEN:
            return None
        return last + 1

    def _accent(self, name: str, at: int, end: int, look: Look) -> int | None:
        at += name.isalpha() and self._text.startswith(" ", at, end)
        letter = _ACCENTED_LETTER.match(self._text, at, end)
        if not letter or letter[0].startswith("{"):
            return None
        in_word = (
            self._text[at - 4 : at - 3].strip()
            or self._text[letter.end() : letter.end() + 1].isalpha()
        )
        if name.isalpha() and not in_word:
            return None  # A lone `\d x` is an author's own macro, not a dot below.
        self._add(symbols.accented(letter[1][-1], symbols.ACCENTS[name]), look)
        return letter.end()

    def _bare_command(self, name: str, at: int, end: int, look: Look, depth: int) -> int:
        text = name if name in symbols.FUNCTIONS else symbols.symbol(name)
        if name == "item":
            text = "\n• "
        if text is not None:
            self._add(text, look)
            # In `\L ojasiewicz` the space only ends the command's name.
            is_letter = len(name) <= 2 and len(text) == 1 and text.isalpha() and text < "\u0370"
            return at + (is_letter and self._text.startswith(" ", at, end))
        if name in symbols.TEXT_LOOKS and self._text.startswith("{", at, end):
            return at + 1  # Its brace is never closed.
        self._add("\\" + name, look)
        if self._closers.get(at, end) < end and self._closers[at] > at + 1:
            self._add("{", look)
            self.read(at + 1, self._closers[at], look, depth)
            return self._closers[at]
        return at


def _replacement(match: re.Match[str]) -> str:
    text = match[0]
    if match.lastgroup == "entity":
        return printable(html.unescape(html.unescape(text)))
    if match["small"]:
        return scripted(match["small_text"], "^" if match["small"] == "sup" else "_")
    if match.lastgroup == "tag":
        return "\n\n"
    return {"--": "–", "---": "—", "~": " ", **_QUOTES}[text]
