"""Finds the sentence of an abstract that says what the paper does, from the authors' phrasing."""

import re
from collections.abc import Iterator

from paperreader.text.sentences import sentences

_ADVERBS = (
    r"(?:(?:(?!apply)\w+ly|first|thus|therefore|here|hence|now|instead|then|also|further|have"
    r"|will),? )*"
)
_SUBJECT = re.compile(
    r"\b(?:we|i|(?:this|our|the present) (?:\w+ )?(?:paper|work|study|article|research|survey))"
    rf",? {_ADVERBS}"
)
_MADE = "(?:propos|introduc|present|develop)"
# These verb stems are grouped by score. Making a thing is a stronger claim than studying one.
_VERBS = {
    3.0: "propos introduc present develop devis put pioneer unveil contribut",
    2.4: "design construct build built creat curat formulat reformulat refram recast releas",
    1.9: "study studi investigat analy explor examin revisit rethink consider address tackl prov "
    "establish show demonstrat deriv characteri formali conduct perform extend generali giv offer "
    "argu advocat aim seek focus take bridg clos fill answer resolv solv initiat describ report "
    "uncover reveal discover identif challeng leverag use appl adapt train combin model cast fram "
    "improv quantif compar benchmark overcom survey review ask learn",
}
_VERB_SCORES = [(tuple(starts.split()), score) for score, starts in _VERBS.items()]
_LATER_MAKING = re.compile(rf" (?:by|and|via|through) (?:\w+ly |first )?{_MADE}(?:es?|ing|s)?\b")
# Each row has marker words, a pattern and a score. The pattern is tried only if the sentence has a
# marker word, which is much quicker to find.
_IMPERSONAL = [
    (("本文", "我们"), r"(?:本文|我们)[^，。]{0,6}(?:提出|介绍|设计)", 3.0),
    (
        ("proposed", "presented", "introduced", "developed"),
        rf" (?:is|are|was) {_MADE}ed\b(?! by| in \d)",
        2.1,
    ),
    (
        ("contribution", "main result"),
        r"\bour (?:main|key|primary|central) (?:contrib|result)",
        2.1,
    ),
    (("本文", "我们"), "", 1.9),
    (("in this",), r"in this (?:paper|work|study|article),? we ", 1.6),
]
_WHOLE_PAPER = re.compile(r"(?i)\b(?:this|our|the present) (?:paper|work|study|article)\b|^here\b")
_ANSWER = re.compile(
    r"(?i)^(?:to (?:address|overcome|tackle|bridge|solve|fill|close|this end)|motivated|inspired)"
)
_NAMING = re.compile(
    r"(?:propos|introduc|present|develop)\w* \S*[A-Z]|\b(?:called|named|termed|dubbed)\b"
)
_ADDITION = re.compile(
    r"(?i)^(?:also|further|moreover|additionally|in addition|finally|lastly|second|third|then|next"
    r"|besides|meanwhile|specifically|to further|as a by)|\bwe (?:also|further|then|additionally)\b"
)
_EVIDENCE = re.compile(r"(?i)\b(?:experiments?|effectiveness|outperform\w*|code|ablations?)\b")
_FEWEST_WORDS = 8
_LONGEST_ABSTRACT = 20_000
_LEAST_SCORE = 1.3


def key_sentence(abstract: str) -> tuple[int, int] | None:
    """Return the key sentence's start and end in plain text, or None if there is no clear one."""
    spans = list(sentences(abstract[:_LONGEST_ABSTRACT]))
    best, found, earlier = _LEAST_SCORE, None, 0
    for start, end in spans if spans[1:] else ():
        if score := _sentence_score(abstract[start:end], is_late=start > len(abstract) * 0.6):
            # The main claim comes early, and before the lesser ones.
            score -= 0.6 * start / len(abstract) + 0.2 * earlier
            earlier += 1
            if score > best:
                best, found = score, (start, end)
    return found


def _claims(lowered: str) -> Iterator[float]:
    """Yield a score for each phrase in a sentence that claims a contribution."""
    for subject in _SUBJECT.finditer(lowered):
        rest = lowered[subject.end() : subject.end() + 200]
        yield from (score for starts, score in _VERB_SCORES if rest.startswith(starts))
        yield 2.9 if _LATER_MAKING.search(rest) else 0
    for signs, claim, score in _IMPERSONAL:
        if any(sign in lowered for sign in signs) and re.search(claim, lowered):
            yield score


def _sentence_score(sentence: str, is_late: bool) -> float:
    if not (score := max(_claims(sentence.lower()), default=0)):
        return 0
    is_about_all = bool(_WHOLE_PAPER.search(sentence))
    is_empty = sentence.count(" ") < _FEWEST_WORDS - 1 and sentence.isascii() and score < 3
    signs = (
        (0.5, is_about_all),
        (0.3, _ANSWER.match(sentence)),
        (0.4, _NAMING.search(sentence)),
        (-1.1, _ADDITION.search(sentence)),
        (-0.8, is_late and score < 2.5 and not is_about_all and _EVIDENCE.search(sentence)),
        (-1.2, is_empty),
    )
    return sum((weight for weight, is_there in signs if is_there), score)
