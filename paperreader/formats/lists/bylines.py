"""Finds authors' names in a line that has no label such as "Authors:"."""

import re

from paperreader.formats.lists.places import edition_pattern
from paperreader.text.markup import plain_line
from paperreader.text.names import split_authors

_ASIDE = re.compile(r"\([^()]*(?:\)|$)|（[^（）]*）|[*†‡§¹²³⁴⁵\\]|(?<=[a-z])\d(?:,\d)*\b")
_OTHERS = re.compile(r",?\s*(?:\bet\.? ?al\b\.?|and others|等\.|…|\.\.\.).*", re.DOTALL)
_WORD = r"(?:[A-ZÀ-ÞĀ-Ž][\w'’.-]*|van|von|de[lnr]?|d[aiu]|dos|l[ae]|bin|al|el|te[nr]|[a-z]['’]\w+)"
_NAME = re.compile(rf"{_WORD}(?: {_WORD}){{0,4}}")
# Matches a list in which only the first name is inverted: "Lake, Brenden, Ada Test, and Bo Sample".
_FIRST_INVERTED = re.compile(
    r"^([^\s,]+), ([^\s,;.]{2,}(?: [^\s,;]+)?(?: [a-z]{2,3})?)(?=, (?:and )?\S+[^,] (?!and ))"
)
# "By Lake, Test" names two people: after "by", nobody puts the family name first.
_BY_FAMILY_NAMES = re.compile(r"[Bb]y ([A-ZÀ-Ž][\w'’-]+), ([A-ZÀ-Ž][\w'’-]+)\.?")
_AFTER_NAMES = re.compile(
    r"(?<=[a-z]{2})\. [^,.]{0,30}\d[^,.]{0,20}$"
    r"|(?:,|(?<=\.)) (?:arXiv|[A-Z]{3,})$|^\d\d? \w+\b(?: \d{4})?, "
)
# These words show that a text is not a name. Titles also have capitals, commas and "and".
_NO_NAME = re.compile(
    r"\w{3}(?:tions?|ments?|ness|ity|ities|ical|i[sz]ed|ology|ives?|ables?|sions?|ics|ences?)\b"
    r"|[\d一-鿿]|\b[A-Z]+[a-z]*[A-Z]{2,}s\b|\b(?:The|Of|For|With|From|In|On|Is|Are|All|You|Not|What|How|Why"
    r"|Via|To|Towards?|Learning|Training|Reasoning|Planning|Pruning|Understanding|Deep|Neural"
    r"|Networks?|Nets|Models?|Modell?ing|Languages?|Large|Graphs?|Data|Datasets?|Benchmarks?"
    r"|Images?|Videos?|Text|Speech|Audio|Visual|Agents?|Transformers?|Systems?|Methods?|Survey"
    r"|Search|Control|Robots?|Theory|Analysis|Machine|Knowledge|Memory|Policy|Safety|Privacy|Fast"
    r"|Efficient|Robust|Simple|Better|New|Open|Papers?|Code|Tools|University|Institute|Labs?"
    r"|Research|College|School|Google|Microsoft|Meta|Poster|Oral|Spotlight|Workshop|Journal"
    r"|IEEE|ACM|Authors?|Copyright|Revisited"
    r"|Proceedings|Others?|Project|Page|Table|Contents|Books?|Courses?|Tutorials?|Processing)\b"
)
_STOP = re.compile(r"(?<=\w[a-z])(?<!Jr|St)\.(?= |\[)")
_LONGEST = 4000


def byline(text: str, may_be_one: bool = False) -> list[str]:
    """Return the names if the text consists of names only, or else an empty list.

    A single name looks like any two-word title, so it counts only with `may_be_one`.
    """
    if len(text) > _LONGEST:
        return []
    if edition_pattern().match(text):
        # One name after a venue is usually a lab's, as in "CVPR 2024, Heron Tech".
        names = byline(edition_pattern().sub("", text).lstrip(" ,"))
        return names if len(names) > 1 else []
    text, has_et_al = _OTHERS.subn("", without_asides(text))
    text = text.strip(" ,;:–—-|·")
    if families := _BY_FAMILY_NAMES.fullmatch(text):
        return [*families.groups(), *["et al."] * has_et_al]
    text = re.sub(r"^(?i:by)(?: and)? ", "", text)
    text = text.removesuffix(".") if not re.search(r"\b[A-Z]\.$", text) else text
    text = _FIRST_INVERTED.sub(r"\2 \1", _AFTER_NAMES.sub("", text).replace("·", ";"))
    names = [name for name in split_authors(text) if re.search(r"\w", name)]
    if not _are_names(names, bool(has_et_al), may_be_one):
        return []
    # After the full stop of the last name comes a venue or the text of a link.
    *names, last = [name for name in names if name[0] not in ".["] or [""]
    names = [*(part.strip() for name in names for part in _STOP.split(name)), _STOP.split(last)[0]]
    is_sure = has_et_al or may_be_one or len(names) > 2 or re.search(r"[,;]|\b[A-Z]\.", text)
    return [*names, "et al."] if has_et_al else names if is_sure else []


def _are_names(parts: list[str], has_et_al: bool, may_be_one: bool) -> bool:
    """Whether nearly all parts of a line look like names, and none is a whole phrase."""
    odd = [part for part in parts if not _is_name(part, has_et_al or len(parts) > 3)]
    are_few_odd = len(odd) * (3 if may_be_one else 5) <= len(parts)
    return bool(parts) and are_few_odd and not any(map(_is_phrase, odd))


def without_asides(text: str) -> str:
    """Remove footnote marks, and affiliations in brackets, which may be nested."""
    text = plain_line(text) if "\\" in text else text  # Its accents may be in TeX.
    for _ in range(3):
        text = _ASIDE.sub("", text)
    return " ".join(text.split()).replace(" ,", ",")


def _is_phrase(name: str) -> bool:
    return len([word for word in name.split() if len(word) > 2]) > 5


def _is_name(name: str, may_be_single: bool) -> bool:
    is_whole = (" " in name or may_be_single) and not re.search(r"[a-z]{2}\. ", name)
    is_acronyms = name.isupper() and not re.search(r"\.|,| [A-Z]$", name)
    return (
        is_whole
        and not is_acronyms
        and bool(_NAME.fullmatch(name.replace(",", "")))
        and not _NO_NAME.search(name)
    )
