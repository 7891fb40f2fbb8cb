"""Finding the authors in a line that does not say that it names any."""

import re

from paperreader.text.names import split_authors

_ASIDE = re.compile(r"\([^()]*(?:\)|$)|（[^（）]*）|[*†‡§¹²³⁴⁵\\]|(?<=[a-z])\d(?:,\d)*\b")
_OTHERS = re.compile(r",?\s*(?:\bet\.? ?al\b\.?|and others|等\.|…|\.\.\.).*", re.DOTALL)
_WORD = r"(?:[A-ZÀ-ÞĀ-Ž][\w'’.-]*|van|von|de[lnr]?|d[aiu]|dos|l[ae]|bin|al|el|te[nr]|[a-z]['’]\w+)"
_NAME = re.compile(rf"{_WORD}(?: {_WORD}){{0,4}}")
# As in "Lake, Brenden, Ada Test, and Bo Sample".
_FIRST_INVERTED = re.compile(
    r"^([^\s,]+), ([^\s,;.]{2,}(?: [^\s,;]+)?)(?=, (?:and )?\S+[^,] (?!and ))"
)
# After "by", nobody writes one name with the family name first.
_BY_FAMILY_NAMES = re.compile(r"[Bb]y ([A-ZÀ-Ž][\w'’-]+), ([A-ZÀ-Ž][\w'’-]+)\.?")
_AFTER_NAMES = re.compile(
    r"(?<=[a-z]{2})\. [^,.]{0,30}\d[^,.]{0,20}$"
    r"|(?:,|(?<=\.)) (?:arXiv|[A-Z]{3,})$|^\d\d? \w+\b(?: \d{4})?, "
)
# Titles are capitalised too, and have commas and "and".
_NO_NAME = re.compile(
    r"\w{3}(?:tions?|ments?|ness|ity|ities|ical|i[sz]ed|ology|ives?|ables?|sions?|ics|ences?)\b"
    r"|[\d一-鿿]|\b[A-Z]+[a-z]*[A-Z]{2,}s\b|\b(?:The|Of|For|With|From|In|On|Is|Are|All|You|Not|What|How|Why"
    r"|Via|To|Towards?|Learning|Training|Reasoning|Planning|Pruning|Understanding|Deep|Neural"
    r"|Networks?|Nets|Models?|Modell?ing|Languages?|Large|Graphs?|Data|Datasets?|Benchmarks?"
    r"|Images?|Videos?|Text|Speech|Audio|Visual|Agents?|Transformers?|Systems?|Methods?|Survey"
    r"|Search|Control|Robots?|Theory|Analysis|Machine|Knowledge|Memory|Policy|Safety|Privacy|Fast"
    r"|Efficient|Robust|Simple|Better|New|Open|Papers?|Code|Tools|University|Institute|Labs?"
    r"|Research|College|School|Google|Microsoft|Meta|Poster|Oral|Spotlight|Workshop|Journal"
    r"|IEEE|ACM|Copyright|Revisited"
    r"|Proceedings|Others?|Project|Page|Table|Contents|Books?|Courses?|Tutorials?|Processing)\b"
)
_STOP = re.compile(r"(?<=\w[a-z])(?<!Jr|St)\.(?= |\[)")
_LONGEST = 4000


def byline(text: str, may_be_one: bool = False) -> list[str]:
    """The names, if the text is nothing else. One name alone looks like any two-word title."""
    if len(text) > _LONGEST:
        return []
    text, is_cut = _OTHERS.subn("", without_asides(text))
    text = text.strip(" ,;:–—-|·")
    if families := _BY_FAMILY_NAMES.fullmatch(text):
        return [*families.groups(), *["et al."] * is_cut]
    text = re.sub(r"^(?i:by)(?: and)? ", "", text)
    text = text.removesuffix(".") if not re.search(r"\b[A-Z]\.$", text) else text
    text = _FIRST_INVERTED.sub(r"\2 \1", _AFTER_NAMES.sub("", text).replace("·", ";"))
    names = [name for name in split_authors(text) if re.search(r"\w", name)]
    odd = [name for name in names if not _is_name(name, bool(is_cut) or len(names) > 3)]
    if (
        not names
        or len(odd) * (3 if may_be_one else 5) > len(names)
        or any(_is_phrase(name) for name in odd)
    ):
        return []
    # What follows the last name's stop is a venue or a link's text.
    *names, last = [name for name in names if name[0] not in ".["] or [""]
    names = [*(one.strip() for name in names for one in _STOP.split(name)), _STOP.split(last)[0]]
    is_sure = is_cut or may_be_one or len(names) > 2 or re.search(r"[,;]|\b[A-Z]\.", text)
    return [*names, "et al."] if is_cut else names if is_sure else []


def without_asides(text: str) -> str:
    """Without affiliations in brackets, which may nest, and footnote marks."""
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
