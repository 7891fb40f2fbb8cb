"""Reads BibTeX and biblatex files."""

import re
from collections.abc import Callable, Iterator, Mapping

from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)

from paperreader.cite.bibtex_fields import (
    FIELDS,
    MONTHS,
    NOTE_FIELD,
    PATH_FIELDS,
    TAG_FIELDS,
    TYPES,
)
from paperreader.cite.ris_tags import STANDING
from paperreader.domain.marks import Marks, as_tag
from paperreader.domain.records import Entry, Skip
from paperreader.domain.reference import JOURNALS, ROLES, VARIABLES, Original
from paperreader.formats.bibtex_syntax import BibEntry, bib_entries
from paperreader.formats.fields import bibliography_entry
from paperreader.formats.input_file import InputFile
from paperreader.formats.named_files import names_in_bibtex
from paperreader.formats.references import fullest_date, iso_date, page_range, reference_from
from paperreader.text.folding import CJK_START
from paperreader.text.markup import plain, plain_line
from paperreader.text.names import NAMESAKE_NUMBER, Name, read_names, split_authors

# Matches a command with its opening brace, a formula, an escape, or one brace.
_PART = re.compile(r"\\[a-zA-Z]+\{|\\[^a-zA-Z{}]\{|\\.|\$[^$]*\$|[{}]", re.DOTALL)
# Zotero treats the TeX in a title as text, and escapes it.
_ESCAPED_FORMULA = re.compile(r"\\\$[^$]{1,400}\\\$")
_CSL_TYPES = {name: kind for kind, names in TYPES.items() for name in names if name != "misc"}
_GENRES = {
    "phdthesis": "PhD thesis",
    "mastersthesis": "Master’s thesis",
    "mathesis": "Master’s thesis",
    "techreport": "Technical report",
}
# A paper does not inherit these fields, because they describe the proceedings.
_NOT_INHERITED = ("doi", "url", "abstract", "keywords", "eprint")
_FILE_FIELDS = ("file", "local-url", "pdf")
_LINK = re.compile(r"https?://[^\s{}]+")


def read(given: InputFile) -> Iterator[Entry]:
    return read_text(given.read_text(), given.companions)


def read_text(text: str, companions: Callable[[], str] = str) -> Iterator[Entry]:
    """Read BibTeX source. `companions` returns the text of the import's other .bib files."""
    entries = bib_entries(text, companions)
    return (entry if isinstance(entry, Skip) else _record(entry) for entry in entries)


def _record(entry: BibEntry) -> Entry:
    raw = {
        name: value.text.strip()
        for name, value in entry.fields.items()
        if not (value.is_inherited and name in _NOT_INHERITED)
    }
    links = {name: re.sub(r"\\url|[\\{}]", "", raw.get(name, "")) for name in ("url", "doi")}
    if link := _LINK.search(raw.get("howpublished", "").replace("\\_", "_")):
        links["url"] = links["url"] or link[0]
        del raw["howpublished"]
    title = ": ".join(filter(None, (_unprotected(raw.get(name, "")) for name in FIELDS["title"])))
    values = {
        "title": title,
        "abstract": _unprotected(raw.get("abstract", "")),
        "keywords": _text(raw.get("keywords", "")),
        "pdf": raw.get("pdf"),
        **links,
    }
    names = {role: _names(raw.get(role, "")) for role in ROLES}
    reference = reference_from(_variables(entry.type, raw, links), names, [*links.values()])
    kept = [field for field in entry.fields.items() if not field[0].startswith(PATH_FIELDS)]
    fields = tuple(
        (name, NAMESAKE_NUMBER.sub("", value.written) if name in ROLES else value.written)
        for name, value in kept
    )
    original = Original(entry.type, entry.key, fields, preamble=entry.preamble)
    record = bibliography_entry(values, reference, "bibtex", original, _marks(entry), entry.place)
    if isinstance(record, Skip):
        return record
    missing = ", ".join(entry.undefined_names)
    warning = f"it needs {missing}, which no file of this import defines"
    remark = warning if missing else record.remark
    files = [name for field in _FILE_FIELDS for name in names_in_bibtex(raw.get(field, ""))]
    unused = {
        name: texts for name, texts in entry.repeats.items() if not NOTE_FIELD.fullmatch(name)
    }
    return record._replace(remark=remark, unused=unused, file_names=tuple(filter(None, files)))


def _marks(entry: BibEntry) -> Marks:
    """Return all of an entry's notes as one, and its groups as tags."""
    own = {name: value.text for name, value in entry.fields.items() if not value.is_inherited}
    notes = (
        plain(text.strip())
        for name in filter(NOTE_FIELD.fullmatch, own)
        for text in (own[name], *entry.repeats.get(name, ()))
    )
    groups = [group for name in TAG_FIELDS for group in own.get(name, "").split(",")]
    tags = (as_tag(plain_line(group)) for group in (*groups, *entry.groups))
    note = "\n\n".join(dict.fromkeys(filter(None, notes)))
    return Marks(note=note).with_tags(filter(None, tags))


