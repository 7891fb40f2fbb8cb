"""Finds the title in a line, among its number, venue, authors, links and remark."""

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
    r"(?:\s|\d\ufe0f?\u20e3|[^\w\s\[(（【\"“‘'$<《\\∞√]|(?<=:)[a-z_\d+]+:|[\[(（]\d{1,5}[\])）]"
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
_END = re.compile(r" [-–—|]{1,2} |——|(?<=[a-z)]{2})(?<!vs)\. |\t|\s\[|【| ?\((?:19|20)\d\d\)[,.]")
# These patterns mark the end of the title in a reference. The most reliable is first.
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
_FORMULA_SIGN = re.compile(r"(?<!\\)[=^_]|\\(?:left|frac)")
_INSTITUTION = re.compile(
    r"(?:[A-Z][\w.-]* |& ){0,6}(?:University|Institute|Academy)"
    r"(?: (?:of|for)(?: [A-Z][\w.-]*| and| of){1,7})?"
)
_LONGEST = 35
# Only the start of a line is searched, because a title stands there however long the line is.
_MOST_PIECES, _MOST_CHARACTERS, _MOST_SPANS = 200, 5000, 30


class Titled(NamedTuple):
    """A title that was found in a line, with what stands around it."""

    title: str
    # The rest of the line, without its links.
    beside: str
    authors: Sequence[str]
    # These say whether bold type, quotes or a link mark the title, and where that link leads.
    is_marked: bool = False
    link: str = ""
    # True if the line starts with the title, and false if it only mentions it.
    leads: bool = True


def undecorated(text: str) -> str:
    """Remove the number, emoji and symbols from the start of the text."""
    match = _DECORATION.match(text)
    return text[match.end() if match else 0 :]


def word_count(text: str) -> int:
    """Count the words. Two Chinese characters count as one word."""
    return len(text.split()) + (
        0 if text.isascii() else len(re.findall(f"[{UNSPACED}]", text)) // 2
    )


def names_venue(text: str) -> bool:
    """Whether the text names a venue, even an unknown one, as "KDD 2020" does.

    Long text without a year needs more than the word "arXiv", which any prose may mention.
    """
    text = re.sub(r"https?://\S+", "", text[:400])
    is_brief_or_dated = word_count(text) < _LONGEST_PLACE or re.search(r"\d{4}", text)
    return bool(re.search(_WHERE if is_brief_or_dated else _EDITION, text))


def is_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word not in _SMALL_WORDS]
    return bool(words) and sum(word[0].islower() for word in words) * 4 <= len(words)


def title_in(pieces: Sequence[Piece], is_declared: bool = False) -> Titled | None:
    """Find the title in a line. `is_declared` means that a label or header says there is one."""
    pieces = [_as_read(pieces, place) for place in range(min(len(pieces), _MOST_PIECES))]
    text = "".join([piece.text for piece in pieces])[:_MOST_CHARACTERS]
    spans = islice(_set_off(pieces, text), _MOST_SPANS)
    candidates = [titled for span in spans if (titled := _marked(text, *span))]
    best = max(candidates, key=lambda titled: _rank(titled, text), default=None)
    plain = _plain(text, is_declared)
    if best and plain and _extends(plain.title, best):
        return plain._replace(is_marked=True, link=best.link)
    is_passing = best and not best.leads and not is_scholarly(best.link)
    return plain if not best or (is_passing and plain) else best


def _as_read(pieces: Sequence[Piece], place: int) -> Piece:
    """Return the piece at `place`, rewritten to end the title if it is a button or a venue."""
    piece = pieces[place]
    if piece.link:
        return piece._replace(text="\n") if _is_button(pieces, place) else piece
    if place and (piece.bold or piece.italic) and re.fullmatch(_WHERE, piece.text):
        following = "".join(piece.text for piece in pieces[place + 1 : place + 2])
        if re.search(r"[\w?] $", pieces[place - 1].text) and not re.match(r"[ -]?\w", following):
            return Piece(f"({piece.text})")
    return piece


