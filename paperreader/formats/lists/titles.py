"""Finding the title in a line, among its number, venue, authors, links and remark."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from paperreader.formats.lists.bylines import byline, without_asides
from paperreader.formats.lists.links import is_generic, is_scholarly
from paperreader.formats.lists.outline import Piece
from paperreader.formats.lists.places import YEAR, edition_pattern
from paperreader.text.folding import UNSPACED

_DECORATION = re.compile(
    r"(?:\s|[^\w\s\[(（【\"“‘'$<《\\∞√]|(?<=:)[a-z_\d+]+:|[\[(（]\d{1,5}[\])）]"
    r"|\d{1,5}(?:\.\d{1,2})*(?:[.)](?=\s)|[、．])|\[[ xX]\])*+"
)
_TAG = re.compile(r"[\[(（【][^\[\]()（）【】]{0,40}[\])）】]\s*")
_DATE = re.compile(
    r"(?:19|20)\d\d(?:[-/.]\d\d?){1,2}\b"
    r"|(?:19|20)\d\d[ -][A-Za-z]*[A-Z][A-Za-z-]*(?= ?[-–—:|] )"
    r"|(?:(?:19|20)\d\d|(?:cs|stat|math|eess)\.[A-Z]{2})(?= ?[-–—:|,])"
)
_EDITION = r"[A-Z][A-Za-z-]*[A-Z][ ,'’]{0,2}(?:\d\d){1,2}\b"
_WHERE = rf"(?i:arxiv|preprint|corr)\b|{_EDITION}"
_AT = r"(?i:in|(?:submitted|accepted|published|to appear) (?:to|at|by|in))"
_LONGEST_PLACE = 15
_TRAILER = re.compile(
    r"\s*[\[(（][^\[\]()（）]{0,80}(?:(?:19|20)\d\d|['’]\d\d|(?i:arxiv|oral|spotlight|poster))"
    r"[^\[\]()（）]{0,70}[\])）]$|\s*[(（]\d+(?: ?篇| papers)?[)）]$"
    rf"|\[[A-Z]{{1,2}}(?:/OL)?\](?://.*)?$|\s*\*\*$|, (?:[A-Z][\w.-]* ){{1,3}}et al\b.*"
    rf"|(?:[.,]| [-–—|]|(?<=\?)) +(?:{_AT} )?(?:{_WHERE}|{YEAR.pattern}).{{0,40}}$"
    rf"|\. (?:{_WHERE}).*"
)
_END = re.compile(r" [-–—|]{1,2} |——|(?<=[a-z)]{2})(?<!vs)\. |\t|\s\[| ?\((?:19|20)\d\d\)[,.]")
# In a reference, the signs that the title has ended, the surest first.
_OUTLETS = (
    re.compile(r"\[[A-Z](?:/OL)?\]"),
    re.compile(
        r"(?<=[\w)$])(?<!vs)(?<!\b[A-Za-z])\. "
        r"|(?<=[?!]) (?=In [A-Z\d]|[^?!.]*\b(?:Conference|Proceedings|Journal|Transactions)\b)"
    ),
    re.compile(r", (?:[Ii]n |[A-Z][^,]*, |(?:19|20)\d\d)"),
)
_INITIALS_LAST = re.compile(r"^\w\w.*(?:, (?:[A-Z]\.[ -]?)+|[A-Z](?: [A-Z])+\.)$")
_GAP = re.compile(r"(?<=\S)  +(?=[A-Z]\S*(?: +\S+){15})")
_QUOTED = re.compile(r"[\"“《]([^\"“”《》]{8,300})[\"”》]")
_AFTER_AUTHORS = re.compile(r"\.?,? \((?:19|20)\d\d[a-z]?\)[.,:]? |\. |: ")
_SMALL_WORDS = {"with", "from", "into", "over", "under", "through", "without", "using", "across"}
_MONTH = re.compile(r"(?i)\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}\b")
_LONGEST = 35
# A title stands near the start of its line, however long that is.
_MOST_PIECES, _MOST_CHARACTERS, _MOST_SPANS = 200, 5000, 30


class Titled(NamedTuple):
    title: str
    # The rest of the line, without its links.
    beside: str
    authors: Sequence[str]
    # Whether it is set off, by bold, quotes or a link, and where that link leads.
    is_marked: bool = False
    link: str = ""
    # Whether the line starts with it, or names it only in passing.
    leads: bool = True


def undecorated(text: str) -> str:
    """Without the number, emoji and signs at its start."""
    match = _DECORATION.match(text)
    return text[match.end() if match else 0 :]


def length(text: str) -> int:
    """In words."""
    return len(text.split()) + (
        0 if text.isascii() else len(re.findall(f"[{UNSPACED}]", text)) // 2
    )


def says_where(text: str) -> bool:
    """As "KDD 2020" does, though the venue is unknown here. Running text may mention arXiv."""
    text = re.sub(r"https?://\S+", "", text[:400])
    is_brief_or_dated = length(text) < _LONGEST_PLACE or re.search(r"\d{4}", text)
    return bool(re.search(_WHERE if is_brief_or_dated else _EDITION, text))


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word not in _SMALL_WORDS]
    return bool(words) and sum(word[0].islower() for word in words) * 4 <= len(words)


def title_in(pieces: Sequence[Piece], is_declared: bool = False) -> Titled | None:
    """`is_declared` if a label or a column's header says that there is one."""
    pieces = [_as_read(pieces, place) for place in range(min(len(pieces), _MOST_PIECES))]
    text = "".join([piece.text for piece in pieces])[:_MOST_CHARACTERS]
    found = [
        one for span in islice(_set_off(pieces, text), _MOST_SPANS) if (one := _marked(text, *span))
    ]
    best = max(found, key=lambda one: _promise(one, text), default=None)
    plain = _plain(text, is_declared)
    if best and plain and _extends(plain.title, best):
        return plain._replace(is_marked=True, link=best.link)
    is_passing = best and not best.leads and not is_scholarly(best.link)
    return plain if not best or (is_passing and plain) else best


