"""Text with its formulas as LaTeX between dollars. Its own dollars and backslashes are escaped."""

import re
from collections.abc import Callable

from paperreader.maths.line import inline_spans
from paperreader.maths.tex import checked
from paperreader.maths.tree import parse_formula
from paperreader.spans import joined

_PART = re.compile(r"\$((?:[^$\\]|\\.)++)\$|((?:[^$\\]|\\.)++|.)", re.DOTALL)


def as_source(text: str) -> str:
    """Escape plain text, so that none of it is taken for a formula."""
    return re.sub(r"[$\\]", r"\\\g<0>", text)


def in_dollars(tex: str) -> str:
    return f"${tex}$"


def rewritten(
    source: str, text: Callable[[str], str] = str, formula: Callable[[str], str] = in_dollars
) -> str:
    """Pass the words through `text`, and the checked LaTeX of each formula through `formula`."""
    return "".join(
        formula(checked(tex) or "{}") if tex else text(re.sub(r"\\(.)", r"\1", words))
        for tex, words in _PART.findall(source)
    )


def in_unicode(source: str) -> str:
    """Return the text as it is shown, with each formula on one line."""
    return rewritten(source, formula=lambda tex: joined(inline_spans(parse_formula(tex))))
