"""Infers a font's style from its name, and decodes what pdfium gives for its characters."""

import re
from string import ascii_letters, digits
from typing import NamedTuple
from unicodedata import normalize

from paperreader.document.glyph_names import AMS_CODES, EXTENSION_CODES, ITALIC_CODES, SYMBOL_CODES
from paperreader.maths.glyphs import Face
from paperreader.maths.symbols import in_alphabet
from paperreader.spans import Look

_BOLD = re.compile(
    r"(?i:bold|black|demi|heavy|-medi|simhei|heiti|fandolhei|HTJ|黑体)|^(?:CM|SF|EC)(?:SS)?B|-Bd"
    r"|^Lin\w+(?:[TO]B|Z)|\.B[I+]?\b|^CMMIB"
)
_ITALIC = re.compile(
    r"(?i:ital|obli|slant)|-\w*It$|^(?:CM|SF|EC)(?:BX)?(?:TI|SL)|^Lin\w+I\d?$|\.B?I\b"
)
_CODE = re.compile(r"(?i:mono|courier|consol|NimbusMon|typewriter)|^(?:CM|SF|EC)I?TT|^t1?xtt")
# Glosa Math is the type of Nature's titles and abstracts.
_MATHS = re.compile(
    r"(?i:(?<!glosa)math|symbol|MT-?Extra|MTMI|MTSY|MTEX|dsrom|bbm|bbold|rsfs|stmary|wasy|esint)"
    r"|^(?:CM(?:MI|SY|BSY|EX)|MS[AB]M|EU[FSER]|LASY|r?[nz]?[tp]x(?:b?mi|b?sy|ex)|New[TP]XB?MI|Kp--M)"
)
_EXTENSION = re.compile(r"(?i)^(?:CM|EU)EX|Extension|[tp]xex|MTEX|M-Ex|esint")
# These have whole alphabets in Unicode's block for mathematics. Their plain letters are upright.
_UNICODE_MATHS = re.compile(r"Math(?:-Regular)?$|MathRM|-OT-")
# For each face, the maths fonts whose plain letters have it. The first that fits counts.
_MATHS_FACES = {
    Face.BLACKBOARD: re.compile(r"MSBM|dsrom|[tp]xsy[bm]$|Sy[b]|SymbolA|(?i:bbm|bbold|blackboard)"),
    Face.FRAKTUR: re.compile(r"EUF|[tp]xmia|Kp--M-Regular|(?i:frak)"),
    Face.BOLD_SCRIPT: re.compile(r"CMBSY|[tp]xbsy|Symbols\d*-Bold"),
    Face.SCRIPT: re.compile(r"CMSY|EUS|[tp]xsy|-Sy-|Symbol|MTSY|(?i:rsfs|calligr|script)"),
    Face.BOLD_ITALIC: re.compile(r"CMMIB|EURB|[tp]xbmi|BMI|Bold|Medium"),
    Face.UPRIGHT: _UNICODE_MATHS,
}
_CODES = {
    re.compile(r"(?i)^CMEX|^LMMathExtension"): EXTENSION_CODES,
    re.compile(r"(?i)^CMB?SY|^LMMathSymbols"): SYMBOL_CODES,
    re.compile(r"(?i)^CMMI|^LMMathItalic"): ITALIC_CODES,
    re.compile(r"(?i)^MSAM"): AMS_CODES,
}
_SANS = re.compile(r"(?i:sans|SanL|helvet|arial|biolinum)|^(?:CM|SF|EC)SS|^Sf-|txss")
# TeX's roman type. A paper whose text is in another family uses it only for maths.
_TEX_ROMAN = re.compile(r"^(?:CM(?:R|BX|SS)\d|LM(?:Roman|Sans)|SF(?:RM|BX)\d|r[tp]x[rb]$)")
_LETTER_SPACED = re.compile(r"(?:[A-Za-z.] {1,3}){4,}[A-Za-z]")
# The symbols of bitmap fonts, by their codes in TeX's encodings T1 and TS1.
_BITMAP_SIGNS = {
    0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—", 0x88: "•",
    0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl",
}  # fmt: skip
_SYMBOL_FONT = (
    "abcdefghijklmnopqrstuvwxyzDFGLPQSWY-\xa3\xb3\xb4\xb9\xbb\xce\xcd\xe5\xae\xa5\xb7\xa7",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΨ−≤≥×≠≈∈⊆∑→∞••",
)
_STAND_INS: dict[int, str | int] = {
    # pdfium's two marks for a hyphen at the end of a line, and a soft hyphen there.
    **str.maketrans("\x02\ufffe\xad\xa0\t\u3000", "---   "),
    # Word leaves its symbols among Unicode's private characters.
    **{0xF000 + code: chr(code) for code in range(0x20, 0x40)},
    **{0xF000 + ord(code): sign for code, sign in zip(*_SYMBOL_FONT, strict=True)},
    # Replace mathematical italic letters, which few terminals show and no search would find.
    **{
        code: normalize("NFKC", chr(code))
        for code in (*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E)
    },
    # Chinese journals print Latin letters in their full-width forms.
    **{ord(char) + 0xFEE0: char for char in f"{ascii_letters}{digits}.-/[]*@"},
}
_ALPHABETS = {Face.SCRIPT: "SCRIPT", Face.BLACKBOARD: "DOUBLE-STRUCK", Face.FRAKTUR: "FRAKTUR"}


