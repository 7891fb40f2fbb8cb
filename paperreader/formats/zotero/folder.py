"""Reads the items in Zotero's data folder."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from paperreader.formats.zotero.copies import copy_of
from paperreader.formats.zotero.facts import Creator, pinned_key
from paperreader.formats.zotero.items import Annotation, File, Item, page_at
from paperreader.system.errors import PaperReaderError

DATABASE = "zotero.sqlite"
# Zotero raises its "compatibility" when older programs would misread the file. Zotero 10 has 9.
_NEWEST_COMPATIBILITY = 9
# The version of the tables in Zotero 5.
_OLDEST_TABLES = 80
_PARTS = ("attachment", "note", "annotation")
_KEY_FILES = ("better-bibtex.sqlite", "better-bibtex.migrated")
_PREFERENCES = (
    ".zotero/zotero/*/prefs.js",
    "Library/Application Support/Zotero/Profiles/*/prefs.js",
    "AppData/Roaming/Zotero/Zotero/Profiles/*/prefs.js",
)
_BASE_FOLDER = re.compile(r'"extensions\.zotero\.baseAttachmentPath", *(".*")\);')
_COLLECTIONS = """
    WITH RECURSIVE holders (itemID, collectionID) AS (
        SELECT itemID, collectionID FROM collectionItems WHERE collectionID NOT IN trashed
        UNION SELECT itemID, parentCollectionID FROM holders JOIN collections USING (collectionID)
    ), trashed (collectionID) AS (
        {trash} UNION SELECT collections.collectionID FROM collections
        JOIN trashed ON parentCollectionID = trashed.collectionID
    )
    SELECT itemID, collectionName FROM holders JOIN collections USING (collectionID)
    ORDER BY collectionID
