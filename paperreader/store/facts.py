"""A paper as named facts: the form in which it is merged, and kept as JSON."""

import math
import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from paperreader.domain.events import Event
from paperreader.domain.paper import Paper
from paperreader.domain.reference import NO_REFERENCE, ROLES, VARIABLES, Original, Reference
from paperreader.text.names import Name

# A new field of `Paper` is one of these, and so is stored, merged and backed up.
FACTS = tuple(
    field.name
    for field in fields(Paper)
    if field.name not in ("id", "key", "marks", "source_reference", "pdf_paths")
)
EVENTS = ("talks", "posters")
LISTS = ("keywords", "authors", *EVENTS)
ORIGINAL, RETYPED = "original:", "retyped:"
_EMPTY: tuple[object, ...] = (None, "", ())
_TYPES: dict[str, Any] = {"year": int, "rating": int | float} | dict.fromkeys(LISTS, list)
_DATE = re.compile(r"\d{4}(?:-(?:0[1-9]|1[0-2])(?:-\d\d)?)?")

Facts = dict[str, Any]


class SourcedPaper(NamedTuple):
    """A paper, with how far the source of each of its facts is trusted."""

    paper: Paper
    # By fact. A fact that is here and not in the paper is one that the user has deleted.
    trust: Mapping[str, int]

    @classmethod
    def of(cls, paper: Paper, trust: int) -> "SourcedPaper":
        """Trust all of a paper's facts alike."""
        return cls(paper, dict.fromkeys(facts_of(paper), int(trust)))


def facts_of(paper: Paper) -> Facts:
    """Return the facts that a paper has, by name. Empty ones are left out."""
    facts = {name: value for name in FACTS if (value := getattr(paper, name)) not in _EMPTY}
    if reference := paper.source_reference:
        facts |= {**reference.variables, **reference.names}
        facts |= {ORIGINAL + notation: entry for notation, entry in reference.originals.items()}
        facts |= {RETYPED + tag: value for tag, value in reference.retyped.items()}
    return facts


def paper_from(facts: Mapping[str, Any], **more: Any) -> Paper:
    """Make a paper of its facts. `more` sets fields that are no facts, such as the id."""
    plain = {name: facts[name] for name in FACTS if name in facts}
    reference = _reference_from(facts) if len(facts) > len(plain) else NO_REFERENCE
    return Paper(**plain, **more, source_reference=reference)


def _reference_from(facts: Mapping[str, Any]) -> Reference:
    def under(prefix: str) -> Facts:
        return {name.removeprefix(prefix): facts[name] for name in facts if name.startswith(prefix)}

    return Reference(
        {name: facts[name] for name in VARIABLES if name in facts},
        {role: facts[role] for role in ROLES if role in facts},
        under(ORIGINAL),
        under(RETYPED),
    )


def facts_json(facts: Facts) -> Facts:
    """Return facts in the form that is stored: names, events and entries become objects."""
    result = dict(facts)
    for name, value in facts.items():
        if name in EVENTS or name in ROLES:
            result[name] = [item._asdict() for item in value]
        elif name.startswith(ORIGINAL):
            result[name] = value._asdict()
    return result


def facts_from_json(given: Mapping[str, Any]) -> Facts:
    """Do the reverse of `facts_json`."""
    return {name: fact_from_json(name, value) for name, value in given.items()}


def fact_from_json(name: str, value: Any) -> Any:
    if name in EVENTS:
        return tuple(Event(**parts) for parts in value)
    if name in ROLES:
        return tuple(Name(**parts) for parts in value)
    if name.startswith(ORIGINAL):
        entry = Original(**value)
        return entry._replace(
            fields=tuple((tag, text) for tag, text in entry.fields),
            stated=tuple(entry.stated),
            overruled=tuple(entry.overruled),
        )
    return tuple(value) if name in LISTS else value


def check_facts(facts: Mapping[str, Any]) -> None:
    """Raise TypeError or ValueError if any fact in this JSON from outside has the wrong shape."""
    for name in checked(facts, dict).keys() & {*FACTS, *VARIABLES}:
        checked(facts[name], _TYPES.get(name, str))
    paper = paper_from(facts_from_json(facts))
    reference = paper.source_reference
    texts = [*paper.keywords, *paper.authors, *reference.retyped.values()]
    texts += [part for names in reference.names.values() for name in names for part in name]
    for notation, entry in reference.originals.items():
        texts += [entry.type, entry.key, entry.preamble, *entry.stated, *entry.overruled]
        texts += [part for field in entry.fields for part in field[: 1 if notation == "csl" else 2]]
    texts += [part for event in (*paper.talks, *paper.posters) for part in event]
    for text in texts:
        checked(text, str)
    if not math.isfinite(paper.rating or 0):
        raise ValueError(paper.rating)
    list(paper.events)  # refuses a time that is none
    if not all(_DATE.fullmatch(facts.get(name, "2000")) for name in ("issued", "accessed")):
        raise ValueError(facts)


def checked(value: Any, kind: Any) -> Any:
    """Return the value if it has this type. Otherwise raise TypeError or ValueError."""
    if not isinstance(value, kind):
        raise TypeError(value)
    if isinstance(value, str):
        value.encode()  # SQLite refuses half a surrogate pair
    return value
