"""Moving through the text of a TeX file: from command to command, and over their arguments."""

import re
from functools import cached_property

from paperreader.formats.manuscripts.manuscript import Place

_COMMAND = re.compile(r"\\(?:([a-zA-Z@]+)\*?|.)", re.DOTALL)
# An empty line ends a paragraph, and so also the arguments of a command.
_SPACE = re.compile(r"[ \t]*(?:\n[ \t]*)?")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_CLOSING = {"[": "]", "(": ")", "<": ">"}
_LONGEST_OPTION = 1000
_VERBATIM = r"(?:[vV]erbatim|lstlisting|minted|comment|filecontents|CCSXML)\*?"
_NOT_READ = re.compile(
    rf"\\begin\s*\{{({_VERBATIM})\}}(?s:.*?)(?:\\end\s*\{{\1\}}|\Z)"
    r"|\\(?:verb\*?|lstinline)([^a-zA-Z\s{\[]).{0,500}?\2"
    # A percent sign starts no comment in a link, or after a backslash.
    r"|(?P<kept>\\(?:url|href)\{[^{}\n]{0,2000}\}|\\.)"
    r"|%.*"
)


def without_comments(source: str) -> str:
    """Remove comments and verbatim text. Every line keeps its number."""

    def kept(match: re.Match[str]) -> str:
        return match["kept"] or "\n" * match[0].count("\n")

    return _NOT_READ.sub(kept, source)


class Cursor:
    """A position in the text of a file, or in what a macro expands to."""

    def __init__(self, text: str, place: Place, is_file: bool = True) -> None:
        """`place` is where the text starts. All of a macro's text is at the line that uses it."""
        self._text = text
        self._position = 0
        self._place = place
        self._counted = 0 if is_file else len(text)

    def place(self) -> Place:
        path, line = self._place
        self._place = Place(path, line + self._text.count("\n", self._counted, self._position))
        self._counted = max(self._counted, self._position)
        return self._place

    @property
    def is_at_end(self) -> bool:
        return self._position >= len(self._text)

    def skip_rest(self) -> None:
        self._position = len(self._text)

    def next_command(self) -> tuple[str, str]:
        """Move past the next command. Return the text before it, and its name or ""."""
        match, start = _COMMAND.search(self._text, self._position), self._position
        self._position = match.end() if match else len(self._text)
        if match and match[1]:
            return self._text[start : match.start()], match[1]
        return self._text[start : self._position], ""

    def take(self, pattern: str) -> str | None:
        """Move past this pattern, if it comes next, and return what it matched."""
        if match := re.compile(pattern).match(self._text, self._next()):
            self._position = match.end()
        return match[0] if match else None

    def is_before(self, characters: str) -> bool:
        return self._text.startswith(tuple(characters), self._next())

    def argument(self) -> str | None:
        """Move past the group in braces that comes next, if one does, and return its content."""
        start = self._next()
        if (end := self._group_ends.get(start)) is None:
            return None
        self._position = end + 1
        return self._text[start + 1 : end]

    def option(self, openers: str = "[") -> str | None:
        """The same for an optional argument, in one of these kinds of brackets."""
        if not self.is_before(openers):
            return None
        start = end = self._next()
        while (end := self._group_ends.get(end, end) + 1) < min(
            len(self._text), start + _LONGEST_OPTION
        ):
            if self._text[end] == _CLOSING[self._text[start]]:
                self._position = end + 1
                return self._text[start + 1 : end]
        return None

    def skip_options(self, openers: str = "[") -> None:
        while self.option(openers) is not None:
            pass

    def _next(self) -> int:
        space = _SPACE.match(self._text, self._position)
        return space.end() if space else self._position

    @cached_property
    def _group_ends(self) -> dict[int, int]:
        """For each opening brace that is closed, the position of its closing brace."""
        ends, opened = {}, []
        for brace in _BRACE.finditer(self._text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                ends[opened.pop()] = brace.start()
        return ends
