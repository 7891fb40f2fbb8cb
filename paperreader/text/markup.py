"""Converts the markup that authors type to styled text. What cannot be converted stays as typed."""

import re
from collections.abc import Iterator

from paperreader.maths.line import formula_spans
from paperreader.spans import Look, Span, joined, printable
from paperreader.text.emphasis import Delimiter, paired
from paperreader.text.scanner import Formula, scan

_MARKUP_SIGN = re.compile(r"[\\$`{*_<&~\[]|--|''")
# Some reference managers escape the backslash of a command, and leave no gap.
_ESCAPED_COMMAND = re.compile(r"(?<=\\)textbackslash(?=[a-zA-Z])")
_CLOSING_SIGN = re.compile(r"[}\]>^]")
_WHITESPACE = re.compile(r"\s(?:\s+|(?<! ))")
_LIST_ITEM = re.compile(r"(?:[-*•]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)])\s")


def parse(source: str) -> Iterator[Span | Formula]:
    """Yield prose and formulas in order, with emphasis applied."""
    pieces = scan(_ESCAPED_COMMAND.sub("", printable(source)))
    partners = paired(pieces)
    emphasis = Look.PLAIN
    for place, piece in enumerate(pieces):
        if not isinstance(piece, Delimiter):
            yield piece._replace(look=piece.look | emphasis) if emphasis else piece
        elif place in partners:
            emphasis ^= piece.adds
        else:
            yield Span(piece.text, piece.look | emphasis)


def render(source: str) -> list[Span]:
    """Return the text as styled spans. A newline in them starts a paragraph or a list item."""
    if not _MARKUP_SIGN.search(source):
        return [Span(text)] if (text := plain(source)) else []
    runs: list[tuple[list[str], Look]] = []
    for piece in parse(source):
        for span in [piece] if isinstance(piece, Span) else formula_spans(*piece):
            if runs and (runs[-1][1] == span.look or span.text == " "):
                runs[-1][0].append(span.text)
            elif span.text:
                runs.append(([span.text], span.look))
    spans: list[Span] = []
    for texts, look in runs:
        text = _WHITESPACE.sub(_gap, "".join(texts))
        if not spans or spans[-1].text[-1].isspace():
            text = text.lstrip(" " if spans else None)
        if text:
            spans.append(Span(text, look))
    if spans:
        spans[-1] = spans[-1]._replace(text=spans[-1].text.rstrip())
    return spans


def plain(source: str) -> str:
    if _MARKUP_SIGN.search(source):
        return joined(render(source)).strip()
    is_tidy = source.isprintable() and "  " not in source
    return (source if is_tidy else _WHITESPACE.sub(_gap, printable(source))).strip()


def is_prose(excerpt: str) -> bool:
    """Whether an excerpt has no markup, so that it can be shown as it is wherever it was cut."""
    return not _MARKUP_SIGN.search(excerpt) and not _CLOSING_SIGN.search(excerpt)


def plain_line(source: str) -> str:
    return plain(source).replace("\n\n", " ").replace("\n", " ")


def _gap(match: re.Match[str]) -> str:
    breaks = match[0].count("\n")
    if breaks and _LIST_ITEM.match(match.string, match.end()):
        return "\n"
    return "\n\n" if breaks > 1 else " "
