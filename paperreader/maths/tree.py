"""LaTeX maths as a tree. Any text parses: what is malformed stays as typed."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from paperreader.maths import symbols
from paperreader.maths.commands import TABLE_BRACKETS

MAX_DEPTH = 40


class Node(NamedTuple):
    """A character or word (`x`), a command (`\\frac`), a script (`^`, `_`) or a group (GROUP)."""

    head: str
    children: tuple["Node", ...] = ()

    @property
    def command(self) -> str:
        return self.head[1:] if self.head.startswith("\\") else ""


GROUP = "{}"
# A table's first child names its environment. The others are its rows: groups of groups.
TABLE = "[]"
SPACE = Node(" ")
ARGUMENT_COUNTS = {
    **dict.fromkeys(
        [
            *symbols.ACCENTS,
            *symbols.MATHS_ACCENTS,
            *symbols.TEXT_LOOKS,
            *symbols.MATHS_LOOKS,
            *symbols.ALPHABETS,
            *("sqrt", "begin", "end", "color", "hspace", "label", "xrightarrow", "textcircled"),
        ],
        1,
    ),
    **dict.fromkeys(
        [*symbols.FRACTIONS, "binom", "textcolor", "stackrel", "overset", "underset"], 2
    ),
}
_TOKEN = re.compile(
    rf"\\(?:begin|end)\{{(?:{'|'.join(TABLE_BRACKETS)})\}}|\\[a-zA-Z]+|\\.|\s+|.", re.DOTALL
)


def group(*nodes: Node) -> Node:
    return Node(GROUP, nodes)


def table(environment: str, rows: Iterable[Iterable[Iterable[Node]]]) -> Node:
    """Make a table, given the nodes of each cell of each row."""
    cells = (group(*(group(*cell) for cell in row)) for row in rows)
    return Node(TABLE, (Node(environment), *cells))


def parse_formula(source: str) -> Node:
    return Node(GROUP, _Parser(source).sequence(closer=None, depth=0, in_text=False))


class _Parser:
    def __init__(self, source: str) -> None:
        tokens = _TOKEN.findall(source)
        self._ahead: list[str] = [" " if token.isspace() else token for token in reversed(tokens)]

    def _take(self, token: str) -> bool:
        found = bool(self._ahead) and self._ahead[-1] == token
        if found:
            self._ahead.pop()
        return found

    def sequence(self, closer: str | None, depth: int, in_text: bool) -> tuple[Node, ...]:
        nodes = []
        while self._ahead and not (closer and self._take(closer)):
            nodes.append(self._node(depth, in_text))
        return tuple(nodes)

    def _node(self, depth: int, in_text: bool) -> Node:
        token = self._ahead.pop()
        if depth >= MAX_DEPTH:
            return Node(token)
        if token == "{":
            return Node(GROUP, self.sequence("}", depth + 1, in_text))
        if token == "$":
            return Node(GROUP, self.sequence("$", depth + 1, in_text=False))
        if token in "^_" and not in_text:
            return Node(token, self._arguments(1, depth, in_text))
        if token in ("\\left", "\\right"):
            self._take(".")
        if token.startswith("\\begin{"):
            return self._table(token.removeprefix("\\begin{").removesuffix("}"), depth + 1)
        if token == "\\substack" and self._take("{"):
            return _split("substack", self.sequence("}", depth + 1, in_text))
        count = ARGUMENT_COUNTS.get(Node(token).command, 0)
        if not count:
            return Node(token)
        if token == "\\operatorname":
            self._take("*")
        if token == "\\sqrt" and self._take("["):
            degree = Node(GROUP, self.sequence("]", depth + 1, in_text))
            return Node(token, (degree, *self._arguments(1, depth, in_text)))
        in_text = token[1:] in symbols.TEXT_LOOKS and token != "\\underline"
        return Node(token, self._arguments(count, depth, in_text))

    def _table(self, environment: str, depth: int) -> Node:
        if environment == "array":
            self._arguments(1, depth, in_text=False)  # the alignment of its columns
        return _split(environment, self.sequence(f"\\end{{{environment}}}", depth, in_text=False))

    def _arguments(self, count: int, depth: int, in_text: bool) -> tuple[Node, ...]:
        arguments = []
        for _ in range(count):
            self._take(" ")
            if self._ahead and self._ahead[-1] != "}":
                arguments.append(self._node(depth + 1, in_text))
        return tuple(arguments)


def _split(environment: str, nodes: Iterable[Node]) -> Node:
    """Make a table of nodes that have `&` between cells and `\\\\` between rows."""
    rows: list[list[list[Node]]] = [[[]]]
    for node in nodes:
        if node.head == "\\\\":
            rows.append([[]])
        elif node.head == "&":
            rows[-1].append([])
        else:
            rows[-1][-1].append(node)
    return table(environment, rows)