def _variables(kind: str, raw: Mapping[str, str], links: Mapping[str, str]) -> dict[str, str]:
    """Convert the fields of an entry of type `kind` to CSL variables."""
    texts = {
        name: [_text(raw[tag]) for tag in FIELDS[name] if tag in raw] for name in VARIABLES[1:]
    }
    csl = {name: next(filter(None, choices), "") for name, choices in texts.items()}
    csl["type"] = _CSL_TYPES.get(kind) or _guessed_type(csl, links)
    if kind == "inbook" and not csl["container-title"]:
        csl["type"] = "book"  # in BibTeX, the title of an @inbook is the title of the book
    elif csl["type"] in ("book", "thesis", "report"):
        csl["container-title"] = ""  # a book has a booktitle only for its chapters to inherit
    if csl["type"] == "webpage" and "howpublished" in raw and not csl["container-title"]:
        csl["container-title"], csl["publisher"] = csl["publisher"], ""
    csl["number" if csl["type"] in (*JOURNALS, "paper-conference") else "issue"] = ""
    csl["genre"] = _GENRES.get(csl["genre"].lower() or kind, csl["genre"])
    year, month = _text(raw.get("year", "")), _text(raw.get("month", ""))
    if month.isdecimal() and len(month) < 3 and 0 < int(month) <= len(MONTHS):
        month = MONTHS[int(month) - 1]
    csl["issued"] = fullest_date(f"{month} {raw.get('day', '')} {year}", raw.get("date", ""))
    csl["status"] = csl["status"] or ("" if csl["issued"] else year)
    csl["accessed"] = iso_date(csl["accessed"])
    csl["page"] = page_range(csl["page"])
    csl["eprint"] = "arXiv:" + re.sub(r"(?i)^arxiv:|^.*/(?=\d{4}\.)", "", raw.get("eprint", ""))
    return csl


def _guessed_type(csl: Mapping[str, str], links: Mapping[str, str]) -> str:
    """Guess the CSL type of a @misc entry, or of an entry whose type is unknown."""
    if STANDING.fullmatch(csl["note"]):
        return "manuscript"
    is_bare_link = links["url"] and not (links["doi"] or csl["publisher"])
    return "webpage" if is_bare_link and "openreview.net/" not in links["url"] else "document"


def _names(field: str) -> list[Name | str]:
    people = split_multiple_persons_names(" ".join(field.split()))
    if len(people) == 1 and re.search("[;；、，]", field) and not field.isascii():
        people = re.split("[;；、，]", field)  # Chinese databases use these separators
    elif len(people) == 1 and field.count(",") > 2 and "{" not in field:
        people = split_authors(field)
    return read_names(map(_name, people))


def _name(person: str) -> Name | str:
    """Split a name by BibTeX's rule if braces ask for that, or if no other rule applies."""
    text = _text(person)
    readings = read_names([text])
    has_own_form = not readings or str(readings[0]) != text or isinstance(readings[0], Name)
    is_braced = re.search(r"(?<![\w\\'\"`^~.=])\{(?!\\)[^{}]* |^\{[^\\].*\}$", person)
    if person.count(",") > 2 or (has_own_form and not is_braced) or text[:1] > CJK_START:
        return text
    parts = parse_single_name_into_parts(person, strict=False)
    family, given, suffix = (
        _text(" ".join(words)) for words in (parts.von + parts.last, parts.first, parts.jr)
    )
    return Name(family, given, suffix) if family and (given or "{" in person) else text


def _text(tex: str) -> str:
    return plain_line(_unprotected(tex))


def _unescaped(formula: re.Match[str]) -> str:
    if "textbackslash" not in formula[0]:
        return formula[0]
    return re.sub(r"\\([$_{}])", r"\1", formula[0]).replace("{\\textbackslash}", "\\")


def _unprotected(value: str) -> str:
    """Remove the braces that only protect capitals: they are BibTeX syntax, not text."""
    value, kept = _ESCAPED_FORMULA.sub(_unescaped, value), list[bool]()

    def strip(match: re.Match[str]) -> str:
        part = match[0]
        if part == "}":
            return part if kept and kept.pop() else ""
        if part.endswith("{") and part != "\\{":
            before, after = (
                value[match.start() - 1 : match.start()],
                value[match.end() : match.end() + 1],
            )
            kept.append(part != "{" or after == "\\" or before in ("^", "_"))
            return part if kept[-1] else ""
        return part

    return " ".join(_PART.sub(strip, value).split())
