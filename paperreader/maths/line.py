"""Writes a formula's tree as one line of Unicode, with the brackets that give it one reading."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from paperreader.maths import commands, symbols
from paperreader.maths.tree import ARGUMENT_COUNTS, GROUP, SPACE, TABLE, Node
from paperreader.spans import Look, Span, joined

# This follows a formula that may have been read wrongly, on screen and in all that is copied.
UNSURE_MARK = "[?]"
_INFIX = set("=<>≤≥≠≈∼≃≅≡≪≫≲≳≍∝∈∉⊂⊆⊃⊇→←↔⇒⇔↦⟶×±⪯⪰≺≻∪∩∧∨⊗⊕≜")
_OPENERS = set("⌈⌊⟨‖")
_CLOSERS = {"rceil", "rfloor", "rangle", "rVert", "right", "big", "Big", "}"}
_SILENT = {"begin", "end", "color", "hspace", "label"}
_BRACES = ("underbrace", "overbrace")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\|[^|]*\||‖[^‖]*‖")
_ONE_FACTOR = re.compile(r"√?(?:[\d.]+|[^\s()]|\(\))(?:[_^](?:\(\)|\w+|\S))*")
_OPEN_SCRIPT = re.compile(r"[_^][^\s()]*$")
_SMALL_LETTERS = {*symbols.SUPERSCRIPTS.values(), *symbols.SUBSCRIPTS.values()}
# Beside these signs, a fraction needs no brackets.
_SEPARATORS = {*commands.RELATIONS, *"+-−±∓,;"}
_BEFORE_TERM = {*_SEPARATORS, *commands.OPENERS, *commands.BIG_OPERATORS, ""}
_AFTER_TERM = {*_SEPARATORS, *commands.CLOSERS, ".", ""}
_SPACE = Span(" ")


def formula_spans(node: Node, look: Look = Look.PLAIN) -> list[Span]:
    return _spans(node, look, upright=False)


def inline_spans(node: Node, is_sure: bool = True) -> list[Span]:
    """Return a formula with no space to spare, and with a mark if it is unsure."""
    spans = _tight(formula_spans(node))
    return spans if is_sure else [*spans, Span(UNSURE_MARK)]


def _tight(spans: Iterable[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in spans:
        is_idle = span.text == " " and (not kept or kept[-1].text[-1] in " ([{⟨")
        if kept and kept[-1].text == " " and span.text in (")", "]", "}", "⟩", ",", "."):
            kept.pop()
        kept += [span] if span.text and not is_idle else []
    return kept[:-1] if kept and kept[-1].text == " " else kept


def _spans(node: Node, look: Look, upright: bool) -> list[Span]:
    name = node.command
    if node.head == GROUP:
        return _group(node.children, look, upright)
    if len(node.children) < ARGUMENT_COUNTS.get(name, 0):
        typed = "".join(f"{{{joined(inline_spans(child))}}}" for child in node.children)
        return [Span(node.head + typed, look)]
    if name in symbols.TEXT_LOOKS or (name in symbols.MATHS_LOOKS and name not in _BRACES):
        added = symbols.TEXT_LOOKS.get(name, symbols.MATHS_LOOKS.get(name, Look.PLAIN))
        return _spans(node.children[0], look | added, upright=True)
    if name == "textcolor":
        return _spans(node.children[1], look, upright)
    if node.head == TABLE:
        return _table(node.children[0].head, node.children[1:], look)
    if node.children:
        parts = [_tight(_spans(child, look, upright)) for child in node.children]
        return _applied(name, parts, look) if name else script_spans(parts[0], node.head, look)
    is_variable = not upright and node.head.isascii() and node.head.isalpha()
    return [Span(_sign(node), look | Look.ITALIC if is_variable else look)]


def _sign(node: Node) -> str:
    name = node.command
    if name in symbols.FUNCTIONS:
        return name
    if name:
        text = symbols.symbol(name)
        return node.head if text is None else text
    return " " if node.head == "~" else node.head


def _group(nodes: tuple[Node, ...], look: Look, upright: bool) -> list[Span]:
    written: list[tuple[Node, list[Span]]] = []
    for place, node in enumerate(nodes):
        if node.command in symbols.SWITCHES:
            look |= symbols.SWITCHES[node.command]
        elif not (node == SPACE and 0 < place < len(nodes) - 1 and _is_idle_space(nodes, place)):
            new = _spans(node, look, upright)
            if place and node.head == GROUP and _is_unknown(nodes[place - 1]):
                new = [Span("{", look), *new, Span("}", look)]
            written += [(node, new)] if joined(new) else []
    return _spaced(_set_apart(written, look), upright)


def _set_apart(written: list[tuple[Node, list[Span]]], look: Look) -> list[tuple[Node, list[Span]]]:
    """Keep each fraction and root from running into its neighbours."""
    visible = [place for place, (_, spans) in enumerate(written) if joined(spans).strip()]
    texts = ["", *(joined(written[place][1]).strip() for place in visible), ""]
    before = ""
    for number, place in enumerate(visible, 1):
        (node, spans), after = written[place], texts[number + 1][:1]
        if node.command in symbols.FRACTIONS and (
            before not in _BEFORE_TERM or after not in _AFTER_TERM
        ):
            written[place] = node, _bracketed(spans, look)
        elif node.command == "sqrt" and (after.isalnum() or after in ("(", "√")):
            following = written[visible[number]][0]
            is_script = following.head in ("^", "_") or following.command == "text"
            written[place] = (
                node,
                _bracketed(spans, look) if is_script else [*spans, Span("·", look)],
            )
        before = before if node.head in ("^", "_") else texts[number][-1]
    return written


def _spaced(written: list[tuple[Node, list[Span]]], upright: bool) -> list[Span]:
    """Join a group's parts, with a space round each relation and where two would merge."""
    spans: list[Span] = []
    last, last_text, gap = SPACE, "", False
    for place, (node, new) in enumerate(written):
        text, before = joined(new), last_text[-1:]
        is_last = place == len(written) - 1
        infix = text in _INFIX and not upright and before not in "([{:<>=" and not is_last
        if node.head not in ("^", "_") and (
            gap or infix or _would_merge(last, last_text, node, text)
        ):
            spans.append(_SPACE)
        spans += new
        last, last_text, gap = node, text, infix
    return spans


