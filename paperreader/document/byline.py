"""The people among the lines under a title, which also name institutes, towns and addresses."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from paperreader.document.page import Line, Run, shared_width
from paperreader.document.wording import is_spaced, text_of
from paperreader.spans import Look

# In sizes: names side by side are further apart than this, and the parts of one are not.
NAME_GAP, _WIDE_GAP = 0.45, 1.0
# Stand for a raised mark, and for a gap between names that stand side by side.
_MARK, _GAP = "\x01", "\x02"
_SIGNS = re.compile(r"[*†‡§¶♯♭♮#⋆★∗⋄◇♢♦♠♣♡♥✉+^‖∥\\¹²³⁴-⁹\x01]+|(?<=[^\W\d]{2})\d(?:,\d)*\b")
_SEPARATOR = re.compile(r"[,;，；、·•|&\x01\x02]|(?<!\S)(?:and|AND|And|und|et(?! al)|with)(?!\S)")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|\[[^]]*\]|(?i:^by |^authors?:)")
_ADDRESS = re.compile(r"\{[^}]*\}?\S*|\S*@\S*|https?://\S+|www\.\S+")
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
_CHINESE_NAME = re.compile(r"[一-鿿]{2,4}")


class _Row(NamedTuple):
    """A line, as the pieces between its commas, gaps and marks."""

    line: Line
    text: str
    # Each with whether it is set as the first name is.
    pieces: list[tuple[str, bool]]


def authors_in(lines: Sequence[Line]) -> list[str]:
    """In doubt a name is left out."""
    lines = list(takewhile(lambda line: not _AFTER_NAMES.match(line.text), lines))
    lines = [line for line in lines if any(map(str.isalpha, line.text))]
    lead = next((line for line in lines[:4] if _has_name(line)), None)
    if lead is None:
        return []
    style = _style(next(run for run in _level_runs(lead) if any(map(str.isalpha, run.text))))
    rows = [_row(line, style) for line in lines[lines.index(lead) :]]
    institutes = [is_own for row in rows for text, is_own in row.pieces if not _is_name(text)]
    # Whether all that is no name is set differently, so that the type alone tells them apart.
    is_set_off = not any(institutes) and (bool(institutes) or "@" not in lines[-1].text)
    names: list[str] = []
    # The last row, and whether it had names.
    above, has_named = None, False
    for row in rows:
        if above is None or _may_have_names(row, above, has_named, is_set_off):
            pieces = row.pieces
            if above and has_named and _is_cut(above, row):
                head, own = above.pieces[-1][0], pieces[0][0]
                names = names[:-1] if _is_name(head) else names
                pieces = [(head + ("" if head.endswith("-") else " ") + own, True), *pieces[1:]]
            found = list(_names(pieces))
            names, has_named = names + found, bool(found)
        else:
            has_named = False
        above = row
    is_chinese = bool(names) and bool(_CHINESE_NAME.fullmatch(names[0]))
    return [name for name in names if bool(_CHINESE_NAME.fullmatch(name)) == is_chinese]


def _has_name(line: Line) -> bool:
    pieces = _row(line, None).pieces
    return bool(pieces) and _is_name(pieces[0][0])


def _style(run: Run) -> tuple[Look, int]:
    return run.font.look, round(run.size * 2)


def _is_raised(run: Run, line: Line) -> bool:
    size = max(one.size for one in line.runs)
    return run.size < 0.87 * size and line.baseline - run.baseline > 0.15 * size


def _level_runs(line: Line) -> list[Run]:
    return [run for run in line.runs if not _is_raised(run, line)] or line.runs


def _row(line: Line, style: tuple[Look, int] | None) -> _Row:
    # Each word stands with the style of its start, which small capitals and accents do not share.
    words: list[list[Run]] = []
    for before, run in zip([None, *line.runs], line.runs, strict=False):
        if before and _is_one_word(before, run, line):
            words[-1].append(run)
        else:
            words.append([run])
    texts, pieces = [], []
    for is_own, same in groupby(
        words, lambda word: _is_raised(word[0], line) or style in (None, _style(word[0]))
    ):
        text = _SIGNS.sub(_MARK, _ASIDE.sub(_MARK, _text(list(same), line)))
        texts.append(text)
        parts = _SEPARATOR.split(_ADDRESS.sub(_GAP, text))
        pieces += [(piece, is_own) for piece in map(_tidied, parts) if piece]
    return _Row(line, " ".join(texts).strip(), pieces)


def _is_one_word(before: Run, run: Run, line: Line) -> bool:
    is_marked = _is_raised(run, line) or _is_raised(before, line)
    return not (is_spaced(before, run) or is_marked or "," in (before.text[-1], run.text[0]))


def _text(words: list[list[Run]], line: Line) -> str:
    """A line with commas may be justified, and a scan's words may be far apart."""
    tight = _spaced(words, line, NAME_GAP)
    pieces = [piece.split() for piece in re.split(f"[{_GAP}{_MARK}]", tight)]
    is_torn = any(len(one) == 1 or one[-1].endswith(".") for one in pieces if one)
    return _spaced(words, line, _WIDE_GAP) if is_torn or "," in tight else tight


