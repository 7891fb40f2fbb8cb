"""Text reduced for comparison: no case, no accents, no punctuation."""

import re
import unicodedata

# These scripts are written without spaces, so each character counts as a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
# The Chinese, Japanese and Korean scripts come after this character.
CJK_START = "\u2e80"
# These two are compiled at their first use, because such wide ranges would slow the launch.
_HAN = "[\u3400-\u9fff]"
# C++, C# and A* keep their signs, since the letter alone means something else.
_WORD = rf"[{UNSPACED}]|\b[a-z](?:\+\+|[*#])(?!\w)|[^\W_{UNSPACED}]+"
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_SIGNED_WORD = re.compile(r"\+\+|[*#]")
_LATIN_WORD = re.compile("[A-Za-z]{2,}")
_NO_LETTERS = re.compile(r"[\W_]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code)).casefold()
        # A search for "net" must find NET².
        is_exponent = parts.isdigit() and not chr(code).isdecimal()
        self[code] = (" " if is_exponent else "") + "".join(_fold_part(part) for part in parts)
        return self[code]


def _fold_part(char: str) -> str:
    name = unicodedata.name(char, "")
    if unicodedata.category(char) in ("Mn", "Cf"):
        return ""
    if name.startswith("GREEK SMALL LETTER"):
        return f" {name.split()[-1].lower().replace('lamda', 'lambda')} "
    if name.startswith("LATIN"):
        from anyascii import anyascii  # It would slow the launch.

        return anyascii(char).lower()
    return char if char.isalnum() or char.isascii() else " "


_FOLDS = _Folds()


def fold(text: str) -> str:
    """Return the text in lower case, without accents.

    Greek letters become their names, so "pi" finds π.
    """
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: match[0].translate(_FOLDS), text)
    return text.lower()


def words(text: str) -> list[str]:
    """Split the text into folded words."""
    folded = fold(text)
    is_simple = folded.isascii() and not _SIGNED_WORD.search(folded)
    return _ASCII_WORD.findall(folded) if is_simple else re.findall(_WORD, folded)


def is_chinese(text: str) -> bool:
    """Whether the text is mainly Chinese. It may still hold English terms and formulas."""
    if text.isascii() or not re.search(_HAN, text):
        return False
    return len(re.findall(_HAN, text)) > len(_LATIN_WORD.findall(text))


def squeezed(text: str) -> str:
    """Keep only the folded letters and digits, so that spaces and hyphens make no difference."""
    return "".join(words(text))


def letters(text: str) -> str:
    """Do as `squeezed` does, but convert each character without regard to its neighbours."""
    return _NO_LETTERS.sub("", fold(text))
