"""Finds the authors in the lines under a title, which also name institutes and addresses."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from paperreader.document.page import Line, TextRun, shared_width
from paperreader.document.wording import is_spaced, text_of
from paperreader.spans import Look
from paperreader.text.folding import CJK_START

# In ems. Names that stand side by side are further apart than this, and the parts of one name are
# closer.
NAME_GAP, _WIDE_GAP = 0.45, 1.0
# Placeholders for a superscript mark, and for a gap between names that stand side by side.
_MARK, _GAP = "\x01", "\x02"
_SIGNS = re.compile(r"[*†‡§¶♯♭♮#⋆★∗⋄◇♢♦♠♣♡♥✉+^‖∥\\¹²³⁴-⁹\x01]+|(?<=[^\W\d]{2})\d(?:,\d)*\b")
_SEPARATOR = re.compile(
    r"[,;，；、·•|&\x01\x02]|(?<![^\s\x01\x02])(?:and|AND|And|und|et(?! al)|with)(?![^\s\x02])"
)
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|\[[^]]*\]|(?i:^ ?by |^ ?authors?:)")
_ADDRESS = re.compile(
    r"\{[^}]*\}?[^\s\x02]*|[^\s\x01\x02]*@[^\s\x02]*|(?:https?://|www\.)[^\s\x02]+"
)
_HONOUR = re.compile(
    r"(?i)(?:(?:senior|student|life|graduate|associate) )*(?:member|fellow)|IEEE|ACM"
    r"|Ph\.? ?D\.?|M\.?D\.?|M\.?Sc?\.?|MPH|MBBS|RN|B\.?[AS]c?\.?|MA"
)
_AFTER_NAMES = re.compile(
    r"(?i)PII\b|please cite|to cite|cite this|citation:"
    r"|edit(?:ed by|or)|reviewed by|(?:thesis )?committee|(?:advis|supervis)(?:ed by|ors?:?$)"
)
_SUFFIX = re.compile(r"(?:Jr|Sr)\.?|I{2,3}|IV")
_NOT_A_PERSON = re.compile(
    r"(?i)\b(?:univ|instit|depart|dept|labora|colleg|academ|facul|polyte|technol|techni|scien"
    r"|research|comput|engineer|informat|intellig|corporat|foundat|nation|hospital"
    r"|internation)|\b(?:school|cent(?:er|re)|labs?|inc|ltd|llc|gmbh|corp|co|company|group|team|division"
    r"|of|for|the|on|in|at|systems?|security|software|learning|networks?|data|robotics|studio"
    r"|google|deepmind|microsoft|facebook|meta|amazon|apple|nvidia|intel|huawei|tencent|alibaba"
    r"|tech|state|united|republic|street|road|avenue|campus|anonymous|authors?|submission|paper"
    r"|review|editor|advisor|supervisor|professor|committee|thesis|abstract|contribution|e-?mail"
    r"|corresponding|received|january|february|july|september|october|november|december)\b"
    r"|(?-i:\b(?:AI|UC|USA|UK|ETH|MIT|IBM|CNRS|INRIA|KAIST|EPFL)\b)"
    r"|^(?:hong kong|new (?:york|jersey|zealand|delhi|haven)|los a\w+s|palo alto|mountain view"
    r"|menlo park|ann arbor|tel aviv|abu dhabi|south (?:korea|africa)|saudi arabia|hugging face"
    r"|san(?:ta)? (?:diego|francisco|jose|clara|barbara|cruz))$"
    r"|大学|学院|研究|公司|中心|作者|实验室"
)
_PARTICLE = re.compile(r"v[ao]n|de[lnr]?|della|d[aiou]s?|l[aeo]|ten|ter|bin|ibn|[ae]l|[ye]|zu")
_PREFIX = re.compile(r"^(?:d|l|[ae]l|dell)['’-]")
_FAMILY_IN_CAPITALS = re.compile(r"(?=\w*[AEIOU])([A-Z]{2,}) ([A-Z][a-z].*)")
_CHINESE_NAME = re.compile(r"[一-鿿]{2,4}")


class _Row(NamedTuple):
    """A line, split into pieces at its commas, gaps and marks."""

    line: Line
    text: str
    # Each piece, with whether it is in the same typeface as the first name.
    pieces: list[tuple[str, bool]]


def authors_in(lines: Sequence[Line]) -> list[str]:
    """Return the authors' names. A piece that may not be a name is left out."""
    rows = _rows_from_first_name(lines)
    if not rows:
        return []
    is_set_off = _does_typeface_tell(rows)
    names = list(_names(rows[0].pieces))
    has_named = bool(names)  # This says whether the row above had names.
    for above, row in pairwise(rows):
        if not _may_have_names(row, above, has_named, is_set_off):
            has_named = False
            continue
        pieces = row.pieces
        if has_named and _is_cut(above, row):
            head, tail = above.pieces[-1][0], pieces[0][0]
            names = names[:-1] if _is_name(head) else names
            pieces = [(head + ("" if head.endswith("-") else " ") + tail, True), *pieces[1:]]
        in_row = list(_names(pieces))
        names += in_row
        has_named = bool(in_row)
    # A paper may name its authors in both Chinese and English. Keep the script that comes first.
    is_chinese = bool(names) and bool(_CHINESE_NAME.fullmatch(names[0]))
    names = [name for name in names if bool(_CHINESE_NAME.fullmatch(name)) == is_chinese]
    return _given_names_first(names)


