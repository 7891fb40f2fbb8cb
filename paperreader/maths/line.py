"""Writes a formula's tree as one line of Unicode."""

import re
import unicodedata

from paperreader.maths import symbols
from paperreader.maths.tree import ARGUMENT_COUNTS, GROUP, Node
from paperreader.spans import Look, Span, joined

_INFIX = set("=<>≤≥≠≈∼≃≅≡≪≫≲≳≍∝∈∉⊂⊆⊃⊇→←↔⇒⇔↦⟶×±⪯⪰≺≻∪∩∧∨⊗⊕≜")
_OPENERS = set("⌈⌊⟨‖")
_CLOSERS = {"rceil", "rfloor", "rangle", "rVert", "right", "big", "Big", "}"}
_SILENT = {"begin", "end", "color", "hspace", "label"}
_BRACKETED = re.compile(r"\([^()]*\)|\|[^|]*\|")
_ONE_FACTOR = re.compile(r"√?(?:[\d.]+|\w|\w*\(\)|\(\))")
_SMALL_LETTERS = {*symbols.SUPERSCRIPTS.values(), *symbols.SUBSCRIPTS.values()}
_SPACE = Span(" ")


def formula_spans(node: Node, look: Look = Look.PLAIN) -> list[Span]:
    return _spans(node, look, upright=False)


def _spans(node: Node, look: Look, upright: bool) -> list[Span]:
    if node.head == GROUP:
        return _group(node.children, look, upright)
    name = node.command
    if len(node.children) < ARGUMENT_COUNTS.get(name, 0):
        return [Span(_as_typed(node), look)]
    if name in symbols.TEXT_LOOKS or name in symbols.MATHS_LOOKS:
        added = symbols.TEXT_LOOKS.get(name, symbols.MATHS_LOOKS.get(name, Look.PLAIN))
        return _spans(node.children[0], look | added, upright=True)
    if name == "textcolor":
        return _spans(node.children[1], look, upright)
    is_variable = not upright and node.head.isascii() and node.head.isalpha()
    return [Span(_text(node), look | Look.ITALIC if is_variable else look)]


def _group(nodes: tuple[Node, ...], look: Look, upright: bool) -> list[Span]:
    spans: list[Span] = []
    gap = False
    for place, node in enumerate(nodes):
        if node.command in symbols.SWITCHES:
            look |= symbols.SWITCHES[node.command]
            continue
        if node.head == " " and 0 < place < len(nodes) - 1 and _is_idle_space(nodes, place):
            continue
        new = _spans(node, look, upright)
        if place and node.head == GROUP and _is_unknown(nodes[place - 1]):
            new = [Span("{", look), *new, Span("}", look)]
        text = joined(new)
        if not text:
            continue
        before = spans[-1].text[-1:] if spans else ""
        is_last = place == len(nodes) - 1
        infix = text in _INFIX and not upright and before not in "([{:<>=" and not is_last
        wants_gap = gap or infix or _borders_function(nodes, place, before, text)
        if wants_gap and node.head not in "^_":
            spans.append(_SPACE)
        spans += new
        gap = infix
    return spans


def _borders_function(nodes: tuple[Node, ...], place: int, before: str, text: str) -> bool:
    """Whether a node would run into the name of a function, as in "nlog" or "logn"."""
    follows_function = place > 0 and nodes[place - 1].command in symbols.FUNCTIONS
    is_function = nodes[place].command in symbols.FUNCTIONS
    return (is_function and before.isalnum()) or (follows_function and text.isalnum())


def _is_idle_space(nodes: tuple[Node, ...], place: int) -> bool:
    """Whether a space only ends a command's name, as in `\\Delta t` or `\\lceil x`."""
    before = symbols.symbol(nodes[place - 1].command) if nodes[place - 1].command else None
    if before in _OPENERS or nodes[place + 1].command in _CLOSERS:
        return True
    return bool(before and before.isalpha()) and nodes[place + 1].head.isalpha()


def _is_unknown(node: Node) -> bool:
    name = node.command
    known = name in ARGUMENT_COUNTS or name in symbols.FUNCTIONS or name in symbols.SWITCHES
    return bool(name) and not known and symbols.symbol(name) is None


def _as_typed(node: Node) -> str:
    return node.head + "".join(f"{{{_flat(child)}}}" for child in node.children)


def _flat(node: Node) -> str:
    return joined(formula_spans(node)).strip()


def _text(node: Node) -> str:
    name = node.command
    if node.children:
        parts = [_flat(child) for child in node.children]
        if not name:
            return symbols.scripted(re.sub(r" ?([^\w ]) ?", r"\1", parts[0]), node.head)
        return _applied(name, parts)
    if name in symbols.FUNCTIONS:
        return name
    if name:
        text = symbols.symbol(name)
        return node.head if text is None else text
    return " " if node.head == "~" else node.head


def _applied(name: str, parts: list[str]) -> str:
    """Return the text of a command, given the texts of its arguments."""
    first, last = parts[0], parts[-1]
    if name in symbols.FRACTIONS:
        is_sum = re.search(r".[-+−±/]", _BRACKETED.sub("()", first))
        return f"{f'({first})' if is_sum else first}/{_factor(last)}"
    if name == "sqrt":
        return (symbols.scripted(first, "^") if len(parts) == 2 else "") + "√" + _factor(last)
    if name in symbols.ALPHABETS:
        return "".join(symbols.in_alphabet(char, symbols.ALPHABETS[name]) for char in first)
    if mark := symbols.ACCENTS.get(name) or symbols.MATHS_ACCENTS.get(name):
        return symbols.accented(first, mark)
    if name == "binom":
        return f"({first} choose {last})"
    if name in _SILENT:
        return ""
    base = "→" if name == "xrightarrow" else last
    return base + symbols.scripted(first, "_" if name == "underset" else "^")


def _factor(text: str) -> str:
    """Bracket what would otherwise be misread after / or √."""
    bare = "".join(c for c in text if c not in _SMALL_LETTERS and not unicodedata.combining(c))
    return text if _ONE_FACTOR.fullmatch(_BRACKETED.sub("()", bare)) else f"({text})"
