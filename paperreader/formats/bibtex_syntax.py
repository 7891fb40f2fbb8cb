"""Parses a .bib file into entries, with abbreviations and cross-references resolved."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from bibtexparser import model
from bibtexparser.splitter import Splitter

from paperreader.cite.bibtex_fields import MONTHS
from paperreader.domain.records import Skip
from paperreader.formats import limits

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

INVALID = "its BibTeX is invalid: a brace, comma or quote may be missing"
_NAME = re.compile(r"""[^\s"#%'(),={}]+""")
_SIGN = re.compile(r'[{}"]')
_JOIN = re.compile(r"\s*(?:(#)\s*|(?:%[^\n]*\s*)*\Z)")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*%.*")
# EndNote writes entries that have neither a key nor the comma after it.
_NO_KEY = re.compile(
    r"(?im)^([ \t]*@(?!string|preamble|comment)\w+ ?\{)(?=\s*[\w-]+\s*=\s*[{\"\d])"
)
_EXPLICIT_GROUP = re.compile(r"\d+ ExplicitGroup:(.+?)\\;\d\\;(.*?)(?<!\\);")
_DEFINED = re.compile(r"\\(?:[gex]?def|let|\w*command|Declare\w+)\*?\s*\{?\s*(\\[a-zA-Z]+)")
_NOT_INHERITED = ("subtitle", "shorttitle", "sorttitle", "sortkey", "label", "ids", "key", "annote")


class ValuePart(NamedTuple):
    """One of the pieces that `#` joins in a field's value."""

    text: str
    # True for an abbreviation that the style (as with `mar`) or another file must define.
    is_name: bool = False


class Value(NamedTuple):
    """The value of a field. It is inherited if it comes from the entry that `crossref` names."""

    parts: tuple[ValuePart, ...]
    is_inherited: bool = False

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def written(self) -> str:
        """The value in BibTeX syntax."""
        texts = (part.text if part.is_name else f"{{{part.text}}}" for part in self.parts)
        return " ".join(" # ".join(texts).split())


class BibEntry(NamedTuple):
    """One entry of a .bib file. `place` tells the user where in the file it is."""

    type: str
    key: str
    fields: dict[str, Value]
    # The later values of each repeated field. BibTeX uses only the first.
    repeats: dict[str, list[str]]
    place: str
    preamble: str = ""
    # The groups that list its key, as those of JabRef before version 3.4 do.
    groups: tuple[str, ...] = ()

    @property
    def undefined_names(self) -> list[str]:
        """The abbreviations and the cross-reference that the entry uses but the file lacks."""
        parts = (part for value in self.fields.values() for part in value.parts if part.is_name)
        names = [part.text for part in parts if part.text[:3].lower() not in MONTHS]
        return names + [self.fields[name].text for name in ("crossref",) if name in self.fields]


class _File(NamedTuple):
    entries: list[BibEntry | Skip]
    strings: dict[str, Value]
    preambles: list[str]


def _parsed(text: str, known: Mapping[str, Value]) -> _File:
    """Parse BibTeX source, starting with the `known` abbreviations."""
    file = _File([], dict(known), [])
    for block in Splitter(_NO_KEY.sub(r"\1,", text)).split().blocks:
        place = f"line {(block.start_line or 0) + 1}"
        try:
            block = _repaired(block)
            if isinstance(block, model.String):
                file.strings[block.key.lower()] = _value(block.value, file.strings, place)
            elif isinstance(block, model.Preamble):
                file.preambles.append(_value(block.value.strip(), file.strings, place).text)
            elif isinstance(block, model.Entry):
                file.entries.append(_entry(block, file.strings, place))
        except ValueError:
            file.entries.append(Skip(place, INVALID))
    return file


@lru_cache(maxsize=1)
def _definitions(text: str) -> _File:
    """Parse the text twice, because an abbreviation may be defined in a later file."""
    return _parsed(text, _parsed(text, {}).strings)


def bib_entries(text: str, companions: Callable[[], str] = str) -> Iterator[BibEntry | Skip]:
    """Yield the entries of a .bib file, and a `Skip` for each invalid one.

    `companions` returns the text of other files, which may define what this file does not.
    """
    file, shared = _parsed(text, {}), _File([], {}, [])
    own_keys = {entry.key for entry in file.entries if isinstance(entry, BibEntry)}
    undefined = (entry.undefined_names for entry in file.entries if isinstance(entry, BibEntry))
    if not all(map(own_keys.issuperset, undefined)) and (others := companions()):
        shared = _definitions(others)
        file = _parsed(text, shared.strings)
    entries, preambles = file.entries, [*file.preambles, *shared.preambles]
    parents = reversed([*entries, *shared.entries])
    by_key = {parent.key.lower(): parent for parent in parents if isinstance(parent, BibEntry)}
    preamble = Value((ValuePart(" ".join(dict.fromkeys(preambles))),)).written
    defined, size = set(_DEFINED.findall(preamble)), 0
    groups = _groups_by_key(text)
    for entry in entries:
        if isinstance(entry, Skip):
            yield entry
        elif entry.type != "xdata":
            fields = _with_inherited(entry, by_key)
            whole = "".join(value.text for value in fields.values())
            needed = "" if defined.isdisjoint(re.findall(r"\\[a-zA-Z]+", whole)) else preamble
            if (size := size + len(whole) + len(needed)) > limits.FILE_BYTES:
                raise limits.too_many_bytes("unpacks to")
            yield entry._replace(fields=fields, preamble=needed, groups=groups.get(entry.key, ()))


