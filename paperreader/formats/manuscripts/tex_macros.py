"""The author's own macros and switches, as far as they decide what is cited or included."""

import re
from typing import NamedTuple

from paperreader.formats.manuscripts.tex_cursor import Cursor

_NAME = r"\\[a-zA-Z@]+"
_LATEX_DEFINERS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_TEX_DEFINERS = ("def", "gdef", "edef", "xdef")
DEFINERS = (*_LATEX_DEFINERS, *_TEX_DEFINERS, "let")
_MOST_ALIASES = 10


class Macro(NamedTuple):
    """A command that the author has defined."""

    body: str
    arguments: int = 0
    # The value of its first argument, if that one is optional.
    default: str | None = None

    def expanded(self, cursor: Cursor) -> str:
        """Move past the macro's arguments, and return its body with them put in."""
        values = []
        if self.default is not None:
            values.append(self.default if (given := cursor.option()) is None else given)
        while len(values) < self.arguments:
            values.append(cursor.argument() or "")
        by_number = {f"#{number}": value for number, value in enumerate(values, 1)}
        return re.sub(r"#\d", lambda match: by_number.get(match[0], ""), self.body)


class Macros:
    """The definitions that have been read so far."""

    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}

    def define(self, definer: str, cursor: Cursor) -> None:
        """Move past a definition, and remember it."""
        name = (cursor.argument() or cursor.take(_NAME) or "").strip().removeprefix("\\")
        default = None
        if definer == "let":
            cursor.take("=")
            count, body = 0, cursor.take(_NAME)
        elif definer in _TEX_DEFINERS:
            count, body = (cursor.take(r"[^{}\n]{0,40}") or "").count("#"), cursor.argument()
        else:
            stated, default = (cursor.option() or "").strip(), cursor.option()
            count = int(stated) if re.fullmatch("[0-9]", stated) else 0
            body = cursor.argument()
        if body is not None and not (definer == "providecommand" and name in self.defined):
            self.defined[name] = Macro(body, count, default)

    def meaning_of(self, name: str) -> str:
        """Return the command that this one is only another name for, or else itself."""
        for _ in range(_MOST_ALIASES):
            macro = self.defined.get(name)
            if not macro or macro.arguments or not re.fullmatch(_NAME, macro.body.strip()):
                break
            name = macro.body.strip()[1:]
        return name

    def written_out(self, text: str) -> str:
        """Put in the macros that a file's name or a list of keys is made of."""

        def body(match: re.Match[str]) -> str:
            macro = self.defined.get(self.meaning_of(match[1]))
            return macro.body if macro and not macro.arguments else match[0]

        return re.sub(r"\\([a-zA-Z@]+) ?(?:\{\})?", body, text)


class Conditions:
    """Skips what \\iffalse or a switch turns off. Where TeX's choice is unknown, both are read."""

    def __init__(self) -> None:
        self._values: dict[str, bool | None] = {"iftrue": True, "iffalse": False}
        # The value of each condition that the cursor is inside.
        self._open: list[bool | None] = []

    def follow(self, name: str, cursor: Cursor) -> bool:
        """Carry out a command if it has to do with conditions, and return whether it has."""
        switch = re.fullmatch(r"(.+)(true|false)", name)
        if name == "newif":
            self._values[(cursor.take(_NAME) or "")[1:]] = False
        elif switch and f"if{switch[1]}" in self._values:
            self._values[f"if{switch[1]}"] = None if None in self._open else switch[2] == "true"
        elif self._opens(name, cursor):
            value = False if name == "if" and cursor.take(r"0\s") else self._values.get(name)
            if value is not False or self._skip_branch(cursor) == "else":
                self._open.append(value)
        elif name == "else" and self._open and self._open[-1]:
            self._skip_branch(cursor)
            self._open.pop()
        elif name == "fi":
            del self._open[-1:]
        else:
            return False
        return True

    def _opens(self, name: str, cursor: Cursor) -> bool:
        """Whether the command needs a \\fi. Those of LaTeX's packages take arguments instead."""
        is_like_one = name.startswith("if") and name != "iff" and not cursor.is_before("{")
        return name in self._values or is_like_one

    def _skip_branch(self, cursor: Cursor) -> str:
        """Move past the \\else or \\fi that ends this branch, and return which it was."""
        depth = 0
        while not cursor.is_at_end:
            _, name = cursor.next_command()
            if name in ("else", "fi") and not depth:
                return name
            if name == "newif":
                cursor.take(_NAME)
            depth += self._opens(name, cursor) - (name == "fi")
        return "fi"