def _is_button(pieces: Sequence[Piece], place: int) -> bool:
    """Whether a link is a button after a title, like [pdf] or [code], whatever its text is."""
    piece = pieces[place]
    if is_generic(piece) or not place:
        return is_generic(piece)
    is_boxed = piece.text.startswith("[") or pieces[place - 1].text.endswith("[")
    before = pieces[max(0, place - 4) : place]
    follows = any(other.link not in ("", piece.link) and other.text.strip() for other in before)
    has_title = sum(len(other.text.split()) for other in pieces[:6] if other is not piece) > 4
    is_likely = (is_boxed and has_title) or ((is_boxed or follows) and not is_scholarly(piece.link))
    return is_likely and len(piece.text.split()) <= 3


def _rank(titled: Titled, text: str) -> tuple[bool, bool, bool, int]:
    """Return a sort key by which the most likely title is the greatest."""
    is_whole = word_count(titled.title) > 2
    position = text.find(titled.title[:12])
    return titled.leads, is_whole and is_scholarly(titled.link), is_whole, -position


def _extends(whole: str, part: Titled) -> bool:
    """Whether the text that is set off is only part of the title, as a method's name often is."""
    before, found, after = whole.partition(part.title)
    if is_scholarly(part.link) and not after.startswith(":"):
        return False
    is_quoted = re.fullmatch(r'(?:\S+: )?["“]', before)
    is_closed = (is_quoted or part.authors) and not re.match(r'["”]?:', after)
    rest = f"{before} {after}".strip(" :")
    is_name = found and word_count(part.title) <= 3 and not is_closed
    return bool(is_name) and word_count(rest) > 1 and is_title_case(rest)