def _spaced(words: list[list[Run]], line: Line, gap: float) -> str:
    parts = []
    for before, word in zip([None, *words], words, strict=False):
        is_apart = before and word[0].left - before[-1].right > gap * line.size
        is_short = len("".join(run.text for run in word)) == 1 and word[0].text > "\u2e80"
        parts += [_GAP if is_apart and not is_short else " "]
        parts += [_MARK if _is_raised(word[0], line) else text_of(word)]
    return "".join(parts)


def _tidied(piece: str) -> str:
    piece = re.sub(r"(?<=[a-z]{2})\.$", "", " ".join(piece.split()).strip(":")).lstrip(". ")
    piece = re.sub(r"^(?:Dr|Prof)\.? ", "", piece)
    if piece[:1] > "\u2e80" and len(piece) == 3:  # a name of two is spaced to the width of three
        return piece.replace(" ", "")
    return piece


def _is_name(piece: str) -> bool:
    if _NOT_A_PERSON.search(piece):
        return False
    words = piece.split()
    if piece[0] > "\u2e80":
        return all(map(_CHINESE_NAME.fullmatch, words))
    own = [_PREFIX.sub("", word) for word in words if not _PARTICLE.fullmatch(word)]
    is_spelt = not re.fullmatch(r"\w\.", words[-1]) and all(
        word[:1].isupper() and re.sub("[-‐.'’]", "", word).isalpha() for word in own
    )
    has_parts = len(own) > 1 or bool(re.match(r"(?:\w\.)+\w{2}", piece))
    return is_spelt and has_parts and len(own) <= 5 and max(map(len, own)) > 1


def _names(pieces: list[tuple[str, bool]]) -> Iterator[str]:
    """Up to an affiliation, unless that is set differently."""
    own = [piece for piece, is_own in pieces if is_own and not _HONOUR.fullmatch(piece)]
    for piece, following in zip(own, [*own[1:], ""], strict=False):
        if _is_name(piece):
            name = piece.title() if piece.isupper() else piece
            yield from (
                name.split()
                if name[0] > "\u2e80"
                else [name + (f" {following}" if _SUFFIX.fullmatch(following) else "")]
            )
        elif _NOT_A_PERSON.search(piece):
            return


def _goes_on(above: _Row, row: _Row) -> bool:
    ends = above.text.rstrip(f"{_MARK}{_GAP} ").endswith((",", "，", "&", "·", ";", " and", " AND"))
    return ends or row.text.lower().startswith(("and ", "& ", ","))


def _is_cut(above: _Row, row: _Row) -> bool:
    """Whether a name is broken over the two."""
    ends, are_own = (
        (above.pieces[-1][0], row.pieces[0][0]),
        above.pieces[-1][1] and row.pieces[0][1],
    )
    if _goes_on(above, row) or not (are_own and above.text.endswith(ends[0])):
        return False
    are_parts = [" " not in end or end.endswith(".") for end in ends]
    is_in_list = "," in above.text and (are_parts[0] or bool(row.pieces[1:]) or _MARK in row.text)
    return (all(are_parts) or (any(are_parts) and is_in_list)) and _is_name(" ".join(ends))


def _may_have_names(row: _Row, above: _Row, has_named: bool, is_set_off: bool) -> bool:
    line, over = row.line, above.line
    if not (row.pieces and any(is_own for _, is_own in row.pieces)):
        return False
    if has_named and _goes_on(above, row):
        return True
    if row.text.lstrip(f" {_GAP}").startswith(_MARK) or re.match(r"\d", row.text):
        return False
    step = (line.baseline - over.baseline) / line.size
    if not (0.5 < step < 1.9 and shared_width(line, over) > 0):  # it starts a block of its own
        return True
    if not has_named:
        return "@" in over.text or not all(is_own for _, is_own in above.pieces) or not above.pieces
    # Under one name, a line that is set no differently is where that person works.
    has_sign = bool(line.runs[0].font.look) or _MARK in row.text or "@" in over.text
    return is_set_off or has_sign or len(above.pieces) > 1
