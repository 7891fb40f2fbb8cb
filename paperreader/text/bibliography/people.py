"""Reads the names with which a printed reference starts, in any of the usual styles."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from paperreader.text.names import OTHERS, Name, recased, split_name

# The capitals of the Latin, Greek and Cyrillic alphabets.
_CAPITAL = (
    "[" + "".join(filter(str.isupper, map(chr, [*range(0x500), *range(0x1E00, 0x1F00)]))) + "]"
)
_PARTICLE = r"(?:v[ao]n|de[lnr]?|della|d[aiou]s?|l[aeo]|[ae]l|te[nr]?|bin|ben|zur?|af|[eyi])"
_WORD = rf"(?:(?:[dl][’']|[ae]l-)?{_CAPITAL}[\w’'´`¨˜@\u0300-\u036f-]*[^\W_])"
_INITIAL = rf"(?:{_CAPITAL}(?:[hu]\.|\.?-[^\W\d]\.|\.))"
_INITIALS = rf"{_INITIAL}(?:[ -]?{_INITIAL}){{0,4}}"
_GIVEN_WORD = rf"{_WORD}|{_PARTICLE}|{_CAPITAL}|St\.|Md\.|\([^\W\d]+\)"
_SUFFIX = r"(?:,? (?P<suffix>Jr\b\.?|Sr\b\.?|III?\b|[23][nr]d\b))?"
_FAMILY = rf"(?P<family>(?:{_PARTICLE} ){{0,3}}{_WORD}(?: (?:{_PARTICLE} )?{_WORD}){{0,2}}?)"
# A name ends at a punctuation mark, a bracket, a year, "and" or "et al".
_END = r"(?=[,.;:]|$| ?[(\[]| (?:and|AND|&|et\.? al)\W| (?:1[5-9]|20)\d\d| [“\"])"
_SEPARATOR = re.compile(r"(?:[,;] ?| )(?P<last>and|AND|&) |[,;，、] ?(?::, )?")
_OTHERS = re.compile(r"[,;，]? ?(?:(?:and )?\(?et\.? al\b\.?\)?|and (?:\d+ )?others|等)")
_GAP = re.compile(r",? (?:\. ?\. ?\.|…),? (?:& )?")
_ORGANISATION = re.compile(r"\S*(?:[a-z][A-Z]|@)\S*|[A-Z]+|.*[ -]AI")
_MOST_NAMES = 2000


class People(NamedTuple):
    """The names at the start of an entry, and the position at which they end."""

    names: tuple[Name, ...] = ()
    end: int = 0
    # Whether "and" or "et al." shows that the last name is the last.
    is_closed: bool = False


class _Form(NamedTuple):
    """One way to print a name."""

    pattern: str
    read: Callable[[re.Match[str]], Name]

    def match(self, text: str, start: int) -> re.Match[str] | None:
        return _compiled(self.pattern).match(text, start)


_compiled = cache(re.compile)


def _from_parts(match: re.Match[str]) -> Name:
    family = (
        recased(f"{match['family']} ").strip() if match["family"].isupper() else match["family"]
    )
    return Name(family, match["given"], match["suffix"] or "")


def _from_bare_initials(match: re.Match[str]) -> Name:
    dotted = re.sub(r"([^\W\d])", r"\1. ", match["given"].replace(" ", "")).replace(" -", "-")
    return _from_parts(match)._replace(given=dotted.strip())


def _from_reading_order(match: re.Match[str]) -> Name:
    name = match["name"]
    if _ORGANISATION.fullmatch(name) and "." not in name:
        return Name(name)
    # Initials show where the family name starts, unless a given name follows them.
    if parts := re.fullmatch(rf"({_INITIALS}) ?((?:\S+ )?(?:{_PARTICLE} )+\S+|\S+)", name):
        return Name(recased(f"{parts[2]} ").strip(), parts[1], match["suffix"] or "")
    return split_name(recased(name))._replace(suffix=match["suffix"] or "")


# "Okoro, A. B."
_INITIALS_AFTER_COMMA = _Form(
    rf"{_FAMILY}, ?"
    rf"(?P<given>{_INITIALS}(?: [a-z]\.| ?{_CAPITAL}(?=,)| {_PARTICLE}(?=[,.]))*"
    rf"|{_CAPITAL}{{1,3}}(?=[,;]| \(| and )){_SUFFIX}",
    _from_parts,
)
# "Okoro, Ada B."
_GIVEN_AFTER_COMMA = _Form(
    rf"{_FAMILY}, (?P<given>{_WORD}(?: {_WORD})?(?: {_INITIALS}|(?: {_CAPITAL})?{_END})"
    rf"|{_INITIALS}(?: {_WORD}(?=,| and ))?|{_CAPITAL}{_END}){_SUFFIX}",
    _from_parts,
)
# "Okoro AB" or "Okoro A B"
_BARE_INITIALS = _Form(
    rf"{_FAMILY} (?!AI[.(] ?\D)"
    rf"(?P<given>{_CAPITAL}(?:[ -]?{_CAPITAL}){{0,3}}{_END}(?!\.-?{_CAPITAL}\.)"
    rf"|{_CAPITAL}(?:-?{_CAPITAL}){{0,2}}(?= )){_SUFFIX}",
    _from_bare_initials,
)
# "Okoro A.B."
_DOTTED_INITIALS = _Form(rf"{_FAMILY} (?P<given>{_INITIALS}){_SUFFIX}", _from_parts)
# "A. B. Okoro", "Ada Okoro" or "The Heron Team"
_READING_ORDER = _Form(
    rf"(?P<name>(?:{_INITIAL}[ -]?|(?:{_GIVEN_WORD}) ){{0,6}}?"
    rf"(?:{_WORD}|(?<=[a-z] ){_CAPITAL}(?=,))){_SUFFIX}{_END}",
    _from_reading_order,
)
# A last author whose family name is one letter.
_ONE_LETTER = _Form(
    rf"(?<=and )(?P<given>{_WORD}|{_INITIAL}) (?P<family>{_CAPITAL})(?=\. ){_SUFFIX}", _from_parts
)
_CHINESE = _Form(r"[\u3400-\u9fff]{2,4}(?=[,，、.．。])", lambda match: Name(match[0]))

# Each style is the form of its first name, and then the forms that the others may have. Two names
# in one of the first three are unmistakable.
_SURE_STYLES = (
    (_INITIALS_AFTER_COMMA, (_INITIALS_AFTER_COMMA,)),
    (_BARE_INITIALS, (_BARE_INITIALS,)),
    (_DOTTED_INITIALS, (_DOTTED_INITIALS,)),
)
_OTHER_STYLES = (
    (_READING_ORDER, (_READING_ORDER, _ONE_LETTER)),
    (_GIVEN_AFTER_COMMA, (_GIVEN_AFTER_COMMA,)),
    (_INITIALS_AFTER_COMMA, (_INITIALS_AFTER_COMMA, _READING_ORDER)),
    (_GIVEN_AFTER_COMMA, (_READING_ORDER,)),
    (_READING_ORDER, (_INITIALS_AFTER_COMMA,)),
    (_CHINESE, (_CHINESE,)),
)


def people_in(entry: str) -> People:
    """Return the names that start an entry, which must have no label.

    Each style is tried, and of the likely readings the one that goes furthest wins.
    """

    def merit(people: People) -> tuple[bool, int, int]:
        # A last initial's full stop does not count as going further.
        reach = len(entry[: people.end].rstrip("."))
        return _is_likely(people, entry), reach, -sum(map(is_lone, people.names))

    readings = [_read(entry, *style) for style in _SURE_STYLES]
    if len(max(readings, key=merit).names) < 2:
        readings += [_read(entry, *style) for style in _OTHER_STYLES]
    return max(readings, key=merit)


def _is_likely(people: People, entry: str) -> bool:
    if not people.names or _has_halves(people.names):
        return False
    first = people.names[0]
    # "Ada Okoro, Bo Lind" is two people, and not one whose family name comes first.
    is_two_in_one = re.fullmatch(r"\S+ \S+, [^\s.]+ [^\s.]+", f"{first.family}, {first.given}")
    if is_two_in_one and entry.startswith(f"{first.family}, ") and not people.is_closed:
        return False
    return not _takes_in_title(people, entry)


def _has_halves(names: tuple[Name, ...]) -> bool:
    """Whether a reading has taken family names and given names for people of their own."""
    lone = list(map(is_lone, names))
    # A team may stand before its members, as in "Heron, Ada Okoro, Bo Lind, and Eva Ruiz".
    is_led_by_team = len(names) > 3 and "." not in str(names[1])
    return 2 * sum(lone) >= len(names) or (lone[0] and not is_led_by_team)


def _takes_in_title(people: People, entry: str) -> bool:
    if entry.startswith((" and ", " & "), people.end) and not people.is_closed:
        return True
    # In "Okoro A. Wading Birds." the initial is the end of a name, and not its middle.
    pattern = rf"\S\S+ {_INITIALS} {_WORD} {_WORD}.*"
    return len(people.names) == 1 and bool(re.fullmatch(pattern, entry[: people.end]))


def _read(entry: str, first: _Form, others: tuple[_Form, ...]) -> People:
    names, ends, is_closed = list[Name](), [0], False
    form, match = first, first.match(entry, 0)
    while match and len(names) < _MOST_NAMES:
        names.append(form.read(match))
        ends.append(match.end())
        if rest := _OTHERS.match(entry, match.end()):
            return People((*names, OTHERS), rest.end(), True)
        if gap := _GAP.match(entry, match.end()):  # APA leaves out the middle of a long list
            last = others[0].match(entry, gap.end())
            return People((*names, OTHERS), (last or gap).end(), True)
        separator = _SEPARATOR.match(entry, match.end())
        # Some lists have "and" between all their names.
        if not separator or (is_closed and not separator["last"]):
            break
        matches = ((other, other.match(entry, separator.end())) for other in others)
        form, match = next((pair for pair in matches if pair[1]), (form, None))
        is_closed = bool(match and separator["last"]) or is_closed
    if _READING_ORDER in others:
        count = _count_before_title(names, is_closed, entry.startswith(",", ends[:2][-1]))
        names, is_closed = names[:count], is_closed and count == len(names)
    return People(tuple(names), ends[len(names)], is_closed)


def _count_before_title(names: list[Name], is_closed: bool, has_commas: bool) -> int:
    """Return how many of these are people. After a comma, a title may read as names too.

    If the first person has only initials, so have the rest.
    """
    has_initials = [bool(re.fullmatch(_INITIALS, name.given)) for name in names]
    is_lone_author = has_commas and has_initials[:1] == [True] and sum(has_initials) == 1
    if is_closed and not (is_lone_author and len(names) == 3):
        return len(names)
    if has_initials[:1] == [True]:
        return [*has_initials, False].index(False)
    return next((count for count, name in enumerate(names) if count and not name.given), len(names))


def is_lone(name: Name) -> bool:
    """Whether it is a single word that does not look like the name of an organisation."""
    is_one_word = not name.given and " " not in name.family and not name.is_unspaced
    return is_one_word and name != OTHERS and not _ORGANISATION.fullmatch(name.family)