def _given_names_first(names: list[str]) -> list[str]:
    """Turn names round if each starts with its family name in capitals, as "LIU Yong" does."""
    found = [match for name in names if (match := _FAMILY_IN_CAPITALS.fullmatch(name))]
    is_turned = len(found) == len(names) and any(len(match[1]) > 2 for match in found)
    return [f"{match[2]} {match[1].title()}" for match in found] if is_turned else names


def _rows_from_first_name(lines: Sequence[Line]) -> list[_Row]:
    """Return the rows from the first that starts with a name, up to a line such as "Edited by"."""
    lines = list(takewhile(lambda line: not _AFTER_NAMES.match(line.text), lines))
    lines = [line for line in lines if any(map(str.isalpha, line.text))]
    lead = next((line for line in lines[:4] if _has_name(line)), None)
    if lead is None:
        return []
    style = _style(next(run for run in _level_runs(lead) if any(map(str.isalpha, run.text))))
    return [_row(line, style) for line in lines[lines.index(lead) :]]


def _does_typeface_tell(rows: list[_Row]) -> bool:
    """Whether all that is not a name has another typeface, which alone tells the two apart."""
    others = [is_alike for row in rows for text, is_alike in row.pieces if not _is_name(text)]
    return not any(others) and (bool(others) or "@" not in rows[-1].line.text)


def _has_name(line: Line) -> bool:
    pieces = _row(line, None).pieces
    return bool(pieces) and _is_name(pieces[0][0])


def _style(run: TextRun) -> tuple[Look, int]:
    return run.font.look, round(run.size * 2)


def _is_raised(run: TextRun, line: Line) -> bool:
    size = max(run.size for run in line.runs)
    return run.size < 0.87 * size and line.baseline - run.baseline > 0.15 * size


def _level_runs(line: Line) -> list[TextRun]:
    return [run for run in line.runs if not _is_raised(run, line)] or line.runs


def _row(line: Line, style: tuple[Look, int] | None) -> _Row:
    # A word takes the style of its first run, because small capitals and accents differ from it.
    words: list[list[TextRun]] = []
    for before, run in zip([None, *line.runs], line.runs, strict=False):
        if before and _is_one_word(before, run, line):
            words[-1].append(run)
        else:
            words.append([run])
    texts, pieces = [], []
    for is_in_name_style, same in groupby(
        words, lambda word: _is_raised(word[0], line) or style in (None, _style(word[0]))
    ):
        text = _SIGNS.sub(_MARK, _ASIDE.sub(_MARK, _text(list(same), line)))
        texts.append(text)
        parts = _SEPARATOR.split(_ADDRESS.sub(_GAP, text))
        pieces += [(piece, is_in_name_style) for piece in map(_tidied, parts) if piece]
    return _Row(line, " ".join(texts).strip(), pieces)


def _is_one_word(before: TextRun, run: TextRun, line: Line) -> bool:
    is_marked = _is_raised(run, line) or _is_raised(before, line)
    touches_separator = bool({before.text[-1], run.text[0]} & set(",;·•|"))
    return not (is_spaced(before, run) or is_marked or touches_separator)


def _text(words: list[list[TextRun]], line: Line) -> str:
    """Join words, marking the gaps between names.

    If the line has commas, or a narrow gap would split a name, only wide gaps count: the line may
    be justified, or be part of a scan.
    """
    tight = _spaced(words, line, NAME_GAP)
    pieces = [piece.split() for piece in re.split(f"[{_GAP}{_MARK}]", tight)]
    is_torn = any(len(name) == 1 or name[-1].endswith(".") for name in pieces if name)
    return _spaced(words, line, _WIDE_GAP) if is_torn or "," in tight else tight


