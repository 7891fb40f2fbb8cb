"""Checks the TeX in a user's own entries. It is kept unless it is unsafe or would not compile."""

import re
import unicodedata

from paperreader.cite.citation import Fields

# These commands use files or programs, or could spell such a command in another way.
_OUTSIDE = re.compile(
    r"\\(?:@*input\w*|include\w*|(?:sub)?import\w*|\w+input\w*|\w*IfFileExists|open(?:in|out)"
    r"|read(?:line)?|write|immediate|special|(?:direct|late)lua|lua\w+|ShellEscape|pdf\w+|catcode"
    r"|csname|scantokens|lowercase\s*\{\s*\\|makeatletter|ExplSyntaxOn|UseName|ExpandArgs"
    r"|cs(?:use|def)|usepackage|RequirePackage"
    r"|(?:begin|end)\s*\{\s*(?:\w*input\w*|filecontents|lua|document))"
    r"(?![a-zA-Z])|\^\^"
)
_PRINTED = {
    "title", "subtitle", "author", "editor", "journal", "journaltitle", "booktitle", "series",
    "publisher", "school", "institution", "organization", "howpublished", "address", "location",
    "note", "type",
}  # fmt: skip
# This matches text that needs no escape, and else the signs that would be an error.
_SIGN = re.compile(
    r"\\(?:url|href|path|nolinkurl|doi|ensuremath|cite\w*)\s*\{(?:[^{}]|\{[^{}]*\})*\}"
    r"|\\(?:url|path|verb)([^\w\s{]).*?\1|\\\(.*?\\\)|\\.|\$[^$]*\$|(?P<sign>[&%#_])"
)


def outside_command(tex: str) -> str:
    """Return the first command that could use a file or run a program, or ""."""
    match = _OUTSIDE.search(tex)
    return match[0] if match else ""


def with_signs_escaped(tag: str, value: str) -> str:
    """Escape the bare signs, such as &, in a printed field whose value is one text in braces."""
    is_one_text = value.startswith("{") and value.endswith("}") and " # " not in _outside(value)
    if tag not in _PRINTED or not is_one_text:
        return value
    return _SIGN.sub(lambda match: f"\\{match[0]}" if match["sign"] else match[0], value)


def _outside(value: str) -> str:
    """Return the text outside all braces. In a value joined with #, that is its abbreviations."""
    if "#" not in value:
        return ""
    depth, found = 0, []
    for part in re.split("([{}])", value):
        depth += (part == "{") - (part == "}")
        found += [part] if depth == 0 else []
    return "".join(found)


def beyond_pdflatex(fields: Fields) -> str:
    """Return the first few printed letters that are not Latin."""
    text = "".join(value for tag, value in fields if tag in _PRINTED and not value.isascii())
    letters = (c for c in text if c.isalpha() and "LATIN" not in unicodedata.name(c, ""))
    return "".join(list(dict.fromkeys(letters))[:6])