def _set_off(pieces: Sequence[Piece], text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and link of each stretch that is linked, bold, quoted or italic."""
    for look in ("link", "bold", "quotes", "italic"):
        if look == "quotes":
            yield from ((*match.span(1), "") for match in _QUOTED.finditer(text))
            continue
        start = 0
        for value, same in groupby(pieces, lambda piece: getattr(piece, look)):  # noqa: B023
            run = list(same)
            end = start + sum(len(piece.text) for piece in run)
            if value:
                yield start, end, next((piece.link for piece in run if piece.text != "\n"), "")
            start = end


def _marked(text: str, start: int, end: int, link: str) -> Titled | None:
    """Read the set-off stretch `text[start:end]` as the title, if it can be one."""
    stretch = text[start:end].strip().partition("\n")[0]
    title = _trimmed(_untagged(stretch))
    is_people = not is_scholarly(link) and byline(stretch) and len(stretch) < len(text.strip())
    is_aside = not link and _is_nickname_or_stress(text[:start], text[end:])
    if is_people or is_aside or not _may_be_title(title):
        return None
    before, after = text[:start], text[start:].partition(title)[2]
    lead = _untagged(before).strip(' \n"“《[(')
    is_cited = YEAR.search(lead) or " and " in lead or (lead.endswith(".") and YEAR.search(after))
    first = _authors_in(lead, may_be_one=bool(is_cited))
    # The words before a colon may be the names of methods, so prefer authors after the title.
    authors = (_authors_in(after) if lead.endswith(":") else []) or first or _authors_in(after)
    is_after_tags = not re.search(r"\b[a-z]{2,}(?: |$)", lead) and (link or word_count(title) > 2)
    is_after_nickname = re.search(r"\d\d\) ?: $", before)  # An example is "Name (2020): Title".
    leads = word_count(lead) <= 2 or bool(first or is_after_tags or is_after_nickname)
    tags = stretch.partition(title)[0]
    return Titled(title, f"{before}\n{tags}\n{after}", authors, True, link, leads)


def _is_nickname_or_stress(before: str, after: str) -> bool:
    """Whether the emphasis between two texts is a [nickname], or stress within a sentence."""
    is_nickname = before.endswith("[") and re.match(r"\] +\w+,? \w", after)
    is_stressed = re.search(r"\b[a-z-]+ $", before) and re.match(r" +[a-z&]", after)
    return bool(is_nickname or is_stressed)


def _plain(text: str, is_declared: bool) -> Titled | None:
    """Find the title by punctuation alone, ignoring emphasis and links."""
    body = _untagged(text)
    before = text[: len(text) - len(body)]
    authors, body = _leading_authors(body)
    line = _GAP.split(body.partition("\n")[0], 1)[0]
    ends = (end.start() for end in _END.finditer(line) if _may_end(line, end))
    if authors and (outlet := next(filter(None, (end.search(line) for end in _OUTLETS)), None)):
        line = line[: outlet.start()]
    title = _trimmed(line[: next(ends, None)])
    after = body.partition(title)[2] if title else ""
    sentence = line.rstrip().endswith((".", "。", "!", ":", "：")) and not is_title_case(title)
    is_cited = authors or "\n" in body or YEAR.search(after[:80]) or is_declared
    if (
        after.startswith("。")
        or not _may_be_title(title)
        or _is_credit(title, text)
        or (sentence and not is_cited and word_count(line) > 14)
    ):
        return None
    year = text[len(before) : len(text) - len(body)]
    return Titled(title, f"{before}\n{after}\n{year}", authors or _authors_in(after))


def _may_end(line: str, sign: re.Match[str]) -> bool:
    """Whether a sign may end the title. After only a word or two, a clear remark must follow."""
    rest = line[sign.end() :]
    if sign[0].strip() in ("-", "--", "–", "—", ".") and _is_subtitle(rest):
        return False
    is_dash_before_prose = word_count(rest) > 15 and sign[0].strip() in ("-", "–", "—")
    return "(" in sign[0] or word_count(line[: sign.start()]) > 2 or is_dash_before_prose


def _is_subtitle(text: str) -> bool:
    is_fact = YEAR.search(text) or names_venue(text) or byline(text.split(". ")[0], may_be_one=True)
    return 2 < word_count(text) < 15 and is_title_case(text) and not is_fact


def _leading_authors(text: str) -> tuple[list[str], str]:
    """Split a line that is written as a reference into its authors and the rest."""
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
            return (names, rest) if word_count(rest) > 2 else ([], text)
        if not is_initial:
            break
    return [], text


def _authors_in(text: str, may_be_one: bool = False) -> list[str]:
    for part in re.split(r"\n|\|| [-–—] ", without_asides(text.replace("\n", "|")))[:4]:
        part = YEAR.sub("", edition_pattern().sub("|", part)).strip(' .,:"”[]>')
        part = re.sub(r"(?<=[,.] [A-Z])$", ".", part)  # restore the full stop of an initial
        for names in re.split(r"\||(?<=[a-z]{2})(?<!\bet)\. ", part)[:2]:
            if authors := byline(names, may_be_one or names.startswith("by ")):
                return authors
    return []


def _untagged(text: str) -> str:
    """Remove what stands before a title, such as "[ICLR 2026]" or "2024-05:"."""
    while True:
        text = undecorated(text)
        match = _TAG.match(text) or _DATE.match(text) or edition_pattern().match(text)
        # Before a hyphen it is part of the first word, as in "(Mis)-alignment".
        if not match or (text.startswith("-", match.end()) and not match[0][-1].isspace()):
            return text
        text = text[match.end() :]


def _trimmed(title: str) -> str:
    """Remove what follows a title, such as its venue or year, and any quotes around it."""
    title = " ".join(title[:1000].split())
    for _ in range(3):
        title = _TRAILER.sub("", re.sub(r"(?::[a-z_]+:|[^\w)）\]}$?!”\"'’*+#%>])+$", "", title))
    quoted = _QUOTED.fullmatch(title)
    title = (quoted[1] if quoted else title).strip(" ,.")
    title = re.sub(r"^<?\[([^][]*)\]>?$", r"\1", title)
    return re.sub(r" \([^()]*$|^\[(?=[^]]*$)", "", title)


def _may_be_title(text: str) -> bool:
    rest = _MONTH.sub("", edition_pattern().sub("", text)) if len(text) < 40 else text
    # It may be a line of a displayed formula. A title has its maths between dollars.
    is_other = "。" in text or (
        "$" not in text and text.count("\\") > 1 and _FORMULA_SIGN.search(text)
    )
    return 0 < word_count(text) <= _LONGEST and not is_other and not is_generic(Piece(rest))


def _is_credit(text: str, line: str) -> bool:
    """Whether this part of a line is the name of an institution, or a list of people.

    A title may be three pairs of words too, so the names must come after a venue.
    """
    is_after_venue = names_venue(line.partition(text[:20])[0])
    names = byline(text) if is_after_venue else []
    are_people = len(names) > 2 and all(" " in name for name in names)
    return are_people or bool(_INSTITUTION.fullmatch(text[:200]))