def _spaced(words: list[list[TextRun]], line: Line, gap: float) -> str:
    parts = []
    for before, word in zip([None, *words], words, strict=False):
        is_apart = before and word[0].left - before[-1].right > gap * line.size
        is_short = len("".join(run.text for run in word)) == 1 and word[0].text > CJK_START
        parts += [_GAP if is_apart and not is_short else " "]
        parts += [_MARK if _is_raised(word[0], line) else text_of(word)]
    return "".join(parts)


def _tidied(piece: str) -> str:
    piece = re.sub(r"(?<=[a-z]{2})\.$", "", " ".join(piece.split()).strip(":")).lstrip(". ")
    piece = re.sub(r"(?<=[a-z]{2})(?=[A-Z]\.)", " ", re.sub(r"^(?:Dr|Prof)\.? ", "", piece))
    if piece[:1] > CJK_START and len(piece) == 3:  # a Chinese name of two characters is padded
        return piece.replace(" ", "")
    return piece


def _is_name(piece: str) -> bool:
    if _NOT_A_PERSON.search(piece):
        return False
    words = piece.split()
    if piece[0] > CJK_START:
        return all(map(_CHINESE_NAME.fullmatch, words))
    main_words = [_PREFIX.sub("", word) for word in words if not _PARTICLE.fullmatch(word)]
    is_spelt = not re.fullmatch(r"\w\.", words[-1]) and all(
        word[:1].isupper() and re.sub("[-‐.'’]", "", word).isalpha() for word in main_words
    )
    has_parts = len(main_words) > 1 or bool(re.match(r"(?:\w\.)+\w{2}", piece))
    return is_spelt and has_parts and len(main_words) <= 5 and max(map(len, main_words)) > 1


def _names(pieces: list[tuple[str, bool]]) -> Iterator[str]:
    """Yield the names among the pieces, stopping at an affiliation in the names' typeface."""
    texts = [piece for piece, is_alike in pieces if is_alike and not _HONOUR.fullmatch(piece)]
    for piece, following in zip(texts, [*texts[1:], ""], strict=False):
        if _is_name(piece):
            name = piece.title() if piece.isupper() else piece
            suffix = f" {following}" if _SUFFIX.fullmatch(following) else ""
            yield from name.split() if name[0] > CJK_START else [name + suffix]
        elif _NOT_A_PERSON.search(piece):
            return


def _goes_on(above: _Row, row: _Row) -> bool:
    """Whether a comma or "and" shows that a list continues from one row to the next."""
    ends = above.text.rstrip(f"{_MARK}{_GAP} ").endswith((",", "，", "&", "·", ";", " and", " AND"))
    return ends or row.text.lower().startswith(("and ", "& ", ","))


def _is_cut(above: _Row, row: _Row) -> bool:
    """Whether a name is broken across the two rows."""
    ends = above.pieces[-1][0], row.pieces[0][0]
    are_alike = above.pieces[-1][1] and row.pieces[0][1]
    if _goes_on(above, row) or not (are_alike and above.text.endswith(ends[0])):
        return False
    if any(_NOT_A_PERSON.search(piece) for piece, _ in above.pieces):  # it ends with an address
        return False
    are_parts = [" " not in end or end.endswith(".") for end in ends]
    is_in_list = "," in above.text and (are_parts[0] or bool(row.pieces[1:]) or _MARK in row.text)
    return (all(are_parts) or (any(are_parts) and is_in_list)) and _is_name(" ".join(ends))


def _may_have_names(row: _Row, above: _Row, has_named: bool, is_set_off: bool) -> bool:
    """Whether a row may hold names, judging by its position and by the row above."""
    line, over = row.line, above.line
    if not (row.pieces and any(is_in_name_style for _, is_in_name_style in row.pieces)):
        return False
    if has_named and _goes_on(above, row):
        return True
    if row.text.lstrip(f" {_GAP}").startswith(_MARK) or re.match(r"\d", row.text):
        return False
    step = (line.baseline - over.baseline) / line.size
    if not (0.5 < step < 1.9 and shared_width(line, over) > 0):  # it starts a block of its own
        return True
    if not has_named:
        has_other_style = not all(is_in_name_style for _, is_in_name_style in above.pieces)
        return "@" in over.text or has_other_style or not above.pieces
    # Under a single name, a line in the same typeface is that person's affiliation.
    has_sign = bool(line.runs[0].font.look) or _MARK in row.text or "@" in over.text
    return is_set_off or has_sign or len(above.pieces) > 1
