"""Splits a list of authors into names, and a name into its parts. Every format uses this."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from paperreader.spans import one_line
from paperreader.text.folding import CJK_START, words

_SUFFIX = re.compile(r"(?:Jr|Sr)\.?|II|III|IV|2nd|3rd|4th")
_DOTTED = r"(?:[A-ZÀ-ÞĀ-Ž](?:-[A-Za-z])?\.[ -]?){1,5}"
_INITIALS = re.compile(rf"{_DOTTED}|[A-Z]{{1,2}}")
_INITIALS_LAST = re.compile(
    rf"(?P<family>(?:[^\s.,]{{2,}} )+?)"
    rf"(?P<given>(?P<dotted>{_DOTTED}[A-Z]?)|[A-Z](?:[- ]?[A-Z]){{0,2}})\.?"
    r"(?: ?(?P<suffix>Jr\.?|Sr\.?|III?|2nd|3rd|4th))?"
)
_ORGANISATION = re.compile(
    r"\b(?:team|group|consortium|collaboration|institute|university|laboratory|labs?|inc|ltd"
    r"|committee|foundation|research|project|community|contributors|and|organi[sz]ation"
    r"|society|association|agency|council|commission|department|ministry|corporation|of|for"
    r"|investigators|collaborators|collaborative|network|initiative|alliance)\b|&"
    r"|\w \w+ (?:board|force|party|panel|study|trial|programme|cent(?:er|re)s?)\b",
    re.IGNORECASE,
)
# DBLP tells namesakes apart by a number.
NAMESAKE_NUMBER = re.compile(r" 0\d{3}\b")
# Catalogues and databases write these beside a name, but they are not part of it.
_ADDITIONS = re.compile(
    rf"{NAMESAKE_NUMBER.pattern}|\[No author name available\]| ?<?[^\s,;]+@[^\s,;]+"
    # These are life dates and Scopus's id.
    r"|,? \(?(?:(?:b|d|fl|ca?)\. ?|born |died |active |approximately )?-?\d{4}(?:\d*|\??[-–][^,;]*)"
    r"\)?\.?(?=[,;]|$)"
    r"|, (?:author|editor|translator|compiler|illustrator|eds?|Ph\.? ?D|MPH|MSc|FRCP)\b\.?"
    r"|^(?:Dr|Prof)\.? (?=\S+ )"
    # These are footnote marks.
    r"|(?<=[a-z.)]) ?[*†‡§¹²³⁴⁵]+|(?<=[a-z]{2})\d(?:,\d)*(?=[,;*]|$)"
)
# Brackets after a name or an initial hold a fuller form, a role or an affiliation. A nickname is in
# the middle of a name, and does not match.
_BRACKETS = re.compile(
    r" ?[(（][^()（）]*[)）](?=\.?\s*(?:[,;，、]|and |$))|(?<=\b[A-Z]\.) \([^()]*\)"
)
_FAMILY_FIRST = re.compile(r"^((?:[a-z]+ |V[ao]n |De[lrn]? )*\S+) ")
_NOBODY = {"anonymous", "anonymous authors", "unknown", "others", "et al", "n a", "none", "nan"}
_PARTICLES = {"van", "von", "de", "der", "den", "da", "del", "della", "dos", "la", "le", "el", "al"}
# This matches Chinese family names, which some people write in capitals.
_SYLLABLE = re.compile(r"[B-DF-HJ-NP-TW-Z]H?[AEIOU]{1,2}N?")
_LONGEST_NAME = 200


class Name(NamedTuple):
    """A person's name. An organisation, or a person with a single name, has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        if self.is_unspaced:
            return self.family + self.given
        return " ".join(filter(None, (self.given, self.family, self.suffix)))

    @property
    def is_unspaced(self) -> bool:
        """Whether the name is written as in Chinese: the family name first, and no space."""
        return self.family[:1] > CJK_START and (not self.given or self.given[0] > CJK_START)


# This stands for "et al." at the end of a list of names.
OTHERS = Name("others")


def split_authors(text: str) -> list[str]:
    """Return the names in a line, however the writer separated them."""
    text = _without_additions(one_line(text.replace("\n", ";")))
    text = re.sub(r",? (et al\.?|others)$", r", \1", text)
    if not re.search(r"[;；、|]", text):
        groups = re.split(r",? (?:and|&) ", text)
        # In "Test, Ada, Sample, Bo, and Ruiz, Eva" the last name shows how all are written.
        are_inverted = bool(groups[1:] and re.fullmatch(r"[^\s,]+, [^,]*[a-z][^,]*", groups[-1]))
        return [name for group in groups for name in _split_at_commas(group, are_inverted)]
    names = [re.sub(r"^(?:and|&) ", "", name.strip()) for name in re.split(r"[;；、|]", text)]
    if re.fullmatch(r"(?:[^,;]+ [A-Z.-]*;)+", text):  # EPPI-Reviewer writes names like this.
        return list(map(_inverted, names))
    # PubMed has commas between its people, and a semicolon before a group.
    groups_of_names = (
        _split_at_commas(name) if _is_pubmed_list(name) else [name] for name in names
    )
    return [name for group in groups_of_names for name in group]


