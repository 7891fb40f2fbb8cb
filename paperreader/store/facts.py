"""A paper as named facts: the form in which it is merged, and kept as JSON."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from paperreader.domain.events import Event
from paperreader.domain.paper import Paper
from paperreader.domain.reference import NO_REFERENCE, ROLES, VARIABLES, Original, Reference
from paperreader.text.names import Name

# These are columns of `papers`. The rest share its column `reference`.
FACTS = (
    "venue", "year", "decision", "track", "area", "rating", "url", "pdf_url", "code_url", "doi",
    "keywords", "authors", "source_title", "tldr", "summary", "source_abstract",
    "translated_title", "translated_abstract", "translated_tldr", "talks", "posters",
)  # fmt: skip
EVENTS = ("talks", "posters")
LISTS = ("keywords", "authors", *EVENTS)
ORIGINAL, RETYPED = "original:", "retyped:"
_EMPTY: tuple[object, ...] = (None, "", (), [])
_TYPES: dict[str, Any] = {"year": int, "rating": int | float}
_DATE = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-\d\d)?)?")

Facts = dict[str, Any]


class SourcedPaper(NamedTuple):
    paper: Paper
    # By fact. A fact that is here and not in the paper is one that the user has deleted.
    trust: Mapping[str, int]

    @classmethod
    def of(cls, paper: Paper, trust: int) -> "SourcedPaper":
        return cls(paper, dict.fromkeys(facts_of(paper), int(trust)))


def as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return text if text.isascii() else text.encode(errors="replace").decode()


def facts_of(paper: Paper) -> Facts:
    facts = {name: value for name in FACTS if (value := getattr(paper, name)) not in _EMPTY}
    return facts | reference_facts(paper.source_reference)


def reference_facts(reference: Reference) -> Facts:
    return {
        **reference.variables,
        **reference.names,
        **{ORIGINAL + notation: one for notation, one in reference.originals.items()},
        **{RETYPED + tag: value for tag, value in reference.retyped.items()},
    }


def paper_from(facts: Mapping[str, Any]) -> Paper:
    own: Facts = {name: facts[name] for name in FACTS if name in facts}
    own |= {name: list_from(name, own[name]) for name in LISTS if name in own}
    reference = reference_from(facts) if len(facts) > len(own) else NO_REFERENCE
    return Paper(**own, source_reference=reference)


def list_from(name: str, items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(map(Event._make, items) if name in EVENTS else items)


def reference_from(facts: Mapping[str, Any]) -> Reference:
    def under(prefix: str) -> Facts:
        return {name.removeprefix(prefix): facts[name] for name in facts if name.startswith(prefix)}

    return Reference(
        {name: facts[name] for name in VARIABLES if name in facts},
        {role: tuple(Name(*name) for name in facts[role]) for role in ROLES if role in facts},
        {notation: _original(*parts) for notation, parts in under(ORIGINAL).items()},
        under(RETYPED),
    )


def _original(kind: str, key: str, fields: Any, stated: Any, overruled: Any, tex: str) -> Original:
    pairs = tuple((tag, value) for tag, value in fields)
    return Original(kind, key, pairs, tuple(stated), tuple(overruled), tex)


def checked_facts(given: Mapping[str, Any]) -> Facts:
    """Facts from outside. Raises TypeError or ValueError if any has the wrong shape."""
    facts = {name: value for name, value in checked(given, dict).items() if value is not None}
    paper = paper_from(facts)
    reference = paper.source_reference
    for name in facts.keys() & {*FACTS, *VARIABLES}:
        checked(facts[name], list if name in LISTS else _TYPES.get(name, str))
    texts = [*paper.keywords, *paper.authors, *reference.retyped.values()]
    texts += [part for names in reference.names.values() for name in names for part in name]
    for notation, one in reference.originals.items():
        texts += [one.type, one.key, one.preamble, *one.stated, *one.overruled]
        texts += [part for field in one.fields for part in field[: 1 if notation == "csl" else 2]]
    texts += [part for event in (*paper.talks, *paper.posters) for part in event]
    for text in texts:
        checked(text, str)
    list(paper.events)  # refuses a time that is none
    if not all(_DATE.fullmatch(facts.get(name, "2000")) for name in ("issued", "accessed")):
        raise ValueError(given)
    return facts_of(paper)


def checked(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(value)
    if isinstance(value, str):
        value.encode()  # SQLite refuses half a surrogate pair
    return value