def _as_read(pieces: Sequence[Piece], place: int) -> Piece:
    """A button ends the title, and so does a venue that is set off after it."""
    piece = pieces[place]
    if piece.link:
        return piece._replace(text="\n") if _is_button(pieces, place) else piece
    if place and (piece.bold or piece.italic) and re.fullmatch(_WHERE, piece.text):
        following = "".join(one.text for one in pieces[place + 1 : place + 2])
        if re.search(r"[\w?] $", pieces[place - 1].text) and not re.match(r"[ -]?\w", following):
            return Piece(f"({piece.text})")
    return piece


def _is_button(pieces: Sequence[Piece], place: int) -> bool:
    """Whether a link is one of those that follow a title, whatever it is called."""
    piece = pieces[place]
    if is_generic(piece) or not place:
        return is_generic(piece)
    is_boxed = piece.text.startswith("[") or pieces[place - 1].text.endswith("[")
    before = pieces[max(0, place - 4) : place]
    follows = any(one.link not in ("", piece.link) and one.text.strip() for one in before)
    has_title = sum(len(one.text.split()) for one in pieces[:6] if one is not piece) > 4
    is_likely = (is_boxed and has_title) or ((is_boxed or follows) and not is_scholarly(piece.link))
    return is_likely and len(piece.text.split()) <= 3


def _promise(one: Titled, text: str) -> tuple[bool, bool, bool, int]:
    is_whole = length(one.title) > 2
    return one.leads, is_whole and is_scholarly(one.link), is_whole, -text.find(one.title[:12])


def _extends(whole: str, part: Titled) -> bool:
    """Whether what is set off is only part of the title, as a method's name often is."""
    before, found, after = whole.partition(part.title)
    if is_scholarly(part.link) and not after.startswith(":"):
        return False
    is_quoted = re.fullmatch(r'(?:\S+: )?["“]', before)
    is_closed = (is_quoted or part.authors) and not re.match(r'["”]?:', after)
    rest = f"{before} {after}".strip(" :")
    is_name = found and length(part.title) <= 3 and not is_closed
    return bool(is_name) and length(rest) > 1 and is_title_case(rest)