def _inverted(name: str) -> str:
    """Add the comma after the family name in a name such as "de la Cruz Ana M"."""
    return name if _ORGANISATION.search(name) else _FAMILY_FIRST.sub(r"\1, ", name)


def _is_pubmed_list(text: str) -> bool:
    """Whether the text lists several people as PubMed does: "Nair PK, Test A"."""
    people = [part.strip() for part in text.split(",") if not _is_others(part.strip())]
    return "," in text and all(map(_initials_last, people))


def _without_additions(text: str) -> str:
    """Remove roles, dates and marks from beside names. An organisation keeps its brackets."""

    def kept(brackets: re.Match[str]) -> str:
        before = text[max(0, brackets.start() - _LONGEST_NAME) : brackets.start()]
        return brackets[0] if _ORGANISATION.search(re.split("[,;)]", before)[-1]) else ""

    if _ORGANISATION.search(text) and not re.search("[,;]", text):
        return text
    return _ADDITIONS.sub("", _BRACKETS.sub(kept, text)).strip()


def _split_at_commas(text: str, are_inverted: bool = False) -> list[str]:
    parts: list[str] = []
    for part in filter(None, (part.strip() for part in re.split("[,，]", text))):
        is_initials = _INITIALS.fullmatch(part) and not re.search(r", [A-Z]\.", "".join(parts[-1:]))
        if parts and (_SUFFIX.fullmatch(part) or is_initials):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    if _are_family_given_pairs(parts, text, are_inverted):
        return [f"{parts[place]}, {parts[place + 1]}" for place in range(0, len(parts), 2)]
    return [", ".join(parts)] if _is_one_inverted_name(parts, text) else parts


def _are_family_given_pairs(parts: list[str], text: str, are_inverted: bool) -> bool:
    """Whether the parts alternate between family and given names, as SciELO writes them."""
    single_words = sum(" " not in part for part in parts)
    if single_words < 2 or len(parts) % 2 or _is_others(parts[-1]):
        return False
    is_mixed = single_words < len(parts) and text[0] < CJK_START and "." not in text
    return is_mixed or (are_inverted and "," not in "".join(parts))


def _is_one_inverted_name(parts: list[str], text: str) -> bool:
    """Whether the parts are one person's names, as in "van Test, Ada"."""
    if len(parts) != 2 or _is_others(parts[1]) or "," in parts[1] or max(text) > CJK_START:
        return False
    family = [word for word in parts[0].split(",")[0].split() if word.lower() not in _PARTICLES]
    return len(family) <= 1 and "." not in parts[0].replace("r.", "")


def read_names(given: Iterable[Name | str]) -> list[Name | str]:
    """Split each name into its parts if its form shows them. Otherwise leave it as text."""
    names = [
        name if isinstance(name, Name) else _without_additions(one_line(name)) for name in given
    ]
    names = [name for name in names if str(name).strip(" ,.")]
    texts = [name for name in names if isinstance(name, str) and "," not in name.rstrip(",")]
    people = [name for name in texts if not (_is_others(name) or _ORGANISATION.search(name))]
    are_last = _initials_are_last(people)
    return [_tidied(name) if isinstance(name, Name) else _read(name, are_last) for name in names]


def _initials_are_last(people: Sequence[str]) -> bool:
    """Whether names are written like "Nair PK". "Weinan E" and "Jing MA" may be in normal order."""
    endings = [match["given"] if (match := _initials_last(name)) else "" for name in people]
    if not all(endings) or all(map(_SYLLABLE.fullmatch, endings)):
        return False
    is_pair = bool(endings) and len(endings[0]) == 2 and endings[0] != "AI"
    return is_pair or len(people) > 1 or "".join(people).endswith(".")


def _tidied(name: Name) -> Name:
    """Tidy a name that its source has split. DBLP's number may be in place of the family name."""
    if name.given and NAMESAKE_NUMBER.fullmatch(f" {name.family}"):
        return split_name(name.given)
    return (
        Name(_without_additions(name.family), _without_additions(name.given), name.suffix)
        if name.given
        else name
    )


def _is_others(name: str) -> bool:
    return name.lower().strip(" .,") in ("others", "et al", "et. al", "等")


def _initials_last(name: str) -> re.Match[str] | None:
    return _INITIALS_LAST.fullmatch(name.rstrip(",")) if len(name) < _LONGEST_NAME else None


