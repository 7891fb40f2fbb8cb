"""Reads plain text that is mostly abstracts: numbered or between blank lines, titled or not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from paperreader.domain.records import Entry, Skip
from paperreader.domain.venues import Placement
from paperreader.formats import limits
from paperreader.formats.fields import record_from
from paperreader.formats.headers import fields_by_header
from paperreader.formats.lists.bare_titles import is_plainly_title, is_section_name
from paperreader.formats.lists.bylines import byline
from paperreader.formats.lists.places import placement_of_heading
from paperreader.formats.lists.prose import (
    is_abstract,
    is_in_own_voice,
    research_tone,
    stands_alone,
)
from paperreader.formats.lists.rejection import are_abstracts
from paperreader.formats.lists.titles import is_title_case, word_count
from paperreader.text.folding import UNSPACED

_NUMBER = re.compile(
    r"^(?:\[\d{1,5}\]|[(（]\d{1,5}[)）]|\d{1,5}(?:[.)](?=\s)|[、．])|[-*•+](?=\s))\s*"
)
_HEADING = re.compile(r"^#{1,6}\s+")
_LABEL = re.compile(r"[*_]{0,2}([^\s:：*][^:：*]{0,18})[*_]{0,2} ?[:：][*_]{0,2}\s*(.*)")
_LIST_NAME = re.compile(r"(?i)(?:\w+ ){0,2}(?:list|papers|abstracts):?|\w{,8}列表")
_BARE_URL = re.compile(r"<?(https?://[^\s<>]+)>?")
_SENTENCE_END = re.compile(r"[.。!！][\"'”’)*]*$")
_WRAP_GAP = re.compile(rf"(?<=[{UNSPACED}，。])\n(?=[{UNSPACED}])")
_LONGEST_WRAP = 200
_LONGEST_TITLE = 30
_SHORTEST_ABSTRACT = 8
# In a list of abstracts, at least this share of the passages are abstracts.
_USUAL_SHARE = 0.6


@dataclass
class _Passage:
    """The lines that belong to one paper, as values by field."""

    line: int
    edition: Placement
    values: dict[str, str] = field(default_factory=dict)
    # True if it starts with a heading or a "Title:" label. It then runs until the next such line.
    is_headed: bool = False
    # The number of # signs in its Markdown heading.
    level: int = 0
    is_listed: bool = False
    is_labelled: bool = False


def abstracts_in(text: str) -> list[Entry]:
    """Return a record for each abstract, or an empty list if the text is some other writing."""
    passages = list(_passages(text))
    labelled = sum(passage.is_labelled for passage in passages)
    is_accepted = labelled * 2 >= len(passages) or (
        are_abstracts(map(_whole, passages), text) and not _are_notes(passages)
    )
    return list(_entries(passages)) if is_accepted else []


def _are_notes(passages: list[_Passage]) -> bool:
    """Whether the passages are the sections or the remarks of a note on one paper."""
    if any(is_section_name(passage.values.get("title", "")) for passage in passages[1:]):
        return True
    first, title = passages[0], passages[0].values.get("title", "")
    is_entry = is_plainly_title(title) and is_abstract(first.values.get("abstract", ""))
    if is_entry and any(passage.level > first.level > 0 for passage in passages):
        return True
    untitled = [_whole(passage) for passage in passages if "title" not in passage.values]
    if len(untitled) > 2 and sum(map(is_in_own_voice, untitled)) * 3 < len(untitled):
        return True
    has_headings = any(passage.level for passage in passages)

    def holds_abstract(passage: _Passage) -> bool:
        """Among headings, a paragraph without one is a remark unless it has an abstract's voice."""
        text = passage.values.get("abstract", "")
        is_loose = has_headings and not passage.level
        is_long = is_abstract(text) if is_loose else word_count(text) > _SHORTEST_ABSTRACT
        return is_long and stands_alone(text) and research_tone(text) >= 0

    count = len(passages) - ("abstract" not in first.values)
    return sum(map(holds_abstract, passages)) < _USUAL_SHARE * count


def _whole(passage: _Passage) -> str:
    return "\n".join(passage.values.values())


def _entries(passages: list[_Passage]) -> Iterator[Entry]:
    titled = [passage for passage in passages if "title" in passage.values]
    if passages[1:] and titled == passages[:1] and not titled[0].is_listed:
        del titled[0].values["title"]  # a single title names the file, not a paper
    for passage in passages:
        values, place = passage.values, f"line {passage.line}"
        if values.keys() <= {"title"} and not passage.is_listed:
            if passage is not passages[0]:
                yield Skip(place, "it is a heading, or a title with nothing under it")
        elif (
            not (passage.is_labelled or passage.is_listed)
            and word_count(values.get("abstract", "")) < _SHORTEST_ABSTRACT
        ):
            yield Skip(place, "it is too short to be an abstract")
        elif not passage.is_labelled and research_tone(_whole(passage)) < -1:
            yield Skip(place, "it does not read as an abstract")
        else:
            yield record_from(values, place, passage.edition)