def _would_merge(last: Node, last_text: str, node: Node, text: str) -> bool:
    """Whether two neighbours would read as one word, as "nlog", "logn" or "x_ab" would."""
    if node.command in symbols.FUNCTIONS:
        return last_text[-1:].isalnum()
    is_open = last.head in ("^", "_") and _OPEN_SCRIPT.search(last_text)
    return text[0].isalnum() and bool(is_open or last.command in symbols.FUNCTIONS)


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


def compact(spans: Sequence[Span]) -> list[Span]:
    """Remove the spaces round signs, as in a script or a limit. Those between words stay."""
    texts = ["", *(span.text for span in spans), ""]
    return [
        span
        for before, span, after in zip(texts, spans, texts[2:], strict=False)
        if span.text != " " or (before[-1:].isalnum() and after[:1].isalnum())
    ]


def small_script(spans: Sequence[Span], mark: str) -> str | None:
    """Return a superscript (^) or subscript (_) in Unicode's small letters, if it has them all."""
    text, small = (
        joined(compact(spans)),
        symbols.SUPERSCRIPTS if mark == "^" else symbols.SUBSCRIPTS,
    )
    is_word = text.isascii() and text.isalpha() and len(text) > 2
    return (
        None if is_word or not set(text) <= small.keys() else "".join(map(small.__getitem__, text))
    )


def script_spans(spans: Sequence[Span], mark: str, look: Look) -> list[Span]:
    """Return a superscript (^) or subscript (_), in small letters if that is possible."""
    if (small := small_script(spans, mark)) is not None:
        return [Span(small, look)]
    spans = compact(spans)
    is_bare = len(text := joined(spans)) == 1 or (text.isascii() and text.isalpha())
    return [Span(mark, look), *(spans if is_bare else _bracketed(spans, look))]


