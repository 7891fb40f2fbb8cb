"""Makes a Zotero data folder, with those of Zotero's tables and columns that we read."""

import json
import sqlite3

_TABLES = {
    "version": "schema, version",
    "libraries": "libraryID INTEGER PRIMARY KEY, type",
    "itemTypes": "itemTypeID INTEGER PRIMARY KEY, typeName",
    "fields": "fieldID INTEGER PRIMARY KEY, fieldName",
    "creatorTypes": "creatorTypeID INTEGER PRIMARY KEY, creatorType",
    "items": "itemID INTEGER PRIMARY KEY, itemTypeID, libraryID, key",
    "itemDataValues": "valueID INTEGER PRIMARY KEY, value UNIQUE",
    "itemData": "itemID, fieldID, valueID",
    "creators": "creatorID INTEGER PRIMARY KEY, firstName, lastName",
    "itemCreators": "itemID, creatorID, creatorTypeID, orderIndex",
    "itemNotes": "itemID, parentItemID, note",
    "itemAttachments": "itemID, parentItemID, contentType, path",
    "itemAnnotations": "itemID, parentItemID, type, text, comment, pageLabel, sortIndex, position, "
    "isExternal",
    "tags": "tagID INTEGER PRIMARY KEY, name",
    "itemTags": "itemID, tagID, type",
    "collections": "collectionID INTEGER PRIMARY KEY, collectionName, parentCollectionID, "
    "libraryID, key",
    "collectionItems": "collectionID, itemID",
    "deletedItems": "itemID",
    "deletedCollections": "collectionID",
}


class Zotero:
    """Each method adds one thing, and returns its number. It keeps the database open."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._count = folder, 0
        self.database = sqlite3.connect(folder / "zotero.sqlite", isolation_level=None)
        self.database.execute("PRAGMA synchronous = OFF")
        if not self.database.execute("SELECT 1 FROM sqlite_master").fetchone():
            for name, columns in _TABLES.items():
                self.database.execute(f"CREATE TABLE {name} ({columns})")
            self.put("version", schema="userdata", version=123)
            self.put("version", schema="compatibility", version=7)

    def put(self, table, **values):
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.database.execute(sql, [*values.values()]).lastrowid

    def _number_of(self, table, **values):
        sql = f"SELECT rowid FROM {table} WHERE {' AND '.join(f'{name} = ?' for name in values)}"
        found = self.database.execute(sql, [*values.values()]).fetchone()
        return found[0] if found else self.put(table, **values)

    def _key(self):
        self._count += 1
        return f"K{self._count:07}"

    def item(self, kind, creators=(), library=1, **fields):
        kind = self._number_of("itemTypes", typeName=kind)
        id = self.put("items", itemTypeID=kind, libraryID=library, key=self._key())
        for name, value in fields.items():
            field = self._number_of("fields", fieldName=name)
            value = self._number_of("itemDataValues", value=value)
            self.put("itemData", itemID=id, fieldID=field, valueID=value)
        for order, (role, given, family) in enumerate(creators):
            who = self._number_of("creators", firstName=given, lastName=family)
            role = self._number_of("creatorTypes", creatorType=role)
            self.put("itemCreators", itemID=id, creatorID=who, creatorTypeID=role, orderIndex=order)
        return id

    def note(self, parent, html):
        id = self.item("note")
        note = f'<div class="zotero-note znv1">{html}</div>'
        self.put("itemNotes", itemID=id, parentItemID=parent, note=note)
        return id

    def file(self, parent, name, data=None, title="Full Text"):
        """With `data` the file is in Zotero's storage. Otherwise `name` is a linked file's path."""
        id = self.item("attachment", title=title)
        if data:
            (self.folder / f"storage/K{self._count:07}").mkdir(parents=True)
            (self.folder / f"storage/K{self._count:07}" / name).write_bytes(data)
        content = "application/pdf" if name.endswith(".pdf") else "text/html"
        path = f"storage:{name}" if data else name
        self.put("itemAttachments", itemID=id, parentItemID=parent, contentType=content, path=path)
        return id

    def highlight(self, file, text, comment=None, page=1, label=""):
        id = self.item("annotation")
        self.put(
            "itemAnnotations", itemID=id, parentItemID=file, type=1, text=text, comment=comment,
            pageLabel=label, sortIndex=f"{page - 1:05}|{id:06}", isExternal=0,
            position=json.dumps({"pageIndex": page - 1}),
        )  # fmt: skip
        return id

    def tag(self, id, name, is_automatic=False):
        tag = self._number_of("tags", name=name)
        self.put("itemTags", itemID=id, tagID=tag, type=int(is_automatic))

    def collection(self, name, parent=None, items=()):
        id = self.put(
            "collections", collectionName=name, parentCollectionID=parent, libraryID=1,
            key=self._key(),
        )  # fmt: skip
        for item in items:
            self.put("collectionItems", collectionID=id, itemID=item)
        return id

    def trash(self, id):
        self.put("deletedItems", itemID=id)
