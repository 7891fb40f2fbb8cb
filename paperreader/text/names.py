"""Personal names, for every format: splitting a list of authors, and a name into its parts."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from paperreader.spans import one_line
from paperreader.text.folding import words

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
# What catalogues and databases write beside a name, and is no part of it.
_ADDITIONS = re.compile(
    rf"{NAMESAKE_NUMBER.pattern}|\[No author name available\]| ?<?[^\s,;]+@[^\s,;]+"
    # Life dates, and Scopus's id.
    r"|,? \(?(?:(?:b|d|fl|ca?)\. ?|born |died |active |approximately )?-?\d{4}(?:\d*|\??[-–][^,;]*)"
    r"\)?\.?(?=[,;]|$)"
    r"|, (?:author|editor|translator|compiler|illustrator|eds?|Ph\.? ?D|MPH|MSc|FRCP)\b\.?"
    r"|^(?:Dr|Prof)\.? (?=\S+ )"
    # Footnote marks.
    r"|(?<=[a-z.)]) ?[*†‡§¹²³⁴⁵]+|(?<=[a-z]{2})\d(?:,\d)*(?=[,;*]|$)"
)
# After a name or an initial: a fuller form, a role or an affiliation. A nickname stands inside.
_BRACKETS = re.compile(
    r" ?[(（][^()（）]*[)）](?=\.?\s*(?:[,;，、]|and |$))|(?<=\b[A-Z]\.) \([^()]*\)"
)
_FAMILY_FIRST = re.compile(r"^((?:[a-z]+ |V[ao]n |De[lrn]? )*\S+) ")
_NOBODY = {"anonymous", "anonymous authors", "unknown", "others", "et al", "n a", "none", "nan"}
_PARTICLES = {"van", "von", "de", "der", "den", "da", "del", "della", "dos", "la", "le", "el", "al"}
# Chinese family names, which some write in capitals.
_SYLLABLE = re.compile(r"[B-DF-HJ-NP-TW-Z]H?[AEIOU]{1,2}N?")
_LONGEST_NAME = 200


class Name(NamedTuple):
    """A person's name; a body's name or a single name has only `family`."""

    family: str
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        if self.is_unspaced:
            return self.family + self.given
        return " ".join(filter(None, (self.given, self.family, self.suffix)))

    @property
    def is_unspaced(self) -> bool:
        """Whether it is written as Chinese is: the family name first, and no space."""
        return self.family[:1] > "\u2e80" and (not self.given or self.given[0] > "\u2e80")


# Ends a list that names only its first people.
OTHERS = Name("others")


def split_authors(text: str) -> list[str]:
    """The names in one line, however the writer separated them."""
    text = _bare(one_line(text.replace("\n", ";")))
    text = re.sub(r",? (et al\.?|others)$", r", \1", text)
    if not re.search(r"[;；、|]", text):
        groups = re.split(r",? (?:and|&) ", text)
        # In "Test, Ada, Sample, Bo, and Ruiz, Eva" the last name shows how all are written.
        are_inverted = bool(groups[1:] and re.fullmatch(r"[^\s,]+, [^,]*[a-z][^,]*", groups[-1]))
        return [name for group in groups for name in _split_at_commas(group, are_inverted)]
    names = [re.sub(r"^(?:and|&) ", "", name.strip()) for name in re.split(r"[;；、|]", text)]
    if re.fullmatch(r"(?:[^,;]+ [A-Z.-]*;)+", text):  # as EPPI-Reviewer writes them
        return list(map(_inverted, names))
    # PubMed has commas between its people, and a semicolon before a group.
    return [one for name in names for one in (_split_at_commas(name) if _is_run(name) else [name])]


def _inverted(name: str) -> str:
    """With the comma that "de la Cruz Ana M" lacks."""
    return name if _ORGANISATION.search(name) else _FAMILY_FIRST.sub(r"\1, ", name)


def _is_run(text: str) -> bool:
    people = [part.strip() for part in text.split(",") if not _is_others(part.strip())]
    return "," in text and all(map(_initials_last, people))


def _bare(text: str) -> str:
    """Names without what is written beside them. A body keeps its brackets."""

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
    # SciELO has nothing but commas. Its lone words show that those are also inside its names.
    lone = sum(" " not in one for one in parts)
    is_mixed = 2 <= lone < len(parts) and text[0] < "\u2e80" and "." not in text
    is_run = is_mixed or (are_inverted and lone >= 2 and "," not in "".join(parts))
    if is_run and not len(parts) % 2 and not _is_others(parts[-1]):
        return [f"{parts[place]}, {parts[place + 1]}" for place in range(0, len(parts), 2)]
    is_pair = len(parts) == 2 and not _is_others(parts[1]) and "," not in parts[1]
    if is_pair and not any(char > "\u2e80" for char in text):
        family = [word for word in parts[0].split(",")[0].split() if word.lower() not in _PARTICLES]
        if len(family) <= 1 and "." not in parts[0].replace("r.", ""):
            return [", ".join(parts)]
    return parts


def read_names(given: Iterable[Name | str]) -> list[Name | str]:
    """Each name in its parts, where the way that it is written shows them."""
    names = [one if isinstance(one, Name) else _bare(one_line(one)) for one in given]
    names = [name for name in names if str(name).strip(" ,.")]
    texts = [name for name in names if isinstance(name, str) and "," not in name.rstrip(",")]
    people = [name for name in texts if not (_is_others(name) or _ORGANISATION.search(name))]
    are_last = _initials_are_last(people)
    return [_tidied(one) if isinstance(one, Name) else _read(one, are_last) for one in names]


def _initials_are_last(people: Sequence[str]) -> bool:
    """As in "Nair PK". But "Weinan E" and "Jing MA" may be in reading order."""
    endings = [match["given"] if (match := _initials_last(one)) else "" for one in people]
    if not all(endings) or all(map(_SYLLABLE.fullmatch, endings)):
        return False
    is_pair = bool(endings) and len(endings[0]) == 2 and endings[0] != "AI"
    return is_pair or len(people) > 1 or "".join(people).endswith(".")


def _tidied(name: Name) -> Name:
    """One that its source has split. DBLP's number may have been taken for the family name."""
    if name.given and NAMESAKE_NUMBER.fullmatch(f" {name.family}"):
        return split_name(name.given)
    return Name(_bare(name.family), _bare(name.given), name.suffix) if name.given else name