def scripted(text: str, mark: str) -> str:
    """Do as `script_spans` does, for plain text."""
    return joined(script_spans([Span(text)], mark, Look.PLAIN))


def _applied(name: str, parts: list[list[Span]], look: Look) -> list[Span]:
    """Write a command, given its arguments."""
    first, last = parts[0], parts[-1]
    if name in symbols.FRACTIONS:
        is_sum = re.search(r".[-+−±/,=]|\S \S|[∑∏∫]", _outline(joined(first)))
        return [
            *(_bracketed(first, look) if is_sum else first),
            Span("/", look),
            *_factor(last, look),
        ]
    if name == "sqrt":
        degree = script_spans(first, "^", look) if parts[1:] else []
        return [*degree, Span("√", look), *_factor(last, look)]
    if name in symbols.ALPHABETS:
        letters = (symbols.in_alphabet(char, symbols.ALPHABETS[name]) for char in joined(first))
        return [Span("".join(letters), look)]
    if mark := symbols.ACCENTS.get(name) or symbols.MATHS_ACCENTS.get(name):
        return _accented(first, name, mark, look)
    if name == "binom":
        return _bracketed(
            [*_factor(first, look), Span(" choose ", look), *_factor(last, look)], look
        )
    if name in _BRACES:
        return [Span(name, look), *_bracketed(first, look)]
    if name == "textcircled":
        return [Span(symbols.CIRCLED.get(joined(first), f"({joined(first)})"), look)]
    if name in _SILENT:
        return []
    base = [Span("→", look)] if name == "xrightarrow" else _factor(last, look, may_be_word=True)
    return base + script_spans(first, "_" if name == "underset" else "^", look)


def _accented(spans: list[Span], name: str, mark: str, look: Look) -> list[Span]:
    """Put an accent on one letter. Over more, a line is repeated and any other accent is named."""
    if name not in symbols.MATHS_ACCENTS or _is_one_factor(joined(spans)[:40]):
        return [
            span._replace(text=symbols.accented(span.text, mark)) for span in spans[:1]
        ] + spans[1:]
    if name == "overline":
        return [span._replace(text="".join(char + mark for char in span.text)) for span in spans]
    return [Span(name.removeprefix("wide"), look), *_bracketed(spans, look)]


def _table(environment: str, rows: Sequence[Node], look: Look) -> list[Span]:
    """Write a table with semicolons between its rows. The rows of one long equation just go on."""
    spans: list[Span] = []
    for row in rows:
        cells = [cell for node in row.children if (cell := _tight(_spans(node, look, False)))]
        for column, cell in enumerate(cells):
            if environment == "aligned" and (column or joined(cell)[0] in _SEPARATORS):
                gap = " "
            else:
                gap = ", " if column or environment == "substack" else "; "
            is_closed = bool(spans) and spans[-1].text[-1] in ",;"
            spans += [Span(" " if is_closed else gap, look), *cell] if spans else cell
    left, right = commands.TABLE_BRACKETS[environment]
    return [Span(left, look), *spans, Span("}" if environment == "cases" else right, look)]


def _bracketed(spans: Iterable[Span], look: Look) -> list[Span]:
    return [Span("(", look), *spans, Span(")", look)]


def _outline(text: str) -> str:
    """Return text without small letters and accents, and with nothing in its brackets."""
    text = "".join(c for c in text if c not in _SMALL_LETTERS and not unicodedata.combining(c))
    count = 1
    while count:
        text, count = _BRACKETED.subn("\0", text)
    return text.replace("\0", "()")


def _is_one_factor(text: str) -> bool:
    return bool(_ONE_FACTOR.fullmatch(_outline(text)))


def _factor(spans: list[Span], look: Look, may_be_word: bool = False) -> list[Span]:
    """Bracket what would otherwise be misread after / or √."""
    text = joined(spans)
    is_word = may_be_word and text.replace(" ", "").isalpha()
    return spans if is_word or _is_one_factor(text) else _bracketed(spans, look)
