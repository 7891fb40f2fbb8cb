"""Turns a row's glyphs into nodes: signs, letters in their alphabets, functions and words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paperreader.maths.commands import BINARY, FUNCTIONS, GREEK, RELATIONS, TYPED
from paperreader.maths.glyphs import Face
from paperreader.maths.recovery.pieces import DOUBT, Piece, Term
from paperreader.maths.symbols import CIRCLED
from paperreader.maths.tree import Node, group

# The faces in which letters side by side spell a word, each with its command for text.
_TEXT_COMMANDS = {
    Face.UPRIGHT: "\\text",
    Face.BOLD: "\\textbf",
    Face.MONO: "\\texttt",
    Face.SANS: "\\text",
}
_BOLD = (Face.BOLD, Face.BOLD_ITALIC)
# In ems. The letters of a word are closer than the first, and its phrase than the second.
_IN_WORD, _IN_PHRASE = 0.12, 0.7
# A sign with this much space on both sides is a relation.
_RELATION_SPACE = 0.2
_AS_RELATION = {"|": "∣", "‖": "∥", "\\": "∖"}
_AS_TEXT = {"-": "-", "–": "--", "’": "'", "'": "'"}
_CIRCLED = {sign: digit for digit, sign in CIRCLED.items()}


class Scripted(NamedTuple):
    """A base, if there is one, with the nodes of its scripts and the edges of them all."""

    base: Piece | None
    scripts: list[Node]
    left: float
    right: float


def sign_node(char: str) -> Node:
    """Return the node of one character. One that LaTeX cannot type stands for itself."""
    return Node(char if char == "−" else TYPED.get(char, char))


def terms_of(row: Sequence[Scripted], size: float) -> list[Term]:
    """Return the terms of a row. The letters of a word, or the words of a phrase, are one term."""
    terms: list[Term] = []
    for word in _phrases(list(_words(row, size)), size):
        first, last = word[0], word[-1]
        char = first.base.char if first.base and not word[1:] else ""
        nodes = _word_nodes(word, size) if _is_in_word(first) else _nodes(first.base)
        terms.append(Term([*nodes, *last.scripts], first.left, last.right, char))
    return [_in_context(terms, place, size) for place in range(len(terms))]


def _is_in_word(item: Scripted) -> bool:
    base = item.base
    return bool(
        base and base.face in _TEXT_COMMANDS and base.char.isascii() and base.char.isalpha()
    )


def _joins(last: Scripted, item: Scripted, widest: float) -> bool:
    """Whether two letters of one face follow each other closely, with no script between."""
    if not (last.base and item.base and _is_in_word(last) and _is_in_word(item)):
        return False
    return last.base.face is item.base.face and not last.scripts and item.left - last.right < widest


def _words(row: Sequence[Scripted], size: float) -> Iterator[list[Scripted]]:
    word: list[Scripted] = []
    for item in row:
        if word and not _joins(word[-1], item, _IN_WORD * size):
            yield word
            word = []
        word.append(item)
    yield from [word] if word else []


def _spelling(word: Sequence[Scripted]) -> str:
    return "".join(item.base.char for item in word if item.base)


def _phrases(words: list[list[Scripted]], size: float) -> Iterator[list[Scripted]]:
    """Join upright words that have only a space between them, unless one is a function."""
    phrase: list[Scripted] = []
    was_function = False
    for word in words:
        is_function = _spelling(word) in FUNCTIONS
        is_text = not (is_function or was_function) and len(phrase) + len(word) > 2
        if phrase and not (is_text and _joins(phrase[-1], word[0], _IN_PHRASE * size)):
            yield phrase
            phrase = []
        phrase += word
        was_function = is_function
    yield from [phrase] if phrase else []


def _word_nodes(word: Sequence[Scripted], size: float) -> list[Node]:
    assert word[0].base
    face = word[0].base.face
    text = " ".join(map(_spelling, _words(word, size)))
    if face is Face.UPRIGHT and text in FUNCTIONS:
        return [Node(f"\\{text}")]
    command = _TEXT_COMMANDS[face] if " " in text else f"\\{face.value}"
    return [Node(command, (group(*map(Node, text)),))]


def _nodes(base: Piece | None) -> list[Node]:
    if base is None or not base.char:
        return list(base.nodes) if base else []
    char, node = base.char, sign_node(base.char)
    if char in _AS_TEXT:
        return [Node("\\text", (group(*map(Node, _AS_TEXT[char])),))]
    if circled := _CIRCLED.get(char):
        return [Node("\\textcircled", (group(Node(circled)),))]
    if char in GREEK:
        return [Node("\\boldsymbol", (node,)) if base.face in _BOLD else node]
    if not (char.isascii() and char.isalnum()):
        return [node] if char in TYPED else [node, DOUBT]
    has_face = base.face in (*_BOLD, Face.BLACKBOARD) if char.isdigit() else base.face.value
    for command in reversed(base.face.value.split()) if has_face else ():
        node = Node(f"\\{command}", (node,))
    return [node]


def _in_context(terms: Sequence[Term], place: int, size: float) -> Term:
    """Return a term, with a bar or a backslash as an operator if it is spaced like one."""
    term = terms[place]
    if term.char not in _AS_RELATION or not 0 < place < len(terms) - 1:
        return term
    before, after = terms[place - 1], terms[place + 1]
    gap = min(term.left - before.right, after.left - term.right)
    has_operands = not {before.char, after.char} & {*BINARY, *RELATIONS, ","}
    if gap < _RELATION_SPACE * size or not has_operands or term.nodes[1:]:
        return term
    char = _AS_RELATION[term.char]
    return term._replace(nodes=[sign_node(char)], char=char)