def _groups_by_key(text: str) -> dict[str, tuple[str, ...]]:
    """Read JabRef's old list of groups. It breaks its lines anywhere."""
    tree = text.partition("jabref-meta: groupstree:")[2].partition("}")[0]
    groups: dict[str, tuple[str, ...]] = {}
    for name, keys in _EXPLICIT_GROUP.findall(re.sub(r"[\r\n]", "", tree)):
        for key in filter(None, keys.split("\\;")):
            groups[key] = (*groups.get(key, ()), name)
    return groups


def _repaired(block: model.Block) -> model.Block:
    """Recover a block that repeats a key or field, or has comments inside, as biber allows."""
    while isinstance(block, model.ParsingFailedBlock):
        if not block.ignore_error_block:
            raise ValueError
        block = block.ignore_error_block
    if isinstance(block, model.Entry) and any("%" in field.key for field in block.fields):
        return _reparsed(_COMMENT_LINE.sub("", block.raw or ""), block)
    return block


def _reparsed(text: str, otherwise: model.Block) -> model.Block:
    return next(iter(Splitter(text).split().entries), otherwise)


def _entry(block: model.Entry, strings: dict[str, Value], place: str) -> BibEntry:
    fields: dict[str, Value] = {}
    repeats: dict[str, list[str]] = {}
    for field in block.fields:
        # Scopus puts spaces in a field's name, which BibTeX does not allow.
        name = re.sub("[ \xa0]+", "_", re.sub(r"%.*", "", field.key).strip().lower())
        if name and not _NAME.fullmatch(name):
            raise ValueError
        if name in fields:
            repeats.setdefault(name, []).append(_value(field.value, strings, place).text)
        elif name:
            fields[name] = _value(field.value, strings, place)
    return BibEntry(block.entry_type.lower(), block.key, fields, repeats, place)


def _value(source: str, strings: dict[str, Value], place: str) -> Value:
    """Parse a field's value and expand its abbreviations. Raise ValueError if it is invalid."""
    parts: list[ValuePart] = []
    at = size = 0
    while True:
        if name := _NAME.match(source, at):
            known, end = strings.get(name[0].lower()), name.end()
            new = known.parts if known else (ValuePart(name[0], not name[0].isdigit()),)
        else:
            end = _end_of_text(source, at)
            new = (ValuePart(source[at + 1 : end - 1]),)
        if (size := size + sum(len(part.text) + 1 for part in new)) > limits.FIELD_CHARACTERS:
            raise limits.too_long(place)
        for part in new:
            is_run_on = parts and not (part.is_name or parts[-1].is_name)
            parts.append(ValuePart(parts.pop().text + part.text) if is_run_on else part)
        if not (join := _JOIN.match(source, end)):
            raise ValueError
        if not join[1]:
            return Value(tuple(parts))
        at = join.end()


def _end_of_text(source: str, start: int) -> int:
    """Return where the braced or quoted text at `start` ends. BibTeX counts escaped braces too."""
    if source[start : start + 1] not in ("{", '"'):
        raise ValueError
    is_quoted, depth = source[start] == '"', 0
    for sign in _SIGN.finditer(source, start + 1):
        is_accent = source[sign.start() - 1] == "\\" and sign.end() < len(source)
        if depth == 0 and (sign[0] == '"' and not is_accent if is_quoted else sign[0] == "}"):
            return sign.end()
        depth += (sign[0] == "{") - (sign[0] == "}")
        if depth > limits.NESTING:
            raise limits.too_deep()
        if depth < 0:
            break
    raise ValueError


def _with_inherited(
    entry: BibEntry, by_key: dict[str, BibEntry], depth: int = 0
) -> dict[str, Value]:
    """Return the entry's fields, plus those that it inherits through `xdata` and `crossref`."""
    fields = dict(entry.fields)
    for link in ("xdata", "crossref"):
        keys = fields[link].text.lower().split(",")[:8] if link in fields else []
        parents = [by_key[key.strip()] for key in keys if key.strip() in by_key]
        if not parents or depth > 2:
            continue
        del fields[link]
        for parent in parents:
            inherited = _with_inherited(parent, by_key, depth + 1)
            is_part = entry.type.startswith("in") or entry.type == "conference"
            if is_part and link == "crossref" and "title" in inherited:
                inherited.setdefault("booktitle", inherited["title"])
            for name, value in inherited.items():
                if name not in (*_NOT_INHERITED, "xdata", "crossref"):
                    fields.setdefault(name, value._replace(is_inherited=link == "crossref"))
    return fields
