"""Titles and names as LaTeX that needs no package. No command is passed through unchecked."""

import re
import unicodedata

from anyascii import anyascii

from paperreader.maths import symbols
from paperreader.maths.line import formula_spans
from paperreader.maths.tree import ARGUMENT_COUNTS, GROUP, Node
from paperreader.spans import Span, joined, printable
from paperreader.text.markup import parse

_ESCAPES = {
    **{char: f"\\{char}" for char in "&%#_$"},
    # BibTeX counts even escaped braces.
    "{": r"{\textbraceleft}", "}": r"{\textbraceright}", "\\": r"{\textbackslash}",
    "~": r"{\textasciitilde}", "^": r"{\textasciicircum}", "<": r"{\textless}",
    ">": r"{\textgreater}", "|": r"{\textbar}",
}  # fmt: skip
_ASCII_ESCAPES = str.maketrans(_ESCAPES)
_LETTERS = {
    "ł": r"{\l}", "Ł": r"{\L}", "ø": r"{\o}", "Ø": r"{\O}", "ß": r"{\ss}", "æ": r"{\ae}",
    "Æ": r"{\AE}", "œ": r"{\oe}", "Œ": r"{\OE}", "ı": r"{\i}", "–": "--", "—": "---", "“": "``",
    "”": "''", "‘": "`", "’": "'", "…": r"{\ldots}", "‐": "-", "‑": "-", "−": "$-$", "§": r"{\S}",
    "°": r"$^\circ$", "™": r"{\texttrademark}", "®": r"{\textregistered}", "©": r"{\copyright}",
    "√": r"$\surd$", "µ": r"$\mu$", "′": "$'$", "´": "'", "•": r"$\bullet$",
}  # fmt: skip
# These maths commands are in LaTeX itself, and need neither amsmath nor amssymb.
_SYMBOLS = [
    "alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "zeta", "eta", "theta",
    "vartheta", "iota", "kappa", "lambda", "mu", "nu", "xi", "pi", "varpi", "rho", "varrho",
    "sigma", "varsigma", "tau", "upsilon", "phi", "varphi", "chi", "psi", "omega", "Gamma",
    "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Upsilon", "Phi", "Psi", "Omega", "ell",
    "infty", "partial", "nabla", "forall", "exists", "neg", "emptyset", "top", "bot", "times",
    "div", "pm", "mp", "cdot", "circ", "star", "ast", "dagger", "oplus", "otimes", "odot", "cup",
    "cap", "wedge", "vee", "setminus", "le", "leq", "ge", "geq", "ne", "neq", "ll", "gg", "sim",
    "simeq", "approx", "cong", "equiv", "propto", "in", "ni", "notin", "subset", "subseteq",
    "supset", "supseteq", "prec", "succ", "preceq", "succeq", "perp", "parallel", "mid", "to",
    "rightarrow", "leftarrow", "leftrightarrow", "Rightarrow", "Leftarrow", "Leftrightarrow",
    "mapsto", "uparrow", "downarrow", "longrightarrow", "sum", "prod", "int", "langle", "rangle",
    "lceil", "rceil", "lfloor", "rfloor", "ldots", "cdots", "dots", "prime", "sharp", "flat",
    "natural", "aleph", "hbar", "diamond", "triangle", "heartsuit", "clubsuit", "spadesuit",
    "diamondsuit",
]  # fmt: skip
_FUNCTIONS = symbols.FUNCTIONS - {"argmax", "argmin", "mod", "poly", "polylog"}
_APPLIED = {
    **{name: name for name in ("sqrt", "hat", "widehat", "tilde", "widetilde", "bar", "overline")},
    **{name: name for name in ("vec", "dot", "ddot", "mathcal", "mathbf", "mathrm", "mathit")},
    "mathsf": "mathsf", "mathtt": "mathtt",
    **dict.fromkeys(symbols.FRACTIONS, "frac"),
    "boldsymbol": "mathbf", "bm": "mathbf", "operatorname": "mathrm", "mathscr": "mathcal",
}  # fmt: skip
_ACCENT_COMMANDS = {mark: name for name, mark in symbols.ACCENTS.items() if name != "k"}
_PLAIN_MATHS = re.compile(r"[A-Za-z0-9 +\-=<>()\[\]|/*.,;:!?]")
_CLUSTER = re.compile(r".[\u0300-\u036f\u20d0-\u20ff]*", re.DOTALL)


