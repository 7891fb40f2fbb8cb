"""Reads papers from JSON. Each object is recognised by its shape, whatever it is wrapped in."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from paperreader.domain.records import Batch, Entry, Record, Skip, Trust
from paperreader.domain.venues import Placement, known_venue, read_placement
from paperreader.formats import csl_json
from paperreader.formats.fields import record_from
from paperreader.formats.headers import is_header
from paperreader.formats.input_file import InputFile
from paperreader.formats.json_values import json_values
from paperreader.formats.services import conference_site, openreview_notes, paper_copilot
from paperreader.formats.zotero import exported
from paperreader.system.settings import ASSETS


def read(given: InputFile) -> Iterator[Entry]:
    # The services' own files do not name their venue inside, but are always named after it.
    stem = Path(given.name).name.split(".")[0].split(" (")[0]
    named = read_placement(stem.removesuffix("-orals-posters").removesuffix("-abstracts"))
    edition = Placement(named.venue, named.year) if known_venue(named.venue) else Placement()
    events, numbers = [], count(1)
    for value in json_values(given):
        if conference_site.is_abstracts(value):
            yield from conference_site.read_abstracts(value, edition)
            continue
        if exported.is_export(value):
            yield from exported.read(value, given.left_out)
            continue
        for item in _items(value):
            if isinstance(item, dict) and conference_site.is_event(item):
                events.append(item)
            else:
                yield _entry(item, f"record {next(numbers)}", edition)
    yield from conference_site.read_events(events, {}, edition)


def _entry(item: object, place: str, edition: Placement) -> Entry:
    if not isinstance(item, dict):
        return Skip(place, "it is not an object")
    if openreview_notes.is_note(item):
        return openreview_notes.read_note(item, place)
    if isinstance(item.get("reference"), dict) and "provisional_title" in item:
        return _own_record(item, place)
    if paper_copilot.is_row(item):
        return paper_copilot.read_row(item, place, edition)
    if csl_json.is_item(item):
        return csl_json.read_item(item, place)
    return record_from(item, place)


def _own_record(item: Mapping[str, Any], place: str) -> Entry:
    """Read an item of our own export. Citation data that the venue only implied stays implied."""
    translation = item.get("translation") if isinstance(item.get("translation"), dict) else None
    item = {name: value for name, value in item.items() if name != "translation"}
    item |= {f"{name}_zh": text for name, text in (translation or {}).items()}
    entry = record_from(item, place)
    if isinstance(entry, Skip) or entry.paper.reference != item["reference"]:
        return record_from(item, place, reference=csl_json.reference_in(item["reference"]))
    return entry


def _is_paper(value: object) -> bool:
    return isinstance(value, dict) and (
        is_header(value) or openreview_notes.is_note(value) or csl_json.is_item(value)
    )


def _items(value: Any) -> Iterator[object]:
    """Yield the papers inside a wrapper such as {"papers": […]}, or else the value itself."""
    inner = [] if _is_paper(value) and not _has_paper_list(value) else list(_wrapped(value))
    yield from inner or [value]


def _has_paper_list(value: Mapping[str, Any]) -> bool:
    return any(isinstance(value.get(key), list) for key in ("papers", "results", "items", "data"))


def _wrapped(value: Any) -> Iterator[object]:
    if isinstance(value, list) and any(map(_is_paper, value)):
        yield from value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if _is_paper(inner) and is_header(inner, 2):
                yield {"id": key, **inner}
            elif key not in ("authors", "author", "creators"):
                yield from _wrapped(inner)


def starter_batch() -> Batch:
    """Return the papers that a new library starts with."""
    records = []
    for facts in json.loads((ASSETS / "starter.json").read_text(encoding="utf-8")):
        summary, prints = facts.pop("model_written_summary"), facts.pop("abstract_fingerprints")
        entry = record_from(facts, "starter")
        assert isinstance(entry, Record)
        paper = replace(entry.paper, summary=summary)
        numbers = tuple(int(digits, 16) for digits in prints.split())
        records.append(Record(paper, abstract_prints=numbers))
    return Batch("starter", Trust.STARTER, records)
