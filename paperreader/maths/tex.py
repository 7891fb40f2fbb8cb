"""Writes a formula's tree as LaTeX. Only commands on our own lists are ever written."""

import re
from collections.abc import Sequence
from itertools import pairwise

from paperreader.maths import commands, symbols
from paperreader.maths.tree import GROUP, TABLE, Node, parse_formula

_SPACES = {"\\,", "\\ ", "\\quad", "\\qquad", " "}
_BY_THEMSELVES = {*commands.SIGNS, *_SPACES, *(f"\\{name}" for name in commands.FUNCTIONS)}
# The commands that take arguments, each with their number.
_APPLIED = {
    **dict.fromkeys(["frac", "binom", "overset", "underset"], 2),
    **dict.fromkeys(symbols.MATHS_ACCENTS.keys() - {"Tilde"}, 1),
    **dict.fromkeys(["sqrt", "underline", "underbrace", "overbrace", "boxed", "boldsymbol"], 1),
    **dict.fromkeys(["mathbb", "mathbf", "mathcal", "mathfrak", "mathrm", "mathsf", "mathtt"], 1),
}
_TEXT_COMMANDS = ("text", "textbf", "textit", "texttt")
_DELIMITERS = {
    commands.TYPED[sign] for sign in (*commands.OPENERS, *commands.CLOSERS, *commands.BARS)
}
_PRIME = Node("\\prime")
_UNKNOWN = "\\text{?}"
# amsmath refuses a matrix with more columns than this.
_MOST_COLUMNS = 10


def to_tex(node: Node) -> str:
    """Return LaTeX without dollars. Whatever is not on our lists becomes a question mark."""
    return re.sub(r"(?<!\\) +$", "", _argument(node).lstrip(" "))


def checked(tex: str) -> str:
    """Write LaTeX anew, so that it has only our own commands wherever it has come from."""
    return to_tex(parse_formula(tex))


def _argument(node: Node) -> str:
    """Write a node that already stands between braces."""
    return _sequence(node.children) if node.head == GROUP else _sequence([node])


def _sequence(nodes: Sequence[Node]) -> str:
    text, scripts = "", ""
    paired = _paired_fences(nodes)
    for place, node in enumerate(nodes):
        if node.head in ("\\left", "\\right"):
            part = node.head if place in paired else ""
        elif node.head in ("^", "_", "'"):
            # TeX refuses a second script of one kind, and one that follows no base looks odd. A
            # prime is a superscript too, and takes in the superscript that directly follows it.
            kind = "_" if node.head == "_" else "^"
            is_second = kind in scripts and not (kind == "^" and text.endswith("'"))
            part = "{}" * (is_second or not text) + _script(node)
            scripts = kind if is_second else scripts + kind
        else:
            part = _written(node)
            scripts = scripts if part.isspace() or not part else ""
        is_glued = part[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", text[-30:])
        text += f" {part}" if is_glued else part
    return text


def _paired_fences(nodes: Sequence[Node]) -> set[int]:
    """Return the places of each `\\left` and `\\right` with a partner. TeX refuses others."""
    opened, paired = list[int](), set[int]()
    for place, (node, following) in enumerate(pairwise(nodes)):
        if following.head not in _DELIMITERS:
            continue
        if node.head == "\\left":
            opened.append(place)
        elif node.head == "\\right" and opened:
            paired |= {opened.pop(), place}
    return paired


def _is_fenced(nodes: Sequence[Node]) -> bool:
    """Whether the nodes start with `\\left` and end with `\\right`, each with a bracket."""
    if len(nodes) < 4 or (nodes[0].head, nodes[-2].head) != ("\\left", "\\right"):
        return False
    return {nodes[1].head, nodes[-1].head} <= _DELIMITERS


def _script(node: Node) -> str:
    if node.head == "'":
        return "'"
    content = "".join(map(_argument, node.children)).strip()
    is_one_token = re.fullmatch(r"[A-Za-z0-9*+-]", content)
    if node.head == "^" and content and not content.replace(_PRIME.head, ""):
        return "'" * content.count(_PRIME.head)
    return node.head + (content if is_one_token else f"{{{content}}}")


def _written(node: Node) -> str:
    name = node.command
    if node.head == GROUP:
        inner = _sequence(node.children)
        return inner if _is_fenced(node.children) else f"{{{inner}}}"
    if node.head == TABLE:
        return _table(node.children[0].head, node.children[1:])
    if name in (*_TEXT_COMMANDS, "textcircled"):
        return _in_text(node)
    if name == "sqrt" and len(node.children) == 2:
        return "\\sqrt[{{{}}}]{{{}}}".format(*map(_argument, node.children))
    if node.children and _APPLIED.get(name) == len(node.children):
        arguments = [_argument(child) for child in node.children]
        # amssymb has blackboard letters only as capitals, and would print another sign.
        is_missing = name == "mathbb" and not arguments[0].isupper()
        return ("\\mathbf" if is_missing else node.head) + "".join(
            f"{{{text}}}" for text in arguments
        )
    if node.head in _BY_THEMSELVES or (node.head.isascii() and node.head.isalnum()):
        return node.head
    return commands.TYPED.get(node.head, _UNKNOWN)


def _in_text(node: Node) -> str:
    """Write a command whose argument is text. A circled number must itself be within `\\text`."""
    contents = [node, *(inner for child in node.children for inner in child.children)]
    if any(part.command == "textcircled" for part in contents):
        return f"\\text{{\\textcircled{{{_text(node)}}}}}"
    return f"{node.head}{{{_text(node)}}}"


def _text(node: Node) -> str:
    """Write the argument of a command such as `\\text`."""
    if node.children:
        return "".join(map(_text, node.children))
    if node.head in ("\\_", "\\%", "\\&", "\\#"):
        return node.head
    return "" if node.head == GROUP else re.sub(r"[^A-Za-z0-9 .,:;!?'()/+=-]", "?", node.head)


def _table(environment: str, rows: Sequence[Node]) -> str:
    columns = max((len(row.children) for row in rows), default=1)
    lines = [" & ".join(map(_argument, row.children)).strip() for row in rows]
    # After a row's end, LaTeX would take a bracket or a star for an option.
    body = " \\\\ ".join("{}" + line if line.startswith(("[", "*")) else line for line in lines)
    if environment == "substack" and columns == 1:
        return f"\\substack{{{body}}}"
    most = {"cases": 2, "aligned": columns, "array": 0, "substack": 0}.get(
        environment, _MOST_COLUMNS
    )
    if columns <= most:
        return f"\\begin{{{environment}}} {body} \\end{{{environment}}}"
    left, right = (commands.TYPED.get(sign, ".") for sign in commands.TABLE_BRACKETS[environment])
    array = f"\\begin{{array}}{{{'c' * columns}}} {body} \\end{{array}}"
    return array if left == "." else f"\\left{left}{array}\\right{right}"