def _read(name: str, initials_are_last: bool) -> Name | str:
    if _is_others(name):
        return OTHERS
    parts = [part.strip() for part in name.split(",")]
    rest = [part for part in parts if part and not _SUFFIX.fullmatch(part)]
    # A database mistook the organisation for a person.
    if len(rest) == 2 and _ORGANISATION.fullmatch(rest[0]):
        return Name(f"{rest[1]} {rest[0]}")
    if _ORGANISATION.search(name) or len(rest) > 2 or not rest:
        return Name(re.sub(r"(?<=[a-z]{4})(?<!Corp)\.$", "", name.rstrip(", ")))
    if (match := _initials_last(name)) and (match["dotted"] or initials_are_last):
        return Name(match["family"].strip(), match["given"].strip(), match["suffix"] or "")
    suffix = " ".join(part for part in parts if _SUFFIX.fullmatch(part))
    if len(rest) == 2:
        return _from_family_and_given(rest[0], rest[1], suffix)
    # EndNote marks an organisation's name with a comma at its end.
    return Name(rest[0]) if name.endswith(",") else f"{rest[0]} {suffix}".strip()


def _from_family_and_given(family: str, given: str, suffix: str) -> Name:
    # A library catalogue ends its entry with a full stop.
    start, _, last = re.sub(r"(?<=[a-z]{3})\.$", "", given).rpartition(" ")
    if start and _SUFFIX.fullmatch(last):
        return Name(family, start, last)
    return Name(family, f"{start} {last}".strip(), suffix)


def tidy_authors(names: Sequence[Name | str]) -> tuple[str, ...]:
    """Return the names in reading order, without placeholders. A repeated list is given once."""
    kept = [
        name for name in map(str, names) if (key := " ".join(words(name))) and key not in _NOBODY
    ]
    # Two people may share a name, so one name twice is left alone.
    if len(set(kept)) > 1:
        for copies in (4, 3, 2):
            if kept == kept[: len(kept) // copies] * copies:
                return tuple(kept[: len(kept) // copies])
    return tuple(kept)


def recased(name: str) -> str:
    """Fix the capitals of a name such as "li wang" or "Ada BYRON". Initials and particles stay."""
    is_one_case = name.islower() or name.isupper()

    def word(part: str) -> str:
        if part == name or _SUFFIX.fullmatch(part) or (part in _PARTICLES and part != first):
            return part
        return part.title() if is_one_case or (part.isupper() and len(part) > 3) else part

    first = name.partition(" ")[0]
    return " ".join(map(word, name.split(" ")))


def initials(given: str) -> list[list[str]]:
    """Return the initials of each given name. A hyphenated name has several."""
    if given.isupper() and given.isalpha() and len(given) <= 3:
        return [[letter] for letter in given]
    names = re.sub(r"\.(?!-)", " ", given).split()
    letters = [re.findall(r"(?:^|[-‐])\W*([^\W\d_])", name) for name in names]
    return list(filter(None, letters))


def last_name(name: str) -> str:
    """Return a name's last word, ignoring "Jr.". That is enough for matching and for keys."""
    parts = name.split()
    return next((part for part in reversed(parts) if not _SUFFIX.fullmatch(part)), name)


def is_same_person(name: str, other: str) -> bool:
    """Whether the family names match and one given name starts the other, or all words match."""
    ours, theirs = words(name), words(other)
    if not (ours and theirs):
        return False
    is_alike = words(last_name(name))[-1:] == words(last_name(other))[-1:]
    first, second = sorted((ours[0], theirs[0]), key=len)
    return (is_alike and second.startswith(first)) or sorted(ours) == sorted(theirs)


@lru_cache(maxsize=4096)
def split_name(name: str) -> Name:
    """Guess the parts of a name that is in reading order."""
    parts = name.split()
    if len(parts) < 2 or len(name) > _LONGEST_NAME or _ORGANISATION.search(name):
        return Name(name)
    if len(parts) == 2:
        return Name(*(parts if Name(*parts).is_unspaced else reversed(parts)))
    suffix = parts.pop() if _SUFFIX.fullmatch(parts[-1]) else ""
    # This common case avoids loading the parser, which would slow a bookmark.
    if len(parts) == 3 and _is_given(parts[1]):
        return Name(parts[2], " ".join(parts[:2]), suffix)
    from nameparser import parse  # It is slow to import.

    # The parser only says where the family name starts, so no word is dropped as a title or degree.
    family = parse(" ".join(parts)).family.split()
    if not 0 < len(family) < len(parts) or parts[-len(family) :] != family:
        family = parts[-1:]
    if len(family) > 1 and _is_given(family[0]):
        family = family[1:]
    return Name(" ".join(family), " ".join(parts[: -len(family)]), suffix)


def _is_given(word: str) -> bool:
    """Whether a middle word is a given name, as in Xiao Bin Li or Lu Di Wang, and no particle."""
    return word.istitle() and word.lower() not in _PARTICLES