def _passages(text: str) -> Iterator[_Passage]:
    edition, last = Placement(), None
    for number, (first, *rest) in _blocks(text):
        bare = _HEADING.sub("", first)
        if not rest and (_edition(bare).venue or _LIST_NAME.fullmatch(bare)):
            edition = _edition(bare)
            continue
        lines, is_listed = [_NUMBER.sub("", bare) or bare, *rest], bool(_NUMBER.match(bare))
        label, title = _label(lines[0])
        is_headed = label == "title" or (bare != first and not label)
        if is_headed or not (last and _continues(last, lines, is_listed)):
            last = _Passage(number, edition, {}, is_headed, len(first) - len(first.lstrip("#")))
            if is_headed or (not label and _starts_with_title(lines)):
                last.values["title"], lines = title, rest
                last.is_listed = not is_headed and (is_listed or bool(rest))
            yield last
        assert last
        _fill(last, lines)


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each block of adjacent lines, with the number of its first line."""
    # If no blank lines separate the abstracts, each long line is one abstract.
    line_each = sum(len(block) > _LONGEST_WRAP for block in re.split(r"\n\s*\n", text)) < 2
    start, block = 0, list[str]()
    for number, raw in enumerate([*text.split("\n"), ""], 1):
        line = raw.replace("\ufeff", "").strip()
        is_gap = re.fullmatch(r"|[-=*_~ ]{3,}", line)
        if block and (is_gap or _starts_item(line, block, line_each)):
            yield start, block
            block = []
        if not is_gap:
            start = start if block else number
            block.append(line)


def _starts_item(line: str, block: list[str], line_each: bool) -> bool:
    """Whether a line starts something new with no blank line before it."""
    label = _label(line)[0]
    if _HEADING.match(line) or label == "title" or (not block[1:] and _edition(block[0]).venue):
        return True
    if not label and (ours := _NUMBER.match(block[0])) and (theirs := _NUMBER.match(line)):
        before, after = (int("0" + re.sub(r"\D", "", match[0])) for match in (ours, theirs))
        # Accept only the list's next number, since an abstract may number its results too.
        has_inner_list = any(earlier.startswith("1. ") for earlier in block[1:20])
        return before == after == 0 or (after == before + 1 and not has_inner_list)
    return line_each and len(block[-1]) > _LONGEST_WRAP and bool(_SENTENCE_END.search(block[-1]))


def _label(line: str) -> tuple[str, str]:
    """Return the field that a line such as "Authors: …" names, and the rest of the line."""
    if line.strip("*_").lower() in ("abstract", "摘要"):
        return "abstract", ""
    match = _LABEL.match(_NUMBER.sub("", line))
    name = next((name for name, _ in fields_by_header([match[1]])), "") if match else ""
    # "Code: https://…" is usually the last line of a wrapped abstract.
    return (name, match[2]) if match and name not in ("", "code_url", "id", "note") else ("", line)


def _edition(line: str) -> Placement:
    """Return the venue and year that a heading such as "ICLR 2026 papers" gives to what follows."""
    is_heading = len(line) < _LONGEST_WRAP and word_count(line) <= 10 and not _label(line)[0]
    return placement_of_heading(line) if is_heading else Placement()


def _starts_with_title(lines: list[str]) -> bool:
    first, *rest = lines
    is_prose = word_count(first) > (_LONGEST_TITLE // 2 if ". " in first else _LONGEST_TITLE)
    if is_prose or _SENTENCE_END.search(first) or first.endswith((",", "，")) or "。" in first:
        return False
    if not rest or _label(rest[0])[0] or _BARE_URL.fullmatch(rest[0]) or byline(rest[0], True):
        return True
    # A wrapped line is full: the next word would not have fitted on it.
    next_word = rest[0].split()[0]
    width = max(map(len, rest))
    is_full = width * 0.9 - len(next_word[:30]) <= len(first) <= width + 2
    return not next_word[0].islower() and (not is_full or is_title_case(first))


def _continues(last: _Passage, lines: list[str], is_listed: bool) -> bool:
    """Whether a block of lines belongs to the previous passage."""
    if label := _label(lines[0])[0]:
        return label not in last.values
    if _BARE_URL.fullmatch(lines[0]):
        return True
    is_prose = not (is_listed or _starts_with_title(lines))
    if "abstract" in last.values:
        return last.is_headed and is_prose
    return is_prose or ("authors" not in last.values and bool(byline(lines[0], "," in lines[0])))


def _fill(passage: _Passage, lines: list[str]) -> None:
    """Add each line to the passage, as a labelled field, a link, the authors or the abstract."""
    values, prose = passage.values, list[str]()
    for line in lines:
        label, rest = _label(line)
        url = _BARE_URL.fullmatch(line)
        is_under_title = not prose and values.keys() & {"title", "abstract", "authors"} == {"title"}
        if label == "abstract":
            prose.append(rest)
            passage.is_labelled = True
        # In a wrapped abstract, a line may happen to start "volume: …".
        elif label and label not in values and not (prose and line[0].islower()):
            values[label] = rest
        elif url and "url" not in values and (not prose or "openreview" in line):
            values["url"] = url[1]
        elif is_under_title and byline(line, may_be_one=True):
            values["authors"] = line
        else:
            prose.append(line.removeprefix(">").strip())
    if text := _WRAP_GAP.sub("", "\n".join(prose)).strip():
        values["abstract"] = f"{values.get('abstract', '')}\n\n{text}".strip()
        if len(values["abstract"]) > limits.FIELD_CHARACTERS:
            raise limits.too_long(f"line {passage.line}")