"""


def items_in(folder: Path, left_out: Counter[str]) -> list[Item]:
    """Return the works, and the PDFs that belong to none. Count all else in `left_out`."""
    with copy_of(folder / DATABASE) as database:
        items = _Reader(database, folder.absolute(), left_out).items()
    keyless = [item for item in items if not pinned_key(item.fields)]
    keys = _better_bibtex_keys(folder) if keyless else {}
    for item in (item for item in keyless if item.key in keys):
        item.fields["citationKey"] = keys[item.key]
    return items


def _better_bibtex_keys(folder: Path) -> dict[str, str]:
    """Return the citation keys that Better BibTeX keeps in a file of its own, by item."""
    for path in filter(Path.is_file, (folder / name for name in _KEY_FILES)):
        with copy_of(path) as database:
            if "citationkey" in (tables := _tables(database)):
                return dict(database.execute("SELECT itemKey, citationKey FROM citationkey"))
            if "better-bibtex" in tables:  # Before 2023, all were in one JSON text.
                sql = """SELECT json_extract(value, '$.itemKey'), json_extract(value, '$.citekey')
                    FROM "better-bibtex", json_each(data, '$.data')
                    WHERE name = 'better-bibtex.citekey'"""
                return dict(database.execute(sql))
    return {}


def _tables(database: sqlite3.Connection) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM sqlite_master")}


class _Reader:
    """Collects items from Zotero's tables. To Zotero, notes and files are items too."""

    def __init__(self, database: sqlite3.Connection, folder: Path, left_out: Counter[str]) -> None:
        self._select = database.execute
        self._tables = _tables(database)
        self._folder = folder
        self._left_out = left_out
        # All that is not in the trash, by its number.
        self._all: dict[int, Item] = {}
        # What is returned, under its own number and under those of its notes and files.
        self._owners: dict[int, Item] = {}
        self._files: dict[int, File] = {}

    def items(self) -> list[Item]:
        self._check_version()
        self._read_items()
        self._read_facts()
        self._owners = {id: item for id, item in self._all.items() if item.type not in _PARTS}
        self._read_files()
        items = [item for id, item in self._owners.items() if item is self._all[id]]
        self._read_notes()
        self._read_annotations()
        self._read_tags()
        for table, kind in ("savedSearches", "saved searches"), ("itemRelations", "related items"):
            rows = self._select(f"SELECT 1 FROM {table}") if table in self._tables else ()
            self._left_out[kind] += len(list(rows))
        return items

    def _check_version(self) -> None:
        versions = dict(self._select("SELECT schema, CAST(version AS INT) FROM version"))
        start = f"Nothing was imported: {self._folder / DATABASE} is from"
        if versions.get("compatibility", 0) > _NEWEST_COMPATIBILITY:
            raise PaperReaderError(
                f"{start} a newer Zotero than paperreader knows. Upgrade paperreader, or export "
                "your library from Zotero as BetterBibTeX JSON or RIS."
            )
        if versions.get("userdata", 0) < _OLDEST_TABLES:
            raise PaperReaderError(f"{start} Zotero 4 or earlier. Open it in today's Zotero first.")

    def _read_items(self) -> None:
        for id, key, kind, is_trashed, is_of_feed in self._select(
            "SELECT itemID, key, typeName, itemID IN (SELECT itemID FROM deletedItems), "
            "libraryID IN (SELECT libraryID FROM libraries WHERE type = 'feed') "
            "FROM items JOIN itemTypes USING (itemTypeID) ORDER BY itemID"
        ):
            if is_trashed or is_of_feed:
                self._left_out["items in the trash" if is_trashed else "items of feeds"] += 1
            else:
                self._all[id] = Item(key, kind)

    def _read_facts(self) -> None:
        for item, name, value in self._of_items(
            self._all,
            "SELECT itemID, fieldName, value FROM itemData JOIN fields USING (fieldID) "
            "JOIN itemDataValues USING (valueID) ORDER BY itemID, fieldID",
        ):
            item.fields[name] = _text(value)
        for item, *parts in self._of_items(
            self._all,
            "SELECT itemID, creatorType, firstName, lastName FROM itemCreators JOIN creators "
            "USING (creatorID) JOIN creatorTypes USING (creatorTypeID) ORDER BY itemID, orderIndex",
        ):
            item.creators.append(Creator(*map(_text, parts)))

    def _of_items(self, items: dict[int, Item], sql: str) -> Iterator[tuple[Any, ...]]:
        """Yield the rows whose first column is the number of one of `items`, with that item."""
        return ((items[id], *rest) for id, *rest in self._select(sql) if id in items)

    def _read_files(self) -> None:
        for own, id, parent, content, path in self._of_items(
            self._all,
            "SELECT itemID, itemID, parentItemID, contentType, path "
            "FROM itemAttachments ORDER BY itemID",
        ):
            path = self._path(_text(path), own.key)
            is_pdf = bool(path) and (content == "application/pdf" or path.lower().endswith(".pdf"))
            if owner := self._owners.get(parent) if parent else own if is_pdf else None:
                self._owners[id] = owner
                self._files[id] = File(own.fields.get("title", ""), path, is_pdf)
                owner.files.append(self._files[id])
            elif not parent:
                self._left_out["files of no item"] += 1

    def _path(self, stored: str, key: str) -> str:
        """Return where a file lies: in Zotero's storage, under the user's base folder, or as is."""
        kind, _, name = stored.partition(":")
        if kind == "storage":
            return str(self._folder / "storage" / key / name)
        return str(self._base_folder / name) if kind == "attachments" else stored

    @cached_property
    def _base_folder(self) -> Path:
        """The folder of linked files. Zotero keeps its name with its settings, in another place."""
        for path in (path for pattern in _PREFERENCES for path in Path.home().glob(pattern)):
            with suppress(OSError, ValueError):
                if found := _BASE_FOLDER.search(path.read_text("utf-8")):
                    return Path(json.loads(found[1]))
        return self._folder

    def _read_notes(self) -> None:
        for own, id, parent, note in self._of_items(
            self._all, "SELECT itemID, itemID, parentItemID, note FROM itemNotes ORDER BY 1"
        ):
            if owner := self._owners.get(parent or id):  # A file's own note has the file's number.
                self._owners[id] = owner
                owner.notes.append(_text(note))
            elif own.type == "note" and not parent:
                self._left_out["notes of no item"] += 1

    def _read_annotations(self) -> None:
        if "itemAnnotations" not in self._tables:  # Zotero 5 had no viewer.
            return
        for id, parent, text, comment, position, label, is_external in self._select(
            "SELECT itemID, parentItemID, text, comment, position, pageLabel, isExternal "
            "FROM itemAnnotations ORDER BY sortIndex, itemID"
        ):
            if id in self._all and parent in self._files:
                self._owners[id] = self._owners[parent]
                words, place = map(_text, (text, comment)), (page_at(position), _text(label))
                self._files[parent].annotations.append(
                    Annotation._make([*words, *place, bool(is_external)])
                )

    def _read_tags(self) -> None:
        """Read tags and collections. A tag on a note, a file or a highlight goes to its work."""
        for item, name, kind in self._of_items(
            self._owners,
            "SELECT itemID, name, type FROM itemTags JOIN tags USING (tagID) ORDER BY itemID, name",
        ):
            item.add_tag(_text(name), kind)
        has_trash = "deletedCollections" in self._tables
        trash = "SELECT collectionID FROM deletedCollections" if has_trash else "SELECT -1"
        for item, name in self._of_items(self._owners, _COLLECTIONS.format(trash=trash)):
            item.tags.append(_text(name))


def _text(value: object) -> str:
    return "" if value is None else str(value)