class Latex:
    """Converts text to LaTeX, and collects in `lost` the characters that pdflatex cannot print.

    With `unicode`, those characters are kept instead.
    """

    def __init__(self, unicode: bool, keeps_scripts: bool = False) -> None:
        """With `keeps_scripts`, keep letters that have no form in LaTeX, such as Chinese ones."""
        self._unicode = unicode
        self._keeps_scripts = keeps_scripts
        self.lost: list[str] = []

    def markup(self, source: str) -> str:
        """Convert text that may contain LaTeX, Markdown or HTML."""
        parts = []
        for piece in parse(source):
            if isinstance(piece, Span):
                parts.append(self.text(piece.text))
            elif _is_only_text(piece.tree):
                parts.append(self.text(joined(formula_spans(piece.tree))))
            elif maths := self._maths(piece.tree).strip():
                parts.append(f"${maths}$")
        return tidied("".join(parts))

    def line(self, text: str) -> str:
        """Convert plain text, and put it on one line."""
        return tidied(self.text(text))

    def text(self, text: str) -> str:
        text = re.sub(r'(?<![^\s(\[])"(?=\w)', "“", printable(text)).replace('"', "”")
        if text.isascii() and text.isprintable():
            return text.translate(_ASCII_ESCAPES)
        return "".join(map(self._cluster, _CLUSTER.findall(unicodedata.normalize("NFC", text))))

    def _cluster(self, cluster: str) -> str:
        """Convert one character with its accents."""
        if cluster.isspace():
            return " "
        if cluster.isascii() or self._unicode:
            return _ESCAPES.get(cluster[0], cluster[0]) + cluster[1:]
        if exact := _LETTERS.get(cluster) or _accented(cluster):
            return exact
        if command := _maths_command(cluster):
            return f"${command}$"
        kind = unicodedata.decomposition(cluster[0]).partition(" ")[0]
        simple = unicodedata.normalize("NFKC", cluster)
        if kind in ("<super>", "<sub>") and simple != cluster:
            return f"${'^' if kind == '<super>' else '_'}{{{self._maths_text(simple)}}}$"
        is_script = cluster[0].isalpha() and "LATIN" not in unicodedata.name(cluster[0], "")
        if self._keeps_scripts and kind != "<font>" and (is_script or _is_wide_sign(cluster[0])):
            return cluster
        if simple != cluster and kind != "<font>":
            return self.text(simple)
        spelt = anyascii(cluster)
        if spelt:
            self.lost.append(cluster)
        if len(spelt) > 2 and spelt[0] == spelt[-1] == ":":  # This is an emoji's name.
            spelt = f"[{spelt[1:-1].replace('_', ' ')}]"
        return self.text(spelt)

    def _maths_text(self, text: str) -> str:
        """Convert Unicode text inside a formula."""
        parts = []
        for cluster in _CLUSTER.findall(text):
            if _PLAIN_MATHS.fullmatch(cluster):
                parts.append(cluster)
            elif command := _maths_command(cluster):
                parts.append(f"{command} ")
            elif written := self.text(cluster):
                parts.append(f"\\mbox{{{written}}}")
        return "".join(parts)

    def _maths(self, node: Node) -> str:
        name = node.command
        if node.head == GROUP:
            return self._sequence(node.children)
        if name in symbols.SWITCHES:
            return ""
        if name in _SYMBOLS or name in _FUNCTIONS:
            return f"\\{name} "
        is_complete = node.children and len(node.children) >= ARGUMENT_COUNTS.get(name, 1)
        if is_complete and (applied := self._applied(node)) is not None:
            return applied
        return self._maths_text(joined(formula_spans(node)))

    def _applied(self, node: Node) -> str | None:
        name = node.command
        if name in symbols.TEXT_LOOKS:
            return f"\\mbox{{{self.text(joined(formula_spans(node)))}}}"
        if name and name not in _APPLIED and name not in symbols.ALPHABETS:
            return None
        parts = [self._maths(child).strip() for child in node.children]
        if name == "sqrt" and len(parts) == 2:
            return f"\\sqrt[{{{parts[0]}}}]{{{parts[1]}}}"
        if name and name not in _APPLIED:  # Blackboard and Fraktur letters need a package.
            if self._unicode:
                return None
            self.lost.append(joined(formula_spans(node)))
            return f"\\mathbf{{{parts[0]}}}"
        head = f"\\{_APPLIED[name]}" if name else node.head
        return head + "".join(f"{{{part}}}" for part in parts)

    def _sequence(self, nodes: tuple[Node, ...]) -> str:
        written, scripts = [], ""
        for node in nodes:
            part = self._maths(node)
            if node.head in ("^", "_") and node.children:
                part = "{}" + part if node.head in scripts else part  # In TeX, x^a^b is an error.
                scripts = node.head if node.head in scripts else scripts + node.head
            elif part.strip():
                scripts = ""
            written.append(f"{{{part}}}" if node.head == GROUP and part.strip() else part)
        return re.sub(r"(\\[a-zA-Z]+) +(?![a-zA-Z])", r"\1", "".join(written))


def _is_wide_sign(char: str) -> bool:
    return unicodedata.east_asian_width(char) in "WF" and unicodedata.category(char)[0] == "P"


def _is_only_text(node: Node) -> bool:
    """Whether a formula is only a way to get bold or italics, as in $\\textbf{FAST}$."""
    if node.head == GROUP:
        return all(map(_is_only_text, node.children))
    return node.head == " " or (node.command in symbols.TEXT_LOOKS and bool(node.children))


def _accented(cluster: str) -> str | None:
    letter, *marks = list(unicodedata.normalize("NFD", cluster))
    is_latin = letter.isascii() and letter.isalpha()
    if not (is_latin and marks and set(marks) <= _ACCENT_COMMANDS.keys()):
        return None
    for mark in marks:
        name = _ACCENT_COMMANDS[mark]
        needs_braces = name.isalpha() or len(letter) > 1
        letter = f"\\{name}{{{letter}}}" if needs_braces else f"\\{name}{letter}"
    return f"{{{letter}}}"


def _maths_command(char: str) -> str | None:
    if char.isascii():
        return "\\prime" if char == "'" else None
    return next((f"\\{name}" for name in _SYMBOLS if symbols.symbol(name) == char), None)


def tidied(latex: str) -> str:
    """Put LaTeX on one line, and part two formulas that would spell $$, which starts a display."""
    return " ".join(re.sub(r"(?<!\\)\$\$", "${}$", latex).split())
