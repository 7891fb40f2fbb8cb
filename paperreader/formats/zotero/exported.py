"""Reads the JSON that Better BibTeX exports from Zotero."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from paperreader.domain.records import Entry
from paperreader.formats.cells import line_in, source_in
from paperreader.formats.zotero.facts import Creator
from paperreader.formats.zotero.items import Annotation, File, Item, entry_of, page_at

# These say where Zotero keeps an item, and nothing about the work.
_BOOKKEEPING = (
    "itemType", "itemKey", "key", "uri", "select", "dateAdded", "dateModified", "citekey",
)  # fmt: skip
_NO_WORKS = {"note": "notes of no item", "attachment": "files of no item"}


def is_export(value: Any) -> bool:
    items = _objects(value.get("items")) if isinstance(value, dict) else []
    return bool(items) and all("itemType" in item for item in items)


def read(export: Mapping[str, Any], left_out: Counter[str]) -> Iterator[Entry]:
    """Yield a record for each work. All else is counted in `left_out`, by kind."""
    collections = _collections_by_item(export.get("collections"))
    for given in _objects(export["items"]):
        if kind := _NO_WORKS.get(line_in(given["itemType"])):
            left_out[kind] += 1
        else:
            item = _item(given)
            item.tags += collections[line_in(given.get("itemID"))]
            yield entry_of(item, left_out)


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _objects(value: Any) -> list[dict[str, Any]]:
    return [one for one in _list(value) if isinstance(one, dict)]


def _collections_by_item(given: Any) -> dict[str, list[str]]:
    """Return, for each item's id, the names of its collections and of those that hold them."""
    by_key = given if isinstance(given, dict) else {}
    by_key = {key: value for key, value in by_key.items() if isinstance(value, dict)}
    names: dict[str, list[str]] = defaultdict(list)
    for key, collection in by_key.items():
        line: dict[str, str] = {}
        while key in by_key and key not in line:
            line[key], key = line_in(by_key[key].get("name")), line_in(by_key[key].get("parent"))
        for id in _list(collection.get("items")):
            names[line_in(id)] += reversed(line.values())
    return names


def _item(given: Mapping[str, Any]) -> Item:
    key = line_in(given.get("itemKey") or given.get("key") or given.get("uri")).rpartition("/")[2]
    texts = {name: source_in(value) for name, value in given.items() if isinstance(value, str)}
    fields = {name: text for name, text in texts.items() if name not in _BOOKKEEPING}
    fields.setdefault("citationKey", texts.get("citekey", ""))
    item = Item(key, line_in(given["itemType"]), fields)
    for person in _objects(given.get("creators")):
        parts = person.get("creatorType", "author"), person.get("firstName")
        item.creators.append(
            Creator(*map(line_in, (*parts, person.get("lastName") or person.get("name"))))
        )
    for tag in _list(given.get("tags")):
        tag = tag if isinstance(tag, dict) else {"tag": tag}
        item.add_tag(line_in(tag.get("tag")), tag.get("type"))
    files = _objects(given.get("attachments"))
    notes = [*_list(given.get("notes")), *files]
    item.notes = [source_in(note.get("note") if isinstance(note, dict) else note) for note in notes]
    item.files = list(map(_file, files))
    return item


def _file(given: Mapping[str, Any]) -> File:
    path = source_in(given.get("path") or given.get("localPath"))
    annotations = sorted(
        _objects(given.get("annotations")), key=lambda one: line_in(one.get("annotationSortIndex"))
    )
    is_pdf = path.lower().endswith(".pdf")
    return File(line_in(given.get("title")), path, is_pdf, list(map(_annotation, annotations)))


def _annotation(given: Mapping[str, Any]) -> Annotation:
    text, comment, label = (
        source_in(given.get(f"annotation{name}")) for name in ("Text", "Comment", "PageLabel")
    )
    return Annotation(text, comment, page_at(given.get("annotationPosition")), label)
