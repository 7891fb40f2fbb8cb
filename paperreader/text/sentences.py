"""Where the sentences of a text start and end."""

import re
from collections.abc import Iterator

# Some abstracts have lost the space after a full stop.
_END = re.compile(
    r"[.!?][\"”’)]?[¹²³⁰⁴-⁹]{0,2}"
    r"(?:\s+(?=[^\sa-z])|(?=(?:We|In|This|Our|To|However|Furthermore|Moreover)\b))|[\n。！？]+"
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.g|i\.e|al|vs|cf|resp|w\.r\.t|a\.k\.a|[Ff]igs?|[Ee]qn?s?|Sec|Tab|Alg|App|Thm"
    r"|Prop|Def|Lem|Cor|pp|No|Dr|U\.S)|\s[A-Z]|^\d{1,2}|\. )\.$"
)


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence."""
    start = 0
    for gap in _END.finditer(text):
        end = gap.start() + len(gap[0].rstrip())
        if end > start and not _ABBREVIATION.search(text[max(start, end - 8) : end]):
            yield start, end
            start = gap.end()
    if start < len(text):
        yield start, len(text)