class Font(NamedTuple):
    """A font of a PDF, with what its name tells about it."""

    name: str
    look: Look = Look.PLAIN
    is_maths: bool = False
    # True if it has the large operators and brackets, which hang below their baseline.
    is_extension: bool = False
    # The alphabet that its plain letters belong to, in a formula.
    face: Face = Face.UPRIGHT

    @classmethod
    def named(cls, name: str) -> "Font":
        name = name.rpartition("+")[2] if name[6:7] == "+" else name
        is_maths, look = bool(_MATHS.search(name)), Look.PLAIN
        for pattern, style in (_BOLD, Look.BOLD), (_ITALIC, Look.ITALIC), (_CODE, Look.CODE):
            look |= style if pattern.search(name) else Look.PLAIN
        return cls(name, look, is_maths, bool(_EXTENSION.search(name)), _face(name, look, is_maths))

    @property
    def is_tex_roman(self) -> bool:
        return bool(_TEX_ROMAN.match(self.name))

    @property
    def codes(self) -> str:
        """Its characters in the order of their codes, if it is a maths font of Computer Modern."""
        return next((codes for name, codes in _CODES.items() if name.match(self.name)), "")

    @property
    def is_nameless(self) -> bool:
        """Whether it has no name, like TeX's bitmap fonts. Its number is valid on one page only."""
        return self.name.isdecimal()

    def decoded(self, text: str) -> str:
        """Convert the characters that pdfium gives for this font to the intended Unicode."""
        if self.is_maths:
            text = text.replace("\0", "")
        if not (text.isascii() and text.isprintable()):
            text = text.translate(_BITMAP_SIGNS) if self.is_nameless else text
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            text = text.translate(_STAND_INS)
            # macOS's Preview saves TeX's ligature "ff" as this sign.
            text = text.replace("↵", "ff") if self.is_tex_roman else text
        if text[1:4:2] == "  " and _LETTER_SPACED.fullmatch(text):
            text = re.sub("(?<! ) ", "", text)
        if alphabet := _ALPHABETS.get(self.face):
            return "".join(
                in_alphabet(char, alphabet) if "A" <= char <= "Z" else char for char in text
            )
        return text


def _face(name: str, look: Look, is_maths: bool) -> Face:
    if is_maths:
        return next(
            (face for face, names in _MATHS_FACES.items() if names.search(name)), Face.ITALIC
        )
    if Look.BOLD in look:
        return Face.BOLD_ITALIC if Look.ITALIC in look else Face.BOLD
    if Look.CODE in look:
        return Face.MONO
    return Face.ITALIC if Look.ITALIC in look else Face.SANS if _SANS.search(name) else Face.UPRIGHT
