"""Escapes text for Markdown."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from paperreader.domain.highlights import Highlight
from paperreader.domain.passage import Passage
from paperreader.maths.in_text import in_dollars, rewritten
from paperreader.maths.line import UNSURE_MARK
from paperreader.maths.tex import checked
from paperreader.spans import Look, Span, one_line, printable

_LONGEST_EMPHASIS = 5000
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|$~]|&(?=#?\w+;)|^[#+=-]|(?<= )#(?=#*$)", re.MULTILINE)
_OBSIDIAN_SIGN = re.compile(
    r"(?<!\\)(?:#(?=\S)|%(?=%)|=(?==)|\^(?=[\w-]+$)|@|/(?=/)|:(?=//))|(?<=\w)\.(?=[^\W\d]{2})"
    r"|(?<=\\\\)[#@]|(?<=[wW]{3})\.",
    re.MULTILINE,
)
_NUMBERED = re.compile(r"^(\d{1,9})([.)])(?= |$)", re.MULTILINE)
# Each match ends at a "<" that Markdown would take for the start of HTML. At the start of a line
# that takes less than a whole tag.
_HTML_START = re.compile(
    r"^(?:[ \t>]|[-*+] |\d+[.)] )*+<(?=/?[A-Za-z][\w-]*+(?:[\s/>]|$))"
    r"|<(?=[!?]|/?[A-Za-z][\w-]*+(?:\s++[\w:.-]++(?:\s*=\s*[^\s\"'=<>`]++)?)*+\s*(?:/?>|=\s*[\"']))",
    re.MULTILINE,
)
_MARKDOWN_IN_MATHS = re.compile(r"<(?=\S)|\](?=[(\[])|\[(?=\[)")
# In these parts of a note, a backslash does not work as an escape.
_VERBATIM = re.compile(
    r"(?P<code>^(?P<fence>`{3,}+(?=[^`\n]*$)|~{3,}+)(?s:.*?)"
    r"(?:(?P<end>\n {0,3}(?P=fence)[`~]* *$)|\Z)"
    r"|(?<!`)(?P<ticks>`++)[^`\n]++(?P=ticks)(?!`)|\\.)"
    r"|(?P<maths>\$\$[^$`]++\$\$|\$(?!\s)[^$`\n]++(?<!\s)\$)",
    re.MULTILINE,
)


def escaped(text: str) -> str:
    """Escape text so that Markdown shows it as it is."""
    text = _MARKDOWN_SIGN.sub(lambda match: f"\\{match[0]}", printable(text))
    return _NUMBERED.sub(r"\1\\\2", text)


def inert(text: str) -> str:
    """Escape text also against what Obsidian adds: bare links, tags, comments and block ids."""
    return _OBSIDIAN_SIGN.sub(lambda match: f"\\{match[0]}", escaped(text))


def with_maths(source: str, escape: Callable[[str], str]) -> str:
    """Write text that has formulas between dollars. Its words go through `escape`."""
    return rewritten(source, escape, maths_in_markdown)


def maths_in_markdown(tex: str) -> str:
    """Put LaTeX between dollars. Spaces keep a viewer with no maths from seeing a tag or a link."""
    return in_dollars(_MARKDOWN_IN_MATHS.sub(r"\g<0> ", tex))


def passage_in_markdown(passage: Passage) -> str:
    """Write a passage with its bold, its italics and its formulas."""
    return "".join(
        _emphasised(part)
        if isinstance(part, Span)
        else maths_in_markdown(checked(part.tex)) + ("" if part.is_sure else escaped(UNSURE_MARK))
        for part in passage.parts()
    )


def _emphasised(span: Span) -> str:
    text, look = span
    sign = ("**" if Look.BOLD in look else "") + ("*" if Look.ITALIC in look else "")
    # Markdown reads a sign as emphasis only if a letter is next to it.
    is_emphasised = sign and len(text) < _LONGEST_EMPHASIS
    found = re.fullmatch(r"(?s)([\W_]*)(.*?)([\W_]*)", text) if is_emphasised else None
    if not (found and found[2]):
        return escaped(text)
    return f"{escaped(found[1])}{sign}{escaped(found[2])}{sign}{escaped(found[3])}"


def inert_link(url: str) -> str:
    """Return a URL with no sign that would end it in Markdown or HTML."""
    return quote(url, safe="/:?=&#%+,;@")


def own_markdown(note: str) -> str:
    """Return the user's note as the Markdown that it is, with its links, maths and code.

    Only HTML is disarmed, and a code block that is left open is closed.
    """
    text = printable(note)
    replacements = {found.end() - 1: "\\<" for found in _HTML_START.finditer(text)}
    closing = ""
    for part in _VERBATIM.finditer(text):
        for place in filter(replacements.__contains__, range(*part.span())):
            # In maths a space changes nothing, and no tag starts with one.
            replacements[place] = "< " if part["maths"] else "<"
        if part["fence"] and not part["end"]:
            closing = f"\n{part['fence']}"
    return re.sub("<", lambda sign: replacements.get(sign.start(), "<"), text) + closing


def highlight_blocks(highlight: Highlight) -> Iterator[str]:
    """Yield a highlight as a quotation, and then its comment."""
    words = with_maths(one_line(highlight.source), inert)
    yield f"> {words}{' ' if words else ''}({inert(highlight.place)})"
    if highlight.comment:  # It may have come with a PDF, so it is escaped too.
        yield "\n".join(inert(line.strip()) for line in printable(highlight.comment).split("\n"))


def highlight_item(highlight: Highlight) -> str:
    """Return a highlight with its comment, as one item of a list."""
    words = highlight.text and f"“{with_maths(one_line(highlight.source), escaped)}” "
    comment = highlight.comment and f" — {escaped(one_line(highlight.comment))}"
    return f"- {words}({escaped(highlight.place)}){comment}"