def _is_others(name: str) -> bool:
    return name.lower().strip(" .,") in ("others", "et al", "et. al", "等")


def _initials_last(name: str) -> re.Match[str] | None:
    return _INITIALS_LAST.fullmatch(name.rstrip(",")) if len(name) < _LONGEST_NAME else None


def _read(name: str, initials_are_last: bool) -> Name | str:
    if _is_others(name):
        return OTHERS
    parts = [part.strip() for part in name.split(",")]
    rest = [part for part in parts if part and not _SUFFIX.fullmatch(part)]
    if len(rest) == 2 and _ORGANISATION.fullmatch(rest[0]):  # a database took it for a person
        return Name(f"{rest[1]} {rest[0]}")
    if _ORGANISATION.search(name) or len(rest) > 2 or not rest:
        return Name(re.sub(r"(?<=[a-z]{4})(?<!Corp)\.$", "", name.rstrip(", ")))
    if (match := _initials_last(name)) and (match["dotted"] or initials_are_last):
        return Name(match["family"].strip(), match["given"].strip(), match["suffix"] or "")
    suffix = " ".join(part for part in parts if _SUFFIX.fullmatch(part))
    if len(rest) == 2:  # a catalogue ends its entry with a stop
        given, _, last = re.sub(r"(?<=[a-z]{3})\.$", "", rest[1]).rpartition(" ")
        is_suffix = given and _SUFFIX.fullmatch(last)
        return (
            Name(rest[0], given, last)
            if is_suffix
            else Name(rest[0], f"{given} {last}".strip(), suffix)
        )
    # EndNote marks a body's name with a comma at its end.
    return Name(rest[0]) if name.endswith(",") else f"{rest[0]} {suffix}".strip()


def tidy_authors(names: Sequence[Name | str]) -> tuple[str, ...]:
    """Names in reading order, without placeholders, and once if the whole list repeats."""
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
    """As "li wang" and "Ada BYRON" would be printed. Initials and particles stay."""
    is_one_case = name.islower() or name.isupper()

    def word(part: str) -> str:
        if part == name or _SUFFIX.fullmatch(part) or (part in _PARTICLES and part != first):
            return part
        return part.title() if is_one_case or (part.isupper() and len(part) > 3) else part

    first = name.partition(" ")[0]
    return " ".join(map(word, name.split(" ")))


def initials(given: str) -> list[list[str]]:
    """The first letters of each given name; a hyphenated one has several."""
    if given.isupper() and given.isalpha() and len(given) <= 3:
        return [[letter] for letter in given]
    names = re.sub(r"\.(?!-)", " ", given).split()
    letters = [re.findall(r"(?:^|[-‐])\W*([^\W\d_])", name) for name in names]
    return [one for one in letters if one]


def last_name(name: str) -> str:
    """The last word of a name, Jr. aside: enough to compare authors and to make keys."""
    parts = name.split()
    return next((part for part in reversed(parts) if not _SUFFIX.fullmatch(part)), name)


def is_same_person(one: str, other: str) -> bool:
    """By the family name, and a given name or its start; or by the same names in any order."""
    ours, theirs = words(one), words(other)
    if not (ours and theirs):
        return False
    is_alike = words(last_name(one))[-1:] == words(last_name(other))[-1:]
    first, second = sorted((ours[0], theirs[0]), key=len)
    return (is_alike and second.startswith(first)) or sorted(ours) == sorted(theirs)


@lru_cache(maxsize=4096)
def split_name(name: str) -> Name:
    """The likeliest parts of a name that is in reading order."""
    parts = name.split()
    if len(parts) < 2 or len(name) > _LONGEST_NAME or _ORGANISATION.search(name):
        return Name(name)
    if len(parts) == 2:
        return Name(*(parts if Name(*parts).is_unspaced else reversed(parts)))
    suffix = parts.pop() if _SUFFIX.fullmatch(parts[-1]) else ""
    if len(parts) == 3 and _is_given(parts[1]):  # loading the parser would slow a bookmark
        return Name(parts[2], " ".join(parts[:2]), suffix)
    from nameparser import parse

    # The parser only says where the family name starts, so no word is dropped as a title or degree.
    family = parse(" ".join(parts)).family.split()
    if not 0 < len(family) < len(parts) or parts[-len(family) :] != family:
        family = parts[-1:]
    if len(family) > 1 and _is_given(family[0]):
        family = family[1:]
    return Name(" ".join(family), " ".join(parts[: -len(family)]), suffix)


def _is_given(word: str) -> bool:
    """In Xiao Bin Li or Lu Di Wang the middle word is a given name, not a particle."""
    return word.istitle() and word.lower() not in _PARTICLES