def _set_off(pieces: Sequence[Piece], text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and link of each stretch that is linked, bold, quoted or italic."""
    for look in ("link", "bold", "quotes", "italic"):
        if look == "quotes":
            yield from ((*match.span(1), "") for match in _QUOTED.finditer(text))
            continue
        start = 0
        for value, same in groupby(pieces, lambda piece: getattr(piece, look)):  # noqa: B023
            run = list(same)
            end = start + sum(len(piece.text) for piece in run)
            if value:
                yield start, end, next((one.link for one in run if one.text != "\n"), "")
            start = end


def _marked(text: str, start: int, end: int, link: str) -> Titled | None:
    own = text[start:end].strip().partition("\n")[0]
    title = _trimmed(_untagged(own))
    is_people = not is_scholarly(link) and byline(own) and len(own) < len(text.strip())
    is_nickname = not link and text[:start].endswith("[") and re.match(r"\] +\w+,? \w", text[end:])
    is_stressed = (
        not link and re.search(r"\b[a-z-]+ $", text[:start]) and re.match(r" +[a-z&]", text[end:])
    )
    if is_people or is_nickname or is_stressed or not _may_be_title(title):
        return None
    before, after = text[:start], text[start:].partition(title)[2]
    lead = _untagged(before).strip(' \n"“《[(')
    is_cited = YEAR.search(lead) or " and " in lead or (lead.endswith(".") and YEAR.search(after))
    first = _authors_in(lead, may_be_one=bool(is_cited))
    # Before a colon may stand the names of methods.
    authors = (_authors_in(after) if lead.endswith(":") else []) or first or _authors_in(after)
    is_after_tags = not re.search(r"\b[a-z]{2,}(?: |$)", lead) and (link or length(title) > 2)
    leads = length(lead) <= 2 or bool(first or is_after_tags)
    leads = leads or bool(re.search(r"\d\d\) ?: $", before))  # after a nickname and its year
    tags = own.partition(title)[0]
    return Titled(title, f"{before}\n{tags}\n{after}", authors, True, link, leads)


def _plain(text: str, is_declared: bool) -> Titled | None:
    body = _untagged(text)
    before = text[: len(text) - len(body)]
    authors, body = _leading_authors(body)
    line = _GAP.split(body.partition("\n")[0], 1)[0]
    ends = (end.start() for end in _END.finditer(line) if _may_end(line, end))
    if authors and (outlet := next(filter(None, (one.search(line) for one in _OUTLETS)), None)):
        line = line[: outlet.start()]
    title = _trimmed(line[: next(ends, None)])
    after = body.partition(title)[2] if title else ""
    sentence = line.rstrip().endswith((".", "。", "!", ":", "：")) and not is_title_case(title)
    is_cited = authors or "\n" in body or YEAR.search(after[:80]) or is_declared
    if (
        after.startswith("。")
        or not _may_be_title(title)
        or (sentence and not is_cited and length(line) > 14)
    ):
        return None
    year = text[len(before) : len(text) - len(body)]
    return Titled(title, f"{before}\n{after}\n{year}", authors or _authors_in(after))


def _may_end(line: str, sign: re.Match[str]) -> bool:
    """After a word or two, only if what follows is clearly a remark."""
    rest = line[sign.end() :]
    if sign[0].strip() in ("-", "--", "–", "—", ".") and _is_subtitle(rest):
        return False
    return (
        "(" in sign[0]
        or length(line[: sign.start()]) > 2
        or (length(rest) > 15 and sign[0].strip() in ("-", "–", "—"))
    )


def _is_subtitle(text: str) -> bool:
    is_fact = YEAR.search(text) or says_where(text) or byline(text.split(". ")[0], may_be_one=True)
    return 2 < length(text) < 15 and is_title_case(text) and not is_fact


def _leading_authors(text: str) -> tuple[list[str], str]:
    """For a line that is written as a reference: its authors, and what follows them."""
    dated = re.search(
        r"\. (?:19|20)\d\d[a-z]?\. |(?<=\.) \((?:\d{4}[a-z]?|n\.d\.)\)\. ", text[:3000]
    )
    if (
        dated
        and (names := byline(text[: dated.start()], may_be_one=True))
        and text[dated.end() :][9:]
    ):
        return names, text[dated.end() :]
    for match in _AFTER_AUTHORS.finditer(text[:1500]):
        head, rest = text[: match.start() + match[0].startswith(".")], text[match.end() :]
        is_initial = match[0] == ". " and re.search(r"\b[A-Z]\.$", head)
        if is_initial and not _INITIALS_LAST.search(head):
            continue
        is_cited = bool(YEAR.search(text)) and match[0] != ": "
        # "Soft Tokens, Hard Truths: …" has the shape of two names too.
        is_plausible = YEAR.search(text) or re.search(r"\b[A-Z]\.|et al|等", head)
        if is_plausible and (names := byline(head, is_cited)) and not re.match(r"[A-Z]\.", rest):
            return (names, rest) if length(rest) > 2 else ([], text)
        if not is_initial:
            break
    return [], text


def _authors_in(text: str, may_be_one: bool = False) -> list[str]:
    for part in re.split(r"\n|\|| [-–—] ", without_asides(text.replace("\n", "|")))[:4]:
        part = YEAR.sub("", edition_pattern().sub("|", part)).strip(' .,:"”[]>')
        part = re.sub(r"(?<=[,.] [A-Z])$", ".", part)  # that stop was an initial's
        for names in re.split(r"\||(?<=[a-z]{2})(?<!\bet)\. ", part)[:2]:
            if found := byline(names, may_be_one or names.startswith("by ")):
                return found
    return []


def _untagged(text: str) -> str:
    """Without what stands before a title: "[ICLR 2026]", "2024-05:" and the like."""
    while True:
        text = undecorated(text)
        match = _TAG.match(text) or _DATE.match(text) or edition_pattern().match(text)
        # Before a hyphen it is part of the first word, as in "(Mis)-alignment".
        if not match or (text.startswith("-", match.end()) and not match[0][-1].isspace()):
            return text
        text = text[match.end() :]


def _trimmed(title: str) -> str:
    title = " ".join(title[:1000].split())
    for _ in range(3):
        title = _TRAILER.sub("", re.sub(r"(?::[a-z_]+:|[^\w)）\]}$?!”\"'’*+#%>])+$", "", title))
    quoted = _QUOTED.fullmatch(title)
    title = (quoted[1] if quoted else title).strip(" ,.")
    title = re.sub(r"^<?\[([^][]*)\]>?$", r"\1", title)
    return re.sub(r" \([^()]*$|^\[(?=[^]]*$)", "", title)


def _may_be_title(text: str) -> bool:
    rest = _MONTH.sub("", edition_pattern().sub("", text)) if len(text) < 40 else text
    return 0 < length(text) <= _LONGEST and "。" not in text and not is_generic(Piece(rest))
