"""Plain text that is mostly abstracts: between blank lines or numbered, with or without titles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from paperreader.domain.records import Entry, Skip
from paperreader.domain.venues import Placement, known_venue, read_placement
from paperreader.formats import limits
from paperreader.formats.fields import record_from
from paperreader.formats.headers import fields_by_header
from paperreader.formats.input_file import InputFile
from paperreader.formats.lists.titles import length
from paperreader.text.folding import UNSPACED, words

_NUMBER = re.compile(
    r"(?:\[\d{1,5}\]|[(（]\d{1,5}[)）]|\d{1,5}(?:[.)](?=\s)|[、．])|[-*•+](?=\s))\s*"
)
_HEADING = re.compile(r"(#{1,6})\s+")
_LABEL = re.compile(r"(?:[-*] )?[*_]{0,2}([^\s:：*][^:：*]{0,18})[*_]{0,2} ?[:：][*_]{0,2}\s*")
_LINK = re.compile(r"\[(.{1,400})\]\((https?://\S+)\)")
_BARE_URL = re.compile(r"<?(https?://[^\s<>]+)>?")
_RULE = re.compile(r"[-=*_~ ]{3,}")
_EDITION = re.compile(r"\W{0,3}([a-zA-Z3]+\W{0,2}\d{4})")
_LIST_WORD = re.compile(r"(?i)\b(?:papers|abstracts|list|bookmarks)\b|论文|列表|摘要")
_SENTENCE_END = re.compile(r"[.。!！][\"'”’)*]*$")
_NAME = r"[A-ZÀ-Þ][\w.'’-]*(?: [\w.'’-]+){0,2} [A-ZÀ-ž][\w.'’-]*"
_BYLINE = re.compile(rf"[*_]?{_NAME}(?:(?:[,;] |,? and |,? & ){_NAME})*[*_]?")
_WRAP_GAP = re.compile(rf"(?<=[{UNSPACED}，。])\n(?=[{UNSPACED}])")
_LONGEST_WRAP = 200
_LONGEST_TITLE = 30
_SHORTEST_ABSTRACT = 8


class _TextLine(NamedTuple):
    number: int
    text: str


@dataclass
class _Passage:
    line: int
    values: dict[str, str] = field(default_factory=dict)
    # A heading or a "Title:" label: all that follows belongs to it, until the next.
    is_headed: bool = False
    is_listed: bool = False


def read(given: InputFile) -> Iterator[Entry]:
    drafts = _Drafts()
    # With no blank lines between abstracts, each long line is one.
    line_each = sum(len(block) > _LONGEST_WRAP for block in re.split(r"\n\s*\n", given.start())) < 2
    with given.text() as text:
        for block in _blocks(enumerate(text, 1), line_each):
            drafts.add(block)
    yield from drafts.entries()


def _blocks(lines: Iterator[tuple[int, str]], line_each: bool) -> Iterator[list[_TextLine]]:
    block: list[_TextLine] = []
    for number, raw in lines:
        if len(raw) > limits.FIELD_CHARACTERS:
            raise limits.too_long(f"line {number}")
        text = raw.replace("\ufeff", "").strip()
        is_gap = not text or bool(_RULE.fullmatch(text))
        if block and (is_gap or _starts_item(text, block, line_each)):
            yield block
            block = []
        if not is_gap:
            block.append(_TextLine(number, text))
    if block:
        yield block


def _starts_item(text: str, block: list[_TextLine], line_each: bool) -> bool:
    """Whether a line starts something new with no blank line before it."""
    first, last = block[0].text, block[-1].text
    if _HEADING.match(text) or _label(text)[0] == "title":
        return True
    if len(block) == 1 and _is_list_heading(first):
        return True
    ours, theirs = _NUMBER.match(first), _NUMBER.match(text)
    if ours and theirs and not _label(text)[0]:
        before, after = (re.sub(r"\D", "", match[0]) for match in (ours, theirs))
        # Only the list's own next number, since an abstract may number its results too.
        has_inner_list = len(block) > 1 and any(line.text.startswith("1. ") for line in block[1:20])
        return (before == after == "") or (
            int(after or 0) == int(before or 0) + 1 and not has_inner_list
        )
    return line_each and len(last) > _LONGEST_WRAP and bool(_SENTENCE_END.search(last))


def _label(text: str) -> tuple[str, str]:
    """The field that a line such as "Authors: …" names, and the rest of the line."""
    match = _LABEL.match(_unnumbered(text))
    if match and (fields := fields_by_header([match[1]])):
        rest = match.string[match.end() :]
        # "Code: https://…" is usually the last line of a wrapped abstract.
        if fields[0][0] in ("key", "citation_key", "tags"):
            return "unkept", rest
        if fields[0][0] not in ("code_url", "id", "note"):
            return fields[0][0], rest
    return "", text


def _unnumbered(text: str) -> str:
    match = _NUMBER.match(text)
    return text[match.end() :] if match else text


def _is_list_heading(text: str) -> bool:
    if length(text[:200]) > 10 or _NUMBER.match(text) or _label(text)[0]:
        return False
    return bool(_edition(text).venue and _LIST_WORD.search(text)) or (
        len(words(text)) <= 2 and bool(_edition(text).venue)
    )


def _edition(heading: str) -> Placement:
    match = _EDITION.match(heading)
    placement = read_placement(match[1]) if match else Placement()
    return placement if known_venue(placement.venue) else Placement()


def _starts_with_title(lines: list[str]) -> bool:
    first = lines[0]
    if length(first) > _LONGEST_TITLE or _SENTENCE_END.search(first) or first.endswith((",", "，")):
        return False
    if len(lines) == 1 or _LINK.fullmatch(first) or re.fullmatch(r"\*\*[^*]+\*\*", first):
        return True
    if _label(lines[1])[0] or _BARE_URL.fullmatch(lines[1]) or _BYLINE.fullmatch(lines[1][:600]):
        return True
    # A wrapped line is full: the next word would not have fitted on it.
    next_word = lines[1].split()[0]
    is_full = len(first) + len(next_word[:30]) >= max(map(len, lines[1:])) * 0.9
    long_words = [word for word in first.split() if len(word) > 3]
    is_title_case = len(long_words) > 2 and all(not word[0].islower() for word in long_words)
    return not next_word[0].islower() and (not is_full or is_title_case)


class _Drafts:
    def __init__(self) -> None:
        self._drafts: list[_Passage] = []
        self._edition = Placement()
        self._editions: dict[int, Placement] = {}

    def add(self, block: list[_TextLine]) -> None:
        number, first = block[0]
        heading = _HEADING.match(first)
        first = first[heading.end() :] if heading else first
        if len(block) == 1 and _is_list_heading(first):
            self._edition = _edition(first)
            return
        is_listed = bool(_NUMBER.match(first))
        lines = [_unnumbered(first) or first, *(line.text for line in block[1:])]
        label, rest = _label(lines[0])
        last = self._drafts[-1] if self._drafts else None
        if (
            heading
            and label != "title"
            and last
            and fields_by_header([lines[0]])[:1] == (("abstract", 0),)
        ):
            self._fill(last, lines[1:])
        elif heading or label == "title":
            self._fill(self._titled(number, rest, is_headed=True), lines[1:])
        elif last and self._continues(last, lines, label, is_listed):
            self._fill(last, lines)
        elif not label and _starts_with_title(lines):
            draft = self._titled(number, lines[0], is_headed=False)
            draft.is_listed = is_listed or len(lines) > 1
            self._fill(draft, lines[1:])
        else:
            self._fill(self._new(number), lines)

    def _continues(self, last: _Passage, lines: list[str], label: str, is_listed: bool) -> bool:
        if label:
            return label not in last.values or label == "unkept"
        if lines[0].startswith(">") or _BARE_URL.fullmatch(lines[0]):
            return True
        if "abstract" in last.values:
            return last.is_headed and not is_listed and not _starts_with_title(lines)
        is_byline = "authors" not in last.values and self._is_byline(lines[0])
        return is_byline or not (is_listed or _starts_with_title(lines))

    @staticmethod
    def _is_byline(text: str) -> bool:
        # One capitalised phrase could as well be a title.
        return bool(re.search(r"[,;]|^[*_]", text) and _BYLINE.fullmatch(text[:600]))

    def _new(self, number: int) -> _Passage:
        self._drafts.append(_Passage(number))
        self._editions[number] = self._edition
        return self._drafts[-1]

    def _titled(self, number: int, title: str, is_headed: bool) -> _Passage:
        draft = self._new(number)
        draft.is_headed = is_headed
        title = re.sub(r"^\*\*([^*]+)\*\*$", r"\1", title)
        if link := _LINK.fullmatch(title):
            title, draft.values["url"] = link.groups()
        draft.values["title"] = title
        return draft

    def _fill(self, draft: _Passage, lines: list[str]) -> None:
        values = draft.values
        prose: list[str] = []
        for line in lines:
            label, rest = _label(line)
            url = _BARE_URL.fullmatch(line)
            may_be_byline = (
                not prose and "title" in values and not values.keys() & {"abstract", "authors"}
            )
            # In a wrapped abstract, a line may happen to start "score: …".
            is_fact = label not in values and not (prose and line[0].islower())
            if label == "abstract":
                prose.append(rest)
            elif label == "unkept" or (label and is_fact):
                values[label] = rest
            elif url and "url" not in values and (not prose or "openreview" in line):
                values["url"] = url[1]
            elif may_be_byline and _BYLINE.fullmatch(line[:600]):
                values["authors"] = line
            elif not (line.startswith(">") and "abstract" in values):
                prose.append(line.removeprefix(">").strip())
        if text := _WRAP_GAP.sub("", "\n".join(prose)).strip():
            values["abstract"] = f"{values.get('abstract', '')}\n\n{text}".strip()
            if len(values["abstract"]) > limits.FIELD_CHARACTERS:
                raise limits.too_long(f"line {draft.line}")

    def entries(self) -> Iterator[Entry]:
        drafts = self._drafts
        titled = sum("title" in draft.values for draft in drafts)
        if (
            len(drafts) > 1
            and titled == 1
            and not drafts[0].is_listed
            and "title" in drafts[0].values
        ):
            del drafts[0].values["title"]  # the only title in the file is the file's own
            drafts = drafts if drafts[0].values else drafts[1:]
        has_abstracts = sum("abstract" in draft.values for draft in drafts) * 2 >= len(drafts) - 1
        for draft in drafts:
            values, place = draft.values, f"line {draft.line}"
            is_bare = values.keys() == {"title"} and not draft.is_listed
            if (
                is_bare
                and draft is drafts[0]
                and (has_abstracts or draft.is_headed)
                and len(drafts) > 1
            ):
                continue
            if is_bare and has_abstracts:
                yield Skip(place, "it is a heading, or a title with nothing under it")
            elif "title" not in values and length(values.get("abstract", "")) < _SHORTEST_ABSTRACT:
                yield Skip(place, "it is too short to be an abstract")
            else:
                yield record_from(values, place, self._editions[draft.line])
